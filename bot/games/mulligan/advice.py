"""Mulligan advice: the optimal policy for a deck, and the evaluation of one hand."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations
from typing import TypeAlias

import numpy as np

from bot.engine.bits import list_set_bits
from bot.engine.choices import Choice
from bot.engine.goal import Goal, collect_scopes
from bot.engine.multiset import make_singleton
from bot.engine.residual import ResidualGoal
from bot.errors import InvalidDealError
from bot.games.mulligan.keep_rules import derive_keep_rules
from bot.games.mulligan.solver import MulliganSolver
from bot.games.rules import Mulligan
from bot.games.setup import GameSetup
from bot.games.solver import compute_probability
from bot.games.spare_cards import rank_discards

HandIndexes: TypeAlias = tuple[int, ...]
"""A subset of a hand, as indexes into it."""


@dataclass(frozen=True, slots=True)
class MulliganPlan:
    by_depth: tuple[Fraction, ...]
    """The probability of the goal with at most 0, 1, … mulligans."""
    ends_on: tuple[Fraction, ...]
    """The probability of keeping after exactly 0, 1, … mulligans."""
    kept_sizes: tuple[int, ...]
    advice: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Verdict:
    keep: Fraction
    mulligan: Fraction
    put_back: tuple[int, ...]
    """The copies of each card to replace or, where a mulligan bottoms cards, to bottom from this hand."""


def plan_mulligans(setup: GameSetup, goal: Goal) -> MulliganPlan:
    mulligan_solver = _build_solver(setup, goal)
    plans = mulligan_solver.compute_decisions(setup.copies, range(setup.mulligans + 1))
    decisions = plans[-1][: setup.mulligans]
    ends_on = []
    continue_probability = Fraction(1)
    for decision in decisions:
        ends_on.append(continue_probability * decision.hands.compute_probability(decision.kept))
        continue_probability -= ends_on[-1]
    advice = []
    if setup.keep is None and decisions:
        first, *second = derive_keep_rules(setup, goal, mulligan_solver, decisions[:2])
        if second == [first]:
            advice.append(f"First hand, and after a mulligan: {first}")
        else:
            advice += [f"First hand: {first}", *(f"After a mulligan: {rule}" for rule in second)]
        if setup.game.replaces_cards and not decisions[0].kept.all():
            advice.append("Otherwise replace the cards that help least.")
    return MulliganPlan(
        by_depth=tuple(plan[0].probability for plan in plans),
        ends_on=(*ends_on, continue_probability),
        kept_sizes=tuple(
            setup.hand - setup.game.count_bottomed_cards(mulligan_count)
            for mulligan_count in range(setup.mulligans + 1)
        ),
        advice=tuple(advice),
    )


def evaluate_hand(setup: GameSetup, goal: Goal, hand: Sequence[int]) -> Verdict:
    """Return the probabilities of `goal` after keeping and after mulliganing the first `hand`.

    `hand` holds the copy count of each card. At most `setup.mulligans` mulligans are allowed.
    """
    bottomed = setup.game.count_bottomed_cards(1)
    # If the next hand offers no choice, the other hands need not be enumerated.
    has_later_choices = setup.mulligans > 1 or bottomed > 0
    mulligan_solver = _build_solver(setup, goal, has_few_states=not has_later_choices)
    if not setup.mulligans:
        raise InvalidDealError("With no mulligan left, every hand is kept.")
    if sum(hand) != setup.hand or any(
        copies > card.copies for copies, card in zip(hand, setup.cards, strict=True)
    ):
        raise InvalidDealError(f"The hand must be {setup.hand} cards that the deck holds.")
    solver = mulligan_solver.solver
    add_to_hand, put_on_bottom = mulligan_solver.add_to_hand, mulligan_solver.put_on_bottom
    multiset = solver.pack_deck(setup.copies)
    class_by_card = {
        card: class_index for class_index, cards in enumerate(solver.classes) for card in list_set_bits(cards)
    }
    cards = [card for card, copies in enumerate(hand) for _ in range(copies)]
    class_indexes = [class_by_card[card] for card in cards]

    def evaluate_discards(choice: Choice[ResidualGoal]) -> dict[HandIndexes, int]:
        def evaluate_discard(discarded: HandIndexes) -> int:
            state = choice.start
            for index, class_index in enumerate(class_indexes):
                transition = put_on_bottom if index in discarded else add_to_hand
                state = transition(state, class_index)
            return choice.evaluate(
                state, choice.get_grouping(state).merge_classes(sum(map(make_singleton, class_indexes)))
            )

        return {
            indexes: evaluate_discard(indexes)
            for indexes in combinations(range(len(cards)), choice.discard_count)
        }

    def select_best(values: dict[HandIndexes, int]) -> tuple[Fraction, tuple[int, ...]]:
        def get_sort_key(indexes: HandIndexes) -> tuple[object, ...]:
            # Break ties by the fewest discards, then by preferring cards that the goal does not mention,
            # then those that the deck can best spare.
            return (
                -values[indexes],
                len(indexes),
                sum(class_indexes[index] != solver.filler_class for index in indexes),
                rank_discards(setup.cards, cards, [cards[index] for index in indexes]),
                indexes,
            )

        indexes = min(values, key=get_sort_key)
        discarded = [cards[index] for index in indexes]
        return Fraction(values[indexes], solver.denominator), tuple(map(discarded.count, range(len(hand))))

    keep, _ = select_best(evaluate_discards(mulligan_solver.build_keep_choice(multiset, 0)))
    if setup.game.mulligan is Mulligan.REPLACE:
        replacement_solver = mulligan_solver.build_replacement_solver(
            multiset, class_indexes, np.arange(len(class_indexes), dtype=np.int16)[None]
        )
        values = {
            tuple(list_set_bits(indexes)): value
            for indexes, value in enumerate(replacement_solver.evaluate_first_hand())
            if indexes
        }
        return Verdict(keep, *select_best(values))
    if setup.game.mulligan is Mulligan.BOTTOM:
        values = {
            indexes: value
            for choice in mulligan_solver.build_bottom_choices(multiset)
            for indexes, value in evaluate_discards(choice).items()
        }
        return Verdict(keep, *select_best(values))
    if has_later_choices:
        mulligan = mulligan_solver.compute_decisions(setup.copies, [setup.mulligans])[0][1].probability
    else:
        mulligan = compute_probability(replace(setup, mulligans=0, keep=None), goal)
    return Verdict(
        keep,
        mulligan,
        select_best(evaluate_discards(mulligan_solver.build_keep_choice(multiset, bottomed)))[1],
    )


def _build_solver(setup: GameSetup, goal: Goal, *, has_few_states: bool = False) -> MulliganSolver:
    scopes = collect_scopes(goal)
    setup.check_rules(scopes)
    setup.check_deck(setup.copies, setup.get_last_moment(scopes))
    return MulliganSolver(setup, goal, setup.copies, has_few_states=has_few_states)
