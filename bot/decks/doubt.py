"""An ambiguity about which cards of a list are shuffled, and the choices that resolve it."""

from dataclasses import dataclass

from bot.decks.decklist import Entry, Part


@dataclass(frozen=True, slots=True)
class Choice:
    """One resolution. With neither `moves` nor `game`, it confirms the main deck unchanged."""

    label: str
    moves: tuple[tuple[int, int], ...] = ()
    """Pairs of an index into the list's entries and the number of its copies that go to `part`."""
    part: Part = Part.START
    game: str | None = None


@dataclass(frozen=True, slots=True)
class Doubt:
    question: str
    choices: tuple[Choice, ...]
    is_size_only: bool = False
    """The only evidence is a size that the deck's game does not allow."""
    entries: tuple[Entry, ...] = ()
    """The shuffled entries in list order, if the doubt depends on that order or on blank lines."""

    def format_choices(self) -> list[str]:
        """Return the labels, numbered for the CLI option `--choice`."""
        return [f"{number}. {choice.label}" for number, choice in enumerate(self.choices, 1)]
