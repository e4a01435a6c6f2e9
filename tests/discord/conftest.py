import logging

import pytest
import simcord

from bot.config import load_settings
from tests.catalog import build_small_catalog
from tests.discord.chat import Chat, create_bot
from tests.discord.limits import check_sent_requests


@pytest.fixture
def settings():
    settings = load_settings()
    settings.data_dir.mkdir(parents=True, exist_ok=True)
    return settings


@pytest.fixture
def small_catalog(settings):
    """Install the test card catalog. Request it through `usefixtures`, so that it precedes `env`."""
    build_small_catalog(settings.cards_dir)


@pytest.fixture
async def env(settings):
    env = simcord.Env(await create_bot(settings), shard_count=1, settle_timeout=15)
    await env.start()
    yield env
    await env.shutdown()
    await env.bot.store.close()


@pytest.fixture
async def chat(env, caplog):
    """Yield a running bot, then check all its requests against Discord's limits."""
    chat = Chat(env)
    await env.settle()
    yield chat
    check_sent_requests(env)
    if not chat.errors_expected:
        env.raise_errors()
        assert not [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
        assert all(interaction.responded for interaction in env.backend.interactions.values())
