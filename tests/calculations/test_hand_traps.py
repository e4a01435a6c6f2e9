"""Going second, undated hand traps are counted in the opening hand by every command."""

from dataclasses import replace
from fractions import Fraction
from math import comb

import pytest

from bot.decks.deck import Deck
from tests.calculations.helpers import get_probability, run_command, run_odds, run_table
from tests.calculations.tuning import make_card

SECOND = {"game": "yugioh", "going": "second"}
DECK = Deck(
    "Traps",
    "yugioh",
    main=(
        make_card("Ash", 3, "hts tuner"),
        make_card("Veil", 6, "hts"),
        make_card("Go", 12, "starter"),
        make_card("Rest", 19),
    ),
    own_tags=frozenset({"hts", "starter", "tuner"}),
    questions={"safe": "2 hts"},
)


def compute_at_least(minimum, copies, drawn, size=40):
    hands = sum(comb(copies, k) * comb(size - copies, drawn - k) for k in range(minimum, drawn + 1))
    return Fraction(hands, comb(size, drawn))


@pytest.mark.parametrize(
    "name", ["handtrap", "hand traps", "Hand-Trap", "hand_traps", "HT", "hts", "手札誘発"]
)
@pytest.mark.parametrize("cards", ["9 {}", "3 ash #{0}, 6 veil #{0}"])
def test_every_spelling_is_counted_in_the_first_five(name, cards):
    for want in (f"2 {name}", "2 handtraps", "2 ht"):
        data = run_odds(**SECOND, cards=cards.format(name), want=want).data
        assert data["probability"] == data["handtraps_in_opening"] == compute_at_least(2, 9, 5)
        assert data["handtraps_by_turn"] == compute_at_least(2, 9, 6)
        assert "in opening" in data["reading"]


@pytest.mark.parametrize("name", ["trap", "non-handtrap", "handtrap bait", "light"])
def test_other_names_are_counted_in_six_cards(name):
    assert get_probability(**SECOND, cards=f"9 {name}") == compute_at_least(1, 9, 6)


def test_other_parts_keep_the_sixth_card():
    # Inclusion-exclusion over no hand trap in five cards and no starter in six.
    neither = Fraction(comb(19, 5), comb(40, 5)) * Fraction(35 - 12, 35)
    expected = compute_at_least(1, 9, 5) + compute_at_least(1, 12, 6) - 1 + neither
    assert get_probability(DECK, going="second", want="starter and hts") == expected


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"want": "ash"}, (1, 3, 5)),
        ({"want": "2 (ash or veil)"}, (2, 9, 5)),
        ({"want": "safe"}, (2, 9, 5)),
        ({"want": "hts", "extra": 2}, (1, 9, 5)),
        ({"want": "tuner"}, (1, 3, 6)),
        ({"want": "2 (hts or starter)"}, (2, 21, 6)),
        ({"want": "hts by turn 1"}, (1, 9, 6)),
        ({"want": "hts", "turn": 1}, (1, 9, 6)),
        ({"want": "hts", "turn": 2}, (1, 9, 7)),
        ({"want": "hts", "drawn": 8}, (1, 9, 8)),
    ],
)
def test_which_counts_use_the_opening_hand(options, expected):
    assert get_probability(DECK, going="second", **options) == compute_at_least(*expected)


def test_an_explicit_turn_adds_the_opening_figure():
    data = run_odds(DECK, going="second", turn=2, want="hts").data
    assert data["handtraps_in_opening"] == compute_at_least(1, 9, 5)


def test_a_saved_question_can_name_the_hand_traps():
    deck = Deck("Q", "yugioh", (make_card("Ash", 3), make_card("Veil", 37)), questions={"hand traps": "ash"})
    assert get_probability(deck, going="second", want="2 hand traps") == compute_at_least(2, 3, 5)


def test_speed_duel_counts_four_cards_and_other_games_are_unchanged():
    assert get_probability(game="speed-duel", going="second", cards="3 ht") == compute_at_least(1, 3, 4, 20)
    assert get_probability(game="magic", going="second", cards="3 ht") == compute_at_least(1, 3, 8, 60)


def test_table_compare_and_tune():
    nine, ten = (compute_at_least(2, copies, 5) for copies in (9, 10))
    assert run_table(DECK, going="second", want="safe", rows="hts 9-10").data["cells"] == [[nine], [ten]]
    report = run_table(DECK, want="safe", rows="going")
    assert report.data["cells"] == [[nine], [nine]]
    assert any("first 5 cards" in note for note in report.notes)
    data = run_command("compare", DECK, going="second", swap="-1 rest, +1 ash").data["questions"]["safe"]
    assert (data["before"], data["after"]) == (nine, ten)
    assert run_command("tune", DECK, going="second", want="safe", vary="hts 8-10").data["probability"] == ten


def test_compare_uses_one_deadline_when_a_deck_lacks_a_hand_trap():
    other = replace(DECK, name="Other", main=(make_card("Ash", 3, "hts"), make_card("Rest", 37)))
    data = run_command("compare", DECK, other, going="second", want="2 (ash or veil)").data
    assert (data["before"], data["after"]) == (compute_at_least(2, 9, 5), compute_at_least(2, 3, 5))


def test_opening_report():
    figures = run_command("opening", DECK, going="second").data["figures"]
    assert figures["plain"]["hts"]["second"] == 1 - figures["spread"]["hts"][0] == compute_at_least(1, 9, 5)
    assert figures["plain"]["safe"]["second"] == compute_at_least(2, 9, 5)
    assert figures["plain"]["starter"]["second"] == compute_at_least(1, 12, 6)
    assert run_command("opening", **SECOND, cards="9 ht").headline == compute_at_least(1, 9, 5)
    assert run_command("opening", DECK, turn=1).data["figures"]["plain"]["hts"]["second"] == compute_at_least(
        1, 9, 6
    )


@pytest.mark.parametrize("drawn", [None, 6])
def test_a_sample_hand_ignores_a_hand_trap_drawn_sixth(drawn):
    sixth_card_count = 0
    for seed in range(30):
        data = run_command("draw", **SECOND, cards="6 ht", want="ht", seed=seed, drawn=drawn).data
        assert data["meets"]["ht"] == ("ht" in data["hand"][:5])
        sixth_card_count += "ht" in data["hand"] and "ht" not in data["hand"][:5]
    assert sixth_card_count
