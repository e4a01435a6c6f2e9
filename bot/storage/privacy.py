"""Counting, exporting and erasing all records of a user."""

import json
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import delete, func, select

from bot.storage import schema
from bot.storage.database import Database
from bot.storage.errors import StorageUnavailableError
from bot.storage.write_buffer import WriteBuffer

_PERSONAL_TABLES = {
    "decks": schema.decks,
    "shares": schema.shares,
    "undo_steps": schema.undos,
    "buttons": schema.buttons,
    "settings": schema.users,
}
_VACUUM_PENDING_NOTE = "scrub due"
# VACUUM on a file of this size blocks other writers for a fraction of a second.
_MAX_IMMEDIATE_VACUUM_BYTES = 32 * 2**20


class RecordCounts(NamedTuple):
    """How many records of each kind are stored about a user."""

    decks: int
    shares: int
    undo_steps: int
    buttons: int
    settings: int


class Privacy:
    def __init__(self, database: Database, write_buffers: Sequence[WriteBuffer]) -> None:
        self._database = database
        self._write_buffers = write_buffers

    async def count_records(self, user_id: int) -> RecordCounts:
        await self._flush_buffers()
        counts = (
            select(func.count()).where(table.c.user_id == user_id) for table in _PERSONAL_TABLES.values()
        )
        async with self._database.begin_read() as connection:
            result = await connection.execute(select(*(count.scalar_subquery() for count in counts)))
            return RecordCounts(*result.one())

    async def export_records(self, user_id: int) -> dict[str, Any]:
        """Return every column of every row about the user, as JSON values."""
        await self._flush_buffers()
        records: dict[str, Any] = {"user_id": str(user_id)}
        async with self._database.begin_snapshot() as connection:
            for kind, table in _PERSONAL_TABLES.items():
                rows = await connection.execute(select(table).where(table.c.user_id == user_id))
                records[kind] = [
                    {column: _to_json_value(column, value) for column, value in row.items()}
                    for row in rows.mappings()
                ]
        return records

    async def erase_records(self, user_id: int) -> None:
        """Permanently delete every record of `user_id`, including buffered ones."""
        file = self._database.file
        async with AsyncExitStack() as stack:
            for write_buffer in self._write_buffers:
                await stack.enter_async_context(write_buffer.discard_user_rows(user_id))
            async with self._database.begin_write(user_id) as connection:
                erased_count = 0
                for table in _PERSONAL_TABLES.values():
                    rows = await connection.execute(delete(table).where(table.c.user_id == user_id))
                    erased_count += rows.rowcount
                if file and erased_count:
                    note = {"name": _VACUUM_PENDING_NOTE, "value": ""}
                    await connection.execute(self._database.build_upsert(schema.notes), note)
        if file:
            # The rows are already deleted. If this fails, the next `purge_expired` retries it.
            with suppress(StorageUnavailableError):
                await self.purge_free_pages(vacuum=file.stat().st_size <= _MAX_IMMEDIATE_VACUUM_BYTES)

    async def purge_free_pages(self, *, vacuum: bool = True) -> None:
        """Remove residual copies of erased rows from an SQLite file. `vacuum` also rewrites the file.

        `secure_delete` overwrites a row, but copies remain in the write-ahead log until it is truncated,
        and in the unused space of pages that previously held the row until VACUUM.
        """
        is_pending_note = schema.notes.c.name == _VACUUM_PENDING_NOTE
        async with self._database.acquire_write_lock(), self._database.begin_read() as connection:
            if not await connection.scalar(select(func.count()).where(is_pending_note)):
                return
            if vacuum:
                await connection.exec_driver_sql("VACUUM")
            is_blocked = (await connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")).scalar()
            if vacuum and not is_blocked:
                await connection.execute(delete(schema.notes).where(is_pending_note))

    async def _flush_buffers(self) -> None:
        for write_buffer in self._write_buffers:
            await write_buffer.flush()


def _to_json_value(column: str, value: Any) -> Any:
    if column in ("decklist", "payload"):
        return json.loads(value)
    if column.endswith("_at"):
        return datetime.fromtimestamp(value, UTC).isoformat(timespec="seconds")
    # Discord ids exceed the 53-bit integer precision of most JSON parsers.
    return str(value) if column in ("user_id", "guild_id") else value
