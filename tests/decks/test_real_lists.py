"""Lists exported by real deck builders, against the real card tables."""

import json
from dataclasses import replace

import pytest
from bs4 import UnicodeDammit

from bot.calculations.deck_report import build_deck_report
from bot.decks.export import export_text
from bot.decks.read import read_decklist
from bot.decks.resolve import resolve_deck
from bot.decks.shuffle_answers import apply_choice
from bot.errors import UserError
from tests.decks.variations import LOSSLESS, LOSSY, list_warnings, summarize_cards

GAMES = {"ygo": {"yugioh"}, "mtg": {"magic", "commander"}, "ptcg": {"pokemon", "pocket"}}


@pytest.fixture(scope="module")
def cases(shared):
    index = json.loads((shared / "decklists/index.json").read_text(encoding="utf-8"))
    return [{**case, "data": (shared / "decklists" / case["file"]).read_bytes()} for case in index]


def compute_counts(deck):
    data = build_deck_report(deck).data
    tags, land_back_count = data["tags"], sum(card.copies for card in deck.main if card.land_on_back)
    return {
        **{part: sum(data[part].values()) for part in ("main", "extra", "side")},
        "commanders": len(deck.commanders),
        "commander_names": data["commanders"],
        "distinct_main": len(data["main"]),
        "not_in_deck": sum(data["left_out"].values()),
        "main_kinds": {
            kind: count for kind in ("Monster", "Spell", "Trap") if (count := tags.get(kind.lower()))
        },
        "lands": tags.get("land", 0) - land_back_count,
        "mdfc_back_lands": land_back_count,
        "basic_pokemon": tags.get("basic"),
        "pokemon": tags.get("pokemon"),
        "trainers": tags.get("trainer"),
        "supporters": tags.get("supporter"),
        "energy": tags.get("energy"),
    }


def test_every_list_reads_as_expected(read_deck, real_facts, cases):
    for case in cases:
        deck = read_deck(case["data"], catalog=real_facts)
        actual = compute_counts(deck)
        expected = {key: value for key, value in case["expected"].items() if key in actual}
        assert {key: actual[key] for key in expected} == expected, case["file"]
        assert build_deck_report(deck).data["main"] == case["main_cards"], case["file"]
        assert not deck.doubts, case["file"]
        assert deck.game in GAMES[case["file"].partition("/")[0]], case["file"]


def test_every_small_case_reads_as_expected(read_deck, real_facts, shared):
    for case in json.loads((shared / "decklists/small-cases.json").read_text(encoding="utf-8")):
        deck, expected = read_deck(case["input"], catalog=real_facts), case["expected"]
        data = build_deck_report(deck).data
        assert data["side"] == expected.get("side", {}), case["kind"]
        if "main" in expected:
            assert data["main"] == expected["main"], case["kind"]
        else:
            assert (deck.size, deck.needs_commander) == (expected["main_size"], True), case["kind"]


def test_more_lists_read_as_expected(shared, real_facts):
    for case in json.loads((shared / "decklists/more.json").read_text(encoding="utf-8")):
        data, expected = (shared / "decklists" / case["file"]).read_bytes(), case["expected"]
        if expected["main"] is None:
            with pytest.raises(UserError, match="export the deck as"):
                read_decklist(data, real_facts)
            continue
        decklist = read_decklist(data, real_facts)
        if "asking is right" in case["note"] and resolve_deck(decklist, "", real_facts).doubts:
            decklist = apply_choice(decklist, real_facts, 1)
        deck = resolve_deck(decklist, "", real_facts)
        assert {"game": deck.game, "main": deck.size} == expected, case["file"]
        assert not deck.doubts and not deck.needs_commander, case["file"]


def test_every_export_round_trips(read_deck, real_facts, empty_catalog, cases):
    for case in cases:
        for catalog in (real_facts, empty_catalog):
            deck = read_deck(case["data"], catalog=catalog)
            reread = read_deck(export_text(deck), catalog=catalog)
            assert replace(reread, problems=deck.problems) == deck, case["file"]


def test_every_variation_gives_the_same_deck_or_a_warning(read_deck, real_facts, cases):
    for case in cases:
        text = UnicodeDammit(case["data"], user_encodings=["utf-8", "cp1252"]).unicode_markup
        text = text.replace("\r\n", "\n")
        original = read_deck(text, catalog=real_facts)
        for variation, transform in (LOSSLESS | LOSSY).items():
            try:
                deck = read_deck(transform(text), catalog=real_facts)
            except UserError:
                assert variation in LOSSY, (case["file"], variation)
                continue
            new_warnings = variation in LOSSY and list_warnings(deck) - list_warnings(original)
            assert summarize_cards(deck) == summarize_cards(original) or new_warnings, (
                case["file"],
                variation,
            )
