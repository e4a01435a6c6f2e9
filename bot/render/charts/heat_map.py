"""A table of probabilities as a heat map, coloured in ten bands that span its values."""

from fractions import Fraction
from functools import partial
from itertools import groupby
from typing import NamedTuple

from bot.models.report import HeatMap
from bot.render.canvas import CENTRE, RIGHT, Canvas
from bot.render.charts import parts
from bot.render.charts.parts import CONTENT_WIDTH, LABEL_SIZE, MARGIN, SMALL_SIZE, WIDTH, Drawing, Heading
from bot.render.glyphs import fit_text, measure_width
from bot.render.theme import BAND_TEXT_COLOURS, BANDS, PRINT, SCREEN

_BAND_DIVISORS = (1000, 500, 200, 100, 50, 20, 10)
_HEADER_HEIGHT = 66
_LEGEND_HEIGHT = 72
_MAX_LABELLED_ROWS = 22
_MIN_ROW_HEIGHT = 28


class _Grid(NamedTuple):
    left: float
    top: float
    cell_width: float
    cell_height: float

    @property
    def gap(self) -> int:
        return 2 * (min(self.cell_width, self.cell_height) >= 12)

    def get_bounds(self, row: int, column: int, columns: int = 1) -> tuple[float, float, float, float]:
        x, y = self.left + column * self.cell_width, self.top + row * self.cell_height
        return x, y, x + columns * self.cell_width - self.gap, y + self.cell_height - self.gap


class _Scale(NamedTuple):
    """Ten bands of width 1 / `divisor`, from `first` / `divisor`."""

    first: int
    divisor: int

    def get_band(self, probability: Fraction) -> int:
        return min(self.divisor * probability.numerator // probability.denominator - self.first, 9)


def _choose_scale(chart: HeatMap) -> _Scale:
    """Return the narrowest round bands that cover the cells of `chart`."""
    values = [cell for row in chart.cells for cell in row if cell is not None] or [Fraction(0), Fraction(1)]
    low, high = min(values), max(values)
    scales = (_Scale(min(int(low * divisor), divisor - 10), divisor) for divisor in _BAND_DIVISORS)
    return next(scale for scale in scales if scale.first + 10 >= high * scale.divisor)


def get_decile(probability: Fraction) -> int:
    """Return 0 for under 10%, and so on to 9 for 90% or more."""
    return min(10 * probability.numerator // probability.denominator, 9)


def format_cell(probability: Fraction, decimals: int) -> str:
    """Format `probability` consistently with its decile: one that would round up to 90% gives `<90%`."""
    text, next_band = parts.format_short_percent(probability, decimals), 10 * get_decile(probability) + 10
    return f"<{next_band}%" if next_band < 100 and text in (f"{next_band}%", f"{next_band}.00%") else text


def build_drawing(chart: HeatMap) -> Drawing:
    heading, rows = Heading(chart.title), max(len(chart.rows), 1)
    cell_height = min(max(260 // rows, _MIN_ROW_HEIGHT), 48) if rows <= _MAX_LABELLED_ROWS else 400 / rows
    left = (
        MARGIN
        + min(max((measure_width(label[:30], LABEL_SIZE) for label in chart.rows), default=0), 190)
        + 14
    )
    grid = _Grid(
        left,
        heading.height + _HEADER_HEIGHT,
        (WIDTH - MARGIN - left) / max(len(chart.columns), 1),
        cell_height,
    )
    return Drawing(
        round(grid.top + rows * cell_height) + _LEGEND_HEIGHT, partial(_draw_chart, chart, heading, grid)
    )


def _draw_chart(chart: HeatMap, heading: Heading, grid: _Grid, canvas: Canvas) -> None:
    heading.draw(canvas)
    _draw_axes(chart, grid, canvas)
    scale = _choose_scale(chart)
    _draw_cells(chart, grid, scale, canvas)
    for row, column in sorted(chart.marked):
        _draw_mark(canvas, grid, row, column)
    _draw_values(chart, grid, scale, canvas)
    _draw_legend(canvas, scale, grid.top + max(len(chart.rows), 1) * grid.cell_height + 16)


def _draw_cells(chart: HeatMap, grid: _Grid, scale: _Scale, canvas: Canvas) -> None:
    """Fill each run of cells in one band as a single box, then draw the column separators."""
    for row, cells in enumerate(chart.cells):
        column = 0
        for band, run in groupby(
            None if probability is None else scale.get_band(probability) for probability in cells
        ):
            length = len(list(run))
            if band is not None:
                canvas.draw_box(*grid.get_bounds(row, column, length), BANDS[band])
            column += length
    if grid.gap:
        bottom = grid.top + len(chart.rows) * grid.cell_height
        for column in range(1, len(chart.columns)):
            x = grid.left + column * grid.cell_width
            canvas.draw_box(x - grid.gap, grid.top, x, bottom, canvas.theme.background)


def _draw_axes(chart: HeatMap, grid: _Grid, canvas: Canvas) -> None:
    theme, y = canvas.theme, grid.top - _HEADER_HEIGHT + 10
    canvas.draw_text(
        MARGIN,
        y,
        "↓ " + fit_text(chart.row_axis, CONTENT_WIDTH / 2 - 40, SMALL_SIZE + 2),
        SMALL_SIZE + 2,
        theme.secondary_text,
    )
    column_title = fit_text(chart.column_axis, CONTENT_WIDTH / 2 - 40, SMALL_SIZE + 2) + " →"
    canvas.draw_text(WIDTH - MARGIN, y, column_title, SMALL_SIZE + 2, theme.secondary_text, RIGHT)
    parts.draw_labels(canvas, chart.columns, grid.left, grid.cell_width, grid.top - 20)
    size = LABEL_SIZE if grid.cell_height > _MIN_ROW_HEIGHT + 4 else SMALL_SIZE
    for row in parts.select_label_indexes(
        chart.rows, parts.compute_label_step(grid.cell_height, _MIN_ROW_HEIGHT)
    ):
        label = fit_text(chart.rows[row], grid.left - MARGIN - 8, size)
        canvas.draw_text(
            grid.left - 12,
            grid.top + (row + 0.5) * grid.cell_height - 1,
            label,
            size,
            theme.text_colour,
            RIGHT,
        )


def _draw_mark(canvas: Canvas, grid: _Grid, row: int, column: int) -> None:
    """Frame a cell in white and black, one of which contrasts with any band."""
    left, top, right, bottom = map(round, grid.get_bounds(row, column))
    for colour, offset in (PRINT.text_colour, 0), (SCREEN.text_colour, 2):
        x0, y0, x1, y1 = left - offset, top - offset, right + offset, bottom + offset
        for side in (x0, y0, x1, y0 + 3), (x0, y1 - 3, x1, y1), (x0, y0, x0 + 3, y1), (x1 - 3, y0, x1, y1):
            canvas.draw_box(*side, colour)


def _draw_values(chart: HeatMap, grid: _Grid, scale: _Scale, canvas: Canvas) -> None:
    """Label each cell with the most precise format that fits, or leave all unlabelled if none does."""
    max_size = LABEL_SIZE if grid.cell_height > _MIN_ROW_HEIGHT + 4 else SMALL_SIZE
    styles = (
        (2, "%", max_size),
        (2, "%", SMALL_SIZE),
        (2, "", SMALL_SIZE - 2),
        (0, "%", max_size),
        (0, "", max_size),
        (0, "", SMALL_SIZE - 2),
    )
    for decimals, sign, size in styles if grid.cell_height >= _MIN_ROW_HEIGHT else ():
        if measure_width((">99.99" if decimals else ">99") + sign, size) + 4 <= grid.cell_width:
            break
    else:
        return
    for row, cells in enumerate(chart.cells):
        for column, probability in enumerate(cells):
            if probability is not None:
                left, top, right, bottom = grid.get_bounds(row, column)
                text, text_colour = (
                    format_cell(probability, decimals)[:-1] + sign,
                    BAND_TEXT_COLOURS[scale.get_band(probability)],
                )
                bold = (row, column) in chart.marked and measure_width(text, size, True) + 8 < grid.cell_width
                canvas.draw_text(
                    (left + right) / 2, (top + bottom) / 2, text, size, text_colour, CENTRE, bold
                )


def _draw_legend(canvas: Canvas, scale: _Scale, top: float) -> None:
    left, step = 70, 50
    for band, colour in enumerate(BANDS):
        canvas.draw_box(left + band * step, top, left + (band + 1) * step - 2, top + 16, colour)
    for band in range(0, 11, 2):
        label = f"{100 * (scale.first + band) / scale.divisor:g}%"
        canvas.draw_text(left + band * step, top + 36, label, SMALL_SIZE, canvas.theme.secondary_text, CENTRE)
