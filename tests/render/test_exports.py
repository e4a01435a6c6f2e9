import csv
import io
import re
import shutil
import subprocess
from fractions import Fraction

import pytest

from bot.models.number_format import format_percent
from bot.models.report import Report, Row, Section
from bot.render.pdf import to_pdf
from bot.render.sheet import to_csv
from tests.render.samples import CHARTS, REPORT, SPECIAL_CHARACTERS, make_table_report

pytestmark = pytest.mark.filterwarnings("error")


def parse_csv(report):
    return list(csv.reader(io.StringIO(to_csv(report).decode("utf-8-sig"))))


def make_report_with_text(text):
    section = Section(text, (Row(text, (text,)),), (text, text), (text,))
    return Report(text, text, text, (text,), (section,), details=(section,), assumptions=((text, text),))


def test_csv_has_exact_fractions_beside_percentages_and_the_assumptions():
    rows = [[cell.strip() for cell in row] for row in parse_csv(REPORT)]
    assert rows[0] == ["Chance", "33.76%", "667/1976"]
    assert ["1", "30.11%", "33.76%", "595/1976", "667/1976", "marked"] in rows
    assert ["Hands", "658008"] in rows
    assert rows[-2:] == [["Game", "Yu-Gi-Oh!"], ["Deck size", "40"]]


def test_excel_sees_utf8_and_neither_dates_nor_rounded_integers():
    assert to_csv(REPORT).startswith(b"\xef\xbb\xbf")
    assert [" 2-3", "50.00%", "", " 1/2", ""] in parse_csv(REPORT)
    assert ["Deals", " 20560637875127661376774632"] in parse_csv(REPORT)


@pytest.mark.parametrize("text", ["=1+1", "+2 Mace", "-2 ash", "@Ignister", "\t=1", "\r\n=1", "a;=1", "＝1"])
def test_no_cell_is_a_formula(text):
    cells = [
        part for row in parse_csv(make_report_with_text(text)) for cell in row for part in cell.split(";")
    ]
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@＝"))]


def test_a_whole_table_survives_in_csv():
    chart = CHARTS["50 by 40"]
    cells = [
        tuple(Fraction(cell) if cell else None for cell in row[41:])
        for row in parse_csv(make_table_report(chart))[5:]
    ]
    assert tuple(cells) == chart.cells


def extract_pages(report):
    if not shutil.which("pdftotext"):
        pytest.skip("poppler's pdftotext is absent")
    return (
        subprocess.check_output(["pdftotext", "-layout", "-", "-"], input=to_pdf(report))
        .decode()
        .split("\f")[:-1]
    )


def test_pdf_holds_the_whole_report_as_text():
    [page] = extract_pages(REPORT)
    words = " ".join(page.split())
    for text in (
        "33.76%",
        REPORT.reading,
        "Copies in your hand",
        "Hands 658,008",
        "Assumptions",
        "Deck size 40",
    ):
        assert text in words


def test_a_large_table_runs_over_pages_without_losing_a_cell():
    chart = CHARTS["50 by 40"]
    report = make_table_report(chart)
    text = extract_pages(Report("Table", "", details=report.details))
    expected = [
        format_percent(probability) for row in chart.cells for probability in row if probability is not None
    ]
    assert sorted(re.findall(r"[\d.]+%", " ".join(text))) == sorted(expected)
    assert len(text) > 1
    assert all("Copies" in page for page in text)


def test_long_text_wraps_and_stays_text():
    assert (
        "".join("".join(extract_pages(make_report_with_text(SPECIAL_CHARACTERS * 40))).split()).count(
            "$\\frac{1}{$"
        )
        > 400
    )


@pytest.mark.parametrize("name", ["five lines", "paired points", "20 by 6", "special Bars"])
def test_every_kind_of_chart_is_drawn_in_the_pdf(name):
    assert CHARTS[name].title[:10] in extract_pages(Report("Answer", "", chart=CHARTS[name]))[0]


def test_huge_numbers_are_rounded_in_the_pdf_and_whole_in_csv():
    report = Report("Answer", "", details=(Section("", (Row("Hands", (7**300,)),)),))
    assert "≈3.38386e+253" in extract_pages(report)[0]
    assert ["Hands", f" {7**300}"] in parse_csv(report)


def test_markup_in_users_text_is_literal_in_the_pdf():
    text = '<b>bold</b> &amp; <img src="missing.png"/>'
    assert " ".join(" ".join(extract_pages(Report("Answer", text))).split()).count(text) == 1
