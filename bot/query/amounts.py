"""The grammar of amounts: `2`, `at most 1`, `2-4`, `x2`, `a pair of`, `third`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bot.errors import Example, QuerySyntaxError
from bot.games.rules import GAMES
from bot.query import phrases
from bot.query.phrases import CARDINALS, ORDINALS, Bound
from bot.query.scanner import Scanner
from bot.query.scopes import match_scope, parse_number

_NUMBER = re.compile(r"[0-9]+x?|x[0-9]+")
_ORDINAL = re.compile(r"[0-9]+(?:st|nd|rd|th)")
ARTICLES = ("a", "an")


class Amount(NamedTuple):
    minimum: int
    maximum: int | None = None
    is_plain: bool = False
    """It is a number with no bound, which other words can turn into an exact count or a maximum."""
    is_ordinal: bool = False
    can_be_exact: bool = False
    """`exactly` is a second reading."""
    can_be_distinct: bool = False
    """`different` is a second reading."""

    @property
    def is_zero(self) -> bool:
        return self.maximum == 0


def apply_bound(bound: Bound, number: int) -> Amount:
    if bound is Bound.FEWER and not number:
        raise QuerySyntaxError("There cannot be fewer than 0 cards.", Example(want="no brick"))
    if bound in (Bound.LEAST, Bound.MORE):
        return Amount(number + (bound is Bound.MORE))
    return Amount(number, number) if bound is Bound.EXACTLY else Amount(0, number - (bound is Bound.FEWER))


def read_amount(scanner: Scanner) -> Amount | None:
    """Read the amount before a name."""
    start, token = scanner.index, scanner.tokens[scanner.index]
    if not token.isdecimal():
        if token in phrases.BOUNDS.max_lengths and (amount := _read_bounded_amount(scanner)):
            return _read_second_bound(scanner, amount)
        if amount := _read_quantity(scanner):
            return amount
    number = _read_number(scanner)
    if number is None:
        return None
    if token in ARTICLES:
        return Amount(1)
    if token in scanner.symbols.max_token_counts and _is_name_prefix(scanner):
        scanner.index = start
        return None
    return _read_range_suffix(scanner, number)


def read_trailing_amount(scanner: Scanner, amount: Amount | None) -> Amount | None:
    """Read `x2` or `>= 2` after a name with no `amount`, or `or fewer` after one with a plain `amount`."""
    start, tokens = scanner.index, scanner.tokens
    result = None
    if amount:
        if amount.is_plain and (bound := scanner.read_phrase(phrases.TRAILING_BOUNDS)):
            result = apply_bound(bound, amount.minimum)
    elif scanner.accept_tokens("x") or (_NUMBER.fullmatch(tokens[start]) and "x" in tokens[start]):
        number = _read_number(scanner)
        result = None if number is None else Amount(number, None if number else 0, is_plain=True)
    elif tokens[start] in ("<", ">", "=", "≤", "≥"):
        result = _read_bounded_amount(scanner)
    elif _starts_trailing_range(tokens, start):
        result = read_amount(scanner)
        is_last = scanner.is_part_end(scanner.index) or match_scope(tokens, scanner.index)
        result = result if result and not result.is_plain and is_last else None
    # Otherwise the tokens begin the next part, as in `2 lands at least 1 ramp`.
    if result and scanner.is_boundary(scanner.index) and not (amount and tokens[scanner.index].isdecimal()):
        return result
    scanner.index = start
    return None


def _starts_trailing_range(tokens: Sequence[str], start: int) -> bool:
    """Return whether `tokens[start]` can begin the amount of `lands 2-4`, `lands 3+` or `lands at most 4`."""
    if tokens[start].isdecimal():
        return tokens[start + 1] in ("-", "to", "+", "or")
    bound = phrases.BOUNDS.match_phrase(tokens, start)
    return bound is not None and tokens[bound[1]].isdecimal() and tokens[start] != "from"


def _read_quantity(scanner: Scanner) -> Amount | None:
    token = scanner.tokens[scanner.index]
    if bounds := scanner.read_phrase(phrases.QUANTITIES):
        return Amount(*bounds)
    if scanner.read_phrase(phrases.SINGLES):
        return Amount(1, is_plain=True, can_be_exact=True)
    game = GAMES.get(scanner.symbols.game or "")
    if game and game.copy_limit and scanner.read_phrase(phrases.PLAYSETS):
        return Amount(game.copy_limit)
    if is_ordinal(token) and not match_scope(scanner.tokens, scanner.index) and parse_number(token):
        scanner.index += 1
        return Amount(parse_number(token), is_ordinal=True)
    return None


def is_ordinal(token: str) -> bool:
    return token in ORDINALS or _ORDINAL.fullmatch(token) is not None


def _read_bounded_amount(scanner: Scanner) -> Amount | None:
    start = scanner.index
    if not (bound := scanner.read_phrase(phrases.BOUNDS)):
        return None
    phrase_end = scanner.index
    number = _read_number(scanner)
    if number is not None and bound is Bound.LEAST:
        return Amount(number)
    if number is not None and bound is Bound.EXACTLY:
        return Amount(number, number if scanner.symbols.implied else _read_successors(scanner, number))
    if number is not None and bound is not Bound.BETWEEN:
        return apply_bound(bound, number)
    if number is not None and any(map(scanner.accept_tokens, ("and", "&", "to", "-"))):
        maximum = _read_number(scanner)
        if maximum is not None:
            return _build_range(number, maximum)
    phrase = scanner.get_text(start, phrase_end)
    example = "between 2 and 4" if bound is Bound.BETWEEN else f"{phrase} 2"
    raise QuerySyntaxError(f"“{phrase}” needs a number after it.", Example(want=f"{example} starters"))


def _read_second_bound(scanner: Scanner, amount: Amount) -> Amount:
    """Read the end of `at least 2 but at most 4`."""
    start = scanner.index
    if amount.maximum is None and not scanner.symbols.implied and scanner.tokens[start] in ("and", "but"):
        scanner.index += 1
        if (upper := _read_bounded_amount(scanner)) and not upper.minimum and upper.maximum is not None:
            return _build_range(amount.minimum, upper.maximum)
    scanner.index = start
    return amount


def _is_name_prefix(scanner: Scanner) -> bool:
    """Return whether the number just read can only begin a partial name, as in `7 colored`."""
    end = scanner.find_name_end(scanner.index)
    with_number, without_number = (
        scanner.symbols.find_matches(scanner.get_text(start, end))
        for start in (scanner.index - 1, scanner.index)
    )
    return end > scanner.index and bool(with_number) and set(without_number) <= set(with_number)


def _read_range_suffix(scanner: Scanner, minimum: int) -> Amount:
    """Read the rest of `2`, `2+`, `2-4`, `2, 3 or 4` or `2 or more`."""
    start, tokens = scanner.index, scanner.tokens
    if tokens[start] not in ("+", "-", "to", "or", ",", "/") or scanner.read_full_name():
        scanner.index = start
    elif scanner.symbols.implied and tokens[start] == "+" and tokens[start + 1].isdecimal():
        pass  # `1 + 1` is two bare counts.
    elif tokens[start] == "+":
        scanner.index += 1
        if not minimum:
            raise QuerySyntaxError("At least 0 is always true. For none, write “exactly 0” or “no”.")
        return Amount(minimum)
    elif tokens[start] in ("-", "to"):
        scanner.index += 1
        maximum = _read_number(scanner)
        if maximum is not None:
            return _build_range(minimum, maximum)
        scanner.index = start
    elif bound := scanner.read_phrase(phrases.TRAILING_BOUNDS):
        return apply_bound(bound, minimum)
    elif (last := _read_successors(scanner, minimum)) > minimum:
        return Amount(minimum, last)
    return Amount(minimum, is_plain=True) if minimum else Amount(0, 0)


def _build_range(minimum: int, maximum: int) -> Amount:
    if maximum < minimum:
        raise QuerySyntaxError(f"The range {minimum}-{maximum} runs backwards. Write {maximum}-{minimum}.")
    return Amount(minimum, maximum)


def _read_successors(scanner: Scanner, minimum: int) -> int:
    """Read the end of `2, 3 or 4` and return its last number, unless that begins a count of its own."""
    start, last = scanner.index, minimum
    while scanner.tokens[scanner.index] in ("or", ",", "/"):
        separator_index = scanner.index
        scanner.index += 1 + (scanner.tokens[scanner.index : scanner.index + 2] == [",", "or"])
        if _read_number(scanner) != last + 1:
            scanner.index = separator_index
            break
        last += 1
    if scanner.tokens[scanner.index] in ("+", "-", "or"):
        scanner.index = start
        return minimum
    return last


def _read_number(scanner: Scanner) -> int | None:
    token = scanner.tokens[scanner.index]
    if token in CARDINALS or token in ARTICLES or _NUMBER.fullmatch(token):
        scanner.index += 1
        return 1 if token in ARTICLES else parse_number(token)
    return None
