"""The mutable assignment of a list's entries to parts, and the construction of doubts about it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from bot.cards.metadata import CardMetadata
from bot.decks.decklist import SHUFFLED, Entry, Part, sum_copies
from bot.decks.doubt import Choice, Doubt
from bot.games.rules import GAMES
from bot.text_format import format_count, format_quoted, truncate_text

Split = tuple[list[int], list[int]]
"""The lines above and below a boundary."""

# With the confirmation, these fill one row of Discord buttons.
_MAX_ALTERNATIVES = 4


@dataclass
class Layout:
    """A line is an index into `entries`, which keep their order and number."""

    entries: list[Entry]
    metadata_by_card: Mapping[str, CardMetadata]
    has_unread_lines: bool = False
    doubts: list[Doubt] = field(default_factory=list)

    def get_lines(self, *parts: Part) -> list[int]:
        return [line for line, entry in enumerate(self.entries) if entry.part in parts]

    def count_cards(self, lines: Iterable[int]) -> int:
        return sum_copies(self.entries[line] for line in lines)

    def count_part(self, *parts: Part) -> int:
        return self.count_cards(self.get_lines(*parts))

    def get_metadata(self, line: int) -> CardMetadata:
        return self.metadata_by_card[self.entries[line].card]

    def move_lines(self, lines: Iterable[int], part: Part) -> None:
        for line in lines:
            self.entries[line] = replace(self.entries[line], part=part)

    def split_at_gaps(self, lines: list[int]) -> list[Split]:
        boundaries = [
            boundary for boundary in range(1, len(lines)) if self.entries[lines[boundary]].after_gap
        ]
        return [(lines[:boundary], lines[boundary:]) for boundary in boundaries]

    def split_at_size(self, lines: list[int], size: int) -> Split | None:
        """Split after the first line that brings the card count to at least `size`, if a line follows."""
        card_count = 0
        for boundary, line in enumerate(lines[:-1], 1):
            card_count += self.entries[line].copies
            if card_count >= size:
                return lines[:boundary], lines[boundary:]
        return None

    def split_at_sections(self, lines: list[int]) -> list[Split]:
        """Split at blank lines, and where a custom heading starts or the `Deck` heading starts or ends."""
        last_line_by_tag = {tag: line for line in lines for tag in self.entries[line].tags}
        tag_counts = Counter(tag for line in lines for tag in self.entries[line].tags)
        seen_tags: set[str] = set()
        splits = []
        for boundary, (previous_line, line) in enumerate(pairwise(lines), 1):
            entry = self.entries[line]
            seen_tags |= self.entries[previous_line].tags
            # A custom heading is stored as a tag on a contiguous run of lines.
            starts_heading = any(
                lines[boundary + tag_counts[tag] - 1] == last_line_by_tag[tag]
                for tag in entry.tags - seen_tags
            )
            if entry.after_gap or starts_heading or entry.part is not self.entries[previous_line].part:
                splits.append((lines[:boundary], lines[boundary:]))
        return splits

    def get_blocks(self, lines: list[int], splits: Sequence[Split]) -> list[list[int]]:
        """Return the runs of `lines` between `splits`."""
        boundaries = [0, *(len(head) for head, _ in splits), len(lines)]
        return [lines[start:end] for start, end in pairwise(boundaries)]

    def take_copies(self, lines: Iterable[int], card_count: int) -> list[tuple[int, int]]:
        """Return the moves for the first `card_count` copies of `lines`."""
        moves = []
        for line in lines:
            if copies := min(card_count, self.entries[line].copies):
                moves.append((line, copies))
                card_count -= copies
        return moves

    def build_move_choice(
        self, lines: Sequence[int], part: Part = Part.START, role: str = "Leave out"
    ) -> Choice:
        """Return the choice that moves all copies of `lines` to `part`."""
        first_name = truncate_text(self.get_metadata(lines[0]).name, 40)
        card_count = self.count_cards(lines)
        cards = f"{card_count} {first_name}" if len(lines) == 1 else f"{card_count} cards from {first_name}"
        return Choice(f"{role}: {cards}", tuple(self.take_copies(lines, card_count)), part)

    def build_game_choice(self, game: str) -> Choice:
        return Choice(f"It is {GAMES[game].title}", game=game)

    def add_doubt(self, question: str, choices: Iterable[Choice], *, is_size_only: bool = False) -> None:
        """Record a doubt unless one exists, because resolving the first may also resolve the next."""
        if self.doubts:
            return
        shuffled = tuple(entry for entry in self.entries if entry.part in SHUFFLED)
        by_effect: dict[object, Choice] = {}
        for choice in choices:
            if sum(copies for _, copies in choice.moves) < sum_copies(shuffled):
                by_effect.setdefault((frozenset(choice.moves), choice.game), choice)
        # Discord identifies the pressed button by its label.
        alternatives = {choice.label: choice for choice in reversed(by_effect.values())}
        shown_choices = [*reversed(alternatives.values())][:_MAX_ALTERNATIVES]
        shown_choices.append(Choice(f"Shuffle all {sum_copies(shuffled)}"))
        self.doubts.append(
            Doubt(question, tuple(shown_choices), is_size_only, () if is_size_only else shuffled)
        )

    def mark_gap(self, line: int) -> None:
        self.entries[line] = replace(self.entries[line], after_gap=True)

    def add_tail_doubt(self, tail: Sequence[int], title: str = "Sideboard", part: Part = Part.SIDE) -> None:
        """Add a doubt about whether the last lines, `tail`, belong under the heading `title`."""
        cards, first_name = (
            format_count(self.count_cards(tail), "card"),
            format_quoted(self.get_metadata(tail[0]).name),
        )
        question = f"Are the {cards} from {first_name} on the {title}?"
        self.add_doubt(question, [self.build_move_choice(tail, part, title)])

    def find_trailing_section(self, *deck_sizes: int) -> list[int]:
        """Return the shuffled lines below a section boundary that follows exactly one of `deck_sizes`."""
        for head, tail in self.split_at_sections(self.get_lines(*SHUFFLED)):
            first = self.entries[tail[0]]
            # Under `Deck`, a blank line only counts when an unread line may be an unknown heading.
            is_plain_gap = first.part is Part.MAIN and not first.tags and not self.has_unread_lines
            if self.count_cards(head) in deck_sizes and not first.kind and not is_plain_gap:
                return tail
        return []
