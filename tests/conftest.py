import os
from pathlib import Path

import pytest
from hypothesis import settings

from bot.cards.catalog import CardCatalog
from bot.cards.tables import import_tables
from tests.catalog import build_small_catalog

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The directory of real decklists, card tables and reference figures, outside the repository."""
    if not SHARED.is_dir():
        pytest.skip("../shared is absent")
    return SHARED


@pytest.fixture(scope="session")
def catalog(tmp_path_factory):
    return build_small_catalog(tmp_path_factory.mktemp("cards"))


@pytest.fixture(scope="session")
def real_facts_directory(shared, tmp_path_factory):
    directory = tmp_path_factory.mktemp("real-facts")
    import_tables(shared / "cards", directory)
    return directory


@pytest.fixture(scope="session")
def real_facts(real_facts_directory):
    return CardCatalog(real_facts_directory)


@pytest.fixture(autouse=True)
def isolate_settings(monkeypatch, tmp_path):
    """Isolate every test from the developer's settings and data, Discord and the card providers."""
    for name in list(os.environ):
        if name.startswith(("DRAWODDS_", "DISCORD_")) and not name.startswith("DRAWODDS_TEST_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("DRAWODDS_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("DRAWODDS_CARDS_AUTO_UPDATE", "false")
    monkeypatch.setenv("DRAWODDS_API_URL", "http://127.0.0.1:9/api/v10")
    monkeypatch.setenv("DRAWODDS_GATEWAY_URL", "ws://127.0.0.1:9")
    monkeypatch.chdir(tmp_path)
