"""The problems of a resolved deck. Code branches on `kind`; `message` is only for display."""

from enum import Enum, auto
from typing import NamedTuple


class ProblemKind(Enum):
    UNKNOWN_GAME = auto()
    MISSING_COMMANDER = auto()
    UNKNOWN_TYPES = auto()
    """The catalog lacks some of the deck's cards."""
    MISSING_CATALOG = auto()
    """Types are unknown because the game's index is absent or unreadable."""
    UNKNOWN_EXTRA_DECK = auto()
    AMBIGUOUS_SPLIT = auto()
    """The deck has a Doubt about which cards are shuffled."""
    PARSE_WARNING = auto()
    """An item of `Deck.unread`."""


class Problem(NamedTuple):
    kind: ProblemKind
    message: str
