"""Mana costs. A symbol, like one unit of mana, is a bit mask of mana types."""

import re
from itertools import product
from typing import NamedTuple, TypeAlias

from bot.errors import UserError

COLOR_BITS = {"W": 1, "U": 2, "B": 4, "R": 8, "G": 16, "C": 32}
ANY_COLOR = 31
SNOW = 64
GENERIC = 128
"""As a symbol, any unit pays it. As a unit, mana of unknown type, which pays only generic symbols."""
RESTRICTED = 256
"""On a unit: it pays for the spell but no ability. On a symbol: it is part of an ability's cost."""

MAX_MANA_VALUE = 30

Demand: TypeAlias = tuple[int, ...]
"""Sorted symbols, each paid by one unit."""

_SYMBOL = re.compile(r"\{([^{}]*)\}|(\d+|[A-Z])")
_COLORED = re.compile(r"(2/)?[WUBRGC](/[WUBRG])?(/P)?")


class ManaCost(NamedTuple):
    demands: tuple[Demand, ...]
    """The alternative ways to pay: several only with symbols such as {2/W}."""
    mana_value: int
    """With X as 1."""
    text: str

    @property
    def curve_turn(self) -> int:
        return max(1, self.mana_value)

    @property
    def land_count(self) -> int:
        """The number of lands that is "enough": the mana value, less the symbols paid with life."""
        return max(map(len, self.demands))

    def count_pips(self, color: str) -> int:
        """Return the number of symbols that only mana of `color`, a key of COLOR_BITS, can pay."""
        return min(demand.count(COLOR_BITS[color]) for demand in self.demands)


def to_mask(colors: str) -> int:
    """Return the mask of the letters of `colors` that are keys of COLOR_BITS."""
    return sum(bit for letter, bit in COLOR_BITS.items() if letter in colors)


def parse_cost(text: str) -> ManaCost:
    """Parse `{1}{W}{W}`, `1WW` or `5`, in either case. X is 1, and Phyrexian symbols are paid with life."""
    compact = "".join(text.upper().split())
    if not compact or _SYMBOL.sub("", compact):
        raise UserError(f"“{text}” is not a mana cost. Write it like {{1}}{{W}}{{W}} or 1WW.")
    symbols = [braced or bare for braced, bare in _SYMBOL.findall(compact)]
    demands: set[Demand] = {()}
    mana_value = 0
    for symbol in symbols:
        value, alternatives = _parse_symbol(symbol, text)
        mana_value += value
        if mana_value > MAX_MANA_VALUE:
            raise UserError(f"The cost “{text}” is over the limit of {MAX_MANA_VALUE} mana.")
        demands = {tuple(sorted(demand + extra)) for demand, extra in product(demands, alternatives)}
    return ManaCost(tuple(sorted(demands)), mana_value, "".join(f"{{{symbol}}}" for symbol in symbols))


def _parse_symbol(symbol: str, text: str) -> tuple[int, list[Demand]]:
    """Return the mana value of `symbol` and the alternative ways to pay it."""
    if symbol.isdecimal():
        value = min(int(symbol[:9]), MAX_MANA_VALUE + 1)
        return value, [(GENERIC,) * value]
    if symbol in ("X", "Y", "Z", "S"):
        return 1, [(SNOW if symbol == "S" else GENERIC,)]
    if not _COLORED.fullmatch(symbol):
        raise UserError(f"“{symbol}” in the cost “{text}” is not a mana symbol.")
    if symbol.endswith("/P"):
        return 1, [()]
    if symbol.startswith("2/"):
        return 2, [(to_mask(symbol),), (GENERIC, GENERIC)]
    return 1, [(to_mask(symbol),)]
