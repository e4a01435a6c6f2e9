"""JSON output of a report."""

import json
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from bot.models.estimate import Estimate, build_method_data
from bot.models.report import Report


def format_fraction(number: Fraction) -> str:
    """Return the reduced fraction, such as `667/1976`, however long it is."""
    # str() refuses integers past 4,300 digits, which many attempts reach. Decimal has no such limit.
    numerator, denominator = Decimal(number.numerator), Decimal(number.denominator)
    return f"{numerator}" if denominator == 1 else f"{numerator}/{denominator}"


def _iter_estimates(value: object) -> Iterator[Estimate]:
    if isinstance(value, Estimate):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _iter_estimates(item)


def to_json(report: Report) -> str:
    """Return `report.data` as JSON, in ASCII so that it is safe on any terminal and in any pipe."""
    data = dict(report.data)
    if "method" not in data and (estimates := list(_iter_estimates(data))):
        data |= build_method_data(estimates)
    return json.dumps(data, default=format_fraction, indent=2)
