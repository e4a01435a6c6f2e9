"""The schema of a command option. `bot.models.request.Request` declares each option with it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from bot.errors import Example, UserError


class NameKind(Enum):
    """The names that an option's text contains, which selects its autocomplete."""

    DECK = auto()
    """The name of a saved deck."""
    QUESTION = auto()
    """Cards, tags and saved questions."""
    CARDS = auto()
    """Cards and tags."""
    SWAP = auto()
    """Cards, including those of the side deck."""
    PLAN = auto()
    """The name of a siding plan."""
    AXIS = auto()
    """One option, card or tag."""


@dataclass(frozen=True, slots=True)
class Option:
    kind: type
    description: str
    example: object = None
    """A valid value, for error messages."""
    commands: tuple[str, ...] = ()
    """The commands that take the option."""
    descriptions: Mapping[str, str] = field(default_factory=dict)
    """Overrides of `description`, by command."""
    choices: tuple[str, ...] = ()
    bounds: tuple[int, int] | None = None
    """The minimum and the maximum. A float option is a percentage."""
    excludes_minimum: bool = False
    names: NameKind | None = None
    describes_cards: bool = False
    """The option specifies the cards, so the user's last deck is not implied."""

    def check_bounds(self, name: str, value: float) -> None:
        """Raise a UserError if `value` of the option `name` is outside `bounds`."""
        if self.bounds is None:
            return
        minimum, maximum = self.bounds
        if minimum <= value <= maximum and not (self.excludes_minimum and value == minimum):
            return
        if self.excludes_minimum:
            message = f"{name} is a percentage above {minimum}, up to {maximum}."
        elif self.kind is float:
            message = f"{name} is a percentage, from {minimum} to {maximum}."
        else:
            message = f"{name} must be from {minimum} to {maximum:,}."
        raise UserError(message, Example(**{name: self.example}))
