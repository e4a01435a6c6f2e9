"""Startup and ordered shutdown of the live bot."""

import asyncio
import gc
import logging
import signal
from contextlib import AsyncExitStack

import aiohttp
import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

from bot.cards.catalog import CardCatalog
from bot.config import Settings
from bot.errors import UserError
from bot.runtime.gateway import MAX_IDENTIFY_ATTEMPTS, IdentifyLimitError, connect_within_quota
from bot.runtime.logs import configure_logs
from bot.runtime.periodic_tasks import run_periodic_tasks
from bot.storage.errors import StorageUnavailableError
from bot.storage.store import Store
from bot.ui.client import DrawOdds
from bot.workers.pool import WorkerPool

log = logging.getLogger(__name__)

SHUTDOWN_TIMEOUT_SECONDS = 20.0

# Command replies need no permission. The `bot` scope lets the bot detect its removal from a server.
_INSTALL_LINKS = """\
Add to a server:     {link}&scope=bot+applications.commands&permissions=0
Add to your account: {link}&scope=applications.commands&integration_type=1"""
_TOKEN_REJECTED_MESSAGE = (
    "Discord rejected DISCORD_TOKEN: copy a new one from the Developer Portal (Bot, Reset Token)."
)
_NO_READY_ADVICE = "Check DRAWODDS_SHARD_COUNT, DRAWODDS_SHARDS and Discord's status page."
# Gateway close codes that are fatal, with their error messages.
_FATAL_CLOSE_CODES = {
    4004: _TOKEN_REJECTED_MESSAGE,
    4010: "Discord refused the shards: check DRAWODDS_SHARD_COUNT and DRAWODDS_SHARDS.",
    4011: "Discord needs more shards: raise DRAWODDS_SHARD_COUNT, or leave it unset.",
}


def run_bot(settings: Settings) -> int:
    """Run the bot and return the exit status. Raise UserError for a configuration error."""
    configure_logs(settings)
    if settings.api_url:
        Route.BASE = settings.api_url
    if settings.gateway_url:
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(settings.gateway_url)
    try:
        asyncio.run(_serve_until_signalled(settings))
    except discord.LoginFailure:
        raise UserError(_TOKEN_REJECTED_MESSAGE) from None
    except StorageUnavailableError as error:
        # Unlike other user errors this may be transient, so the exit status requests a restart.
        log.error("database unavailable", extra={"reason": error.message})
        return 1
    except IdentifyLimitError as error:
        reason = f"No READY after {MAX_IDENTIFY_ATTEMPTS} IDENTIFYs. {_NO_READY_ADVICE}"
        log.error("gateway refused the session", extra={"shard": error.shard_id, "reason": reason})
        return 3
    except UserError:
        raise
    except Exception as error:
        if isinstance(error, discord.ConnectionClosed) and error.code in _FATAL_CLOSE_CODES:
            raise UserError(_FATAL_CLOSE_CODES[error.code]) from None
        if isinstance(error, aiohttp.ClientConnectorError):
            log.error("Discord cannot be reached", extra={"host": error.host, "reason": error.strerror})
        else:
            log.exception("stopped by a fault")
        return 1
    log.info("stopped")
    return 0


async def _serve_until_signalled(settings: Settings) -> None:
    loop = asyncio.get_running_loop()
    async with AsyncExitStack() as stack:
        stop_event = asyncio.Event()
        for signal_number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(signal_number, lambda *_: loop.call_soon_threadsafe(stop_event.set))
        serve_task = asyncio.create_task(_start_and_serve(settings, stack))
        serve_task.add_done_callback(lambda _: stop_event.set())
        await stop_event.wait()
        if serve_task.done():
            return serve_task.result()
        log.info("stopping")
        while serve_task.cancel():  # discord.py ignores a cancellation during a reconnect.
            await asyncio.wait([serve_task], timeout=1)
    return None


async def _start_and_serve(settings: Settings, stack: AsyncExitStack) -> None:
    """Start each component, register its cleanup on `stack`, and serve until cancelled."""
    store = await Store.open(settings.database_url, settings.data_dir)
    stack.push_async_callback(store.close)
    workers = WorkerPool(settings.workers)
    stack.push_async_callback(workers.close)
    bot = await stack.enter_async_context(DrawOdds(settings, store, CardCatalog(settings.cards_dir), workers))
    if settings.health_port:
        from bot.runtime.health import serve_health_endpoint

        await stack.enter_async_context(
            serve_health_endpoint(bot, settings.health_host, settings.health_port)
        )
    await bot.login(settings.token)
    link = f"https://discord.com/oauth2/authorize?client_id={bot.application_id}"
    print(_INSTALL_LINKS.format(link=link), flush=True)
    await workers.start()
    await stack.enter_async_context(run_periodic_tasks(settings, store))
    stack.push_async_callback(bot.finish_replies, SHUTDOWN_TIMEOUT_SECONDS)
    gc.freeze()  # Exclude the objects loaded so far from collections, to shorten pauses.
    await connect_within_quota(bot, use_default_gateway=bool(settings.gateway_url))
