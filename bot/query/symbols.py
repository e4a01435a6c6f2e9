"""The symbol table of a question: a deck's cards, tags and saved questions."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple, Protocol

from bot.cards.metadata import get_built_in_tags
from bot.decks.deck import Card
from bot.decks.identify import describe_unnamed_cards
from bot.engine.bits import list_set_bits, merge_masks
from bot.errors import AmbiguousNameError, IncompleteDeckError, NameCandidate, Span, UserError
from bot.query.hand_traps import is_hand_trap_name
from bot.query.name_spans import extend_span
from bot.query.nicknames import find_nicknamed_labels
from bot.query.source import get_span
from bot.query.words import BOUND_NAME, build_key, find_close_labels, iter_singulars, split_words
from bot.text_format import format_list, format_quoted

if TYPE_CHECKING:
    from bot.query.attributes.resolver import AttributeResolver

_RULE_BOX_SUFFIXES = ("ex", "v", "gx", "vmax", "vstar")
_MAX_CANDIDATES = 10
_MAX_CACHED_LABELS = 4096

_build_label_key = lru_cache(_MAX_CACHED_LABELS)(build_key)
_is_hand_trap_label = lru_cache(_MAX_CACHED_LABELS)(is_hand_trap_name)


class CardLike(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def copies(self) -> int: ...
    @property
    def tags(self) -> frozenset[str]: ...
    @property
    def type_known(self) -> bool: ...
    @property
    def land_on_back(self) -> bool: ...


class DeckLike(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def game(self) -> str | None: ...
    @property
    def main(self) -> Sequence[Card]: ...
    @property
    def side(self) -> Sequence[Card]: ...
    @property
    def extra(self) -> Sequence[Card]: ...
    @property
    def commanders(self) -> Sequence[Card]: ...
    @property
    def own_tags(self) -> frozenset[str]: ...
    @property
    def questions(self) -> Mapping[str, str]: ...


class SymbolKind(Enum):
    CARD = auto()
    TAG = auto()
    BUILT_IN = auto()
    """A tag that comes from card facts."""
    ATTRIBUTE = auto()
    """A phrase that selects cards by their details, such as `level 4 warrior`."""
    QUESTION = auto()
    CLASH = auto()
    """Both a card and a tag that the card does not have."""


class Symbol(NamedTuple):
    label: str
    kind: SymbolKind
    cards: int = 0
    """Bit i is set for the deck's ith card."""
    unknown: int = 0
    """For an attribute, the mask of cards whose details do not determine whether they have it."""
    is_hand_trap: bool = False
    """It is an attribute phrase that selects only hand traps."""
    alternative: "Symbol | None" = None
    """The other reading of the words that were typed."""
    is_ambiguous: bool = False
    """`alternative` is as natural a reading as this one, so reports show both."""
    namesakes: "tuple[Symbol, ...]" = ()
    """The cards whose names contain the words that were typed, if any of them is a second reading."""

    @property
    def second_reading(self) -> "tuple[Symbol, ...]":
        """The symbols that the typed words mean just as naturally, or an empty tuple."""
        return (self.alternative,) if self.is_ambiguous and self.alternative else self.namesakes

    def format_bound_name(self) -> str:
        """Return text that resolves to this symbol whatever keywords, commas or digits its label has."""
        if self.kind is SymbolKind.QUESTION:
            return f'"{self.label}"'
        is_tag = self.kind in (SymbolKind.TAG, SymbolKind.BUILT_IN, SymbolKind.ATTRIBUTE)
        return f"[[#{self.label}]]" if is_tag else f"[[{self.label}]]"


class UnknownNameError(AmbiguousNameError):
    """The name matches no symbol of the shuffled deck."""


class SymbolTable:
    """Resolves names among `cards`, which are ad hoc groups if `deck` is None.

    `implied` is the mask of cards that a bare count such as `exactly 2` refers to, if any. `unnamed` is
    the mask of those that represent many names, such as the rest of the deck. `questions` overrides
    `deck.questions`. `game` enables attributes for ad hoc groups, whose `derived_tags` come from card facts.

    A full card name has the highest precedence, then a tag, an attribute, a part of a name and a nickname.
    """

    prefers_name_parts = False
    """Whether a part of one card's name overrides an attribute, as it does in a stored question."""

    def __init__(
        self,
        cards: Sequence[Card],
        deck: DeckLike | None = None,
        implied: int = 0,
        unnamed: int = 0,
        questions: Mapping[str, str] | None = None,
        *,
        game: str | None = None,
        derived_tags: Collection[str] = (),
    ) -> None:
        self.game = deck.game if deck else game
        self.cards, self.deck, self.implied, self.unnamed = cards, deck, implied, unnamed
        self._matches: dict[str, list[Symbol]] = {}
        self._unknown_names: dict[str, UnknownNameError] = {}
        self.by_name = _index_cards(cards)
        self.by_tag = _index_tags(cards, deck, derived_tags)
        self.questions = questions or (deck.questions if deck else {})
        self.by_question = {build_key(name): Symbol(name, SymbolKind.QUESTION) for name in self.questions}
        self.names = self.by_question | self.by_name | self.by_tag
        for key in self.by_name.keys() & self.by_tag.keys():
            card, tag = self.by_name[key], self.by_tag[key]
            if card.cards & ~tag.cards:
                self.names[key] = Symbol(card.label, SymbolKind.CLASH)
        for key in [key for key in self.names if " & " in key]:
            self.names.setdefault(key.replace(" & ", " and "), self.names[key])
        if "basic" in self.by_tag:
            self.names.setdefault("basic pokemon", self.names["basic"])
        # Maps the first token of each multi-token name to the token count of the longest such name.
        self.max_token_counts: dict[str, int] = {}
        for key in self.names:
            if " " in key:
                first = key.partition(" ")[0]
                self.max_token_counts[first] = max(self.max_token_counts.get(first, 1), key.count(" ") + 1)

    def find_exact(self, key: str, among: Mapping[str, Symbol] | None = None) -> Symbol | None:
        """Return the symbol in `among`, by default `names`, whose key is `key` or its singular or plural."""
        names = self.names if among is None else among
        if key in names:
            return names[key]
        if not key.endswith("s"):
            return names.get(key + "s")
        return next((names[other] for other in (*iter_singulars(key), key + "s") if other in names), None)

    @cached_property
    def attributes(self) -> "AttributeResolver | None":
        """The resolver of attribute phrases, or None if the cards have no names."""
        return None if self.implied else _build_attribute_resolver(self)

    def match_attribute(self, words: Sequence[str], start: int) -> list[tuple[Symbol, int]]:
        """Return each attribute phrase that starts at `words[start]` and its end index, longest first.

        `words` are normalized tokens. A phrase that is also a full name or a tag is omitted. Pass the chosen
        symbol to `require_countable`.
        """
        return self.attributes.match_symbols(words, start) if self.attributes else []

    def find_attribute(self, text: str) -> Symbol | None:
        """Return the symbol for `text` if all of it is an attribute phrase."""
        return self.attributes.find_symbol(text) if self.attributes else None

    @cached_property
    def by_species(self) -> dict[str, list[Symbol]]:
        """The Pokémon, by the key of their name without an owner or a rule box."""
        species: dict[str, list[Symbol]] = {}
        for key, name in self.by_name.items():
            if "pokemon" in self.cards[name.cards.bit_length() - 1].tags:
                words = key.rpartition(" ' s ")[2].split()
                species.setdefault(" ".join(filter(_is_species_word, words)), []).append(name)
        return species

    @cached_property
    def has_operator_in_name(self) -> bool:
        keys = "\n".join(self.by_name)
        return any(operator in keys for operator in (" and ", " & ", " or ", " but "))

    @cached_property
    def _hand_trap_names(self) -> list[Symbol]:
        return [name for name in (self.by_name | self.by_tag).values() if _is_hand_trap_label(name.label)]

    @cached_property
    def hand_traps(self) -> int:
        """The mask of cards whose name or tag means "hand trap"."""
        return merge_masks(name.cards for name in self._hand_trap_names)

    def is_hand_trap(self, name: Symbol) -> bool:
        """Return whether `name` is a hand-trap tag or a card that has one. Other tags name another role."""
        if name.kind is SymbolKind.CARD:
            return bool(name.cards & self.hand_traps)
        return name.is_hand_trap or name in self._hand_trap_names

    def find_symbol(self, text: str) -> Symbol:
        """Return the unique symbol that `text` names, or raise an AmbiguousNameError.

        `#name` is always a tag. Quotes choose a card, then a saved question, over a tag of the same name.
        If `text` is a SourceText, the error has its span.
        """
        try:
            return self._resolve_name(text)
        except UserError as error:
            span = get_span(text)
            raise (self.attach_span(error, span) if span else error) from None

    def attach_span(self, error: UserError, span: Span) -> UserError:
        """Return `error` located at `span`. Each candidate gets the span of the whole name."""
        if not isinstance(error, AmbiguousNameError):
            return replace(error, span=span)

        def extend_candidate(candidate: NameCandidate) -> NameCandidate:
            def is_other_name(text: str) -> bool:
                symbol = self.find_exact(build_key(text))
                return symbol is not None and symbol.label != candidate.label

            return candidate._replace(span=extend_span(span, candidate.label, is_other_name))

        return replace(error, span=span, candidates=tuple(map(extend_candidate, error.candidates)))

    def _resolve_name(self, text: str) -> Symbol:
        key = build_key(text)
        found = self.find_exact(key)
        if not found and (bound := BOUND_NAME.fullmatch(text)):
            found = self._get_bound(bound[1])
        if not found and key.startswith("# "):
            found = self.find_exact(key[2:], self.by_tag) or self._get_bound(text)
        if not found and len(key) > 4 and key[0] == key[-1] == '"':
            found = self.find_exact(key[2:-2], self.by_tag | self.by_question | self.by_name)
        if not found and is_hand_trap_name(text) and len(self._hand_trap_names) == 1:
            found = self._hand_trap_names[0]
        found = found or self.find_attribute(text)
        if not found and key.endswith((" card", " cards")) and not self.find_matches(text):
            found = self.find_exact(key.rpartition(" ")[0])
        return self.require_countable(found or self._find_unique_match(text))

    def find_bound(self, text: str) -> Symbol:
        """Return the card whose full name is `text`, or the tag or attribute if `text` is `#tag`."""
        name = self._get_bound(text)
        if name is None:
            missing = (
                f"tag {format_quoted(text[1:])}" if text.startswith("#") else f"card {format_quoted(text)}"
            )
            raise UserError(f"There is no {missing} among the shuffled cards.")
        return self.require_countable(name)

    def _get_bound(self, text: str) -> Symbol | None:
        key = build_key(text)
        if key in self.by_name or not key.startswith("# "):
            return self.by_name.get(key)
        return self.by_tag.get(key[2:]) or (self.attributes.find_bound(key[2:]) if self.attributes else None)

    def find_cards(self, text: str) -> Symbol:
        """Return `find_symbol(text)`, or raise a UserError if that is a saved question."""
        name = self.find_symbol(text)
        if name.kind is SymbolKind.QUESTION:
            raise UserError(
                f"“{name.label}” is a saved question. Name a card or a tag here.", span=get_span(text)
            )
        return name

    def require_countable(self, name: Symbol) -> Symbol:
        """Return `name`, or raise a UserError if it is ambiguous or depends on unknown card types."""
        if name.kind is SymbolKind.CARD:
            return name
        if name.kind is SymbolKind.CLASH:
            raise UserError(
                f"“{name.label}” is both a card and a tag. "
                f'Write "{name.label}" in quotes for the card, or #{name.label.lower()} for the tag.'
            )
        if name.kind is SymbolKind.BUILT_IN:
            self.require_types(name.label)
        if name.unknown:
            self.require_details(name)
        return name

    def require_details(self, attribute: Symbol) -> None:
        """Raise a UserError that names the `unknown` cards of `attribute`."""
        names = dict.fromkeys(self.cards[index].name for index in list_set_bits(attribute.unknown))
        message = (
            f"To count “{attribute.label}” in {self.deck.name if self.deck else 'those cards'} I need the "
            f"details of {format_list(names, maximum=12)}, which the card facts do not give. "
            "Name the cards that you mean, or tag them."
        )
        raise UserError(message)

    def require_types(self, tag: str) -> None:
        """Raise an IncompleteDeckError if the built-in `tag` is unknown for any card."""
        unknown = [card.name for card in self.cards if card.copies and not is_tag_known(card, tag)]
        if unknown and self.deck and tag not in self.deck.own_tags:
            raise IncompleteDeckError(
                f"To count “{tag}” in {self.deck.name} I need the type of "
                f"{format_list(unknown, maximum=12)}. "
                f"Give their types, or list all the cards that have the tag, with “// Exclusive tag: {tag}” "
                "in the decklist or with drawodds deck tag --only.",
                deck=self.deck.name,
            )

    def find_matches(self, text: str) -> list[Symbol]:
        """Return symbols equal to `text` ignoring punctuation, else cards with it as a word prefix."""
        if text not in self._matches:
            self._matches[text] = self._search_matches(text)
        return self._matches[text]

    def _search_matches(self, text: str) -> list[Symbol]:
        query = "".join(split_words(text))
        if not query:
            return []
        spellings = (query, *iter_singulars(query))
        # A comma that is not in the name is a list separator.
        entries = self._fuzzy_index
        if "," in text.strip(" ,"):
            entries = [entry for entry in entries if "," in entry[0].label]
        for spelling in (*spellings, query + "s"):
            if found := [name for name, letters, _ in entries if letters == spelling]:
                return [self.names[build_key(name.label)] for name in found] if len(found) == 1 else found
        for start in (f" {spelling}" for spelling in spellings):
            found = [
                name for name, _, suffixes in entries if start in suffixes and name.kind is SymbolKind.CARD
            ]
            if found and not (start[1:] == query and all(_is_plural_of_word(text, name) for name in found)):
                return found
        return []

    @cached_property
    def _fuzzy_index(self) -> list[tuple[Symbol, str, str]]:
        """Each symbol, its concatenated words, and their word-aligned suffixes, each after a space."""
        others = (name for name in self.names.values() if name.kind is not SymbolKind.CARD)
        names = (*self.by_name.values(), *dict.fromkeys(others))
        return [(name, *_build_spellings(name.label)) for name in names if name.kind is not SymbolKind.CLASH]

    def _find_unique_match(self, text: str) -> Symbol:
        if text in self._unknown_names:  # The search for corrections parses the same words many times.
            raise replace(self._unknown_names[text])
        matches = list({build_key(name.label): name for name in self.find_matches(text)}.values())
        if not matches and self.attributes:
            self.attributes.reject_empty_phrase(text)
        if not matches and not (self.deck and SymbolTable(_list_unshuffled(self.deck)).find_matches(text)):
            matches = self._find_nicknamed(text)
        if not matches:
            self._unknown_names[text] = self._build_unknown_name_error(text.strip(' "') or text)
            raise replace(self._unknown_names[text])
        if len(matches) > 1:
            # `pidgeot` is Pidgeot ex, and not the start of Pidgeotto.
            species = [each for each in matches if split_words(each.label)[:-1] == split_words(text)]
            if len(species) == 1 and split_words(species[0].label)[-1] in _RULE_BOX_SUFFIXES:
                others = (split_words(each.label) for each in matches if each is not species[0])
                matches = matches if any(split_words(text)[-1] in words for words in others) else species
        if len(matches) > 1:  # `cloak` is Whispersilk Cloak, and not Mist-Cloaked Herald.
            word = "".join(split_words(text))
            nouns = [
                each for each in matches if {f"{word}ed", f"{word}ing"}.isdisjoint(split_words(each.label))
            ]
            matches = nouns if len(nouns) == 1 and word in split_words(nouns[0].label) else matches
        if len(matches) > 1:
            labels = [match.label for match in matches]
            raise AmbiguousNameError(
                f"{format_quoted(text)} fits {len(labels)} names. "
                f"Which do you mean: {format_list(labels, 'or', _MAX_CANDIDATES)}?",
                candidates=self._build_candidates(labels),
            )
        return matches[0]

    def _find_nicknamed(self, text: str) -> list[Symbol]:
        symbols = {symbol.label: symbol for symbol in self.names.values() if symbol.cards}
        return [symbols[label] for label in find_nicknamed_labels(text, symbols)]

    def _build_candidates(self, labels: Sequence[str]) -> tuple[NameCandidate, ...]:
        symbols = (self.names[build_key(label)] for label in labels[:_MAX_CANDIDATES])
        # The remainder of the deck, `other`, is a keyword of the counted lists and is never bound.
        return tuple(
            NameCandidate(symbol.label, "other" if symbol.label == "other" else symbol.format_bound_name())
            for symbol in symbols
        )

    def _build_unknown_name_error(self, text: str) -> UnknownNameError:
        quoted = format_quoted(text)
        if self.implied:
            return UnknownNameError(
                f"With copies there are no card names, so I cannot read {quoted}. Write a bare count."
            )
        if deck := self.deck:
            zones = {"side deck": deck.side, "Extra Deck": deck.extra, "command zone": deck.commanders}
            for zone, cards in zones.items():
                table = SymbolTable(cards)
                if matches := table.find_matches(text) or table._find_nicknamed(text):
                    return UnknownNameError(
                        f"{matches[0].label} is in the {zone} of {deck.name}, so it is never drawn."
                    )
        message = f"There is no card or tag {quoted} in {deck.name if deck else 'those cards'}."
        if deck and (unnamed := describe_unnamed_cards((card.name for card in self.cards), deck.game)):
            message = (
                f"{unnamed} in {deck.name}, so I cannot tell if {quoted} is one. The list has "
                "passcodes, and names come with the card facts. Until then, use a tag."
            )
        labels = list(dict.fromkeys(name.label for name in self.names.values()))
        if close_labels := find_close_labels(text, labels):
            message += f" Did you mean {format_list(close_labels, 'or')}?"
        elif deck is None:
            message += f" The names are {format_list(labels, maximum=12)}."
        elif tags := [name.label for name in self.by_tag.values() if name.cards]:
            message += f" Its tags are {format_list(tags, maximum=12)}."
        return UnknownNameError(message, candidates=self._build_candidates(close_labels))

    def split_names(self, cards: int) -> tuple[int, ...]:
        """Split the mask `cards` into one mask for each card name."""
        return tuple(name.cards & cards for name in self.by_name.values() if name.cards & cards)


def _build_attribute_resolver(symbols: SymbolTable) -> "AttributeResolver":
    # A question of full names and tags never needs the vocabularies.
    from bot.query.attributes.resolver import AttributeResolver

    return AttributeResolver(symbols)


@lru_cache(_MAX_CACHED_LABELS)
def _build_spellings(label: str) -> tuple[str, str]:
    words = split_words(label)
    return "".join(words), "".join([" " + "".join(words[index:]) for index in range(len(words))])


def _is_plural_of_word(text: str, name: Symbol) -> bool:
    """Return whether `text` ends in a plural of a word of `name`, as `ghostricks` is not `Ghostrick S…`."""
    last_word, words = split_words(text)[-1], split_words(name.label)
    is_plural = any(singular in words for singular in iter_singulars(last_word))
    return is_plural and not any(word.startswith(last_word) for word in words)


def _is_species_word(word: str) -> bool:
    return word != "-" and word not in _RULE_BOX_SUFFIXES


def _list_unshuffled(deck: DeckLike) -> list[Card]:
    return [*deck.side, *deck.extra, *deck.commanders]


def count_copies(cards: Sequence[CardLike], card_mask: int) -> int:
    """Return the total copies of the `cards` selected by `card_mask`."""
    return sum(cards[index].copies for index in list_set_bits(card_mask))


def is_tag_known(card: CardLike, tag: str) -> bool:
    """Return whether it is known if `card` has the built-in `tag`. Pokémon list headings determine some."""
    if card.type_known or tag in card.tags:
        return True
    if "pokemon" in card.tags:
        return tag != "basic"
    return "trainer" in card.tags and tag in ("basic", "pokemon", "energy")


def _index_cards(cards: Sequence[CardLike]) -> dict[str, Symbol]:
    names: dict[str, Symbol] = {}
    kind = SymbolKind.CARD
    for index, card in enumerate(cards):
        key = _build_label_key(card.name)
        previous_mask = names[key].cards if key in names else 0
        names[key] = Symbol(card.name, kind, previous_mask | 1 << index)
    return names


def _index_tags(
    cards: Sequence[CardLike], deck: DeckLike | None, derived_tags: Collection[str]
) -> dict[str, Symbol]:
    own_tags: Collection[str] = deck.own_tags if deck else ()
    built_in = (
        [tag for tag in get_built_in_tags(deck.game) if tag not in own_tags] if deck else sorted(derived_tags)
    )
    tagged = dict.fromkeys((*sorted(own_tags), *built_in), 0)
    for index, card in enumerate(cards):
        for tag in sorted(card.tags):
            tagged[tag] = tagged.get(tag, 0) | 1 << index
    names: dict[str, Symbol] = {}
    for tag, card_mask in tagged.items():
        key = _build_label_key(tag)
        if key not in names:
            names[key] = Symbol(tag, SymbolKind.BUILT_IN if tag in built_in else SymbolKind.TAG, card_mask)
        elif tag not in built_in:
            names[key] = names[key]._replace(cards=names[key].cards | card_mask)
    return names
