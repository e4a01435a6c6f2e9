"""The simulated player. It sees a State, which holds no hidden information, and chooses an action."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from math import inf
from typing import TypeAlias

from bot.games.effects.definition import PLAY_AREAS
from bot.games.play.areas import get_area
from bot.games.play.heuristic import Heuristic
from bot.games.play.members import (
    ATTACHED_AREA,
    BOTTOM_AREA,
    CHOOSE_OP,
    DISCARD_AREA,
    DRAW_OP,
    END_TURN_OP,
    FIELD_AREA,
    FLIP_OP,
    HAND_AREA,
    HIDE_OP,
    LIBRARY_AREA,
    MOVE_OP,
    MULLIGAN_OP,
    REVEAL_OP,
    REVEALED_AREA,
    TOP_AREA,
)
from bot.games.play.model import Model
from bot.games.play.piles import BLANK, FIELD, build_mask
from bot.games.play.program import Instruction, Play
from bot.games.play.state import State
from bot.games.play.transitions import (
    DECISION,
    KEEP,
    REDRAW,
    TERMINAL,
    Action,
    advance_state,
    apply_action,
    apply_outcome,
    list_actions,
    list_movable,
)

Continuation: TypeAlias = Callable[[State, float], float]
"""The value of a state with no pending instruction, given the unknown cards drawn on the way to it."""

SUCCESS_VALUE = 2.0
TOLERANCE = 1e-9
_UNKNOWN = -1
"""No action has this value."""


class Policy(ABC):
    """Mulligans and the choices within an effect. A subclass chooses which card to play."""

    def __init__(self, model: Model, library: int) -> None:
        self._model = model
        self._heuristic = Heuristic(model, library)
        self._evaluate = self._heuristic.evaluate_state
        self._choices: dict[object, Action] = {}
        self._size_limit = max([play.effect.minimum_library_size for play in model.plays], default=0)
        self._piece_mask = self._heuristic.piece_mask
        leaves = model.goal.leaves
        self._counts_pieces = len(leaves) > 1 or any(leaf.minimum > 1 for leaf in leaves)
        """Whether the goal can need several copies from the library, and not only one."""
        self._hand_mask = model.useful_mask | model.hand_play_mask
        """The cards of the hand that choices depend on, other than by their number."""
        self._hand_counting_mask = build_mask(play.offset for play in model.plays if play.counts_hand)
        self._fresh_mask = (
            build_mask(p.offset for p in model.plays if p.effect.needs_ready) if model.mana else -1
        )
        self._mana_mask = build_mask(play.offset for play in model.plays if _is_ramp(play))
        self._mana_mask |= model.mana.source_mask if model.mana else 0
        self.keep_thresholds = [-inf] * (model.deal.mulligans + 1)
        """For each number of mulligans taken, the lowest `evaluate_hand` that is kept."""
        self._try_count = 0

    @property
    def work_count(self) -> int:
        """The work done in choosing, in the units of `Simulator.work_count`."""
        return self._try_count * (8 if self._model.mana else 4) + self._heuristic.work_count

    def choose_action(self, state: State) -> Action:
        program = state.program
        if program and program[0].opcode is MULLIGAN_OP:
            return self._choose_mulligan(state)
        if program and program[0].source is HAND_AREA and self._can_discard_blank(state):
            return BLANK
        key = self._get_observation(state)
        if (action := self._choices.get(key, _UNKNOWN)) == _UNKNOWN:
            action = self._choose_step(state, 0.0) if program else self._choose_play(state)
            self._choices[key] = action
        return action

    def evaluate_hand(self, state: State) -> float:
        """Return the heuristic value of keeping at a MULLIGAN decision."""
        kept = state.copy()
        apply_action(self._model, kept, KEEP)
        for _ in range(min(kept.program[0].count, kept.hand % FIELD)):
            apply_action(self._model, kept, self.choose_action(kept))
        return self._evaluate(kept, 0.0, is_turn_over=False)

    def list_card_groups(self) -> list[int]:
        return self._heuristic.list_card_groups()

    @abstractmethod
    def _choose_play(self, state: State) -> Action:
        """Choose an action where no instruction is pending."""

    def _get_observation(self, state: State) -> object:
        """Return the key of the cached choice: all that its legality depends on, and most of its value."""
        library = (state.unseen + state.certain + state.bottom) & self._piece_mask
        hand, source_view = state.hand & self._hand_mask, 0
        if state.program:
            move = state.program[0]
            source_view = self._model.get_presence(get_area(state, move.source) & move.mask)
        return (
            hand, state.field, state.program, state.flags, state.phase, state.goal,
            state.fresh & self._fresh_mask, state.pool, state.activated, state.revealed, state.top,
            state.cast, state.beneath, state.discard & self._piece_mask, source_view,
            library if self._counts_pieces else self._model.get_presence(library),
            (hand + state.field) & self._hand_counting_mask and state.hand % FIELD,
            self._size_limit and min(state.library_size, self._size_limit),
        )  # fmt: skip

    def _can_discard_blank(self, state: State) -> bool:
        """Return whether the pending move from the hand may remove a blank, which is then the best choice."""
        move = state.program[0]
        return bool(
            move.opcode is MOVE_OP and move.destination < FIELD_AREA and move.mask & state.hand & FIELD
        )

    def _choose_mulligan(self, state: State) -> Action:
        actions = list_actions(self._model, state)
        if len(actions) == 1:
            return actions[0]
        if self._model.deal.game.replaces_cards:
            return REDRAW if state.hand & ~self._model.useful_mask else KEEP
        return KEEP if self.evaluate_hand(state) >= self.keep_thresholds[state.mulligan_count] else REDRAW

    def _evaluate_now(self, state: State, draws: float) -> float:
        return self._evaluate(state, draws, is_turn_over=False)

    def _evaluate_turn_end(self, state: State, draws: float) -> float:
        if not draws and self._is_last_turn(state):
            return 0.0
        # At a deadline, the cards that were drawn may still be played in this turn.
        return self._evaluate(state, draws, is_turn_over=not (draws and state.phase in state.goal.phases))

    def _is_last_turn(self, state: State) -> bool:
        """Return whether the goal fails if the turn ends now."""
        return state.phase == self._model.last_phase and state.goal.is_monotone

    def _evaluate_forced_end(self, state: State, draws: float) -> float:
        return self._evaluate(state, draws, is_turn_over=True)

    def _try_action(self, state: State, action: Action, draws: float, continuation: Continuation) -> float:
        self._try_count += 1
        child = state.copy()
        apply_action(self._model, child, action)
        share = self._heuristic.draw_shares[action[0]] if isinstance(action, tuple) else 1.0
        return self._resolve_program(child, draws, share, continuation)

    def _resolve_program(self, state: State, draws: float, share: float, continuation: Continuation) -> float:
        """Finish the pending instructions, taking drawn cards as blanks and no searched card as hidden."""
        model = self._model
        while True:
            kind = advance_state(model, state, stop_at_turn_end=True)
            if kind is TERMINAL:
                return SUCCESS_VALUE if state.goal.is_met else 0.0
            if not state.program:
                return continuation(state, draws)
            instruction = state.program[0]
            opcode = instruction.opcode
            if opcode is END_TURN_OP:
                return self._resolve_program(_clear_program(state), draws, share, self._evaluate_forced_end)
            if kind is DECISION:
                if model.mana and instruction.destination is FIELD_AREA:
                    # An untapped land's colours matter for the rest of the turn.
                    offsets = self._heuristic.select_sources(list_movable(model, state, instruction))
                    values = {c: self._try_action(state, c, draws, continuation) for c in offsets}
                    best = max(values, key=values.__getitem__)
                    if not draws:
                        self._choices[self._get_observation(state)] = best
                    return values[best]
                apply_action(
                    model, state, self._choose_step(state, draws) if draws else self.choose_action(state)
                )
            elif opcode is DRAW_OP:
                draws += instruction.count * share
                state.program = state.program[1:]
                state.hand += instruction.count << BLANK if instruction.destination is HAND_AREA else 0
            elif opcode is REVEAL_OP:
                apply_outcome(model, state, (0, instruction.mask))
            elif opcode is HIDE_OP:
                state.program = state.program[1:]
            else:
                return self._compute_mean(state, instruction, draws, share, continuation)

    def _compute_mean(
        self, state: State, instruction: Instruction, draws: float, share: float, continuation: Continuation
    ) -> float:
        if instruction.opcode is FLIP_OP:
            weights = dict.fromkeys(range(len(instruction.options)), 1)
        else:
            pile = get_area(state, instruction.source)
            weights = {
                offset: pile >> offset & FIELD for offset in list_movable(self._model, state, instruction)
            }
        total = 0.0
        for outcome, weight in weights.items():
            child = state.copy()
            apply_outcome(self._model, child, (outcome, 0))
            total += weight * self._resolve_program(child, draws, share, continuation)
        return total / sum(weights.values())

    def _choose_step(self, state: State, draws: float) -> Action:
        """Choose within an effect or the set-up, greedily. Of equal actions, the first is taken."""
        model, move = self._model, state.program[0]
        actions = list_actions(model, state)
        if len(actions) == 1:
            return actions[0]
        is_in_turn = bool(model.phases[state.phase].turn)
        if move.opcode is MOVE_OP:
            actions = self._select_candidates(state, move, [a for a in actions if isinstance(a, int)])
            if len(actions) == 1:
                return actions[0]
        is_reordering = move.source is REVEALED_AREA and move.destination is TOP_AREA
        needs_resolution = is_in_turn and (
            move.opcode is CHOOSE_OP
            or bool(move.then or move.otherwise or move.options)
            or (move.source is REVEALED_AREA and move.destination in (BOTTOM_AREA, DISCARD_AREA))
        )
        best_action, best_value = actions[0], -inf
        for action in actions:
            if needs_resolution:
                value = self._try_action(state, action, draws, self._evaluate_now)
            else:
                self._try_count += 1
                child = state.copy()
                apply_action(model, child, action)
                if is_reordering:
                    # The card that is put back last is drawn first, so the least useful goes first.
                    child.hand, child.top = child.hand + (1 << child.top[0]), ()
                value = self._evaluate_now(child, draws + (0 if is_in_turn else child.revealed % FIELD))
                value = -value if is_reordering else value
            if value > best_value + abs(value) * TOLERANCE:
                best_action, best_value = action, value
        return best_action

    def _select_candidates(self, state: State, move: Instruction, offsets: Sequence[int]) -> list[Action]:
        """Return the choices for `move` that are worth evaluating, the default first."""
        model = self._model
        useless = [offset for offset in offsets if not model.useful_mask >> offset & 1]
        gives_up = move.source is HAND_AREA and move.destination < FIELD_AREA
        if gives_up and useless:
            return [min(useless, key=lambda offset: offset in model.hand_plays)]
        stop = [None] if move.optional else []
        if model.mana and move.source is LIBRARY_AREA:
            target_mask = self._heuristic.get_plan(state).needed_mask | self._mana_mask
            offsets = self._heuristic.select_sources(
                [c for c in offsets if target_mask >> c & 1] or offsets[:1]
            )
        if (
            model.mana
            or not state.goal.is_monotone
            or (move.destination in (BOTTOM_AREA, DISCARD_AREA) and not gives_up)
        ):
            return [*useless[:1], *(offset for offset in offsets if offset not in useless), *stop]
        plan = self._heuristic.get_plan(state)
        if gives_up:
            spare = [offset for offset in offsets if not (plan.needed_mask | plan.used_mask) >> offset & 1]
            return (
                [min(spare, key=lambda offset: model.goal.mask >> offset & 1)] if spare else [*offsets, *stop]
            )
        if move.destination > ATTACHED_AREA or move.source is HAND_AREA:
            return [*offsets, *stop]
        missing = [offset for offset in offsets if plan.missing_mask >> offset & 1]
        if missing and (
            move.destination is FIELD_AREA or len(plan.routes) == len(plan.routes[0].missing) == 1
        ):
            return [*missing]
        needed_mask = plan.needed_mask
        if missing:
            needed_mask &= ~self._heuristic.get_indirect_mask(plan.missing_mask, build_mask(missing))
        if needed := [offset for offset in offsets if needed_mask >> offset & 1]:
            return [*needed]
        return [(useless or offsets)[0], *(stop if move.destination is not HAND_AREA else ())]


def _is_ramp(play: Play) -> bool:
    return play.adds_mana or any(search.destination in PLAY_AREAS for search in play.searches)


def _clear_program(state: State) -> State:
    state.program = ()
    return state
