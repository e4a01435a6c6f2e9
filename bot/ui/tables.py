"""Formatting tables to fit a phone's width, since wrapped lines would misalign the columns."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from bot.models.report import Section
from bot.render.text import format_table_cells, measure_display_width

MAX_LINE_WIDTH = 27
_MAX_SPACED_WIDTH = 26
ROW_MARKER = "◂"
"""The suffix of a marked row. Discord would render the larger triangle as an emoji."""
_MIN_LABEL_WIDTH, _SPLIT_TABLE_LABEL_WIDTH = 2, 11
_SWAP_SEPARATOR = re.compile(r"(?<=,) (?=[+−]\d+ )")


def fits_code_block(section: Section) -> bool:
    """Return whether `section` can be a table without a line break inside a label or a text cell."""
    heading, *rows = _format_cells(section)
    texts = [heading[0], *(part for row in rows for part in _SWAP_SEPARATOR.split(row[0]))]
    texts += [cell for row in rows for cell in row[1:] if " " in cell]
    return all(measure_display_width(text) <= MAX_LINE_WIDTH for text in texts)


def format_narrow_tables(section: Section) -> Iterator[Iterator[str]]:
    """Yield the lines of each table. Long labels get their own line, and excess columns another table."""
    rows = _format_cells(section)
    widths = _compute_widths(rows)
    for column_indexes in _partition_columns(widths):
        yield _format_table(rows, column_indexes, [widths[index] for index in column_indexes])


def drop_excess_columns(section: Section) -> Section:
    """Return `section` without the columns that would need a second table."""
    if not section.columns:
        return section
    count = len(_partition_columns(_compute_widths(_format_cells(section)))[0])
    rows = tuple(replace(row, values=row.values[: count - 1]) for row in section.rows)
    return replace(section, rows=rows, columns=section.columns[:count])


def _compute_widths(rows: Sequence[Sequence[str]]) -> list[int]:
    widths = [max(1, *map(measure_display_width, column)) for column in zip(*rows, strict=True)]
    return widths if _compute_total_width(widths) <= MAX_LINE_WIDTH else _compute_narrow_widths(rows)


def _format_cells(section: Section) -> list[list[str]]:
    rows = format_table_cells(section)
    for cells, row in zip(rows[1:], section.rows, strict=True):
        cells[0] += ROW_MARKER * (row.marked and not row.marked_cells)
    return rows


def _format_table(
    rows: Sequence[Sequence[str]], column_indexes: Sequence[int], widths: Sequence[int]
) -> Iterator[str]:
    if _compute_total_width(widths) > MAX_LINE_WIDTH:  # One wide column: every label gets its own line.
        widths = [0, *widths[1:]]
    separator = "  " if _compute_total_width(widths) + len(column_indexes) - 1 <= _MAX_SPACED_WIDTH else " "
    for row in rows:
        yield from _format_row([row[index] for index in column_indexes], widths, separator)


def _compute_total_width(widths: Sequence[int]) -> int:
    return sum(widths) + len(widths) - 1


def _compute_narrow_widths(rows: Sequence[Sequence[str]]) -> list[int]:
    """Return column widths with the headings word-wrapped and the remaining width given to the labels."""
    labels, *columns = zip(*rows, strict=True)
    widths = [
        min(max(map(measure_display_width, [" ", *heading.split(), *cells])), MAX_LINE_WIDTH)
        for heading, *cells in columns
    ]
    label_width = MAX_LINE_WIDTH - 1 - _compute_total_width(widths)
    if label_width < _MIN_LABEL_WIDTH:  # The table is split regardless, so widen the labels.
        label_width = _SPLIT_TABLE_LABEL_WIDTH
    longest = max(1, *map(measure_display_width, labels[1:]))
    heading_width = measure_display_width(labels[0])
    return [min(max(longest, heading_width * (heading_width <= label_width)), label_width), *widths]


def _partition_columns(widths: Sequence[int]) -> list[list[int]]:
    """Return the column indexes of each table. Each starts with 0, the label column."""
    groups = [[0]]
    for index in range(1, len(widths)):
        if (
            len(groups[-1]) > 1
            and _compute_total_width([widths[index] for index in (*groups[-1], index)]) > MAX_LINE_WIDTH
        ):
            groups.append([0])
        groups[-1].append(index)
    return groups


def _format_row(row: Sequence[str], widths: Sequence[int], separator: str) -> Iterator[str]:
    label, *cells = row
    if measure_display_width(label) > widths[0]:
        lines = _SWAP_SEPARATOR.split(label) if measure_display_width(label) > MAX_LINE_WIDTH else [label]
        label = lines.pop() if measure_display_width(lines[-1]) <= widths[0] else ""
        yield from lines
    wrapped = [
        [cell] if len(cell) <= width else textwrap.wrap(cell, width)
        for cell, width in zip(cells, widths[1:], strict=True)
    ]
    for label_line, *values in zip_longest([label], *wrapped, fillvalue=""):
        aligned = [_pad(value, width) + value for value, width in zip(values, widths[1:], strict=True)]
        yield separator.join([label_line + _pad(label_line, widths[0])] * bool(widths[0]) + aligned).rstrip()


def _pad(text: str, width: int) -> str:
    return " " * (width - measure_display_width(text))
