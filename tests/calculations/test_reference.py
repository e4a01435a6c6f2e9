"""Figures from an independent enumeration and from published tables."""

import json
from fractions import Fraction

import pytest

from bot.calculations.scenario.model import compute_headline_probability
from bot.models.number_format import format_decimal, format_percent
from bot.models.request import Context, Request
from tests.calculations.helpers import get_probability, run_odds, run_table

POKEMON = {"game": "pokemon", "basics": 9}


@pytest.mark.parametrize(
    ("options", "exact"),
    [
        ({"game": "yugioh", "copies": 3}, "667/1976"),
        ({"game": "yugioh", "copies": 3, "going": "second"}, "487/1235"),
        ({"game": "magic", "cards": "24 lands", "want": "2-4 land"}, "125902/162545"),
        ({"game": "commander", "copies": 1, "turn": 1}, "8/99"),
        ({"size": 40, "drawn": 4, "copies": 17, "want": "2", "gone": "2 copies, 5"}, "427/682"),
        ({**POKEMON, "want": "2 basics"}, "601926/1502399"),
        ({**POKEMON, "copies": 1, "want": "prized"}, "40210841/398135735"),
        ({"game": "magic", "copies": 4, "mulligans": 2}, "726759888990058/927629594502183"),
        ({"game": "hearthstone", "copies": 2, "going": "second", "mulligans": 1}, "961/1885"),
        ({"game": "yugioh", "cards": "9 hit, 3 upstart", "want": "hit", "effects": True}, "5359/6919"),
    ],
)
def test_known_figures(options, exact):
    assert get_probability(**options) == Fraction(exact)


def load_reference(shared, name):
    return json.loads((shared / "reference" / name).read_text())


@pytest.mark.parametrize("kind", ["core", "play"])
def test_every_reference_question(shared, kind):
    for case in load_reference(shared, "questions.json")[kind]:
        report = run_odds(**case["options"])
        expected = Fraction(case["probability"])
        assert report.data["probability"] == expected, case["title"]
        if readings := report.data.get("readings"):
            assert report.headline == " or ".join(format_percent(each["probability"]) for each in readings)
            assert readings[0]["probability"] == expected
        else:
            assert report.headline == expected
        assert report.chart is not None


def test_every_reference_table(shared):
    for case in load_reference(shared, "tables.json"):
        cells = run_table(**case["options"]).data["cells"]
        shown = [
            [cell if cell is None else float(format_decimal(cell * 100)) for cell in row] for row in cells
        ]
        assert shown == case["percent"], case["title"]


def test_every_workload(shared):
    for name, case in load_reference(shared, "workloads.json").items():
        if "table" in case:
            assert run_table(**case["table"]).data["cells"][8] == [Fraction(601926, 1502399)]
        else:
            headline = compute_headline_probability(Request("odds", **case["options"]), Context())
            assert headline == get_probability(**case["options"]) == Fraction(case["probability"]), name
