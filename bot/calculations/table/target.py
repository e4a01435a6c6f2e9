"""The option `target`: where each column of a table reaches it, or stops reaching it."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import takewhile
from typing import NamedTuple

from bot.calculations.table.axes import Axis
from bot.models.number_format import format_percent
from bot.text_format import format_list, truncate_text

Cells = Sequence[Sequence[Fraction | None]]
Marks = frozenset[tuple[int, int]]

_MAX_LISTED_COLUMNS = 7


class TargetRun(NamedTuple):
    """The row indexes of a column's first run of cells that reach the target."""

    first: int
    last: int
    is_falling: bool
    """The run starts at the column's first cell, and the column ends lower."""
    has_end: bool
    """A later cell is below the target."""

    @property
    def marked_row(self) -> int:
        return self.last if self.is_falling else self.first


def find_target_runs(cells: Cells, target: Fraction) -> list[TargetRun | None]:
    """Return the run of each column, or None if it never reaches `target`. Blank cells are skipped."""
    return [_find_run(column, target) for column in zip(*cells, strict=True)]


def _find_run(column: Sequence[Fraction | None], target: Fraction) -> TargetRun | None:
    values = [(row, value) for row, value in enumerate(column) if value is not None]
    start = next((index for index, (_, value) in enumerate(values) if value >= target), None)
    if start is None:
        return None
    run = [row for row, _ in takewhile(lambda pair: pair[1] >= target, values[start:])]
    is_falling = start == 0 and values[-1][1] < values[0][1]
    return TargetRun(run[0], run[-1], is_falling, has_end=run[-1] != values[-1][0])


def get_marked_cells(runs: Sequence[TargetRun | None]) -> Marks:
    return frozenset((run.marked_row, column) for column, run in enumerate(runs) if run)


def describe_target_runs(
    axes: Sequence[Axis], cells: Cells, runs: Sequence[TargetRun | None], percentage: float
) -> list[str]:
    """Return the sentences that say where the columns reach `percentage`, the most important first."""
    rows, goal = axes[0], f"{percentage:g}%"
    if not any(runs):
        best = max(probability for row in cells for probability in row if probability is not None)
        return [f"No row reaches {goal}. The best is {format_percent(best)}."]
    locations: dict[str, list[str]] = {}
    for column, run in enumerate(runs):
        if run is None:
            continue
        first, last = rows.values[run.first], rows.values[run.last]
        if run.is_falling:
            verb, value = "holds through" if run.has_end else "still holds at", str(last)
        elif run.has_end:
            verb, value = "holds for", f"{first}–{last}" if first != last else str(first)
        else:
            verb, value = "is first reached at", str(first)
        label = (
            f"{axes[1].name} {axes[1].values[column]}"
            if len(axes) > 1
            else format_percent(cells[run.marked_row][0] or Fraction())
        )
        locations.setdefault(verb, []).append(f"{value} ({label})")
    sentences = [
        f"{goal} {verb} {truncate_text(rows.name, 30)} {format_list(values, maximum=_MAX_LISTED_COLUMNS)}."
        for verb, values in locations.items()
    ]
    if missed := [str(axes[1].values[column]) for column, run in enumerate(runs) if run is None]:
        sentences.append(
            f"No row reaches it at {axes[1].name} {format_list(missed, 'or', _MAX_LISTED_COLUMNS)}."
        )
    return sentences
