import json
from dataclasses import replace
from fractions import Fraction

import pytest

from bot.models.report import Report, Row, Section
from bot.render.alt_text import build_alt_text
from bot.render.data import format_fraction, to_json
from bot.render.text import format_table_lines, to_text
from tests.render.samples import CHARTS, REPORT, SPECIAL_CHARACTERS


def test_text_leads_with_the_figure_and_shows_details_only_on_request():
    assert to_text(REPORT).splitlines()[:2] == ["33.76% (about 1 in 3)", REPORT.reading]
    assert "658,008" not in to_text(REPORT)
    assert "658,008" in to_text(REPORT, details=True)


def test_tables_align_figures_right_and_point_at_marked_rows():
    assert format_table_lines(REPORT.sections[0]) == [
        "Copies  Exactly  At least",
        "1        30.11%    33.76% ◀",
        "2-3      50.00%",
    ]


def test_wide_characters_keep_the_columns_aligned():
    section = Section("", (Row("灰流", (1,)), Row("Ash Blossom", (20,)), Row("N")))
    assert format_table_lines(section) == ["灰流          1", "Ash Blossom  20", "N"]


def test_control_codes_are_stripped():
    section = Section(
        SPECIAL_CHARACTERS,
        (Row(SPECIAL_CHARACTERS, (SPECIAL_CHARACTERS,)),),
        (SPECIAL_CHARACTERS, SPECIAL_CHARACTERS),
        (SPECIAL_CHARACTERS,),
    )
    lines = to_text(
        Report(SPECIAL_CHARACTERS, SPECIAL_CHARACTERS, SPECIAL_CHARACTERS, (SPECIAL_CHARACTERS,), (section,))
    ).split("\n")
    assert len(lines) == 10
    assert all(line.isprintable() for line in lines)


def test_json_holds_reduced_fractions_as_strings():
    expected = {"probability": "667/1976", "cells": [["1", None]], "best": {"Pokégear": 3}}
    assert json.loads(to_json(REPORT)) == expected
    assert to_json(replace(REPORT, data={"name": SPECIAL_CHARACTERS})).isascii()


def test_a_fraction_of_any_length_is_written_whole():
    assert format_fraction(Fraction(1, 10**5000)) == "1/1" + "0" * 5000


@pytest.mark.parametrize("name", CHARTS)
def test_alt_text_fits_and_ends_cleanly(name):
    text = build_alt_text(CHARTS[name])
    assert len(text) <= 1024
    assert text.isprintable()
    assert text.endswith(".")


def test_alt_text_gives_the_largest_values():
    assert "0: 66.24%; 1: 30.11% (marked)" in build_alt_text(CHARTS["bars"])
    assert "250: 5.04%" in build_alt_text(CHARTS["500 bars"])
    assert "Starter 6: −5.29" in build_alt_text(CHARTS["points"])
    assert "8: blank, blank, 100%, 100%" in build_alt_text(CHARTS["small heat map"])
