"""The resolved deck that calculations use: a decklist joined with the current card metadata."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bot.cards.details import Details
from bot.cards.metadata import Starts
from bot.decks.decklist import Entry
from bot.decks.doubt import Doubt
from bot.decks.plans import SidingPlan
from bot.decks.problem import Problem


@dataclass(frozen=True, slots=True)
class Card:
    """The copies of one card. Prints with the same name are one Card unless their metadata differs."""

    name: str
    copies: int
    tags: frozenset[str] = frozenset()
    """Built-in tags and the user's own, in lower case."""
    type_known: bool = True
    land_on_back: bool = False
    can_command: bool = False
    any_number: bool = False
    starts: Starts = Starts.IF_BASIC
    entries: tuple[Entry, ...] = field(default=(), compare=False, repr=False)
    """The source entries, from which `to_decklist` rebuilds the list."""
    details: Details | None = field(default=None, compare=False, repr=False)
    """The details common to all copies. A field in which Pokémon prints differ is None."""
    entry_details: tuple[Details | None, ...] = field(default=(), compare=False, repr=False)
    """The details of each item of `entries`, which distinguish such prints."""


@dataclass(frozen=True, slots=True)
class Deck:
    name: str
    game: str | None
    main: tuple[Card, ...]
    """The cards that are shuffled."""
    side: tuple[Card, ...] = ()
    extra: tuple[Card, ...] = ()
    commanders: tuple[Card, ...] = ()
    own_tags: frozenset[str] = frozenset()
    """Tags defined by the user or the list. A built-in tag is included only if it needs no card types."""
    questions: Mapping[str, str] = field(default_factory=dict)
    needs_commander: bool = False
    problems: tuple[Problem, ...] = ()
    """Missing information, then parse warnings."""
    left_out: tuple[Card, ...] = ()
    """Maybeboards, tokens, and cards such as leaders that start outside the deck."""
    needs_extra_split: bool = False
    """The list mixes Main and Extra Deck and some types are unknown, so `main` may hold too many cards."""
    doubts: tuple[Doubt, ...] = field(default=(), compare=False)
    """The ambiguity about which cards are shuffled, if any. It is also in `problems`."""
    unread: tuple[str, ...] = field(default=(), compare=False)
    """The messages about unparsed or misplaced lines, which may indicate missing cards."""
    read_problems: tuple[str, ...] = field(default=(), compare=False)
    """`Decklist.problems`: the part of `unread` that cannot be recomputed from the cards."""
    exclusive_tags: frozenset[str] = frozenset()
    """The `Decklist.exclusive_tags` that shadow a built-in tag or a heading, or spell a built-in tag."""
    plans: Mapping[str, SidingPlan] = field(default_factory=dict)
    effects: Mapping[str, str] = field(default_factory=dict)

    @property
    def size(self) -> int:
        return sum(card.copies for card in self.main)

    @property
    def problem_messages(self) -> tuple[str, ...]:
        return tuple(problem.message for problem in self.problems)

    @property
    def cards(self) -> tuple[Card, ...]:
        """Every card listed, shuffled or not."""
        return self.main + self.extra + self.side + self.commanders + self.left_out

    def count_tagged_copies(self, tag: str) -> int:
        """Return how many shuffled cards have `tag`."""
        return sum(card.copies for card in self.main if tag in card.tags)

    def get_tagged_names(self, tag: str) -> set[str]:
        """Return the names of the cards that have `tag`, shuffled or not."""
        return {card.name for card in self.cards if tag in card.tags}
