"""Goals: Boolean formulas over card counts.

A set of cards is a bit mask: bit i represents every copy of the deck's ith card.
"""

from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple, TypeAlias


class Zone(IntEnum):
    OPENING = auto()
    """The hand that is kept, before any draw or draw spell."""
    SEEN = auto()
    PRIZES = auto()
    DECK = auto()


class CountScope(NamedTuple):
    """The zone and time at which cards are counted.

    For SEEN and DECK, `seen` is the time: the full opening hand size plus the number of cards drawn.
    """

    zone: Zone
    seen: int = 0


OPENING = CountScope(Zone.OPENING)
PRIZES = CountScope(Zone.PRIZES)


class AtLeast(NamedTuple):
    count: int  # type: ignore[assignment]  # Shadows tuple.count, which is unused.
    cards: int
    scope: CountScope
    names: tuple[int, ...] = ()
    """To count distinct names: the partition of `cards` into one mask per name."""


@dataclass(frozen=True, slots=True)
class Separate:
    """Disjoint sets of cards satisfy all `parts`, which are AtLeast, or AnyOf and Separate of those."""

    parts: tuple["Goal", ...]


@dataclass(frozen=True, slots=True)
class AllOf:
    parts: tuple["Goal", ...]


@dataclass(frozen=True, slots=True)
class AnyOf:
    parts: tuple["Goal", ...]


@dataclass(frozen=True, slots=True)
class Not:
    part: "Goal"


Goal: TypeAlias = AtLeast | Separate | AllOf | AnyOf | Not

ALWAYS = AllOf(())


def build_range_goal(
    minimum: int, maximum: int, cards: int, scope: CountScope, names: tuple[int, ...] = ()
) -> Goal:
    return AllOf((AtLeast(minimum, cards, scope, names), Not(AtLeast(maximum + 1, cards, scope, names))))


def list_counts(goal: Goal) -> list[AtLeast]:
    """Return the AtLeast leaves of `goal`, from left to right."""
    counts = []
    pending = [goal]
    while pending:
        part = pending.pop()
        if isinstance(part, AtLeast):
            counts.append(part)
        elif isinstance(part, Not):
            pending.append(part.part)
        else:
            pending += part.parts[::-1]
    return counts


def collect_scopes(goal: Goal) -> set[CountScope]:
    return {count.scope for count in list_counts(goal)}
