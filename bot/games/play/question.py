"""The input and the results of the play engine."""

from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from math import inf

from bot.decks.deck import Card
from bot.games.play.card_effects import EffectOverrides
from bot.games.play.goals import PlayGoal
from bot.games.setup import GameSetup


class Method(StrEnum):
    EXACT = "exact"
    ESTIMATE = "estimate"


@dataclass(frozen=True, slots=True)
class PlayQuestion:
    deal: GameSetup
    """Its `effects` and `seen` are not read: cards are played from turn 1 to the goal's last deadline."""
    goal: PlayGoal
    commanders: tuple[Card, ...] = ()
    """For "your commander's color identity"."""
    overrides: EffectOverrides = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Budget:
    """Limits in units that do not depend on the machine, so that a question always has the same answer."""

    solver_steps: int = 150_000
    """0 forces an estimate."""
    simulation_work: int = 900_000
    """Shared by all decks and a failed exact search. If it runs out, the margin exceeds `margin`."""
    margin: float = 0.01
    """The simulation stops once the 95% margin is at most this probability."""
    seconds: float = inf
    """The CPU time on a machine too slow for the other limits. If it runs out, the margin is wider."""


@dataclass(frozen=True, slots=True)
class PlayResult:
    """Probabilities and margins are fractions of 1. A margin is the half-width of a 95% interval."""

    probability: Fraction
    method: Method
    margin: float
    cards_played: tuple[str, ...] = ()
    cards_not_played: tuple[str, ...] = ()
    game_count: int = 0
    difference: Fraction = Fraction(0)
    """`probability` less that of the first deck, on the same shuffles."""
    difference_margin: float = 0.0
