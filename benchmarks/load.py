"""The real bot under load, against a loopback Discord.

The load is made on the same machine, so it takes some of the CPU time that it measures.
"""

import asyncio
from collections import Counter
from itertools import cycle
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from benchmarks import traffic
from bot.cards.tables import import_tables
from bot.errors import UserError
from bot.ui.errors import build_error_embed
from tests.bot_process import BotProcess, run_bot_process
from tests.heavy import build_heavy_table
from tests.loopback import Loopback
from tests.loopback_exchange import Exchange

Figures = dict[str, Any]

USERS = 300
PER_SECOND = 50

_ERROR_COLOUR = build_error_embed(UserError(""), "").colour.value


class LoadGenerator:
    """Sends commands from USERS users in round-robin order."""

    def __init__(self, discord: Loopback) -> None:
        self.discord = discord
        self._random = Random(1)
        self._users = cycle(range(1, USERS + 1))

    async def send(self, command: traffic.CommandFactory = traffic.generate_command) -> Exchange:
        name, options = command(self._random)
        return await self.discord.send(name, user=next(self._users), **options)

    async def send_burst(self, count: int) -> list[Exchange]:
        return await _wait_for_answers([await self.send() for _ in range(count)])

    async def send_at_rate(self, per_second: int, seconds: int) -> list[Exchange]:
        """Send on a fixed schedule, however far behind the answers fall."""
        start, sent = perf_counter(), []
        for number in range(per_second * seconds):
            await asyncio.sleep(start + number / per_second - perf_counter())
            sent.append(await self.send())
        return await _wait_for_answers(sent)

    async def send_saturating(
        self, count: int, command: traffic.CommandFactory = traffic.generate_command
    ) -> list[Exchange]:
        """Send as fast as the answers come, eight at a time."""
        numbers, sent = iter(range(count)), []

        async def run_client() -> None:
            for _ in numbers:
                sent.append(await (await self.send(command)).wait_for_answer())
                sent[-1].files.clear()

        await asyncio.gather(*(run_client() for _ in range(8)))
        return sent


async def _wait_for_answers(exchanges: list[Exchange]) -> list[Exchange]:
    await asyncio.gather(*(exchange.wait_for_answer() for exchange in exchanges))
    await asyncio.sleep(0.5)  # An error after a deferral comes as a second message.
    return exchanges


def _count_errors(exchanges: list[Exchange]) -> dict[str, int]:
    """Count the error replies by message."""
    messages = (message for exchange in exchanges for message in exchange.messages)
    embeds = (embed for message in messages for embed in message.get("embeds") or ())
    return dict(Counter(embed["description"][:80] for embed in embeds if embed.get("color") == _ERROR_COLOUR))


def _summarize_latency(exchanges: list[Exchange]) -> Figures:
    seconds = sorted(exchange.answered_after for exchange in exchanges)
    return {
        "commands": len(exchanges),
        "errors": _count_errors(exchanges),
        "slowest_acknowledgement_ms": round(1000 * max(each.acknowledged_after for each in exchanges)),
        "median_ms": round(1000 * seconds[len(seconds) // 2]),
        "p99_ms": round(1000 * seconds[len(seconds) * 99 // 100]),
        "slowest_ms": round(1000 * seconds[-1]),
    }


async def _measure_with_heavy_users(generator: LoadGenerator, seconds: int) -> Figures:
    """Ten commands a second, while two users keep asking questions that are past the work limit."""
    heavy = [
        await generator.discord.send("table", user=USERS + 1 + number % 2, **build_heavy_table(number))
        for number in range(seconds // 4 + 1)
    ]
    others = await generator.send_at_rate(10, seconds)
    return _summarize_latency(others) | {"heavy_replies": _count_errors(await _wait_for_answers(heavy))}


async def _measure_behind_heavy_burst(generator: LoadGenerator, user_count: int) -> Figures:
    """Five commands a second, just after `user_count` users each sent a question past the work limit."""
    heavy = [
        await generator.discord.send("table", user=USERS + 1 + number, **build_heavy_table(number))
        for number in range(user_count)
    ]
    others = await generator.send_at_rate(5, 4)
    return _summarize_latency(others) | {"heavy_replies": _count_errors(await _wait_for_answers(heavy))}


async def _measure_memory(generator: LoadGenerator, bot: BotProcess, commands: int) -> Figures:
    """The resident megabytes of all processes after each fifth of the commands."""
    sent, megabytes = [], []
    for _ in range(5):
        sent += await generator.send_saturating(commands // 5)
        megabytes.append(round(sum(bot.measure_resident_bytes()) / 1e6))
    each = [round(size / 1e6) for size in bot.measure_resident_bytes()]
    return {
        "commands": len(sent),
        "errors": _count_errors(sent),
        "total_mb": megabytes,
        "last_mb_by_process": each,
    }


async def _run_scenarios(directory: Path, seconds: int, commands: int) -> Figures:
    async with Loopback() as discord, run_bot_process(discord, directory) as bot:
        generator = LoadGenerator(discord)
        await generator.send_saturating(USERS, traffic.generate_save)
        return {
            "at_once": _summarize_latency(await generator.send_burst(USERS)),
            "steady": _summarize_latency(await generator.send_at_rate(PER_SECOND, seconds)),
            "beside_heavy_users": await _measure_with_heavy_users(generator, seconds // 3),
            "behind_heavy_burst": await _measure_behind_heavy_burst(generator, seconds // 3),
            "memory": await _measure_memory(generator, bot, commands),
            "workers_replaced": len(bot.list_events("worker ended; replacing it")),
        }


def measure_load(card_tables: Path | None = None, *, quick: bool = False) -> Figures:
    """Run every scenario on one bot with default settings, and return the figures by scenario.

    `card_tables` is a directory for `drawodds cards import`. `quick` shortens all but the burst tenfold.
    """
    with TemporaryDirectory() as name:
        directory = Path(name)
        if card_tables:
            import_tables(card_tables, directory / "cards")
        return asyncio.run(_run_scenarios(directory, *((6, 1_000) if quick else (60, 10_000))))
