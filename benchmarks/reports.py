"""Timing a whole answer in this process, as a worker would make it but without drawing the chart."""

from functools import partial
from time import process_time
from typing import Any

from benchmarks.figures import Figure, format_duration, report_duration, time_function
from bot.calculations.dispatch import build_report
from bot.decks.deck import Deck
from bot.errors import WorkLimitError
from bot.models.request import Context, Request


def time_report(
    description: str,
    command: str,
    deck: Deck | None = None,
    *,
    max_seconds: float | None = None,
    **options: Any,
) -> Figure:
    request = Request(command, deck=deck.name if deck else None, **options)
    start = process_time()
    try:
        return report_duration(
            description,
            time_function(partial(build_report, request, Context(deck, brief=True))).seconds,
            max_seconds,
        )
    except WorkLimitError:
        target = f"under {format_duration(max_seconds)}" if max_seconds else "answered"
        return Figure(
            description, f"refused after {format_duration(process_time() - start)}", target, met=False
        )
