"""Lists of names that form one subject: `a/b`, `a, b or c`, `one of a, b`, `neither a nor b`."""

from typing import Literal, NamedTuple

from bot.errors import UserError
from bot.query import phrases
from bot.query.amounts import ARTICLES, read_amount
from bot.query.anaphora import read_quantified_name
from bot.query.modifiers import Modifiers, has_longer_name
from bot.query.phrases import Prefix
from bot.query.scanner import ListedName, Scanner
from bot.query.scopes import match_scope
from bot.query.symbols import SymbolKind

_SEPARATORS = (
    ("and", "/", "or"),
    (",", "or"),
    (",", "nor"),
    (",", "and"),
    ("or",),
    ("nor",),
    ("and",),
    ("&",),
    (",",),
    ("/",),
)
_SEPARATOR_ALIASES = {"nor": "or", "&": "and"}
_MAX_LOOKAHEAD_NAMES = 100


class NameList(NamedTuple):
    names: list[ListedName]
    word: Literal["and", "or"] = "or"
    has_comma: bool = False


def read_name_list(
    scanner: Scanner, first: ListedName, modifiers: Modifiers, partitive: str | None, *, is_stored: bool
) -> NameList:
    """Read the names after `first` that `modifiers` apply to as well. Consumes the roles that it uses.

    If `is_stored`, `no` applies to one name, as it did when the question may have been saved.
    """
    amount, roles = modifiers.amount, modifiers.roles
    if amount is None and (name_list := _read_quantified_list(scanner, first)):
        roles.add(Prefix.EACH)
        return name_list
    is_choice = Prefix.EITHER in roles or (partitive == "of" and amount is not None)
    is_negative = modifiers.is_negated or (amount is not None and amount.is_zero)
    spans_or = (
        is_choice
        or is_negative
        or partitive == "my"
        or modifiers.is_different
        or Prefix.PRIZE in roles
        or Prefix.ONLY in roles
        or not roles.isdisjoint((Prefix.CAST, Prefix.PLAY, Prefix.IN_PLAY))
    )
    if not modifiers.is_negated and Prefix.EITHER not in roles and not roles & {Prefix.PRIZE, Prefix.ONLY}:
        keyword = scanner.tokens[first.start - 1]
        # An amount in the core language applies to one name: `exactly 0 a or b`, `2 different a or b`.
        is_core = keyword in ("0", "different") or (is_stored and keyword in ("no", "none", "of"))
        spans_or &= not is_core
    spans_and = not roles.isdisjoint((Prefix.BOTH, Prefix.ALL, Prefix.EACH))
    names, separators = _read_candidates(scanner, first, spans_or=spans_or, spans_and=spans_and or is_choice)
    word: Literal["and", "or"] = "or"
    length = next((index for index, each in enumerate(separators) if each not in ("/", ",")), len(separators))
    has_comma, closer = "," in separators[:length], "".join(separators[length : length + 1])
    is_plural = (
        scanner.tokens[first.end - 1].endswith("s")
        and not first.symbol.label.endswith("s")
        and scanner.tokens[first.end - 1] not in first.symbol.label.lower()
    )
    if (
        spans_and
        and separators
        and "/" not in separators[: length + 1]
        and closer != "or"
        and not (is_plural or partitive == "copies" or (Prefix.ALL in roles and not has_comma and amount))
    ):
        length += closer == "and"
        if amount is None or (amount.is_plain and amount.minimum == length + 1):
            word, modifiers.amount = "and", None
            roles -= {Prefix.BOTH, Prefix.ALL, Prefix.EACH}
        else:
            length = 0
    elif closer == "or" and (
        spans_or or (has_comma and (amount is None or amount == (1, None, False, False, False, False)))
    ):
        while separators[length : length + 1] in (["or"], ["/"]):
            length += 1
        # In `no a or b + c`, the last name belongs to the `+`.
        length -= (
            not has_comma and not is_choice and scanner.tokens[names[length].end] == "+" and not is_negative
        )
    elif is_choice:
        length += closer == "and" and has_comma
    elif has_comma:
        length = separators.index(",")
    if length and is_choice and modifiers.amount and modifiers.amount.minimum > 1:
        modifiers.amount = modifiers.amount._replace(can_be_distinct=True)
    scanner.index = names[length].end
    return NameList(names[: length + 1], word, "," in separators[:length])


def _read_quantified_list(scanner: Scanner, first: ListedName) -> NameList | None:
    """Read the rest of `a and b both` or `a, b and c are all`."""
    if not scanner.has_floating_quantifier:
        return None
    names, separators = _read_candidates(scanner, first, spans_or=False, spans_and=True)
    scanner.index = names[-1].end
    if separators[-1:] == ["and"] and {",", "and"}.issuperset(separators):
        is_pair = "both" in scanner.tokens[scanner.index : scanner.index + 2]
        if (len(names) == 2) == is_pair and scanner.read_phrase(phrases.FLOATING_QUANTIFIERS):
            return NameList(names, "and")
    scanner.index = first.end
    return None


def _read_candidates(
    scanner: Scanner, first: ListedName, *, spans_or: bool, spans_and: bool
) -> tuple[list[ListedName], list[str]]:
    """Look ahead over the bare names after `first`, and return all names and the separators between them."""
    names, separators = [first], list[str]()
    while len(names) < _MAX_LOOKAHEAD_NAMES or separators[-1] != ",":
        tokens = next((each for each in _SEPARATORS if scanner.accept_tokens(*each)), None)
        separator = _SEPARATOR_ALIASES.get(tokens[-1], tokens[-1]) if tokens else ""
        separator = separator or "," * (scanner.index in scanner.implied_commas)
        if not separator or (separator == "and" and not spans_and):
            break
        if separator == "or" and not (spans_or or "," in separators):
            break
        key = (scanner.index, separator != "and")
        if key not in scanner.bare_names:
            scanner.bare_names[key] = _read_bare_name(scanner, has_article=key[1])
        if not (name := scanner.bare_names[key]):
            break
        scanner.index = name.end
        names.append(name)
        separators.append(separator)
    return names, separators


def _read_bare_name(scanner: Scanner, *, has_article: bool) -> ListedName | None:
    """Read a name with no amount or verb. The cursor is undefined if there is none."""
    tokens = scanner.tokens
    try:
        if (
            has_article
            and tokens[scanner.index] in (*ARTICLES, "any", "my")
            and not has_longer_name(scanner, scanner.index + 1)
        ):
            scanner.index += 1
        start = scanner.index
        if not scanner.has_full_name():
            match = scanner.match_name()
            phrase = phrases.PREFIXES.match_phrase(tokens, start) or phrases.SUFFIXES.match_phrase(
                tokens, start
            )
            scope = match_scope(tokens, start)
            end = (
                phrase[1]
                if phrase
                else scope.end
                if scope
                else scanner.index
                if read_amount(scanner)
                else start
            )
            scanner.index = start
            if tokens[start] in ("not", "(") or (
                end > start
                and not (match and match.end > end and (match.symbol or not tokens[start].isdecimal()))
                and not (match and match.symbol and has_longer_name(scanner, end))
            ):
                return None
        name = read_quantified_name(scanner)
    except UserError:
        return None  # The error is raised again when the name is parsed as a part.
    is_multiplied = (
        tokens[scanner.index][:1] in ("x", "<", ">", "=") and not tokens[scanner.index][1:].isalpha()
    )
    if name is None or is_multiplied or tokens[scanner.index] == "[":
        return None
    is_list_item = name.kind is not SymbolKind.QUESTION
    return ListedName(name, start, scanner.index) if is_list_item else None
