"""The axes of a table, parsed from the options `rows` and `columns`."""

from dataclasses import dataclass
from math import prod

from bot import limits
from bot.errors import Example, UserError
from bot.models.request import OPTIONS, Request
from bot.query.ranges import check_cell_count, parse_range
from bot.query.source import SourceText
from bot.text_format import format_quoted

MOMENTS = ("turn", "drawn", "going", "extra", "mulligans")
"""The options that an axis can vary without changing the deck."""
_AXIS_OPTIONS = ("copies", "want", "size", "basics", *MOMENTS)
_ALIASES = {"turns": "turn", "mulligan": "mulligans", "deck size": "size"}


@dataclass(frozen=True, slots=True)
class Axis:
    name: str
    values: tuple[int | str, ...]
    is_group: bool = False
    """`name` is a group, card or tag, and not an option."""
    cards: int = 0
    """The set of cards whose count it varies, once that is known."""

    @property
    def numbers(self) -> list[int]:
        return [value for value in self.values if isinstance(value, int)]

    @property
    def option(self) -> str:
        return "" if self.is_group else self.name

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(map(str, self.values))


def parse_axes(request: Request) -> list[Axis]:
    """Return the rows, then any columns, or refuse a table past the limit."""
    texts = {"rows": request.rows, "columns": request.columns}
    axes = [parse_axis(SourceText.from_option(option, text)) for option, text in texts.items() if text]
    check_cell_count(prod(len(axis.values) for axis in axes))
    return axes


def parse_axis(text: SourceText) -> Axis:
    """Return the axis in `text`, with its values checked. The name of a group keeps its span."""
    option, named_range = text.span.option, parse_range(text)
    if named_range is None:
        raise UserError(
            f"I cannot read {format_quoted(text)} as {option}. Give copies, want, turn, drawn, size, basics, "
            "mulligans, extra, a card or a tag, and then its values.",
            Example(**{option: "copies 1-12"}),
            span=text.span,
        )
    name = _ALIASES.get(named_range.name, named_range.name)
    is_group = name not in _AXIS_OPTIONS
    axis = Axis(name if is_group else str(name), named_range.values, is_group)
    for value in axis.numbers[:1] + axis.numbers[-1:]:
        if axis.option not in ("", "want"):
            OPTIONS[axis.option].check_bounds(axis.option, value)
        elif value > limits.DECK_CARDS:
            raise UserError(
                f"{value:,} is too many: a deck holds at most {limits.DECK_CARDS:,} cards.", span=text.span
            )
    return axis
