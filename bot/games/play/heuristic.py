"""A rough probability of the goal from a state, by which the policy ranks its actions.

It is never reported. It reads only what the player knows, so its errors can only make the play worse.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from bot.games.effects.definition import EVOLUTION_AREAS, SUPPORTER_FLAG, Area
from bot.games.play.mana_heuristic import ManaHeuristic
from bot.games.play.model import Model
from bot.games.play.piles import ALL_CLASSES, FIELD, build_mask, list_classes
from bot.games.play.program import Opcode, Play
from bot.games.play.routes import Position, Route, RouteFinder
from bot.games.play.state import State

_MINIMUM_PROBABILITY = 0.002
_HELD_DRAW_SHARE = 0.6
"""A draw card counts for less in the hand than when played, so that playing it is an improvement."""
_FILTERED_LOOK_SHARE = 0.3
_FIELD_BONUS = 0.001
_MAXIMUM_TARGET_COUNT = 12


class _Helper(NamedTuple):
    """What a card in the hand, or an ability in play, can contribute to a route."""

    play: Play
    is_supporter: bool
    searches: tuple[tuple[int, int, bool, float], ...]
    """For each: the mask, the number of cards, whether it reads the discard pile, and its reliability."""
    cost_count: int
    draw_count: float


class _Plan(NamedTuple):
    """The routes from one position."""

    routes: list[Route]
    missing_mask: int
    needed_mask: int
    """The missing cards, and the cards that search or draw for them."""
    used_mask: int
    values: dict[object, list[float]]


_HeldHelper: TypeAlias = tuple[_Helper, int, bool]
"""A usable copy of a helper, the first turn on which its limits allow it, and whether it is blocked now."""


class Heuristic:
    def __init__(self, model: Model, library: int) -> None:
        self._model, self._library = model, library
        self._finder = RouteFinder(model)
        self.piece_mask = self._finder.piece_mask
        self._mana = ManaHeuristic(model, model.mana, library) if model.mana else None
        self._turns = [
            max(phase.turn for phase in model.phases[: index + 1]) for index in range(len(model.phases))
        ]
        self.draw_shares = {play: self._compute_draw_share(play) for play in model.plays}
        """For each play, the value of a card that it shows, in draws."""
        helpers = [self._build_helper(play) for play in model.plays if play.source is not Area.COMMAND]
        helpers = [h for h in helpers if (h.searches or h.draw_count) and not h.play.evolves]
        helpers.sort(key=lambda h: (h.is_supporter, h.cost_count, sum(s[0].bit_count() for s in h.searches)))
        self._helpers = list({(h.play.offset, h.play.source): h for h in helpers[::-1]}.values())[::-1]
        self._helper_mask = build_mask(helper.play.offset for helper in self._helpers)
        self._costly_mask = build_mask(helper.play.offset for helper in self._helpers if helper.cost_count)
        self._fragile_mask = ~build_mask(
            p.offset for p in model.plays if p.destination is Area.FIELD and not p.program
        )
        """The cards that cannot be put into play before the hand is discarded."""
        draw_total = sum(h.draw_count * (library >> h.play.offset & FIELD) for h in self._helpers)
        self._draws_per_turn = 1 + min(3.0, (1 if model.mana else 4) * draw_total / (library % FIELD))
        self.get_indirect_mask = cache(self._compute_indirect_mask)
        self._get_presence = cache(model.get_presence)
        self._plans: dict[object, _Plan] = {}
        self._held_helpers: dict[object, list[_HeldHelper]] = {}
        self._needed_masks: dict[int, int] = {}
        self._miss_rates: dict[tuple[int, bool], float] = {}
        self._work_count = 0

    @property
    def work_count(self) -> int:
        return self._work_count + (self._mana.work_count if self._mana else 0)

    def get_plan(self, state: State) -> _Plan:
        library_mask = self._get_presence(
            state.unseen + state.certain + state.bottom & self._finder.library_mask
        )
        return self._find_plan(state, state.hand, self._turns[state.phase] or 1, state.fresh, library_mask)

    def evaluate_state(self, state: State, extra_draws: float, *, is_turn_over: bool) -> float:
        """Return the estimate if `extra_draws` unknown cards join the hand now."""
        model = self._model
        self._work_count += 3
        current = self._turns[state.phase]
        turn = current + 1 if is_turn_over or not current else current
        hand = state.hand
        if state.top and current < self._turns[-1]:
            hand, extra_draws = hand + (1 << state.top[0]), extra_draws - 0.9
        library_mask = self._get_presence(state.unseen + state.certain + state.bottom & self.piece_mask)
        plan = self._find_plan(state, hand, turn, state.fresh if turn == current else 0, library_mask)
        if plan.missing_mask:
            helper_mask = self._helper_mask & plan.needed_mask
            abilities = (state.field - (0 if is_turn_over else state.activated)) & helper_mask
            flags = state.flags if turn == current else state.flags & model.game_flags
            held_key = (hand & helper_mask, abilities, flags, current, turn)
            hand_size = min(hand % FIELD, 6) if held_key[0] & self._costly_mask else 6
            key = (
                held_key,
                extra_draws,
                hand_size,
                library_mask & plan.missing_mask,
                state.discard & plan.missing_mask,
            )
            if (values := plan.values.get(key)) is None:
                if (held := self._held_helpers.get(held_key)) is None:
                    held = self._held_helpers[held_key] = self._list_held_helpers(*held_key)
                masks = (library_mask, self._get_presence(state.discard & self.piece_mask))
                values = plan.values[key] = [
                    self._evaluate_route(route, held, current, turn, extra_draws, hand_size, masks)
                    for route in plan.routes
                ]
                self._work_count += len(values) * (1 + len(held))
        else:
            values = [route.weight for route in plan.routes]
        best = total = 0.0
        free_count = model.field_limit - (state.field & model.slot_mask) % FIELD
        for route, value in zip(plan.routes, values, strict=True):
            if route.bench_count > free_count:
                value *= _MINIMUM_PROBABILITY
            if self._mana:
                self._work_count += 6
                for due, cost, spell in route.payments:
                    value *= self._mana.estimate_payment(state, hand, due - current, cost, spell, extra_draws)
            total += value
            if value > best:
                best = value
        others = total - best
        value = best + (1 - best) * 0.5 * others / (1 + others)
        bonus = self._mana.compute_bonus(state) if self._mana else (state.field & model.useful_mask) % FIELD
        return value * (1 + _FIELD_BONUS * bonus)

    def select_sources(self, offsets: Sequence[int]) -> Sequence[int]:
        """Return `offsets` without the mana sources that another one among them makes redundant."""
        return self._mana.select_sources(tuple(offsets)) if self._mana else offsets

    def list_card_groups(self) -> list[int]:
        """Return the masks of the useful classes, and of the sets of them that do one job."""
        model = self._model
        groups = [FIELD << offset for offset in list_classes(model.useful_mask)]
        groups += [model.useful_mask, build_mask(h.play.offset for h in self._helpers if h.draw_count)]
        targets = [leaf.mask for leaf in model.goal.leaves]
        targets += [FIELD << offset for offset in list_classes(self._finder.piece_mask)]
        for mask in list(dict.fromkeys(targets))[:_MAXIMUM_TARGET_COUNT]:
            finders = [h for h in self._helpers if any(s[0] & mask and not s[2] for s in h.searches)]
            groups += [mask, mask | build_mask(h.play.offset for h in finders)]
            groups.append(mask | build_mask(h.play.offset for h in finders if not h.is_supporter))
        return groups + (self._mana.list_card_groups() if self._mana else [])

    def _find_plan(self, state: State, hand: int, turn: int, fresh: int, library_mask: int) -> _Plan:
        mask = self._finder.piece_mask
        key = (
            state.goal, turn, hand & mask, state.field & mask, fresh & mask, state.beneath, state.cast,
            library_mask & self._finder.library_mask,
        )  # fmt: skip
        if (plan := self._plans.get(key)) is None:
            routes = self._finder.list_routes(state.goal.node, Position(*key[1:]))
            self._work_count += 6 * len(state.goal.leaves) + 8 * len(routes)
            missing_mask = used = 0
            for route in routes:
                used |= route.used
                for _, missing in route.missing:
                    missing_mask |= missing
            used_mask = self._model.get_presence(used)
            plan = self._plans[key] = _Plan(
                routes, missing_mask, self._get_needed_mask(missing_mask), used_mask, {}
            )
        return plan

    def _get_needed_mask(self, missing_mask: int) -> int:
        if missing_mask not in self._needed_masks:
            self._needed_masks[missing_mask] = missing_mask | build_mask(
                helper.play.offset
                for helper in self._helpers
                if missing_mask
                and (helper.draw_count or any(search[0] & missing_mask for search in helper.searches))
            )
        return self._needed_masks[missing_mask]

    def _compute_indirect_mask(self, missing_mask: int, offered_mask: int) -> int:
        """Return the helpers worth less than a card of `offered_mask`, a part of `missing_mask`."""
        return ~missing_mask & build_mask(
            helper.play.offset
            for helper in self._helpers
            if sum(search.count for search in helper.play.searches if search.mask & missing_mask) <= 1
            and not any(search[0] & missing_mask & ~offered_mask for search in helper.searches)
            and (helper.searches or not missing_mask & ~offered_mask)
        )

    def _list_held_helpers(
        self, hand: int, abilities: int, flags: int, current: int, turn: int
    ) -> list[_HeldHelper]:
        held = []
        flags |= self._model.phase_flags[self._model.last_phase] if turn > max(current, 1) else 0
        for helper in self._helpers:
            play, pile = helper.play, hand
            if play.source is Area.FIELD:
                pile = abilities + (0 if play.offset in self._model.previous_stages else hand)
            copy_limit = 1 if play.sets_flags & play.blocked_by and not helper.is_supporter else 2
            is_blocked = bool(play.blocked_by & flags)
            held += [(helper, turn + is_blocked + play.ends_turn, is_blocked)] * min(
                copy_limit, pile >> play.offset & FIELD
            )
        return held

    def _compute_draw_share(self, play: Play) -> float:
        if play.draw_mask == ALL_CLASSES:
            return 1.0
        goal_pile = self._library & self._model.goal.mask
        return max(_FILTERED_LOOK_SHARE, (goal_pile & play.draw_mask) % FIELD / (goal_pile % FIELD or 1))

    def _build_helper(self, play: Play) -> _Helper:
        model = self._model
        reliability = 0.7 if play.mana_cost else 0.9
        if any(instruction.options for instruction in play.program):
            reliability = 0.5
        searches = []
        for search in play.searches:
            if search.destination in EVOLUTION_AREAS or search.destination is Area.LIBRARY:
                continue
            from_discard = search.source is Area.DISCARD
            own_reliability = 0.4 if search.opcode is Opcode.MOVE_RANDOM else reliability
            searches.append(
                (search.mask & model.useful_mask, min(search.count, 5), from_discard, own_reliability)
            )
            for other in model.plays if search.destination is Area.HAND and not model.mana else ():
                if search.mask >> other.offset & 1 and not (
                    other.sets_flags & play.sets_flags or other.evolves
                ):
                    searches += [
                        (s.mask & model.useful_mask, min(s.count, 5), False, 0.6 if other.costs else 0.75)
                        for s in other.searches[:1]
                        if s.source is Area.LIBRARY and s.destination not in EVOLUTION_AREAS
                    ]
        cost_count = sum(cost.count for cost in play.costs if cost.destination not in EVOLUTION_AREAS)
        draw_count = play.draw_count * self.draw_shares[play] * (0.5 if play.draws_until else 1)
        is_supporter = SUPPORTER_FLAG in play.effect.sets_flags
        reliability_factor = 0.5 if play.required_mask is not None else 1.0
        searches = [(*search[:3], search[3] * reliability_factor) for search in searches]
        return _Helper(play, is_supporter, tuple(s for s in searches if s[0]), cost_count, draw_count)

    def _evaluate_route(
        self,
        route: Route,
        held: list[_HeldHelper],
        current: int,
        turn: int,
        extra_draws: float,
        hand_size: int,
        masks: tuple[int, int],
    ) -> float:
        """Assign the searches in `held` to the missing cards, and estimate draws for the others."""
        value, missing = route.weight, route.missing
        spare_count = hand_size - route.used % FIELD
        supporter_turn = turn
        held_draws: list[tuple[int, float]] = []
        supporter_draws = 0.0
        for (play, is_supporter, searches, cost_count, draw_count), first_turn, is_blocked in held:
            if not missing:
                return value
            if is_supporter and supporter_turn > first_turn:
                first_turn = supporter_turn
            is_short = 0 < cost_count >= spare_count
            if is_short and missing[-1][0] <= current:
                continue
            for mask, count, from_discard, reliability in searches:
                mask &= masks[from_discard]
                remaining = []
                for each in missing:
                    if count and each[1] & mask and each[0] >= first_turn:
                        count -= 1
                    else:
                        remaining.append(each)
                if len(remaining) < len(missing):
                    missing = tuple(remaining)
                    value *= reliability * (0.6 if is_short else 1)
                    spare_count -= cost_count + 1
                    supporter_turn = first_turn + 1 if is_supporter else supporter_turn
                    break
            else:
                if draw_count:
                    draws = draw_count * (
                        0.3 if play.empties_hand and route.used & self._fragile_mask else _HELD_DRAW_SHARE
                    )
                    if is_supporter:
                        draws, supporter_draws = (
                            max(0.0, draws - supporter_draws),
                            max(draws, supporter_draws),
                        )
                    held_draws.append((first_turn, draws * (0.5 if is_blocked and is_supporter else 1)))
        previous_mask, share = 0, 1.0
        for due, mask in missing:
            share, previous_mask = share * 0.6 if mask == previous_mask else 1.0, mask
            draws = extra_draws + (due - current) * self._draws_per_turn
            for first_turn, held_count in held_draws:
                draws += held_count if first_turn <= due else 0
            if draws > 0 and due >= current and mask & (masks[0] | masks[1]):
                miss_rate = self._miss_rates.get((mask, due > current)) or self._compute_miss_rate(
                    mask, due > current
                )
                value *= _MINIMUM_PROBABILITY + 0.85 * (1 - miss_rate ** (draws * share))
            else:
                value *= _MINIMUM_PROBABILITY
        return value

    def _compute_miss_rate(self, mask: int, is_later_turn: bool) -> float:
        """Return the share of the deck that is not in `mask`. A card that searches for it counts in part."""
        searchers = build_mask(
            helper.play.offset
            for helper in self._helpers
            if (is_later_turn or not helper.is_supporter)
            and any(search[0] & mask and not search[2] for search in helper.searches)
        )
        count = (self._library & mask) % FIELD + 0.6 * ((self._library & searchers & ~mask) % FIELD)
        miss_rate = self._miss_rates[mask, is_later_turn] = max(0.1, 1 - count / (self._library % FIELD))
        return miss_rate
