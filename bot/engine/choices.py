"""Vectorized search for the optimal cards to keep and to discard, over many hands."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from bot.engine.cpu_limit import WORK_LIMIT_MESSAGE, check_cpu_limit
from bot.engine.multiset import Grouping, make_singleton
from bot.errors import WorkLimitError

State = TypeVar("State", bound=Hashable)
IntArray: TypeAlias = NDArray[np.int64]
HandArray: TypeAlias = NDArray[np.int16]
"""One hand per row, as class indexes in ascending order."""
ValueArray: TypeAlias = NDArray[np.object_]
"""One probability numerator per hand. The elements are Python integers, since they exceed 64 bits."""

_BATCH_SIZE = 40_000


@dataclass(frozen=True)
class Choice(Generic[State]):
    """A decision problem: which cards of a hand to keep and which to discard."""

    start: State
    keep: Callable[[State, int], State | None]
    """Maps (state, class index) to the state after keeping that card, or None to prune the branch."""
    get_grouping: Callable[[State], Grouping]
    evaluate: Callable[[State, int], int]
    """Maps a final state and the whole hand, as a multiset merged by the state's grouping, to its value."""
    discard: Callable[[State, int], State] = lambda state, _: state
    discard_count: int = 0
    """The exact number of cards to discard."""
    is_monotone: bool = False
    """Whether the state of the whole hand is an upper bound on the value of every choice."""
    dominates: Callable[[int, int], bool] = lambda _class_index, _other: False
    """Whether keeping a card of the first class is always at least as good as keeping one of the second."""


class _Branch(NamedTuple):
    """The states that the hands in `rows` reach by discarding the columns flagged in `discarded`."""

    rows: IntArray
    states: IntArray
    discarded: tuple[bool, ...]


class ChoiceSearch(Generic[State]):
    """Interns the states of a `Choice`, so that its callbacks run once per state instead of once per hand."""

    _UNKNOWN, _PRUNED = -2, -1

    def __init__(self, choice: Choice[State], class_indexes: list[int]) -> None:
        self._choice = choice
        self._class_indexes = class_indexes
        self._dominance = np.array(
            [
                [class_index == other or choice.dominates(class_index, other) for other in class_indexes]
                for class_index in class_indexes
            ]
        )
        self._states = [choice.start]
        self._state_ids = {choice.start: 0}
        self._transitions = np.full((2, 64 * len(class_indexes)), self._UNKNOWN, dtype=np.int64)
        """The next state ID after keeping (row 0) or discarding (row 1), indexed by state ID and class."""

    def compute_best_values(self, hands: HandArray) -> ValueArray:
        """Return the optimal value of each row of `hands`, or 0 where every branch is pruned."""
        best = np.zeros(len(hands), dtype=object)
        for start in range(0, len(hands), _BATCH_SIZE):
            best[start : start + _BATCH_SIZE] = self._compute_batch(hands[start : start + _BATCH_SIZE])
        return best

    def _compute_batch(self, hands: HandArray) -> ValueArray:
        choice = self._choice
        root = _Branch(np.arange(len(hands)), np.zeros(len(hands), dtype=np.int64), ())
        branches = list(self._iter_branches(hands, root, choice.discard_count))
        if choice.is_monotone and choice.discard_count:
            # If a branch reaches the state of the whole hand, it is optimal and the others are skipped.
            (whole_hand,) = self._iter_branches(hands, root, 0)
            lossless = np.zeros(len(hands), dtype=bool)
            for rows, states, _ in branches:
                lossless[rows] |= states == whole_hand.states[rows]
            branches = [
                _filter_branch(whole_hand, lossless),
                *(_filter_branch(other, ~lossless[other.rows]) for other in branches),
            ]
        best = np.zeros(len(hands), dtype=object)
        if not branches:
            return best
        values = self._evaluate_branches(hands, branches)
        for rows, _, _ in branches:
            best[rows] = np.maximum(best[rows], values[: len(rows)])
            values = values[len(rows) :]
        return best

    def _iter_branches(self, hands: HandArray, branch: _Branch, discard_count: int) -> Iterator[_Branch]:
        """Yield each completion of `branch` that discards `discard_count` cards in total."""
        column, discarded_count = len(branch.discarded), sum(branch.discarded)
        if column == hands.shape[1]:
            yield branch
            return
        if not len(branch.rows):
            return
        check_cpu_limit()
        if discarded_count + hands.shape[1] - column > discard_count:
            # Prune hands in which an earlier discard dominates this card: the swapped branch is searched too.
            undominated = branch
            for discarded_column in np.flatnonzero(branch.discarded):
                rows = undominated.rows
                undominated = _filter_branch(
                    undominated, ~self._dominance[hands[rows, discarded_column], hands[rows, column]]
                )
            yield from self._iter_branches(
                hands, self._extend_branch(hands, undominated, discard=False), discard_count
            )
        if discarded_count < discard_count:
            yield from self._iter_branches(
                hands, self._extend_branch(hands, branch, discard=True), discard_count
            )

    def _extend_branch(self, hands: HandArray, branch: _Branch, *, discard: bool) -> _Branch:
        """Return `branch` extended by keeping or discarding the next column of each hand."""
        class_count = len(self._class_indexes)
        if (shortfall := len(self._states) * class_count - self._transitions.shape[1]) > 0:
            padding = np.full((2, shortfall + self._transitions.shape[1]), self._UNKNOWN)
            self._transitions = np.hstack((self._transitions, padding))
        table = self._transitions[int(discard)]
        keys = branch.states * class_count + hands[branch.rows, len(branch.discarded)]
        if (new_keys := keys[table[keys] == self._UNKNOWN]).size:
            new_keys = np.flatnonzero(np.bincount(new_keys))
            transition = self._choice.discard if discard else self._choice.keep
            table[new_keys] = [
                self._register_state(
                    transition(self._states[key // class_count], self._class_indexes[key % class_count])
                )
                for key in new_keys.tolist()
            ]
        extended = _Branch(branch.rows, table[keys], (*branch.discarded, discard))
        return _filter_branch(extended, extended.states != self._PRUNED)

    def _register_state(self, state: State | None) -> int:
        if state is None:
            return self._PRUNED
        if (state_id := self._state_ids.get(state)) is None:
            check_cpu_limit()
            state_id = self._state_ids[state] = len(self._states)
            self._states.append(state)
        return state_id

    def _evaluate_branches(self, hands: HandArray, branches: list[_Branch]) -> ValueArray:
        """Return the concatenated values of `branches`, evaluating each (state, merged hand) only once."""
        choice = self._choice
        states = np.concatenate([branch.states for branch in branches])
        representatives = np.zeros((len(self._states), len(self._class_indexes)), dtype=np.int16)
        for state_id in np.flatnonzero(np.bincount(states)).tolist():
            mapping = choice.get_grouping(self._states[state_id]).representatives
            representatives[state_id] = [mapping[class_index] for class_index in self._class_indexes]
        rows = np.concatenate([branch.rows for branch in branches])
        merged = np.sort(representatives[states[:, None], hands[rows]], axis=1)
        unique_rows, inverse = deduplicate_rows(states, merged)
        singletons = np.array(
            [make_singleton(class_index) for class_index in range(int(representatives.max(initial=0)) + 1)],
            dtype=object,
        )
        multisets = singletons[merged[unique_rows]].sum(axis=1).tolist()
        arguments = zip(states[unique_rows].tolist(), multisets, strict=True)
        values = [choice.evaluate(self._states[state_id], multiset) for state_id, multiset in arguments]
        return np.array(values, dtype=object)[inverse]


def _filter_branch(branch: _Branch, selection: NDArray[np.bool_]) -> _Branch:
    return _Branch(branch.rows[selection], branch.states[selection], branch.discarded)


def deduplicate_rows(keys: IntArray, hands: HandArray) -> tuple[IntArray, IntArray]:
    """Return a row index for each distinct (key, hand) pair, and the inverse indexes, as `np.unique` does."""
    base = int(hands.max(initial=0)) + 1
    if (int(keys.max(initial=0)) + 1) * base ** hands.shape[1] >= 2**63:
        raise WorkLimitError(WORK_LIMIT_MESSAGE)
    for column in hands.T:
        keys = keys * base + column
    return np.unique(keys, return_index=True, return_inverse=True)[1:]
