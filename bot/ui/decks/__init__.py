"""Saved decks in Discord: saving them, their pages, tagging, and the menus for open questions."""
