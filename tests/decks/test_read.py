import random

import pytest

from bot import limits
from bot.calculations.deck_report import build_deck_report
from bot.decks.decklist import Decklist
from bot.decks.read import read_decklist
from bot.errors import UserError
from tests.decks import lists
from tests.decks.mutation import mutate_sample
from tests.decks.variations import LOSSLESS, LOSSY, list_warnings, summarize_cards


@pytest.mark.parametrize("name", lists.SAMPLES)
def test_lossless_variations_give_the_same_deck(read_deck, name):
    expected = summarize_cards(read_deck(lists.SAMPLES[name]))
    for variation, transform in LOSSLESS.items():
        assert summarize_cards(read_deck(transform(lists.SAMPLES[name]))) == expected, variation


@pytest.mark.parametrize("name", lists.SAMPLES)
def test_lossy_variations_give_the_same_deck_or_a_warning(read_deck, name):
    original = read_deck(lists.SAMPLES[name])
    for variation, transform in LOSSY.items():
        try:
            deck = read_deck(transform(lists.SAMPLES[name]))
        except UserError:
            continue
        assert summarize_cards(deck) == summarize_cards(original) or list_warnings(deck) - list_warnings(
            original
        ), variation


@pytest.mark.parametrize("name", ["ydk", "times last", "arena", "mtgo", "forge", "xmage", "live", "ptcgo"])
def test_newlines_replaced_by_spaces_are_restored(read_deck, name):
    assert summarize_cards(read_deck(lists.SAMPLES[name].replace("\n", " "))) == summarize_cards(
        read_deck(lists.SAMPLES[name])
    )


def test_windows_1252(read_deck):
    assert read_deck(lists.POKEMON["live"].encode("cp1252")) == read_deck(lists.POKEMON["live"])


@pytest.mark.parametrize(
    ("data", "expected_message"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(99), "picture"),
        (b"\xff\xd8\xff\xe0" + bytes(limits.FILE_BYTES), "picture"),
        (b"%PDF-1.7", "PDF"),
        (bytes(range(256)), "not plain text"),
        ("https://www.moxfield.com/decks/abc", "On Moxfield, use Export"),
        ("look: ygoprodeck.com/deck/123", "YDKe"),
        ("https://example.org/deck", "does not open links"),
        ("<!DOCTYPE html><html></html>", "web page"),
        ('{"deck": [1, 2]}', "JSON"),
        ("AAECAf0EBPLEBaj1BaXzBbqnBg2ZnQbFugU=", "Hearthstone"),
        ("hello there\nhow are you", "No cards"),
        ("Raigeki Mirror Force Effect Veiler", "one line"),
        ("2 Harpie Lady 1 3 Raigeki 2 Mirror Force", "two ways"),
        ("Sideboard\n2 Duress", "no main deck"),
        (lists.YUGIOH["ydke"][:-15], "cut short"),
        (lists.MAGIC["dek"][:-7], "cut short"),
        ('<!DOCTYPE d [<!ENTITY a "b">]><Deck><Cards Name="&a;"/></Deck>', "entities"),
        (lists.compress_raw(bytes([1, 0]) + bytes(10**7)), "No cards"),
        ("1001 Mountain", "1,000"),
        ("4 Duress\n" * 30_000, "256 KB"),
        ("a\n" * 20_000, "lines"),
        ("4 Duress\n" + "This is a sentence.\n" * 4 + "// x: y\n" * 200, "does not look like"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_invalid_input_is_rejected_with_the_cause(catalog, data, expected_message):
    with pytest.raises(UserError, match=expected_message):
        read_decklist(data, catalog)


def test_a_game_that_contradicts_the_format_is_refused(catalog):
    with pytest.raises(UserError, match="yugioh list"):
        read_decklist(lists.YUGIOH["ydke"], catalog, "magic")
    assert read_decklist(lists.YUGIOH["ydke"], catalog, "speed-duel").game == "speed-duel"


def test_mutated_lists_give_a_deck_or_a_user_error(read_deck, catalog):
    rng, deck_count = random.Random(1), 0
    for _ in range(600):
        data = mutate_sample(rng, list(lists.SAMPLES.values()))
        try:
            decklist = read_decklist(data, catalog)
        except UserError:
            continue
        deck_count += 1
        assert Decklist.from_json(decklist.to_json().encode().decode()) == decklist
        deck = read_deck(data)
        assert sum(build_deck_report(deck).data["main"].values()) == deck.size <= limits.DECK_CARDS
    assert deck_count > 200
