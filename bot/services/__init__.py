"""Saved decks: every operation that Discord and the terminal share."""

from bot.services.deck_lookup import DeckSummary, Requester, format_reference, validate_deck_name
from bot.services.decks import DeckService, PreparedRequest, SavedDeck

__all__ = [
    "DeckService",
    "DeckSummary",
    "PreparedRequest",
    "Requester",
    "SavedDeck",
    "format_reference",
    "validate_deck_name",
]
