"""Labelled values as a horizontal bar chart."""

from fractions import Fraction
from functools import partial
from typing import NamedTuple

from bot.models.number_format import format_points
from bot.models.report import Ranking
from bot.render.canvas import RIGHT, Canvas
from bot.render.charts import parts
from bot.render.charts.parts import CONTENT_WIDTH, LABEL_SIZE, MARGIN, SMALL_SIZE, WIDTH, Drawing, Heading
from bot.render.glyphs import fit_text, measure_width

_MAX_HEIGHT = 520
_MAX_LABEL_WIDTH = 290
_LABEL_HEIGHT = 30
_GAP = 10
_MIN_TRACKED_PROBABILITY = 0.5
_FONT_SIZE = LABEL_SIZE - 2


class _RowLayout(NamedTuple):
    visible_count: int
    bar_height: int
    label_above: bool
    height: int


def _compute_row_layout(chart: Ranking) -> _RowLayout:
    """Place long labels above their bars, untruncated, if all rows of `chart` then still fit."""
    series, count = min(len(chart.series), parts.MAX_SERIES), len(chart.labels)
    bar_height = 28 if series <= 1 else 24
    inline_height = bar_height * max(series, 1) + _GAP
    stacked_height = inline_height + _LABEL_HEIGHT
    if count * stacked_height <= _MAX_HEIGHT and any(
        measure_width(text[:99], _FONT_SIZE) > _MAX_LABEL_WIDTH for text in chart.labels
    ):
        return _RowLayout(count, bar_height, True, stacked_height)
    return _RowLayout(min(count, _MAX_HEIGHT // inline_height), bar_height, False, inline_height)


def build_drawing(chart: Ranking) -> Drawing:
    heading, rows = Heading(chart.title, chart.series), _compute_row_layout(chart)
    footer = _LABEL_HEIGHT * (rows.visible_count < len(chart.labels))
    height = heading.height + rows.visible_count * rows.height + footer + 10
    return Drawing(height, partial(_draw_chart, chart, heading, rows))


def _draw_chart(chart: Ranking, heading: Heading, rows: _RowLayout, canvas: Canvas) -> None:
    heading.draw(canvas)
    theme, top = canvas.theme, heading.height + 6
    max_width = CONTENT_WIDTH if rows.label_above else _MAX_LABEL_WIDTH
    labels = _truncate_labels(chart.labels[: rows.visible_count], max_width)
    left = (
        MARGIN
        if rows.label_above
        else MARGIN + max((measure_width(t, _FONT_SIZE) for t in labels), default=0) + 14
    )
    for index, label in enumerate(labels):
        y = top + index * rows.height
        if rows.label_above:
            canvas.draw_text(MARGIN, y + 14, label, _FONT_SIZE, theme.text_colour)
        else:
            canvas.draw_text(
                left - 14, y + (rows.height - _GAP) / 2, label, _FONT_SIZE, theme.text_colour, RIGHT
            )
    _draw_bars(chart, rows, canvas, left, top + _LABEL_HEIGHT * rows.label_above)
    if hidden_count := len(chart.labels) - rows.visible_count:
        y = top + rows.visible_count * rows.height + 14
        canvas.draw_text(
            WIDTH - MARGIN, y, f"and {hidden_count:,} more", SMALL_SIZE, theme.secondary_text, RIGHT
        )


def _truncate_labels(labels: tuple[str, ...], max_width: float) -> list[str]:
    """Truncate `labels` to `max_width` at the end or, where two would become equal, in the middle."""
    truncated = [fit_text(label, max_width, _FONT_SIZE) for label in labels]
    return [
        fit_text(label, max_width / 2, _FONT_SIZE) + fit_text(label[::-1], max_width / 2, _FONT_SIZE)[-2::-1]
        if truncated.count(short) > 1 and short.endswith("…")
        else short
        for label, short in zip(labels, truncated, strict=True)
    ]


def _format_value(chart: Ranking, value: Fraction) -> str:
    return format_points(value) if chart.points else parts.format_short_percent(value)


def _draw_bars(chart: Ranking, rows: _RowLayout, canvas: Canvas, left: float, top: float) -> None:
    theme, size = canvas.theme, _FONT_SIZE if len(chart.series) == 1 else SMALL_SIZE
    bars = [
        (series_index, top + index * rows.height + series_index * rows.bar_height, value)
        for series_index, series in enumerate(chart.series[: parts.MAX_SERIES])
        for index, value in enumerate(series.probabilities[: rows.visible_count])
    ]
    known = [value for _, _, value in bars if value is not None]
    values = [0.0, *map(float, known)]
    # Larger probabilities are drawn on a track that stands for 100%.
    has_track = not chart.points and max(values) >= _MIN_TRACKED_PROBABILITY
    low, high = min(values), 1 if has_track else max(values)
    # Value labels have their own column, so that they never overlap a bar.
    right = (
        WIDTH
        - MARGIN
        - max((measure_width(_format_value(chart, v), size, True) for v in known), default=0)
        - 14
    )
    scale = (right - left) / (high - low or 1)
    zero = left - low * scale
    for series_index, y, value in bars:
        bottom = y + rows.bar_height - 3
        if has_track:
            canvas.draw_box(left, y, right, bottom, theme.highlight)
        if value is None:
            continue
        if value:
            colour = theme.series[series_index if len(chart.series) > 1 else value < 0]
            start, end = sorted((zero, zero + float(value) * scale))
            canvas.draw_box(start, y, max(end, start + 2), bottom, colour)
        if chart.points:
            canvas.draw_box(zero - 1, y - 2, zero + 1, bottom + 2, theme.text_colour)
        canvas.draw_text(
            WIDTH - MARGIN,
            (y + bottom) / 2,
            _format_value(chart, value),
            size,
            theme.text_colour,
            RIGHT,
            True,
        )
