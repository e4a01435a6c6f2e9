import asyncio
import os
import re
import signal
import subprocess
import sys
from dataclasses import replace
from urllib.request import ProxyHandler, build_opener

import pytest

from bot.cli import main
from bot.cli.demo_cards import DemoCatalog
from bot.cli.demo_server import FIRST_QUESTION, SAMPLES, read_sample, start_demo
from bot.decks.read import read_decklist
from bot.decks.resolve import resolve_deck
from bot.errors import UserError
from bot.games.play.card_effects import partition_card_names
from tests.calculations.helpers import get_probability
from tests.cards.mock_providers import MockProviders
from tests.discord.chat import get_text
from tests.discord.decks.helpers import find_menu, select_options


async def test_the_demo_answers_with_real_workers(tmp_path):
    async with start_demo() as (_, channel, user, _):
        message = (await user.slash(channel, "odds", **FIRST_QUESTION)).response
        assert ("Swordsoul" in get_text(message), len(message.attachments)) == (True, 1)
    assert not (tmp_path / "data").exists()


async def test_a_rerendered_menu_gets_a_new_component_id():
    async with start_demo() as (_, channel, user, _):
        page = (await user.slash(channel, "deck tag", deck="Swordsoul")).response
        first_id = find_menu(page, "“starter”")["id"]
        await select_options(user, page, "Pick a tag", "Tag: brick")
        assert find_menu(page, "“brick”")["id"] not in (0, first_id)


def test_the_command_serves_its_page_on_loopback_and_leaves_nothing(tmp_path):
    command = [sys.executable, "-c", "import sys, bot.cli; sys.exit(bot.cli.main(['demo']))"]
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            [address] = re.findall(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())
            with build_opener(ProxyHandler({})).open(address, timeout=10) as page:
                assert b"<html" in page.read()
            assert list(tmp_path.glob("drawodds-demo-*"))
        finally:
            process.send_signal(signal.SIGINT)
    assert (process.returncode, list(tmp_path.iterdir())) == (0, [])


def test_without_the_extra_it_says_how_to_install_it(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "simcord", None)
    assert main(["demo"]) == 2
    assert "pip install '.[demo]'" in capsys.readouterr().err


@pytest.fixture
def demo_catalog(tmp_path):
    return DemoCatalog(tmp_path / "cards", tmp_path / "samples")


def load_deck(text, catalog):
    return resolve_deck(read_decklist(text, catalog), "Deck", catalog)


@pytest.mark.parametrize(
    ("name", "attribute", "cards"),
    [
        ("Elves", "1 drop", "llanowar or mystic"),
        ("Boros", "fetch", "arid mesa"),
        ("Swordsoul", "level 4 wyrm", "mo ye or taia"),
        ("Gardevoir", "stage 2", "gardevoir ex"),
    ],
)
def test_sample_decks_have_attributes_offline(demo_catalog, name, attribute, cards):
    deck = load_deck(read_sample(name), demo_catalog)
    assert (deck.problems, all(card.details for card in deck.cards)) == ((), True)
    assert get_probability(deck, want=attribute) == get_probability(deck, want=cards)


@pytest.mark.parametrize("name", SAMPLES)
def test_sample_rules_text_is_playable(demo_catalog, name):
    deck = load_deck(read_sample(name), demo_catalog)
    played, unplayed = partition_card_names(deck.main, deck.game, {})
    assert (bool(played), list(unplayed)) == (True, [])


def test_a_ydk_without_facts_says_that_its_names_are_unknown(demo_catalog):
    deck = load_deck("#main\n" + "".join(f"{14558127 + index // 2}\n" for index in range(40)), demo_catalog)
    assert deck.problem_messages[0].startswith("The names of 20 cards are not known yet")
    with pytest.raises(UserError, match="The names of 20 cards are not known yet in Deck"):
        get_probability(deck, want="ash")


async def test_downloaded_facts_are_used_and_a_failed_download_is_silent(settings, caplog, capfd):
    with MockProviders() as providers:
        providers.faults["/scryfall"] = lambda _: (404, b"{}")
        settings = replace(settings, cards_auto_update=True, cards_mirror=providers.url)
        async with start_demo(settings) as (env, channel, user, _):
            async with asyncio.timeout(60):
                while not env.bot.catalog.has_game("pokemon"):  # noqa: ASYNC110
                    await asyncio.sleep(0.1)
            assert env.bot.catalog.find_by_passcode(100).name == "Imp 1"
            message = (await user.slash(channel, "odds", deck="Elves", want="1 drop")).response
            assert (message.ephemeral, env.bot.catalog.has_game("magic")) == (False, False)
    assert (capfd.readouterr().err, [record for record in caplog.records if record.levelno > 20]) == ("", [])
    assert not settings.default_database_file.exists()
