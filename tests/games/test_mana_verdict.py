"""The mana verdict against an exhaustive search that shares no code with it."""

from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product
from math import comb, prod

import pytest

from bot.cards.details import MagicDetails, MagicFace
from bot.decks.deck import Card
from bot.games.mana.base import ManaBase
from bot.games.mana.deck import list_spells, read_land
from bot.games.mana.known_hand import compute_on_curve_probability
from bot.games.mulligan.card_kinds import read_deck_kinds
from bot.games.mulligan.mana_verdict import HandEvaluator
from bot.games.rules import GAMES
from bot.games.setup import GameSetup

# Each land as (type line, rules text, colours, enters tapped).
LANDS = {
    "Plains": ("Basic Land — Plains", "", "W", False),
    "Island": ("Basic Land — Island", "", "U", False),
    "Gate": ("Land", "This land enters tapped.\n{T}: Add {W} or {U}.", "WU", True),
}


def make_card(name, copies, cost="", type_line="Creature", text=""):
    """Return a card with details. A name outside LANDS with no `cost` is its own cost, such as `1W`."""
    if name in LANDS:
        type_line, text = LANDS[name][:2]
    elif "Land" not in type_line:
        cost = "".join(f"{{{symbol}}}" for symbol in cost or name)
    face = MagicFace(name, cost, type_line, text)
    mana_value = len(expand_cost(cost.replace("{", "").replace("}", "")))
    return Card(name, copies, face.types, details=MagicDetails("normal", (face,), mana_value))


def expand_cost(cost):
    return "".join("*" * int(symbol) if symbol.isdigit() else symbol for symbol in cost)


@cache
def can_pay(symbols, lands):
    return any(
        all(symbol == "*" or symbol in LANDS[land][2] for symbol, land in zip(symbols, order, strict=True))
        for order in permutations(lands, len(symbols))
    )


def remove_cards(cards, removed):
    cards = list(cards)
    for card in removed:
        cards.remove(card)
    return tuple(cards)


class ExhaustiveSearch:
    """Optimal play of `deck` by expectimax. Hands are sorted tuples of names."""

    def __init__(self, deck, second):
        self.deck, self.second = deck, second
        self.compute_value, self.compute_play = cache(self._compute_value), cache(self._compute_play)

    def _compute_value(self, turn, hand, lands, library):
        if turn > 5:
            return 0
        if turn == 1 and not self.second:
            return self.compute_play(turn, hand, lands, library)
        total = 0
        for index, (card, count) in enumerate(zip(self.deck, library, strict=True)):
            rest = (*library[:index], count - 1, *library[index + 1 :]) if turn < 5 else ()
            total += count and count * self.compute_play(turn, tuple(sorted((*hand, card))), lands, rest)
        return total / sum(library)

    def _compute_play(self, turn, hand, lands, library):
        spells = [card for card in hand if card not in LANDS]
        sets = {each for size in range(turn + 1) for each in combinations(spells, size)}
        best = 0
        for drop in [(card,) for card in set(hand) if card in LANDS] or [()]:
            untapped = lands + tuple(card for card in drop if not LANDS[card][3])
            for casts in sets:
                if can_pay(symbols := expand_cost("".join(casts)), untapped):
                    rest, played = remove_cards(hand, drop + casts), tuple(sorted(lands + drop))
                    best = max(best, len(symbols) + self.compute_value(turn + 1, rest, played, library))
        return best

    def compute_keep(self, hand, bottomed=0):
        library = tuple(copies - hand.count(card) for card, copies in self.deck.items())
        kept_hands = set(combinations(sorted(hand), 7 - bottomed))
        return max(self.compute_value(1, kept, (), library) for kept in kept_hands)

    def compute_mulligan(self, charge, limit):
        hands = [counts for counts in product(range(8), repeat=len(self.deck)) if sum(counts) == 7]
        mean = float("-inf")
        for bottomed in range(limit, 0, -1):
            total = 0
            for counts in hands:
                if ways := prod(map(comb, self.deck.values(), counts)):
                    hand = [card for card, n in zip(self.deck, counts, strict=True) for _ in range(n)]
                    total += ways * max(mean, self.compute_keep(hand, bottomed) - charge * bottomed)
            mean = total / comb(sum(self.deck.values()), 7)
        return mean


def build_evaluator(cards, *, second=False, game="magic", commanders=(), mulligans=2, game_count=400):
    setup = GameSetup(GAMES[game], tuple(cards), 7, second)
    return HandEvaluator(setup, read_deck_kinds(setup, commanders), mulligans, game_count)


def estimate_keep(cards, hand, **options):
    names = [card.name for card in cards]
    return build_evaluator(cards, **options).estimate_keep([1 << names.index(name) for name in hand.split()])


def build_cards(deck):
    return [make_card(name, copies) for name, copies in deck.items()]


TWO_COLORS = {"Plains": 10, "Island": 9, "Gate": 5, "W": 12, "1U": 12, "1WW": 12}


@pytest.mark.parametrize(
    ("hand", "second"),
    [
        ("Plains Island W W 1U 1U 1WW", False),
        ("Island Island W W 1WW 1WW 1WW", False),
        ("Gate Gate Gate W 1U 1U 1WW", False),
        ("Gate W W 1U 1U 1WW 1WW", True),
        ("W W W 1U 1U 1WW 1WW", False),
    ],
)
def test_keep_is_within_its_margin_of_optimal_play(hand, second):
    optimum = ExhaustiveSearch(TWO_COLORS, second).compute_keep(hand.split())
    mean, margin = estimate_keep(build_cards(TWO_COLORS), hand, second=second)
    assert optimum - margin - 0.15 <= mean <= optimum + margin + 0.02


def test_mulligan_is_within_its_margin_of_optimal_bottoming_and_further_mulligans():
    deck = {"Plains": 24, "W": 16, "2W": 20}
    evaluator = build_evaluator(build_cards(deck))
    optimum = ExhaustiveSearch(deck, second=False).compute_mulligan(evaluator.card_charge, 2)
    _, (mean, margin) = evaluator.mulligan_means
    assert mean == pytest.approx(optimum, abs=margin + 0.02)


@pytest.mark.parametrize(
    ("card", "hand", "expected"),
    [
        # With 7-mana filler and no further land to draw, every game is the same.
        (("Rock", 1, "1", "Artifact", "{T}: Add {C}{C}."), "Plains Rock 2 3 7 7 7", 6),
        (("Elf", 1, "W", "Creature", "{T}: Add {G}."), "Plains Elf 2 3 7 7 7", 3),
        (("Bear", 1, "W", "Creature", "Flying"), "Plains Bear 2 3 7 7 7", 1),
        (
            ("Vault", 1, "1", "Artifact", "Vault doesn't untap.\n{T}: Add {C}{C}."),
            "Plains Vault 2 3 7 7 7",
            1,
        ),
    ],
)
def test_mana_permanents_pay_for_spells(card, hand, expected):
    cards = [*build_cards({"Plains": 1, "2": 1, "3": 1, "7": 56}), make_card(*card)]
    assert estimate_keep(cards, hand, game_count=5) == pytest.approx((expected, 0), abs=1e-4)


def test_fetch_land_finds_the_color_that_the_hand_needs():
    text = (
        "{T}, Sacrifice this land: Search your library for a basic land card, put it onto the battlefield, "
    )
    fetch = make_card("Path", 1, type_line="Land", text=text + "then shuffle.")
    cards = [*build_cards({"Plains": 1, "Island": 1, "U": 5, "7": 992}), fetch]
    assert estimate_keep(cards, "Path U U U U U 7", game_count=20).mean == pytest.approx(5, abs=0.05)


def test_commander_is_cast_from_the_command_zone():
    cards, hand = build_cards({"Plains": 40, "7": 59}), "Plains Plains Plains Plains 7 7 7"
    options = {"game": "commander", "commanders": (make_card("3W", 1),), "game_count": 5}
    assert estimate_keep(cards, hand, **options).mean == pytest.approx(4, abs=1e-4)


@pytest.mark.parametrize("second", [False, True])
@pytest.mark.parametrize("hand", ["", "Gate", "Island Plains", "Gate Gate Plains", "Island Island Island"])
@pytest.mark.parametrize("cost", ["W", "1U", "1WW"])
def test_on_curve_probability_equals_enumeration_of_draws(cost, hand, second):
    cards, held, symbols = build_cards(TWO_COLORS), hand.split(), expand_cost(cost)
    library = {name: TWO_COLORS[name] - held.count(name) for name in LANDS}
    library["spell"] = 53 - sum(library.values())
    expected = Fraction(0)
    for draws in product(library, repeat=len(symbols) - 1 + second):
        weight = prod(Fraction(library[c] - draws[:n].count(c), 53 - n) for n, c in enumerate(draws))
        arrivals = [(name, 0) for name in held] + [(name, n + 2 - second) for n, name in enumerate(draws)]
        expected += weight * any(
            all(name in LANDS and arrival <= turn for turn, (name, arrival) in enumerate(order, 1))
            and not LANDS[order[-1][0]][3]
            and can_pay(symbols, tuple(name for name, _ in order))
            for order in permutations(arrivals, len(symbols))
        )
    base, (spell,) = ManaBase(GAMES["magic"], cards, second=second), list_spells(make_card(cost, 1))
    assert compute_on_curve_probability(base, spell, [read_land(make_card(n, 1)) for n in held]) == expected
