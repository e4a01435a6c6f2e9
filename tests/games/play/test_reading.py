"""Effects read from rules text of this project's own wording."""

from fractions import Fraction

import pytest

from bot.decks.deck import Card
from bot.engine.goal import AtLeast, CountScope, Zone
from bot.games.effects.definition import EVERY_CARD, Area, Draw, Move, build_search
from bot.games.effects.filters import build_filter, matches_filter
from bot.games.play.card_effects import partition_card_names, read_effects
from bot.games.play.goals import CanPay
from bot.games.play.probability import compute_play_probability
from tests.games.play.cards import (
    make_magic_card,
    make_monster,
    make_pokemon,
    make_question,
    make_spell,
    make_trainer,
)


def is_played(card, game_key):
    return partition_card_names([card], game_key, {})[0] == (card.name,)


def test_a_supporter_has_its_limits_and_steps():
    (effect,) = read_effects(
        make_trainer("Tutor", 1, "supporter", "Discard your hand and draw 9 cards."), "pokemon"
    )

    assert effect.steps == (Move(Area.HAND, Area.DISCARD, EVERY_CARD), Draw(9))
    assert effect.blocked_by == {"supporter", "first turn going first"}


def test_a_search_filters_by_hp():
    text = "Search your deck for up to 3 Basic Pokémon with 40 HP or less and put them onto your Bench."
    (search,) = read_effects(make_trainer("Snack", 1, "item", text), "pokemon")[0].steps

    assert (search.count, search.destination) == (3, Area.FIELD)
    assert [matches_filter(make_pokemon("p", hp=hp), search.card_filter) for hp in (40, 50)] == [True, False]


def test_prints_of_one_name_keep_their_own_abilities():
    drawing = make_pokemon("Owl", ability="Once during your turn, you may draw 4 cards.")
    assert [is_played(card, "pokemon") for card in (drawing, make_pokemon("Owl"))] == [True, False]


@pytest.mark.parametrize(
    ("card", "game_key"),
    [
        (make_trainer("a", 1, "supporter", "Draw 2 cards. Then, lose the game."), "pokemon"),
        (make_trainer("b", 1, "supporter", "Draw a card for each hat that your opponent wears."), "pokemon"),
        (
            make_trainer("c", 1, "item", "Search your deck for a Sleepy Pokémon and put it into your hand."),
            "pokemon",
        ),
        (make_pokemon("d", ability="Once during your turn, if it rains, you may draw a card."), "pokemon"),
        (make_spell("e", 1, "If you control a Dragon: Draw 2 cards."), "yugioh"),
        (make_spell("f", 1, "Draw 2 cards. During the End Phase, discard your hand."), "yugioh"),
        (make_magic_card("g", 1, "Instant", "{U}", "Tap target creature. Draw a card."), "magic"),
        (
            make_magic_card("h", 1, "Artifact", "{1}", "When h enters, sacrifice a land.\n{T}: Add {C}{C}."),
            "magic",
        ),
    ],
)
def test_a_card_with_text_that_is_not_understood_is_named_as_not_played(card, game_key):
    assert partition_card_names([card], game_key, {}) == ((), (card.name,))


def test_a_spell_has_its_cost_filter_and_limit():
    text = "Discard 1 card; add 1 Level 2 or lower Fish monster from your Deck to your hand."
    text += ' You can only activate 1 "Net" per turn.'
    (effect,) = read_effects(make_spell("Net", 1, text), "yugioh")
    monsters = [make_monster("m", 1, level, race) for level, race in ((2, "fish"), (3, "fish"), (2, "rock"))]

    assert effect.costs == (Move(Area.HAND, Area.DISCARD),)
    assert "Net" in effect.blocked_by & effect.sets_flags
    assert [matches_filter(monster, effect.steps[0].card_filter) for monster in monsters] == [
        True,
        False,
        False,
    ]


def test_a_short_name_means_a_draw_spell_only_without_card_details():
    assert is_played(Card("duality", 1), "yugioh")
    assert not is_played(make_spell("Duality", 1, "Destroy 1 monster."), "yugioh")


def test_land_cycling_is_read_whatever_the_spell_does():
    card = make_magic_card("Ox", 1, "Sorcery", "{7}", "Destroy target wall.\nSwampcycling {1}")
    cast, cycling = read_effects(card, "magic")

    assert (cast.is_cast, cast.steps) == (True, ())
    assert (cycling.mana_cost, cycling.steps) == ("{1}", (build_search(build_filter("swamp")),))


@pytest.mark.parametrize(
    ("selection", "fish", "expected"),
    [
        ("2 Fish monsters", {"a": 1}, Fraction(1, 4)),
        ("up to 2 Fish monsters", {"a": 1}, Fraction(2, 4)),
        ("2 Fish monsters", {"a": 1, "b": 1}, Fraction(2, 4)),
        ("2 Fish monsters with different names", {"a": 2}, Fraction(2, 4)),
        ("2 Fish monsters with different names", {"a": 1, "b": 1}, Fraction(2, 4)),
        ("1 Fish monster and 1 Rock monster", {"a": 1}, Fraction(1, 4)),
        ("1 Fish monster and 1 Level 4 monster", {"a": 1}, Fraction(1, 4)),
        ("1 Fish monster and 1 Level 4 monster", {"a": 1, "b": 1}, Fraction(2, 4)),
    ],
)
def test_a_spell_adds_all_of_its_cards_or_none(selection, fish, expected):
    cards = [
        *(make_monster(name, copies, race="fish") for name, copies in fish.items()),
        make_spell("Net", 1, f"Add {selection} from your Deck to your hand."),
        Card("blank", 3 - sum(fish.values())),
    ]
    question = make_question(
        "yugioh", cards, lambda select, seen: AtLeast(1, select("a"), CountScope(Zone.SEEN, 1)), hand=1
    )
    assert compute_play_probability(question).probability == expected


def test_a_name_with_quotes_keeps_its_limit():
    text = 'Draw 1 card. You can only activate 1 ""Net"" per turn.'
    assert '"Net"' in read_effects(make_spell('"Net"', 1, text), "yugioh")[0].blocked_by


def test_x_is_zero_in_a_cycling_cost():
    card = make_magic_card("Ox", 1, "Sorcery", "{7}", "Destroy target wall.\nCycling {X}{R}")
    assert read_effects(card, "magic")[1].mana_cost == "{R}"


@pytest.mark.parametrize(("cost", "expected"), [("{U}", 1), ("{R}", 1), ("{U}{R}", 0)])
def test_a_rock_makes_only_its_chosen_color(cost, expected):
    text = "As Gem enters, choose a color.\n{T}: Add one mana of the chosen color."
    cards = [make_magic_card("Gem", 1, "Artifact", "{0}", text), Card("blank", 1)]
    question = make_question("magic", cards, lambda select, seen: CanPay(cost, seen(1)), hand=2)
    assert compute_play_probability(question).probability == expected


def test_a_number_past_the_integer_conversion_limit_is_unreadable():
    assert not is_played(make_trainer("Flood", 1, "item", f"Draw {'9' * 5000} cards."), "pokemon")
    assert not is_played(make_spell("Flood", 1, f"Draw {'9' * 5000} cards."), "yugioh")
