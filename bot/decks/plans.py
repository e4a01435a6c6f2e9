"""Siding plans: named swaps that are stored with a deck."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from bot import limits
from bot.errors import AmbiguousNameError, Example, NameCandidate, Span, UserError
from bot.normalization import normalize_name
from bot.text_format import format_list, format_quoted

PLAN_EXAMPLE = Example("deck plan", deck="Branded", name="vs combo", swap="-2 ash, +2 droll", going="second")

_GOING_SUFFIX = re.compile(r"(?i)(.*?), ?going (first|second) *")
_MAX_CANDIDATES = 10


class SidingPlan(NamedTuple):
    swap: str
    """A value for the option `swap`. A bound name, `[[card]]`, must be in the deck part that it leaves."""
    going: str | None = None


def format_plan_title(name: str, plan: SidingPlan) -> str:
    return f"{name}, going {plan.going}" if plan.going else name


def parse_plan_title(title: str) -> tuple[str, str | None]:
    """Return the name and `going` of a title from `format_plan_title`."""
    match = _GOING_SUFFIX.fullmatch(title)
    return (match[1], match[2].lower()) if match else (title, None)


def check_plan_count(plans: Mapping[str, SidingPlan]) -> None:
    if len(plans) > limits.PLANS_PER_DECK:
        raise UserError(f"A deck holds at most {limits.PLANS_PER_DECK} siding plans. Remove one first.")


def find_plan_name(plans: Mapping[str, SidingPlan], text: str, deck_name: str) -> str:
    """Return the key of `plans` that `text` spells. The error's candidates replace the option `plan`."""
    key = normalize_name(text)
    if exact := next((name for name in plans if normalize_name(name) == key), None):
        return exact
    if not plans:
        raise UserError(f"{deck_name} has no siding plans.", PLAN_EXAMPLE)
    from difflib import SequenceMatcher

    names = sorted(plans, key=lambda name: -SequenceMatcher(None, key[:100], normalize_name(name)).ratio())
    span = Span("plan", 0, len(text), text)
    listed_names = format_list(names, maximum=_MAX_CANDIDATES)
    raise AmbiguousNameError(
        f"{deck_name} has no plan {format_quoted(text)}. It has {listed_names}.",
        candidates=tuple(NameCandidate(name, name, span) for name in names[:_MAX_CANDIDATES]),
        span=span,
    )
