"""Deck queries, built at import time because building one costs more than executing it.

Each returns only the decks that the parameter `user_id` may read in the server `guild_id`, which may be None.
"""

from typing import Any

from sqlalchemy import Column, Subquery, and_, bindparam, exists, func, select, true, union_all

from bot.storage.schema import decks, shares


def _select_visible(*extra_columns: Column[Any]) -> Subquery:
    """Select the decks owned by `user_id` or shared with `guild_id`. In a UNION, each part uses an index."""
    columns = decks.c["id", "user_id", "name", "game", "size", "saved_at"]
    is_owned = decks.c.user_id == bindparam("user_id")
    is_shared = and_(shares.c.deck_id == decks.c.id, shares.c.guild_id == bindparam("guild_id"))
    return union_all(
        select(*columns, exists().where(is_shared).label("shared"), *extra_columns, decks.c.name_key).where(
            is_owned
        ),
        select(*columns, true(), *extra_columns, decks.c.name_key)
        .join_from(decks, shares, is_shared)
        .where(~is_owned),
    ).subquery()


_summaries, _full_rows = _select_visible(), _select_visible(decks.c.decklist)
BY_PATTERN = (
    select(*_summaries.c[:-1])
    .where(_summaries.c.name_key.like(bindparam("pattern"), escape="/"))
    .order_by(_summaries.c.name_key != bindparam("key"), _summaries.c.user_id != bindparam("user_id"))
    .order_by(_summaries.c.saved_at.desc())
)
NAMES = select(_summaries.c.name_key).where(_summaries.c.name_key.in_(bindparam("keys")))
BY_NAME = select(*_full_rows.c[:-1]).where(_full_rows.c.name_key == bindparam("key"))
BY_ID = select(*_full_rows.c[:-1]).where(_full_rows.c.id == bindparam("key"))
LATEST = select(*_full_rows.c[:-1]).order_by(_full_rows.c.saved_at.desc())
COUNT = select(func.count()).where(decks.c.user_id == bindparam("user_id"))
