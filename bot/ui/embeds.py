"""Rendering a report as one embed within Discord's limits, with a footer if it is truncated."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain

import discord

from bot.models.number_format import format_headline_percent, format_odds, format_value
from bot.models.report import LongNote, Report, Row, Section, build_notes_sections
from bot.render.text import NO_BREAK, strip_control_codes
from bot.ui.markdown import (
    ZERO_WIDTH_SPACE,
    escape_markdown,
    format_code_block,
    measure_length,
    truncate_utf16,
)
from bot.ui.tables import ROW_MARKER, drop_excess_columns, fits_code_block, format_narrow_tables

COLOUR = 0x0072B2
_MAX_EMBED_LENGTH = 6000
_MAX_DESCRIPTION_LENGTH = 4096
_MAX_FIELD_LENGTH = 1024
_MAX_FIELD_COUNT = 25
_MAX_LARGE_HEADLINE_LENGTH = 22
_RESERVED_FOOTER_LENGTH = 150
_BLANK_FIELD_NAME = ZERO_WIDTH_SPACE


def build_plain_embed(markdown: str) -> discord.Embed:
    """Return an embed of `markdown` in the bot's colour. User input in it must be escaped."""
    return discord.Embed(description=truncate_utf16(markdown, _MAX_DESCRIPTION_LENGTH), colour=COLOUR)


def build_report_embed(report: Report, *, details: bool = False, overflow_hint: str = "") -> discord.Embed:
    """Return the embed of `report` or its details. `overflow_hint` ends the footer of a truncated one."""
    builder = _MarkdownBuilder()
    header = builder.format_header(report, notes=not details)
    summary = _build_summary(report.sections)
    is_abridged = summary != report.sections
    sections = (report.all_sections if is_abridged else report.details or summary) if details else summary
    long_notes = _list_long_notes(report)
    if details:
        sections = _append_notes(sections, long_notes)
    parts = [("", header)]
    for name, value in builder.iter_fields(
        sections, _MAX_EMBED_LENGTH - _RESERVED_FOOTER_LENGTH - measure_length(header)
    ):
        # A field with no name would start with a blank line, so it joins the part before where it can.
        separator = "\n\n" if parts[-1][1] == header and not value.startswith("```") else "\n"
        if (
            name == _BLANK_FIELD_NAME
            and measure_length(joined := parts[-1][1] + separator + value) <= _MAX_FIELD_LENGTH
        ):
            parts[-1] = parts[-1][0], joined
        else:
            parts.append((name, value))
    embed = build_plain_embed(parts[0][1])
    for name, value in parts[1:]:
        embed.add_field(name=name, value=value, inline=False)
    if builder.is_truncated:
        embed.set_footer(text=f"Shortened to fit Discord. {overflow_hint}".strip())
    elif (is_abridged or long_notes) and not details:
        embed.set_footer(text="More under Details.")
    return embed


def has_details(report: Report) -> bool:
    return bool(report.details or _list_long_notes(report))


def _list_long_notes(report: Report) -> list[LongNote]:
    return [note for note in report.notes if isinstance(note, LongNote)]


def _append_notes(sections: tuple[Section, ...], notes: Sequence[str]) -> tuple[Section, ...]:
    """Return `sections` with `notes` in a final notes section, which absorbs an existing one."""
    for section in build_notes_sections(notes):
        existing = [note for each in sections if each.title == section.title for note in each.notes]
        others = (each for each in sections if each.title != section.title)
        return (*others, *build_notes_sections(f"• {note}" for note in dict.fromkeys((*notes, *existing))))
    return sections


def _build_summary(sections: Sequence[Section]) -> tuple[Section, ...]:
    """Return the `summary_rows` of each section, with as many columns as fit in one table."""
    summary = []
    for section in sections:
        if section.summary_rows is None:
            summary.append(section)
        elif rows := tuple(row for index, row in enumerate(section.rows) if index in section.summary_rows):
            notes = () if len(rows) < len(section.rows) else section.notes
            summary.append(drop_excess_columns(replace(section, rows=rows, notes=notes)))
    return tuple(summary)


class _MarkdownBuilder:
    """Formats the parts of a report as Markdown, and records whether any was truncated."""

    def __init__(self) -> None:
        self.is_truncated = False

    def _escape_text(self, text: str, limit: int) -> str:
        text = strip_control_codes(text).strip()
        escaped = escape_markdown(text)
        if measure_length(escaped) <= limit:
            return escaped
        self.is_truncated = True
        return escape_markdown(text, limit)

    def format_header(self, report: Report, *, notes: bool) -> str:
        caption = self._escape_text(report.caption, 300)
        if isinstance(report.headline, Fraction):
            lines = [f"# {escape_markdown(format_headline_percent(report.headline))}"]
            lines.append(" · ".join(filter(None, [f"**{format_odds(report.headline)}**", caption])))
        else:
            level = "##" if len(report.headline) <= _MAX_LARGE_HEADLINE_LENGTH else "###"
            lines = [f"{level} {self._escape_text(report.headline, 200)}", caption]
        lines.append(self._escape_text(report.reading, 1200))
        if notes:
            texts = dict.fromkeys(
                note.summary if isinstance(note, LongNote) else note for note in report.notes
            )
            pages = _paginate_lines((f"- {self._escape_text(text, 700)}" for text in texts if text), 2000)
            lines.append(next(pages, ""))
            self.is_truncated |= any(pages)
        return "\n".join(filter(None, lines))

    def iter_fields(self, sections: Sequence[Section], remaining_length: int) -> Iterator[tuple[str, str]]:
        """Yield field names and values. Part of `remaining_length` is reserved for each later section."""
        field_count = 0
        for index, section in enumerate(sections):
            later_section_count = len(sections) - index - 1
            section_budget = remaining_length - min(400 * later_section_count, remaining_length // 2)
            name = self._escape_text(section.title, 150) or _BLANK_FIELD_NAME
            for value in self._format_section(
                section, max(100, min(_MAX_FIELD_LENGTH, section_budget - measure_length(name)))
            ):
                size = measure_length(name) + measure_length(value)
                if size > section_budget or field_count == _MAX_FIELD_COUNT:
                    self.is_truncated = True
                    break
                yield name, value
                name, section_budget, remaining_length, field_count = (
                    _BLANK_FIELD_NAME,
                    section_budget - size,
                    remaining_length - size,
                    field_count + 1,
                )

    def _format_section(self, section: Section, limit: int) -> Iterator[str]:
        notes = [self._escape_text(note, limit) for note in section.notes]
        if section.columns and section.rows and fits_code_block(section):
            lines = self._format_code_blocks(section, limit)
        else:
            lines = (self._format_row(_label_values(row, section.columns), limit) for row in section.rows)
        return _paginate_lines(chain(lines, notes), limit)

    def _format_code_blocks(self, section: Section, limit: int) -> Iterator[str]:
        for table in format_narrow_tables(section):
            # A backtick takes two characters in a code block, so it is measured as two.
            lines = (line.replace("`", "``") for line in table)
            yield from (
                format_code_block(page.replace("``", "`"), limit)
                for page in _paginate_lines(lines, limit - 8)
            )

    def _format_row(self, row: Row, limit: int) -> str:
        """Return `row` as one line, with numeric values before the label and text values after it."""
        label = self._escape_text(row.label, limit // 2 if row.values else limit - 10)
        values = self._escape_text(
            " · ".join(filter(None, map(format_value, row.values))), limit - measure_length(label) - 12
        )
        if not values:
            line = label
        elif any(isinstance(value, str) for value in row.values):
            line = f"**{label}:** {values}" if label else values
        else:
            line = f"**{values}** {label}"
        return f"{line} {ROW_MARKER}" if row.marked else line


def _label_values(row: Row, columns: Sequence[str]) -> Row:
    """Return `row` with each value after its heading in `columns`, for a table that is shown as a list."""
    if len(columns) <= 2:
        return row
    cells = zip(columns[1:], map(format_value, row.values), strict=False)
    return replace(row, values=tuple(f"{heading}{NO_BREAK}{cell}".strip() for heading, cell in cells if cell))


def _paginate_lines(lines: Iterable[str], limit: int) -> Iterator[str]:
    """Join `lines` into pages of at most `limit` characters, lazily: most of a large table is unused."""
    page = ""
    for line in filter(str.strip, lines):
        if page and measure_length(page) + 1 + measure_length(line) > limit:
            yield page
            page = ""
        page = f"{page}\n{line}" if page else line
    if page:
        yield page
