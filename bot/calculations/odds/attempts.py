"""The binomial distribution of successes over several independent games."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise

from bot.engine.cpu_limit import check_cpu_limit
from bot.errors import WorkLimitError
from bot.models.estimate import Estimate
from bot.models.report import Average, Row, Section
from bot.text_format import format_count

# Each attempt lengthens the exact fraction, and converting it to decimal takes quadratic time.
_MAX_BITS = 400_000
_MAX_TOTAL_BITS = 8_000_000
_MAX_BINS = 8
_MARGIN_DENOMINATOR = 10_000


def compute_at_least_once(probability: Fraction, attempts: int) -> Fraction:
    check_attempts([probability], attempts)
    return 1 - (1 - probability) ** attempts


def check_attempts(probabilities: Iterable[Fraction], attempts: int) -> None:
    """Raise WorkLimitError if the exact fractions for `attempts` games would exceed the bit limits."""
    bit_lengths = [probability.denominator.bit_length() for probability in probabilities]
    maximum = min(_MAX_BITS // max(bit_lengths, default=1), _MAX_TOTAL_BITS // max(sum(bit_lengths), 1))
    if attempts > maximum:
        raise WorkLimitError(f"That is too many attempts to work out exactly. Use {maximum:,} or fewer.")


def build_attempts_section(probability: Fraction, attempts: int) -> Section:
    return Section(
        f"Over {format_count(attempts, 'game')}",
        (
            Row("at least once", (compute_at_least_once(probability, attempts),)),
            Row("every time", (probability**attempts,)),
            Row("times on average", (Average(probability * attempts),)),
        ),
    )


def build_successes_section(probability: Fraction, attempts: int) -> Section:
    """Return the distribution of successes, in at most _MAX_BINS bins around the mean."""
    bins = list(pairwise((*_list_bin_starts(probability, attempts), attempts + 1)))
    values = _compute_bin_probabilities(probability, attempts, bins)
    if isinstance(probability, Estimate):
        margin = Fraction(probability.margin).limit_denominator(_MARGIN_DENOMINATOR)
        lows, highs = (
            _compute_bin_probabilities(min(max(bound, Fraction(0)), Fraction(1)), attempts, bins)
            for bound in (probability - margin, probability + margin)
        )
        values = [
            Estimate(value, max(abs(low - value), abs(high - value)))
            for value, low, high in zip(values, lows, highs, strict=True)
        ]
    rows = tuple(
        Row(str(start) if end == start + 1 else f"{start}-{end - 1}", (value,))
        for (start, end), value in zip(bins, values, strict=True)
    )
    return Section(f"Successes in {format_count(attempts, 'game')}", rows, ("Times", "Chance"))


def _compute_bin_probabilities(
    probability: Fraction, attempts: int, bins: list[tuple[int, int]]
) -> list[Fraction]:
    """Return the probability of each half-open range of successes in `bins`, which partition them all."""
    success_weight, failure_weight = probability.numerator, probability.denominator - probability.numerator
    values, weight, remaining_weight = [], failure_weight**attempts, probability.denominator**attempts
    total_weight = remaining_weight
    for start, end in bins:
        bin_weight = remaining_weight if end > attempts else 0
        for successes in range(start, end if failure_weight and end <= attempts else start):
            check_cpu_limit()
            bin_weight += weight
            weight = weight * (attempts - successes) * success_weight // ((successes + 1) * failure_weight)
        remaining_weight -= bin_weight
        values.append(Fraction(bin_weight, total_weight))
    return values


def _list_bin_starts(probability: Fraction, attempts: int) -> list[int]:
    if attempts < _MAX_BINS:
        return list(range(attempts + 1))
    mean = float(probability) * attempts
    width = max(1, round((mean * float(1 - probability)) ** 0.5 * 0.75))
    first = max(1, min(round(mean) - 3 * width, attempts - (_MAX_BINS - 2) * width))
    return [0, *range(first, attempts + 1, width)][:_MAX_BINS]
