"""What a click stores: a swapped list or an undo step, but never the user's last deck."""

import pytest

from bot.services import Requester
from tests.discord.chat import get_headline, get_labels, get_text
from tests.discord.decks.helpers import get_deck, save_deck

DECK = "// Game: yugioh\n3 Tech Card #tech\n37 Filler"
SWAP = {"deck": "Mine", "want": "tech", "swap": "-2 filler, +2 tech card"}


async def save_swap(user, message, name):
    modal = await user.click(message, label="Save swapped list")
    return (await user.submit_modal(modal, {"name": name})).response


async def list_names(chat, user):
    return {deck.label for deck in await chat.bot.deck_service.list_decks(Requester(user.id))}


async def test_a_swap_saved_over_another_deck_inherits_nothing(chat):
    await chat.save("Mine", "// Game: yugioh\n3 Tech Card\n37 Filler")
    await chat.save("Target", "// Game: yugioh\n40 Filler #brick")
    await chat.run_command("deck question", deck="Target", name="bad", want="brick")
    await save_swap(chat.alice, (await chat.run_command("compare", **SWAP)).response, "Target")
    deck = await get_deck(chat, "Target")
    assert (deck.own_tags, deck.questions, deck.main[0].copies) == (set(), {}, 5)


async def test_a_swap_is_applied_once_after_a_save_over_the_original(chat):
    await chat.save("Mine", DECK, share=True)
    message = (await chat.run_command("compare", **SWAP)).response
    expected = get_headline(message)
    for name in ("Mine", "Mine", "Copy"):
        await save_swap(chat.alice, message, name)
        assert (await get_deck(chat, name)).count_tagged_copies("tech") == 5
        await chat.alice.click(message, label="Details")
        await chat.alice.click(message, label="Back")
        assert get_headline(message) == expected
    assert "has changed since" in get_text(await save_swap(chat.bob, message, "Copy"))
    assert await list_names(chat, chat.bob) == set()


async def test_a_swap_payload_without_a_hash_is_saved_until_the_deck_changes(chat, monkeypatch):
    buttons = chat.bot.store.buttons
    put = buttons.put

    def put_without_hash(user_id, payload, lifetime_days):
        return put(
            user_id, {key: value for key, value in payload.items() if key != "deck_hash"}, lifetime_days
        )

    monkeypatch.setattr(buttons, "put", put_without_hash)
    await chat.save("Mine", DECK)
    message = (await chat.run_command("compare", **SWAP)).response
    await save_swap(chat.alice, message, "Mine")
    assert "has changed since" in get_text(await save_swap(chat.alice, message, "Mine"))
    assert (await get_deck(chat, "Mine")).count_tagged_copies("tech") == 5


@pytest.mark.parametrize(("size", "is_saved"), [(42, True), (45, False)])
async def test_a_swap_is_saved_only_at_the_size_shown(chat, size, is_saved):
    await chat.save("Mine", DECK)
    message = (await chat.run_command("compare", **SWAP | {"swap": "+2 tech card"}, size=size)).response
    assert f"{size}" in get_text(await save_swap(chat.alice, message, "Copy"))
    assert ("Copy" in await list_names(chat, chat.alice)) == is_saved


@pytest.mark.parametrize("user_name", ["alice", "bob"])
async def test_no_button_changes_the_last_deck(chat, user_name):
    user = getattr(chat, user_name)
    await chat.save("Mine", DECK)
    notice = (await chat.run_command("deck share", deck="Mine")).response
    message = (await chat.run_command("odds", deck="Mine", want="tech")).response
    await chat.save("Last", DECK, by=user)
    expected = (await chat.bot.store.preferences.get(user.id)).last_deck_id
    for label in ("CSV", get_labels(message)[0], "Details"):
        await user.click(message, label=label)
    await user.click(notice, label="Opening hand")
    assert (await chat.bot.store.preferences.get(user.id)).last_deck_id == expected


async def test_undo_names_the_change_and_the_next_one(chat):
    await chat.save("Other", DECK)
    await save_deck(chat, "Other", "// Game: yugioh\n41 Filler")
    await chat.save("Mine", DECK)
    await chat.run_command("deck tag", deck="Mine", tag="brick", cards="filler")
    [latest, _] = await chat.alice.autocomplete(chat.channel, "deck undo", "deck", "mine")
    assert latest["name"].startswith("Undo the change to the tag “brick” of Mine")
    text = get_text((await chat.run_command("deck undo", deck=latest["value"])).response)
    assert "Undid the change to the tag “brick” of Mine" in text
    assert "Undo the first save of Mine: deletes the deck" in text
    deleted = (await chat.run_command("deck undo")).response
    assert await list_names(chat, chat.alice) == {"Other"}
    await chat.alice.click(deleted, label="Redo")
    assert [(await get_deck(chat, name)).size for name in ("Mine", "Other")] == [40, 41]


@pytest.mark.parametrize(("added", "has_button"), [("tech card", True), ("other", False), ('"other"', True)])
async def test_only_a_swap_of_named_cards_has_a_save_button(chat, added, has_button):
    await chat.save("Mine", DECK)
    message = (await chat.run_command("compare", **SWAP | {"swap": f"-2 tech card, +1 {added}"})).response
    assert "points" in get_headline(message)
    assert ("Save swapped list" in get_labels(message)) == has_button
