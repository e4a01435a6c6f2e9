"""A deck is its owner's, and read-only for the servers that it is shared with."""

import discord
import pytest

from bot.services import Requester
from tests.discord.chat import get_headline, get_labels, get_text
from tests.discord.decks.helpers import (
    BRANDED,
    BURN,
    dump_stored_data,
    get_suggestions,
    save_deck,
    select_options,
)

READ_COMMANDS = [
    ("deck show", {}),
    ("deck export", {}),
    ("odds", {"want": "ash"}),
    ("table", {"want": "ash"}),
    ("opening", {}),
    ("compare", {"swap": "-1 ash, +1 veiler", "want": "ash"}),
    ("tune", {"want": "ash"}),
    ("draw", {}),
]
WRITE_COMMANDS = [
    ("deck tag", {}),
    ("deck tag", {"tag": "mine", "cards": "ash"}),
    ("deck question", {"name": "mine", "want": "ash"}),
    ("deck answer", {"game": "speed-duel"}),
    ("deck rename", {"name": "Mine"}),
    ("deck delete", {}),
    ("deck share", {}),
    ("deck unshare", {}),
]


def is_rejected(result, expected_text):
    message = result.response
    return (
        message.ephemeral
        and expected_text in get_text(message)
        and not (message.components or message.attachments)
    )


async def assert_unreachable(chat, user, channel):
    before = await dump_stored_data(chat)
    id_reference = (await chat.bot.deck_service.get(Requester(chat.alice.id), "Secret")).reference
    for deck, expected_text in (("Secret", "no deck called"), (id_reference, "not yours")):
        for command, options in READ_COMMANDS + WRITE_COMMANDS:
            assert is_rejected(await user.slash(channel, command, deck=deck, **options), expected_text), (
                command
            )
        for command, option in (("odds", "want"), ("deck tag", "cards"), ("deck question", "want")):
            assert not await user.autocomplete(channel, command, option, "", deck=deck)
        assert not await user.autocomplete(channel, "deck question", "name", "", deck=deck)
        assert "wipe" not in str(await user.autocomplete(channel, "deck tag", "tag", "", deck=deck))
    for command in ("odds", "deck show", "deck export", "deck delete"):
        assert not await user.autocomplete(channel, command, "deck", "")
    assert "Secret" not in get_text((await user.slash(channel, "deck list")).response)
    assert await dump_stored_data(chat) == before


@pytest.fixture(autouse=True)
async def private_deck(chat):
    await chat.save("Secret", BRANDED + " #wipe")
    await chat.run_command("deck question", deck="Secret", name="good", want="ash")


async def test_a_deck_that_is_not_shared(chat):
    await assert_unreachable(chat, chat.bob, chat.channel)


async def test_a_deck_shared_with_another_server(chat):
    await chat.run_command("deck share", deck="Secret")
    other_guild = chat.env.create_guild()
    carol = other_guild.add_member(chat.env.create_user("carol"))
    channel = other_guild.create_text_channel("general")
    await chat.env.settle()
    await assert_unreachable(chat, carol, channel)


async def test_a_shared_deck_is_read_only(chat):
    await chat.run_command("deck share", deck="Secret")
    before = await dump_stored_data(chat)
    for command, options in READ_COMMANDS:
        message = (await chat.run_command(command, by=chat.bob, deck="Secret", **options)).response
        assert message.components or message.attachments, command
    for command, options in WRITE_COMMANDS:
        assert is_rejected(
            await chat.run_command(command, by=chat.bob, deck="Secret", **options), "only its owner"
        )
    assert await get_suggestions(chat, "deck show", "deck", "sec", by=chat.bob) == ["Secret"]
    assert await get_suggestions(chat, "deck delete", "deck", "sec", by=chat.bob) == []
    assert await get_suggestions(chat, "deck delete", "deck", "sec") == ["Secret"]
    await chat.run_command("deck save", by=chat.bob, name="Secret", list=BURN)
    assert await dump_stored_data(chat) == before


async def test_a_guild_member_opens_a_shared_deck_in_private(chat):
    notice = (await chat.run_command("deck share", deck="Secret")).response
    assert not notice.ephemeral
    page = (await chat.bob.click(notice, label="Decklist")).response
    assert page.ephemeral
    assert "Ash Blossom" in get_text(page)
    assert "Ash Blossom" not in get_text(notice)
    assert get_labels(page) == ["Opening hand"]
    assert get_headline((await select_options(chat.bob, page, "Ask", "good")).response) == "33.76%"


async def test_unsharing_ends_old_buttons_and_the_last_deck(chat):
    bob = chat.bob
    notice = (await chat.run_command("deck share", deck="Secret")).response
    page = (await chat.run_command("deck show", by=bob, deck="Secret")).response
    deck_list = (await chat.run_command("deck list", by=bob)).response
    report = (await chat.run_command("odds", by=bob, deck="Secret", want="ash")).response
    await chat.run_command("deck unshare", deck="Secret")
    for message in (notice, page, report):
        for label in get_labels(message):
            assert is_rejected(await bob.click(message, label=label), "not shared"), label
    assert is_rejected(await select_options(bob, page, "Ask", "good"), "not shared")
    assert is_rejected(await select_options(bob, deck_list, "Open a deck", "Secret"), "not shared")
    assert "Blossom" not in get_text(
        (await chat.run_command("odds", by=bob, want="ash", game="yugioh")).response
    )
    assert not await get_suggestions(chat, "odds", "want", "", by=bob)
    await assert_unreachable(chat, bob, chat.channel)


async def test_the_buttons_of_a_public_answer_do_not_open_the_deck(chat):
    message = (await chat.run_command("odds", deck="Secret", want="ash")).response
    for label in get_labels(message):
        assert is_rejected(await chat.bob.click(message, label=label), "not yours"), label


async def test_the_owners_controls_work_for_nobody_else(chat):
    page = await save_deck(chat, "Secret", BRANDED)
    await chat.run_command("deck share", deck="Secret")
    before = await dump_stored_data(chat)
    # Discord shows these controls to the owner alone. Make them public, to see that nothing relies on that.
    chat.env.backend.get_message(chat.channel.id, page.id).flags = 0
    for label in ("New tag", "Add suggested tags", "Decklist"):
        assert is_rejected(await chat.bob.click(page, label=label), "expired")
    assert is_rejected(await select_options(chat.bob, page, "Pick cards", "Raigeki"), "expired")
    assert is_rejected(await chat.bob.click(page, label="Undo overwrite"), "nothing to undo")
    assert await dump_stored_data(chat) == before


async def test_a_server_without_the_bot_cannot_be_shared_with(chat, monkeypatch):
    monkeypatch.setattr(discord.Interaction, "is_user_integration", lambda _: True)
    assert is_rejected(await chat.run_command("deck share", deck="Secret"), "has not added the bot")
