"""Approximation of the optimal keep policy by a short rule, using greedy sequential covering."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from bot.engine.bits import list_set_bits
from bot.engine.cpu_limit import check_cpu_limit
from bot.engine.goal import Goal, list_counts
from bot.games.mulligan.solver import Decision, MulliganSolver
from bot.games.setup import GameSetup

_MAX_CLAUSES = 3
_TARGET_RULE_LENGTH = 70
_PLURALS = {"copy": "copies", "land": "lands"}
_NO_BOUND = np.iinfo(np.int8).max
"""Not the hand size, because the missing-card count can exceed it."""
_MISSING_CARDS = -1
"""Sentinel card mask for the feature that counts the cards a hand is missing."""


def derive_keep_rules(
    setup: GameSetup, goal: Goal, mulligan_solver: MulliganSolver, decisions: Sequence[Decision]
) -> list[str]:
    """Return a rule for each of `decisions` that covers its most probable keeps and no mulligan."""
    hands, classes = decisions[0].hands, mulligan_solver.solver.classes
    card_masks = _list_card_masks(goal, classes[: mulligan_solver.solver.filler_class])
    membership = np.array(
        [[bool(classes[class_index] & cards) for cards in card_masks] for class_index in hands.class_indexes],
        np.int8,
    ).T
    counts = membership.take(hands.cards.T, axis=1).sum(axis=1, dtype=np.int8)
    get_missing_counts = cache(lambda: mulligan_solver.count_missing_cards(hands))

    def format_rule(decision: Decision) -> str:
        if decision.kept.all():
            return "keep anything."
        clauses = _derive_clauses(setup, decision, card_masks, counts)
        # If a card is in several sets, their counts alone may not separate keeps from mulligans.
        if not clauses and (missing_counts := get_missing_counts()) is not None:
            clauses = _derive_clauses(
                setup, decision, [_MISSING_CARDS, *card_masks], np.vstack((missing_counts, counts))
            )
        return (
            f"keep {'; or '.join(clauses)}." if clauses else "no short rule fits; /opening judges any hand."
        )

    return list(map(format_rule, decisions))


def _derive_clauses(
    setup: GameSetup, decision: Decision, card_masks: list[int], counts: NDArray[np.int8]
) -> list[str]:
    """Return clauses that cover keeps by bounds on `counts` (a row per card mask, a column per hand)."""
    # Unlike Boolean indexing, `compress` keeps rows contiguous, which makes comparisons faster.
    mulliganed = counts.compress(~decision.kept, axis=1)
    uncovered = decision.hands.weights * decision.kept
    clauses: list[str] = []
    has_skipped_hands = False
    for _ in range(2 * _MAX_CLAUSES):
        if (
            not uncovered.any()
            or len(clauses) == _MAX_CLAUSES
            or sum(map(len, clauses)) > _TARGET_RULE_LENGTH
        ):
            break
        example = counts[:, uncovered.argmax()]
        minimum, maximum = example.copy(), example.copy()
        if _match_bounds(mulliganed, minimum, maximum).any():
            # A mulliganed hand has the same counts as this keep.
            has_skipped_hands = True
        else:
            _expand_bounds(minimum, maximum, mulliganed)
            bounds = zip(card_masks, minimum.tolist(), maximum.tolist(), strict=True)
            clauses.append(" and ".join(filter(None, (_format_bound(setup, *bound) for bound in bounds))))
        uncovered = uncovered * ~_match_bounds(counts, minimum, maximum)
    return [*clauses, "a hand as good"] if clauses and (has_skipped_hands or uncovered.any()) else clauses


def _list_card_masks(goal: Goal, classes: list[int]) -> list[int]:
    """Return the card masks of `goal` as unions of `classes`, since hands are enumerated by class.

    Cards that `goal` mentions but does not depend on are omitted.
    """
    mentioned = (sum(cards for cards in classes if cards & count.cards) for count in list_counts(goal))
    return list(dict.fromkeys(filter(None, mentioned)))


def _match_bounds(
    counts: NDArray[np.int8], minimum: NDArray[np.int8], maximum: NDArray[np.int8]
) -> NDArray[np.bool_]:
    return np.asarray(((counts >= minimum[:, None]) & (counts <= maximum[:, None])).all(axis=0))


def _expand_bounds(
    minimum: NDArray[np.int8], maximum: NDArray[np.int8], mulliganed: NDArray[np.int8]
) -> None:
    """Relax `minimum` and `maximum` in place, as far as possible without matching a `mulliganed` hand."""
    rows = range(len(minimum))
    for bounds, index in [*((maximum, row) for row in rows), *((minimum, row) for row in reversed(rows))]:
        check_cpu_limit()
        previous = bounds[index]
        bounds[index] = _NO_BOUND if bounds is maximum else 0
        if (false_positives := mulliganed[index, _match_bounds(mulliganed, minimum, maximum)]).size:
            bounds[index] = (
                max(previous, false_positives.min() - 1)
                if bounds is maximum
                else min(previous, false_positives.max() + 1)
            )


def _format_bound(setup: GameSetup, cards: int, minimum: int, maximum: int) -> str:
    name = (
        _format_card_set(setup, cards)
        if cards != _MISSING_CARDS
        else "card short"
        if maximum == 1
        else "cards short"
    )
    if maximum != 1:
        name = _PLURALS.get(name, name)
    if maximum == _NO_BOUND:
        return f"{minimum}+ {name}" if minimum else ""
    if cards == _MISSING_CARDS and not maximum:
        return "all you need"
    if not minimum:
        return f"at most {maximum} {name}" if maximum else f"no {name}"
    return f"exactly {minimum} {name}" if minimum == maximum else f"{minimum}-{maximum} {name}"


def _format_card_set(setup: GameSetup, cards: int) -> str:
    """Return a label for `cards`: a greedy cover by tags, then the names of the uncovered cards."""
    listed = [setup.cards[index] for index in list_set_bits(cards)]
    if len({card.name for card in listed}) == 1:
        return listed[0].name
    tagged: dict[str, int] = defaultdict(int)
    for index, card in enumerate(setup.cards):
        for tag in card.tags:
            tagged[tag] |= 1 << index
    names = []
    unnamed = cards
    for tag in sorted(tagged, key=lambda tag: (-tagged[tag].bit_count(), tag)):
        if tagged[tag] & unnamed and not tagged[tag] & ~cards:
            names.append(tag)
            unnamed &= ~tagged[tag]
    names += dict.fromkeys(setup.cards[index].name for index in list_set_bits(unnamed))
    return names[0] if len(names) == 1 else f"({' or '.join(names)})"
