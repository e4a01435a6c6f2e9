"""Random query texts, checked by enumerating every permutation of a seven-card deck."""

from fractions import Fraction
from itertools import combinations, permutations
from random import Random

import pytest

from tests.calculations.helpers import get_probability

CARDS = "2 p #red, 1 q #red #blue, 2 r #blue"
ORDERS = set(permutations("ppqrroo"))
CARDS_BY_NAME = {"p": "p", "q": "q", "r": "r", "red": "pq", "blue": "qr", "(p or r)": "pr"}
# Hearthstone going first: three cards, then one a turn. The command's moment is turn 2.
SCOPES = {
    "in opening": range(3),
    "by turn 1": range(4),
    "by turn 2": range(5),
    "": range(5),
    "in deck": range(5, 7),
}


def generate_count(random, at_least=False):
    """Return the text of a count, and a function giving each set of positions that satisfies it."""
    name, scope = random.choice(list(CARDS_BY_NAME)), random.choice(list(SCOPES))
    number = random.randint(1, 2)
    kind = random.choice(("", "", "different") if at_least else ("", "different", "exactly", "at most"))
    kind = "" if kind == "different" and len(CARDS_BY_NAME[name]) == 1 else kind

    def list_witnesses(order):
        hits = [position for position in SCOPES[scope] if order[position] in CARDS_BY_NAME[name]]
        if kind in ("exactly", "at most"):
            return [set()] * (len(hits) == number or (kind == "at most" and len(hits) < number))
        picks = combinations(hits, number)
        return [
            set(pick) for pick in picks if not kind or len({order[position] for position in pick}) == number
        ]

    amount = f"{number} different" if kind == "different" else f"{kind} {number}"
    return f"({amount} {name} {scope})", list_witnesses


def generate_question(random, depth, separate=False):
    word = random.choice(("or", "+") if separate else ("and", "or", "+", "not")) if depth else ""
    if not word:
        return generate_count(random, separate)
    (left, left_witnesses), (right, right_witnesses) = (
        generate_question(random, random.randrange(depth), separate or word == "+") for _ in "ab"
    )
    if word == "not":
        return f"(not {left})", lambda order: [] if left_witnesses(order) else [set()]
    if word == "or":
        return f"({left} or {right})", lambda order: left_witnesses(order) + right_witnesses(order)

    def combine_witnesses(order):
        return [
            a | b for a in left_witnesses(order) for b in right_witnesses(order) if word == "and" or not a & b
        ]

    return f"({left} {word} {right})", combine_witnesses


@pytest.mark.parametrize("seed", range(4))
def test_query_matches_enumeration_of_deck_orders(seed):
    random = Random(seed)
    for _ in range(40):
        text, list_witnesses = generate_question(random, 3)
        orders = ORDERS
        if random.random() < 0.3:
            condition, condition_witnesses = generate_question(random, 1)
            if possible := [order for order in ORDERS if condition_witnesses(order)]:
                text, orders = f"{text} given {condition}", possible
        expected = Fraction(sum(bool(list_witnesses(order)) for order in orders), len(orders))
        assert get_probability(game="hearthstone", size=7, turn=2, cards=CARDS, want=text) == expected, text
