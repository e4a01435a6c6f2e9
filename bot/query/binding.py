"""Binding the names in saved questions, so that a later edit of the deck cannot change their meaning.

A bound name is `[[Pot of Greed]]` for a card or `[[#ramp]]` for a tag or an attribute. It matches exactly or
not at all. A question can predate attributes, so in stored text an unbound word is first a part of a name.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress

from bot import limits
from bot.cards.metadata import BUILT_IN_TAGS
from bot.errors import UserError
from bot.normalization import normalize_name
from bot.query.parser import Reference, parse_question
from bot.query.readings import format_source
from bot.query.symbols import DeckLike, Symbol, SymbolKind, SymbolTable
from bot.query.words import build_key, is_same_word

_NEITHER = re.compile(r"\b(?:no|none|of)\b.*\bor\b", re.IGNORECASE | re.DOTALL)


class _UntypedSymbolTable(SymbolTable):
    """Resolves built-in tags even over cards of unknown type, since binding counts nothing."""

    def require_types(self, tag: str) -> None:
        pass

    def require_details(self, attribute: Symbol) -> None:
        pass


class _StoredSymbolTable(_UntypedSymbolTable):
    prefers_name_parts = True


class QuestionBinder:
    """Binds question texts to the names of `deck`. `is_stored` is False for text that was just typed."""

    def __init__(self, deck: DeckLike, *, is_stored: bool = True) -> None:
        self._game = deck.game
        # A placeholder body keeps an error in one question from hiding the names in another that uses it.
        placeholder = "".join(f"[[{card.name}]]" for card in deck.main[:1])
        self._symbols = (_StoredSymbolTable if is_stored else _UntypedSymbolTable)(
            deck.main, deck, questions=dict.fromkeys(deck.questions, placeholder)
        )

    def bind(self, text: str, successor: "QuestionBinder | None" = None) -> str:
        """Return `text` with its card names bound, up to the first syntax error or unknown name.

        Tags and saved questions are bound too if the deck of `successor` would resolve `text` differently.
        """
        references = self._find_references(text)
        bound = _replace_references(
            text, [reference for reference in references if reference.name.kind is SymbolKind.CARD]
        )
        if successor and _list_targets(successor._find_references(bound)) != _list_targets(references):
            bound = _replace_references(text, references)
        return bound if len(bound) <= limits.QUESTION_CHARACTERS else text

    def bind_ambiguous_names(self, text: str) -> str:
        """Return `text` with only those names bound that can be an attribute."""
        references = [
            reference
            for reference in self._find_references(text)
            if reference.name.alternative or reference.name.kind is SymbolKind.ATTRIBUTE
        ]
        return _replace_references(text, references)

    def replace_stored_negations(self, text: str) -> str:
        """Return text that means, when typed, what `text` means when stored: `no a or b` is `(no a) or b`."""
        return self._convert_dialect(text, is_stored=True)

    def replace_typed_negations(self, text: str) -> str:
        """Return text that means, when stored, what `text` means when typed: `no a or b` is neither."""
        return self._convert_dialect(text, is_stored=False)

    def _convert_dialect(self, text: str, *, is_stored: bool) -> str:
        with suppress(UserError):
            typed, stored = (parse_question(text, self._symbols, saved_as=name) for name in (None, ""))
            if typed != stored:
                return format_source(stored if is_stored else typed, self._symbols)
        return text

    def _find_references(self, text: str) -> list[Reference]:
        references: list[Reference] = []
        with suppress(UserError):
            parse_question(text, self._symbols, references=references)
        if self._game:
            return references
        # Once the game is known, `land` is a built-in tag and no longer short for Land Tax.
        built_in = set().union(*BUILT_IN_TAGS.values())
        return [
            reference
            for reference in references
            if not any(
                is_same_word(normalize_name(text)[reference.start : reference.end], tag) for tag in built_in
            )
        ]


class StoredQuestions(Mapping[str, str]):
    """The saved questions of `deck`, each with its ambiguous names bound when it is first read."""

    def __init__(self, deck: DeckLike) -> None:
        self._deck = deck
        self._texts: dict[str, str] = {}

    def __getitem__(self, name: str) -> str:
        if name not in self._texts:
            text = self._deck.questions[name]
            if _NEITHER.search(text):
                text = QuestionBinder(self._deck).replace_stored_negations(text)
            if any(card.details for card in self._deck.main):
                text = QuestionBinder(self._deck).bind_ambiguous_names(text)
            self._texts[name] = text
        return self._texts[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._deck.questions)

    def __len__(self) -> int:
        return len(self._deck.questions)


def replace_symbol(text: str, symbols: SymbolTable, old: Symbol, new: Symbol) -> str:
    """Return the question `text` with each name that resolves to `old` replaced by `new`."""
    references: list[Reference] = []
    parse_question(text, symbols, references=references)
    return _replace_references(text, [each._replace(name=new) for each in references if each.name == old])


def bind_questions(deck: DeckLike) -> dict[str, str]:
    """Return the saved questions of `deck` with their card names bound."""
    if not deck.questions:
        return {}
    binder = QuestionBinder(deck)
    return {name: binder.bind(text) for name, text in deck.questions.items()}


def find_broken_questions(deck: DeckLike) -> dict[str, str]:
    """Return the error message for each saved question of `deck` that does not parse."""
    if not deck.questions:
        return {}
    symbols, errors = _StoredSymbolTable(deck.main, deck), {}
    for name, text in deck.questions.items():
        try:
            parse_question(text, symbols, saved_as=name)
        except UserError as error:
            errors[name] = error.message
    return errors


def find_shadowing_names(question_names: Collection[str], deck: DeckLike) -> dict[str, Symbol]:
    """Map each of `question_names` that also spells a card or tag of `deck`, or its plural, to that name."""
    if not question_names:
        return {}
    symbols = SymbolTable(deck.main, deck)
    names = {key: name for key, name in symbols.names.items() if name.kind is not SymbolKind.QUESTION}
    return {text: name for text in question_names if (name := symbols.find_exact(build_key(text), names))}


def _list_targets(references: list[Reference]) -> list[str]:
    return [build_key(reference.name.format_bound_name()) for reference in references]


def _replace_references(text: str, references: list[Reference]) -> str:
    """Return `text` with each of `references` replaced by its bound form."""
    if not references:
        return text
    normalized = normalize_name(text)
    # The offsets index the normalized text, and the original only if each character maps to one.
    if len(normalized) != len(text) or any(
        normalize_name(char) != other.strip() for char, other in zip(text, normalized, strict=True)
    ):
        text = normalized
    for start, end, name in reversed(references):
        text = f"{text[:start]}{name.format_bound_name()}{text[end:]}"
    return text
