"""The facade of the storage layer. Any method may raise `errors.StorageUnavailableError`."""

import time
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Self

from sqlalchemy import delete, exists, select

from bot.storage.backup import drop_old_backups, write_automatic_backup
from bot.storage.buttons import Buttons
from bot.storage.database import Database
from bot.storage.decks import DeckRepository
from bot.storage.migrate import migrate_database
from bot.storage.preferences import Preferences
from bot.storage.privacy import Privacy
from bot.storage.schema import buttons, decks, memberships, notes, servers, shares, undos

_PURGE_BATCH_SIZE = 2_000


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.decks = DeckRepository(database)
        self.preferences = Preferences(database)
        self.buttons = Buttons(database)
        self._write_buffers = (self.preferences.write_buffer, self.buttons.write_buffer)
        self.privacy = Privacy(database, self._write_buffers)

    @classmethod
    async def open(cls, url: str, data_dir: Path | None = None) -> Self:
        """Open `Database(url, data_dir)`, creating it or backing it up and migrating it as needed."""
        database = Database(url, data_dir)
        try:
            await migrate_database(database, partial(write_automatic_backup, database))
        except BaseException:
            await database.close()
            raise
        return cls(database)

    async def close(self) -> None:
        try:
            for write_buffer in self._write_buffers:
                await write_buffer.close()
        finally:
            await self._database.close()

    async def check_connection(self) -> None:
        """Raise StorageUnavailableError unless a query succeeds."""
        await self.get_commands_hash(0)

    async def get_commands_hash(self, application_id: int) -> str | None:
        """Return the hash of the commands last registered with Discord for this application."""
        async with self._database.begin_read() as connection:
            query = select(notes.c.value).where(notes.c.name == f"commands {application_id}")
            digest: str | None = await connection.scalar(query)
            return digest

    async def set_commands_hash(self, application_id: int, digest: str) -> None:
        async with self._database.begin_write() as connection:
            note = {"name": f"commands {application_id}", "value": digest}
            await connection.execute(self._database.build_upsert(notes, "value"), note)

    async def get_joined_servers(self, application_id: int) -> set[int]:
        """Return the servers that the bot was a member of, to find those it left while offline.

        A share does not imply membership: a user-installed app can share with any server.
        """
        query = select(memberships.c.guild_id).where(memberships.c.application_id == application_id)
        async with self._database.begin_read() as connection:
            return set(await connection.scalars(query))

    async def join_servers(self, application_id: int, guild_ids: Collection[int]) -> None:
        if rows := [{"guild_id": guild_id, "application_id": application_id} for guild_id in guild_ids]:
            async with self._database.begin_write() as connection:
                await connection.execute(self._database.build_upsert(memberships, "application_id"), rows)

    async def remove_servers(self, guild_ids: Collection[int]) -> None:
        """Remove the shares and settings of servers that the bot has left."""
        if not guild_ids:
            return
        async with self._database.begin_write() as connection:
            for guild_id in guild_ids:
                for table in (shares, servers, memberships):
                    await connection.execute(delete(table).where(table.c.guild_id == guild_id))

    async def purge_expired(self) -> None:
        """Remove expired button state, undo steps and automatic backups. Call this about once an hour."""
        for table, key in ((buttons, buttons.c.key), (undos, undos.c.id)):
            expired = select(key).where(table.c.expires_at <= time.time()).limit(_PURGE_BATCH_SIZE)
            removed_count = _PURGE_BATCH_SIZE
            # One transaction per batch, so that other writers are not starved.
            while removed_count == _PURGE_BATCH_SIZE:
                async with self._database.begin_write() as connection:
                    removed_count = (await connection.execute(delete(table).where(key.in_(expired)))).rowcount
        async with self._database.begin_write() as connection:
            await connection.execute(
                delete(shares).where(
                    ~exists().where(decks.c.id == shares.c.deck_id),
                    ~exists().where(undos.c.user_id == shares.c.user_id, undos.c.deck_id == shares.c.deck_id),
                )
            )
        drop_old_backups(self._database)
        await self.privacy.purge_free_pages()
