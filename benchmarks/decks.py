"""Lists, questions and autocomplete in CPU time; then the real bot while it updates its card facts."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import cycle
from pathlib import Path

from benchmarks.card_update import measure_during_update
from benchmarks.figures import Figure, report_duration, time_function
from benchmarks.inputs import GAMES, BenchmarkInputs
from bot.cards.catalog import CardCatalog
from bot.decks.deck import Deck
from bot.decks.read import read_decklist
from bot.decks.resolve import resolve_deck
from bot.errors import UserError
from bot.query.complete import complete_question
from bot.query.parser import parse_question
from bot.query.question import check_question
from bot.query.symbols import SymbolTable

_PARTIAL_QUESTIONS = ("", "s", "2 lands and ra", "3 different cr", '(land or ramp) + "the', "no zzz")


def run_section(inputs: BenchmarkInputs) -> Iterator[Figure]:
    for game in GAMES:
        reading = time_function(partial(_read_deck, inputs.data_dir / "cards", inputs.read_list(game)))
        description = f"Reading and resolving a {game} list, {reading.result.size} cards shuffled"
        yield report_duration(description, reading.seconds, max_seconds=0.02 if game == "commander" else None)
    deck, typed = inputs.load_deck("commander"), cycle(_PARTIAL_QUESTIONS)
    completing = time_function(lambda: complete_question(next(typed), deck))
    yield report_duration("Autocomplete in a question, 100 cards", completing.seconds, max_seconds=0.01)
    symbols = SymbolTable(deck.main, deck)
    first, second = (card.name for card in deck.main[:2])
    questions = {
        "of full names": f"2 {first} and no {second} by turn 3",
        "in a player's words": "what are the odds I have 3 lands and a couple of nonlands by t3?",
    }
    for kind, text in questions.items():
        parsing = time_function(partial(parse_question, text, symbols))
        yield report_duration(f"Reading a question {kind}, 100 cards", parsing.seconds, max_seconds=0.01)
    refusing = time_function(partial(_reject_question, "land, " * 660 + "zzz", deck))
    yield report_duration("Refusing a question of 4,000 characters", refusing.seconds, max_seconds=1)
    yield from asyncio.run(measure_during_update(inputs.directory / "update"))


def _reject_question(text: str, deck: Deck) -> None:
    with suppress(UserError):
        check_question("question", text, deck)


def _read_deck(cards: Path, text: str) -> Deck:
    catalog = CardCatalog(cards)  # Opened anew, so that no card is cached.
    return resolve_deck(read_decklist(text, catalog), "", catalog)
