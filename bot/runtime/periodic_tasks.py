"""Periodic background tasks: purging expired records and updating card metadata."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial

from bot.config import Settings
from bot.storage.store import Store
from bot.workers.process import start_python, stop_process

log = logging.getLogger(__name__)

_HOUR_SECONDS = 60 * 60


@asynccontextmanager
async def run_periodic_tasks(settings: Settings, store: Store) -> AsyncIterator[None]:
    """Run each task immediately and then periodically, for the duration of the context."""
    tasks = [asyncio.create_task(repeat_task(store.purge_expired, _HOUR_SECONDS))]
    if settings.cards_auto_update:
        # Indexes become stale weekly. This is the retry interval, longer than a provider's one-hour ban.
        tasks.append(asyncio.create_task(repeat_task(partial(update_due_cards, settings), 2 * _HOUR_SECONDS)))
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def repeat_task(action: Callable[[], Awaitable[None]], interval_seconds: float) -> None:
    """Call `action` indefinitely, sleeping `interval_seconds` between calls.

    Errors and timeouts are logged.
    """
    while True:
        try:
            async with asyncio.timeout(_HOUR_SECONDS):
                await action()
        except Exception:
            log.exception("upkeep failed")
        await asyncio.sleep(interval_seconds)


async def run_card_update(settings: Settings) -> dict[str, int | str]:
    """Download the stale indexes in a subprocess. Return each family's card count or error message."""
    process = await start_python("bot.workers.card_update", str(settings.cards_dir), settings.cards_mirror)
    try:
        assert process.stdout
        outcomes: dict[str, int | str] = json.loads(await process.stdout.read())
        await process.wait()
    finally:
        await stop_process(process)
    return outcomes


async def update_due_cards(settings: Settings) -> None:
    for family, outcome in (await run_card_update(settings)).items():
        if isinstance(outcome, int):
            log.info("card facts updated", extra={"family": family, "cards": outcome})
        else:
            log.warning("card update failed", extra={"family": family, "reason": outcome})
