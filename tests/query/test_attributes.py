"""Attribute phrases and nicknames as names."""

from dataclasses import replace

import pytest

from bot.decks.deck import Card
from bot.errors import AmbiguousNameError, UserError
from bot.query.complete import complete_question
from bot.query.symbols import SymbolKind, SymbolTable, count_copies
from bot.query.words import build_key
from tests.query.attribute_decks import CINDER, DUEL, TEMPO

COPIES_BY_PHRASE = [
    (DUEL, "level 4 warrior|lvl 4|lv4|4 stars|fire monsters|atk 1600|1600 atk|level 4-5|level 4 or 5", 3),
    (
        DUEL,
        "dark fairies|level 1 tuner|level 2 or lower|monster with level under 3|handtraps|hand trap|ht",
        3,
    ),
    (DUEL, "level 4+|level 4 or higher|level >= 4|level over 3 monster", 5),
    (DUEL, "dragon|normal monster|vanilla|level 5+ dragon|dragon-type", 2),
    (DUEL, "quickplay|quick-play spell|ember spell|engine spell|any ember spell", 2),
    (DUEL, "ember|ember cards|non-tuner|nontuner monster", 8),
    (DUEL, "non engine|non-engine|nonengine", 32),
    (DUEL, "field spell", 1),
    (TEMPO, "blue|blue source|blue lands|u source", 15),
    (TEMPO, "blue card|blue spell", 34),
    (TEMPO, "1 drop|one-drop|1drop|mv 1|cmc 1|mv <= 1|allies|elves|dork|mana dorks|green creature", 4),
    (TEMPO, "2 drops|2 mana spell|2-mana card|2 cmc|spell that costs 2|mana value 2", 5),
    (TEMPO, "3+ cmc|mv 3+|3 or more mana|mv over 2", 30),
    (TEMPO, "5 or more mana|legend|fairies|faerie|creature with 5 mana", 2),
    (TEMPO, "spell|nonland|non-land cards", 39),
    (TEMPO, "non-creature spell|noncreature nonland", 33),
    (TEMPO, "basic|basic lands", 14),
    (TEMPO, "nonbasic|nonbasic land|non-basic lands", 7),
    (TEMPO, "island type|island card", 12),
    (TEMPO, "tapland|dual|tapped land", 4),
    (TEMPO, "fetch|fetch lands", 3),
    (TEMPO, "untapped blue source", 11),
    (TEMPO, "mana rock|2 mana rock|colorless card", 1),
    (CINDER, "s2|stage2|stage 2|evolution|ex|rule box|200+ hp|fire stage 2", 3),
    (CINDER, "any ball|balls|ball card", 6),
    (CINDER, "basic energy|basic fire energy", 41),
    (CINDER, "fire|fire pokemon|fire type", 7),
    (CINDER, "80 hp or less|hp 80 or less|basic with 90 hp or less|single prizer", 9),
    (CINDER, "ace spec", 1),
]


def find_symbol(deck, text):
    return SymbolTable(deck.main, deck).find_symbol(text)


@pytest.mark.parametrize(("deck", "phrases", "copies"), COPIES_BY_PHRASE, ids=lambda value: str(value)[:20])
def test_phrase_selects_its_cards_and_its_label_reads_back(deck, phrases, copies):
    for phrase in phrases.split("|"):
        symbol = find_symbol(deck, phrase)
        assert count_copies(deck.main, symbol.cards) == copies, phrase
        assert find_symbol(deck, symbol.label).cards == symbol.cards, phrase
        assert find_symbol(deck, symbol.format_bound_name()).cards == symbol.cards, phrase


def test_precedence_is_full_name_then_tag_then_attribute_then_part_of_a_name():
    assert find_symbol(TEMPO, "island").kind is SymbolKind.CARD
    assert find_symbol(replace(DUEL, own_tags=frozenset({"dragon"})), "dragon").kind is SymbolKind.TAG
    dragon = find_symbol(DUEL, "dragon")
    assert (dragon.kind, dragon.alternative.label) == (SymbolKind.ATTRIBUTE, "Dragon Valley")
    assert find_symbol(DUEL, "dragon val").label == "Dragon Valley"


def test_part_of_a_name_wins_in_a_deck_without_details():
    deck = replace(DUEL, main=tuple(replace(card, details=None) for card in DUEL.main))
    assert find_symbol(deck, "dragon").label == "Dragon Valley"


@pytest.mark.parametrize(
    ("deck", "text", "matches"),
    [
        (DUEL, "level 4 warrior by turn 2", [("level 4 warrior", 3), ("level 4", 2)]),
        (DUEL, "level 1 + warrior", [("level 1", 2)]),
        (TEMPO, "mv 3 or less or fetch", [("mana value 3 or less", 4)]),
        (TEMPO, "2 mv 3", []),
        (TEMPO, "2 mana siphon", [("2-drop", 2)]),
        (TEMPO, "2 mana rocks", []),
        (TEMPO, "5 mana by turn 4", []),
        (TEMPO, "island", []),
    ],
)
def test_match_attribute_returns_phrases_longest_first(deck, text, matches):
    found = SymbolTable(deck.main, deck).match_attribute([*build_key(text).split(), ""], 0)
    assert [(symbol.label, end) for symbol, end in found] == matches


def test_attribute_is_refused_over_cards_without_details():
    unknown = Card("Mystery Beast", 1, frozenset({"monster"})), Card("Mystery Spell", 1, frozenset({"spell"}))
    deck = replace(DUEL, main=(*DUEL.main, *unknown))
    with pytest.raises(UserError, match="details of Mystery Beast, which"):
        find_symbol(deck, "level 4")


def test_phrase_with_no_common_card_is_refused():
    with pytest.raises(UserError, match="No card is “dark warrior”"):
        find_symbol(DUEL, "dark warrior")


@pytest.mark.parametrize(
    ("deck", "text", "label"),
    [
        (DUEL, "ogsw", "Old Grey Sky Wyvern"),
        (CINDER, "hound", "Blazehound ex"),
        (DUEL, "dv", "Dragon Valley"),
    ],
)
def test_nickname_resolves_if_unique(deck, text, label):
    assert find_symbol(deck, text).label == label


def test_ambiguous_nickname_has_candidates():
    deck = replace(DUEL, main=(*DUEL.main, Card("Dusty Vault", 1)))
    with pytest.raises(AmbiguousNameError) as caught:
        find_symbol(deck, "dv")
    assert [candidate.label for candidate in caught.value.candidates] == ["Dragon Valley", "Dusty Vault"]


def test_completion_offers_only_attributes_that_the_deck_has():
    assert complete_question("2 lev", DUEL) == ["2 lev", *(f"2 level {level}" for level in (1, 3, 4, 8))]
    assert complete_question("land and blue s", TEMPO) == ["land and blue s", "land and blue source"]
