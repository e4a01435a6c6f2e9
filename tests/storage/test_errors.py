import asyncio
import socket

import pytest
from sqlalchemy import exc, make_url

from bot.errors import UserError
from bot.storage import database, schema
from bot.storage.backup import open_database
from bot.storage.errors import DatabaseLockedError, StorageUnavailableError
from bot.storage.store import Store
from tests.databases import execute_on_server
from tests.storage.samples import ADA, load_lists, save_deck


async def test_a_locked_database_rejects_writes_but_serves_reads_and_buffers_buttons(
    database_url, open_store, monkeypatch
):
    monkeypatch.setattr(database, "LOCK_TIMEOUT_SECONDS", 0.3)
    store = await open_store(database_url)
    await save_deck(store, "Burn", 1)
    async with open_database(database_url) as other, other.begin_write(ADA):
        key = store.buttons.put(ADA, {"n": 1})
        with pytest.raises(DatabaseLockedError):
            await save_deck(store, "Burn", 2)
        assert await load_lists(store) == {"Burn": 1}
        assert await store.buttons.get(key)
    await save_deck(store, "Burn", 3)
    assert (await store.privacy.count_records(ADA)).buttons == 1


async def test_queued_writers_fail_fast_after_one_lock_timeout(sqlite_url, open_store, monkeypatch):
    monkeypatch.setattr(database, "LOCK_TIMEOUT_SECONDS", 0.3)
    store = await open_store(sqlite_url)

    async def write():
        async with store._database.begin_write():
            pass

    async with open_database(sqlite_url) as other, other.begin_write():
        results = await asyncio.gather(*(write() for _ in range(20)), return_exceptions=True)
    assert all(isinstance(result, DatabaseLockedError) for result in results)
    assert sum(result.__cause__ is not None for result in results) < 5


async def test_a_long_queue_of_writers_is_not_a_locked_database(sqlite_url, open_store, monkeypatch):
    store = await open_store(sqlite_url)
    monkeypatch.setattr(database, "LOCK_TIMEOUT_SECONDS", 0.001)
    await asyncio.gather(*(save_deck(store, f"Deck {number}") for number in range(30)))
    assert len(await load_lists(store)) == 30


async def test_a_full_disk_changes_nothing(sqlite_url, open_store):
    store = await open_store(sqlite_url)
    await save_deck(store, "Burn", 1)
    async with store._database.begin_read() as connection:
        await connection.exec_driver_sql("PRAGMA max_page_count=1")
    with pytest.raises(StorageUnavailableError, match="disk is full"):
        await save_deck(store, "Burn", "x" * 100_000)
    assert await load_lists(store) == {"Burn": 1}
    assert (await store.privacy.count_records(ADA)).undo_steps == 1


async def test_a_lost_connection_is_reported_and_then_replaced(postgres_url, open_store):
    store = await open_store(postgres_url)
    name = make_url(postgres_url).database

    def kill_connections():
        execute_on_server(
            f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'"
        )

    with pytest.raises(StorageUnavailableError, match="cannot be reached"):
        async with store._database.begin_write(ADA):
            kill_connections()
    await save_deck(store, "Burn", 1)
    kill_connections()
    assert await load_lists(store) == {"Burn": 1}


async def test_a_refused_connection_is_reported_without_the_password():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(StorageUnavailableError, match="cannot be reached") as caught:
            await Store.open(f"postgres://ada:hunter2@127.0.0.1:{closed.getsockname()[1]}/decks")
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    ("suffix", "expected_reason"),
    [
        ("_missing", "database name"),
        ("?sslmode=sometimes", "sslmode"),
        ("?colour=red", "colour"),
        ("?keepalives=1", "keepalives"),
        ("?statement_timeout=soon", "statement_timeout"),
        ("?connect_timeout=soon", "connect_timeout .* whole seconds"),
        ("?channel_binding=require", "does not support channel binding. Remove channel_binding"),
    ],
)
async def test_an_invalid_database_or_option_is_reported(postgres_url, suffix, expected_reason):
    with pytest.raises(UserError, match=expected_reason) as caught:
        await Store.open(postgres_url + suffix)
    assert make_url(postgres_url).password not in str(caught.value)


async def test_connect_timeout_is_applied(monkeypatch):
    monkeypatch.setattr(database, "LOCK_TIMEOUT_SECONDS", 600)
    with socket.create_server(("127.0.0.1", 0)) as silent_server:
        url = f"postgres://ada@127.0.0.1:{silent_server.getsockname()[1]}/decks?connect_timeout=1"
        with pytest.raises(StorageUnavailableError, match="cannot be reached"):
            await asyncio.wait_for(Store.open(url), 30)


async def test_libpq_client_options_are_accepted(postgres_url, open_store):
    query = "?sslmode=prefer&channel_binding=prefer&gssencmode=disable&connect_timeout=10"
    store = await open_store(postgres_url.replace("postgresql:", "postgres:") + query)
    assert await load_lists(store) == {}


@pytest.mark.parametrize(
    "url", ["decks.db", "mysql://ada:hunter2@host/db", "sqlite://", "postgresql://h:x/d"]
)
async def test_an_invalid_url_is_reported(url):
    with pytest.raises(UserError, match="must look like"):
        await Store.open(url)


async def test_a_file_that_is_not_a_database_is_not_modified(tmp_path):
    file = tmp_path / "notes.txt"
    file.write_text("4 Lightning Bolt\n" * 100)
    with pytest.raises(StorageUnavailableError, match="not a database"):
        await Store.open(f"sqlite:///{file}")
    with pytest.raises(StorageUnavailableError, match="Check its path"):
        await Store.open(f"sqlite:///{file}/inside.db")
    assert file.read_text() == "4 Lightning Bolt\n" * 100


async def test_a_programming_error_propagates_without_statement_parameters(store):
    with pytest.raises(exc.IntegrityError) as caught:
        async with store._database.begin_write() as connection:
            await connection.execute(schema.decks.insert(), {"id": "a", "decklist": "secret"})
    assert "secret" not in str(caught.value)
