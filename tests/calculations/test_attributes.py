"""Attributes in the options of the commands, in saved questions and over typed card names."""

from dataclasses import replace
from fractions import Fraction
from math import comb

import pytest

from bot.calculations.dispatch import build_report
from bot.calculations.typed_facts import add_typed_facts
from bot.cards.catalog import CardCatalog
from bot.cards.index import Family, IndexEntry, write_index
from bot.cards.metadata import CardMetadata
from bot.cards.spelling import build_name_key
from bot.errors import UserError
from bot.models.request import Context, Request
from bot.query.binding import QuestionBinder, bind_questions
from tests.calculations.helpers import get_probability, run_command, run_odds
from tests.query.attribute_decks import CINDER, DUEL, TEMPO, make_magic_card


def compute_at_least_one(copies, size, drawn):
    return 1 - Fraction(comb(size - copies, drawn), comb(size, drawn))


@pytest.fixture
def run_with_facts(tmp_path):
    cards = (*TEMPO.main, make_magic_card("Swamp", 0, "Basic Land — Swamp"))
    entries = [
        IndexEntry(CardMetadata(card.name, card.tags, details=card.details), [(build_name_key(card.name), 0)])
        for card in cards
    ]
    write_index(Family.MAGIC.get_index_path(tmp_path), entries)

    def run_request(command, deck=None, **options):
        request = Request(command, deck=deck and deck.name, **options)
        return build_report(request, add_typed_facts(request, Context(deck), CardCatalog(tmp_path)))

    return run_request


def test_reading_has_the_count_and_details_have_the_cards():
    report = run_odds(TEMPO, want="blue source")
    assert report.headline == compute_at_least_one(15, 60, 7)
    assert "blue source (15)" in report.reading
    assert report.details[0].notes == ("8 Island; 4 Misty Grove; 3 Ferry Crossing",)


@pytest.mark.parametrize(
    ("deck", "want", "copies", "drawn"),
    [(TEMPO, "blue", 34, 7), (TEMPO, "island", 12, 7), (DUEL, "a dragon", 1, 5)],
)
def test_first_button_gives_the_other_reading(deck, want, copies, drawn):
    request = run_odds(deck, want=want).next_questions[0].request
    assert get_probability(deck, want=request.want) == compute_at_least_one(copies, deck.size, drawn)


def test_untagged_hand_traps_count_in_the_opening_hand_and_lead_the_opening_report():
    expected = compute_at_least_one(3, 40, 5)
    assert get_probability(DUEL, want="handtrap", going="second") == expected
    untagged = replace(
        DUEL,
        main=tuple(replace(card, tags=card.tags - {"engine"}) for card in DUEL.main),
        own_tags=frozenset(),
    )
    assert run_command("opening", untagged).headline == expected
    assert list(run_command("opening", DUEL).data["figures"]["plain"])[:3] == [
        "engine",
        "handtrap",
        "monster",
    ]


def test_prints_of_one_name_are_counted_separately():
    report = run_odds(CINDER, want="hp under 80")
    assert "(8)" in report.reading
    assert report.headline == compute_at_least_one(8, 60, 7) / compute_at_least_one(9, 60, 7)
    swapped = run_command("compare", CINDER, swap="-1 puddlefin, +1 red ball", want="hp under 80")
    assert "(8→7)" in swapped.reading


def test_attributes_work_in_gone_keep_and_axes():
    assert get_probability(TEMPO, want="fetch", gone="1 drop, 2 2 drops", drawn=1) == Fraction(3, 57)
    by_attribute, by_name = (
        get_probability(TEMPO, want="fetch", keep=keep, mulligans=1) for keep in ("dork", "moss tender")
    )
    assert by_attribute == by_name
    table_request = run_odds(TEMPO, want="mv 1").next_questions[-1].request
    by_attribute, by_name = (
        run_command("table", TEMPO, want="mv 1", rows=rows).sections[0].rows
        for rows in (table_request.rows, "moss 3-5")
    )
    assert by_attribute == by_name


def test_stored_question_keeps_a_part_of_a_name_and_a_new_one_binds_the_attribute():
    new_text = QuestionBinder(DUEL, is_stored=False).bind_ambiguous_names("dragon")
    deck = replace(DUEL, questions={"old": "dragon", "new": new_text})
    assert bind_questions(deck) == {"old": "[[Dragon Valley]]", "new": "[[#dragon]]"}
    figures = run_command("opening", deck).data["figures"]["plain"]
    for name, copies in (("old", 1), ("new", 2)):
        assert (
            get_probability(deck, want=name) == figures[name]["first"] == compute_at_least_one(copies, 40, 5)
        )


def test_complement_of_a_typed_group_includes_the_rest_of_the_deck():
    expected = compute_at_least_one(28, 40, 5)
    assert get_probability(game="yugioh", cards="12 starter", want="non starter") == expected


def test_typed_cards_have_their_facts_and_imply_their_game(run_with_facts):
    for want, copies in (("land", 20), ("spell", 40), ("mv 2", 4), ("blue", 20)):
        report = run_with_facts("odds", cards="4 mana siphon, 20 Island", want=want)
        assert report.headline == compute_at_least_one(copies, 60, 7)


def test_typed_group_that_is_no_card_is_named(run_with_facts):
    options = {"game": "magic", "cards": "4 Islnad, 16 Forest"}
    assert "Islnad" in run_with_facts("odds", want="land", **options).notes[0]
    with pytest.raises(UserError, match="details of Islnad"):
        run_with_facts("odds", want="mv 2", **options)


def test_card_that_a_swap_adds_has_its_facts(run_with_facts):
    report = run_with_facts("compare", TEMPO, swap="-2 long study, +2 swamp", want="black source")
    assert "black source (0→2)" in report.reading


def test_real_cards_in_hand_count_as_their_type(run_with_facts):
    options = {"game": "magic", "lands": 24, "want": "3 lands by turn 3"}
    by_name, by_type = (
        run_with_facts("opening", hand=hand, **options).data["keep"]
        for hand in ("Island, Swamp, 5 Long Study", "2 lands, 5 spells")
    )
    assert by_name == by_type == run_with_facts("opening", hand="2 land, 5 other", **options).data["keep"]
