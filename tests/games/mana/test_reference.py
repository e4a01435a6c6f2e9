"""Checks against the reference figures, the card table and the real lists."""

import csv
import gzip
import json

import pytest

from bot.decks.read import read_decklist
from bot.decks.resolve import resolve_deck
from bot.games.mana.cost import parse_cost
from bot.games.mana.deck import read_land
from bot.games.mana.land_text import parse_land
from bot.games.mana.policy import build_schedule
from bot.games.mana.report import build_mana_report
from bot.games.mana.sources import count_sources_needed, get_default_target
from bot.games.rules import GAMES


@pytest.fixture(scope="module")
def load_deck(real_facts):
    return lambda data: resolve_deck(read_decklist(data, real_facts), "Deck", real_facts)


@pytest.fixture(scope="module")
def real_decks(shared, load_deck):
    paths = [*shared.glob("decklists/mtg/*"), *shared.glob("decklists/more/mtg_*")]
    return {path.name: load_deck(path.read_bytes()) for path in sorted(paths)}


def test_reference_figures(shared, load_deck):
    for case in json.loads((shared / "reference/mana.json").read_text("utf-8")):
        options = case["options"]
        second, mulligans = options.get("going") == "second", options.get("mulligans")
        report = build_mana_report(
            load_deck(case["list"]), GAMES["magic"], second=second, mulligans=mulligans
        )
        rows = {row.name: row for row in report.spells}
        for name, expected in case["spells"].items():
            odds = rows[name].odds
            actual = {
                "turn": rows[name].turn,
                "on_curve": 100 * odds.probability,
                "given_lands": 100 * odds.given_lands,
            }
            assert actual == pytest.approx(expected, abs=0.00005), (case["title"], name)
            assert (odds.margin, odds.ignores_target_limits) == (0, False)


def test_reference_sources(shared):
    for case in json.loads((shared / "reference/sources.json").read_text("utf-8")):
        game = GAMES["commander" if case["size"] == 99 else "magic"]
        actual = {}
        for cost in map(parse_cost, case["sources_needed"]):
            schedule = build_schedule(game, case["size"], cost.curve_turn, second=False, mulligans=None)
            target = get_default_target(cost.mana_value)
            actual[cost.text] = count_sources_needed(
                schedule, case["lands"], cost.count_pips("W"), cost.land_count, target
            )
        assert actual == case["sources_needed"]


def test_most_lands_of_the_card_table_are_understood(shared):
    with gzip.open(shared / "cards/mtg.tsv.gz", "rt", encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    parsed = [
        parse_land(r["name"], r["layout"], r["type_line"], r["oracle_text"].replace("\\n", "\n"))
        for r in rows
        if r["land"]
    ]
    lands = [land for land in parsed if land]
    assert len(lands) > 1200
    assert sum(not land.unread for land in lands) >= 0.9 * len(lands)


def test_nearly_all_land_cards_of_the_real_lists_are_understood(real_decks):
    lands = [
        land
        for deck in real_decks.values()
        for card in deck.main
        if (land := read_land(card))
        for _ in range(card.copies)
    ]
    assert len(lands) > 800
    assert sum(not land.unread for land in lands) >= 0.98 * len(lands)
