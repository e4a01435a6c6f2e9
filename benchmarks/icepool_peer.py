"""Combos in icepool, with custom evaluators. Each call makes its own, so nothing is cached.

Cards are numbered, and icepool sees the highest first. A state is a bit mask.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import comb
from typing import Any

from icepool import Deck, MultisetEvaluator, Order, Reroll, UnsupportedOrder

from benchmarks.combos import Combo, ComboQuestion

_PROSPERITY_DEPTH = 6


def compute_optimized(question: ComboQuestion) -> Fraction:
    """The fastest evaluator found: greedy card order, and successful hands pruned at once."""
    if question.prosperity:
        return _compute_with_prosperity(question)
    combos = question.parse_combos()
    names = ["other", *reversed(_order_cards(combos))]
    live_masks = _build_live_masks(question, names, combos)
    complete = [0] * len(names)
    for number, combo in enumerate(combos):
        complete[min(map(names.index, combo))] |= 1 << number

    class Losing(_Descending):
        start = (1 << len(combos)) - 1

        def next_state(self, live: Any, order: Order, card: int, /, *counts: int) -> Any:
            live &= live_masks[card][counts[0]]
            return Reroll if live & complete[card] else live

    losing = Losing().evaluate(_build_deck(question, names).deal(question.drawn))
    return 1 - Fraction(losing.denominator(), comb(question.size, question.drawn))


def compute_naive(question: ComboQuestion) -> Fraction:
    """The naive evaluator: cards in list order, combos tested at the end. Ignores draw spells."""
    combos = question.parse_combos()
    names = ["other", *reversed(list(question.copies))]
    live_masks = _build_live_masks(question, names, combos)

    class Live(_Descending):
        start = (1 << len(combos)) - 1

        def next_state(self, live: Any, order: Order, card: int, /, *counts: int) -> Any:
            return live & live_masks[card][counts[0]]

    return 1 - Fraction(Live().evaluate(_build_deck(question, names).deal(question.drawn)).probability(0))


def _compute_with_prosperity(question: ComboQuestion) -> Fraction:
    """List the losing hands, then count each one's outs. Combos must need one copy of each card."""
    names = ["other", "prosperity", *reversed(_order_cards(question.parse_combos()))]
    combos = [sum(1 << names.index(name) for name in combo) for combo in question.parse_combos()]
    combos_of = [[combo for combo in combos if combo >> card & 1] for card in range(len(names))]

    class Losing(_Descending):
        def next_state(self, held: Any, order: Order, card: int, /, *counts: int) -> Any:
            if not counts[0] or not card:
                return held
            held |= 1 << card
            return Reroll if any(combo & held == combo for combo in combos_of[card]) else held

    left, lost = question.size - question.drawn, 0
    for held, hands in Losing().evaluate(_build_deck(question, names).deal(question.drawn)).items():
        missing = {combo & ~held for combo in combos} if held >> names.index("prosperity") & 1 else ()
        outs = sum(question.copies[names[bit.bit_length() - 1]] for bit in missing if bit.bit_count() == 1)
        lost += hands * comb(left - outs, _PROSPERITY_DEPTH)
    return 1 - Fraction(lost, comb(question.size, question.drawn) * comb(left, _PROSPERITY_DEPTH))


class _Descending(MultisetEvaluator):  # type: ignore[misc]  # icepool ships no types.
    start = 0

    def initial_state(self, order: Order, *_: Any, **__: Any) -> int:
        if order != Order.Descending:
            raise UnsupportedOrder
        return self.start


def _build_deck(question: ComboQuestion, names: Sequence[str]) -> Any:
    """Number the cards by their index in `names`. The first stands for all that are not named."""
    copies = [question.copies[name] for name in names[1:]]
    return Deck(dict(enumerate([question.size - sum(copies), *copies])))


def _build_live_masks(
    question: ComboQuestion, names: Sequence[str], combos: Sequence[Combo]
) -> list[list[int]]:
    """Return, for each card and each count of it drawn, the mask of the combos that stay live."""
    live_masks = [[-1] * (question.drawn + 1) for _ in names]
    for number, combo in enumerate(combos):
        for name, needed in combo.items():
            for count in range(needed):
                live_masks[names.index(name)][count] &= ~(1 << number)
    return live_masks


def _order_cards(combos: Sequence[Combo]) -> list[str]:
    """Order the cards greedily, so that few combos are started and unfinished at any point."""
    combos_of: dict[str, set[int]] = {}
    for number, combo in enumerate(combos):
        for name in combo:
            combos_of.setdefault(name, set()).add(number)
    order, started, unseen = [], set[int](), [len(combo) for combo in combos]

    def compute_cost(name: str) -> tuple[int, int]:
        own = combos_of[name]
        return len(own - started) - sum(unseen[number] == 1 for number in own), -len(own & started)

    while combos_of:
        order.append(min(combos_of, key=compute_cost))
        for number in combos_of.pop(order[-1]):
            started.add(number)
            unseen[number] -= 1
    return order
