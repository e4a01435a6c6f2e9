from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from math import comb

import pytest

from bot.decks.deck import Card, Deck
from bot.decks.read import read_decklist
from bot.decks.resolve import resolve_deck
from bot.errors import UserError
from bot.games.spare_cards import rank_spare_card
from tests.calculations.helpers import run_command
from tests.games.test_mana_verdict import make_card

ELF = make_card("Elf", 4, "W", text="{T}: Add {W}.")
AGGRO = Deck(
    "Aggro",
    "magic",
    (
        make_card("Plains", 18),
        make_card("Island", 5),
        make_card("Scout", 16, "W"),
        make_card("Knight", 10, "1W"),
        make_card("Captain", 9, "1WW"),
        make_card("Angel", 2, "2WW"),
    ),
)


def request_verdict(deck, hand, **options):
    return run_command("opening", deck, hand=hand, **options)


@pytest.mark.parametrize(
    ("hand", "expected"),
    [
        ("7 Plains", "mulligan"),
        ("3 Scout, 2 Knight, 2 Captain", "mulligan"),
        ("2 Plains, 3 Scout, 2 Knight", "keep"),
        ("2 Plains, 5 Scout", "keep"),
        ("2 Island, 3 Scout, 2 Captain", "mulligan"),
    ],
)
def test_verdict_without_want(hand, expected):
    report = request_verdict(AGGRO, hand)
    assert (report.data["verdict"], report.data["close"], report.data["assumed"]) == (expected, False, [])
    assert report.headline.startswith(f"{expected.capitalize()}: ≈") and "±" in report.headline


@pytest.mark.parametrize(
    ("hand", "expected"),
    [
        ("4 Arid Mesa, 2 Plains, Mountain", "mulligan"),
        ("7 lands", "mulligan"),
        ("2 Guide of Souls, 2 Ocelot Pride, Ragavan, Ajani, Phlage", "mulligan"),
        (
            "Arid Mesa, Sacred Foundry, Guide of Souls, Ocelot Pride, Ragavan, Ajani, Galvanic Discharge",
            "keep",
        ),
        ("Arid Mesa, Sacred Foundry, 2 Guide of Souls, Ocelot Pride, Ragavan, Galvanic Discharge", "keep"),
    ],
)
def test_verdict_on_a_real_list(shared, real_facts, hand, expected):
    data = (shared / "decklists/mtg/goldfish_crlf.txt").read_bytes()
    report = request_verdict(resolve_deck(read_decklist(data, real_facts), "Boros", real_facts), hand)
    assert (report.data["verdict"], report.data["close"]) == (expected, False)


@pytest.mark.parametrize(("lands", "expected"), [(1, "mulligan"), (2, "keep"), (5, "keep"), (6, "mulligan")])
def test_typed_lands_follow_the_usual_rule_and_state_the_assumptions(lands, expected):
    report = request_verdict(None, f"{lands} land, {7 - lands} other", game="magic", lands=24)
    assert report.data["verdict"] == expected
    assert "No cost is known for 36 cards" in report.notes[0] and "24 lands untapped" in report.notes[1]


def test_land_drops_and_spells_on_curve_are_exact_and_the_report_is_deterministic():
    report = request_verdict(AGGRO, "2 Plains, 4 Scout, Captain")
    third_land = 1 - Fraction(comb(32, 2), comb(53, 2))
    assert report.data["land_drops"][:3] == [1, 1, third_land]
    assert report.data["on_curve"] == {"Scout": 1, "Captain": third_land}
    assert report == request_verdict(AGGRO, "2 Plains, 4 Scout, Captain")


def test_gap_within_the_margin_is_close():
    deck = Deck("Lands", "magic", (make_card("Plains", 60),))
    assert request_verdict(deck, "7 Plains").headline == "Keep, but it is close"


def test_unnamed_cards_are_averaged_with_a_note():
    report = request_verdict(AGGRO, "3 lands, 4 other")
    assert "Averaged over the deck for 3 land and 4 other (no lands)" in report.notes[0]


def test_query_verdict_shows_the_mana_verdict_only_where_they_disagree():
    report = request_verdict(AGGRO, "7 Plains", want="3 lands by turn 3")
    assert report.headline == "Keep for this question: 100%"
    assert (report.data["verdict"], report.data["mana_verdict"]) == ("keep", "mulligan")
    assert report.notes[0].startswith("As a whole hand it is a mulligan.")
    report = request_verdict(AGGRO, "3 Plains, 2 Knight, 2 Captain", want="3 lands by turn 3")
    assert not any("whole hand" in note for note in report.notes)


@pytest.mark.parametrize("want", [None, "3 lands by turn 3"])
def test_hand_that_meets_the_keep_rule_is_kept(want):
    report = request_verdict(None, "1 land, 6 other", game="magic", lands=24, keep="1-5 lands", want=want)
    assert (report.headline, report.data["verdict"]) == ("Keep, by your keep rule", "keep")


@pytest.mark.parametrize(
    ("deck", "options", "message"),
    [
        (None, {"game": "magic", "cards": "4 bolt", "hand": "bolt, 6 other"}, "no land"),
        (None, {"game": "lorcana", "cards": "4 song", "hand": "song, 6 other"}, "with want"),
        (Deck("New", "magic", (Card("Thing", 60, type_known=False),)), {"hand": "7 Thing"}, "need the type"),
        (AGGRO, {"hand": "3 Angel, 4 Plains"}, "has only 2"),
        (AGGRO, {"hand": "3 Plains"}, "lists 3 cards"),
    ],
)
def test_hand_that_cannot_be_judged_is_refused(deck, options, message):
    with pytest.raises(UserError, match=message):
        run_command("opening", deck, **options)


def test_spare_ranking_puts_expensive_untagged_spells_first_and_mana_last():
    tagged = replace(make_card("Combo", 4, "6"), tags=frozenset({"creature", "wincon"}))
    cards = [make_card("Giant", 2, "5"), make_card("Scout", 4, "W"), tagged, ELF, make_card("Plains", 20)]
    assert all(rank_spare_card(first) < rank_spare_card(second) for first, second in pairwise(cards))


def test_tie_for_the_bottom_spares_the_mana_creature():
    deck = Deck("Elves", "magic", (ELF, make_card("Giant", 32, "5"), make_card("Plains", 24)))
    report = request_verdict(deck, "2 Elf, 2 Giant, 3 Plains", want="2 lands")
    assert report.data["put_back"] == {"Giant": 1}
    for seed in range(20):
        data = run_command("draw", deck, seed=seed, mulligans=1).data
        assert data["put_back"] != ["Elf"] or "Giant" not in data["hand"]


def test_tie_for_a_cut_spares_the_mana_creature():
    deck = Deck(
        "Elves",
        "magic",
        (ELF, make_card("Giant", 32, "5"), replace(make_card("Plains", 24), any_number=True)),
    )
    report = run_command("tune", deck, want="3 lands by turn 3", effects=False)
    assert report.data["swaps"][0]["out"] == ["Giant", "Elf"]
