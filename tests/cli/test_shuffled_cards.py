"""Answering which cards are shuffled, for files and for saved decks."""

import pytest

RIFTBOUND = "Legend\n1 Mira, Storm Caller\nDeck\n3 Mira, Apprentice\n3 Scout\n34 Soldier\nRunes\n12 Calm Rune"


@pytest.fixture(autouse=True)
def write_deck_file(tmp_path):
    (tmp_path / "storm.txt").write_text(RIFTBOUND)


def test_an_ambiguous_file_lists_its_choices(drawodds):
    message = drawodds.run_failing("odds --deck storm.txt --want scout")
    assert "1. Champion: Mira, Apprentice\n  2. Shuffle all 40" in message
    assert "--choice NUMBER" in message


@pytest.mark.parametrize(
    ("option", "expected"),
    [("--choice 1", "28.38%"), ("--outside apprentice", "28.38%"), ("--choice 2", "27.73%")],
)
def test_option_answers_for_a_file_and_is_stored_for_a_saved_deck(drawodds, option, expected):
    assert drawodds(f"odds --deck storm.txt --want scout {option}").startswith(expected)
    assert "2. Shuffle all 40" in drawodds("deck save Storm --file storm.txt")
    assert "Updated Storm" in drawodds(f"deck answer Storm {option}")
    assert drawodds("odds --deck Storm --want scout").startswith(expected)


def test_each_compared_file_takes_one_choice(drawodds):
    output = drawodds("compare --deck storm.txt --other storm.txt --want scout --choice 1 2")
    assert "28.38%" in output and "27.73%" in output


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--deck storm.txt --want scout --choice 3", "not one of this deck's choices"),
        ("--deck storm.txt --want scout --choice 1 1", "No question is open"),
        ("--game magic --copies 4 --choice 1", "are for a file"),
    ],
)
def test_inapplicable_choice_is_refused(drawodds, options, expected):
    assert expected in drawodds.run_failing(f"odds {options}")
