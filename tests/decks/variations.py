"""Transformations that a list can undergo between a deck builder and the bot."""

import re

from bot.calculations.deck_report import build_deck_report
from bot.normalization import normalize_name

LOSSLESS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "utf-16": lambda text: text.encode("utf-16"),
    "bom": lambda text: text.encode("utf-8-sig"),
    "wide spaces": lambda text: text.replace(" ", "  "),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "tabs": lambda text: re.sub(r"(?m)^(\d+x?) ", r"\1\t", text),
    "commas": lambda text: re.sub(r"(?m)^(\d\d?) ", r"\1,", text),
    "indented": lambda text: re.sub(r"(?m)^(.*)$", r"  \1  ", text),
    "double-spaced": lambda text: text.replace("\n", "\n\n"),
    "title": lambda text: f"My best deck\n{text}",
    "title apart": lambda text: f"2026 Regionals\n\n{text}",
    "fence": lambda text: f"```\n{text}\n```",
    "tight fence": lambda text: f"```text\n{text}```",
}

# These may remove information that disambiguates a list.
LOSSY = {
    "upper case": str.upper,
    "lower case": str.lower,
    "no blank lines": lambda text: re.sub(r"\n\s*\n", "\n", text),
    "one line": lambda text: text.replace("\n", " "),
    "one line from crlf": lambda text: text.replace("\n", "  "),
    "one line in a fence": lambda text: "``` " + text.replace("\n", " ") + " ```",
    "one squeezed line": lambda text: " ".join(text.split()),
}


def summarize_cards(deck):
    data = build_deck_report(deck).data
    parts = {
        part: {normalize_name(name): copies for name, copies in data[part].items()}
        for part in ("main", "side", "extra")
    }
    return {**parts, "game": deck.game, "commanders": data["commanders"], "tags": data["tags"]}


def list_warnings(deck):
    report = build_deck_report(deck)
    return {*report.notes, *deck.problem_messages}
