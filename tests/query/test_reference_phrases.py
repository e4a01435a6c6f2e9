"""The reference phrases, on real decklists."""

import json
from fractions import Fraction
from functools import cache

from bot.decks import edit
from bot.decks.read import read_decklist
from bot.decks.resolve import resolve_deck
from bot.query.symbols import SymbolTable
from tests.calculations.helpers import run_odds


@cache
def load_deck(path, catalog, tags=()):
    decklist = read_decklist(path.read_bytes(), catalog)
    deck = resolve_deck(decklist, "Deck", catalog)
    symbols = SymbolTable(deck.main, deck)
    for tag, names in tags:
        labels = [f'"{name}"' for name in names.split(", ")]
        decklist = edit.set_tag(decklist, catalog, tag, [symbols.find_symbol(each).label for each in labels])
    return resolve_deck(decklist, "Deck", catalog)


def test_every_reference_phrase_has_its_meaning(shared, real_facts):
    for case in json.loads((shared / "reference" / "phrases.json").read_text()):
        deck = load_deck(shared / "decklists" / case["file"], real_facts, tuple(case.get("tags", {}).items()))
        data = run_odds(deck, want=case["typed"], effects=False).data
        figures = [reading["probability"] for reading in data.get("readings", [data])]
        # The reference counts hand traps in six cards going second, which is the report's second figure.
        six_card_figure = data.get("handtraps_by_turn")
        assert Fraction(case["draws_only"]) in (*figures, six_card_figure), case["typed"]
        # `1 drop` has a second reading, creatures only, which the reference does not list.
        if "1 drop" in case["typed"]:
            assert Fraction(case["draws_only"]) == data["probability"], case["typed"]
        else:
            assert (len(figures) > 1) == case.get("two_readings", False), case["typed"]
