"""Migration of a database to `schema.REVISION`."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect

from bot.errors import UserError
from bot.storage import schema
from bot.storage.database import Database
from bot.storage.errors import DatabaseLockedError, translate_database_errors

if TYPE_CHECKING:
    from alembic.config import Config

SCHEMA_LOCK = -1
"""The `begin_write` lock for schema changes. It cannot collide with a user id, which is non-negative."""

_MIGRATION_TIMEOUT_SECONDS = 30


class NewerDatabaseError(UserError):
    """The database was written by a later release."""


async def migrate_database(
    database: Database, write_backup: Callable[[str], Awaitable[object]] | None = None
) -> None:
    """Create or upgrade the tables atomically. Concurrent calls from several processes are safe.

    `write_backup` is called with the old revision before existing tables are changed.
    """
    if database.file:
        with translate_database_errors():
            database.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not database.file.exists():
                # SQLite gives its journal files the permissions of this one.
                database.file.touch(mode=0o600)
    # Another process may be migrating, and SQLite's switch to WAL fails at once instead of waiting.
    deadline = time.monotonic() + _MIGRATION_TIMEOUT_SECONDS
    while True:
        try:
            return await _migrate_once(database, write_backup)
        except DatabaseLockedError:
            if time.monotonic() > deadline:
                raise
            await asyncio.sleep(0.05)


async def _migrate_once(database: Database, write_backup: Callable[[str], Awaitable[object]] | None) -> None:
    async with database.begin_read() as connection:
        revision = await connection.run_sync(get_revision)
        if database.file:
            await connection.exec_driver_sql("PRAGMA journal_mode=WAL")
    if revision == schema.REVISION:
        return
    async with database.begin_write(SCHEMA_LOCK) as connection:
        revision = await connection.run_sync(get_revision)
        if revision not in (None, schema.REVISION) and write_backup:
            await write_backup(revision)
        await connection.run_sync(upgrade, schema.REVISION)


def get_revision(connection: Connection) -> str | None:
    """Return the database's revision, or None if it is empty. Raise NewerDatabaseError if it is unknown."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if revision not in (None, schema.REVISION) and revision not in list_revisions():
        raise NewerDatabaseError(
            f"The database is from a newer version of Draw Odds (schema {revision}; this one knows "
            f"{schema.REVISION}) and was left untouched. Upgrade Draw Odds, or use an earlier backup."
        )
    return revision


def list_revisions() -> list[str]:
    """Return the revisions of all migrations, newest first."""
    from alembic.script import ScriptDirectory

    return [
        script.revision for script in ScriptDirectory.from_config(build_alembic_config()).walk_revisions()
    ]


def upgrade(connection: Connection, revision: str) -> None:
    from alembic import command

    config = build_alembic_config()
    config.attributes["connection"] = connection
    command.upgrade(config, revision)


def build_alembic_config() -> "Config":
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", "migrations:.")
    return config
