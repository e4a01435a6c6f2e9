"""A deck of invented cards, in a game that has no card facts and sets no card aside."""

from fractions import Fraction
from math import comb

SCOUT, CAPTAIN = "Scout", "Captain, the Bold"
DECKLIST = f"""// Game: star-wars
Deck
4 {SCOUT}
4 {CAPTAIN} #crew
3 Cook #crew
39 Deckhand

Sideboard
2 Lookout
"""


def compute_hit_probability(copies, drawn=6, size=50):
    return 1 - Fraction(comb(size - copies, drawn), comb(size, drawn))
