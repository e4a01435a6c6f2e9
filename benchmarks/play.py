"""Best play and tuning: the whole answer but for drawing its chart, in CPU time."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from random import Random
from time import process_time

from benchmarks.figures import Figure, IncorrectResultError, report_duration
from benchmarks.inputs import BenchmarkInputs, generate_ten_combos, replace_rarest_cards
from benchmarks.reports import time_report
from bot import limits
from bot.calculations.dispatch import build_report
from bot.decks.deck import Card, Deck
from bot.errors import WorkLimitError
from bot.games.effects.spells import SPELLS, find_draw_spell
from bot.models.request import Context, Request
from tests.heavy import build_heavy_table

# The probability that a spell has each tag, and the factor by which it is lower for a land.
_ROLE_RATES = {"ramp": 0.2, "draw": 0.18, "removal": 0.15, "threat": 0.2}
_LAND_ROLE_FACTOR = 0.2
_COMMANDER_GOALS = {
    "one card may do two jobs": "4 land and ramp and draw and removal and threat by turn 5",
    "separate cards": "4 land + ramp + draw + removal + threat by turn 5",
    "two deadlines": "(2 land + ramp by turn 2) and (4 land + draw + (removal or threat) by turn 5)",
}


def run_section(inputs: BenchmarkInputs) -> Iterator[Figure]:
    yugioh = inputs.load_deck("yugioh")
    yield from _measure_draw_spells(yugioh)
    commander = _assign_roles(inputs.load_deck("commander"))
    for kind, want in _COMMANDER_GOALS.items():
        description = f"Commander, five overlapping tags, three mulligans, turn five: {kind}"
        yield time_report(description, "odds", commander, max_seconds=1, want=want, mulligans=3)
    yield report_duration(
        "Refusing a question past the work limit", _time_refusal(), max_seconds=limits.WORK_SECONDS
    )
    for going in ("first", "second"):
        want = generate_ten_combos(yugioh, Random(1))
        yield time_report(
            f"`/tune`, ten combos, going {going}", "tune", yugioh, max_seconds=0.3, want=want, going=going
        )
    yield time_report(
        "`vary` over 10,000 combinations",
        "tune",
        max_seconds=2,
        game="yugioh",
        size=60,
        cards="12 starter, 9 extender, 9 handtrap, 4 brick",
        want="(starter + extender or 2 starter) and handtrap and at most 1 brick",
        vary="starter 8-17, extender 5-14, handtrap 6-15, brick 0-9",
    )


def _measure_draw_spells(base_deck: Deck) -> Iterator[Figure]:
    for pair in combinations(SPELLS, 2):
        deck = replace_rarest_cards(base_deck, [Card(spell.name, 3) for spell in pair])
        want = generate_ten_combos(
            replace(deck, main=tuple(card for card in deck.main if not find_draw_spell(card))), Random(1)
        )
        for going in ("first", "second"):
            description = f"Ten combos, three each of {pair[0].short} and {pair[1].short}, going {going}"
            yield time_report(description, "odds", deck, max_seconds=1, want=want, going=going, effects=True)


def _assign_roles(deck: Deck) -> Deck:
    """Tag the cards at random, since the tags of a real list seldom overlap."""
    rng = Random(1)

    def tag_card(card: Card) -> Card:
        scale = 1 if "land" not in card.tags else _LAND_ROLE_FACTOR if card.copies == 1 else 0
        roles = {role for role, rate in _ROLE_RATES.items() if rng.random() < rate * scale}
        return replace(card, tags=card.tags.difference(_ROLE_RATES) | roles)

    return replace(deck, main=tuple(map(tag_card, deck.main)), own_tags=deck.own_tags.union(_ROLE_RATES))


def _time_refusal() -> float:
    start = process_time()
    with suppress(WorkLimitError):
        build_report(Request("table", **build_heavy_table()), Context())
        raise IncorrectResultError("The heavy question was answered, so it no longer tests the work limit.")
    return process_time() - start
