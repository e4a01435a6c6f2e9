"""Decks and shorthands for the tests of compare, tune and swaps."""

from dataclasses import replace

from bot.decks.deck import Card, Deck
from tests.calculations.helpers import run_odds


def make_card(name, copies, tags="", **catalog):
    return Card(name, copies, frozenset(tags.split()), **catalog)


DUEL = Deck(
    "Duel",
    "yugioh",
    main=(
        make_card("Aluber the Jester of Despia", 3, "monster starter"),
        make_card("Branded Opening", 2, "spell starter"),
        make_card("Ash Blossom & Joyous Spring", 3, "monster handtrap"),
        make_card('Maxx "C"', 1, "monster handtrap"),
        make_card("Nibiru, the Primal Being", 1, "monster handtrap"),
        make_card("Gem-Knight Garnet", 2, "monster brick"),
        make_card("Upstart Goblin", 1, "spell"),
        make_card("Mirror Force", 3, "trap"),
        make_card("Raigeki", 2, "spell"),
    ),
    side=(make_card("Droll & Lock Bird", 3, "monster handtrap"), make_card("Raigeki", 1, "spell")),
    extra=(make_card("Mirrorjade the Iceblade Dragon", 1, "monster"),),
    own_tags=frozenset({"starter", "handtrap", "brick"}),
    questions={"playable": "starter and no brick", "safe": "2 different handtraps"},
)
ELVES = Deck(
    "Elves",
    "magic",
    main=(
        make_card("Forest", 8, "land", any_number=True),
        make_card("Karplusan Forest", 2, "land"),
        make_card("Llanowar Elves", 4, "creature elf"),
        make_card("Elvish Mystic", 2, "creature elf"),
        make_card("+2 Mace", 2, "artifact"),
        make_card("Fire // Ice", 3, "instant"),
    ),
    own_tags=frozenset({"elf"}),
)
RALTS = Deck(
    "Ralts",
    "pokemon",
    main=(
        make_card("Ralts", 3, "pokemon basic"),
        make_card("Munkidori", 1, "pokemon basic"),
        make_card("Rare Candy", 4, "trainer item"),
        make_card("Iono", 2, "trainer supporter"),
        make_card("Psychic Energy", 12, "energy", any_number=True),
    ),
)


def adjust_copies(deck, *changes):
    """Return `deck` after each (name, change), with the cards that reach no copies still listed."""
    copies = dict(changes)
    return replace(deck, main=tuple(replace(c, copies=c.copies + copies.get(c.name, 0)) for c in deck.main))


def get_played_probability(deck=None, **options):
    """Return the figure of `/odds` with cards played where it has one, as compare and tune play them."""
    data = run_odds(deck, **options).data
    return data.get("with_effects", data["probability"])
