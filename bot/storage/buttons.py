"""Button state that does not fit in a `custom_id`."""

import json
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

from sqlalchemy import select

from bot import limits
from bot.storage.database import Database, generate_key
from bot.storage.schema import buttons
from bot.storage.write_buffer import WriteBuffer


class ButtonState(NamedTuple):
    user_id: int
    payload: dict[str, Any]
    expires_at: float


class Buttons:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.write_buffer = WriteBuffer(database, database.build_upsert(buttons))

    def put(self, user_id: int, payload: Mapping[str, Any], days: float = limits.BUTTON_DAYS) -> str:
        """Buffer `payload` for storage for `days`, and return its key of 16 hexadecimal digits."""
        key = generate_key()
        text = json.dumps(payload, separators=(",", ":"))
        expires_at = time.time() + days * 86_400
        self.write_buffer.put(
            key, {"key": key, "user_id": user_id, "expires_at": expires_at, "payload": text}
        )
        return key

    async def get(self, key: str) -> ButtonState | None:
        """Return the state, or None if it has expired or been erased."""
        row: Mapping[Any, Any] | None = self.write_buffer.get(key)
        if row is None:
            async with self._database.begin_read() as connection:
                result = await connection.execute(select(buttons).where(buttons.c.key == key))
                row = result.mappings().first()
        if row is None or row["expires_at"] <= time.time():
            return None
        return ButtonState(row["user_id"], json.loads(row["payload"]), row["expires_at"])
