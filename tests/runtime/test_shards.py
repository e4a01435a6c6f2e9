import asyncio
from contextlib import AsyncExitStack

from tests.bot_process import run_bot_process
from tests.databases import create_postgres_database
from tests.loopback import Loopback
from tests.runtime.steps import is_save_confirmed, run_bolt_odds, save_deck

# A server's shard is its id, less the low 22 bits, modulo the number of shards.
SERVERS = (2 << 22, 3 << 22)


async def test_two_processes_start_at_once_on_one_database_and_share_decks(tmp_path):
    async with AsyncExitStack() as stack:
        url = stack.enter_context(create_postgres_database())
        discord = await stack.enter_async_context(Loopback())
        settings = {"DRAWODDS_DATABASE_URL": url, "DRAWODDS_SHARD_COUNT": 2, "DRAWODDS_WORKERS": 1}
        bots = [
            await stack.enter_async_context(
                run_bot_process(discord, tmp_path / shards, wait=False, DRAWODDS_SHARDS=shards, **settings)
            )
            for shards in ("0-0", "1-1")
        ]
        await asyncio.gather(*(bot.wait_until_connected() for bot in bots))
        assert sorted(identify["shard"] for identify in discord.identifies) == [[0, 2], [1, 2]]

        saves = [await save_deck(discord, "Burn", guild=server) for server in SERVERS]
        assert [await is_save_confirmed(exchange) for exchange in saves] == [True, True]
        assert await is_save_confirmed(await save_deck(discord, "Only on one", guild=SERVERS[0]))
        for name in ("Burn", "Only on one"):
            assert "39.95%" in (await run_bolt_odds(discord, name, guild=SERVERS[1])).text

        for bot in bots:
            bot.process.terminate()
        assert [await bot.wait_for_exit() for bot in bots] == [0, 0]
        assert all(bot.list_events("command handled") for bot in bots)
