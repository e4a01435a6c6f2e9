"""The parser of attribute phrases, whose terms (attributes, tags and words of names) are intersected."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from importlib import import_module
from typing import NamedTuple

from bot.cards.metadata import MAGIC, POKEMON, YUGIOH
from bot.decks.deck import Card
from bot.query.attributes.model import Attribute, CardContext, Vocabulary, build_negation
from bot.query.attributes.quantities import match_quantity
from bot.query.phrases import EXCLUSIONS
from bot.query.words import KEYWORDS, iter_singulars, split_words

_MODULES = dict.fromkeys(MAGIC, "magic") | dict.fromkeys(YUGIOH, "yugioh") | dict.fromkeys(POKEMON, "pokemon")
_MAX_TERMS = 8
_MAX_TERM_TOKENS = 5
_MAX_CARD_NAME_TOKENS = 12
_LIST_SEPARATOR = re.compile(r"(?:, )?(?:or|nor|and|/) |, ")
_MAX_QUANTITY_TOKENS = 10
_GENERIC_NOUN = re.compile(r"(?:- )?(?:card|type)s? ")
_PLACEHOLDER_NOUNS = frozenset(("something", "anything", "thing", "things", "stuff", "card", "cards"))
_CONNECTOR = re.compile(r"(?:with|of|at|thats?|which|w /) (?:(?:a|an|has|have|is|are|' s) )?")
_QUANTITY_TOKEN = re.compile(r"[0-9]|\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten)")
# Words of questions, which are never a word of a card's name in a phrase.
_STOP_WORDS = KEYWORDS | frozenset(
    re.findall(
        r"\w+",
        "the my any all both only lone either neither with without open opener start starting hand draw "
        "drawn have get see hit play cast going first second different prize prizes left still mana drop "
        "for from non card cards type types other",
    )
)


class Term(NamedTuple):
    attribute: Attribute
    end: int
    is_name: bool = False
    """It is a word of card names, or an archetype."""
    is_plural: bool = False
    is_standalone: bool = True
    """It is an attribute phrase by itself, unlike a tag or a word of a name."""


class Phrase(NamedTuple):
    label: str
    end: int
    cards: int
    """The mask of the cards that match."""
    unknown: int
    """The mask of the cards whose details do not determine whether they match."""
    terms: tuple[Term, ...]


@cache
def load_vocabulary(game: str) -> Vocabulary:
    """Return the vocabulary of `game`, empty if it has no card facts. Its module is imported on first use."""
    if game not in _MODULES:
        return Vocabulary({}, ())
    vocabulary: Vocabulary = import_module(f"bot.query.attributes.{_MODULES[game]}").VOCABULARY
    return vocabulary


class PhraseMatcher:
    """Matches phrases against `context.cards`. `find_tag` and `find_card` resolve a tag and a card name."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        context: CardContext,
        find_tag: Callable[[str], Attribute | None],
        find_card: Callable[[str], Attribute | None],
    ) -> None:
        self.vocabulary, self._context, self._find_tag = vocabulary, context, find_tag
        self._find_card = find_card

    @cached_property
    def card_attributes(self) -> Mapping[str, Attribute]:
        """The subtypes or archetypes of the cards, by phrase key."""
        attributes: dict[str, Attribute] = {}
        for card in self._context.cards:
            attributes.update(self.vocabulary.find_card_attributes(card))
        return attributes

    @cached_property
    def _name_words(self) -> dict[str, set[str]]:
        """Maps each word of a card name to the names that have it."""
        names: dict[str, set[str]] = {}
        for card in self._context.cards:
            for word in split_words(card.name):
                names.setdefault(word, set()).add(card.name)
        return names

    def match_phrases(self, words: Sequence[str], start: int) -> list[Phrase]:
        """Return each phrase that starts at `words[start]`, longest first."""
        index = start + (words[start] == "any")
        is_quantified = index > start
        terms: list[Term] = []
        phrases = []
        if term := self._match_placeholder(words, index):
            terms, index = [term], term.end
            phrases.append(self._build_phrase(terms, index))
        while index < len(words) and len(terms) < _MAX_TERMS:
            if terms and (noun := _GENERIC_NOUN.match(_join_tokens(words, index))):
                index, is_quantified = index + noun[0].count(" "), True
            elif terms and (term := self._match_exclusion(words, index, terms)):
                is_name_only = all(each.is_name and not each.is_standalone for each in terms)
                phrases.append(self._build_phrase([*terms, term], term.end, "any " * is_name_only))
                break
            elif term := self._match_next_term(words, index, terms, is_quantified=is_quantified):
                terms.append(term)
                index = term.end
            else:
                break
            names_only = all(term.is_name and not term.is_standalone for term in terms)
            if names_only and (is_quantified or terms[-1].is_plural):
                phrases.append(self._build_phrase(terms, index, "any "))
            elif not names_only and (len(terms) > 1 or terms[0].is_standalone):
                phrases.append(self._build_phrase(terms, index))
        return phrases[::-1]

    def evaluate_attributes(self, attributes: Sequence[Attribute]) -> tuple[int, int]:
        """Return the masks of the cards that have all `attributes` and of the undetermined cards."""
        matching = unknown = 0
        for index, card in enumerate(self._context.cards):
            is_known = True
            for attribute in attributes:
                if (result := attribute.predicate(card, self._context)) is False:
                    break
                is_known &= result is not None
            else:
                matching |= is_known << index
                unknown |= (not is_known and card.copies > 0) << index
        return matching, unknown

    def _build_phrase(self, terms: Sequence[Term], end: int, label_prefix: str = "") -> Phrase:
        attributes = self.vocabulary.resolve_attributes([term.attribute for term in terms])
        labels = list(dict.fromkeys(attribute.label for attribute in attributes))
        # `fire pokemon pokemon` and `basic energy energy` repeat a word.
        labels = [label for label in labels if not any(other.endswith(f" {label}") for other in labels)]
        return Phrase(
            label_prefix + " ".join(labels), end, *self.evaluate_attributes(attributes), tuple(terms)
        )

    def _match_exclusion(self, words: Sequence[str], index: int, terms: Sequence[Term]) -> Term | None:
        """Match `other than a or b`. The list continues while its items are among the cards of `terms`."""
        if not (phrase := EXCLUSIONS.match_phrase(words, index)):
            return None
        attributes = self.vocabulary.resolve_attributes([term.attribute for term in terms])
        excluded: list[Term] = []
        index = phrase[1]
        while len(excluded) < _MAX_TERMS and (item := self._match_excluded_item(words, index)):
            if excluded and not self.evaluate_attributes([*attributes, item.attribute])[0]:
                break
            excluded.append(item)
            separator = _LIST_SEPARATOR.match(_join_tokens(words, item.end))
            if not separator:
                break
            index = item.end + separator[0].count(" ")
        if not excluded:
            return None

        def is_included(card: Card, context: CardContext) -> bool | None:
            results = {item.attribute.predicate(card, context) for item in excluded}
            return False if True in results else None if None in results else True

        label = "other than " + " or ".join(item.attribute.label for item in excluded)
        return Term(Attribute(label, is_included), excluded[-1].end)

    def _match_excluded_item(self, words: Sequence[str], index: int) -> Term | None:
        """Match the longest card name, tag or attribute. Only a full card name wins a tie."""
        index += tuple(words[index : index + 1]) in (("a",), ("an",))
        if index >= len(words) or not words[index].isalnum():
            return None
        term = self._match_quantity(words, index) or self._match_literal(words, index)
        for end in range(min(len(words), index + _MAX_CARD_NAME_TOKENS), term.end - 1 if term else index, -1):
            text = " ".join(words[index:end])
            if not words[end - 1].isalnum() or not (card := self._find_card(text)):
                continue
            is_partial = end == term.end if term else words[end - 1] in _STOP_WORDS
            if not is_partial or split_words(card.label) == split_words(text):
                return Term(card, end)
        return term and term._replace(attribute=self.vocabulary.resolve_attributes([term.attribute])[0])

    def _match_placeholder(self, words: Sequence[str], index: int) -> Term | None:
        """Match a quantity after a noun that selects nothing, as in `something with mv 7`."""
        if index < len(words) and words[index] in _PLACEHOLDER_NOUNS:
            index += 1
        elif not index or words[index - 1] != "nothing":  # `nothing` is both the amount and the noun.
            return None
        connector = _CONNECTOR.match(_join_tokens(words, index))
        return self._match_quantity(
            words, index + (connector[0].count(" ") if connector else 0), has_noun=True
        )

    def _match_next_term(
        self, words: Sequence[str], index: int, previous: Sequence[Term], *, is_quantified: bool
    ) -> Term | None:
        if previous:
            if words[index] == "-":
                index += 1
            elif connector := _CONNECTOR.match(_join_tokens(words, index)):
                return self._match_quantity(words, index + connector[0].count(" "), has_noun=True)
            # A plural ends a phrase: `2 creatures 1 drop` is two parts.
            if previous[-1].is_plural or index == len(words):
                return None
        return self._match_term(words, index, is_in_phrase=is_quantified or bool(previous))

    def _match_term(self, words: Sequence[str], index: int, *, is_in_phrase: bool) -> Term | None:
        word = words[index]
        if term := self._match_quantity(words, index) or self._match_literal(words, index):
            return term
        if word.startswith("non") and (term := self._match_complement(words, index)):
            return term
        following = words[index + 1] if index + 1 < len(words) else ""
        is_followed = following.isalnum() and (following.startswith("card") or following not in _STOP_WORDS)
        return (
            self._match_name_word(word, index) if is_in_phrase or is_followed or word.endswith("s") else None
        )

    def _match_complement(self, words: Sequence[str], index: int) -> Term | None:
        if words[index] == "non":
            index += 1 + (tuple(words[index + 1 : index + 2]) == ("-",))
        else:
            words = [*words[:index], words[index].removeprefix("non"), *words[index + 1 :]]
        if index == len(words) or words[index].startswith("non"):
            return None
        if not (term := self._match_term(words, index, is_in_phrase=True)):
            return None
        complement = Attribute(f"non-{term.attribute.label}", build_negation(term.attribute.predicate))
        return Term(complement, term.end, is_plural=term.is_plural)

    def _match_quantity(self, words: Sequence[str], index: int, *, has_noun: bool = False) -> Term | None:
        if not _QUANTITY_TOKEN.search(text := _join_tokens(words, index)):
            return None
        # After a noun or a count, `2 mana` can only be a mana value.
        if has_noun or (index > 0 and words[index - 1] in ("a", "an")):
            text = re.sub(
                r"(?<=\w) mana (?!value|cost)" if has_noun else r"(?<=^1) mana ", " mv ", text, count=1
            )
        for quantity in self.vocabulary.quantities:
            if match := match_quantity(quantity, text):
                end = index + match[1]
                return Term(match[0], end, is_plural=words[end - 1] == "drops")
        return None

    def _match_literal(self, words: Sequence[str], index: int) -> Term | None:
        """Return the longest tag, vocabulary word, subtype or archetype at `index`. A tag wins a tie."""
        if not words[index].isalnum():
            return None
        limit = index + 1
        while limit < min(len(words), index + _MAX_TERM_TOKENS) and _can_continue_term(words[limit]):
            limit += 1
        for end in range(limit, index, -1):
            if not words[end - 1].isalnum():
                continue
            key = "".join(filter(str.isalnum, words[index:end]))
            if tag := self._find_tag(" ".join(words[index:end])):
                is_plural = key.endswith("s") and not tag.label.endswith("s")
                return Term(tag, end, is_plural=is_plural, is_standalone=False)
            for spelling in _iter_spellings(key):
                if attribute := self.vocabulary.attributes.get(spelling):
                    return Term(attribute, end, is_plural=spelling != key)
                if attribute := self.card_attributes.get(spelling):
                    return Term(attribute, end, self._context.game in YUGIOH, spelling != key)
        return None

    def _match_name_word(self, word: str, index: int) -> Term | None:
        if word in _STOP_WORDS or len(word) < 3:
            return None
        spelling = next((each for each in _iter_spellings(word) if each in self._name_words), None)
        if spelling is None:
            return None
        names = self._name_words[spelling]

        def has_word(card: Card, _context: CardContext) -> bool:
            return card.name in names

        return Term(Attribute(spelling, has_word), index + 1, True, spelling != word, is_standalone=False)


def _can_continue_term(token: str) -> bool:
    return token in ("-", ".", "'") or (token.isalnum() and token not in ("and", "or", "by", "in", "given"))


def _iter_spellings(key: str) -> Iterator[str]:
    yield key
    yield from iter_singulars(key)


def _join_tokens(words: Sequence[str], index: int) -> str:
    return "".join([f"{word} " for word in words[index : index + _MAX_QUANTITY_TOKENS] if word])
