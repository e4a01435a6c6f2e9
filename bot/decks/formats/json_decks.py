"""SWUDB's JSON export, and the card number arrays that deck builders write for Tabletop Simulator."""

import json
import re
from itertools import groupby
from typing import Any

from bot.decks.decklist import Entry, Part
from bot.decks.formats.card_line import build_entry_from_cells
from bot.decks.formats.result import ParseResult
from bot.errors import UserError

_JSON_START = re.compile(r'(?m)^\s*(\{\s*"|\[\s*")')
_SWUDB_PARTS = {
    "leader": Part.START,
    "secondleader": Part.START,
    "base": Part.START,
    "deck": Part.MAIN,
    "sideboard": Part.SIDE,
}
_CARD_NUMBER = re.compile(r"(?i)[a-z]{1,4}\d{0,2}[-_]\d{2,3}[\w*-]{0,12}")
# The last field selects the artwork.
_RIFTBOUND_CODE = re.compile(r"(?i)([a-z]{3}-\d{3})[a-z*]?-\d\d?")
_MIN_CODE_COUNT = 10


def read_json(text: str) -> ParseResult | None:
    """Return the deck in `text`, or None if it has no JSON of a supported schema."""
    start = _JSON_START.search(text)
    if not start:
        return None
    try:
        document, end = json.JSONDecoder().raw_decode(text, start.start(1))
    except (ValueError, RecursionError):
        if start.start() == 0:
            raise UserError("That JSON is damaged or cut short. Export the deck again.") from None
        return None
    result = _read_swudb(document) if isinstance(document, dict) else _read_array(document)
    if result is None:
        return None
    result.add_unparsed_lines(f"{text[: start.start()]}\n{text[end:]}")
    return result


def read_riftbound_codes(text: str) -> ParseResult | None:
    """Read Riftbound's Tabletop Simulator export: one code per copy, separated by whitespace."""
    matches = list(_RIFTBOUND_CODE.finditer(text))
    remainder = _RIFTBOUND_CODE.sub("", text)
    if len(matches) < _MIN_CODE_COUNT or len(remainder.split()) >= _MIN_CODE_COUNT:
        return None
    result = ParseResult(_count_runs([match[1].upper() for match in matches]), game_hint="riftbound")
    result.add_unparsed_lines(re.sub(r'[,"\[\]]', " ", remainder))
    return result


def _read_swudb(document: dict[str, Any]) -> ParseResult | None:
    if not isinstance(document.get("deck"), list) or not {"leader", "base"} & document.keys():
        return None
    result = ParseResult(game_hint="star-wars")
    for key, part in _SWUDB_PARTS.items():
        value = document.get(key) or []
        for item in value if isinstance(value, list) else [value]:
            card = item if isinstance(item, dict) else {}
            if entry := build_entry_from_cells(str(card.get("count", 1)), str(card.get("id") or ""), part):
                result.entries.append(entry)
            else:
                result.add_unparsed_lines(f"{key}: {item}")
    return result


def _read_array(items: list[Any]) -> ParseResult | None:
    cards = [str(item).strip() for item in items if not str(item).lower().startswith("exported from")]
    numbers = [card for card in cards if _CARD_NUMBER.fullmatch(card)]
    if 2 * len(numbers) <= len(cards):
        return None
    result = ParseResult(_count_runs(numbers))
    result.add_unparsed_lines("\n".join(card for card in cards if not _CARD_NUMBER.fullmatch(card)))
    return result


def _count_runs(cards: list[str]) -> list[Entry]:
    """Merge only adjacent copies, because position identifies the cards that start outside the deck."""
    return [Entry(len(list(run)), card) for card, run in groupby(cards)]
