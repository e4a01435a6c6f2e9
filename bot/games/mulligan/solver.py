"""The value of keeping or mulliganing each opening hand, by backward induction over the mulligan count."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, reduce
from math import ceil

import numpy as np
from numpy.typing import NDArray

from bot.engine.bits import find_lowest_bit
from bot.engine.choices import Choice, ChoiceSearch, HandArray, ValueArray
from bot.engine.compiler import GoalCompiler
from bot.engine.cpu_limit import check_cpu_limit
from bot.engine.draw_dp import DrawSolver, ValueFunction
from bot.engine.goal import ALWAYS, OPENING, CountScope, Goal, Zone, collect_scopes
from bot.engine.hands import HandEnumeration
from bot.engine.layout import Layout
from bot.engine.multiset import get_multiset_size
from bot.engine.replacement import ReplacementSolver
from bot.engine.residual import MET, ResidualGoal
from bot.engine.residual_table import ResidualTable
from bot.errors import Example, InvalidDealError, UserError
from bot.games.rules import Mulligan
from bot.games.setup import GameSetup

_OPENING_SEGMENT = 0
"""The index of the segment that starts with the opening hand."""

_MAX_MISSING_CARDS = 3


@dataclass(frozen=True)
class Decision:
    """The optimal policy at one mulligan count: which `hands` are kept, and the expected value."""

    hands: HandEnumeration
    kept: NDArray[np.bool_]
    probability: Fraction


class MulliganSolver:
    """Optimal mulligans for `goal`, for decks with up to `maximum` copies of each card."""

    def __init__(
        self, setup: GameSetup, goal: Goal, maximum: Sequence[int], *, has_few_states: bool = False
    ) -> None:
        scopes, keep_scopes = collect_scopes(goal), collect_scopes(setup.keep or ALWAYS)
        if any(scope.zone in (Zone.SEEN, Zone.DECK) and scope.seen < setup.hand for scope in scopes):
            raise InvalidDealError(
                f"A mulligan needs the whole opening hand of {setup.hand} cards to be seen."
            )
        if any(scope not in (OPENING, (Zone.SEEN, setup.hand)) for scope in keep_scopes):
            raise UserError(
                "A keep rule can only look at the hand in front of you.", Example(keep="2-5 lands")
            )
        self._setup = setup
        self._horizon = max(setup.get_last_moment(scopes), setup.hand)
        self._layout = Layout(
            len(maximum),
            {CountScope(Zone.SEEN, self._horizon), *scopes, *keep_scopes},
            setup.hand,
            setup.game.prizes or 0,
        )
        table = ResidualTable(self._layout)
        compiler = GoalCompiler(table, maximum)
        self._start = compiler.compile_goal(goal)
        self._keep_rule = None if setup.keep is None else compiler.compile_goal(setup.keep)
        self._is_monotone = table.is_monotone(self._start)
        classes = table.partition_cards(self._start, table.partition_cards(self._keep_rule or MET))
        self._dominated = {
            cards: {
                other
                for other in classes
                if table.is_dominant(find_lowest_bit(cards), find_lowest_bit(other))
            }
            for cards in classes
        }
        # Sort dominant classes first, so that the search visits a card before those that it dominates.
        classes.sort(key=lambda cards: -len(self._dominated[cards]))
        depth = self._horizon + setup.hand + (setup.game.prizes or 0)
        self.solver = DrawSolver(table, classes, sum(maximum), depth, has_few_states=has_few_states)

    def compute_probability(self, copies: Sequence[int]) -> Fraction:
        return self.compute_decisions(copies, [self._setup.mulligans])[0][0].probability

    def compute_decisions(self, copies: Sequence[int], limits: Sequence[int]) -> list[list[Decision]]:
        """Return, for each mulligan limit in `limits`, the decisions after 0, 1, … mulligans."""
        multiset = self.solver.pack_deck(copies)
        hands = HandEnumeration(multiset, self._setup.hand)
        bottomed_counts = [
            self._setup.game.count_bottomed_cards(mulligan_count) for mulligan_count in range(max(limits) + 1)
        ]
        values_by_count = {
            count: hands.compute_best_values(self.build_keep_choice(multiset, count))
            for count in set(bottomed_counts)
        }
        keep_values = [values_by_count[count] for count in bottomed_counts]
        kept_by_rule = None if self._keep_rule is None else self._match_keep_rule(hands, self._keep_rule)
        denominator = self.solver.denominator

        def compute_expectation(values: ValueArray) -> Fraction:
            return Fraction(hands.compute_weighted_sum(values), hands.deal_count * denominator)

        def build_decision(values: ValueArray, mulligan: Fraction) -> Decision:
            kept = values >= ceil(mulligan * denominator) if kept_by_rule is None else kept_by_rule
            return Decision(
                hands,
                kept,
                compute_expectation(np.where(kept, values, 0)) + hands.compute_probability(~kept) * mulligan,
            )

        plans = []
        for limit in limits:
            if self._setup.game.replaces_cards and limit:
                # Replacements are not evaluated for hands that are certainly kept.
                may_mulligan = keep_values[0] < denominator if kept_by_rule is None else ~kept_by_rule
                replace_values = np.zeros(len(may_mulligan), dtype=object)
                replace_values[may_mulligan] = self._compute_replacement_values(
                    multiset, hands.class_indexes, hands.cards[may_mulligan]
                )
                kept = keep_values[0] >= replace_values if kept_by_rule is None else kept_by_rule
                plan = [
                    Decision(hands, kept, compute_expectation(np.where(kept, keep_values[0], replace_values)))
                ]
            else:
                plan = [
                    Decision(
                        hands,
                        np.ones(len(hands.weights), dtype=bool),
                        compute_expectation(keep_values[limit]),
                    )
                ]
                for values in reversed(keep_values[:limit]):
                    plan.insert(0, build_decision(values, plan[0].probability))
            plans.append(plan)
        return plans

    def build_keep_choice(self, multiset: int, bottomed: int, drawn: int = 0) -> Choice[ResidualGoal]:
        """Return the choice of `bottomed` cards to bottom, after which `drawn` cards join the hand."""
        solver = self.solver

        @cache
        def get_continuation(residual: ResidualGoal) -> tuple[ValueFunction, int]:
            deck = solver.get_grouping(residual).merge_classes(multiset)
            return self._get_value_function(residual, drawn), deck

        def evaluate_state(residual: ResidualGoal, hand: int) -> int:
            value_function, deck = get_continuation(residual)
            return value_function(deck - hand, 0)

        return Choice(
            self._start,
            keep=self.add_to_hand,
            discard=self.put_on_bottom,
            get_grouping=solver.get_grouping,
            evaluate=evaluate_state,
            discard_count=bottomed,
            is_monotone=self._is_monotone,
            dominates=self._is_dominant,
        )

    def build_bottom_choices(self, multiset: int) -> list[Choice[ResidualGoal]]:
        """Return one choice for each allowed number of cards to bottom and replace."""
        self._check_replacements(multiset, self._horizon)
        return [
            self.build_keep_choice(multiset, cards, cards) for cards in range(1, self._setup.max_replaced + 1)
        ]

    def build_replacement_solver(
        self, multiset: int, class_indexes: list[int], hands: HandArray
    ) -> ReplacementSolver:
        """Return the `Mulligan.REPLACE` solver for `hands`, whose elements index `class_indexes`."""
        self._check_replacements(multiset, self._setup.hand)

        def evaluate_subhands(subhands: HandArray) -> ValueArray:
            return ChoiceSearch(
                self.build_keep_choice(multiset, 0, self._setup.hand - subhands.shape[1]), class_indexes
            ).compute_best_values(subhands)

        return ReplacementSolver(hands, get_multiset_size(multiset), evaluate_subhands)

    def _compute_replacement_values(
        self, multiset: int, class_indexes: list[int], hands: HandArray
    ) -> ValueArray:
        if self._setup.game.mulligan is Mulligan.REPLACE:
            return self.build_replacement_solver(multiset, class_indexes, hands).compute_best_values()
        return reduce(
            np.maximum,
            [
                ChoiceSearch(choice, class_indexes).compute_best_values(hands)
                for choice in self.build_bottom_choices(multiset)
            ],
        )

    def _check_replacements(self, multiset: int, required_cards: int) -> None:
        if get_multiset_size(multiset) < required_cards + self._setup.max_replaced:
            raise InvalidDealError(
                f"A deck of {get_multiset_size(multiset)} is too small to draw replacements from."
            )

    def count_missing_cards(self, hands: HandEnumeration) -> NDArray[np.int8] | None:
        """Return the minimum number of further cards that each hand needs, or None for a non-monotone goal.

        Counts are clamped to `_MAX_MISSING_CARDS + 1`.
        """
        if not self._is_monotone:
            return None

        @cache
        def is_satisfiable(residual: ResidualGoal, cards: int) -> bool:
            if residual == MET or not cards or not self.solver.table.prune_infeasible(residual, cards):
                return residual == MET
            check_cpu_limit()
            class_indexes = set(self.solver.get_grouping(residual).representatives)
            return any(
                is_satisfiable(self.add_to_hand(residual, class_index), cards - 1)
                for class_index in class_indexes
            )

        def count_missing(residual: ResidualGoal) -> int:
            return next(
                (n for n in range(_MAX_MISSING_CARDS + 1) if is_satisfiable(residual, n)),
                _MAX_MISSING_CARDS + 1,
            )

        return self._map_residuals(hands, self._start, count_missing)

    def _match_keep_rule(self, hands: HandEnumeration, rule: ResidualGoal) -> NDArray[np.bool_]:
        return (
            self._map_residuals(
                hands, rule, lambda residual: self.solver.close_segments(residual, (_OPENING_SEGMENT,)) == MET
            )
            > 0
        )

    def _map_residuals(
        self, hands: HandEnumeration, start: ResidualGoal, function: Callable[[ResidualGoal], int]
    ) -> NDArray[np.int8]:
        """Return `function` of the residual of `start` after each of `hands`."""
        trivial_grouping = self.solver.get_grouping(MET)
        choice = Choice(
            start, self.add_to_hand, lambda _: trivial_grouping, lambda residual, _: function(residual)
        )
        return hands.compute_best_values(choice).astype(np.int8)

    def _is_dominant(self, class_index: int, other: int) -> bool:
        classes, filler_class = self.solver.classes, self.solver.filler_class
        if class_index == filler_class or not self._is_monotone:
            return False
        return other == filler_class or classes[other] in self._dominated[classes[class_index]]

    def add_to_hand(self, residual: ResidualGoal, class_index: int) -> ResidualGoal:
        return self.solver.apply_draw(residual, class_index, _OPENING_SEGMENT)

    def put_on_bottom(self, residual: ResidualGoal, class_index: int) -> ResidualGoal:
        return self.solver.apply_draw(residual, class_index, self._layout.rest)

    def _get_value_function(self, residual: ResidualGoal, drawn: int) -> ValueFunction:
        """Return the value function of `residual` when `drawn` more cards join the opening hand."""
        (_, size), *later_segments = self._layout.segments
        if draws := size - self._setup.hand + drawn:
            return self.solver.get_value_function(residual, ((_OPENING_SEGMENT, draws), *later_segments))
        return self.solver.get_value_function(
            self.solver.close_segments(residual, (_OPENING_SEGMENT,)), tuple(later_segments)
        )
