"""Plans for paying one cost on one turn, encoded as vectors of counters packed into integers.

A plan starts as what must be supplied (symbols, this turn's land, the lands that a condition looks for) and
what may be used up (earlier land drops, copies of a fetch land's target). Each land takes one role, which is
subtracted from the plan. A plan with nothing left to supply is a legal sequence of land drops that pays.
Every counter has a guard bit above it, which a subtraction clears if the counter would go below zero.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from bot.games.mana.cost import GENERIC, Demand, ManaCost
from bot.games.mana.land import (
    Condition,
    Entry,
    Face,
    ManaContext,
    resolve_entry,
)
from bot.games.mana.payment import Production, can_pay_symbol
from bot.games.mana.supply import EARLIER_PAYER, Supply


class Role(NamedTuple):
    """One use of a land in a plan."""

    delta: int
    locks: int
    """Counters that must be zero: those of the conditions on the ability used."""
    witness: int
    """One for each condition that the land helps to meet, subtracted unless the counter is zero."""
    is_late: bool
    """The land is played this turn or stays in hand, so it may be this turn's draw."""


class PlanSpace:
    """The counters and initial plans for paying `cost` on `turn` with lands that have `faces`.

    `faces` maps each face to the number of cards that can be played as it.
    """

    def __init__(self, cost: ManaCost, turn: int, context: ManaContext, faces: dict[Face, int]) -> None:
        self.turn, self._context = turn, context
        self.width = max(turn, 2 * cost.land_count, 8).bit_length() + 2
        self._units: dict[Hashable, int] = {}
        self.guard_bits = self.ones = self.required = self.compared = self.optional = 0
        self.total = self.get_unit("total", required=True, compared=True)
        self.drops = self.get_unit("drops")
        self.anchor = self.get_unit("anchor", required=True)
        self.generic = self.get_unit(GENERIC, required=True)
        self.payment_mask = 0
        self.capacities = 0
        self._roles: dict[tuple[Face, bool | Condition], set[Role]] = {}

        self._supply = supply = Supply(cost, turn, context, faces)
        self._uses, self._min_lands, self.bonus = supply.uses, supply.min_lands, supply.bonus
        demands = supply.demands
        self.symbols = sorted({symbol for demand, _ in demands for symbol in demand})
        self.demands = [demand for demand, _ in demands]
        self._max_waste = max([turn + self.bonus - len(d) - len(f) for d, f in demands], default=0)
        entries = [face.entry for face in faces] + [face.search.entry for face in faces if face.search]
        resolved = map(self.resolve_entry, entries)
        self.entry_conditions = list(dict.fromkeys(e for e in resolved if isinstance(e, Condition)))
        self.lock_conditions = list(
            dict.fromkeys(each for conditions in supply.condition_sets for each in conditions)
        )
        has_maximum = any(condition.maximum is not None for condition in self.entry_conditions)
        self.room = self.get_unit("room") if has_maximum else 0
        self._initial = list(self._iter_initial_plans(demands))
        for key in ("total", *self.symbols):
            self.payment_mask |= self.get_mask(self._units[key])
        self.untapped_last = self._units["last", True]
        self.last_mask = self.get_mask(sum(self._units["last", e] for e in (True, *self.entry_conditions)))
        witnessed = {self._units["for lock", each]: each for each in self.lock_conditions}
        witnessed |= {self._units["for entry", each]: each for each in self.entry_conditions if each.minimum}
        self._witness_counts = {unit: each.minimum for unit, each in witnessed.items()}
        self.witness_mask = self.get_mask(sum(witnessed))
        self.payer_witness = self._units.get(("for lock", EARLIER_PAYER), 0)
        self.any_land_witness = sum(unit for unit, each in witnessed.items() if each.traits == {"land"})
        self.has_idle_roles = bool(witnessed) and self._max_waste > 0
        self._filter_units = {self._units[each] for _, filters in demands for each in filters}

    @property
    def initial_plans(self) -> list[int]:
        return [plan | self.guard_bits for plan in self._initial]

    @property
    def capacity_count(self) -> int:
        return (self.capacities & self.ones).bit_count()

    @property
    def signature(self) -> Hashable:
        """Equal for two spaces in which the same roles have the same effect."""
        counters = (
            self.required,
            self.compared,
            self.optional,
            self.payment_mask,
            self.last_mask,
            self.room,
            self.capacities,
            self.witness_mask,
            self.bonus,
        )
        return self.guard_bits, counters, frozenset(self._initial)

    def get_unit(self, key: Hashable, *, required: bool = False, compared: bool = False) -> int:
        """Return the integer that is 1 in the counter `key`, adding the counter on first use.

        A `required` counter must reach zero. Of two plans, the one lower in `compared` counters is better.
        """
        if key not in self._units:
            unit = self._units[key] = 1 << len(self._units) * self.width
            self.ones |= unit
            self.guard_bits |= unit << self.width - 1
            self.required |= self.get_mask(unit) * required
            self.compared |= self.get_mask(unit) * compared
        return self._units[key]

    def get_mask(self, units: int) -> int:
        """Return the value bits of the counters in `units`."""
        return (units << self.width - 1) - units

    def get_value(self, plan: int, unit: int) -> int:
        return (plan & self.get_mask(unit)) // unit

    def get_nonzero_units(self, vector: int) -> int:
        """Return the units of the counters that `vector`, whose anchor may be -1, would lower."""
        vector = vector + self.anchor & ~self.get_mask(self.anchor)
        return ((vector | self.guard_bits) - self.ones & self.guard_bits) >> self.width - 1

    def add_capacity(self, key: Hashable, count: int) -> int:
        """Add a counter that starts at `count` and need not be used up. Return its unit."""
        unit = self.get_unit(key)
        self.capacities |= self.get_mask(unit)
        self.optional |= self.get_mask(unit)
        self._initial = [plan + unit * min(count, self.turn) for plan in self._initial]
        return unit

    def resolve_entry(self, entry: Entry | Condition) -> bool | Condition:
        """Return whether this turn's land enters untapped, or its condition if that depends on the plan."""
        condition = resolve_entry(entry, self._context, self.turn)
        if isinstance(condition, bool):
            return condition
        if condition.maximum is not None:
            return condition.maximum >= self.turn - 1 or (
                condition.maximum + 1 >= self._min_lands and condition
            )
        if condition.traits == {"land"} and condition.minimum < self._min_lands:
            return True
        return (
            self._supply.can_meet(condition, condition.minimum if condition.in_hand else self.turn - 1)
            and condition
        )

    def list_roles(self, face: Face, entry: bool | Condition) -> set[Role]:
        """Return the roles of `face` on the battlefield, given `entry` if it is this turn's land."""
        if (face, entry) in self._roles:
            return self._roles[face, entry]
        met = [each for each in self.lock_conditions if not each.traits.isdisjoint(face.traits)]
        late_witness = sum(self._units["for lock", each] for each in met if each != EARLIER_PAYER)
        witness = sum(self._units["for lock", each] for each in met) + self._get_entry_witness(face, False)
        drop_count = 1 + face.returns_land
        earlier = self.drops * drop_count + self.room - self.anchor * face.returns_land
        earlier_locks = self._get_locks([EARLIER_PAYER] * face.needs_payment)
        roles = self._roles[face, entry] = set()
        for use in [None, *self._uses[face]]:
            locks = self._get_locks(use.conditions) if use else 0
            for payment, paid_count in self._list_payments(use.production) if use else [(0, 0)]:
                is_allowed = (witness if use is None else not use.entry_turn_only) and drop_count < self.turn
                if is_allowed and drop_count - paid_count <= self._max_waste:
                    roles.add(Role(payment + earlier, locks | earlier_locks, witness, False))
                if use and entry and 1 - paid_count <= self._max_waste:
                    roles.add(Role(payment + self._units["last", entry], locks, late_witness, True))
        if late_witness and self._max_waste > 0:
            # The other lands can be tapped before the trigger of a bounce land or a taxed land resolves.
            roles.add(Role(self._units["last", True], 0, late_witness, True))
        return roles

    def list_reveal_roles(self, face: Face) -> set[Role]:
        witness = self._get_entry_witness(face, True)
        return {Role(0, 0, witness, True)} if witness else set()

    def _get_entry_witness(self, face: Face, in_hand: bool) -> int:
        return sum(
            self._units["for entry", each]
            for each in self.entry_conditions
            if each.minimum
            and each.in_hand == in_hand
            and each.traits & (face.printed_traits if in_hand else face.traits)
        )

    def _get_locks(self, conditions: Iterable[Condition]) -> int:
        return self.get_mask(sum(self._units["lock", each] for each in conditions))

    def get_symbol_unit(self, symbol: int) -> int:
        return self.get_unit(symbol, required=True, compared=True)

    def _list_payments(self, production: Production) -> set[tuple[int, int]]:
        """Return what `production` can subtract from a plan, each with its number of symbols."""
        if production.inputs:
            return {(self._units[production], 1)}
        payments = {(0, 0)}
        for unit in production.outputs:
            deltas = [self._units[each] + self.total for each in self.symbols if can_pay_symbol(unit, each)]
            payments |= {(payment + delta, count + 1) for payment, count in payments for delta in deltas}
        return payments - {(0, 0)}

    def _iter_initial_plans(self, demands: Sequence[tuple[Demand, tuple[Production, ...]]]) -> Iterator[int]:
        """Yield a plan for each demand, each way for this turn's land to enter and each set of conditions."""
        payments = [
            sum(self.get_symbol_unit(symbol) + self.total for symbol in demand)
            + sum(self.get_unit(production, required=True) for production in filters)
            + self.drops * (self.turn - 1)
            for demand, filters in demands
        ]
        any_room = self.room * (self.turn - 1)
        entries = [any_room + self.get_unit(("last", True), required=True)]
        entries += [any_room] * (self._max_waste > 0)
        for each in self.entry_conditions:
            entries.append(
                self.get_unit(("last", each), required=True)
                + (each.minimum and each.minimum * self.get_unit(("for entry", each), required=True))
                + (any_room if each.maximum is None else self.room * each.maximum)
            )
        locks = [0] * len(self._supply.condition_sets)
        for each in self.lock_conditions:
            lock = self.get_unit(("lock", each), compared=True)
            self.optional |= self.get_mask(lock)
            witnesses = each.minimum * self.get_unit(("for lock", each), required=True)
            for index, conditions in enumerate(self._supply.condition_sets):
                locks[index] += witnesses if each in conditions else lock
        return map(sum, product(payments, entries, locks))

    def count_witnesses(self, witness: int) -> int:
        """Return the greatest number of lands that a condition in `witness` looks for."""
        return max([count for unit, count in self._witness_counts.items() if unit & witness], default=0)

    def count_missing_drops(self, plan: int) -> int:
        """Return how many more lands `plan` needs, at one mana each, than it has land drops."""
        drops = self.get_value(plan, self.drops)
        filter_count = sum(self.get_value(plan, unit) for unit in self._filter_units)
        return self.get_value(plan, self.total) + filter_count - drops - bool(plan & self.last_mask)

    def is_accelerant(self, role: Role) -> bool:
        """Whether `role` pays more symbols than it takes land drops."""
        delta = role.delta + self.anchor
        return self.get_value(delta, self.total) > max(1, self.get_value(delta, self.drops))
