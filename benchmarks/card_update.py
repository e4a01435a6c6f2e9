"""The real bot answering while it downloads synthetic card facts of the real services' size from loopback."""

import asyncio
from contextlib import suppress
from functools import cache
from itertools import count
from pathlib import Path
from statistics import median
from threading import Event

import psutil

from benchmarks.commands import build_single_group_step
from benchmarks.figures import Figure, IncorrectResultError, report_duration, report_slowest
from benchmarks.replies import get_answer_seconds
from tests.bot_process import BotProcess, run_bot_process
from tests.cards.mock_providers import MockProviders, make_magic_card, make_pokemon_card, make_yugioh_card
from tests.loopback import Loopback

_MAGIC, _YUGIOH, _POKEMON, _SETS = 35_000, 15_000, 24_000, 20
_MAX_ADDED_MB = 150


def _make_unused_fields(number: int) -> dict[str, str]:
    """Return `number` fields of about 50 bytes each, which the bot does not read."""
    return {f"field_{field}": "x" * 35 for field in range(number)}


def _make_providers(start: Event) -> MockProviders:
    """Return mock providers that delay their first response until `start` is set."""
    providers, magic, yugioh = MockProviders(), _make_unused_fields(100), _make_unused_fields(35)
    providers.magic = [make_magic_card(f"Wall {n}", "Creature — Wall", more=magic) for n in range(_MAGIC)]
    providers.yugioh = [
        make_yugioh_card(f"Imp {n}", "Effect Monster", n + 1, more=yugioh) for n in range(_YUGIOH)
    ]
    providers.pokemon = [
        make_pokemon_card(f"Mon {n}", f"s{n % _SETS}-{n}", stage="Basic") for n in range(_POKEMON)
    ]
    providers.sets = {
        f"s{n}": {"serie": {"id": "sv"}, "abbreviation": {"official": f"S{n}"}} for n in range(_SETS)
    }
    providers.page_size = 1000
    # Precomputed, since the replies are timed in this same process.
    providers.build_body = cache(providers.build_body)  # type: ignore[method-assign]
    for path in ("/files/oracle.jsonl.gz", "/ygo/api/v7/cardinfo.php?misc=yes"):
        providers.build_body(path, b"")
    providers.faults["/"] = lambda body: (200, body) if start.wait(60) else (503, b"")
    return providers


def _measure_megabytes(bot: BotProcess, *, updater: bool) -> float:
    total = 0
    for process in (psutil.Process(bot.process.pid), *bot.list_children()):
        with suppress(psutil.NoSuchProcess):
            if updater or "bot.workers.card_update" not in process.cmdline():
                total += process.memory_info().rss
    return total / 1e6


async def measure_during_update(directory: Path) -> list[Figure]:
    start, users = Event(), count(1)

    async def time_command() -> float:
        user = next(users)
        return get_answer_seconds(
            await discord.run_command("odds", user=user, **build_single_group_step(user).options)
        )

    with _make_providers(start) as providers:
        settings = {"DRAWODDS_CARDS_AUTO_UPDATE": "true", "DRAWODDS_CARDS_MIRROR": providers.url}
        async with Loopback() as discord, run_bot_process(discord, directory, **settings) as bot:
            await asyncio.gather(*(time_command() for _ in range(20)))
            before = [await time_command() for _ in range(20)]
            idle_megabytes, during, megabytes = _measure_megabytes(bot, updater=False), [], []
            start.set()
            while len(bot.list_events("card facts updated")) < 3:
                if failed := bot.list_events("card update failed") or bot.list_events("upkeep failed"):
                    raise IncorrectResultError(str(failed))
                during.append(await time_command())
                megabytes.append(_measure_megabytes(bot, updater=True))
                await asyncio.sleep(0.05)
    added, cards = max(megabytes) - idle_megabytes, _MAGIC + _YUGIOH + _POKEMON
    return [
        report_duration("`/odds` before the update", median(before)),
        report_slowest(f"`/odds` during an update of {cards:,} cards", during, max_seconds=1),
        Figure("Memory it adds", f"{added:.0f} MB", f"under {_MAX_ADDED_MB} MB", added < _MAX_ADDED_MB),
    ]
