"""Normalization of a text list to one card or heading per line."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from bot import limits
from bot.cards.catalog import CardCatalog
from bot.decks.formats.lines import parse_line
from bot.decks.formats.one_line import count_card_starts, restore_lines
from bot.decks.identify import is_known
from bot.errors import UserError

_MULTIPLE_CARDS = re.compile(r"(?:[\w ]{1,12}: )?\d+x? [^\[]*(?:[,;]| [|/]) ?\d+x? |[^,;]* x\d[,;] .* x\d")
_SECOND_COUNT = re.compile(r"[1-4]x? ([^\d#\[(]+) [1-4]x? (?=[^\W\d])([^\d#\[(]+ [1-4]x? [^\W\d])?")
_HEADING_AND_CARDS = re.compile(r"(?i)(?:[-*] )?([^\W\d][\w ()-]{0,30}:) (\d+x? (?!cards)[^\W\d].+)")
_LONE_COUNT = re.compile(r"(?i)[x×]?[1-9][0-9]?[x×]?")
_HORIZONTAL_RULE = re.compile(r"[-_=]{3,}")
_MAX_JOINED_LINES = 8
_MAX_LINE_LENGTH = 40 * limits.DECK_CARDS


def split_lines(text: str, catalog: CardCatalog) -> list[tuple[str, bool]]:
    """Return each non-blank line of `text`, with whether a blank line precedes it."""
    return _mark_gaps(_join_separate_counts(list(_iter_logical_lines(text, catalog))))


def _iter_logical_lines(text: str, catalog: CardCatalog) -> Iterator[str]:
    lines = [line.strip() for line in text.split("\n")]
    line_count, restored_count = sum(map(bool, lines)), 0
    if re.match(r"// Game: \S+\n\n", text):  # Output of `export_text`, with its newlines intact.
        yield from lines
        return
    lines = lines if line_count == 1 else list(_split_inline_headings(lines))
    for line, has_multiple_cards in zip(lines, _detect_multi_card_lines(lines, catalog), strict=True):
        if len(line) > _MAX_LINE_LENGTH:
            raise UserError(f"One line is {len(line):,} characters long. Write one card a line.")
        is_joined = has_multiple_cards or line_count == 1
        minimum = 2 if is_joined else 10 if " #" in line else 3
        if (is_joined or line_count <= _MAX_JOINED_LINES) and (
            card_count := count_card_starts(line)
        ) >= minimum:
            restored_count += card_count
            if restored_count > limits.DECK_CARDS:
                raise UserError(f"That list has over {limits.DECK_CARDS:,} cards. Send just the deck.")
            yield from restore_lines(line, catalog)
        else:
            yield "" if _HORIZONTAL_RULE.fullmatch(line) else line


def _detect_multi_card_lines(lines: Sequence[str], catalog: CardCatalog) -> list[bool]:
    """Return whether each line has several cards. A second number may be part of a name: `Level 2 Wizard`."""
    matches = [_SECOND_COUNT.match(line) for line in lines]
    has_triple_line = any(match and match[2] for match in matches)
    return [
        bool(_MULTIPLE_CARDS.match(line) or (match and (has_triple_line or is_known(match[1], catalog))))
        for line, match in zip(lines, matches, strict=True)
    ]


def _split_inline_headings(lines: Sequence[str]) -> Iterator[str]:
    """Split `Sideboard: 2 Duress` and `handtraps: 3 ash 3 veiler` after the colon."""
    for line in lines:
        match = _HEADING_AND_CARDS.fullmatch(line) if len(line) <= _MAX_LINE_LENGTH else None
        if match and (
            re.match(r"(?i)(side|main|extra) ?(board|deck)?\W", line) or count_card_starts(match[2]) > 1
        ):
            yield from match.groups()
        else:
            yield line


def _join_separate_counts(lines: list[str]) -> list[str]:
    """Join each count that is alone on a line to the adjacent card, as in a table copied from a web page."""
    nonblank_indexes = [index for index, line in enumerate(lines) if line]
    count_positions = [
        position for position, index in enumerate(nonblank_indexes) if _LONE_COUNT.fullmatch(lines[index])
    ]
    if len(count_positions) < 3 or 3 * len(count_positions) < len(nonblank_indexes):
        return lines

    def is_name(position: int) -> bool:
        text = lines[nonblank_indexes[position]] if 0 <= position < len(nonblank_indexes) else ""
        return (
            bool(text) and not _LONE_COUNT.fullmatch(text) and not parse_line(text, after_gap=False).heading
        )

    offsets = [
        offset for offset in (-1, 1) if all(is_name(position + offset) for position in count_positions)
    ]
    if len(offsets) != 1:
        raise UserError(
            "The counts are on lines of their own, and it is not clear which card each belongs to. "
            "Write one card a line, such as “4 Lightning Bolt”."
        )
    count_by_line = {
        nonblank_indexes[position + offsets[0]]: lines[nonblank_indexes[position]]
        for position in count_positions
    }
    count_lines = {nonblank_indexes[position] for position in count_positions}
    return [
        f"{count_by_line.get(index, '')} {line}".strip()
        for index, line in enumerate(lines)
        if index not in count_lines
    ]


def _mark_gaps(lines: Sequence[str]) -> list[tuple[str, bool]]:
    """Return each non-blank line, with whether the gap before it exceeds the list's minimum spacing."""
    nonblank_indexes = [index for index, line in enumerate(lines) if line.strip(",;\t")]
    spacings = [index - previous_index for previous_index, index in pairwise(nonblank_indexes)]
    minimum_spacing = min(spacings) if len(spacings) > 2 else 1
    return [
        (lines[index], spacing > minimum_spacing)
        for index, spacing in zip(nonblank_indexes, [0, *spacings], strict=False)
    ]
