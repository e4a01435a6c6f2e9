"""Multisets of card classes, packed into one integer with a bit field per class."""

from collections.abc import Sequence

from bot import limits

_FIELD_BITS = (limits.DECK_CARDS + 1).bit_length()
_FIELD_MASK = (1 << _FIELD_BITS) - 1


def make_singleton(class_index: int) -> int:
    """Return the multiset that holds one card of class `class_index`."""
    return 1 << class_index * _FIELD_BITS


def get_multiset_size(multiset: int) -> int:
    # A number is congruent to its digit sum modulo base - 1, and the sum is less than that modulus.
    return multiset % _FIELD_MASK


def list_multiplicities(multiset: int) -> list[tuple[int, int]]:
    """Return (class index, multiplicity) for each class in `multiset`."""
    multiplicities = []
    class_index = 0
    while multiset:
        if count := multiset & _FIELD_MASK:
            multiplicities.append((class_index, count))
        multiset >>= _FIELD_BITS
        class_index += 1
    return multiplicities


class Grouping:
    """An equivalence relation on classes. `representatives[i]` is the representative of class i."""

    __slots__ = ("_merged_fields", "_unmerged_mask", "representatives")

    def __init__(self, representatives: Sequence[int]) -> None:
        self.representatives = tuple(representatives)
        fields = dict.fromkeys(representatives, 0)
        field = _FIELD_MASK
        for representative in representatives:
            fields[representative] |= field
            field <<= _FIELD_BITS
        self._unmerged_mask = 0
        self._merged_fields = []
        for representative, mask in fields.items():
            if mask == _FIELD_MASK << representative * _FIELD_BITS:
                self._unmerged_mask |= mask
            else:
                self._merged_fields.append((mask, representative * _FIELD_BITS))

    def merge_classes(self, multiset: int) -> int:
        """Return `multiset` with each class replaced by its representative."""
        result = multiset & self._unmerged_mask
        for fields, shift in self._merged_fields:
            result |= (multiset & fields) % _FIELD_MASK << shift
        return result
