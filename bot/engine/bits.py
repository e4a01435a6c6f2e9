"""Sets represented as integer bit masks."""

from collections.abc import Iterable
from functools import reduce
from operator import or_


def list_set_bits(mask: int) -> list[int]:
    """Return the indexes of the set bits of `mask`, in ascending order."""
    indexes = []
    while mask:
        indexes.append(highest := mask.bit_length() - 1)
        mask ^= 1 << highest
    indexes.reverse()
    return indexes


def find_lowest_bit(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def merge_masks(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def partition_masks(masks: Iterable[int]) -> list[int]:
    """Return the coarsest partition of the union of `masks` in which each mask is a union of blocks."""
    parts: list[int] = []
    covered = 0
    for mask in masks:
        if mask & covered:
            parts = [block for part in parts for block in (part & mask, part & ~mask) if block]
        if mask & ~covered:
            parts.append(mask & ~covered)
            covered |= mask
    return parts
