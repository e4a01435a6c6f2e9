"""A brute-force oracle that shares no logic with the engine: it enumerates every permutation of the deck.

A card is its index in `GameSetup.cards`.
"""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations

from bot.engine.goal import AllOf, AnyOf, AtLeast, Not, Separate, Zone


def is_satisfied(goal, list_cards):
    """Evaluate `goal`. `list_cards(scope)` returns (identity, card) pairs, one identity per physical card."""
    if isinstance(goal, Not):
        return not is_satisfied(goal.part, list_cards)
    if isinstance(goal, AllOf):
        return all(is_satisfied(part, list_cards) for part in goal.parts)
    if isinstance(goal, AnyOf):
        return any(is_satisfied(part, list_cards) for part in goal.parts)
    return _match_parts([goal], list_cards, frozenset())


def _match_parts(parts, list_cards, used):
    if not parts:
        return True
    part, *rest = parts
    if isinstance(part, Separate):
        return _match_parts([*part.parts, *rest], list_cards, used)
    if isinstance(part, AnyOf):
        return any(_match_parts([option, *rest], list_cards, used) for option in part.parts)
    assert isinstance(part, AtLeast)
    available = [
        (identity, card)
        for identity, card in list_cards(part.scope)
        if identity not in used and part.cards >> card & 1
    ]
    for chosen in combinations(available, part.count):
        names = {name for name in part.names for _, card in chosen if name >> card & 1}
        if (not part.names or len(names) == part.count) and _match_parts(
            rest, list_cards, used | {identity for identity, _ in chosen}
        ):
            return True
    return False


@cache
def list_permutations(cards):
    """Return the distinct permutations of the sorted tuple `cards`, which are equally probable."""
    if not cards:
        return [()]
    return [
        (card, *rest)
        for i, card in enumerate(cards)
        if card not in cards[:i]
        for rest in list_permutations(remove_cards(cards, [card]))
    ]


def remove_cards(cards, removed):
    return tuple(sorted((Counter(cards) - Counter(removed)).elements()))


def compute_mean(values):
    values = list(values)
    return Fraction(sum(values), len(values))


def expand_deck(setup):
    return tuple(index for index, card in enumerate(setup.cards) for _ in range(card.copies))


def evaluate_game(setup, goal, kept, library, bottom=()):
    """Evaluate `goal` when the player keeps `kept`, sets the Prizes, and draws `library` in order."""
    prizes = setup.game.prizes
    cards = list(enumerate((*kept, *library[prizes:], *bottom)))

    def list_cards(scope):
        if scope.zone is Zone.PRIZES:
            return list(enumerate(library[:prizes], start=100))
        if scope.zone is Zone.OPENING:
            return cards[: len(kept)]
        seen = scope.seen - setup.hand + len(kept)
        return cards[:seen] if scope.zone is Zone.SEEN else cards[seen:]

    return is_satisfied(goal, list_cards)


def iter_games(setup):
    """Yield (weight, permutation) for each deal, after applying the game's Basic rule."""
    basics = {i for i, card in enumerate(setup.cards) if "basic" in card.tags}
    for order in list_permutations(expand_deck(setup)):
        if setup.game.basic_rule.name == "NONE" or basics & set(order[: setup.hand]):
            yield 1, order
        elif setup.game.basic_rule.name == "SWAP":
            swaps = [(i, j) for i in range(setup.hand) for j, card in enumerate(order) if card in basics]
            for i, j in swaps:
                swapped = list(order)
                swapped[i], swapped[j] = order[j], order[i]
                yield Fraction(1, len(swaps)), tuple(swapped)


def compute_probability(setup, goal, given=None):
    success_weight = total = 0
    for weight, order in iter_games(setup):
        if given is None or evaluate_game(setup, given, order[: setup.hand], order[setup.hand :]):
            total += weight
            success_weight += weight * evaluate_game(setup, goal, order[: setup.hand], order[setup.hand :])
    return Fraction(success_weight, total) if total else None


class MulliganOracle:
    def __init__(self, setup, goal):
        self.setup, self.goal, self.deck = setup, goal, expand_deck(setup)
        self.hands = Counter(combinations(self.deck, setup.hand))
        self.compute_probability = cache(self._compute_probability)

    def evaluate_keep(self, hand, bottomed=0):
        return max(self.evaluate_bottom(hand, cards) for cards in set(combinations(hand, bottomed)))

    def evaluate_bottom(self, hand, cards):
        libraries = list_permutations(remove_cards(self.deck, hand))
        return compute_mean(
            evaluate_game(self.setup, self.goal, remove_cards(hand, cards), library, cards)
            for library in libraries
        )

    def evaluate_replacement(self, hand, replaced):
        outcomes = []
        for library in list_permutations(remove_cards(self.deck, hand)):
            kept, rest = remove_cards(hand, replaced) + library[: len(replaced)], library[len(replaced) :]
            outcomes.append((tuple(sorted(kept)), tuple(sorted(rest))))
        if self.setup.game.mulligan.name == "BOTTOM":
            evaluate_outcome = cache(
                lambda kept, rest: compute_mean(
                    evaluate_game(self.setup, self.goal, kept, order, replaced)
                    for order in list_permutations(rest)
                )
            )
        else:
            evaluate_outcome = cache(
                lambda kept, rest: compute_mean(
                    evaluate_game(self.setup, self.goal, kept, order)
                    for order in list_permutations(tuple(sorted(rest + replaced)))
                )
            )
        return compute_mean(evaluate_outcome(*outcome) for outcome in outcomes)

    def evaluate_mulligan(self, hand, mulligan_count=0):
        game = self.setup.game
        if game.mulligan.name in ("LONDON", "REDRAW"):
            return self.compute_probability(mulligan_count + 1)
        sizes = range(1, (game.max_replaced or len(hand)) + 1)
        return max(
            self.evaluate_replacement(hand, replaced)
            for size in sizes
            for replaced in set(combinations(hand, size))
        )

    def _compute_probability(self, mulligan_count):
        game = self.setup.game
        total = 0
        for hand, weight in self.hands.items():
            value = self.evaluate_keep(
                hand, max(0, mulligan_count - game.free_mulligans) if game.mulligan.name == "LONDON" else 0
            )
            if mulligan_count < self.setup.mulligans:
                if self.setup.keep is None:
                    value = max(value, self.evaluate_mulligan(hand, mulligan_count))
                elif not is_satisfied(self.setup.keep, lambda _, hand=hand: list(enumerate(hand))):
                    value = self.evaluate_mulligan(hand, mulligan_count)
            total += weight * value
        return total / self.hands.total()


class SpellOracle:
    """Expectimax over belief states. A belief maps each possible library order to its weight."""

    def __init__(self, setup, goal, *, prosperity, duality, desires):
        self.setup, self.goal = setup, goal
        self.prosperity, self.duality, self.desires = prosperity, duality, desires

    def compute_probability(self):
        setup = self.setup
        beliefs = defaultdict(dict)
        for order in list_permutations(expand_deck(setup)):
            seen = (*sorted(order[: setup.hand]), *order[setup.hand : setup.seen])
            library = order[setup.seen :]
            beliefs[seen][library] = beliefs[seen].get(library, 0) + 1
        total = 0
        for seen, belief in beliefs.items():
            dealt = tuple(enumerate(seen))
            total += self.evaluate_best_play(dealt, dealt, (), belief)
        return Fraction(total, len(list_permutations(expand_deck(setup))))

    def can_play(self, name, played):
        drew = any(spell in ("extravagance", "desires", "upstart") for spell in played)
        no_draws = "prosperity" in played or "extravagance" in played
        return {
            "prosperity": not drew and name not in played,
            "extravagance": not played,
            "desires": not no_draws and name not in played,
            "duality": name not in played,
            "upstart": not no_draws,
        }.get(name, False)

    def evaluate_stop(self, dealt, hand, belief):
        total = 0
        decks = Counter()
        for library, weight in belief.items():
            decks[tuple(sorted(library))] += weight
        for library, weight in decks.items():

            def list_cards(scope, library=library):
                if scope.zone is Zone.DECK and scope.seen < self.setup.seen:
                    drawn = [card for _, card in dealt[: scope.seen]]
                    return list(enumerate(remove_cards(expand_deck(self.setup), drawn), start=100))
                if scope.zone is Zone.DECK:
                    return list(enumerate(library, start=100))
                if scope.zone is Zone.OPENING:
                    return dealt[: self.setup.hand]
                return hand if scope.seen == self.setup.seen else dealt[: scope.seen]

            total += weight * is_satisfied(self.goal, list_cards)
        return total

    def evaluate_best_play(self, dealt, hand, played, belief):
        """Return the total weight of the orders in `belief` that succeed under optimal play."""
        size = len(next(iter(belief)))
        values = [self.evaluate_stop(dealt, hand, belief)]
        for held in hand:
            name = self.setup.cards[held[1]].name
            if not self.can_play(name, played):
                continue
            rest = tuple(card for card in hand if card != held)

            def evaluate_successor(found, belief, rest=rest, name=name):
                new = tuple(((len(played), i), card) for i, card in enumerate(found))
                return self.evaluate_best_play(dealt, rest + new, (*played, name), belief)

            skip = self.desires if name == "desires" else 0
            amounts = {
                "prosperity": self.prosperity,
                "duality": [self.duality],
                "extravagance": [1, 2],
                "desires": [2],
            }
            for amount in amounts.get(name, [1]):
                if skip + amount <= size:
                    values.append(self.resolve_spell(name, belief, skip, amount, evaluate_successor))
        return max(values)

    def resolve_spell(self, name, belief, skip, amount, evaluate_successor):
        by_top = defaultdict(Counter)
        for library, weight in belief.items():
            by_top[tuple(sorted(library[skip : skip + amount]))][library[skip + amount :]] += weight
        if name not in ("prosperity", "duality"):
            return sum(evaluate_successor(top, below) for top, below in by_top.items())
        return sum(
            max(
                evaluate_successor([pick], self.put_back(name, remove_cards(top, [pick]), below))
                for pick in set(top)
            )
            for top, below in by_top.items()
        )

    @staticmethod
    def put_back(name, cards, belief):
        if name == "prosperity":
            return {library + cards: weight for library, weight in belief.items()}
        decks = Counter()
        for library, weight in belief.items():
            decks[tuple(sorted(library + cards))] += weight
        return {
            order: Fraction(weight, len(list_permutations(deck)))
            for deck, weight in decks.items()
            for order in list_permutations(deck)
        }
