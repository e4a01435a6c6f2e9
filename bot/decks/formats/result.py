"""The mutable result of a decklist parser."""

from dataclasses import dataclass, field

from bot.decks.decklist import Entry
from bot.decks.plans import SidingPlan
from bot.errors import UserError
from bot.text_format import format_quoted

_MAX_UNPARSED_LINES = 100


@dataclass
class ParseResult:
    entries: list[Entry] = field(default_factory=list)
    game: str | None = None
    """The game that the list names."""
    game_hint: str | None = None
    """The game that the format indicates. `magic` and `pokemon` include their other formats."""
    questions: dict[str, str] = field(default_factory=dict)
    plans: dict[str, SidingPlan] = field(default_factory=dict)
    effects: dict[str, str] = field(default_factory=dict)
    empty_tags: set[str] = field(default_factory=set)
    exclusive_tags: set[str] = field(default_factory=set)
    problems: list[str] = field(default_factory=list)

    def add_unparsed_lines(self, text: str) -> None:
        """Add a problem for each non-blank line of `text`. Raise UserError above _MAX_UNPARSED_LINES."""
        for line in text.splitlines():
            if line := " ".join(line.split()):
                self.problems.append(f"Not read as a card: {format_quoted(line)}")
            if len(self.problems) > _MAX_UNPARSED_LINES:
                raise UserError(
                    f"That does not look like a decklist: over {_MAX_UNPARSED_LINES} lines are not cards, "
                    f"such as {format_quoted(line)}. Send just the list, with lines like “4 Lightning Bolt”."
                )
