"""The number of sources of one colour that a cost needs, by Frank Karsten's rule."""

from bisect import bisect_left
from fractions import Fraction
from functools import lru_cache
from math import comb

from bot.engine.cpu_limit import check_cpu_limit
from bot.games.mana.policy import Schedule, compute_outcome_weights


def get_default_target(mana_value: int) -> Fraction:
    """Return 89% plus one point for each of `mana_value`, up to 99%."""
    return Fraction(min(89 + mana_value, 99), 100)


@lru_cache(1024)
def count_sources_needed(
    schedule: Schedule, land_count: int, pip_count: int, enough: int, target: Fraction
) -> int | None:
    """Return the fewest untapped sources among `land_count` lands that reach `target`, or None if none do.

    The probability is that of `pip_count` sources, given `enough` lands. Sources are the last lands bottomed.
    """
    # With every land untapped, only the lands kept and the lands drawn matter.
    weights: dict[tuple[int, int, int], int] = {}
    for (lands, bottomed, drawn, last), weight in compute_outcome_weights(schedule, land_count).items():
        if lands - bottomed + drawn + last >= enough:
            key = (lands, min(lands - bottomed, pip_count), drawn + last)
            weights[key] = weights.get(key, 0) + weight
    total = sum(weights.values())

    def is_sufficient(source_count: int) -> bool:
        check_cpu_limit()
        failures = 0
        for (lands, max_kept, drawn), weight in weights.items():
            seen = lands + drawn
            # Fix the lands in the hand and in the draws, and choose which lands of the deck are sources.
            ways = sum(
                comb(lands, in_hand)
                * comb(drawn, in_draws)
                * comb(land_count - seen, source_count - in_hand - in_draws)
                for in_hand in range(
                    min(lands if max_kept < pip_count else pip_count - 1, lands, source_count) + 1
                )
                for in_draws in range(min(pip_count - min(in_hand, max_kept), source_count - in_hand + 1))
            )
            failures += weight * ways
        return failures <= (1 - target) * total * comb(land_count, source_count)

    needed = bisect_left(range(land_count + 1), True, key=is_sufficient)
    return needed if total and needed <= land_count else None
