"""One solitaire game of Magic to turn five: a land and the best affordable spells each turn."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain, product
from operator import itemgetter
from random import Random
from typing import NamedTuple

from bot.engine.bits import merge_masks
from bot.games.mana.cost import GENERIC, ManaCost
from bot.games.mana.deck import Spell
from bot.games.mana.land import Condition, Entry, build_source, resolve_entry
from bot.games.mana.payment import Source, can_pay
from bot.games.mulligan.card_kinds import CardKind, DeckKinds, Permanent
from bot.games.mulligan.curve_model import CLASS_UNITS, MANA_UNIT, TURN_COUNT, CurveModel

_MAX_CAST_SETS = 200
"""Once a turn has this many sets of spells, further cards only extend the latest ones."""

Casts = tuple[tuple[CardKind, Spell], ...]


class LandDrop(NamedTuple):
    card: CardKind
    land: Permanent
    is_untapped: bool
    fetched: CardKind | None = None


class Result(NamedTuple):
    mana_spent: int
    control: float
    """The sum, over the draws, of the model's value after the draw less its expectation. Its mean is zero."""


class Player:
    """Plays without knowledge of later draws. The caches are shared by the games of one deck."""

    def __init__(self, model: CurveModel, deck: DeckKinds, *, draws_on_first_turn: bool) -> None:
        self.model, self.context, self.draws_on_first_turn = model, deck.context, draws_on_first_turn
        self.deck_colors = merge_masks(card.colors for card in chain(*deck.by_card, deck.commanders))
        self.can_fetch = cache(_can_fetch)
        self.get_source = cache(self._build_source)
        self.get_cost = cache(_merge_costs)

    def _build_source(
        self, permanent: Permanent, lands: tuple[Permanent, ...], traits: frozenset[str], is_new: bool
    ) -> Source:
        context = self.context._replace(spell_traits=traits)
        return build_source(permanent.face, [land.face for land in lands], context, entered_this_turn=is_new)

    def play_game(
        self, hand: Sequence[CardKind], library: list[CardKind], bottom: Sequence[CardKind], random: Random
    ) -> Result:
        """Play `hand`, which includes any commanders. Draws are random cards removed from `library`."""
        return _Game(self, list(hand), library, list(bottom)).play_turns(random)


class _Game:
    def __init__(
        self, player: Player, hand: list[CardKind], library: list[CardKind], bottom: list[CardKind]
    ) -> None:
        self._player, self._hand, self._library, self._bottom = player, hand, library, bottom
        self._lands: tuple[Permanent, ...] = ()
        self._land_cards: list[CardKind] = []
        self._rocks: tuple[Permanent, ...] = ()
        self._mana = 0

    def play_turns(self, random: Random) -> Result:
        spent, control = 0, 0.0
        for turn in range(1, TURN_COUNT + 1):
            if (turn > 1 or self._player.draws_on_first_turn) and self._library:
                control += self._draw_card(turn, random)
            mana, casts, drop = self._choose_play(turn)
            self._apply_play(casts, drop)
            spent += mana
        return Result(spent, control)

    def _encode_state(self) -> int:
        return sum([card.unit for card in self._hand]) + self._mana * MANA_UNIT

    def _draw_card(self, turn: int, random: Random) -> float:
        """Draw a card, and return that draw's term of `Result.control`."""
        state, get_value = self._encode_state(), self._player.model.get_value
        values = [get_value(turn, True, state + unit) for unit in CLASS_UNITS]
        mean = sum([values[card.card_class] for card in self._library]) / len(self._library)
        self._hand.append(self._library.pop(int(random.random() * len(self._library))))
        return values[self._hand[-1].card_class] - mean

    def _choose_play(self, turn: int) -> tuple[int, Casts, LandDrop | None]:
        """Return the payable spells of highest model value, with the first land drop that pays for them."""
        drops = sorted(self._iter_land_drops(turn), key=self._build_drop_key(), reverse=True)
        state, get_value = self._encode_state(), self._player.model.get_value
        if drops:
            state += drops[0].land.mana * MANA_UNIT - drops[0].card.unit
        budget = self._mana + max([drop.land.mana for drop in drops if drop.is_untapped], default=0)
        options = [
            (mana + get_value(turn + 1, False, state + change), mana, casts)
            for mana, _, change, casts in self._list_cast_sets(budget, drops[0].card if drops else None)
        ]
        options.sort(key=itemgetter(0, 1), reverse=True)
        candidates: Sequence[LandDrop | None] = drops or (None,)
        for _, mana, casts in options:
            for drop in candidates:
                if self._can_cast(mana, casts, drop):
                    return mana, casts, drop
        return 0, (), None

    def _list_cast_sets(self, budget: int, land: CardKind | None) -> list[tuple[int, int, int, Casts]]:
        """Return (cost, mana left, state change, casts) for each set within `budget` that leaves `land`."""
        sets: list[tuple[int, int, int, Casts]] = [(0, budget, 0, ())]
        # Sources come first, since a rock can pay for the other spells of its turn.
        for card in sorted(dict.fromkeys(self._hand), key=lambda card: card.source is None):
            gain = card.source.mana if card.source else 0
            refund = gain if gain and self._is_ready(card) else 0
            change, latest = gain * MANA_UNIT - card.unit, sets
            for _ in range(self._hand.count(card) - (card is land) if card.spells else 0):
                latest = [
                    (total + mana, left - mana + refund, delta + change, (*casts, (card, spell)))
                    for mana, spell in card.spells
                    if mana or gain
                    for total, left, delta, casts in latest[-_MAX_CAST_SETS:]
                    if mana <= left
                ]
                sets += latest
        return sets

    def _is_ready(self, card: CardKind) -> bool:
        """Return whether the source of `card` can be tapped on the turn that it is cast."""
        return bool(card.source and resolve_entry(card.source.face.entry, self._player.context, 1) is True)

    def _iter_land_drops(self, turn: int) -> Iterator[LandDrop]:
        for card in dict.fromkeys(self._hand):
            for land in card.land_faces:
                face = land.face
                if (face.returns_land or face.needs_payment) and not self._lands:
                    continue
                is_untapped = self._is_untapped(face.entry, card, turn)
                if search := face.search:
                    is_ready = is_untapped and self._is_untapped(search.entry, card, turn)
                    for target in dict.fromkeys(chain(self._library, self._bottom)):
                        if target.is_front_land and self._player.can_fetch(land, target):
                            found = target.land_faces[0]
                            is_found_untapped = is_ready and self._is_untapped(found.face.entry, card, turn)
                            yield LandDrop(card, found, is_found_untapped, target)
                yield LandDrop(card, land, is_untapped)

    def _is_untapped(self, entry: Entry | Condition, card: CardKind, turn: int) -> bool:
        condition = resolve_entry(entry, self._player.context, turn)
        if isinstance(condition, bool):
            return condition
        if not condition.in_hand:
            return condition.is_met([land.face for land in self._lands])
        others = self._hand.copy()
        others.remove(card)
        return condition.is_met([each.land_faces[0].face for each in others if each.is_front_land])

    def _build_drop_key(self) -> Callable[[LandDrop], tuple[int, ...]]:
        """Return the preference among land drops: tapped lands first, then the colours that are missing."""
        once = twice = 0
        for permanent in (*self._lands, *self._rocks):
            twice |= once & permanent.colors
            once |= permanent.colors
        missing = 0
        for card in self._hand:
            missing |= card.colors & ~once | card.double_colors & ~twice
        deck_colors = self._player.deck_colors

        def rank_drop(drop: LandDrop) -> tuple[int, ...]:
            colors = drop.land.colors
            return (
                drop.land.mana > 0,
                drop.card.is_front_land,
                not drop.is_untapped,
                (colors & missing).bit_count(),
                (colors & deck_colors & ~once).bit_count(),
                (colors & deck_colors).bit_count(),
            )

        return rank_drop

    def _can_cast(self, mana: int, casts: Casts, drop: LandDrop | None) -> bool:
        if drop and drop.card.spells:
            if [card for card, _ in casts].count(drop.card) == self._hand.count(drop.card):
                return False
        elif not casts and not (drop and drop.land.face.needs_payment):
            return True
        if rocks := tuple([card.source for card, _ in casts if card.source and self._is_ready(card)]):
            # The first rock must be paid for without any rock of this turn.
            first = next(cast for cast in casts if self._is_ready(cast[0]))
            return self._can_pay((first,), drop, ()) and self._can_pay(casts, drop, rocks)
        available = self._mana + (drop.land.mana if drop and drop.is_untapped else 0)
        return mana <= available and self._can_pay(casts, drop, ())

    def _can_pay(self, casts: Casts, drop: LandDrop | None, new_rocks: tuple[Permanent, ...]) -> bool:
        get_source = self._player.get_source
        cost, traits = self._player.get_cost(
            tuple([spell for _, spell in casts]), bool(drop and drop.land.face.needs_payment)
        )
        lands = (*self._lands, drop.land) if drop else self._lands
        sources = [
            get_source(each, lands if each.is_conditional else (), traits, False)
            for each in (*self._lands, *self._rocks, *new_rocks)
        ]
        if drop and drop.is_untapped:
            sources.append(get_source(drop.land, lands if drop.land.is_conditional else (), traits, True))
        return can_pay(cost, tuple(sorted(sources, key=hash)))

    def _apply_play(self, casts: Casts, drop: LandDrop | None) -> None:
        for card, _ in casts:
            self._hand.remove(card)
            if card.source:
                self._rocks += (card.source,)
                self._mana += card.source.mana
        if drop is None:
            return
        self._hand.remove(drop.card)
        if drop.fetched:  # The search shuffles the bottomed cards back in.
            self._library += self._bottom
            self._bottom.clear()
            self._library.remove(drop.fetched)
        if drop.land.face.returns_land and self._lands:
            index = min(range(len(self._lands)), key=lambda index: self._lands[index].mana)
            self._hand.append(self._land_cards.pop(index))
            self._mana -= self._lands[index].mana
            self._lands = self._lands[:index] + self._lands[index + 1 :]
        self._lands += (drop.land,)
        self._land_cards.append(drop.fetched or drop.card)
        self._mana += drop.land.mana


def _can_fetch(land: Permanent, target: CardKind) -> bool:
    face = target.land_faces[0].face
    return bool(land.face.search and not face.search and land.face.search.can_find(face))


def _merge_costs(spells: tuple[Spell, ...], has_land_payment: bool) -> tuple[ManaCost, frozenset[str]]:
    """Return the total cost of `spells`, and their common traits, on which restricted mana depends."""
    demands = {
        tuple(sorted(chain([GENERIC] * has_land_payment, *parts)))
        for parts in product(*(spell.cost.demands for spell in spells))
    }
    traits = frozenset.intersection(*[spell.traits for spell in spells] or [frozenset()])
    return ManaCost(tuple(sorted(demands)), 0, ""), traits
