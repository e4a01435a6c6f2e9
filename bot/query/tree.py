"""The syntax tree of a question, with its names resolved."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal, TypeAlias

from bot.engine.goal import Zone
from bot.query.symbols import Symbol

IN_OPENING = 0
"""The deadline `in opening`. A positive deadline is a turn number, and -n is the first n cards."""


class Action(StrEnum):
    """What a count requires beyond drawing its cards. The value is its keyword."""

    IN_PLAY = "in play"
    CAST = "cast"
    PAY = "mana"


@dataclass(slots=True)
class Count:
    minimum: int
    maximum: int | None
    names: tuple[Symbol, ...]
    cards: int
    follows: int | None = None
    """The nearest preceding deadline, which applies if neither `deadline` nor the command sets one."""
    deadline: int | None = None
    zone: Zone = Zone.SEEN
    different: tuple[int, ...] | None = None
    """For a count of distinct names, `cards` split into one mask for each name."""
    is_hand_trap: bool = False
    """Every name counted is a hand-trap tag, or a card that has one."""
    is_all: bool = False
    """`minimum` is the number of copies of `cards`, and changes with it."""
    unprized: int = 0
    """If positive, `maximum` is the number of copies of `cards` minus this, and changes with it."""
    is_mulligan: bool = False
    """The count is of Basics in the first hand dealt, before Pokémon's redraw."""
    action: Action | None = None
    cost: str = ""
    """The mana cost of Action.PAY, whose `cards` is empty."""
    is_commander: bool = False
    """The name is a card in the command zone, and `cards` is empty."""
    is_on_curve: bool = False
    """`on curve` was typed, so `curve_turn` overrides any other deadline."""
    curve_turn: int | None = field(default=None, compare=False)
    """The default deadline of `action`, which is set when the count is bound to a scenario."""
    is_bare: bool = field(default=False, compare=False)
    """It was typed with no amount and no verb."""
    is_grouped: bool = field(default=False, compare=False)
    """It was typed in parentheses."""
    is_condition: bool = field(default=False, compare=False)
    """It was joined as a conjunct, with words that can also state a condition."""
    variant: dict[str, Any] | None = field(default=None, compare=False)
    """The field values of a second reading of its amount."""

    @property
    def is_exact(self) -> bool:
        return self.minimum == self.maximum

    @property
    def is_undated_hand_trap(self) -> bool:
        return self.is_hand_trap and self.deadline is None and self.zone is Zone.SEEN


@dataclass(slots=True)
class Join:
    word: Literal["and", "or", "+", "given"]
    parts: tuple["Node", ...]
    is_grouped: bool = field(default=False, compare=False)
    """Parentheses or a list fix its extent."""
    is_comma_list: bool = field(default=False, compare=False)
    """It was typed as `a, b or c`."""


@dataclass(slots=True)
class Negation:
    part: "Node"
    is_verb: bool = field(default=False, compare=False)
    """It was typed as a verb such as `miss`, whose object can extend over `and`."""


@dataclass(slots=True)
class Saved:
    """A saved question, used by its name."""

    name: str
    part: "Node"


Node: TypeAlias = Count | Join | Negation | Saved


def unwrap_saved(node: Node) -> Node:
    while isinstance(node, Saved):
        node = node.part
    return node


def iter_counts(node: Node) -> Iterator[Count]:
    if isinstance(node, Count):
        yield node
    elif isinstance(node, Join):
        for part in node.parts:
            yield from iter_counts(part)
    else:
        yield from iter_counts(node.part)


def can_separate(node: Node) -> bool:
    """Return whether `node` may be a part of `+`: an "at least" count, or `or` and `+` of them."""
    if isinstance(node, Count):
        return node.maximum is None and node.action is None
    if isinstance(node, Join):
        return node.word == "+" or (node.word == "or" and all(map(can_separate, node.parts)))
    return isinstance(node, Saved) and can_separate(node.part)


def rewrite_tree(node: Node, transform: Callable[[Node], Node]) -> Node:
    """Return a copy of `node` with `transform` applied to every node, in post-order."""
    if isinstance(node, Join):
        node = Join(
            node.word,
            tuple(rewrite_tree(part, transform) for part in node.parts),
            node.is_grouped,
            node.is_comma_list,
        )
    elif isinstance(node, Negation):
        node = Negation(rewrite_tree(node.part, transform), node.is_verb)
    elif isinstance(node, Saved):
        node = Saved(node.name, rewrite_tree(node.part, transform))
    return transform(node)
