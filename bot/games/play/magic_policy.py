"""The simulated Magic player, who searches the orders of land drop and spells within a turn."""

from math import inf

from bot.engine.bits import merge_masks
from bot.games.play.magic_text import LAND_DROP_FLAG
from bot.games.play.mana_pools import Pool, get_cost
from bot.games.play.model import Model
from bot.games.play.piles import ALL_CLASSES, build_mask
from bot.games.play.policy import SUCCESS_VALUE, TOLERANCE, Policy
from bot.games.play.program import Play
from bot.games.play.residual import Scope
from bot.games.play.state import State
from bot.games.play.transitions import (
    Action,
    list_plays,
)

_CERTAIN_VALUE = 0.99
"""The heuristic value of a hand that already holds all that the goal needs."""
_SEARCH_DEPTH = 4
"""The most spells that a Magic turn is planned ahead."""
_SEARCH_TRY_COUNT = 40
"""After so many plays are tried for one decision, only the first in order is at each depth."""


def _find_expensive_cards(model: Model) -> int:
    """Return the mask of the cards that cost more than the whole goal, so that it could be paid instead."""
    goal = model.goal
    if not goal.is_monotone or not goal.scopes <= {Scope.CAST, Scope.MANA}:
        return 0
    goal_costs = [leaf.cost for leaf in goal.leaves]
    goal_costs += [p.mana_cost or "" for p in model.plays if p.effect.is_cast and model.cast_mask & p.unit]
    total = sum(get_cost(cost).mana_value for cost in goal_costs if cost)
    # A card that can find a spell of the goal is worth any cost.
    hand_goal_mask = model.cast_mask & model.hand_play_mask
    return build_mask(
        offset
        for offset, plays in model.hand_plays.items()
        if all(get_cost(play.mana_cost or "0").mana_value > total for play in plays)
        and not any((p.draw_mask | merge_masks(s.mask for s in p.searches)) & hand_goal_mask for p in plays)
    )


def _get_cost_mask(model: Model) -> int:
    return merge_masks(cost.mask for play in model.plays for cost in play.costs if cost.mask != ALL_CLASSES)


class MagicPolicy(Policy):
    def __init__(self, model: Model, library: int) -> None:
        super().__init__(model, library)
        self._land_flag = model.flag_bits.get(LAND_DROP_FLAG, 0)
        self._turn_values: dict[object, float] = {}
        self._try_limit = 0
        source_mask = model.mana.source_mask if model.mana else 0
        self._land_mask = build_mask(p.offset for p in model.plays if p.sets_flags & self._land_flag)
        self._spell_mask = build_mask(p.offset for p in model.plays if not p.sets_flags & self._land_flag)
        self._spell_mask &= ~_find_expensive_cards(model)
        self._hand_mask &= self._land_mask | self._spell_mask | model.goal.mask | _get_cost_mask(model)
        self._order = {
            play: (
                not model.cast_mask & play.unit,
                not (source_mask & play.unit or play.adds_mana or play.searches),
                index,
            )
            for index, play in enumerate(model.plays)
        }

    def _choose_play(self, state: State) -> Action:
        plays, is_drop = self._list_candidates(state)
        if not plays or (is_drop and len(plays) == 1):
            return plays[0] if plays else None
        self._turn_values.clear()
        self._try_limit = self._try_count + _SEARCH_TRY_COUNT
        self._search_turn(state, 0.0)
        return self._choices[self._get_observation(state)]

    def _list_candidates(self, state: State) -> tuple[list[tuple[Play, Pool]], bool]:
        """Return the land drops and True or, if there are none, the other plays and False."""
        if not state.flags & self._land_flag and state.hand & self._land_mask:
            plays = list_plays(self._model, state, self._land_mask)
            if drops := [action for action in plays if action[0].sets_flags & self._land_flag]:
                return drops, True
        return list_plays(self._model, state, self._spell_mask), False

    def _select_spells(self, plays: list[tuple[Play, Pool]]) -> list[tuple[Play, Pool]]:
        """Return the goal's spells, then ramp, then the rest, each with its two most flexible payments."""
        mana = self._model.mana
        if len(plays) < 2 or mana is None:
            return plays
        plays.sort(key=lambda action: (self._order[action[0]], -mana.score_flexibility(action[1])))
        return [
            action for index, action in enumerate(plays) if index < 2 or plays[index - 2][0] is not action[0]
        ]

    def _search_turn(self, state: State, draws: float, depth: int = 0) -> float:
        """Return the best value of the rest of a Magic turn, and record the first action of each state."""
        key = self._get_observation(state)
        if (best_value := self._turn_values.get((key, draws))) is not None:
            return best_value
        plays, is_drop = self._list_candidates(state) if depth < _SEARCH_DEPTH else ([], False)
        best_action = None
        best_value = -inf if is_drop else self._evaluate_turn_end(state, draws)

        # The tie-break adds up to 5%, so only a single payment's certainty can be told from the value.
        certain_value = _CERTAIN_VALUE if len(state.goal.leaves) == 1 else SUCCESS_VALUE

        def search_remainder(child: State, child_draws: float) -> float:
            return self._search_turn(child, child_draws, depth + (not is_drop))

        for action in plays if is_drop else self._select_spells(plays):
            if (value := self._try_action(state, action, draws, search_remainder)) > best_value * (
                1 + TOLERANCE
            ):
                best_action, best_value = action, value
                if value >= (SUCCESS_VALUE if state.phase in state.goal.phases else certain_value):
                    break
            if self._try_count > self._try_limit and depth:
                break
        self._turn_values[key, draws] = best_value
        if not draws and depth < _SEARCH_DEPTH:
            self._choices[key] = best_action
        return best_value
