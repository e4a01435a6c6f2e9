"""A rough probability that a cost can be paid some turns from now, for ranking the policy's actions."""

from functools import cache, lru_cache
from itertools import combinations
from math import comb
from typing import NamedTuple, TypeAlias

from bot.engine.bits import list_set_bits, merge_masks
from bot.games.effects.definition import PLAY_AREAS, Area
from bot.games.mana.cost import ANY_COLOR, GENERIC, to_mask
from bot.games.mana.land import Condition, Face
from bot.games.mana.payment import Source
from bot.games.play.magic_text import LAND_DROP_FLAG
from bot.games.play.mana_pools import ManaRules, Pool, get_cost
from bot.games.play.model import Model
from bot.games.play.piles import FIELD, build_mask, list_cards, list_classes
from bot.games.play.program import Play
from bot.games.play.state import State

Units: TypeAlias = tuple[int, ...]
"""Sorted masks of mana, reduced to the colours of one cost."""

_MINIMUM_PROBABILITY = 0.001
_UNSEEN_RAMP_PROBABILITY = 0.08
"""For each turn left, of finding and casting one more source than the land drops give."""


class _Supply(NamedTuple):
    """The mana that a card in the hand adds once it is played."""

    units: Units
    is_tapped: bool
    cost: str | None


class ManaHeuristic:
    def __init__(self, model: Model, rules: ManaRules, library: int) -> None:
        self._model, self._rules = model, rules
        self.work_count = 0
        """The work of filling the caches, in the units of `Simulator.work_count`."""
        self._build_supply = cache(self._compute_supply)
        self._land_flag = model.flag_bits.get(LAND_DROP_FLAG, 0)
        drops = {play.offset: play for play in model.plays[::-1] if play.sets_flags & self._land_flag}
        ramp = {
            play.offset: play
            for play in model.plays[::-1]
            if play.effect.is_cast and play.source is Area.HAND and play.offset not in drops
            and self._build_supply(play, None).units
        }  # fmt: skip
        self._plays = drops | ramp
        self._bursts = _map_bursts(model)
        self._burst_mask = build_mask(self._bursts)
        self._land_mask, self._ramp_mask = build_mask(drops), build_mask(ramp)
        self._tapped_mask = build_mask(
            c for c, play in drops.items() if self._build_supply(play, None).is_tapped
        )
        # The caches are per instance, so that they are freed with the question.
        self._project_pool = cache(self._compute_pool_units)
        self._project_hand = cache(self._compute_hand_supplies)
        self._estimate_lands = cache(self._compute_land_probability)
        self._count_shortfall = cache(_count_shortfall)
        self._entry_conditions = [
            (
                offset,
                face.entry.minimum,
                build_mask(
                    c for c in drops if any(face.entry.traits & f.traits for f in rules.list_faces(c))
                ),
            )
            for offset in drops
            for face in rules.list_faces(offset)[:1]
            if isinstance(face.entry, Condition) and face.entry.minimum
        ]
        """For each land that needs others to enter untapped: its class, how many, and their mask."""
        self._library = library
        self._compute_helpful_share = cache(self._compute_land_share)
        self.select_sources = cache(self._select_sources)
        self._count_colors = cache(self._compute_color_count)

    def estimate_payment(
        self, state: State, hand: int, turn_count: int, cost: str, spell: int | None, extra_draws: float
    ) -> float:
        """Return the estimate for paying `cost` within `turn_count` further turns, or in this one if 0."""
        draw_count = max(0, turn_count + round(extra_draws))
        if turn_count <= 0:
            drop_count = int(not state.flags & self._land_flag)
            units = self._project_pool(state.pool, cost, spell)
            return self._estimate_lands(cost, units, (), drop_count, draw_count, 0) if not turn_count else 0.0
        pool = self._rules.build_turn_pool(state.field, state.flags)
        units, land_pile = self._project_pool(pool, cost, spell), hand & self._land_mask
        tapped_mask = self._find_tapped_lands(land_pile, state.field, turn_count - 1)
        lands = self._project_hand(land_pile, cost, spell, tapped_mask)
        value = self._estimate_lands(cost, units, lands, turn_count, draw_count, turn_count - 1)
        if value < 1 and (bursts := (hand + state.field) & self._burst_mask):
            burst_units = _reduce_units(
                [u for offset in list_cards(bursts) for u in self._bursts[offset]], cost
            )
            units = tuple(sorted(units + burst_units))
            boosted = self._estimate_lands(cost, units, lands, turn_count, draw_count, turn_count - 1)
            value = min(0.93, value + 0.9 * (boosted - value))
        if value < 1 and turn_count > 1 and hand & self._ramp_mask:
            base = value
            for supply in set(self._project_hand(hand & self._ramp_mask, cost, spell)):
                ramp_cost = supply.cost or "{0}"
                wait_count = max(1, get_cost(ramp_cost).mana_value - len(units))
                if wait_count < turn_count:
                    self.work_count += 2
                    ramp_units = self._project_pool(pool, ramp_cost, None)
                    ramp_lands = self._project_hand(land_pile, ramp_cost, None, tapped_mask)
                    castable = self._estimate_lands(
                        ramp_cost, ramp_units, ramp_lands, wait_count, wait_count, 0
                    )
                    ramped = tuple(sorted(units + supply.units))
                    gain = (
                        self._estimate_lands(cost, ramped, lands, turn_count, draw_count, turn_count - 2)
                        - base
                    )
                    value = max(value, base + gain * (0.3 + 0.55 * castable))
        return value if value == 1 else min(value, 0.93)

    def compute_bonus(self, state: State) -> float:
        """Return a tie-break that favours more sources, more colours, and playing tapped lands early."""
        pool = self._rules.build_turn_pool(state.field, state.flags)
        tapped_mask = self._tapped_mask | self._find_tapped_lands(state.hand, state.field, FIELD)
        return 4 * len(pool) + self._count_colors(pool) - 2 * ((state.hand & tapped_mask) % FIELD)

    def list_card_groups(self) -> list[int]:
        """Return the masks of the lands, the cheap ramp, and the sources of each colour."""
        supplies = {offset: self._build_supply(play, None) for offset, play in self._plays.items()}
        lands = self._land_mask
        groups = [lands, lands & ~self._tapped_mask]
        for mana_value in (1, 3, 2):
            sources = build_mask(
                c for c, s in supplies.items() if get_cost(s.cost or "0").mana_value <= mana_value
            )
            groups += [sources, sources & ~lands]
        for bit in list_set_bits(ANY_COLOR):
            colored = build_mask(c for c, s in supplies.items() if any(unit >> bit & 1 for unit in s.units))
            groups += [colored & lands, colored & sources]
        return groups

    def _find_tapped_lands(self, hand: int, field: int, drop_count: int) -> int:
        """Return the mask of the lands in `hand` whose condition `drop_count` other lands cannot meet."""
        tapped_mask = 0
        for offset, minimum, mask in self._entry_conditions:
            if hand >> offset & FIELD:
                held_count = min(drop_count, (hand - (1 << offset) & mask) % FIELD)
                tapped_mask |= FIELD << offset if held_count + (field & mask) % FIELD < minimum else 0
        return tapped_mask

    def _select_sources(self, offsets: tuple[int, ...]) -> list[int]:
        supplies = {
            offset: self._build_supply(self._plays[offset], None)
            for offset in offsets
            if offset in self._plays and not self._model.goal.mask >> offset & 1
        }

        def get_rank(offset: int) -> tuple[int, bool, int]:
            units, is_tapped, cost = supplies[offset]
            return get_cost(cost or "0").mana_value, is_tapped, -sum(unit.bit_count() for unit in units)

        kept: list[int] = []
        for offset in sorted(supplies, key=get_rank):
            if not any(_is_redundant(supplies[offset], supplies[other]) for other in kept):
                kept.append(offset)
        return [offset for offset in offsets if offset in kept or offset not in supplies]

    def _compute_color_count(self, pool: Pool) -> float:
        units = [unit for index in pool for unit in _list_units(self._rules.get_source(index, None))]
        return sum(min(2, sum(unit >> bit & 1 for unit in units)) ** 0.5 for bit in range(5)) / 2

    def _compute_supply(self, play: Play, spell: int | None) -> _Supply:
        rules = self._rules
        faces: list[Face] = rules.list_faces(play.offset) if play.destination is Area.FIELD else []
        is_tapped, count = bool(faces) and all(map(rules.is_always_tapped, faces)), 1
        for search in play.searches[:1]:
            if search.destination in PLAY_AREAS:
                targets = list_classes(search.mask & rules.source_mask)
                faces = [face for offset in targets for face in rules.list_faces(offset)]
                is_tapped, count = search.destination is Area.FIELD_TAPPED, search.count
        options = [_list_units(rules.build_face_source(_drop_conditions(face), spell)) for face in faces]
        if len(options) == 1 and not play.searches:
            return _Supply(options[0], is_tapped, play.mana_cost)
        union = 0
        for unit in (unit for option in options for unit in option):
            union |= unit
        return _Supply((union,) * count * bool(union), is_tapped, play.mana_cost)

    def _compute_pool_units(self, pool: Pool, cost: str, spell: int | None) -> Units:
        return _reduce_units(
            [u for index in pool for u in _list_units(self._rules.get_source(index, spell))], cost
        )

    def _compute_hand_supplies(
        self, pile: int, cost: str, spell: int | None, tapped_mask: int = 0
    ) -> tuple[_Supply, ...]:
        if pile % FIELD != 1:
            return tuple(
                sorted(
                    [
                        self._project_hand(1 << c, cost, spell, tapped_mask & 1 << c)[0]
                        for c in list_cards(pile)
                    ],
                    key=_get_order,
                )
            )
        supply = self._build_supply(self._plays[list_classes(pile)[0]], spell)
        return (
            _Supply(
                _reduce_units(list(supply.units), cost), supply.is_tapped or bool(tapped_mask), supply.cost
            ),
        )

    def _compute_land_share(self, cost: str, units: Units, shortfall: int) -> float:
        """Return the mean share of the deck that supplies one of the `shortfall` mana that `units` lack."""
        self.work_count += 40
        padded = (*units, *(GENERIC,) * shortfall)
        color_shortfall = self._count_shortfall(cost, padded)
        land_count = color_count = 0.0
        for offset in list_classes(self._library & self._land_mask):
            (supply,) = self._project_hand(1 << offset, cost, None)
            weight = (self._library >> offset & FIELD) * (0.6 if supply.is_tapped else 1)
            land_count += weight
            color_count += weight * (self._count_shortfall(cost, padded + supply.units) < color_shortfall)
        # Different colours must come from different lands, so each further one is harder to find.
        color_share = (color_count * 0.85 ** (color_shortfall - 1)) ** (color_shortfall / shortfall)
        return float(color_share * land_count ** (1 - color_shortfall / shortfall) / (self._library % FIELD))

    def _compute_land_probability(
        self,
        cost: str,
        units: Units,
        lands: tuple[_Supply, ...],
        drop_count: int,
        draw_count: int,
        ramp_turns: int,
    ) -> float:
        """Return the estimate from `units` in play, `lands` in hand, and `drop_count` land drops."""
        best = _MINIMUM_PROBABILITY
        for count in range(min(drop_count, len(lands)), -1, -1):
            for chosen in set(combinations(lands, count)):
                self.work_count += 2
                if count and count == drop_count and all(land.is_tapped for land in chosen):
                    continue
                available = tuple(sorted([*units, *(unit for land in chosen for unit in land.units)]))
                shortfall = self._count_shortfall(cost, available)
                if not shortfall:
                    return 1.0
                share = self._compute_helpful_share(cost, available, shortfall)
                land_count = min(shortfall, drop_count - count)
                ramp_probability = 0.02 + _UNSEEN_RAMP_PROBABILITY * ramp_turns
                probability = _compute_binomial_tail(draw_count, share, land_count)
                best = max(best, (0.01 + 0.9 * probability) * ramp_probability ** (shortfall - land_count))
        return best


def _map_bursts(model: Model) -> dict[int, Units]:
    """Return the net mana of each class that adds mana once: a ritual, or a permanent that is sacrificed."""
    bursts = {}
    for play in model.plays:
        if play.adds_mana and (addition := next(each for each in play.instructions if each.units)):
            paid_count = get_cost(play.mana_cost or "0").mana_value
            bursts[play.offset] = tuple(map(to_mask, addition.units))[paid_count:]
    return bursts


def _is_redundant(supply: _Supply, other: _Supply) -> bool:
    """Return whether `other`, which costs no more, gives all that `supply` does."""
    if (supply.cost is None) != (other.cost is None) or len(supply.units) > len(other.units):
        return False
    has_colors = all(not unit & ANY_COLOR & ~other.units[0] for unit in supply.units)
    return has_colors and supply.is_tapped >= other.is_tapped


def _get_order(supply: _Supply) -> tuple[Units, bool, str]:
    return supply.units, supply.is_tapped, supply.cost or ""


def _drop_conditions(face: Face) -> Face:
    abilities = [ability for ability in face.abilities if len(ability.outputs) == 1 or not ability.conditions]
    return face._replace(abilities=tuple(ability._replace(conditions=()) for ability in abilities))


def _list_units(source: Source) -> Units:
    """Return a source's net mana, taking each unit to have any of the colours that the source can make."""
    if isinstance(source, int):
        return (source,)
    union = 0
    for production in source:
        for unit in production.outputs if len(production.outputs) > len(production.inputs) else ():
            union |= unit
    return (union,) * max((len(each.outputs) - len(each.inputs) for each in source), default=0)


def _reduce_units(units: list[int], cost: str) -> Units:
    colors = 0
    for symbol in get_cost(cost).demands[0]:
        colors |= symbol
    return tuple(sorted([unit & colors | GENERIC for unit in units]))


def _count_shortfall(cost: str, units: Units) -> int:
    """Return how many more units of any type would pay `cost`."""
    return min(
        max(count - sum([1 for unit in units if unit & symbols]) for symbols, count in conditions)
        for conditions in _list_hall_conditions(cost)
    )


@lru_cache(maxsize=256)
def _list_hall_conditions(cost: str) -> list[list[tuple[int, int]]]:
    """Return, for each way to pay `cost`, each set of its symbols as a mask, with their number."""
    return [
        [
            (merge_masks(symbols), sum(map(demand.count, symbols)))
            for size in range(len(set(demand)) + 1)
            for symbols in combinations(set(demand), size)
        ]
        for demand in get_cost(cost).demands
    ]


@lru_cache(maxsize=4096)
def _compute_binomial_tail(trial_count: int, probability: float, minimum: int) -> float:
    return sum(
        comb(trial_count, hits) * probability**hits * (1 - probability) ** (trial_count - hits)
        for hits in range(minimum, trial_count + 1)
    )
