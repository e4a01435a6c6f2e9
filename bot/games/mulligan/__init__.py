"""Optimal mulligan decisions."""
