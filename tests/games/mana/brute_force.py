"""Plays every sequence of land drops for every order of a small deck. It shares no code with the product."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement
from math import comb, prod

from tests.games.mana.lands import LANDS


def remove_one(items, item):
    index = items.index(item)
    return items[:index] + items[index + 1 :]


@cache
def list_pools(pool, symbols, for_spell):
    """Return each pool left once `symbols` are paid. A unit is (letter, is_snow)."""
    if not symbols:
        return {pool}
    return {
        left
        for letter, is_snow in set(pool)
        if (for_spell or letter.isupper())
        and (symbols[0] == "1" or letter.upper() in symbols[0] or (symbols[0] == "S" and is_snow))
        for left in list_pools(remove_one(pool, (letter, is_snow)), symbols[1:], for_spell)
    }


@cache
def can_pay(costs, sources, pool=()):
    """Whether tapping `sources` in some order pays one of `costs`. A source is (alternatives, is_snow)."""
    if any(list_pools(pool, symbols, True) for symbols in costs):
        return True
    return any(
        can_pay(
            costs, remove_one(sources, source), tuple(sorted((*left, *((unit, source[1]) for unit in made))))
        )
        for source in set(sources)
        for paid, made in source[0]
        for left in list_pools(pool, paid, False)
    )


@cache
def list_draw_orders(library, count):
    """Return each sequence of `count` names from `library`, of (name, copies), with its number of ways."""
    orders = [((), 1)]
    for _ in range(count):
        orders = [
            ((*draws, name), ways * left)
            for draws, ways in orders
            for name, copies in library
            if (left := copies - draws.count(name))
        ]
    return orders


@cache
def list_sides(name):
    return [side for _, _, side in LANDS.get(name, ()) if side]


class BruteForce:
    """`costs` are alternative tuples of symbols."""

    def __init__(self, deck, costs, turn, hand_size, first_draws, *, spell=None):
        self.deck, self.costs, self.turn, self.spell = deck, costs, turn, spell
        self.hand_size, self.draw_count = hand_size, first_draws + turn - 1
        self.play_turn = cache(self.play_turn)

    def is_castable(self, hand, draws):
        if self.spell is not None:
            if self.spell in draws[::-1] and self._play_game(hand, draws, self.spell):
                return True
            return self.spell in hand and self._play_game(remove_one(hand, self.spell), draws)
        return self._play_game(hand, draws)

    def _play_game(self, hand, draws, reserved=None):
        if reserved:
            index = len(draws) - 1 - draws[::-1].index(reserved)
            draws = (*draws[:index], None, *draws[index + 1 :])
        draws = tuple(name if name in LANDS else None for name in (None,) * (self.turn - len(draws)) + draws)
        return self.play_turn(tuple(sorted(name for name in hand if name in LANDS)), (), draws)

    def play_turn(self, hand, battlefield, draws):
        """`battlefield` holds (card, the card that it stands for, index of the side)."""
        hand = tuple(sorted(hand + draws[:1])) if draws[0] else hand
        turn, others = self.turn - len(draws) + 1, self._get_sides(battlefield)
        if (
            self.is_paid(others, others)
            if turn == self.turn
            else self.play_turn(hand, battlefield, draws[1:])
        ):
            return True
        for name in set(hand):
            rest = remove_one(hand, name)
            fronts = [LANDS[each][0][2] for each in rest if LANDS[each][0][2] and each != "Bog"]
            for played, side, is_untapped in self._iter_drops(name, battlefield, others, fronts, turn):
                if turn == self.turn:
                    # Lands are tapped before an enters trigger resolves.
                    has_no_return = side.rule in ("bounce", "lair") and all(
                        e[0] == "Lair" for e in battlefield
                    )
                    if self.is_paid(
                        others, [*others, side], side if is_untapped and not has_no_return else None
                    ):
                        return True
                    continue
                if side.rule == "spire" and not self.is_paid(others, [*others], costs=(("1",),)):
                    continue
                returned = [None]
                if side.rule in ("bounce", "lair"):
                    returned = [each for each in battlefield if side.rule == "bounce" or each[0] != "Lair"]
                for back in returned:
                    field = remove_one(battlefield, back) if back else battlefield
                    new_hand = tuple(sorted((*rest, back[0]))) if back else rest
                    if self.play_turn(new_hand, tuple(sorted((*field, played))), draws[1:]):
                        return True
        return False

    def _get_sides(self, battlefield):
        return [list_sides(target)[index] for _, target, index in battlefield]

    def _iter_drops(self, name, battlefield, others, hand, turn):
        in_play = Counter(target for _, target, _ in battlefield)
        for index, side in enumerate(list_sides(name)):
            if in_play[name] < self.deck[name]:
                yield (name, name, index), side, side.is_untapped(others, hand, turn)
            for target, copies in self.deck.items() if side.finds else ():
                found = LANDS[target][0][2] if target in LANDS else None
                if found and side.finds(found) and in_play[target] < copies:
                    yield (
                        (name, target, 0),
                        found,
                        side.untaps_found(others) and found.is_untapped(others, hand, turn),
                    )

    def is_paid(self, old, battlefield, new=None, costs=None):
        swamp = [((), "B")] * any(side.rule == "swamps" for side in battlefield)
        sources = [
            (tuple(sorted({*side.mana(battlefield, is_new), *swamp})), "snow" in side.types)
            for side, is_new in [*((side, False) for side in old), *([(new, True)] if new else [])]
        ]
        if costs:
            sources = [(tuple(each for each in uses if each[1].isupper()), snow) for uses, snow in sources]
        return can_pay(costs or self.costs, tuple(sorted(sources)))

    def evaluate_hand(self, hand, kept, event):
        """Return the probability of `event(kept, draws)` once `hand` has left the deck."""
        orders = list_draw_orders(tuple((Counter(self.deck) - Counter(hand)).items()), self.draw_count)
        return Fraction(
            sum(ways for draws, ways in orders if event(kept, draws)), sum(ways for _, ways in orders)
        )

    def iter_hands(self):
        for hand in combinations_with_replacement(sorted(self.deck), self.hand_size):
            if ways := prod(comb(self.deck[name], hand.count(name)) for name in set(hand)):
                yield hand, Fraction(ways, comb(sum(self.deck.values()), self.hand_size))

    def compute_probability(self, event=None):
        event = event or self.is_castable
        return sum(share * self.evaluate_hand(hand, hand, event) for hand, share in self.iter_hands())

    def compute_best_play(self, event, bottomed_counts):
        """Return the probability of `event` when mulligans and bottomed cards are chosen for it."""
        value = 0
        for bottomed in reversed(bottomed_counts):
            value = sum(
                share
                * max(
                    value,
                    *(
                        self.evaluate_hand(hand, kept, event)
                        for kept in set(combinations(hand, len(hand) - bottomed))
                    ),
                )
                for hand, share in self.iter_hands()
            )
        return value

    def compute_usual_policy(self, steps):
        """`steps` has the cards kept and the land counts kept after each number of mulligans."""
        total, reach = 0, Fraction(1)
        for size, land_counts in steps:
            kept_share = 0
            for hand, share in self.iter_hands():
                lands = tuple(name for name in hand if name in LANDS)
                land_count, spell_count = len(lands), len(hand) - len(lands)
                while land_count + spell_count > size:
                    if spell_count > size - 3:
                        spell_count -= 1
                    else:
                        land_count -= 1
                if land_count in land_counts:
                    kept_share += share
                    choices = set(combinations(lands, land_count))
                    total += (
                        reach
                        * share
                        * max(self.evaluate_hand(hand, kept, self.is_castable) for kept in choices)
                    )
            reach *= 1 - kept_share
        return total
