"""Name folding keeps the marks that distinguish letters, in every lookup."""

import unicodedata
from fractions import Fraction
from math import comb

import pytest

from bot.calculations.dispatch import build_report
from bot.cards.spelling import build_name_key
from bot.decks.read import read_decklist
from bot.decks.resolve import resolve_deck
from bot.errors import UserError
from bot.models.request import Context, Request
from bot.normalization import normalize_name
from bot.query.words import build_key, split_words

DISTINCT_PAIRS = [
    ("バーン", "パーン"),
    ("ボール", "ホール"),
    ("ﾊﾞｰﾝ", "ﾊﾟｰﾝ"),
    ("ป่า", "ป้า"),
    ("กิน", "กัน"),
    ("мой", "мои"),
    ("їжак", "іжак"),
    ("мед", "мёд"),
    ("कुल", "कल"),
    ("दिन", "दान"),
    ("பல்", "பல"),
    ("한", "하"),
    ("سأل", "سال"),
]


@pytest.mark.parametrize(("first", "second"), DISTINCT_PAIRS)
def test_distinct_names_have_distinct_keys(first, second):
    for compute_key in (normalize_name, build_key, build_name_key):
        assert compute_key(first) != compute_key(second)
        assert compute_key(unicodedata.normalize("NFD", first)) == compute_key(first)
    assert build_key(first) == normalize_name(first) == normalize_name(normalize_name(first))
    assert len(split_words(first)) == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Pokégear", "POKEGEAR"),
        ("Lim-Dûl’s", "lim-dul's"),
        ("İstanbul Việt", "istanbul viet"),
        ("Δράκος", "ΔΡΑΚΟΣ"),
        ("ЙОД", "йод"),
        ("за\u0301мок", "замок"),
        ("ﾊﾞｰﾝ", "バーン"),
        ("שָׁלוֹם", "שלום"),
        ("Nidoran♀\ufe0f", "nido\u200bran♀"),
    ],
)
def test_equivalent_spellings_have_one_key(first, second):
    assert normalize_name(first) == normalize_name(second)


def compute_probability(catalog, text, want):
    deck = resolve_deck(read_decklist(text, catalog, "yugioh"), "Test", catalog)
    return build_report(Request("odds", deck="Test", want=want), Context(deck)).headline


@pytest.mark.parametrize(("first", "second"), DISTINCT_PAIRS)
def test_cards_and_tags_are_counted_separately(catalog, first, second):
    for name, copies in ((first, 3), (second, 9)):
        expected = 1 - Fraction(comb(40 - copies, 5), comb(40, 5))
        assert compute_probability(catalog, f"3 {first}\n9 {second}\n28 Filler", name) == expected
        assert (
            compute_probability(catalog, f"3 Aa #{first}\n9 Bb #{second}\n28 Filler", f"#{name}") == expected
        )
        for cards in (f"3 {first}, 9 {second}", f"3 aa #{first}, 9 bb #{second}"):
            request = Request("odds", game="yugioh", cards=cards, want=name)
            assert build_report(request, Context()).headline == expected


@pytest.mark.parametrize(("card", "want"), [("バーン", "ハーン"), ("ป่า", "ป้า"), ("दिन", "दान"), ("한", "하")])
def test_a_name_with_other_marks_does_not_match(catalog, card, want):
    with pytest.raises(UserError):
        compute_probability(catalog, f"3 {card}\n37 Filler", want)


def test_russian_yo_may_be_typed_as_ye_when_unambiguous(catalog):
    assert compute_probability(catalog, "3 Чёрный лотос\n37 Filler", "черный") == Fraction(667, 1976)
