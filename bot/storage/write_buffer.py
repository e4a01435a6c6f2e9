"""A write-behind buffer, for rows that must not delay a reply."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from sqlalchemy import Insert

from bot.storage.database import Database
from bot.storage.errors import StorageUnavailableError

_MAX_PENDING_ROWS = 10_000
_BATCH_DELAY_SECONDS = 0.02
_RETRY_DELAY_SECONDS = 1.0


class WriteBuffer:
    """Writes rows in background batches. A pending row is readable from memory.

    While the database is unavailable, the newest `_MAX_PENDING_ROWS` rows are retained and retried.
    """

    def __init__(self, database: Database, upsert: Insert) -> None:
        self._database = database
        self._upsert = upsert
        self._pending_rows: dict[str | int, dict[str, Any]] = {}
        self._flush_lock = asyncio.Lock()
        self._task: asyncio.Task[None] | None = None

    def put(self, key: str | int, row: dict[str, Any]) -> None:
        self._pending_rows[key] = row
        if len(self._pending_rows) > _MAX_PENDING_ROWS:
            del self._pending_rows[next(iter(self._pending_rows))]
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._flush_until_empty())

    def get(self, key: str | int) -> dict[str, Any] | None:
        return self._pending_rows.get(key)

    async def flush(self) -> None:
        """Write all pending rows in one transaction."""
        async with self._flush_lock:
            batch = dict(self._pending_rows)
            if not batch:
                return
            async with self._database.begin_write() as connection:
                await connection.execute(self._upsert, list(batch.values()))
            for key, row in batch.items():
                if self._pending_rows.get(key) is row:
                    del self._pending_rows[key]

    @asynccontextmanager
    async def discard_user_rows(self, user_id: int) -> AsyncIterator[None]:
        """Suspend flushing during the block; if it succeeds, drop the pending rows of `user_id`."""
        async with self._flush_lock:
            yield
            self._pending_rows = {
                key: row for key, row in self._pending_rows.items() if row["user_id"] != user_id
            }

    async def close(self) -> None:
        """Cancel the background task and attempt a final flush."""
        if self._task:
            async with self._flush_lock:  # Cancel only a sleep, never a write.
                self._task.cancel()
        with suppress(StorageUnavailableError):
            await self.flush()

    async def _flush_until_empty(self) -> None:
        delay = _BATCH_DELAY_SECONDS
        while self._pending_rows:
            await asyncio.sleep(delay)
            try:
                await self.flush()
                delay = _BATCH_DELAY_SECONDS
            except StorageUnavailableError:
                delay = _RETRY_DELAY_SECONDS
