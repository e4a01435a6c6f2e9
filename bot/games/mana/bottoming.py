"""The best choice of lands to put on the bottom, made without knowing the draws."""

from collections.abc import Iterable, Sequence
from math import comb

import numpy as np
from numpy.typing import NDArray

from bot.engine.cpu_limit import check_cpu_limit
from bot.games.mana.automaton import ACCEPT, Automaton
from bot.games.mana.policy import Schedule

_MAX_EXACT_FLOAT = 2**53
_KEY_BITS = 62
_CELLS_PER_MULTISET = 20
"""The time to enumerate one multiset, in units of the time for one pair of a hand and a draw."""

Integers = NDArray[np.int64]


def solve_bottoming(
    automaton: Automaton,
    copies: Sequence[int],
    schedule: Schedule,
    cases: Iterable[tuple[int, int]],
    enough: int,
    max_cells: int,
) -> dict[tuple[int, int], tuple[int, int]]:
    """Count the deals that pay under the best choice, for each of `cases` that fits `max_cells`.

    A case is (lands in hand, lands bottomed). Its result sums, over the sets of lands in hand, the draws that
    pay, and those that pay with at least `enough` lands.
    """
    draws = schedule.earlier_draws + schedule.last_draws
    if not max_cells or comb(schedule.size - schedule.hand, draws) * max(1, draws) >= _MAX_EXACT_FLOAT:
        return {}
    counts = _count_multisets(copies, schedule.hand + draws)
    sizes = {
        (lands, bottomed): max(lands, draws, lands - bottomed + schedule.earlier_draws)
        for lands, bottomed in cases
    }
    solvable = [
        (lands, bottomed)
        for (lands, bottomed), size in sizes.items()
        if (counts[lands] + counts[lands - bottomed]) * (sum(counts[: draws + 1]) + counts[lands - bottomed])
        <= max_cells
        and sum(counts[: size + 1]) * _CELLS_PER_MULTISET <= max_cells
    ]
    max_size = max([sizes[case] for case in solvable], default=0)
    widths = [(2 * min(count, max_size)).bit_length() for count in copies]
    if not solvable or sum(widths) > _KEY_BITS:
        return {}
    solver = _BottomingSolver(automaton, copies, schedule, widths, max_size)
    return {case: solver.solve_case(*case, enough) for case in solvable}


def _count_multisets(copies: Sequence[int], max_size: int) -> list[int]:
    counts = [1] + [0] * max_size
    for count in copies:
        counts = [sum(counts[max(0, size - count) : size + 1]) for size in range(max_size + 1)]
    return counts


class _BottomingSolver:
    """Holds every multiset of up to `max_size` lands, as a sorted key with one bit field for each class."""

    def __init__(
        self,
        automaton: Automaton,
        copies: Sequence[int],
        schedule: Schedule,
        widths: list[int],
        max_size: int,
    ) -> None:
        self._schedule, self._land_count = schedule, sum(copies)
        present = [layer for layer, count in enumerate(copies) if count]
        keys, sizes = np.zeros(1, np.int64), np.zeros(1, np.int64)
        states = np.array([[automaton.start_states[layer] for layer in (*present, -1)]])
        reached = sorted(set(states[0].tolist()))
        for layer, count in enumerate(copies):
            check_cpu_limit()
            limit = min(count, max_size)
            rows = [automaton.get_successors(layer, state, limit)[: limit + 1] for state in reached]
            table = np.zeros((reached[-1] + 1, limit + 1), np.int32)
            table[reached] = rows
            reached = sorted(set().union(*rows))
            parents, added = np.nonzero(sizes[:, None] + np.arange(limit + 1) <= max_size)
            keys, sizes = (keys[parents] << widths[layer]) + added, sizes[parents] + added
            states = table.ravel().take(states[parents] * (limit + 1) + added[:, None])
        self._keys, self._sizes, self._accepts = keys, sizes, states == ACCEPT
        self._shifts = np.array([sum(widths[layer + 1 :]) for layer in present])
        self._masks = np.array([(1 << widths[layer]) - 1 for layer in present])
        self._copies = np.array([copies[layer] for layer in present])
        self._draw_count = schedule.earlier_draws + schedule.last_draws
        self._draws, self._draw_sizes = keys[sizes <= self._draw_count], sizes[sizes <= self._draw_count]
        self._drawn = self._unpack_keys(self._draws)
        columns = range(max_size + 1)
        self._binomials = np.array(
            [[comb(n, k) for k in columns] for n in range(max(copies) + 1)], np.float64
        )
        self._successes: dict[int, tuple[Integers, NDArray[np.float64]]] = {}
        self._subsets: dict[int, Integers] = {}
        self._ways: dict[int, NDArray[np.float64]] = {}

    def _unpack_keys(self, keys: Integers) -> Integers:
        return np.asarray(keys[:, None] >> self._shifts & self._masks)

    def solve_case(self, lands: int, bottomed: int, enough: int) -> tuple[int, int]:
        check_cpu_limit()
        kept_count, schedule = lands - bottomed, self._schedule
        hands, kept = self._keys[self._sizes == lands], self._keys[self._sizes == kept_count]
        if kept_count not in self._successes:
            self._successes[kept_count] = self._count_successes(kept)
        if lands not in self._ways:
            self._ways[lands] = self._count_draws(hands)
        groups, successes = self._successes[kept_count]
        spells_left = schedule.size - schedule.hand - (self._land_count - lands)
        spell_sets = np.array([comb(spells_left, self._draw_count - n) for n in range(self._draw_count + 1)])
        weighted = successes * spell_sets[self._draw_sizes]
        choices = np.packbits(groups[:, None] == np.arange(len(successes)), axis=1)
        for size in range(kept_count + 1, lands + 1):
            # A hand can keep whatever it could with any one land removed. The last row stands for no land.
            padded = np.vstack((choices, np.zeros_like(choices[:1])))
            choices = np.bitwise_or.reduce(padded.take(self._find_subsets(size), axis=0))
        is_choice = np.unpackbits(choices.T, axis=0, count=len(successes))
        values = (weighted @ self._ways[lands].T) * is_choice
        best = with_enough = values.max(axis=0)
        is_enough = self._draw_sizes + kept_count >= enough
        if weighted[:, ~is_enough].any():
            joint = (weighted * is_enough) @ self._ways[lands].T
            with_enough = (joint * is_choice * (values == best)).max(axis=0)
        hand_ways = self._binomials[self._copies, self._unpack_keys(hands)].prod(axis=1)
        weights = hand_ways.astype(np.int64).astype(object)
        total = int(weights @ best.astype(np.int64).astype(object))
        return total, total if with_enough is best else int(
            weights @ with_enough.astype(np.int64).astype(object)
        )

    def _find_subsets(self, size: int) -> Integers:
        """Return, by class and multiset of `size`, the index of the multiset with one fewer, or -1."""
        if size not in self._subsets:
            keys, smaller = self._keys[self._sizes == size], self._keys[self._sizes == size - 1]
            indexes = np.searchsorted(smaller, keys - (1 << self._shifts)[:, None])
            self._subsets[size] = np.where(self._unpack_keys(keys).T, indexes, -1)
        return self._subsets[size]

    def _count_successes(self, kept: Integers) -> tuple[Integers, NDArray[np.float64]]:
        """Group `kept`, and count by group and multiset of draws the choices of a last draw that pay."""
        is_earlier = self._draw_sizes <= self._schedule.earlier_draws
        earlier = self._draws[is_earlier]
        # A sum with more copies than the deck holds finds an arbitrary row, but no hand can draw it.
        rows = np.searchsorted(self._keys, kept[:, None] + earlier).clip(max=len(self._keys) - 1)
        is_possible = self._keys[rows] == kept[:, None] + earlier
        accepts = self._accepts[rows] & is_possible[:, :, None]
        indexes: dict[bytes, int] = {}
        groups = np.array([indexes.setdefault(row.tobytes(), len(indexes)) for row in accepts])
        accepts = accepts[np.unique(groups, return_index=True)[1]]
        if not self._schedule.last_draws:
            return groups, accepts[:, :, -1].astype(np.float64)
        successes = np.zeros((len(accepts), len(self._draws)))
        successes[:, is_earlier] = accepts[:, :, -1] * (self._draw_count - self._draw_sizes[is_earlier])
        for index, shift in enumerate(self._shifts):
            has_class = np.flatnonzero(self._drawn[:, index])
            others = np.searchsorted(earlier, self._draws[has_class] - (1 << shift))
            successes[:, has_class] += accepts[:, others, index] * self._drawn[has_class, index]
        return groups, successes

    def _count_draws(self, hands: Integers) -> NDArray[np.float64]:
        """Return the ways to draw each multiset of lands after each of `hands`."""
        middle = len(self._shifts) // 2
        low_mask = (1 << int(self._shifts[middle - 1])) - 1 if middle else -1
        halves = []
        # Far fewer halves of hands are distinct than whole hands.
        for mask, indexes in ((~low_mask, range(middle)), (low_mask, range(middle, len(self._shifts)))):
            distinct, inverse = np.unique(hands & mask, return_inverse=True)
            left = self._copies - self._unpack_keys(distinct)
            ways = np.ones((len(distinct), len(self._draws)))
            for index in indexes:
                ways *= self._binomials[:, self._drawn[:, index]][left[:, index]]
            halves.append(ways[inverse])
        halves[0] *= halves[1]
        return halves[0]
