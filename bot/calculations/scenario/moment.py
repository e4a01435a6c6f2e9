"""The moment that a scenario is evaluated at, from the options `turn`, `going`, `drawn` and `extra`."""

from dataclasses import dataclass
from typing import Self

from bot.calculations.scenario.mid_game import is_mid_game
from bot.calculations.scenario.options import build_game_required_error
from bot.games.rules import Game
from bot.models.request import Request
from bot.query.deadlines import DeadlineResolver
from bot.query.tree import IN_OPENING


@dataclass(frozen=True, slots=True)
class Moment:
    """The timing options. With all of them None, the moment is the opening hand."""

    turn: int | None = None
    going: str | None = None
    drawn: int | None = None
    extra: int | None = None
    is_mid_game: bool = False
    is_sample_hand: bool = False
    """`drawn` is the state of a /draw button, and not the user's choice."""

    @classmethod
    def from_request(cls, request: Request) -> Self:
        is_sample_hand = request.command == "draw"
        return cls(
            request.turn, request.going, request.drawn, request.extra, is_mid_game(request), is_sample_hand
        )

    @property
    def effective_turn(self) -> int | None:
        """`turn`, or 1 if only `going` is set."""
        return self.turn or (1 if self.going and self.drawn is None else None)

    @property
    def is_second(self) -> bool:
        return self.going == "second"

    @property
    def opposite_seat(self) -> str:
        return "first" if self.is_second else "second"

    def has_hand_traps_in_opening(self, game: Game) -> bool:
        """Return whether undated hand traps are counted before the second player's first draw.

        An explicit `turn` or `drawn` overrides this. In a sample hand, `drawn` does so only past turn 1.
        """
        if not game.draw_spells or not self.is_second or self.turn is not None:
            return False
        if self.drawn is None:
            return True
        return self.is_sample_hand and self.drawn <= game.count_seen_cards(1, second=True)

    def build_resolver(self, game: Game, *, has_mulligans: bool) -> DeadlineResolver:
        extra, hand_size = self.extra or 0, game.get_hand_size(second=self.is_second)

        def count_seen_cards(deadline: int) -> int:
            if not game.key:
                raise build_game_required_error()
            if deadline == IN_OPENING:
                return hand_size
            return game.count_seen_cards(deadline, second=self.is_second) + extra

        if turn := self.effective_turn:
            seen, label = count_seen_cards(turn), f"by turn {turn}"
        else:
            seen = (self.drawn or hand_size) + extra
            label = f"in {'next' if self.is_mid_game else 'first'} {seen}"
            if has_mulligans and seen == hand_size:
                label = "in kept hand"
        is_explicit = bool(turn) or self.drawn is not None
        return DeadlineResolver(
            seen, is_explicit, label, count_seen_cards, self.has_hand_traps_in_opening(game), self.turn
        )
