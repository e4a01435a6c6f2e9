from dataclasses import replace
from fractions import Fraction
from math import comb

import pytest
from scipy.stats import hypergeom

from bot.cards.metadata import Starts
from bot.decks.deck import Card
from bot.engine.cpu_limit import limit_cpu_time
from bot.engine.goal import (
    OPENING,
    PRIZES,
    AllOf,
    AnyOf,
    AtLeast,
    CountScope,
    Separate,
    Zone,
    build_range_goal,
)
from bot.engine.hands import HandEnumeration
from bot.errors import InvalidDealError, UserError, WorkLimitError
from bot.games.effects.spells import SPELLS
from bot.games.mulligan.advice import evaluate_hand, plan_mulligans
from bot.games.mulligan.solver import MulliganSolver
from bot.games.rules import GAMES
from bot.games.setup import GameSetup
from bot.games.solver import compute_distribution, compute_probabilities, compute_probability

BASIC = frozenset({"basic"})


def build_setup(game, seen, *cards, **options):
    filler = Card("other", GAMES[game].size - sum(card.copies for card in cards))
    return GameSetup(GAMES[game], (*cards, filler), seen, **options)


def build_seen_goal(count, card, cards):
    return AtLeast(count, 1 << card, CountScope(Zone.SEEN, cards))


@pytest.mark.parametrize(
    ("game", "first", "second"),
    [
        ("yugioh", [5, 6], [6, 7]),
        ("magic", [7, 8], [8, 9]),
        ("commander", [8, 9], [8, 9]),
        ("brawl", [7, 8], [8, 9]),
        ("oathbreaker", [8, 9], [8, 9]),
        ("star-wars", [6, 8], [6, 8]),
        ("hearthstone", [4, 5], [5, 6]),
    ],
)
def test_cards_seen_on_the_first_two_turns(game, first, second):
    assert [GAMES[game].count_seen_cards(turn, second=False) for turn in (1, 2)] == first
    assert [GAMES[game].count_seen_cards(turn, second=True) for turn in (1, 2)] == second


@pytest.mark.parametrize(("size", "copies", "drawn"), [(60, 24, 7), (250, 100, 60), (1000, 30, 100)])
def test_distribution_is_hypergeometric(size, copies, drawn):
    setup = GameSetup(GAMES["magic"], (Card("land", copies), Card("other", size - copies)), drawn)
    actual = compute_distribution(setup, 1, CountScope(Zone.SEEN, drawn))
    assert sum(actual) == 1
    assert [float(part) for part in actual] == pytest.approx(
        hypergeom.pmf(range(len(actual)), size, copies, drawn)
    )


def test_a_land_drop_every_turn_for_twelve_turns():
    setup = build_setup("magic", 18, Card("land", 26))
    distribution = {
        lands: comb(26, lands) * comb(34, 7 - lands) * Fraction(1, comb(60, 7)) for lands in range(1, 8)
    }
    for turn in range(2, 13):
        drawn, next_distribution = 5 + turn, dict.fromkeys(range(turn, 20), 0)
        for lands, probability in distribution.items():
            hit = Fraction(26 - lands, 60 - drawn)
            for total, transition_probability in ((lands + 1, hit), (lands, 1 - hit)):
                if total in next_distribution:
                    next_distribution[total] += probability * transition_probability
        distribution = next_distribution

    with limit_cpu_time():
        assert compute_probability(
            setup, AllOf(tuple(build_seen_goal(turn, 0, 6 + turn) for turn in range(1, 13)))
        ) == sum(distribution.values())


@pytest.mark.parametrize(
    ("card", "second", "starters"),
    [
        (Card("luxray", 2, starts=Starts.ALWAYS), False, 6),
        (Card("manectric", 2, starts=Starts.GOING_SECOND), False, 4),
        (Card("manectric", 2, starts=Starts.GOING_SECOND), True, 6),
        (Card("shedinja", 2, BASIC, starts=Starts.NEVER), True, 4),
    ],
)
def test_set_up_exceptions_change_which_hands_are_kept(card, second, starters):
    setup = build_setup("pokemon", 7, Card("pika", 4, BASIC), card, second=second)

    def compute_at_least_one(copies):
        return 1 - Fraction(comb(60 - copies, 7), comb(60, 7))

    assert compute_probability(setup, build_seen_goal(1, 0, 7)) == compute_at_least_one(
        4
    ) / compute_at_least_one(starters)


def test_invalid_deck_is_none_in_a_batch_and_raises_otherwise():
    setup = build_setup("pokemon", 7, Card("pika", 4, BASIC))
    assert compute_probabilities(setup, build_seen_goal(1, 0, 7), [(4, 56), (0, 60), (4, 8), (61, -1)]) == [
        1,
        None,
        None,
        None,
    ]
    with pytest.raises(InvalidDealError, match="no Basic"):
        compute_probability(setup.with_copies((0, 60)), build_seen_goal(1, 0, 7))


@pytest.mark.parametrize(("game", "cause"), [("magic", "has none"), ("one-piece", "varies")])
def test_prize_scope_requires_a_fixed_prize_count(game, cause):
    with pytest.raises(UserError, match=cause):
        compute_probability(build_setup(game, 7, Card("ace", 1)), AtLeast(1, 1, PRIZES))


def test_spell_ordering_restrictions():
    allowed = {
        spell.short: {
            next_distribution.short for next_distribution in SPELLS if spell.allows_spell(next_distribution)
        }
        for spell in SPELLS
    }
    assert allowed == {
        "prosperity": {"duality"},
        "extravagance": {"duality"},
        "desires": {"duality", "upstart"},
        "duality": {"prosperity", "desires", "upstart"},
        "upstart": {"desires", "duality", "upstart"},
    }


def test_mulligan_plan_matches_closed_form():
    setup = build_setup("magic", 7, Card("leyline", 4), mulligans=2)
    miss = Fraction(comb(56, 7), comb(60, 7))

    plan = plan_mulligans(setup, build_seen_goal(1, 0, 7))

    assert plan.by_depth == (1 - miss, 1 - miss**2, 1 - miss**3)
    assert plan.ends_on == (1 - miss, miss * (1 - miss), miss**2)
    assert plan.kept_sizes == (7, 6, 5)
    assert plan.advice == ("First hand, and after a mulligan: keep 1+ leyline.",)


def test_keep_rule_uses_tags_and_upper_bounds():
    land = frozenset({"land"})
    setup = build_setup("magic", 7, Card("Forest", 12, land), Card("Island", 12, land), mulligans=1)
    assert plan_mulligans(setup, build_range_goal(2, 4, 0b11, OPENING)).advice == (
        "First hand: keep 2-4 lands.",
    )


def test_verdict_replaces_redundant_copies():
    setup = build_setup("lorcana", 9, Card("base", 4), Card("shift", 4), mulligans=1)
    verdict = evaluate_hand(setup, Separate((build_seen_goal(1, 0, 9), build_seen_goal(1, 1, 9))), (2, 0, 5))
    assert verdict.put_back == (1, 0, 5)
    assert verdict.keep == 1 - Fraction(comb(49, 2), comb(53, 2)) < verdict.mulligan


@pytest.mark.parametrize("options", [{}, {"mulligans": 2}])
def test_exceeding_the_cpu_limit_raises_with_advice(options):
    setup = replace(build_setup("magic", 9, *(Card(f"c{i}", 4) for i in range(12))), **options)
    goal = AnyOf(tuple(Separate((build_seen_goal(1, i, 9), build_seen_goal(1, i + 1, 9))) for i in range(11)))
    with pytest.raises(WorkLimitError, match="fewer"), limit_cpu_time(0):
        compute_probability(setup, goal)


def test_missing_card_count_with_overlapping_tags():
    both, green, blue = frozenset({"green", "blue"}), frozenset({"green"}), frozenset({"blue"})
    setup = build_setup(
        "magic", 7, Card("dual", 20, both), Card("g", 1, green), Card("u", 1, blue), mulligans=1
    )
    mulligan_solver = MulliganSolver(
        setup, Separate((AtLeast(2, 0b011, OPENING), AtLeast(1, 0b101, OPENING))), setup.copies
    )
    hands = HandEnumeration(mulligan_solver.solver.pack_deck(setup.copies), 7)
    coloured = (hands.cards != hands.class_indexes.index(mulligan_solver.solver.filler_class)).sum(axis=1)
    assert mulligan_solver.count_missing_cards(hands).tolist() == [
        max(0, 3 - count) for count in coloured.tolist()
    ]
