"""Card metadata, and the built-in tags of each game."""

from dataclasses import dataclass, field
from enum import StrEnum

from bot.cards.details import Details


class Starts(StrEnum):
    """Whether a Pokémon card can be the Active Pokémon at set-up, for the few that break the Basic rule."""

    IF_BASIC = "if basic"
    ALWAYS = "always"
    GOING_SECOND = "going second"
    NEVER = "never"


@dataclass(frozen=True, slots=True)
class CardMetadata:
    name: str
    types: frozenset[str]
    """The card's built-in tags. For a spell with a land on its back they include `land`."""
    extra_deck: bool = False
    land_on_back: bool = False
    can_command: bool = False
    any_number: bool = False
    """The game's copy limit does not apply: basic lands, basic Energy, Relentless Rats."""
    starts: Starts = Starts.IF_BASIC
    details: Details | None = field(default=None, compare=False, repr=False)


# The games of one family are played with the same cards.
YUGIOH = ("yugioh", "speed-duel")
MAGIC = ("magic", "commander", "brawl", "oathbreaker")
POKEMON = ("pokemon", "pocket")

TRAINER_TYPES = ("supporter", "item", "tool", "stadium")
_TYPES_BY_FAMILY = {
    YUGIOH: ("monster", "spell", "trap"),
    MAGIC: ("land", "creature", "instant", "sorcery", "artifact", "enchantment", "planeswalker", "battle",
            "kindred"),
    POKEMON: ("basic", "pokemon", "trainer", *TRAINER_TYPES, "energy"),
}  # fmt: skip

BUILT_IN_TAGS = {game: types for family, types in _TYPES_BY_FAMILY.items() for game in family}
"""The built-in tags of each game that has a card catalog."""


def get_built_in_tags(game: str | None) -> tuple[str, ...]:
    """Return the built-in tags of `game`: none if it is None or has no card catalog."""
    return BUILT_IN_TAGS.get(game or "", ())


def is_same_family(game: str | None, other_game: str | None) -> bool:
    """Return whether `game` and `other_game` are equal or in the same family."""
    return game == other_game or any(game in family and other_game in family for family in _TYPES_BY_FAMILY)
