"""A distribution as a vertical bar chart."""

from dataclasses import replace
from functools import partial

from bot.models.report import Bars, Series
from bot.render.canvas import Canvas
from bot.render.charts import parts
from bot.render.charts.parts import CONTENT_WIDTH, LABEL_SIZE, MARGIN, Drawing, Heading, Plot

_PLOT_HEIGHT = 200
_MAX_UNTRIMMED_BARS = 12
_MAX_BAR_WIDTH = 130


def build_drawing(chart: Bars) -> Drawing:
    heading = Heading(chart.title, chart.series)
    height = heading.height + _PLOT_HEIGHT + parts.AXIS_HEIGHT
    return Drawing(height, partial(_draw_chart, _trim_tails(chart), heading))


def _trim_tails(chart: Bars) -> Bars:
    """Drop the tails of `chart` whose bars are under a pixel high, keeping one such bar on each side."""
    series = chart.series[: parts.MAX_SERIES]
    min_visible = float(parts.get_max_value(series)) / _PLOT_HEIGHT
    visible_indexes = [
        i
        for each in series
        for i, probability in enumerate(each.probabilities)
        if probability and float(probability) >= min_visible
    ]
    start, stop = 0, len(chart.labels)
    if visible_indexes and stop > _MAX_UNTRIMMED_BARS:
        start, stop = max(min(visible_indexes) - 1, 0), max(visible_indexes) + 2
    return replace(
        chart,
        labels=chart.labels[start:stop],
        series=tuple(Series(each.name, each.probabilities[start:stop]) for each in series),
        marked=frozenset(index - start for index in chart.marked),
    )


def _draw_chart(chart: Bars, heading: Heading, canvas: Canvas) -> None:
    heading.draw(canvas)
    count, max_value = len(chart.labels), parts.get_max_value(chart.series)
    top, bottom = heading.height + 40, heading.height + _PLOT_HEIGHT
    plot = Plot(MARGIN, top, bottom, float(max_value) or 1, count)
    probabilities = [probability for each in chart.series for probability in each.probabilities]
    max_width = (
        CONTENT_WIDTH / max(count, 1) - 8 if len(chart.series) == 1 else _compute_bar_width(chart, plot)
    )
    value_labels = parts.fit_labels(probabilities, max_width)
    if value_labels is None:
        plot = parts.draw_grid(canvas, top, bottom, max_value, count)
    peak = probabilities.index(max_value) if max_value else None
    for position, probability in enumerate(probabilities):
        if probability is None:
            continue
        series_index, index = divmod(position, count)
        bar_width = _compute_bar_width(chart, plot)
        x = plot.get_x(index) + (series_index - (len(chart.series) - 1) / 2) * bar_width
        y = min(plot.get_y(probability), bottom - 2 * bool(probability))
        faded = bool(chart.marked) and index not in chart.marked
        if probability:
            half = bar_width / 2 - (bar_width > 8)
            canvas.draw_box(
                x - half, y, x + half, bottom, _get_bar_colour(chart, canvas, series_index, faded)
            )
        text_colour = canvas.theme.secondary_text if faded else canvas.theme.text_colour
        if value_labels:
            parts.draw_centred_text(
                canvas, x, y - 20, value_labels[0][position], value_labels[1], text_colour, bold=not faded
            )
        elif position == peak:
            parts.draw_centred_text(
                canvas, x, y - 20, parts.format_short_percent(probability), LABEL_SIZE, text_colour, bold=True
            )
    parts.draw_axis(canvas, plot, chart.labels, chart.axis)
    # The marked bars are underlined too, so that colour is not the only sign.
    for index in chart.marked & set(range(count)):
        canvas.draw_box(
            plot.get_x(index - 0.5), bottom, plot.get_x(index + 0.5), bottom + 5, canvas.theme.text_colour
        )


def _compute_bar_width(chart: Bars, plot: Plot) -> float:
    fill_ratio = 0.86 if plot.slot > 8 else 1
    return min(plot.slot * fill_ratio / max(len(chart.series), 1), _MAX_BAR_WIDTH)


def _get_bar_colour(chart: Bars, canvas: Canvas, series_index: int, faded: bool) -> str:
    return canvas.theme.unmarked if faded and len(chart.series) == 1 else canvas.theme.series[series_index]
