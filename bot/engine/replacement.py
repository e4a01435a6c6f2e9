"""Partial mulligans in which the replaced cards are shuffled back after their replacements are drawn.

The value then depends only on the final hand. For each subhand, sum the values of its completions from all
other cards. Inclusion–exclusion over its supersets (a Möbius transform) cancels the completions that draw a
replaced card, which evaluates every subset of cards to replace at once.
"""

from collections.abc import Callable
from math import comb, gcd

import numpy as np

from bot.engine.choices import HandArray, IntArray, ValueArray, deduplicate_rows
from bot.engine.cpu_limit import check_cpu_limit

_BATCH_SIZE = 4_000


class ReplacementSolver:
    """Evaluates every replacement choice of `hands`, which were dealt from `deck_size` cards.

    `evaluate_subhands` returns the expected value of each subhand when completed from all other cards.
    """

    def __init__(
        self, hands: HandArray, deck_size: int, evaluate_subhands: Callable[[HandArray], ValueArray]
    ) -> None:
        self._hand_count, self._hand_size = hands.shape
        self._unseen_count = deck_size - self._hand_size
        self._subhand_indexes: dict[int, IntArray] = {}
        """For each subhand size, maps [column, subhand] to the index of the subhand without that column."""
        totals = {}
        subhands = hands
        for size in range(self._hand_size, -1, -1):
            totals[size] = evaluate_subhands(subhands) * comb(deck_size - size, self._hand_size - size)
            if size:
                smaller = np.concatenate([np.delete(subhands, column, axis=1) for column in range(size)])
                unique_rows, inverse = deduplicate_rows(np.zeros(len(smaller), dtype=np.int64), smaller)
                self._subhand_indexes[size], subhands = inverse.reshape(size, -1), smaller[unique_rows]
        # Divided by their GCD, the totals nearly always fit in int64, which is much faster.
        self._common_factor = gcd(*np.concatenate(list(totals.values()))) or 1
        largest = max(total.max(initial=0) for total in totals.values()) // self._common_factor
        dtype = np.int64 if largest < 2**63 else np.object_
        self._totals = {size: (total // self._common_factor).astype(dtype) for size, total in totals.items()}

    def compute_best_values(self) -> ValueArray:
        """Return the value of each hand after the optimal replacement of one or more cards."""
        best = np.zeros(self._hand_count, dtype=object)
        kept_counts = np.array([columns.bit_count() for columns in range(1 << self._hand_size)])
        for start in range(0, self._hand_count, _BATCH_SIZE):
            rows = np.arange(start, min(start + _BATCH_SIZE, self._hand_count))
            totals = self._compute_subset_totals(rows)
            for size in range(self._hand_size):
                values = self._compute_means(totals[kept_counts == size].max(axis=0), self._hand_size - size)
                best[rows] = np.maximum(best[rows], values)
        return best

    def evaluate_first_hand(self) -> list[int]:
        """Return the values of the first hand, indexed by the bit mask of the columns replaced."""
        totals = self._compute_subset_totals(np.arange(1))[::-1]
        return [self._compute_means(total, columns.bit_count())[0] for columns, total in enumerate(totals)]

    def _compute_means(self, totals: IntArray, replaced_count: int) -> ValueArray:
        return np.asarray(
            totals.astype(object) * self._common_factor // comb(self._unseen_count, replaced_count)
        )

    def _compute_subset_totals(self, rows: IntArray) -> IntArray:
        """Return the value summed over all replacement draws, indexed by [mask of kept columns, row]."""
        check_cpu_limit()
        full_mask = (1 << self._hand_size) - 1
        subhands = {full_mask: rows}
        for kept in reversed(range(full_mask)):
            # All columns before `gap` are kept, so `gap` is also its column index in the larger subhand.
            gap = (~kept & kept + 1).bit_length() - 1
            subhands[kept] = self._subhand_indexes[kept.bit_count() + 1][gap, subhands[kept | 1 << gap]]
        totals = np.stack([self._totals[kept.bit_count()][subhands[kept]] for kept in range(full_mask + 1)])
        for column in range(self._hand_size):
            pairs = totals.reshape(-1, 2, len(rows) << column)
            pairs[:, 0] -= pairs[:, 1]
        return totals
