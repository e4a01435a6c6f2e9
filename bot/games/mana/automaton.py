"""A lazily built automaton that reads the lands drawn, class by class, and accepts if they pay the cost.

A state is the set of plans that the lands read so far can leave. Classes are read in a fixed order, with the
simple ones last: those whose lands each take one drop, pay one symbol and can pay a generic one. Once only
simple lands are to come, a plan that lacks nothing but symbols dominates each plan that lacks more and has no
more fetch targets left, since the lands that complete the latter include some that complete the former.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from enum import IntEnum, auto
from functools import cache, partial
from typing import NamedTuple, TypeAlias

from bot.engine.bits import list_set_bits, merge_masks
from bot.engine.cpu_limit import check_cpu_limit
from bot.games.mana.plans import PlanSpace
from bot.games.mana.roles import LandRoles

REJECT, ACCEPT = 0, 1
_EMPTY = frozenset[int]()
_IMPOSSIBLE, _COMPLETE = 0, 1
"""The normal forms of a plan that cannot be completed, and of one that lacks nothing."""


_RoleFields: TypeAlias = tuple[int, int, int, bool]
"""A `Role` as a plain tuple, which is faster to build."""


class _Phase(IntEnum):
    """The most that the classes still to be read can do."""

    FAST = auto()
    """Some make more than one mana for each land drop."""
    COMPLEX = auto()
    SIMPLE = auto()


class _Layer(NamedTuple):
    unreachable: int
    """The required counters that no class from here on lowers."""
    unread: int
    """The optional counters that no class from here on depends on."""
    phase: _Phase


class _Step(NamedTuple):
    roles: frozenset[_RoleFields]
    cleared: int
    successors: dict[int, int]
    outcomes: dict[int, tuple[int, ...]]
    """By plan, the normal forms of the plans that one land can leave."""


def is_simple(space: PlanSpace, land: LandRoles) -> bool:
    """Whether each role of `land` takes one drop, and pays at most one symbol that it could pay earlier."""
    for role in land.roles:
        copies, delta = role.delta & space.capacities, role.delta & ~space.capacities
        payment = delta & ~space.last_mask if role.is_late else delta - space.drops - space.room
        earlier = payment + space.drops + space.room
        if payment and (
            payment & ~space.payment_mask
            or payment & space.get_mask(space.total) != space.total
            or not any(
                other.delta in (earlier, earlier + copies) and not other.locks & ~role.locks
                for other in land.roles
            )
        ):
            return False
    return True


def order_classes(space: PlanSpace, classes: Collection[LandRoles]) -> list[LandRoles]:
    """Sort `classes` for reading: bounce lands, the other complex ones, then the most capable simple ones."""
    # Once the only class that needs or meets a condition is read, the plans that guessed it merge or end.
    counters = {
        land: list_set_bits(merge_masks(role.locks & space.ones | role.witness for role in land.roles))
        for land in classes
    }
    class_counts = Counter(counter for each in counters.values() for counter in each)

    def rank_class(land: LandRoles) -> tuple[object, ...]:
        is_untapped = any(
            role.delta & space.untapped_last and role.delta & space.total for role in land.roles
        )
        is_late = any(role.is_late and role.delta for role in land.roles)
        simple = is_simple(space, land)
        is_slow = not any(map(space.is_accelerant, land.roles))
        is_common = all(class_counts[counter] > 1 for counter in counters[land])
        return (
            land.is_anchor,
            simple,
            is_slow,
            not any(role.delta & space.capacities for role in land.roles),
            is_common,
            not is_untapped,
            not is_late,
            -len(land.roles),
            sorted(land.roles),
        )

    return sorted(classes, key=rank_class)


class Automaton:
    """Reads `classes`, as sorted by `order_classes`. States are numbered, and only valid in their layer."""

    def __init__(self, space: PlanSpace, classes: Sequence[LandRoles]) -> None:
        self._space, self.classes = space, classes
        self._plans: list[frozenset[int]] = [frozenset(), frozenset()]
        self._nonzero = [0, 0]  # By state, the units of the counters that are not zero in some plan.
        self._states = {frozenset[int](): REJECT}
        self.plan_count = 0
        """The plans in all states so far: a measure of the work done."""
        self._transitions: list[dict[int, list[int]]] = [{} for _ in classes]
        self._steps: dict[tuple[int, int], _Step] = {}
        self._shared_steps: dict[object, _Step] = {}
        self._normalizers = {phase: cache(partial(_normalize_plan, space, phase)) for phase in _Phase}
        self._unpruned_states: dict[tuple[frozenset[int], bool], int] = {}
        self._get_sort_key = cache(partial(_build_sort_key, space))
        self._get_lowered_units = cache(space.get_nonzero_units)
        self._layers: list[_Layer] = []
        lowered = read = 0
        phase = _Phase.SIMPLE
        for land in reversed(classes):
            for role in land.roles:
                lowered |= space.get_mask(space.get_nonzero_units(role.delta + role.witness))
                read |= role.locks
            lowered |= space.get_mask(space.anchor) * land.is_anchor
            if phase is not _Phase.FAST and not is_simple(space, land):
                phase = _Phase.FAST if any(map(space.is_accelerant, land.roles)) else _Phase.COMPLEX
            self._layers.insert(
                0, _Layer(space.required & ~lowered, space.optional & ~(lowered | read), phase)
            )
        late_roles = [frozenset(role for role in land.roles if role.is_late) for land in classes]
        initial = space.initial_plans
        start_states = {
            roles: self._register_plans(
                [each for plan in initial for each in self._apply_roles(plan, roles)], phase
            )
            for roles in dict.fromkeys((*late_roles, frozenset()))
        }
        self.start_states = [start_states[roles] for roles in (*late_roles, frozenset())]
        """The state when this turn's draw is a land of each class and, last, when it is not a land."""

    def get_successors(self, layer: int, state: int, count: int) -> list[int]:
        """Return the states after reading 0, 1, ... lands of class `layer`, to `count` at least."""
        if (successors := self._transitions[layer].get(state)) is None:
            successors = self._transitions[layer][state] = [self._advance_to_layer(layer, state)]
        while len(successors) <= count:
            last = successors[-1]
            if last <= ACCEPT or successors[-2:-1] == [last]:
                successors += [last] * (count + 1 - len(successors))
            else:
                successors.append(self._read_land(layer, last))
        return successors

    def clear_caches(self) -> None:
        """Free the memory that only speeds up building new states. Transitions are kept."""
        self._unpruned_states.clear()
        self._steps.clear()
        self._shared_steps.clear()
        for function in (*self._normalizers.values(), self._get_sort_key):
            function.cache_clear()

    def _advance_to_layer(self, layer: int, state: int) -> int:
        unreachable, unread, phase = self._layers[layer]
        is_pruned = not layer or self._layers[layer - 1].phase is phase
        if state <= ACCEPT or (is_pruned and not self._nonzero[state] & (unreachable | unread)):
            return state
        return self._register_plans(
            [plan & ~unread for plan in self._plans[state] if not plan & unreachable], phase
        )

    def _read_land(self, layer: int, state: int) -> int:
        """Return the state after one land of class `layer`. Classes with equal effects share the work."""
        nonzero = self._nonzero[state]
        if (step := self._steps.get((layer, nonzero))) is None:
            step = self._steps[layer, nonzero] = self._build_step(layer, nonzero)
        if (successor := step.successors.get(state)) is None:
            check_cpu_limit()
            plans, outcomes, phase = self._plans[state], step.outcomes, self._layers[layer].phase
            normalize, kept_bits = self._normalizers[phase], ~step.cleared
            for plan in plans.difference(outcomes):
                outcomes[plan] = tuple(
                    {normalize(each & kept_bits) for each in self._apply_roles(plan, step.roles)}
                )
            results = _EMPTY.union(*map(outcomes.__getitem__, plans))
            successor = step.successors[state] = self._register_state(results, phase)
        return successor

    def _build_step(self, layer: int, nonzero: int) -> _Step:
        """Return what class `layer` does to plans whose counters outside `nonzero` are all zero."""
        space, land = self._space, self.classes[layer]
        mask, get_lowered = space.get_mask(nonzero), self._get_lowered_units
        roles = frozenset(
            [
                (delta, locks & mask, witness & nonzero, False)
                for delta, locks, witness, _ in land.roles
                if not get_lowered(delta) & ~nonzero
            ]
        )
        key = (roles, space.get_mask(space.anchor & nonzero) * land.is_anchor, self._layers[layer].phase)
        return self._shared_steps.setdefault(key, _Step(roles, key[1], {}, {}))

    def _apply_roles(self, plan: int, roles: Iterable[_RoleFields]) -> list[int]:
        """Return `plan`, and what is left of it by each of `roles` that it allows."""
        space, guard_bits, results = self._space, self._space.guard_bits, [plan]
        for delta, locks, witness, _ in roles:
            if (result := plan - delta) & guard_bits == guard_bits and not plan & locks:
                results.append(
                    result - ((result - space.ones) >> space.width - 1 & witness) if witness else result
                )
        return results

    def _register_plans(self, plans: Iterable[int], phase: _Phase) -> int:
        return self._register_state(frozenset(map(self._normalizers[phase], plans)), phase)

    def _register_state(self, plans: frozenset[int], phase: _Phase) -> int:
        """Return the state of `plans`, which are normal forms."""
        if _COMPLETE in plans:
            return ACCEPT
        is_simple_phase = phase is _Phase.SIMPLE
        if (state := self._unpruned_states.get((plans, is_simple_phase))) is not None:
            return state
        viable = plans - {_IMPOSSIBLE}
        key = frozenset(self._prune_plans(viable) if is_simple_phase else self._remove_weaker(viable))
        if (state := self._states.get(key)) is None:
            space = self._space
            state = self._states[key] = len(self._plans)
            self._plans.append(key)
            self._nonzero.append(((merge_masks(key) - space.ones) >> space.width - 1) & space.ones)
            self.plan_count += len(key)
        self._unpruned_states[plans, is_simple_phase] = state
        return state

    def _remove_weaker(self, plans: Iterable[int]) -> Iterable[int]:
        """Drop each plan that lacks as much mana as another, but more colours, witnesses or targets."""
        guard_bits = self._space.guard_bits
        kept: list[int] = []
        group: list[int] = []
        previous = None
        for shared, needs, plan in sorted(map(self._get_sort_key, plans)):
            if shared != previous:
                previous, group = shared, []
            for other in group:
                if (needs - other) & guard_bits == guard_bits:
                    break
            else:
                group.append(needs - guard_bits)
                kept.append(plan)
        return kept

    def _prune_plans(self, plans: frozenset[int]) -> Iterable[int]:
        """Drop the plans that another dominates when only simple lands are to come."""
        space = self._space
        other_needs, guard_bits = space.required & ~space.payment_mask, space.guard_bits
        capacities, compared = space.capacities, space.compared | space.capacities
        # With the counters of targets inverted, lower is better in every compared counter.
        remaining: Collection[int] = [plan ^ capacities for plan in plans] if capacities else plans
        kept = []
        for needs, plan in sorted([(plan & compared, plan) for plan in remaining if not plan & other_needs]):
            if plan in remaining:
                kept.append(plan ^ capacities)
                remaining = [other for other in remaining if (other - needs) & guard_bits != guard_bits]
        if capacities:
            remaining = [plan ^ capacities for plan in remaining]
        return [*kept, *(self._remove_weaker(remaining) if len(remaining) > 1 else remaining)]


def _build_sort_key(space: PlanSpace, plan: int) -> tuple[int, int, int]:
    """Return the counters that comparable plans share, those in which lower is better, and `plan`."""
    ordered = space.compared & ~space.get_mask(space.total) | space.witness_mask | space.capacities
    shared = plan & ~(ordered | space.get_mask(space.generic))
    return shared, (plan ^ space.capacities) & ordered | space.guard_bits, plan


def _normalize_plan(space: PlanSpace, phase: _Phase, plan: int) -> int:
    """Return _COMPLETE, _IMPOSSIBLE, or `plan` without the land drops that it cannot use in `phase`."""
    if not plan & space.required:
        return _COMPLETE
    if phase is not _Phase.SIMPLE:
        return plan if phase is _Phase.FAST or space.count_missing_drops(plan) <= 0 else _IMPOSSIBLE
    total = space.get_value(plan, space.total)
    drops = space.get_value(plan, space.drops)
    if space.room:
        drops = min(drops, space.get_value(plan, space.room))
    if drops + bool(plan & space.last_mask) < total:
        return _IMPOSSIBLE
    if not plan & space.required & ~space.payment_mask:
        drops = total
    counters = space.drops + space.room
    return plan & ~space.get_mask(counters) | drops * counters
