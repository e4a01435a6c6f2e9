"""Combos in SciPy and urn-calculator, and W2's table in each peer."""

from fractions import Fraction
from importlib.resources import files

import numpy as np
from icepool import Deck
from lark import Lark
from scipy.stats import hypergeom, multivariate_hypergeom
from urn.evaluation import evaluate
from urn.parsing import BuildComputation

from benchmarks.combos import ComboQuestion

BASICS = range(1, 31)
"""W2 is the probability of two Basics in the Pokémon hand that is kept, for each of these totals."""

_URN_GRAMMAR = Lark((files("urn") / "grammar.lark").read_text())


def compute_with_scipy(question: ComboQuestion) -> float:
    """List every hand by its counts with NumPy, and sum the probabilities of those that succeed."""
    names, copies = list(question.copies), list(question.copies.values())
    if len(names) == 1:
        needed = question.parse_combos()[0][names[0]]
        return float(hypergeom.sf(needed - 1, question.size, copies[0], question.drawn))
    hands = np.zeros((1, 0), np.int8)
    for maximum in copies:
        remaining_draws = question.drawn - hands.sum(axis=1)
        rows, counts = np.nonzero(remaining_draws[:, None] >= np.arange(maximum + 1))
        hands = np.column_stack([hands[rows], counts.astype(np.int8)])
    won = np.zeros(len(hands), bool)
    for combo in question.parse_combos():
        won |= np.all([hands[:, names.index(name)] >= needed for name, needed in combo.items()], axis=0)
    others = question.drawn - hands.sum(axis=1)
    winning = np.column_stack([hands, others])[won & (others <= question.others)]
    return float(multivariate_hypergeom.pmf(winning, [*copies, question.others], question.drawn).sum())


def compute_with_urn(question: ComboQuestion) -> Fraction:
    cards = ", ".join(f"{name}={count}" for name, count in {**question.copies, "x": question.others}.items())
    combos = (
        " AND ".join(f"{name}>={count}" for name, count in each.items()) for each in question.parse_combos()
    )
    query = f"PROBABILITY DRAW {question.drawn} FROM {cards} WHERE {' OR '.join(combos)};"
    computation = BuildComputation().transform(_URN_GRAMMAR.parse(query)).computation
    computation.finalise()
    return Fraction(str(evaluate(computation)[0]))


def compute_icepool_table() -> list[Fraction]:
    hands = (Deck({1: basics, 0: 60 - basics}).deal(7).sum() for basics in BASICS)
    return [Fraction(hand.quantity(">=", 2), hand.quantity(">=", 1)) for hand in hands]


def compute_scipy_table() -> list[float]:
    one, two = hypergeom.sf([[0], [1]], 60, BASICS, 7)
    return list(two / one)
