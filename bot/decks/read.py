"""The entry point of decklist parsing. The format is detected from the content."""

import logging
import re
import unicodedata

from bot import limits
from bot.cards.catalog import CardCatalog
from bot.cards.metadata import BUILT_IN_TAGS, is_same_family
from bot.decks.decklist import SHUFFLED, Decklist, Part, sum_copies
from bot.decks.detect import detect_format, detect_game
from bot.decks.effects import check_effect_count
from bot.decks.formats.codes import read_omega, read_ydke
from bot.decks.formats.invalid_input import build_no_cards_error, reject_binary, reject_picklist
from bot.decks.formats.json_decks import read_json, read_riftbound_codes
from bot.decks.formats.result import ParseResult
from bot.decks.formats.spreadsheet import read_csv
from bot.decks.formats.text import read_text
from bot.decks.formats.xml_decks import read_xml
from bot.decks.plans import check_plan_count
from bot.errors import Example, UserError

_MAX_LINES = 5 * limits.DECK_CARDS
# Windows-1252 leaves five bytes undefined, which are then decoded as control characters.
_INVISIBLE = re.compile("[\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff]")
_FULL_WIDTH = str.maketrans("０１２３４５６７８９ｘ", "0123456789x")
_FENCE = re.compile(
    r"```(?:(?:txt|text|plaintext|ydk|xml|csv|json|md|markdown|yaml|diff|ini|[a-z]{1,3}(?=\n))\b)?"
)


def read_decklist(data: bytes | str, catalog: CardCatalog, game: str | None = None) -> Decklist:
    """Parse `data` for `game`, or for the detected game if None. Unparsed lines are listed in `problems`."""
    text = _decode_text(data)
    reject_picklist(text)
    parsers = (read_xml, read_ydke, read_riftbound_codes, read_json, read_omega, read_csv)
    result = next(filter(None, (parser(text) for parser in parsers)), None) or read_text(text, catalog)
    if not result.entries:
        raise build_no_cards_error(text)
    _check_size(result)
    _check_game(game, result.game_hint)
    entries = tuple(result.entries)
    game = game or result.game or detect_format(result.game_hint, entries, catalog)
    return Decklist(
        entries=entries,
        game=game or detect_game(entries, catalog),
        questions=result.questions,
        plans=result.plans,
        effects=result.effects,
        empty_tags=frozenset(result.empty_tags),
        exclusive_tags=frozenset(result.exclusive_tags),
        problems=tuple(dict.fromkeys(result.problems)),
    )


def _decode_text(data: bytes | str) -> str:
    if len(data if isinstance(data, bytes) else data.encode(errors="replace")) > limits.FILE_BYTES:
        reject_binary(data[:1024])
        raise UserError(
            f"That is over {limits.FILE_BYTES // 1024} KB, too large for a decklist. Send just the list."
        )
    if isinstance(data, bytes):
        from bs4 import UnicodeDammit

        reject_binary(data)
        # Suppress its warning about undecodable bytes, which would duplicate our error in the terminal.
        logging.getLogger("bs4.dammit").setLevel(logging.ERROR)
        data = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    reject_binary(data)
    lines = unicodedata.normalize("NFC", _INVISIBLE.sub("", data)).translate(_FULL_WIDTH).splitlines()
    if len(lines) > _MAX_LINES:
        raise UserError(f"That is over {_MAX_LINES:,} lines, too long for a decklist. Send just the list.")
    text = _FENCE.sub("\n", re.sub(r"[^\S\n\t]", " ", "\n".join(lines))).strip()
    return text[1:-1] if text.startswith("`") and text.endswith("`") else text


def _check_size(result: ParseResult) -> None:
    size = sum_copies(entry for entry in result.entries if entry.part in (*SHUFFLED, Part.START))
    if size > limits.DECK_CARDS or sum_copies(result.entries) - size > limits.DECK_CARDS:
        raise UserError(
            f"That list has {sum_copies(result.entries):,} cards, and a deck may have {limits.DECK_CARDS:,}. "
            "Check the counts, or leave out the cards you do not play."
        )
    if not any(entry.part in SHUFFLED for entry in result.entries):
        raise UserError(
            "That list has no main deck. Put a line saying “Deck” above the cards that are shuffled."
        )
    check_plan_count(result.plans)
    check_effect_count(result.effects)
    if len(result.questions) > limits.QUESTIONS_PER_DECK:
        raise UserError(f"A deck holds at most {limits.QUESTIONS_PER_DECK} saved questions. Remove some.")


def _check_game(game: str | None, game_hint: str | None) -> None:
    if game and game_hint in BUILT_IN_TAGS and not is_same_family(game, game_hint):
        raise UserError(
            f"That is a {game_hint} list, but the game given is {game}.", example=Example(game=game_hint)
        )
