"""Deck models, and the parsers and exporter of decklists."""
