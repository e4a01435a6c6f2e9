"""A deck's lands under a game's rules: the entry point for the probability of paying a cost."""

from collections.abc import Sequence
from fractions import Fraction
from math import comb

from bot.decks.deck import Card
from bot.games.mana.automaton import Automaton
from bot.games.mana.cost import ManaCost
from bot.games.mana.deck import Spell, build_basic_land, build_context, read_land
from bot.games.mana.draw_order import OrderGap, is_order_dependent
from bot.games.mana.land import BASIC_TYPES, COMMANDER, Condition, Land
from bot.games.mana.policy import Schedule, build_schedule, compute_hand_weights, compute_outcome_weights
from bot.games.mana.solver import MAX_CELLS, MAX_PLANS, CostSolver, ManaOdds
from bot.games.rules import Game


class ManaBase:
    """The lands among the shuffled `cards`. `mulligans` limits the usual policy; None leaves it whole.

    `automata` is a cache that similar decks can share.
    """

    def __init__(
        self,
        game: Game,
        cards: Sequence[Card],
        commanders: Sequence[Card] = (),
        *,
        second: bool = False,
        mulligans: int | None = None,
        max_plans: int = MAX_PLANS,
        automata: dict[object, Automaton] | None = None,
    ) -> None:
        self.game, self._mulligans, self._max_plans = game, mulligans, max_plans
        self.size = sum(card.copies for card in cards)
        self.context = build_context(game, cards, commanders, second=second)
        counts: dict[Land, int] = {}
        for card in cards:
            if land := read_land(card):
                counts[land] = counts.get(land, 0) + card.copies
        # The basics that the deck lacks are listed with no copies, as candidates for swaps.
        basic_types = {
            trait for land in counts if "basic" in land.faces[0].traits for trait in land.faces[0].traits
        }
        counts |= {build_basic_land(name): 0 for name in BASIC_TYPES if name not in basic_types}
        self.lands, self.copies = tuple(counts), tuple(counts.values())
        abilities = (ability for land in counts for face in land.faces for ability in face.abilities)
        self._relevant_traits = {traits for ability in abilities for traits in ability.restriction}
        entries = [face.entry for land in counts for face in land.faces]
        if revealed := {each.traits for each in entries if isinstance(each, Condition) and each.in_hand}:
            self._relevant_traits |= {*revealed, frozenset({COMMANDER})}
        self._automata = {} if automata is None else automata
        self._solvers: dict[object, CostSolver] = {}

    def build_schedule(self, turn: int) -> Schedule:
        return build_schedule(
            self.game, self.size, turn, second=self.context.second, mulligans=self._mulligans
        )

    def normalize_spell(self, spell: Spell) -> Spell:
        """Return `spell` without its name and the traits that no land looks at. Equal results share odds."""
        traits = frozenset().union(*(each for each in self._relevant_traits if each <= spell.traits))
        return Spell("", spell.cost._replace(text=""), traits)

    def get_solver(
        self, cost: ManaCost, turn: int, traits: frozenset[str], copies: tuple[int, ...] | None = None
    ) -> CostSolver:
        key = (cost, turn, traits, copies or self.copies)
        if key not in self._solvers:
            context = self.context._replace(spell_traits=traits)
            self._solvers[key] = CostSolver(
                cost, turn, context, self.lands, key[-1], self._automata, max_plans=self._max_plans
            )
        return self._solvers[key]

    def compute_odds(
        self,
        cost: ManaCost,
        turn: int | None = None,
        *,
        traits: frozenset[str] = frozenset(),
        max_cells: int = MAX_CELLS,
    ) -> ManaOdds:
        """Return the odds of paying `cost` by `turn`, or on curve, for a spell with `traits`."""
        turn = turn or cost.curve_turn
        schedule = self.build_schedule(turn)
        return self.get_solver(cost, turn, traits).compute_odds(schedule, max_cells)

    def estimate_order_gap(self, cost: ManaCost, turn: int, traits: frozenset[str]) -> OrderGap:
        """Return the amount by which `build_mana_goal` overstates the probability of paying `cost`."""
        if not any(map(is_order_dependent, self.lands)):
            return OrderGap()
        return self.get_solver(cost, turn, traits).estimate_order_gap(self.build_schedule(turn))

    def compute_cast_odds(self, spell: Spell, copies: int, turn: int | None = None) -> ManaOdds | None:
        """Return the odds, with no mulligan, of paying for `spell` and drawing one of its `copies`.

        The card must not be a land too. The result has no `given_lands`, and is None if the copies of fetch
        lands' targets are too much work.
        """
        turn = turn or spell.cost.curve_turn
        schedule = self.build_schedule(turn)._replace(bottomed=(0,))
        solver = self.get_solver(spell.cost, turn, spell.traits)
        rates, land_count = solver.get_success_rates(schedule), sum(self.copies)
        if solver.ignores_target_limits:
            return None
        seen, spell_count = (
            schedule.hand + schedule.earlier_draws + schedule.last_draws,
            self.size - land_count,
        )
        total = paid = Fraction(0)
        for (lands, _, drawn, last), weight in compute_outcome_weights(schedule, land_count).items():
            spells_seen = seen - lands - drawn - last
            missed = Fraction(comb(spell_count - copies, spells_seen), comb(spell_count, spells_seen))
            term = weight * rates[lands + drawn][last]
            paid, total = paid + term, total + term * (1 - missed)
        gap, drawn_share = solver.estimate_order_gap(schedule), total / (paid or 1)
        probability = total / compute_hand_weights(schedule, land_count)[1] - Fraction(gap.loss) * drawn_share
        return ManaOdds(max(Fraction(0), probability), None, gap.margin * float(drawn_share))
