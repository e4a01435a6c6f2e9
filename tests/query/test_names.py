from dataclasses import replace

import pytest

from bot.decks.deck import Deck
from bot.errors import IncompleteDeckError, UserError
from tests.query.decks import BRANDED, ODD, ODD_NAMES, get_reading, make_card, parse_goal


@pytest.mark.parametrize("name", ODD_NAMES)
def test_full_name_takes_precedence_over_keywords_and_numbers(name):
    for text in (name, name.upper(), f'"{name}"', f"“{name}”", f"{name}?"):
        assert get_reading(text, ODD) == f"at least 1 {name} (2)"
        assert get_reading(f"2 {text}", ODD) == f"at least 2 {name} (2)"
        assert (
            get_reading(f"n + {text} + n", ODD)
            == f"at least 1 N (2) + at least 1 {name} (2) + at least 1 N (2)"
        )
        assert get_reading(f"(no {text}) in opening", ODD) == f"no {name} (2) in opening"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("pokegear 3.0", "Pokégear 3.0"),
        ("pokegear", "Pokégear 3.0"),
        ("Maxx “C”", 'Maxx "C"'),
        ("maxx c", 'Maxx "C"'),
        ("boss’s orders", "Boss's Orders (Ghetsis)"),
        ("nibiru the primal being", "Nibiru, the Primal Being"),
        ("nibiru, the primal", "Nibiru, the Primal Being"),
        ("live twin kisikil", "Live☆Twin Ki-sikil"),
        ("fire//ice", "Fire // Ice"),
        ("called by", "Called by the Grave"),
        ("one for", "One for One"),
        ("ashes", "Ash Blossom & Joyous Spring"),
        ("ash blossom and joyous spring", "Ash Blossom & Joyous Spring"),
        ("maces.", "+2 Mace"),
        ("7 colored", "7 Colored Fish"),
        ("nidoran ♂", "Nidoran♂"),
    ],
)
def test_unique_partial_name_resolves(text, name):
    assert get_reading(text, ODD) == f"at least 1 {name} (2)"


@pytest.mark.parametrize("text", ["handtraps", "Hand Trap", "hand-traps", "#handtrap", '"handtrap"'])
def test_tags_take_plurals_and_spaces(text):
    assert parse_goal(text) == parse_goal("handtrap")


def test_count_is_not_parsed_as_a_name_prefix():
    deck = Deck("D", "yugioh", (make_card("A Hero Lives", 1), make_card("Stratos", 39, "hero")))
    assert get_reading("a hero", deck) == "at least 1 hero (39)"


def test_exact_match_takes_precedence_over_a_prefix():
    deck = Deck("D", "magic", (make_card("Opt", 4), make_card("Optimus", 2), make_card("Island", 54)))
    assert get_reading("opt", deck) == get_reading("opts", deck) == "at least 1 Opt (4)"


@pytest.mark.parametrize(
    ("text", "deck", "message"),
    [
        ("branded", BRANDED, "Which do you mean: Branded Fusion or Branded Opening"),
        ("nidoran", ODD, "Nidoran♀ or Nidoran♂"),
        ("impermanance", BRANDED, "Did you mean Infinite Impermanence"),
        ("startr", BRANDED, "Did you mean starter"),
        ("evenly", BRANDED, "Evenly Matched is in the side deck"),
        ("zzz", BRANDED, "Its tags are"),
        ("[ash or droll] and starter", BRANDED, "round parentheses"),
        ("starter and !brick", BRANDED, "write “no” or “not”"),
        ("~brick", BRANDED, "write “no” or “not”"),
        ("starter and -brick", BRANDED, "Write “no” for none"),
        ("2- handtraps", BRANDED, "a whole range"),
        ("2 <handtraps", BRANDED, "Write counts in words"),
        ("ash | droll", BRANDED, "Write “or”"),
        ("ash by turn", BRANDED, "A deadline is written"),
        ("n +2 Mace", ODD, "Put “and”"),
    ],
)
def test_unresolved_name_raises_with_a_hint(text, deck, message):
    with pytest.raises(UserError, match=message):
        parse_goal(text, deck)


def test_substring_inside_a_word_does_not_match():
    with pytest.raises(UserError, match="no card or tag “ash”"):
        parse_goal("ash", replace(BRANDED, main=BRANDED.main[1:], questions={}))


def test_card_and_tag_with_one_name_are_disambiguated():
    deck = Deck(
        "D", "magic", (make_card("Shock", 4), make_card("Steam Vents", 2, "shock"), make_card("Island", 54))
    )
    with pytest.raises(UserError, match="both a card and a tag"):
        parse_goal("shock", deck)
    assert get_reading('"shock"', deck) == 'at least 1 "Shock" (4)'
    assert get_reading("#shock", deck) == "at least 1 #shock (2)"


def test_prints_of_one_name_count_together_and_as_one_name():
    deck = Deck(
        "D",
        "yugioh",
        (make_card("A", 1, "t"), make_card("B", 2, "t"), make_card("A", 2, "t"), make_card("C", 35)),
    )
    assert (
        get_reading("a and 2 different t", deck)
        == "at least 1 A (3) and at least 2 different t (5 in 2 names)"
    )


def test_built_in_tags_are_not_counted_over_unknown_types():
    deck = Deck("D", "magic", (make_card("Island", 20, "land"), make_card("Mystery", 40, type_known=False)))
    with pytest.raises(IncompleteDeckError, match="Mystery") as raised:
        parse_goal("2 lands", deck)
    assert raised.value.deck == "D"
    assert get_reading("island", deck) == "at least 1 Island (20)"
    assert get_reading("lands", replace(deck, own_tags=frozenset({"land"}))) == "at least 1 land (20)"


def test_trainer_of_unknown_subtype_is_not_a_basic():
    deck = Deck(
        "D", "pokemon", (make_card("Ralts", 9, "basic"), make_card("New", 51, "trainer", type_known=False))
    )
    assert get_reading("2 basics", deck) == "at least 2 basic (9)"
    with pytest.raises(IncompleteDeckError, match="New"):
        parse_goal("supporter", deck)


def test_reading_shows_both_land_counts():
    deck = Deck(
        "D",
        "magic",
        (
            make_card("Island", 20, "land"),
            make_card("Jwari", 4, "land", land_on_back=True),
            make_card("X", 36),
        ),
    )
    assert (
        get_reading("2 lands", deck) == "at least 2 land (24, or 20 without spells with a land on the back)"
    )
