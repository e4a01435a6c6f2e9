import pytest

from bot.cards.catalog import CardCatalog
from bot.decks.read import read_decklist
from bot.decks.resolve import resolve_deck


@pytest.fixture(scope="session")
def empty_catalog(tmp_path_factory):
    return CardCatalog(tmp_path_factory.mktemp("empty-catalog"))


@pytest.fixture(scope="session")
def read_deck(catalog):
    """Return a function that parses and resolves a list, by default with the small catalog."""

    def read_deck(data, game=None, catalog=catalog):
        return resolve_deck(read_decklist(data, catalog, game), "Test", catalog)

    return read_deck
