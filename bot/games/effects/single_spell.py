"""Fast path for a monotone goal and a deck with one distinct draw spell, playable once per turn.

Playing the spell is then always optimal, so its cards are one more segment of a deal without choices.
"""

from collections import defaultdict
from collections.abc import Sequence

from bot.engine.bits import find_lowest_bit, list_set_bits, merge_masks
from bot.engine.class_dp import ClassSolver
from bot.engine.evaluator import Evaluator
from bot.engine.polynomial import has_small_polynomials
from bot.engine.residual import Gate, invert_residual, join_residuals
from bot.engine.residual_table import ResidualTable
from bot.games.effects.spells import DrawSpell
from bot.games.effects.turn import Turn

# A pick multiplies the conjunction count. Above this limit the expectimax search is faster.
_MAX_CONJUNCTIONS_FOR_PICK = 80


def compile_spell_evaluator(spell: DrawSpell, turn: Turn, maximum: Sequence[int]) -> Evaluator | None:
    """Return an evaluator for decks large enough to resolve `spell`, or None if a search is required."""
    table, layout, goal = turn.solver.table, turn.solver.layout, turn.start.residual
    segments = (*layout.segments, (layout.found, spell.cards[0]))
    if spell.allows_spell(spell) or not turn.is_gain_only or not has_small_polynomials(segments):
        return None
    goal_without_spell = table.apply_step(
        goal, table.get_step(closed=layout.get_cells(layout.all_cards, layout.found))
    )
    if spell.keeps_one:
        if (
            isinstance(goal, Gate)
            or isinstance(goal_without_spell, Gate)
            or goal.bit_count() > _MAX_CONJUNCTIONS_FOR_PICK
        ):
            return None
        goal = goal_without_spell | _build_pick_dnf(table, goal, goal_without_spell)
    spell_cells = sum(layout.get_cells(turn.spell_cards, segment) for segment, _ in layout.segments)
    has_spell = table.register_conjunction(table.register_constraint((spell_cells, 1, ())))
    cases = [
        join_residuals([has_spell, goal], is_and=True),
        join_residuals([invert_residual(has_spell), goal_without_spell], is_and=True),
    ]
    return ClassSolver(table, join_residuals(cases, is_and=False), segments, sum(maximum)).compute_probability


def _build_pick_dnf(table: ResidualTable, goal: int, goal_without_spell: int) -> int:
    """Return the DNF that holds when one of the revealed cards completes `goal`."""
    layout = table.layout
    revealed_cells = layout.get_cells(layout.all_cards, layout.found)
    picks: dict[int, int] = defaultdict(int)
    for cards in table.partition_cards(goal):
        step = table.get_step(
            ((layout.get_cells(1 << find_lowest_bit(cards), layout.found), 1),), revealed_cells
        )
        for conjunction in list_set_bits(table.advance_disjunction(goal, step) & ~goal_without_spell):
            picks[conjunction] |= layout.get_cells(cards, layout.found)
    return merge_masks(
        table.register_conjunction(
            table.conjunctions[conjunction] | table.register_constraint((cells, 1, ()))
        )
        for conjunction, cells in picks.items()
    )
