"""Seeded sample deals, and goals evaluated on known cards."""
