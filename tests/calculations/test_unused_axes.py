"""An axis that cannot affect the question is refused, with an example that works."""

import pytest

from bot.errors import UserError
from tests.calculations.helpers import run_command, run_table
from tests.calculations.tuning import DUEL

YUGIOH = {"game": "yugioh", "rows": "starter 9-12"}
LANDS = {"game": "magic", "cards": "14 blue #land, 10 land", "rows": "size 60-61"}


@pytest.mark.parametrize(
    ("options", "example"),
    [
        ({**YUGIOH, "columns": "hand size 5-6"}, "columns:drawn 5-6"),
        ({**YUGIOH, "columns": "Cards Drawn 5,7"}, "columns:drawn 5,7"),
        ({**YUGIOH, "columns": "library 40-42"}, "columns:size 40-42"),
        ({**YUGIOH, "rows": "copies 1-3", "columns": "hand 5-6"}, "columns:drawn 5-6"),
        ({**YUGIOH, "rows": "hand-size 5-6", "copies": 3}, "rows:drawn 5-6"),
        ({**YUGIOH, "columns": "cards 5-6"}, "columns:drawn 5-6"),
        ({**YUGIOH, "rows": "copies 1-3", "columns": "draw 5-6"}, "columns:drawn 5-6"),
        ({**YUGIOH, "rows": "copies 1-3", "columns": "grip 5-6"}, "columns:drawn 5-7"),
        ({**YUGIOH, "columns": "brick 1-3"}, "want:starter and brick columns:brick 1-3"),
        ({**YUGIOH, "columns": "brick 2"}, "want:starter and brick columns:brick 2"),
        ({**YUGIOH, "want": "starter by turn 2", "columns": "turn 1-3"}, "want:starter columns:turn 1-3"),
        ({**YUGIOH, "want": "starter in opening", "columns": "extra 0-2"}, "want:starter columns:extra 0-2"),
        ({**YUGIOH, "rows": "ht 6-9", "going": "second", "columns": "extra 0-2"}, "turn:1 columns:extra 0-2"),
        ({**LANDS, "want": "3 lands", "columns": "blue 14-16"}, "want:3 lands and blue columns:blue 14-16"),
        ({**LANDS, "want": "3 lands", "game": "commander", "columns": "going"}, "columns:turn 1-4"),
        ({**YUGIOH, "want": "starter in opening", "columns": "going"}, "columns:size 40-43"),
        ({"game": "pokemon", "copies": 2, "want": "prized", "rows": "turn 1-3"}, "rows:size 60-63"),
    ],
)
def test_the_error_gives_a_working_example(options, example):
    with pytest.raises(UserError) as raised:
        run_table(**options)
    assert raised.value.example.format_slash_command() == example
    assert run_table(**options | raised.value.example.options).data["cells"][0][0] is not None


def test_going_is_refused_with_drawn():
    with pytest.raises(UserError, match="going would change nothing"):
        run_table(**YUGIOH, drawn=6, columns="going")


@pytest.mark.parametrize(("command", "parameter"), [("table", "rows"), ("tune", "vary")])
def test_a_saved_deck(command, parameter):
    with pytest.raises(UserError, match="does not count “brick”"):
        run_command(command, DUEL, want="starter", **{parameter: "brick 1-3"})
    with pytest.raises(UserError, match="drawn"):
        run_command(command, DUEL, want="starter", **{parameter: "hand size 5-6"})


@pytest.mark.parametrize(
    "options",
    [
        {"game": "magic", "want": "draws", "rows": "draws 4-5"},
        {"game": "pokemon", "copies": 2, "rows": "basics 8-9"},
        {"game": "yugioh", "cards": "9 a, 1 upstart", "want": "a", "effects": True, "rows": "upstart 1-2"},
        {
            "game": "magic",
            "cards": "4 a, 20 land",
            "want": "a",
            "mulligans": 1,
            "keep": "2 lands",
            "rows": "land 20-21",
        },
        {"game": "hearthstone", "copies": 2, "want": "1 in opening", "rows": "going"},
    ],
)
def test_an_axis_with_an_indirect_effect_is_answered(options):
    first, second = run_table(**options).data["cells"]
    assert first != second


def test_equal_figures_alone_are_not_refused():
    first, second = run_table(size=39, drawn=4, want="exactly 1", rows="copies 9-10").data["cells"]
    assert first == second


@pytest.mark.parametrize("want", ["starter in opening", "handtrap"])
def test_a_default_table_drops_unused_columns(want):
    assert run_table(game="yugioh", cards="9 starter, 9 handtrap", want=want).data["columns"] == []
