"""/table: a probability along one or two axes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from bot.calculations.odds.attempts import check_attempts, compute_at_least_once
from bot.calculations.scenario import description
from bot.calculations.scenario.lands import describe_land_trades
from bot.calculations.scenario.next_questions import iter_adjacent_moments
from bot.calculations.scenario.play_report import build_play_data, iter_margin_notes
from bot.calculations.table.axes import MOMENTS, Axis
from bot.calculations.table.grid import MAX_PLAYED_CELLS, Grid, fill_grid
from bot.calculations.table.target import (
    Cells,
    Marks,
    describe_target_runs,
    find_target_runs,
    get_marked_cells,
)
from bot.engine.bits import merge_masks
from bot.models.report import Chart, HeatMap, Lines, NextQuestion, Report, Row, Section, Series
from bot.models.request import Context, Request
from bot.text_format import format_count, format_list, truncate_text

_MAX_TEXT_ROWS = 16
_MAX_TEXT_COLUMNS = 4
_SAMPLE_ROWS = 8
_MAX_PHONE_ROWS = 6
_MAX_PHONE_COLUMNS = 2
_TITLES = {"want": "Number wanted", "drawn": "Cards seen", "size": "Deck size", "extra": "Extra cards"}


def build_table_report(request: Request, context: Context) -> Report:
    grid = fill_grid(request, context)
    target = None if request.target is None else Fraction(str(request.target)) / 100
    axes, cells = grid.axes, grid.cells
    runs = find_target_runs(cells, target) if target else []
    marks = get_marked_cells(runs)
    subject = "Chance" if grid.scenario.applies_basic_rule else "Mulligan rate"
    title = f"{subject} by " + " and ".join(_format_axis_title(axis, capital=False) for axis in axes)
    title += ", by draws alone" * grid.is_too_large_to_play
    reading = _format_reading(grid)
    tables = {"": (cells, marks)}
    data: dict[str, Any] = {
        "rows": list(axes[0].values),
        "columns": list(axes[1].values) if len(axes) > 1 else [],
        "cells": cells,
        "reading": reading,
    }
    if grid.draws_only_cells is not None:
        data |= {"with_effects": cells, "without_effects": grid.draws_only_cells}
        data |= build_play_data(grid.scenario, (probability for row in cells for probability in row))
        tables["By draws alone"] = (grid.draws_only_cells, frozenset())
    if target:
        data["reaches_target"] = [run and axes[0].values[run.first] for run in runs]
        data["holds_through"] = [run and axes[0].values[run.last] for run in runs]
    if request.attempts:
        data["at_least_once"] = _compute_cells_over_attempts(cells, request.attempts)
        tables[f"At least once in {format_count(request.attempts, 'game')}"] = (
            data["at_least_once"],
            frozenset(),
        )
    fits_summary = len(cells) <= _MAX_TEXT_ROWS and len(cells[0]) <= _MAX_TEXT_COLUMNS
    full_sections = tuple(_build_section(name, axes, *table) for name, table in tables.items())
    sections = full_sections if fits_summary else tuple(map(_sample_section, full_sections))
    is_abridged = len(cells) > _MAX_PHONE_ROWS or len(cells[0]) > _MAX_PHONE_COLUMNS
    headline, *caption = (
        describe_target_runs(axes, cells, runs, request.target) if request.target else [title]
    )
    return Report(
        headline.removesuffix("."),
        reading,
        caption=" ".join(caption),
        notes=(*_iter_override_notes(request, axes), *_iter_axis_notes(grid), *_build_scenario_notes(grid)),
        sections=tuple(map(_select_summary_rows, sections)) if is_abridged else sections,
        chart=_build_chart(title, grid, marks, target),
        details=full_sections if is_abridged else (),
        assumptions=_list_assumptions(request, grid, reading),
        next_questions=tuple(_iter_next_questions(request, grid)),
        data=data,
    )


def _compute_cells_over_attempts(cells: Cells, attempts: int) -> Cells:
    check_attempts((probability for row in cells for probability in row if probability), attempts)
    return [
        [probability and compute_at_least_once(probability, attempts) for probability in row] for row in cells
    ]


def _format_axis_title(axis: Axis, *, capital: bool = True) -> str:
    if axis.is_group:
        return truncate_text(axis.name, 30)
    title = _TITLES.get(axis.name, axis.name.capitalize())
    return (
        title if capital or axis.name == "basics" else title.lower().replace("going", "going first or second")
    )


def _list_varying_parts(grid: Grid) -> set[str]:
    """Return the parts of the rules line that differ from cell to cell."""
    options = {axis.option for axis in grid.axes}
    omit = options & {"size", *MOMENTS}
    if options & {"turn", "drawn", "extra", "going"}:
        omit |= {"moment", "hand"}
    has_fixed_basics = grid.scenario.pool.basics is not None and not any(
        axis.name.startswith("basic") for axis in grid.axes
    )
    if not has_fixed_basics and any(axis.cards & grid.deal.starters for axis in grid.axes):
        omit.add("basics")
    return omit


def _format_reading(grid: Grid) -> str:
    question, options = grid.question, {axis.option for axis in grid.axes}
    varied = merge_masks(axis.cards for axis in grid.axes) | 1 << grid.scenario.pool.other
    if moment := next((option for option in ("turn", "drawn") if option in options), None):
        question = question.with_moment_label("by that turn" if moment == "turn" else "in the cards seen")
    elif options & {"going", "extra"} and not grid.scenario.moment.effective_turn:
        question = question.with_moment_label("in the cards seen")
    words = question.format_reading(grid.deal.cards, varied, any_number="want" in options)
    rules = description.format_rules_line(grid.scenario, question, _list_varying_parts(grid), grid.deal)
    return f"{rules} · {words}"


def _iter_override_notes(request: Request, axes: list[Axis]) -> Iterator[str]:
    for axis in axes:
        if axis.option not in ("", "want") and (value := getattr(request, axis.option)) is not None:
            yield f"The table varies {axis.option}, in place of the {value} that you gave."


def _build_scenario_notes(grid: Grid) -> list[str]:
    """Return the notes on the scenario, without the hand-trap rule if the question counts none."""
    notes = description.build_notes(grid.scenario, omit=_list_varying_parts(grid))
    rule = description.describe_hand_trap_rule(grid.scenario.game)
    return [note for note in notes if note != rule or grid.question.has_undated_hand_traps]


def _iter_axis_notes(grid: Grid) -> Iterator[str]:
    scenario, groups = grid.scenario, [axis.cards for axis in grid.axes if axis.cards]
    query_sets = [cards for rule in (grid.question, scenario.keep) if rule for cards in rule.sets]
    for axis in grid.axes:
        adjusted = scenario.adjuster.list_adjusted_cards(axis.cards, groups) if axis.cards else []
        is_partly_counted = any(cards & axis.cards and axis.cards & ~cards for cards in query_sets)
        if is_partly_counted and adjusted and axis.option != "basics":
            names = format_list(scenario.pool.cards[card].name for card in adjusted)
            yield (
                f"{_format_axis_title(axis)} changes by copies of {names}{', evenly' * (len(adjusted) > 1)}."
            )
    if grid.fixed_land_total:
        yield from describe_land_trades(
            scenario, [(axis.name, axis.cards) for axis in grid.axes if axis.cards]
        )
    else:
        yield "The axes cover every land, so the total of lands differs from cell to cell."
    trades_only_lands = (
        grid.fixed_land_total
        and scenario.adjuster.needs_land_compensation(groups)
        and not merge_masks(groups) & ~scenario.adjuster.lands
    )
    if scenario.deck and (
        (groups and not trades_only_lands) or any(axis.option == "size" for axis in grid.axes)
    ):
        yield "The difference is made up by cards that the question does not mention."
    varies_going = any(axis.option == "going" for axis in grid.axes)
    going_second = replace(scenario.moment, going="second")
    if (
        varies_going
        and grid.question.has_undated_hand_traps
        and going_second.has_hand_traps_in_opening(scenario.game)
    ):
        yield description.describe_hand_trap_rule(scenario.game)
    yield from iter_margin_notes(probability for row in grid.cells for probability in row)
    if grid.is_too_large_to_play:
        yield f"Cards are played in tables of up to {MAX_PLAYED_CELLS} cells, or with effects."
    if scenario.assumes_non_basic:
        yield "The copies are of a card that is not a Basic."
    if any(probability is None for row in grid.cells for probability in row):
        yield "A blank cell is a deck or deal that cannot exist."


def _build_section(title: str, axes: list[Axis], cells: Cells, marks: Marks) -> Section:
    marked = {row for row, _ in marks}
    rows = (
        Row(
            label,
            tuple(cells[row]),
            row in marked,
            frozenset(column for each, column in marks if each == row and len(axes) > 1),
        )
        for row, label in enumerate(axes[0].labels)
    )
    if len(axes) == 1:
        return Section(title, tuple(rows), (_format_axis_title(axes[0]), "Chance"))
    column_title = f"Columns: {_format_axis_title(axes[1])}"
    return Section(
        " · ".join(filter(None, (title, column_title))),
        tuple(rows),
        (_format_axis_title(axes[0]), *axes[1].labels),
    )


def _sample_section(section: Section) -> Section:
    """Return a few evenly spaced rows and columns of a long table, with the rows that reach the target."""
    marked = [index for index, row in enumerate(section.rows) if row.marked][:_MAX_TEXT_COLUMNS]
    maximum = _MAX_TEXT_ROWS if len(section.rows) <= _MAX_TEXT_ROWS else _SAMPLE_ROWS
    rows = sorted({*_list_spaced_indices(len(section.rows), maximum), *marked})
    columns = _list_spaced_indices(len(section.columns) - 1, _MAX_TEXT_COLUMNS - 1)
    sampled_rows = (section.rows[row] for row in rows)
    return Section(
        " · ".join(filter(None, ("Part of the table", section.title))),
        tuple(_select_columns(row, columns) for row in sampled_rows),
        (section.columns[0], *(section.columns[column + 1] for column in columns)),
        is_excerpt=True,
    )


def _select_summary_rows(section: Section) -> Section:
    """Return `section` with a phone's summary set to the rows around the first marked one, or to a sample."""
    row_count = len(section.rows)
    limit = _MAX_PHONE_ROWS if len(section.columns) <= 2 else _MAX_PHONE_ROWS - 2
    marked = next((index for index, row in enumerate(section.rows) if row.marked), None)
    if marked is None:
        return replace(section, summary_rows=_list_spaced_indices(row_count, limit))
    start = max(0, min(marked - limit // 2 + 1, row_count - limit))
    return replace(section, summary_rows=range(start, start + limit))


def _select_columns(row: Row, columns: Sequence[int]) -> Row:
    marked = frozenset(index for index, column in enumerate(columns) if column in row.marked_cells)
    return Row(
        row.label,
        tuple(row.values[column] for column in columns),
        bool(marked) or (row.marked and not row.marked_cells),
        marked,
    )


def _list_spaced_indices(length: int, maximum: int) -> list[int]:
    return sorted({round(step * (length - 1) / (maximum - 1)) for step in range(maximum)})


def _build_chart(title: str, grid: Grid, marks: Marks, target: Fraction | None) -> Chart:
    rows, *columns = grid.axes
    if not columns:
        tables = {"Chance": grid.cells}
        if grid.draws_only_cells is not None:
            tables = {"Played": grid.cells, "Draws alone": grid.draws_only_cells}
        series = tuple(Series(name, tuple(row[0] for row in cells)) for name, cells in tables.items())
        return Lines(title, _format_axis_title(rows), rows.labels, series, target)
    cells = tuple(map(tuple, grid.cells))
    return HeatMap(
        title,
        _format_axis_title(rows),
        _format_axis_title(columns[0]),
        rows.labels,
        columns[0].labels,
        cells,
        marks,
    )


def _list_assumptions(request: Request, grid: Grid, reading: str) -> tuple[tuple[str, str], ...]:
    rules = description.list_assumptions(
        grid.scenario, None, _list_varying_parts(grid) | {"options"}, grid.deal
    )
    axes = zip(("Rows", "Columns"), map(_format_axis_title, grid.axes), strict=False)
    return (("Question", reading), *axes, *rules, *description.list_given_options(request))


def _iter_next_questions(request: Request, grid: Grid) -> Iterator[NextQuestion]:
    options = {axis.option for axis in grid.axes}
    if grid.is_too_large_to_play:
        yield NextQuestion("Play the cards", replace(request, effects=True))
    for step in () if "going" in options else iter_adjacent_moments(grid.scenario, grid.question):
        other = step.request
        if other.going != request.going:
            follow_up = replace(request, deck=other.deck, game=other.game, want=other.want)
            follow_up = replace(follow_up, rows=other.rows, columns=other.columns, going=other.going)
            yield NextQuestion(
                step.label, follow_up if "turn" in options else replace(follow_up, turn=other.turn)
            )
