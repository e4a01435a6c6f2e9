"""Names in scripts that the default font lacks."""

import shutil
import subprocess
import sys
from fractions import Fraction

import pytest

from bot.models.report import Ranking, Report, Row, Section, Series
from bot.render import fonts, glyphs
from bot.render.pdf import to_pdf

NAMES = ("灰流うら", "하루 우라라", "ลิซาร์ดอน")

needs_fonts = pytest.mark.skipif(
    len(fonts.list_fallback_paths()) < len(fonts.FALLBACK_FILE_NAMES), reason="no fallback fonts installed"
)


@needs_fonts
@pytest.mark.parametrize("name", NAMES)
def test_each_character_has_its_own_outline(name):
    assert glyphs.replace_missing_glyphs(name) == name
    characters = set(name) - {" "}
    outlines = {glyphs.build_outline(character, True).vertices.tobytes() for character in characters}
    assert len(outlines) == len(characters)


@needs_fonts
@pytest.mark.skipif(not shutil.which("pdftotext"), reason="no pdftotext")
@pytest.mark.parametrize("name", NAMES)
def test_pdf_has_the_name_in_its_heading_chart_and_table(name):
    half = (Fraction(1, 2),)
    section = Section("Cards", (Row(name, half),), ("Card", "Chance"))
    report = Report(name, "", sections=(section,), chart=Ranking("", (name,), (Series("", half),)))
    text = subprocess.check_output(["pdftotext", "-raw", "-", "-"], input=to_pdf(report)).decode()
    assert "".join(text.split()).count(name.replace(" ", "")) == 3


def test_latin_text_loads_no_fallback_font():
    script = (
        "from bot.render import chart, fonts, glyphs; chart.warm_up(); glyphs.measure_width('é − ≈ → …', 9);"
        "print(fonts.list_fallback_paths.cache_info().misses)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "0"
