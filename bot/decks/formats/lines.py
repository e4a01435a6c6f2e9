"""Classification of the lines of a text list, using the neighbouring lines as context."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from bot.cards.catalog import CardCatalog
from bot.decks.decklist import Entry, Part, sum_copies
from bot.decks.formats.card_line import (
    can_be_card,
    parse_counted_entry,
    parse_trailing_count,
    split_decorations,
)
from bot.decks.formats.headings import Heading, parse_heading
from bot.decks.identify import PASSCODE, is_known

_MAX_LINE_LENGTH = 1_000
_MIN_UNCOUNTED_LINES = 10
# `15 Sideboard`, and Cockatrice's `// 12 Creature`.
_COUNTED_PART = re.compile(r"(?i)\d+ (?:cards? )?((?:main|side|extra)[ -]?(?:deck|board)?):?|// \d+ (.+)")
_INVALID_COUNT = re.compile(r'[-+]?\d[\d.]*x? |[{\[]["{\[]')


@dataclass(slots=True)
class Line:
    """A card, a heading or, if both `entry` and `heading` are None, an unparsed line."""

    text: str
    after_gap: bool
    entry: Entry | None = None
    heading: Heading | None = None
    uncounted_entry: Entry | None = None
    """The entry that results from treating the whole line as a card name."""


def parse_line(text: str, *, after_gap: bool) -> Line:
    """Parse `text` without context."""
    line = Line(text, after_gap)
    if len(text) > _MAX_LINE_LENGTH:
        return line
    text = re.sub(r"^([0-9]{3,10}) ?(?:--|#(?![^\W\d])|//).*", r"\1", text)
    heading = None if text[0].isdigit() or text[:2] == "[[" else parse_heading(text)
    if match := _COUNTED_PART.fullmatch(text):
        heading = parse_heading(match[1] or match[2])
    if heading and heading.is_known:
        line.heading = heading
    elif not text.startswith(("#", "//")):
        uncounted_entry = split_decorations(text)
        if PASSCODE.fullmatch(uncounted_entry.card):
            line.entry = replace(uncounted_entry, copies=1, card=str(int(uncounted_entry.card)))
        else:
            line.entry = parse_counted_entry(uncounted_entry)
            line.uncounted_entry = (
                replace(uncounted_entry, copies=1) if can_be_card(uncounted_entry.card) else None
            )
    return line


def resolve_lines(lines: Sequence[Line], catalog: CardCatalog) -> None:
    """Classify, in place, the `lines` that have no count or an ambiguous number."""
    _drop_numbering(lines)
    _drop_short_numbers(lines)
    _mark_counted_headings(lines, catalog)
    _drop_counted_title(lines, catalog)
    uncounted = [
        line
        for line in lines
        if line.uncounted_entry and not line.entry and not _INVALID_COUNT.match(line.uncounted_entry.card)
    ]
    entry_count = sum(line.entry is not None for line in lines)
    if len(uncounted) > entry_count and not _apply_trailing_counts(lines, uncounted, catalog):
        _parse_uncounted_list(lines, uncounted, catalog)
    _parse_name_runs(lines)
    _parse_isolated_names(lines, catalog)
    _mark_custom_headings(lines)


def _drop_numbering(lines: Sequence[Line]) -> None:
    numbered = [
        (line, match) for line in lines if (match := re.fullmatch(r"([0-9]{1,3})[.)] (.+)", line.text))
    ]
    if [match[1] for _, match in numbered[:3]] == ["1", "2", "3"]:
        for line, match in numbered:
            parsed = parse_line(match[2], after_gap=line.after_gap)
            line.entry, line.uncounted_entry = parsed.entry, parsed.uncounted_entry
    else:
        for line, _ in numbered:
            line.uncounted_entry = None


def _drop_short_numbers(lines: Sequence[Line]) -> None:
    """Discard short numbers such as `100`, unless the list also has longer passcodes."""
    numbers = [line for line in lines if line.entry and line.text.isdigit()]
    if all(len(line.text) < 5 for line in numbers):
        for line in numbers:
            line.entry = None


def _mark_counted_headings(lines: Sequence[Line], catalog: CardCatalog) -> None:
    """Treat `24 Lands` as a heading if 24 cards follow it, and otherwise as an entry."""
    candidates: list[tuple[Line, Heading]] = []
    below: list[Entry] = []
    has_known_card = False
    for line in reversed(lines):
        heading = parse_heading(line.entry.card) if line.entry and len(line.entry.card) < 25 else None
        if line.entry and heading and heading.is_known:
            if line.entry.copies != sum_copies(below):
                return
            candidates.append((line, heading))
            has_known_card = has_known_card or is_known(below[-1].card, catalog)
            below = []
        elif line.entry:
            below.append(line.entry)
        elif line.heading:
            below = []
    for line, heading in candidates if has_known_card or len(candidates) > 1 else ():
        line.entry, line.uncounted_entry, line.heading = None, None, heading


def _drop_counted_title(lines: Sequence[Line], catalog: CardCatalog) -> None:
    """Discard a first line that is a title, such as `2026 Regionals`, `60 card burn` or `8 Rack`."""
    first = lines[0]
    below = next((entry for line in lines[1:] if (entry := line.entry or line.uncounted_entry)), None)
    if not first.entry or not below or first.entry.copies == 1 or is_known(first.entry.card, catalog):
        return
    is_separated = (lines[1].after_gap or lines[1].heading) and is_known(below.card, catalog)
    if is_separated or 1990 <= first.entry.copies <= 2100 or re.match(r"(?i)\d\d+ cards? ", first.text):
        first.entry = first.uncounted_entry = None


def _apply_trailing_counts(lines: Sequence[Line], uncounted: Sequence[Line], catalog: CardCatalog) -> bool:
    """Parse `lines` as `Name 3` and return True, if most of the `uncounted` lines match."""
    parsed = [
        (line, entry)
        for line in lines
        if line.uncounted_entry and (entry := parse_trailing_count(line.uncounted_entry))
    ]
    if 4 * len(parsed) < 3 * len(uncounted) or all(is_known(line.text, catalog) for line, _ in parsed[:5]):
        return False
    for line, entry in parsed:
        line.entry = entry
    return True


def _parse_uncounted_list(lines: Sequence[Line], uncounted: Sequence[Line], catalog: CardCatalog) -> None:
    """Treat each of the `uncounted` lines as one copy, unless the text resembles prose."""
    names = [line for line in uncounted if not _is_marked(line)]
    sample = names[:_MIN_UNCOUNTED_LINES]
    is_mostly_known = 2 * sum(
        is_known(line.uncounted_entry.card, catalog) for line in sample if line.uncounted_entry
    ) > len(sample)
    sentence_count = sum(line.text[-1] in ".?!,;{}" or line.text.count(" ") > 7 for line in names)
    has_duplicates = len({line.text for line in names}) < len(names)
    is_list = len(names) >= _MIN_UNCOUNTED_LINES or has_duplicates or any(line.heading for line in lines)
    if not is_mostly_known and (not is_list or 3 * sentence_count > len(names)):
        return
    for line in names:
        line.entry = line.uncounted_entry
    for line in lines:  # Here `7 Colored Fish` is one card.
        if (
            line.entry
            and line.uncounted_entry
            and line.entry != line.uncounted_entry
            and is_known(line.uncounted_entry.card, catalog)
        ):
            line.entry = line.uncounted_entry
    first, second = lines[0], lines[min(1, len(lines) - 1)]
    if first in names and first.entry and first is not second:
        is_unknown = not is_known(first.entry.card, catalog)
        if second.heading or (is_unknown and (second.after_gap or is_mostly_known)):
            first.entry = first.uncounted_entry = None


def _parse_name_runs(lines: Sequence[Line]) -> None:
    """Treat consecutive uncounted names between counted cards as single copies, not as headings."""
    runs = [list(run) for _, run in groupby(lines, _is_uncounted_name)]
    for above, run, below in zip(runs, runs[1:], runs[2:], strict=False):
        is_between_entries = (
            above[-1].entry and below[0].entry and not any(line.after_gap for line in (*run, below[0]))
        )
        if is_between_entries and len(run) > 1 and _is_uncounted_name(run[0]):
            for line in run:
                line.entry = line.uncounted_entry


def _is_uncounted_name(line: Line) -> bool:
    has_name = (
        line.uncounted_entry and not line.entry and line.text[0].isupper() and line.text[-1] not in ".?!,;"
    )
    return bool(has_name) and not _is_marked(line)


def _parse_isolated_names(lines: Sequence[Line], catalog: CardCatalog) -> None:
    """Treat a known, uncounted name as one copy, unless it is in the position of a title or heading."""
    for above, line, below in zip([None, *lines], lines, [*lines[1:], None], strict=False):
        if line.entry or not line.uncounted_entry:
            continue
        is_in_section = (
            above and (above.entry or above.heading) and not (line.after_gap and below and below.entry)
        )
        if line.uncounted_entry.part not in (Part.UNMARKED, Part.MAIN, Part.OUT) or (
            is_in_section
            and not _is_marked(line)
            and not _INVALID_COUNT.match(line.uncounted_entry.card)
            and is_known(line.uncounted_entry.card, catalog)
        ):
            line.entry = line.uncounted_entry


def _is_marked(line: Line) -> bool:
    heading = parse_heading(line.text)
    return heading is not None and heading.marked and not line.text.startswith("[[")


def _mark_custom_headings(lines: Sequence[Line]) -> None:
    """Mark custom headings, such as `//Ramp`. A single one at the top is a title."""
    candidates = []
    for index, (line, below) in enumerate(pairwise(lines)):
        heading = None if line.entry or line.heading else parse_heading(line.text)
        if heading and below.entry and not re.match(r"\d+x? ", heading.title) and ":" not in heading.title:
            is_plain_heading = (
                (index == 0 or line.after_gap) and not below.after_gap and heading.title.count(" ") < 3
            )
            if heading.marked or is_plain_heading:
                candidates.append((index, line, heading))
    for index, line, heading in candidates:
        if len(candidates) > 1 or (
            heading.marked and any(other.entry or other.heading for other in lines[:index])
        ):
            line.heading = heading
