"""Dynamic programming over equivalence classes of cards.

Cards that the goal does not distinguish form a class. Each level of the DP distributes the copies of one
class over the segments. The state is the residual formula, and its value is a generating function in the
number of cards dealt to each segment.

For a large DNF the DP counts failing deals, which allows unit elimination. A unit is a conjunction that one
later class satisfies alone. A deal fails only if that class does not satisfy it, so the generating function
is multiplied by that condition at once and the unit is removed from the residual. Residuals that differ only
in their units then merge, which about halves the state count. Counting failures also lets a small gate be
expanded into a signed sum of DNFs.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import islice
from math import comb
from typing import NamedTuple, TypeAlias

from bot.engine.bits import list_set_bits, merge_masks
from bot.engine.class_order import order_classes
from bot.engine.cpu_limit import check_cpu_limit
from bot.engine.inclusion_exclusion import expand_signed_sum
from bot.engine.layout import Segments
from bot.engine.polynomial import PolynomialPacking
from bot.engine.residual import FAILED, MET, Gate, ResidualGoal, list_disjunctions
from bot.engine.residual_table import ResidualTable, Step

Outcome: TypeAlias = tuple[Step, int, int]
"""One distribution of a class over the segments: (step, polynomial, minimum number of cards dealt)."""

Transition: TypeAlias = tuple[int, int, int, int]
"""An outcome applied to a DNF: (conjunctions kept, conjunctions added, polynomial, minimum cards dealt)."""

_BITS_PER_CPU_CHECK = 2_000_000

# Unit elimination multiplies two dense polynomials, so it needs short polynomials and a large DNF.
_MIN_CONJUNCTIONS_FOR_ELIMINATION = 20
_MAX_BITS_FOR_ELIMINATION = 4_000


class _Frontier(NamedTuple):
    """The DP table after some levels: the polynomial of each residual."""

    dnfs: dict[int, int]
    gates: dict[ResidualGoal, int]
    levels: int
    """Bit mask of the levels whose class sizes the table depends on."""


class _Stage:
    """The outcomes of one class at one class size, and the cache of their transitions."""

    __slots__ = (
        "affected",
        "batch_size",
        "conjunction_count",
        "identity",
        "outcomes",
        "transitions",
        "unit_levels",
    )

    def __init__(self, outcomes: list[Outcome], packing: PolynomialPacking) -> None:
        self.outcomes = outcomes
        self.identity = [
            (outcomes[0][0], packing.prepare_factor(sum([factor for _, factor, _ in outcomes])), 0)
        ]
        self.batch_size = _BITS_PER_CPU_CHECK // (len(outcomes) * (packing.target_shift + 2000)) or 1
        self.transitions: dict[int, list[Transition]] = {}
        self.affected = self.conjunction_count = self.unit_levels = 0


class ClassSolver:
    """Counts the deals that satisfy the residual `start`, for any deck of up to `deck_size` cards.

    `varied` is the mask of the cards whose copy counts differ between those decks.
    """

    def __init__(
        self, table: ResidualTable, start: ResidualGoal, segments: Segments, deck_size: int, varied: int = 0
    ) -> None:
        layout = table.layout
        self._table = table
        self._packing = packing = PolynomialPacking([size for _, size in segments], deck_size)
        eliminate_units = (
            merge_masks(list_disjunctions(start)).bit_count() >= _MIN_CONJUNCTIONS_FOR_ELIMINATION
            and packing.is_invertible
            and packing.target_shift <= _MAX_BITS_FOR_ELIMINATION
        )
        self._target = FAILED if eliminate_units else MET
        rows = [segment for segment, _ in segments] + [layout.rest]
        self._classes = classes = order_classes(table, start, rows, varied, eliminate_units=eliminate_units)
        class_cells = sum([card_class.all_cells for card_class in classes])
        start = table.apply_step(
            start, table.get_step(closed=layout.all_cards * layout.every_row & ~class_cells)
        )
        self._frontiers = [self._build_frontier({}, {start: 1}, 0)]
        self._class_sizes = [0] * len(classes)
        self._stages: dict[tuple[int, int], _Stage] = {}
        self._units: dict[int, tuple[int, int]] = {}
        """Maps each unit conjunction to the level of its class and the index of its constraint."""
        self._later_units = [0] * len(classes)
        self._failure_factors = {0: 1}
        for level in reversed(range(1, len(classes))) if eliminate_units else ():
            self._later_units[level - 1] = self._later_units[level]
            if (constraint := classes[level].unit_constraint) is not None:
                self._later_units[level - 1] |= (conjunction := table.register_conjunction(1 << constraint))
                self._units[conjunction.bit_length() - 1] = (level, constraint)

    def compute_probability(self, copies: Sequence[int]) -> Fraction:
        return Fraction(*self.count_deals(copies))

    def count_deals(self, copies: Sequence[int]) -> tuple[int, int]:
        """Return (satisfying deals, all deals) for the deck with `copies` of each card."""
        check_cpu_limit()
        packing, frontiers = self._packing, self._frontiers
        class_sizes = [sum([copies[card] for card in card_class.cards]) for card_class in self._classes]
        if self._stages and class_sizes != self._class_sizes:
            previous = self._class_sizes
            changed = [1 << level for level, count in enumerate(class_sizes) if count != previous[level]]
            self._invalidate_levels(sum(changed))
        self._class_sizes = class_sizes
        for level in range(len(frontiers) - 1, len(class_sizes)):
            frontiers.append(self._advance_frontier(level, frontiers[-1]))
        size = sum(copies)
        filler = packing.get_generating_function(size - sum(class_sizes))
        polynomial = frontiers[-1].dnfs.get(self._target, 0) * filler
        target_count = (polynomial & packing.mask) >> packing.target_shift
        deal_count = 1
        for segment_size in packing.sizes:
            deal_count *= comb(size, segment_size)
            size -= segment_size
        return target_count if self._target == MET else deal_count - target_count, deal_count

    def _invalidate_levels(self, changed_levels: int) -> None:
        """Evict the cached results that depend on the class sizes of `changed_levels`."""
        while self._frontiers[-1].levels & changed_levels:
            self._frontiers.pop()
        if self._units:
            stale_units = sum(
                [1 << unit for unit, (level, _) in self._units.items() if changed_levels >> level & 1]
            )
            self._failure_factors = {
                units: factor for units, factor in self._failure_factors.items() if not units & stale_units
            }
            for stage in self._stages.values():
                if stage.unit_levels & changed_levels:
                    stage.transitions.clear()

    def _advance_frontier(self, level: int, frontier: _Frontier) -> _Frontier:
        stage = self._get_stage(level)
        dnfs = self._advance_dnfs(level, stage, frontier.dnfs)
        levels = frontier.levels | 1 << level | stage.unit_levels
        return self._build_frontier(dnfs, self._advance_gates(stage, frontier.gates), levels)

    def _advance_dnfs(self, level: int, stage: _Stage, dnfs: dict[int, int]) -> dict[int, int]:
        table, packing = self._table, self._packing
        mask, degree_shift, total = packing.mask, packing.degree_shift, packing.total
        non_target = 1 - self._target
        if stage.conjunction_count < len(table.conjunctions):
            stage.conjunction_count = len(table.conjunctions)
            stage.affected = table.get_affected_conjunctions(stage.outcomes[0][0])
            stage.transitions.clear()
        successors: dict[int, int] = {}
        get_polynomial, transitions = successors.get, stage.transitions
        infeasible = table.get_infeasible_masks(total)
        relevant = stage.affected | self._later_units[level]
        residuals = iter(dnfs.items())
        for _ in range(0, len(dnfs), stage.batch_size):
            check_cpu_limit()
            # Hot loop. DNFs that agree on the `relevant` conjunctions share their transitions.
            for dnf, unmasked in islice(residuals, stage.batch_size):
                if polynomial := unmasked & mask:
                    capacity = total - ((polynomial & -polynomial).bit_length() - 1) // degree_shift
                    key = dnf & relevant
                    applicable = transitions.get(key) or self._compute_transitions(level, stage, key)
                    for kept, added, factor, min_cards in applicable:
                        if (
                            min_cards <= capacity
                            and (successor := (dnf & kept | added) & ~infeasible[capacity - min_cards])
                            != non_target
                        ):
                            successors[successor] = get_polynomial(successor, 0) + polynomial * factor
        return successors

    def _advance_gates(self, stage: _Stage, gates: dict[ResidualGoal, int]) -> dict[ResidualGoal, int]:
        table, packing, non_target = self._table, self._packing, 1 - self._target
        successors: dict[ResidualGoal, int] = {}
        for gate, unmasked in gates.items():
            check_cpu_limit()
            if polynomial := unmasked & packing.mask:
                capacity = packing.total - packing.get_min_degree(polynomial)
                for step, factor, min_cards in stage.outcomes:
                    if min_cards <= capacity:
                        successor = table.prune_infeasible(table.apply_step(gate, step), capacity - min_cards)
                        if successor != non_target:
                            successors[successor] = successors.get(successor, 0) + polynomial * factor
        return successors

    def _build_frontier(
        self, dnfs: dict[int, int], residuals: dict[ResidualGoal, int], levels: int
    ) -> _Frontier:
        """Return the frontier of `dnfs` plus `residuals`, converting residuals to DNFs where possible."""
        gates: dict[ResidualGoal, int] = {}
        for residual, polynomial in residuals.items():
            if not isinstance(residual, Gate) and residual >= 0:
                dnfs[residual] = dnfs.get(residual, 0) + polynomial
            elif self._target == FAILED and (terms := expand_signed_sum(residual)):
                check_cpu_limit()
                for dnf, coefficient in terms.items():
                    dnfs[dnf] = dnfs.get(dnf, 0) + polynomial * coefficient
            else:
                gates[residual] = polynomial
        return _Frontier(dnfs, gates, levels)

    def _compute_transitions(self, level: int, stage: _Stage, relevant: int) -> list[Transition]:
        """Cache and return the transitions of a DNF whose affected and unit conjunctions are `relevant`."""
        table, affected = self._table, relevant & stage.affected
        transitions = []
        for step, factor, min_cards in stage.outcomes if affected else stage.identity:
            kept, added = table.compute_transition(affected, step)
            if added != MET and (units := (relevant | added) & self._later_units[level]):
                for conjunction in list_set_bits(units):
                    unit_level, constraint = self._units[conjunction]
                    stage.unit_levels |= 1 << unit_level
                    kept &= ~table.dependents[constraint]
                restricted = factor * self._get_failure_factor(units) & self._packing.mask
                transitions.append((kept, added & kept, restricted, min_cards))
            elif added != MET or self._target == MET:
                transitions.append((kept, added, factor, min_cards))
        stage.transitions[relevant] = transitions
        return transitions

    def _get_failure_factor(self, units: int) -> int:
        """Return the factor that restricts a generating function to deals that satisfy none of `units`.

        It includes the inverse of each class's unrestricted series, which that class's own level multiplies
        in later.
        """
        if (factor := self._failure_factors.get(units)) is None:
            conjunction = units.bit_length() - 1
            if other_units := units ^ 1 << conjunction:
                factor = self._get_failure_factor(1 << conjunction) * self._get_failure_factor(other_units)
            else:
                level, _ = self._units[conjunction]
                outcomes = self._get_stage(level).outcomes
                polynomial = sum(
                    [factor for step, factor, _ in outcomes if self._table.apply_step(units, step) == FAILED]
                )
                factor = polynomial * self._packing.get_inverse_series(self._class_sizes[level])
            factor = self._failure_factors[units] = factor & self._packing.mask
        return factor

    def _get_stage(self, level: int) -> _Stage:
        copies = self._class_sizes[level]
        if (stage := self._stages.get((level, copies))) is None:
            card_class, packing = self._classes[level], self._packing
            outcomes = []
            for counts, polynomial in packing.enumerate_outcomes(copies, card_class.caps).items():
                drawn = tuple([pair for pair in zip(card_class.cells, counts, strict=True) if pair[1]])
                step = self._table.get_step(drawn, card_class.all_cells)
                factor = packing.prepare_factor(polynomial)
                outcomes.append((step, factor, packing.get_min_degree(polynomial)))
            stage = self._stages[level, copies] = _Stage(outcomes, packing)
        return stage
