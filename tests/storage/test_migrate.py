import asyncio
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import migrations
from bot.storage import migrate, schema
from bot.storage.backup import open_database
from bot.storage.store import Store
from tests.databases import DATA_DIR
from tests.storage.samples import load_lists, save_deck


async def test_the_migrations_build_the_schema(store):
    assert migrate.list_revisions()[0] == schema.REVISION
    async with store._database.begin_read() as connection:
        differences = await connection.run_sync(
            lambda sync_connection: compare_metadata(
                MigrationContext.configure(sync_connection), schema.metadata
            )
        )
    assert differences == []


SAVE_DECK_SCRIPT = """
import asyncio, sys
import alembic.command
from bot.storage.decks import Content
from bot.storage.store import Store

async def main():
    store = await Store.open(sys.argv[1])
    await store.decks.save(1, sys.argv[2], lambda _: Content(None, 1, "0"))
    await store.close()

print(flush=True)
sys.stdin.read()
asyncio.run(main())
"""


async def test_concurrent_processes_all_migrate_successfully(database_url, open_store):
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
    processes = [
        await asyncio.create_subprocess_exec(
            sys.executable, "-c", SAVE_DECK_SCRIPT, database_url, name, **pipes
        )
        for name in "abc"
    ]
    for process in processes:
        await process.stdout.readline()
    for process in processes:
        process.stdin.close()
    assert [await process.wait() for process in processes] == [0, 0, 0]
    assert await load_lists(await open_store(database_url), 1) == {"a": 0, "b": 0, "c": 0}


async def test_a_newer_database_is_refused(store, database_url):
    async with store._database.begin_write() as connection:
        await connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(migrate.NewerDatabaseError, match="schema 9999"):
        await Store.open(database_url, DATA_DIR)


async def test_a_newer_sqlite_file_is_not_modified(tmp_path):
    file = tmp_path / "newer.db"
    with closing(sqlite3.connect(file)) as newer:
        newer.executescript("CREATE TABLE alembic_version AS SELECT '9999' AS version_num")
    before = file.read_bytes()
    with pytest.raises(migrate.NewerDatabaseError):
        await Store.open(f"sqlite:///{file}")
    assert (file.read_bytes(), list(tmp_path.iterdir())) == (before, [file])


@pytest.fixture
def add_migration(tmp_path, monkeypatch):
    """A function that adds a head migration whose `upgrade` ends with `statement`."""

    def write_migration(statement):
        directory = shutil.copytree(Path(migrations.__file__).parent, tmp_path / "migrations")
        (directory / "versions" / "next.py").write_text(
            f"from alembic import op\nrevision, down_revision = 'next', {schema.REVISION!r}\n"
            f"def upgrade():\n    op.execute('ALTER TABLE decks ADD COLUMN colour TEXT')\n    {statement}\n"
        )
        config = migrate.build_alembic_config()
        config.set_main_option("script_location", str(directory))
        monkeypatch.setattr(migrate, "build_alembic_config", lambda: config)
        monkeypatch.setattr(schema, "REVISION", "next")

    return write_migration


async def test_a_migration_is_preceded_by_a_backup(store, database_url, open_store, add_migration, tmp_path):
    await save_deck(store, "Burn", 1)
    old_revision = schema.REVISION
    add_migration("pass")
    assert await load_lists(await open_store(database_url)) == {"Burn": 1}
    await open_store(database_url)
    [backup] = (tmp_path / "data" / "backups").iterdir()
    with closing(sqlite3.connect(backup)) as old:
        assert old.execute("SELECT name, version_num FROM decks, alembic_version").fetchall() == [
            ("Burn", old_revision)
        ]


async def test_a_migration_that_fails_changes_nothing(store, database_url, add_migration):
    old_revision = schema.REVISION
    add_migration("1 / 0")
    with pytest.raises(ZeroDivisionError):
        await Store.open(database_url, DATA_DIR)
    async with open_database(database_url, DATA_DIR) as database, database.begin_read() as connection:
        assert await connection.run_sync(migrate.get_revision) == old_revision
        assert "colour" not in list((await connection.exec_driver_sql("SELECT * FROM decks")).keys())
