"""The parser of named ranges, such as `starter 9-15`, for `rows`, `columns` and `vary`."""

import re
from typing import NamedTuple

from bot import limits
from bot.errors import Example, QuerySyntaxError, UserError
from bot.normalization import normalize_name
from bot.query.card_lists import split_list
from bot.query.source import SourceText, to_source_text

_MAX_LENGTH = 1_000
_INTERVAL = re.compile(r"([0-9]+)(?: ?(?:-|to|\.\.) ?([0-9]+))?")
_NAMED_RANGE = re.compile(rf"(.+?)[ :=]+({_INTERVAL.pattern}(?: ?, ?{_INTERVAL.pattern})*)[.,]?")
_TURN_ORDERS = re.compile(r"going(?:[ :]+first(?: ?, ?| and |-)second)?")
# The comma between two ranges is often omitted.
_SPACE_AFTER_INTERVAL = re.compile(r"(?<=[0-9]-)[0-9]+(?P<separator> +)(?=[^0-9 ,])")
_NUMBERS = re.compile(r"[0-9 .–-]+")


class NamedRange(NamedTuple):
    """A normalized `name` and its `values`, distinct and ascending. `going` has `first` and `second`."""

    name: SourceText
    values: tuple[int | str, ...]


def split_ranges(text: str) -> list[SourceText]:
    """Split `text`, the value of `vary`, between ranges, but not inside a name or a list of counts."""
    return split_list(to_source_text(text, "vary"), _is_range_continuation, _SPACE_AFTER_INTERVAL)


def _is_range_continuation(previous: str, item: str) -> bool:
    return _NUMBERS.fullmatch(item) is not None or not previous[-1].isdigit()


def parse_range(text: SourceText) -> NamedRange | None:
    """Return the name and the values in `text`, or None if it does not have both."""
    if len(text) > _MAX_LENGTH:
        return None
    normalized = normalize_name(text)
    if _TURN_ORDERS.fullmatch(normalized):
        return NamedRange(SourceText("going", text.span), ("first", "second"))
    match = _NAMED_RANGE.fullmatch(normalized)
    if match is None or match[1] == "going":
        return None
    intervals = [(int(first), int(last or first)) for first, last in _INTERVAL.findall(match[2])]
    for first, last in intervals:
        if first > last:
            raise QuerySyntaxError(
                f"The range {first}-{last} runs backwards. Write {last}-{first}.", span=text.span
            )
    check_cell_count(sum(last - first + 1 for first, last in intervals))
    values = sorted({value for first, last in intervals for value in range(first, last + 1)})
    return NamedRange(SourceText(match[1], text.locate_normalized(*match.span(1))), tuple(values))


def check_cell_count(cell_count: int) -> None:
    """Raise a UserError if `cell_count` exceeds `limits.TABLE_CELLS`."""
    if cell_count > limits.TABLE_CELLS:
        raise UserError(
            f"That table has {cell_count:,} cells, and the limit is {limits.TABLE_CELLS:,}. "
            "Use shorter ranges.",
            Example(rows="copies 1-20", columns="turn 1-6"),
        )
