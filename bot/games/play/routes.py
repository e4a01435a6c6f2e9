"""Working backwards from a goal: the ways to complete it, and the cards that each still lacks."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.games.effects.definition import EVOLUTION_AREAS, Area
from bot.games.play.model import Model
from bot.games.play.piles import FIELD, build_mask, intersect_piles, list_cards, list_classes
from bot.games.play.residual import Leaf, Node, Operator, Scope, count_matches

_ROUTE_LIMIT = 12
_PENDING_PLAY_WEIGHT = 0.99
"""For each play that a route still needs, so that making the play is an improvement."""
_VIOLATION_WEIGHT = 0.02
_MISSING_CARD_WEIGHT = 0.3


class Route(NamedTuple):
    weight: float = 1.0
    missing: tuple[tuple[int, int], ...] = ()
    """For each card that is not held: the last turn on which it may arrive, and its mask."""
    used: int = 0
    """The pile of the cards of the hand that it needs."""
    claimed: int = 0
    """The pile of the cards in play that it needs."""
    bench_count: int = 0
    payments: tuple[tuple[int, str, int | None], ...] = ()
    """The last turn, cost and spell of each mana payment."""


class Position(NamedTuple):
    """What routes depend on."""

    turn: int
    """The next turn on which a card can be played."""
    hand: int
    field: int
    fresh: int
    beneath: int
    cast: int
    library_mask: int


class _Stage(NamedTuple):
    """One play on the way to a Pokémon."""

    needs: tuple[int, ...]
    result: int
    delay: int
    """Turns since the previous stage."""
    library_needs: tuple[int, ...] = ()


class RouteFinder:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._turns = [
            max(phase.turn for phase in model.phases[: index + 1]) for index in range(len(model.phases))
        ]
        self._evolvers = [
            (play.offset, move)
            for play in model.plays
            for move in play.moves
            if move.destination in EVOLUTION_AREAS
        ]
        self.piece_mask = model.goal.mask | build_mask(offset for offset, _ in self._evolvers)
        """The cards of the hand that routes depend on."""
        ancestor_mask = model.goal.get_mask(Scope.IN_PLAY)
        for _ in range(2):
            for offset in list_classes(ancestor_mask):
                ancestor_mask |= model.previous_stages.get(offset, 0) | model.basic_stages.get(offset, 0)
        self.piece_mask |= ancestor_mask
        searches_stages = any(move.source is Area.LIBRARY for _, move in self._evolvers)
        self.library_mask = ancestor_mask & build_mask(model.previous_stages) if searches_stages else 0
        """The cards of the library that routes depend on."""
        self._chains: dict[int, list[tuple[_Stage, ...]]] = {}

    def list_routes(self, node: Node, position: Position) -> list[Route]:
        if isinstance(node, bool):
            return [Route()] if node else []
        if isinstance(node, Leaf):
            return self._list_leaf_routes(node, position)
        if node.operator is Operator.NOT:
            is_violated = any(route[:2] == (1.0, ()) for route in self.list_routes(node.parts[0], position))
            return [Route(_VIOLATION_WEIGHT if is_violated else 1.0)]
        if node.operator is Operator.ANY:
            return _select_best([route for part in node.parts for route in self.list_routes(part, position)])
        routes = [Route()]
        for part in node.parts:
            if node.operator is Operator.ALL:
                part_routes = self.list_routes(part, position)
                routes = [
                    _join_routes(route, other, shares=True) for route in routes for other in part_routes
                ]
            else:
                routes = [
                    _join_routes(route, other, shares=False)
                    for route in routes
                    for other in self.list_routes(part, _subtract_route(position, route))
                ]
            routes = _select_best(routes)
        return routes

    def _list_leaf_routes(self, leaf: Leaf, position: Position) -> list[Route]:
        due = self._turns[leaf.phase]
        if leaf.pile is not None or leaf.scope > Scope.MANA:
            return [Route(_PENDING_PLAY_WEIGHT)]
        if leaf.scope is Scope.MANA:
            return [Route(_PENDING_PLAY_WEIGHT, payments=((due, leaf.cost, None),))]
        if leaf.scope is Scope.HELD:
            return [_build_count_route(leaf, position, due)]
        if leaf.scope is Scope.CAST and position.cast & leaf.mask:
            return [Route()]
        routes = [Route()]
        for _ in range(leaf.minimum):
            extended = []
            for route in routes:
                rest, mask = _subtract_route(position, route), leaf.mask
                for name in leaf.names:
                    mask &= ~name if (route.claimed | route.used) & name else -1
                if leaf.scope is Scope.IN_PLAY and rest.field & mask:
                    options = [Route(claimed=1 << list_classes(rest.field & mask)[0])]
                elif self._model.mana:
                    options = list(self._iter_magic_routes(mask, rest, due, leaf.scope))
                else:
                    options = [r for c in list_classes(mask) for r in self._iter_pokemon_routes(c, rest, due)]
                extended += [_join_routes(route, option, shares=False) for option in options]
            routes = _select_best(extended)
        return routes

    def _iter_magic_routes(self, mask: int, position: Position, due: int, scope: Scope) -> Iterator[Route]:
        if due < position.turn:
            return
        for play in self._model.plays:
            is_suitable = play.effect.is_cast if scope is Scope.CAST else play.destination is Area.FIELD
            if mask >> play.offset & 1 and is_suitable and play.source is not Area.FIELD:
                payments = ((due, play.mana_cost, play.offset),) if play.mana_cost else ()
                if play.source is Area.COMMAND:
                    yield Route(_PENDING_PLAY_WEIGHT, payments=payments)
                elif position.hand >> play.offset & FIELD:
                    yield Route(_PENDING_PLAY_WEIGHT, used=play.unit, payments=payments)
                else:
                    missing_mask = FIELD << play.offset if payments else mask
                    yield Route(_PENDING_PLAY_WEIGHT, ((due, missing_mask),), payments=payments)

    def _iter_pokemon_routes(self, target: int, position: Position, due: int) -> Iterator[Route]:
        for chain in self._list_chains(target):
            weight, missing, used, stage_due = 1.0, (), 0, due  # type: float, tuple[tuple[int, int], ...], int, int
            for index in range(len(chain) - 1, -1, -1):
                stage = chain[index]
                if stage_due < max(position.turn, 1 + stage.delay):
                    break
                if not all(position.library_mask >> offset & 1 for offset in stage.library_needs):
                    break
                weight *= _PENDING_PLAY_WEIGHT
                for offset in stage.needs:
                    if (position.hand - used) >> offset & FIELD:
                        used, weight = used + (1 << offset), weight * _PENDING_PLAY_WEIGHT
                    elif not (stage.library_needs and position.field >> offset & FIELD):
                        missing, weight = (
                            (*missing, (stage_due, FIELD << offset)),
                            weight * _PENDING_PLAY_WEIGHT,
                        )
                if not index:
                    yield Route(weight, missing, used, bench_count=self._model.slot_mask >> stage.result & 1)
                    break
                base = chain[index - 1].result
                is_needed_now = stage.delay and stage_due == position.turn
                if (position.field - position.fresh * bool(is_needed_now)) >> base & FIELD:
                    yield Route(weight, missing, used, 1 << base)
                    break
                stage_due -= stage.delay

    def _list_chains(self, target: int) -> list[tuple[_Stage, ...]]:
        if target not in self._chains:
            self._chains[target] = []
            self._chains[target] = list(self._iter_chains(target))
        return self._chains[target]

    def _iter_chains(self, target: int) -> Iterator[tuple[_Stage, ...]]:
        model = self._model
        if target not in model.previous_stages:
            yield (_Stage((target,), target, 0),)
            return
        last_stages = [(model.previous_stages[target], _Stage((target,), target, 1))]
        for offset, move in self._evolvers:
            delay = int(move.destination is not Area.EVOLUTION_SAME_TURN)
            if move.destination is Area.EVOLUTION_CHAIN:
                for middle in list_classes(model.previous_stages[target] & move.mask):
                    stage = _Stage((offset,), target, 1, (middle, target))
                    last_stages.append((model.previous_stages.get(middle, 0), stage))
            is_chain_end = any(each.options and each.options[0][0] is move for _, each in self._evolvers)
            if not move.mask >> target & 1 or is_chain_end:
                continue
            if move.destination is Area.EVOLUTION_FROM_BASIC:
                last_stages.append((model.basic_stages.get(target, 0), _Stage((offset, target), target, 1)))
            else:
                last_stages.append(
                    (model.previous_stages[target], _Stage((offset,), target, delay, (target,)))
                )
        for base_mask, stage in last_stages:
            for base in list_classes(base_mask):
                yield from ((*chain, stage) for chain in self._list_chains(base))


def _build_count_route(leaf: Leaf, position: Position, due: int) -> Route:
    claimed = used = 0
    counted = position.beneath
    for pile, is_hand in ((position.field, False), (position.hand, True)):
        for offset in list_cards(pile & leaf.mask):
            if count_matches(leaf, counted) < min(leaf.minimum, count_matches(leaf, counted + (1 << offset))):
                counted += 1 << offset
                used, claimed = used + (is_hand << offset), claimed + ((not is_hand) << offset)
    mask = leaf.mask & ~sum(name for name in leaf.names if counted & name)
    return Route(1.0, ((due, mask),) * (leaf.minimum - count_matches(leaf, counted)), used, claimed)


def _subtract_route(position: Position, route: Route) -> Position:
    if not route.used | route.claimed:
        return position
    field = position.field - intersect_piles(route.claimed, position.field)
    hand = position.hand - intersect_piles(route.used, position.hand)
    return position._replace(hand=hand, field=field, fresh=intersect_piles(position.fresh, field))


def _join_routes(first: Route, second: Route, *, shares: bool) -> Route:
    """Return the route that completes both. If `shares`, one card may serve both."""
    missing, used, claimed = (
        first.missing + second.missing,
        first.used + second.used,
        first.claimed + second.claimed,
    )
    if shares:
        used -= intersect_piles(first.used, second.used)
        claimed -= intersect_piles(first.claimed, second.claimed)
        unshared = sorted(second.missing)
        for due, mask in first.missing:
            if shared := next((each for each in unshared if each[1] == mask and each[0] >= due), None):
                unshared.remove(shared)
        missing = (*first.missing, *unshared)
    return Route(
        first.weight * second.weight,
        tuple(sorted(missing)),
        used,
        claimed,
        first.bench_count + second.bench_count,
        first.payments + second.payments,
    )


def _select_best(routes: list[Route]) -> list[Route]:
    ranked = sorted(
        dict.fromkeys(routes), key=lambda route: -route.weight * _MISSING_CARD_WEIGHT ** len(route.missing)
    )
    return ranked[:_ROUTE_LIMIT]
