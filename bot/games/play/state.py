"""The state of a game, as far as its player knows it."""

from typing import TypeAlias

from bot.games.play.mana_pools import EMPTY_POOL, Pool
from bot.games.play.piles import FIELD
from bot.games.play.program import Program
from bot.games.play.residual import Residual

StateKey: TypeAlias = tuple[object, ...]


class State:
    """Card attributes are piles, except `top`. Nothing here tells the order of the library.

    The library is `top`, then a shuffled part, then `bottom`. The shuffled part holds `certain` and all
    but `hidden_count` cards of `unseen`. Those others are Prizes or are banished face down.
    """

    __slots__ = (
        "activated", "beneath", "bottom", "cast", "certain", "discard", "field", "flags", "fresh", "goal",
        "hand", "hidden_count", "known_hidden", "mulligan_count", "phase", "pool", "program", "revealed",
        "top", "unseen",
    )  # fmt: skip

    def __init__(self, goal: Residual, library: int, program: Program) -> None:
        self.goal = goal
        self.program = program
        """The instructions that remain before the player may play another card."""
        self.phase = self.flags = self.mulligan_count = self.hidden_count = 0
        self.unseen = library
        self.top: tuple[int, ...] = ()
        self.certain = self.bottom = self.hand = self.revealed = self.field = self.discard = self.cast = 0
        self.known_hidden = 0
        """The hidden cards that a search has identified, if the goal counts them."""
        self.fresh = 0
        """The cards of `field` that entered play this turn."""
        self.activated = 0
        """The cards of `field` whose ability was used this turn."""
        self.beneath = 0
        """The earlier stages of evolved Pokémon."""
        self.pool: Pool = EMPTY_POOL

    @property
    def shuffled_size(self) -> int:
        return (self.unseen + self.certain) % FIELD - self.hidden_count

    @property
    def library_size(self) -> int:
        return (self.unseen + self.certain + self.bottom) % FIELD - self.hidden_count + len(self.top)

    def copy(self) -> "State":
        other = State.__new__(State)
        other.goal = self.goal
        other.program = self.program
        other.phase = self.phase
        other.flags = self.flags
        other.mulligan_count = self.mulligan_count
        other.hidden_count = self.hidden_count
        other.unseen = self.unseen
        other.top = self.top
        other.certain = self.certain
        other.bottom = self.bottom
        other.hand = self.hand
        other.revealed = self.revealed
        other.field = self.field
        other.discard = self.discard
        other.cast = self.cast
        other.known_hidden = self.known_hidden
        other.fresh = self.fresh
        other.activated = self.activated
        other.beneath = self.beneath
        other.pool = self.pool
        return other

    def get_key(self) -> StateKey:
        return (
            self.goal, self.program, self.phase, self.flags, self.mulligan_count, self.hidden_count,
            self.unseen, self.top, self.certain, self.bottom, self.hand, self.revealed, self.field,
            self.discard, self.cast, self.known_hidden, self.fresh, self.activated, self.beneath, self.pool,
        )  # fmt: skip
