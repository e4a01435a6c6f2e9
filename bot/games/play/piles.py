"""Multisets of card classes, packed into one integer.

Each class has a field of FIELD_BITS bits and is identified by that field's bit offset. A pile holds a count
in each field, so piles add and subtract as integers. A mask has every bit of its classes' fields set.
"""

from collections.abc import Iterable
from functools import lru_cache
from math import comb

from bot import limits

FIELD_BITS = limits.DECK_CARDS.bit_length() + 1
FIELD = (1 << FIELD_BITS) - 1
"""One field's bits. `pile % FIELD` is the pile's size, since 2**FIELD_BITS is 1 modulo FIELD."""
BLANK = 0
"""The offset of the class of cards that cannot affect the goal."""
ALL_CLASSES = -1


@lru_cache(maxsize=1 << 14)
def list_classes(pile: int) -> tuple[int, ...]:
    """Return the offsets of the classes in `pile`, in descending order."""
    offsets = []
    while pile:
        offset = (pile.bit_length() - 1) // FIELD_BITS * FIELD_BITS
        offsets.append(offset)
        pile &= (1 << offset) - 1
    return tuple(offsets)


def list_cards(pile: int) -> list[int]:
    """Return one offset for each card in `pile`."""
    return [offset for offset in list_classes(pile) for _ in range(pile >> offset & FIELD)]


def build_mask(offsets: Iterable[int]) -> int:
    return sum(FIELD << offset for offset in set(offsets))


def intersect_piles(first: int, second: int) -> int:
    """Return the smaller count of each class."""
    return sum(min(first >> c & FIELD, second >> c & FIELD) << c for c in list_classes(first))


def list_subpiles(pile: int, size: int) -> list[tuple[int, int]]:
    """Return each sub-multiset of `size` cards, with the number of card subsets that give it."""
    partial = [(0, 1, size)]
    remaining_size = pile % FIELD
    for offset in list_classes(pile):
        copies = pile >> offset & FIELD
        remaining_size -= copies
        partial = [
            (subpile + (count << offset), weight * comb(copies, count), missing - count)
            for subpile, weight, missing in partial
            for count in range(max(0, missing - remaining_size), min(copies, missing) + 1)
        ]
    return [(subpile, weight) for subpile, weight, missing in partial if not missing]


def count_subpiles(pile: int, size: int) -> int:
    """Return `len(list_subpiles(pile, size))` without building the list."""
    counts = [1] + [0] * size
    for offset in list_classes(pile):
        copies = pile >> offset & FIELD
        counts = [sum(counts[max(0, total - copies) : total + 1]) for total in range(size + 1)]
    return counts[size]
