"""The rules: the one transition function that the solver and the simulation share.

`advance_state` runs a state to its next node. At a decision, `apply_action` takes one of `list_actions`. At
a chance node, `state.program[0]` says what is random and `apply_outcome` takes the result. All three
change the state in place.
"""

from collections.abc import Sequence
from enum import IntEnum, auto
from typing import TypeAlias

from bot.games.effects.definition import EVERY_CARD, PLAY_AREAS
from bot.games.play.areas import can_receive, get_area, move_card, move_pile, put_card, shuffle_library
from bot.games.play.deadlines import commit_deadline, list_commits, matches_keep_rule, update_goal
from bot.games.play.mana_pools import EMPTY_POOL, Pool
from bot.games.play.members import (
    ADD_MANA_OP,
    BOTTOM_AREA,
    CHOOSE_OP,
    COMMAND_AREA,
    DEAL_OP,
    DISCARD_AREA,
    DRAW_OP,
    DRAW_UNTIL_OP,
    END_TURN_OP,
    EVOLUTION_CHAIN_AREA,
    FIELD_AREA,
    FLIP_OP,
    HAND_AREA,
    HIDE_OP,
    LIBRARY_AREA,
    MOVE_ALL_OP,
    MOVE_OP,
    MOVE_RANDOM_OP,
    MULLIGAN_OP,
    REDRAW_OP,
    REQUIRE_OP,
    REVEAL_OP,
    REVEALED_AREA,
    SHUFFLE_OP,
)
from bot.games.play.model import Model
from bot.games.play.piles import ALL_CLASSES, FIELD, build_mask, list_classes
from bot.games.play.program import SHUFFLE, Instruction, Play, Program
from bot.games.play.residual import Scope
from bot.games.play.state import State
from bot.games.rules import Mulligan


class NodeKind(IntEnum):
    TERMINAL = auto()
    DECISION = auto()
    CHANCE = auto()


Action: TypeAlias = tuple[Play, Pool] | int | None
"""With no instruction pending: a play and the mana that it leaves, a deadline to commit, or None to end
the turn. For MOVE: a class, or None to stop. For CHOOSE: an option's index. For MULLIGAN: KEEP or REDRAW."""
Outcome: TypeAlias = tuple[int, int]
"""For DRAW and DEAL: the piles taken from `unseen` and `certain`. For REVEAL: the hidden cards, and the
mask that they are all of. For MOVE_RANDOM: a class. For FLIP: an option's index. Unused numbers are 0."""

KEEP, REDRAW = 0, 1
TERMINAL, DECISION, CHANCE = NodeKind
_DRAW_TO_HAND = Instruction(DRAW_OP)
_BOTTOM_FROM_HAND = Instruction(MOVE_OP, source=HAND_AREA, destination=BOTTOM_AREA)
_SET_ASIDE = Instruction(MOVE_OP, 1, source=HAND_AREA, destination=REVEALED_AREA)
_SET_ASIDE_OPTIONAL = Instruction(MOVE_OP, source=HAND_AREA, destination=REVEALED_AREA, optional=True)
_REFILL = Instruction(DRAW_UNTIL_OP)
_RETURN_SET_ASIDE: dict[Mulligan, Program] = {
    Mulligan.REPLACE: (Instruction(MOVE_ALL_OP, source=REVEALED_AREA, destination=LIBRARY_AREA), SHUFFLE),
    Mulligan.BOTTOM: (Instruction(MOVE_ALL_OP, source=REVEALED_AREA, destination=BOTTOM_AREA),),
}


def create_state(model: Model, library: int) -> State:
    return State(model.goal, library, model.phases[0].program)


def advance_state(model: Model, state: State, *, stop_at_turn_end: bool = False) -> NodeKind:
    """Run the instructions that involve neither a choice nor chance.

    With `stop_at_turn_end`, an effect that ends the turn is a DECISION at which the program is END_TURN.
    """
    while True:
        program = state.program
        if not program:
            if not state.goal.is_decided:
                update_goal(model, state)
            if state.goal.is_decided:
                return TERMINAL
            if model.phases[state.phase].turn:
                return DECISION
            _finish_phase(model, state)
            continue
        instruction = program[0]
        opcode = instruction.opcode
        if opcode is DRAW_OP:
            if _prepare_draw(state, instruction):
                return CHANCE
        elif opcode is MOVE_OP or opcode is MOVE_RANDOM_OP:
            if instruction.count and list_movable(model, state, instruction):
                return DECISION if opcode is MOVE_OP else CHANCE
            state.program = instruction.otherwise + program[1:]
        elif opcode is SHUFFLE_OP:
            shuffle_library(state)
            state.program = program[1:]
        elif opcode is REVEAL_OP:
            if state.hidden_count and state.unseen & instruction.mask:
                return CHANCE
            state.program = program[1:]
        elif opcode is CHOOSE_OP or opcode is MULLIGAN_OP:
            return DECISION
        elif opcode is DEAL_OP or opcode is HIDE_OP or opcode is FLIP_OP:
            return CHANCE
        elif opcode is END_TURN_OP and stop_at_turn_end:
            return DECISION
        else:
            _run_instruction(model, state, instruction)


def list_actions(model: Model, state: State) -> list[Action]:
    """Return the legal actions at a decision. Ending the turn or a move, where legal, comes last."""
    if not state.program:
        plays = list_plays(model, state)
        return [*plays, *(list_commits(model, state) if plays else ()), None]
    instruction = state.program[0]
    if instruction.opcode is MOVE_OP:
        offsets = list_movable(model, state, instruction)
        return [*offsets, None] if instruction.optional else [*offsets]
    if instruction.opcode is CHOOSE_OP:
        return list(range(len(instruction.options)))
    if state.mulligan_count >= model.deal.mulligans:
        return [KEEP]
    if model.keep_rule is None:
        return [KEEP, REDRAW]
    return [KEEP if matches_keep_rule(model, state) else REDRAW]


def list_plays(model: Model, state: State, hand_mask: int = ALL_CLASSES) -> list[tuple[Play, Pool]]:
    """Return the legal plays, of the cards of the hand only those in `hand_mask`."""
    candidates = [
        play
        for c in list_classes(state.hand & model.hand_play_mask & hand_mask)
        for play in model.hand_plays[c]
    ]
    for play in model.other_plays:
        if play.source is FIELD_AREA:
            unavailable = state.fresh if play.effect.needs_ready else 0
            count = state.field >> play.offset & FIELD
            if count and count > max(
                state.activated >> play.offset & FIELD, unavailable >> play.offset & FIELD
            ):
                candidates.append(play)
        elif not state.cast >> play.offset & FIELD:
            candidates.append(play)
    plays = []
    for play in candidates:
        if play.blocked_by & state.flags:
            continue
        if play.mana_cost and model.mana:
            spell = play.offset if play.effect.is_cast else None
            pools = model.mana.list_payments(state.pool, play.mana_cost, spell)
            if not pools:
                continue
        else:
            pools = (state.pool,)
        if play.has_conditions and not _can_meet_conditions(model, state, play):
            continue
        enters_play = play.destination in PLAY_AREAS and play.source is not FIELD_AREA
        if not enters_play or can_receive(model, state, play.offset, play.destination):
            plays += [(play, pool) for pool in pools]
    return plays


def list_movable(model: Model, state: State, instruction: Instruction) -> Sequence[int]:
    offsets = list_classes(get_area(state, instruction.source) & instruction.mask)
    if instruction.destination in PLAY_AREAS:
        return [offset for offset in offsets if can_receive(model, state, offset, instruction.destination)]
    return offsets


def apply_action(model: Model, state: State, action: Action) -> None:
    if isinstance(action, tuple):
        _apply_play(model, state, *action)
    elif not state.program:
        if action is None:
            _finish_phase(model, state)
        else:
            state.goal = commit_deadline(model, state, action)
    else:
        instruction = state.program[0]
        if action is None:
            state.program = instruction.otherwise + state.program[1:]
        elif instruction.opcode is MOVE_OP:
            _apply_move(model, state, instruction, action)
        elif instruction.opcode is CHOOSE_OP:
            state.program = instruction.options[action] + state.program[1:]
        else:
            _apply_mulligan_decision(model, state, action)


def apply_outcome(model: Model, state: State, outcome: Outcome) -> None:
    instruction = state.program[0]
    opcode = instruction.opcode
    first, second = outcome
    if opcode is MOVE_RANDOM_OP:
        _apply_move(model, state, instruction, first)
        return
    state.program = state.program[1:]
    if opcode is DRAW_OP or opcode is DEAL_OP:
        state.unseen -= first
        state.certain -= second
        if instruction.destination is HAND_AREA:
            state.hand += first + second
        else:
            state.revealed += first + second
    elif opcode is REVEAL_OP:
        state.known_hidden += first & model.hidden_mask
        state.hidden_count -= first % FIELD
        state.certain += (state.unseen & second) - first
        state.unseen &= ~second
        if not state.hidden_count:
            state.unseen, state.certain = state.unseen + state.certain, 0
    elif opcode is HIDE_OP:
        known_top = state.top[: instruction.count]
        state.known_hidden += sum(1 << offset for offset in known_top) & model.hidden_mask
        state.hidden_count += count_newly_hidden(state, instruction)
        state.top, state.unseen, state.certain = state.top[len(known_top) :], state.unseen + state.certain, 0
    else:
        state.program = instruction.options[first] + state.program


def count_newly_hidden(state: State, instruction: Instruction) -> int:
    """Return how many cards of the shuffled part a HIDE instruction removes."""
    return min(max(0, instruction.count - len(state.top)), state.shuffled_size)


def _prepare_draw(state: State, instruction: Instruction) -> bool:
    """Take any known cards. Return whether the first instruction now draws from the shuffled part."""
    count, size = instruction.count, (state.unseen + state.certain) % FIELD - state.hidden_count
    if count and not state.top and count <= size:
        return True
    rest = state.program[1:]
    if not count or not (state.top or size or state.bottom):
        state.program = rest
    elif state.top:
        if instruction.destination is HAND_AREA:
            state.hand += 1 << state.top[0]
        else:
            state.revealed += 1 << state.top[0]
        state.top, state.program = state.top[1:], (instruction.get_variant(count - 1), *rest)
    elif size:
        state.program = (instruction.get_variant(size), instruction.get_variant(count - size), *rest)
    else:
        # The order of the cards on the bottom is not tracked, so they are drawn as if shuffled.
        shuffle_library(state)
    return False


def _run_instruction(model: Model, state: State, instruction: Instruction) -> None:
    opcode = instruction.opcode
    state.program = state.program[1:]
    if opcode is MOVE_ALL_OP:
        pile = get_area(state, instruction.source) & instruction.mask
        move_pile(model, state, pile, instruction.source, instruction.destination)
    elif opcode is DRAW_UNTIL_OP:
        state.program = (
            _DRAW_TO_HAND.get_variant(max(0, instruction.count - state.hand % FIELD)),
            *state.program,
        )
    elif opcode is REDRAW_OP:
        draw = _DRAW_TO_HAND.get_variant(state.hand % FIELD + instruction.count)
        move_pile(model, state, state.hand, HAND_AREA, instruction.destination)
        shuffle = (SHUFFLE,) if instruction.destination is LIBRARY_AREA else ()
        state.program = (*shuffle, draw, *state.program)
    elif opcode is REQUIRE_OP:
        pile = get_area(state, LIBRARY_AREA) & instruction.mask
        if (len(list_classes(pile)) if instruction.distinct else pile % FIELD) < instruction.count:
            state.program = ()
    elif opcode is ADD_MANA_OP and model.mana:
        state.pool = model.mana.add_mana(state.pool, instruction.units)
    elif opcode is END_TURN_OP:
        update_goal(model, state)
        _finish_phase(model, state)


def _finish_phase(model: Model, state: State) -> None:
    if state.phase in state.goal.phases:
        state.goal = commit_deadline(model, state, state.phase)
    if state.goal.is_decided:
        state.program = ()
        return
    state.phase += 1
    phase = model.phases[state.phase]
    state.program = phase.program
    state.flags = state.flags & model.game_flags | model.phase_flags[state.phase]
    state.activated = 0
    if phase.turn > 1:
        state.fresh = 0
    state.pool = (
        model.mana.build_turn_pool(state.field, state.flags) if model.mana and phase.turn else EMPTY_POOL
    )


def _can_meet_conditions(model: Model, state: State, play: Play) -> bool:
    effect = play.effect
    if effect.minimum_library_size:
        if state.library_size < effect.minimum_library_size:
            return False
        # A deferred library count subtracts every hidden card, so none may be hidden after it.
        if Scope.LIBRARY_AND_HIDDEN in state.goal.scopes and any(
            each.opcode is HIDE_OP for each in play.program
        ):
            return False
    if state.hand % FIELD > effect.maximum_hand_size:
        return False
    if (
        play.required_mask is not None
        and (state.field & play.required_mask) % FIELD < effect.needs_in_play_count
    ):
        return False
    for cost in play.costs:
        pile = get_area(state, cost.source) - (play.unit if cost.source is play.source else 0) & cost.mask
        if cost.destination in PLAY_AREAS:
            if not any(can_receive(model, state, offset, cost.destination) for offset in list_classes(pile)):
                return False
        elif pile % FIELD < cost.count:
            return False
    return True


def _apply_play(model: Model, state: State, play: Play, pool: Pool) -> None:
    state.pool, state.program = pool, play.program
    state.flags |= play.sets_flags
    if play.effect.is_cast:
        state.cast += play.unit & model.cast_mask
    if play.source is COMMAND_AREA:
        put_card(model, state, play.offset, play.destination)
    elif play.source is HAND_AREA or play.destination is DISCARD_AREA:
        move_card(model, state, play.offset, play.source, play.destination)
    else:
        state.activated += play.unit


def _apply_move(model: Model, state: State, instruction: Instruction, offset: int) -> None:
    move_card(model, state, offset, instruction.source, instruction.destination)
    program = state.program[1:]
    if instruction.count > 1:
        count = instruction.count - (instruction.count != EVERY_CARD)
        mask = instruction.mask & ~(FIELD << offset) if instruction.distinct else instruction.mask
        program = (instruction.get_variant(count, mask), *program)
    if instruction.destination is EVOLUTION_CHAIN_AREA:
        following = instruction.options[0][0]
        next_stages = build_mask(c for c, mask in model.previous_stages.items() if mask >> offset & 1)
        program = (following.get_variant(1, following.mask & next_stages), *program)
    state.program = instruction.then + program


def _apply_mulligan_decision(model: Model, state: State, action: int) -> None:
    deal, instruction, rest = model.deal, state.program[0], state.program[1:]
    if action == KEEP:
        state.program = (
            _BOTTOM_FROM_HAND.get_variant(deal.game.count_bottomed_cards(state.mulligan_count)),
            *rest,
        )
        state.mulligan_count = 0
    elif deal.game.replaces_cards:
        set_aside = (_SET_ASIDE, _SET_ASIDE_OPTIONAL.get_variant(deal.max_replaced - 1))
        state.program = (
            *set_aside,
            _REFILL.get_variant(deal.hand),
            *_RETURN_SET_ASIDE[deal.game.mulligan],
            *rest,
        )
    else:
        state.unseen, state.hand = state.unseen + state.hand, 0
        state.mulligan_count += 1
        state.program = instruction.then + state.program
