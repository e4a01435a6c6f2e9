"""Varying some of the lands holds the total of lands, checked against a multivariate hypergeometric sum."""

from fractions import Fraction
from math import comb

import pytest

from bot.decks.deck import Deck
from bot.errors import UserError
from tests.calculations.helpers import get_probability, run_command, run_odds, run_table
from tests.calculations.tuning import make_card

DECK = Deck(
    "Izzet",
    "magic",
    main=(
        make_card("Island", 14, "land blue", any_number=True),
        make_card("Mountain", 8, "land red", any_number=True),
        make_card("Wastes", 2, "land", any_number=True),
        make_card("Spark", 36, "instant"),
    ),
    own_tags=frozenset({"blue", "red"}),
)
TYPED = {"game": "magic", "cards": "14 blue #land, 10 land"}
QUESTION = {"want": "2 blue and 3 lands", "turn": 3}
BOTH_SOURCES = pytest.mark.parametrize("source", [{"deck": DECK}, TYPED], ids=["saved", "typed"])


def compute_expected(blue_count, land_count=24):
    hand_count = sum(
        comb(blue_count, blue) * comb(land_count - blue_count, rest) * comb(60 - land_count, 9 - blue - rest)
        for blue in range(2, 10)
        for rest in range(max(3 - blue, 0), 10 - blue)
    )
    return Fraction(hand_count, comb(60, 9))


@BOTH_SOURCES
def test_a_table_holds_the_total(source):
    report = run_table(**source, **QUESTION, rows="blue 10-25")
    assert report.data["cells"] == [*([compute_expected(blue)] for blue in range(10, 25)), [None]]
    assert any("total of lands stays at 24: the copies trade against" in note for note in report.notes)


@BOTH_SOURCES
def test_vary_holds_the_total(source):
    report = run_command("tune", **source, **QUESTION, vary="blue 14-22")
    assert report.data["probability"] == compute_expected(22)
    assert any("total of lands stays at 24" in note for note in report.notes)


@BOTH_SOURCES
def test_a_land_axis_sets_the_total(source):
    cells = run_table(**source, **QUESTION, rows="blue 16-17", columns="land 22-23").data["cells"]
    assert cells == [[compute_expected(blue, total) for total in (22, 23)] for blue in (16, 17)]


def test_a_named_land_holds_the_total():
    assert run_table(DECK, **QUESTION, rows="island 17").data["cells"] == [[compute_expected(17)]]


def test_uncounted_lands_are_replaced_first():
    want = "2 blue and red and 3 lands"
    report = run_table(DECK, want=want, rows="blue 16,18")
    expected = [f"{blue} blue #land, {red} red #land" for blue, red in ((16, 8), (18, 6))]
    assert report.data["cells"] == [
        [get_probability(game="magic", cards=cards, want=want)] for cards in expected
    ]
    assert any("against Wastes, then Mountain" in note for note in report.notes)


def test_ranges_that_cover_every_land():
    options = {"game": "magic", "cards": "14 blue #land, 10 red #land", **QUESTION}
    assert run_command("tune", **options, vary="blue 12-16, red 8-12").data["best"] == {"blue": 16, "red": 8}
    report = run_table(**options, rows="blue 14", columns="red 10-11")
    assert report.data["cells"] == [[compute_expected(14), compute_expected(14, 25)]]
    assert any("total of lands differs" in note for note in report.notes)


@BOTH_SOURCES
def test_one_copy_of_a_source_trades_against_another_land(source):
    values = {value["name"]: value for value in run_command("tune", **source, **QUESTION).data["cards"]}
    blue, plain = (values[name] for name in (("Island", "Wastes") if "deck" in source else ("blue", "land")))
    assert (blue["more"], blue["fewer"]) == (compute_expected(15), compute_expected(13))
    assert plain["more"] == compute_expected(14, 25)


def test_the_one_more_button_holds_the_total():
    buttons = {button.label: button.request for button in run_odds(**TYPED, **QUESTION).next_questions}
    assert buttons["One more blue"].cards == "15 blue #land, 9 land"


@pytest.mark.parametrize(
    ("swap", "expected"),
    [("+2 blue", (16, 24)), ("-2 blue", (12, 24)), ("+2 blue, -2 other", (16, 26)), ("+2 land", (14, 26))],
)
def test_an_uneven_typed_swap_holds_the_total(swap, expected):
    assert run_command("compare", **TYPED, **QUESTION, swap=swap).data["after"] == compute_expected(*expected)


def test_an_uneven_typed_swap_asks_which_lands_compensate():
    with pytest.raises(UserError, match="Which lands"):
        run_command(
            "compare", game="magic", cards="14 blue #land, 5 a #land, 5 b #land", swap="+2 blue", **QUESTION
        )


def test_a_swap_that_changes_the_total_says_so():
    notes = run_command("compare", DECK, swap="+2 island, -2 spark", **QUESTION).notes
    assert "The total of lands goes from 24 to 26." in notes
