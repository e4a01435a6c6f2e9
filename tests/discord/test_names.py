"""Every autocomplete, and the correction buttons under an ambiguous name."""

import pytest
from discord import app_commands

from tests.discord.chat import get_headline, get_labels, get_text
from tests.discord.decks.helpers import get_suggestions

DRAGONS = """// Game: yugioh
3 Dragon, the Red #fire
2 Dragon and Knight
35 Filler
Sideboard
2 Dragon Spare"""


async def test_every_autocomplete_serves_the_owner_and_tells_others_nothing(chat):
    await chat.save("Dragons", DRAGONS)
    await chat.run_command("deck question", deck="Dragons", name="dragon pair", want="2 fire")
    await chat.run_command("deck plan", deck="Dragons", name="dragon plan", swap="-1 filler, +1 spare")
    prefixes = {"deck": "dra", "other": "dra", "tag": "fir", "name": "dra", "type": "mon"}
    commands = [
        command for command in chat.bot.tree.walk_commands() if isinstance(command, app_commands.Command)
    ]
    options = [(c.qualified_name, p.name) for c in commands for p in c.parameters if p.autocomplete]
    assert len(options) > 40
    for command, option in options:
        text, other_options = prefixes.get(option, "dra"), {} if option == "deck" else {"deck": "Dragons"}
        assert set(await get_suggestions(chat, command, option, text, **other_options)) - {text}, (
            command,
            option,
        )
        assert set(await get_suggestions(chat, command, option, text, by=chat.bob, **other_options)) <= {text}


@pytest.mark.parametrize(
    ("command", "option", "partial_text", "suffix"),
    [
        ("compare", "swap", "-1 filler, +1 spa", ""),
        ("compare", "swap", "-1 red", ", +1 filler"),
        ("opening", "hand", "4 filler, red", ""),
        ("odds", "gone", "1 red", ""),
        ("tune", "vary", "red", " 1-3"),
    ],
)
async def test_a_suggested_name_is_understood(chat, command, option, partial_text, suffix):
    await chat.save("Dragons", DRAGONS.replace("yugioh", "one-piece").replace("35 Filler", "45 Filler"))
    _, completion = await get_suggestions(chat, command, option, partial_text, deck="Dragons")
    assert "Dragon" in completion
    message = (await chat.run_command(command, want="fire", **{option: completion + suffix})).response
    assert not message.ephemeral, get_text(message)


@pytest.mark.parametrize("private", [False, True])
async def test_a_name_that_fits_several_is_chosen_with_one_click(chat, private):
    await chat.save("Dragons", DRAGONS)
    prompt = (await chat.run_command("odds", want="dragon or no filler", private=private)).response
    assert (prompt.ephemeral, get_labels(prompt)) == (True, ["Dragon, the Red", "Dragon and Knight"])
    await chat.restart_bot()
    [message] = (await chat.alice.click(prompt, label="Dragon and Knight")).followups
    assert (get_headline(message), message.ephemeral, get_labels(prompt)) == ("23.72%", private, [])


async def test_a_typo_is_corrected_with_one_click(chat):
    prompt = (await chat.run_command("odds", game="yugioh", cards="3 droll", want="drool")).response
    [message] = (await chat.alice.click(prompt, label="droll")).followups
    assert get_headline(message) == "33.76%"


async def test_a_repeated_word_is_corrected_at_the_unresolved_occurrence(chat):
    await chat.save("Dragons", DRAGONS)
    prompt = (await chat.run_command("odds", want="dragon and knight or Dragon")).response
    [message] = (await chat.alice.click(prompt, label="Dragon, the Red")).followups
    assert get_headline(message) == "50.66%"  # 1 - C(35, 5) / C(40, 5)
