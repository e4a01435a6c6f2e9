from fractions import Fraction
from math import comb

import pytest

from bot.decks.deck import Card, Deck
from tests.calculations.helpers import run_command, run_table

BASIC = frozenset({"basic", "pokemon"})


def build_deck(game, size, **basics):
    cards = [Card(name, copies, BASIC) for name, copies in basics.items()]
    return Deck("Deck", game, (*cards, Card("Ball", size - sum(basics.values()), frozenset({"item"}))))


def test_each_basic_can_and_must_start():
    starts = run_command("opening", build_deck("pokemon", 60, Mouse=4, Bird=3, Fish=1)).data["starts"]
    kept_count = comb(60, 7) - comb(52, 7)
    assert starts == {
        name: {
            "can": Fraction(comb(60, 7) - comb(60 - copies, 7), kept_count),
            "must": Fraction(comb(52 + copies, 7) - comb(52, 7), kept_count),
        }
        for name, copies in (("Mouse", 4), ("Bird", 3), ("Fish", 1))
    }


def test_only_basic_always_starts():
    starts = run_command("opening", build_deck("pokemon", 60, Mouse=4)).data["starts"]
    assert starts == {"Mouse": {"can": 1, "must": 1}}


def test_pocket_swaps_in_a_random_basic():
    starts = run_command("opening", build_deck("pocket", 20, Mouse=2, Bird=1)).data["starts"]
    swapped = Fraction(comb(17, 5), comb(20, 5)) / 3
    assert starts["Bird"] == {
        "can": Fraction(5, 20) + swapped,
        "must": Fraction(comb(17, 4), comb(20, 5)) + swapped,
    }


def test_typed_basics_without_a_name_have_no_row():
    report = run_command("opening", game="pokemon", basics=9, cards="2 fish #basic")
    assert list(report.data["starts"]) == ["fish"]


@pytest.mark.parametrize("rows", ["basics 7-9", "basic 7-9"])
@pytest.mark.parametrize("deck", [None, build_deck("pokemon", 60, Mouse=4, Bird=4)])
def test_table_of_basics_without_a_query_is_the_mulligan_rate(deck, rows):
    report = run_table(deck, game="pokemon", rows=rows)
    assert report.headline.startswith("Mulligan rate by")
    assert report.data["cells"] == [[Fraction(comb(60 - basics, 7), comb(60, 7))] for basics in (7, 8, 9)]


def test_table_of_basics_in_pocket_is_for_a_second_basic():
    expected = 1 - Fraction(comb(16, 5) + 4 * comb(16, 4), comb(20, 5))
    assert run_table(game="pocket", rows="basics 4-5").data["cells"][0] == [expected]
