import asyncio
import json

import pytest

from bot import limits
from bot.errors import UserError
from bot.storage.decks import DeckNotFoundError
from tests.storage.samples import ADA, BEN, RIVALS, TEAM, load_lists, make_content, save_deck


async def test_names_are_case_insensitive(store):
    first, second = await save_deck(store, "Burn", 1), await save_deck(store, "BURN", 2)
    await save_deck(store, "burn", 3, BEN)
    assert (first.overwritten, second.deck.id) == (False, first.deck.id)
    assert await load_lists(store) == {"BURN": 2}
    assert await load_lists(store, BEN) == {"burn": 3}


async def test_listing_escapes_wildcards_and_sorts_an_exact_match_first(store):
    for name in ("100%", "100% burn", "1000 cuts", "a_b", "axb"):
        await save_deck(store, name)
    assert [row.name for row in await store.decks.list_visible(ADA, None, "100%")] == ["100%", "100% burn"]
    assert [row.name for row in await store.decks.list_visible(ADA, None, "A_B")] == ["a_b"]


async def test_only_the_owner_and_the_shared_server_see_a_deck(store):
    deck = (await save_deck(store, "Burn")).deck
    await store.decks.share_deck(ADA, deck.id, TEAM)
    await store.decks.share_deck(ADA, deck.id, TEAM)
    for user, guild, expected_count in [
        (ADA, None, 1),
        (ADA, TEAM, 1),
        (BEN, TEAM, 1),
        (BEN, RIVALS, 0),
        (BEN, None, 0),
    ]:
        assert len(await store.decks.list_visible(user, guild)) == expected_count
        assert len(await store.decks.find_by_name(user, guild, "burn")) == expected_count
        assert bool(await store.decks.get(user, guild, deck.id)) == expected_count


async def test_only_the_owner_changes_a_deck(store):
    await save_deck(store, "Burn", 1)
    deck, undo_id, _ = await save_deck(store, "Burn", 2)
    await store.decks.share_deck(ADA, deck.id, TEAM)
    for operation in (
        store.decks.edit_deck(BEN, deck.id, lambda _: make_content(0)),
        store.decks.rename_deck(BEN, deck.id, "Mine"),
        store.decks.delete(BEN, deck.id),
        store.decks.share_deck(BEN, deck.id, RIVALS),
    ):
        with pytest.raises(DeckNotFoundError):
            await operation
    with pytest.raises(UserError, match="nothing to undo"):
        await store.decks.undo_change(BEN, undo_id)
    assert await store.decks.unshare_deck(BEN, deck.id, TEAM) == 0
    assert await load_lists(store) == {"Burn": 2}


async def test_rename_never_overwrites(store):
    deck = (await save_deck(store, "Burn", 1)).deck
    await save_deck(store, "Elves", 2)
    with pytest.raises(UserError, match="already have a deck called “Elves”"):
        await store.decks.rename_deck(ADA, deck.id, "ELVES")
    await store.decks.rename_deck(ADA, deck.id, "BURN")
    assert await load_lists(store) == {"BURN": 1, "Elves": 2}


async def test_undo_reverts_deletions_and_overwrites_in_reverse_order(store):
    deck = (await save_deck(store, "Burn", 1)).deck
    await store.decks.share_deck(ADA, deck.id, TEAM)
    for version in (2, 3):
        await save_deck(store, "Burn", version)
    await store.decks.delete(ADA, deck.id)
    await store.purge_expired()
    assert await store.decks.list_visible(BEN, TEAM) == []
    for version in (3, 2, 1):
        assert (await store.decks.undo_change(ADA)).deck.id == deck.id
        assert await load_lists(store) == {"Burn": version}
    assert await store.decks.get(BEN, TEAM, deck.id)
    assert [(await store.decks.undo_change(ADA)).step.action for _ in range(2)] == ["share", "create"]
    with pytest.raises(UserError, match="nothing to undo"):
        await store.decks.undo_change(ADA)


async def test_an_undo_works_once_and_can_itself_be_undone(store):
    await save_deck(store, "Burn", 1)
    deck, undo_id, _ = await save_deck(store, "Burn", 2)
    await store.decks.edit_deck(ADA, deck.id, lambda _: make_content("tagged since"))
    undone = await store.decks.undo_change(ADA, undo_id)
    with pytest.raises(UserError, match="nothing to undo"):
        await store.decks.undo_change(ADA, undo_id)
    await store.decks.undo_change(ADA, undone.undo_id)
    assert await load_lists(store) == {"Burn": "tagged since"}


async def test_undo_by_name_follows_a_rename(store):
    for name in ("Burn", "Elves"):
        await save_deck(store, name, 1)
        await save_deck(store, name, 2)
    await store.decks.rename_deck(ADA, (await store.decks.find_by_name(ADA, None, "burn"))[0].id, "Sligh")
    await store.decks.undo_change(ADA, "sligh")
    await store.decks.undo_change(ADA, "burn")
    assert await load_lists(store) == {"Burn": 1, "Elves": 2}


async def test_undoing_a_deletion_does_not_overwrite_a_new_deck(store):
    deleted = await store.decks.delete(ADA, (await save_deck(store, "Burn", 1)).deck.id)
    new = (await save_deck(store, "Burn", 2)).deck
    with pytest.raises(UserError, match="Rename it"):
        await store.decks.undo_change(ADA, deleted.undo_id)
    await store.decks.rename_deck(ADA, new.id, "New")
    await store.decks.undo_change(ADA, "Burn")
    assert await load_lists(store) == {"Burn": 1, "New": 2}


async def test_undo_history_is_bounded(store, monkeypatch):
    monkeypatch.setattr(limits, "UNDO_STEPS", 3)
    for version in range(8):
        await save_deck(store, "Burn", version)
    undo_steps = (await store.privacy.export_records(ADA))["undo_steps"]
    assert sorted(step["decklist"] for step in undo_steps if step["action"] == "overwrite") == [4, 5, 6]


@pytest.fixture
async def stores(store, database_url, open_store):
    """Two stores that share nothing but the database, like two processes."""
    return store, await open_store(database_url)


async def test_the_deck_limit_holds_under_races(stores, monkeypatch):
    monkeypatch.setattr(limits, "DECKS_PER_USER", 5)
    results = await asyncio.gather(
        *(save_deck(stores[index % 2], f"d{index}") for index in range(16)), return_exceptions=True
    )
    assert sum("You have 5 decks" in str(result) for result in results) == 11
    names = await load_lists(stores[0])
    assert len(names) == 5
    assert (await save_deck(stores[0], next(iter(names)))).overwritten


async def test_concurrent_saves_of_one_name_all_succeed(stores):
    await asyncio.gather(*(save_deck(stores[index % 2], "Burn", index) for index in range(8)))
    stored = await stores[0].privacy.export_records(ADA)
    assert len(stored["decks"]) == 1
    overwrites = [step for step in stored["undo_steps"] if step["action"] == "overwrite"]
    assert sorted(row["decklist"] for row in stored["decks"] + overwrites) == list(range(8))


async def test_concurrent_edits_are_not_lost(stores):
    deck = (await save_deck(stores[0], "Burn", [])).deck

    def append_item(index):
        return stores[index % 2].decks.edit_deck(
            ADA, deck.id, lambda old: make_content([*json.loads(old.decklist), index])
        )

    await asyncio.gather(*map(append_item, range(16)))
    assert sorted((await load_lists(stores[0]))["Burn"]) == list(range(16))
