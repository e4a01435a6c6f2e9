import pytest

from bot.decks.read import read_decklist
from bot.services import DeckService
from tests.databases import database_url, store  # noqa: F401


@pytest.fixture
def deck_service(store, catalog):  # noqa: F811
    return DeckService(store, catalog)


@pytest.fixture
def save(deck_service, catalog):
    return lambda requester, name, text, game=None: deck_service.save(
        requester, name, read_decklist(text, catalog, game)
    )
