"""Best play of small decks, written from the rules with no code of the engine. Cards are names."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import comb

BASICS = ("egg", "other")
PREVIOUS_STAGES = {"chick": "egg", "hen": "chick"}


def add_cards(cards, *added):
    return tuple(sorted((*cards, *added)))


def remove_cards(cards, *removed):
    return tuple(sorted((Counter(cards) - Counter(removed)).elements()))


@cache
def list_draws(deck, count):
    count = min(count, len(deck))
    draws = Counter(combinations(deck, count))
    return [
        (drawn, remove_cards(deck, *drawn), Fraction(n, comb(len(deck), count))) for drawn, n in draws.items()
    ]


class PokemonBruteForce:
    """The goal is `count` of `target` in play by `last_turn`. A field card is (name, turn of arrival).

    A belief is a tuple of (library, weight), one for each set of Prizes that is still possible. Values are
    sums of weights. A search shows the whole library.
    `costly_targets` are what a search with a cost may take.
    """

    def __init__(self, target, count, last_turn, second, field_limit, costly_targets):
        self.target, self.count, self.last_turn, self.second = target, count, last_turn, second
        self.field_limit, self.costly_targets = field_limit, costly_targets
        self.compute_best = cache(self._compute_best)

    def compute_probability(self, deck, hand_size, prize_count):
        total = dealt = 0
        for hand, rest, weight in list_draws(deck, hand_size):
            if actives := set(hand) & set(BASICS):
                belief = tuple((library, share) for _, library, share in list_draws(rest, prize_count))
                dealt += weight
                total += weight * max(
                    self.draw_cards(1, remove_cards(hand, active), ((active, 1),), belief, 1, False)
                    for active in actives
                )
        return total / dealt

    def draw_cards(self, count, hand, field, belief, turn, supported):
        beliefs = defaultdict(Counter)
        for library, weight in belief:
            for drawn, rest, share in list_draws(library, count):
                beliefs[drawn][rest] += weight * share
        value = 0
        for drawn, libraries in beliefs.items():
            total = libraries.total()
            normalized = tuple(sorted((library, weight / total) for library, weight in libraries.items()))
            value += total * self.compute_best(add_cards(hand, *drawn), field, normalized, turn, supported)
        return value

    def search_library(self, names, to_field, hand, field, belief, turn, supported):
        value = 0
        for library, weight in belief:
            options = [(hand, field, library)]
            for name in set(library) & set(names):
                if not to_field:
                    options.append((add_cards(hand, name), field, remove_cards(library, name)))
                elif len(field) < self.field_limit:
                    options.append((hand, add_cards(field, (name, turn)), remove_cards(library, name)))
            value += weight * max(
                self.compute_best(h, f, ((rest, Fraction(1)),), turn, supported) for h, f, rest in options
            )
        return value

    def _compute_best(self, hand, field, belief, turn, supported):
        if sum(name == self.target for name, _ in field) >= self.count:
            return 1
        values = [self.draw_cards(1, hand, field, belief, turn + 1, False) if turn < self.last_turn else 0]
        for name in set(hand):
            values += self.list_values(name, remove_cards(hand, name), field, belief, turn, supported)
        return max(values)

    def list_values(self, name, hand, field, belief, turn, supported):
        context = (belief, turn, supported)

        def list_evolutions(base, result, rest):
            olds = {card for card in field if card[0] == base and card[1] < turn}
            return [
                self.compute_best(rest, add_cards(remove_cards(field, old), (result, turn)), *context)
                for old in olds
            ]

        if name in BASICS and len(field) < self.field_limit:
            return [self.compute_best(hand, add_cards(field, (name, turn)), *context)]
        if name in PREVIOUS_STAGES:
            return list_evolutions(PREVIOUS_STAGES[name], name, hand)
        if name == "Rare Candy" and "hen" in hand:
            return list_evolutions("egg", "hen", remove_cards(hand, "hen"))
        if name == "bench search":
            return [self.search_library(BASICS, True, hand, field, *context)]
        if name == "coin search":
            heads = self.search_library((*BASICS, *PREVIOUS_STAGES), False, hand, field, *context)
            return [Fraction(heads + self.compute_best(hand, field, *context)) / 2]
        if name == "costly search":
            return [
                self.search_library(self.costly_targets, False, remove_cards(hand, cost), field, *context)
                for cost in set(hand)
            ]
        if not name.endswith("draw") or supported or (turn == 1 and not self.second):
            return []
        if name == "shuffle draw":
            belief = tuple((add_cards(library, *hand), weight) for library, weight in belief)
        return [self.draw_cards(*((1, hand) if name == "draw" else (2, ())), field, belief, turn, True)]


def compute_beast_probability(deck, hand_size, last_turn, mulligans):
    """Return the probability of casting the three-mana beast, going first. All mana is green."""

    @cache
    def compute_best(hand, library, income, mana, turn, has_drop):
        if "beast" in hand and mana >= 3:
            return 1
        values = [draw_card(hand, library, income, income, turn + 1, True) if turn < last_turn else 0]
        for name in set(hand):
            rest = remove_cards(hand, name)
            if name in ("Forest", "slow land") and has_drop:
                values.append(compute_best(rest, library, income + 1, mana + (name == "Forest"), turn, False))
            elif mana and name in ("elf", "rock", "ritual"):
                gain, now = {"elf": (1, 0), "rock": (2, 2), "ritual": (0, 3)}[name]
                values.append(compute_best(rest, library, income + gain, mana - 1 + now, turn, has_drop))
            elif mana and name == "growth" and "Forest" in library:
                values.append(
                    compute_best(rest, remove_cards(library, "Forest"), income + 1, mana - 1, turn, has_drop)
                )
            elif mana and name == "cantrip":
                values.append(draw_card(rest, library, income, mana - 1, turn, has_drop))
        return max(values)

    def draw_card(hand, library, *context):
        return sum(
            w * compute_best(add_cards(hand, *drawn), rest, *context)
            for drawn, rest, w in list_draws(library, 1)
        )

    value = 0
    for taken in range(mulligans, -1, -1):
        value = sum(
            weight
            * max(
                value,
                *(
                    compute_best(remove_cards(hand, *bottom), rest, 0, 0, 1, True)
                    for bottom in combinations(hand, taken)
                ),
            )
            for hand, rest, weight in list_draws(deck, hand_size)
        )
    return value
