"""Residual formulas: the part of a goal that is still unsatisfied after some cards are dealt.

A conjunction is a set of count constraints, interned by a `ResidualTable`. Most residuals are in disjunctive
normal form (DNF), stored as a bit mask of conjunction indexes, so that equal residuals are equal integers. A
negative integer `~dnf` is the negation of `dnf`, and a `Gate` is an AND or OR of residuals.
"""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias


class Gate(NamedTuple):
    is_and: bool
    parts: frozenset["ResidualGoal"]


ResidualGoal: TypeAlias = int | Gate

FAILED = 0
MET = 1
"""The DNF that holds only conjunction 0, the empty conjunction."""


def invert_residual(residual: ResidualGoal) -> ResidualGoal:
    if isinstance(residual, Gate):
        return Gate(not residual.is_and, frozenset(map(invert_residual, residual.parts)))
    return 1 - residual if residual in (MET, FAILED) else ~residual


def join_residuals(parts: Iterable[ResidualGoal], *, is_and: bool) -> ResidualGoal:
    """Return the simplified AND of `parts` if `is_and`, else their OR."""
    absorbing = FAILED if is_and else MET
    operands: set[ResidualGoal] = set()
    dnf = 0
    pending = list(parts)
    for part in pending:
        if isinstance(part, Gate):
            if part.is_and == is_and:
                pending += part.parts
            else:
                operands.add(part)
        elif part == absorbing:
            return absorbing
        elif (part < 0) == is_and:
            dnf |= ~part if is_and else part
        elif part != MET and part != FAILED:
            operands.add(part)
    if dnf:
        operands.add(~dnf if is_and else dnf)
    if len(operands) > 1:
        return Gate(is_and, frozenset(operands))
    return operands.pop() if operands else 1 - absorbing


def list_disjunctions(residual: ResidualGoal) -> list[int]:
    """Return the DNFs at the leaves of `residual`, without their negations."""
    if isinstance(residual, Gate):
        return [dnf for part in residual.parts for dnf in list_disjunctions(part)]
    return [~residual if residual < 0 else residual]
