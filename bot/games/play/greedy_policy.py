"""The simulated player of games without mana, who looks one card ahead."""

from typing import TypeAlias

from bot.games.effects.definition import EVOLUTION_AREAS, PLAY_AREAS, SUPPORTER_FLAG, Area
from bot.games.play.mana_pools import Pool
from bot.games.play.members import ATTACHED_AREA, DISCARD_AREA, FIELD_AREA, HAND_AREA, LIBRARY_AREA
from bot.games.play.model import Model
from bot.games.play.piles import ALL_CLASSES, BLANK, FIELD
from bot.games.play.policy import TOLERANCE, Continuation, Policy
from bot.games.play.program import Play
from bot.games.play.state import State
from bot.games.play.transitions import (
    Action,
    list_plays,
)

_ALWAYS = 1 << BLANK
"""A bit of the blank class, which no plan needs."""
_RESERVED_SLOT_COUNT = 3
"""Bench slots that are filled only if the heuristic finds it an improvement."""
_DELAYED_EVOLUTION_AREAS = EVOLUTION_AREAS - {Area.EVOLUTION_SAME_TURN}
_PlayAction: TypeAlias = tuple[Play, Pool]


class GreedyPolicy(Policy):
    def __init__(self, model: Model, library: int) -> None:
        super().__init__(model, library)
        self._reaches = {play: _compute_reach(play) for play in model.plays}
        self._recoveries = {
            play
            for play in model.plays
            if play.searches and not play.draw_mask and all(s.source is DISCARD_AREA for s in play.searches)
        }
        self._evolutions = {
            play
            for play in model.plays
            if play.moves and play.moves[0].destination in _DELAYED_EVOLUTION_AREAS and not play.draw_mask
        }
        """The plays that do nothing without a Pokémon from an earlier turn."""
        self._has_discard_costs = any(
            cost.destination is DISCARD_AREA for play in model.plays for cost in play.costs
        )
        # Placements, then free searches from the narrowest, then draws, then whatever has a cost.
        self._order = {
            play: (
                bool(play.program),
                bool(play.costs),
                not play.searches,
                sum(s.mask.bit_count() for s in play.searches),
            )
            for play in model.plays
        }

    def _choose_play(self, state: State) -> Action:
        """Make the first play that helps and rules out no other. Failing that, the best play, if any."""
        actions = list_plays(self._model, state)
        if not actions:
            return None
        actions.sort(key=lambda action: self._order[action[0]])
        if state.goal.is_monotone and (placement := self._find_safe_placement(state, actions)):
            return placement
        current = None
        deferred: list[tuple[_PlayAction, Continuation]] = []
        needed_mask = ALL_CLASSES
        if state.goal.is_monotone:
            plan = self._heuristic.get_plan(state)
            if not plan.routes:
                return None
            needed_mask = plan.needed_mask
        for action in actions:
            play = action[0]
            if not (self._model.useful_mask & play.unit and self._reaches[play] & (needed_mask | _ALWAYS)):
                continue
            if play in self._recoveries and not state.discard & needed_mask:
                continue
            if play in self._evolutions and not (state.field - state.fresh) & self._model.slot_mask:
                continue
            blocks_other = play.sets_flags and any(
                play.sets_flags & p.blocked_by and p.offset != play.offset for p, _ in actions
            )
            if (
                blocks_other
                or play.empties_hand
                or play.ends_turn
                or SUPPORTER_FLAG in play.effect.sets_flags
            ):
                deferred.append((action, self._evaluate_now))
                continue
            current = current or self._evaluate_now(state, 0.0) * (1 + TOLERANCE)
            if self._try_action(state, action, 0.0, self._evaluate_now) > current:
                return action
            if play.draw_count or (play.program and not self._is_last_turn(state)):
                deferred.append((action, self._evaluate_turn_end))
        best_action = None
        best_value = self._evaluate_turn_end(state, 0.0) if deferred else 0.0
        for action, continuation in deferred:
            if (value := self._try_action(state, action, 0.0, continuation)) > best_value * (1 + TOLERANCE):
                best_action, best_value = action, value
        return self._find_thinning(state, actions, best_action[0] if best_action else None) or best_action

    def _find_safe_placement(self, state: State, actions: list[_PlayAction]) -> _PlayAction | None:
        """Return a way to put a card into play that needs no evaluation."""
        model = self._model
        has_room = (state.field & model.slot_mask) % FIELD + _RESERVED_SLOT_COUNT < model.field_limit
        prefers_small_hand = any(play.prefers_small_hand for play, _ in actions)
        for action in actions:
            play = action[0]
            # A card with a second way to be played, such as an effect on being benched, is evaluated.
            if play.program or play.source is not HAND_AREA or len(model.hand_plays[play.offset]) > 1:
                continue
            if (
                play.destination is FIELD_AREA
                and has_room
                and (prefers_small_hand or model.useful_mask & play.unit)
            ):
                return action
            if (
                play.destination is ATTACHED_AREA
                and prefers_small_hand
                and not model.stadium_mask & play.unit
            ):
                return action
        return None

    def _find_thinning(
        self, state: State, actions: list[_PlayAction], next_play: Play | None
    ) -> _PlayAction | None:
        """Return a spare search that removes a useless card before `next_play` or the next turn draws."""
        model = self._model
        if not (next_play.draw_count if next_play else state.phase < model.last_phase):
            return None
        # Without discard costs, a card that finds nothing missing has no other use.
        is_all_needed = self._has_discard_costs or not state.goal.is_monotone
        needed_mask = model.useful_mask if is_all_needed else self._heuristic.get_plan(state).needed_mask
        useless = (state.unseen + state.certain) & ~needed_mask
        for action in actions:
            play = action[0]
            if not play.can_thin or play.ends_turn or (next_play and play.sets_flags & next_play.blocked_by):
                continue
            is_spare = not (needed_mask | model.goal.mask) & play.unit or play.source is FIELD_AREA
            is_lost = next_play is not None and next_play.empties_hand
            if (is_spare or is_lost) and any(search.mask & useless for search in play.searches):
                return action
        return None


def _compute_reach(play: Play) -> int:
    """Return the mask of the cards that `play` can bring, with _ALWAYS if it changes what is in play."""
    reach = play.draw_mask & ~_ALWAYS
    for search in play.searches:
        reach |= search.mask & ~_ALWAYS if search.destination is not LIBRARY_AREA else 0
    enters_play = play.source is HAND_AREA and play.destination in PLAY_AREAS and play.required_mask is None
    evolves = any(move.destination in EVOLUTION_AREAS for move in play.moves)
    return reach | (_ALWAYS if enters_play or evolves else 0)
