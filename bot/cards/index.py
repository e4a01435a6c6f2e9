"""The card index of one game family: an immutable SQLite file that is replaced atomically."""

import logging
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from bot.cards.index_file import get_file_stamp, load_legacy_index, save_database, verify_checksum
from bot.cards.metadata import CardMetadata, Starts
from bot.cards.serialization import deserialize_details, serialize_details
from bot.errors import UserError
from bot.files import write_atomically

log = logging.getLogger(__name__)

REPAIR_ADVICE = "`drawodds cards update` or `drawodds cards import` replaces it."
# Part of the file name, so that a release with a different schema or keys builds its own index.
_FORMAT = 2
_MAX_CACHED_KEYS = 2048
_SCHEMA = """
CREATE TABLE cards (name, types, extra_deck, land_on_back, can_command, any_number, starts, details);
CREATE TABLE keys (key, rank, card, PRIMARY KEY (key, rank, card)) WITHOUT ROWID;
"""


class Family(StrEnum):
    YUGIOH = "Yu-Gi-Oh!"
    MAGIC = "Magic"
    POKEMON = "Pokémon"

    def get_index_path(self, directory: Path) -> Path:
        return directory / f"{self.name.lower()}-{_FORMAT}.sqlite"


class IndexEntry(NamedTuple):
    """A card and its `(key, rank)` pairs. A lookup returns only the cards with the key's lowest rank."""

    metadata: CardMetadata
    keys: Iterable[tuple[str, int]]


class CardDataError(UserError):
    """New card data is unreadable or invalid. The existing index is unchanged."""


class CardIndex:
    """Thread-safe key lookup in the file at `path`, which is reloaded when replaced.

    While that file is missing or corrupt, the format 1 file in the same directory is used. It has no details.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._legacy_path = path.with_name(path.name.replace(f"-{_FORMAT}.", "-1."))
        self._uri = f"{path.absolute().as_uri()}?mode=ro&immutable=1"
        self._lock = Lock()
        self._loaded_stamp: tuple[int, ...] = ()
        self._legacy: sqlite3.Connection | None = None
        self._is_current = False
        self._error = ""
        self._cache: dict[tuple[tuple[int, ...], str], list[CardMetadata]] = {}

    @property
    def stamp(self) -> tuple[int, ...]:
        """A value that identifies the file versions. Empty if no file exists."""
        return get_file_stamp(self._path) + get_file_stamp(self._legacy_path)

    def is_empty(self) -> bool:
        return not self._fetch_rows("SELECT 1 FROM cards LIMIT 1")

    def is_current(self) -> bool:
        """Return whether lookups use an intact file of the current format."""
        return not self.is_empty() and self._is_current

    def get_error(self) -> str:
        """Return why an existing file is unusable, or "" if the index has cards or no file exists."""
        return self._error if self.is_empty() else ""

    def count_cards(self) -> int:
        return sum(count for (count,) in self._fetch_rows("SELECT count(*) FROM cards"))

    def find_cards(self, key: str) -> list[CardMetadata]:
        stamp = self.stamp
        if (cards := self._cache.get((stamp, key))) is None:
            if len(self._cache) >= _MAX_CACHED_KEYS:
                self._cache.clear()
            cards = self._cache[stamp, key] = self._query_cards(key)
        return list(cards)

    def _query_cards(self, key: str) -> list[CardMetadata]:
        # Passed as bytes, because SQLite rejects text with a lone surrogate, which a pasted list may contain.
        rows = self._fetch_rows(
            "SELECT rank, cards.* FROM keys JOIN cards ON cards.rowid = card"
            " WHERE key = CAST(? AS TEXT) ORDER BY rank, card",
            key.encode(errors="replace"),
        )
        # Reprints are equal rows, and a name can have more than 100 of them.
        return [_parse_row(*row[1:]) for row in dict.fromkeys(rows) if row[0] == rows[0][0]]

    def _fetch_rows(self, query: str, *values: bytes) -> list[Any]:
        with self._lock:
            if (stamp := self.stamp) != self._loaded_stamp:
                self._load(stamp)
            if not self._is_current:
                return self._legacy.execute(query, values).fetchall() if self._legacy else []
            # A connection for each query keeps the rules text out of the process's memory, and leaves
            # no handle open, which on Windows would stop the next update from replacing the file.
            try:
                with closing(sqlite3.connect(self._uri, uri=True)) as database:
                    return database.execute(query, values).fetchall()
            except sqlite3.DatabaseError:
                return []  # The file was removed or overwritten after the stamp was read.

    def _load(self, stamp: tuple[int, ...]) -> None:
        if self._legacy:
            self._legacy.close()
        self._legacy, self._is_current, self._error, self._loaded_stamp = None, False, "", stamp
        with self._report_errors(self._path):
            verify_checksum(self._path, stamp)
            self._is_current = True
        if not self._is_current:
            with self._report_errors(self._legacy_path):
                self._legacy = load_legacy_index(self._legacy_path)

    @contextmanager
    def _report_errors(self, path: Path) -> Iterator[None]:
        try:
            yield
        except (FileNotFoundError, NotADirectoryError):
            pass
        except (OSError, ValueError, sqlite3.DatabaseError) as error:
            cause = error.strerror if isinstance(error, OSError) else "the file is corrupt"
            self._error = f"{path.name} cannot be read ({cause})"
            log.warning("Card facts: %s cannot be read (%s). %s", path, cause, REPAIR_ADVICE)

    def __del__(self) -> None:
        if self._legacy:
            self._legacy.close()


def _parse_row(name: str, types: str, *values: Any) -> CardMetadata:
    extra_deck, land_on_back, can_command, any_number, starts, details = values
    flags = bool(extra_deck), bool(land_on_back), bool(can_command), bool(any_number)
    return CardMetadata(
        name, _parse_types(types), *flags, Starts(starts), deserialize_details(details) if details else None
    )


@lru_cache(maxsize=256)
def _parse_types(words: str) -> frozenset[str]:
    return frozenset(words.split())


def write_index(path: Path, entries: Iterable[IndexEntry], *, at_least: int = 1) -> int:
    """Atomically write `entries` to `path` and return their count. Raise CardDataError below `at_least`."""
    with closing(sqlite3.connect(":memory:")) as database:
        count = _insert_entries(database, entries)
        if count < max(at_least, 1):
            raise CardDataError(f"it holds only {count:,} cards" if count else "it holds no cards")
        if not os.access(path, os.R_OK):
            # The new file would inherit its permissions. If this fails, so does the write, with the cause.
            with suppress(OSError):
                path.unlink()
        # Each writer has its own temporary file, so concurrent updates are safe: the last one is kept.
        with write_atomically(path, make_directory=True) as temporary_path:
            try:
                save_database(database, temporary_path)
            except sqlite3.OperationalError as error:
                raise UserError(f"Cannot write {path}: {error}.") from error
    return count


def _insert_entries(database: sqlite3.Connection, entries: Iterable[IndexEntry]) -> int:
    database.executescript(_SCHEMA)
    count = 0
    for count, (metadata, keys) in enumerate(entries, start=1):
        flags = metadata.extra_deck, metadata.land_on_back, metadata.can_command, metadata.any_number
        details = serialize_details(metadata.details) if metadata.details else None
        row = metadata.name, " ".join(sorted(metadata.types)), *flags, metadata.starts.value, details
        database.execute("INSERT INTO cards VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        database.executemany("INSERT OR IGNORE INTO keys VALUES (?, ?, ?)", [(*key, count) for key in keys])
    database.commit()
    return count
