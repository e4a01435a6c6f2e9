from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.calculations.compare.swap import apply_swap
from bot.cards.catalog import CardCatalog
from bot.decks.edit import to_decklist
from bot.decks.read import read_decklist
from bot.decks.resolve import resolve_deck
from bot.errors import UserError
from tests.calculations.tuning import DUEL, ELVES, RALTS
from tests.decks.lists import count_by_name


def compute_difference(deck, swap):
    before, after = count_by_name(deck.main), count_by_name(apply_swap(deck, swap).main)
    return {name: n for name in before | after if (n := after.get(name, 0) - before.get(name, 0))}


@pytest.mark.parametrize(
    "swap",
    [
        "-2 ash, +2 droll",
        "−2 Ash Blossom & Joyous Spring; +2x DROLL",
        "-2 ash +2 droll",
        "-2ash, +2droll",
        "-2ash +2xDroll",
        "- 2 ash,\n+ 2 droll,",
        '+2 “Droll & Lock Bird”, -2 "ash"',
        "-ash, -ash, +2 droll #handtrap",
    ],
)
def test_swap_spellings_are_equivalent(swap):
    assert compute_difference(DUEL, swap) == {"Ash Blossom & Joyous Spring": -2, "Droll & Lock Bird": 2}


def test_names_keep_their_commas_quotes_and_signs():
    for swap in '-1 Nibiru, the Primal Being, +1 Maxx "C"', '-1 "Nibiru, the Primal Being", +1 "Maxx "C""':
        assert compute_difference(DUEL, swap) == {"Nibiru, the Primal Being": -1, 'Maxx "C"': 1}
    assert compute_difference(ELVES, "-1 Fire // Ice +1 +2 Mace") == {"Fire // Ice": -1, "+2 Mace": 1}


def test_siding_keeps_tags_and_moves_removed_cards_to_the_side_deck():
    sided = apply_swap(DUEL, "-2 garnet, -1 mirror force, +2 droll, +1 raigeki")
    assert sided.main[-1].tags == {"monster", "handtrap"}
    assert "Gem-Knight Garnet" not in count_by_name(sided.main)
    assert count_by_name(sided.side) == {"Droll & Lock Bird": 1, "Gem-Knight Garnet": 2, "Mirror Force": 1}
    assert sided.questions == DUEL.questions


def test_a_swap_inside_the_main_deck_leaves_the_side_deck_alone():
    assert apply_swap(DUEL, "-1 garnet, +1 branded opening").side == DUEL.side


def test_a_new_card_has_only_the_tags_and_types_written():
    deck = apply_swap(RALTS, "+1 Mew ex #basic #pivot, +2 Boss's Orders")
    mew, boss = deck.main[-2:]
    assert (mew.name, mew.tags, mew.type_known) == ("Mew ex", {"basic", "pokemon", "pivot"}, True)
    assert (boss.name, boss.copies, boss.tags, boss.type_known) == ("Boss's Orders", 2, set(), False)
    assert deck.own_tags == {"pivot"}


def test_quotes_bring_in_a_new_card_whose_name_is_part_of_another():
    assert compute_difference(ELVES, '+1 "Fire"') == {"Fire": 1}


@pytest.mark.parametrize(
    ("swap", "cause"),
    [
        ("", "needs the cards"),
        ("2 ash", "going out or coming in"),
        ("-1 ash, 1 droll", "going out or coming in"),
        ("+2", "needs the name"),
        ("-4 ash", "only 3"),
        ("-1 droll", "side deck"),
        ("-1 veiler", "no card or tag"),
        ("+1 raigecki", "Did you mean Raigeki"),
        ("+1 ash, droll", "double quotes"),
        ("-1 handtrap", "Which “handtrap”"),
        ("+1 playable", "saved question"),
        ("+1 mirrorjade", "never drawn"),
        ("+1 ash #starter", "cannot retag"),
        ("-1 ash, +1 ash", "as it is"),
        ("+999 ash", "more than 1,000"),
    ],
)
def test_invalid_swap_names_the_cause(swap, cause):
    with pytest.raises(UserError, match=cause):
        apply_swap(DUEL, swap)


@given(st.lists(st.sampled_from([*'+-−,"#2 ', " ", "-1 ", "+1 ", "ash", "droll", " #trap", "new", "the "])))
def test_random_text_gives_a_deck_or_a_user_error(pieces):
    with suppress(UserError):
        assert all(card.copies > 0 and card.name for card in apply_swap(DUEL, "".join(pieces)).main)


def test_the_swapped_list_can_be_saved_and_read_again(tmp_path):
    catalog = CardCatalog(tmp_path)
    text = "4 Llanowar Elves #elf\n20 Forest\n\nSideboard\n3 Naturalize #answer"
    deck = resolve_deck(read_decklist(text, catalog, "magic"), "Elves", catalog)
    swapped = apply_swap(deck, "-2 llanowar, +2 naturalize, +1 Elvish Mystic #elf #creature")
    saved = resolve_deck(to_decklist(swapped), "Elves", catalog)
    assert [(card.name, card.copies, card.tags) for card in saved.main] == [
        ("Llanowar Elves", 2, {"elf"}),
        ("Forest", 20, {"land"}),
        ("Naturalize", 2, {"answer"}),
        ("Elvish Mystic", 1, {"elf", "creature"}),
    ]
    assert count_by_name(saved.side) == {"Naturalize": 1, "Llanowar Elves": 2}
