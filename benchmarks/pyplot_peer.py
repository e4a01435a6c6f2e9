"""Plain pyplot drawing only the chart of an answer, at the same size in pixels and with the same labels."""

from io import BytesIO

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from bot.models.report import Bars, HeatMap

_DPI = 100


def render_chart(chart: Bars | HeatMap, width: int, height: int) -> bytes:
    plt.switch_backend("agg")
    figure, axes = plt.subplots(figsize=(width / _DPI, height / _DPI), dpi=_DPI)
    if isinstance(chart, Bars):
        _draw_bars(axes, chart)
    else:
        _draw_heat_map(axes, chart)
    png = BytesIO()
    figure.savefig(png, format="png")
    plt.close(figure)
    return png.getvalue()


def _draw_bars(axes: Axes, chart: Bars) -> None:
    bars = axes.bar(chart.labels, 100 * np.array(chart.series[0].probabilities, float))
    axes.bar_label(bars, fmt="%.1f%%")
    axes.set(title=chart.title, xlabel=chart.axis)


def _draw_heat_map(axes: Axes, chart: HeatMap) -> None:
    cells = 100 * np.array(chart.cells, float)
    axes.imshow(cells, aspect="auto", cmap=plt.get_cmap("viridis", 10), vmin=0, vmax=100)
    for (row, column), percent in np.ndenumerate(cells):
        axes.text(column, row, f"{percent:.1f}", ha="center", va="center")
    axes.set_xticks(range(len(chart.columns)), chart.columns)
    axes.set_yticks(range(len(chart.rows)), chart.rows)
    axes.set(title=chart.title, xlabel=chart.column_axis, ylabel=chart.row_axis)
