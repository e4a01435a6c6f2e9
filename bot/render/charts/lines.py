"""A probability along one axis as a line chart."""

from fractions import Fraction
from functools import partial
from itertools import groupby
from math import ceil

from bot.models.report import Lines, Series
from bot.render.canvas import Canvas
from bot.render.charts import parts
from bot.render.charts.parts import LABEL_SIZE, MARGIN, MARKERS, SMALL_SIZE, WIDTH, Drawing, Heading, Plot
from bot.render.glyphs import measure_width

_PLOT_HEIGHT = 250
_TARGET_HEIGHT = 28
_MAX_MARKERS = 30


def build_drawing(chart: Lines) -> Drawing:
    heading = Heading(chart.title, chart.series, MARKERS)
    top = heading.height + _TARGET_HEIGHT * (chart.target is not None)
    return Drawing(top + _PLOT_HEIGHT + parts.AXIS_HEIGHT, partial(_draw_chart, chart, heading, top))


def _draw_chart(chart: Lines, heading: Heading, top: float, canvas: Canvas) -> None:
    heading.draw(canvas)
    series = chart.series[: parts.MAX_SERIES]
    candidates = (chart.target, *(probability for each in series for probability in each.probabilities))
    values = [value for value in candidates if value is not None] or [Fraction(0)]
    low, high = min(values, key=float), max(values, key=float)
    plot = parts.draw_grid(canvas, top + 46, top + _PLOT_HEIGHT, high, len(chart.labels), low)
    parts.draw_axis(canvas, plot, chart.labels, chart.axis)
    if chart.target is not None:
        _draw_target(canvas, plot, chart.target, heading.height + 10)
    for series_index, each in reversed(list(enumerate(series))):
        _draw_line(canvas, plot, each, series_index)
    if len(series) == 1:
        _draw_values(canvas, plot, series[0], chart.target)


def _draw_target(canvas: Canvas, plot: Plot, target: Fraction, legend_y: float) -> None:
    """Draw the line of `target`, and its label above the plot, where no value can overlap it."""
    y, colour = plot.get_y(target), canvas.theme.secondary_text
    canvas.draw_line([(plot.left, y), (WIDTH - MARGIN, y)], colour, 3, dashed=True)
    canvas.draw_line([(MARGIN, legend_y), (MARGIN + 38, legend_y)], colour, 3, dashed=True)
    text = f"target {parts.format_short_percent(target, 0 if 100 % target.denominator == 0 else 2)}"
    canvas.draw_text(MARGIN + 48, legend_y, text, SMALL_SIZE, colour)


def _draw_line(canvas: Canvas, plot: Plot, series: Series, series_index: int) -> None:
    colour = canvas.theme.series[series_index]
    step = parts.compute_label_step(1, plot.slots / _MAX_MARKERS)
    for _, run in groupby(enumerate(series.probabilities), key=lambda item: item[1] is None):
        points = [
            (plot.get_x(index), plot.get_y(probability))
            for index, probability in run
            if probability is not None
        ]
        if len(points) > 1:
            canvas.draw_line(points, colour, 5)
        for x, y in points[::step]:
            canvas.draw_marker(x, y, MARKERS[series_index], 14, colour)


def _draw_values(canvas: Canvas, plot: Plot, series: Series, target: Fraction | None) -> None:
    """Label the first point to reach the target, or else the last. With no target, label all that fit."""
    known = [
        (index, probability)
        for index, probability in enumerate(series.probabilities)
        if probability is not None
    ]
    reached = [
        (index, probability) for index, probability in known if target is not None and probability >= target
    ][:1]
    for index, probability in reached:
        canvas.draw_marker(plot.get_x(index), plot.get_y(probability), "o", 28, canvas.theme.text_colour)
        canvas.draw_marker(plot.get_x(index), plot.get_y(probability), "o", 18, canvas.theme.series[1])
    label_width = measure_width("00.00%", SMALL_SIZE, bold=True) + 16
    # Labels on every point would cover the line, or the target.
    step = 1 if plot.slot >= label_width else ceil(1.5 * label_width / plot.slot)
    if target is not None:
        step = plot.slots
    size = LABEL_SIZE if step * plot.slot >= 1.2 * label_width else SMALL_SIZE
    anchor = reached[0][0] if reached else max((index for index, _ in known), default=0)
    for index, probability in known:
        if (index - anchor) % step:
            continue
        text = parts.format_short_percent(probability)
        y, half = plot.get_y(probability) - 32, measure_width(text, size, bold=True) / 2
        x = min(max(plot.get_x(index), plot.left + half), WIDTH - half - 6)
        # An opaque background keeps the grid, the target and a steep line from crossing the label.
        canvas.draw_box(x - half, y - size / 2, x + half, y + size / 2, canvas.theme.background)
        parts.draw_centred_text(canvas, x, y, text, size, canvas.theme.text_colour, bold=True)
