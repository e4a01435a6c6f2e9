"""Each file in releases/ is an SQLite database as a release wrote it, named after its schema's revision.

Each holds the previous one's data, with expiry a century away. Never edit one: add another.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.calculations.deck_report import build_deck_report
from bot.models.request import Request
from bot.services import DeckService, Requester
from bot.storage.backup import copy_into, open_database, restore_backup
from bot.storage.migrate import list_revisions
from tests.catalog import build_small_catalog
from tests.databases import DATA_DIR

DUMPS = sorted(Path(__file__).with_name("releases").glob("*.sql"))
ADA, BEN = Requester(900000000000000001, 900000000000000010), Requester(900000000000000002)
TEAMMATE = Requester(3, ADA.guild_id)
ASH = "Ash Blossom & Joyous Spring"


def test_every_schema_has_a_dump():
    assert {dump.stem for dump in DUMPS} == set(list_revisions())


@pytest.fixture(params=DUMPS, ids=lambda dump: dump.stem)
def old_file(request, tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as connection:
        connection.executescript(request.param.read_text("utf-8"))
    return tmp_path / "old.db"


async def test_an_old_database_opens_without_data_loss(old_file, open_store, tmp_path):
    store = await open_store(f"sqlite:///{old_file}")
    assert await store.get_commands_hash(1) == "abc123"
    await assert_data_preserved(store, tmp_path)


async def test_an_old_database_restores_without_data_loss(old_file, database_url, open_store, tmp_path):
    async with open_database(database_url, DATA_DIR) as database:
        await restore_backup(database, old_file)
    await assert_data_preserved(await open_store(database_url), tmp_path)


@pytest.mark.parametrize("old_file", DUMPS[1:], ids=lambda dump: dump.stem, indirect=True)
async def test_every_kind_of_undo_step_still_applies(old_file, open_store, catalog):
    deck_service, owner = (
        DeckService(await open_store(f"sqlite:///{old_file}"), catalog),
        Requester(4, ADA.guild_id),
    )
    results = [await deck_service.undo_change(owner) for _ in range(4)]
    assert [
        (result.deck.name, result.shared, result.deck.count_tagged_copies("land")) for result in results
    ] == [
        ("パーン", True, 60),
        ("パーン", False, 60),
        ("バーン", False, 60),
        ("バーン", False, 56),
    ]
    await deck_service.undo_change(owner)
    assert await deck_service.list_decks(Requester(owner.user_id)) == []


@pytest.mark.parametrize("old_file", DUMPS[2:], ids=lambda dump: dump.stem, indirect=True)
@pytest.mark.parametrize("load_file", [restore_backup, copy_into])
async def test_a_ban_list_and_a_plan_survive_a_restore_or_copy(
    old_file, database_url, open_store, catalog, load_file
):
    async with open_database(database_url, DATA_DIR) as database:
        await load_file(database, old_file)
    deck_service = DeckService(await open_store(database_url), catalog)
    context = await deck_service.build_context(Requester(5), Request("tune"))
    assert context.ban_list == "ocg"
    assert context.deck.plans == {"vs combo": ("-2 [[Golden Key]], +2 [[Silver Bell]]", "second")}


async def assert_data_preserved(store, tmp_path):
    deck_service = DeckService(store, build_small_catalog(tmp_path / "cards"))
    shared = await deck_service.build_context(TEAMMATE, Request("opening", deck="branded"))
    branded = build_deck_report(shared.deck).data
    assert branded["main"] == {ASH: 3, "Branded Fusion": 1}
    assert (branded["side"], branded["extra"]) == (
        {"Droll & Lock Bird": 1},
        {"Mirrorjade the Iceblade Dragon": 1},
    )
    assert (branded["tags"]["handtrap"], branded["questions"]) == (3, {"safe": "handtrap and fusion"})
    assert shared.usual_game == "yugioh"

    last = await deck_service.build_context(BEN, Request("opening"))
    goblins = build_deck_report(last.deck).data
    assert (goblins["commanders"], goblins["tags"]["land"]) == (["Krenko, Mob Boss"], 99)
    assert last.usual_game == "commander"

    assert build_deck_report((await deck_service.undo_change(ADA)).deck).data["main"][ASH] == 2
    deleted = build_deck_report((await deck_service.undo_change(BEN)).deck).data
    assert (deleted["name"], deleted["main"]) == ("Gardevoir ☆", {"Ralts": 4, "Pokégear 3.0": 2})
    assert await store.get_joined_servers(1) == {ADA.guild_id}
    state = await store.buttons.get("0123456789abcdef")
    assert state.user_id == ADA.user_id
    assert Request.from_dict(state.payload["requests"][0]) == Request("odds", copies=3, game="yugioh")
