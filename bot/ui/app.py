"""The client's dependencies as a protocol, since handlers cannot import the client."""

from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from typing import Protocol, cast

import discord

from bot.cards.catalog import CardCatalog
from bot.config import Settings
from bot.services import DeckService, Requester
from bot.storage.store import Store
from bot.ui.payloads import Page
from bot.workers.pool import WorkerPool


class App(Protocol):
    settings: Settings
    store: Store
    catalog: CardCatalog
    deck_service: DeckService
    workers: WorkerPool
    page_renderers: Mapping[Page, Callable[..., Awaitable[None]]]
    recent_shares: deque[tuple[int, str]]
    """The message id and payload key of each of the latest Share clicks."""


def get_app(interaction: discord.Interaction) -> App:
    return cast(App, interaction.client)


def get_requester(interaction: discord.Interaction) -> Requester:
    return Requester(interaction.user.id, interaction.guild_id)
