"""Playing a deck's search, draw and mana cards. `probability.py` is the entry point."""
