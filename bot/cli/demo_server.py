"""The real bot and its workers in simcord's simulated Discord, with sample decks in a temporary database."""

import asyncio
import signal
import sys
import webbrowser
import zlib
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from unittest import mock

import discord
import simcord
from simcord.components import validate_components, walk_components

from bot.cli.demo_cards import DemoCatalog
from bot.config import Settings
from bot.decks.read import read_decklist
from bot.errors import UserError
from bot.runtime.periodic_tasks import run_card_update
from bot.services import Requester
from bot.storage.store import Store
from bot.ui.client import DrawOdds
from bot.workers.pool import WorkerPool

SAMPLES = ("Gardevoir", "Elves", "Boros", "Swordsoul")
FIRST_QUESTION = {"deck": "Swordsoul", "want": "starter and 2 different handtraps"}


class Demo(NamedTuple):
    env: simcord.Env
    channel: simcord.ChannelHandle
    you: simcord.MemberActor
    teammate: simcord.MemberActor


def read_sample(name: str) -> str:
    return (files("bot.cli") / "samples" / f"{name}.txt").read_text("utf-8")


def _assign_menu_ids(components: Any, *, flags: int = 0) -> list[dict[str, Any]]:
    """Run simcord's `validate_components`, then derive each menu's component id from its `custom_id`.

    The page caches a menu's selection by component id, or by position if the id is 0, and simcord resets the
    ids in action rows to 0. A menu would then show the selection of the one that it replaced.
    """
    validated = validate_components(components, flags=flags)
    for component in walk_components(validated):
        if "options" in component:
            component["id"] = zlib.crc32(component["custom_id"].encode()) // 4 + 1
    return validated


@asynccontextmanager
async def start_demo(operator_settings: Settings | None = None) -> AsyncIterator[Demo]:
    """Run the bot in a server where `you` are a manager and own the sample decks.

    Only the card settings of `operator_settings` apply, so its database and token are never used. Without
    it, nothing is downloaded.
    """
    async with AsyncExitStack() as stack:
        stack.enter_context(mock.patch("simcord.components.validate_components", _assign_menu_ids))
        directory = Path(stack.enter_context(TemporaryDirectory(prefix="drawodds-demo-")))
        settings = replace(
            operator_settings or Settings(directory, "", cards_auto_update=False),
            database_url=f"sqlite+aiosqlite:///{directory / 'demo.db'}",
            token="",
            shard_count=None,
            shards=None,
        )
        catalog = DemoCatalog(settings.cards_dir, directory / "sample-cards")
        store, workers = await Store.open(settings.database_url), WorkerPool()
        stack.push_async_callback(store.close)
        stack.push_async_callback(workers.close)
        await workers.start()
        if settings.cards_auto_update:
            # Started before the simulator, which would wait for it. Its outcome is ignored.
            download = asyncio.create_task(run_card_update(settings))
            stack.push_async_callback(asyncio.wait, [download])
            stack.callback(download.cancel)
        bot = DrawOdds(settings, store, catalog, workers)
        env = await stack.enter_async_context(
            simcord.run(bot, shard_count=1, settle_timeout=60, check_errors=False)
        )
        env.backend.bot_user.name = "Draw Odds"
        guild = env.create_guild("Draw Odds demo")
        managers = guild.create_role("managers", permissions=discord.Permissions(manage_guild=True))
        you = guild.add_member(env.create_user("you"), roles=[managers])
        for name in SAMPLES:
            await bot.deck_service.save(
                Requester(you.id), name, read_decklist(read_sample(name), bot.catalog)
            )
        yield Demo(
            env,
            guild.create_text_channel("deck-building"),
            you,
            guild.add_member(env.create_user("teammate")),
        )


async def serve_demo(port: int | None, settings: Settings) -> None:
    """Serve the demo's page on loopback until interrupted."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for signal_number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(signal_number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with start_demo(settings) as (env, channel, you, teammate), AsyncExitStack() as stack:
        await you.slash(channel, "odds", **FIRST_QUESTION)
        try:
            page = env.preview(channel, viewers=[you, teammate], layout="channel", port=port)
            await stack.enter_async_context(page)
        except (OSError, simcord.SetupError) as error:
            raise UserError(f"The demo's page could not be served: {error}") from error
        print(
            f"Draw Odds is running at {page.url}\n"
            f"Type /help there, or /opening with a sample deck: {', '.join(SAMPLES)}.\n"
            "Ctrl+C stops it, and only downloaded card facts are kept.",
            flush=True,
        )
        if sys.stdout.isatty():
            webbrowser.open(page.url)
        await stop.wait()
