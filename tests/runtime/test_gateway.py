"""Reconnect limits, guild reconciliation and command registration, with the client in this process."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest
import yarl
from discord import LoginFailure
from discord.gateway import DiscordWebSocket
from discord.http import Route

from bot.config import load_settings
from bot.runtime import gateway
from bot.storage.store import Store
from bot.ui.client import DrawOdds
from bot.workers.pool import WorkerPool
from tests import loopback_payloads as payloads
from tests.bot_process import run_bot_process
from tests.loopback import TOKEN, Loopback
from tests.loopback_exchange import wait_until

IDENTIFY, RESUME = 2, 6
DAY_SECONDS = 86_400


@pytest.fixture
async def discord(monkeypatch):
    async with Loopback() as discord:
        monkeypatch.setattr(Route, "BASE", discord.api_url)
        monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(discord.gateway_url))
        yield discord


@pytest.fixture
def start_client(discord, catalog, monkeypatch):
    """Return a context manager that yields a client and its connection task, with no retry delays."""
    monkeypatch.setattr(gateway, "RETRY_SECONDS", 0.01)
    monkeypatch.setattr(DrawOdds, "before_identify_hook", lambda *_, **__: asyncio.sleep(0))

    @asynccontextmanager
    async def start(**overrides):
        settings = replace(load_settings(), **overrides)
        store = await Store.open(settings.database_url)
        async with DrawOdds(settings, store, catalog, WorkerPool(1)) as bot:
            await bot.login(TOKEN)
            task = asyncio.create_task(gateway.connect_within_quota(bot, use_default_gateway=True))
            try:
                yield bot, task
            finally:
                while task.cancel():
                    await asyncio.wait([task], timeout=0.1)
        await store.close()

    return start


@pytest.mark.parametrize("abort_opcodes", [{IDENTIFY}, {IDENTIFY, RESUME}])
async def test_identifies_without_ready_are_limited(discord, start_client, abort_opcodes):
    discord.abort_opcodes = abort_opcodes
    async with start_client() as (_, task):
        with pytest.raises(gateway.IdentifyLimitError):
            await asyncio.wait_for(task, 60)
    assert discord.aborted_opcodes == [IDENTIFY] * 5


async def test_the_process_exits_with_status_3_at_the_identify_limit(discord, tmp_path):
    discord.abort_opcodes = {IDENTIFY}
    async with run_bot_process(discord, tmp_path, wait=False, DRAWODDS_WORKERS=1) as bot:
        assert await bot.wait_for_exit() == 3
    assert "No READY after 5" in bot.list_events("gateway refused the session")[0]["reason"]


async def test_ready_resets_the_identify_count(discord, start_client):
    async with start_client() as (_, task):
        for expected_count in range(1, 9):
            await wait_until(lambda count=expected_count: len(discord.identifies) == count or task.done())
            await discord.invalidate_session()
        assert not task.done()


async def test_an_outage_that_costs_no_identifies_does_not_stop_the_bot(discord, start_client):
    async with start_client() as (bot, task):
        await wait_until(lambda: bot.connected)
        discord.is_gateway_down = True
        await discord.drop_gateway()
        await wait_until(lambda: discord.connection_count > 12 or task.done())
        discord.is_gateway_down, discord.abort_opcodes = False, {RESUME}
        await wait_until(lambda: len(discord.aborted_opcodes) > 12 or task.done())
        discord.abort_opcodes = set()
        await wait_until(lambda: discord.resumes or task.done())
        assert not task.done()
    assert len(discord.identifies) == 1


async def test_a_revoked_token_is_detected_without_its_close_code(discord, start_client):
    async with start_client() as (bot, task):
        await wait_until(lambda: bot.connected)
        discord.token, discord.abort_opcodes = "another token", {IDENTIFY, RESUME}
        await discord.drop_gateway()
        with pytest.raises(LoginFailure):
            await asyncio.wait_for(task, 60)


@pytest.mark.parametrize("shard_count", [1, 6, 16, 100])
def test_immediate_restarts_never_exhaust_the_quota(shard_count):
    remaining, seconds_left = 1000, DAY_SECONDS
    while True:
        limit = {"total": 1000, "remaining": remaining, "reset_after": seconds_left * 1000}
        seconds_left -= gateway.compute_start_delay(limit, shard_count)
        if seconds_left < 1e-6:
            break
        remaining -= shard_count * gateway.MAX_IDENTIFY_ATTEMPTS
        assert remaining >= 0


async def test_a_low_quota_delays_the_connection(discord, start_client, caplog):
    discord.session_start_limit |= {"remaining": 3, "reset_after": DAY_SECONDS * 1000}
    async with start_client():
        await wait_until(lambda: "identify quota low" in caplog.messages or discord.connection_count)
    assert discord.connection_count == 0


async def wait_for_memberships(bot, expected):
    async with asyncio.timeout(30):
        while await bot.store.get_joined_servers(bot.application_id) != expected:  # noqa: ASYNC110
            await asyncio.sleep(0.02)


async def test_a_guild_that_removed_the_bot_between_sessions_is_forgotten(discord, start_client):
    removed, unavailable, other_shard, added = (number << 22 for number in (2, 4, 5, 6))
    discord.guilds = {removed, unavailable, other_shard}
    async with start_client(shard_count=2) as (bot, _):
        await wait_for_memberships(bot, discord.guilds)
        await discord.dispatch_event("GUILD_CREATE", payloads.build_guild(removed), removed)
        discord.guilds = {unavailable, other_shard, added}
        await discord.invalidate_session(0)
        await wait_for_memberships(bot, discord.guilds)
        assert {guild.id for guild in bot.guilds} == discord.guilds


def find_odds_command(commands):
    return next(command for command in commands if command["name"] == "odds")


@pytest.mark.parametrize(
    ("modify_commands", "expected_count"),
    [
        (lambda commands: None, 1),
        (list.clear, 2),
        (lambda commands: commands.append({**commands[0], "name": "obsolete"}), 2),
        (lambda commands: find_odds_command(commands)["options"].pop(), 2),
        (lambda commands: find_odds_command(commands)["options"][0].update(required=True), 2),
        (lambda commands: find_odds_command(commands).update(integration_types=[0]), 2),
    ],
)
async def test_commands_are_registered_again_if_discords_list_differs(
    discord, start_client, modify_commands, expected_count
):
    async with start_client():
        modify_commands(discord.commands)
    async with start_client():
        assert len(discord.registrations) == expected_count
