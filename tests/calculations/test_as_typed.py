"""Spelling variants of an option give the probability of the canonical form, or a UserError."""

import pytest

from bot.calculations.dispatch import build_report, needs_last_deck
from bot.decks.deck import Deck
from bot.errors import UserError
from bot.models.request import COMMANDS, Context, Request
from tests.calculations.helpers import get_probability, run_odds, run_table
from tests.query.decks import BRANDED, make_card


@pytest.mark.parametrize(
    "cards",
    [
        "3 ash #handtraps, 3 droll #handtrap",
        "3 ash #hand-trap, 3 droll #Handtrap",
        "3 ash #hand trap, 3 droll #hand traps",
        "3 ash # handtrap, 3 droll #handtrap",
        "3 ash #fire, #handtrap, 3 #handtrap droll",
        "3 handtrap, 3 droll #handtraps",
        '3 "ash #fire" #handtrap, 3 Jinzo #7 #handtrap',
    ],
)
def test_spellings_of_a_tag_are_one_tag(cards):
    assert get_probability(game="yugioh", cards=cards, want="handtrap") == get_probability(
        game="yugioh", copies=6
    )


@pytest.mark.parametrize(
    ("cards", "message"),
    [
        ("3 ash #handtrap fire, 3 droll #handtrap", "looks like two tags"),
        ("3 ash #handtrap 3 droll #handtrap", "looks like two groups"),
        ("3 ash #, 3 droll #handtrap", "no tag after it"),
    ],
)
def test_tag_without_a_separator_is_refused(cards, message):
    with pytest.raises(UserError, match=message):
        run_odds(game="yugioh", cards=cards, want="handtrap")


def test_basic_pokemon_are_the_basics():
    typed = get_probability(game="pokemon", cards="9 Basic Pokémon", want="2 basic pokemon")
    assert typed == get_probability(game="pokemon", basics=9, want="2 basics")


def test_different_basics_can_be_counted_when_all_are_named():
    deck = {"game": "pokemon", "cards": "2 mew #basic, 2 oddish #basic"}
    assert get_probability(**deck, basics=4, want="2 different basics") == get_probability(
        **deck, basics=4, want="mew + oddish"
    )
    with pytest.raises(UserError, match="do not know the names"):
        run_odds(**deck, basics=5, want="2 different basics")


@pytest.mark.parametrize(("text", "equivalent"), [("1 or 2", "1-2"), ("1 + 1", "2"), ("1 or 2+", "1")])
def test_bare_counts(text, equivalent):
    assert get_probability(game="yugioh", copies=3, want=text) == get_probability(
        game="yugioh", copies=3, want=equivalent
    )


def test_a_spelled_number_names_no_card():
    assert not needs_last_deck(Request("table", rows="copies 1-3", want="exactly two"))


def test_name_similar_to_a_draw_spell_adds_a_note():
    report = run_odds(game="yugioh", cards="12 starter, 3 extrav, 2 upstart", want="starter", effects=True)
    assert [note for note in report.notes if "draw spell" in note] == [
        "“extrav” is a draw spell only if you call it extravagance."
    ]


@pytest.mark.parametrize(("command", "options"), [("tune", {}), ("compare", {"swap": "+1 starter"})])
def test_effects_needs_a_draw_spell_in_every_command(command, options):
    with pytest.raises(UserError, match="effects needs a draw spell"):
        build_report(Request(command, game="yugioh", cards="9 starter", effects=True, **options), Context())


def test_effects_applies_to_a_spell_that_a_swap_brings_in():
    options = {"game": "yugioh", "want": "starter", "effects": True}
    report = build_report(Request("compare", cards="9 starter", swap="+3 upstart", **options), Context())
    assert report.data["after"] == get_probability(cards="9 starter, 3 upstart", **options)


def test_option_without_effect_adds_a_note():
    assert "going changes nothing" in run_odds(game="yugioh", copies=3, drawn=6, going="second").notes[0]
    assert not run_odds(game="hearthstone", copies=2, drawn=6, going="second").notes
    assert "in place of the 3" in run_table(game="yugioh", copies=3, rows="copies 1-5").notes[0]


def test_a_size_axis_changes_the_typed_rest_of_the_deck():
    options = {"game": "yugioh", "want": "starter", "rows": "size 38-42"}
    listed = run_table(cards="12 starter, 28 other", **options)
    assert listed.data["cells"] == run_table(cards="12 starter", **options).data["cells"]


def test_a_tag_called_copy_is_not_the_copies_axis():
    deck = Deck(
        "Clones",
        "magic",
        (make_card("Clone", 4, "copy"), make_card("Island", 24, "land"), make_card("Opt", 32)),
    )
    cells = run_table(deck, want="copy and land", rows="copy 3-4").data["cells"]
    assert cells[0] < cells[1] == [get_probability(deck, want="copy and land")]


def test_a_table_of_another_game_does_not_need_the_last_deck():
    request = Request("table", game="magic", rows="lands 20-26")
    assert (
        build_report(request, Context(BRANDED, last_deck=True)).data == build_report(request, Context()).data
    )


def test_a_listed_land_is_not_a_spell_with_a_land_on_its_back():
    cleric = make_card("Cleric // Basilica", 4, "creature", "land", land_on_back=True)
    deck = Deck(
        "White", "magic", (cleric, make_card("Plains", 20, "land"), make_card("Knight", 36, "creature"))
    )
    want = "2 lands and 4 creatures"
    assert get_probability(deck, want=want, gone="3 lands") == get_probability(
        deck, want=want, gone="3 plains"
    )


def test_option_description_can_be_overridden_per_command():
    assert "taken already" in COMMANDS["draw"].options["mulligans"].description
    assert "will take" in COMMANDS["odds"].options["mulligans"].description


def test_unparsed_decklist_line_adds_a_note():
    deck = Deck(
        "Burn",
        "magic",
        (make_card("Bolt", 20), make_card("Mountain", 40)),
        unread=("Not read: “four shock”",),
    )
    assert any("four shock" in note for note in run_odds(deck, want="bolt").notes)


@pytest.mark.parametrize("cards", ["3ash, 12xyz", "3xAsh, 12×xyz"])
def test_count_needs_no_space_before_its_name(cards):
    expected = get_probability(game="yugioh", cards="3 ash, 12 xyz", gone="1 ash", want="ash and xyz")
    assert get_probability(game="yugioh", cards=cards, gone="1ash", want="ash and xyz") == expected


@pytest.mark.parametrize(("cards", "message"), [("3ash 12starter", "two groups"), ("7th card", "number")])
def test_ambiguous_attached_count_is_refused(cards, message):
    with pytest.raises(UserError, match=message):
        run_odds(game="yugioh", cards=cards)
