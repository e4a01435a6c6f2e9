"""Shared chart components: dimensions, title, legend, axes and value labels.

A chart is laid out 640 pixels wide and a phone shows it at under 300, so no text is smaller than 20.
A label has the reply's two decimals or none, since 41.6% beside 41.65% would look inconsistent.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

from bot.models.estimate import Estimate
from bot.models.number_format import format_decimal, format_estimate
from bot.models.report import Series
from bot.render.canvas import CENTRE, RIGHT, Canvas
from bot.render.glyphs import fit_text, measure_width, wrap_lines

WIDTH = 640
MARGIN = 18
CONTENT_WIDTH = WIDTH - 2 * MARGIN
LABEL_SIZE = 26
SMALL_SIZE = 22
MAX_SERIES = 6
MARKERS = "osD^vP"

_TITLE_HEIGHT = 58
_TITLE_LINE_HEIGHT = 30
_LEGEND_LINE_HEIGHT = 34
_LEGEND_MARKER_WIDTH = 30
_ROUND_STEPS: list[int] = [digit * 10**power for power in range(7) for digit in (1, 2, 5)]


class Drawing(NamedTuple):
    height: int
    draw: Callable[[Canvas], None]


def format_short_percent(probability: Fraction, decimals: int = 2) -> str:
    """Return `33.76%`, `<1%` or `>99.99%`. Only probabilities 0 and 1 give 0% and 100%."""
    if isinstance(probability, Estimate):
        return format_estimate(probability, min(decimals, 1))
    if probability.denominator == 1:
        return f"{100 * probability.numerator}%"
    text = format_decimal(probability * 100, decimals)
    last_digit = Fraction(1, 10**decimals)
    if float(text) == 0:
        return f"<{format_decimal(last_digit, decimals)}%"
    return f">{format_decimal(100 - last_digit, decimals)}%" if float(text) == 100 else f"{text}%"


def fit_labels(probabilities: Sequence[Fraction | None], max_width: float) -> tuple[list[str], int] | None:
    """Return a label for each of `probabilities` and the font size, the most precise that fit."""
    for decimals, size in (
        (2, LABEL_SIZE),
        (2, SMALL_SIZE),
        (2, SMALL_SIZE - 2),
        (0, LABEL_SIZE),
        (0, SMALL_SIZE),
        (0, SMALL_SIZE - 2),
    ):
        labels = [
            "" if probability is None else format_short_percent(probability, decimals)
            for probability in probabilities
        ]
        if all(measure_width(label, size, bold=True) <= max_width for label in labels):
            return labels, size
    return None


class Heading:
    """The title and, for several series, a legend that distinguishes them by marker as well as colour."""

    def __init__(self, title: str, series: Sequence[Series] = (), markers: str = "s" * MAX_SERIES) -> None:
        self._markers = markers
        self._size = next(
            (size for size in (28, 26) if measure_width(title[:99], size, bold=True) <= CONTENT_WIDTH), 24
        )
        self._lines = wrap_lines(title, CONTENT_WIDTH, self._size, 2, bold=True)
        title_height = _TITLE_HEIGHT + (len(self._lines) - 1) * _TITLE_LINE_HEIGHT
        names = [each.name for each in series[:MAX_SERIES]] if len(series) > 1 else []
        if len(series) > MAX_SERIES:
            names.append(f"and {len(series) - MAX_SERIES:,} more")
        self._entries: list[tuple[float, float, str]] = []
        x, y = 0.0, title_height + 10
        for name in names:
            name = fit_text(
                name, CONTENT_WIDTH / (1 + (len(names) > 2)) - _LEGEND_MARKER_WIDTH - 12, SMALL_SIZE + 2
            )
            length = _LEGEND_MARKER_WIDTH + measure_width(name, SMALL_SIZE + 2)
            if x + length > CONTENT_WIDTH:
                x, y = 0, y + _LEGEND_LINE_HEIGHT
            self._entries.append((MARGIN + x, y, name))
            x += length + 24
        self.height = y + _LEGEND_LINE_HEIGHT - 10 if names else title_height

    def draw(self, canvas: Canvas) -> None:
        theme = canvas.theme
        for index, line in enumerate(self._lines):
            top = 32 + index * _TITLE_LINE_HEIGHT
            canvas.draw_text(MARGIN, top, line, self._size, theme.text_colour, bold=True)
        for index, (x, y, name) in enumerate(self._entries):
            if index < MAX_SERIES:
                canvas.draw_marker(x + 10, y, self._markers[index], 18, theme.series[index])
            canvas.draw_text(x + _LEGEND_MARKER_WIDTH, y, name, SMALL_SIZE + 2, theme.secondary_text)


def compute_label_step(slot: float, label_size: float) -> int:
    """Return the smallest round number of slots of size `slot` that spans `label_size`."""
    minimum = ceil(label_size / slot)
    return next(step for step in _ROUND_STEPS if step >= minimum)


def select_label_indexes(labels: Sequence[str], step: int) -> range:
    """Return the index of every `step`th label, on round numbers where the labels have them."""
    round_indexes = (
        i for i, text in enumerate(labels[:step]) if text.isdecimal() and int(text[-9:]) % step == 0
    )
    return range(next(round_indexes, 0), len(labels), step)


def draw_centred_text(
    canvas: Canvas, x: float, y: float, text: str, size: float, colour: str, bold: bool = False
) -> None:
    """Draw `text` centred on `x`, clamped to the chart's width."""
    half = measure_width(text, size, bold) / 2 + 6
    canvas.draw_text(min(max(x, half), WIDTH - half), y, text, size, colour, CENTRE, bold)


def draw_labels(canvas: Canvas, labels: Sequence[str], left: float, slot: float, y: float) -> None:
    """Draw as many of `labels` as fit without overlap, each centred in its slot."""
    max_width = max(slot - 10, 130)
    longest = fit_text(max(labels, key=len, default=""), max_width, LABEL_SIZE)
    size = LABEL_SIZE if measure_width(longest, LABEL_SIZE) + 12 <= slot else SMALL_SIZE
    step = compute_label_step(slot, measure_width(longest, size) * 1.2 + 4)
    for index in select_label_indexes(labels, step):
        text = fit_text(labels[index], min(max_width, step * slot - 4), size)
        draw_centred_text(canvas, left + (index + 0.5) * slot, y, text, size, canvas.theme.text_colour)


class Plot(NamedTuple):
    """The plot area: values run from `floor` at `bottom` to `ceiling` at `top`, over `slots` positions."""

    left: float
    top: float
    bottom: float
    ceiling: float
    slots: int
    floor: float = 0

    @property
    def slot(self) -> float:
        return (WIDTH - MARGIN - self.left) / max(self.slots, 1)

    def get_x(self, index: float) -> float:
        return self.left + (index + 0.5) * self.slot

    def get_y(self, probability: Fraction | float) -> float:
        return self.bottom - (self.bottom - self.top) * (float(probability) - self.floor) / (
            self.ceiling - self.floor
        )


def draw_grid(
    canvas: Canvas,
    top: float,
    bottom: float,
    max_value: Fraction,
    slots: int,
    min_value: Fraction = Fraction(0),
) -> Plot:
    """Draw grid lines at round percentages that enclose `min_value` and `max_value`; return the plot area."""
    if min_value == max_value:
        min_value, max_value = Fraction(0), max_value or Fraction(1)
    steps = (Fraction(step, 10**power) for power in range(8, 1, -1) for step in (2, 5, 10, 25))
    step = min(step for step in steps if 4 * step >= max_value - min_value)
    ticks = [step * index for index in range(floor(min_value / step), ceil(max_value / step) + 1)]
    labels = [format_decimal(tick * 100, 6).rstrip("0").rstrip(".") + "%" for tick in ticks]
    left = MARGIN + max(measure_width(label, SMALL_SIZE) for label in labels) + 10
    plot = Plot(left, top, bottom, float(ticks[-1]), slots, float(ticks[0]))
    for tick, label in zip(ticks, labels, strict=True):
        canvas.draw_box(left, plot.get_y(tick), WIDTH - MARGIN, plot.get_y(tick) + 2, canvas.theme.grid)
        canvas.draw_text(left - 10, plot.get_y(tick), label, SMALL_SIZE, canvas.theme.secondary_text, RIGHT)
    return plot


AXIS_HEIGHT = 82


def draw_axis(canvas: Canvas, plot: Plot, labels: Sequence[str], name: str) -> None:
    """Draw the x-axis, with its labels and name in the AXIS_HEIGHT below it."""
    secondary_text = canvas.theme.secondary_text
    canvas.draw_box(plot.left, plot.bottom, WIDTH - MARGIN, plot.bottom + 2, secondary_text)
    draw_labels(canvas, labels, plot.left, plot.slot, plot.bottom + 26)
    middle = (plot.left + WIDTH - MARGIN) / 2
    draw_centred_text(
        canvas,
        middle,
        plot.bottom + 59,
        fit_text(name, CONTENT_WIDTH, SMALL_SIZE + 2),
        SMALL_SIZE + 2,
        secondary_text,
    )


def get_max_value(series: Sequence[Series]) -> Fraction:
    return max(
        (probability for each in series for probability in each.probabilities if probability),
        key=float,
        default=Fraction(0),
    )
