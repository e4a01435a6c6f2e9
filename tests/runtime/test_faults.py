"""Injected failures that a single bot process must survive in sequence."""

import asyncio
import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest
import pytest_asyncio

from tests import loopback_payloads as payloads
from tests.bot_process import find_free_port, run_bot_process
from tests.heavy import build_heavy_table
from tests.loopback import GUILD, TOKEN, Loopback
from tests.loopback_exchange import wait_until
from tests.runtime.steps import (
    BURN,
    assert_still_serving,
    has_chart,
    is_save_confirmed,
    run_bolt_odds,
    run_simple_command,
    save_deck,
    suspend_workers,
    wait_until_deferred,
)

pytestmark = [
    pytest.mark.asyncio(loop_scope="module"),
    pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals, limits and /proc"),
]


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def discord():
    async with Loopback() as discord:
        yield discord


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def bot(discord, tmp_path_factory):
    settings = {
        "DRAWODDS_HEALTH_PORT": find_free_port(),
        "DRAWODDS_LOG_LEVEL": "debug",
        "DRAWODDS_CARDS_AUTO_UPDATE": "true",
    }
    async with run_bot_process(discord, tmp_path_factory.mktemp("bot"), **settings) as bot:
        await bot.wait_for_event("card update failed")  # The loopback answers every card service with 503.
        yield bot


@pytest_asyncio.fixture(autouse=True, loop_scope="module")
async def assert_serving_without_leaks(discord, bot):
    yield
    await assert_still_serving(discord)
    assert all(json.loads(line)["event"] for line in bot.log)
    for secret in (TOKEN, "interaction-token", "Secret Tech"):
        assert secret not in "\n".join(bot.log + bot.output)


async def test_decks_work_by_name_while_card_providers_are_down(discord, bot):
    assert discord.unmatched_requests
    assert await is_save_confirmed(await save_deck(discord, "No facts"))
    assert "39.95%" in (await run_bolt_odds(discord, "No facts")).text


async def test_a_worker_killed_mid_question(discord, bot):
    with suspend_workers(bot) as workers:
        exchange = await run_simple_command(discord)
        await wait_until_deferred(exchange)
        for worker in workers:
            worker.kill()
    await exchange.wait_for_text("interrupted")
    await assert_still_serving(discord)
    await wait_until(lambda: len(bot.list_children()) == len(workers))


async def test_a_dropped_gateway_is_resumed_and_what_it_missed_is_answered(discord):
    await discord.drop_gateway()
    missed = await run_simple_command(discord)
    await missed.wait_for_text("33.76%")
    assert discord.resumes
    assert len(discord.identifies) == 1


async def test_rate_limits_and_server_errors_are_retried_with_the_chart(discord):
    discord.failures.extend([500, 429, 429])
    exchange = await (await run_simple_command(discord)).wait_for_text("33.76%")
    assert not discord.failures
    assert has_chart(exchange)
    assert len(exchange.messages) == 1


async def test_a_save_persists_after_its_interaction_expires(discord):
    exchange = await save_deck(discord, "Too late", expired=True)
    await wait_until(lambda: exchange.attempts)
    await wait_until_saved(discord, "Too late")
    assert not exchange.messages


async def wait_until_saved(discord, name):
    for _ in range(50):
        if "39.95%" in (await run_bolt_odds(discord, name)).text:
            return
        await asyncio.sleep(0.2)
    pytest.fail(f"{name} was not saved")


async def test_a_locked_database_refuses_saves_but_still_answers(discord, bot):
    assert await is_save_confirmed(await save_deck(discord, "Before the lock"))
    with closing(
        sqlite3.connect(Path(bot.settings["DRAWODDS_DATA_DIR"], "drawodds.db"), timeout=60)
    ) as connection:
        connection.execute("BEGIN IMMEDIATE")
        refused = await save_deck(discord, "Locked out")
        assert "39.95%" in (await run_bolt_odds(discord, "Before the lock")).text
        await refused.wait_for_text("database is busy")
    assert "Locked out" not in (await discord.run_command("deck list")).text
    assert await is_save_confirmed(await save_deck(discord, "Locked out"))


async def test_a_full_disk_refuses_saves_and_loses_nothing(discord, bot):
    assert await is_save_confirmed(await save_deck(discord, "Roomy"))
    process = psutil.Process(bot.process.pid)
    original_limits = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (0, original_limits[1]))  # Every write to a file now fails.
    try:
        await (await save_deck(discord, "Roomy", "1 Lightning Bolt\n59 Mountain")).wait_for_text(
            "disk is full"
        )
        assert "39.95%" in (await run_bolt_odds(discord, "Roomy")).text
    finally:
        process.rlimit(psutil.RLIMIT_FSIZE, original_limits)
    assert "39.95%" in (await run_bolt_odds(discord, "Roomy")).text
    assert await is_save_confirmed(await save_deck(discord, "Roomy again"))


async def test_concurrent_saves_of_one_name_leave_one_complete_deck(discord):
    first = await save_deck(discord, "Twin", BURN, user=2)
    second = await save_deck(discord, "TWIN", "1 Lightning Bolt\n59 Island", user=2)
    assert await is_save_confirmed(first) and await is_save_confirmed(second)
    assert (await discord.run_command("deck list", user=2)).messages[0]["embeds"]
    suggestions = await discord.run_command("odds", deck="tw", focused="deck", user=2)
    assert len(suggestions.messages[0]["choices"]) == 1
    answer = (await run_bolt_odds(discord, "twin", user=2)).text
    assert "39.95%" in answer or "11.67%" in answer


async def test_others_are_answered_while_a_question_runs_past_the_work_limit(discord):
    slow_exchange = await discord.send("table", user=3, **build_heavy_table())
    for user in range(10, 15):
        await (await run_simple_command(discord, user=user)).wait_for_text("33.76%")
    assert not slow_exchange.messages
    assert not (await slow_exchange.wait_for_answer()).files, "The question is no longer heavy enough."
    await slow_exchange.wait_for_text("too much work")


async def test_a_server_that_removes_the_bot_loses_its_shares_but_not_in_an_outage(discord, bot):
    await discord.dispatch_event("GUILD_CREATE", payloads.build_guild(GUILD))
    assert await is_save_confirmed(await save_deck(discord, "Team deck", user=4))
    await discord.run_command("deck share", deck="Team deck", user=4)
    await discord.dispatch_event("GUILD_DELETE", {"id": str(GUILD), "unavailable": True})
    assert "39.95%" in (await run_bolt_odds(discord, "Team deck", user=5)).text
    await discord.dispatch_event("GUILD_DELETE", {"id": str(GUILD)})
    await bot.wait_for_event("servers forgotten")
    assert "39.95%" not in (await run_bolt_odds(discord, "Team deck", user=5)).text
    assert "39.95%" in (await run_bolt_odds(discord, "Team deck", user=4)).text


async def test_health_and_metrics(discord, bot):
    await assert_still_serving(discord)
    await bot.wait_for_event("command handled")
    status, text = await bot.get("/health")
    assert (status, json.loads(text)) == (200, {"gateway": True, "workers": True, "database": True})
    _, metrics = await bot.get("/metrics")
    assert 'drawodds_command_seconds_count{command="odds"}' in metrics
    assert "drawodds_workers_ready" in metrics
    [listener] = [
        connection
        for connection in psutil.Process(bot.process.pid).net_connections()
        if connection.status == "LISTEN"
    ]
    assert listener.laddr.ip == "127.0.0.1"


async def test_the_bot_requests_no_privileged_intent_and_supports_both_install_types(discord, bot):
    assert discord.identifies[0]["intents"] == 1
    [commands] = discord.registrations
    assert {"odds", "table", "opening", "deck", "help"} <= {command["name"] for command in commands}
    assert all(command["integration_types"] == [0, 1] for command in commands)
    assert all(f"client_id={payloads.APPLICATION_ID}" in line for line in bot.output)
    assert len(bot.output) == 2


async def test_only_the_workers_load_matplotlib(discord, bot):
    await assert_still_serving(discord)

    def has_matplotlib(process):
        return any("matplotlib" in region.path for region in process.memory_maps())

    assert not has_matplotlib(psutil.Process(bot.process.pid))
    assert any(map(has_matplotlib, bot.list_children()))
