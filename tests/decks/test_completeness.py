"""Calculations are rejected while a deck's shuffled cards are ambiguous."""

import pytest

from bot.calculations.dispatch import build_report
from bot.decks.edit import set_type
from bot.decks.export import export_text
from bot.decks.read import read_decklist
from bot.decks.resolve import resolve_deck
from bot.errors import IncompleteDeckError, UserError
from bot.models.request import Context, Request

MAGIC_LIST = "4 Lightning Bolt\n56 Mountain"
YUGIOH_LIST = "3 Raigeki\n37 Dark Magician"
AMBIGUOUS_LISTS = [
    (f"{MAGIC_LIST}\n4 Duress\n11 Swamp", "magic", "15 cards from “Duress” on the Sideboard"),
    ("4 Lightning Bolt\n57 Mountain\n4 Duress\n11 Swamp", "magic", "15 cards from “Duress”"),
    (f"{YUGIOH_LIST}\n2 Accesscode Talker\n3 Effect Veiler", "yugioh", "“Effect Veiler” on the Side Deck"),
    (f"{YUGIOH_LIST}\n\n3 Effect Veiler", "yugioh", "“Effect Veiler” on the Side Deck"),
    ("1 Raigeki\n49 Deckhand\n1 Captain", "one-piece", "Which of the 51 cards"),
    ("3 Raigeki\n37 Recruit", "riftbound", "Chosen Champion"),
]


def build_odds_report(deck, want):
    return build_report(Request("odds", deck=deck.name, want=want), Context(deck))


@pytest.mark.parametrize(("text", "game", "cause"), AMBIGUOUS_LISTS)
def test_a_doubt_blocks_a_calculation_until_a_heading_resolves_it(read_deck, text, game, cause):
    deck = read_deck(text, game)
    with pytest.raises(UserError, match=cause):
        build_odds_report(deck, deck.main[0].name)
    assert (
        f"{deck.size} cards"
        in build_odds_report(read_deck(f"Shuffled\n{text}", game), deck.main[0].name).reading
    )


@pytest.mark.parametrize(("text", "game", "cause"), AMBIGUOUS_LISTS[:4])
def test_deck_heading_resolves_a_sideboard_doubt(read_deck, text, game, cause):
    assert not read_deck(f"Deck\n{text}", game).doubts


@pytest.mark.parametrize(("text", "game", "cause"), AMBIGUOUS_LISTS)
def test_an_export_preserves_a_doubt(read_deck, text, game, cause):
    assert cause in read_deck(export_text(read_deck(text, game))).doubts[0].question


def test_unknown_cards_past_forty_may_be_the_extra_deck(read_deck, empty_catalog):
    decklist = read_decklist(f"{YUGIOH_LIST}\n2 Accesscode Talker", empty_catalog, "yugioh")
    deck = resolve_deck(decklist, "Test", empty_catalog)
    for ambiguous_deck in (deck, read_deck(export_text(deck), catalog=empty_catalog)):
        with pytest.raises(IncompleteDeckError, match="Extra Deck"):
            build_odds_report(ambiguous_deck, "raigeki")
    typed_list = set_type(decklist, empty_catalog, ["Accesscode Talker"], ["monster", "extra"])
    assert "40 cards" in build_odds_report(resolve_deck(typed_list, "Test", empty_catalog), "raigeki").reading


@pytest.mark.parametrize(
    "text", [YUGIOH_LIST, f"Main Deck\n{YUGIOH_LIST}\n2 Droll", f"{YUGIOH_LIST}\n2 Droll\nExtra\n1 Zeus"]
)
def test_unknown_cards_raise_no_doubt_at_minimum_size_or_with_a_heading(read_deck, empty_catalog, text):
    deck = read_deck(text, "yugioh", empty_catalog)
    assert f"{deck.size} cards" in build_odds_report(deck, "raigeki").reading


def test_unparsed_lines_block_only_an_undersized_deck(read_deck):
    with pytest.raises(UserError, match=r"(?s)only 58 of the usual 60.*2-3 Duress"):
        build_odds_report(read_deck("4 Lightning Bolt\n2-3 Duress\n54 Mountain"), "bolt")
    assert "60 cards" in build_odds_report(read_deck(f"{MAGIC_LIST}\nthoughts?"), "bolt").reading


@pytest.mark.parametrize(
    ("text", "game", "size", "outside"),
    [
        ("1 Legend, The\n\n1 Hero\n\n3 Spell A\n36 Unit B\n\n3 Field\n\n12 Calm Rune", "riftbound", 39, 17),
        ("46 Rookie BT1-010\n4 Baby BT2-003\n4 Tamer BT1-085", "digimon", 50, 4),
        ("Commander\n1 Krenko, Mob Boss\n\n1 Sol Ring\n98 Mountain\n\n5 Swamp", "commander", 99, 5),
    ],
)
def test_cards_outside_the_deck_are_found_where_exactly_a_deck_is_left(read_deck, text, game, size, outside):
    deck = read_deck(text)
    assert (deck.game, deck.size, deck.problem_messages) == (game, size, ())
    assert sum(card.copies for card in deck.left_out + deck.side) == outside
