"""Differential tests of the engine against the brute-force oracle, on random goals and small decks."""

import os
import re
from dataclasses import replace
from random import Random

import pytest

from bot.decks.deck import Card
from bot.engine import class_dp, polynomial
from bot.engine.goal import OPENING, PRIZES, AllOf, AtLeast, CountScope, Not, Separate, Zone
from bot.errors import InvalidDealError, UserError
from bot.games.effects import spells, turn
from bot.games.mulligan.advice import evaluate_hand, plan_mulligans
from bot.games.rules import GAMES, Mulligan
from bot.games.setup import GameSetup
from bot.games.solver import compute_probabilities, compute_probability
from tests.games import brute_force
from tests.games.random_goals import generate_cards, generate_edge_case_cards, generate_goal, group_by_name

ROUNDS = int(os.environ.get("DRAWODDS_TEST_ROUNDS", "1"))


def generate_nontrivial_goal(rng, setup, cards, scopes):
    """Return a goal whose probability without choices is in (0, 0.9), or else the last of 20 attempts."""
    for _ in range(20):
        goal = generate_goal(rng, cards, scopes, rng.choice([1, 2, 2, 3]), negation=rng.random() < 0.5)
        goal = group_by_name(goal, setup.cards)
        if 0 < compute_probability(replace(setup, mulligans=0, keep=None, effects=False), goal) < 0.9:
            break
    return goal


def generate_scopes(rng, setup):
    scopes = [CountScope(Zone.SEEN, setup.seen)] * 3
    for scope in (
        OPENING,
        CountScope(Zone.SEEN, rng.randint(setup.hand, setup.seen)),
        CountScope(Zone.DECK, setup.seen),
    ):
        scopes += [scope] * (rng.random() < 0.4)
    return scopes + [PRIZES] * bool(setup.game.prizes)


@pytest.mark.parametrize("seed", range(150 * ROUNDS))
def test_deals_without_choices_match_brute_force(seed, monkeypatch):
    rng = Random(seed)
    if seed % 3 == 0:
        # Force the card-by-card recursion, which small decks never select.
        monkeypatch.setattr(polynomial, "_MAX_TERMS", 0)
    elif seed % 3 == 1:
        # Force unit elimination, which small DNFs never select.
        monkeypatch.setattr(class_dp, "_MIN_CONJUNCTIONS_FOR_ELIMINATION", 0)
    game = GAMES[rng.choice(["magic", "magic", "pokemon", "pocket"])]
    game = replace(game, hand=rng.randint(2, 3), prizes=min(game.prizes, 2))
    cards = generate_edge_case_cards(rng, 7, rng.randint(3, 5))
    cards = tuple(
        replace(card, tags=frozenset({"basic"})) if card.name == "card0" else card for card in cards
    )
    setup = GameSetup(game, cards, game.hand + rng.randint(0, 2))
    scopes = [
        *generate_scopes(rng, setup),
        *[CountScope(Zone.SEEN, 1)] * (rng.random() < 0.1),
    ]
    goal = generate_nontrivial_goal(rng, setup, range(len(cards)), scopes)
    given = generate_goal(rng, range(len(cards)), scopes, 1) if rng.random() < 0.25 else None

    assert compute_probabilities(setup, goal, [setup.copies], given) == [
        brute_force.compute_probability(setup, goal, given)
    ]


@pytest.mark.parametrize("seed", range(60 * ROUNDS))
def test_mulligans_match_brute_force(seed):
    rng = Random(seed)
    game = GAMES[rng.choice(["magic", "commander", "digimon", "lorcana", "riftbound"])]
    hand_size = rng.choice([3, 3, 4]) if game.mulligan is Mulligan.LONDON else 3
    game = replace(game, hand=hand_size, prizes=min(game.prizes, 1))
    cards = generate_edge_case_cards(rng, 7, rng.randint(3, 4))
    keep = generate_goal(rng, range(len(cards)), [OPENING], 1) if rng.random() < 0.3 else None
    seen = hand_size + rng.randint(0, 2 if game.key == "riftbound" else 7 - hand_size - game.prizes)
    setup = GameSetup(game, cards, seen, mulligans=rng.randint(1, game.max_mulligans), keep=keep)
    goal = generate_nontrivial_goal(rng, setup, range(len(cards)), generate_scopes(rng, setup))
    expected = brute_force.MulliganOracle(setup, goal)
    hand = rng.choice(list(expected.hands))

    plan = plan_mulligans(setup, goal)
    verdict = evaluate_hand(setup, goal, [hand.count(card) for card in range(len(cards))])

    assert compute_probability(setup, goal) == plan.by_depth[-1] == expected.compute_probability(0)
    assert plan.by_depth[0] == brute_force.compute_probability(setup, goal)
    assert sum(plan.ends_on) == 1
    assert (verdict.keep, verdict.mulligan) == (
        expected.evaluate_keep(hand),
        expected.evaluate_mulligan(hand),
    )
    put_back = tuple(card for card, copies in enumerate(verdict.put_back) for _ in range(copies))
    if game.mulligan in (Mulligan.REPLACE, Mulligan.BOTTOM):
        assert expected.evaluate_replacement(hand, put_back) == verdict.mulligan
    else:
        assert expected.evaluate_bottom(hand, put_back) == expected.evaluate_keep(hand, len(put_back))


def test_replacing_a_card_with_a_later_deadline_can_be_optimal():
    cards = (Card("either", 1), Card("early", 1), Card("third", 1), Card("other", 5))
    setup = GameSetup(GAMES["hearthstone"], cards, 7, mulligans=1)
    pair = Separate((AtLeast(1, 0b011, OPENING), AtLeast(1, 0b001, CountScope(Zone.SEEN, 7))))
    goal = AllOf((pair, AtLeast(1, 0b100, OPENING)))

    assert compute_probability(setup, goal) == brute_force.MulliganOracle(setup, goal).compute_probability(0)


def test_replacing_a_distinct_name_with_a_later_deadline_can_be_optimal():
    setup = GameSetup(
        replace(GAMES["lorcana"], hand=3), (Card("a", 1), Card("b", 2), Card("c", 4)), 4, mulligans=1
    )
    goal = Separate((AtLeast(2, 0b110, CountScope(Zone.SEEN, 4), (0b010, 0b100)), AtLeast(2, 0b111, OPENING)))

    assert compute_probability(setup, goal) == brute_force.MulliganOracle(setup, goal).compute_probability(0)


def matches_advice(advice, names):
    """Parse `advice` and return whether it says to keep the hand of cards called `names`."""

    def is_bound_satisfied(bound):
        words, cards = re.fullmatch(r"(.*?) (\(.*\)|\w+)", bound).groups()
        held = sum(name in cards.strip("()").split(" or ") for name in names)
        numbers = [int(number) for number in re.findall(r"\d+", words)] or [0]
        minimum = 0 if words.startswith("at most") else numbers[0]
        return minimum <= held <= (len(names) if words.endswith("+") else numbers[-1])

    clauses = advice.partition(": keep ")[2].removesuffix(".").split("; or ")
    count_clauses = [
        clause for clause in clauses if clause and not re.search("short|all you need|as good", clause)
    ]
    return any(
        clause == "anything" or all(map(is_bound_satisfied, clause.split(" and ")))
        for clause in count_clauses
    )


@pytest.mark.parametrize("seed", range(30 * ROUNDS))
def test_keep_rule_is_sound_and_reports_incompleteness(seed):
    rng = Random(seed)
    game = replace(GAMES[rng.choice(["magic", "commander", "lorcana", "riftbound"])], hand=3)
    setup = GameSetup(game, generate_cards(rng, 7, rng.randint(3, 5)), rng.randint(3, 5), mulligans=1)
    goal = generate_nontrivial_goal(rng, setup, range(len(setup.cards)), generate_scopes(rng, setup))
    expected = brute_force.MulliganOracle(setup, goal)

    advice = plan_mulligans(setup, goal).advice[0]

    for hand in expected.hands:
        should_keep = expected.evaluate_keep(hand) >= expected.evaluate_mulligan(hand)
        if matches_advice(advice, [setup.cards[card].name for card in hand]):
            assert should_keep
        elif not re.search("short|all you need|as good", advice):
            assert not should_keep


@pytest.fixture
def small_spells(monkeypatch):
    """Patch the spells with smaller card counts, so that decks small enough to enumerate can resolve them."""
    table = spells.build_draw_spells(prosperity_counts=(3, 2), duality_count=2, desires_count=1)
    monkeypatch.setattr(turn, "SPELLS", table)
    monkeypatch.setattr(spells, "_BY_NAME", {spell.short: spell for spell in table})
    return {"prosperity": (3, 2), "duality": 2, "desires": 1}


@pytest.mark.parametrize("seed", range(40 * ROUNDS))
def test_draw_spells_match_brute_force(seed, small_spells):
    rng = Random(seed)
    names = rng.choice(
        [
            ["desires", "duality", "upstart"],
            ["prosperity", "duality"],
            rng.sample([spell.short for spell in spells.SPELLS], rng.randint(1, 3)),
        ]
    )
    cards = generate_edge_case_cards(rng, 8, len(names) + rng.randint(2, 6 - len(names)), names)
    # Looking at cards that Prosperity bottomed is unsupported, so leave enough cards in the library.
    seen = rng.randint(2, 3 if "prosperity" in names else 6)
    setup = GameSetup(replace(GAMES["yugioh"], hand=2), cards, seen, effects=True)
    goal_cards = range(0 if rng.random() < 0.3 else len(names), len(cards))
    goal = generate_nontrivial_goal(rng, setup, goal_cards, generate_scopes(rng, setup))
    if rng.random() < 0.2:
        goal = AllOf((goal, generate_goal(rng, goal_cards, [CountScope(Zone.DECK, 2)], 0)))
    try:
        actual = compute_probability(setup, goal)
    except UserError as error:
        if "“different” parts" not in error.message:
            raise
        pytest.skip("a rare question that is refused by design")

    assert actual == brute_force.SpellOracle(setup, goal, **small_spells).compute_probability()


@pytest.mark.parametrize("seed", range(30 * ROUNDS))
def test_single_spell_fast_path(seed, small_spells, monkeypatch):
    """The fast path must match the brute force on a small deck, and the expectimax search on a large one."""
    rng = Random(seed)
    name = rng.choice(["prosperity", "duality", "desires", "extravagance"])

    def generate_query(size, hand, distinct_count):
        cards = generate_edge_case_cards(rng, size, distinct_count, [name])
        setup = GameSetup(replace(GAMES["yugioh"], hand=hand), cards, hand + rng.randint(0, 1), effects=True)
        scopes = [CountScope(Zone.SEEN, setup.seen)] * 3 + [OPENING]
        return setup, group_by_name(
            generate_goal(rng, range(1, len(cards)), scopes, 2, negation=False), cards
        )

    setup, goal = generate_query(8, 2, rng.randint(3, 5))
    assert (
        compute_probability(setup, goal)
        == brute_force.SpellOracle(setup, goal, **small_spells).compute_probability()
    )

    monkeypatch.undo()
    setup, goal = generate_query(30, 5, 8)
    fast_path_result = compute_probability(setup, goal)
    monkeypatch.setattr("bot.games.solver.compile_spell_evaluator", lambda *_: None)
    assert compute_probability(setup, goal) == fast_path_result


def test_extravagance_draws_one_to_leave_enough_cards_for_duality(small_spells):
    cards = (Card("extravagance", 1), Card("duality", 1), Card("ace", 1), Card("other", 2))
    setup = GameSetup(replace(GAMES["yugioh"], hand=2), cards, 2, effects=True)
    goal = AtLeast(1, 0b100, CountScope(Zone.SEEN, 2))

    assert (
        compute_probability(setup, goal)
        == brute_force.SpellOracle(setup, goal, **small_spells).compute_probability()
    )


@pytest.mark.parametrize(("game", "options"), [("yugioh", {"effects": True}), ("magic", {"mulligans": 1})])
def test_opening_scope_extends_the_horizon_to_the_full_hand(game, options):
    setup = GameSetup(GAMES[game], (Card("ace", 3), Card("upstart", 3), Card("other", 34)), 3, **options)
    goal = AllOf((AtLeast(1, 1, OPENING), Not(AtLeast(2, 1, OPENING))))

    assert compute_probability(setup, goal) == compute_probability(replace(setup, seen=setup.hand), goal)


@pytest.mark.parametrize("seed", range(30 * ROUNDS))
def test_batched_decks_match_separate_evaluation(seed):
    rng = Random(seed)
    key, options = rng.choice([("magic", {}), ("magic", {"mulligans": 2}), ("yugioh", {"effects": True})])
    cards = generate_cards(rng, 24, 6, ["prosperity", "desires"])
    setup = GameSetup(GAMES[key], cards, 8, **options)
    goal = generate_nontrivial_goal(rng, setup, range(2, 6), generate_scopes(rng, setup))
    decks = [[max(0, copies + rng.randint(-3, 2)) for copies in setup.copies] for _ in range(6)]

    def compute_separately(copies):
        try:
            return compute_probability(setup.with_copies(copies), goal)
        except InvalidDealError:
            return None

    assert compute_probabilities(setup, goal, decks) == [compute_separately(copies) for copies in decks]
