"""Index files on disk: the checksum of the current format, and the conversion of format 1."""

import sqlite3
import unicodedata
import zlib
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from bot.cards.metadata import Starts
from bot.cards.spelling import build_name_key

# The application id field of the SQLite header holds a CRC-32 of the rest of the file.
_CHECKSUM_OFFSET, _CHECKSUM_SIZE = 68, 4
_CHUNK_SIZE = 1 << 18


def get_file_stamp(path: Path) -> tuple[int, ...]:
    """Return a value that changes with the file's contents or permissions. It is empty without a file."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_mtime_ns, status.st_size, status.st_mode


def save_database(database: sqlite3.Connection, path: Path) -> None:
    """Write `database` and its checksum to the empty file at `path`."""
    with closing(sqlite3.connect(path)) as target:
        target.execute("PRAGMA journal_mode = OFF")
        database.backup(target)
    with path.open("rb+") as file:
        _, checksum = _read_checksums(file)
        file.seek(_CHECKSUM_OFFSET)
        file.write(checksum)


@lru_cache(maxsize=16)
def verify_checksum(path: Path, stamp: tuple[int, ...]) -> None:
    """Raise ValueError if the file has changed since it was written. A success is cached for `stamp`."""
    with path.open("rb") as file:
        stored, computed = _read_checksums(file)
    if stored != computed:
        raise ValueError("checksum mismatch")


def _read_checksums(file: BinaryIO) -> tuple[bytes, bytes]:
    """Return the stored checksum and the computed one."""
    checksum = zlib.crc32(file.read(_CHECKSUM_OFFSET))
    stored = file.read(_CHECKSUM_SIZE)
    while chunk := file.read(_CHUNK_SIZE):
        checksum = zlib.crc32(chunk, checksum)
    return stored, checksum.to_bytes(_CHECKSUM_SIZE)


def load_legacy_index(path: Path) -> sqlite3.Connection:
    """Return an in-memory copy of a format 1 file, with the current columns and name keys."""
    if not (contents := path.read_bytes()):
        raise ValueError("empty file")
    database = sqlite3.connect(":memory:", check_same_thread=False)
    try:
        database.deserialize(contents)
        if database.execute("PRAGMA quick_check").fetchall() != [("ok",)]:
            raise ValueError("integrity check failed")
        for (starts,) in database.execute("SELECT DISTINCT starts FROM cards").fetchall():
            Starts(starts)
        _restore_key_marks(database)
        database.execute("ALTER TABLE cards ADD COLUMN details")
        database.commit()
    except (ValueError, sqlite3.DatabaseError):
        database.close()
        raise
    return database


def _restore_key_marks(database: sqlite3.Connection) -> None:
    """Recompute non-ASCII name keys: in format 1 they lack the combining marks of non-Latin scripts."""
    query = "SELECT keys.*, name FROM keys JOIN cards ON cards.rowid = card WHERE key GLOB '*=*[^ -~]*'"
    for key, rank, card, name in database.execute(query).fetchall():
        prefix, _, old_key = key.partition("=")
        for spelling in (name, *name.split(" // ")):
            if _strip_marks(build_name_key(spelling)) == _strip_marks(old_key):
                database.execute(
                    "UPDATE OR IGNORE keys SET key = ? WHERE key = ? AND rank = ? AND card = ?",
                    (prefix + build_name_key(spelling), key, rank, card),
                )


def _strip_marks(key: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", key)))
