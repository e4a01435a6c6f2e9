"""Counts of the sets of lands that an automaton accepts."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import comb, inf
from operator import mul

from bot.engine.cpu_limit import check_cpu_limit
from bot.games.mana.automaton import ACCEPT, REJECT, Automaton


class StateLimitError(Exception):
    """The automaton holds more plans than allowed."""


def compute_success_rates(
    automaton: Automaton, copies: Sequence[int], max_lands: int, max_plans: float = inf
) -> list[tuple[Fraction, Fraction]]:
    """Return, by the number of random lands seen before this turn, the probability of acceptance.

    Each pair is for this turn's draw being no land, and a further random land. `copies` is by class.
    Raises StateLimitError once the automaton holds over `max_plans` plans.
    """
    land_count = sum(copies)
    max_lands = min(max_lands, land_count)
    # A weight has one slot for each kind of last draw, with one count for each number of lands. Slot 0 is for
    # a nonland and slot 1 for a land of any class read so far. The highest is for the next class to be read.
    width = (land_count * comb(land_count, min(max_lands, land_count // 2))).bit_length() + 1
    slot_width = width * (max_lands + 1)
    offset = slot_width * (2 + sum(map(bool, copies)))
    slot_units = ((1 << offset) - 1) // ((1 << slot_width) - 1)
    masks = [((1 << slot_width - n * width) - 1) * slot_units for n in range(min(max(copies), max_lands) + 1)]
    weights: dict[int, int] = defaultdict(int, {automaton.start_states[-1]: 1})
    for slot, layer in enumerate(reversed([layer for layer, count in enumerate(copies) if count]), 2):
        weights[automaton.start_states[layer]] += copies[layer] << slot * slot_width
    for layer, count in enumerate(copies):
        check_cpu_limit()
        limit = min(count, max_lands)
        offset -= slot_width * bool(count)
        lower_slots = (1 << offset) - 1
        # The copy that is this turn's draw cannot have been seen earlier.
        factors = [(comb(count, n), comb(count - 1, n), masks[n], n * width) for n in range(1, limit + 1)]
        following: dict[int, int] = defaultdict(int)
        weights.pop(REJECT, None)
        for state, weight in weights.items():
            successors = automaton.get_successors(layer, state, limit)
            if automaton.plan_count > max_plans:
                raise StateLimitError(f"plan_count={automaton.plan_count} exceeds {max_plans=}")
            if own := weight >> offset << slot_width:
                weight &= lower_slots
            following[successors[0]] += weight + own if own else weight
            for index, (ways, own_ways, mask, shift) in enumerate(factors, 1):
                scaled = weight * ways + own * own_ways if ways > 1 else weight
                following[successors[index]] += (scaled & mask) << shift
        weights = following
    rates = []
    for seen in range(max_lands + 1):
        row, sets = weights.get(ACCEPT, 0) >> seen * width, comb(land_count, seen)
        without_land, with_land = (row >> shift & (1 << width) - 1 for shift in (0, slot_width))
        rates.append((Fraction(without_land, sets), Fraction(with_land, sets * (land_count - seen) or 1)))
    return rates


def estimate_marginal_values(
    automaton: Automaton, copies: Sequence[int], added: Sequence[bool], share: float
) -> list[tuple[float, float]]:
    """Return, by class, the probability lost without one copy and, where `added`, gained with one more.

    Each land is taken to be seen independently, with probability `share`, so this only serves to rank swaps.
    """
    # The states that an additional copy leads to have weight zero, but need a value.
    layers: list[dict[int, float]] = [{automaton.start_states[-1]: 1.0}]
    for layer, count in enumerate(copies):
        check_cpu_limit()
        factors = _list_binomial(count, share) + [0.0] * added[layer]
        following: dict[int, float] = defaultdict(float)
        for state, weight in layers[-1].items():
            successors = automaton.get_successors(layer, state, count + (added[layer] and weight > 0))
            for successor, factor in zip(
                successors, factors if weight else factors[: count + 1], strict=False
            ):
                following[successor] += weight * factor
        layers.append(following)
    values = {state: float(state == ACCEPT) for state in layers.pop()}
    marginals = []
    for layer, count in reversed(list(enumerate(copies))):
        factors, earlier_values = _list_binomial(count, share), {}
        totals = [0.0] * (count + 2)
        for state, weight in layers[layer].items():
            successors = automaton.get_successors(layer, state, count)
            row = [values[each] for each in successors[: count + 1 + (added[layer] and weight > 0)]]
            earlier_values[state] = sum(map(mul, factors, row))
            for seen, value in enumerate(row):
                totals[seen] += weight * value
        fewer, same, more = (sum(map(mul, _list_binomial(count + n, share), totals)) for n in (-1, 0, 1))
        marginals.append((same - fewer if count else 0.0, more - same if added[layer] else 0.0))
        values = earlier_values
    return marginals[::-1]


def _list_binomial(count: int, share: float) -> list[float]:
    return [comb(count, seen) * share**seen * (1 - share) ** (count - seen) for seen in range(count + 1)]
