"""Estimates in every output format."""

import copy
import json
import pickle
from fractions import Fraction

import pytest

from bot.models.estimate import Estimate, is_significant
from bot.models.number_format import format_odds, format_value
from bot.models.report import Points, Ranking, Report, Row, Section, Series
from bot.render.alt_text import build_alt_text
from bot.render.charts.parts import format_short_percent
from bot.render.data import to_json
from bot.render.sheet import to_csv
from bot.render.text import to_text
from bot.ui.embeds import build_report_embed

ESTIMATE = Estimate(Fraction(307, 500), 0.005)
REPORT = Report(
    ESTIMATE,
    "reading",
    sections=(Section("", (Row("a", (ESTIMATE, Points(ESTIMATE - Fraction(1, 2)))),), ("", "P", "D")),),
    chart=Ranking("title", ("a",), (Series("", (ESTIMATE,)),)),
    data={"probability": ESTIMATE},
)


def test_headline_has_the_margin_and_cells_have_one_decimal():
    for text in to_text(REPORT), build_report_embed(REPORT).description, to_csv(REPORT).decode():
        assert "≈ 61.4% ± 0.5" in text
        assert "≈61.4%" in text
        assert "≈+11.4" in text
        assert "307/500" not in text
        assert "exact" not in text
    assert "≈61.4%" in build_alt_text(REPORT.chart)
    assert format_short_percent(ESTIMATE) == "≈61.4%"
    assert json.loads(to_json(REPORT)) == {"probability": "307/500", "method": "estimate", "margin": 0.5}


@pytest.mark.parametrize(
    ("value", "cell", "odds"), [(0, "≈0.1%", "almost never"), (1, "≈99.9%", "almost always")]
)
def test_an_estimate_is_never_a_certainty(value, cell, odds):
    assert (format_value(Estimate(value, 0)), format_odds(Estimate(value, 0))) == (cell, odds)


def test_margin_survives_pickling_and_arithmetic():
    for value in pickle.loads(pickle.dumps(ESTIMATE)), copy.deepcopy(ESTIMATE), 1 - (1 - ESTIMATE):
        assert (value, value.margin) == (Fraction(307, 500), 0.005)
    assert (Estimate(0.5, 0.03) - Estimate(0.25, 0.04)).margin == pytest.approx(0.05)
    assert (Estimate(0.5, 0.01) ** 3).margin == pytest.approx((0.5001**3 - 0.4999**3) * 50)
    assert not is_significant(ESTIMATE - Fraction(61, 100))
    assert is_significant(Fraction(60, 100) - ESTIMATE)
