"""Empty databases for tests: SQLite always, and PostgreSQL when DRAWODDS_TEST_POSTGRES_URL is set.

Import the fixtures that a test or conftest needs, together with `database_url`.
"""

import asyncio
import os
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
from sqlalchemy import make_url

from bot.storage.store import Store

DATA_DIR = Path("data")
"""The data directory, relative to the temporary working directory of each test."""

POSTGRES_URL = os.environ.get("DRAWODDS_TEST_POSTGRES_URL")
needs_postgres = pytest.mark.skipif(not POSTGRES_URL, reason="DRAWODDS_TEST_POSTGRES_URL is not set")


def execute_on_server(statement):
    """Run a statement on the test server, from a test with or without an event loop."""
    import asyncpg

    async def run():
        connection = await asyncpg.connect(POSTGRES_URL)
        try:
            await connection.execute(statement)
        finally:
            await connection.close()

    with ThreadPoolExecutor(1) as executor:
        executor.submit(asyncio.run, run()).result()


@contextmanager
def create_postgres_database():
    """Yield the URL of an empty database."""
    if not POSTGRES_URL:
        pytest.skip("DRAWODDS_TEST_POSTGRES_URL is not set")
    name = f"drawodds_test_{secrets.token_hex(6)}"
    execute_on_server(f"CREATE DATABASE {name}")
    try:
        yield make_url(POSTGRES_URL).set(database=name).render_as_string(hide_password=False)
    finally:
        execute_on_server(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def postgres_url():
    with create_postgres_database() as url:
        yield url


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path / 'data' / 'drawodds.db'}"


@pytest.fixture(params=["sqlite", *["postgres"] * bool(POSTGRES_URL)])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path / 'data' / 'drawodds.db'}"
    else:
        with create_postgres_database() as url:
            yield url


@pytest.fixture
async def open_store():
    """A function that opens a Store and closes it at teardown."""
    stores = []

    async def open_and_track(url):
        stores.append(await Store.open(url, DATA_DIR))
        return stores[-1]

    yield open_and_track
    for store in stores:
        await store.close()


@pytest.fixture
async def store(database_url):
    opened = await Store.open(database_url, DATA_DIR)
    yield opened
    await opened.close()
