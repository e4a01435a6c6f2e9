"""The commands that the load benchmark sends: a seeded mix in which few are alike, so caches do not help."""

from collections.abc import Callable
from random import Random
from typing import Any

Command = tuple[str, dict[str, Any]]
CommandFactory = Callable[[Random], Command]

DECK = "Practice"

_CARDS = (
    "Ash Blossom & Joyous Spring",
    "Effect Veiler",
    "Infinite Impermanence",
    "Droll & Lock Bird",
    "Nibiru, the Primal Being",
    "Fallen of Albaz",
    "Branded Fusion",
    "Branded Opening",
    "Aluber the Jester of Despia",
    "Dark Magician",
    "Raigeki",
    "Mirror Force",
    "Called by the Grave",
    "Super Polymerization",
    "Triple Tactics Talent",
    "Forbidden Droplet",
)


def generate_save(rng: Random) -> Command:
    cards = "\n".join(f"{rng.choice((2, 3, 3))} {name}" for name in _CARDS)
    return "deck save", {"name": DECK, "list": cards, "game": "yugioh"}


def _generate_combos(rng: Random, count: int) -> str:
    return " or ".join('"{}" + "{}"'.format(*rng.sample(_CARDS, 2)) for _ in range(count))


def _generate_copies_odds(rng: Random) -> Command:
    return "odds", {"copies": rng.randint(1, 20), "size": rng.randint(40, 60), "game": "yugioh"}


def _generate_deck_odds(rng: Random) -> Command:
    going = rng.choice(("first", "second"))
    return "odds", {"deck": DECK, "want": _generate_combos(rng, rng.randint(1, 10)), "going": going}


def _generate_curve_odds(rng: Random) -> Command:
    cards = f"{rng.randint(18, 27)} land, {rng.randint(4, 12)} elf"
    want = f"elf by turn 1 and 3 lands by turn {rng.randint(3, 5)}"
    return "odds", {"cards": cards, "want": want, "game": "magic", "mulligans": rng.randint(0, 2)}


def _generate_table(rng: Random) -> Command:
    options = {"rows": f"copies 1-{rng.randint(8, 20)}", "game": "yugioh"}
    return "table", options | rng.choice(({}, {"columns": f"size 40-{rng.randint(42, 45)}"}))


def _generate_opening(rng: Random) -> Command:
    counts = {"basics": rng.randint(8, 16), "starters": rng.randint(1, 6)}
    return "opening", {"game": "pokemon", "supporters": rng.randint(8, 15), "energy": 12} | counts


def _generate_compare(rng: Random) -> Command:
    swap = '-1 "{}", +1 "{}"'.format(*rng.sample(_CARDS, 2))
    return "compare", {"deck": DECK, "swap": swap, "want": _generate_combos(rng, 4)}


def _generate_tune(rng: Random) -> Command:
    return "tune", {"deck": DECK, "want": _generate_combos(rng, 4)}


# Each kind of command, and how many of a hundred are of that kind.
_MIX: dict[CommandFactory, int] = {
    _generate_copies_odds: 22,
    _generate_deck_odds: 25,
    _generate_curve_odds: 8,
    _generate_table: 12,
    _generate_opening: 6,
    _generate_compare: 4,
    _generate_tune: 3,
    generate_save: 5,
    lambda _: ("opening", {"deck": DECK}): 6,
    lambda _: ("draw", {"deck": DECK}): 5,
    lambda _: ("deck show", {"deck": DECK}): 4,
}


def generate_command(rng: Random) -> Command:
    """Return a command's name and options, for a user who has run `generate_save`."""
    return rng.choices(list(_MIX), list(_MIX.values()))[0](rng)
