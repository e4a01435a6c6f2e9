from dataclasses import replace
from fractions import Fraction

import pytest

from bot.cards.details import MagicDetails, MagicFace
from bot.decks.deck import Card, Deck
from bot.engine.cpu_limit import limit_cpu_time
from bot.errors import UserError, WorkLimitError
from bot.games.mana.base import ManaBase
from bot.games.mana.cost import parse_cost
from bot.games.mana.deck import list_spells
from bot.games.mana.report import build_mana_report
from bot.games.rules import GAMES
from tests.games.mana.lands import COMMANDER, make_land, make_spell

MAGIC = GAMES["magic"]


def build_deck(lands, *spells, size=60, commanders=()):
    cards = [make_land(name, copies) for name, copies in lands.items()] + list(spells)
    filler = Card("Unknown", size - sum(card.copies for card in cards), type_known=False)
    return Deck("Deck", "magic", (*cards, filler), commanders=commanders)


def compute_mean(report):
    weighted = sum(row.card.copies * row.odds.probability for row in report.spells)
    return weighted / sum(row.card.copies for row in report.spells)


@pytest.mark.parametrize(
    ("layout", "back_text", "expected"),
    [
        ("split", "", ["Front", "Back"]),
        ("adventure", "", ["Front", "Back"]),
        ("modal_dfc", "", ["Front", "Back"]),
        ("split", "Aftermath\nDraw a card.", ["Front"]),
        ("transform", "", ["Front"]),
        ("prepare", "", ["Front"]),
    ],
)
def test_each_half_castable_from_the_hand_is_a_spell(layout, back_text, expected):
    faces = (MagicFace("Front", "{W}", "Sorcery", ""), MagicFace("Back", "{2}{U}", "Sorcery", back_text))
    assert [
        spell.name for spell in list_spells(Card("Both", 1, details=MagicDetails(layout, faces)))
    ] == expected


def test_report_lists_spells_weakest_first_and_sources_against_need():
    spells = make_spell("Easy", 4, "{W}"), make_spell("Hard", 4, "{1}{U}{U}"), make_spell("No cost", 1, "")
    report = build_mana_report(
        build_deck({"Plains": 13, "Island": 6, "Shock": 2, "Strand": 4}, *spells), MAGIC
    )
    assert [(row.name, row.turn, row.sources_needed) for row in report.spells] == [
        ("Hard", 3, {"U": 18}),
        ("Easy", 1, {"W": 14}),
    ]
    assert [(each.color, each.sources, each.needed) for each in report.colors] == [
        ("W", 19, 14),
        ("U", 12, 18),
    ]
    assert (report.land_count, report.unknown_costs) == (25, ("Unknown",))


@pytest.mark.parametrize("cost", ["W", "WW", "1WW", "WWWW", "3WW"])
def test_sources_needed_is_the_fewest_with_which_the_solver_reaches_the_target(cost):
    def build_report(source_count):
        deck = build_deck({"Plains": source_count, "Island": 24 - source_count}, make_spell("Spell", 4, cost))
        return build_mana_report(deck, MAGIC, second=True, target=Fraction(4, 5), swap_count=0).spells[0]

    needed = build_report(12).sources_needed["W"]
    assert build_report(needed - 1).odds.given_lands < Fraction(4, 5) <= build_report(needed).odds.given_lands


def test_first_swap_is_the_best_that_cuts_a_plain_land():
    lands = {"Plains": 12, "Island": 5, "Shock": 2, "Surveil": 3, "Check": 2}
    spells = (
        make_spell("White", 8, "{1}{W}"),
        make_spell("Blue", 12, "{U}{U}"),
        make_spell("Gold", 4, "{2}{W}{U}"),
    )

    def evaluate_lands(counts):
        return compute_mean(build_mana_report(build_deck(counts, *spells), MAGIC, mulligans=0, swap_count=0))

    gains = {
        (old, new): evaluate_lands(lands | {old: lands[old] - 1, new: lands[new] + 1}) - evaluate_lands(lands)
        for old in lands
        for new in lands
        if old != new
    }
    report = build_mana_report(build_deck(lands, *spells), MAGIC, mulligans=0)
    assert report.are_swaps_complete
    assert report.swaps[0][:2] == max((swap for swap in gains if swap[0] != "Surveil"), key=gains.get)
    assert [swap.gain for swap in report.swaps] == pytest.approx([gains[swap[:2]] for swap in report.swaps])


def test_swaps_cut_plain_lands_before_a_utility_land():
    spells = make_spell("Blue", 20, "{U}{U}"), make_spell("White", 4, "{1}{W}")
    report = build_mana_report(build_deck({"Plains": 12, "Blank": 2, "Island": 10}, *spells), MAGIC)
    assert [swap[:2] for swap in report.swaps] == [("Plains", "Island"), ("Blank", "Island")]
    assert report.swaps[0].gain < report.swaps[1].gain


def test_commander_swaps_add_only_basics_of_its_colors():
    deck = build_deck(
        {"Plains": 30, "Shock": 1, "Tower": 1},
        make_spell("Blue", 1, "{U}{U}"),
        size=99,
        commanders=(COMMANDER,),
    )
    report = build_mana_report(deck, GAMES["commander"])
    assert {swap.added for swap in report.swaps} == {"Swamp"}
    assert "General" in [row.name for row in report.spells]


def test_deck_without_lands_has_no_conditional_figure():
    (row,) = build_mana_report(build_deck({}, make_spell("Spell", 4, "{W}")), MAGIC).spells
    assert (row.odds.probability, row.odds.given_lands, row.sources_needed) == (0, None, {"W": None})


def test_free_spell_is_always_paid():
    (row,) = build_mana_report(build_deck({"Surveil": 20}, make_spell("Free", 4, "{0}")), MAGIC).spells
    assert (row.odds.probability, row.turn) == (1, 1)


def test_deck_smaller_than_a_hand_is_refused():
    with pytest.raises(UserError, match="too small"):
        build_mana_report(build_deck({"Plains": 2}, size=5), MAGIC)


def test_mulligan_limit_keeps_the_last_hand():
    cards = build_deck({"Plains": 24}).main
    figures = [
        ManaBase(MAGIC, cards, mulligans=limit).compute_odds(parse_cost("WW")).probability
        for limit in (0, 1, 3, 7, None)
    ]
    assert figures[0] < figures[1] < figures[2] == figures[3] == figures[4]


@pytest.mark.parametrize(
    ("key", "expected"), [("commander", 1), ("oathbreaker", 1), ("brawl", 0), ("magic", 0)]
)
def test_multiplayer_lands_depend_on_the_game(key, expected):
    face = MagicFace(
        "Plaza", "", "Land", "Plaza enters tapped unless you have two or more opponents.\n{T}: Add {W}."
    )
    cards = [replace(make_land("Plains", 60), name="Plaza", details=MagicDetails("normal", (face,)))]
    assert ManaBase(GAMES[key], cards).compute_odds(parse_cost("W")).probability == expected


def test_work_limit_stops_a_report():
    with pytest.raises(WorkLimitError), limit_cpu_time(0):
        build_mana_report(build_deck({"Plains": 24}, make_spell("Spell", 4, "{W}")), MAGIC)
