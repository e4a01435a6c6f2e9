"""The probability of a goal under a uniform shuffle, with no player choices."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import comb
from typing import TypeAlias

from bot.engine.bits import list_set_bits
from bot.engine.class_dp import ClassSolver
from bot.engine.compiler import GoalCompiler
from bot.engine.cpu_limit import check_cpu_limit
from bot.engine.draw_dp import DrawSolver
from bot.engine.goal import Goal
from bot.engine.layout import Layout
from bot.engine.polynomial import has_small_polynomials
from bot.engine.residual import ResidualGoal
from bot.engine.residual_table import ResidualTable

Evaluator: TypeAlias = Callable[[Sequence[int]], Fraction]
"""Maps the copy count of each card to the probability of one goal."""


def compile_evaluator(goal: Goal, layout: Layout, maximum: Sequence[int], varied: int = 0) -> Evaluator:
    """Return an evaluator of `goal` for decks with up to `maximum` copies of each card.

    `varied` is the mask of the cards whose copy counts differ between those decks.
    """
    table = ResidualTable(layout)
    start = GoalCompiler(table, maximum).compile_goal(goal)
    if evaluator := _compile_hypergeometric(table, start):
        return evaluator
    if has_small_polynomials(layout.segments):
        return ClassSolver(table, start, layout.segments, sum(maximum), varied).compute_probability
    solver = DrawSolver(
        table, table.partition_cards(start), sum(maximum), sum(size for _, size in layout.segments)
    )
    value_function = solver.get_value_function(start, layout.segments)
    return lambda copies: Fraction(value_function(solver.pack_deck(copies), 0), solver.denominator)


def _compile_hypergeometric(table: ResidualTable, start: ResidualGoal) -> Evaluator | None:
    """Return the hypergeometric tail if `start` is one slotless constraint on one segment, else None."""
    layout = table.layout
    if (
        len(layout.segments) != 1
        or layout.counts_deck
        or not (constraint := table.get_single_constraint(start))
    ):
        return None
    (cells, min_count, slots), ((segment, drawn),) = constraint, layout.segments
    cards = list_set_bits(cells >> segment * layout.kinds)

    def compute_probability(copies: Sequence[int]) -> Fraction:
        check_cpu_limit()
        size, matching = sum(copies), sum([copies[card] for card in cards])
        deal_count = comb(size, drawn)
        failure_count = sum(
            [
                comb(matching, hits) * comb(size - matching, drawn - hits)
                for hits in range(min(min_count, drawn + 1))
            ]
        )
        return Fraction(deal_count - failure_count, deal_count)

    return None if slots else compute_probability
