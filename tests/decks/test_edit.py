from dataclasses import replace

import pytest

from bot.decks import edit
from bot.decks.deck import Card
from bot.decks.export import export_text
from bot.decks.read import read_decklist
from bot.decks.resolve import resolve_deck
from bot.errors import UserError
from tests.decks.lists import count_by_name, list_tagged

COMMANDER_LIST = "1 Krenko, Mob Boss\n1 Marrow-Gnawer\n1 New Card\n97 Mountain"


def test_setting_a_tag_replaces_its_cards(catalog):
    decklist = read_decklist("4 Duress #spot\n4 Fire\n4 Lightning Bolt", catalog)
    decklist = edit.set_tag(decklist, catalog, "#Spot", ["Fire // Ice", "lightning bolt"])
    assert list_tagged(resolve_deck(decklist, "", catalog), "spot") == {"Fire // Ice", "Lightning Bolt"}
    assert edit.set_tag(decklist, catalog, "spot", []).tags == frozenset()


def test_names_that_differ_in_case_are_tagged_separately(catalog):
    decklist = read_decklist("1 Gardevoir ex SVI 86\n1 Gardevoir-EX PRC 105", catalog)
    deck = resolve_deck(edit.set_tag(decklist, catalog, "starter", ["Gardevoir EX"]), "", catalog)
    assert list_tagged(deck, "starter") == {"Gardevoir EX"}


@pytest.mark.parametrize(
    ("tag", "card", "expected_message"),
    [
        ("", "Duress", "needs a letter"),
        ("7", "Duress", "needs a letter"),
        ("a#b", "Duress", "none of"),
        ("a" * 41, "Duress", "40 characters"),
        ("combo", "Duress", "saved question"),
        ("spot", "Opt", "not in this deck"),
    ],
)
def test_invalid_tags_are_rejected(catalog, tag, card, expected_message):
    decklist = edit.set_question(read_decklist("4 Duress", catalog), "combo", "duress")
    with pytest.raises(UserError, match=expected_message):
        edit.set_tag(decklist, catalog, tag, [card])


def test_questions_are_saved_and_removed_by_name(catalog):
    decklist = edit.set_question(read_decklist("4 Duress #spot", catalog), "Turn One", "spot\n and  land")
    assert decklist.questions == {"turn one": "spot and land"}
    assert edit.remove_question(decklist, "TURN ONE").questions == {}
    with pytest.raises(UserError, match="It has: turn one"):
        edit.remove_question(decklist, "other")
    with pytest.raises(UserError, match="already a tag"):
        edit.set_question(decklist, "spot", "duress")


def test_a_new_commander_returns_the_previous_one_to_the_library(catalog):
    decklist = edit.set_commanders(read_decklist(COMMANDER_LIST, catalog), catalog, ["Marrow-Gnawer"])
    deck = resolve_deck(edit.set_commanders(decklist, catalog, ["Krenko, Mob Boss"]), "", catalog)
    assert (count_by_name(deck.commanders), deck.size, deck.needs_commander) == (
        {"Krenko, Mob Boss": 1},
        99,
        False,
    )
    assert "Marrow-Gnawer" in count_by_name(deck.main)


def test_setting_a_type_clears_the_problem(catalog):
    decklist = read_decklist("3 Raigeki\n2 Mirror Force\n3 New Spell\n1 New Link", catalog, "yugioh")
    choices = edit.get_type_choices("yugioh")
    decklist = edit.set_type(decklist, catalog, ["New Spell"], choices["Spell"])
    deck = resolve_deck(
        edit.set_type(decklist, catalog, ["New Link"], choices["Extra Deck monster"]), "", catalog
    )
    assert (deck.problem_messages, count_by_name(deck.extra)) == ((), {"New Link": 1})
    assert list_tagged(deck, "spell") == {"Raigeki", "New Spell"}


def test_setting_the_game_arranges_the_list_by_its_conventions(empty_catalog):
    decklist = read_decklist("60 Something (ABC) 1\n\n2 Other", empty_catalog)
    deck = resolve_deck(edit.set_game(decklist, "magic"), "", empty_catalog)
    assert (decklist.game, count_by_name(deck.main), count_by_name(deck.side)) == (
        None,
        {"Something": 60},
        {"Other": 2},
    )


def test_overwriting_keeps_tags_questions_and_answers(catalog):
    old = read_decklist(
        COMMANDER_LIST.replace("Gnawer", "Gnawer #brick").replace("Card", "Card #ramp"), catalog
    )
    old = edit.set_question(edit.set_commanders(old, catalog, ["Krenko, Mob Boss"]), "good", "no brick")
    old = edit.set_type(old, catalog, ["New Card"], ["artifact"])
    new = read_decklist("1 krenko mob boss\n1 Sol Ring\n1 NEW CARD\n97 Mountain", catalog)
    deck = resolve_deck(edit.merge_overwrite(old, new, catalog), "", catalog)
    assert (list_tagged(deck, "ramp"), list_tagged(deck, "artifact")) == (
        {"NEW CARD"},
        {"Sol Ring", "NEW CARD"},
    )
    assert (deck.own_tags, deck.questions, deck.problem_messages) == (
        {"ramp", "brick"},
        {"good": "no brick"},
        (),
    )
    assert count_by_name(deck.commanders) == {"Krenko, Mob Boss": 1}


def test_an_inherited_exclusive_tag_includes_new_cards_of_its_type(catalog):
    old = read_decklist(
        "4 Llanowar Elves #land\n20 Forest #land\n1 Command Tower\n// Exclusive tag: land", catalog
    )
    new = read_decklist("4 Llanowar Elves\n10 Forest\n10 Island\n1 Command Tower\n1 New Card", catalog)
    deck = resolve_deck(edit.merge_overwrite(old, new, catalog), "", catalog)
    assert list_tagged(deck, "land") == {"Llanowar Elves", "Forest", "Island"}
    assert "belongs on the new cards: New Card" in deck.problem_messages[-1]


def test_a_modified_deck_converts_to_a_decklist(read_deck, catalog):
    deck = read_deck("4 Lightning Bolt #burn\n4 Sol Ring\nSideboard\n2 Duress #discard")
    bolt, ring = deck.main
    main = (replace(bolt, copies=3), replace(ring, copies=0), deck.side[0], Card("Forest", 1))
    reread = resolve_deck(edit.to_decklist(replace(deck, main=main, side=())), "", catalog)
    assert (count_by_name(reread.main), reread.side) == ({"Lightning Bolt": 3, "Duress": 2, "Forest": 1}, ())
    assert list_tagged(reread, "discard") == {"Duress"}


@pytest.mark.parametrize("add_tag", [edit.set_tag, edit.update_tag])
def test_an_added_tag_does_not_make_a_land_heading_complete(read_deck, empty_catalog, add_tag):
    text = "20 Forest [Land]\n36 New Elf [Ramp]\n4 New Grove"
    original = read_decklist(text, empty_catalog)
    tagged = add_tag(original, empty_catalog, "combo", ["New Grove"])
    for decklist in (original, tagged, edit.merge_overwrite(tagged, original, empty_catalog)):
        deck = resolve_deck(decklist, "", empty_catalog)
        assert "land" not in deck.own_tags | read_deck(export_text(deck), catalog=empty_catalog).own_tags

    categorized = read_decklist(f"{text} [Draw]", empty_catalog)
    retagged = add_tag(categorized, empty_catalog, "combo", ["New Grove"])
    for decklist in (retagged, edit.merge_overwrite(tagged, categorized, empty_catalog)):
        assert "land" in resolve_deck(decklist, "", empty_catalog).own_tags


def test_an_inherited_tag_does_not_make_a_land_heading_complete(empty_catalog):
    old = read_decklist("20 Forest\n40 New Grove #combo", empty_catalog)
    new = read_decklist("20 Forest [Land]\n40 New Grove", empty_catalog)
    deck = resolve_deck(edit.merge_overwrite(old, new, empty_catalog), "", empty_catalog)
    assert deck.own_tags == {"combo"}
