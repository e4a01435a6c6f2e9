"""Resolution of attribute phrases to symbols, and their precedence among the other names of a deck."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from bot.cards.metadata import MAGIC, POKEMON, get_built_in_tags
from bot.decks.deck import Card
from bot.engine.bits import list_set_bits, merge_masks
from bot.errors import UserError
from bot.normalization import normalize_name
from bot.query.attributes.matcher import Phrase, PhraseMatcher, load_vocabulary
from bot.query.attributes.model import Attribute, CardContext
from bot.query.hand_traps import is_hand_trap_name
from bot.query.symbols import Symbol, SymbolKind, SymbolTable, is_tag_known
from bot.query.words import build_key, is_same_word, split_attribute_tokens, split_words
from bot.text_format import format_list, format_quoted


class AttributeResolver:
    """The attributes of the cards of `symbols`. It is their `CardContext`."""

    def __init__(self, symbols: SymbolTable) -> None:
        self._symbols, self.cards, self.game = symbols, symbols.cards, symbols.game
        self.commanders = symbols.deck.commanders if symbols.deck else ()
        self._matcher = PhraseMatcher(load_vocabulary(self.game or ""), self, self._find_tag, self._find_card)

    @cached_property
    def _has_details(self) -> bool:
        return any(card.details for card in self.cards)

    def has_tag(self, card: Card, tag: str) -> bool | None:
        symbol = self._symbols.by_tag.get(tag)
        is_known = is_tag_known(card, tag) or (symbol is not None and symbol.kind is SymbolKind.TAG)
        if not (self._symbols.deck or symbol or self._has_details):
            return None
        return tag in card.tags if is_known else None

    def is_other_type(self, card: Card, tag: str) -> bool:
        has_type = self._symbols.deck or not card.tags.isdisjoint(get_built_in_tags(self.game))
        return bool(has_type) and self.has_tag(card, tag) is False

    def match_symbols(self, words: Sequence[str], start: int) -> list[tuple[Symbol, int]]:
        """Return the symbol and end index of each phrase at `words[start]` that no other name overrides."""
        return [
            (symbol, phrase.end)
            for phrase in self._matcher.match_phrases(words, start)
            if not self._symbols.find_exact(" ".join(typed := words[start : phrase.end]))
            and (symbol := self._resolve_phrase(phrase, typed))
        ]

    def find_symbol(self, text: str) -> Symbol | None:
        """Return the symbol for `text` if all of it is a phrase that no part of a name overrides."""
        words = _split_tokens(text)
        phrase = self._match_whole(words)
        return self._resolve_phrase(phrase, words) if phrase else None

    def find_bound(self, text: str) -> Symbol | None:
        """Return the attribute that `text` spells, whatever names the deck has."""
        words = _split_tokens(text)
        phrase = self._match_whole(words)
        return self._build_symbol(phrase, words) if phrase else None

    def find_alternative(self, symbol: Symbol) -> Symbol | None:
        """Return the other reading of `symbol`, which for the card Mountain is the land type."""
        if symbol.alternative or symbol.kind is not SymbolKind.CARD:
            return symbol.alternative
        if not any("land" in self.cards[index].tags for index in list_set_bits(symbol.cards)):
            return None
        land_type = self.find_bound(f"{symbol.label} type") if symbol.label.isalpha() else None
        return land_type if land_type and land_type.cards & ~symbol.cards and not land_type.unknown else None

    def reject_empty_phrase(self, text: str) -> None:
        """Raise a UserError if `text` is a phrase whose terms have no card in common."""
        phrase = self._match_whole(_split_tokens(text)) if self._has_details else None
        if phrase and len(phrase.terms) > 1 and not phrase.cards:
            labels = format_list(f"“{term.attribute.label}”" for term in phrase.terms)
            raise UserError(
                f"No card is {format_quoted(text)}: none is {labels} at once. "
                "To ask for several cards, join them with “and”, “or” or “+”."
            )

    def iter_labels(self) -> Iterator[str]:
        """Yield the label of each one-term attribute, without evaluating any."""
        if self._has_details:
            yield from self._matcher.vocabulary.labels
            yield from (attribute.label for attribute in self._matcher.card_attributes.values())

    def _find_tag(self, key: str) -> Attribute | None:
        symbols = self._symbols
        tag = symbols.find_exact(key, symbols.by_tag)
        if tag is None and symbols.deck is None:
            tag = symbols.find_exact(key, symbols.by_name)
        if tag is None and key.startswith("h") and is_hand_trap_name(key):
            tag = next((each for each in symbols.by_tag.values() if is_hand_trap_name(each.label)), None)
        if tag is None:
            return None
        label = tag.label
        if tag.kind is SymbolKind.BUILT_IN:
            return Attribute(label, lambda card, context: context.has_tag(card, label))
        names = {self.cards[index].name for index in list_set_bits(tag.cards)}

        def has_user_tag(card: Card, _context: CardContext) -> bool:
            return card.name in names

        return Attribute(label, has_user_tag)

    def _match_whole(self, words: Sequence[str]) -> Phrase | None:
        phrases = self._matcher.match_phrases(words, 0) if words else []
        return phrases[0] if phrases and phrases[0].end == len(words) else None

    def _resolve_phrase(self, phrase: Phrase, words: Sequence[str]) -> Symbol | None:
        """Return the symbol for `phrase`, or None if its `words` are better read as a part of a name."""
        symbols, is_empty = self._symbols, not (phrase.cards or phrase.unknown)
        if not (symbols.deck or self._has_details) and (is_empty or phrase.unknown):
            return None
        has_name = any(term.is_name for term in phrase.terms)
        if is_empty and (has_name or len(phrase.terms) > 1):
            return None
        prefers_name = symbols.prefers_name_parts or not self._has_details
        # `2 mana leak` is a count and a name.
        if words[0].isdecimal() and (has_name or prefers_name) and symbols.find_matches(" ".join(words[1:])):
            return None
        matches = symbols.find_matches(" ".join(words))
        named = matches[0] if len(matches) == 1 else None
        if named and named.kind is not SymbolKind.CARD:
            return None
        if has_name and (named or (matches and len(phrase.terms) > 1)):
            return None
        if has_name and not phrase.unknown:
            card = next((card for card in symbols.by_name.values() if card.cards == phrase.cards), None)
            if card:
                return card
        symbol = self._build_symbol(phrase, words)
        if named and (prefers_name or is_empty):
            return named._replace(alternative=symbol) if self._has_details else None
        if matches and not self._has_details:
            return None
        other = self._find_equal_reading(phrase, words)
        if other and other.cards not in (0, symbol.cards) and not other.unknown:
            return symbol._replace(alternative=other, is_ambiguous=True)
        second_reading = self._matcher.vocabulary.alternatives.get(" ".join(words))
        alternative = self.find_bound(second_reading) if second_reading else None
        if alternative and alternative.cards:
            return symbol if alternative.cards == symbol.cards else symbol._replace(alternative=alternative)
        # `cat` only happens to begin a word of Verdant Catacombs.
        namesakes = [match for match in matches if _has_whole_word(match.label, words[-1])]
        if len(namesakes) == 1 and namesakes[0].cards != symbol.cards:
            return symbol._replace(alternative=namesakes[0], namesakes=tuple(namesakes))
        # An archetype or a tribe normally has more cards than those named after it.
        if len(namesakes) > 1 and merge_masks(each.cards for each in namesakes) & ~symbol.cards:
            return symbol._replace(namesakes=tuple(namesakes))
        return symbol

    def _find_equal_reading(self, phrase: Phrase, words: Sequence[str]) -> Symbol | None:
        """Return the creatures for `1 drop`, and the Energy for a bare Pokémon type."""
        if len(phrase.terms) > 1:
            return None
        if self.game in MAGIC and words[-1].endswith(("drop", "drops")):
            return self.find_bound(f"{phrase.label} creature")
        if self.game in POKEMON and len(words) == 1 and phrase.label.endswith(" pokemon"):
            energy = f"{phrase.label.removesuffix(' pokemon')} energy"
            return self._symbols.by_name.get(energy) or self.find_bound(energy)
        return None

    def _find_card(self, text: str) -> Attribute | None:
        """Return the attribute of being the one card that `text` is a part of the name of."""
        matches = self._symbols.find_matches(text)
        if len(matches) != 1 or matches[0].kind is not SymbolKind.CARD:
            return None
        name = matches[0].label
        return Attribute(name, lambda card, _context: card.name == name)

    def _build_symbol(self, phrase: Phrase, words: Sequence[str]) -> Symbol:
        is_hand_trap = any(is_hand_trap_name(term.attribute.label) for term in phrase.terms)
        if phrase.cards and any(term.is_name for term in phrase.terms):  # It names cards, and not a role.
            is_hand_trap |= not phrase.cards & ~self._symbols.hand_traps
        labels = (phrase.label, f"{phrase.label} type")
        label = next((each for each in labels if self._is_label_of(each, phrase, words)), " ".join(words))
        return Symbol(label, SymbolKind.ATTRIBUTE, phrase.cards, phrase.unknown, is_hand_trap)

    def _is_label_of(self, label: str, phrase: Phrase, words: Sequence[str]) -> bool:
        """Return whether `label` reads back as the cards of `phrase`, which was typed as `words`."""
        key = build_key(label)
        if self._symbols.find_exact(key):
            return False
        if key == " ".join(words):
            return True
        reread = self._match_whole(key.split())
        return reread is not None and (reread.cards, reread.unknown) == (phrase.cards, phrase.unknown)


def _has_whole_word(label: str, word: str) -> bool:
    return any(is_same_word(each, word) or is_same_word(word, each) for each in split_words(label))


def _split_tokens(text: str) -> list[str]:
    return split_attribute_tokens(normalize_name(text))
