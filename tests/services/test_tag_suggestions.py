import pytest

from bot.decks.read import read_decklist
from bot.decks.resolve import resolve_deck
from bot.services.tag_suggestions import suggest_tags

LIST = "3 Effect Veiler\n3 Raigeki\n3 Dark Magician\nSide\n3 Droll & Lock Bird"


@pytest.fixture
def read_deck(catalog):
    return lambda text, game=None: resolve_deck(read_decklist(text, catalog, game), "Test", catalog)


@pytest.mark.parametrize("tag", ["ht", "hand_traps", "手札誘発"])
def test_any_hand_trap_tag_that_queries_recognize_is_extended(read_deck, tag):
    assert suggest_tags(read_deck(LIST.replace("Veiler", f"Veiler #{tag}"))) == {tag: ("Droll & Lock Bird",)}


def test_well_known_hand_traps_are_suggested_until_they_are_tagged(read_deck):
    assert suggest_tags(read_deck(LIST)) == {"handtrap": ("Effect Veiler", "Droll & Lock Bird")}
    assert suggest_tags(read_deck(LIST.replace("Veiler", "Veiler #hand traps"))) == {
        "hand traps": ("Droll & Lock Bird",)
    }


def test_tags_from_the_owners_other_decks_of_that_game_are_suggested(read_deck):
    other_decks = [
        read_deck("1 raigeki #breaker #trap\n1 Mirror Force #old"),
        read_deck("1 Dark Magician #wizard", "lorcana"),
    ]
    suggestions = suggest_tags(read_deck("3 Raigeki\n3 Dark Magician"), other_decks)
    assert suggestions == {"breaker": ("Raigeki",)}
