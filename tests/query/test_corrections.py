import pytest

from bot.cli.demo_cards import DemoCatalog
from bot.cli.demo_server import read_sample
from bot.decks.read import read_decklist
from bot.decks.resolve import resolve_deck
from bot.errors import UserError
from tests.calculations.helpers import run_odds

CARDS = "12 starter, 3 ash #handtrap, 3 imperm #handtrap, 2 called by the grave"


def list_corrections(want, **options):
    with pytest.raises(UserError) as caught:
        run_odds(**{"game": "yugioh", "cards": CARDS, "want": want, **options})
    return [correction.value for correction in caught.value.corrections]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("startr and ash", "starter and ash"),
        ("starter adn ash", "starter and ash"),
        ("starter by trun 2", "starter by turn 2"),
        ("2 diferent handtraps", "2 different handtraps"),
        ("exactyl 1 starter", "exactly 1 starter"),
        ("satrter and 2 hnadtraps by trun 2", "starter and 2 handtraps by turn 2"),
        ("2 juicy starters", "2 starters"),
        ("no juicy starter", "no starter"),
        ("(starter or ash", "(starter or ash)"),
        ("starter and", "starter"),
        ("starter and caled by the grave", "starter and called by the grave"),
    ],
)
def test_the_first_correction_is_the_intended_question_and_all_parse(typed, expected):
    corrections = list_corrections(typed)
    assert corrections[0] == expected
    for want in corrections:
        assert 0 < run_odds(game="yugioh", cards=CARDS, want=want).data["probability"] < 1


@pytest.mark.parametrize("typed", ["xyzzy", "starter and xyzzy", "qq ww " * 150])
def test_an_unknown_card_has_no_correction(typed):
    assert list_corrections(typed) == []


def test_a_keep_rule_is_corrected():
    options = {"game": "magic", "cards": "24 land", "keep": "2-5 lnads", "mulligans": 1}
    assert list_corrections("3 lands", **options)[0] == "2-5 lands"


@pytest.mark.parametrize("typed", ["nevr a starter", "witout starter", "excpet starter"])
def test_a_misspelled_negation_is_never_deleted(typed):
    assert not {"starter", "a starter"} & set(list_corrections(typed))


@pytest.mark.parametrize(
    ("name", "typed", "expected"),
    [("Elves", "elf durid", "elf druid"), ("Swordsoul", "level 4 wrym", "level 4 wyrm")],
)
def test_a_misspelled_attribute_is_corrected(tmp_path, name, typed, expected):
    catalog = DemoCatalog(tmp_path / "cards", tmp_path / "samples")
    deck = resolve_deck(read_decklist(read_sample(name), catalog), name, catalog)
    assert list_corrections(typed, deck=deck, cards=None, game=None)[0] == expected
