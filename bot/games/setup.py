"""A deck, its game's rules, and the choices available to the player."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from bot.cards.metadata import Starts
from bot.decks.deck import Card
from bot.engine.goal import CountScope, Goal, Zone
from bot.errors import Example, InvalidDealError, UserError
from bot.games.rules import BasicRule, Game


@dataclass(frozen=True, slots=True)
class GameSetup:
    game: Game
    cards: tuple[Card, ...]
    """The whole shuffled deck. Bit i of a goal's card masks represents `cards[i]`."""
    seen: int
    """The time of the query: the full opening hand size plus the number of cards drawn."""
    second: bool = False
    mulligans: int = 0
    keep: Goal | None = None
    effects: bool = False
    needs_basic: bool = True
    """If False, Pokémon probabilities are not conditioned on a Basic in the opening hand."""

    @property
    def copies(self) -> tuple[int, ...]:
        return tuple([card.copies for card in self.cards])

    @property
    def size(self) -> int:
        return sum(self.copies)

    @property
    def hand(self) -> int:
        return self.game.get_hand_size(second=self.second)

    @property
    def max_replaced(self) -> int:
        return self.game.max_replaced or self.hand

    @property
    def basic_rule(self) -> BasicRule:
        return self.game.basic_rule if self.needs_basic else BasicRule.NONE

    @property
    def starters(self) -> int:
        """The mask of the cards that can be the Active Pokémon at set-up."""
        return self.select_cards(
            lambda card: (
                card.starts is Starts.ALWAYS
                or (card.starts is Starts.GOING_SECOND and self.second)
                or (card.starts is not Starts.NEVER and "basic" in card.tags)
            )
        )

    def select_cards(self, predicate: Callable[[Card], object]) -> int:
        return sum(1 << index for index, card in enumerate(self.cards) if predicate(card))

    def with_copies(self, copies: Sequence[int]) -> Self:
        cards = tuple(replace(card, copies=count) for card, count in zip(self.cards, copies, strict=True))
        return replace(self, cards=cards)

    def get_last_moment(self, scopes: Iterable[CountScope]) -> int:
        """Return the horizon: the greatest number of cards seen among `self.seen` and `scopes`."""
        return max([self.seen, *(self.hand if zone is Zone.OPENING else seen for zone, seen in scopes)])

    def check_rules(self, scopes: Iterable[CountScope]) -> None:
        """Raise UserError if the game lacks a zone of `scopes`, or allows fewer than `self.mulligans`."""
        game = self.game
        zones = {scope.zone for scope in scopes}
        if game.prizes is None and zones & {Zone.PRIZES, Zone.DECK}:
            raise UserError(
                f"The number of {game.prize_name} in {game.title} varies from deck to deck, so “prized” and "
                "“in deck” cannot be counted. Ask about the cards you draw."
            )
        if not game.prizes and Zone.PRIZES in zones:
            raise UserError(
                f"“prized” needs a game with Prize cards, and {game.title} has none.", Example(game="pokemon")
            )
        if self.mulligans > game.max_mulligans:
            raise InvalidDealError(f"{game.title} allows no more than {game.max_mulligans} mulligans.")

    def check_deck(self, copies: Sequence[int], horizon: int) -> None:
        """Raise InvalidDealError unless a deck of `copies` can supply `horizon` cards and the Prizes."""
        if min(copies, default=0) < 0:
            raise InvalidDealError("The cards listed are more than the deck holds.")
        size, drawn, prizes = sum(copies), max(horizon, self.hand), self.game.prizes or 0
        if drawn + prizes > size:
            prize_clause = f" and set {prizes} {self.game.prize_name}" if prizes else ""
            raise InvalidDealError(f"A deck of {size:,} is too small to draw {drawn:,} cards{prize_clause}.")
