"""A report as plain text, and tables in columns for any monospace display."""

import re
import unicodedata
from fractions import Fraction

from bot.models.number_format import format_headline_percent, format_odds, format_value
from bot.models.report import Report, Section

MARK = "◀"
CELL_MARK = "◂"
NO_BREAK = "\N{NO-BREAK SPACE}"


_COUNTED_NOUN = re.compile(
    r"\b((?:[2-9]|\d{2,}) (?:different )?"
    r"(?:land|creature|instant|artifact|enchantment|planeswalker|monster|spell|trap|basic|trainer|supporter"
    r"|item|tool|stadium|starter|extender|handtrap|brick))(?= \(\d)"
)


def pluralize_counted_nouns(reading: str) -> str:
    """Return `reading` with `3 land (24)` as `3 lands (24)`, for the card types and the common tags."""
    return _COUNTED_NOUN.sub(r"\1s", reading)


def strip_control_codes(text: str) -> str:
    """Return `text` on one line, without terminal control codes or bidirectional overrides."""
    if text.isprintable():
        return text
    kept = (character for character in text if character.isprintable() or character.isspace())
    return "".join(" " if character.isspace() and character != NO_BREAK else character for character in kept)


def format_headline(report: Report) -> str:
    """Return `33.76% (about 1 in 3)`, or the verdict."""
    if isinstance(report.headline, Fraction):
        return f"{format_headline_percent(report.headline)} ({format_odds(report.headline)})"
    return report.headline


def format_table_cells(section: Section) -> list[list[str]]:
    """Return a section's heading, if it has one, and its rows as printable cells, padded to equal length."""
    rows = [list(section.columns)] if section.columns else []
    marked_columns = {index for row in section.rows for index in row.marked_cells}
    for row in section.rows:
        # The other cells of a marked column are padded, to keep its digits aligned.
        suffixes = dict.fromkeys(marked_columns, " ") | dict.fromkeys(row.marked_cells, CELL_MARK)
        cells = (format_value(value) + suffixes.get(index, "") for index, value in enumerate(row.values))
        rows.append([row.label, *cells])
    count = max(map(len, rows), default=0)
    return [[strip_control_codes(cell) for cell in row] + [""] * (count - len(row)) for row in rows]


def is_text_column(section: Section, column: int) -> bool:
    """Return whether `column` holds text, which is left-aligned, and not numbers."""
    values = (row.values[column - 1] for row in section.rows if len(row.values) >= column)
    return column == 0 or any(isinstance(value, str) and len(value) > 12 and " " in value for value in values)


def measure_display_width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if unicodedata.category(c) != "Mn")


def format_table_lines(section: Section) -> list[str]:
    """Return a section's heading and rows in aligned columns."""
    rows = format_table_cells(section)
    columns = []
    for index, column in enumerate(zip(*rows, strict=True)):
        width = max(map(measure_display_width, column))
        pad = str.ljust if is_text_column(section, index) else str.rjust
        columns.append([pad(cell, width + len(cell) - measure_display_width(cell)) for cell in column])
    marks = [False] * bool(section.columns) + [row.marked and not row.marked_cells for row in section.rows]
    return [
        ("  ".join(cells) + f" {MARK}" * marked).rstrip()
        for *cells, marked in zip(*columns, marks, strict=True)
    ]


def _format_section_lines(section: Section) -> list[str]:
    lines = [*format_table_lines(section), *map(strip_control_codes, section.notes)]
    return [strip_control_codes(section.title)] * bool(section.title) + [f"  {line}" for line in lines]


def to_text(report: Report, details: bool = False) -> str:
    """Return the report for a terminal; with `details`, the working and long tables too."""
    header = [
        strip_control_codes(line)
        for line in (format_headline(report), report.caption, report.reading)
        if line
    ]
    sections = report.all_sections if details else report.sections
    blocks = [
        header,
        *map(_format_section_lines, sections),
        [strip_control_codes(note) for note in report.notes],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)
