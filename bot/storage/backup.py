"""Backup, restore and copying between databases. A backup is always one SQLite file."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import MetaData, delete, func, insert, inspect, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import limits
from bot.errors import UserError
from bot.files import write_atomically
from bot.storage import schema
from bot.storage.database import SQLITE_SUFFIXES, Database, generate_key
from bot.storage.errors import CorruptDatabaseError, translate_database_errors
from bot.storage.migrate import SCHEMA_LOCK, get_revision, migrate_database, upgrade

_COPY_BATCH_SIZE = 500


@asynccontextmanager
async def open_database(location: str | Path, data_dir: Path | None = None) -> AsyncIterator[Database]:
    database = Database(location, data_dir)
    try:
        yield database
    finally:
        await database.close()


async def write_backup(database: Database, path: Path) -> Path:
    """Write a consistent snapshot of `database` to `path` without blocking writers."""
    if database.file:
        if not database.file.is_file():
            raise UserError(f"There is no database at {database.file}.")
        if database.is_database_file(path):
            raise UserError(f"{path} is part of the database itself. Choose another file.")
    async with database.begin_snapshot() as source:
        revision = await source.run_sync(get_revision)
        if revision is None:
            raise UserError(f"{database.file or 'The database'} holds no Draw Odds data.")
        with write_atomically(path, private=True) as temporary_path:
            async with open_database(temporary_path) as copy, copy.begin_write() as target:
                await target.run_sync(upgrade, revision)
                await _replace_rows(source, target)
    return path


async def write_automatic_backup(database: Database, reason: str) -> Path:
    """Write a backup that expires after `limits.BACKUP_DAYS`. `reason` becomes part of its file name."""
    return await write_dated_backup(database, f"automatic-{reason}")


async def write_dated_backup(database: Database, prefix: str) -> Path:
    directory = database.backup_directory
    with translate_database_errors():
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    return await write_backup(
        database, directory / f"{prefix}-{datetime.now(UTC):%Y%m%d-%H%M%S}-{generate_key()[:4]}.db"
    )


def drop_old_backups(database: Database) -> None:
    for path in database.backup_directory.glob("automatic-*"):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < time.time() - limits.BACKUP_DAYS * 86_400:
                path.unlink()


async def restore_backup(database: Database, path: Path) -> Path:
    """Atomically replace all rows with the backup at `path`. Return the path of the previous data."""
    if database.is_database_file(path):
        raise UserError(f"{path} is the database itself, not a backup.")
    async with _open_migrated_copy(path) as backup:
        try:
            await migrate_database(database, partial(write_automatic_backup, database))
            previous_data_path = await write_automatic_backup(database, "restore")
        except CorruptDatabaseError:
            previous_data_path = _rename_corrupt_file(database)
            await database.close()
            await migrate_database(database)
        async with backup.begin_snapshot() as source, database.begin_write(SCHEMA_LOCK) as target:
            await _replace_rows(source, target)
            # The backup's command hashes may not match the commands now registered with Discord.
            await target.execute(delete(schema.notes).where(schema.notes.c.name.startswith("commands")))
    return previous_data_path


async def copy_into(database: Database, path: Path) -> int:
    """Atomically copy the SQLite file `path` into the empty `database`. Return the deck count."""
    if database.is_database_file(path):
        raise UserError(f"{path} would be copied into itself. Set DRAWODDS_DATABASE_URL to the new database.")
    async with _open_migrated_copy(path) as original:
        await migrate_database(database, partial(write_automatic_backup, database))
        async with original.begin_snapshot() as source, database.begin_write(SCHEMA_LOCK) as target:
            for table in (schema.decks, schema.undos, schema.users, schema.servers):
                if await target.scalar(select(func.count()).select_from(table)):
                    raise UserError("The database to copy into already holds data, so it was left as it is.")
            await _replace_rows(source, target)
            return (await target.execute(select(func.count()).select_from(schema.decks))).scalar_one()


@asynccontextmanager
async def _open_migrated_copy(path: Path) -> AsyncIterator[Database]:
    """Yield a migrated temporary copy of the SQLite file `path`, which is not modified."""
    with TemporaryDirectory() as directory:
        temporary_path = Path(directory) / "draft.db"
        try:
            async with open_database(path) as original:
                await write_backup(original, temporary_path)
        except CorruptDatabaseError:
            raise UserError(
                f"{path} is damaged, or is not a Draw Odds backup. Nothing was changed."
            ) from None
        async with open_database(temporary_path) as copy:
            await migrate_database(copy)
            yield copy


def _rename_corrupt_file(database: Database) -> Path:
    """Rename a corrupt SQLite file and its journals. Return the new path."""
    assert database.file
    previous_data_path = database.file.with_name(f"{database.file.name}.damaged-{generate_key()[:4]}")
    for suffix in SQLITE_SUFFIXES:
        with translate_database_errors(), suppress(FileNotFoundError):
            Path(f"{database.file}{suffix}").rename(f"{previous_data_path}{suffix}")
    return previous_data_path


async def _replace_rows(source: AsyncConnection, target: AsyncConnection) -> None:
    """Replace the rows of `target` with those of `source`. Both have one revision, possibly an old one."""
    table_names = await source.run_sync(lambda connection: inspect(connection).get_table_names())
    metadata = MetaData()
    await target.run_sync(metadata.reflect, only=lambda name, _: name in table_names)
    for table in metadata.sorted_tables:
        await target.execute(delete(table))
        async with source.stream(select(table)) as rows:
            async for batch in rows.mappings().partitions(_COPY_BATCH_SIZE):
                await target.execute(insert(table), [dict(row) for row in batch])
