"""Replies with cards played, and their buttons."""

import pytest

from bot.games.play.question import Budget
from tests.discord.chat import get_headline, get_labels, get_text

DECK = "4 Ralts MEG 58\n4 Kirlia MEG 59\n6 Tauros MEW 128\n4 Nest Ball SVI 181\n42 Potion SVI 188\n"


@pytest.fixture
def installed_facts(settings, real_facts_directory):
    settings.cards_dir.symlink_to(real_facts_directory)


@pytest.mark.usefixtures("installed_facts")
async def test_a_reply_has_both_figures_and_a_button_for_draws_alone(chat):
    await chat.save("Ralts", DECK)
    message = (await chat.run_command("odds", deck="Ralts", want="ralts in play by turn 1")).response
    assert get_headline(message).startswith("76.")
    assert "57.37%" in get_text(message)
    assert "Played: Nest Ball" in get_text(message)
    draws_only = (await chat.alice.click(message, label="By draws alone")).response
    assert get_headline(draws_only) == "57.37%"
    assert "Play the cards" in get_labels(draws_only)


@pytest.mark.usefixtures("installed_facts")
async def test_an_estimate_has_details(chat, monkeypatch):
    budget = Budget(solver_steps=0, simulation_work=20_000)
    monkeypatch.setattr("bot.calculations.scenario.playing._scale_budget", lambda share: budget)
    await chat.save("Ralts", DECK)
    message = (await chat.run_command("odds", deck="Ralts", want="kirlia in play")).response
    assert get_headline(message).startswith("≈ ")
    details = (await chat.alice.click(message, label="Details")).response
    assert "Points lost without each card" in get_text(details)


@pytest.mark.usefixtures("installed_facts")
async def test_opening_has_a_button_for_the_evolution_lines(chat):
    await chat.save("Ralts", DECK)
    message = (await chat.run_command("opening", deck="Ralts")).response
    lines = (await chat.alice.click(message, label="Evolution lines")).response
    assert "Kirlia in play by turn 2" in get_text(lines)
