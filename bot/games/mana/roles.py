"""The roles that each land card can take in a plan, including those of the lands that it can fetch."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from bot.engine.bits import merge_masks
from bot.games.mana.cost import ManaCost
from bot.games.mana.land import Condition, Face, Land, ManaContext, resolve_traits
from bot.games.mana.plans import PlanSpace, Role


class TargetLimit(Enum):
    """How fetch lands are limited to the copies of the lands that they find."""

    EXACT = auto()
    UPPER_BOUND = auto()
    """Any number of fetch lands may stand for one copy of a land."""
    LOWER_BOUND = auto()
    """A fetch land only takes the roles for which the targets cannot run out."""


class LandRoles(NamedTuple):
    roles: frozenset[Role]
    is_anchor: bool
    """A bounce land can return it. False throughout a deck without bounce lands."""


def build_roles(
    cost: ManaCost,
    turn: int,
    context: ManaContext,
    lands: Sequence[Land],
    copies: Sequence[int],
    *,
    target_limit: TargetLimit = TargetLimit.EXACT,
) -> tuple[PlanSpace, list[LandRoles]]:
    """Return the plans for `cost` and the roles of each of `lands`, of which the deck has `copies`."""
    lands = [
        land._replace(faces=tuple(resolve_traits(face, context) for face in land.faces)) for land in lands
    ]
    targets = {
        index: [
            target
            for target, other in enumerate(lands)
            if copies[target] and other.is_front_land and search.can_find(other.faces[0])
            if not other.faces[0].search
        ]
        for index, land in enumerate(lands)
        if (search := land.faces[0].search)
    }
    faces: Counter[Face] = Counter()
    for land, count in zip(lands, copies, strict=True):
        for face in land.faces:
            faces[face] += count
    space = PlanSpace(cost, turn, context, faces)
    roles = [
        {role for face in land.faces for role in space.list_roles(face, space.resolve_entry(face.entry))}
        for land in lands
    ]
    fetched = {
        index: {
            target: space.list_roles(
                lands[target].faces[0], _resolve_fetched_entry(space, lands[index], lands[target])
            )
            for target in found
        }
        for index, found in targets.items()
    }
    _add_fetched_roles(space, lands, copies, roles, fetched, target_limit)
    has_bounce = turn > 2 and any(face.returns_land for face in faces)
    return space, [
        LandRoles(
            _remove_dominated(each | space.list_reveal_roles(land.faces[0]) if land.is_front_land else each),
            has_bounce and not all(face.returns_land for face in land.faces),
        )
        for land, each in zip(lands, roles, strict=True)
    ]


def _resolve_fetched_entry(space: PlanSpace, fetch: Land, target: Land) -> bool | Condition:
    face = fetch.faces[0]
    assert face.search is not None
    entries = map(space.resolve_entry, (face.entry, face.search.entry, target.faces[0].entry))
    conditions = [entry for entry in entries if entry is not True]
    return not conditions or (len(conditions) == 1 and conditions[0])


def _add_fetched_roles(
    space: PlanSpace,
    lands: Sequence[Land],
    copies: Sequence[int],
    roles: list[set[Role]],
    fetched: dict[int, dict[int, set[Role]]],
    target_limit: TargetLimit,
) -> None:
    """Add each fetch land's `fetched` roles, by target, to `roles`. Scarce targets get a counter."""
    scarce: dict[int, list[tuple[int, Role]]] = defaultdict(list)
    for index, by_target in fetched.items():
        providers = _list_providers(space, by_target)
        free = (
            set(providers)
            if target_limit is TargetLimit.UPPER_BOUND
            else _find_free_roles(space, providers, lands, copies, roles)
        )
        roles[index] = roles[index] | free
        for role in providers.keys() - free if target_limit is TargetLimit.EXACT else ():
            for target in providers[role]:
                scarce[target].append((index, role))
    groups: dict[tuple[frozenset[Role], frozenset[tuple[int, Role]]], list[int]] = defaultdict(list)
    for target, uses in scarce.items():
        needed = frozenset(
            (index, role) for index, role in uses if not any(_is_dominant(r, role) for r in roles[index])
        )
        if needed:
            groups[frozenset(roles[target]), needed].append(target)
    for (_, needed), members in groups.items():
        unit = space.add_capacity(("copies", members[0]), sum(copies[target] for target in members))
        for index, role in needed:
            roles[index].add(role._replace(delta=role.delta + unit))
        for target in members:
            roles[target] = {role._replace(delta=role.delta + unit) for role in roles[target]}


def _list_providers(space: PlanSpace, by_target: dict[int, set[Role]]) -> dict[Role, list[int]]:
    """Return the targets that can take each role, and each role without its witness."""
    offered = {role for each in by_target.values() for role in each}
    offered |= {role._replace(witness=role.witness & space.any_land_witness) for role in offered}
    by_delta = defaultdict(list)
    for target, roles in by_target.items():
        for role in roles:
            by_delta[role.delta].append((target, role))
    return {
        role: list({target: None for target, other in by_delta[role.delta] if _is_dominant(other, role)})
        for role in offered
    }


def _find_free_roles(
    space: PlanSpace,
    providers: dict[Role, list[int]],
    lands: Sequence[Land],
    copies: Sequence[int],
    roles: Sequence[set[Role]],
) -> set[Role]:
    """Return the roles that a fetch land can take in any plan, however many copies of targets are in play.

    With every provider in play, a witness is not needed. And if a provider pays a symbol for which the fetch
    land has a free role, the two lands exchange symbols. So only the other symbols compete for the providers.
    """
    counts = {role: sum(copies[target] for target in found) for role, found in providers.items()}
    free = {role for role, count in counts.items() if count >= space.turn}
    entries = {
        target: space.resolve_entry(lands[target].faces[0].entry)
        for found in providers.values()
        for target in found
    }
    payments = {
        target: merge_masks(role.delta & space.payment_mask for role in roles[target]) for target in entries
    }

    def is_free(role: Role) -> bool:
        found = providers[role]
        plain = role._replace(witness=role.witness & space.any_land_witness)
        if role != plain:
            may_be_last = role.witness & space.payer_witness or any(
                isinstance(entries[t], Condition) for t in found
            )
            return plain in free and counts[role] >= space.count_witnesses(
                role.witness - plain.witness
            ) + bool(may_be_last)
        timings = (role.delta & ~space.payment_mask, space.untapped_last * role.is_late)
        covered = merge_masks(
            each.delta for each in free if not each.locks and each.delta & ~space.payment_mask in timings
        )
        # A provider that is only a witness gives up nothing, and the fetch land is then not played.
        if space.has_idle_roles and space.any_land_witness and not covered & space.generic:
            return False
        contested = (merge_masks(payments[target] for target in found) & ~covered) | role.delta
        rival_count = max(
            sum(bool(contested & space.get_symbol_unit(s)) for s in demand) for demand in space.demands
        )
        may_be_idle = (
            space.has_idle_roles
            and space.lock_conditions != []
            and any(entries[target] is not True for target in found)
        )
        return counts[role] >= max(1, rival_count) + may_be_idle

    while found_free := [role for role in providers.keys() - free if is_free(role)]:
        free.update(found_free)
    return free


def _is_dominant(role: Role, other: Role) -> bool:
    return role.delta == other.delta and not role.locks & ~other.locks and not other.witness & ~role.witness


def _remove_dominated(roles: Iterable[Role]) -> frozenset[Role]:
    by_delta = defaultdict(list)
    for role in roles:
        by_delta[role.delta].append(role)
    return frozenset(
        role
        for group in by_delta.values()
        for role in group
        if len(group) == 1 or not any(other != role and _is_dominant(other, role) for other in group)
    )
