"""Error types, spans, and the corrections that are built from spans."""

import pickle
from dataclasses import replace

import pytest

from bot.calculations.dispatch import build_report
from bot.cli.error_format import format_error
from bot.decks.deck import Deck
from bot.errors import AmbiguousNameError, QuerySyntaxError, SavedQuestionError, UserError
from bot.models.request import Context, Request
from bot.ui.corrections import build_corrections
from bot.ui.errors import build_error_embed
from tests.query.decks import BRANDED, ODD, ODD_NAMES, make_card

ASH = "Ash Blossom & Joyous Spring"
DECK = replace(ODD, main=(*ODD.main, make_card("Filler", 10)))
NAME_OPTIONS = [
    ("odds", "want", "no {} by turn 2", {}),
    ("odds", "gone", "1 filler, 1 {}", {"want": "n", "drawn": 2}),
    ("odds", "keep", "exactly 1 {}", {"want": "n", "mulligans": 1}),
    ("opening", "hand", "1 {}, 6 filler", {"want": "n by turn 2"}),
    ("compare", "swap", "-1 {}, +1 filler", {"want": "{}"}),
    ("compare", "swap", "-1 filler +1 {}", {"want": "{}"}),
    ("tune", "vary", "n 1-2, {} 1-3", {"want": "n and {}"}),
    ("table", "rows", "{} 1-3", {"want": "{}"}),
    ("table", "columns", "{} 1,2", {"want": "{}", "rows": "turn 1-2"}),
]


def run_request(request, deck):
    return build_report(replace(request, deck=deck.name), Context(deck, brief=True))


def get_error(request, deck, error_type=UserError):
    """Return the error of `request` after a pickle round trip, as a worker process returns it."""
    with pytest.raises(error_type) as raised:
        run_request(request, deck)
    return pickle.loads(pickle.dumps(raised.value))


def get_corrections(request, deck):
    """Return the requests of the name candidates, which are offered when no whole question is."""
    return build_corrections(request, replace(get_error(request, deck, AmbiguousNameError), corrections=()))


@pytest.mark.parametrize(
    ("want", "error_type", "expected"),
    [
        ("starter and Ash Blosom", AmbiguousNameError, "Ash Blosom"),
        ("  starter   AND\tDrol  Lokc ", AmbiguousNameError, "Drol  Lokc"),
        ("ﬁller or Straße or ash", AmbiguousNameError, "Straße"),
        ("alu\u0301ber or Cafe\u0301 or ash", AmbiguousNameError, "Cafe\u0301"),
        ("a\u200bsh or Ｚｚﬁ?", AmbiguousNameError, "Ｚｚﬁ"),
        ("branded fusion or Branded", AmbiguousNameError, "Branded"),
        ("ash and 3-1 droll", QuerySyntaxError, "3-1"),
        ("ash and (droll) Brick", QuerySyntaxError, "Brick"),
        ("starter and ash + exactly 1 handtrap", QuerySyntaxError, "ash + exactly 1 handtrap"),
        ("ash and", QuerySyntaxError, ""),
    ],
)
def test_span_locates_the_text_as_typed(want, error_type, expected):
    span = get_error(Request("odds", want=want), BRANDED, error_type).span
    assert (span.option, want[span.start : span.end]) == ("want", expected)


@pytest.mark.parametrize(
    ("command", "option", "value", "expected"),
    [
        ("odds", "gone", "1 ash;  2 Zzz", "Zzz"),
        ("compare", "swap", "-1 ash, 2 droll", "2 droll"),
        ("compare", "swap", "-1 ash -1 Zzz #brick", "Zzz"),
        ("table", "rows", " Straße:  1-3", "Straße"),
        ("tune", "vary", "ash 1-3 Zzz 1,2", "Zzz"),
    ],
)
def test_span_locates_a_list_item(command, option, value, expected):
    span = get_error(Request(command, want="ash", **{option: value}), BRANDED).span
    assert (span.option, value[span.start : span.end]) == (option, expected)


def test_error_in_a_saved_question_locates_the_reference():
    deck = replace(BRANDED, questions={"outer": "ash and inner", "inner": "startr"})
    error = get_error(Request("odds", want="droll or Outer"), deck, SavedQuestionError)
    assert error.span.text == "Outer"
    assert error.message.count("In the saved question") == 1


@pytest.mark.parametrize(
    ("want", "label", "expected"),
    [
        ("Ash Blosom", ASH, "{}"),
        ("no ash blossom & joyus spring", ASH, "no {}"),
        ("no Ash Blosom and Joyous Spring and n", ASH, "no {} and n"),
        ("2 ash blosom & joyus spring", ASH, "2 {}"),
        ("no ash & joyus", ASH, "no {}"),
        ("n and joyus spring", ASH, "n and {}"),
        ("ash and ash blosom", ASH, "ash and {}"),
        ("ash blosom and ash", ASH, "{} and ash"),
        ('2 "Ash Blosom"?', ASH, "2 {}?"),
        ("light and darknes dragon", "Light and Darkness Dragon", "{}"),
        ("7 colord fish", "7 Colored Fish", "{}"),
        ("2 colord fish", "7 Colored Fish", "2 {}"),
        ("n or no mercey", "No Mercy", "n or {}"),
        ("not of this wrld", "Not of This World", "{}"),
        ("Boss's Ordrs (Ghetsis) or n", "Boss's Orders (Ghetsis)", "{} or n"),
        ("Maliss <P> White Rabit", "Maliss <P> White Rabbit", "{}"),
        ("Nibiru, the Primal Beng", "Nibiru, the Primal Being", "{}"),
    ],
)
def test_correction_replaces_the_whole_name(want, label, expected):
    assert get_corrections(Request("odds", want=want), ODD)[label].want == expected.format(f"[[{label}]]")


def test_corrected_question_has_the_intended_probability():
    request = get_corrections(Request("odds", want="no ash blossom & joyus spring"), BRANDED)[ASH]
    assert float(run_request(request, BRANDED).data["probability"]) == pytest.approx(
        35 * 34 * 33 / (40 * 39 * 38)
    )


def test_correction_keeps_an_adjacent_name_of_another_card():
    deck = Deck("D", "yugioh", (make_card(ASH, 3), make_card("Spring", 37)))
    assert (
        get_corrections(Request("odds", want="ash blosom and spring"), deck)[ASH].want
        == f"[[{ASH}]] and spring"
    )


def test_repeated_misspelling_is_corrected_one_occurrence_at_a_time():
    first = get_corrections(Request("odds", want="startr + startr"), BRANDED)["starter"]
    assert get_corrections(first, BRANDED)["starter"].want == "[[#starter]] + [[#starter]]"


@pytest.mark.parametrize(("command", "option", "template", "options"), NAME_OPTIONS)
@pytest.mark.parametrize(
    ("misspelling", "label"),
    [
        ("Ash Blossom & Joyus Spring", ASH),
        ("Nibiru, the Primal Beng", "Nibiru, the Primal Being"),
        ("Nibru, the Primal Being", "Nibiru, the Primal Being"),
        ("Colord Fish", "7 Colored Fish"),
        ("Jinso", "Jinzo #7"),
        ("Trunad3", "Hey, Trunade!"),
        ("Breding Device", '"A" Cell Breeding Device'),
    ],
)
def test_correction_resolves_in_every_option(command, option, template, options, misspelling, label):
    deck = replace(DECK, game="magic")
    options = {name: value.format(label) if name == "want" else value for name, value in options.items()}
    request = Request(command, **options, **{option: template.format(misspelling)})
    corrected = get_corrections(request, deck)[label]
    assert getattr(corrected, option) == template.format(f"[[{label}]]")
    renamed = replace(
        deck, main=tuple(replace(c, name="Target") if c.name == label else c for c in deck.main)
    )
    values = {
        name: value.replace(label, "Target")
        for name, value in corrected.to_dict().items()
        if name in ("want", option)
    }
    expected = run_request(replace(corrected, **values | {option: template.format("Target")}), renamed)
    assert str(run_request(corrected, deck).headline).replace(label, "Target") == str(expected.headline)


@pytest.mark.parametrize("name", ODD_NAMES)
def test_bound_name_is_one_item_of_a_list(name):
    request = Request("odds", want=f"[[{name}]]", gone=f"1 filler, [[{name}]]", drawn=1)
    assert float(run_request(request, DECK).data["probability"]) == pytest.approx(1 / 54)


def test_discord_and_terminal_show_the_span():
    error = get_error(Request("odds", want="ash or " * 9 + "Startr and droll"), BRANDED)
    excerpt = "…r ash or ash or ash or ash or »Startr« and droll"
    assert f"In --want: {excerpt}" in format_error(error).splitlines()
    field = build_error_embed(error, "odds").fields[0]
    assert (field.name, field.value) == ("In want", f"``{excerpt}``")


def test_span_of_a_whole_value_is_not_shown():
    error = get_error(Request("odds", want="Xyzzy"), BRANDED)
    assert (format_error(error), build_error_embed(error, "odds").fields) == (error.message, [])
