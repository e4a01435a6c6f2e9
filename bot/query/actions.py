"""The grammar of `cast`, `mana` and `in play`: parts about what is played, and not what is drawn."""

import re
from collections.abc import Sequence

from bot.cards.metadata import MAGIC
from bot.decks.deck import Card
from bot.engine.bits import list_set_bits
from bot.engine.goal import Zone
from bot.errors import Example, QuerySyntaxError, UserError
from bot.normalization import normalize_name
from bot.query import phrases
from bot.query.amounts import Amount, read_amount
from bot.query.modifiers import Modifiers, read_suffixes
from bot.query.phrases import Prefix
from bot.query.scanner import Scanner
from bot.query.scopes import match_scope
from bot.query.symbols import Symbol, SymbolKind, SymbolTable
from bot.query.tree import Action, Count, Join, Node, iter_counts

ACTION_ROLES = frozenset((Prefix.CAST, Prefix.PLAY, Prefix.IN_PLAY, Prefix.ON_CURVE))
_BARE_COST = re.compile(r"[0-9]*[wubrgc]+|x+[0-9]*[wubrgc]+")
_MIN_PARTIAL_NAME_LENGTH = 3
_COMMANDER_WORDS = ("commander", "commanders", "cmdr", "general")


def read_payment(scanner: Scanner) -> Count | None:
    """Read `mana {1}{W}{W}`, `1WW` or `5 mana`, unless those tokens are a name."""
    start, symbols = scanner.index, scanner.symbols
    if scanner.has_full_name():
        return None
    has_verb = bool(scanner.read_phrase(phrases.PAYMENT_VERBS))
    cost = _read_braced_cost(scanner) or _read_bare_cost(scanner, has_verb=has_verb)
    has_noun = bool(cost) and scanner.accept_tokens("mana")
    if not cost and (symbols.game in MAGIC or not symbols.find_matches("mana")):
        amount = _read_mana_amount(scanner)
        has_noun = not symbols.find_exact("mana") and scanner.accept_tokens("mana")
        if amount and amount.maximum is None and not amount.is_ordinal and (has_verb or has_noun):
            cost = str(amount.minimum)
    scanner.accept_tokens("available")
    if cost and (
        _is_part_end(scanner, scanner.index)
        or ((has_verb or has_noun) and scanner.is_boundary(scanner.index))
    ):
        return Count(1, None, (Symbol("mana", SymbolKind.TAG),), 0, action=Action.PAY, cost=cost)
    scanner.index = start
    return None


def _read_mana_amount(scanner: Scanner) -> Amount | None:
    try:
        return read_amount(scanner)
    except UserError:
        return None  # The error is raised again when the tokens are parsed as a count.


def _read_braced_cost(scanner: Scanner) -> str:
    tokens, start = scanner.tokens, scanner.index
    while tokens[scanner.index] == "{" and "}" in tokens[scanner.index :]:
        scanner.index = tokens.index("}", scanner.index) + 1
    return "".join(tokens[start : scanner.index])


def _read_bare_cost(scanner: Scanner, *, has_verb: bool) -> str:
    token = scanner.tokens[scanner.index]
    if not _BARE_COST.fullmatch(token):
        return ""
    if not has_verb:
        is_name = scanner.symbols.find_exact(token) or (
            len(token) >= _MIN_PARTIAL_NAME_LENGTH and scanner.match_name()
        )
        if is_name or scanner.symbols.game not in MAGIC:
            return ""
    scanner.index += 1
    return token


def _is_part_end(scanner: Scanner, index: int) -> bool:
    tokens = scanner.tokens
    return (
        scanner.is_name_end(index)
        or tokens[index] == ","
        or bool(match_scope(tokens, index))
        or tokens[index : index + 2] == ["on", "curve"]
    )


def read_commander(scanner: Scanner, modifiers: Modifiers) -> Node | None:
    """Read `commander` or a commander's name with its suffixes, if the part has an action."""
    start, symbols = scanner.index, scanner.symbols
    if symbols.game not in MAGIC or scanner.has_full_name():
        return None
    commanders = symbols.deck.commanders if symbols.deck else ()
    if scanner.tokens[start] in _COMMANDER_WORDS and scanner.is_boundary(start + 1):
        names, scanner.index = [card.name for card in commanders], start + 1
    elif name := _read_commander_name(scanner, commanders):
        names = [name]
    else:
        return None
    trial = Modifiers()
    end = scanner.index
    read_suffixes(scanner, trial)
    if ACTION_ROLES.isdisjoint(modifiers.roles | trial.roles):
        scanner.index = start
        return None
    if not names:
        raise UserError(
            "No card is marked as the commander. Mark it in a saved deck, or write its cost.",
            Example(want="mana 2WU by turn 4"),
        )
    scanner.index = end
    read_suffixes(scanner, modifiers)
    counts = tuple(
        Count(1, None, (Symbol(name, SymbolKind.CARD),), 0, action=Action.CAST, is_commander=True)
        for name in names
    )
    needs_both = Prefix.BOTH in modifiers.roles or scanner.tokens[start] == "commanders"
    modifiers.roles.discard(Prefix.BOTH)
    return Join("and" if needs_both else "or", counts, is_grouped=True) if len(counts) > 1 else counts[0]


def _read_commander_name(scanner: Scanner, cards: Sequence[Card]) -> str | None:
    """Read the name of one of the commanders `cards`, unless a name of the library fits better."""
    start = scanner.index
    if not any(scanner.tokens[start] in normalize_name(card.name) for card in cards):
        return None
    commanders = SymbolTable(cards)
    lookahead = Scanner(scanner.source, commanders)
    lookahead.index = start
    match, rival = lookahead.match_name(), scanner.match_name()
    if match is None or (rival and (rival.end, bool(rival.symbol)) > (match.end, bool(match.symbol))):
        return None
    name = match.symbol or commanders.find_symbol(scanner.get_text(start, match.end))
    if name.kind is not SymbolKind.CARD:
        return None
    scanner.index = match.end
    return name.label


def apply_action(node: Node, modifiers: Modifiers, symbols: SymbolTable) -> None:
    """Give each count of `node` the action that the verbs in `modifiers` state, if any."""
    roles = modifiers.roles & ACTION_ROLES
    for count in iter_counts(node):
        if count.action is None and roles:
            count.action = _choose_action(count, roles, symbols)
        if count.action is None:
            continue
        count.is_on_curve |= Prefix.ON_CURVE in roles
        count.is_all = count.is_hand_trap = count.is_bare = False
        if count.zone is not Zone.SEEN or modifiers.zone:
            raise QuerySyntaxError(f"“{count.action}” cannot go with “prized” or “in deck”.")
        if count.action is not Action.IN_PLAY and (count.minimum, count.maximum) != (1, None):
            raise QuerySyntaxError(
                "“cast” takes one spell and no count. Join several with “and”, or count them “in play”.",
                Example(want="cast elves by turn 1 and cast commander by turn 3"),
            )


def _choose_action(count: Count, roles: set[Prefix], symbols: SymbolTable) -> Action:
    if Prefix.CAST in roles:
        return Action.CAST
    cards = (symbols.cards[index] for index in list_set_bits(count.cards))
    is_one_spell = (
        (count.minimum, count.maximum) == (1, None)
        and any("land" not in card.tags or card.land_on_back for card in cards)
        and count.names[0].label != "land"
    )
    is_cast = symbols.game in MAGIC and Prefix.IN_PLAY not in roles and is_one_spell
    return Action.CAST if is_cast else Action.IN_PLAY
