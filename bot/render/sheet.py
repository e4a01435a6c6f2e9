"""CSV output of a report, safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterator
from fractions import Fraction

from bot.models.estimate import Estimate
from bot.models.number_format import format_decimal, format_headline_percent, format_value
from bot.models.report import Average, Points, Report, Section, Value
from bot.render.data import format_fraction
from bot.render.text import strip_control_codes

# Where the comma is the decimal sign, Excel starts a new cell at each semicolon.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[=+\-@＝＋－＠])')
# Excel would turn 1/2 and 2-4 into dates, and round a long integer. A leading space keeps them as text.
_AUTO_CONVERTED = re.compile(r"\d+([-/:]\d+)+|\d{12,}")
_MAX_CELL_CHARACTERS = 32_000


def _escape_cell(text: str) -> str:
    text = _FORMULA.sub(r"\1'", strip_control_codes(text))
    return f" {text}" if _AUTO_CONVERTED.fullmatch(text) else text


def _format_rounded(value: Value) -> str:
    match value:
        case Points(Estimate()):
            pass
        case Points(change):
            return "-" * (change < 0) + format_decimal(abs(change) * 100, 4)
        case int():
            return _escape_cell(str(value)) if value > 0 else str(value)
    return _escape_cell(format_value(value))


def _format_exact(value: Value) -> str:
    match value:
        case Estimate() | Points(Estimate()) | Average(Estimate()):
            return ""
        case (Fraction() as number) | Points(number) | Average(number):
            text = format_fraction(number)
            return _escape_cell(text) if len(text) <= _MAX_CELL_CHARACTERS else "too long for a cell"
    return ""


def _iter_section_rows(section: Section) -> Iterator[list[str]]:
    """Yield a section as a block: the rounded figures, then the same columns as exact fractions."""
    count = max([len(section.columns) - 1, *(len(row.values) for row in section.rows)])
    values = [row.values + (None,) * (count - len(row.values)) for row in section.rows]
    fractions = [[_format_exact(value) for value in row] for row in values]
    exact_columns = [index for index in range(count) if any(row[index] for row in fractions)]
    any_marked = any(row.marked for row in section.rows)
    yield []
    if section.title:
        yield [_escape_cell(section.title)]
    if section.columns:
        names = section.columns + ("",) * (count + 1 - len(section.columns))
        exact_names = [f"{names[index + 1]} (exact)" for index in exact_columns]
        yield [*map(_escape_cell, [*names, *exact_names]), *["Marked"] * any_marked]
    for row, cells, exact_cells in zip(section.rows, values, fractions, strict=True):
        fraction_cells = [exact_cells[index] for index in exact_columns]
        yield [
            _escape_cell(row.label),
            *map(_format_rounded, cells),
            *fraction_cells,
            *["marked"] * row.marked,
        ]
    yield from ([_escape_cell(note)] for note in section.notes)


def _iter_rows(report: Report) -> Iterator[list[str]]:
    if isinstance(report.headline, Fraction):
        yield ["Chance", format_headline_percent(report.headline), _format_exact(report.headline)]
    else:
        yield ["Answer", _escape_cell(report.headline)]
    if report.caption:
        yield ["About", _escape_cell(report.caption)]
    yield ["Reading", _escape_cell(report.reading)]
    yield from (["Note", _escape_cell(note)] for note in report.notes)
    for section in report.all_sections:
        yield from _iter_section_rows(section)
    if report.assumptions:
        yield from ([], ["Assumptions"])
        yield from ([_escape_cell(name), _escape_cell(value)] for name, value in report.assumptions)


def to_csv(report: Report) -> bytes:
    """Return every figure, rounded and exact, and the assumptions. No cell is a formula."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(_iter_rows(report))
    # Excel reads UTF-8 only after a byte-order mark.
    return buffer.getvalue().encode("utf-8-sig")
