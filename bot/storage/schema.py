"""The tables. Times are Unix timestamps; user and server ids are Discord ids."""

from sqlalchemy import BigInteger, Column, Double, Integer, MetaData, Table, Text, UniqueConstraint

REVISION = "0003"
"""The migration that builds these tables. As a constant, it avoids importing Alembic at start-up."""

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    }
)

decks = Table(
    "decks",
    metadata,
    Column("id", Text, primary_key=True),
    Column("user_id", BigInteger, nullable=False),
    Column("name", Text, nullable=False),
    Column("name_key", Text, nullable=False),
    Column("saved_at", Double, nullable=False),
    Column("game", Text),
    Column("size", Integer, nullable=False),
    Column("decklist", Text, nullable=False),
    UniqueConstraint("user_id", "name_key"),
)

# No foreign key: a deleted deck's shares are retained for as long as the deletion can be undone.
shares = Table(
    "shares",
    metadata,
    Column("guild_id", BigInteger, primary_key=True),
    Column("deck_id", Text, primary_key=True),
    Column("user_id", BigInteger, nullable=False, index=True),
)

undos = Table(
    "undos",
    metadata,
    Column("id", Text, primary_key=True),
    Column("user_id", BigInteger, nullable=False, index=True),
    Column("position", Integer, nullable=False),
    Column("action", Text, nullable=False),
    Column("expires_at", Double, nullable=False, index=True),
    Column("deck_id", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("game", Text),
    Column("size", Integer, nullable=False),
    Column("decklist", Text, nullable=False),
    Column("state", Text, nullable=False, server_default="undo"),
    Column("description", Text, nullable=False, server_default=""),
    Column("guild_ids", Text, nullable=False, server_default=""),
)

users = Table(
    "users",
    metadata,
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("game", Text),
    Column("last_deck_id", Text),
    Column("ban_list", Text),
)

servers = Table(
    "servers",
    metadata,
    Column("guild_id", BigInteger, primary_key=True, autoincrement=False),
    Column("game", Text),
)

memberships = Table(
    "memberships",
    metadata,
    Column("guild_id", BigInteger, primary_key=True, autoincrement=False),
    Column("application_id", BigInteger, nullable=False),
)

buttons = Table(
    "buttons",
    metadata,
    Column("key", Text, primary_key=True),
    Column("user_id", BigInteger, nullable=False, index=True),
    Column("expires_at", Double, nullable=False, index=True),
    Column("payload", Text, nullable=False),
)

notes = Table(
    "notes",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)
