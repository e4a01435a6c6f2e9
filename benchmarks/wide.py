"""Many kinds of question, at their usual size and ten times that: the whole answer, in CPU time."""

from collections.abc import Iterator
from functools import partial
from random import Random
from typing import Any

from benchmarks.combos import format_groups, generate_combos, make_numbered_cards
from benchmarks.figures import Figure, report_duration, time_function
from benchmarks.inputs import BenchmarkInputs
from benchmarks.reports import time_report
from bot.calculations.dispatch import build_report
from bot.models.request import Context, Request
from bot.render.chart import render_png
from bot.render.pdf import to_pdf
from bot.render.sheet import to_csv

Options = dict[str, Any]


def _make_tagged_groups(cards: int, copies: int, tags: int) -> str:
    """Return typed groups that have two tags each, out of t0, t1…"""
    rng = Random(1)
    pairs = (rng.sample(range(tags), 2) for _ in range(cards))
    return ", ".join(f"{copies} c{number} #t{one} #t{two}" for number, (one, two) in enumerate(pairs))


def _make_combo_options(count: int, cards: int, copies: int = 3, spells: str = "") -> Options:
    groups = make_numbered_cards(cards, copies)
    return {"cards": format_groups(groups) + spells, "want": generate_combos(Random(1), list(groups), count)}


def _make_curve_options(turns: int) -> Options:
    want = " and ".join(f"({min(turn, 4)} land + c{turn} by turn {turn})" for turn in range(1, turns + 1))
    return {
        "game": "magic",
        "cards": f"24 land, {format_groups(make_numbered_cards(turns + 1))}",
        "want": want,
    }


_YUGIOH: Options = {"game": "yugioh", "going": "second"}
_POKEMON: Options = {"game": "pokemon"}
_MAGIC: Options = {"game": "magic"}
_FIVE_TAGS = {"cards": _make_tagged_groups(12, 3, 5), "want": "t0 + t1 + t2 or 2 t3 + t4"}
_TEN_TAGS = {
    "cards": _make_tagged_groups(60, 1, 10),
    "want": "t0 + t1 + t2 + t3 + t4 or t5 + t6 + t7 or 2 t8 + t9",
}
_ALL_SPELLS = ", 2 prosperity, 2 extravagance, 2 desires, 2 duality, 2 upstart"
FIVE_SPELL_OPTIONS = _make_combo_options(10, 10, spells=_ALL_SPELLS) | _YUGIOH | {"effects": True}
_PRIZED = " and ".join(f"at most 1 c{number} prized" for number in range(10))
_TEN_COMBOS = _make_combo_options(10, 10)
_ALL_OF_THREE = " and ".join(
    f"({generate_combos(Random(seed), list(make_numbered_cards(22)), 15)})" for seed in range(3)
)
_BIG_TABLE: Options = {"rows": "copies 1-50", "columns": "size 60-99", **_MAGIC}
_CURVE_TABLE = {"rows": "land 15-26", "columns": "mulligans 0-3", **_make_curve_options(2)}

_ODDS: dict[str, Options] = {
    "Five overlapping tags": _FIVE_TAGS | _YUGIOH,
    "Ten overlapping tags over 60 cards, turn 8": _TEN_TAGS | {"game": "commander", "turn": 8},
    "`different`, 12 names": _FIVE_TAGS | _YUGIOH | {"want": "2 different t0 + t1"},
    "`different`, 120 names, 30 of 400": {
        "cards": _make_tagged_groups(120, 3, 5),
        "want": "6 different t0 + 4 different t1 + t2",
        "size": 400,
        "drawn": 30,
    },
    "Three deadlines": _make_curve_options(3),
    "Ten deadlines": _make_curve_options(10),
    "Prizes, one card": _POKEMON | {"basics": 10, "cards": "2 candy", "want": "candy prized"},
    "Prizes, ten cards and a combo": _POKEMON
    | {
        "basics": 10,
        "cards": format_groups(make_numbered_cards(10)),
        "want": f"{_PRIZED} and (c0 + c1 by turn 2)",
    },
    "Prizes, ten combos with two deadlines": _TEN_COMBOS
    | _POKEMON
    | {"basics": 10, "want": f"(c0 + c1 by turn 1) and ({_TEN_COMBOS['want']} by turn 3) and no c2 prized"},
    "Three groups of 15 combos, joined by `and`": {
        "cards": format_groups(make_numbered_cards(22, 2)),
        "want": _ALL_OF_THREE,
        "size": 60,
        "drawn": 7,
    },
    "London mulligan, three deadlines": _make_curve_options(3) | {"mulligans": 2},
    "London mulligan, `keep` rule": _make_curve_options(3) | {"mulligans": 2, "keep": "2-5 land"},
    "London mulligan, six deep, ten combos": _make_combo_options(10, 12, 4)
    | _MAGIC
    | {"turn": 4, "mulligans": 6},
    **{
        f"Mulligan in {game}, {count} combos": _make_combo_options(count, cards, 2)
        | {"game": game, "turn": 3, "mulligans": 1}
        for game in ("one-piece", "lorcana", "riftbound", "hearthstone")
        for count, cards in ((2, 4), (20, 12))
    },
    "Mulligan in lorcana, ten combos of four-ofs": _make_combo_options(10, 12, 4)
    | {"game": "lorcana", "turn": 3, "mulligans": 1},
    "Pocket's deal, five combos": _make_combo_options(5, 6, 2) | {"game": "pocket", "basics": 5, "turn": 2},
    "One draw spell, five overlapping tags": _FIVE_TAGS
    | _YUGIOH
    | {"cards": _FIVE_TAGS["cards"] + ", 3 desires", "effects": True},
    "All five draw spells, ten combos": FIVE_SPELL_OPTIONS,
    "Prosperity, 100 combos": _make_combo_options(100, 19, spells=", 3 prosperity")
    | _YUGIOH
    | {"size": 60, "effects": True},
    "100 combos": _make_combo_options(100, 19) | _YUGIOH | {"size": 60},
    "250 cards, 25 combos, turn 10": _make_combo_options(25, 40, 4) | _MAGIC | {"size": 250, "turn": 10},
    "250 cards, three deadlines, two mulligans": _make_curve_options(3) | {"size": 250, "mulligans": 2},
    "1,000 cards, ten combos, 100 drawn": _make_combo_options(10, 12, 4) | {"size": 1000, "drawn": 100},
    "1,000 cards, 300 copies, 500 drawn": {"copies": 300, "want": "150", "size": 1000, "drawn": 500},
}
_TABLES: dict[str, Options] = {
    "Table, 20×6": {"rows": "copies 1-20", "columns": "size 40-45", **_YUGIOH},
    "Table, 2,000 cells": _BIG_TABLE,
    "Table, 2,000 cells of ten combos": _make_combo_options(10, 12)
    | {"rows": "c0 1-50", "columns": "drawn 1-40", "size": 99, **_MAGIC},
    "Table, 48 cells with mulligans": _CURVE_TABLE,
}
_EXPORTED = {
    "one figure": Request("odds", copies=3, game="yugioh"),
    "2,000 cells": Request("table", **_BIG_TABLE),
}


def run_section(inputs: BenchmarkInputs) -> Iterator[Figure]:
    for command, questions in (("odds", _ODDS), ("table", _TABLES)):
        for description, options in questions.items():
            yield time_report(description, command, **options)
    yield time_report("`/tune`, 100 combos", "tune", **_make_combo_options(100, 19), **_YUGIOH, size=60)
    yield time_report("`/tune`, two mulligans", "tune", **_make_curve_options(3), mulligans=2)
    for game, hand in (("magic", 7), ("lorcana", 7), ("one-piece", 5)):
        held = {
            "game": game,
            "turn": 3,
            "hand": format_groups(make_numbered_cards(hand - 2, 1)) + ", 2 other",
        }
        yield time_report(
            f"Keep or mulligan in {game}, 20 combos", "opening", **_make_combo_options(20, 16, 3) | held
        )
    for description, request in _EXPORTED.items():
        report = build_report(request, Context())
        assert report.chart
        yield report_duration(
            f"Chart, {description}", time_function(partial(render_png, report.chart)).seconds
        )
        yield report_duration(f"CSV, {description}", time_function(partial(to_csv, report)).seconds)
        yield report_duration(f"PDF, {description}", time_function(partial(to_pdf, report)).seconds)
