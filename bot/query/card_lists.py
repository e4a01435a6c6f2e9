"""The parser of comma-separated lists, such as `2 land, 5 other` and `-2 ash, +2 droll`.

Card names contain commas, so `split_list` splits at every separator and each option then says which
adjacent items are one. Every item and name is a SourceText.
"""

import re
from collections.abc import Callable, Iterator
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from bot import limits
from bot.errors import Example, QuerySyntaxError, UserError
from bot.query.source import SourceText, to_source_text
from bot.query.symbols import SymbolTable
from bot.query.words import BOUND_NAME, build_key, is_misspelling
from bot.text_format import format_quoted, truncate_text

SWAP_EXAMPLE = Example(swap="-2 ash, +2 droll")
ATTACHED_NAME = r"(?:×|(?-i:x(?=[A-Z][a-z])))?(?=[^\W\d_]{2})(?!(?i:st|nd|rd|th)\b)"
"""A pattern for a name that follows its count without a space: `3ash` or `3xAsh`, but not `7th` or `3D`."""

_SEPARATOR = re.compile(r"[,;\n]")
_COUNT_PREFIX = re.compile(rf"([0-9]{{1,9}})(?:[x×]?\s+|$|{ATTACHED_NAME})", flags=re.IGNORECASE)
_ASCII_PUNCTUATION = str.maketrans("“”„，", '""",')
_MAX_COMMAS_IN_NAME = 3

_SIGNS = "-−–—+"
# The comma between two changes is often omitted.
_SPACE_BEFORE_CHANGE = re.compile(rf"(?<=[^\s,;])\s+(?=[{_SIGNS}]\s?[0-9]+(?:x?\s|{ATTACHED_NAME}))")
_SIGNED_COUNT = re.compile(rf"[{_SIGNS}]\s*[0-9]+x?")


class CountedName(NamedTuple):
    """A list item. `copies` is negative for cards that a swap removes, and `name` may be empty."""

    copies: int
    name: SourceText


def split_list(
    text: SourceText,
    is_continuation: Callable[[SourceText, SourceText], bool] | None = None,
    implicit_separator: re.Pattern[str] | None = None,
) -> list[SourceText]:
    """Return the non-empty items of `text`, split outside double quotes and `[[bound names]]`.

    Matches of `implicit_separator` split like commas. An item for which `is_continuation(previous, item)`
    is true is joined to the previous one.
    """
    if len(text) > limits.QUESTION_CHARACTERS:
        raise UserError(
            f"The list “{truncate_text(text, 30)}” is over {limits.QUESTION_CHARACTERS:,} characters long. "
            "Save it as a deck, or merge cards that do the same job.",
            span=text.span,
        )
    text = SourceText(text.translate(_ASCII_PUNCTUATION), text.span)
    separators = sorted(
        span
        for pattern in (_SEPARATOR, implicit_separator)
        if pattern
        for span in _iter_unquoted(pattern, text)
    )
    items: list[SourceText] = []
    for (_, start), (end, _) in pairwise([(0, 0), *separators, (len(text), len(text))]):
        if not (item := text.get_slice(start, end)):
            continue
        if items and is_continuation and is_continuation(items[-1], item):
            item = _join_items(items.pop(), item)
        items.append(item)
    return items


def _iter_unquoted(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, int]]:
    """Yield the offsets of each match of `pattern` that is outside double quotes and bound names.

    If `pattern` has a group, the offsets are those of the group.
    """
    masked = BOUND_NAME.sub(lambda match: "_" * len(match[0]), text)
    for match in pattern.finditer(masked):
        if masked.count('"', match.end()) % 2 == 0:
            yield match.span(match.lastindex or 0)


def _join_items(first: SourceText, second: SourceText) -> SourceText:
    """Return the text from `first` through `second`, with any separator between them as a comma."""
    gap = _SEPARATOR.sub(
        ",", first.span.source[first.span.end : second.span.start].translate(_ASCII_PUNCTUATION)
    )
    return SourceText(first + gap + second, first.span._replace(end=second.span.end))


def normalize_commas(name: str) -> str:
    """Return `name` with one space after each comma, unless it is in double quotes."""
    return str(name) if name.startswith('"') else re.sub(r"\s*,[\s,]*", ", ", str(name))


def split_count(item: SourceText) -> tuple[int | None, SourceText]:
    """Return the leading count of `3 ash`, `3x ash` or `3ash`, or None, and the rest of `item`."""
    match = _COUNT_PREFIX.match(item)
    return (int(match[1]), item.get_slice(match.end())) if match else (None, item)


def parse_amounts(text: str, symbols: SymbolTable, option: str = "") -> list[CountedName]:
    """Return the items of `text`, the value of `option`. A count defaults to 1.

    The full name of one of `symbols` keeps its commas and its leading digits, as does `1 drop`.
    """
    items, amounts = split_list(to_source_text(text, option)), []
    while items:
        for length in range(min(len(items), _MAX_COMMAS_IN_NAME + 1), 0, -1):
            item = reduce(_join_items, items[:length])
            is_attribute = length == 1 and item[0].isdecimal() and symbols.find_attribute(item)
            count, name = (
                (1, item) if is_attribute or symbols.find_exact(build_key(item)) else split_count(item)
            )
            if length == 1 or symbols.find_exact(build_key(name)) or _is_misspelled_card(name, symbols):
                break
        amounts.append(CountedName(1 if count is None else count, name))
        del items[:length]
    return amounts


def _is_misspelled_card(text: str, symbols: SymbolTable) -> bool:
    return any("," in card.name and is_misspelling(text, card.name) for card in symbols.cards)


def parse_changes(text: str) -> list[CountedName]:
    """Return the signed count and the name of each item in `text`, the value of `swap`."""
    changes = []
    for item in split_list(to_source_text(text, "swap"), _is_change_continuation, _SPACE_BEFORE_CHANGE):
        if item[0] not in _SIGNS:
            raise QuerySyntaxError(
                f"Is {format_quoted(item)} going out or coming in? Start it with - or +.",
                SWAP_EXAMPLE,
                span=item.span,
            )
        count, name = split_count(item.get_slice(1))
        changes.append(CountedName((1 if item[0] == "+" else -1) * (1 if count is None else count), name))
    if not changes:
        raise QuerySyntaxError(
            "swap needs the cards that go out, after -, and those that come in, after +.", SWAP_EXAMPLE
        )
    return changes


def _is_change_continuation(previous: SourceText, item: SourceText) -> bool:
    """Return whether `item` continues `previous`, as in `-1 Nibiru, the Primal` and `+1 +2 Mace`."""
    if item[0] not in _SIGNS:
        return previous[0] in _SIGNS and split_count(item)[0] is None
    gap = item.span.source[previous.span.end : item.span.start]
    return not gap.strip(" \t") and _SIGNED_COUNT.fullmatch(previous) is not None
