"""The payment of a cost from untapped sources: lands, rocks, mana creatures and floating mana."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple, TypeAlias, TypeVar

from bot.engine.cpu_limit import check_cpu_limit
from bot.games.mana.cost import GENERIC, RESTRICTED, Demand, ManaCost

T = TypeVar("T")
U = TypeVar("U")

_CACHE_SIZE = 1 << 15


class Production(NamedTuple):
    """One use of a mana ability."""

    outputs: tuple[int, ...]
    """One mask for each unit made, of the types that the unit may have."""
    inputs: Demand = ()
    """The mana that the ability costs, as for a filter land or a Signet."""


Source: TypeAlias = int | tuple[Production, ...]
"""The mask of a source of one unit, or the alternative productions of any other source."""


def can_pay_symbol(unit: int, symbol: int) -> bool:
    return bool((unit | GENERIC) & symbol & ~RESTRICTED) and not unit & symbol & RESTRICTED


def can_match(needs: Sequence[T], offers: Sequence[U], fits: Callable[[T, U], bool]) -> bool:
    """Return whether each of `needs` can have its own item of `offers` for which `fits(need, offer)`."""
    owners: dict[int, T] = {}

    def assign_need(need: T, visited: set[int]) -> bool:
        for index, offer in enumerate(offers):
            if index not in visited and fits(need, offer):
                visited.add(index)
                if index not in owners or assign_need(owners[index], visited):
                    owners[index] = need
                    return True
        return False

    return all(assign_need(need, set()) for need in needs)


@lru_cache(_CACHE_SIZE)
def is_easier(demand: Demand, other: Demand) -> bool:
    """Return whether any mana that pays `other` also pays `demand`."""

    def is_weaker(symbol: int, stronger: int) -> bool:
        accepted = symbol | ~RESTRICTED if symbol & GENERIC else symbol
        return not stronger & ~accepted & ~RESTRICTED and not symbol & ~stronger & RESTRICTED

    return can_match(
        tuple((Counter(demand) - Counter(other)).elements()),
        tuple((Counter(other) - Counter(demand)).elements()),
        is_weaker,
    )


@lru_cache(_CACHE_SIZE)
def apply_production(demand: Demand, production: Production) -> frozenset[Demand]:
    """Return each demand that can remain once `production` has paid at least one symbol of `demand`.

    The production's inputs join the demand, so the sources applied later are those activated earlier.
    """
    residuals = {demand}
    for unit in production.outputs:
        residuals |= {
            residual[:index] + residual[index + 1 :]
            for residual in residuals
            for index, symbol in enumerate(residual)
            if can_pay_symbol(unit, symbol)
        }
    inputs = tuple(symbol | RESTRICTED for symbol in production.inputs)
    return frozenset(tuple(sorted(residual + inputs)) for residual in residuals - {demand})


@lru_cache(_CACHE_SIZE)
def can_pay(cost: ManaCost, sources: tuple[Source, ...]) -> bool:
    """Return whether `sources`, each used at most once, pay `cost`. Results are cached by argument order."""
    productions = [(Production((source,)),) if isinstance(source, int) else source for source in sources]
    filters = tuple(source for source in productions if any(production.inputs for production in source))
    demands = set(_apply_in_any_order(cost.demands, filters))
    for source in productions:
        if () in demands:
            break
        if source not in filters:
            demands |= _apply_source(demands, source)
    return () in demands


@lru_cache(_CACHE_SIZE)
def list_payments(cost: ManaCost, sources: tuple[Source, ...]) -> tuple[tuple[int, ...], ...]:
    """Return the minimal sets of indexes of `sources` that pay `cost`, one for each multiset of sources."""
    payments: dict[tuple[int, ...], None] = {}
    previous_equal = [
        max((earlier for earlier in range(index) if sources[earlier] == source), default=index)
        for index, source in enumerate(sources)
    ]
    if not can_pay(cost, sources):
        return ()
    only_units = all(isinstance(source, int) for source in sources)
    for size in sorted(set(map(len, cost.demands))) if only_units else range(len(sources) + 1):
        for indexes in combinations(range(len(sources)), size):
            check_cpu_limit()
            selected = set(indexes)
            if (
                all(previous_equal[index] in selected for index in indexes)
                and not any(map(selected.issuperset, payments))
                and can_pay(cost, tuple([sources[index] for index in indexes]))
            ):
                payments[indexes] = None
    return tuple(payments)


def _apply_source(demands: Iterable[Demand], source: tuple[Production, ...]) -> set[Demand]:
    return {
        residual
        for demand in demands
        for production in source
        for residual in apply_production(demand, production)
    }


def _apply_in_any_order(
    demands: Iterable[Demand], filters: tuple[tuple[Production, ...], ...]
) -> Iterator[Demand]:
    """Yield the demands left by every sequence of `filters`, since one may pay for the next."""
    level = {filters: set(demands)}
    while level:
        following: dict[tuple[tuple[Production, ...], ...], set[Demand]] = {}
        for unused, residuals in level.items():
            check_cpu_limit()
            yield from residuals
            for source in set(unused):
                index = unused.index(source)
                remaining = unused[:index] + unused[index + 1 :]
                following.setdefault(remaining, set()).update(_apply_source(residuals, source))
        level = following
