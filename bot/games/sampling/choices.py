"""The cards that a sample hand returns to the deck on a mulligan."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

from bot.engine.goal import Goal
from bot.games.rules import Mulligan
from bot.games.sampling.known_cards import compute_keep_probabilities
from bot.games.setup import GameSetup
from bot.games.spare_cards import rank_discards


def choose_cards_to_return(setup: GameSetup, goal: Goal | None, hand: Sequence[int], count: int) -> list[int]:
    """Return the optimal cards of `hand` to put back: exactly `count` under London, else at most `count`."""
    if setup.game.mulligan is Mulligan.LONDON:
        return _choose_cards_to_bottom(setup, goal, hand, count)
    if goal is None:
        return list(hand[-count:])
    # Imported lazily, because it loads NumPy.
    from bot.games.mulligan.advice import evaluate_hand

    copies = [hand.count(card) for card in range(len(setup.cards))]
    put_back = evaluate_hand(replace(setup, mulligans=1), goal, copies).put_back
    return [card for card, multiplicity in enumerate(put_back) for _ in range(multiplicity)]


def _choose_cards_to_bottom(
    setup: GameSetup, goal: Goal | None, hand: Sequence[int], count: int
) -> list[int]:
    choices = list(dict.fromkeys(combinations(sorted(hand), count)))
    probabilities = [Fraction(0)] * len(choices)
    if goal is not None and len(choices) > 1:
        probabilities = compute_keep_probabilities(setup, goal, hand, choices)

    best, _ = min(
        zip(choices, probabilities, strict=True),
        key=lambda pair: (-pair[1], rank_discards(setup.cards, hand, pair[0])),
    )
    return list(best)
