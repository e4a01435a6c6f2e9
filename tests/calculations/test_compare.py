from dataclasses import replace
from fractions import Fraction

import pytest

from bot.calculations.compare.swap import apply_swap
from bot.calculations.dispatch import build_report
from bot.errors import IncompleteDeckError, UserError
from bot.models.request import Context, Request
from tests.calculations.helpers import run_command
from tests.calculations.tuning import DUEL, ELVES, RALTS, get_played_probability, make_card

SIDED = replace(apply_swap(DUEL, "-3 ash, +2 droll"), name="Sided")


def get_probabilities(report):
    return report.data["before"], report.data["after"]


@pytest.mark.parametrize(
    ("deck", "swap", "options"),
    [
        (DUEL, "-2 garnet, +2 droll", {"want": "starter and 2 different handtraps", "going": "second"}),
        (DUEL, "-1 raigeki", {"want": "playable"}),
        (DUEL, "-1 raigeki, +1 branded", {"want": "starter", "size": 25, "gone": "1 aluber, 2 other"}),
        (DUEL, "-2 garnet, +2 upstart", {"want": "starter + handtrap", "effects": True}),
        (DUEL, "-1 garnet, +1 Effect Veiler #handtraps", {"want": "handtrap given starter", "extra": 1}),
        (ELVES, "-2 forest, +2 mystic", {"want": "elf by turn 1 and 3 lands by turn 3", "mulligans": 2}),
        (ELVES, "-1 fire, +1 karplusan", {"want": "3 lands", "turn": 2, "mulligans": 1, "keep": "2-5 lands"}),
        (RALTS, "-1 iono, +1 Mew #basic", {"want": "ralts and no candy prized"}),
    ],
)
def test_a_swap_and_two_decks_each_equal_two_odds(deck, swap, options):
    other = replace(apply_swap(deck, swap), name="Other")
    expected = get_played_probability(deck, **options), get_played_probability(other, **options)
    assert expected[0] != expected[1]
    assert get_probabilities(run_command("compare", deck, swap=swap, **options)) == expected
    assert get_probabilities(run_command("compare", deck, other, **options)) == expected


@pytest.mark.parametrize(
    ("before", "swap", "after", "options"),
    [
        ("24 land, 36 spell", "-2 land, +2 spell", "22 land, 38 spell", {"want": "3 lands", "game": "magic"}),
        ("3 ash", "+1 ash", "4 ash", {}),
        ("3 ash", "-2 other, +2 ash", "5 ash", {"want": "ash"}),
        ("3 ash #trap", "-1 ash, +2 droll #trap", "2 ash #trap, 2 droll #trap", {"want": "2 traps"}),
        ("9 traps", "+2 droll #trap", "9 traps, 2 droll #trap", {"want": "trap"}),
        ("3 ash #trap", "+2 trap", "3 ash #trap, 2 trap", {"want": "trap"}),
        ("9 starter, 3 ash #starter", "-2 starter", "7 starter, 3 ash #starter", {"want": "starter + ash"}),
        (
            "9 basic, 4 ralts #basic",
            "-1 ralts",
            "8 basic, 3 ralts #basic",
            {"want": "ralts", "game": "pokemon"},
        ),
    ],
)
def test_a_swap_of_typed_groups_equals_two_odds(before, swap, after, options):
    options = {"game": "yugioh"} | options
    expected = get_played_probability(cards=before, **options), get_played_probability(cards=after, **options)
    assert get_probabilities(run_command("compare", cards=before, swap=swap, **options)) == expected


@pytest.mark.parametrize("swap", ["+1", "+1 copy", "-1 other, +1 copies"])
def test_copies_can_be_swapped_too(swap):
    assert get_probabilities(run_command("compare", copies=2, swap=swap, game="yugioh")) == (
        Fraction(37, 156),
        Fraction(667, 1976),
    )


def test_card_missing_from_one_side_has_probability_zero():
    assert get_probabilities(run_command("compare", DUEL, SIDED, want="droll")) == (
        0,
        get_played_probability(SIDED, want="droll"),
    )
    assert get_probabilities(run_command("compare", DUEL, swap="-3 ash", want="ash")) == (
        get_played_probability(DUEL, want="ash"),
        0,
    )
    assert (
        run_command("compare", cards="3 ash", swap="+2 droll", want="droll", game="yugioh").data["before"]
        == 0
    )


def test_report_shows_the_difference():
    report = run_command("compare", cards="3 ash", swap="-1 ash", game="yugioh", attempts=2)
    assert (report.headline, report.caption) == ("−10.04 points: −1 ash", "33.76% → 23.72%")
    assert report.reading == "−1 ash · Yu-Gi-Oh!, 40 cards, first 5 · at least 1 ash (3→2)"
    assert report.chart.series[0].probabilities == get_probabilities(report)
    assert report.data["at_least_once"]["after"] == 1 - Fraction(119, 156) ** 2


def test_without_want_every_saved_question_is_compared_by_each_decks_own_text():
    other = replace(SIDED, questions={"playable": "starter", "locked": "droll"})
    report = run_command("compare", DUEL, other)
    actual = {name: (line["before"], line["after"]) for name, line in report.data["questions"].items()}
    assert actual == {
        "playable": (
            get_played_probability(DUEL, want="playable"),
            get_played_probability(other, want="starter"),
        ),
        "safe": (get_played_probability(DUEL, want="safe"), get_played_probability(SIDED, want="safe")),
        "locked": (0, get_played_probability(other, want="droll")),
    }
    assert report.headline == "Sided: 2 higher, 1 lower"
    assert report.chart.labels == tuple(actual)


def test_invalid_saved_question_is_skipped_with_a_note():
    deck = replace(DUEL, questions={**DUEL.questions, "stale": "veiler"})
    report = run_command("compare", deck, swap="-1 garnet, +1 droll")
    assert list(report.data["questions"]) == ["playable", "safe"]
    assert any("“stale” is left out" in note for note in report.notes)


def test_tag_missing_from_one_deck_is_an_error():
    untagged = replace(ELVES, name="Raw", main=(make_card("Elfhame Druid", 20),), own_tags=frozenset())
    with pytest.raises(UserError, match="Raw has no tag elf"):
        run_command("compare", ELVES, untagged, want="elf")


def test_a_new_card_needs_a_type_only_where_types_are_counted():
    assert "new to the list" in run_command("compare", ELVES, swap="+1 Mountain", want="elf").notes[0]
    for deck, want in (ELVES, "land"), (RALTS, "ralts"):
        with pytest.raises(UserError, match="type of Mountain") as caught:
            run_command("compare", deck, swap="+1 Mountain", want=want)
        assert not isinstance(caught.value, IncompleteDeckError)


def test_exceeding_the_copy_limit_adds_a_note():
    assert "more copies of Ash" in " ".join(run_command("compare", DUEL, swap="+1 ash", want="ash").notes)


def test_last_deck_is_explicit_in_reading_and_button():
    report = build_report(Request("compare", swap="-1 ash"), Context(DUEL, last_deck=True))
    assert report.reading.startswith("Duel (last deck used)")
    [button] = report.next_questions
    assert button.request == Request("compare", deck="Duel", game="yugioh", swap="-1 ash", going="second")


@pytest.mark.parametrize(
    ("decks", "options", "cause"),
    [
        ((DUEL,), {"want": "ash"}, "Compare with what"),
        ((DUEL, SIDED), {"swap": "-1 ash"}, "not both"),
        ((DUEL, ELVES), {"want": "ash"}, "one game"),
        ((None, DUEL), {"cards": "3 ash"}, "two saved decks"),
        ((ELVES,), {"swap": "-1 fire"}, "Say what you want"),
        ((), {"swap": "-1 ash", "game": "yugioh"}, "needs a saved deck or cards"),
        ((), {"cards": "3 ash", "swap": "-2 other, +1 ash", "game": "yugioh"}, "as many cards"),
        ((), {"cards": "3 ash", "swap": "+38 ash", "game": "yugioh"}, "holds only 40"),
        ((), {"cards": "4 candy", "swap": "+1 mew #basic", "game": "pokemon"}, "brings in a Basic"),
        ((DUEL,), {"swap": "-1 ash", "mulligans": 1}, "cannot choose to mulligan"),
    ],
)
def test_invalid_comparison_names_the_cause(decks, options, cause):
    with pytest.raises(UserError, match=cause):
        run_command("compare", *decks, **options)


@pytest.mark.parametrize(("game", "message"), [("magic", "needs mulligans"), ("yugioh", "cannot choose")])
def test_a_keep_rule_without_mulligans_is_refused(game, message):
    options = {"cards": "12 land, 4 elf", "swap": "-1 land, +1 elf", "want": "elf", "keep": "2-5 land"}
    with pytest.raises(UserError, match=message):
        run_command("compare", game=game, **options)
