"""A parsed question with resolved deadlines: its goal, its formatted text and its variants."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property

from bot.engine.bits import list_set_bits, merge_masks
from bot.engine.goal import (
    ALWAYS,
    AllOf,
    AnyOf,
    AtLeast,
    CountScope,
    Goal,
    Not,
    Separate,
    Zone,
    build_range_goal,
)
from bot.errors import UserError
from bot.query.corrections import parse_with_corrections
from bot.query.deadlines import DeadlineResolver
from bot.query.formatter import QueryFormatter
from bot.query.parser import parse_question
from bot.query.relative_counts import build_relative_goal, update_relative_count
from bot.query.source import SourceText
from bot.query.symbols import CardLike, DeckLike, SymbolTable
from bot.query.tree import (
    IN_OPENING,
    Action,
    Count,
    Join,
    Negation,
    Node,
    can_separate,
    iter_counts,
    rewrite_tree,
    unwrap_saved,
)
from bot.query.words import build_key

READING_LENGTH = 400

_JOINS: dict[str, Callable[[tuple[Goal, ...]], Goal]] = {"and": AllOf, "or": AnyOf, "+": Separate}


class Question:
    """`goal` is the target event and `given` the condition, if any. Other properties are computed lazily."""

    def __init__(
        self, tree: Node, symbols: SymbolTable, clock: DeadlineResolver, *, dated: bool = False
    ) -> None:
        self._dated = dated
        self.tree, self.symbols, self.clock = tree, symbols, clock
        self.target: Node = tree
        self.condition: Node | None = None
        root = unwrap_saved(tree)
        if isinstance(root, Join) and root.word == "given":
            self.target, self.condition = root.parts
        self._has_action_goals = self.has_actions = False
        """Whether a count has an action, so that its goal depends on more than the tree."""
        self._goal, self.given = self.build_goals(self._record_action)

    def _record_action(self, count: Count) -> Goal:
        self.has_actions = True
        return ALWAYS

    @property
    def goal(self) -> Goal:
        if self.has_actions and not self._has_action_goals:
            raise UserError(
                "“cast”, “mana” and “in play” cannot be used here. Count the cards that you draw."
            )
        return self._goal

    def build_goals(self, build_action_goal: Callable[[Count], Goal]) -> tuple[Goal, Goal | None]:
        """Return the goals of the target and the condition, with `build_action_goal` for each action."""
        return (
            _build_goal(self.target, self.clock, build_action_goal),
            _build_goal(self.condition, self.clock, build_action_goal) if self.condition else None,
        )

    def with_goals(self, goal: Goal, given: Goal | None) -> "Question":
        """Return the question with the results of `build_goals` as its `goal` and `given`."""
        question = copy(self)
        question._goal, question.given, question._has_action_goals = goal, given, True
        return question

    @cached_property
    def scopes(self) -> set[CountScope]:
        return {self.clock.get_scope(count) for count in self.counts}

    @cached_property
    def negated_actions(self) -> set[Action]:
        """The actions that occur under `not`."""
        return set(_iter_negated_actions(self.tree)) if self.has_actions else set()

    @property
    def has_competing_costs(self) -> bool:
        """Whether an `and` joins two actions, which can then need the same mana."""
        return self.has_actions and _count_joint_actions(self.target) > 1

    @property
    def bounds(self) -> tuple[tuple[int, int | None], ...]:
        """The minimum and maximum of each count."""
        return tuple((count.minimum, count.maximum) for count in self.counts)

    @property
    def has_inner_negated_payment(self) -> bool:
        """Whether `cast` or `mana` is under a `not` that does not cover the whole question."""
        if not self.has_negated_payment:
            return False
        root = unwrap_saved(self.tree)
        return not isinstance(root, Negation) or any(_iter_negated_actions(root.part))

    @property
    def has_negated_payment(self) -> bool:
        return bool(self.negated_actions - {Action.IN_PLAY})

    @cached_property
    def counts(self) -> tuple[Count, ...]:
        """Every count in the question and its condition."""
        return tuple(iter_counts(self.tree))

    @cached_property
    def sets(self) -> frozenset[int]:
        """The card masks that the question distinguishes."""
        return frozenset(cards for count in self.counts for cards in (count.cards, *(count.different or ())))

    @property
    def single(self) -> Count | None:
        """The target if it is a single count of cards drawn or in play, else None."""
        target = unwrap_saved(self.target)
        return target if isinstance(target, Count) and target.action in (None, Action.IN_PLAY) else None

    @property
    def uses_moment(self) -> bool:
        """Whether any count uses the default deadline."""
        return any(
            count.zone is not Zone.PRIZES and self.clock.get_deadline(count) is None for count in self.counts
        )

    @cached_property
    def has_deadlines(self) -> bool:
        return any(count.deadline is not None for count in self.counts)

    @cached_property
    def has_undated_hand_traps(self) -> bool:
        return any(count.is_undated_hand_trap for count in self.counts)

    @property
    def _shows_deadlines(self) -> bool:
        return (
            self.has_deadlines
            or self.has_actions
            or (self.clock.hand_traps_in_opening and self.has_undated_hand_traps)
        )

    def build_formatter(self, cards: Sequence[CardLike]) -> QueryFormatter:
        return QueryFormatter(
            cards,
            self.clock,
            self._dated or self._shows_deadlines,
            self.symbols.implied,
            symbols=self.symbols,
        )

    def format_reading(
        self,
        cards: Sequence[CardLike],
        varied: int = 0,
        length: int = READING_LENGTH,
        *,
        any_number: bool = False,
    ) -> str:
        """Return the question as text with the copies in `cards`, abbreviated if longer than `length`.

        The copies of `varied` cards are omitted, and with `any_number` so is the target's number.
        """
        formatter = replace(
            self.build_formatter(cards), varied=varied, any_number=self.single if any_number else None
        )
        full = formatter.format_node(self.tree)
        return (
            full
            if len(full) <= length
            else replace(formatter, brief=True).format_truncated(self.tree, length)
        )

    def format_label(self, length: int = 80) -> str:
        """Return the target in at most `length` characters, for a row or a chart."""
        return replace(self.build_formatter(self.symbols.cards), brief=True).format_truncated(
            self.target, length
        )

    def with_moment_label(self, words: str) -> "Question":
        """Return the question with `words` as the label of its default deadline."""
        return Question(self.tree, self.symbols, replace(self.clock, words=words))

    def with_number(self, number: int) -> "Question":
        """Return a question of a single count with `number` in place of its own."""
        count = self.counts[0]
        minimum = number if count.maximum is None or count.is_exact else 0
        return self.with_target(
            replace(
                count,
                minimum=minimum,
                maximum=None if count.maximum is None else number,
                is_all=False,
                unprized=0,
            )
        )

    @cached_property
    def has_relative_counts(self) -> bool:
        """Whether a threshold depends on the number of copies."""
        return any(count.is_all or count.unprized for count in self.counts)

    def with_copies(self, copies: Sequence[int]) -> "Question":
        """Return the question with each threshold that depends on the copies evaluated for `copies`."""
        tree = rewrite_tree(self.tree, replace)
        for count in iter_counts(tree):
            update_relative_count(count, sum(copies[index] for index in list_set_bits(count.cards)))
        return Question(tree, self.symbols, self.clock, dated=self._dated)

    def with_target(self, target: Node) -> "Question":
        """Return a question with `target` and the same condition."""
        tree = Join("given", (target, self.condition)) if self.condition else target
        return Question(tree, self.symbols, self.clock, dated=self._shows_deadlines)

    def split_parts(self) -> tuple[str, list["Question"]]:
        """Return the target's root operator and its operands, both empty if it is not a Join."""
        target = unwrap_saved(self.target)
        if not isinstance(target, Join):
            return "", []
        return target.word, [self.with_target(part) for part in target.parts]

    def with_separate_cards(self) -> "Question | None":
        """Return the question with `+` wherever `and` joins parts that share cards, if it does."""
        return self._rewrite_target(_join_overlapping_parts)

    def with_hand_traps(self, *, in_opening: bool) -> "Question":
        """Return the question with undated hand traps counted in the opening hand if `in_opening`."""
        return Question(self.tree, self.symbols, replace(self.clock, hand_traps_in_opening=in_opening))

    def with_turns_reaching_forward(self) -> "Question":
        """Return the question with each undated part after a `by turn` given that deadline."""

        def apply_deadline(node: Node) -> Node:
            if (
                isinstance(node, Count)
                and self.clock.get_deadline(node) is None
                and node.follows not in (None, IN_OPENING)
            ):
                return replace(node, deadline=node.follows)
            return node

        return Question(rewrite_tree(self.tree, apply_deadline), self.symbols, self.clock)

    def _rewrite_target(self, transform: Callable[[Node], Node]) -> "Question | None":
        target = rewrite_tree(self.target, transform)
        return None if target == self.target else self.with_target(target)


def check_question(name: str, text: str, deck: DeckLike) -> None:
    """Raise a UserError unless `text` can be saved in `deck` as the question `name`, new or replacing."""
    others = {other: saved for other, saved in deck.questions.items() if build_key(other) != build_key(name)}
    symbols = SymbolTable(deck.main, deck, questions=others | {name: text})
    parse_with_corrections(
        SourceText.from_option("want", text),
        symbols,
        lambda each: parse_question(each, symbols, saved_as=name),
    )


def _count_joint_actions(node: Node) -> int:
    """Return the greatest number of actions that one way of satisfying `node` needs."""
    if isinstance(node, Count):
        return int(node.action is not None)
    if isinstance(node, Join):
        counts = [_count_joint_actions(part) for part in node.parts]
        return max(counts) if node.word == "or" else sum(counts)
    return _count_joint_actions(node.part)


def _iter_negated_actions(node: Node) -> Iterator[Action]:
    node = unwrap_saved(node)
    if isinstance(node, Negation):
        yield from (count.action for count in iter_counts(node) if count.action)
    elif isinstance(node, Join):
        for part in node.parts:
            yield from _iter_negated_actions(part)


def _build_goal(node: Node, clock: DeadlineResolver, build_action_goal: Callable[[Count], Goal]) -> Goal:
    if isinstance(node, Count):
        if node.action:
            return build_action_goal(node)
        scope, names = clock.get_scope(node), node.different or ()
        if node.is_all or node.unprized:
            return build_relative_goal(node, scope)
        if node.maximum is None:
            return AtLeast(node.minimum, node.cards, scope, names)
        if node.minimum:
            return build_range_goal(node.minimum, node.maximum, node.cards, scope, names)
        return Not(AtLeast(node.maximum + 1, node.cards, scope, names))
    if isinstance(node, Join):
        return _JOINS[node.word](tuple([_build_goal(part, clock, build_action_goal) for part in node.parts]))
    goal = _build_goal(node.part, clock, build_action_goal)
    return Not(goal) if isinstance(node, Negation) else goal


def _list_conjuncts(node: Node) -> list[Node]:
    inner = unwrap_saved(node)
    if isinstance(inner, Join) and inner.word == "and":
        return [conjunct for part in inner.parts for conjunct in _list_conjuncts(part)]
    return [node]


def _join_overlapping_parts(node: Node) -> Node:
    if not isinstance(node, Join) or node.word != "and":
        return node
    separable, rest = [], []
    union_mask = overlap_mask = 0
    for part in _list_conjuncts(node):
        counts = list(iter_counts(part))
        if can_separate(part) and all(count.zone is Zone.SEEN for count in counts):
            cards = merge_masks(count.cards for count in counts)
            overlap_mask |= union_mask & cards
            union_mask |= cards
            separable.append(part)
        else:
            rest.append(part)
    if not overlap_mask:
        return node
    return Join("and", (Join("+", tuple(separable)), *rest)) if rest else Join("+", tuple(separable))
