"""One shuffled deck, dealt by a game's rules. The same seed and mulligans give the same cards."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from bot.engine.goal import CountScope, Zone
from bot.errors import InvalidDealError
from bot.games.rules import BasicRule, Mulligan
from bot.games.setup import GameSetup

Chooser = Callable[[Sequence[int], int], list[int]]
"""Maps a hand and a count to the cards to put back. Under a partial mulligan the count is a maximum."""


@dataclass(frozen=True, slots=True)
class SampledDeal:
    """The zone and order of every card, each as an index into `GameSetup.cards`."""

    hand_size: int
    """The full opening hand size, which `CountScope.seen` includes."""
    kept: list[int]
    prizes: list[int]
    library: list[int]
    put_back: list[int]
    repaired: int = 0
    """The number of redraws or swaps needed to get a Basic."""

    def list_cards(self, scope: CountScope) -> list[int]:
        draws = scope.seen - self.hand_size
        match scope.zone:
            case Zone.OPENING:
                return self.kept
            case Zone.PRIZES:
                return self.prizes
            case Zone.SEEN:
                return self.kept + self.library[:draws]
            case Zone.DECK:
                return self.library[draws:]


def sample_deal(setup: GameSetup, seed: int, mulligans: int, choose: Chooser) -> SampledDeal:
    """Return the deal for `seed` after `mulligans`. Under a Basic rule, the deck must hold a starter."""
    size, is_partial_mulligan = setup.hand, setup.game.replaces_cards
    random = Random(f"{seed} {0 if is_partial_mulligan else mulligans}")
    deck = [index for index, card in enumerate(setup.cards) for _ in range(card.copies)]
    random.shuffle(deck)
    repaired = _ensure_basic(setup, deck, random)
    hand, library, put_back = deck[:size], deck[size:], []
    if is_partial_mulligan and mulligans:
        put_back = choose(hand, setup.max_replaced)
        if len(put_back) > len(library):
            raise InvalidDealError(f"A deck of {setup.size} is too small to draw replacements from.")
        hand, library = hand + library[: len(put_back)], library[len(put_back) :]
    elif bottomed := setup.game.count_bottomed_cards(mulligans):
        put_back = choose(hand, bottomed)
    for card in put_back:
        hand.remove(card)
    library += put_back
    if put_back and setup.game.mulligan is Mulligan.REPLACE:
        random.shuffle(library)
    prizes = setup.game.prizes or 0
    return SampledDeal(size, hand, library[:prizes], library[prizes:], put_back, repaired)


def _ensure_basic(setup: GameSetup, deck: list[int], random: Random) -> int:
    """Reorder `deck` in place until its opening hand holds a starter, and return the attempt count."""
    starters, size, attempt_count = setup.starters, setup.hand, 0
    while setup.basic_rule is not BasicRule.NONE and not any(starters >> card & 1 for card in deck[:size]):
        attempt_count += 1
        if setup.basic_rule is BasicRule.REDRAW:
            random.shuffle(deck)
        else:
            basic = random.choice([index for index, card in enumerate(deck) if starters >> card & 1])
            swapped = random.randrange(size)
            deck[swapped], deck[basic] = deck[basic], deck[swapped]
            deck[size:] = random.sample(deck[size:], len(deck) - size)
    return attempt_count
