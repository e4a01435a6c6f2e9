"""What remains of a goal as its deadlines are evaluated, over classes of cards."""

from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum, auto
from itertools import combinations
from typing import NamedTuple, TypeAlias

from bot.games.play.piles import FIELD, list_classes


class Scope(IntEnum):
    HELD = auto()
    """The hand and every card that was put into play."""
    IN_PLAY = auto()
    CAST = auto()
    MANA = auto()
    LIBRARY = auto()
    HIDDEN = auto()
    """Prizes, or cards banished face down."""
    LIBRARY_AND_HIDDEN = auto()
    """A LIBRARY count that waits for the hidden cards, which its `pile` includes, to be revealed."""


class Leaf(NamedTuple):
    scope: Scope
    phase: int
    minimum: int
    mask: int = 0
    names: tuple[int, ...] = ()
    cost: str = ""
    pile: int | None = None
    """The cards counted at the deadline, kept while the rest of a SEPARATE gate is undecided."""


class Operator(IntEnum):
    ALL = auto()
    ANY = auto()
    NOT = auto()
    SEPARATE = auto()


class Gate(NamedTuple):
    operator: Operator
    parts: tuple["Node", ...]


Node: TypeAlias = bool | Leaf | Gate
LeafReader: TypeAlias = Callable[[Leaf], bool | Leaf]
"""Returns a leaf's value, the leaf with its `pile`, or the leaf unchanged if its deadline is another."""


class Residual:
    """An interned Node, with the properties that the rules read on every move."""

    __slots__ = (
        "cache", "early_phases", "has_mana_leaf", "is_decided", "is_met", "is_monotone", "leaves", "mask",
        "node", "phases", "scopes", "table",
    )  # fmt: skip

    def __init__(self, node: Node, table: dict[Node, "Residual"]) -> None:
        self.node, self.table = node, table
        self.is_decided, self.is_met = isinstance(node, bool), node is True
        signed_leaves = [pair for pair in iter_leaves(node) if _is_pending(pair[0])]
        self.leaves = [leaf for leaf, _ in signed_leaves]
        self.scopes = {leaf.scope for leaf in self.leaves}
        self.has_mana_leaf = Scope.MANA in self.scopes
        self.phases = sorted({leaf.phase for leaf in self.leaves})
        late_phases = {
            leaf.phase for leaf, positive in signed_leaves if not positive or leaf.scope > Scope.MANA
        }
        self.early_phases = [phase for phase in self.phases if phase not in late_phases]
        """Deadlines that more cards can only help, which may therefore be met at any earlier moment."""
        self.is_monotone = not late_phases
        self.mask = self.get_mask(*Scope)
        self.cache: dict[object, Residual] = {}

    def get_mask(self, *scopes: Scope) -> int:
        mask = 0
        for leaf in self.leaves:
            mask |= leaf.mask if leaf.scope in scopes else 0
        return mask

    def reduce_with(self, read_leaf: LeafReader) -> "Residual":
        return get_residual(reduce_node(self.node, read_leaf), self.table)

    def reduce_phase(self, phase: int, value: bool) -> "Residual":
        """Return the residual if every leaf of `phase` has `value`."""
        if (phase, value) not in self.cache:
            self.cache[phase, value] = self.reduce_with(lambda leaf: value if leaf.phase == phase else leaf)
        return self.cache[phase, value]


def get_residual(node: Node, table: dict[Node, Residual]) -> Residual:
    if node not in table:
        table[node] = Residual(node, table)
    return table[node]


def iter_leaves(node: Node, *, positive: bool = True) -> Iterator[tuple[Leaf, bool]]:
    """Yield each leaf, and whether it is under an even number of negations."""
    if isinstance(node, Leaf):
        yield node, positive
    elif isinstance(node, Gate):
        for part in node.parts:
            yield from iter_leaves(part, positive=positive != (node.operator is Operator.NOT))


def count_matches(leaf: Leaf, pile: int) -> int:
    return sum(1 for name in leaf.names if pile & name) if leaf.names else (pile & leaf.mask) % FIELD


def reduce_node(node: Node, read_leaf: LeafReader, *, is_separate: bool = False) -> Node:
    if isinstance(node, bool):
        return node
    if isinstance(node, Leaf):
        leaf = read_leaf(node) if _is_pending(node) else node
        if isinstance(leaf, bool) or _is_pending(leaf):
            return leaf
        return count_matches(leaf, leaf.pile or 0) >= leaf.minimum and (leaf if is_separate else True)
    operator = node.operator
    nested = is_separate or operator is Operator.SEPARATE
    absorbing = operator is Operator.ANY
    parts = []
    for part in node.parts:
        reduced = reduce_node(part, read_leaf, is_separate=nested)
        if operator is Operator.NOT:
            return not reduced if isinstance(reduced, bool) else Gate(operator, (reduced,))
        if reduced is absorbing:
            return absorbing
        if not isinstance(reduced, bool):
            parts.append(reduced)
    if not parts:
        return not absorbing
    gate = Gate(operator, tuple(parts))
    if nested and not is_separate and not any(_is_pending(leaf) for leaf, _ in iter_leaves(gate)):
        return _can_assign(parts, frozenset())
    return parts[0] if len(parts) == 1 and operator is not Operator.SEPARATE else gate


def _is_pending(leaf: Leaf) -> bool:
    return leaf.pile is None or leaf.scope is Scope.LIBRARY_AND_HIDDEN


def _can_assign(parts: Sequence[Node], used: frozenset[tuple[int, int, int]]) -> bool:
    """Return whether every part can have its own cards. A card is (area, class, index).

    The copies held at an earlier deadline are taken to be among those held at a later one.
    """
    if not parts:
        return True
    part, *rest = parts
    if isinstance(part, Gate):
        if part.operator is Operator.ANY:
            return any(_can_assign([option, *rest], used) for option in part.parts)
        return _can_assign([*part.parts, *rest], used)
    assert isinstance(part, Leaf)
    pile, area = (part.pile or 0) & part.mask, part.scope if part.scope > Scope.MANA else Scope.HELD
    cards = [(int(area), c, index) for c in list_classes(pile) for index in range(pile >> c & FIELD)]
    for chosen in combinations([card for card in cards if card not in used], part.minimum):
        chosen_pile = sum(1 << offset for _, offset, _ in chosen)
        if count_matches(part, chosen_pile) >= part.minimum and _can_assign(rest, used.union(chosen)):
            return True
    return False
