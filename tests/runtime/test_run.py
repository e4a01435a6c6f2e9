"""Startup, shutdown and restart of the bot process."""

import asyncio
import csv
import gzip
import re
import sys
from math import comb

import pytest

from tests.bot_process import find_free_port, has_ended, run_bot_process
from tests.cards.mock_providers import MockProviders, make_pokemon_card
from tests.loopback import Loopback
from tests.loopback_exchange import Upload, wait_until
from tests.runtime.steps import (
    BURN,
    has_chart,
    is_save_confirmed,
    run_bolt_odds,
    run_simple_command,
    save_deck,
    suspend_workers,
    wait_until_deferred,
)

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses Unix signals")

SINGLE_WORKER = {"DRAWODDS_WORKERS": 1}


@pytest.fixture
async def discord():
    async with Loopback() as discord:
        yield discord


@pytest.mark.parametrize(("token", "expected_text"), [("", "is not set"), ("a-wrong-token", "rejected")])
async def test_a_missing_or_rejected_token_is_one_line(discord, tmp_path, token, expected_text):
    async with run_bot_process(discord, tmp_path, wait=False, DISCORD_TOKEN=token) as bot:
        assert await bot.wait_for_exit() == 2
    [line] = bot.log
    assert "DISCORD_TOKEN" in line and expected_text in line
    assert "a-wrong-token" not in line


async def test_an_unreachable_database_exits_with_status_1_without_logging_its_password(discord, tmp_path):
    url = f"postgresql://odds:hunter2@/odds?host={tmp_path}"  # A directory without a server socket.
    async with run_bot_process(discord, tmp_path, wait=False, DRAWODDS_DATABASE_URL=url) as bot:
        assert await bot.wait_for_exit() == 1
    assert bot.list_events("database unavailable")
    assert "hunter2" not in "\n".join(bot.log)


async def run_odds_across_restart(discord, directory, upload, want):
    async with run_bot_process(discord, directory, **SINGLE_WORKER) as bot:
        assert await is_save_confirmed(
            await discord.send("deck save", name="Mine", file=upload, game="magic")
        )
        before = await discord.run_command("odds", deck="Mine", want=want)
        bot.process.terminate()
        assert await bot.wait_for_exit() == 0
    async with run_bot_process(discord, directory, **SINGLE_WORKER):
        after = await discord.run_command("odds", deck="mine", want=want)
        pressed = await (await discord.press_button(before, "CSV")).wait_for_answer()
    assert has_chart(after)
    assert any(name.endswith(".csv") for name in pressed.files)
    assert len(discord.registrations) == 1
    return after.text


async def test_a_saved_list_and_its_buttons_persist_across_a_restart(discord, tmp_path):
    upload = Upload("burn.txt", BURN.encode())
    assert "39.95%" in await run_odds_across_restart(discord, tmp_path, upload, "lightning bolt")


async def test_a_real_list_persists_across_a_restart(discord, tmp_path, shared):
    upload = Upload("arena_companion.txt", (shared / "decklists/mtg/arena_companion.txt").read_bytes())
    assert "31.18%" in await run_odds_across_restart(discord, tmp_path, upload, "doom foretold")


async def test_sigterm_finishes_the_replies_in_flight_and_leaves_no_worker(discord, tmp_path):
    async with run_bot_process(discord, tmp_path, **SINGLE_WORKER) as bot:
        earlier = await (await run_simple_command(discord)).wait_for_answer()
        with suspend_workers(bot) as workers:
            command, press = (
                await run_simple_command(discord, user=2),
                await discord.press_button(earlier, "CSV"),
            )
            await wait_until_deferred(command)
            await wait_until_deferred(press)
            for process in (bot.process, *workers):  # As systemd does.
                process.terminate()
            await wait_until(lambda: discord.close_codes)
        assert await bot.wait_for_exit() == 0
    assert "33.76%" in command.text and has_chart(command)
    assert press.files
    assert discord.close_codes == [1000]
    assert all(map(has_ended, workers))


async def test_kill_9_during_saves_loses_none_that_was_confirmed(discord, tmp_path):
    async with run_bot_process(discord, tmp_path, **SINGLE_WORKER) as bot:
        workers = bot.list_children()
        saves = {user: await save_deck(discord, "Burn", user=user) for user in range(1, 61)}
        await asyncio.gather(*(saves[user].wait_for_answer() for user in range(1, 6)))
        bot.process.kill()
        await wait_until(lambda: all(map(has_ended, workers)))
    confirmed = [
        user for user, exchange in saves.items() if exchange.messages and await is_save_confirmed(exchange)
    ]
    assert len(confirmed) >= 5
    async with run_bot_process(discord, tmp_path, **SINGLE_WORKER):
        for user in confirmed:
            assert "39.95%" in (await run_bolt_odds(discord, "Burn", user=user)).text
        assert await is_save_confirmed(await save_deck(discord, "Burn", user=60))


async def test_a_server_that_removed_the_bot_while_it_was_offline_is_forgotten(discord, tmp_path):
    retained_guild, removed_guild, never_joined = 1 << 30, 2 << 30, 3 << 30
    discord.guilds = {retained_guild, removed_guild}
    async with run_bot_process(discord, tmp_path, **SINGLE_WORKER):
        assert await is_save_confirmed(await save_deck(discord, "Team deck"))
        for guild in (retained_guild, removed_guild, never_joined):
            await discord.run_command("deck share", deck="Team deck", guild=guild)
    discord.guilds = {retained_guild}
    async with run_bot_process(discord, tmp_path, **SINGLE_WORKER) as bot:
        await bot.wait_for_event("servers forgotten")
        for guild in (retained_guild, removed_guild, never_joined):
            answer = await run_bolt_odds(discord, "Team deck", user=2, guild=guild)
            assert ("39.95%" in answer.text) == (guild != removed_guild)


async def wait_for_card_facts(bot):
    await wait_until(
        lambda: len(bot.list_events("card facts updated") + bot.list_events("card update failed")) >= 3
    )
    assert not bot.list_events("card update failed")
    assert len({event["family"] for event in bot.list_events("card facts updated")}) == 3


async def test_every_dependency_loads(discord, tmp_path):
    """.ci/lowest-versions runs this against the lowest declared version of each dependency."""
    with MockProviders() as mirror:
        settings = {"DRAWODDS_CARDS_AUTO_UPDATE": "true", "DRAWODDS_CARDS_MIRROR": mirror.url}
        async with run_bot_process(
            discord, tmp_path, DRAWODDS_HEALTH_PORT=find_free_port(), **settings
        ) as bot:
            assert await is_save_confirmed(await save_deck(discord, "Burn"))
            answer = await run_bolt_odds(discord, "Burn")
            assert "39.95%" in answer.text and has_chart(answer)
            assert (await (await discord.press_button(answer, "PDF")).wait_for_answer()).files
            assert (
                "Lightning Bolt"
                in (await discord.run_command("odds", deck="Burn", want="lightning blot")).text
            )
            assert [(await bot.get(path))[0] for path in ("/health", "/metrics")] == [200, 200]
            await wait_for_card_facts(bot)


def publish_pokemon_cards(mirror, rows):
    """Serve `rows`, which have the columns of ../shared/cards/ptcg.tsv.gz, in TCGdex's format."""
    mirror.pokemon, mirror.sets, mirror.page_size = [], {}, 1000
    for row in rows:
        category, subtype = row["supertype"].replace("é", "e"), row["subtypes"]
        if category == "Pokemon":
            stage = re.search("Basic|Stage [12]|VMAX|VSTAR|V-UNION", subtype)[0].replace(" ", "")
            fields = {"stage": stage, "evolveFrom": row["evolves_from"] or None}
        elif category == "Trainer":
            fields = {"trainerType": re.search("Item|Supporter|Stadium|Tool", subtype)[0]}
        else:
            fields = {"energyType": "Special" if "Special" in subtype else "Normal"}
        card = make_pokemon_card(row["name"], row["tcgdex_id"], category, **fields)
        mirror.pokemon.append(card)
        mirror.sets[card["set"]["id"]] = {
            "serie": {"id": "sv"},
            "abbreviation": {"official": row["set_code"]},
        }


async def assert_opening_has_12_basics_after_restart(discord, data_directory, decklist, card_rows):
    with MockProviders() as mirror:
        publish_pokemon_cards(mirror, card_rows)
        settings = SINGLE_WORKER | {"DRAWODDS_CARDS_AUTO_UPDATE": "true", "DRAWODDS_CARDS_MIRROR": mirror.url}
        async with run_bot_process(discord, data_directory, **settings) as bot:
            await wait_for_card_facts(bot)
            upload = Upload("deck.txt", decklist.encode())
            assert await is_save_confirmed(await discord.send("deck save", name="League", file=upload))
            bot.process.terminate()
            assert await bot.wait_for_exit() == 0
        request_count = len(mirror.requests)
        async with run_bot_process(discord, data_directory, **settings):
            answer = await discord.run_command("opening", deck="League")
        assert len(mirror.requests) == request_count
    assert re.search(r"\b12\sBasic", answer.text), answer.text
    one_basic_probability = 12 * comb(48, 6) / (comb(60, 7) - comb(48, 7))  # Given at least one.
    assert f"{one_basic_probability:.2%}" in answer.text
    assert has_chart(answer)


async def test_a_new_installation_answers_for_a_real_pokemon_list(discord, tmp_path, shared):
    decklist = (shared / "decklists/ptcg/live_charizard.txt").read_text("utf-8")
    printings = set(re.findall(r" ([A-Z]{3}) (\d+)", decklist))
    with gzip.open(shared / "cards/ptcg.tsv.gz", "rt", encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    names = {row["name"] for row in rows if (row["set_code"], row["number"]) in printings}
    set_codes = {set_code for set_code, _ in printings}
    rows = [row for row in rows if row["name"] in names and row["set_code"] in set_codes and row["tcgdex_id"]]
    await assert_opening_has_12_basics_after_restart(discord, tmp_path, decklist, rows)


async def test_a_new_installation_answers_for_a_synthetic_pokemon_list(discord, tmp_path):
    cards = [
        *((4, name, "Pokémon", "Basic", "") for name in ("Emberkit", "Puddlepup", "Mossling")),
        (4, "Embercat", "Pokémon", "Stage 1", "Emberkit"),
        (4, "Field Guide", "Trainer", "Item", ""),
        (40, "Fire Energy", "Energy", "Basic", ""),
    ]
    columns = ("copies", "name", "supertype", "subtypes", "evolves_from")
    rows = [
        dict(zip(columns, card, strict=True), set_code="SVI", number=number, tcgdex_id=f"sv01-{number:03}")
        for number, card in enumerate(cards, 1)
    ]
    decklist = "\n".join("{copies} {name} {set_code} {number}".format(**row) for row in rows)
    await assert_opening_has_12_basics_after_restart(discord, tmp_path, decklist, rows)
