"""Exact combinatorial counting, independent of game rules, query text and Discord."""
