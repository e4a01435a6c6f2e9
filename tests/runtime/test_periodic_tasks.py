import asyncio
import logging
from dataclasses import replace

from bot.cards.catalog import CardCatalog
from bot.config import load_settings
from bot.runtime.periodic_tasks import repeat_task, update_due_cards
from tests.cards.mock_providers import MockProviders


async def test_stale_indexes_are_downloaded_once_and_loaded_without_a_restart(caplog):
    caplog.set_level(logging.INFO, "bot")
    with MockProviders() as providers:
        settings = replace(load_settings(), cards_mirror=providers.url)
        catalog = CardCatalog(settings.cards_dir)
        assert not catalog.has_game("magic")
        await update_due_cards(settings)
        providers.requests.clear()
        await update_due_cards(settings)
    assert not providers.requests
    assert catalog.find_by_name("magic", "Wall 1")
    assert [(record.message, record.cards) for record in caplog.records] == [("card facts updated", 20)] * 3


async def test_a_failed_task_is_logged_and_retried(caplog):
    calls = asyncio.Queue()

    async def raise_error():
        calls.put_nowait(True)
        raise OSError

    task = asyncio.create_task(repeat_task(raise_error, 0))
    assert await calls.get() and await calls.get()
    task.cancel()
    assert "upkeep failed" in caplog.messages
