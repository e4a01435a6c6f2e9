"""What a card does, as data: costs, limits and steps. A game's rules for playing a card are effects too."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import TypeAlias

from bot.games.effects.filters import ANY_CARD, CardFilter

EVERY_CARD = 10_000
"""As a Move's count: every matching card or, if the Move is optional, any number of them."""

# Flags that hold from the start of a turn. Effects set further flags, which last until the turn ends.
FIRST_TURN = "first turn"
LATER_TURN = "later turn"
GOING_FIRST = "going first"
FIRST_PLAYER_FIRST_TURN = "first turn going first"
SUPPORTER_FLAG = "supporter"
ONCE_PER_TURN_FLAG = "once per turn"
"""In an override, a placeholder for a flag that only copies of that card share."""
GAME_FLAG_PREFIX = "game: "
"""A flag with this prefix lasts for the whole game."""


class Area(IntEnum):
    HAND = auto()
    LIBRARY = auto()
    """As a source, a search; as a destination, the cards are shuffled in."""
    REVEALED = auto()
    """The cards that a Look step took from the top of the library."""
    TOP = auto()
    BOTTOM = auto()
    DISCARD = auto()
    EXILE = auto()
    COMMAND = auto()
    FIELD = auto()
    FIELD_TAPPED = auto()
    ATTACHED = auto()
    """In play without a Bench slot: Energy, Tools and Stadiums."""
    EVOLUTION = auto()
    """Onto the previous stage, which must have been in play since the previous turn."""
    EVOLUTION_FROM_BASIC = auto()
    """A Stage 2 onto its Basic, as Rare Candy does."""
    EVOLUTION_SAME_TURN = auto()
    EVOLUTION_CHAIN = auto()
    """As EVOLUTION, and then the library may supply the next stage too."""


EVOLUTION_AREAS = frozenset(area for area in Area if area >= Area.EVOLUTION)
PLAY_AREAS = frozenset(area for area in Area if area >= Area.FIELD)


@dataclass(frozen=True, slots=True)
class Draw:
    count: int
    until: bool = False
    """Draw until the hand has `count` cards."""


@dataclass(frozen=True, slots=True)
class Redraw:
    """Move the hand to `destination`, then draw as many cards plus `extra_count`."""

    destination: Area
    extra_count: int = 0


@dataclass(frozen=True, slots=True)
class Look:
    """Move the top `count` cards to Area.REVEALED. Later steps must move all of them out again."""

    count: int


@dataclass(frozen=True, slots=True)
class Move:
    """Move `count` cards that match `card_filter`, or as many as possible, chosen by the player."""

    source: Area
    destination: Area
    count: int = 1
    card_filter: CardFilter = ANY_CARD
    optional: bool = False
    distinct: bool = False
    """The cards must have different names."""
    random: bool = False
    then: tuple["Step", ...] = ()
    """Steps that follow each card moved."""
    otherwise: tuple["Step", ...] = ()
    """Steps that follow if the move ends before `count` cards."""


@dataclass(frozen=True, slots=True)
class Require:
    """Skip the rest of the effect unless the library has `count` cards that match `card_filter`."""

    card_filter: CardFilter
    count: int = 1
    distinct: bool = False
    """The cards must have different names."""


@dataclass(frozen=True, slots=True)
class Banish:
    """Remove the top `count` cards of the library face down."""

    count: int


@dataclass(frozen=True, slots=True)
class Shuffle:
    pass


@dataclass(frozen=True, slots=True)
class Branch:
    """Follow one of `options`: the player's choice or, if `random`, each with equal probability."""

    options: tuple[tuple["Step", ...], ...]
    random: bool = False


@dataclass(frozen=True, slots=True)
class AddMana:
    units: tuple[str, ...]
    """For each mana, the letters of WUBRGC that it may be."""


@dataclass(frozen=True, slots=True)
class EndTurn:
    pass


Step: TypeAlias = Draw | Redraw | Look | Move | Require | Banish | Shuffle | Branch | AddMana | EndTurn


@dataclass(frozen=True, slots=True)
class Effect:
    """One way to use a card."""

    steps: tuple[Step, ...] = ()
    source: Area = Area.HAND
    """HAND, COMMAND or, for an ability that each copy in play has once a turn, FIELD."""
    destination: Area = Area.DISCARD
    """Where the card itself goes first. An ability's card stays in play unless this is DISCARD."""
    costs: tuple[Move, ...] = ()
    """Moves that must be possible in full, and precede `steps`."""
    mana_cost: str | None = None
    is_cast: bool = False
    sets_flags: frozenset[str] = frozenset()
    blocked_by: frozenset[str] = frozenset()
    """The effect cannot be used while any of these flags is set."""
    needs_in_play: CardFilter | None = None
    needs_in_play_count: int = 1
    needs_ready: bool = False
    """The ability cannot be used on the turn that its card entered play."""
    minimum_library_size: int = 0
    maximum_hand_size: int = EVERY_CARD


def get_turn_flag(turn: int) -> str:
    """Return the flag that holds throughout the player's turn number `turn`."""
    return f"turn {turn}"


def build_search(card_filter: CardFilter, count: int = 1, destination: Area = Area.HAND) -> Move:
    return Move(Area.LIBRARY, destination, count, card_filter, optional=True)


def build_look(
    count: int, take_count: int, card_filter: CardFilter = ANY_CARD, rest: Area = Area.LIBRARY
) -> tuple[Step, ...]:
    """Return the steps of "look at `count` cards, take up to `take_count`, put the others in `rest`"."""
    take = Move(Area.REVEALED, Area.HAND, take_count, card_filter, optional=card_filter != ANY_CARD)
    return Look(count), take, Move(Area.REVEALED, rest, EVERY_CARD)


def iter_steps(steps: tuple[Step, ...]) -> Iterator[Step]:
    """Yield `steps` and the steps nested in them."""
    for step in steps:
        yield step
        if isinstance(step, Move):
            yield from iter_steps(step.then + step.otherwise)
        elif isinstance(step, Branch):
            for option in step.options:
                yield from iter_steps(option)
