"""Persistence of decks, preferences and button state."""
