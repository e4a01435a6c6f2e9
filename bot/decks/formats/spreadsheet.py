"""Delimiter-separated lists with a header row, from Scryfall, Moxfield, Archidekt or a spreadsheet."""

import csv
import io
import re
from dataclasses import replace

from bot.decks.decklist import Entry, Part
from bot.decks.formats.card_line import apply_labels, build_entry_from_cells
from bot.decks.formats.headings import find_kind, find_part
from bot.decks.formats.result import ParseResult
from bot.decks.tags import normalize_label
from bot.errors import UserError

_COLUMN_PATTERNS = {
    "name": "name|card|cardname|cards|title",
    "count": "count|quantity|qty|copies|amount|number|no|#",
    "part": "section|board|zone|part|deck",
    "type": "type|cardtype",
    "labels": "category|categories",
    "tags": "tags?|roles?",
    "flags": "sideboard(ed)?|maybeboard|commander",
    "set": "setcode|set",
    "number": "collectornumber|cardnumber|setnumber",
    "passcode": "passcode|password",
}
_MAX_HEADER_LINE = 12
# A counted card or an export directive, whose text may contain column titles.
_TEXT_LIST_LINE = re.compile(r"(?i)(?:sb: ?)?\d+x? +\S|// ?[a-z ]+:")


def read_csv(text: str) -> ParseResult | None:
    lines = text.split("\n")
    for index, line in enumerate(lines[:_MAX_HEADER_LINE]):
        for delimiter in ",;\t|":
            if columns := _parse_header(line, delimiter):
                result = ParseResult()
                result.add_unparsed_lines(
                    "\n".join(line.strip(delimiter) for line in lines[:index] if line[:4] != "sep=")
                )
                _read_rows("\n".join(lines[index + 1 :]), delimiter, columns, result)
                if not columns["count"]:
                    result.problems.append("No column is called Count or Quantity, so each row is one copy.")
                return result
    return None


def _parse_header(line: str, delimiter: str) -> dict[str, list[tuple[int, str]]] | None:
    """Map each column role to its indexes and titles, or return None if `line` is not a header row."""
    if delimiter not in line or _TEXT_LIST_LINE.match(line):
        return None
    titles = [re.sub(r"[^a-z#]", "", title) for title in line.lower().split(delimiter, 100)]
    columns = {
        role: [(index, title) for index, title in enumerate(titles) if re.fullmatch(names, title)]
        for role, names in _COLUMN_PATTERNS.items()
    }
    # `Number` is the count only if no other count column exists.
    columns["count"].sort(key=lambda column: column[1] in ("number", "no", "#"))
    columns["number"] += columns["count"][1:]
    columns["set"].sort(key=lambda column: column[1] != "setcode")
    columns["name"] += columns["passcode"]
    return columns if columns["name"] and sum(map(bool, columns.values())) > 1 else None


def _read_rows(
    text: str, delimiter: str, columns: dict[str, list[tuple[int, str]]], result: ParseResult
) -> None:
    try:
        rows = list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise UserError(f"That CSV file is damaged ({error}). Check its quotation marks.") from None
    for row in rows:
        cells = {
            role: [
                (title, row[index].strip())
                for index, title in role_columns
                if index < len(row) and row[index].strip()
            ]
            for role, role_columns in columns.items()
        }
        if entry := _parse_row(cells, has_count=bool(columns["count"])):
            result.entries.append(entry)
        elif any(map(str.isalnum, "".join(row))):
            result.add_unparsed_lines(" ".join(" ".join(row).split()))
    if not result.entries:
        raise UserError(
            "That CSV has a header row but no cards below it. Attach it as a file, one card a row."
        )


def _parse_row(cells: dict[str, list[tuple[str, str]]], *, has_count: bool) -> Entry | None:
    first_values = {role: values[0][1] if values else "" for role, values in cells.items()}
    name = first_values["name"]
    # Magic and Pokémon both parse a print in this form. Pokémon needs it for cards that share a name.
    if name and re.fullmatch(
        r"\w{2,4} \w{1,6}", print_id := f"{first_values['set']} {first_values['number']}"
    ):
        name = f"{name} ({print_id.replace(' ', ') ')}"
    entry = build_entry_from_cells(
        first_values["count"] if has_count else "1", name, find_part(first_values["part"]) or Part.UNMARKED
    )
    if entry is None or name.lower() in ("total", "sum"):
        return None
    labels = [title for title, value in cells["flags"] if value.lower() in ("true", "yes", "1", "x")]
    labels += [label for label in (first_values["part"], first_values["type"]) if find_kind(label)]
    labels += [label for _, value in cells["labels"] for label in re.split("[,;]", value)]
    tags = {normalize_label(tag) for _, value in cells["tags"] for tag in re.split("[,;#]", value)}
    return apply_labels(replace(entry, tags=frozenset(tags - {""})), labels)
