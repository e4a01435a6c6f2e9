"""Formatting of numbers. No other module rounds them."""

from fractions import Fraction
from math import ceil

from bot.models.estimate import Estimate
from bot.models.report import Average, Points, Value


def format_decimal(number: Fraction, decimals: int = 2) -> str:
    """Round the non-negative `number` half up to `decimals` digits, in integer arithmetic."""
    scaled = (2 * number.numerator * 10**decimals + number.denominator) // (2 * number.denominator)
    digits = str(scaled).rjust(decimals + 1, "0")
    return f"{digits[:-decimals]}.{digits[-decimals:]}" if decimals else digits


def _count_significant_decimals(distance: Fraction) -> int:
    """Return the decimals needed to show the positive `distance` to three significant figures."""
    decimals = 2
    while distance.numerator * 10**decimals < 100 * distance.denominator:
        decimals += 1
    return decimals


_MIN_DISPLAYED_PROBABILITY = Fraction(1, 10**14)
_MIN_DISPLAYED_ESTIMATE = Fraction(1, 1000)


def format_estimate(probability: Fraction, decimals: int = 1) -> str:
    """Return `≈61.4%`, limited to `≈0.1%` and `≈99.9%`, since a simulation cannot show a certainty."""
    last_digit = Fraction(1, 10**decimals)
    return f"≈{format_decimal(min(max(probability * 100, last_digit), 100 - last_digit), decimals)}%"


def format_margin(value: Fraction) -> str:
    """Return ` ± 0.5`, in percentage points and at least 0.1, or "" if `value` is exact."""
    return f" ± {max(value.margin * 100, 0.1):.1f}" if isinstance(value, Estimate) else ""


def round_mean_margin(margin: float) -> float:
    """Return `margin` rounded up to one decimal, and at least 0.1."""
    return max(ceil(margin * 10), 1) / 10


def format_mean(mean: float, margin: float) -> str:
    """Return an estimated amount that is not a probability: `≈10.3 ± 0.1`."""
    return f"≈{mean:.1f} ± {round_mean_margin(margin):.1f}"


def format_headline_percent(probability: Fraction) -> str:
    """Return `33.76%`, or `≈ 61.4% ± 0.5` for an estimate."""
    return format_percent(probability).replace("≈", "≈ ") + format_margin(probability)


def format_percent(probability: Fraction) -> str:
    """Return `33.76%` or `≈61.4%`. Only an exact `probability` of 0 or 1 is shown as 0% or 100%."""
    if isinstance(probability, Estimate):
        return format_estimate(probability)
    if probability.denominator == 1:
        return f"{100 * probability.numerator}%"
    text = format_decimal(probability * 100)
    if text in ("0.00", "100.00"):
        distance = min(probability, 1 - probability)
        if distance < _MIN_DISPLAYED_PROBABILITY:
            return "<0.000000000001%" if text == "0.00" else ">99.999999999999%"
        text = format_decimal(probability * 100, _count_significant_decimals(distance * 100))
    return f"{text}%"


def format_points(change: Fraction) -> str:
    """Return a difference of probabilities in percentage points: `+1.25`, `−0.40`, `±0` or `≈+1.3`."""
    if isinstance(change, Estimate):
        magnitude = format_decimal(abs(change) * 100, 1)
        return f"≈{'' if magnitude == '0.0' else '+' if change > 0 else '−'}{magnitude}"
    if not change:
        return "±0"
    magnitude = format_decimal(abs(change) * 100)
    return ("+" if change > 0 else "−") + ("<0.01" if magnitude == "0.00" else magnitude)


def format_headline_points(change: Fraction) -> str:
    """Return `+3.14 points`, or `≈ +3.1 ± 0.5 points` for an estimate."""
    return f"{format_points(change).replace('≈', '≈ ')}{format_margin(change)} points"


def format_transition(before: Fraction, after: Fraction) -> str:
    return f"{format_percent(before)} → {format_percent(after)}"


def format_odds(probability: Fraction) -> str:
    """Return `about 1 in 3`, `about 7 in 10` or `misses about 1 in 20`."""
    is_estimate = isinstance(probability, Estimate)
    if probability.denominator == 1 and not is_estimate:
        return "always" if probability else "never"
    tail = min(probability, 1 - probability)
    if tail < (_MIN_DISPLAYED_ESTIMATE if is_estimate else _MIN_DISPLAYED_PROBABILITY):
        return "almost never" if tail == probability else "almost always"
    if tail < Fraction(1, 6):
        return f"{'about' if tail == probability else 'misses about'} 1 in {round(1 / tail):,}"
    approximation = probability.limit_denominator(5)
    if abs(approximation - probability) > Fraction(1, 50):
        approximation = probability.limit_denominator(10)
    return f"about {approximation.numerator} in {approximation.denominator}"


def format_value(value: Value) -> str:
    """Return any cell of a report as text."""
    match value:
        case None:
            return ""
        case Fraction():
            return format_percent(value)
        case Points(change):
            return format_points(change)
        case Average(number):
            return format_decimal(number)
        case int():
            return f"{value:,}"
    return value
