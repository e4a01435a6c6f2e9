"""Batches of shuffles, stratified by a learned score of their top cards (two-phase sampling).

Each batch sorts a pool of fair shuffles by score and takes a random one from each of BATCH_SIZE equal strata.
Every shuffle of the pool is equally likely to be taken, so the score affects the variance and never the mean.
"""

from collections.abc import Sequence
from math import ceil, comb

import numpy as np
from numpy.typing import NDArray

from bot.games.play.model import Model
from bot.games.play.sample import BATCH_SIZE, POOL_FACTOR
from bot.games.rules import BasicRule

_FIT_GAME_COUNTS = (200, 600, 1500)
"""The score is fitted again after so many games."""
_NEWTON_STEP_COUNT = 5
_RIDGE_PENALTY = 2.0
_WEIGHT_SCALE = 64
"""Weights are rounded to integers, so that scores do not depend on the order of floating-point operations."""
_EXTRA_CARD_COUNT = 6
"""The cards below the ordinary draws that the score reads, since effects may draw them."""
_MAXIMUM_PREFIX_LENGTH = 30
_MAXIMUM_THRESHOLD = 6
_MINIMUM_BASIC_PROBABILITY = 0.2


class StratifiedShuffler:
    def __init__(
        self, model: Model, decks: Sequence[Sequence[int]], groups: Sequence[int], seed: int
    ) -> None:
        """`decks` list the class at each position. The score reads the first deck's cards in `groups`."""
        self._random = np.random.RandomState(seed)
        self._size, self._hand_size = max(map(len, decks)), model.deal.hand
        cards = [*decks[0], *[0] * (self._size - len(decks[0]))]
        moments = [model.phases[model.setup_phase + 1 :][:1], model.phases[-1:]]
        windows = [phase.seen for phases in moments for phase in phases]
        limit = min(self._size, _MAXIMUM_PREFIX_LENGTH)
        self._windows = sorted({min(limit, w) for w in (*windows, windows[-1] + _EXTRA_CARD_COUNT)})
        members = sorted({tuple(mask >> offset & 1 for offset in cards) for mask in groups})
        self._members = np.array(members, np.float32).reshape(-1, self._size).T
        """For each position and group, 1 if that card is in the group."""
        # A feature is a group's count reaching a threshold that is not far above its mean.
        features = [
            (index, threshold)
            for index, member in enumerate(members)
            for threshold in range(1, _MAXIMUM_THRESHOLD + 1)
            if threshold <= min(sum(member), 1 + 2 * sum(member) * windows[-1] / self._size)
        ]
        self._feature_groups, self._thresholds = np.array(features, np.int16).reshape(-1, 2).T
        self._weights = np.zeros(len(features) * len(self._windows), np.float32)
        self._history: list[NDArray[np.float32]] = []
        self._results: list[bool] = []

        # Hands with no Basic are redrawn, so the pool omits them where that is the same for every deck.
        starters = {tuple(model.starter_mask >> offset & 1 for offset in deck) for deck in decks}
        self._starters: NDArray[np.bool_] | None = None
        self._pool_size = BATCH_SIZE * POOL_FACTOR
        if model.deal.basic_rule is BasicRule.REDRAW and len(starters) == 1 and self._hand_size <= limit:
            (is_starter,) = starters
            miss_count = comb(self._size - sum(is_starter), self._hand_size)
            probability = 1 - miss_count / comb(self._size, self._hand_size)
            if probability >= _MINIMUM_BASIC_PROBABILITY:
                self._starters = np.array(is_starter, np.bool_)
                self._pool_size = ceil(self._pool_size / probability)

    def deal_batch(self) -> list[list[int]]:
        """Return BATCH_SIZE permutations of the positions, in order of score. The top card is the last."""
        pool = np.tile(np.arange(self._size, dtype=np.int16), (self._pool_size, 1))
        length = self._windows[-1]
        self._shuffle_prefixes(pool, length)
        if self._starters is not None:
            pool = pool[self._starters[pool[:, : self._hand_size]].any(axis=1)]
        features = self._compute_features(pool)
        ranking = np.argsort(features @ self._weights, kind="stable")
        quantiles = (np.arange(BATCH_SIZE) + self._random.random_sample(BATCH_SIZE)) / BATCH_SIZE
        rows = ranking[(quantiles * len(pool)).astype(np.intp)]
        if len(self._results) < _FIT_GAME_COUNTS[-1]:
            self._history.append(features[rows])
        batch = pool[rows]
        tail_order = self._random.random_sample((BATCH_SIZE, self._size - length)).argsort(axis=1)
        batch[:, length:] = np.take_along_axis(batch[:, length:], tail_order, axis=1)
        orders: list[list[int]] = batch[:, ::-1].tolist()
        return orders

    def record_results(self, results: Sequence[bool]) -> None:
        """Learn from the first deck's `results` in the latest batch."""
        self._results += results
        if len(self._results) in _FIT_GAME_COUNTS:
            weights = _fit_logistic_regression(np.vstack(self._history), self._results)
            self._weights = np.rint(weights * _WEIGHT_SCALE).astype(np.float32)

    def _shuffle_prefixes(self, pool: NDArray[np.int16], length: int) -> None:
        """Run the first `length` steps of a Fisher-Yates shuffle on each row of `pool`."""
        flat, starts = pool.reshape(-1), np.arange(len(pool)) * self._size
        for column, uniforms in enumerate(self._random.random_sample((length, len(pool)))):
            indexes = starts + column + (uniforms * (self._size - column)).astype(np.intp)
            chosen = flat[indexes]
            flat[indexes] = pool[:, column]
            pool[:, column] = chosen

    def _compute_features(self, pool: NDArray[np.int16]) -> NDArray[np.float32]:
        is_seen = np.zeros(pool.shape, np.float32)
        blocks = []
        for window in self._windows:
            np.put_along_axis(is_seen, pool[:, :window], 1, axis=1)
            counts = (is_seen @ self._members).astype(np.int16)
            blocks.append(counts[:, self._feature_groups] >= self._thresholds)
        return np.hstack(blocks).astype(np.float32)


def _fit_logistic_regression(features: NDArray[np.float32], results: Sequence[bool]) -> NDArray[np.float64]:
    """Return the weights of `features`, by Newton's method with a ridge penalty."""
    centered = features - features.mean(axis=0, dtype=np.float64)
    design = np.hstack([centered, np.ones((len(features), 1))])
    weights, targets = np.zeros(design.shape[1]), np.array(results, np.float64)
    for _ in range(_NEWTON_STEP_COUNT):
        predictions = (1 + np.tanh(design @ weights / 2)) / 2
        hessian = (design.T * (predictions * (1 - predictions))) @ design + _RIDGE_PENALTY * np.eye(
            len(weights)
        )
        weights += np.linalg.solve(hessian, design.T @ (targets - predictions) - _RIDGE_PENALTY * weights)
    return weights[:-1]
