"""The best swaps of one land for another."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from bot.engine.cpu_limit import limit_cpu_time
from bot.errors import WorkLimitError
from bot.games.mana.base import ManaBase
from bot.games.mana.counting import estimate_marginal_values
from bot.games.mana.deck import Spell
from bot.games.mana.land import Land
from bot.games.mana.solver import CostSolver

_MIN_GAIN = 0.00005
_MIN_PLAIN_GAIN = 0.0002
"""The estimated gain from which cutting a plain land ranks above cutting any utility land."""
_PLENTIFUL_COPIES = 3
"""No condition on a land type counts more lands than this."""
_LARGE_PLAN_COUNT = 4_000
_MAX_REBUILT_SIZE = 90
_SECONDS = 1.5
"""The processor time after which the swaps found so far are returned."""


class LandSwap(NamedTuple):
    removed: str
    added: str
    gain: float
    """The rise in the mean probability, over the deck's spells, of paying on curve.

    It is an estimate: see `ManaOdds.margin`.
    """


def find_best_swaps(
    base: ManaBase, weights: Mapping[Spell, int], count: int
) -> tuple[tuple[LandSwap, ...], bool]:
    """Return up to `count` swaps that gain, and whether the search ended within its time.

    Those that remove a utility land come last, and each group is sorted by gain.
    `weights` has the copies of each normalized spell.
    """
    swaps: list[LandSwap] = []
    is_complete = False
    with suppress(WorkLimitError), limit_cpu_time(_SECONDS):
        swaps.extend(_iter_swaps(base, weights, count))
        is_complete = True
    utility_names = {land.name for land in base.lands if land.is_utility}
    return tuple(sorted(swaps, key=lambda swap: (swap.removed in utility_names, -swap.gain))), is_complete


def _iter_swaps(base: ManaBase, weights: Mapping[Spell, int], count: int) -> Iterator[LandSwap]:
    """Rank all swaps by first-order estimates, and evaluate the best `count` on the swapped deck."""
    if not count or not weights:
        return
    is_addable = [_can_add(base, land, copies) for land, copies in zip(base.lands, base.copies, strict=True)]
    losses, gains = [0.0] * len(base.lands), [0.0] * len(base.lands)
    for spell, weight in weights.items():
        turn = spell.cost.curve_turn
        solver = _get_solver(base, spell)
        added_layers = {layer for layer, addable in zip(solver.layers, is_addable, strict=True) if addable}
        added = [layer in added_layers for layer in range(len(solver.copies))]
        share = base.game.count_seen_cards(turn, second=base.context.second) / base.size
        marginals = estimate_marginal_values(solver.automaton, solver.copies, added, share)
        for index, layer in enumerate(solver.layers):
            losses[index] += weight * marginals[layer][0]
            gains[index] += weight * marginals[layer][1]
    # A spell with a land on its back is more than a land, so it is neither cut nor added.
    removable = [
        index for index, land in enumerate(base.lands) if base.copies[index] and _is_comparable(land)
    ]
    pairs = product(removable, [index for index, addable in enumerate(is_addable) if addable])
    min_gain = _MIN_PLAIN_GAIN * sum(weights.values())
    ranked = sorted(
        (gains[new] - losses[old] < min_gain, base.lands[old].is_utility, losses[old] - gains[new], old, new)
        for old, new in pairs
        if old != new
    )
    # The best swap for each land removed, so that the results differ in more than the land added.
    best: dict[int, int] = {}
    for *_, old, new in ranked:
        best.setdefault(old, new)
    baselines = {spell: _estimate_probability(base, spell, _get_solver(base, spell)) for spell in weights}
    for old, new in list(best.items())[:count]:
        gain = sum(
            weight
            * (
                _estimate_probability(base, spell, _get_swapped_solver(base, spell, old, new))
                - baselines[spell]
            )
            for spell, weight in weights.items()
        ) / sum(weights.values())
        if gain >= _MIN_GAIN:
            yield LandSwap(base.lands[old].name, base.lands[new].name, gain)


def _is_comparable(land: Land) -> bool:
    """Whether the land model gives the whole worth of `land` as a source of mana."""
    return land.is_front_land and not land.unread and not land.unused


def _can_add(base: ManaBase, land: Land, copies: int) -> bool:
    if "basic" not in land.faces[0].traits:
        return _is_comparable(land) and copies < (base.game.copy_limit or copies + 1)
    colors = base.context.commander_colors
    return (
        bool(copies)
        or not base.game.command_zone_size
        or bool(land.faces[0].abilities[0].outputs[0] & colors)
    )


def _get_solver(base: ManaBase, spell: Spell, copies: tuple[int, ...] | None = None) -> CostSolver:
    return base.get_solver(spell.cost, spell.cost.curve_turn, spell.traits, copies)


def _get_swapped_solver(base: ManaBase, spell: Spell, old: int, new: int) -> CostSolver:
    """Return the solver for one copy fewer of land `old` and one more of `new`, reusing roles if it can."""
    copies = tuple(count - (index == old) + (index == new) for index, count in enumerate(base.copies))
    solver = _get_solver(base, spell)
    searches = [search for land in base.lands if (search := land.faces[0].search)]
    is_target = any(search.can_find(base.lands[old].faces[0]) for search in searches)
    is_plain = all(
        len(ability.outputs) == 1 and not ability.inputs and not ability.conditions
        for face in base.lands[new].faces
        for ability in face.abilities
    )
    keeps_roles = base.copies[new] >= _PLENTIFUL_COPIES and not is_target and not solver.has_scarce_targets
    # In a large deck, one more or fewer target or witness changes too little to be worth a new automaton.
    is_large = base.size > _MAX_REBUILT_SIZE or (
        solver.automaton.plan_count > _LARGE_PLAN_COUNT and base.copies[new] and copies[old] + (not is_target)
    )
    return (
        solver.with_copies(copies)
        if is_plain and (keeps_roles or is_large)
        else _get_solver(base, spell, copies)
    )


def _estimate_probability(base: ManaBase, spell: Spell, solver: CostSolver) -> float:
    return float(solver.estimate_odds(base.build_schedule(spell.cost.curve_turn)).probability)
