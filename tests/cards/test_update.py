import gzip
import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from bot.cards import update
from bot.cards.catalog import CardCatalog
from bot.cards.index import CardDataError, Family
from bot.cards.metadata import Starts
from bot.cards.update import list_stale_families, update_cards
from bot.cli import main
from tests.cards.mock_providers import MockProviders, make_magic_card, make_pokemon_card, make_yugioh_card


@pytest.fixture
def server():
    with MockProviders() as server:
        yield server


def download_catalog(server, directory):
    outcomes = update_cards(directory, server.build_clients(), only_due=False)
    assert all(isinstance(outcome, int) for outcome in outcomes.values()), outcomes
    return CardCatalog(directory)


def test_magic_layouts(server, tmp_path):
    face = {"name": "Coin Judge", "type_line": "Legendary Creature — Homunculus"}
    server.magic += [
        make_magic_card("Snake", "Token Creature — Snake", "token"),
        make_magic_card("Wall 1 // Wall 1", "Card // Card", "art_series"),
        make_magic_card("Wall 2", "Sorcery", set_type="funny"),
        make_magic_card("Growth // Grove", "Sorcery // Land", "modal_dfc"),
        make_magic_card("Map // Cove", "Artifact // Land", "transform"),
        make_magic_card("Swarm", "Creature", oracle_text="A deck can have any number of cards named Swarm."),
        {"name": "Coin Judge // Coin Judge", "layout": "reversible_card", "card_faces": [face, face]},
    ]
    catalog = download_catalog(server, tmp_path)
    assert catalog.find_by_name("magic", "Snake") is None
    assert catalog.find_by_name("magic", "Wall 1 // Wall 1").name == "Wall 1"
    assert catalog.find_by_name("magic", "Wall 2").types == {"creature"}
    assert catalog.find_by_name("magic", "Growth").types == {"sorcery", "land"}
    assert catalog.find_by_name("magic", "Map").types == {"artifact"}
    assert catalog.find_by_name("magic", "Swarm").any_number
    assert catalog.find_by_name("commander", "Coin Judge").can_command


def test_yugioh_artworks_and_kinds(server, tmp_path):
    server.yugioh += [
        make_yugioh_card("Wizard", "Normal Monster", 5007, 5000, misc_info=[{"beta_id": 101200001}]),
        make_yugioh_card("Knight", "XYZ Pendulum Effect Monster", 6000, misc_info=[{"views": 3}]),
        make_yugioh_card("Pit", "Trap Card", 7000),
        make_yugioh_card("Sheep", "Token", 8000),
        make_yugioh_card("Luck", "Skill Card", 9000),
    ]
    catalog = download_catalog(server, tmp_path)
    assert {catalog.find_by_passcode(code).name for code in (5007, 5000, 101200001)} == {"Wizard"}
    assert catalog.find_by_passcode(6000).extra_deck and not catalog.find_by_passcode(5000).extra_deck
    assert catalog.find_by_passcode(7000).types == {"trap"}
    assert catalog.find_by_passcode(8000) is catalog.find_by_passcode(9000) is None


@pytest.mark.parametrize(
    ("name", "fields", "types"),
    [
        ("Ampharos ex", {"stage": "Basic", "evolveFrom": "Flaaffy"}, "pokemon"),
        ("Ho-Oh LEGEND", {"stage": "Basic"}, "pokemon"),
        ("Archen", {"stage": "RESTORED"}, "pokemon"),
        ("Morpeko V-UNION", {}, "pokemon"),
        ("Zoroark-EX", {}, "pokemon basic"),
        ("M Zoroark-EX", {}, "pokemon"),
        ("Zoroark GX", {}, "pokemon"),
        ("Zorua-GX", {}, "pokemon basic"),
        ("Zoroark & Greninja GX", {}, "pokemon basic"),
        ("Tapu Lele GX", {}, "pokemon basic"),
        ("Old Fossil", {"category": "Trainer", "trainerType": "Item"}, "trainer item"),
        ("Nobody GX", {}, None),
    ],
)
def test_pokemon_stages_are_corrected(server, tmp_path, name, fields, types):
    server.pokemon += [
        make_pokemon_card("Zorua", "sv01-101", stage="Basic"),
        make_pokemon_card("Zoroark", "sv01-102", stage="Stage1", evolveFrom="Zorua"),
        make_pokemon_card("Tapu Lele", "sv01-103", stage="Basic"),
        make_pokemon_card(name, "sv01-200", **fields),
    ]
    metadata = download_catalog(server, tmp_path).find_pokemon("pokemon", "", "SVI", "200")
    assert (metadata and metadata.types) == (types and set(types.split()))


def test_pokemon_sets_energy_and_reprints(server, tmp_path):
    server.sets |= {
        "B2": {"serie": {"id": "tcgp"}},
        "base4": {"serie": {"id": "base"}, "abbreviation": {"official": "B2"}},
        "swsh12.5gg": {"serie": {"id": "swsh"}, "tcgOnline": "CRZ", "abbreviation": {"official": "CRZ:GG"}},
    }
    server.pokemon += [
        None,
        make_pokemon_card("Ledyba", "B2-001", stage="Basic"),
        make_pokemon_card("Alakazam", "base4-1", stage="Stage2"),
        make_pokemon_card("Bibarel", "swsh12.5gg-GG25", stage="Stage1"),
        make_pokemon_card("Manectric", "smp-SM130", stage="Stage1"),
        make_pokemon_card("Cinderace", "sv01-300", stage="Stage2", abilities=[{"name": "Explosiveness"}]),
        make_pokemon_card("Ignition Energy", "sv01-301", "Energy", energyType="Normal"),
        make_pokemon_card("Basic Fire Energy", "sv01-302", "Energy", energyType="Normal"),
    ]
    catalog = download_catalog(server, tmp_path)
    assert catalog.find_pokemon("pocket", "", "B2", "1").name == "Ledyba"
    assert catalog.find_pokemon("pokemon", "", "B2", "1").name == "Alakazam"
    assert catalog.find_pokemon("pokemon", "", "CRZ-GG", "25").name == "Bibarel"
    assert catalog.find_pokemon("pokemon", "", "PR-SM", "130").starts is Starts.GOING_SECOND
    assert catalog.find_pokemon("pokemon", "", "SVI", "300").starts is Starts.ALWAYS
    assert not catalog.find_by_name("pokemon", "Ignition Energy").any_number
    assert catalog.find_by_name("pokemon", "Fire Energy").any_number


FAULTS = {
    "refused": lambda body: (429, b"{}"),
    "down": lambda body: (503, b""),
    "hung up": lambda body: (None, b""),
    "empty": lambda body: (200, b""),
    "cut short": lambda body: (200, body[:-9]),
    "a web page": lambda body: (200, b"<html>Sign in to this network</html>"),
    "other json": lambda body: (200, b'{"data": [7], "error": "no"}'),
}
PATHS = {
    "/ygo": Family.YUGIOH,
    "/scryfall": Family.MAGIC,
    "/files": Family.MAGIC,
    "/tcgdex/v2/graphql": Family.POKEMON,
    "/tcgdex/v2/en": Family.POKEMON,
}


def assert_only_family_fails(server, directory, family):
    before = family.get_index_path(directory).read_bytes()
    outcomes = update_cards(directory, server.build_clients(), only_due=False)
    failure = outcomes.pop(family)
    assert isinstance(failure, CardDataError) and family in failure.message and "\n" not in failure.message
    assert list(outcomes.values()) == [20, 20]
    assert family.get_index_path(directory).read_bytes() == before
    assert len(list(directory.iterdir())) == 3


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("path", PATHS)
def test_a_failed_download_keeps_the_old_index(server, tmp_path, path, fault):
    download_catalog(server, tmp_path)
    server.faults[path] = FAULTS[fault]
    assert_only_family_fails(server, tmp_path, PATHS[path])


@pytest.mark.parametrize("remaining_count", [0, 12])
@pytest.mark.parametrize("family", Family)
def test_an_undersized_download_keeps_the_old_index(server, tmp_path, family, remaining_count):
    download_catalog(server, tmp_path)
    del getattr(server, family.name.lower())[remaining_count:]
    assert_only_family_fails(server, tmp_path, family)


@pytest.mark.parametrize(
    "reply",
    [
        {"errors": [{"message": "too slow"}], "data": {"cards": None}},
        {"data": {"cards": [make_pokemon_card("Same Page Again", "sv01-1", stage="Basic")]}},
    ],
)
def test_graphql_that_fails_with_status_200(server, tmp_path, reply):
    download_catalog(server, tmp_path)
    server.faults["/tcgdex/v2/graphql"] = lambda body: (200, json.dumps(reply).encode())
    assert_only_family_fails(server, tmp_path, Family.POKEMON)


def test_a_bulk_file_is_never_read_from_disk(server, tmp_path):
    directory, local = tmp_path / "cards", tmp_path / "local.gz"
    download_catalog(server, directory)
    local.write_bytes(gzip.compress("\n".join(map(json.dumps, server.magic)).encode()))
    listing = {"data": [{"type": "oracle_cards", "jsonl_download_uri": local.as_uri()}]}
    server.faults["/scryfall"] = lambda body: (200, json.dumps(listing).encode())
    assert_only_family_fails(server, directory, Family.MAGIC)


def test_an_unresponsive_provider_times_out(server, tmp_path):
    server.faults["/ygo"] = lambda body: (time.sleep(0.3), b"")
    outcomes = update_cards(tmp_path, {Family.YUGIOH: server.build_clients(timeout=0.05)[Family.YUGIOH]})
    assert "timed out" in outcomes[Family.YUGIOH].message


def test_requests_have_a_user_agent_and_are_rate_limited(server, tmp_path):
    update_cards(tmp_path, server.build_clients(pause=0.02))
    assert all(headers["User-Agent"].startswith("DrawOdds/") for _, _, headers in server.requests)
    assert all(later[0] - earlier[0] >= 0.02 for earlier, later in pairwise(server.requests))
    assert all(provider.pause >= 0.1 for provider in update.PROVIDERS.values())


def test_only_missing_corrupt_or_old_indexes_are_stale(server, tmp_path):
    assert list_stale_families(tmp_path) == list(Family)
    download_catalog(server, tmp_path)
    assert not list_stale_families(tmp_path)
    os.utime(Family.MAGIC.get_index_path(tmp_path), (0, time.time() - 8 * 24 * 3600))
    Family.POKEMON.get_index_path(tmp_path).write_bytes(b"not a database" * 100)
    assert update_cards(tmp_path, server.build_clients()) == {Family.MAGIC: 20, Family.POKEMON: 20}
    assert not list_stale_families(tmp_path)


def test_lookups_succeed_during_concurrent_updates(server, tmp_path):
    catalog = download_catalog(server, tmp_path)
    version = catalog.version
    server.magic.append(make_magic_card("Novelty", "Land"))
    with ThreadPoolExecutor() as pool:
        updates = [pool.submit(download_catalog, server, tmp_path) for _ in range(4)]
        while not all(future.done() for future in updates):
            assert catalog.find_by_name("magic", "Wall 3")
            time.sleep(0.001)
    assert all(future.result() for future in updates)
    assert catalog.find_by_name("magic", "Novelty") and catalog.version != version
    assert len(list(tmp_path.iterdir())) == 3


def test_the_terminal_reports_each_service(server, monkeypatch, capsys):
    monkeypatch.setattr(update, "PROVIDERS", server.build_clients())
    assert main(["cards", "update"]) == 0
    assert "Magic: 20 cards" in capsys.readouterr().out
    server.faults["/ygo"] = FAULTS["down"]
    assert main(["cards", "update"]) == 1
    printed = capsys.readouterr()
    assert "Pokémon: 20 cards" in printed.out and "503" in printed.err
