import asyncio
import os
import stat

import pytest

from bot.errors import UserError
from bot.storage.backup import copy_into, open_database, restore_backup, write_automatic_backup, write_backup
from bot.storage.store import Store
from tests.databases import DATA_DIR
from tests.storage.samples import ADA, BEN, TEAM, load_lists, populate_store, save_deck


@pytest.fixture
async def backup(tmp_path):
    """The path of a backup with a row in each personal table, and the expected export."""
    store = await Store.open(f"sqlite:///{tmp_path / 'original.db'}")
    await populate_store(store, ADA, "adas")
    await store.preferences.set_server_game(TEAM, "pokemon")
    records = await store.privacy.export_records(ADA)
    await write_backup(store._database, tmp_path / "backup.db")
    await store.close()
    return tmp_path / "backup.db", records


async def test_a_restore_loads_the_backup_and_backs_up_the_previous_data(store, database_url, tmp_path):
    await populate_store(store, ADA, "adas")
    await store.set_commands_hash(1, "old")
    before = await store.privacy.export_records(ADA)
    file = tmp_path / "backup.db"
    async with open_database(database_url, DATA_DIR) as database:
        await write_backup(database, file)
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
        await store.privacy.erase_records(ADA)
        await save_deck(store, "Later", 1, BEN)
        replaced = await restore_backup(database, file)
        assert (await store.privacy.export_records(ADA), await load_lists(store, BEN)) == (before, {})
        assert await store.get_commands_hash(1) is None
        await restore_backup(database, replaced)
    assert (await load_lists(store), await load_lists(store, BEN)) == ({}, {"Later": 1})


async def test_a_backup_during_saves_is_a_consistent_snapshot(store, database_url, open_store, tmp_path):
    await save_deck(store, "Burn", 0)

    async with open_database(database_url, DATA_DIR) as database:
        backup_task = asyncio.create_task(write_backup(database, tmp_path / "backup.db"))
        version = 0
        while not backup_task.done() and version < 150:
            version += 1
            await save_deck(store, "Burn", version)
        await backup_task
    copy = await (await open_store(f"sqlite:///{tmp_path / 'backup.db'}")).privacy.export_records(ADA)
    assert sorted(step["decklist"] for step in copy["undo_steps"] if step["action"] == "overwrite") == list(
        range(copy["decks"][0]["decklist"])
    )


async def test_a_restore_replaces_a_corrupt_file(backup, tmp_path, open_store):
    file = tmp_path / "live.db"
    file.write_bytes(b"not a database" * 100)
    async with open_database(file) as database:
        previous_data_path = await restore_backup(database, backup[0])
    assert previous_data_path.read_bytes() == b"not a database" * 100
    assert await (await open_store(f"sqlite:///{file}")).privacy.export_records(ADA) == backup[1]


@pytest.mark.parametrize("file_size", [None, 0, 50, 9000])
async def test_a_missing_or_truncated_backup_changes_nothing(store, backup, file_size):
    await save_deck(store, "Burn", 1)
    if file_size is None:
        backup[0].unlink()
    else:
        os.truncate(backup[0], file_size)
    with pytest.raises(UserError, match=r"backup\.db"):
        await restore_backup(store._database, backup[0])
    assert await load_lists(store) == {"Burn": 1}


async def test_a_backup_never_overwrites_the_database(sqlite_url, open_store, tmp_path):
    store = await open_store(sqlite_url)
    (tmp_path / "link.db").symlink_to(store._database.file)
    for name in ("data/drawodds.db", "data/drawodds.db-wal", "link.db"):
        with pytest.raises(UserError, match="itself"):
            await write_backup(store._database, tmp_path / name)


async def test_copy_requires_an_empty_target(backup, database_url, open_store, tmp_path):
    async with open_database(database_url, DATA_DIR) as database:
        assert await copy_into(database, tmp_path / "original.db") == 1
        with pytest.raises(UserError, match="already holds data"):
            await copy_into(database, tmp_path / "original.db")
    store = await open_store(database_url)
    assert await store.privacy.export_records(ADA) == backup[1]
    assert (await store.preferences.get(BEN, TEAM)).game == "pokemon"
    assert (await save_deck(store, "adas deck")).overwritten


async def test_only_old_automatic_backups_are_purged(store):
    old, new = [await write_automatic_backup(store._database, "test") for _ in range(2)]
    manual_backup = old.with_name("weekly.db")
    manual_backup.touch()
    for file in (old, manual_backup):
        os.utime(file, (0, 0))
    await store.purge_expired()
    assert set(old.parent.iterdir()) == {new, manual_backup}
