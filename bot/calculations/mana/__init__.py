"""The parts of /mana: the report of one deck, and its comparison with a swap."""
