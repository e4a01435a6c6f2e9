"""`releases/499a0db` holds a database written by that release, and the probabilities that it computed.

The decks have non-Latin names, overridden built-in tags, shares and undo steps. Never edit those files.
"""

import json
import sqlite3
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import pytest

from bot.calculations.dispatch import build_report
from bot.decks.read import read_decklist
from bot.models.request import Request
from bot.normalization import normalize_name
from bot.services import DeckService, Requester
from bot.storage.backup import _replace_rows, open_database, restore_backup
from bot.storage.migrate import upgrade
from tests.databases import DATA_DIR

RELEASE_DIRECTORY = Path(__file__).with_name("releases") / "499a0db"
OWNER = Requester(1, 10)


@pytest.fixture
def old_file(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as connection:
        connection.executescript((RELEASE_DIRECTORY / "database.sql").read_text("utf-8"))
    return tmp_path / "old.db"


async def assert_same_probabilities(store, catalog):
    deck_service = DeckService(store, catalog)
    exported = await store.privacy.export_records(OWNER.user_id)
    assert [len(exported[table]) for table in ("decks", "shares", "undo_steps")] == [5, 2, 3]
    assert all(row["name_key"] == normalize_name(row["name"]) for row in exported["decks"])
    assert not (await deck_service.save(OWNER, "パーン", read_decklist("60 Island", catalog))).overwritten
    await deck_service.undo_change(OWNER)
    for case in json.loads((RELEASE_DIRECTORY / "figures.json").read_text("utf-8")):
        requester = Requester(case["user_id"], OWNER.guild_id)
        if "undo" in case:
            await deck_service.undo_change(requester, case["undo"])
        request = Request("odds", deck=case["deck"], want=case["want"])
        report = build_report(request, await deck_service.build_context(requester, request))
        assert report.headline == Fraction(case["probability"]), case


async def test_the_database_gives_the_same_probabilities(old_file, open_store, catalog):
    await assert_same_probabilities(await open_store(f"sqlite:///{old_file}"), catalog)


async def test_the_restored_backup_gives_the_same_probabilities(old_file, database_url, open_store, catalog):
    async with open_database(database_url, DATA_DIR) as database:
        await restore_backup(database, old_file)
    await assert_same_probabilities(await open_store(database_url), catalog)


async def test_the_migration_runs_in_place(old_file, database_url, open_store, catalog):
    """Unlike a restore, which migrates an SQLite copy, this runs the migration on PostgreSQL too."""
    async with open_database(database_url, DATA_DIR) as database, open_database(old_file) as original:
        if database.file:
            database.file.parent.mkdir()
        async with original.begin_snapshot() as source, database.begin_write() as target:
            await target.run_sync(upgrade, "0001")
            await _replace_rows(source, target)
    await assert_same_probabilities(await open_store(database_url), catalog)
