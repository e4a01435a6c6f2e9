"""The parts of /table: its axes, its cells and the table shown by default."""
