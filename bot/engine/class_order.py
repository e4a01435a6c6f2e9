"""The equivalence classes of a residual formula, and a heuristic variable ordering for the DP."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from bot.engine.bits import list_set_bits, merge_masks
from bot.engine.cpu_limit import check_cpu_limit
from bot.engine.residual import ResidualGoal, list_disjunctions
from bot.engine.residual_table import ResidualTable

_MAX_DEFERRED_CLASSES = 2


class CardClass(NamedTuple):
    """An equivalence class: cards that a residual does not distinguish."""

    cards: list[int]
    cells: list[int]
    """The cell of the class's first card in each segment, then in the undealt rest."""
    all_cells: int
    """The mask of the cells of all cards in the class."""
    caps: tuple[int, ...]
    """For each of `cells`, the count above which further copies do not change the residual."""
    conjunctions: int
    shared_constraints: list[int]
    """Indexes of the constraints whose support includes both this class and another."""
    unit_constraint: int | None
    """The index of a constraint that only this class supports and that all of `conjunctions` imply."""


def order_classes(
    table: ResidualTable, start: ResidualGoal, segments: Sequence[int], varied: int, *, eliminate_units: bool
) -> list[CardClass]:
    """Return the classes that `start` depends on, in an order that keeps the DP's state count low.

    With `eliminate_units`, the order favours turning conjunctions into units, which the DP removes.
    """
    dnfs = list_disjunctions(start)
    classes = _build_classes(table, start, merge_masks(dnfs), segments)
    if len(classes) > 2:
        classes = _sort_greedily(
            classes, dnfs, _score_for_elimination if eliminate_units else _score_conjunction
        )
    # The classes in `varied`, such as a table's axes, go last, so that all decks share the earlier levels.
    deferred = (
        [card_class for card_class in classes if card_class.all_cells & varied * table.layout.every_row]
        if varied
        else []
    )
    if not 0 < len(deferred) <= _MAX_DEFERRED_CLASSES:
        return classes
    return [card_class for card_class in classes if card_class not in deferred] + [
        card_class._replace(unit_constraint=None) for card_class in deferred
    ]


def _build_classes(
    table: ResidualTable, start: ResidualGoal, live: int, segments: Sequence[int]
) -> list[CardClass]:
    rows = [table.layout.get_cells(1, segment) for segment in segments]
    every_row = sum(rows)
    constraints = [
        (table.supports[index], table.constraints[index][1], table.dependents[index] & live, index)
        for index in list_set_bits(table.get_constraints(live))
    ]
    classes = []
    for cards in table.partition_cards(start):
        check_cpu_limit()
        first_card, all_cells = cards & -cards, cards * every_row
        cells = [first_card * row for row in rows]
        caps = [0] * len(rows)
        conjunctions, shared, exclusive = 0, [], {}
        for support, count, dependents, constraint in [row for row in constraints if row[0] & all_cells]:
            conjunctions |= dependents
            for index, cell in enumerate(cells):
                if support & cell and count > caps[index]:
                    caps[index] = count
            if support & ~all_cells:
                shared.append(constraint)
            else:
                exclusive[dependents] = constraint
        classes.append(
            CardClass(
                list_set_bits(cards),
                cells,
                all_cells,
                tuple(caps),
                conjunctions,
                shared,
                exclusive.get(conjunctions),
            )
        )
    return classes


# The score that a constraint or conjunction adds to each of its `pending_count` unordered classes.
# `is_started` says whether any of its classes is ordered. The weights minimized the state count on random
# queries.


def _score_constraint(pending_count: int, is_started: bool) -> float:
    return 1 / pending_count - (not is_started)


def _score_conjunction(pending_count: int, is_started: bool) -> float:
    return (2 if is_started else -1) + (pending_count == 1)


def _score_for_elimination(pending_count: int, _: bool) -> float:
    return (0, 1.2, 3, 1)[pending_count] if pending_count < 4 else 0


def _sort_greedily(
    classes: list[CardClass], dnfs: list[int], score_conjunction: Callable[[int, bool], float]
) -> list[CardClass]:
    """Order `classes` by repeatedly selecting the one with the highest total score."""
    # Each conjunction and constraint is a hyperedge over classes. A constraint's ID is ~index.
    edges_by_class = [
        list_set_bits(card_class.conjunctions) + [~constraint for constraint in card_class.shared_constraints]
        for card_class in classes
    ]
    pending: dict[int, list[int]] = {}
    for index, edges in enumerate(edges_by_class):
        for edge in edges:
            pending.setdefault(edge, []).append(index)
    # Each DNF of a gate has equal total weight, so that a short one, such as "no brick", is decided early.
    max_dnf_size = max(map(int.bit_count, dnfs))
    weights = {
        conjunction: max_dnf_size / dnf.bit_count() for dnf in dnfs for conjunction in list_set_bits(dnf)
    }
    edge_scores = dict.fromkeys(pending, 0.0)
    scores = dict.fromkeys(range(len(classes)), 0.0)

    def update_scores(edge: int, is_started: bool) -> None:
        class_indexes = pending[edge]
        score = (
            _score_constraint(len(class_indexes), is_started)
            if edge < 0
            else weights[edge] * score_conjunction(len(class_indexes), is_started)
        )
        if delta := score - edge_scores[edge]:
            edge_scores[edge] = score
            for class_index in class_indexes:
                scores[class_index] += delta

    for edge in pending:
        update_scores(edge, False)
    order = []
    while scores:
        check_cpu_limit()
        del scores[best := max(scores, key=scores.__getitem__)]
        order.append(classes[best])
        for edge in edges_by_class[best]:
            pending[edge].remove(best)
            if pending[edge]:
                update_scores(edge, True)
    return order
