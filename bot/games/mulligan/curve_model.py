"""Optimal mana spent in a simplified game: colourless untapped lands, and draws with replacement.

The simulation uses these values to choose plays, bottoms and later mulligans, and as a control variate.
A state is an integer with one counter for each card class in hand, and one for the mana in play.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations_with_replacement, product
from math import comb, inf, prod

import numpy as np
from numpy.typing import NDArray

from bot.engine.cpu_limit import check_cpu_limit

TURN_COUNT = 5
LAND_CLASS, UNUSED_CLASS = 0, TURN_COUNT + 1
"""The classes between these are mana values. UNUSED_CLASS is any card that the model never casts."""
CLASSES = range(UNUSED_CLASS + 1)

_COUNTER_BITS = 8
_COUNTER_MASK = (1 << _COUNTER_BITS) - 1
CLASS_UNITS = tuple(1 << _COUNTER_BITS * card_class for card_class in CLASSES)
MANA_UNIT = 1 << _COUNTER_BITS * len(CLASSES)

_MAX_COUNTS = (5, 9, 6, 3, 2, 1)
"""By class, the count at which a counter saturates."""
_MAX_MANA = 6

Table = NDArray[np.float32]


class CurveModel:
    """The values for a deck with `class_counts` cards of each class. Every hand gains `commander_state`."""

    def __init__(
        self, class_counts: Sequence[int], commander_state: int, *, draws_on_first_turn: bool
    ) -> None:
        self._class_counts, self._commander_state = class_counts, commander_state
        shape = (_MAX_MANA + 1, *(count + 1 for count in _MAX_COUNTS))
        before_draw: Table = np.zeros(shape, np.float32)
        self._tables = {(TURN_COUNT + 1, False): before_draw}
        for turn in range(TURN_COUNT, 0, -1):
            check_cpu_limit()
            after_draw = _apply_land_drop(_apply_best_casts(before_draw))
            before_draw = self._apply_draw(after_draw) if turn > 1 or draws_on_first_turn else after_draw
            self._tables |= {(turn, True): after_draw, (turn, False): before_draw}
        self.get_value = cache(self._read_value)
        self.get_bottomed_value = cache(self._compute_bottomed_value)

    def _read_value(self, turn: int, has_drawn: bool, state: int) -> float:
        """Return the expected mana spent from `turn` on, starting in `state` before the land drop."""
        counts = map(min, state.to_bytes(len(CLASSES) + 1, "little"), _MAX_COUNTS)
        return self._tables[turn, has_drawn].item(min(state // MANA_UNIT, _MAX_MANA), *counts)

    def get_opening_value(self, state: int) -> float:
        return self.get_value(1, False, state + self._commander_state)

    def _compute_bottomed_value(self, state: int, bottomed_count: int) -> float:
        """Return the value of the opening hand `state` without its worst `bottomed_count` cards."""
        if not bottomed_count:
            return self.get_opening_value(state)
        return max(
            self.get_bottomed_value(state - unit, bottomed_count - 1)
            for unit in CLASS_UNITS
            if state & unit * _COUNTER_MASK
        )

    def compute_hand_means(
        self, hand_size: int, bottomed_counts: Sequence[int], charge: float
    ) -> list[float]:
        """Return the mean score of each successive hand, given the option to take the next, and then -inf.

        The score is the value less `charge` for each card bottomed.
        """
        hands = list(self._iter_hands(hand_size))
        means = [-inf]
        for count in reversed(bottomed_counts):
            check_cpu_limit()
            scores = ((self.get_bottomed_value(state, count) - charge * count, p) for state, p in hands)
            means.insert(0, sum(probability * max(score, means[0]) for score, probability in scores))
        return means

    def _iter_hands(self, hand_size: int) -> Iterator[tuple[int, float]]:
        """Yield each possible opening state with its probability."""
        hand_count = comb(sum(self._class_counts), hand_size)
        for units in combinations_with_replacement(CLASS_UNITS, hand_size):
            state = sum(units)
            if ways := prod(map(comb, self._class_counts, state.to_bytes(len(CLASSES), "little"))):
                yield state, ways / hand_count

    def _apply_draw(self, values: Table) -> Table:
        *counts, unused_count = self._class_counts
        total = values * np.float32(unused_count)
        for card_class, count in enumerate(counts):
            successors = np.arange(1, _MAX_COUNTS[card_class] + 2)
            total += values.take(successors, axis=1 + card_class, mode="clip") * np.float32(count)
        return total / np.float32(sum(self._class_counts))


def _apply_best_casts(values: Table) -> Table:
    """Return the maximum, over the affordable sets of spells, of their cost plus the remaining `values`."""
    best = values.copy()
    mana_values = range(1, TURN_COUNT + 1)
    for counts in product(*(range(min(_MAX_MANA // each, _MAX_COUNTS[each]) + 1) for each in mana_values)):
        cost = sum(count * each for count, each in zip(counts, mana_values, strict=True))
        if 0 < cost <= _MAX_MANA:
            target = best[cost:, :, *(slice(count, None) for count in counts)]
            remaining = values[cost:, :, *(slice(-count or None) for count in counts)]
            np.maximum(target, remaining + np.float32(cost), out=target)
    return best


def _apply_land_drop(values: Table) -> Table:
    """Return `values` for the states before the land drop, in which a land in hand is always played."""
    result = values.copy()
    result[:-1, 1:] = values[1:, :-1]
    return result
