"""Best play by a memoized expectimax, within a budget of steps that does not depend on the machine."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from math import comb, lcm

from bot.engine.cpu_limit import check_cpu_limit
from bot.games.effects.definition import Area
from bot.games.play.areas import get_area
from bot.games.play.magic_text import LAND_DROP_FLAG
from bot.games.play.model import Model
from bot.games.play.piles import ALL_CLASSES, BLANK, FIELD, count_subpiles, list_subpiles
from bot.games.play.program import Instruction, Opcode, Play, iter_instructions
from bot.games.play.relevance import Relevance, find_relevance
from bot.games.play.state import State, StateKey
from bot.games.play.transitions import (
    CHANCE,
    TERMINAL,
    Action,
    Outcome,
    advance_state,
    apply_action,
    apply_outcome,
    create_state,
    list_actions,
    list_movable,
)
from bot.games.rules import BasicRule

_CHANCE_DEPTH = 24
"""Values are integers over lcm(1..size) to this power. Every comb(n, k) divides lcm(1..n)."""
_INITIAL_BUDGET_SHARE = 0.2
_STEPS_PER_OPENING_HAND = 12
"""A lower estimate, by which a hopeless search is not started."""

_UNBOUNDED_OPCODES = (Opcode.SHUFFLE, Opcode.REDRAW, Opcode.HIDE)

_Distribution = Iterator[tuple[int, int, list[tuple[Outcome, int]]]]
"""Groups of weighted outcomes. An outcome's probability is `weight * numerator / denominator`."""


class NotExactError(Exception):
    """The search exceeded its step budget, or reached a state whose probabilities it cannot represent."""


def _find_free_drops(model: Model) -> set[Play]:
    """Return the land drops that are never worse than ending the turn without one."""
    if not model.mana or not model.goal.is_monotone or model.mana.has_entry_conditions:
        return set()
    if any(move.source is Area.HAND for play in model.plays for move in play.moves):
        return set()
    return {
        play
        for play in model.plays
        if LAND_DROP_FLAG in play.effect.sets_flags and len(model.hand_plays[play.offset]) == 1
        and not play.program and not play.mana_cost
    }  # fmt: skip


class Solver:
    """Solves decks of one model. They share the memo and the budget of `step_budget` transitions."""

    def __init__(self, model: Model, maximum_size: int, step_budget: int) -> None:
        self._model = model
        self.step_budget = self._step_limit = step_budget
        self.step_count = 0
        # With mulligans, the first hand's value includes those of all later hands.
        self._is_first_deal = not model.deal.mulligans
        self._scale: int = lcm(*range(1, maximum_size + 2)) ** _CHANCE_DEPTH
        self._values: dict[StateKey, int] = {}
        self._relevances: dict[tuple[object, int, int], Relevance] = {}
        self._counts_hand = any(play.counts_hand for play in model.plays)
        self._free_drops = _find_free_drops(model)
        self._list_subpiles = cache(list_subpiles)

    def compute_probability(self, library: int) -> Fraction:
        if count_subpiles(library, self._model.deal.hand) * _STEPS_PER_OPENING_HAND > self.step_budget:
            raise NotExactError(f"too many opening hands for step_budget={self.step_budget}")
        state = create_state(self._model, library)
        try:
            return self._compute_root_value(state) / self._scale
        except RecursionError as error:
            raise NotExactError("the game has too many steps for the recursion limit") from error

    def _compute_root_value(self, state: State) -> Fraction:
        """Return the value of the first node. A deal that needs a Basic has any integer as denominator."""
        if self._model.deal.basic_rule is BasicRule.NONE or state.goal.is_decided:
            return Fraction(self._compute_value(state))
        groups = self._iter_opening_hands(state.unseen, self._model.deal.hand)
        means = (Fraction(n * self._sum_values(state, outcomes), d) for n, d, outcomes in groups)
        return sum(means, Fraction(0))

    def _sum_values(self, state: State, outcomes: list[tuple[Outcome, int]]) -> int:
        model, weighted_sum = self._model, 0
        is_paced = self._is_first_deal and state.program[0].opcode is Opcode.DEAL
        self._is_first_deal = False
        for index, (outcome, weight) in enumerate(outcomes):
            if is_paced:
                # A search that is far behind on the opening hands is given up before its budget is spent.
                share = min(1.0, _INITIAL_BUDGET_SHARE + 2 * (index + 1) / len(outcomes))
                self._step_limit = int(share * self.step_budget)
            child = state.copy()
            apply_outcome(model, child, outcome)
            weighted_sum += weight * self._compute_value(child)
        return weighted_sum

    def _compute_value(self, state: State) -> int:
        """Return the value of `state`, which this changes."""
        model = self._model
        self.step_count += 1
        kind = advance_state(model, state)
        if kind is TERMINAL:
            return self._scale if state.goal.is_met else 0
        relevance = self._merge_dead_classes(state) if state.phase > model.setup_phase else None
        key = state.get_key()
        if (value := self._values.get(key)) is None:
            if self.step_count > self._step_limit:
                raise NotExactError(f"more than step_limit={self._step_limit} steps")
            check_cpu_limit()
            value = self._compute_mean(state) if kind is CHANCE else self._compute_maximum(state, relevance)
            self._values[key] = value
        return value

    def _compute_maximum(self, state: State, relevance: Relevance | None) -> int:
        best = 0
        for action in self._prune_actions(state, list_actions(self._model, state), relevance):
            child = state.copy()
            apply_action(self._model, child, action)
            best = max(best, self._compute_value(child))
            if best == self._scale:
                break
        return best

    def _prune_actions(
        self, state: State, actions: list[Action], relevance: Relevance | None
    ) -> list[Action]:
        if not state.program:
            actions = [
                a for a in actions if not (relevance and isinstance(a, tuple) and a[0] not in relevance.plays)
            ]
            # Plays without chance come first, since a certain success ends the search.
            actions.sort(key=lambda action: bool(action[0].draw_count) if isinstance(action, tuple) else 2)
            must_play_land = any(
                isinstance(action, tuple) and action[0] in self._free_drops for action in actions
            )
            return actions[:-1] if must_play_land else actions
        move = state.program[0]
        if (
            BLANK in actions
            and move.opcode is Opcode.MOVE
            and move.source is Area.HAND
            and move.destination in (Area.DISCARD, Area.EXILE)
            and not move.optional
            and state.goal.is_monotone
            and not self._model.recoverable_mask
        ):
            return [BLANK]
        return actions

    def _compute_mean(self, state: State) -> int:
        total = 0
        for numerator, denominator, outcomes in self._iter_outcomes(state, state.program[0]):
            mean, remainder = divmod(self._sum_values(state, outcomes) * numerator, denominator)
            if remainder:
                raise NotExactError(f"more than {_CHANCE_DEPTH=} chance nodes on one path")
            total += mean
        return total

    def _merge_dead_classes(self, state: State) -> Relevance:
        """Turn the cards that can no longer matter into blanks, so that more states are equal."""
        key = (state.goal, state.phase, state.flags)
        if (relevance := self._relevances.get(key)) is None:
            relevance = self._relevances[key] = find_relevance(
                self._model, state.goal, state.phase, state.flags
            )
        live_mask = relevance.live_mask | FIELD << BLANK
        if state.bottom > FIELD and self._is_bottom_unreachable(state, relevance):
            state.bottom %= FIELD
        if (state.hand | state.unseen | state.certain | state.bottom | state.revealed) & ~live_mask:
            self._merge_into_blanks(state, live_mask)
        if not self._counts_hand:
            state.hand &= ~FIELD
        return relevance

    def _merge_into_blanks(self, state: State, live_mask: int) -> None:
        for instruction in iter_instructions(state.program):
            reads_cards = instruction.opcode <= Opcode.MOVE_RANDOM or instruction.opcode is Opcode.REQUIRE
            if reads_cards and instruction.mask != ALL_CLASSES:
                live_mask |= instruction.mask
        for name in ("hand", "unseen", "certain", "bottom", "revealed"):
            if dead := (pile := getattr(state, name)) & ~live_mask:
                setattr(state, name, pile - dead + dead % FIELD)

    def _is_bottom_unreachable(self, state: State, relevance: Relevance) -> bool:
        model = self._model
        copies = state.hand + state.unseen + state.certain + state.revealed + sum(1 << c for c in state.top)
        draw_count = model.phases[-1].seen - model.phases[state.phase].seen
        draw_count += sum(each.count for each in state.program if each.opcode is Opcode.DRAW)
        for play in relevance.plays:
            if play.source is Area.FIELD or any(
                each.opcode in _UNBOUNDED_OPCODES for each in play.instructions
            ):
                return False
            draw_count += play.draw_count * (copies >> play.offset & FIELD)
        is_simple = not any(each.opcode in _UNBOUNDED_OPCODES for each in iter_instructions(state.program))
        return (
            is_simple
            and draw_count < state.shuffled_size
            and not (model.hidden_mask or model.recoverable_mask)
        )

    def _iter_outcomes(self, state: State, instruction: Instruction) -> _Distribution:
        match instruction.opcode:
            case Opcode.DRAW:
                yield from self._iter_draws(state, instruction.count)
            case Opcode.DEAL:
                yield from self._iter_opening_hands(state.unseen, instruction.count)
            case Opcode.REVEAL:
                pile, size, hidden_count = (
                    state.unseen & instruction.mask,
                    state.unseen % FIELD,
                    state.hidden_count,
                )
                other_count = size - pile % FIELD
                for count in range(max(0, hidden_count - other_count), min(hidden_count, pile % FIELD) + 1):
                    outcomes = [
                        ((hidden, instruction.mask), w) for hidden, w in self._list_subpiles(pile, count)
                    ]
                    yield comb(other_count, hidden_count - count), comb(size, hidden_count), outcomes
            case Opcode.HIDE:
                if state.certain:
                    raise NotExactError("cards are hidden a second time, from a library that is partly known")
                yield 1, 1, [((0, 0), 1)]
            case Opcode.FLIP:
                yield (
                    1,
                    len(instruction.options),
                    [((index, 0), 1) for index in range(len(instruction.options))],
                )
            case _:
                pile = get_area(state, instruction.source)
                outcomes = [
                    ((c, 0), pile >> c & FIELD) for c in list_movable(self._model, state, instruction)
                ]
                yield 1, sum(weight for _, weight in outcomes), outcomes

    def _iter_draws(self, state: State, count: int) -> _Distribution:
        unseen_size, certain_size = state.unseen % FIELD, state.certain % FIELD
        present_size = unseen_size - state.hidden_count
        for certain_count in range(max(0, count - present_size), min(count, certain_size) + 1):
            unseen_count = count - certain_count
            outcomes = [
                ((from_unseen, from_certain), unseen_weight * certain_weight)
                for from_certain, certain_weight in self._list_subpiles(state.certain, certain_count)
                for from_unseen, unseen_weight in self._list_subpiles(state.unseen, unseen_count)
            ]
            denominator = comb(present_size + certain_size, count) * comb(unseen_size, unseen_count)
            yield comb(present_size, unseen_count), denominator, outcomes

    def _iter_opening_hands(self, library: int, count: int) -> _Distribution:
        rule, starter_mask = self._model.deal.basic_rule, self._model.starter_mask
        hands = [((hand, 0), weight) for hand, weight in self._list_subpiles(library, count)]
        total = comb(library % FIELD, count)
        if rule is BasicRule.NONE:
            yield 1, total, hands
            return
        kept = [(outcome, weight) for outcome, weight in hands if outcome[0] & starter_mask]
        kept_total = sum(weight for _, weight in kept)
        yield 1, kept_total if rule is BasicRule.REDRAW else total, kept
        if rule is BasicRule.SWAP and kept_total < total:
            # Swapping a random Basic into a hand with none gives a random hand with exactly one.
            swapped = [
                (outcome, weight) for outcome, weight in kept if (outcome[0] & starter_mask) % FIELD == 1
            ]
            yield total - kept_total, total * sum(weight for _, weight in swapped), swapped
