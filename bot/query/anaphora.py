"""Subjects that depend on an earlier part or on several names: `3 by turn 3`, `2 other`, `2 of the same`."""

from collections.abc import Sequence
from dataclasses import replace

from bot.engine.bits import merge_masks
from bot.errors import AmbiguousNameError, Example, QuerySyntaxError
from bot.query import phrases
from bot.query.amounts import ARTICLES
from bot.query.modifiers import Modifiers, has_longer_name
from bot.query.phrases import Prefix, Suffix
from bot.query.scanner import Scanner
from bot.query.scopes import match_scope
from bot.query.symbols import Symbol, SymbolKind, SymbolTable, UnknownNameError, count_copies
from bot.query.tree import Count, Join, Node
from bot.query.words import iter_singulars

_QUANTIFIERS = frozenset(("any", "either", "neither"))
_DETERMINERS = _QUANTIFIERS.union(ARTICLES)
_MAX_QUANTIFIER_OFFSET = 8
_DISTRIBUTIVE_ROLES = frozenset((Prefix.BOTH, Prefix.ALL, Prefix.EACH))
_MIN_SUFFIX_LENGTH = 4
_PRONOUNS = frozenset(("it", "them"))


def read_quantified_name(scanner: Scanner, *, is_quantified: bool = False) -> Symbol | None:
    """Read a name. After a quantifier such as `either`, words that fit several cards select them all."""
    start = scanner.index
    try:
        name = scanner.read_name()
    except UnknownNameError:
        raise
    except AmbiguousNameError:
        before = scanner.tokens[max(start - _MAX_QUANTIFIER_OFFSET, 0) : start] or [""]
        is_listed = before[-1] in ("or", "nor", "/", ",") and not _QUANTIFIERS.isdisjoint(before)
        symbols, text = scanner.symbols, scanner.get_text(start, scanner.index)
        if symbols.attributes and (is_quantified or is_listed or before[-1] in _DETERMINERS):
            union = symbols.attributes.find_bound(f"any {text}")
            if union and union.cards == merge_masks(match.cards for match in symbols.find_matches(text)):
                return symbols.require_countable(union)
        raise
    word = scanner.tokens[scanner.index - 1]
    is_common_noun = is_quantified or word.endswith("s") or scanner.tokens[start - 1] in _DETERMINERS
    if not (name and is_common_noun and scanner.symbols.deck):
        return name
    if name.kind is SymbolKind.CARD and scanner.index == start + 1:
        return _add_namesakes(name, word, scanner.symbols)
    # `a legend` is not The Legend of Roku, which is not legendary.
    return name._replace(namesakes=()) if any(each.cards & ~name.cards for each in name.namesakes) else name


def _add_namesakes(card: Symbol, word: str, symbols: SymbolTable) -> Symbol:
    """Give `card`, typed as `a penguin`, the second reading that also counts Nopenguin."""
    suffixes = tuple(each for each in (word, *iter_singulars(word)) if len(each) >= _MIN_SUFFIX_LENGTH)
    if not suffixes or symbols.find_exact(word):
        return card
    namesakes = tuple(
        name for key, name in symbols.by_name.items() if any(each.endswith(suffixes) for each in key.split())
    )
    return card._replace(namesakes=namesakes) if len(namesakes) > 1 and card in namesakes else card


def has_quantifier(modifiers: Modifiers, partitive: str | None) -> bool:
    """Return whether the words before a name imply that it stands for several names."""
    return (
        not modifiers.roles.isdisjoint((Prefix.EITHER, Prefix.BOTH, Prefix.EACH))
        or modifiers.is_different
        or (modifiers.amount is not None and (partitive == "my" or Prefix.ALL in modifiers.roles))
    )


def split_group(node: Node, modifiers: Modifiers, symbols: SymbolTable) -> Node:
    """Return one count for each name of `both castles`, `all 3 pieces` or `each piece`, else `node`."""
    roles, amount = modifiers.roles, modifiers.amount
    if not roles & _DISTRIBUTIVE_ROLES or not isinstance(node, Count) or not symbols.deck or node.action:
        return node
    names = [name for name in symbols.by_name.values() if name.cards & node.cards]
    stated = amount.minimum if amount and amount.is_plain else 2 if Prefix.BOTH in roles else None
    is_each = roles & _DISTRIBUTIVE_ROLES == {Prefix.EACH} and amount is None
    is_name_count = stated == len(names) != count_copies(symbols.cards, node.cards)
    if len(names) < 2 or modifiers.is_different or not (is_each or is_name_count):
        return node
    roles -= _DISTRIBUTIVE_ROLES
    modifiers.amount = None
    counts = (replace(node, names=(name,), cards=name.cards) for name in names)
    return Join("and", tuple(counts), is_grouped=True)


def is_name_omitted(scanner: Scanner, modifiers: Modifiers) -> bool:
    """Return whether the part repeats the previous subject, as in `3 by turn 3` or `draw it by turn 3`."""
    if scanner.has_full_name() or not scanner.is_boundary(scanner.index):
        return False
    scope, amount = match_scope(scanner.tokens, scanner.index), modifiers.amount
    if amount:
        end = scope.end if scope else scanner.index
        is_dated = scope is not None or amount.is_ordinal or modifiers.leading_deadline is not None
        return is_dated and scanner.is_part_end(end)
    prefixes = scanner.tokens[scanner.part_start : scanner.index]
    return (
        modifiers.leading_deadline is not None
        and scanner.is_part_end(scanner.index)
        and not _PRONOUNS.isdisjoint(prefixes[1:])
    )


def accept_pronoun(scanner: Scanner, counts: Sequence[Count]) -> bool:
    """Consume the subject of `it isn't prized`, if all `counts` so far are of the same cards."""
    tokens = scanner.tokens
    pronoun = phrases.PRONOUNS.match_phrase(tokens, scanner.index)
    if not pronoun or len({count.cards for count in counts}) != 1 or has_longer_name(scanner, pronoun[1]):
        return False
    index = pronoun[1] + (tokens[pronoun[1]] in ("is", "are", "was"))
    suffix = phrases.SUFFIXES.match_phrase(tokens, index)
    scope = match_scope(tokens, suffix[1] if suffix and suffix[0] is Suffix.NEGATION else index)
    if not (counts[-1].cards and scope and scanner.is_part_end(scope.end)):
        return False
    scanner.index = index
    return True


def accept_adjective(scanner: Scanner, table: phrases.PhraseTable[bool]) -> bool:
    """Consume a phrase of `table` that is followed by a name and is not the start of one."""
    phrase = table.match_phrase(scanner.tokens, scanner.index)
    if not phrase or scanner.is_name_end(phrase[1]) or has_longer_name(scanner, phrase[1]):
        return False
    scanner.index = phrase[1]
    return True


def add_other_names_variant(node: Node, previous: Node, symbols: SymbolTable) -> None:
    """Give `node`, typed as `a and another b`, the second reading in which copies of `a` do not count."""
    if not (symbols.deck and isinstance(node, Count) and isinstance(previous, Count)) or node.different:
        return
    remaining = node.cards & ~previous.cards
    if remaining not in (0, node.cards) and all(name.kind is SymbolKind.CARD for name in previous.names):
        node.variant = {"names": list_other_names(node, previous, symbols), "cards": remaining}


def list_other_names(group: Count, excluded: Count, symbols: SymbolTable) -> tuple[Symbol, ...]:
    """Return symbols for the cards of `group` that `excluded` does not count."""
    remaining = group.cards & ~excluded.cards
    text = f"{group.names[0].label} other than {' or '.join(name.label for name in excluded.names)}"
    attribute = symbols.attributes.find_bound(text) if symbols.attributes else None
    if attribute and attribute.cards == remaining and not attribute.unknown:
        return (attribute,)
    return tuple(name for name in symbols.by_name.values() if name.cards & remaining)


def build_duplicates(node: Node, symbols: SymbolTable) -> Node:
    """Return the tree of `2 of the same x`: the count `node`, for any one of its card names."""
    if not isinstance(node, Count) or node.maximum is not None or node.minimum < 2 or node.different:
        raise QuerySyntaxError(
            "“the same” goes with an “at least” count of 2 or more.", Example(want="2 of the same handtrap")
        )
    counts = tuple(
        replace(node, names=(name,), cards=name.cards, variant=None, is_grouped=True)
        for name in symbols.by_name.values()
        if name.cards & node.cards
    )
    return Join("or", counts, is_grouped=True) if len(counts) > 1 else node
