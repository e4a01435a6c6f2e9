import pytest

from bot.cli.demo_server import read_sample
from bot.services import Requester
from tests.discord.chat import get_headline, get_labels, get_text


@pytest.fixture(autouse=True)
async def save_decks(chat):
    await chat.save("Elves", read_sample("Elves"))
    await chat.save("Copy", read_sample("Elves"))


async def click_button(chat, message, label):
    await chat.alice.click(message, label=label)
    return chat.channel.history(viewer=chat.alice)[-1]


async def test_a_button_asks_the_corrected_question_after_a_restart(chat):
    expected = (await chat.run_command("odds", deck="Elves", want="3 lands by turn 3")).response
    error = (await chat.run_command("odds", deck="Elves", want="3 lnads by trun 3")).response
    assert (error.ephemeral, get_labels(error)[0]) == (True, "3 lands by turn 3")
    assert "»" in get_text(error)
    await chat.restart_bot()
    assert get_headline(await click_button(chat, error, "3 lands by turn 3")) == get_headline(expected)


async def test_a_question_longer_than_a_label_is_displayed_in_full(chat):
    prefix = "llanowar elves and elvish mystic and elvish warmaster and imperious perfect and "
    error = (await chat.run_command("odds", deck="Elves", want=prefix + "2 lnads")).response
    assert (get_labels(error)[0], prefix + "2 lands" in get_text(error)) == ("Ask question 1", True)


async def test_a_question_to_save_is_corrected(chat):
    error = (await chat.run_command("deck question", deck="Elves", name="good", want="2 lnads")).response
    await chat.alice.click(error, label="2 lands")
    saved = await chat.bot.deck_service.get(Requester(chat.alice.id), "Elves")
    assert saved.deck.questions["good"] == "2 lands"


AMBIGUOUS = "2 llanowar elves or elvish mystic"
SECOND_READING = "2 (llanowar elves or elvish mystic)"


async def test_odds_shows_both_readings_with_a_button_each(chat):
    expected = get_headline((await chat.run_command("odds", deck="Elves", want=SECOND_READING)).response)
    answer = (await chat.run_command("odds", deck="Elves", want=AMBIGUOUS)).response
    assert " or " in get_headline(answer)
    assert get_headline(await click_button(chat, answer, get_labels(answer)[1])) == expected


async def test_another_command_asks_for_the_reading_first(chat):
    options = {"deck": "Elves", "rows": "turn 1-2"}
    expected = (await chat.run_command("table", want=SECOND_READING, **options)).response
    prompt = (await chat.run_command("table", want=AMBIGUOUS, **options)).response
    assert (prompt.ephemeral, "2 readings" in get_text(prompt), len(get_labels(prompt))) == (True, True, 2)
    assert get_text(await click_button(chat, prompt, get_labels(prompt)[1])) == get_text(expected)


async def test_an_ambiguous_question_is_saved_only_once_a_reading_is_chosen(chat):
    prompt = (await chat.run_command("deck question", deck="Elves", name="pairing", want=AMBIGUOUS)).response
    assert (
        "pairing" not in (await chat.bot.deck_service.get(Requester(chat.alice.id), "Elves")).deck.questions
    )
    await chat.alice.click(prompt, label=get_labels(prompt)[1])
    saved, expected = [
        get_headline((await chat.run_command("odds", deck="Elves", want=want)).response)
        for want in ("pairing", SECOND_READING)
    ]
    assert saved == expected


async def test_both_misspelled_decks_of_a_comparison_are_corrected(chat):
    error = (await chat.run_command("compare", deck="Elvs", other="Cpoy", want="dork")).response
    await chat.restart_bot()
    answer = await click_button(chat, await click_button(chat, error, "Elves"), "Copy")
    assert (answer.flags.ephemeral, "Elves → Copy" in get_text(answer)) == (False, True)


@pytest.mark.parametrize("command", ["show", "tag", "answer", "delete", "undo", "export", "share"])
async def test_a_deck_command_is_retried_with_the_corrected_name(chat, command):
    error = (await chat.run_command(f"deck {command}", deck="Elevs")).response
    text = get_text(await click_button(chat, error, f"/deck {command} Elves"))
    assert ("Elves" in text, "Elevs" in text) == (True, False)


async def test_an_unshared_deck_is_not_offered_to_another_user(chat):
    assert get_labels((await chat.run_command("opening", by=chat.bob, deck="Elvs")).response) == []


async def test_basics_implies_pokemon_without_a_prompt(chat):
    assert "Pokémon" in get_text((await chat.run_command("opening", basics=9)).response)
