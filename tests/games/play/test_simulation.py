"""Simulated games: legal, reproducible, never above best play, and comparable between decks."""

from collections import Counter
from dataclasses import replace

import pytest

from bot.decks.deck import Card
from bot.engine.cpu_limit import expire_cpu_limit, limit_cpu_time
from bot.engine.goal import AllOf, AtLeast, CountScope, Zone
from bot.games.effects.definition import Effect, build_look, build_search
from bot.games.effects.filters import build_filter
from bot.games.play import probability
from bot.games.play.goals import Cast, InPlay
from bot.games.play.narration import describe_game
from bot.games.play.probability import compare_decks, compute_card_contributions, compute_play_probability
from bot.games.play.question import Budget, Method
from bot.games.play.simulation import align_decks
from tests.games.play.cards import (
    MAGIC_CARDS,
    ROUNDS,
    TRAINERS,
    make_magic_card,
    make_magic_deck,
    make_pokemon_deck,
    make_question,
)

ESTIMATE = Budget(solver_steps=0, margin=0.02)
POKEMON_COUNTS = {"egg": 4, "other": 8, "chick": 2, "hen": 3, **dict.fromkeys(TRAINERS, 4), "blank": 15}
MAGIC_COUNTS = {**dict.fromkeys(MAGIC_CARDS, 3), "Forest": 14, "blank": 25}


def make_pokemon_question(counts=POKEMON_COUNTS, *, second=False):
    cards = make_pokemon_deck(counts)
    return make_question(
        "pokemon", cards, lambda select, seen: InPlay(2, select("hen"), seen(4)), second=second
    )


def iter_events(lines):
    """Yield each (verb, card names) of a narrated game."""
    for line in lines[:-1]:
        title, _, rest = line.removesuffix(".").partition(": ")
        yield from (title, *filter(None, rest.split("; ")))


@pytest.mark.parametrize("second", [False, True])
@pytest.mark.parametrize("game_index", range(10 * ROUNDS))
def test_pokemon_games_are_legal(game_index, second):
    lines = describe_game(make_pokemon_question(second=second), game_index)
    hand = Counter(lines[0].removeprefix("Opening hand: ").partition(";")[0].split(", "))
    library = Counter(POKEMON_COUNTS) - hand
    field, turn, supporter_turn, card = [], 0, 0, None

    def move_cards(names, source, destination=None):
        for name in names:
            assert source[name] > 0
            source[name] -= 1
            if destination is not None:
                destination[name] += 1

    def evolve_pokemon(base, result):
        move_cards([result], hand)
        assert turn > 1
        field.remove(next(each for each in field if each[0] == base and each[1] < turn))
        field.append((result, turn))

    for event in list(iter_events(lines))[2:]:
        verb, _, rest = event.partition(" ")
        if verb == "Turn":
            turn = int(rest)
        elif verb in ("draw", "take"):
            move_cards(rest.split(", "), library, hand)
        elif verb == "Play":
            card = rest
            move_cards([card], hand)
            field += [(card, turn)] * (card in ("egg", "other"))
            if card.endswith("draw"):
                assert supporter_turn < turn
                assert second or turn > 1
                supporter_turn = turn
        elif verb == "put":
            name = rest.removesuffix(" into play")
            move_cards([name], library if turn else hand)
            assert name in ("egg", "other")
            field.append((name, turn))
        elif verb in ("Evolve", "evolve"):
            result = rest.removeprefix("into ")
            assert verb == "Evolve" or card == "Rare Candy"
            evolve_pokemon("chick" if verb == "Evolve" and result == "hen" else "egg", result)
        elif rest.startswith("the hand"):
            move_cards(list(hand.elements()), hand, library if verb == "shuffle" else None)
        elif verb == "discard":
            move_cards([rest], hand)
        else:
            assert event in ("heads", "tails")
        assert len(field) <= 6
    assert (lines[-1] == "The goal is met.") == (sum(name == "hen" for name, _ in field) >= 2)


@pytest.mark.parametrize("game_index", range(15 * ROUNDS))
def test_magic_games_are_legal(game_index):
    question = make_question(
        "magic", make_magic_deck(MAGIC_COUNTS), lambda select, seen: Cast(select("beast"), seen(4))
    )
    lines = describe_game(question, game_index)
    hand = Counter(lines[0].removeprefix("Opening hand: ").removesuffix(".").split(", "))
    income = mana = drop_count = 0
    for event in list(iter_events(lines))[2:]:
        verb, _, name = event.partition(" ")
        if verb == "Turn":
            mana, drop_count = income, 0
        elif verb == "draw":
            hand[name] += 1
        elif verb == "put":
            assert name == "Forest into play tapped"
            income += 1
        else:
            hand[name] -= 1
            drop_count += verb == "Play"
            mana -= (verb == "Cast") * (3 if name == "beast" else 1)
            assert hand[name] >= 0
            assert mana >= 0
            assert drop_count <= 1
            income += {"Forest": 1, "slow land": 1, "elf": 1, "rock": 2}.get(name, 0)
            mana += {"Forest": 1, "rock": 2, "ritual": 3}.get(name, 0)
    assert (lines[-1] == "The goal is met.") == ("Cast beast." in lines)


def build_small_questions():
    pocket = make_pokemon_deck(
        {"egg": 2, "other": 2, "hen": 2, "Rare Candy": 2, "coin search": 2, "shuffle draw": 2, "blank": 8}
    )
    magic = make_magic_deck({"Forest": 16, "elf": 4, "beast": 4, "blank": 16})
    tutor = make_magic_card(
        "tutor", 2, "Instant", "{G}", "Search your library for a card, then shuffle and put that card on top."
    )
    rituals = [*make_magic_deck({"Forest": 20, "ritual": 4, "beast": 4, "blank": 30}), tutor]
    tagged = [Card("a", 4, frozenset({"starter"})), Card("finder", 3), Card("looker", 4), Card("blank", 43)]
    limit = frozenset({"finder"})
    overrides = {
        "finder": (Effect((build_search(build_filter("starter")),), sets_flags=limit, blocked_by=limit),),
        "looker": (Effect(build_look(2, 1, build_filter("starter"))),),
    }

    def build_count_goal(select, seen):
        return AtLeast(2, select("a"), CountScope(Zone.SEEN, seen(1)))

    return [
        make_question("pocket", pocket, lambda select, seen: InPlay(1, select("hen"), seen(2))),
        make_question("magic", magic, lambda select, seen: Cast(select("beast"), seen(2)), mulligans=2),
        make_question("magic", rituals, lambda select, seen: Cast(select("beast"), seen(2))),
        replace(make_question("one-piece", tagged, build_count_goal, mulligans=1), overrides=overrides),
        replace(make_question("lorcana", tagged, build_count_goal, mulligans=1), overrides=overrides),
    ]


@pytest.mark.parametrize("question", build_small_questions())
def test_the_estimate_is_near_best_play_and_not_above_it(question):
    exact, estimate = compute_play_probability(question), compute_play_probability(question, ESTIMATE)

    assert (exact.method, exact.margin, estimate.method) == (Method.EXACT, 0, Method.ESTIMATE)
    assert 0 < estimate.margin <= 0.02
    assert -0.015 - estimate.margin < estimate.probability - exact.probability < estimate.margin


def test_a_question_always_has_the_same_answer():
    budget = Budget(solver_steps=500, simulation_work=20_000)
    first, second = (compute_play_probability(make_pokemon_question(), budget) for _ in range(2))

    assert first == second
    assert first.method is Method.ESTIMATE
    assert first.margin > budget.margin
    assert first.cards_played == tuple(sorted(TRAINERS))


def test_the_cpu_limit_widens_the_margin_and_does_not_refuse(monkeypatch):
    add_batch = probability.Sample.add_batch
    monkeypatch.setattr(probability.Sample, "add_batch", lambda *args: (add_batch(*args), expire_cpu_limit()))
    with limit_cpu_time(60):
        assert compute_play_probability(make_pokemon_question(), ESTIMATE).game_count == 100


def test_a_first_batch_that_times_out_gives_an_estimate_for_every_deck():
    question = make_pokemon_question()
    copies = question.deal.copies
    decks = [copies, (copies[0] - 1, *copies[1:-1], copies[-1] + 1)]

    results = compare_decks(question, decks, Budget(seconds=0))

    for result, expected in zip(results, compare_decks(question, decks, Budget(0, margin=0.05)), strict=True):
        assert (result.method, result.game_count) == (Method.ESTIMATE, 10)
        assert abs(result.probability - expected.probability) < result.margin + expected.margin


def test_a_search_card_that_the_goal_counts_is_not_spent_on_thinning():
    cards = make_pokemon_deck({"egg": 2, "other": 8, "bench search": 4, "hen": 3, "blank": 13})

    def build_goal(select, seen):
        scope = CountScope(Zone.SEEN, seen(4))
        return AllOf((AtLeast(1, select("bench search"), scope), AtLeast(1, select("hen"), scope)))

    question = make_question("pokemon", cards, build_goal)
    draws_only = compute_play_probability(replace(question, overrides={"bench search": ()}))
    estimate = compute_play_probability(question, ESTIMATE)

    assert estimate.probability + estimate.margin > draws_only.probability


def test_decks_are_compared_on_the_same_shuffles():
    cards = make_pokemon_deck({"egg": 4, "other": 6, "bench search": 4, "blank": 40, "filler": 6})
    question = make_question("pokemon", cards, lambda select, seen: InPlay(2, select("egg"), seen(1)))
    decks = [(4, 6, 4, 40, 6), (4, 6, 3, 41, 6), (4, 6, 4, 41, 5), (0, 0, 4, 50, 6)]

    exact, estimates = compare_decks(question, decks), compare_decks(question, decks, ESTIMATE)

    assert exact[3] is estimates[3] is None
    assert exact[1].difference < 0
    assert abs(estimates[1].difference - exact[1].difference) < estimates[1].difference_margin
    assert estimates[1].difference_margin < 0.4 * ESTIMATE.margin
    assert (estimates[2].difference, estimates[2].difference_margin) == (0, 0)
    assert compute_card_contributions(question)["bench search"].difference == (
        compare_decks(question, [decks[0], (4, 6, 0, 44, 6)])[1].difference
    )


def test_decks_are_arranged_with_shared_cards_at_equal_positions():
    assert align_decks([(2, 2, 0), (1, 2, 1), (1, 2, 0), (2, 2, 1)]) == [
        [0, 0, 1, 1],
        [0, 2, 1, 1],
        [0, 1, 1],
        [0, 0, 1, 1, 2],
    ]


def test_the_default_game_shows_a_success():
    assert describe_game(make_pokemon_question())[-1] == "The goal is met."


def build_land_questions():
    """Return questions that depend on the order of land drops."""
    forest, beast = make_magic_deck({"Forest": 1, "beast": 1})
    checked = "This land enters tapped unless you control a Forest.\n{T}: Add {U}."
    lands = [
        forest,
        make_magic_card("harbor", 1, "Land", text=checked),
        make_magic_card("meadow", 1, "Land", text="This land enters tapped.\n{T}: Add {W}."),
        make_magic_card("Plains", 1, "Basic Land — Plains"),
        make_magic_card("hero", 1, "Creature — Bird", "{G}{W}{U}"),
        Card("blank", 2),
    ]
    text = "Draw a card. You may put a land card from your hand onto the battlefield."
    growth = [replace(forest, copies=4), beast, make_magic_card("spiral", 1, "Instant", "{G}", text)]
    return [
        make_question("magic", lands, lambda select, seen: Cast(select("hero"), seen(3)), hand=5),
        make_question("magic", growth, lambda select, seen: Cast(select("beast"), seen(2)), hand=5),
    ]


@pytest.mark.parametrize("question", build_land_questions())
def test_lands_are_played_in_the_best_order(question):
    exact, estimate = compute_play_probability(question), compute_play_probability(question, ESTIMATE)

    assert exact.probability > 0.5
    assert abs(estimate.probability - exact.probability) < estimate.margin


def test_a_search_for_two_copies_is_not_confused_with_a_game_in_which_one_is_prized():
    cards = make_pokemon_deck({"egg": 2, "other": 6, "bench search": 10, "blank": 2})
    question = make_question("pokemon", cards, lambda select, seen: InPlay(2, select("egg"), seen(1)))
    exact, estimate = compute_play_probability(question), compute_play_probability(question, ESTIMATE)

    assert exact.method is Method.EXACT
    assert abs(estimate.probability - exact.probability) < estimate.margin
