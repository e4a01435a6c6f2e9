"""Charts and reports of every shape, from the smallest to the largest."""

from fractions import Fraction
from math import comb

from bot.models.report import Average, Bars, HeatMap, Lines, Points, Ranking, Report, Row, Section, Series

SPECIAL_CHARACTERS = (
    '$\\frac{1}{$ _^ 灰流うらら 🃏 \x1b[31m\u202e\n Maliss <P> White Rabbit, Maxx "C" & Live☆Twin'
)


def compute_pmf(hits, copies, size, drawn):
    return Fraction(comb(copies, hits) * comb(size - copies, drawn - hits), comb(size, drawn))


def compute_at_least_one(copies, size, drawn):
    return 1 - compute_pmf(0, copies, size, drawn) if copies <= size else None


def format_labels(values):
    return tuple(map(str, values))


def make_bars(copies, size=40, drawn=5, series=1):
    counts = range(min(copies, drawn) + 1)
    distributions = tuple(
        Series(f"{drawn + more} cards", tuple(compute_pmf(x, copies, size, drawn + more) for x in counts))
        for more in range(series)
    )
    return Bars(
        "Copies in your hand", "Copies drawn", format_labels(counts), distributions, frozenset(counts[1:])
    )


def make_lines(count, series=1, size=40, target=None):
    copies = range(1, count + 1)
    curves = tuple(
        Series(f"{drawn} cards seen", tuple(compute_at_least_one(n, size, drawn) for n in copies))
        for drawn in range(5, 5 + series)
    )
    return Lines("Chance of at least one", "Copies", format_labels(copies), curves, target)


def make_ranking(count, series=1, label="Starter", points=False):
    def compute_value(index, number):
        return Fraction(9 - 3 * index - number, 170) if points else Fraction(9 + number, 12 + 2 * index)

    figures = tuple(
        Series(
            ("Going first", "Going second")[number % 2], tuple(compute_value(i, number) for i in range(count))
        )
        for number in range(series)
    )
    return Ranking("Chance of each part", tuple(f"{label} {i}" for i in range(count)), figures, points)


def make_heat_map(rows, columns, smallest=40):
    sizes = range(smallest, smallest + columns)
    cells = tuple(
        tuple(compute_at_least_one(copies, size, 5) for size in sizes) for copies in range(1, rows + 1)
    )
    reached = ([r for r in range(rows) if (cells[r][c] or 0) >= Fraction(9, 10)] for c in range(columns))
    marked = frozenset((found[0], column) for column, found in enumerate(reached) if found)
    return HeatMap(
        "Chance of at least one",
        "Copies",
        "Deck size",
        format_labels(range(1, rows + 1)),
        format_labels(sizes),
        cells,
        marked,
    )


def make_special_chart(kind, count=3):
    labels = (SPECIAL_CHARACTERS * 9,) * count
    series = (Series(SPECIAL_CHARACTERS, (Fraction(1, 10**9), None, 1 - Fraction(1, 10**9))[:count]),) * 8
    if kind is HeatMap:
        return HeatMap(
            SPECIAL_CHARACTERS,
            SPECIAL_CHARACTERS,
            SPECIAL_CHARACTERS,
            labels,
            labels,
            (series[0].probabilities,) * count,
        )
    return (
        Ranking(SPECIAL_CHARACTERS, labels, series)
        if kind is Ranking
        else kind(SPECIAL_CHARACTERS, SPECIAL_CHARACTERS, labels, series)
    )


CHARTS = {
    "bars": make_bars(3),
    "one bar": make_bars(0),
    "eight bars": make_bars(24, 60, 7),
    "paired bars": make_bars(4, series=2),
    "many paired bars": make_bars(24, 60, 12, series=2),
    "500 bars": make_bars(500, 1000, 500),
    "1000 flat bars": Bars(
        "Flat", "x", format_labels(range(1000)), (Series("", (Fraction(1, 1000),) * 1000),)
    ),
    "one point": make_lines(1),
    "short line": make_lines(6),
    "line with target": make_lines(20, target=Fraction(9, 10)),
    "five lines": make_lines(12, 5),
    "line of 2000": make_lines(2000, size=1000, target=Fraction(1, 2)),
    "one rank": make_ranking(1),
    "ranking": make_ranking(5),
    "paired ranking": make_ranking(4, 2, "Ash Blossom & Joyous Spring or Droll"),
    "points": make_ranking(7, points=True),
    "paired points": make_ranking(8, 2, "Ash Blossom & Joyous Spring", points=True),
    "1000 ranks": make_ranking(1000),
    "one cell": make_heat_map(1, 1),
    "small heat map": make_heat_map(8, 4, smallest=6),
    "20 by 6": make_heat_map(20, 6),
    "30 by 12": make_heat_map(30, 12),
    "50 by 40": make_heat_map(50, 40),
    "1000 by 2": make_heat_map(1000, 2, smallest=900),
    "2 by 1000": make_heat_map(2, 1000, smallest=5),
    **{f"special {kind.__name__}": make_special_chart(kind) for kind in (Bars, Lines, Ranking, HeatMap)},
    **{f"empty {kind.__name__}": make_special_chart(kind, 0) for kind in (Bars, Lines, Ranking, HeatMap)},
}

REPORT = Report(
    headline=Fraction(667, 1976),
    reading="Yu-Gi-Oh!, 40 cards, first 5 · at least 1 Ash Blossom & Joyous Spring (3)",
    notes=("Pokégear is not in this deck.",),
    sections=(
        Section(
            "Copies drawn",
            (
                Row("1", (Fraction(595, 1976), Fraction(667, 1976)), marked=True),
                Row("2-3", (Fraction(1, 2), None)),
            ),
            ("Copies", "Exactly", "At least"),
        ),
        Section(
            "Also", (Row("Mean", (Average(Fraction(3, 8)),)), Row("One fewer", (Points(Fraction(-1, 8)),)))
        ),
    ),
    chart=CHARTS["bars"],
    details=(
        Section("Working", (Row("Hands", (658008,)), Row("Deals", (comb(99, 30),))), notes=("Counted.",)),
    ),
    assumptions=(("Game", "Yu-Gi-Oh!"), ("Deck size", "40")),
    data={"probability": Fraction(667, 1976), "cells": [[Fraction(1), None]], "best": {"Pokégear": 3}},
)


def make_table_report(chart):
    rows = tuple(map(Row, chart.rows, chart.cells))
    return Report(
        "Table", "Any game", chart=chart, details=(Section("Every cell", rows, ("Copies", *chart.columns)),)
    )
