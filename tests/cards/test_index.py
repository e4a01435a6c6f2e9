"""Index files that are corrupt, unreadable or of format 1."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from bot.cards.catalog import CardCatalog
from bot.cards.index import Family
from bot.cards.update import list_stale_families, update_cards
from bot.config import load_settings
from bot.decks.read import read_decklist
from bot.decks.resolve import resolve_deck
from bot.runtime.periodic_tasks import update_due_cards
from tests.cards.mock_providers import MockProviders

# The dump of a magic-1.sqlite that release 0.1.0 imported. Its keys have no voicing marks.
FORMAT_1_DUMP = (Path(__file__).parent / "magic-1.sql").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def server():
    with MockProviders() as server:
        yield server


def write_legacy_index(directory):
    directory.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(directory / "magic-1.sqlite")) as database:
        database.executescript(FORMAT_1_DUMP)


def test_a_format_1_index_answers_while_downloads_fail(server, tmp_path, monkeypatch):
    write_legacy_index(tmp_path)
    monkeypatch.setattr(server, "faults", {"/": lambda body: (503, b"")})
    update_cards(tmp_path, server.build_clients())
    catalog = CardCatalog(tmp_path)
    assert catalog.find_by_name("magic", "growth").types == {"sorcery", "land"}
    assert catalog.find_by_name("magic", "Grove").details is None
    assert catalog.find_by_name("magic", "バーン").types == {"instant"}
    assert catalog.find_by_name("magic", "パーン").types == {"creature"}
    assert Family.MAGIC in list_stale_families(tmp_path)


async def test_a_periodic_update_replaces_a_format_1_index_without_a_restart(server):
    settings = replace(load_settings(), cards_mirror=server.url)
    write_legacy_index(settings.cards_dir)
    catalog = CardCatalog(settings.cards_dir)
    version = catalog.version
    assert catalog.find_by_name("magic", "Growth")
    await update_due_cards(settings)
    assert catalog.find_by_name("magic", "Wall 1").details.layout == "normal"
    assert catalog.version != version and not list_stale_families(settings.cards_dir)


CORRUPTIONS = {
    "empty": lambda contents: b"",
    "text": lambda contents: b"not a database" * 100,
    "truncated": lambda contents: contents[:-5000],
    "changed type": lambda contents: contents.replace(b"creature", b"artifact", 1),
    "changed enum": lambda contents: contents.replace(b"if basic", b"if basiq"),
    "zeroed page": lambda contents: contents[:-4096] + bytes(4096),
}


@pytest.mark.parametrize("corruption", CORRUPTIONS)
def test_a_corrupt_index_is_reported_and_downloaded_again(server, tmp_path, caplog, corruption):
    update_cards(tmp_path, server.build_clients())
    path = Family.MAGIC.get_index_path(tmp_path)
    path.write_bytes(CORRUPTIONS[corruption](path.read_bytes()))
    catalog = CardCatalog(tmp_path)
    assert catalog.find_by_name("magic", "Wall 1") is None
    assert catalog.get_error("magic") == "magic-2.sqlite cannot be read (the file is corrupt)"
    assert "drawodds cards update" in caplog.text
    deck = resolve_deck(read_decklist(b"4 Wall 1", catalog, "magic"), "Deck", catalog)
    assert "the file is corrupt" in deck.problem_messages[0]
    assert update_cards(tmp_path, server.build_clients()) == {Family.MAGIC: 20}
    assert catalog.find_by_name("magic", "Wall 1") and not catalog.get_error("magic")


@pytest.mark.parametrize("corruption", sorted(CORRUPTIONS.keys() - {"changed type"}))
def test_a_corrupt_format_1_index_is_reported(tmp_path, corruption):
    write_legacy_index(tmp_path)
    path = tmp_path / "magic-1.sqlite"
    path.write_bytes(CORRUPTIONS[corruption](path.read_bytes()))
    catalog = CardCatalog(tmp_path)
    assert catalog.find_by_name("magic", "Growth") is None and "corrupt" in catalog.get_error("magic")


def test_an_unreadable_index_is_reported(server, tmp_path):
    # A directory, because permissions do not stop a test that runs as root.
    Family.MAGIC.get_index_path(tmp_path).mkdir()
    catalog = CardCatalog(tmp_path)
    assert catalog.find_by_name("magic", "Wall 1") is None and "cannot be read" in catalog.get_error("magic")
    outcomes = update_cards(tmp_path, server.build_clients())
    assert "Cannot write" in outcomes[Family.MAGIC].message and outcomes[Family.YUGIOH] == 20


def test_a_directory_name_may_contain_uri_syntax(server, tmp_path):
    directory = tmp_path / "50% é #1"
    update_cards(directory, server.build_clients())
    assert CardCatalog(directory).find_by_name("magic", "Wall 1")
