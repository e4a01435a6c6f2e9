"""Mana reports and `cast` questions on real lists, in processor time and with empty caches.

A report excludes the simulated section on casting the commander.

The peer is landlord, which simulates. Install `@mtgoncurve/landlord` with npm outside the repository, and set
`LANDLORD_DIR` to the package's directory. Set `OPENBLAS_NUM_THREADS=1`, as the workers do, or NumPy's idle
threads count as processor time.
"""

import json
import os
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.figures import Figure, compare_with_peer, report_duration, report_slowest, time_function
from benchmarks.inputs import BenchmarkInputs
from bot.decks.deck import Deck
from bot.decks.read import read_decklist
from bot.decks.resolve import resolve_deck
from bot.games.mana import draw_order, land_text, payment, policy, sources
from bot.games.mana.base import ManaBase
from bot.games.mana.deck import Spell, list_spells
from bot.games.mana.goal import build_mana_goal
from bot.games.mana.report import ManaReport, build_mana_report
from bot.games.rules import GAMES
from bot.games.setup import GameSetup
from bot.games.solver import compute_probability

_SIXTY_CARD_LISTS = (
    "workstation.mwDeck",
    "apprentice.dec",
    "goldfish_crlf.txt",
    "mtgo_starfield.dek",
    "cockatrice_premodern.cod",
)
_COMMANDER_LISTS = (
    "archidekt_katara.txt",
    "scryfall_deck.csv",
    "moxfield_global_tags.txt",
    "mtgo_commander.dek",
)
_LANDLORD_GAMES = 100_000


def run_section(inputs: BenchmarkInputs) -> Iterator[Figure]:
    if not inputs.shared:
        yield Figure("Mana", "needs the real lists and card facts")
        return
    directory = inputs.shared / "decklists" / "mtg"
    decks = {
        name: resolve_deck(
            read_decklist((directory / name).read_bytes(), inputs.catalog), name, inputs.catalog
        )
        for name in _SIXTY_CARD_LISTS + _COMMANDER_LISTS
    }
    for name in _SIXTY_CARD_LISTS:
        seconds = time_function(partial(_build_report, decks[name])).seconds
        peer_seconds = _time_landlord(decks[name])
        label = f"Mana report, {name}"
        yield (
            report_duration(label, seconds)
            if peer_seconds is None
            else compare_with_peer(label, seconds, "landlord", peer_seconds, 2)
        )
    for name in _COMMANDER_LISTS:
        yield report_duration(
            f"Mana report, {name}", time_function(partial(_build_report, decks[name])).seconds, 1.5
        )
    for name in (*_SIXTY_CARD_LISTS[2:4], _COMMANDER_LISTS[0]):
        deck = decks[name]
        spells = {s.cost: (index, s) for index, card in enumerate(deck.main) for s in list_spells(card) or ()}
        for label, function in (("", _compute_cast), (" as a counting goal", _compute_cast_goal)):
            times = [time_function(partial(function, deck, *spell)).seconds for spell in spells.values()]
            yield report_slowest(f"`cast`{label} for each cost of {name}", times, 0.05)


def _clear_caches() -> None:
    for module in (draw_order, land_text, payment, policy, sources):
        for function in vars(module).values():
            if hasattr(function, "cache_clear"):
                function.cache_clear()


def _build_report(deck: Deck) -> ManaReport:
    _clear_caches()
    return build_mana_report(deck, GAMES[deck.game or "magic"])


def _compute_cast(deck: Deck, index: int, spell: Spell) -> object:
    _clear_caches()
    base = ManaBase(GAMES[deck.game or "magic"], deck.main, deck.commanders, mulligans=0)
    return base.compute_cast_odds(spell, deck.main[index].copies)


def _compute_cast_goal(deck: Deck, index: int, spell: Spell) -> float:
    _clear_caches()
    game = GAMES[deck.game or "magic"]
    setup = GameSetup(game, deck.main, game.hand)
    goal = build_mana_goal(
        setup, spell.cost, traits=spell.traits, commanders=deck.commanders, spell_cards=1 << index
    )
    return float(compute_probability(setup, goal))


def _time_landlord(deck: Deck) -> float | None:
    """Return landlord's processor time for `deck`, or None if `LANDLORD_DIR` is unset or it lacks a card."""
    if not (directory := os.environ.get("LANDLORD_DIR")):
        return None
    options = {
        "code": "\n".join(f"{card.copies} {card.name.partition(' // ')[0]}" for card in deck.main),
        "runs": _LANDLORD_GAMES,
        "on_the_play": True,
        "mulligan_down_to": 4,
        "mulligan_on_lands": [0, 1, 6, 7],
        "acceptable_hand_list": [],
    }
    command = ["node", str(Path(__file__).with_name("landlord.mjs")), directory]
    output = subprocess.run(command, input=json.dumps(options), stdout=subprocess.PIPE, text=True, check=True)
    seconds: float | None = json.loads(output.stdout)
    return seconds
