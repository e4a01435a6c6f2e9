"""Questions of the form "any of these combos", which every peer can be asked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from bot.models.request import Request

Combo = Mapping[str, int]
"""The minimum copies of each card."""


@dataclass(frozen=True)
class ComboQuestion:
    copies: Mapping[str, int]
    want: str
    size: int
    drawn: int
    game: str | None = None

    @property
    def prosperity(self) -> bool:
        return "prosperity" in self.copies

    @property
    def others(self) -> int:
        return self.size - sum(self.copies.values())

    def build_request(self) -> Request:
        return Request(
            "odds",
            cards=format_groups(self.copies),
            want=self.want,
            size=self.size,
            drawn=self.drawn,
            game=self.game,
            effects=self.prosperity or None,
        )

    def parse_combos(self) -> list[Combo]:
        """Return `want` as data, for the peers that have no parser."""
        combos = [[part.split() for part in combo.split(" + ")] for combo in self.want.split(" or ")]
        return [{name: int(count[0]) if count else 1 for *count, name in combo} for combo in combos]


def format_groups(copies: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in copies.items())


def make_numbered_cards(cards: int, copies: int = 3) -> dict[str, int]:
    return {f"c{number}": copies for number in range(cards)}


def generate_combos(rng: Random, names: Sequence[str], count: int, lengths: Sequence[int] = (2, 3)) -> str:
    """Return a question of `count` distinct combos among `names`."""
    combos: dict[frozenset[str], str] = {}
    while len(combos) < count:
        parts = rng.sample(names, rng.choice(lengths))
        combos[frozenset(parts)] = " + ".join(parts)
    return " or ".join(combos.values())


def generate_fresh_question(rng: Random, count: int, lengths: Sequence[int]) -> ComboQuestion:
    """Return `count` combos over 30 to 40 cards of one to three copies."""
    copies = {name: rng.randint(1, 3) for name in make_numbered_cards(rng.randint(30, 40))}
    size = max(60, sum(copies.values()) + rng.randint(0, 10))
    return ComboQuestion(
        copies, generate_combos(rng, list(copies), count, lengths), size, rng.choice((6, 7, 10, 15))
    )


_TEN = (
    "c0 + c1 or c0 + c2 or c1 + c3 or c2 + c4 or c3 + c5 or c4 + c6 or c5 + c7 or c6 + c8 or c8 + c9 or "
    "c10 + c11"
)
_THIRTY = (
    "c7 + c9 or c3 + c12 or c4 + c15 or c2 + c19 or c0 + c12 or c9 + c17 or c1 + c7 or c16 + c17 or "
    "c8 + c11 or c3 + c5 or c6 + c8 or c0 + c8 or c5 + c9 or c9 + c11 or c2 + c10 or c7 + c12 + c16 or "
    "c5 + c7 + c15 or c2 + c8 + c17 or c0 + c9 + c19 or c9 + c16 + c18 or c6 + c13 + c18 or "
    "c9 + c13 + c19 or c5 + c7 + c14 or c1 + c8 + c9 or c1 + c2 + c14 or c2 + c6 + c13 or c5 + c11 + c13 or "
    "c10 + c17 + c18 or c3 + c6 + c10 or c3 + c7 + c18"
)
_COMMANDER = {"land": 36, "ramp": 10, "carddraw": 10, "removal": 8, "wipe": 3, "tutor": 4, "pa": 3, "pb": 2}
_SIX = (
    "4 land + ramp + carddraw or 3 land + pa + pb or 3 land + tutor + pa or 3 land + tutor + pb or "
    "3 land + 2 tutor or 5 land + 2 removal + wipe"
)

# The fixed workloads and their answers. W2 is a table, so it is not of this form.
WORKLOADS = {
    "W1": (ComboQuestion(make_numbered_cards(1), "c0", 40, 5, "yugioh"), Fraction(667, 1976)),
    "W3": (ComboQuestion(make_numbered_cards(12), _TEN, 40, 5, "yugioh"), Fraction(19010, 27417)),
    "W4": (ComboQuestion(make_numbered_cards(20), _THIRTY, 60, 6, "yugioh"), Fraction(18268977, 25031930)),
    "W5": (
        ComboQuestion(_COMMANDER, _SIX, 99, 15, "commander"),
        Fraction(3230596929602675, 4222307855833144),
    ),
    "W6": (
        ComboQuestion(make_numbered_cards(12) | {"prosperity": 3}, _TEN, 40, 5, "yugioh"),
        Fraction(148720295723, 178008710880),
    ),
}
