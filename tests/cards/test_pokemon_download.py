"""The TCGdex query, stages that conflict with the species, and set codes that the index lacks."""

import pytest

from bot.cards.catalog import CardCatalog
from bot.cards.details import Stage
from bot.cards.index import CardDataError, Family
from bot.cards.providers import tcgdex
from bot.cards.update import update_cards
from bot.decks.read import read_decklist
from bot.decks.resolve import resolve_deck
from tests.cards.mock_providers import MockProviders, make_pokemon_card

SPECIES = [
    make_pokemon_card("Larvit", "sv01-101", stage="Basic"),
    make_pokemon_card("Shellion", "sv01-102", stage="Stage1", evolveFrom="Larvit"),
    make_pokemon_card("Shellion-EX", "sv01-103"),
    make_pokemon_card("Solowing", "sv01-104", stage="Basic"),
    make_pokemon_card("Shedinja", "sv01-105", stage="Stage1", evolveFrom="Nincada"),
    make_pokemon_card("Rival's Larvit", "sv01-106", stage="Basic"),
    make_pokemon_card("Tonic", "sv01-107", "Trainer", trainerType="Item"),
]


@pytest.fixture(scope="module")
def server():
    with MockProviders() as server:
        server.page_size = 100
        server.sets["me06"] = {"serie": {"id": "me"}, "abbreviation": {"official": "DLR"}}
        yield server


def download_cards(server, directory, *cards):
    server.pokemon = [*SPECIES, *cards]
    return update_cards(directory, {Family.POKEMON: server.build_clients()[Family.POKEMON]})[Family.POKEMON]


def resolve_text(text, directory):
    catalog = CardCatalog(directory)
    return resolve_deck(read_decklist(text.encode(), catalog, "pokemon"), "Deck", catalog)


def test_the_query_is_accepted(server, tmp_path):
    assert download_cards(server, tmp_path) == len(SPECIES)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("filters: {}, ", "", "value.indexOf"), ("localId", "number", "Cannot query field")],
)
def test_the_mock_rejects_what_the_resolver_rejects(server, tmp_path, monkeypatch, old, new, message):
    monkeypatch.setattr(tcgdex, "_QUERY", tcgdex._QUERY.replace(old, new))
    outcome = download_cards(server, tmp_path)
    assert isinstance(outcome, CardDataError) and message in outcome.message


@pytest.mark.parametrize(
    ("name", "fields", "expected"),
    [
        ("Mega Shellion ex", {"stage": "Basic"}, None),
        ("Mega Shellion X ex", {"stage": "Basic"}, None),
        ("Shellion ex", {"stage": "Basic"}, None),
        ("Shellion", {"stage": "Basic"}, None),
        ("Rival's Shellion ex", {"stage": "Basic"}, None),
        ("Alolan Shellion", {"stage": "Basic"}, None),
        ("Mega Solowing ex", {"stage": "MEGA"}, None),
        ("Solowing ex", {"stage": "Stage1"}, None),
        ("Mega Shellion ex", {"stage": "MEGA", "evolveFrom": "Larvit"}, Stage.STAGE_1),
        ("Shellion ex", {"stage": "Basic", "evolveFrom": "Larvit"}, Stage.STAGE_1),
        ("Mega Solowing ex", {"stage": "Basic"}, Stage.BASIC),
        ("Solowing", {"stage": "Basic", "evolveFrom": "Solochick"}, Stage.BASIC),
        ("Shellion V", {"stage": "Basic"}, Stage.BASIC),
        ("Radiant Shellion", {"stage": "Basic"}, Stage.BASIC),
        ("Newcomer ex", {"stage": "Basic"}, Stage.BASIC),
        ("Shedinja", {"stage": "Basic", "abilities": [{"name": "Shell Survival"}]}, Stage.BASIC),
        ("Solowing", {"stage": "LEVEL-UP"}, Stage.LEVEL_UP),
    ],
)
def test_a_stage_is_checked_against_the_species(server, tmp_path, name, fields, expected):
    download_cards(server, tmp_path, make_pokemon_card(name, "me06-011", **fields))
    metadata = CardCatalog(tmp_path).find_pokemon("pokemon", name, "DLR", "11")
    assert (metadata and metadata.details.stage) == expected
    assert metadata is None or ("basic" in metadata.types) == (expected is Stage.BASIC)


def test_a_deck_with_a_conflicting_stage_asks_for_the_type(server, tmp_path):
    download_cards(server, tmp_path, make_pokemon_card("Mega Shellion ex", "me06-011", stage="Basic"))
    deck = resolve_text("4 Larvit SVI 101\n4 Mega Shellion ex DLR 11\n52 Tonic SVI 107", tmp_path)
    assert deck.count_tagged_copies("basic") == 4
    assert [card.name for card in deck.main if not card.type_known] == ["Mega Shellion ex"]
    assert any("Mega Shellion ex" in problem for problem in deck.problem_messages)


@pytest.mark.parametrize("suffix", ["SVOM 5", "SVOM 005/019", "(SVOD) 5", "sv11W 12", "M-P 20", "ZZZZZ 1 PH"])
def test_a_known_name_with_an_unknown_set_code_is_found(server, tmp_path, suffix):
    download_cards(server, tmp_path)
    deck = resolve_text(f"4 Rival's Larvit {suffix}\n56 Tonic SVI 107", tmp_path)
    assert (deck.main[0].name, deck.count_tagged_copies("basic")) == ("Rival's Larvit", 4)


@pytest.mark.parametrize("line", ["Larvit VSTAR 5", "Larvit BREAK 5", "Larvit ex 5", "Shellion ex NEW 5"])
def test_an_unknown_card_is_not_read_as_a_similar_name(server, tmp_path, line):
    download_cards(server, tmp_path)
    assert not resolve_text(f"4 {line}\n56 Tonic SVI 107", tmp_path).main[0].type_known
