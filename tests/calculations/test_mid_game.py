"""`gone` with `drawn`: the next cards from the remaining deck, checked against binomial coefficients."""

from fractions import Fraction
from math import comb

import pytest

from bot.decks.deck import Deck
from bot.errors import UserError
from bot.games.rules import GAMES
from tests.calculations.helpers import get_probability, run_command, run_odds, run_table
from tests.calculations.tuning import make_card

POKEMON_DECK = Deck(
    "Herd",
    "pokemon",
    main=(
        make_card("Ember", 4, "pokemon basic"),
        make_card("Bull", 6, "pokemon basic"),
        make_card("Ferry", 1, "pokemon basic"),
        make_card("Streamer", 3, "trainer supporter"),
        make_card("Tonic", 46, "trainer item"),
    ),
)
MID_GAME = {"gone": "4 ember, 6 bull, 20 other", "drawn": 6, "want": "ferry"}


def compute_hit_probability(size, copies, drawn):
    return 1 - Fraction(comb(size - copies, drawn), comb(size, drawn))


def test_the_basic_rule_does_not_apply():
    report = run_odds(POKEMON_DECK, **MID_GAME)
    assert report.headline == Fraction(6, 30)
    assert "mid-game, 30 cards left" in report.reading
    assert "next 6" in report.reading
    assert "Basic" not in report.reading
    assert any("Face-down Prizes" in note for note in report.notes)
    assert not {"Opening hand", "Set aside", "Basic rule"} & dict(report.assumptions).keys()


@pytest.mark.parametrize("gone", ["4 ember, 6 bull, 1 ferry, 9 other", "20 other"])
def test_basics_can_all_be_gone(gone):
    assert get_probability(POKEMON_DECK, gone=gone, drawn=2, want="streamer") == compute_hit_probability(
        40, 3, 2
    )


@pytest.mark.parametrize("game", GAMES)
def test_the_remaining_deck_has_no_minimum_size(game):
    options = {"game": game, "size": 40, "cards": "2 out", "gone": "1 out, 36 other"}
    assert get_probability(**options, drawn=1) == Fraction(1, 3)
    assert get_probability(**options, drawn=2, extra=1) == 1
    with pytest.raises(UserError, match="too small to draw 4"):
        run_odds(**options, drawn=4)


def test_card_types_and_the_total_of_basics_are_not_required():
    deck = Deck(
        "New", "pokemon", main=(make_card("A", 4, type_known=False), make_card("B", 56, type_known=False))
    )
    expected = compute_hit_probability(40, 4, 3)
    assert get_probability(deck, want='"A"', gone="20 other", drawn=3) == expected
    assert get_probability(game="pokemon", cards="4 ember #basic", gone="20 other", drawn=3) == expected
    report = run_odds(game="pokemon", copies=4, basics=9, gone="20", drawn=3)
    assert (report.headline, report.caption, report.data.get("if_basic")) == (expected, "", None)


def test_table_compare_and_tune_count_the_next_cards():
    report = run_table(POKEMON_DECK, gone=MID_GAME["gone"], want="ferry", rows="drawn 1-3")
    assert report.data["cells"] == [[Fraction(drawn, 30)] for drawn in (1, 2, 3)]
    assert "mid-game" in report.reading
    data = run_command("compare", POKEMON_DECK, swap="-1 tonic, +1 ferry", **MID_GAME).data
    assert (data["before"], data["after"]) == (Fraction(1, 5), compute_hit_probability(30, 2, 6))
    data = run_command("tune", POKEMON_DECK, vary="ferry 1-3", **MID_GAME).data
    assert data["probability"] == compute_hit_probability(30, 3, 6)
    assert run_command("tune", POKEMON_DECK, **MID_GAME).data["cards"] == [
        {"name": "Ferry", "more": compute_hit_probability(30, 2, 6), "fewer": 0}
    ]


def test_draw_spells_are_played_from_the_next_cards():
    options = {"game": "yugioh", "cards": "3 out, 1 upstart", "want": "out", "gone": "30 other"}
    # Upstart Goblin replaces itself, which is equivalent to a deck with one card fewer.
    assert get_probability(**options, drawn=2, effects=True) == compute_hit_probability(9, 3, 2)


def test_in_deck_counts_the_cards_after_the_draws_in_a_game_without_prizes():
    assert get_probability(game="magic", copies=1, gone="55", drawn=2, want="1 in deck") == Fraction(3, 5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"going": "second"}, "going does not apply"),
        ({"game": "magic", "mulligans": 1}, "mulligans does not apply"),
        ({"want": "out in opening"}, "“in opening” does not apply"),
        ({"want": "out by turn 3"}, "“by turn 3” does not apply"),
        ({"want": "out prized"}, "number of Prizes left is unknown"),
        ({"want": "out given out in deck"}, "number of Prizes left is unknown"),
    ],
)
def test_setup_options_and_words_are_refused(options, message):
    with pytest.raises(UserError, match=message):
        run_odds(**{"game": "pokemon", "cards": "2 out", "gone": "20 other", "drawn": 2, **options})


def test_gone_without_drawn_deals_a_new_game_and_says_so():
    report = run_odds(game="magic", copies=4, gone="10")
    assert report.headline == compute_hit_probability(50, 4, 7)
    assert any("give drawn" in note for note in report.notes)
