"""Slow handlers and failures. simcord's clock runs during a sleep, so a sleep simulates slow work."""

import asyncio
import logging

import pytest

from bot.ui.errors import INTERNAL_ERROR_MESSAGE
from tests.discord.chat import get_headline, get_text

VALID_OPTIONS, INVALID_OPTIONS = {"copies": 3, "game": "yugioh"}, {"copies": 50, "game": "yugioh"}


@pytest.fixture
def delay_method(monkeypatch):
    """Return a function that delays a method for longer than DEFER_DELAY_SECONDS."""
    monkeypatch.setattr("bot.ui.reply.DEFER_DELAY_SECONDS", 0.01)

    def add_delay(owner, name):
        method = getattr(owner, name)

        async def call_with_delay(*arguments):
            await asyncio.sleep(0.05)
            return await method(*arguments)

        monkeypatch.setattr(owner, name, call_with_delay)

    return add_delay


def patch_to_raise(monkeypatch, owner, name):
    async def raise_error(*_, **__):
        raise RuntimeError("the secret cause")

    monkeypatch.setattr(owner, name, raise_error)


def list_error_records(caplog):
    return [record for record in caplog.records if record.levelno >= logging.ERROR]


async def test_a_user_error_is_private_and_shows_an_example(chat):
    error_message = (await chat.run_command("odds", **INVALID_OPTIONS)).response
    assert (error_message.ephemeral, error_message.attachments, error_message.components) == (True, [], [])
    assert "only 40" in get_text(error_message)
    assert error_message.embeds[0].fields[0].name == "For example, in /odds"


@pytest.mark.parametrize("private", [False, True])
async def test_a_slow_database_defers_the_answer(chat, delay_method, private):
    delay_method(chat.bot.store.preferences, "get")
    result = await chat.run_command("odds", **VALID_OPTIONS, private=private)
    assert (chat.deferred, result.response.ephemeral, result.followups) == (True, private, [])
    assert (get_headline(result.response), len(result.response.attachments)) == ("33.76%", 1)


async def test_a_user_error_after_a_public_deferral_stays_private(chat, delay_method):
    delay_method(chat.bot.workers, "run")
    result = await chat.run_command("odds", **INVALID_OPTIONS)
    assert get_text(result.response) == "Replied privately."
    assert [("only 40" in get_text(followup), followup.ephemeral) for followup in result.followups] == [
        (True, True)
    ]


async def test_a_user_error_after_a_private_deferral_replaces_the_placeholder(chat, delay_method):
    delay_method(chat.bot.workers, "run")
    result = await chat.run_command("odds", **INVALID_OPTIONS, private=True)
    assert ("only 40" in get_text(result.response), result.followups) == (True, [])


async def test_slow_clicks_still_edit_for_the_author_and_copy_for_others(chat, delay_method):
    message = (await chat.run_command("odds", **VALID_OPTIONS)).response
    delay_method(chat.bot.store.buttons, "get")
    [copy] = (await chat.bob.click(message, label="One copy fewer")).followups
    assert (copy.ephemeral, get_headline(copy), get_headline(message)) == (True, "23.72%", "33.76%")
    await chat.alice.click(message, label="Going second")
    assert (chat.deferred, get_headline(message)) == (True, "39.43%")


async def test_a_modal_that_is_too_late_to_open_says_so(chat, delay_method):
    await chat.save("Mine", "// Game: yugioh\n3 Ash\n37 Filler")
    message = (await chat.run_command("compare", deck="Mine", want="ash", swap="-1 ash, +1 filler")).response
    delay_method(chat.bot.store.buttons, "get")
    [notice] = (await chat.alice.click(message, label="Save swapped list")).followups
    assert (notice.ephemeral, "try again" in notice.content) == (True, True)


async def test_an_internal_error_gets_an_error_message_and_a_log_entry(chat, monkeypatch, caplog):
    chat.errors_expected = True
    message = (await chat.run_command("odds", **VALID_OPTIONS)).response
    patch_to_raise(monkeypatch, chat.bot.workers, "run")
    for result in (
        await chat.run_command("odds", **VALID_OPTIONS),
        await chat.alice.click(message, label="Details"),
    ):
        assert (result.response.ephemeral, get_text(result.response)) == (True, INTERNAL_ERROR_MESSAGE)
    assert (len(list_error_records(caplog)), get_headline(message)) == (2, "33.76%")


async def test_an_internal_error_in_autocomplete_is_answered_with_no_suggestions(chat, monkeypatch, caplog):
    chat.errors_expected = True
    patch_to_raise(monkeypatch, chat.bot.deck_service, "complete_deck_name")
    assert await chat.alice.autocomplete(chat.channel, "odds", "deck", "") == []
    assert all(interaction.responded for interaction in chat.env.backend.interactions.values())
    assert len(list_error_records(caplog)) == 1


async def test_an_expired_interaction_is_dropped_without_an_error_log(chat, caplog):
    chat.errors_expected = True
    chat.env.inject_error("POST", "/interactions/*", status=404, code=10062)
    assert not (await chat.run_command("odds", **VALID_OPTIONS)).acknowledged
    assert not list_error_records(caplog)
    assert not chat.env.errors


async def test_when_discord_fails_the_user_is_told_if_that_is_possible(chat, caplog):
    chat.errors_expected = True
    chat.env.inject_error("POST", "/interactions/*", times=3)
    assert not (await chat.run_command("odds", **VALID_OPTIONS)).acknowledged
    assert get_text((await chat.run_command("odds", **VALID_OPTIONS)).response) == INTERNAL_ERROR_MESSAGE
    assert not list_error_records(caplog)
    assert not chat.env.errors


async def test_an_error_message_stays_private_when_a_deferred_answer_is_rejected(chat, delay_method):
    delay_method(chat.bot.workers, "run")
    chat.env.inject_error("PATCH", "/webhooks/*")
    result = await chat.run_command("odds", **VALID_OPTIONS)
    assert [(get_text(followup), followup.ephemeral) for followup in result.followups] == [
        (INTERNAL_ERROR_MESSAGE, True)
    ]


async def test_a_button_that_this_version_lacks_has_expired(chat, monkeypatch):
    message = (await chat.run_command("odds", **VALID_OPTIONS)).response
    monkeypatch.setattr("bot.ui.routes.CONTROL_HANDLERS", {})
    assert "expired" in get_text((await chat.alice.click(message, label="CSV")).response)


async def test_a_command_that_this_version_lacks_says_to_reload(chat):
    chat.errors_expected = True
    chat.bot.tree.remove_command("odds")
    assert "Reload" in get_text((await chat.run_command("odds", **VALID_OPTIONS)).response)
