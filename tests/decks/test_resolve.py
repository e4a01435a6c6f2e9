import pytest

from bot.cards.metadata import Starts
from bot.decks.edit import set_tag
from bot.decks.problem import ProblemKind
from bot.decks.read import read_decklist
from bot.decks.resolve import resolve_deck
from tests.decks import lists
from tests.decks.lists import count_by_name, list_tagged

LIBRARY = "1 Sol Ring\n98 Mountain"


@pytest.mark.parametrize(
    "text",
    [
        f"Commander\n1 Krenko, Mob Boss\n\nDeck\n{LIBRARY}",
        f"// COMMANDER\n1 Krenko, Mob Boss\n\n{LIBRARY}",
        f"Commander: Krenko, Mob Boss\n{LIBRARY}",
        f"1x Krenko, Mob Boss (j22) 564 [Commander{{top}}]\n{LIBRARY}",
        f"1 Krenko, Mob Boss *CMDR*\n{LIBRARY}",
        f"{LIBRARY}\nSB: 1 Krenko, Mob Boss # !Commander",
        f"{LIBRARY}\nSB: 1 Krenko, Mob Boss",
        f"{LIBRARY}\n\n1 Krenko, Mob Boss",
        f"1 Krenko, Mob Boss\n\n{LIBRARY}",
        f"{LIBRARY}\n\nSIDEBOARD:\n1 Duress\n\n1 Krenko, Mob Boss",
    ],
)
def test_marked_commanders(read_deck, text):
    deck = read_deck(text)
    assert (deck.game, deck.size, deck.problem_messages) == ("commander", 99, ())
    assert count_by_name(deck.commanders) == {"Krenko, Mob Boss": 1}


@pytest.mark.parametrize(
    "text",
    [
        f"1 Krenko, Mob Boss\n{LIBRARY}",
        "1 Krenko, Mob Boss\n98 Mountain\n\n1 Sol Ring",
        f"Commander\n1 Krenko, Mob Boss\n{LIBRARY}",
    ],
)
def test_an_unmarked_commander_is_reported(read_deck, text):
    deck = read_deck(text)
    assert (deck.needs_commander, deck.size, deck.commanders) == (True, 100, ())
    assert "Which card is the commander?" in deck.problem_messages[0]


@pytest.mark.parametrize(
    ("text", "main", "side", "has_doubt"),
    [
        ("36 Forest\n24 Island\n\n\n3 Duress", 60, 3, False),
        ("36 Forest\n\n24 Island\n\n3 Duress\n\n4 Naturalize\n1 Sol Ring", 60, 8, False),
        ("4 Duress\n44 Forest\n\n12 Island", 60, 0, False),
        ("23 Relentless Rats\n17 Swamp\n\n22 Forest", 40, 22, False),
        ("36 Forest\n24 Island\n4 Duress\n11 Swamp", 75, 0, True),
        ("20 Forest\n\n20 Island\n15 Swamp\n\n4 Duress", 59, 0, False),
    ],
)
def test_a_blank_line_starts_the_sideboard_only_where_the_numbers_agree(
    read_deck, text, main, side, has_doubt
):
    deck = read_deck(text)
    assert (deck.size, sum(count_by_name(deck.side).values())) == (main, side)
    assert any("Sideboard" in problem for problem in deck.problem_messages) == has_doubt


@pytest.mark.parametrize("sideboard", ["", "\n\nSideboard\n1 Lurrus of the Dream-Den"])
def test_a_companion_is_in_the_sideboard_once(read_deck, sideboard):
    deck = read_deck(f"Companion\n1 Lurrus of the Dream-Den\n\nDeck\n60 Swamp{sideboard}")
    assert (deck.size, count_by_name(deck.side)) == (60, {"Lurrus of the Dream-Den": 1})


def test_the_block_after_the_extra_deck_is_the_side_deck(read_deck):
    deck = read_deck(
        "37 Dark Magician\n\n3 Raigeki\n\n2 Accesscode Talker\n\n3 Effect Veiler\n1 Mirror Force"
    )
    assert (deck.size, count_by_name(deck.side)) == (40, {"Effect Veiler": 3, "Mirror Force": 1})


def test_a_name_overrides_a_wrong_number_and_distinct_prints_stay_separate(read_deck):
    deck = read_deck("2 Pidgey MEW 169\n1 Cinderace MEG 28\n1 Cinderace SSH 34")
    assert [(card.name, card.starts) for card in deck.main] == [
        ("Pidgey", Starts.IF_BASIC),
        ("Cinderace", Starts.ALWAYS),
        ("Cinderace", Starts.IF_BASIC),
    ]


def test_a_deck_saved_without_metadata_resolves_later_and_keeps_its_tags(catalog, empty_catalog):
    decklist = read_decklist(lists.YUGIOH["omega"], empty_catalog)
    before = resolve_deck(decklist, "", empty_catalog)
    assert (before.size, before.needs_extra_split) == (4, True)
    after = resolve_deck(set_tag(decklist, empty_catalog, "handtrap", [str(lists.ASH)]), "", catalog)
    assert (after.size, after.needs_extra_split, after.problem_messages) == (3, False, ())
    assert list_tagged(after, "handtrap") == list_tagged(after, "monster") == {"Ash Blossom & Joyous Spring"}


def test_the_game_is_unknown_until_the_catalog_identifies_it(catalog, empty_catalog):
    decklist = read_decklist("3 raigeki\n1 accesscode talker", empty_catalog)
    assert "Which game" in resolve_deck(decklist, "", empty_catalog).problem_messages[0]
    deck = resolve_deck(decklist, "", catalog)
    assert (deck.game, count_by_name(deck.main)) == ("yugioh", {"Raigeki": 3})


def test_one_known_card_among_unknown_cards_does_not_determine_the_game(read_deck):
    assert read_deck("4 Duress\n4 Elsa - Snow Queen\n4 Be Prepared").game is None


def test_spellings_are_merged_without_metadata(read_deck, empty_catalog):
    deck = read_deck("2 Fire/Ice\n1 fire (MH2) 290\n1 FIRE // ICE\n9 island", catalog=empty_catalog)
    assert (deck.game, count_by_name(deck.main)) == ("magic", {"Fire // Ice": 4, "Island": 9})


def test_headings_determine_only_their_own_tags_without_metadata(read_deck, empty_catalog):
    deck = read_deck(lists.POKEMON["live"], catalog=empty_catalog)
    assert deck.own_tags == {"pokemon", "trainer", "energy"}
    assert {card.name: (set(card.tags), card.type_known) for card in deck.main} == {
        "Ralts": ({"pokemon"}, False),
        "Pokégear 3.0": ({"trainer"}, False),
        "Psychic Energy": ({"energy"}, True),
    }
    assert read_deck(lists.YUGIOH["one line a copy"], catalog=empty_catalog).problem_messages == ()


def test_a_deck_called_lands_is_not_all_lands(read_deck, empty_catalog):
    assert list_tagged(read_deck("Lands\n4 Exploration\n3 Forest", catalog=empty_catalog), "land") == {
        "Forest"
    }


def test_an_exclusive_tag_replaces_the_built_in_one(read_deck):
    deck = read_deck("// Exclusive tag: land\n4 Llanowar Elves #land\n4 Bala Ged Recovery\n20 Forest")
    assert list_tagged(deck, "land") == {"Llanowar Elves"}
    assert not any(card.land_on_back for card in deck.main)


def test_a_tag_holds_for_the_copies_in_the_sideboard(read_deck):
    assert "discard" in read_deck("2 Duress #discard\nSideboard\n2 Duress").side[0].tags


@pytest.mark.parametrize(
    ("text", "has_metadata", "expected_kinds"),
    [
        ("3 New Card", True, [ProblemKind.UNKNOWN_GAME]),
        (f"1 Krenko, Mob Boss\n{LIBRARY}", True, [ProblemKind.MISSING_COMMANDER]),
        ("4 New Card\n56 Swamp", True, [ProblemKind.UNKNOWN_TYPES]),
        (lists.YUGIOH["omega"], False, [ProblemKind.MISSING_CATALOG, ProblemKind.UNKNOWN_EXTRA_DECK]),
        ("4 Duress\n2-3 Sol Ring\n54 Swamp", True, [ProblemKind.AMBIGUOUS_SPLIT, ProblemKind.PARSE_WARNING]),
    ],
)
def test_each_problem_has_its_kind(read_deck, catalog, empty_catalog, text, has_metadata, expected_kinds):
    deck = read_deck(text, catalog=catalog if has_metadata else empty_catalog)
    assert [problem.kind for problem in deck.problems] == expected_kinds
