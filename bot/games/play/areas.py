"""Moving cards between the areas of a game, and the rules on what may enter play."""

from bot.games.effects.definition import EVOLUTION_AREAS, Area
from bot.games.play.members import (
    ATTACHED_AREA,
    BOTTOM_AREA,
    DISCARD_AREA,
    EVOLUTION_FROM_BASIC_AREA,
    EVOLUTION_SAME_TURN_AREA,
    FIELD_AREA,
    FIELD_TAPPED_AREA,
    HAND_AREA,
    LIBRARY_AREA,
    REVEALED_AREA,
    TOP_AREA,
)
from bot.games.play.model import Model
from bot.games.play.piles import FIELD, list_cards, list_classes
from bot.games.play.state import State


def get_area(state: State, area: Area) -> int:
    """Return the pile of `area`. For the library, the classes read must have been revealed."""
    if area is HAND_AREA:
        return state.hand
    if area is LIBRARY_AREA:
        return state.certain if state.hidden_count else state.unseen
    if area is REVEALED_AREA:
        return state.revealed
    return state.discard if area is DISCARD_AREA else state.field


def shuffle_library(state: State) -> None:
    if state.top or state.bottom:
        _add_to_library(state, state.bottom + sum(1 << offset for offset in state.top))
        state.top, state.bottom = (), 0


def can_receive(model: Model, state: State, offset: int, area: Area) -> bool:
    """Return whether a card of class `offset` may enter play in the way that `area` names."""
    if area is FIELD_AREA or area is FIELD_TAPPED_AREA:
        return (state.field & model.slot_mask) % FIELD < model.field_limit
    if area is not ATTACHED_AREA:
        return bool(_get_evolvable(model, state, offset, area))
    if model.stadium_mask >> offset & 1:
        return not state.field >> offset & FIELD
    tool_count = (state.field & model.tool_mask) % FIELD if model.tool_mask >> offset & 1 else 0
    return tool_count < (state.field & model.slot_mask) % FIELD


def move_card(model: Model, state: State, offset: int, source: Area, destination: Area) -> None:
    _remove_pile(state, 1 << offset, source)
    put_card(model, state, offset, destination)


def move_pile(model: Model, state: State, pile: int, source: Area, destination: Area) -> None:
    _remove_pile(state, pile, source)
    if destination is TOP_AREA or destination >= FIELD_AREA:
        for offset in list_cards(pile):
            put_card(model, state, offset, destination)
    else:
        _add_pile(model, state, pile, destination)


def put_card(model: Model, state: State, offset: int, area: Area) -> None:
    unit = 1 << offset
    if area is TOP_AREA:
        state.top = (offset, *state.top)
        return
    if area < FIELD_AREA:
        _add_pile(model, state, unit, area)
        return
    if area in EVOLUTION_AREAS:
        _remove_previous_stage(model, state, offset, area)
    elif model.mana:
        turn, tapped = model.phases[state.phase].turn, area is FIELD_TAPPED_AREA
        state.pool = model.mana.add_permanent(
            state.pool, state.field, state.hand, state.flags, turn, offset, tapped
        )
    elif model.stadium_mask & unit:
        _remove_pile(state, state.field & model.stadium_mask, FIELD_AREA)
    state.field += unit
    state.fresh += unit


def _get_evolvable(model: Model, state: State, offset: int, area: Area) -> int:
    """Return the pile of the Pokémon in play that class `offset` can evolve."""
    stages = model.basic_stages if area is EVOLUTION_FROM_BASIC_AREA else model.previous_stages
    return (state.field if area is EVOLUTION_SAME_TURN_AREA else state.field - state.fresh) & stages.get(
        offset, 0
    )


def _remove_previous_stage(model: Model, state: State, offset: int, area: Area) -> None:
    previous = list_classes(_get_evolvable(model, state, offset, area))[0]
    unit, field_mask = 1 << previous, FIELD << previous
    state.field -= unit
    state.beneath += unit & state.goal.mask
    if state.activated & field_mask:
        state.activated -= unit
    if area is EVOLUTION_SAME_TURN_AREA and state.fresh & field_mask:
        state.fresh -= unit


def _remove_pile(state: State, pile: int, area: Area) -> None:
    if area is HAND_AREA:
        state.hand -= pile
    elif area is LIBRARY_AREA:
        if state.hidden_count:
            state.certain -= pile
        else:
            state.unseen -= pile
    elif area is REVEALED_AREA:
        state.revealed -= pile
    elif area is DISCARD_AREA:
        state.discard -= pile
    else:
        state.field -= pile
        for offset in list_classes(pile):
            # Of equal cards, the one that leaves is taken to be the newest and the one already used.
            state.fresh -= min(state.fresh >> offset & FIELD, pile >> offset & FIELD) << offset
            state.activated -= min(state.activated >> offset & FIELD, pile >> offset & FIELD) << offset


def _add_pile(model: Model, state: State, pile: int, area: Area) -> None:
    if area is HAND_AREA:
        state.hand += pile
    elif area is DISCARD_AREA:
        state.discard += pile & model.recoverable_mask
    elif area is LIBRARY_AREA:
        _add_to_library(state, pile)
    elif area is BOTTOM_AREA:
        state.bottom += pile
    elif area is REVEALED_AREA:
        state.revealed += pile


def _add_to_library(state: State, pile: int) -> None:
    if state.hidden_count:
        state.certain += pile
    else:
        state.unseen += pile
