import os
from dataclasses import replace
from random import Random

import pytest

from bot.engine.goal import OPENING, AllOf, AnyOf, AtLeast, Not
from bot.games.mana.base import ManaBase
from bot.games.mana.cost import parse_cost
from bot.games.mana.deck import Spell
from bot.games.mana.goal import build_mana_goal, compute_varied_probabilities
from bot.games.rules import GAMES
from bot.games.setup import GameSetup
from bot.games.solver import compute_probability
from tests.games.mana.brute_force import BruteForce
from tests.games.mana.lands import COMMANDER, LANDS, ORDER_DEPENDENT, make_land, make_spell

ROUNDS = int(os.environ.get("DRAWODDS_TEST_MANA_ROUNDS", "2"))
CREATURE = frozenset({"creature"})
ORDINARY_LANDS = tuple(name for name in LANDS if name not in ORDER_DEPENDENT)
FETCH_LANDS = ["Strand", "Flats", "Wilds", "Passage"]
TYPED_LANDS = ["Plains", "Island", "Swamp", "Shock", "Surveil", "Triome", "Battle", "Frozen"]
# Each symbol, with the alternative ways for the brute force to pay it.
SYMBOLS = {symbol: [(symbol,)] for symbol in "WUBCS1"} | {
    "W/B": [("WB",)],
    "2/U": [("U",), ("1", "1")],
    "B/P": [()],
    "X": [("1",)],
}


def generate_case(random, first, *, size, max_turn=4, pool=tuple(LANDS)):
    """Return a deck with the land `first`, a cost for the product and for the brute force, and a turn."""
    names = {first, *random.sample(TYPED_LANDS, 2), *random.sample(pool, random.randint(1, 2))}
    if random.random() < 0.3:
        names.add(random.choice(FETCH_LANDS))
    deck = dict.fromkeys(sorted(names), 1)
    for name in random.choices(list(deck), k=random.randint(1, size - len(deck) - 2)):
        deck[name] += 1
    deck["Filler"] = size - sum(deck.values())
    turn = random.choice([1, 2, 3, 3, 4, 4, 5][: (1, 2, 4, 6, 7)[max_turn - 1]])
    count = max(1, turn + random.choice([0, 0, 0, 0, -1, -1, -2, 1]))
    symbols = random.choices(list(SYMBOLS), [8, 8, 4, 1, 0.5, 12, 2, 1, 1, 1], k=count)
    costs = [()]
    for symbol in symbols:
        costs = [cost + extra for cost in costs for extra in SYMBOLS[symbol]]
    return deck, parse_cost("".join(f"{{{symbol}}}" for symbol in symbols)), tuple(costs), turn


def build_cards(deck):
    return tuple((make_land if name in LANDS else make_spell)(name, copies) for name, copies in deck.items())


def build_brute_force(deck, costs, turn, game, second, **options):
    return BruteForce(deck, costs, turn, game.hand, game.first_turn_draws[second], **options)


def is_order_dependent(deck):
    return any(name in deck for name in ORDER_DEPENDENT)


def compute_best_order(base, cost, turn):
    """Return the probability without the correction for the order of draws."""
    return base.get_solver(cost, turn, CREATURE).estimate_odds(base.build_schedule(turn)).probability


def assert_within_margin(odds, expected, case):
    """`odds` must equal `expected` if its margin is zero."""
    assert abs(odds.probability - expected) <= odds.margin * (1 + 1e-9), case


@pytest.mark.parametrize("round_index", range(ROUNDS))
@pytest.mark.parametrize("name", LANDS)
def test_solver_and_goal_agree_with_real_land_drops(name, round_index):
    random = Random(f"{name} {round_index}")
    deck, cost, costs, turn = generate_case(random, name, size=9, max_turn=4 + (round_index % 8 == 7))
    game, second = replace(GAMES["magic"], hand=3), random.random() < 0.3
    expected = build_brute_force(deck, costs, turn, game, second).compute_probability()
    cards = build_cards(deck)
    base = ManaBase(game, cards, [COMMANDER], second=second)
    odds = base.compute_odds(cost, turn, traits=CREATURE)
    if is_order_dependent(deck):
        assert odds.margin or odds.probability == expected, (deck, cost.text, turn)
    else:
        assert (odds.probability, odds.margin) == (expected, 0), (deck, cost.text, turn)
    setup = GameSetup(game, cards, game.hand, second)
    goal = build_mana_goal(setup, cost, turn, traits=CREATURE, commanders=[COMMANDER])
    assert compute_probability(setup, goal) == compute_best_order(base, cost, turn), (deck, cost.text, turn)


@pytest.mark.parametrize("seed", range(4 * ROUNDS))
def test_usual_mulligan_policy(seed):
    random = Random(seed)
    game = GAMES[("magic", "commander", "brawl", "oathbreaker")[seed % 4]]
    deck, cost, costs, turn = generate_case(
        random, random.choice(list(LANDS)), size=12, max_turn=4 - game.first_turn_draws[0]
    )
    steps = [(7, range(3, 6))] * game.free_mulligans + [
        (7, range(2, 6)),
        (6, range(2, 5)),
        (5, range(2, 5)),
        (4, range(5)),
    ]
    expected = build_brute_force(deck, costs, turn, game, False).compute_usual_policy(steps)
    base = ManaBase(game, build_cards(deck), [COMMANDER])
    odds = base.compute_odds(cost, turn, traits=CREATURE)
    assert_within_margin(odds, expected, (deck, cost.text, turn))
    assert is_order_dependent(deck) or not odds.margin
    estimate = base.compute_odds(cost, turn, traits=CREATURE, max_cells=0)
    assert abs(estimate.probability - expected) <= estimate.margin + 1e-12


@pytest.mark.parametrize("seed", range(6 * ROUNDS))
def test_cast_joins_other_parts_under_best_mulligans(seed):
    random = Random(seed)
    spell = "Rite // Mire" if seed % 2 else "Filler"
    deck, cost, costs, turn = generate_case(random, "Rite // Mire", size=9, max_turn=3, pool=ORDINARY_LANDS)
    game, cards = replace(GAMES["magic"], hand=4), build_cards(deck)
    setup = GameSetup(game, cards, game.hand, mulligans=seed % 3)
    other = random.choice(list(deck))
    spell_cards, other_cards = (1 << list(deck).index(name) for name in (spell, other))
    cast = build_mana_goal(
        setup, cost, turn, traits=CREATURE, commanders=[COMMANDER], spell_cards=spell_cards
    )
    opened = AtLeast(1, other_cards, OPENING)
    brute = build_brute_force(deck, costs, turn, game, False, spell=spell)
    goal, event = random.choice(
        [
            (
                AllOf((cast, Not(opened))),
                lambda hand, draws: other not in hand and brute.is_castable(hand, draws),
            ),
            (AnyOf((cast, opened)), lambda hand, draws: other in hand or brute.is_castable(hand, draws)),
            (
                AllOf((Not(cast), opened)),
                lambda hand, draws: other in hand and not brute.is_castable(hand, draws),
            ),
        ]
    )
    assert compute_probability(setup, goal) == brute.compute_best_play(event, range(setup.mulligans + 1)), (
        deck,
        cost.text,
        turn,
    )


@pytest.mark.parametrize("seed", range(4 * ROUNDS))
def test_varied_copy_counts(seed):
    random = Random(seed)
    deck, cost, costs, turn = generate_case(
        random, random.choice(ORDINARY_LANDS), size=9, max_turn=3, pool=ORDINARY_LANDS
    )
    game = replace(GAMES["magic"], hand=3)
    decks = [deck]
    for name in random.sample(list(deck)[:-1], 2):
        decks.append(deck | {name: random.randint(0, 3), "Filler": deck["Filler"] + 1})
    decks = [each for each in decks if sum(each.values()) >= 7]
    expected = [build_brute_force(each, costs, turn, game, False).compute_probability() for each in decks]
    actual = compute_varied_probabilities(
        GameSetup(game, build_cards(deck), game.hand),
        lambda setup: (build_mana_goal(setup, cost, turn, traits=CREATURE, commanders=[COMMANDER]), None),
        [list(each.values()) for each in decks],
    )
    assert actual == expected, (decks, cost.text, turn)


@pytest.mark.parametrize("seed", range(2 * ROUNDS))
def test_cast_probability_without_the_counting_engine(seed):
    random = Random(seed)
    deck, cost, costs, turn = generate_case(
        random, random.choice(ORDINARY_LANDS), size=10, max_turn=3, pool=ORDINARY_LANDS
    )
    deck |= {"Filler": deck["Filler"] - 1, "Elf": 1}
    game = replace(GAMES["magic"], hand=4)
    expected = build_brute_force(deck, costs, turn, game, False, spell="Elf").compute_probability()
    base = ManaBase(game, build_cards(deck), [COMMANDER])
    assert base.compute_cast_odds(Spell("Elf", cost, CREATURE), 1, turn).probability == expected


@pytest.mark.parametrize(
    ("lands", "symbols", "turn", "max_margin"),
    [
        ({"Bounce": 4, "Plains": 10, "Island": 7}, "UU1", 3, 0.008),
        ({"Bounce": 2, "Plains": 7, "Island": 7}, "1WU1", 4, 0.004),
        ({"Bounce": 8, "Plains": 12, "Surveil": 5}, "U111", 4, 0.01),
        ({"Bounce": 2, "Plains": 8, "Swamp": 9}, "1UW", 4, 0.005),
        ({"Bounce": 4, "Plains": 16}, "WW111", 5, 0.006),
        ({"Lair": 4, "Plains": 10, "Island": 9}, "1WU", 4, 0.006),
        ({"Spire": 4, "Plains": 7, "Surveil": 5}, "WU1", 3, 0.009),
        ({"Spire": 4, "Plains": 12, "Island": 7}, "1U11", 4, 0.003),
    ],
)
def test_order_correction_approaches_real_land_drops(lands, symbols, turn, max_margin):
    deck = lands | {"Filler": 60 - sum(lands.values())}
    expected = BruteForce(deck, (tuple(symbols),), turn, 7, 0).compute_probability()
    base = ManaBase(GAMES["magic"], build_cards(deck), mulligans=0)
    cost = parse_cost("".join(f"{{{symbol}}}" for symbol in symbols))
    odds = base.compute_odds(cost, turn, traits=CREATURE)
    assert abs(odds.probability - expected) <= odds.margin <= max_margin
    assert abs(odds.probability - expected) < (compute_best_order(base, cost, turn) - expected) / 2


def test_order_correction_applies_to_casting_a_card():
    deck = {"Bounce": 4, "Plains": 16, "Elf": 4, "Filler": 36}
    expected = BruteForce(deck, (tuple("W111"),), 4, 7, 0, spell="Elf").compute_probability()
    odds = ManaBase(GAMES["magic"], build_cards(deck)).compute_cast_odds(
        Spell("Elf", parse_cost("3W"), CREATURE), 4
    )
    assert abs(odds.probability - expected) <= odds.margin <= 0.003


def test_lairs_are_exact_on_curve():
    deck = {"Lair": 4, "Plains": 9, "Surveil": 7, "Filler": 40}
    odds = ManaBase(GAMES["magic"], build_cards(deck), mulligans=0).compute_odds(parse_cost("1WUB"))
    assert (odds.probability, odds.margin) == (
        BruteForce(deck, (tuple("1WUB"),), 4, 7, 0).compute_probability(),
        0,
    )


@pytest.mark.parametrize("seed", range(6 * ROUNDS))
def test_order_dependent_figure_without_a_margin_is_exact(seed):
    random = Random(seed)
    pool = (*ORDER_DEPENDENT, "Pool", "Tomb", "Signet")
    deck, cost, costs, turn = generate_case(random, ORDER_DEPENDENT[seed % 3], size=9, pool=pool)
    game, second = replace(GAMES["magic"], hand=random.choice([2, 3])), random.random() < 0.3
    expected = build_brute_force(deck, costs, turn, game, second).compute_probability()
    base = ManaBase(game, build_cards(deck), [COMMANDER], second=second)
    odds = base.compute_odds(cost, turn, traits=CREATURE)
    assert odds.margin or odds.probability == expected, (deck, cost.text, turn, game.hand, second)


@pytest.mark.parametrize("seed", range(10 * ROUNDS))
def test_margin_bounds_the_error_of_ignoring_target_limits(seed, monkeypatch):
    monkeypatch.setattr("bot.games.mana.solver._FEW_CAPACITIES", 0)
    random = Random(seed)
    deck = dict.fromkeys(random.sample(TYPED_LANDS, 4), 1) | dict.fromkeys(random.sample(FETCH_LANDS, 2), 4)
    cards = build_cards(deck | {"Filler": 18})
    _, cost, _, turn = generate_case(random, "Plains", size=9)
    expected = ManaBase(GAMES["magic"], cards).compute_odds(cost, turn)
    assert not expected.margin
    odds = ManaBase(GAMES["magic"], cards, max_plans=0).compute_odds(cost, turn)
    assert_within_margin(odds, expected.probability, (deck, cost.text, turn))


@pytest.mark.parametrize("seed", range(10 * ROUNDS))
def test_shortcuts_change_nothing_on_larger_decks(seed, monkeypatch):
    """The solver must equal the counting engine on a goal that counts the copies of every fetched land."""
    random = Random(seed)
    names = [*random.sample(TYPED_LANDS, 4), *random.sample(FETCH_LANDS, 2), *random.sample(list(LANDS), 2)]
    deck = {name: random.choice([1, 1, 2, 2, 3, 4]) for name in names}
    deck["Filler"] = 30 - sum(deck.values()) % 30
    _, cost, _, turn = generate_case(random, "Plains", size=9, max_turn=4)
    game, cards = GAMES["magic"], build_cards(deck)
    expected = compute_best_order(ManaBase(game, cards, [COMMANDER], mulligans=0), cost, turn)
    monkeypatch.setattr("bot.games.mana.roles._find_free_roles", lambda *_: set())
    setup = GameSetup(game, cards, game.hand)
    goal = build_mana_goal(setup, cost, turn, traits=CREATURE, commanders=[COMMANDER])
    assert expected == compute_probability(setup, goal), (deck, cost.text, turn)
