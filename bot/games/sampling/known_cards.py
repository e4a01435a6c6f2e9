"""Evaluation of goals on known cards, by reduction to an ordinary query.

Each known card becomes a distinct card of a synthetic deck, and the goal is translated to that deck.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from bot.decks.deck import Card
from bot.engine.goal import OPENING, AtLeast, CountScope, Goal, Not, Zone, list_counts
from bot.games.rules import build_generic_game
from bot.games.sampling.deal import SampledDeal
from bot.games.setup import GameSetup
from bot.games.solver import compute_probabilities, compute_probability


def is_goal_met(goal: Goal, sample: SampledDeal, seen: int) -> bool:
    """Return whether `sample` satisfies `goal`. Deadlines later than `seen` are clamped to `seen`."""
    counts = list_counts(goal)
    cards = [*sample.kept, *sample.prizes, *sample.library]
    # Replace each card by its index in the deal, to distinguish copies.
    hand_end, prize_end = len(sample.kept), len(sample.kept) + len(sample.prizes)
    indexes = list(range(len(cards)))
    indexed = replace(
        sample, kept=indexes[:hand_end], prizes=indexes[hand_end:prize_end], library=indexes[prize_end:]
    )
    indexes_by_scope = {
        scope: set(indexed.list_cards(scope._replace(seen=min(scope.seen, seen))))
        for scope in {count.scope for count in counts}
    }
    class_sizes = Counter(
        (card, scopes)
        for index, card in enumerate(cards)
        if (scopes := frozenset(scope for scope, members in indexes_by_scope.items() if index in members))
    )

    def translate_count(count: AtLeast) -> AtLeast:
        return translate_leaf(
            count, [card if count.scope in scopes else None for card, scopes in class_sizes], OPENING
        )

    # The whole synthetic deck is the hand, so the probability is 0 or 1. One filler keeps it nonempty.
    size = class_sizes.total() + 1
    setup = GameSetup(
        build_generic_game(size, size), tuple(Card("", copies) for copies in (*class_sizes.values(), 1)), size
    )
    return compute_probability(setup, map_counts(goal, translate_count)) == 1


def compute_keep_probabilities(
    setup: GameSetup, goal: Goal, hand: Sequence[int], choices: Sequence[Sequence[int]]
) -> list[Fraction]:
    """Return the probability of `goal` after bottoming each of `choices`, which have equal lengths."""
    hand_copies, bottomed = Counter(hand), len(choices[0])
    size = len(hand) - bottomed
    library_copies = [copies - hand_copies[card] for card, copies in enumerate(setup.copies)]
    origins = [*range(len(library_copies)), *hand_copies]

    def translate_count(count: AtLeast) -> AtLeast:
        zone, seen = count.scope
        return translate_leaf(
            count, origins, CountScope(zone, seen - bottomed * (zone in (Zone.SEEN, Zone.DECK)))
        )

    synthetic_setup = GameSetup(
        replace(setup.game, hand=size), (Card("", 0),) * len(origins), setup.seen - bottomed
    )
    decks = [
        (*library_copies, *(copies - choice.count(card) for card, copies in hand_copies.items()))
        for choice in choices
    ]
    hand_condition = AtLeast(size, (1 << len(origins)) - (1 << len(library_copies)), OPENING)
    return [
        probability or Fraction(0)
        for probability in compute_probabilities(
            synthetic_setup, map_counts(goal, translate_count), decks, hand_condition
        )
    ]


def translate_leaf(count: AtLeast, origins: Sequence[int | None], scope: CountScope) -> AtLeast:
    """Return `count` over a deck whose ith card is a copy of `origins[i]`, or is excluded if that is None."""

    def translate_mask(cards: int) -> int:
        return sum(1 << index for index, card in enumerate(origins) if card is not None and cards >> card & 1)

    return AtLeast(
        count.count, translate_mask(count.cards), scope, tuple(filter(None, map(translate_mask, count.names)))
    )


def map_counts(goal: Goal, translate_count: Callable[[AtLeast], AtLeast]) -> Goal:
    if isinstance(goal, AtLeast):
        return translate_count(goal)
    if isinstance(goal, Not):
        return Not(map_counts(goal.part, translate_count))
    return type(goal)(tuple(map_counts(part, translate_count) for part in goal.parts))
