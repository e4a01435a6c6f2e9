"""The undo history: for each change to a deck, a snapshot of the deck before that change."""

import time
from collections.abc import Collection
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import and_, delete, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import limits
from bot.errors import UserError
from bot.normalization import normalize_name
from bot.storage.database import generate_key
from bot.storage.schema import decks, undos

if TYPE_CHECKING:
    from bot.storage.decks import DeckRow


class Action(StrEnum):
    """The kind of change. The values are stored."""

    CREATE = "create"
    OVERWRITE = "overwrite"
    EDIT = "edit"
    DELETE = "delete"
    RENAME = "rename"
    SHARE = "share"
    UNSHARE = "unshare"


class State(StrEnum):
    """The values are stored. Only `UNDO` steps are applied without their id."""

    UNDO = "undo"
    REDO = "redo"
    """The snapshot that an undo replaced."""
    SUPERSEDED = "superseded"
    """An earlier change was undone first, which also reverted this one."""


LIST_ACTIONS = (Action.CREATE, Action.OVERWRITE, Action.EDIT, Action.DELETE)


class Step(NamedTuple):
    id: str
    position: int
    action: str
    state: str
    description: str
    """What an `EDIT` changed, as a noun phrase."""
    guild_ids: str
    """The servers of a `SHARE` or `UNSHARE`, separated by spaces."""
    deck_id: str
    name: str
    size: int
    current_name: str | None
    """None if the deck is deleted."""

    @property
    def deck_name(self) -> str:
        return self.current_name or self.name

    @property
    def deletes_deck(self) -> bool:
        return self.action == (Action.DELETE if self.state == State.REDO else Action.CREATE)

    @property
    def restores_list(self) -> bool:
        return self.action in LIST_ACTIONS and not self.deletes_deck

    @property
    def adds_shares(self) -> bool:
        return self.action == (Action.SHARE if self.state == State.REDO else Action.UNSHARE)


async def record_step(
    connection: AsyncConnection,
    deck: "DeckRow",
    action: str,
    *,
    state: State = State.UNDO,
    description: str = "",
    guild_ids: Collection[int] = (),
) -> str:
    """Push a snapshot of `deck` onto its owner's history, and return the id of the step."""
    is_owner = undos.c.user_id == deck.user_id
    step_id = generate_key()
    await connection.execute(
        insert(undos),
        {
            "id": step_id,
            "user_id": deck.user_id,
            "position": 1
            + (await connection.scalar(select(func.max(undos.c.position)).where(is_owner)) or 0),
            "action": action,
            "state": state,
            "description": description,
            "guild_ids": " ".join(map(str, guild_ids)),
            "expires_at": time.time() + limits.UNDO_DAYS * 86_400,
            "deck_id": deck.id,
            "name": deck.name,
            "game": deck.game,
            "size": deck.size,
            "decklist": deck.decklist,
        },
    )
    # Each group has its own limit, so that neither tagging nor undoing evicts a deleted or overwritten list.
    list_losses = (Action.OVERWRITE, Action.DELETE)
    in_group = undos.c.state == State.REDO
    if state != State.REDO:
        loses_list = undos.c.action.in_(list_losses)
        in_group = and_(~in_group, loses_list if action in list_losses else ~loses_list)
    newest_first = select(undos.c.id).where(is_owner, in_group).order_by(undos.c.position.desc())
    await connection.execute(delete(undos).where(undos.c.id.in_(newest_first.offset(limits.UNDO_STEPS))))
    return step_id


async def list_steps(connection: AsyncConnection, user_id: int) -> list[Step]:
    """Return the user's unexpired steps that can be applied now, newest first."""
    rows = await connection.execute(
        select(*undos.c[Step._fields[:-1]], decks.c.name.label("current_name"))
        .outerjoin(decks, decks.c.id == undos.c.deck_id)
        .where(undos.c.user_id == user_id, undos.c.expires_at > time.time())
        .order_by(undos.c.position.desc())
    )
    return [step for step in map(Step._make, rows) if step.current_name or step.restores_list]


def find_step(steps: list[Step], selector: str | None) -> Step | None:
    """Return the step whose id is `selector`, else the latest `UNDO` step of the deck with that name.

    None matches any deck. An autocomplete label gives the id as its suffix, `(#ID)`.
    """
    for step in steps:
        matches_name = selector is None or normalize_name(selector) == normalize_name(step.deck_name)
        matches_id = selector is not None and (selector == step.id or selector.endswith(f"(#{step.id})"))
        if matches_id or (matches_name and step.state == State.UNDO):
            return step
    return None


async def pop_step(
    connection: AsyncConnection, user_id: int, selector: str | None
) -> tuple[Step, tuple[str | None, int, str]]:
    """Remove the step that `find_step` selects. Return it with its snapshot's game, size and decklist."""
    step = find_step(await list_steps(connection, user_id), selector)
    if step is None:
        raise UserError(
            f"There is nothing to undo. A change can be undone once, for {limits.UNDO_DAYS} days."
        )
    is_step = undos.c.id == step.id
    snapshot = (await connection.execute(select(*undos.c["game", "size", "decklist"]).where(is_step))).one()
    await connection.execute(delete(undos).where(is_step))
    if step.state == State.UNDO and step.action in LIST_ACTIONS:
        # Later snapshots hold the list being reverted, which a further undo must not restore.
        await connection.execute(
            update(undos)
            .where(undos.c.user_id == user_id, undos.c.deck_id == step.deck_id)
            .where(undos.c.position > step.position, undos.c.state == State.UNDO)
            .where(undos.c.action.in_(LIST_ACTIONS))
            .values(state=State.SUPERSEDED)
        )
    return step, (snapshot.game, snapshot.size, snapshot.decklist)
