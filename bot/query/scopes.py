"""The phrases for a deadline or a zone."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from bot import limits
from bot.engine.goal import Zone
from bot.errors import QuerySyntaxError
from bot.query.phrases import CARDINALS, ORDINALS
from bot.query.tree import IN_OPENING
from bot.text_format import truncate_text

_NUMBER = f"(?:[0-9]+|{'|'.join(CARDINALS)})"
_ORDINAL = f"(?:[0-9]+(?:st|nd|rd|th)|{'|'.join(ORDINALS)})"
_DETERMINER = "(?:(?:the|my|your|our|an?) )?"
_CORE_PATTERN = (
    r"(?:prized|in (?:the |my )?prizes|(?:left |still )?in (?:the |my )?(?:deck|library)"
    r"|in (?:the |my )?(?:opening hand|starting hand|opening|opener)"
    rf"|(?:by|on|in|at) (?:the |my )?(?:(?:turn ?|t ?){_NUMBER}|[0-9]+(?:st|nd|rd|th) turn))(?= |$)"
)
_PATTERN = (
    rf"(?:(?P<prizes>prized|(?:stuck )?(?:in|among) {_DETERMINER}(?:prize cards|prizes?|security))"
    rf"|(?P<deck>(?:(?:left|still|remaining|remains?|stays?) )*in {_DETERMINER}(?:deck|library))"
    rf"|(?P<opening>(?:in|on|from|after) {_DETERMINER}(?:(?:opening|starting|start|first|initial|kept) hands?"
    rf"|opening(?! {_NUMBER}\b)|opener|open)|(?:at|from) the start(?: of the game)?|off the (?:bat|rip)"
    r"|(?:after|at|during|in) (?:the )?set ?up|at game start)"
    r"|(?:(?:(?P<before>before)|on or before|by (?:the )?end of|by|on|in|at|for|during|until|till|through) )?"
    rf"{_DETERMINER}(?:(?:turn ?|t ?)(?P<turn>{_NUMBER})|(?P<nth>{_ORDINAL}) turn)"
    r"(?: or (?:earlier|sooner|(?:less|fewer|before)(?! than| turn| t ?[0-9])))?"
    rf"|(?:in|within|after|over) {_DETERMINER}(?:first )?(?P<turns>{_NUMBER}) turns"
    rf"|(?:(?:in|within|among|after|from|off) )?{_DETERMINER}(?:first|top|opening|starting) "
    rf"(?P<first>{_NUMBER})(?! (?:draws?|turns?|lands?)\b)(?: cards?(?: hand)?)?"
    rf"(?: of {_DETERMINER}(?:deck|library))?"
    rf"|(?:in|within|after) {_DETERMINER}(?P<cards>{_NUMBER})(?: (?:- )?cards?(?: hand)?|$))(?= |$)"
)
_NUMBER_WORDS = CARDINALS | ORDINALS
_MAX_TOKENS = 9
_CORE_KEYWORDS = frozenset(("in", "by", "on", "at", "left", "still", "prized"))
_KEYWORDS = _CORE_KEYWORDS.union(
    ORDINALS,
    re.findall(
        r"\w+",
        "stuck among remaining remain remains stay stays from after off before for during until till through "
        "within over the my your our a an turn t top opening starting",
    ),
)
_NUMBERED_KEYWORD = re.compile(r"(?:t|turn)[0-9]+|[0-9]+(?:st|nd|rd|th)")
_compile_pattern = cache(re.compile)


class ScopeMatch(NamedTuple):
    match: re.Match[str]
    end: int

    def get_value(self) -> Zone | int:
        """Return the zone, or the deadline as `Count.deadline` encodes it."""
        match = self.match
        if match["prizes"] or match["deck"]:
            return Zone.PRIZES if match["prizes"] else Zone.DECK
        if match["opening"]:
            return IN_OPENING
        if card_count := match["first"] or match["cards"]:
            if not parse_number(card_count):
                raise QuerySyntaxError("The number of cards seen must be at least 1.")
            return -parse_number(card_count)
        turn = parse_number(match["turn"] or match["nth"] or match["turns"]) - bool(match["before"])
        if turn < 1:
            raise QuerySyntaxError("Turns start at 1. For the opening hand, write “in opening”.")
        return turn


def can_start_scope(token: str) -> bool:
    return token in _KEYWORDS or (not token.isalpha() and _NUMBERED_KEYWORD.fullmatch(token) is not None)


def match_scope(tokens: Sequence[str], start: int) -> ScopeMatch | None:
    if not can_start_scope(tokens[start]):
        return None
    match = _compile_pattern(_PATTERN).match(" ".join(tokens[start : start + _MAX_TOKENS]).rstrip())
    if match and match["first"] and match[0].startswith(("opening", "starting")) and "card" not in match[0]:
        return None  # `opening 2 starters` is a verb and an amount.
    return match and ScopeMatch(match, start + match[0].count(" ") + 1)


def is_core_scope(tokens: Sequence[str], start: int) -> bool:
    """Return whether a scope starts at `tokens[start]` that no partial name can extend over."""
    return tokens[start] in _CORE_KEYWORDS and bool(
        _compile_pattern(_CORE_PATTERN).match(" ".join(tokens[start : start + _MAX_TOKENS]))
    )


def parse_number(token: str) -> int:
    """Return the value of a cardinal or ordinal, in words or digits."""
    if token in _NUMBER_WORDS:
        return _NUMBER_WORDS[token]
    digits = token.strip("xstndrh")
    if len(digits) > 9 or int(digits) > limits.DECK_CARDS:
        raise QuerySyntaxError(
            f"{truncate_text(digits, 12)} is too large: a deck holds at most {limits.DECK_CARDS:,} cards."
        )
    return int(digits)
