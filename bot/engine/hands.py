"""Enumeration of all hands as multisets of classes, with their multivariate hypergeometric weights."""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from fractions import Fraction
from math import comb

import numpy as np
from numpy.typing import NDArray

from bot.engine.choices import Choice, ChoiceSearch, IntArray, State, ValueArray
from bot.engine.cpu_limit import WORK_LIMIT_MESSAGE
from bot.engine.multiset import Grouping, get_multiset_size, list_multiplicities, make_singleton
from bot.errors import WorkLimitError

# Bounds memory use. More hands than this would also exceed the CPU limit.
_MAX_HANDS = 1_500_000


class HandEnumeration:
    """Every hand of `size` cards from `multiset`: a sorted row of `cards`, dealt in `weights[row]` ways."""

    def __init__(self, multiset: int, size: int) -> None:
        self.class_indexes = [class_index for class_index, _ in list_multiplicities(multiset)]
        copies = np.array([count for _, count in list_multiplicities(multiset)], dtype=np.int64)
        self.cards = np.zeros((1, 0), dtype=np.int16)
        """Indexes into `class_indexes`."""
        self.weights: IntArray = np.ones(1, dtype=np.int64)
        # Extend all hands by one card per iteration. Each ends in `run_length` copies of `last_class`.
        last_class = run_length = np.zeros(1, dtype=np.int64)
        for _ in range(size):
            min_class = last_class + (run_length == copies[last_class])
            child_counts = len(copies) - min_class
            if child_counts.sum() > _MAX_HANDS:
                raise WorkLimitError(WORK_LIMIT_MESSAGE)
            parents = np.repeat(np.arange(len(last_class)), child_counts)
            card = np.arange(len(parents)) - (np.cumsum(child_counts) - child_counts - min_class)[parents]
            run_length = np.where(card == last_class[parents], run_length[parents], 0) + 1
            self.weights = self.weights[parents] * (copies[card] - run_length + 1) // run_length
            self.cards = np.column_stack((self.cards[parents], card.astype(np.int16)))
            last_class = card
        self.deal_count = comb(get_multiset_size(multiset), size)

    def compute_weighted_sum(self, values: ValueArray) -> int:
        """Return the dot product of `values` and the hands' weights."""
        return int(values @ self.weights)

    def compute_probability(self, selection: NDArray[np.bool_]) -> Fraction:
        """Return the total probability of the hands in `selection`."""
        return Fraction(int(self.weights[selection].sum()), self.deal_count)

    def compute_best_values(self, choice: Choice[State]) -> ValueArray:
        """Return the optimal value of each hand under `choice`."""
        return ChoiceSearch(choice, self.class_indexes).compute_best_values(self.cards)

    def sum_best_picks(self, groupings: Mapping[int, Grouping], evaluate: Callable[[int, int], int]) -> int:
        """Return the weighted sum, over all hands, of the value of the best single card to keep.

        `evaluate` takes the class kept and the whole hand, merged by that class's entry in `groupings`.
        """
        base = self.cards.shape[1] + 1
        representatives = [
            [groupings[pick].representatives[class_index] for class_index in self.class_indexes]
            for pick in self.class_indexes
        ]
        groups = [sorted(set(row)) for row in representatives]
        key_range = base ** max(map(len, groups))
        if key_range * len(groups) >= 2**63:
            raise WorkLimitError(WORK_LIMIT_MESSAGE)
        # The key of a (hand, pick) pair has one digit per group: the hand's card count in that group.
        digits = np.array(
            [
                [base ** groups[pick].index(representative) for representative in row]
                for pick, row in enumerate(representatives)
            ]
        )
        keys_by_pick = sum((digits.T[column] for column in self.cards.T), np.arange(len(groups)) * key_range)
        keys = np.take_along_axis(keys_by_pick, self.cards, axis=1)
        unique_keys = np.unique(keys)
        values = []
        for key in unique_keys.tolist():
            pick, encoded_hand = divmod(key, key_range)
            hand = sum(
                encoded_hand // base**digit % base * make_singleton(representative)
                for digit, representative in enumerate(groups[pick])
            )
            values.append(evaluate(self.class_indexes[pick], hand))
        sorted_values = sorted(set(values))
        ranks = np.array([bisect_left(sorted_values, value) for value in values])
        weights = np.zeros(len(sorted_values), dtype=np.int64)
        np.add.at(weights, ranks[np.searchsorted(unique_keys, keys.T)].max(axis=0), self.weights)
        return sum(value * count for value, count in zip(sorted_values, weights.tolist(), strict=True))
