"""Attributes as three-valued predicates on cards, and the vocabulary of a game."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol, TypeAlias, TypeVar

from bot.cards.details import Details
from bot.decks.deck import Card
from bot.query.groups import OTHER
from bot.query.words import split_words

D = TypeVar("D", bound=Details)


class CardContext(Protocol):
    """The deck-level facts on which an attribute can depend."""

    @property
    def cards(self) -> Sequence[Card]: ...
    @property
    def commanders(self) -> Sequence[Card]: ...
    @property
    def game(self) -> str | None: ...

    def has_tag(self, card: Card, tag: str) -> bool | None:
        """Return whether `card` has the built-in `tag`, or None if its type is unknown."""

    def is_other_type(self, card: Card, tag: str) -> bool:
        """Return whether `card` has a known type, and it is not the built-in `tag`."""


Predicate: TypeAlias = Callable[[Card, CardContext], bool | None]
"""Returns None if the card's details do not determine the result."""


class Attribute(NamedTuple):
    label: str
    """The canonical spelling."""
    predicate: Predicate


class Interval(NamedTuple):
    minimum: int
    maximum: int | None

    def includes(self, value: int) -> bool:
        return self.minimum <= value and (self.maximum is None or value <= self.maximum)

    def __str__(self) -> str:
        if self.maximum is None:
            return f"{self.minimum} or more"
        if self.minimum == self.maximum:
            return str(self.minimum)
        return f"{self.minimum}-{self.maximum}" if self.minimum else f"{self.maximum} or less"


class Quantity(NamedTuple):
    """A numeric property. The patterns match tokens that are joined by single spaces."""

    prefix: str
    """The pattern of the words before the number, as in `level 4`."""
    suffix: str
    """The pattern of the words after the number, as in `70 hp`."""
    build_attribute: Callable[[Interval], Attribute]


@dataclass(frozen=True)
class Vocabulary:
    attributes: Mapping[str, Attribute]
    """By `build_phrase_key` of each singular spelling."""
    quantities: Sequence[Quantity]
    find_card_attributes: Callable[[Card], Mapping[str, Attribute]] = lambda _card: {}
    """Returns the attributes that a card adds to `attributes`: its subtypes or archetypes."""
    resolve_attributes: Callable[[list[Attribute]], list[Attribute]] = list
    """Resolves the attributes of one phrase whose meaning depends on the others."""
    alternatives: Mapping[str, str] = field(default_factory=dict)
    """Maps a one-word phrase to its second reading."""
    examples: Sequence[str] = ()
    """Numeric attributes for autocompletion."""

    @cached_property
    def labels(self) -> list[str]:
        return list(dict.fromkeys((*self.examples, *(each.label for each in self.attributes.values()))))


def build_phrase_key(text: str) -> str:
    """Return the letters and digits of `text`, so that `quick-play` and `quickplay` are equal."""
    return "".join(split_words(text))


def index_attributes(entries: Iterable[tuple[str, Predicate]]) -> dict[str, Attribute]:
    """Index `(spellings, predicate)` pairs. `spellings` is separated by `|`, and the first is the label."""
    return {
        build_phrase_key(spelling): Attribute(spellings.partition("|")[0], predicate)
        for spellings, predicate in entries
        for spelling in spellings.split("|")
    }


def build_predicate(details_type: type[D], test: Callable[[D], bool | None], tag: str = "") -> Predicate:
    """Return a predicate that applies `test` to each print of a card, and is None if the prints disagree.

    It needs no details to be False for a card without the built-in `tag`, or for the group `other`.
    """

    def evaluate_card(card: Card, context: CardContext) -> bool | None:
        if card.name == OTHER or (tag and context.is_other_type(card, tag)):
            return False
        results = {
            test(details) if isinstance(details, details_type) else None
            for details in card.entry_details or (card.details,)
        }
        return results.pop() if len(results) == 1 else None

    return evaluate_card


def build_tag_predicate(*tags: str) -> Predicate:
    """Return the predicate of having any of the built-in `tags`."""

    def evaluate_card(card: Card, context: CardContext) -> bool | None:
        results = {context.has_tag(card, tag) for tag in tags}
        return True if True in results else None if None in results else False

    return evaluate_card


def build_negation(predicate: Predicate) -> Predicate:
    return lambda card, context: None if (result := predicate(card, context)) is None else not result


def has_member(values: frozenset[str] | None, *members: str) -> bool | None:
    """Return whether `values` has any of `members`, or None if `values` is unknown."""
    return None if values is None else not values.isdisjoint(members)
