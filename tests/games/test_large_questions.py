"""Queries too large for the brute force, each checked against a direct sum for its form."""

from fractions import Fraction
from itertools import product
from math import comb
from random import Random

import pytest

from bot.decks.deck import Card
from bot.engine.goal import AllOf, AnyOf, AtLeast, CountScope, Not, Separate, Zone
from bot.games.mulligan.advice import evaluate_hand
from bot.games.rules import GAMES
from bot.games.setup import GameSetup
from bot.games.solver import compute_probabilities, compute_probability

DISTINCT_CARDS = 9


def sum_hypergeometric(predicate, copies, drawn):
    """Sum the multivariate hypergeometric PMF where `predicate` holds. The last of `copies` is filler."""
    *named, others = copies
    success_count = 0
    for counts in product(*(range(held + 1) for held in named)):
        if sum(counts) <= drawn and predicate(counts):
            weight = comb(others, drawn - sum(counts))
            for held, count in zip(named, counts, strict=True):
                weight *= comb(held, count)
            success_count += weight
    return Fraction(success_count, comb(sum(copies), drawn))


def generate_combo_goal(rng, count, scope):
    """Return a goal of `count` combos, and the equivalent predicate on the counts drawn."""
    combos = [
        [
            (card, rng.choice([1, 1, 1, 2]))
            for card in rng.sample(range(DISTINCT_CARDS), rng.choice([3, 3, 4]))
        ]
        for _ in range(count)
    ]
    goal = AnyOf(
        tuple(Separate(tuple(AtLeast(n, 1 << card, scope) for card, n in combo)) for combo in combos)
    )
    return goal, lambda counts: any(all(counts[card] >= n for card, n in combo) for combo in combos)


def build_setup(copies, drawn):
    return GameSetup(GAMES["yugioh"], tuple(Card(f"card{i}", held) for i, held in enumerate(copies)), drawn)


@pytest.mark.parametrize("seed", range(8))
def test_many_combos_over_neighbouring_decks(seed):
    """70 conjunctions enable unit elimination, whose cached factors must be invalidated between decks."""
    rng = Random(seed)
    drawn = rng.choice([5, 8, 15])
    goal, predicate = generate_combo_goal(rng, 70, CountScope(Zone.SEEN, drawn))
    decks = [[rng.randint(1, 2) for _ in range(DISTINCT_CARDS)] + [25]]
    # Two varied cards act as a table's axes, which the DP orders last.
    for card in (
        rng.sample(range(DISTINCT_CARDS), 2) * 2
        if seed % 2
        else rng.sample(range(DISTINCT_CARDS + 1), DISTINCT_CARDS + 1)
    ):
        decks.append(list(decks[-1]))
        decks[-1][card] += rng.choice([-1, 1]) if decks[-1][card] else 1

    assert compute_probabilities(build_setup(decks[0], drawn), goal, decks) == [
        sum_hypergeometric(predicate, deck, drawn) for deck in decks
    ]


@pytest.mark.parametrize("groups", range(1, 9))
@pytest.mark.parametrize("seed", range(3))
def test_groups_of_combos_joined_by_and_or_not(groups, seed):
    """Inclusion–exclusion expands up to six DNFs. Larger gates are expanded once enough are decided."""
    rng = Random(10 * seed + groups)
    drawn, copies = 12, [rng.randint(1, 2) for _ in range(DISTINCT_CARDS)] + [12]
    scope = CountScope(Zone.SEEN, drawn)
    # Sampling with replacement repeats some groups.
    pool = [generate_combo_goal(rng, 60 // groups, scope) for _ in range(groups)]

    def generate_formula(count):
        if count == 1:
            goal, predicate = rng.choice(pool)
            return (
                (goal, predicate)
                if groups > 1 and rng.random() < 0.7
                else (Not(goal), lambda n: not predicate(n))
            )
        goals, predicates = zip(
            generate_formula(count // 2), generate_formula(count - count // 2), strict=True
        )
        gate, quantifier = rng.choice([(AllOf, all), (AllOf, all), (AnyOf, any)])
        return gate(goals), lambda counts: quantifier(predicate(counts) for predicate in predicates)

    goal, predicate = generate_formula(groups)

    assert compute_probability(build_setup(copies, drawn), goal) == sum_hypergeometric(
        predicate, copies, drawn
    )


@pytest.mark.parametrize(("size", "draws"), [(60, 2), (997, 40)])
def test_replacement_mulligan_matches_closed_form(size, draws):
    """The large deck's totals do not fit in 64 bits."""
    copies, min_count = 12, 3
    setup = GameSetup(
        GAMES["lorcana"], (Card("ace", copies), Card("other", size - copies)), 7 + draws, mulligans=1
    )
    goal = AtLeast(min_count, 1, CountScope(Zone.SEEN, setup.seen))

    def compute_pmf(hits, aces, deck, drawn):
        return Fraction(comb(aces, hits) * comb(deck - aces, drawn - hits), comb(deck, drawn))

    def evaluate_keep(held):
        failing_counts = range(min(min_count - held, draws + 1))
        return 1 - sum(compute_pmf(hits, copies - held, size - 7, draws) for hits in failing_counts)

    def evaluate_replacement(held):
        return sum(
            compute_pmf(new, copies - held, size - 7, 7 - held) * evaluate_keep(held + new)
            for new in range(8 - held)
        )

    assert compute_probability(setup, goal) == sum(
        compute_pmf(held, copies, size, 7) * evaluate_replacement(held) for held in range(8)
    )
    verdict = evaluate_hand(setup, goal, [1, 6])
    assert (verdict.keep, verdict.mulligan, verdict.put_back) == (
        evaluate_keep(1),
        evaluate_replacement(1),
        (0, 6),
    )
