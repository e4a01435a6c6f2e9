from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.decks import edit
from bot.decks.export import export_text
from bot.decks.read import read_decklist
from bot.decks.resolve import resolve_deck
from bot.errors import UserError
from tests import catalog as sample_cards

CARDS = {
    "yugioh": [entry.metadata.name for entry in sample_cards.YUGIOH]
    + ["14558128", "100341053", "Jinzo #7", "Lady 1"],
    "magic": [entry.metadata.name for entry in sample_cards.MAGIC]
    + ["New / Card (ABC) 12", "Level 2 Wizard", "lands"],
    "pokemon": ["Ralts SVI 84", "Cinderace MEG 28", "Cinderace SSH 34", "Iono", "New XYZ 1", "Unown [A]"],
    "riftbound": ["Jinx, Rebel", "Get Excited!", "Fury Rune", "OGN-001"],
}
HEADINGS = ["", "", "Sideboard", "Extra Deck", "Maybeboard", "Commander", "Companion", "Runes", "Spells"]
LABELS = st.sampled_from(["land", "basic", "commander", "1 of", "turn 1 play", "side"]) | st.text(max_size=8)


def test_an_export_is_a_plain_list(read_deck):
    deck = read_deck("#main\n14558127\n14558128\n!side\n12580477")
    assert export_text(deck) == (
        "// Game: yugioh\n\nDeck\n2 Ash Blossom & Joyous Spring\n\nSideboard\n1 Raigeki\n"
    )


@settings(max_examples=120)
@given(data=st.data(), game=st.sampled_from(list(CARDS)), has_metadata=st.booleans())
def test_an_export_round_trips(catalog, empty_catalog, data, game, has_metadata):
    catalog = catalog if has_metadata else empty_catalog
    line = st.builds("{} {}".format, st.integers(1, 30), st.sampled_from(CARDS[game]))
    lines = data.draw(st.lists(line | st.sampled_from(HEADINGS), max_size=15))
    decklist = read_decklist("\n".join([f"1 {CARDS[game][1]}", *lines]), catalog, game)
    names = st.lists(
        st.sampled_from([card.name for card in resolve_deck(decklist, "", catalog).cards]), max_size=3
    )
    for label in data.draw(st.lists(LABELS, max_size=3)):
        with suppress(UserError):
            decklist = edit.set_tag(decklist, catalog, label, data.draw(names))
    for label in data.draw(st.lists(LABELS, max_size=2)):
        with suppress(UserError):
            decklist = edit.set_question(decklist, label, '2 "Fire // Ice" + 3 lands, 1 x = #7')
    if choices := list(edit.get_type_choices(game).values()):
        decklist = edit.set_type(decklist, catalog, data.draw(names), data.draw(st.sampled_from(choices)))
    deck = resolve_deck(decklist, "", catalog)
    if deck.main:
        reread = resolve_deck(read_decklist(export_text(deck), catalog), "", catalog)
        assert normalize_deck(reread) == normalize_deck(deck)


def normalize_deck(deck):
    return replace(deck, problems=(), side=set(deck.side), left_out=set(deck.left_out))


@pytest.mark.parametrize("name", ["Name,Quantity", "Odd,name,quantity", "Odd;card;count"])
def test_column_titles_in_a_card_name_do_not_make_an_export_csv(read_deck, name):
    deck = read_deck(f'Count,Name\n2,"{name}"\n4,Duress\n20,Swamp', "magic")
    reread = read_deck(export_text(deck))
    assert {card.name: card.copies for card in reread.main} == {name: 2, "Duress": 4, "Swamp": 20}


def test_column_titles_in_a_directive_do_not_make_an_export_csv(read_deck):
    deck = read_deck("4 Duress\n// Question: odd = any of duress, name, count")
    assert (deck.size, read_deck(export_text(deck)).questions) == (4, {"odd": "any of duress, name, count"})
