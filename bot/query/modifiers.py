"""The words around a name: verbs, quantifiers, deadlines and zones, in either position."""

from dataclasses import dataclass, field

from bot.engine.goal import Zone
from bot.errors import Example, QuerySyntaxError
from bot.query import phrases
from bot.query.amounts import ARTICLES, Amount, is_ordinal, read_amount, read_trailing_amount
from bot.query.phrases import Prefix, Suffix
from bot.query.scanner import END, Scanner
from bot.query.scopes import match_scope
from bot.query.symbols import SymbolKind
from bot.query.syntax_hints import build_unsupported_error
from bot.query.tree import IN_OPENING
from bot.query.words import PUNCTUATION

_TAG_NOUNS = frozenset(("spell", "spells", "supporter", "supporters", "trainer", "trainers"))
_ROLES = {
    Suffix.OPEN: Prefix.OPEN,
    Suffix.LONE: Prefix.LONE,
    Suffix.ALL: Prefix.ALL,
    Suffix.CAST: Prefix.CAST,
    Suffix.IN_PLAY: Prefix.IN_PLAY,
    Suffix.ON_CURVE: Prefix.ON_CURVE,
}
_PART_TERMINATORS = frozenset((END, ")", "and"))
_MAX_UNSUPPORTED_TOKENS = 4


@dataclass(slots=True)
class Modifiers:
    roles: set[Prefix] = field(default_factory=set)
    amount: Amount | None = None
    is_different: bool = False
    is_same: bool = False
    is_negated: bool = False
    """A verb before the name negates the part."""
    is_scope_negated: bool = False
    """`not` follows the name, as in `pidgeot not prized`."""
    is_in_hand: bool = False
    zone: Zone | None = None
    leading_deadline: int | None = None
    deadline: int | None = None
    default_deadline: int | None = None
    """The deadline that an idiom implies, if none is typed."""
    annotated_copies: int | None = None

    def set_zone(self, zone: Zone) -> None:
        if self.zone not in (None, zone):
            raise QuerySyntaxError("One part cannot be both prized and in the deck.")
        self.zone = zone


def has_longer_name(scanner: Scanner, phrase_end: int) -> bool:
    """Return whether a name at the cursor overrides the grammar's phrase that ends at `phrase_end`."""
    match = scanner.match_name()
    if match is None or match.end < phrase_end:
        return False
    tokens, start = scanner.tokens, scanner.index
    if match.end > phrase_end:
        # With a tag `draw`, `draw ramp` is a verb and a tag, and `draw spell` is one attribute phrase.
        is_attribute = match.symbol is not None and match.symbol.kind is SymbolKind.ATTRIBUTE
        is_tag_first = is_attribute and scanner.symbols.find_exact(tokens[start]) is not None
        return not is_tag_first or tokens[start + 1] in _TAG_NOUNS
    if scanner.is_name_end(match.end):
        return True
    return match.symbol is not None and bool(
        tokens[match.end] in (",", "/", "[", "card", "cards", "x2", "x3", "nor")
        or scanner.match_annotation(match.end)
        or ((scope := match_scope(tokens, match.end)) and scanner.is_boundary(scope.end))
        or phrases.CONNECTIVES.match_phrase(tokens, match.end)
    )


def read_prefixes(scanner: Scanner, modifiers: Modifiers) -> None:
    """Read the verbs, quantifiers and scopes before an amount or a name."""
    tokens = scanner.tokens
    while True:
        start = scanner.index
        scope, phrase = match_scope(tokens, start), phrases.PREFIXES.match_phrase(tokens, start)
        end = max(scope.end if scope else start, phrase[1] if phrase else start)
        is_verbal_not = tokens[start] == "not" and _is_verbal_not(scanner)
        if end == start and (is_verbal_not or _is_redundant_article(scanner)):
            end += 1
        if end == start or _starts_quantity(scanner, end) or has_longer_name(scanner, end):
            return
        scanner.index = end
        if scope and scope.end == end:
            value = scope.get_value()
            if isinstance(value, Zone):
                modifiers.set_zone(value)
            elif modifiers.leading_deadline not in (None, value):
                raise _build_deadline_error()
            else:
                modifiers.leading_deadline = value
            scanner.accept_tokens(",")
        elif is_verbal_not or (phrase and phrase[0] in (Prefix.NEGATION, Prefix.BRICK)):
            modifiers.is_negated = not modifiers.is_negated
            modifiers.roles.add(phrase[0] if phrase else Prefix.NEGATION)
        elif phrase and phrase[0] is Prefix.FILLER:
            scanner.accept_tokens(",")
        elif phrase:
            modifiers.roles.add(phrase[0])
            if phrase[0] is Prefix.PRIZE:
                modifiers.set_zone(Zone.PRIZES)
            if phrase[0] is Prefix.MULLIGAN:
                return


def _starts_quantity(scanner: Scanner, phrase_end: int) -> bool:
    """Return whether a quantity longer than the prefix is at the cursor, as in `the playset`."""
    match = phrases.PLAYSETS.match_phrase(scanner.tokens, scanner.index)
    return match is not None and match[1] > phrase_end


def _is_verbal_not(scanner: Scanner) -> bool:
    return phrases.PREFIXES.match_phrase(scanner.tokens, scanner.index + 1) is not None


def _is_redundant_article(scanner: Scanner) -> bool:
    """Return whether the cursor is at the article of `a 2 lander`, `a third land` or `a lone duskull`."""
    tokens, start = scanner.tokens, scanner.index
    if tokens[start] not in ARTICLES:
        return False
    scanner.index += 1
    try:
        if is_ordinal(tokens[start + 1]):
            return scanner.match_name() is None
        return bool(
            (tokens[start + 1].isdecimal() or tokens[start + 1] in (*phrases.CARDINALS, "no"))
            and read_amount(scanner)
            and phrases.LAND_NOUNS.match_phrase(tokens, scanner.index)
        )
    finally:
        scanner.index = start


def reject_unsupported_phrase(scanner: Scanner) -> None:
    """Raise a QuerySyntaxError if the cursor is at a phrase such as `on the play`."""
    start = scanner.index
    if error := build_unsupported_error(" ".join(scanner.tokens[start : start + _MAX_UNSUPPORTED_TOKENS])):
        error.span = scanner.get_span(start, max(scanner.find_name_end(start), start + 1))
        raise error


def read_suffixes(scanner: Scanner, modifiers: Modifiers) -> None:
    """Read the amounts, scopes and other phrases after a name."""
    tokens = scanner.tokens
    while tokens[scanner.index] not in _PART_TERMINATORS:
        start = scanner.index
        while tokens[scanner.index] in PUNCTUATION:
            scanner.index += 1
        is_adjacent = scanner.index == start
        if scope := match_scope(tokens, scanner.index):
            value = scope.get_value()
            has_deadline = (modifiers.leading_deadline, modifiers.deadline) != (None, None)
            # In `t1 guide t2 ajani` and `guide, t2 ajani`, the deadline begins the next part.
            can_lead = not is_adjacent or (has_deadline and not isinstance(value, Zone))
            if can_lead and not scanner.is_part_end(scope.end):
                scanner.index = start
                return
            if isinstance(value, Zone):
                modifiers.set_zone(value)
            elif modifiers.deadline is not None or modifiers.leading_deadline not in (None, value):
                raise _build_deadline_error()
            else:
                modifiers.deadline = value
            scanner.index = scope.end
        elif not (is_adjacent and _read_suffix(scanner, modifiers)):
            if not scanner.is_name_end(scanner.index):
                scanner.index = start
            return


def _read_suffix(scanner: Scanner, modifiers: Modifiers) -> bool:
    tokens, start = scanner.tokens, scanner.index
    if annotation := scanner.match_annotation(start):
        modifiers.annotated_copies = int(annotation[1])
        scanner.index += annotation[0].count(" ") + 1
        return True
    if amount := read_trailing_amount(scanner, modifiers.amount):
        modifiers.amount = amount
        return True
    if not (phrase := phrases.SUFFIXES.match_phrase(tokens, start)):
        return False
    role, end = phrase
    # Before a name, the phrase begins the next part: `starter not brick`, `ash or both bricks`.
    if not scanner.is_boundary(end) or (
        role not in (Suffix.FILLER, Suffix.IN_HAND) and tokens[end].isdecimal()
    ):
        return False
    if phrases.INTERROGATIVES.match_phrase(tokens, start) and not scanner.is_name_end(end):
        return False
    if role is Suffix.TWICE:
        if modifiers.amount:
            return False
        modifiers.amount = Amount(2)
    elif role in (Suffix.NEGATION, Suffix.UNPRIZED):
        if modifiers.is_scope_negated or modifiers.zone or modifiers.deadline is not None:
            return False
        modifiers.is_scope_negated = True
        if role is Suffix.UNPRIZED:
            modifiers.set_zone(Zone.PRIZES)
    elif role is Suffix.ALL and modifiers.is_scope_negated:
        modifiers.is_scope_negated, modifiers.is_negated = False, not modifiers.is_negated
        modifiers.roles.add(Prefix.ALL)
    elif role is Suffix.OPEN and tokens[start] in ("start", "starts", "active", "as", "to"):
        if modifiers.deadline is not None:
            return False
        modifiers.deadline = IN_OPENING
    elif role is Suffix.AS_BASIC and Prefix.ONLY in modifiers.roles:
        modifiers.roles.add(Prefix.LONE)
    elif role is Suffix.IN_HAND:
        modifiers.is_in_hand = True
    elif role in _ROLES:
        modifiers.roles.add(_ROLES[role])
        if "only" in tokens[start:end]:
            modifiers.roles.add(Prefix.ONLY)
    scanner.index = end
    return True


def _build_deadline_error() -> QuerySyntaxError:
    return QuerySyntaxError(
        "One part cannot have two deadlines.", Example(want="elf by turn 1 and ramp by turn 3")
    )
