"""The precondition of every calculation on a deck: its shuffled cards are determined."""

from bot.decks.deck import Deck
from bot.decks.doubt import Doubt
from bot.errors import AmbiguousSplitError, IncompleteDeckError
from bot.games.rules import Game


def require_complete_deck(deck: Deck, game: Game, size: int | None = None) -> None:
    """Raise IncompleteDeckError unless `game` shuffles exactly `deck.main`. `size` is the user's option."""
    prefix = f"I cannot tell which cards of {deck.name} are shuffled."
    if deck.needs_commander and game.command_zone_size:
        raise IncompleteDeckError(
            f"{deck.name} marks no commander, so I cannot tell which cards are shuffled. "
            "Choose one, or list it under a “Commander” heading.",
            deck=deck.name,
        )
    if deck.needs_extra_split:
        raise IncompleteDeckError(
            f"{prefix} It does not set its Extra Deck apart, and I do not know every card's type. Give the "
            "types, or use a .ydk file or a list with the headings “Main Deck” and “Extra Deck”.",
            deck=deck.name,
        )
    for doubt in deck.doubts:
        if not _is_answered_by_request(doubt, deck, game, size):
            choices = tuple(doubt.format_choices())
            raise AmbiguousSplitError(f"{prefix} {doubt.question}", deck=deck.name, choices=choices)


def _is_answered_by_request(doubt: Doubt, deck: Deck, game: Game, size: int | None) -> bool:
    """Return whether an explicit `size`, or a `game` that allows the deck's size, resolves `doubt`."""
    commander_count = sum(card.copies for card in deck.commanders)
    return doubt.is_size_only and (size is not None or game.is_legal_size(deck.size, commander_count))
