"""A correction for the order of the draws before the last turn, which the solver takes to be the best.

With one draw and one land drop a turn, any set of ordinary lands can be played in time, so that order is
irrelevant. It matters for a land that returns another or must be paid for. This module counts land drops over
the orders of kinds of land, and takes the share of those deals with the right colours from the solver.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement
from math import comb, prod
from typing import NamedTuple

from bot.engine.cpu_limit import check_cpu_limit
from bot.games.mana.land import Land
from bot.games.mana.policy import Schedule, compute_hand_weights

_MIN_PROBABILITY = 1e-6
"""A rarer state is dropped."""
_RESTRICTED_LOSS = 0.35
"""The share of restricted deals lost, divided by c(1 - c) for a colour rate c. Fitted to simulated games."""
_LATE_MARGIN, _RESTRICTED_MARGIN = (1.5, 0.25), (0.5, 0.05)
"""The margin per deal of each kind, as factors of c(1 - c) and c. Fitted to exhaustive play."""


class OrderGap(NamedTuple):
    """The estimated excess of the best order's probabilities over those of real land drops."""

    loss: float = 0.0
    loss_given_lands: float = 0.0
    margin: float = 0.0
    """The uncertainty of `loss`. It is zero only if the order cannot matter."""


class _Kind(IntEnum):
    ORDINARY = 0
    BOUNCE = 1
    LAIR = 2
    """It returns a land and makes only one mana."""
    TAXED = 3
    """It is sacrificed unless {1} is paid as it enters."""
    SPELL = 4


_KINDS = tuple(_Kind)


class _State(NamedTuple):
    seen: tuple[int, ...]
    """The lands seen, by _Kind."""
    drops: int
    """The turns so far on which a land could be played."""
    backlog: int
    """A bound on the land drops that returned lands need and that no turn so far had room for."""
    opening_count: int
    """The ordinary lands seen by turn 1, in a deck with taxed lands."""
    is_last_land: bool


class _Masses(NamedTuple):
    """Probabilities of the deals with one number of lands."""

    total: float = 0.0
    sufficient: float = 0.0
    """The lands make enough mana in the best order."""
    late: float = 0.0
    """They do so in the best order, but not in the real one."""
    restricted: float = 0.0
    """They do so in the real order, but it rules out some choices of lands."""


def estimate_order_gap(
    lands: Sequence[Land],
    copies: Sequence[int],
    schedule: Schedule,
    turn: int,
    rates: Sequence[tuple[Fraction, Fraction]],
    *,
    mana: int,
    bonus: int,
    enough: int,
) -> OrderGap:
    """Return the gap for a cost of `mana` on `turn`, whose `compute_success_rates` are `rates`.

    `bonus` is `Supply.bonus`, and `enough` is the number of lands that `loss_given_lands` is conditional on.
    """
    counts = [0] * _Kind.SPELL
    for land, count in zip(lands, copies, strict=True):
        counts[_classify_land(land, has_spare_drop=turn > mana - bonus)] += count
    if turn <= 2 or sum(counts) == counts[_Kind.ORDINARY]:
        return OrderGap()
    loss = enough_loss = enough_mass = margin = 0.0
    for (seen, last), masses in _compute_masses(tuple(counts), schedule, turn, mana, bonus).items():
        accepted = float(rates[seen][last]) * masses.total
        color_rate = accepted and accepted / max(accepted, masses.sufficient)
        variance = color_rate * (1 - color_rate)
        term = masses.late * color_rate + masses.restricted * variance * _RESTRICTED_LOSS
        loss += term
        for mass, factors in ((masses.late, _LATE_MARGIN), (masses.restricted, _RESTRICTED_MARGIN)):
            margin += mass * (factors[0] * variance + factors[1] * color_rate)
        if seen + last >= enough:
            enough_loss, enough_mass = enough_loss + term, enough_mass + masses.total
    return OrderGap(loss, enough_mass and enough_loss / enough_mass, margin)


def is_order_dependent(land: Land) -> bool:
    return any(face.returns_land or face.needs_payment for face in land.faces)


def _classify_land(land: Land, *, has_spare_drop: bool) -> _Kind:
    for face in land.faces:
        if face.needs_payment:
            return _Kind.TAXED
        if face.returns_land and any(len(ability.outputs) > 1 for ability in face.abilities):
            return _Kind.BOUNCE
        # Without a spare drop, a Lair can only be the last land played, as any other land can.
        if face.returns_land and has_spare_drop:
            return _Kind.LAIR
    return _Kind.ORDINARY


@lru_cache(256)
def _compute_masses(
    counts: tuple[int, ...], schedule: Schedule, turn: int, mana: int, bonus: int
) -> dict[tuple[int, int], _Masses]:
    """Return the masses by the lands seen before `turn` and the lands drawn on it."""
    sums: dict[tuple[int, int], list[float]] = defaultdict(lambda: [0.0] * len(_Masses._fields))
    for state, probability in _compute_states(counts, schedule, turn).items():
        seen_count, supply = sum(state.seen), _count_drops(state.seen)
        # A taxed land cannot be played first, which matters if the cost needs no land of the opening hand.
        may_lack_payer = (
            state.seen[_Kind.TAXED]
            and state.is_last_land
            and supply - state.opening_count + 1 >= mana - bonus
        )
        for kind, share in _iter_draws(counts, state, schedule.size - schedule.hand - schedule.earlier_draws):
            added = kind in (_Kind.ORDINARY, _Kind.LAIR)
            best, real = (_count_mana(state.seen, drops, added) for drops in (turn - 1, state.drops))
            is_late = real < mana <= best
            has_backlog = state.backlog + added > 1
            # On a later turn, a cost is less likely to need none of the opening lands.
            restriction = 1 if has_backlog else may_lack_payer / (turn - 1)
            weights = (1, best >= mana, is_late, restriction * (not is_late and best >= mana - bonus))
            row = sums[seen_count, kind is not _Kind.SPELL]
            for index, weight in enumerate(weights):
                if weight:
                    row[index] += probability * share * weight
    return {key: _Masses(*row) for key, row in sums.items()}


@lru_cache(64)
def _compute_states(counts: tuple[int, ...], schedule: Schedule, turn: int) -> dict[_State, float]:
    """Return the probability of each state after the land drop of the turn before `turn`."""
    if not schedule.earlier_draws:
        return dict(_iter_hands(counts, schedule, has_played=turn > 1))
    previous = schedule._replace(earlier_draws=schedule.earlier_draws - 1)
    states: dict[_State, float] = defaultdict(float)
    for state, probability in _compute_states(counts, previous, turn - 1).items():
        check_cpu_limit()
        if probability >= _MIN_PROBABILITY:
            for kind, share in _iter_draws(
                counts, state, schedule.size - schedule.hand - previous.earlier_draws
            ):
                states[_play_turn(state, kind, turn - 1, counts)] += probability * share
    return states


def _iter_draws(counts: tuple[int, ...], state: _State, library_size: int) -> Iterator[tuple[_Kind, float]]:
    left = [count - seen for count, seen in zip(counts, state.seen, strict=True)]
    for kind, count in zip(_KINDS, (*left, library_size - sum(left)), strict=True):
        if count:
            yield kind, count / library_size


def _iter_hands(
    counts: tuple[int, ...], schedule: Schedule, *, has_played: bool
) -> Iterator[tuple[_State, float]]:
    """Yield each hand that the mulligan policy keeps, with its probability. Bottomed lands are ignored."""
    land_count = sum(counts)
    weights: Counter[int] = Counter()
    for (lands, _), weight in compute_hand_weights(schedule, land_count)[0].items():
        weights[lands] += weight
    total = sum(weight * comb(land_count, lands) for lands, weight in weights.items())
    for lands, weight in weights.items():
        for kinds in combinations_with_replacement([k for k, count in enumerate(counts) if count], lands):
            seen = tuple(map(kinds.count, range(len(counts))))
            if ways := prod(map(comb, counts, seen)):
                ordinary = seen[_Kind.ORDINARY]
                backlog = 0 if ordinary else 2 * (seen[_Kind.BOUNCE] + seen[_Kind.LAIR])
                opening_count = ordinary if counts[_Kind.TAXED] else 0
                state = _State(seen, int(has_played and ordinary > 0), backlog, opening_count, False)
                yield state, weight * ways / total


def _play_turn(state: _State, kind: _Kind, turn: int, counts: tuple[int, ...]) -> _State:
    """Return `state` after drawing a card of `kind` on `turn` and making the land drop."""
    seen, backlog, ordinary = state.seen, state.backlog, state.seen[_Kind.ORDINARY]
    if kind is not _Kind.SPELL:
        seen = (*seen[:kind], seen[kind] + 1, *seen[kind + 1 :])
    if kind in (_Kind.BOUNCE, _Kind.LAIR) and ordinary < max(1, turn - 1):
        # An earlier turn had no spare land to play, so the land returned may need a later drop.
        backlog += 1 if ordinary else 2
    elif kind is _Kind.SPELL and ordinary and backlog:
        backlog -= 1
    has_taxed = counts[_Kind.TAXED] > 0
    return _State(
        seen,
        min(state.drops + 1, _count_drops(seen), max(0, turn)),
        backlog,
        seen[_Kind.ORDINARY] if has_taxed and turn <= 1 else state.opening_count,
        has_taxed and kind is not _Kind.SPELL,
    )


def _count_drops(seen: tuple[int, ...]) -> int:
    """Return the land drops that the lands `seen` can fill. The first needs an ordinary land."""
    return sum(seen) + seen[_Kind.BOUNCE] + seen[_Kind.LAIR] if seen[_Kind.ORDINARY] else 0


@lru_cache(4096)
def _count_mana(seen: tuple[int, ...], drops: int, is_land_drawn: bool) -> int:
    """Return the most mana from the lands `seen`, after `drops` earlier land drops and this turn's."""
    ordinary, bounces, lairs, taxed = seen
    if not ordinary:
        return int(is_land_drawn)
    if not is_land_drawn:
        ordinary, lairs = (ordinary, lairs - 1) if lairs else (ordinary - 1, 0)
    paired = 2 * min(bounces, drops // 2)
    singles = min(ordinary + taxed, drops - paired)
    return paired + singles + min(lairs, (drops - paired - singles) // 2) + 1
