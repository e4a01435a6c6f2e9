"""The inputs of a run: real lists and card facts if a directory of them is there, else the demo's samples."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from random import Random

from benchmarks.combos import generate_combos
from bot.cards.catalog import CardCatalog
from bot.cards.tables import import_tables
from bot.cli.demo_server import read_sample
from bot.decks.deck import Card, Deck
from bot.decks.read import read_decklist
from bot.decks.resolve import resolve_deck

GAMES = ("yugioh", "magic", "commander", "pokemon")

_REAL = {
    "yugioh": "ygo/blue_eyes_2025.ydk",
    "magic": "mtg/arena_companion.txt",
    "commander": "mtg/archidekt_katara.txt",
    "pokemon": "ptcg/live_charizard.txt",
}
_SAMPLES = {"yugioh": "Swordsoul", "magic": "Elves", "pokemon": "Gardevoir"}


@dataclass(frozen=True)
class BenchmarkInputs:
    shared: Path | None
    """A directory with `cards` and `decklists`."""
    directory: Path
    """A temporary directory."""
    seed: int
    quick: bool

    @property
    def card_tables(self) -> Path | None:
        return self.shared and self.shared / "cards"

    @cached_property
    def data_dir(self) -> Path:
        """A data directory that holds the card facts."""
        if self.card_tables:
            import_tables(self.card_tables, self.directory / "cards")
        return self.directory

    @cached_property
    def catalog(self) -> CardCatalog:
        return CardCatalog(self.data_dir / "cards")

    def read_list(self, game: str) -> str:
        if self.shared:
            return (self.shared / "decklists" / _REAL[game]).read_text("utf-8")
        return _make_commander_list() if game == "commander" else read_sample(_SAMPLES[game])

    def load_deck(self, game: str) -> Deck:
        return resolve_deck(read_decklist(self.read_list(game), self.catalog), game, self.catalog)


def _make_commander_list() -> str:
    spells = (f"1 Spell {first}{second} [type: sorcery]" for first in "BCDFGHJ" for second in "aeiouylrn")
    commander = "// Game: commander\nCommander\n1 General [type: creature]\n\nDeck\n36 Forest [type: land]"
    return "\n".join([commander, *spells])


def generate_ten_combos(deck: Deck, rng: Random) -> str:
    """Return ten overlapping combos among the twelve cards that the deck has most of."""
    cards = sorted((card for card in deck.main if '"' not in card.name), key=lambda card: -card.copies)
    return generate_combos(rng, [f'"{card.name}"' for card in cards[:12]], 10, lengths=(2, 2, 2, 3))


def replace_rarest_cards(deck: Deck, added: list[Card]) -> Deck:
    """Return the deck at its own size, with `added` in place of the cards that it has fewest of."""
    names = {card.name for card in added}
    kept = sorted((card for card in deck.main if card.name not in names), key=lambda card: -card.copies)
    free_slots, main = deck.size - sum(card.copies for card in added), []
    for card in kept:
        if copies := min(card.copies, free_slots):
            main.append(replace(card, copies=copies))
            free_slots -= copies
    return replace(deck, main=(*main, *added))
