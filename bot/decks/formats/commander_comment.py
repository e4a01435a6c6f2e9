"""A commander that a list names in a comment, such as `// Commander: Krenko, Mob Boss`."""

import re
from collections.abc import Mapping
from dataclasses import replace

from bot.cards.catalog import CardCatalog
from bot.decks.decklist import Entry, Part
from bot.decks.formats.headings import find_part, parse_heading
from bot.decks.formats.result import ParseResult
from bot.decks.identify import identify_card
from bot.games.rules import MAX_COMMANDERS
from bot.normalization import normalize_name

_COMMENT = re.compile(r"(?://|#+) ?([^:]{2,20}): ?(?:1x? )?([^\W\d].{0,200})")
_PARTNER_SEPARATOR = re.compile(r" (?:\+|&|//?|and) |; ")


def parse_commander_comment(line: str) -> str | None:
    """Return the card name or names in `line`, if it is such a comment."""
    match = _COMMENT.fullmatch(line)
    heading = parse_heading(line)  # `// Commanders: 2 cards`
    if not match or (heading and heading.is_known):
        return None
    return match[2] if find_part(match[1]) is Part.COMMANDER else None


def mark_commanders(comments: Mapping[str, str], result: ParseResult, catalog: CardCatalog) -> None:
    """Put the cards that `comments` name in the command zone. Report each comment that names no card."""
    marked = {entry.card for entry in result.entries if entry.part is Part.COMMANDER}
    for index, (line, text) in enumerate(comments.items()):
        cards = _find_cards(text, result, catalog) if index < MAX_COMMANDERS else []
        # The list's own heading takes precedence over a comment.
        if not cards or (marked and not marked.issuperset(cards)):
            result.add_unparsed_lines(line)
        elif not marked:
            for card in cards:
                _move_to_command_zone(card, result)


def _find_cards(text: str, result: ParseResult, catalog: CardCatalog) -> list[str]:
    """Return the two partners in `text`, else its one card, else nothing."""
    for names in (_PARTNER_SEPARATOR.split(text, maxsplit=1), [text]):
        cards = [card for name in names if (card := _find_card(name, result, catalog))]
        if len(cards) == len(names):
            return cards
    return []


def _find_card(name: str, result: ParseResult, catalog: CardCatalog) -> str | None:
    """Return the list's text for `name` or its abbreviation (`Krenko`), else `name` if it can command."""
    metadata = identify_card(name, "magic", catalog)
    listed = {
        normalize_name(identify_card(entry.card, "magic", catalog).name): entry.card
        for entry in result.entries
    }
    key = normalize_name(metadata.name)
    abbreviated = [card for full_name, card in listed.items() if full_name.startswith(f"{key},")]
    if key in listed:
        return listed[key]
    if len(abbreviated) == 1:
        return abbreviated[0]
    return name if metadata.can_command else None


def _move_to_command_zone(card: str, result: ParseResult) -> None:
    indexes = [index for index, entry in enumerate(result.entries) if entry.card == card]
    if not indexes:
        result.entries.insert(0, Entry(1, card, Part.COMMANDER))
    elif all(result.entries[index].part is not Part.COMMANDER for index in indexes):
        entry = result.entries[indexes[0]]
        remainder = [replace(entry, copies=entry.copies - 1)] if entry.copies > 1 else []
        result.entries[indexes[0] : indexes[0] + 1] = [
            replace(entry, copies=1, part=Part.COMMANDER),
            *remainder,
        ]
