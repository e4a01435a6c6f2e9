import io
import subprocess
import sys
import tracemalloc
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgb
from PIL import Image

from bot.models.report import HeatMap, Lines, Ranking, Series
from bot.render import glyphs
from bot.render.canvas import AggCanvas
from bot.render.chart import build_drawing, render_png, warm_up
from bot.render.charts.footer import add_footer
from bot.render.charts.heat_map import format_cell, get_decile
from bot.render.charts.parts import WIDTH, format_short_percent
from bot.render.theme import BAND_TEXT_COLOURS, BANDS, PRINT, SCREEN
from tests.render.samples import CHARTS, make_bars, make_heat_map

pytestmark = pytest.mark.filterwarnings("error")

uncertain = st.fractions(0, 1).filter(lambda probability: 0 < probability < 1)


class RecordingCanvas(AggCanvas):
    """A canvas that records the bounds of each label and box."""

    def __init__(self, chart, reading=""):
        self.height, draw = add_footer(build_drawing(chart), reading)
        super().__init__(RendererAgg(WIDTH, self.height, 72), SCREEN)
        self.labels, self.boxes = [], []
        draw(self)
        self.texts = [label[0] for label in self.labels]

    def _draw_glyphs(self, x, baseline, text, size, colour, bold):
        edges = (
            x,
            baseline - size * glyphs.CAPITAL_HEIGHT,
            x + glyphs.measure_width(text, size, bold),
            baseline,
        )
        self.labels.append((text, size, edges))

    def draw_box(self, *edges_and_colour):
        self.boxes.append(edges_and_colour)


@pytest.mark.parametrize("name", CHARTS)
def test_every_chart_is_a_small_opaque_png(name):
    png = render_png(CHARTS[name])
    image = Image.open(io.BytesIO(png))
    assert (image.format, image.mode, image.width) == ("PNG", "P", 800)
    assert not image.has_transparency_data
    assert image.height <= 1100
    assert len(png) < 150_000


@pytest.mark.parametrize("name", CHARTS)
def test_labels_are_large_inside_the_chart_and_clear_of_each_other(name):
    canvas = RecordingCanvas(CHARTS[name], "Elves, Magic, 60 cards · at least 3 lands")
    for index, (text, size, (left, top, right, bottom)) in enumerate(canvas.labels):
        assert size >= 20
        assert 0 <= left < right <= WIDTH, text
        assert 0 <= top < bottom <= canvas.height, text
        for other, _, (x0, y0, x1, y1) in canvas.labels[:index]:
            assert right <= x0 or x1 <= left or bottom <= y0 or y1 <= top, (text, other)


def test_bars_are_in_proportion_and_the_marked_ones_stand_out():
    canvas = RecordingCanvas(make_bars(3))
    [none] = [box[3] - box[1] for box in canvas.boxes if box[4] == SCREEN.unmarked]
    one, two, _ = [box[3] - box[1] for box in canvas.boxes if box[4] == SCREEN.series[0]]
    assert (one / none, two / none) == pytest.approx((595 / 1309, 70 / 1309))
    assert {"66.24%", "30.11%", "3.54%", "0.10%"} <= set(canvas.texts)


def test_a_long_distribution_keeps_its_labels_under_the_right_bars():
    middles = {
        text: (edges[0] + edges[2]) / 2 for text, _, edges in RecordingCanvas(CHARTS["500 bars"]).labels
    }
    assert middles["5.04%"] == pytest.approx(middles["250"])


def test_a_line_names_the_first_point_to_reach_the_target():
    assert {"90.00%", "target 90%"} <= set(RecordingCanvas(CHARTS["line with target"]).texts)


def test_a_long_ranking_counts_the_omitted_rows():
    texts = RecordingCanvas(CHARTS["1000 ranks"]).texts
    assert f"and {1000 - sum(text.startswith('Starter') for text in texts)} more" in texts


def test_shortened_names_stay_distinct():
    names = tuple(f"Maliss, the very long family name, {end}" for end in "ABCDEFGHIJKL")
    texts = RecordingCanvas(Ranking("", names, (Series("", (Fraction(1, 2),) * 12),))).texts
    assert len({text for text in texts if text.startswith("Maliss")}) == 12


def test_heat_map_cells_have_the_colour_of_their_band_and_impossible_ones_are_blank():
    probabilities = (*(Fraction(2 * number + 1, 20) for number in range(10)), None, Fraction(1))
    chart = HeatMap(
        "", "", "", tuple("abcdefghijkl"), ("x",), tuple((probability,) for probability in probabilities)
    )
    image = Image.open(io.BytesIO(render_png(chart))).convert("RGB")
    heights = {text: edges[1] for text, _, edges in RecordingCanvas(chart).labels}
    for row, colour in zip(chart.rows, (*BANDS, SCREEN.background, BANDS[9]), strict=True):
        expected = [255 * part for part in to_rgb(colour)]
        assert image.getpixel((700, int(heights[row] * 800 / WIDTH))) == pytest.approx(expected, abs=4)


def test_marked_cells_are_framed():
    frames = [box for box in RecordingCanvas(make_heat_map(20, 6)).boxes if box[4] == SCREEN.text_colour]
    assert len(frames) == 6 * 4


def compute_luminance(colour):
    linear = [part / 12.92 if part < 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in to_rgb(colour)]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def compute_contrast(*colours):
    darker, lighter = sorted(map(compute_luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


def test_bands_are_ordered_without_hue_and_all_text_has_contrast():
    assert sorted(BANDS, key=compute_luminance) == list(BANDS)
    assert min(map(compute_contrast, BANDS, BAND_TEXT_COLOURS)) >= 4.5
    assert min(compute_contrast(theme.secondary_text, theme.background) for theme in (SCREEN, PRINT)) >= 4.5


@given(uncertain | st.sampled_from([Fraction(1, 10**30), 1 - Fraction(1, 10**30)]), st.sampled_from([0, 2]))
def test_only_a_certainty_reads_as_0_or_100(probability, decimals):
    text = format_short_percent(probability, decimals)
    assert 0 < float(text.strip("<>%")) < 100
    assert abs(float(text.strip("<>%")) - 100 * probability) <= 10**-decimals + 1e-9


def test_a_cell_just_short_of_a_band_does_not_claim_it():
    assert [format_cell(Fraction(n, 1000), 0) for n in (894, 896, 900, 999)] == ["89%", "<90%", "90%", ">99%"]
    assert [get_decile(Fraction(n, 1000)) for n in (0, 99, 100, 899, 900, 1000)] == [0, 0, 1, 8, 9, 9]


@given(st.text(max_size=60), st.integers(60, 400))
def test_any_text_can_be_fitted_wrapped_and_drawn(text, max_width):
    assert glyphs.measure_width(glyphs.fit_text(text, max_width, 24), 24) <= max_width + 2
    lines = glyphs.wrap_text(text, max_width, 24)
    assert "".join(lines).replace(" ", "") == glyphs.replace_missing_glyphs(text).replace(" ", "")
    assert build_drawing(Ranking(text, (text,), ())).height > 0
    AggCanvas(RendererAgg(9, 9, 72), SCREEN).draw_text(0, 0, text, 24, SCREEN.text_colour)


def test_users_text_is_drawn_literally():
    assert RecordingCanvas(Ranking(r"$\frac{1}{$ é 𓀀", (), ())).texts == [r"$\frac{1}{$ é □"]


def test_rendering_does_not_leak_memory():
    warm_up()
    tracemalloc.start()
    sizes = []
    for start in 40, 60:
        for size in range(start, start + 20):
            render_png(make_bars(4, size))
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[1] - sizes[0] < 200_000


def test_only_charts_load_matplotlib_and_nothing_loads_pyplot():
    script = (
        "import sys, bot.render.alt_text, bot.render.data, bot.render.sheet, bot.render.text;"
        "print('matplotlib' in sys.modules); import bot.render.pdf; print('matplotlib.pyplot' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["False", "False"]


def test_footer_keeps_the_deck_and_the_question_of_a_long_reading():
    reading = f"Elves, {'a long rule, ' * 30} · at least 3 lands"
    texts = RecordingCanvas(make_bars(3), reading).texts
    assert texts[-3].startswith("Elves, ")
    assert texts[-1] == "at least 3 lands"


def test_axes_and_bands_span_the_data():
    values = tuple(Fraction(number, 1000) for number in (902, 921, 938))
    texts = RecordingCanvas(Lines("", "", ("a", "b", "c"), (Series("", values),))).texts
    assert {"90%", "94%"} <= set(texts)
    assert "0%" not in texts
    heat_map = RecordingCanvas(HeatMap("", "", "", ("a",), ("x", "y", "z"), (values,)))
    assert [box[4] for box in heat_map.boxes if box[4] in BANDS][:3] == [BANDS[0], BANDS[4], BANDS[7]]
