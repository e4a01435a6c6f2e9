"""Saved decks, their shares and their undo history. Every query is restricted to the requesting user."""

import asyncio
import re
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Executable, delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import limits
from bot.errors import UserError
from bot.normalization import normalize_name
from bot.storage.database import Database, generate_key
from bot.storage.deck_queries import BY_ID, BY_NAME, BY_PATTERN, COUNT, LATEST, NAMES
from bot.storage.history import Action, State, Step, list_steps, pop_step, record_step
from bot.storage.schema import decks, memberships, shares, undos


class Content(NamedTuple):
    """A decklist as JSON, with its game and size repeated so that listing decks reads no lists."""

    game: str | None
    size: int
    decklist: str


class DeckRow(NamedTuple):
    id: str
    user_id: int
    name: str
    game: str | None
    size: int
    saved_at: float
    shared: bool
    """Whether it is shared with the server that the query named."""
    decklist: str = ""
    """Empty in listings."""


class Change(NamedTuple):
    deck: DeckRow
    undo_id: str | None
    """The step that reverts the change, or None if nothing changed."""
    overwritten: bool = False


class Reversal(NamedTuple):
    deck: DeckRow
    undo_id: str
    """The inverse of `step`."""
    step: Step


@dataclass(eq=False)
class DeckNotFoundError(UserError):
    """The deck does not exist or the requester may not read it; the two cases are indistinguishable."""

    message: str = (
        "That deck has been deleted, or is not yours and is not shared with this server. "
        "Its owner can share it here with /deck share."
    )
    reference: str = ""
    """The deck name as the requester typed it. Empty for a lookup by id."""


class DeckRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def list_visible(
        self, user_id: int, guild_id: int | None, substring: str = "", limit: int | None = None
    ) -> list[DeckRow]:
        """List decks whose name contains `substring`: owned before shared, each newest first."""
        key = normalize_name(substring)
        pattern = "%" + re.sub("[/%_]", r"/\g<0>", key) + "%"
        return await self._fetch_rows(BY_PATTERN.limit(limit), user_id, guild_id, key=key, pattern=pattern)

    async def find_by_name(self, user_id: int, guild_id: int | None, name: str) -> list[DeckRow]:
        """Return every deck of that name that the user can see."""
        return await self._fetch_rows(BY_NAME, user_id, guild_id, key=normalize_name(name))

    async def count_names(self, user_id: int, guild_id: int | None, names: list[str]) -> Counter[str]:
        """Return how many decks that the user can see have each of the normalized `names`."""
        async with self._database.begin_read() as connection:
            return Counter(
                await connection.scalars(NAMES, {"user_id": user_id, "guild_id": guild_id, "keys": names})
            )

    async def get(self, user_id: int, guild_id: int | None, deck_id: str) -> DeckRow | None:
        return next(iter(await self._fetch_rows(BY_ID, user_id, guild_id, key=deck_id)), None)

    async def list_latest(self, user_id: int, limit: int) -> list[DeckRow]:
        """Return the user's own newest decks with their lists."""
        return await self._fetch_rows(LATEST.limit(limit), user_id, None)

    async def _fetch_rows(
        self, query: Executable, user_id: int, guild_id: int | None, **values: str
    ) -> list[DeckRow]:
        async with self._database.begin_read() as connection:
            result = await connection.execute(query, {"user_id": user_id, "guild_id": guild_id, **values})
            return [DeckRow(*row) for row in result]

    async def save(self, user_id: int, name: str, build: Callable[[DeckRow | None], Content]) -> Change:
        """Store `build(existing_row)` as `name`. An existing deck keeps its id and shares."""
        transaction = self._begin_change(user_id, BY_NAME, normalize_name(name), build)
        async with transaction as (connection, old, content):
            if old is None:
                deck = await _insert_deck(connection, user_id, generate_key(), name, content)
                return Change(deck, await record_step(connection, deck, Action.CREATE))
            undo_id = await record_step(connection, old, Action.OVERWRITE)
            return Change(await _update_deck(connection, old, name, content), undo_id, overwritten=True)

    async def edit_deck(
        self, user_id: int, deck_id: str, change: Callable[[DeckRow], Content], description: str = ""
    ) -> Change:
        """Apply `change` to the current row atomically, so that no concurrent edit is lost."""
        transaction = self._begin_change(user_id, BY_ID, deck_id, lambda old: change(_require_row(old)))
        async with transaction as (connection, old, content):
            deck = _require_row(old)
            if content == _get_content(deck):
                return Change(deck, None)
            undo_id = await record_step(connection, deck, Action.EDIT, description=description)
            return Change(await _update_deck(connection, deck, deck.name, content), undo_id)

    @asynccontextmanager
    async def _begin_change(
        self, user_id: int, query: Executable, key: str, build: Callable[[DeckRow | None], Content]
    ) -> AsyncIterator[tuple[AsyncConnection, DeckRow | None, Content]]:
        """Yield a write transaction, the current row, and `build(row)`.

        `build` is slow, so it runs optimistically before the lock is taken, and again if the row changed.
        """
        async with self._database.begin_read() as connection:
            unlocked_row = await _fetch_owned_row(connection, user_id, query, key)
        content = await asyncio.to_thread(build, unlocked_row)
        async with self._database.begin_write(user_id) as connection:
            old = await _fetch_owned_row(connection, user_id, query, key)
            yield connection, old, content if old == unlocked_row else await asyncio.to_thread(build, old)

    async def rename_deck(self, user_id: int, deck_id: str, name: str) -> Change:
        async with self._database.begin_write(user_id) as connection:
            old = await _require_owned_row(connection, user_id, deck_id)
            renamed = await _set_name(connection, old, name)
            return Change(renamed, await record_step(connection, old, Action.RENAME))

    async def delete(self, user_id: int, deck_id: str) -> Change:
        async with self._database.begin_write(user_id) as connection:
            old = await _require_owned_row(connection, user_id, deck_id)
            await connection.execute(delete(decks).where(decks.c.id == deck_id))
            return Change(old, await record_step(connection, old, Action.DELETE))

    async def list_steps(self, user_id: int) -> list[Step]:
        """Return the steps that `undo_change` can apply, newest first."""
        async with self._database.begin_read() as connection:
            return await list_steps(connection, user_id)

    async def list_snapshots(self, user_id: int, deck_id: str) -> list[str]:
        """Return the earlier decklists of a deck that `user_id` owns. The caller checks access."""
        query = select(undos.c.decklist).where(undos.c.user_id == user_id, undos.c.deck_id == deck_id)
        async with self._database.begin_read() as connection:
            return list(await connection.scalars(query))

    async def undo_change(self, user_id: int, selector: str | None = None) -> Reversal:
        """Apply the step that `history.find_step` returns for `selector`.

        The replaced state is recorded as the inverse step, whose id is returned.
        """
        async with self._database.begin_write(user_id) as connection:
            step, snapshot = await pop_step(connection, user_id, selector)
            current = await _fetch_owned_row(connection, user_id, BY_ID, step.deck_id)
            deck = await _apply_step(connection, user_id, step, Content(*snapshot), current)
            is_redo, action = step.state == State.REDO, step.action
            if current is None:
                action = Action.CREATE if is_redo else Action.DELETE
            elif step.restores_list and action != Action.EDIT:
                action = Action.OVERWRITE
            inverse_id = await record_step(
                connection,
                current or deck,
                action,
                state=State.UNDO if is_redo else State.REDO,
                description=step.description if current else "",
                guild_ids=_parse_guild_ids(step),
            )
            return Reversal(deck, inverse_id, step)

    async def share_deck(self, user_id: int, deck_id: str, guild_id: int) -> None:
        async with self._database.begin_write(user_id) as connection:
            deck = await _require_owned_row(connection, user_id, deck_id)
            row = {"guild_id": guild_id, "deck_id": deck_id, "user_id": user_id}
            if (await connection.execute(self._database.build_upsert(shares), row)).rowcount:
                await record_step(connection, deck, Action.SHARE, guild_ids=[guild_id])

    async def unshare_deck(self, user_id: int, deck_id: str, guild_id: int | None) -> int:
        """Remove the share with `guild_id`, or all shares if it is None. Return the number removed."""
        conditions = [shares.c.user_id == user_id, shares.c.deck_id == deck_id]
        if guild_id is not None:
            conditions.append(shares.c.guild_id == guild_id)
        async with self._database.begin_write(user_id) as connection:
            guild_ids = (await connection.scalars(select(shares.c.guild_id).where(*conditions))).all()
            await connection.execute(delete(shares).where(*conditions))
            if guild_ids and (deck := await _fetch_owned_row(connection, user_id, BY_ID, deck_id)):
                await record_step(connection, deck, Action.UNSHARE, guild_ids=guild_ids)
            return len(guild_ids)


def _get_content(row: DeckRow) -> Content:
    return Content(row.game, row.size, row.decklist)


def _require_row(deck: DeckRow | None) -> DeckRow:
    if deck is None:
        raise DeckNotFoundError
    return deck


async def _fetch_owned_row(
    connection: AsyncConnection, user_id: int, query: Executable, key: str
) -> DeckRow | None:
    row = (await connection.execute(query, {"user_id": user_id, "guild_id": None, "key": key})).first()
    return DeckRow(*row) if row else None


async def _require_owned_row(connection: AsyncConnection, user_id: int, deck_id: str) -> DeckRow:
    return _require_row(await _fetch_owned_row(connection, user_id, BY_ID, deck_id))


async def _insert_deck(
    connection: AsyncConnection, user_id: int, deck_id: str, name: str, content: Content
) -> DeckRow:
    deck_count = (await connection.execute(COUNT, {"user_id": user_id})).scalar_one()
    if deck_count >= limits.DECKS_PER_USER:
        raise UserError(
            f"You have {limits.DECKS_PER_USER} decks, the most allowed. Delete one, or save over one."
        )
    values: dict[str, Any] = {
        "id": deck_id,
        "user_id": user_id,
        "name": name,
        "saved_at": time.time(),
        **content._asdict(),
    }
    await connection.execute(insert(decks), {**values, "name_key": normalize_name(name)})
    return DeckRow(shared=False, **values)


async def _update_deck(connection: AsyncConnection, old: DeckRow, name: str, content: Content) -> DeckRow:
    values = {"name": name, "saved_at": time.time(), **content._asdict()}
    await connection.execute(
        update(decks).where(decks.c.id == old.id), {**values, "name_key": normalize_name(name)}
    )
    return old._replace(**values)


async def _apply_step(
    connection: AsyncConnection, user_id: int, step: Step, snapshot: Content, current: DeckRow | None
) -> DeckRow:
    """Restore the part of the deck that `step` recorded. Return the deck, also if that deleted it."""
    if current is None:
        if await _fetch_owned_row(connection, user_id, BY_NAME, normalize_name(step.name)):
            raise UserError(
                f"You now have another deck called “{step.name}”. Rename it, then undo for “{step.name}”."
            )
        return await _insert_deck(connection, user_id, step.deck_id, step.name, snapshot)
    if step.restores_list:
        return await _update_deck(connection, current, current.name, snapshot)
    if step.action == Action.RENAME:
        return await _set_name(connection, current, step.name)
    if step.deletes_deck:
        await connection.execute(delete(decks).where(decks.c.id == current.id))
        return current
    guild_ids = _parse_guild_ids(step)
    await connection.execute(
        delete(shares).where(shares.c.deck_id == current.id, shares.c.guild_id.in_(guild_ids))
    )
    if step.adds_shares:
        # A server that has since removed the bot must not regain access.
        joined_servers = select(memberships.c.guild_id).where(memberships.c.guild_id.in_(guild_ids))
        for guild_id in (await connection.scalars(joined_servers)).all():
            await connection.execute(
                insert(shares), {"guild_id": guild_id, "deck_id": current.id, "user_id": user_id}
            )
    return current


async def _set_name(connection: AsyncConnection, deck: DeckRow, name: str) -> DeckRow:
    conflicting_row = await _fetch_owned_row(connection, deck.user_id, BY_NAME, normalize_name(name))
    if conflicting_row and conflicting_row.id != deck.id:
        raise UserError(
            f"You already have a deck called “{conflicting_row.name}”. Choose another name for one of them."
        )
    return await _update_deck(connection, deck, name, _get_content(deck))


def _parse_guild_ids(step: Step) -> list[int]:
    return [int(guild_id) for guild_id in step.guild_ids.split()]
