"""Per-game rules that split a list into the shuffled cards and the rest."""
