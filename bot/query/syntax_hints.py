"""Hints for common syntax that the question grammar does not support."""

import re

from bot.errors import Example, QuerySyntaxError, UserError
from bot.normalization import normalize_name
from bot.query.symbols import SymbolTable, UnknownNameError
from bot.query.words import is_misspelling, split_words
from bot.text_format import format_quoted, truncate_text

_NEGATION = "For none of a card, write “no” or “not” before it.", "starter and no brick"
_SYMBOLS = {
    r"[\[\]{}]": ("Group parts with round parentheses.", "(ash or droll) and starter"),
    r"[<>=≤≥]": ("Write counts in words: “at least 2”, “at most 2” or “exactly 2”.", "at most 2 starters"),
    r"^-": ("Write “no” for none, or a whole range such as “0-2”.", "2-4 starters and no brick"),
    r"^!|[~¬]": _NEGATION,
    r"\|": ("Write “or” between alternatives.", "ash or droll"),
}
_PHRASES = {
    r"\bnext\b|\bdraws$|\btop ?deck": (
        "For your next draws, give gone and drawn. From the start of a game, write “in the first 10 cards”.",
        "3 lands by turn 4 given exactly 2 lands in opening",
    ),
    r"\bturns?\b|\b(?:by|in)$": ("A deadline is written “by turn 3” or “in opening”.", "starter by turn 3"),
    r"\b(?:another|other|second|extra|more)\b": (
        "For separate cards, join the parts with “+” or give the total.",
        "starter + extender",
    ),
    r"\b(?:flood|screw|brick|dead|keepable|playable|good|bad)": (
        "Say which cards that means, and how many.",
        "at most 2 lands by turn 4",
    ),
}
_UNSUPPORTED = {
    r"ot[pd]\b|on the (?:play|draw)\b|going (?:first|second|1st|2nd)\b": (
        "A saved question or keep rule cannot say who starts. Give the command the going option.",
        "starter by turn 1",
    ),
}
_MAX_WORDS = 8


def reject_symbols(text: str, label: str) -> None:
    """Raise if `text` has an operator symbol that `label` lacks, since matching ignores punctuation."""
    for pattern, (hint, example) in _SYMBOLS.items():
        for symbol in re.findall(pattern, text.strip(' "')):
            if symbol not in normalize_name(label) or (
                symbol in "-!" and not normalize_name(label).startswith(symbol)
            ):
                raise QuerySyntaxError(
                    f"I cannot read “{symbol}” in {format_quoted(text)}. {hint}", Example(want=example)
                )


def add_syntax_hint(error: UnknownNameError, text: str, symbols: SymbolTable) -> UserError:
    """Return a QuerySyntaxError with a hint if the unresolved `text` looks like syntax, else `error`."""
    if any(is_misspelling(text, candidate.label) for candidate in error.candidates):
        return error
    tokens = text.split()[:_MAX_WORDS]
    for start in range(len(tokens)):
        if unsupported := build_unsupported_error(" ".join(tokens[start:])):
            return unsupported
    for pattern, (hint, example) in (_SYMBOLS | _PHRASES).items():
        if re.search(pattern, text):
            return QuerySyntaxError(f"{error} {hint}", Example(want=example))
    if symbols.implied:
        return QuerySyntaxError(error.message, Example(copies=3, want="exactly 2"))
    words = split_words(text)[:_MAX_WORDS]
    if len({matches[0] for word in words if len(matches := symbols.find_matches(word)) == 1}) > 1:
        return QuerySyntaxError(f"{error} To ask for several cards, join them with “and”, “or” or “+”.")
    for start in range(1, len(words)):
        if symbols.find_exact(" ".join(words[start:])):
            return QuerySyntaxError(
                f"{error} Questions have no word “{truncate_text(' '.join(words[:start]))}”."
            )
    return error


def build_unsupported_error(text: str) -> QuerySyntaxError | None:
    """Return an error if `text`, tokens one space apart, starts with a phrase that cannot be evaluated."""
    for pattern, (hint, example) in _UNSUPPORTED.items():
        if match := re.match(pattern, text):
            return QuerySyntaxError(f"I cannot read {format_quoted(match[0])}. {hint}", Example(want=example))
    return None
