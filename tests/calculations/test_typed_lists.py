"""Hands without commas, and swaps pasted from `/tune`."""

import random
import re

import pytest

from bot.cli.demo_server import SAMPLES, read_sample
from bot.decks.read import read_decklist
from bot.decks.resolve import resolve_deck
from bot.errors import UserError
from tests.calculations.helpers import get_probability, run_command


def load_deck(text, catalog):
    return resolve_deck(read_decklist(text, catalog), "Deck", catalog)


def compute_keep_probability(deck, hand, **options):
    return run_command("opening", deck, hand=hand, want="3 lands by turn 3", **options).data["keep"]


@pytest.mark.parametrize("hand", ["2 lands, 5 spells", "2 lands 5 spells", "2 lands and 5 nonlands"])
def test_spells_are_the_cards_that_are_not_lands(catalog, hand):
    expected = compute_keep_probability(None, "2 land, 5 other", lands=22)
    assert compute_keep_probability(None, hand, lands=22) == expected
    assert compute_keep_probability(load_deck(read_sample("Elves"), catalog), hand) == expected


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("forest forest mystic", "2 forest, 1 mystic"),
        ("forest forest", "2 forest"),
        ("2 forest llanowar elves 3 other", "2 forest, 1 llanowar elves, 3 other"),
        ("2 elvish mystic forest", "2 elvish mystic, 1 forest"),
    ],
)
@pytest.mark.parametrize("facts", ["catalog", "real_facts"])
def test_gone_needs_no_commas(request, facts, typed, expected):
    deck = load_deck(read_sample("Elves"), request.getfixturevalue(facts))
    actual, reference = (get_probability(deck, want="land and dork", gone=text) for text in (typed, expected))
    assert actual == reference


@pytest.mark.parametrize(
    ("hand", "expected"), [("2 lands 5 spels", "spels"), ("2 forest mistic 4 other", "mistic")]
)
def test_an_unknown_name_without_commas_has_its_own_span(catalog, hand, expected):
    with pytest.raises(UserError) as caught:
        compute_keep_probability(load_deck(read_sample("Elves"), catalog), hand)
    assert caught.value.span.text == expected


def check_printed_swaps(deck, **options):
    """Assert that `/compare` reproduces each swap that `/tune` prints, and return their count."""
    report = run_command("tune", deck, **options)
    rows = (row for section in report.all_sections for row in section.rows if row.label.startswith("−1 "))
    changes = {row.label: row.values[-1].change for row in rows}
    if match := re.search("−1 .*", str(report.headline)):
        changes[match[0]] = report.data["swaps"][0]["probability"] - report.data["probability"]
    for swap, expected in changes.items():
        data = run_command("compare", deck, swap=swap, **options).data
        assert data["after"] - data["before"] == expected, (swap, options)
    return len(changes)


def check_random_questions(deck, generator, question_count):
    names = [f"[[{card.name}]]" for card in deck.main] + [f"#{tag}" for tag in sorted(deck.own_tags)]
    template = "{} and ({} or {})"
    return sum(
        check_printed_swaps(deck, effects=False, want=template.format(*generator.sample(names, 3)))
        for _ in range(question_count)
    )


@pytest.mark.parametrize(
    "options",
    [
        {"game": "yugioh", "cards": "12 starter, 9 handtrap", "want": "starter and handtrap"},
        {"game": "yugioh", "cards": "12 starter, 28 engine", "want": "2 starter"},
        {"game": "yugioh", "cards": "3 ash #ht, 3 imperm #ht, 5 brick", "want": "ht and no brick"},
        {"game": "yugioh", "copies": 3},
        {
            "game": "magic",
            "cards": "8 island #land, 24 land, 6 1 drop",
            "want": "island and 3 lands and 1 drop",
        },
        {"game": "pokemon", "cards": "4 ralts #basic, 4 candy", "basics": 9, "want": "ralts and candy"},
    ],
)
def test_printed_swaps_of_typed_groups_can_be_compared(options):
    assert check_printed_swaps(None, **options)


@pytest.mark.parametrize("name", SAMPLES)
def test_printed_swaps_of_sample_decks_can_be_compared(catalog, name):
    assert check_random_questions(load_deck(read_sample(name), catalog), random.Random(name), 3)


def test_printed_swaps_of_real_decks_can_be_compared(shared, real_facts):
    generator, swap_count = random.Random(13), 0
    paths = [path for path in sorted((shared / "decklists").rglob("*")) if path.is_file()]
    for path in generator.sample(paths, min(len(paths), 40)):
        try:
            deck = load_deck(path.read_bytes(), real_facts)
        except UserError:
            continue
        if not deck.problems and deck.size >= 20 and len(deck.main) > 2:
            swap_count += check_random_questions(deck, generator, 1)
    assert swap_count > 50


@pytest.mark.parametrize(
    ("swap", "expected"),
    [
        ("-3 veiler", ["The deck goes from 40 to 37 cards, and Yu-Gi-Oh! needs 40."]),
        ("+1 taia", ["The deck goes from 40 to 41 cards."]),
        ("-1 other, +1 taia", []),
    ],
)
def test_a_swap_that_changes_the_size_has_a_note(catalog, swap, expected):
    notes = run_command("compare", load_deck(read_sample("Swordsoul"), catalog), swap=swap).notes
    assert [note for note in notes if note.startswith("The deck goes")] == expected


def test_other_in_quotes_is_a_new_card(catalog):
    report = run_command("compare", load_deck(read_sample("Swordsoul"), catalog), swap='+1 "other"')
    assert any(note.startswith("other is new to the list") for note in report.notes)
