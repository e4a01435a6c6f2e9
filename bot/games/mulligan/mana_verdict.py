"""Keep or mulligan in Magic, by the expected mana spent on spells in the first five turns.

Both expectations are seeded Monte Carlo estimates, with `CurveModel` as a control variate. Mana alone would
give up a card to improve a cheap hand, since it ignores what the card does after turn five. So each card
lost is also charged a share of the mana that an average hand spends.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, combinations, pairwise
from math import hypot, sqrt
from random import Random
from statistics import fmean, pstdev
from typing import NamedTuple

from bot.engine.bits import merge_masks
from bot.engine.cpu_limit import check_cpu_limit
from bot.errors import InvalidDealError
from bot.games.mana.policy import build_schedule
from bot.games.mulligan.card_kinds import CardKind, DeckKinds
from bot.games.mulligan.curve_model import (
    CLASS_UNITS,
    CLASSES,
    LAND_CLASS,
    TURN_COUNT,
    CurveModel,
)
from bot.games.mulligan.playout import Player
from bot.games.setup import GameSetup

GAME_COUNT = 600
_CARD_SHARE = 0.1
"""The charge for a lost card. It is calibrated to the usual rule of keeping two to five lands in 24 of 60."""
_Z_SCORE = 1.96
"""Margins are half of a 95% confidence interval."""


class Mean(NamedTuple):
    mean: float
    margin: float


class ManaVerdict(NamedTuple):
    keep: Mean
    mulligan: Mean
    charge: float
    """The expected charge for the cards that the mulligan loses, in mana."""
    gap: Mean
    """The advantage of keeping: `keep` less `mulligan`, plus `charge`."""


class HandEvaluator:
    """Estimates for the first hand of `deck`. `mulligans` is a limit; None allows a hand of four cards."""

    def __init__(
        self, setup: GameSetup, deck: DeckKinds, mulligans: int | None = None, game_count: int = GAME_COUNT
    ) -> None:
        self._deck, self._game_count = deck, game_count
        self._cards = list(chain(*deck.by_card))
        schedule = build_schedule(
            setup.game, setup.size, TURN_COUNT, second=setup.second, mulligans=mulligans
        )
        self._hand_size, self._bottomed_counts = schedule.hand, schedule.bottomed[1:]
        if not self._bottomed_counts:
            raise InvalidDealError(f"A deck of {setup.size} is too small to mulligan and play five turns.")
        draws = bool(setup.game.first_turn_draws[setup.second])
        classes = [card.card_class for card in self._cards]
        commander_state = sum(card.unit for card in deck.commanders)
        self._model = CurveModel(
            list(map(classes.count, CLASSES)), commander_state, draws_on_first_turn=draws
        )
        self.card_charge = self._model.compute_hand_means(schedule.hand, [0], 0)[0] * _CARD_SHARE
        self._means = self._model.compute_hand_means(schedule.hand, self._bottomed_counts, self.card_charge)
        self._player = Player(self._model, deck, draws_on_first_turn=draws)

    def evaluate_hand(self, slots: Sequence[int]) -> ManaVerdict:
        keep, (mana, score) = self.estimate_keep(slots), self.mulligan_means
        gap = Mean(keep.mean - score.mean, hypot(keep.margin, score.margin))
        return ManaVerdict(keep, mana, mana.mean - score.mean, gap)

    def estimate_keep(self, slots: Sequence[int]) -> Mean:
        """Estimate for a hand that has, for each card mask in `slots`, one random card of that mask."""
        owners = [index for index, kinds in enumerate(self._deck.by_card) for _ in kinds]
        assumed = self._deck.assumed_spells
        masks = [mask | assumed if mask & assumed else mask for mask in sorted(slots)]
        candidates = sorted(
            ([index for index, owner in enumerate(owners) if mask >> owner & 1] for mask in masks), key=len
        )
        for number, options in enumerate(candidates):
            if sum(not set(options).isdisjoint(earlier) for earlier in candidates[:number]) >= len(options):
                raise InvalidDealError("The groups in hand share too many cards. Name the cards instead.")
        random = Random("keep")
        return _compute_mean([self._play_kept_hand(candidates, random) for _ in range(self._game_count)])

    @cached_property
    def mulligan_means(self) -> tuple[Mean, Mean]:
        """The mana spent after a mulligan, and the same less the charge for lost cards."""
        random = Random("mulligan")
        games = [self._play_mulligan(random) for _ in range(self._game_count)]
        mana = [score + self.card_charge * lost_count for score, lost_count in games]
        return _compute_mean(mana), _compute_mean([score for score, _ in games])

    def _play_kept_hand(self, candidates: list[list[int]], random: Random) -> float:
        indexes: list[int] = []
        for options in candidates:
            indexes.append(random.choice([index for index in options if index not in indexes]))
        return self._play_hand(indexes, [], random)

    def _play_mulligan(self, random: Random) -> tuple[float, int]:
        """Deal hands until one is kept. Return its score less the control variate, and the cards lost."""
        control = 0.0
        for count, (mean, next_mean) in zip(self._bottomed_counts, pairwise(self._means), strict=True):
            indexes = random.sample(range(len(self._cards)), self._hand_size)
            hand, charge = [self._cards[index] for index in indexes], self.card_charge * count
            value = self._model.get_bottomed_value(sum(card.unit for card in hand), count)
            control += max(value - charge, next_mean) - mean
            bottom = self._choose_bottom(hand, count)
            if self._score_hand(hand) - charge >= next_mean:
                break
        return self._play_hand(indexes, bottom, random) - charge - control, count

    def _play_hand(self, indexes: list[int], bottom: list[CardKind], random: Random) -> float:
        check_cpu_limit()
        library = self._cards.copy()
        hand = [library.pop(index) for index in sorted(indexes, reverse=True)]
        for card in bottom:
            hand.remove(card)
        result = self._player.play_game([*hand, *self._deck.commanders], library, bottom, random)
        return result.mana_spent - result.control

    def _choose_bottom(self, hand: list[CardKind], count: int) -> list[CardKind]:
        """Remove from `hand` the `count` cards that leave the highest score, and return them."""
        if not count:
            return []
        best = max(
            combinations(range(len(hand)), count),
            key=lambda indexes: self._score_hand([card for i, card in enumerate(hand) if i not in indexes]),
        )
        return [hand.pop(index) for index in reversed(best)]

    def _score_hand(self, hand: list[CardKind]) -> float:
        """Return the model's value of `hand`, adjusted for colours and mana sources.

        It is the mean of a pessimistic value, without the spells whose colours the lands lack, and an
        optimistic one, in which each castable mana source is also a land.
        """
        colors = merge_masks([card.land_colors for card in hand])
        land_count = [card.card_class for card in hand].count(LAND_CLASS)
        state = castable = sources = 0
        for card in hand:
            state += card.unit
            if card.land_faces or not card.colors & ~colors:
                castable += card.unit
                sources += bool(card.source and card.spells and card.spells[0][0] <= land_count)
        get_value = self._model.get_opening_value
        return (get_value(castable) + get_value(state + sources * CLASS_UNITS[LAND_CLASS])) / 2


def _compute_mean(samples: Sequence[float]) -> Mean:
    return Mean(max(0.0, fmean(samples)), _Z_SCORE * pstdev(samples) / sqrt(len(samples)))
