"""Every change to a deck is an undo step, and no undo discards a version."""

import random

import pytest

from bot import limits
from bot.errors import UserError
from bot.services import Requester
from bot.services.undo_text import describe_step

OWNER = Requester(1, 10)
BURN = "4 Lightning Bolt #burn\n4 Unlisted Card\n1 Krenko, Mob Boss\n51 Mountain"
CHANGES = {
    "first save of New": lambda deck_service, save: save(OWNER, "New", BURN),
    "overwrite of Burn": lambda deck_service, save: save(OWNER, "Burn", "61 Mountain"),
    "change to the tag “red” of Burn": lambda deck_service, _: deck_service.tag_cards(
        OWNER, "Burn", "red", "bolt"
    ),
    "removal of the tag “burn”": lambda deck_service, _: deck_service.remove_tag(OWNER, "Burn", "burn"),
    "change to the question “good”": lambda deck_service, _: deck_service.set_question(
        OWNER, "Burn", "good", "bolt"
    ),
    "removal of the question “old”": lambda deck_service, _: deck_service.remove_question(
        OWNER, "Burn", "old"
    ),
    "change to the game": lambda deck_service, _: deck_service.set_game(OWNER, "Burn", "brawl"),
    "change to the card types": lambda deck_service, _: deck_service.set_type(
        OWNER, "Burn", "unlisted", "land"
    ),
    "change to the commander": lambda deck_service, _: deck_service.set_commanders(OWNER, "Burn", "krenko"),
    "renaming of Sligh": lambda deck_service, _: deck_service.rename_deck(OWNER, "Burn", "Sligh"),
    "deletion of Burn": lambda deck_service, _: deck_service.delete(OWNER, "Burn"),
    "sharing of Burn": lambda deck_service, _: deck_service.share_deck(OWNER, "Burn"),
    "unsharing of Other": lambda deck_service, _: deck_service.unshare_deck(OWNER, "Other"),
}


async def get_state(store):
    rows = await store.decks.list_latest(OWNER.user_id, 100)
    shared_names = {row.name for row in await store.decks.list_visible(2, OWNER.guild_id)}
    return {row.name: (row.decklist, row.name in shared_names) for row in rows}


@pytest.fixture(autouse=True)
async def saved_decks(store, deck_service, save):
    await store.join_servers(1, [OWNER.guild_id])
    await save(OWNER, "Burn", BURN, "magic")
    await deck_service.set_question(OWNER, "Burn", "old", "mountain")
    await save(OWNER, "Other", "40 Island")
    await deck_service.share_deck(OWNER, "Other")
    await save(OWNER, "Other", "41 Island")


@pytest.mark.parametrize("description", CHANGES)
async def test_undo_without_a_selector_reverts_exactly_the_latest_change(
    store, deck_service, save, description
):
    before = await get_state(store)
    await CHANGES[description](deck_service, save)
    after = await get_state(store)
    result = await deck_service.undo_change(OWNER)
    assert await get_state(store) == before != after
    assert description in describe_step(result.applied_step)
    await deck_service.undo_change(OWNER, result.undo_id)
    assert await get_state(store) == after
    await deck_service.undo_change(OWNER)
    assert await get_state(store) == before


@pytest.mark.parametrize("seed", range(3))
async def test_a_sequence_is_undone_and_redone_state_by_state(store, deck_service, save, seed):
    states = [await get_state(store)]
    for description in random.Random(seed).sample(list(CHANGES), len(CHANGES)):
        try:
            await CHANGES[description](deck_service, save)
        except UserError:
            continue
        states.append(await get_state(store))
    redo_ids = []
    for expected in reversed(states[:-1]):
        redo_ids.append((await deck_service.undo_change(OWNER)).undo_id)
        assert await get_state(store) == expected
    for expected in states[1:]:
        await deck_service.undo_change(OWNER, redo_ids.pop())
        assert await get_state(store) == expected


async def test_undoing_an_overwrite_supersedes_the_later_edits(deck_service, save):
    overwrite = await save(OWNER, "Burn", "61 Mountain")
    await deck_service.tag_cards(OWNER, "Burn", "red", "mountain")
    undone = await deck_service.undo_change(OWNER, overwrite.undo_id)
    assert (await deck_service.undo_change(OWNER, "burn")).deck.size == 60
    assert (await deck_service.undo_change(OWNER, undone.undo_id)).deck.count_tagged_copies("red") == 61


async def test_edits_and_undos_do_not_evict_a_deleted_deck(deck_service, monkeypatch):
    monkeypatch.setattr(limits, "UNDO_STEPS", 2)
    await deck_service.delete(OWNER, "Other")
    for tag in ("aa", "bb", "cc"):
        await deck_service.tag_cards(OWNER, "Burn", tag, "bolt")
        await deck_service.tag_cards(OWNER, "Burn", tag, "krenko")
        await deck_service.undo_change(OWNER)
    assert (await deck_service.undo_change(OWNER, "Other")).deck.size == 41


async def test_undo_does_not_share_with_a_server_that_removed_the_bot(store, deck_service):
    await deck_service.unshare_deck(OWNER, "Other")
    await store.remove_servers([OWNER.guild_id])
    assert not (await deck_service.undo_change(OWNER)).shared


async def test_undoing_a_rename_does_not_overwrite_a_new_deck(store, deck_service, save):
    renamed = await deck_service.rename_deck(OWNER, "Burn", "Sligh")
    await save(OWNER, "Burn", "60 Island")
    before = await get_state(store)
    with pytest.raises(UserError, match="already have a deck"):
        await deck_service.undo_change(OWNER, renamed.undo_id)
    assert await get_state(store) == before
