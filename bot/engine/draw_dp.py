"""Memoized card-by-card recursion: the chance nodes of the expectimax search over player choices.

Before a deck is used as a cache key, the classes that the residual no longer distinguishes are merged, so
that equivalent states share one entry. Probabilities are integer numerators over `DrawSolver.denominator`.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from math import factorial, lcm
from typing import TypeAlias

from bot.engine.bits import list_set_bits
from bot.engine.class_dp import ClassSolver
from bot.engine.cpu_limit import WORK_LIMIT_MESSAGE, check_cpu_limit
from bot.engine.layout import Segments
from bot.engine.multiset import Grouping, get_multiset_size, list_multiplicities, make_singleton
from bot.engine.polynomial import has_small_polynomials
from bot.engine.residual import FAILED, MET, ResidualGoal
from bot.engine.residual_table import ResidualTable, Step
from bot.errors import WorkLimitError

ValueFunction: TypeAlias = Callable[[int, int], int]
"""The probability numerator of one state, given the multisets of unseen and of known cards in the deck."""

# The recursion shares states, so it is faster than the class DP except in a final segment longer than this.
_MAX_SINGLE_DRAWS = 10

MAX_DRAW_DEPTH = 150
"""Each draw adds several stack frames, so Python's recursion limit bounds the number of draws."""


def memoize_value_function(grouping: Grouping, compute_value: ValueFunction) -> ValueFunction:
    """Return `compute_value`, memoized on its arguments after merging them by `grouping`."""
    values: dict[object, int] = {}
    merge_classes = grouping.merge_classes

    def get_value(multiset: int, known: int) -> int:
        multiset = merge_classes(multiset)
        key = (multiset, known := merge_classes(known)) if known else multiset
        if (value := values.get(key)) is None:
            check_cpu_limit()
            value = values[key] = compute_value(multiset, known)
        return value

    return get_value


class DrawSolver:
    """Builds value functions for decks of up to `deck_size` cards, of which at most `depth` are removed.

    With `has_few_states`, memoization gains little, so each state is evaluated by the class DP.
    """

    def __init__(
        self,
        table: ResidualTable,
        classes: list[int],
        deck_size: int,
        depth: int,
        *,
        has_few_states: bool = False,
    ) -> None:
        self._has_few_states = has_few_states
        self.table = table
        self.layout = table.layout
        self.classes = [*classes, self.layout.all_cards & ~sum(classes)]
        self.filler_class = len(classes)
        self._deck_size = deck_size
        # A path divides by at most three runs of consecutive multiset sizes: cards can be shuffled back, and
        # banishing makes the deck smaller than the unseen multiset. This is a multiple of any such product.
        self.denominator = (factorial(min(depth, deck_size)) * lcm(*range(1, deck_size + 1))) ** 3
        self._cards = [list_set_bits(cards) for cards in self.classes]
        self._class_by_first_card = {cards & -cards: class_index for class_index, cards in enumerate(classes)}
        self._singletons = [make_singleton(class_index) for class_index in range(len(self.classes))]
        self._first_cards = sum(self._class_by_first_card)
        self._steps: dict[int, list[Step]] = {}
        self._groupings: dict[tuple[ResidualGoal, tuple[int, ...]], Grouping] = {}
        self._groupings_by_partition: dict[frozenset[int], Grouping] = {}
        self.get_value_function = cache(self._build_value_function)

    def pack_deck(self, copies: Sequence[int]) -> int:
        """Return the multiset of classes for the deck with `copies` of each card."""
        return sum(
            copies[card] * make_singleton(class_index)
            for class_index, cards in enumerate(self._cards)
            for card in cards
        )

    def compute_mean(self, numerator_sum: int, outcome_count: int) -> int:
        """Return `numerator_sum / outcome_count`, which must be an integer."""
        mean, remainder = divmod(numerator_sum, outcome_count)
        if remainder:
            raise ArithmeticError(f"{numerator_sum=} is not a multiple of {outcome_count=}")
        return mean

    def get_draw_steps(self, segment: int) -> list[Step]:
        """Return, for each class, the step that deals one of its cards to `segment`."""
        if segment not in self._steps:
            cells = [self.layout.get_cells(cards & -cards, segment) for cards in self.classes]
            self._steps[segment] = [self.table.get_step(((cell, 1),)) for cell in cells]
        return self._steps[segment]

    def apply_draw(self, residual: ResidualGoal, class_index: int, segment: int) -> ResidualGoal:
        return self.table.apply_step(residual, self.get_draw_steps(segment)[class_index])

    def apply_draws(self, residual: ResidualGoal, multiset: int, segment: int) -> ResidualGoal:
        for class_index, count in list_multiplicities(multiset):
            for _ in range(count):
                residual = self.apply_draw(residual, class_index, segment)
        return residual

    def close_segments(
        self, residual: ResidualGoal, segments: Iterable[int], cards: int = -1
    ) -> ResidualGoal:
        """Return `residual` given that no more of `cards` are dealt to `segments`."""
        cards &= self.layout.all_cards
        closed = sum(self.layout.get_cells(cards, segment) for segment in segments)
        return self.table.apply_step(residual, self.table.get_step(closed=closed))

    def get_grouping(self, residual: ResidualGoal, distinguished: tuple[int, ...] = ()) -> Grouping:
        """Return the grouping of classes that neither `residual` nor a `distinguished` mask separates."""
        if (grouping := self._groupings.get((residual, distinguished))) is None:
            check_cpu_limit()
            partition = frozenset(
                [cards & self._first_cards for cards in self.table.partition_cards(residual, distinguished)]
            )
            grouping = self._groupings_by_partition.get(partition) or self._groupings_by_partition.setdefault(
                partition, self._build_grouping(partition)
            )
            self._groupings[residual, distinguished] = grouping
        return grouping

    def _build_grouping(self, partition: frozenset[int]) -> Grouping:
        representatives = [self.filler_class] * len(self.classes)
        for cards in partition:
            class_indexes = [self._class_by_first_card[1 << card] for card in list_set_bits(cards)]
            for class_index in class_indexes:
                representatives[class_index] = class_indexes[0]
        return Grouping(representatives)

    def get_terminal_value_function(self, residual: ResidualGoal) -> ValueFunction | None:
        """Return the constant value function of `residual` if it is MET or FAILED, else None."""
        if residual not in (MET, FAILED):
            return None
        value = self.denominator if residual else 0
        return lambda _multiset, _known: value

    def build_draw_expectation(self, get_successor: Callable[[int], ValueFunction]) -> ValueFunction:
        """Return the expectation over one draw. `get_successor` maps the class drawn to a value function."""
        value_functions: dict[int, ValueFunction] = {}
        singletons = self._singletons

        def compute_value(multiset: int, known: int) -> int:
            total = 0
            for class_index, count in list_multiplicities(multiset):
                successor = value_functions.get(class_index) or value_functions.setdefault(
                    class_index, get_successor(class_index)
                )
                total += count * successor(multiset - singletons[class_index], known)
            return self.compute_mean(total, get_multiset_size(multiset))

        return compute_value

    def _build_value_function(self, residual: ResidualGoal, segments: Segments) -> ValueFunction:
        """Return the value function of `residual` when `segments` are dealt with no further choices.

        Every other segment except the undealt rest must be closed.
        """
        draw_count = sum(size for _, size in segments)
        if (pruned := self.table.prune_infeasible(residual, draw_count)) != residual:
            return self.get_value_function(pruned, segments)
        exceeds_depth = draw_count > MAX_DRAW_DEPTH
        is_long_final_segment = len(segments) < 2 and (
            self.layout.counts_deck or draw_count > _MAX_SINGLE_DRAWS
        )
        use_class_dp = is_long_final_segment or (
            (exceeds_depth or self._has_few_states) and has_small_polynomials(segments)
        )
        if exceeds_depth and not use_class_dp:
            raise WorkLimitError(WORK_LIMIT_MESSAGE)
        build_function = self._build_class_evaluator if use_class_dp else self._build_card_recursion
        return self.get_terminal_value_function(residual) or memoize_value_function(
            self.get_grouping(residual), build_function(residual, segments)
        )

    def _build_card_recursion(self, residual: ResidualGoal, segments: Segments) -> ValueFunction:
        (segment, size), later_segments = segments[0], segments[1:]

        def get_successor(class_index: int) -> ValueFunction:
            reduced = self.apply_draw(residual, class_index, segment)
            if size > 1:
                return self.get_value_function(reduced, ((segment, size - 1), *later_segments))
            return self.get_value_function(self.close_segments(reduced, (segment,)), later_segments)

        return self.build_draw_expectation(get_successor)

    def _build_class_evaluator(self, residual: ResidualGoal, segments: Segments) -> ValueFunction:
        class_solver = ClassSolver(self.table, residual, segments, self._deck_size)

        def compute_value(multiset: int, _: int) -> int:
            # The extra last index holds the filler class, which may have no card in the deck.
            copies = [0] * (self.layout.kinds + 1)
            for class_index, count in list_multiplicities(multiset):
                copies[-1 if class_index == self.filler_class else self._cards[class_index][0]] = count
            success_count, deal_count = class_solver.count_deals(copies)
            return self.compute_mean(success_count * self.denominator, deal_count)

        return compute_value
