"""Inclusion–exclusion: a gate as a signed sum of DNFs, which are much faster to advance."""

from collections import defaultdict
from typing import TypeAlias

from bot.engine.residual import FAILED, Gate, ResidualGoal, invert_residual, list_disjunctions

SignedSum: TypeAlias = dict[int, int]
"""Maps each DNF to its coefficient, which may be negative."""

# Each additional DNF can double the number of terms.
_MAX_DNFS = 6


def expand_signed_sum(residual: ResidualGoal) -> SignedSum | None:
    """Return the failure indicator of `residual` as a signed sum of those of DNFs.

    Returns None if `residual` has more than `_MAX_DNFS` DNFs.
    """
    return _expand_failure(residual) if len(list_disjunctions(residual)) <= _MAX_DNFS else None


def _expand_failure(residual: ResidualGoal) -> SignedSum:
    if not isinstance(residual, Gate):
        return _subtract_from_one({~residual: 1}) if residual < 0 else {residual: 1}
    if residual.is_and:
        return _subtract_from_one(_expand_failure(invert_residual(residual)))
    product = {FAILED: 1}
    for part in map(_expand_failure, residual.parts):
        partial_product, product = product, defaultdict(int)
        for dnf, coefficient in partial_product.items():
            for other_dnf, other_coefficient in part.items():
                # Two DNFs are both false exactly when their union is false.
                product[dnf | other_dnf] += coefficient * other_coefficient
    return product


def _subtract_from_one(terms: SignedSum) -> SignedSum:
    return {dnf: -coefficient for dnf, coefficient in terms.items()} | {FAILED: 1 - terms.get(FAILED, 0)}
