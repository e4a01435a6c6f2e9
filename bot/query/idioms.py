"""The meaning of the quantifiers and game idioms of a part, as changes to its counts."""

from dataclasses import replace

from bot.engine.goal import Zone
from bot.errors import Example, QuerySyntaxError, UserError
from bot.games.rules import GAMES, BasicRule
from bot.query.amounts import Amount
from bot.query.anaphora import list_other_names
from bot.query.modifiers import Modifiers
from bot.query.phrases import Prefix
from bot.query.relative_counts import update_relative_count
from bot.query.symbols import Symbol, SymbolKind, SymbolTable, count_copies
from bot.query.tree import IN_OPENING, Count, Join, Negation, Node, iter_counts

_QUANTIFIERS = frozenset((Prefix.ONLY, Prefix.LONE, Prefix.BOTH, Prefix.ALL, Prefix.LAST))


def build_count(name: Symbol, minimum: int = 1, maximum: int | None = None) -> Count:
    return Count(minimum, maximum, (name,), name.cards)


def build_mulligan(symbols: SymbolTable) -> Count:
    """Return the count for Pokémon's `mulligan`."""
    game = GAMES.get(symbols.game or "")
    if not game or game.basic_rule is not BasicRule.REDRAW:
        raise QuerySyntaxError(
            "Only Pokémon has a forced mulligan to count. Say which hands you would not keep, "
            "or use the mulligans option.",
            Example(want="not 2-5 lands"),
        )
    return replace(build_count(_get_basics(symbols), 0, 0), is_mulligan=True, deadline=IN_OPENING)


def join_conjuncts(parts: list[Node]) -> Node:
    """Return `and` of `parts`. In `no basics and have to mulligan`, the second part restates the first."""
    first, last = parts[0], parts[-1]
    if len(parts) == 2 and isinstance(last, Count) and last.is_mulligan and isinstance(first, Count):
        deadline = first.deadline or IN_OPENING
        if replace(first, deadline=deadline, follows=last.follows, is_mulligan=True) == last:
            return last
    return Join("and", tuple(parts))


def build_land_idiom(noun: str, modifiers: Modifiers, symbols: SymbolTable) -> Node:
    """Return the tree of `2 lander`, `4th land drop` or `4 land drops`, and consume `modifiers.amount`."""
    lands, amount = symbols.find_symbol("land"), modifiers.amount
    modifiers.amount = None
    if noun == "hand" and amount and not amount.is_ordinal:
        modifiers.default_deadline = IN_OPENING
        return build_count(lands, amount.minimum, amount.minimum if amount.is_plain else amount.maximum)
    deadline = modifiers.leading_deadline if modifiers.deadline is None else modifiers.deadline
    last_turn = amount.minimum if amount else deadline
    if noun == "hand" or not last_turn or last_turn < 0 or (amount and amount.maximum is not None):
        raise QuerySyntaxError("Say how many lands that means.", Example(want="4th land drop"))
    is_every_drop = noun == "drops" or not {Prefix.ALL, Prefix.EACH}.isdisjoint(modifiers.roles)
    modifiers.roles -= {Prefix.ALL, Prefix.EACH}
    modifiers.default_deadline = last_turn
    if not is_every_drop or deadline not in (None, last_turn) or last_turn == 1:
        return build_count(lands, last_turn)
    drops = (replace(build_count(lands, turn), deadline=turn) for turn in range(1, last_turn + 1))
    return Join("and", tuple(drops), is_grouped=True)


def adjust_amount(node: Node, modifiers: Modifiers, *, is_condition: bool) -> Amount | None:
    """Return `modifiers.amount` as the roles and the context of the part change it."""
    amount, roles = modifiers.amount, modifiers.roles
    is_land = isinstance(node, Count) and node.names[0].label.lower() in ("land", "lands")
    if Prefix.STUCK in roles:
        if not amount or (amount.is_plain and not is_land and Prefix.ONLY not in roles):
            raise QuerySyntaxError("“stuck on” needs a number of lands.", Example(want="stuck on 2 lands"))
        if is_land:
            modifiers.default_deadline = (amount.maximum or amount.minimum) + 1
        if amount.is_plain:
            roles.discard(Prefix.ONLY)
            return Amount(0, amount.minimum, can_be_exact=True)
    if amount is None:
        return None
    if amount.is_ordinal and is_land:
        modifiers.default_deadline = amount.minimum
    if amount.is_plain and (Prefix.ONLY in roles or Prefix.KEEP in roles):
        roles.discard(Prefix.ONLY)
        return Amount(amount.minimum, amount.minimum)
    if amount.maximum is not None:
        roles.discard(Prefix.ONLY)
    if amount.is_plain and Prefix.ALL in roles:
        roles.discard(Prefix.ALL)
    elif amount.is_plain and is_condition:
        return amount._replace(can_be_exact=True)
    return amount


def apply_quantifiers(node: Node, modifiers: Modifiers, symbols: SymbolTable) -> Node:
    """Return `node` with `only`, `lone`, `both`, `all` or `last` applied."""
    roles = modifiers.roles & _QUANTIFIERS
    if Prefix.BRICK in modifiers.roles:
        _reject_brick_object(node, symbols)
    if not roles:
        return node
    if (
        len(roles - {Prefix.ONLY}) > 1
        or not isinstance(node, Count)
        or (node.minimum, node.maximum) != (1, None)
    ):
        raise QuerySyntaxError(
            "“all”, “both”, “only” and “lone” go with one name and no other count.",
            Example(want="exactly 1 (ash or droll)"),
        )
    game, copies = GAMES.get(symbols.game or ""), count_copies(symbols.cards, node.cards)
    if not roles.isdisjoint((Prefix.ONLY, Prefix.LONE)):
        if roles - {Prefix.ONLY, Prefix.LONE} or modifiers.zone:
            raise _build_only_error(node)
        if game and game.has_basic_rule and not node.cards & ~(basics := _get_basics(symbols)).cards:
            modifiers.default_deadline = IN_OPENING
            lone = build_count(basics, 1, 1)
            if len(roles) > 1 and symbols.deck and (others := basics.cards & ~node.cards):  # `my only basic`
                names = list_other_names(lone, node, symbols)  # A second copy is not another Basic.
                lone.variant = {"names": names, "cards": others, "minimum": 0, "maximum": 0}
            return lone if node.names == (basics,) else Join("and", (node, lone), is_grouped=True)
        if Prefix.LONE in roles:
            return replace(node, maximum=1, is_bare=False)
        return _build_complement_count(node, symbols)
    if Prefix.LAST in roles and modifiers.zone is Zone.DECK:
        return node
    is_group = any(name.kind is not SymbolKind.CARD for name in node.names) or symbols.deck is None
    exceeds_hand = is_group and game is not None and copies > game.hand and not symbols.implied
    if Prefix.ALL in roles and exceeds_hand and not modifiers.zone and Prefix.EACH not in modifiers.roles:
        return _build_complement_count(node, symbols)
    if Prefix.BOTH in roles and copies > 2:
        node.variant = {"is_all": False, "minimum": 2}
    node.is_all, node.is_bare = True, False
    update_relative_count(node, copies)
    return node


def apply_scope_negation(node: Node, modifiers: Modifiers, symbols: SymbolTable) -> Node:
    """Return the tree of `node not prized`, which means that a copy is left, or of `node not in opening`."""
    if modifiers.zone is not Zone.PRIZES:
        if modifiers.zone is None and modifiers.deadline is None and not modifiers.is_in_hand:
            raise QuerySyntaxError("“not” goes before the cards.", Example(want="not boss"))
        if Prefix.EACH in modifiers.roles and isinstance(node, Join) and node.word == "and":
            return replace(node, parts=tuple(map(Negation, node.parts)))
        return Negation(node)
    for count in iter_counts(node):
        if count.maximum is not None or count.different is not None or not count.minimum:
            raise QuerySyntaxError(
                "“not prized” goes with an “at least” count.", Example(want="at most 1 boss prized")
            )
        if count.is_all:
            count.is_all, count.minimum, count.maximum, count.variant = False, 0, 0, None
        else:
            count.unprized, count.variant = count.minimum, None
            update_relative_count(count, count_copies(symbols.cards, count.cards))
    return node


def _build_complement_count(count: Count, symbols: SymbolTable) -> Count:
    """Return the count for a hand that holds nothing but the cards of `count`."""
    name = count.names[0]
    is_single_card = name.kind is SymbolKind.CARD and symbols.deck is not None
    complement = (
        None if len(count.names) > 1 or is_single_card else symbols.find_attribute(f"non {name.label}")
    )
    if complement is None or complement.cards | count.cards != (1 << len(symbols.cards)) - 1:
        raise _build_only_error(count)
    return build_count(symbols.require_countable(complement), 0, 0)


def _build_only_error(count: Count) -> UserError:
    label = count.names[0].label
    return QuerySyntaxError(
        f"Say how many {label} you mean, and which cards must be missing.",
        Example(want=f"exactly 1 {label}"),
    )


def _reject_brick_object(node: Node, symbols: SymbolTable) -> None:
    """Raise if the object of `brick on` is itself a brick, where the phrase means drawing it."""
    bricks = symbols.find_exact("brick") or symbols.find_exact("garnet")
    for count in iter_counts(node):
        if count.minimum != 1 or count.is_all or (bricks and count.cards & bricks.cards):
            raise QuerySyntaxError(
                "“brick on” can mean drawing those cards or missing them. Write “draw” or “no”.",
                Example(want="no starter"),
            )


def _get_basics(symbols: SymbolTable) -> Symbol:
    basics = symbols.by_tag.get("basic")
    if basics is None:
        raise UserError("How many Basic Pokémon does the deck hold? Add basics.", Example(basics=9))
    return symbols.require_countable(basics)
