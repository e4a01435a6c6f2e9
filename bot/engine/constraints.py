"""Count constraints, the atoms of every compiled goal."""

from collections.abc import Sequence
from itertools import combinations
from typing import TypeAlias

from bot.engine.cpu_limit import check_cpu_limit
from bot.errors import UserError

CountConstraint: TypeAlias = tuple[int, int, tuple[int, ...]]
"""(cells, count, slots): at least `count` more cards that are in `cells` or fill one of `slots`.

A slot is a mask of cells that counts at most once, as a card name does under `different`.
"""

DrawnCells: TypeAlias = tuple[tuple[int, int], ...]
"""The cards dealt in one step, as (cell, copies) pairs."""


def get_support(constraint: CountConstraint) -> int:
    """Return the mask of the cells that count towards `constraint`."""
    cells, _, slots = constraint
    for slot in slots:
        cells |= slot
    return cells


def reduce_constraint(constraint: CountConstraint, drawn: DrawnCells, closed: int) -> CountConstraint | bool:
    """Return the residual of `constraint` after dealing `drawn` and closing the cells in `closed`.

    The result is True if the constraint is satisfied, and False if it is unsatisfiable.
    """
    cells, count, slots = constraint
    for cell, copies in drawn:
        if cell & cells:
            count -= copies
        elif slots:
            # Slots form a laminar family, so greedily filling the smallest gives a maximum matching.
            filled = sorted((slot for slot in slots if slot & cell), key=int.bit_count)[:copies]
            count -= len(filled)
            remaining = list(slots)
            for slot in filled:
                remaining.remove(slot)
            slots = tuple(remaining)
    if count <= 0:
        return True
    cells &= ~closed
    if slots:
        slots = _remove_cells(slots, closed)
    return (cells, count, slots) if cells or len(slots) >= count else False


def build_hall_constraints(parts: Sequence[CountConstraint]) -> list[CountConstraint]:
    """Return constraints whose conjunction holds exactly when disjoint sets of cards satisfy `parts`.

    By Hall's theorem, the union of each subset of `parts` must hold the sum of their counts. A disconnected
    subset is implied by its components, so only connected subsets are generated.
    """
    supports = []
    covered = overlap = 0
    for part in parts:
        supports.append(cells := get_support(part))
        overlap |= covered & cells
        covered |= cells
    if not overlap:
        return list(parts)
    constraints = {1 << index: part for index, part in enumerate(parts)}
    pending = list(constraints)
    for subset in pending:
        check_cpu_limit()
        cells, count, slots = constraints[subset]
        union = get_support(constraints[subset])
        # A part contained in the union only raises the count, so subsets that omit it are redundant.
        contained = [i for i, part in enumerate(supports) if not subset >> i & 1 and not part & ~cells]
        for index in contained[:1] or range(len(parts)):
            superset = subset | 1 << index
            if supports[index] & union and superset not in constraints:
                part_cells, part_count, part_slots = parts[index]
                joined_cells = cells | part_cells
                constraints[superset] = (
                    joined_cells,
                    count + part_count,
                    _require_laminar(_remove_cells(slots + part_slots, joined_cells)),
                )
                pending.append(superset)
    return list(constraints.values())


def _remove_cells(slots: tuple[int, ...], cells: int) -> tuple[int, ...]:
    return tuple(sorted(slot & ~cells for slot in slots if slot & ~cells))


def _require_laminar(slots: tuple[int, ...]) -> tuple[int, ...]:
    """Return `slots`. Raises UserError unless every two of them are disjoint or nested."""
    if any(left & right not in (0, left, right) for left, right in combinations(slots, 2)):
        raise UserError(
            "Two “different” parts joined by + share some of a name's copies in a way that cannot be "
            "counted. Give both parts the same deadline."
        )
    return slots
