"""User-described effects: their grammar, and their probabilities against a brute force in several games."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import combinations
from random import Random

import pytest

from bot.decks.deck import Card
from bot.engine.goal import AtLeast, CountScope, Zone
from bot.errors import QuerySyntaxError
from bot.games.effects.definition import Area, Draw, Move
from bot.games.play.probability import compute_play_probability
from bot.games.play.question import Budget, Method
from bot.games.play.user_effects import parse_user_effect
from bot.games.rules import GAMES, Mulligan
from tests.games.play.brute_force import add_cards, list_draws, remove_cards
from tests.games.play.cards import make_magic_card, make_magic_deck, make_pokemon, make_question, make_trainer

MASKS = {"starter": 1, "straw hat": 2, "Nami, Navigator": 4}


def parse_text(text):
    return parse_user_effect(text, MASKS.__getitem__)


def build_question(game_key, cards, texts, count=1, turn=1, **options):
    """Return the question of `count` copies of the card `a` by `turn`. `texts` has the effects by name."""
    question = make_question(
        game_key,
        cards,
        lambda select, seen: AtLeast(count, select("a"), CountScope(Zone.SEEN, seen(turn))),
        **options,
    )
    masks = {card.name: 1 << index for index, card in enumerate(cards)}
    return replace(question, overrides={n: parse_user_effect(t, masks.__getitem__) for n, t in texts.items()})


def compute_exact(*args, **options):
    result = compute_play_probability(build_question(*args, **options))
    assert result.method is Method.EXACT
    return result.probability


@pytest.mark.parametrize(
    ("text", "equivalent"),
    [
        ("search starter, once a turn", "Once per turn; Search your deck for a starter."),
        ("look 5 take 1 straw hat", "look at the top five cards, take up to 1 straw hat, rest on the bottom"),
        ("look 3 take 1, rest shuffled", "look 3 and take a card, then shuffle the rest"),
        ("discard 1, draw 2", "discard a card and then draw two cards"),
        ('search "Nami, Navigator"', "search 1 “Nami, Navigator”"),
    ],
)
def test_equivalent_wordings_give_one_effect(text, equivalent):
    assert parse_text(text) == parse_text(equivalent)


def test_a_discard_is_a_cost_only_before_the_other_steps():
    discard = Move(Area.HAND, Area.DISCARD)
    (first,), (last,) = parse_text("discard 1, draw 2"), parse_text("draw 2, discard 1")

    assert (first.costs, first.steps) == ((discard,), (Draw(2),))
    assert (last.costs, last.steps) == ((), (Draw(2), discard))


@pytest.mark.parametrize(
    ("text", "message", "invalid_text"),
    [
        ("", "must search, take or draw", ""),
        ("discard 1, once a turn", "must search, take or draw", "discard 1, once a turn"),
        ("look 5", "must search, take or draw", "look 5"),
        ("draw 1, twice a turn", "is not an effect", "twice a turn"),
        ("draw 0", "from 1 to 20, not 0", "draw 0"),
        ("draw 999", "from 1 to 20, not 999", "draw 999"),
        ("search 2", "needs a card name", "search 2"),
        ("look 2 take 3", "looks at only 2", "look 2 take 3"),
        ("draw 1, take 1", "must follow a look", "take 1"),
        ("draw 1, " * 9, "at most 8 parts", None),
        ("x" * 201, "at most 200 characters", None),
    ],
)
def test_invalid_text_names_its_clause(text, message, invalid_text):
    with pytest.raises(QuerySyntaxError, match=message) as raised:
        parse_text(text)
    assert (raised.value.span and raised.value.span.text) == invalid_text


TEXTS = {
    "finder": "search a, once a turn",
    "looker": "look 2 take 1 a, rest shuffled",
    "trader": "discard 1, draw 2",
    "late": "draw 1, from turn 2",
}


def compute_brute_force(deck, game, count, last_turn):
    """Return the probability of holding `count` of `a` with the cards of TEXTS and one mulligan."""

    def draw_cards(draw_count, hand, library, *context):
        draws = list_draws(library, draw_count)
        return sum(w * compute_best(add_cards(hand, *drawn), rest, *context) for drawn, rest, w in draws)

    @cache
    def compute_best(hand, library, turn, has_searched):
        if hand.count("a") >= count:
            return Fraction(1)
        values = [draw_cards(1, hand, library, turn + 1, False) if turn < last_turn else 0]
        for name in set(hand):
            rest, context = remove_cards(hand, name), (turn, has_searched)
            found = (add_cards(rest, "a"), remove_cards(library, "a"))
            if name == "finder" and not has_searched and "a" in library:
                values.append(compute_best(*found, turn, True))
            elif name == "looker":
                hit = sum(w for drawn, _, w in list_draws(library, 2) if "a" in drawn)
                miss_value = (1 - hit) * compute_best(rest, library, *context)
                values.append(miss_value + (hit and hit * compute_best(*found, *context)))
            elif name == "trader":
                values += [draw_cards(2, remove_cards(rest, cost), library, *context) for cost in set(rest)]
            elif name == "late" and turn > 1:
                values.append(draw_cards(1, rest, library, *context))
        return max(values)

    def start_game(hand, library):
        return draw_cards(game.first_turn_draws[0], hand, library, 1, False)

    def replace_cards(hand, library, returned):
        kept = remove_cards(hand, *returned)
        draws = list_draws(library, len(returned))
        return sum(w * start_game(add_cards(kept, *d), add_cards(rest, *returned)) for d, rest, w in draws)

    hands = list_draws(deck, game.hand)
    if game.mulligan is Mulligan.REDRAW:
        redrawn = sum(w * start_game(hand, rest) for hand, rest, w in hands)
        return sum(w * max(redrawn, start_game(hand, rest)) for hand, rest, w in hands)
    return sum(
        w * max(replace_cards(hand, rest, c) for n in range(game.hand + 1) for c in combinations(hand, n))
        for hand, rest, w in hands
    )


@pytest.mark.parametrize("seed", range(9))
def test_effects_with_mulligans_equal_the_brute_force(seed):
    rng = Random(seed)
    game_key = ("one-piece", "lorcana", "hearthstone")[seed % 3]
    names = ["a"] * 3 + ["blank"] * 5 + rng.choices(list(TEXTS), k=4)
    count, turn = rng.randint(2, 3), rng.randint(1, 2)
    cards = [Card(name, copies) for name, copies in Counter(names).items()]

    actual = compute_exact(game_key, cards, TEXTS, count, turn, mulligans=1, hand=3, prizes=0)

    assert actual == compute_brute_force(tuple(sorted(names)), replace(GAMES[game_key], hand=3), count, turn)


@pytest.mark.parametrize("game_key", [key for key in GAMES if key not in ("pokemon", "pocket", "brawl")])
def test_the_estimate_is_near_the_exact_probability_in_every_game(game_key):
    game = GAMES[game_key]
    cards = [Card("a", 3), Card("looker", 3), Card("blank", game.size - 6)]
    texts = {"looker": "look 5 take 1 a"}
    question = build_question(game_key, cards, texts, mulligans=min(1, game.max_mulligans))

    exact = compute_play_probability(question)
    estimate = compute_play_probability(question, Budget(solver_steps=0, margin=0.02))

    assert (exact.method, exact.cards_played) == (Method.EXACT, ("looker",))
    assert abs(estimate.probability - exact.probability) < 1.5 * estimate.margin


def test_each_card_has_its_own_limit_per_turn():
    texts = dict.fromkeys(("x", "y"), "search a, once a turn")
    same, different = [Card("a", 2), Card("x", 2)], [Card("a", 2), Card("x", 1), Card("y", 1)]

    assert compute_exact("lorcana", different, texts, 2, hand=2) == 1
    assert compute_exact("lorcana", same, texts, 2, hand=2) == Fraction(5, 6)


def test_a_search_cannot_find_a_life_card():
    cards = [Card("a", 1), Card("x", 49)]
    assert compute_exact("one-piece", cards, {"x": "search a"}) == Fraction(45, 50)


def test_a_magic_card_costs_its_mana():
    cards = [Card("a", 1), make_magic_card("x", 4, "Sorcery", "{1}{G}"), *make_magic_deck({"Forest": 4})]
    assert [compute_exact("magic", cards, {"x": "search a"}, turn=t) for t in (1, 2)] == [Fraction(7, 9), 1]


def test_a_supporter_is_not_played_on_the_first_turn_going_first():
    cards = [Card("a", 1), make_trainer("x", 30, "supporter", "Sing."), make_pokemon("egg", 29)]
    first, second = (compute_exact("pokemon", cards, {"x": "search a"}, second=s) for s in (False, True))
    assert first < 0.14 < 0.85 < second
