"""The results of simulated games, and their 95% margins."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from math import sqrt

_Z_95 = 1.96
_MINIMUM_GAME_COUNT = 1_000
BATCH_SIZE = 100
"""The games of a batch are stratified together."""
POOL_FACTOR = 12
"""The number of shuffles in a batch's pool, for each that is played."""


class Sample:
    def __init__(self) -> None:
        self.game_count = 0
        self._successes = 0
        """Bit i is set if game i met the goal."""
        self._change_count = 0
        """The pairs of games in adjacent strata that have different results."""

    @property
    def probability(self) -> Fraction:
        return Fraction(self._successes.bit_count(), self.game_count)

    def add_batch(self, results: Sequence[bool]) -> None:
        """Add the BATCH_SIZE `results`, which are in the order of their strata."""
        self._successes |= sum(is_met << index for index, is_met in enumerate(results)) << self.game_count
        self.game_count += len(results)
        self._change_count += sum(first != second for first, second in pairwise(results))

    def is_precise(self, margin: float) -> bool:
        return self.game_count >= _MINIMUM_GAME_COUNT and self.compute_margin() <= margin

    def compute_margin(self) -> float:
        # Agresti-Coull, which is not 0 when every game has one result.
        proportion = (self._successes.bit_count() + 2) / (self.game_count + 4)
        variance = proportion * (1 - proportion)
        if self.game_count >= _MINIMUM_GAME_COUNT and 0.02 < proportion < 0.98:
            # Successive differences estimate the variance within strata. The pool's size bounds the rest.
            pair_count = self.game_count - self.game_count // BATCH_SIZE
            within = min(variance, (self._change_count + 4) / (2 * pair_count))
            variance = within + (variance - within) / POOL_FACTOR
        return _Z_95 * sqrt(variance / (self.game_count + 4))

    def compute_difference_margin(self, other: "Sample") -> float:
        """Return the Bonett-Price margin of the difference from `other`, a sample of the same shuffles."""
        count = self.game_count + 2
        gains = ((self._successes & ~other._successes).bit_count() + 1) / count
        losses = ((other._successes & ~self._successes).bit_count() + 1) / count
        return _Z_95 * sqrt((gains + losses - (gains - losses) ** 2) / count)
