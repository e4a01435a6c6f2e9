"""The default game of each user and server, and each user's last deck and ban list."""

from typing import NamedTuple

from sqlalchemy import bindparam, select

from bot.cards.ban_list import BanList
from bot.storage.database import Database
from bot.storage.schema import servers, users
from bot.storage.write_buffer import WriteBuffer

_IS_USER = users.c.user_id == bindparam("user_id")
_SELECT_DEFAULTS = select(
    select(users.c.game).where(_IS_USER).scalar_subquery(),
    select(servers.c.game).where(servers.c.guild_id == bindparam("guild_id")).scalar_subquery(),
    select(users.c.last_deck_id).where(_IS_USER).scalar_subquery(),
    select(users.c.ban_list).where(_IS_USER).scalar_subquery(),
)


class UserDefaults(NamedTuple):
    user_game: str | None
    server_game: str | None
    last_deck_id: str | None
    ban_list: BanList = BanList.TCG

    @property
    def game(self) -> str | None:
        return self.user_game or self.server_game


class Preferences:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.write_buffer = WriteBuffer(database, database.build_upsert(users, "last_deck_id"))

    async def get(self, user_id: int, guild_id: int | None = None) -> UserDefaults:
        # Read the buffer first: a flush during the query would remove the row from it.
        pending_row = self.write_buffer.get(user_id)
        async with self._database.begin_read() as connection:
            result = await connection.execute(_SELECT_DEFAULTS, {"user_id": user_id, "guild_id": guild_id})
            user_game, server_game, last_deck_id, ban_list = result.one()
        defaults = UserDefaults(user_game, server_game, last_deck_id, BanList(ban_list or BanList.TCG))
        return defaults._replace(last_deck_id=pending_row["last_deck_id"]) if pending_row else defaults

    async def set_user_game(self, user_id: int, game: str | None) -> None:
        async with self._database.begin_write(user_id) as connection:
            await connection.execute(
                self._database.build_upsert(users, "game"), {"user_id": user_id, "game": game}
            )

    async def set_ban_list(self, user_id: int, ban_list: BanList) -> None:
        async with self._database.begin_write(user_id) as connection:
            row = {"user_id": user_id, "ban_list": ban_list.value}
            await connection.execute(self._database.build_upsert(users, "ban_list"), row)

    async def set_server_game(self, guild_id: int, game: str | None) -> None:
        async with self._database.begin_write() as connection:
            row = {"guild_id": guild_id, "game": game}
            await connection.execute(self._database.build_upsert(servers, "game"), row)

    def set_last_deck(self, user_id: int, deck_id: str) -> None:
        self.write_buffer.put(user_id, {"user_id": user_id, "last_deck_id": deck_id})
