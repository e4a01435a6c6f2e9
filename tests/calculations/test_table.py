from dataclasses import replace

import pytest

from bot.calculations.dispatch import build_report
from bot.errors import UserError
from bot.games.rules import GAMES
from bot.models.report import HeatMap, Lines
from bot.models.request import Context
from tests.calculations.helpers import get_probability, run_table
from tests.query.decks import BRANDED, make_card


@pytest.mark.parametrize(
    ("options", "rows", "columns"),
    [
        ({"game": "yugioh"}, "copies 2-4", "size 40,43"),
        ({"game": "magic", "want": "exactly 2"}, "turn 1-3", "copies 8-9"),
        ({"game": "magic", "copies": 4, "turn": 2}, "mulligans 0-2", "going"),
        ({"game": "magic", "copies": 17, "gone": "2 copies, 5 other"}, "size 40,60", "extra 0-1"),
        ({"copies": 4}, "drawn 5,6", "size 40-41"),
        ({"game": "pokemon", "cards": "2 mew #basic", "want": "mew prized"}, "basics 8-9", "size 59-60"),
    ],
)
def test_each_cell_equals_odds(options, rows, columns):
    data = run_table(**options, rows=rows, columns=columns).data
    row_option, column_option = rows.split()[0], columns.split()[0]
    assert data["cells"] == [
        [get_probability(**options, **{row_option: row, column_option: column}) for column in data["columns"]]
        for row in data["rows"]
    ]


@pytest.mark.parametrize("kind", ["", "exactly", "at most"])
def test_a_want_axis_keeps_the_kind_of_count(kind):
    cells = run_table(BRANDED, want=f"{kind} 1 starter", rows="want 1-3").data["cells"]
    assert cells == [[get_probability(BRANDED, want=f"{kind} {number} starter")] for number in (1, 2, 3)]


def test_tag_axis_preserves_the_size_and_the_queried_cards():
    report = run_table(BRANDED, want="starter and fusion and handtrap", rows="starter 2,3,9,32,33")
    typed = {"game": "yugioh", "want": "starter and fusion and handtrap"}
    expected = [
        [get_probability(**typed, cards=f"3 fusion #starter, {rest} more #starter, 8 handtrap")]
        for rest in (0, 6, 29)
    ]
    assert report.data["cells"] == [[None], *expected, [None]]
    assert "Branded Opening and Aluber" in report.notes[0]
    assert "at least 1 starter and" in report.reading
    assert "handtrap (8)" in report.reading


def test_a_group_inside_another_is_varied_within_it():
    cells = run_table(BRANDED, want="2 handtrap and ash", rows="handtrap 2,6", columns="ash 1,3").data[
        "cells"
    ]
    typed = {"game": "yugioh", "want": "2 t and ash"}
    assert cells[0] == [get_probability(**typed, cards="1 ash #t, 1 b #t"), None]
    assert cells[1][1] == get_probability(**typed, cards="3 ash #t, 3 b #t")


def test_typed_total_of_basics_is_constant():
    options = {"game": "pokemon", "basics": 9, "want": "ralts"}
    cells = run_table(**options, cards="1 ralts #basic", rows="ralts 4,10").data["cells"]
    assert cells == [[get_probability(**options, cards="4 ralts #basic")], [None]]


def test_saved_deck_keeps_its_basics_when_cards_are_removed():
    cards = (make_card("Ralts", 9, "basic"), make_card("Iono", 4), make_card("Water", 47))
    cells = run_table(replace(BRANDED, game="pokemon", main=cards), want="iono", rows="iono 12").data["cells"]
    assert cells == [[get_probability(game="pokemon", basics=9, copies=12)]]


def test_an_axis_alone_describes_the_cards():
    cells = run_table(game="magic", rows="lands 24", columns="turn 3", want="3 lands").data["cells"]
    assert cells == [[get_probability(game="magic", copies=24, turn=3, want="3")]]


def test_the_target_marks_the_first_row_of_each_column():
    report = run_table(game="yugioh", rows="copies 9-15", columns="size 40-43", target=90)
    assert report.data["reaches_target"] == [14, 15, 15, None]
    assert isinstance(report.chart, HeatMap)
    assert report.chart.marked == {(5, 0), (6, 1), (6, 2)}
    assert "No row reaches 99.5%" in run_table(game="yugioh", rows="copies 1-3", target=99.5).headline


def test_a_long_table_shows_a_sample_and_keeps_the_rest_for_details():
    report = run_table(size=60, drawn=7, rows="copies 1-30", target=90)
    assert isinstance(report.chart, Lines)
    assert report.data["columns"] == []
    assert len(report.sections[0].rows) < 12
    assert [row.label for row in report.sections[0].rows if row.marked] == ["16"]
    assert len(report.details[0].rows) == 30


def test_attempts_add_a_second_table():
    data = run_table(game="yugioh", rows="copies 0,3,41", attempts=2).data
    assert data["at_least_once"] == [[0], [1 - (1 - data["cells"][1][0]) ** 2], [None]]


@pytest.mark.parametrize("game", GAMES)
def test_every_game_has_a_default_table(game):
    for options in (
        {},
        {"copies": 2},
        {"cards": "2 a, 2 b", "want": "a + b"},
        {"turn": 2},
        {"copies": 2, "want": "1 by turn 2"},
    ):
        report = run_table(game=game, **options)
        assert len(report.data["rows"]) > 4
        assert all(cell is not None for row in report.data["cells"] for cell in row)
        for button in report.next_questions:
            assert build_report(button.request, Context()).data["rows"] == report.data["rows"]


def test_the_largest_table_is_answered():
    cells = run_table(game="magic", size=200, rows="copies 1-100", columns="turn 1-20").data["cells"]
    assert cells[49][19] == get_probability(game="magic", size=200, copies=50, turn=20)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rows": "copies 1-100", "columns": "turn 1-21"}, "2,100 cells"),
        ({"rows": "copies 1-99999999999999"}, "limit is 2,000"),
        ({"rows": "copies"}, "cannot read"),
        ({"rows": "copies 5-1"}, "backwards"),
        ({"rows": "turn 0-3", "copies": 3}, "turn must be"),
        ({"columns": "copies 1-3"}, "needs rows"),
        ({"rows": "copies 1-3", "columns": "copies 1-3"}, "same thing"),
        ({"rows": "turn 1-3", "columns": "drawn 5,6", "copies": 3}, "not both"),
        ({"rows": "copies 41-45"}, "41 cards to count"),
        ({"rows": "copies 1-3", "target": 101}, "percentage"),
        ({"rows": "mulligans 0-2", "copies": 3}, "cannot choose to mulligan"),
        ({"rows": "basics 4-9", "copies": 3}, "Basic Pokémon"),
        ({"rows": "want 1-3", "cards": "3 a, 3 b", "want": "a + b"}, "one count"),
        ({"rows": "copies 1-3", "cards": "3 a, 3 b", "want": "a + b"}, "Copies of what"),
        ({"rows": "turn 1-3", "cards": "3 a", "want": "a by turn 2"}, "change nothing"),
        ({"rows": "startr 1-3", "cards": "3 starter", "want": "starter"}, "Did you mean"),
    ],
)
def test_invalid_table_names_the_cause(options, message):
    with pytest.raises(UserError, match=message):
        run_table(game="yugioh", **options)
