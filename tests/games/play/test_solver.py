"""The exact solver against independent brute forces, and against counting where no card is played."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from bot.decks.deck import Card
from bot.engine.goal import OPENING, PRIZES, AllOf, AnyOf, AtLeast, CountScope, Separate, Zone
from bot.errors import UserError
from bot.games.effects.spells import build_draw_spells
from bot.games.play.goals import CanPay, Cast, InPlay
from bot.games.play.probability import compute_play_probability
from bot.games.play.question import PlayQuestion
from bot.games.play.relevance import build_model
from bot.games.play.solver import Solver
from bot.games.rules import GAMES
from bot.games.setup import GameSetup
from bot.games.solver import compute_probability
from tests.games import brute_force
from tests.games.play.brute_force import PokemonBruteForce, compute_beast_probability
from tests.games.play.cards import (
    ROUNDS,
    TRAINERS,
    make_magic_card,
    make_magic_deck,
    make_pokemon,
    make_pokemon_deck,
    make_question,
    make_trainer,
)
from tests.games.random_goals import generate_cards, generate_goal

SPELL_NAMES = ("prosperity", "extravagance", "desires", "duality", "upstart")


def solve_question(question):
    model, deal = build_model(question), question.deal
    return Solver(model, deal.size, 2_000_000).compute_probability(model.build_library(deal.copies))


def generate_pokemon_case(seed, prize_count, trainer_names):
    rng = Random(seed)
    target, count, last_turn = rng.choice(
        [("egg", 2, 1), ("egg", 2, 2), ("chick", 1, 2), ("hen", 1, 2), ("hen", 1, 3 - prize_count)]
    )
    line = ["egg", "chick", "hen"][: ["egg", "chick", "hen"].index(target) + 1]
    names = [
        "egg",
        "other",
        "blank",
        *line,
        *rng.choices(trainer_names, k=3),
        *["Rare Candy"] * (target == "hen"),
    ]
    names += rng.choices([*names, "blank"], k=max(0, 9 + prize_count - len(names)))
    second = rng.random() < 0.5
    question = make_question(
        "pokemon",
        make_pokemon_deck(Counter(names)),
        lambda select, seen: InPlay(count, select(target), seen(last_turn)),
        second=second,
        hand=2,
        prizes=prize_count,
    )
    expected = PokemonBruteForce(target, count, last_turn, second, 6, line)
    return question, expected.compute_probability(tuple(sorted(names)), 2, prize_count)


@pytest.mark.parametrize("seed", range(5 * ROUNDS))
def test_pokemon_without_prizes_equals_the_brute_force(seed):
    question, expected = generate_pokemon_case(seed, 0, list(TRAINERS))
    assert solve_question(question) == expected


@pytest.mark.parametrize("seed", range(1, 1 + 3 * ROUNDS))
def test_draws_with_prizes_equal_the_brute_force(seed):
    question, expected = generate_pokemon_case(seed, 1, ["discard draw", "shuffle draw", "draw"])
    assert solve_question(question) == expected


@pytest.mark.parametrize("seed", range(1, 1 + 3 * ROUNDS))
def test_searches_with_prizes_are_just_below_the_brute_force(seed):
    """A search tells the solver only about the classes that it looks for, and the brute force about all."""
    question, expected = generate_pokemon_case(seed, 1, list(TRAINERS))
    assert 0 <= expected - solve_question(question) < 0.003


@pytest.mark.parametrize("seed", range(6 * ROUNDS))
def test_magic_equals_the_brute_force(seed):
    rng = Random(seed)
    spells = ["elf", "rock", "cantrip", "ritual", "slow land"]
    # A search would shuffle the cards that a mulligan put on the bottom, which the brute force leaves out.
    mulligans = seed % 2
    names = [
        "beast",
        "beast",
        *["Forest"] * 4,
        "blank",
        *rng.choices(spells + ["growth"] * (not mulligans), k=4),
    ]
    last_turn = rng.randint(2, 3)
    question = make_question(
        "magic",
        make_magic_deck(Counter(names)),
        lambda select, seen: Cast(select("beast"), seen(last_turn)),
        hand=3,
        mulligans=mulligans,
    )
    assert solve_question(question) == compute_beast_probability(
        tuple(sorted(names)), 3, last_turn, mulligans
    )


@pytest.mark.parametrize("seed", range(15 * ROUNDS))
def test_draw_spells_equal_the_brute_force(seed):
    rng = Random(seed)
    names = rng.sample(SPELL_NAMES, rng.randint(1, 3))
    cards = generate_cards(rng, 8, len(names) + 2, names)
    second = rng.random() < 0.5 and "prosperity" not in names
    deal = GameSetup(replace(GAMES["yugioh"], hand=2), cards, 2 + second, second, effects=True)
    places = [CountScope(Zone.SEEN, deal.seen)] * 4 + [OPENING, CountScope(Zone.DECK, deal.seen)]
    goal = generate_goal(rng, range(0 if seed % 3 == 0 else len(names), len(cards)), places)
    overrides = {spell.short: spell.effects for spell in build_draw_spells((3, 2), 2, 1)}

    expected = brute_force.SpellOracle(
        deal, goal, prosperity=(3, 2), duality=2, desires=1
    ).compute_probability()

    assert solve_question(PlayQuestion(deal, goal, overrides=overrides)) == expected


@pytest.mark.parametrize("second", [False, True])
@pytest.mark.parametrize(
    "names", [*zip(SPELL_NAMES), ("desires", "duality", "upstart"), ("prosperity", "extravagance")]
)
def test_draw_spells_by_name_equal_the_one_turn_solver(names, second):
    cards = (Card("a", 3), Card("b", 5), *(Card(name, 2) for name in names), Card("c", 32 - 2 * len(names)))
    deal = GameSetup(GAMES["yugioh"], cards, 5 + second, second, effects=True)
    place = CountScope(Zone.SEEN, deal.seen)
    goal = AnyOf((Separate((AtLeast(1, 0b01, place), AtLeast(1, 0b11, place))), AtLeast(3, 0b10, place)))

    assert solve_question(PlayQuestion(deal, goal)) == compute_probability(deal, goal)


@pytest.mark.parametrize("seed", range(20 * ROUNDS))
def test_mulligans_and_zones_equal_counting(seed):
    rng = Random(seed)
    key = rng.choice(["magic", "commander", "lorcana", "riftbound", "digimon"])
    game = replace(GAMES[key], hand=3, prizes=int(key == "digimon"))
    mulligans = rng.randint(0, min(2, game.max_mulligans))
    deal = GameSetup(game, generate_cards(rng, 9, 4), 5, mulligans=mulligans)
    places = [OPENING, *(CountScope(Zone.SEEN, seen) for seen in (4, 5)), *[PRIZES] * game.prizes]
    goal = generate_goal(rng, range(4), places, negation=False)
    try:
        expected = compute_probability(deal, goal)
    except UserError:
        pytest.skip("counting refuses this goal")

    assert solve_question(PlayQuestion(deal, goal)) == expected


def test_no_evolution_on_the_first_turn():
    cards = make_pokemon_deck({"egg": 4, "chick": 4, "blank": 12})
    question = make_question("pocket", cards, lambda select, seen: InPlay(1, select("chick"), seen(1)))
    assert solve_question(question) == 0


def test_the_bench_limits_what_is_in_play():
    cards = make_pokemon_deck({"egg": 20})
    for count, expected in ((4, 1), (5, 0)):
        question = make_question(
            "pocket", cards, lambda select, seen, n=count: InPlay(n, select("egg"), seen(1))
        )
        assert solve_question(question) == expected


def test_two_casts_are_both_paid_for():
    cards = make_magic_deck({"Forest": 3, "beast": 1, "cantrip": 1})
    for last_turn, expected in ((2, 0), (3, 1)):
        question = make_question(
            "magic",
            cards,
            lambda select, seen, turn=last_turn: AllOf(
                (Cast(select("beast"), seen(turn)), Cast(select("cantrip"), seen(1)))
            ),
            hand=5,
        )
        padded = replace(question.deal, cards=(*cards, Card("blank", 2)))
        assert (solve_question(replace(question, deal=padded)) > 0) == expected


def test_a_restricted_land_is_saved_for_the_spell_that_it_can_cast():
    restricted = (
        "{T}: Add {C}.\n{T}: Add one mana of any color. Spend this mana only to cast a creature spell."
    )
    cards = [
        make_magic_card("cave", 1, "Land", text=restricted),
        make_magic_card("plain", 1, "Land", text="{T}: Add {C}."),
        make_magic_card("gem", 1, "Artifact", "{1}", "{T}: Add {U}."),
        make_magic_card("pair", 1, "Creature — Bird", "{W}{U}"),
    ]
    # If the gem is the card drawn on turn 2, the plain land must pay for it.
    question = make_question("magic", cards, lambda select, seen: Cast(select("pair"), seen(2)), hand=3)
    assert solve_question(question) == 1


def test_a_trainer_played_as_a_basic_can_evolve():
    relic = make_trainer("relic", 9, "item", "Play this card as if it were a 10-HP Basic Pokémon.")
    cards = [make_pokemon("egg", 2), relic, make_pokemon("lizard", 9, evolves_from="relic")]
    question = make_question("pocket", cards, lambda select, seen: InPlay(1, select("lizard"), seen(2)))
    assert solve_question(question) > 0.9


def test_a_card_with_unknown_text_cannot_be_cast():
    question = make_question(
        "magic", [Card("Riddle", 60)], lambda select, seen: Cast(select("Riddle"), seen(2))
    )
    with pytest.raises(UserError, match="rules text of Riddle is not known"):
        compute_play_probability(question)


def test_mana_and_in_play_are_refused_in_other_games():
    for goal in (CanPay("{1}", 5), InPlay(1, 1, 5)):
        with pytest.raises(UserError, match="Yu-Gi-Oh!"):
            compute_play_probability(PlayQuestion(GameSetup(GAMES["yugioh"], (Card("a", 40),), 5), goal))
