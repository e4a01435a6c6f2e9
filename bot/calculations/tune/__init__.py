"""/tune: single-card swaps and ratio search."""
