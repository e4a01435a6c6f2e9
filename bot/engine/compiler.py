"""Compilation of a goal into its initial residual formula."""

from collections.abc import Sequence

from bot.engine.bits import list_set_bits
from bot.engine.constraints import CountConstraint, build_hall_constraints, get_support
from bot.engine.cpu_limit import check_cpu_limit
from bot.engine.goal import AllOf, AnyOf, AtLeast, Goal, Not, Separate
from bot.engine.residual import FAILED, MET, ResidualGoal, invert_residual, join_residuals
from bot.engine.residual_table import ResidualTable

_MAX_PRODUCT_CONJUNCTIONS = 64


class GoalCompiler:
    """Compiles goals for decks that hold at most `copies` of each card."""

    def __init__(self, table: ResidualTable, copies: Sequence[int]) -> None:
        self._table = table
        self._get_cells = table.layout.get_scope_cells
        self._copies = copies
        self._deck_size = sum(copies)
        self._alternatives_cache: dict[AtLeast, list[tuple[CountConstraint, ...]]] = {}

    def compile_goal(self, goal: Goal) -> ResidualGoal:
        if isinstance(goal, Not):
            return invert_residual(self.compile_goal(goal.part))
        if isinstance(goal, AllOf):
            return self._build_conjunction([self.compile_goal(part) for part in goal.parts])
        parts = goal.parts if isinstance(goal, AnyOf) else (goal,)
        dnf_parts = [part for part in parts if isinstance(part, (AtLeast, Separate))]
        dnf = FAILED
        for alternative in self._list_alternatives(AnyOf(tuple(dnf_parts))):
            constraints = 0
            for constraint in build_hall_constraints(alternative):
                constraints |= self._table.register_constraint(constraint)
            dnf |= self._table.register_conjunction(constraints)
        others = [self.compile_goal(part) for part in parts if not isinstance(part, (AtLeast, Separate))]
        return join_residuals([MET if dnf & MET else self._table.remove_subsumed(dnf), *others], is_and=False)

    def _build_conjunction(self, parts: list[ResidualGoal]) -> ResidualGoal:
        """Return the AND of `parts`, distributed into one DNF while that stays small: gates are slower."""
        table = self._table
        product = MET
        others = []
        for part in parts:
            if isinstance(part, int) and part >= 0:
                sizes = (product.bit_count(), part.bit_count())
                if 1 in sizes or sizes[0] * sizes[1] <= _MAX_PRODUCT_CONJUNCTIONS:
                    pairs = [
                        (left, right) for left in list_set_bits(product) for right in list_set_bits(part)
                    ]
                    product = FAILED
                    for left, right in pairs:
                        product |= table.register_conjunction(
                            table.conjunctions[left] | table.conjunctions[right]
                        )
                    continue
            others.append(part)
        return join_residuals([product, *others], is_and=True)

    def _list_alternatives(self, goal: Goal) -> list[tuple[CountConstraint, ...]]:
        """Return the alternatives that satisfy `goal`, each a tuple of constraints on disjoint cards."""
        if isinstance(goal, AtLeast):
            if goal.count <= 0:
                return [()]
            if (alternatives := self._alternatives_cache.get(goal)) is None:
                constraint = self._build_constraint(goal)
                alternatives = self._alternatives_cache[goal] = (
                    [(constraint,)] if get_support(constraint) and goal.count <= self._deck_size else []
                )
            return alternatives
        if isinstance(goal, AnyOf):
            alternatives = []
            single_card_cells = 0
            for part in goal.parts:
                for alternative in self._list_alternatives(part):
                    if len(alternative) == 1 and alternative[0][1] == 1:
                        single_card_cells |= get_support(alternative[0])
                    else:
                        alternatives.append(alternative)
            return [((single_card_cells, 1, ()),), *alternatives] if single_card_cells else alternatives
        if not isinstance(goal, Separate):
            raise TypeError(f"{type(goal).__name__} cannot be a part of Separate")
        alternatives = [()]
        for part in goal.parts:
            suffixes = self._list_alternatives(part)
            if len(alternatives) == 1:
                alternatives = [alternatives[0] + suffix for suffix in suffixes]
                continue
            joined = {}
            for alternative in alternatives:
                check_cpu_limit()
                joined.update(dict.fromkeys(tuple(sorted(alternative + suffix)) for suffix in suffixes))
            alternatives = list(joined)
        return alternatives

    def _build_constraint(self, goal: AtLeast) -> CountConstraint:
        if not goal.names or goal.count == 1:
            return (self._get_cells(goal.cards, goal.scope), goal.count, ())
        # A name with one copy cannot be counted twice, so it needs no slot and can share a class.
        repeated = [
            name for name in goal.names if sum(self._copies[card] for card in list_set_bits(name)) > 1
        ]
        slots = tuple(sorted(self._get_cells(name, goal.scope) for name in repeated))
        return (self._get_cells(goal.cards & ~sum(repeated), goal.scope), goal.count, slots)
