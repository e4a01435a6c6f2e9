"""Generating functions packed into integers by Kronecker substitution.

There is one variable per segment, whose exponent is the number of cards dealt to it. A polynomial product is
one integer multiplication.
"""

from collections.abc import Sequence
from math import comb, prod

from bot.engine.cpu_limit import check_cpu_limit
from bot.engine.layout import Segments

_MAX_TERMS = 2_000

# One term of a sparse product costs about as much as this many bits of a dense product.
_BITS_PER_TERM = 300


def has_small_polynomials(segments: Segments) -> bool:
    """Return whether `segments` need at most `_MAX_TERMS` terms. The count is exponential in their number."""
    if len(segments) < 2:
        return True
    sizes = sorted([size for _, size in segments])
    return sum(sizes) * prod(2 * size + 1 for size in sizes[:-1]) <= _MAX_TERMS


class _SparsePolynomial(int):
    """A packed polynomial with few nonzero terms, multiplied term by term."""

    terms: list[tuple[int, int]]

    def __rmul__(self, other: int) -> int:
        product = 0
        for coefficient, shift in self.terms:
            product += other * coefficient << shift
        return product


class PolynomialPacking:
    """The Kronecker substitution for segments of `sizes`: the bit offset of each coefficient.

    An offset is a mixed-radix number. Its most significant digit is the total degree, so the lowest set bit
    of a polynomial gives its minimum degree. The other digits are the exponents of all segments but the
    largest, with headroom for one product before truncation by `mask`. The coefficient of a complete deal is
    at `target_shift`.
    """

    def __init__(self, sizes: Sequence[int], deck_size: int) -> None:
        self.sizes = sizes
        self.total = sum(sizes)
        max_coefficient = comb(deck_size, min(self.total, deck_size // 2)) * len(sizes) ** self.total
        self._width = width = max_coefficient.bit_length()
        largest = sizes.index(max(sizes)) if sizes else 0
        offsets = []
        self.degree_shift: int = width
        for index, size in enumerate(sizes):
            offsets.append(0 if index == largest else self.degree_shift)
            self.degree_shift *= 1 if index == largest else 2 * size + 1
        self.shifts = [self.degree_shift + offset for offset in offsets]
        self.target_shift = 0
        self.mask = (1 << width) - 1
        for shift, size in zip(self.shifts, sizes, strict=True):
            self.target_shift += shift * size
            self.mask = sum([self.mask << shift * count for count in range(size + 1)])
        self._outcomes: dict[tuple[int, tuple[int, ...]], dict[tuple[int, ...], int]] = {}
        self._generating_functions: dict[tuple[int, int], int] = {}
        self._inverses: dict[int, int] = {}

    @property
    def is_invertible(self) -> bool:
        """Whether `get_inverse_series` and negative coefficients may be used.

        With one segment `mask` is contiguous, so truncation is arithmetic modulo a power of two. Intermediate
        coefficients may then overflow or be negative, provided that the final ones fit.
        """
        return len(self.sizes) == 1

    def get_min_degree(self, polynomial: int) -> int:
        """Return the lowest total degree of a term of `polynomial`."""
        return ((polynomial & -polynomial).bit_length() - 1) // self.degree_shift

    def enumerate_outcomes(self, copies: int, caps: tuple[int, ...]) -> dict[tuple[int, ...], int]:
        """Return the polynomial of each distribution of `copies` over the segments and the undealt rest.

        Counts are clamped to `caps`, and distributions that are then equal are summed.
        """
        if outcomes := self._outcomes.get((copies, caps)):
            return outcomes
        check_cpu_limit()
        distributions: list[tuple[tuple[int, ...], int, int]] = [((), copies, 1)]
        for size, shift, cap in zip(self.sizes, self.shifts, caps, strict=False):
            distributions = [
                (
                    (*counts, count if count < cap else cap),
                    remaining - count,
                    polynomial * comb(remaining, count) << shift * count,
                )
                for counts, remaining, polynomial in distributions
                for count in range(min(size, remaining) + 1)
            ]
        outcomes = self._outcomes[copies, caps] = {}
        for counts, remaining, polynomial in distributions:
            key = (*counts, remaining if remaining < caps[-1] else caps[-1])
            outcomes[key] = outcomes.get(key, 0) + polynomial
        return outcomes

    def prepare_factor(self, polynomial: int) -> int:
        """Return `polynomial` in the representation, dense or sparse, that is faster as a right operand."""
        if self.is_invertible or polynomial.bit_length() < _BITS_PER_TERM:
            return polynomial
        sparse, rest = _SparsePolynomial(polynomial), polynomial
        sparse.terms = []
        while rest:
            shift = (rest.bit_length() - 1) // self._width * self._width
            sparse.terms.append((rest >> shift, shift))
            rest &= (1 << shift) - 1
        return sparse if len(sparse.terms) * _BITS_PER_TERM < polynomial.bit_length() else polynomial

    def get_generating_function(self, copies: int, segment: int = 0) -> int:
        """Return the generating function of `copies` unconstrained cards over the segments from `segment`."""
        if segment == len(self.sizes):
            return 1
        if (polynomial := self._generating_functions.get((copies, segment))) is None:
            check_cpu_limit()
            polynomial, shift, is_last = 0, self.shifts[segment], segment + 1 == len(self.sizes)
            for count in range(min(self.sizes[segment], copies), -1, -1):
                tail = 1 if is_last else self.get_generating_function(copies - count, segment + 1)
                polynomial = (polynomial << shift) + comb(copies, count) * tail
            self._generating_functions[copies, segment] = polynomial
        return polynomial

    def get_inverse_series(self, copies: int) -> int:
        """Return the inverse of `get_generating_function(copies)`: the series of (1 + x) ** -copies."""
        if (inverse := self._inverses.get(copies)) is None:
            inverse = term = 1
            for count in range(1, self.total + 1):
                term = -term * (copies + count - 1) // count
                inverse += term << self.degree_shift * count
            inverse = self._inverses[copies] = inverse & self.mask
        return inverse
