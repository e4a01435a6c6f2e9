"""The probability of paying a cost by a turn from lands alone."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import copy
from fractions import Fraction
from math import inf, lcm
from typing import NamedTuple, Self

from bot.games.mana.automaton import Automaton, order_classes
from bot.games.mana.bottoming import solve_bottoming
from bot.games.mana.cost import ManaCost
from bot.games.mana.counting import StateLimitError, compute_success_rates
from bot.games.mana.draw_order import OrderGap, estimate_order_gap
from bot.games.mana.land import Land, ManaContext
from bot.games.mana.policy import Outcome, Schedule, compute_hand_weights, compute_outcome_weights
from bot.games.mana.roles import TargetLimit, build_roles

MAX_CELLS = 4_000_000
"""The default limit on pairs of a hand and a draw when choosing the lands to put on the bottom."""
MAX_PLANS = 70_000
"""The default limit on the plans of an automaton that counts the copies of fetch lands' targets."""
_FEW_CAPACITIES = 3
"""Up to this many scarce targets, ignoring their copies would save little work."""


class ManaOdds(NamedTuple):
    probability: Fraction
    given_lands: Fraction | None
    """The probability given `ManaCost.land_count` lands by the turn, or None if the deck cannot have them."""
    margin: float = 0.0
    """The uncertainty of `probability`, on the same scale, or zero if the figures are exact.

    It sums a bound for hands that bottom lands and were too many to solve one by one, a bound for
    `ignores_target_limits`, and `OrderGap.margin`.
    """
    ignores_target_limits: bool = False
    """Limiting fetch lands to the copies of each target was too much work, which `margin` allows for."""


class CostSolver:
    """Solves one cost on one turn, for `copies` of each of `lands`.

    `automata` lets solvers for similar decks share their automata.
    """

    def __init__(
        self,
        cost: ManaCost,
        turn: int,
        context: ManaContext,
        lands: Sequence[Land],
        copies: Sequence[int],
        automata: dict[object, Automaton] | None = None,
        *,
        max_plans: int = MAX_PLANS,
        target_limit: TargetLimit = TargetLimit.EXACT,
    ) -> None:
        self._cost, self._turn, self._context = cost, turn, context
        self._lands, self._land_copies = lands, copies
        self._automata = {} if automata is None else automata
        self._rates: dict[int, list[tuple[Fraction, Fraction]]] = {}
        self._build_automaton(target_limit)
        self._max_plans = max_plans if self._capacity_count > _FEW_CAPACITIES else inf

    def _build_automaton(self, target_limit: TargetLimit) -> None:
        space, roles = build_roles(
            self._cost, self._turn, self._context, self._lands, self._land_copies, target_limit=target_limit
        )
        classes = order_classes(space, set(roles))
        self._capacity_count, self._max_plans = space.capacity_count, inf
        self._bonus = space.bonus
        self.ignores_target_limits = target_limit is TargetLimit.UPPER_BOUND
        self.layers = [classes.index(each) for each in roles]
        """The class of each land."""
        key = (space.signature, tuple(classes))
        if key not in self._automata:
            self._automata[key] = Automaton(space, classes)
        self.automaton = self._automata[key]
        self.has_scarce_targets = bool(space.capacities)
        self.copies = self._count_by_class(self._land_copies)

    def _count_by_class(self, land_copies: Sequence[int]) -> list[int]:
        copies = [0] * len(self.automaton.classes)
        for layer, count in zip(self.layers, land_copies, strict=True):
            copies[layer] += count
        return copies

    def with_copies(self, land_copies: Sequence[int]) -> Self:
        """Return a solver for other copies of the same lands, in which every land keeps its roles."""
        copies = self._count_by_class(land_copies)
        if copies == self.copies:
            return self
        solver = copy(self)
        solver.copies, solver._land_copies, solver._rates, solver._max_plans = copies, land_copies, {}, inf
        return solver

    def get_success_rates(self, schedule: Schedule) -> list[tuple[Fraction, Fraction]]:
        """Return `compute_success_rates` for `schedule`. This may set `ignores_target_limits`."""
        seen = schedule.hand + schedule.earlier_draws
        if seen not in self._rates:
            try:
                self._rates[seen] = compute_success_rates(self.automaton, self.copies, seen, self._max_plans)
            except StateLimitError:
                self.automaton.clear_caches()
                self._build_automaton(TargetLimit.UPPER_BOUND)
                self._rates[seen] = compute_success_rates(self.automaton, self.copies, seen)
            self.automaton.clear_caches()
        return self._rates[seen]

    def estimate_order_gap(self, schedule: Schedule) -> OrderGap:
        """Return the correction for the order of earlier draws, which is zero for most decks."""
        return estimate_order_gap(
            self._lands,
            self._land_copies,
            schedule,
            self._turn,
            self.get_success_rates(schedule),
            mana=min(map(len, self._cost.demands)),
            bonus=self._bonus,
            enough=self._cost.land_count,
        )

    def compute_odds(self, schedule: Schedule, max_cells: int = MAX_CELLS) -> ManaOdds:
        """Return the odds, with every source of error in their `margin`."""
        odds = self.estimate_odds(schedule, max_cells)
        margin = odds.margin
        if self.ignores_target_limits:
            lower = CostSolver(
                self._cost,
                self._turn,
                self._context,
                self._lands,
                self._land_copies,
                self._automata,
                target_limit=TargetLimit.LOWER_BOUND,
            ).estimate_odds(schedule, max_cells)
            margin = max(margin, float(odds.probability - lower.probability) + lower.margin)
        gap = self.estimate_order_gap(schedule)
        return odds._replace(
            probability=max(Fraction(0), odds.probability - Fraction(gap.loss)),
            given_lands=odds.given_lands
            and max(Fraction(0), odds.given_lands - Fraction(gap.loss_given_lands)),
            margin=margin + gap.margin,
        )

    def estimate_odds(self, schedule: Schedule, max_cells: int = 0) -> ManaOdds:
        """Return the odds, with a `margin` for the bottoming that exceeds `max_cells` and nothing else."""
        land_count, enough = sum(self.copies), self._cost.land_count
        rates = self.get_success_rates(schedule)
        hand_weights, denominator = compute_hand_weights(schedule, land_count)
        outcomes = compute_outcome_weights(schedule, land_count)
        margins = _compute_error_bounds(rates, outcomes, denominator, enough)
        solved = solve_bottoming(self.automaton, self.copies, schedule, margins, enough, max_cells)
        weights: Counter[tuple[int, int, bool]] = Counter()
        enough_weight = 0
        for (lands, bottomed, drawn, last), weight in outcomes.items():
            is_enough = lands - bottomed + drawn + last >= enough
            enough_weight += weight * is_enough
            if (lands, bottomed) not in solved:
                weights[lands + drawn - bottomed * (not is_enough), last, is_enough] += weight
        paid = Fraction(sum(hand_weights[case] * total for case, (total, _) in solved.items()))
        paid_with_enough = Fraction(sum(hand_weights[case] * joint for case, (_, joint) in solved.items()))
        # Summing over one denominator avoids reducing a Fraction for each term.
        scale = lcm(*(rate.denominator for pair in rates for rate in pair))
        sums = [0, 0]
        for (seen, last, is_enough), weight in weights.items():
            rate = rates[seen][last]
            sums[is_enough] += rate.numerator * (scale // rate.denominator) * weight
        paid, paid_with_enough = (
            paid + Fraction(sum(sums), scale),
            paid_with_enough + Fraction(sums[True], scale),
        )
        return ManaOdds(
            paid / denominator,
            paid_with_enough / enough_weight if enough_weight else None,
            sum(margin for case, margin in margins.items() if case not in solved),
            self.ignores_target_limits,
        )


def _compute_error_bounds(
    rates: Sequence[tuple[Fraction, Fraction]], outcomes: dict[Outcome, int], denominator: int, enough: int
) -> dict[tuple[int, int], float]:
    """Return a bound on the error of the estimate, by (lands in hand, lands bottomed), where it is not zero.

    The best choice is no worse than bottoming at random, and no better than keeping every land.
    """
    floats = [(float(without_land), float(with_land)) for without_land, with_land in rates]
    min_lands = min(
        (seen + last for seen, pair in enumerate(rates) for last in (0, 1) if pair[last]), default=0
    )
    above: dict[tuple[int, int], float] = defaultdict(float)
    below: dict[tuple[int, int], float] = defaultdict(float)
    for (lands, bottomed, drawn, last), weight in outcomes.items():
        kept = lands - bottomed + drawn
        if bottomed and kept + last >= min_lands:
            gap = floats[lands + drawn][last] - floats[kept][last]
            if not gap and rates[lands + drawn][last] == rates[kept][last]:
                continue
            (above if kept + last >= enough else below)[lands, bottomed] += weight / denominator * gap
    return {case: max(above[case], below[case]) for case in above.keys() | below.keys()}
