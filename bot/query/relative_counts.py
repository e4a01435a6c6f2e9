"""Counts that depend on the number of copies: `all`, `both` and `not prized`."""

from collections.abc import Sequence
from dataclasses import replace

from bot.engine.bits import list_set_bits
from bot.engine.goal import AtLeast, CountScope, Goal, Not, list_counts
from bot.query.tree import Count


class _RelativeCount(int):
    """A threshold for the listed deck. For another deck it is `max(copies + offset, floor)`."""

    offset: int
    floor: int


def update_relative_count(count: Count, copies: int) -> None:
    """Set the bounds of `count` for a deck with `copies` of its cards."""
    if count.is_all:
        count.minimum, count.maximum = max(copies, 1), None
    elif count.unprized:
        count.minimum, count.maximum = 0, max(copies - count.unprized, -1)


def build_relative_goal(count: Count, scope: CountScope) -> Goal:
    threshold = _RelativeCount(count.minimum if count.maximum is None else count.maximum + 1)
    threshold.offset, threshold.floor = (0, 1) if count.is_all else (1 - count.unprized, 0)
    goal = AtLeast(threshold, count.cards, scope)
    return goal if count.is_all else Not(goal)


def has_relative_counts(goal: Goal | None) -> bool:
    return goal is not None and any(isinstance(leaf.count, _RelativeCount) for leaf in list_counts(goal))


def resolve_relative_counts(goal: Goal, copies: Sequence[int]) -> Goal:
    """Return `goal` with each relative threshold evaluated for the deck `copies`."""
    if isinstance(goal, AtLeast):
        if not isinstance(goal.count, _RelativeCount):
            return goal
        total = sum(copies[index] for index in list_set_bits(goal.cards))
        return goal._replace(count=max(total + goal.count.offset, goal.count.floor))
    if isinstance(goal, Not):
        return Not(resolve_relative_counts(goal.part, copies))
    return replace(goal, parts=tuple([resolve_relative_counts(part, copies) for part in goal.parts]))
