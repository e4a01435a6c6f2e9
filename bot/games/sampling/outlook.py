"""The probability that a sampled deal meets a goal, given the cards seen so far."""

from collections import Counter
from fractions import Fraction

from bot.decks.deck import Card
from bot.engine.goal import OPENING, AtLeast, CountScope, Goal, Zone
from bot.games.rules import build_generic_game
from bot.games.sampling.deal import SampledDeal
from bot.games.sampling.known_cards import map_counts, translate_leaf
from bot.games.setup import GameSetup
from bot.games.solver import compute_probability


def compute_remaining_probability(goal: Goal, sample: SampledDeal, seen: int) -> Fraction:
    """Return the probability of `goal` if the library after `seen` cards is shuffled. Prizes are known.

    The known cards form the opening hand of a synthetic deck, and the rest of the library follows.
    """
    draw_count = seen - sample.hand_size
    # Each known card with the time at which it was seen, which is None for a Prize.
    known: Counter[tuple[int, int | None]] = Counter((card, sample.hand_size) for card in sample.kept)
    known.update((card, time) for time, card in enumerate(sample.library[:draw_count], sample.hand_size + 1))
    known.update((card, None) for card in sample.prizes)
    unknown = Counter(sample.library[draw_count:])
    hand_size, size = known.total(), known.total() + unknown.total()

    def translate_count(count: AtLeast) -> AtLeast:
        zone, deadline = count.scope

        def is_in_zone(time: int | None) -> bool:
            if time is None or zone is Zone.PRIZES:
                return time is None and zone is Zone.PRIZES
            return (time <= max(deadline, sample.hand_size)) != (zone is Zone.DECK)

        origins = [card if is_in_zone(time) else None for card, time in known]
        if deadline > seen:
            scope = CountScope(zone, min(hand_size + deadline - seen, size))
        else:
            scope = CountScope(Zone.SEEN, size) if zone is Zone.DECK else OPENING
        return translate_leaf(count, [*origins, *unknown], scope)

    cards = tuple(Card("", copies) for copies in (*known.values(), *unknown.values()))
    setup = GameSetup(build_generic_game(size, hand_size), cards, hand_size)
    condition = AtLeast(hand_size, (1 << len(known)) - 1, OPENING)
    return compute_probability(setup, map_counts(goal, translate_count), condition)
