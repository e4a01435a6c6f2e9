"""Helpers that build a request and return its report."""

from bot.calculations.dispatch import build_report
from bot.models.request import Context, Request


def run_command(command, deck=None, other=None, **options):
    request = Request(command, deck=deck and deck.name, other=other and other.name, **options)
    return build_report(request, Context(deck, other))


def run_odds(deck=None, **options):
    return run_command("odds", deck, **options)


def run_table(deck=None, **options):
    return run_command("table", deck, **options)


def get_probability(deck=None, **options):
    return run_odds(deck, **options).data["probability"]
