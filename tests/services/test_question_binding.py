from dataclasses import replace
from fractions import Fraction

import pytest

from bot.calculations.compare.swap import apply_swap
from bot.calculations.deck_report import build_deck_report
from bot.calculations.dispatch import build_report
from bot.cards.catalog import CardCatalog
from bot.decks.edit import to_decklist
from bot.decks.read import read_decklist
from bot.decks.resolve import resolve_deck
from bot.errors import UserError
from bot.models.request import Context, Request
from bot.query.binding import QuestionBinder
from bot.query.parser import parse_question
from bot.query.symbols import SymbolTable
from bot.services import DeckService, Requester
from bot.storage.decks import Content
from tests.services.test_built_in_tags import get_percentage

OWNER = Requester(1)
GREED = "3 Pot of Greed\n9 Effect Veiler\n28 Raigeki"


@pytest.fixture(params=["command", "import", "version 1"])
async def deck(request, deck_service, save, store, catalog):
    """A deck with the question `good = pot`, stored in each possible way."""
    if request.param == "version 1":
        decklist = replace(read_decklist(GREED, catalog), questions={"good": "pot"})
        stored = decklist.to_json().replace('"version":2', '"version":1')
        await store.decks.save(OWNER.user_id, "Deck", lambda _: Content("yugioh", 40, stored))
    elif request.param == "import":
        await save(OWNER, "Deck", f"{GREED}\n// Question: good = pot")
    else:
        await save(OWNER, "Deck", GREED)
        await deck_service.set_question(OWNER, "Deck", "good", "pot")
    return (await deck_service.get(OWNER, "Deck")).deck


def assert_broken(deck, cause):
    assert any(
        note.startswith("The saved question “good”") and cause in note
        for note in build_deck_report(deck).notes
    )
    with pytest.raises(UserError, match=cause):
        get_percentage(deck, "good")


@pytest.mark.parametrize("replacement", ["Pot of Desires", "Pot of Greed Dragon", "Pot"])
async def test_an_overwrite_reports_a_missing_card_instead_of_rebinding(deck, save, replacement):
    assert_broken(
        (await save(OWNER, "Deck", GREED.replace("Pot of Greed", replacement))).deck, "pot of greed"
    )
    assert get_percentage((await save(OWNER, "Deck", GREED)).deck, "good") == "33.76%"


async def test_a_second_match_leaves_the_question_working(deck, save):
    changed = (await save(OWNER, "Deck", GREED.replace("Effect Veiler", "Pot of Desires"))).deck
    assert get_percentage(changed, "good") == "33.76%"


async def test_a_new_tag_does_not_capture_a_card_name(deck, deck_service):
    assert (
        get_percentage((await deck_service.tag_cards(OWNER, "Deck", "pot", "veiler")).deck, "good")
        == "33.76%"
    )


async def test_a_swap_does_not_rebind_a_card_name(deck, deck_service):
    swap = '-3 pot, +3 "Pot of Desires"'
    report = build_report(Request("compare", deck="Deck", want="good", swap=swap), Context(deck=deck))
    assert (report.data["before"], report.data["after"]) == (Fraction(667, 1976), 0)
    assert_broken(
        (await deck_service.save(OWNER, "Swapped", to_decklist(apply_swap(deck, swap)))).deck, "pot of greed"
    )


async def test_bound_names_survive_export(deck, deck_service, save):
    await deck_service.tag_cards(OWNER, "Deck", "pot", "veiler")
    assert (
        get_percentage(
            (await save(OWNER, "Copy", await deck_service.export_deck(OWNER, "Deck"))).deck, "good"
        )
        == "33.76%"
    )


async def test_a_removed_tag_does_not_fall_back_to_a_card(deck_service, save):
    await save(OWNER, "Deck", "4 Sol Ring #ramp\n4 Rampant Growth\n52 Forest\n// Question: good = ramp")
    with pytest.raises(UserError, match="used by the saved question good"):
        await deck_service.remove_tag(OWNER, "Deck", "ramp")
    assert_broken(
        (await save(OWNER, "Deck", "4 Sol Ring #rock\n4 Rampant Growth\n52 Forest")).deck, "tag “ramp”"
    )


async def test_a_bound_name_survives_a_catalog_update(store, catalog, tmp_path):
    empty_catalog = CardCatalog(tmp_path / "empty")
    text = (
        "3 Pot of Avarice\n9 55144522\n28 Raigeki\n// Question: good = pot\n// Question: code = [[55144522]]"
    )
    await DeckService(store, empty_catalog).save(OWNER, "Deck", read_decklist(text, empty_catalog, "yugioh"))
    deck = (await DeckService(store, catalog).get(OWNER, "Deck")).deck
    assert (get_percentage(deck, "good"), get_percentage(deck, "code")) == ("33.76%", "74.18%")


@pytest.mark.parametrize(
    "text",
    [
        "2+ ASH, and no droll & lock by turn 2",
        'exactly 2 (maxx or "nibiru") given unown in deck',
        "2 different (7 colored or +2 mace or hand) + 7 Colored Fish",
        "not Nibiru, the Primal Being but 2 copies of flabébé",
        "[[unown [a]]] or Straße",
    ],
)
def test_binding_preserves_the_parse_tree(catalog, text):
    names = ["Ash Blossom & Joyous Spring #hand", "Droll & Lock Bird", 'Maxx "C"', "Nibiru, the Primal Being"]
    names += ["Unown [A]", "7 Colored Fish", "+2 Mace", "Flabébé", "Straße"]
    deck = resolve_deck(
        read_decklist("\n".join(f"3 {name}" for name in names), catalog, "lorcana"), "", catalog
    )
    binder, symbols = QuestionBinder(deck), SymbolTable(deck.main, deck)
    bound = binder.bind(text)
    assert "[[" in bound
    assert parse_question(bound, symbols) == parse_question(text, symbols)
    assert binder.bind(bound) == bound


@pytest.mark.parametrize("name", ["spell", "Spells", "hand trap", "hand traps", "raigeki", "góod"])
async def test_a_question_cannot_take_another_name(deck_service, save, name):
    await save(OWNER, "Deck", "3 Effect Veiler #hand trap\n37 Raigeki\n// Question: good = veiler")
    with pytest.raises(UserError, match="already a"):
        await deck_service.set_question(OWNER, "Deck", name, "2 veiler")


async def test_an_overwrite_reports_a_question_shadowed_by_a_new_tag(deck, save):
    changed = (await save(OWNER, "Deck", f"{GREED} #good")).deck
    assert any("tag hides the saved question “good”" in note for note in build_deck_report(changed).notes)
