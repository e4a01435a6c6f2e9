"""Goal leaves that only a played game can decide. They combine with AllOf, AnyOf and Not as AtLeast does.

Each has a deadline `seen`, as CountScope has: the full opening hand plus the ordinary draws by then.
"""

from dataclasses import dataclass
from typing import TypeAlias

from bot.decks.deck import Card
from bot.engine.goal import AllOf, AnyOf, AtLeast, Goal, Not, Separate


@dataclass(frozen=True, slots=True)
class InPlay:
    """At least `count` of `cards` are on the field. A Pokémon that has evolved is its top card only."""

    count: int
    cards: int
    seen: int
    names: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Cast:
    """One of `cards` has been cast from the hand or, if it is given, `commander` from the command zone."""

    cards: int
    seen: int
    commander: Card | None = None


@dataclass(frozen=True, slots=True)
class CanPay:
    """The untapped sources can pay `cost`, such as `{1}{W}{W}`. Nothing is spent."""

    cost: str
    seen: int


PlayLeaf: TypeAlias = AtLeast | InPlay | Cast | CanPay
PlayGoal: TypeAlias = Goal | InPlay | Cast | CanPay


def list_leaves(goal: PlayGoal) -> list[PlayLeaf]:
    if isinstance(goal, Not):
        return list_leaves(goal.part)
    if isinstance(goal, AllOf | AnyOf | Separate):
        return [leaf for part in goal.parts for leaf in list_leaves(part)]
    return [goal]


def get_deadline(leaf: PlayLeaf) -> int:
    return leaf.scope.seen if isinstance(leaf, AtLeast) else leaf.seen
