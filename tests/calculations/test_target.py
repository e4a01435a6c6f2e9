import pytest
from scipy.stats import hypergeom

from bot.render.text import format_table_lines
from bot.ui.tables import format_narrow_tables
from tests.calculations.helpers import run_table


def test_a_falling_axis_says_how_far_the_target_holds():
    report = run_table(game="yugioh", copies=13, rows="size 40-50", target=85)
    expected = max(size for size in range(40, 51) if hypergeom.sf(0, size, 13, 5) >= 0.85)
    assert report.headline.startswith(f"85% holds through size {expected} (")
    assert (report.data["reaches_target"], report.data["holds_through"]) == ([40], [expected])
    assert [row.label for row in report.sections[0].rows if row.marked] == [str(expected)]


def test_a_peak_gives_its_range():
    report = run_table(game="yugioh", want="exactly 1", rows="copies 1-16", target=40)
    counts = [copies for copies in range(1, 17) if hypergeom.pmf(1, 40, copies, 5) >= 0.4]
    assert report.headline.startswith(f"40% holds for copies {counts[0]}–{counts[-1]} (")


@pytest.mark.parametrize(
    "format_lines", [format_table_lines, lambda table: next(format_narrow_tables(table))]
)
def test_cells_are_marked_and_a_column_below_the_target_is_named(format_lines):
    report = run_table(game="yugioh", rows="copies 13-15", columns="size 40, 60", target=90)
    assert report.headline == "90% is first reached at copies 14 (size 40)"
    assert report.caption == "No row reaches it at size 60."
    marked = [cell for line in format_lines(report.sections[0]) for cell in line.split() if cell[-1] in "◂◀"]
    assert marked == [f"{hypergeom.sf(0, 40, 14, 5):.2%}◂"]
