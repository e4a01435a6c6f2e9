"""The functions that run in workers. This module must not import discord.py."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bot.calculations.compare.swap import apply_swap
from bot.calculations.dispatch import build_report
from bot.calculations.scenario.readings import require_one_reading
from bot.cards.catalog import CardCatalog
from bot.decks.deck import Deck
from bot.decks.decklist import Decklist
from bot.decks.edit import to_decklist
from bot.decks.read import read_decklist
from bot.decks.typed_cards import NO_FACTS, TypedFacts
from bot.errors import UserError
from bot.models.report import Report
from bot.models.request import Context, Request
from bot.render.text import pluralize_counted_nouns


class RenderedReport(NamedTuple):
    report: Report
    png: bytes = b""
    alt_text: str = ""


def render_report(request: Request, context: Context) -> RenderedReport:
    """Return the report for `request` and its chart as PNG, without the fields that messages omit."""
    # Imported here, so that the bot's own process never loads matplotlib.
    from bot.render.alt_text import build_alt_text
    from bot.render.chart import render_png

    if request.command != "odds":
        require_one_reading(request, context)
    report = build_report(request, context)
    report = replace(report, reading=pluralize_counted_nouns(report.reading))
    trimmed_report = replace(report, chart=None, assumptions=(), data={})
    return (
        RenderedReport(trimmed_report, render_png(report.chart, report.reading), build_alt_text(report.chart))
        if report.chart
        else RenderedReport(trimmed_report)
    )


def export_report(request: Request, context: Context, kind: str) -> bytes:
    """Return the report for `request` in the format `kind`: `csv` or `pdf`."""
    from bot.render.pdf import to_pdf
    from bot.render.sheet import to_csv

    return {"csv": to_csv, "pdf": to_pdf}[kind](build_report(request, context))


def build_swapped_list(
    deck: Deck, swap: str, size: int | None = None, facts: TypedFacts = NO_FACTS
) -> Decklist:
    """Return `deck` after `swap`. A `size` that differs from its card count raises a UserError."""
    swapped = apply_swap(deck, swap, facts)
    if size not in (None, swapped.size):
        raise UserError(
            f"The comparison is for size {size:,}, but the swapped list names {swapped.size:,} cards, so "
            "nothing was saved. Name every added card in swap, or leave out size."
        )
    return to_decklist(swapped)


def read_list(data: bytes | str, cards_dir: Path, game: str | None) -> Decklist:
    return read_decklist(data, CardCatalog(cards_dir), game)
