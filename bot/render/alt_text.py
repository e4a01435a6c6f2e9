"""Alt text for charts."""

from collections.abc import Sequence

from bot.models.number_format import format_percent, format_points
from bot.models.report import Bars, Chart, HeatMap, Lines, Ranking
from bot.render.text import strip_control_codes
from bot.text_format import truncate_text

MAX_CHARACTERS = 1_024
_MAX_ITEMS = 40


def _format_name(text: str) -> str:
    return truncate_text(strip_control_codes(text), 48)


def _sample_indexes(count: int, max_items: int) -> Sequence[int]:
    """Return `max_items` evenly spaced indexes, from the first to the last."""
    if count <= max_items:
        return range(count)
    return [step * (count - 1) // max(max_items - 1, 1) for step in range(max_items)]


def _describe_item(chart: Bars | Ranking | Lines, index: int) -> str:
    format_number = format_points if isinstance(chart, Ranking) and chart.points else format_percent
    values = [
        f"{_format_name(series.name)} " * (len(chart.series) > 1) + format_number(probability)
        for series in chart.series
        if (probability := series.probabilities[index]) is not None
    ]
    marked = isinstance(chart, Bars) and index in chart.marked
    return f"{_format_name(chart.labels[index])}: {', '.join(values) or 'blank'}" + " (marked)" * marked


def _describe_heat_map_row(chart: HeatMap, row: int, columns: Sequence[int]) -> str:
    cells = [
        ("blank" if (probability := chart.cells[row][column]) is None else format_percent(probability))
        + " (marked)" * ((row, column) in chart.marked)
        for column in columns
    ]
    return f"{_format_name(chart.rows[row])}: {', '.join(cells)}"


def _describe_chart(chart: Chart, max_items: int) -> str:
    """Describe `chart` by at most `max_items` bars, points or rows: the tallest, first or evenly spaced."""
    count = len(chart.rows if isinstance(chart, HeatMap) else chart.labels)
    indexes = _sample_indexes(count, max_items)
    match chart:
        case HeatMap():
            columns = _sample_indexes(len(chart.columns), 6)
            names = ", ".join(_format_name(chart.columns[column]) for column in columns)
            kind = (
                f"Heat map by {_format_name(chart.row_axis)}, for {_format_name(chart.column_axis)} {names}"
            )
        case Bars():
            kind = f"Bar chart by {_format_name(chart.axis)}"
            heights = [max((s.probabilities[i] or 0 for s in chart.series), default=0) for i in range(count)]
            indexes = sorted(sorted(range(count), key=lambda index: -float(heights[index]))[:max_items])
        case Ranking():
            kind = "Bar chart in percentage points" if chart.points else "Bar chart"
            indexes = range(min(count, max_items))
        case Lines():
            target = "" if chart.target is None else f", target {format_percent(chart.target)}"
            kind = f"Line chart by {_format_name(chart.axis)}{target}"
    items = [
        _describe_heat_map_row(chart, i, columns) if isinstance(chart, HeatMap) else _describe_item(chart, i)
        for i in indexes
    ]
    omitted = f" {count - len(indexes):,} more not read out." * (len(indexes) < count)
    return f"{truncate_text(strip_control_codes(chart.title), 160)}. {kind}. {'; '.join(items)}.{omitted}"


def build_alt_text(chart: Chart) -> str:
    """Return the chart's title, kind and as many of its figures as fit in Discord's alt text."""
    max_items = _MAX_ITEMS
    while len(text := _describe_chart(chart, max_items)) > MAX_CHARACTERS and max_items > 1:
        max_items = max_items * 3 // 4
    return truncate_text(text, MAX_CHARACTERS)
