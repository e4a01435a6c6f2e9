"""The usual mulligan policy, and the distribution of land counts that it leads to."""

from collections import Counter
from functools import lru_cache
from math import comb
from typing import NamedTuple

from bot.errors import InvalidDealError
from bot.games.rules import Game

_SMALLEST_HAND = 4
_LANDS_KEPT = 3
"""Spells go to the bottom until this many cards of the hand are not spells."""


class Schedule(NamedTuple):
    """How the cards up to one turn are drawn."""

    size: int
    hand: int
    earlier_draws: int
    """The cards drawn before this turn."""
    last_draws: int
    """The cards drawn this turn: 0 or 1."""
    bottomed: tuple[int, ...]
    """The cards put on the bottom after 0, 1, ... mulligans, as far as the policy goes."""


class Outcome(NamedTuple):
    hand_lands: int
    """Lands in the full hand that is kept, before any go to the bottom."""
    bottomed_lands: int
    drawn_lands: int
    """Lands drawn before this turn."""
    last_lands: int
    """1 if this turn's draw is a land, else 0."""


def build_schedule(game: Game, size: int, turn: int, *, second: bool, mulligans: int | None) -> Schedule:
    """Return the schedule to `turn`. The policy takes at most `mulligans`, or down to four cards if None."""
    hand, seen = game.get_hand_size(second=second), game.count_seen_cards(turn, second=second)
    if seen > size:
        raise InvalidDealError(f"A deck of {size:,} is too small to draw {seen:,} cards by turn {turn}.")
    limit = game.max_mulligans if mulligans is None else min(mulligans, game.max_mulligans)
    counts = [game.count_bottomed_cards(taken) for taken in range(limit + 1)]
    # A deck so small that the draws would reach the bottomed cards takes fewer mulligans.
    bottomed = tuple(count for count in counts if count <= min(max(0, hand - _SMALLEST_HAND), size - seen))
    return Schedule(size, hand, max(0, seen - hand - 1), min(1, seen - hand), bottomed)


def count_bottomed_lands(schedule: Schedule, taken: int, land_count: int) -> int | None:
    """Return the lands bottomed from `land_count` in hand after `taken` mulligans, or None to mulligan."""
    bottomed = schedule.bottomed[taken]
    spare_spells = max(0, (schedule.hand - land_count) - (schedule.hand - bottomed - _LANDS_KEPT))
    bottomed_lands = max(0, bottomed - spare_spells)
    if taken + 1 == len(schedule.bottomed):
        return bottomed_lands
    minimum = 2 if schedule.bottomed[taken + 1] else 3
    return bottomed_lands if minimum <= land_count - bottomed_lands <= (4 if bottomed else 5) else None


@lru_cache(256)
def compute_hand_weights(schedule: Schedule, land_count: int) -> tuple[dict[tuple[int, int], int], int]:
    """Return a weight by (lands in hand, lands bottomed), and the denominator for hands and draws together.

    The weight is that of one set of lands in hand, followed by one set of draws with one of them last.
    """
    size, hand = schedule.size, schedule.hand
    hand_count = comb(size, hand)
    weights: Counter[tuple[int, int]] = Counter()
    reach = hand_count ** (len(schedule.bottomed) - 1)
    for taken in range(len(schedule.bottomed)):
        mulliganed = 0
        for lands in range(min(hand, land_count) + 1):
            spell_sets = comb(size - land_count, hand - lands)
            if (bottomed := count_bottomed_lands(schedule, taken, lands)) is None:
                mulliganed += spell_sets * comb(land_count, lands)
            elif spell_sets:
                weights[lands, bottomed] += reach * spell_sets
        reach = reach * mulliganed // hand_count
    draw_count = (
        comb(size - hand, schedule.earlier_draws)
        * (size - hand - schedule.earlier_draws) ** schedule.last_draws
    )
    return dict(weights), hand_count ** len(schedule.bottomed) * draw_count


@lru_cache(256)
def compute_outcome_weights(schedule: Schedule, land_count: int) -> dict[Outcome, int]:
    """Return the weight of each outcome, over the denominator of `compute_hand_weights`."""
    outcomes = {}
    draws = schedule.earlier_draws
    for (lands, bottomed), weight in compute_hand_weights(schedule, land_count)[0].items():
        lands_left = land_count - lands
        spells_left = schedule.size - schedule.hand - lands_left
        for drawn in range(draws + 1):
            ways = (
                weight * comb(land_count, lands) * comb(lands_left, drawn) * comb(spells_left, draws - drawn)
            )
            last_ways = (spells_left - draws + drawn, lands_left - drawn) if schedule.last_draws else (1,)
            for last_lands, count in enumerate(last_ways):
                if ways and count:
                    outcomes[Outcome(lands, bottomed, drawn, last_lands)] = ways * count
    return outcomes
