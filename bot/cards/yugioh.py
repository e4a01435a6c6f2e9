"""Indexing and lookup of Yu-Gi-Oh! cards."""

from collections.abc import Iterable

from bot.cards.details import YugiohDetails
from bot.cards.index import CardIndex, IndexEntry
from bot.cards.metadata import CardMetadata
from bot.cards.spelling import build_name_key, filter_by_punctuation, get_unique_match
from bot.games.rules import GAMES

MAX_COPIES = GAMES["yugioh"].copy_limit


def build_entry(
    name: str,
    kind: str,
    passcodes: Iterable[int],
    *,
    extra_deck: bool = False,
    details: YugiohDetails | None = None,
) -> IndexEntry:
    """Return the index entry keyed by `name` and `passcodes`. `kind` is `monster`, `spell` or `trap`."""
    keys = [build_name_key(name), *(f"#{passcode}" for passcode in passcodes)]
    return IndexEntry(
        CardMetadata(name, frozenset({kind}), extra_deck=extra_deck, details=details),
        [(key, 0) for key in keys],
    )


def split_level(value: int | None, flags: frozenset[str]) -> tuple[int | None, int | None]:
    """Return `level` and `rank` for a source that gives a Level, Rank or Link Rating in one field."""
    return (None, value) if flags & {"xyz", "link"} else (value, None)


def find_by_name(index: CardIndex, name: str) -> CardMetadata | None:
    return get_unique_match(filter_by_punctuation(name, index.find_cards(build_name_key(name))))


def find_by_passcode(index: CardIndex, passcode: int) -> CardMetadata | None:
    # Simulators number a new artwork one above the last, often before any database lists it.
    return get_unique_match(index.find_cards(f"#{passcode}") or index.find_cards(f"#{passcode - 1}"))
