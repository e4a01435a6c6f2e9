"""Connections and transactions. This module contains the differences between SQLite and PostgreSQL."""

import asyncio
import math
import os
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Insert, Table, event, exc, func, make_url, select
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from bot.errors import UserError
from bot.files import is_same_file
from bot.storage.errors import DatabaseLockedError, translate_database_errors

LOCK_TIMEOUT_SECONDS = 5.0
"""The maximum wait for a lock, after which a write raises DatabaseLockedError."""

SQLITE_SUFFIXES = ("", "-wal", "-shm")
"""The file name suffixes of an SQLite database, its write-ahead log and its shared-memory index."""

_UNSUPPORTED_FEATURES = {"channel_binding": "channel binding", "gssencmode": "GSSAPI encryption"}
_INVALID_URL_MESSAGE = (
    "DRAWODDS_DATABASE_URL must look like sqlite:////path/to/drawodds.db "
    "or postgresql://user:password@host/database."
)


def generate_key() -> str:
    """Return a cryptographically random id of 16 hexadecimal digits."""
    return secrets.token_hex(8)


class Database:
    def __init__(self, location: str | Path, data_dir: Path | None = None) -> None:
        """`location` is a URL or an SQLite file; no connection is opened yet.

        `data_dir` contains the backups of a PostgreSQL database, and is not needed for SQLite.
        """
        url = (
            URL.create("sqlite", database=str(location))
            if isinstance(location, Path)
            else _parse_url(location)
        )
        self.file = Path(url.database or "").expanduser() if url.get_backend_name() == "sqlite" else None
        """The SQLite file, or None for PostgreSQL."""
        self._engine = _create_sqlite_engine(self.file) if self.file else _create_postgres_engine(url)
        self._data_dir = data_dir
        self._write_lock = asyncio.Lock()
        self._last_timeout_at = -math.inf

    @property
    def backup_directory(self) -> Path:
        parent = self.file.parent if self.file else self._data_dir
        if parent is None:
            raise ValueError("data_dir is None, but the backups of a PostgreSQL database need it")
        return parent / "backups"

    def is_database_file(self, path: Path) -> bool:
        """Return whether `path` is one of the database's own files."""
        return self.file is not None and any(
            is_same_file(path, Path(f"{self.file.resolve()}{suffix}")) for suffix in SQLITE_SUFFIXES
        )

    async def close(self) -> None:
        await self._engine.dispose()

    @asynccontextmanager
    async def begin_read(self) -> AsyncIterator[AsyncConnection]:
        """Yield a connection. Reads are not blocked by writes."""
        with translate_database_errors():
            async with self._engine.connect() as connection:
                yield connection

    @asynccontextmanager
    async def begin_snapshot(self) -> AsyncIterator[AsyncConnection]:
        """Yield a connection whose queries all read the same snapshot."""
        async with self.begin_read() as connection:
            await connection.exec_driver_sql(
                "BEGIN" if self.file else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            )
            yield connection

    @asynccontextmanager
    async def begin_write(self, lock: int | None = None) -> AsyncIterator[AsyncConnection]:
        """Yield a connection in a transaction that is durably committed when the block exits.

        Transactions with the same `lock`, such as a user id, are serialized across all processes.
        """
        async with self.acquire_write_lock(), self.begin_read() as connection:
            if self.file:
                await connection.exec_driver_sql("BEGIN IMMEDIATE")
            elif lock is not None:
                await connection.execute(select(func.pg_advisory_xact_lock(lock)))
            yield connection
            await connection.commit()

    @asynccontextmanager
    async def acquire_write_lock(self) -> AsyncIterator[None]:
        """Serialize this process's SQLite writers in FIFO order; SQLite's own busy polling is unfair."""
        if not self.file:
            yield
            return
        queued_at = time.monotonic()
        async with self._write_lock:
            # Fail fast if an earlier writer timed out during this wait, so that timeouts do not add up.
            if queued_at < self._last_timeout_at - LOCK_TIMEOUT_SECONDS / 2:
                raise DatabaseLockedError
            try:
                yield
            except DatabaseLockedError:
                self._last_timeout_at = time.monotonic()
                raise

    def build_upsert(self, table: Table, *columns: str) -> Insert:
        """Return an INSERT into `table` that updates only `columns` on a primary key conflict."""
        insert: Any
        if self.file:
            from sqlalchemy.dialects.sqlite import insert
        else:
            from sqlalchemy.dialects.postgresql import insert
        base_insert = insert(table)
        changes = {column: base_insert.excluded[column] for column in columns}
        statement: Insert = (
            base_insert.on_conflict_do_update(index_elements=table.primary_key, set_=changes)
            if changes
            else base_insert.on_conflict_do_nothing()
        )
        return statement


def _parse_url(text: str) -> URL:
    try:
        url = make_url(text)
    except (exc.ArgumentError, ValueError):
        raise UserError(_INVALID_URL_MESSAGE) from None
    backend = url.get_backend_name()
    is_file = backend == "sqlite" and url.database not in (None, "", ":memory:")
    if not is_file and backend not in ("postgresql", "postgres"):
        raise UserError(_INVALID_URL_MESSAGE)
    return url


def _build_sqlite_url(file: Path) -> URL:
    """Return the URL of `file`, which is read-only if SQLite cannot create its WAL files beside it."""
    target = Path(os.path.realpath(file))
    if not os.access(target, os.R_OK) or os.access(target.parent, os.W_OK):
        return URL.create("sqlite+aiosqlite", database=str(file))
    # `immutable` needs no WAL files, but would ignore the commits in an existing one.
    mode = {"mode": "ro"} if Path(f"{target}-wal").exists() else {"mode": "ro", "immutable": "1"}
    return URL.create("sqlite+aiosqlite", database=target.as_uri(), query={"uri": "true", **mode})


def _create_sqlite_engine(file: Path) -> AsyncEngine:
    engine = create_async_engine(
        _build_sqlite_url(file),
        # The driver starts no transactions of its own: `begin_write` takes the lock before it reads.
        connect_args={"isolation_level": None, "timeout": LOCK_TIMEOUT_SECONDS},
        max_overflow=0,
        hide_parameters=True,
    )

    @event.listens_for(engine.sync_engine, "connect")
    def set_pragmas(connection: Any, _record: object) -> None:
        cursor = connection.cursor()
        for pragma in ("synchronous=FULL", "secure_delete=ON", "journal_size_limit=8388608"):
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()

    return engine


def _extract_libpq_options(url: URL) -> tuple[URL, float]:
    """Return `url` without the client options that asyncpg would send to the server, and its timeout."""
    options = {name: values[-1] for name, values in url.normalized_query.items()}
    for name, feature in _UNSUPPORTED_FEATURES.items():
        if options.get(name, "prefer") not in ("prefer", "disable"):
            raise UserError(
                f"DRAWODDS_DATABASE_URL has {name}={options[name]}, but the asyncpg driver does not support "
                f"{feature}. Remove {name}, and use sslmode=verify-full to authenticate the server."
            )
    timeout = options.get("connect_timeout", "0")
    if not (timeout.isdecimal() and len(timeout) < 10):
        raise UserError(f"connect_timeout in DRAWODDS_DATABASE_URL must be whole seconds, not “{timeout}”.")
    remaining = url.difference_update_query(["connect_timeout", *_UNSUPPORTED_FEATURES])
    return remaining, int(timeout) or LOCK_TIMEOUT_SECONDS


def _create_postgres_engine(url: URL) -> AsyncEngine:
    if not find_spec("asyncpg"):
        raise UserError("PostgreSQL needs its driver: install drawodds[postgres].")
    url, connect_timeout = _extract_libpq_options(url)
    # asyncpg reads the options that hosting services put in a URL, such as sslmode, only from a whole URL.
    dsn = url.set(drivername="postgresql").render_as_string(hide_password=False)
    return create_async_engine(
        "postgresql+asyncpg://",
        connect_args={
            "dsn": dsn,
            "timeout": connect_timeout,
            "command_timeout": 12 * LOCK_TIMEOUT_SECONDS,
            "server_settings": {"lock_timeout": str(round(1000 * LOCK_TIMEOUT_SECONDS))},
        },
        pool_pre_ping=True,
        pool_size=10,
        max_overflow=0,
        pool_timeout=6 * LOCK_TIMEOUT_SECONDS,
        hide_parameters=True,
    )
