"""PDF output of a whole report: A4, with searchable text. Lengths are in points."""

import io
import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any
from xml.sax.saxutils import escape

from reportlab.lib.colors import HexColor
from reportlab.lib.enums import TA_LEFT, TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import CondPageBreak, Flowable, Paragraph, SimpleDocTemplate, Spacer, Table

from bot.models.number_format import format_headline_percent, format_odds
from bot.models.report import Report, Row, Section
from bot.render.fonts import get_default_font_path, split_font_runs
from bot.render.glyphs import measure_width, replace_missing_glyphs, wrap_text
from bot.render.pdf_chart import ChartFlowable, register_font
from bot.render.text import MARK, format_headline, format_table_cells, is_text_column
from bot.render.theme import PRINT
from bot.text_format import truncate_text

_MARGIN = 44
_CONTENT_WIDTH = 480
_FONT_SIZE = 9
_CELL_PADDING = 12
_MAX_REPEATED_LINES = 10
_STRIPE_COLOUR = "#f4f5f8"
# Unrounded, the working for a large deck would fill hundreds of pages with digits.
_LONG_NUMBER = re.compile(r"\d(,?\d){30,}")


def to_pdf(report: Report) -> bytes:
    """Return the headline, chart, sections, details and assumptions of `report`."""
    buffer = io.BytesIO()
    document = SimpleDocTemplate(
        buffer,
        pagesize=A4,
        title=truncate_text(format_headline(report), 200),
        creator="Draw Odds",
        leftMargin=_MARGIN,
        rightMargin=_MARGIN,
        topMargin=_MARGIN,
    )
    document.build(list(_iter_flowables(report)), onFirstPage=_draw_footer, onLaterPages=_draw_footer)
    return buffer.getvalue()


def _draw_footer(canvas: Canvas, _: object) -> None:
    canvas.setFont(register_font(get_default_font_path(False)), 8)
    canvas.setFillColor(PRINT.secondary_text)
    canvas.drawString(_MARGIN, 36, "Draw Odds")
    canvas.drawRightString(A4[0] - _MARGIN, 36, str(canvas.getPageNumber()))


def _build_paragraph(
    text: str, size: float = _FONT_SIZE, colour: str = PRINT.text_colour, bold: bool = False
) -> Paragraph:
    style = ParagraphStyle(
        "",
        fontName=register_font(get_default_font_path(bold)),
        fontSize=size,
        leading=size * 1.4,
        textColor=HexColor(colour),
        spaceAfter=3,
    )
    return Paragraph(_format_markup(replace_missing_glyphs(text), bold), style)


def _format_markup(text: str, bold: bool) -> str:
    runs = split_font_runs(text, bold)
    return "".join(f'<font name="{register_font(path)}">{escape(run)}</font>' for path, run in runs)


def _iter_flowables(report: Report) -> Iterator[Flowable]:
    if isinstance(report.headline, Fraction):
        yield _build_paragraph(format_headline_percent(report.headline), 29, bold=True)
        yield _build_paragraph(format_odds(report.headline), 12, PRINT.secondary_text)
    else:
        yield _build_paragraph(report.headline, 18, bold=True)
    yield _build_paragraph(report.caption, 12)
    yield _build_paragraph(report.reading, 10)
    yield from (_build_paragraph(note, colour=PRINT.secondary_text) for note in report.notes)
    if report.chart:
        yield ChartFlowable(report.chart)
    assumptions = Section("Assumptions", tuple(Row(name, (value,)) for name, value in report.assumptions))
    for section in (*report.all_sections, *[assumptions] * bool(assumptions.rows)):
        yield from _iter_section_flowables(section)


def _iter_section_flowables(section: Section) -> Iterator[Flowable]:
    """Yield `section`. A table wider than the page is split into several, each with the label column."""
    yield from (Spacer(0, 10), CondPageBreak(70), _build_paragraph(section.title, 11, PRINT.series[0], True))
    exact_cells = format_table_cells(section)
    cells = [[_LONG_NUMBER.sub(_round_number, text) for text in row] for row in exact_cells]
    widths = _compute_column_widths(cells)
    for columns in _group_columns(widths):
        yield from (
            _build_table(section, cells, {column: widths[column] for column in columns}),
            Spacer(0, 7),
        )
    rounding_notes = ["Numbers after ≈ are rounded. The CSV has them whole."] * (cells != exact_cells)
    for note in (*rounding_notes, *section.notes):
        yield _build_paragraph(note, colour=PRINT.secondary_text)


def _build_table(section: Section, cells: list[list[str]], widths: dict[int, float]) -> Table:
    """Return the columns of `cells` that `widths` lists, and a last column for the row marks."""
    header_count = int(bool(section.columns))
    marked = {index for index, row in enumerate(section.rows, header_count) if row.marked}
    rows = [
        [_wrap_cell(row[column], width) for column, width in widths.items()] + [MARK * (index in marked)]
        for index, row in enumerate(cells)
    ]
    style: list[tuple[Any, ...]] = [
        ("FONT", (0, 0), (-1, -1), register_font(get_default_font_path(False)), _FONT_SIZE),
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        ("ROWBACKGROUNDS", (0, header_count), (-2, -1), [None, _STRIPE_COLOUR]),
    ]
    for index, column in enumerate(widths):
        style.append(
            ("ALIGN", (index, 0), (index, -1), "LEFT" if is_text_column(section, column) else "RIGHT")
        )
    for index in (*range(header_count), *marked):
        style.append(
            ("FONT", (0, index), (-2, index), register_font(get_default_font_path(True)), _FONT_SIZE)
        )
        style.append(
            ("BACKGROUND", (0, index), (-2, index), PRINT.highlight if index in marked else PRINT.grid)
        )
    # A header that fills a page would leave no space for the rows below it.
    repeated = header_count if all(cell.count("\n") < _MAX_REPEATED_LINES for cell in rows[0]) else 0
    is_left_aligned = [*(is_text_column(section, column) for column in widths), True]
    contents = [
        [
            _build_cell(text, left, index < header_count or index in marked)
            for text, left in zip(row, is_left_aligned, strict=True)
        ]
        for index, row in enumerate(rows)
    ]
    return Table(
        contents, [*widths.values(), 15], style=style, repeatRows=repeated, splitInRow=1, hAlign="LEFT"
    )


def _build_cell(text: str, is_left_aligned: bool, bold: bool) -> str | Paragraph:
    """Return a Paragraph if `text` needs a fallback font, else `text`, which is much quicker to lay out."""
    default_path, lines = get_default_font_path(bold), text.split("\n")
    if all(path == default_path for line in lines for path, _ in split_font_runs(line, bold)):
        return text
    style = ParagraphStyle("", fontSize=_FONT_SIZE, alignment=TA_LEFT if is_left_aligned else TA_RIGHT)
    return Paragraph("<br/>".join(_format_markup(line, bold) for line in lines), style)


def _wrap_cell(text: str, width: float) -> str:
    return "\n".join(wrap_text(text, width - _CELL_PADDING, _FONT_SIZE, bold=True))


def _round_number(number: re.Match[str]) -> str:
    return f"≈{Decimal(number[0].replace(',', '')):.5e}"


def _compute_column_widths(cells: list[list[str]]) -> list[float]:
    """Return the natural width of each column of `cells`, capped where long cells must wrap."""
    widths = [
        max(measure_width(text[:200], _FONT_SIZE, bold=True) for text in set(column)) + _CELL_PADDING + 1
        for column in zip(*cells, strict=True)
    ]
    for max_width in range(_CONTENT_WIDTH, 90, -15):
        if sum(capped := [min(width, max_width) for width in widths]) <= _CONTENT_WIDTH:
            return capped
    return [min(width, _CONTENT_WIDTH / 3) for width in widths]


def _group_columns(widths: list[float]) -> list[list[int]]:
    """Return the column indexes in groups that fit the page, each starting with column 0."""
    groups = [[0]] if widths else []
    for column in range(1, len(widths)):
        if sum(widths[index] for index in groups[-1]) + widths[column] > _CONTENT_WIDTH:
            groups.append([0])
        groups[-1].append(column)
    return groups
