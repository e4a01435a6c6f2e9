"""Interning of constraints and conjunctions, and the memoized transitions of residual formulas."""

from collections.abc import Iterable

from bot.engine.bits import list_set_bits, merge_masks, partition_masks
from bot.engine.constraints import CountConstraint, DrawnCells, get_support, reduce_constraint
from bot.engine.cpu_limit import check_cpu_limit
from bot.engine.layout import Layout
from bot.engine.residual import (
    FAILED,
    MET,
    Gate,
    ResidualGoal,
    invert_residual,
    join_residuals,
    list_disjunctions,
)


class _Incidence:
    """The constraints and conjunctions whose support intersects `cells`.

    It covers the first `constraint_count` constraints and `conjunction_count` conjunctions of the table.
    """

    __slots__ = (
        "cells",
        "conjunction_count",
        "conjunctions",
        "constraint_count",
        "constraints",
        "dnf_caches",
        "indexes",
    )

    def __init__(self, cells: int) -> None:
        self.cells = cells
        self.constraints = self.conjunctions = self.constraint_count = self.conjunction_count = 0
        self.indexes: list[int] = []
        self.dnf_caches: list[dict[int, tuple[int, int]]] = []


class Step:
    """Deals the cards in `drawn` and closes the cells in `closed`. Caches the resulting transitions."""

    __slots__ = ("closed", "conjunctions", "constraints", "dnfs", "drawn", "gates", "incidence")

    def __init__(self, drawn: DrawnCells, closed: int, incidence: _Incidence) -> None:
        self.drawn, self.closed, self.incidence = drawn, closed, incidence
        self.constraints: dict[int, int] = {0: 0}
        self.conjunctions: dict[int, int] = {}
        self.dnfs: dict[int, tuple[int, int]] = {}
        self.gates: dict[Gate, ResidualGoal] = {}
        incidence.dnf_caches.append(self.dnfs)


class ResidualTable:
    """Interns the constraints and conjunctions of one query, and applies steps to its residuals."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.constraints: list[CountConstraint] = []
        self.conjunctions: list[int] = [0]
        """Each conjunction, as a bit mask of constraint indexes."""
        self.dependents: list[int] = []
        """For each constraint, the mask of the conjunctions that imply it."""
        self._constraint_indexes: list[list[int]] = [[]]
        self._constraint_bits: dict[CountConstraint, int] = {}
        self._conjunction_bits = {0: MET}
        self.supports: list[int] = []
        self._counts: list[int] = []
        self._implied: list[int] = []
        self._occurrences: list[int] = []
        self._steps: dict[tuple[DrawnCells, int], Step] = {}
        self._incidences: dict[int, _Incidence] = {}
        self._undealt_cells = layout.get_cells(layout.all_cards, layout.rest)
        self._infeasible: list[int] = []
        self._pruned: dict[tuple[Gate, int], ResidualGoal] = {}

    def register_constraint(self, constraint: CountConstraint) -> int:
        """Intern `constraint` and return its one-bit mask."""
        if bit := self._constraint_bits.get(constraint):
            return bit
        check_cpu_limit()
        bit = self._constraint_bits[constraint] = 1 << len(self.constraints)
        cells, count, slots = constraint
        support = get_support(constraint) if slots else cells
        implied = dependents = 0
        for index, other_support in enumerate(self.supports):
            if support & other_support:
                other_cells, other_count, other_slots = self.constraints[index]
                same_cells = cells == other_cells and slots == other_slots
                if count >= other_count and (same_cells or not support & ~other_cells):
                    implied |= 1 << index
                elif count <= other_count and (same_cells or not other_support & ~cells):
                    self._implied[index] |= bit
                    dependents |= self._occurrences[index]
        self.constraints.append(constraint)
        self.supports.append(support)
        self._counts.append(count)
        self._implied.append(implied)
        self._occurrences.append(0)
        self.dependents.append(dependents)
        return bit

    def register_conjunction(self, constraints: int) -> int:
        """Intern the conjunction of the mask `constraints` and return its one-bit mask, which is a DNF."""
        if bit := self._conjunction_bits.get(constraints):
            return bit
        check_cpu_limit()
        indexes = list_set_bits(constraints)
        # Constraints with disjoint supports need disjoint cards, so their counts sum to a lower bound. Taking
        # the largest first tightens it.
        indexes.sort(key=self._counts.__getitem__, reverse=True)
        implied = min_cards = 0
        used = self._undealt_cells
        for index in indexes:
            implied |= self._implied[index]
            if not self.supports[index] & used:
                used |= self.supports[index]
                min_cards += self._counts[index]
        if constraints & implied:
            bit = self._conjunction_bits[constraints] = self.register_conjunction(constraints & ~implied)
            return bit
        bit = self._conjunction_bits[constraints] = 1 << len(self.conjunctions)
        self.conjunctions.append(constraints)
        self._constraint_indexes.append(indexes)
        occurrences, dependents = self._occurrences, self.dependents
        for index in indexes:
            occurrences[index] |= bit
            dependents[index] |= bit
        for index in list_set_bits(implied):
            dependents[index] |= bit
        infeasible = self.get_infeasible_masks(min_cards - 1)
        for card_count in range(min_cards):
            infeasible[card_count] |= bit
        return bit

    def get_step(self, drawn: DrawnCells = (), closed: int = 0) -> Step:
        if (step := self._steps.get((drawn, closed))) is None:
            cells = closed
            for cell, _ in drawn:
                cells |= cell
            if (incidence := self._incidences.get(cells)) is None:
                incidence = self._incidences[cells] = _Incidence(cells)
            step = self._steps[drawn, closed] = Step(drawn, closed, incidence)
        return step

    def apply_step(self, residual: ResidualGoal, step: Step) -> ResidualGoal:
        """Return the successor of `residual` under `step`."""
        if isinstance(residual, Gate):
            if (successor := step.gates.get(residual)) is None:
                parts = [self.apply_step(part, step) for part in residual.parts]
                successor = step.gates[residual] = join_residuals(parts, is_and=residual.is_and)
            return successor
        return (
            invert_residual(self.advance_disjunction(~residual, step))
            if residual < 0
            else self.advance_disjunction(residual, step)
        )

    def advance_disjunction(self, dnf: int, step: Step) -> int:
        if dnf.bit_count() == 1:
            return self._advance_conjunction(dnf.bit_length() - 1, step)
        if dnf >> step.incidence.conjunction_count:
            self._refresh_incidence(step.incidence)
        if affected := dnf & step.incidence.conjunctions:
            kept, added = self.compute_transition(affected, step)
            return dnf & kept | added
        return dnf

    def get_affected_conjunctions(self, step: Step) -> int:
        """Return the mask of the registered conjunctions that `step` changes."""
        if step.incidence.conjunction_count < len(self.conjunctions):
            self._refresh_incidence(step.incidence)
        return step.incidence.conjunctions

    def get_constraints(self, dnf: int) -> int:
        return merge_masks([self.conjunctions[conjunction] for conjunction in list_set_bits(dnf)])

    def get_single_constraint(self, residual: ResidualGoal) -> CountConstraint | None:
        """Return the constraint of `residual` if it consists of exactly one, else None."""
        if isinstance(residual, Gate) or residual < 0 or residual.bit_count() != 1:
            return None
        constraints = self._constraint_indexes[residual.bit_length() - 1]
        return self.constraints[constraints[0]] if len(constraints) == 1 else None

    def remove_subsumed(self, dnf: int) -> int:
        """Return `dnf` without the conjunctions that another of its conjunctions subsumes."""
        return dnf & ~self._find_subsumed(dnf)

    def _find_subsumed(self, dnf: int) -> int:
        """Return the mask of the registered conjunctions that a different conjunction of `dnf` subsumes."""
        subsumed = 0
        for conjunction in list_set_bits(dnf):
            stronger = ~(1 << conjunction)
            for index in self._constraint_indexes[conjunction]:
                stronger &= self.dependents[index]
            subsumed |= stronger
        return subsumed

    def get_infeasible_masks(self, maximum: int) -> list[int]:
        """Return a list whose element n is the mask of the conjunctions that need more than n cards.

        It has at least `maximum + 1` elements, and is updated in place as conjunctions are registered.
        """
        self._infeasible += [0] * (maximum + 1 - len(self._infeasible))
        return self._infeasible

    def prune_infeasible(self, residual: ResidualGoal, card_count: int) -> ResidualGoal:
        """Return `residual` without the conjunctions that need more than `card_count` further cards."""
        if card_count >= len(self._infeasible):
            return residual
        if isinstance(residual, Gate):
            if (pruned := self._pruned.get((residual, card_count))) is None:
                parts = [self.prune_infeasible(part, card_count) for part in residual.parts]
                pruned = self._pruned[residual, card_count] = join_residuals(parts, is_and=residual.is_and)
            return pruned
        if residual < 0:
            return invert_residual(~residual & ~self._infeasible[card_count])
        return residual & ~self._infeasible[card_count]

    def is_monotone(self, residual: ResidualGoal) -> bool:
        """Return whether drawing an additional card can never falsify `residual`."""
        if isinstance(residual, Gate):
            return all(map(self.is_monotone, residual.parts))
        return residual >= 0 and not self.layout.counts_deck

    def is_dominant(self, card: int, other: int) -> bool:
        """Return whether `card` counts towards every registered constraint that `other` does, per segment."""
        check_cpu_limit()
        rows = self.layout.every_row
        # A slot may already be filled, so `card` is only guaranteed to count in `cells`.
        constraints = zip(self.constraints, self.supports, strict=True)
        return not any(support >> other & rows & ~(cells >> card) for (cells, _, _), support in constraints)

    def partition_cards(self, residual: ResidualGoal, distinguished: Iterable[int] = ()) -> list[int]:
        """Return the equivalence classes of cards under `residual`, refined by the masks in `distinguished`.

        Cards that occur in neither are omitted.
        """
        cell_sets = set()
        for dnf in list_disjunctions(residual):
            outs = constraints = 0
            for conjunction in list_set_bits(dnf):
                indexes = self._constraint_indexes[conjunction]
                if len(indexes) == 1 and self.constraints[indexes[0]][1] == 1:
                    outs |= self.supports[indexes[0]]
                else:
                    constraints |= self.conjunctions[conjunction]
            # An out is a card that satisfies the DNF alone, so all outs are equivalent.
            cell_sets.add(outs)
            for index in list_set_bits(constraints):
                cells, _, slots = self.constraints[index]
                cell_sets.add(cells & ~outs)
                cell_sets.update(slot & ~outs for slot in slots)
        card_sets = set(distinguished)
        for cells in cell_sets:
            card_sets |= self.layout.split_card_sets(cells)
        return partition_masks(sorted(card_sets))

    def _index_constraints(self, incidence: _Incidence) -> None:
        cells, supports = incidence.cells, self.supports
        for index in range(incidence.constraint_count, len(supports)):
            if supports[index] & cells:
                incidence.constraints |= 1 << index
                incidence.indexes.append(index)
        incidence.constraint_count = len(supports)

    def _refresh_incidence(self, incidence: _Incidence) -> None:
        self._index_constraints(incidence)
        for index in incidence.indexes:
            incidence.conjunctions |= self._occurrences[index]
        incidence.conjunction_count = len(self.conjunctions)
        # Cached transitions predate the new conjunctions, and would not remove those that are subsumed.
        for cache in incidence.dnf_caches:
            cache.clear()

    def compute_transition(self, affected: int, step: Step) -> tuple[int, int]:
        """Return the masks (kept, added) of the conjunctions after applying `step` to those in `affected`."""
        if result := step.dnfs.get(affected):
            return result
        added = 0
        for conjunction in list_set_bits(affected):
            added |= self._advance_conjunction(conjunction, step)
        if added & MET:
            result = (0, MET)
        else:
            subsumed = self._find_subsumed(added)
            result = (~(affected | subsumed), added & ~subsumed)
        step.dnfs[affected] = result
        return result

    def _advance_conjunction(self, conjunction: int, step: Step) -> int:
        if (successor := step.conjunctions.get(conjunction)) is None:
            constraints = self.conjunctions[conjunction]
            if constraints >> step.incidence.constraint_count:
                self._index_constraints(step.incidence)
            affected = constraints & step.incidence.constraints
            if (reduced := step.constraints.get(affected)) is None:
                reduced = self._advance_constraints(affected, step)
            successor = step.conjunctions[conjunction] = (
                FAILED if reduced < 0 else self.register_conjunction(constraints ^ affected | reduced)
            )
        return successor

    def _advance_constraints(self, constraints: int, step: Step) -> int:
        """Return the mask `constraints` reduced by `step`, or a negative number if one is unsatisfiable."""
        successor = 0
        for index in list_set_bits(constraints):
            if (bit := step.constraints.get(1 << index)) is None:
                reduced = reduce_constraint(self.constraints[index], step.drawn, step.closed)
                bit = step.constraints[1 << index] = (
                    -1 if reduced is False else 0 if reduced is True else self.register_constraint(reduced)
                )
            successor |= bit
        step.constraints[constraints] = successor
        return successor
