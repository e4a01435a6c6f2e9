import pytest

from bot.calculations.dispatch import build_report
from bot.calculations.examples import EXAMPLES
from bot.cards.credits import CREDITS
from bot.models.request import COMMANDS, Context
from tests.discord.chat import get_headline, get_labels, get_menus, get_text


@pytest.mark.parametrize("game", EXAMPLES)
def test_every_example_is_answered_with_nothing_stored(game):
    assert 3 <= len(EXAMPLES[game]) <= 5
    for example in EXAMPLES[game]:
        report = build_report(example.request, Context())
        assert report.chart
        assert report.headline not in (0, 1)


async def test_the_first_page_has_the_commands_the_credits_and_privacy(chat):
    page = (await chat.run_command("help")).response
    assert page.ephemeral
    assert all(
        expected in get_text(page) for expected in (CREDITS, "/privacy", *(f"/{name}" for name in COMMANDS))
    )


async def test_every_topic_has_its_own_page(chat):
    page, headlines = (await chat.run_command("help")).response, set()
    topics = [option["value"] for option in get_menus(page)[0]["options"]]
    for topic in topics:
        await chat.alice.select(page, [topic])
        headlines.add(get_headline(page))
        assert len(get_labels(page)) == len(EXAMPLES.get(topic, ()))
    assert len(headlines) == len(topics) > len(EXAMPLES)


async def test_a_button_runs_its_example_privately(chat):
    page = (await chat.run_command("help")).response
    await chat.alice.select(page, ["yugioh"])
    assert "/odds copies:3 game:yugioh" in get_text(page)
    await chat.restart_bot()
    answers = [(await chat.alice.click(page, label=label)).response for label in get_labels(page)]
    assert all(message.ephemeral and "Share" in get_labels(message) for message in answers)
    assert get_headline(answers[0]) == "33.76%"
