"""Lists as they come from chats, web pages and other languages."""

import pytest

from bot.errors import UserError
from tests.decks.lists import count_by_name

MAIN = {"Lightning Bolt": 4, "Sol Ring": 1, "Duress": 2, "Mountain": 53}


def format_main_deck(line):
    return "\n".join(line.format(count=count, name=name) for name, count in MAIN.items())


PLAIN = format_main_deck("{count} {name}")


@pytest.mark.parametrize(
    "text",
    [
        format_main_deck("{count}{name}"),
        format_main_deck("{count}x{name}").lower(),
        format_main_deck("**{count}x** {name}"),
        format_main_deck("* {count}x [[{name}]]"),
        format_main_deck("* {count}x [{name}](https://example.com/card)"),
        format_main_deck("{count}\t{name}\t$ 1.20"),
        format_main_deck("{count}\n{name}"),
        "Deck\n" + format_main_deck("{name}\nx{count}"),
        f"{PLAIN} (edited)",
        "4 Lightning Bolt\n[[Sol Ring]]\n2 Duress\n53 Mountain",
        "Lightning Bolt x4, Sol Ring x1\nDuress x2, Mountain x53",
        "4 Lightning Bolt | 1 Sol Ring\n2 Duress | 53 Mountain",
        "4 Lightning Bolt 1 Sol Ring\n2 Duress\n53 Mountain",
    ],
)
def test_equivalent_notations_give_the_same_cards(read_deck, text):
    deck = read_deck(text)
    assert (count_by_name(deck.main), deck.problem_messages) == (MAIN, ())


@pytest.mark.parametrize(
    "heading", ["2 Sideboard", "// 2 Sideboard", "-----", "🔄 Side Deck 🔄", "Резерв", "サイドボード"]
)
def test_sideboard_heading_variants(read_deck, empty_catalog, heading):
    deck = read_deck(f"{PLAIN}\n{heading}\n2 Swamp", catalog=empty_catalog)
    assert (deck.size, count_by_name(deck.side), deck.unread) == (60, {"Swamp": 2}, ())


def test_a_label_before_several_cards_is_their_tag(read_deck):
    deck = read_deck("handtraps: 3 ash 3 veiler 2 droll\nstarters: 3 branded fusion 1 aluber")
    assert count_by_name(deck.main) == {"ash": 3, "veiler": 3, "droll": 2, "branded fusion": 3, "aluber": 1}
    assert [set(card.tags) for card in deck.main] == [{"handtraps"}] * 3 + [{"starters"}] * 2


def test_several_unknown_names_between_counted_cards_are_single_copies(read_deck):
    deck = read_deck("3 Raigeki\nNew Knight\nNew Squire\n2 Mirror Force\nEngine\n1 Pot of Greed")
    assert (deck.size, deck.unread) == (8, ("Not read as a card: “Engine”",))


def test_a_number_inside_a_name_starts_no_card(read_deck):
    assert count_by_name(read_deck("3 Moon 4 Infantry\n2 Scout").main) == {"Moon 4 Infantry": 3, "Scout": 2}


def test_the_end_of_a_card_number_is_no_count(read_deck):
    assert count_by_name(read_deck("ST1-03\nST1-03\nST1-04").main) == {"ST1-03": 2, "ST1-04": 1}


def test_artworks_of_a_numbered_card_are_one_card(read_deck):
    assert count_by_name(read_deck("2xOP01-016\n2xOP01-016_p1").main) == {"OP01-016": 4}


@pytest.mark.parametrize(
    "text",
    [
        "Card Name,Quantity,Sideboarded\nMountain,60,No\nDuress,2,Yes",
        "Board,Qty,Name\nmain,60,Mountain\nacquire,2,Duress",
    ],
)
def test_a_spreadsheets_other_boards_are_not_shuffled(read_deck, text):
    assert count_by_name(read_deck(text).main) == {"Mountain": 60}


def test_tournament_site_suffixes_are_removed(read_deck):
    deck = read_deck("4 Ralts SVI-84 : G\n2 Ultra Ball 30C 12\n1 Artazon - ACESPEC\n3 Fire Energy - Basic")
    assert count_by_name(deck.main) == {"Ralts": 4, "Ultra Ball": 2, "Artazon": 1, "Fire Energy": 3}


@pytest.mark.parametrize(
    ("text", "game"),
    [
        ("4 Otter - Brave Swimmer\n4 Owl - Night Reader\n4 A Song\n2 A Lantern", "lorcana"),
        ("3 Pilot - Ace\n3 Droid - Helper\n3 A Ship", None),
        ("Skill: Lucky Draw\n3 Raigeki\n17 Dark Magician", "speed-duel"),
        ("### Колода\n# Класс: Маг\n# 2x (1) Искра", "hearthstone"),
    ],
)
def test_games_without_a_catalog_are_detected_by_notation(read_deck, text, game):
    deck = read_deck(text)
    assert (deck.game, deck.unread) == (game, ())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"Deck\n{PLAIN}\nSideboard\n2 Swamp\n\n" * 2, "more than one decklist"),
        ("Burn\n" + format_main_deck("{count}\n{name}"), "which card each belongs to"),
    ],
)
def test_an_ambiguous_list_is_rejected(read_deck, text, cause):
    with pytest.raises(UserError, match=cause):
        read_deck(text)
