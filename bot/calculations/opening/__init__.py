"""The parts of /opening: a report for each kind of game, and whether to keep a hand."""
