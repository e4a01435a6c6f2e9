import asyncio
import random
import stat

import pytest

from bot import limits
from bot.errors import UserError
from bot.storage import privacy, schema
from bot.storage.store import Store
from tests.storage.samples import ADA, BEN, RIVALS, TEAM, load_lists, populate_store, save_deck


async def test_the_user_game_overrides_the_server_game(store):
    await store.preferences.set_server_game(TEAM, "magic")
    await store.preferences.set_user_game(ADA, "pokemon")
    assert (await store.preferences.get(ADA, TEAM)).game == "pokemon"
    assert (await store.preferences.get(BEN, TEAM)).game == "magic"
    await store.preferences.set_user_game(ADA, None)
    assert (await store.preferences.get(ADA, None)).game is None


async def test_buffered_writes_are_readable_immediately_and_after_a_restart(database_url, open_store):
    store = await Store.open(database_url)
    await store.preferences.set_user_game(ADA, "magic")
    store.preferences.set_last_deck(ADA, "abc")
    payload = {"want": "Nidoran♀ \x00 \ud83d"}
    key = store.buttons.put(ADA, payload)
    buffered = await store.buttons.get(key), await store.preferences.get(ADA)
    await store.close()
    reopened = await open_store(database_url)
    assert buffered == (await reopened.buttons.get(key), await reopened.preferences.get(ADA))
    assert (buffered[0][:2], buffered[1]) == ((ADA, payload), ("magic", None, "abc", "tcg"))
    assert await reopened.buttons.get("unknown") is None


async def test_button_state_is_flushed_in_the_background(store, database_url, open_store):
    other = await open_store(database_url)
    key = store.buttons.put(ADA, {"n": 1})
    async with asyncio.timeout(10):
        while not (state := await other.buttons.get(key)):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    assert state.payload == {"n": 1}


async def test_expired_rows_are_ignored_and_then_purged(store, monkeypatch):
    monkeypatch.setattr(limits, "UNDO_DAYS", -1)
    monkeypatch.setattr("bot.storage.store._PURGE_BATCH_SIZE", 2)
    deck = (await save_deck(store, "Burn")).deck
    await store.decks.share_deck(ADA, deck.id, TEAM)
    await store.decks.delete(ADA, deck.id)
    old = [store.buttons.put(ADA, {}, days=-1) for _ in range(5)]
    store.buttons.put(ADA, {})
    assert await store.privacy.count_records(ADA) == (0, 1, 3, 6, 0)
    assert await store.buttons.get(old[0]) is None
    with pytest.raises(UserError, match="nothing to undo"):
        await store.decks.undo_change(ADA)
    await store.purge_expired()
    assert await store.privacy.count_records(ADA) == (0, 0, 0, 1, 0)


async def test_leaving_a_server_removes_its_shares_and_settings_only(store):
    deck = (await save_deck(store, "Burn")).deck
    for guild in (TEAM, RIVALS):
        await store.decks.share_deck(ADA, deck.id, guild)
        await store.preferences.set_server_game(guild, "magic")
    await store.decks.delete(ADA, deck.id)
    await store.join_servers(1, [TEAM, RIVALS])
    await store.remove_servers([TEAM])
    await store.decks.undo_change(ADA)
    assert [await store.get_joined_servers(application) for application in (1, 2)] == [{RIVALS}, set()]
    assert (await store.preferences.get(BEN, TEAM)).server_game is None
    assert await store.decks.list_visible(BEN, TEAM) == []
    assert await store.decks.get(BEN, RIVALS, deck.id)


async def test_each_application_has_its_own_commands_hash(store):
    await store.set_commands_hash(1, "old")
    await store.set_commands_hash(1, "new")
    assert [await store.get_commands_hash(application) for application in (1, 2)] == ["new", None]


def test_privacy_covers_every_table_with_a_user_id():
    personal = {table for table in schema.metadata.tables.values() if "user_id" in table.c}
    assert personal == set(privacy._PERSONAL_TABLES.values())


async def test_all_records_of_a_user_are_counted_exported_and_erased(store):
    await populate_store(store, BEN, "bens")
    await populate_store(store, ADA, "adas")
    assert await store.privacy.count_records(ADA) == (1, 1, 3, 1, 1)
    export = await store.privacy.export_records(ADA)
    assert "old adas" in [step["decklist"] for step in export["undo_steps"]]
    assert export["buttons"][0]["payload"] == {"want": "adas"}
    assert "bens" not in str(export)
    pending_key = store.buttons.put(ADA, {})
    store.preferences.set_last_deck(ADA, "abc")
    await store.privacy.erase_records(ADA)
    assert await store.buttons.get(pending_key) is None
    assert await store.privacy.count_records(ADA) == (0, 0, 0, 0, 0)
    assert await store.privacy.count_records(BEN) == (1, 1, 3, 1, 1)


@pytest.mark.parametrize("is_large", [False, True])
async def test_erased_data_does_not_remain_on_disk(sqlite_url, open_store, tmp_path, monkeypatch, is_large):
    store = await open_store(sqlite_url)
    rng = random.Random(1)
    for _ in range(60):
        user, marker = rng.choice([(ADA, "secret"), (BEN, "public")])
        await save_deck(store, f"{marker} {rng.randrange(12)}", marker * rng.randrange(1, 900), user)
        store.buttons.put(user, {"want": marker * rng.randrange(40)})
    if is_large:
        monkeypatch.setattr(privacy, "_MAX_IMMEDIATE_VACUUM_BYTES", 0)
    await store.privacy.erase_records(ADA)
    if is_large:
        await store.purge_expired()
    on_disk = b"".join(file.read_bytes() for file in (tmp_path / "data").iterdir())
    assert b"public" in on_disk
    assert b"secret" not in on_disk
    assert ADA.to_bytes(8) not in on_disk


async def test_sqlite_files_are_private_and_commits_durable(sqlite_url, open_store, tmp_path):
    store = await open_store(sqlite_url)
    await save_deck(store, "Burn")
    modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in (tmp_path / "data").iterdir()}
    assert modes == {f"drawodds.db{suffix}": 0o600 for suffix in ("", "-wal", "-shm")}
    async with store._database.begin_read() as connection:
        assert (await connection.exec_driver_sql("PRAGMA synchronous")).scalar() == 2
    assert await load_lists(store) == {"Burn": "list"}
