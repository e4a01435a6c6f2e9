"""A simulated probability, usable wherever a report takes an exact one."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, Self


class Estimate(Fraction):
    """A probability, or a difference of two, with the half-width of its 95% interval as `margin`.

    `margin` is on the scale of the value: 0.005 is half a percentage point. Sums, differences and integer
    powers are estimates too, with the operands taken as independent, so a difference measured on paired
    samples must be constructed with its own margin. Any other operation returns a plain Fraction.
    """

    __slots__ = ("margin",)
    margin: float

    def __new__(cls, value: Fraction | float, margin: Fraction | float) -> Self:
        estimate = super().__new__(cls, value)
        estimate.margin = float(margin)
        return estimate

    def __reduce__(self) -> tuple[Any, ...]:
        return Estimate, (Fraction(self), self.margin)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def __neg__(self) -> "Estimate":
        return Estimate(-Fraction(self), self.margin)

    def __add__(self, other: Any) -> Any:
        return Estimate(Fraction(self) + Fraction(other), math.hypot(self.margin, get_margin(other)))

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __pow__(self, exponent: int) -> "Estimate":  # type: ignore[override]
        slope = exponent * float(self) ** (exponent - 1) if exponent else 0
        return Estimate(Fraction(self) ** exponent, abs(slope) * self.margin)


class PairedEstimate(Estimate):
    """`baseline` plus a `difference` measured on the same shuffles, which subtracting `baseline` returns."""

    __slots__ = ("baseline", "difference")
    baseline: Fraction
    difference: Estimate

    def __new__(cls, baseline: Fraction, difference: Estimate) -> Self:
        total = baseline + difference
        estimate = super().__new__(cls, min(max(total, 0), 1), total.margin)
        estimate.baseline, estimate.difference = baseline, difference
        return estimate

    def __sub__(self, other: Any) -> Any:
        return self.difference if other is self.baseline else super().__sub__(other)


def add_margin(value: Fraction, margin: Fraction | float) -> Fraction:
    """Return `value`, as an Estimate unless `margin` is zero."""
    return Estimate(value, margin) if margin else value


def get_margin(value: object) -> float:
    """Return the margin of `value`, which is 0 unless it is an Estimate."""
    return value.margin if isinstance(value, Estimate) else 0.0


def build_method_data(probabilities: Iterable[Fraction | None]) -> dict[str, Any]:
    """Return the keys `method` and `margin`: the widest among `probabilities`, in percentage points."""
    margins = [each.margin for each in probabilities if isinstance(each, Estimate)]
    return {"method": "estimate" if margins else "exact", "margin": round(100 * max(margins, default=0), 2)}


def is_significant(change: Fraction) -> bool:
    """Return whether `change` differs from 0 by more than its margin."""
    return abs(change) > get_margin(change)
