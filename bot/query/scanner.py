"""The scanner of questions: a cursor over tokens that reads names and phrases.

A name ends at a terminator: an operator, a parenthesis or a core scope. It can also end at a boundary, which
is any other phrase of the grammar, but only if no longer name matches.
"""

import re
from functools import cached_property
from typing import NamedTuple

from bot import limits
from bot.errors import Example, QuerySyntaxError, Span, UserError
from bot.normalization import normalize_name
from bot.query import phrases
from bot.query.phrases import PhraseTable, Value
from bot.query.scopes import is_core_scope, match_scope
from bot.query.source import SourceText, to_source_text
from bot.query.symbols import Symbol, SymbolKind, SymbolTable, UnknownNameError
from bot.query.syntax_hints import add_syntax_hint, reject_symbols
from bot.query.words import (
    KEYWORDS,
    PUNCTUATION,
    WORD,
    build_key,
    is_misspelling,
    split_attribute_tokens,
    split_words,
)

END = ""
AND = frozenset(("and", "&", "but"))
_NAME_TERMINATORS = frozenset((END, *AND, "or", "+", "given", ")"))
_BOUNDARY_TOKENS = frozenset((*PUNCTUATION, "/", "(", "[", "]", "nor", "no", "zero", "keeping"))
_BOUNDARY_TABLES = (
    phrases.CONNECTIVES,
    phrases.SUFFIXES,
    phrases.BOUNDS,
    phrases.TRAILING_BOUNDS,
    phrases.INTERROGATIVES,
)
_ADDITION_WORDS = frozenset(("plus", "another", *phrases.OTHERS.max_lengths))
_MULTIPLIER = re.compile(r"x?[0-9]+x?")
_COPY_ANNOTATION = re.compile(
    r"\( ([0-9]+)(?: in [0-9]+ names?| , or [0-9]+ without spells with a land on the back)? \)"
)
_MAX_ANNOTATION_TOKENS = 14
_MAX_PARTIAL_NAME_TOKENS = 16
_MAX_NAME_TOKENS = 64
_MIN_PLAIN_WORD_LENGTH = 3


class NameMatch(NamedTuple):
    end: int
    symbol: Symbol | None = None
    """None for a part of a name, which `SymbolTable.find_symbol` resolves."""


class ListedName(NamedTuple):
    """A symbol and the range of its tokens."""

    symbol: Symbol
    start: int
    end: int


class Scanner:
    """A cursor over the tokens of a question. A `read_` method that does not match consumes nothing."""

    def __init__(self, text: str, symbols: SymbolTable) -> None:
        if len(text) > limits.QUESTION_CHARACTERS:
            raise UserError(
                f"That question has {len(text):,} characters; the limit is {limits.QUESTION_CHARACTERS:,}. "
                "Tag the cards that do the same job, and ask about the tag.",
                span=to_source_text(text).span,
            )
        self._input = text
        self.text = normalize_name(text)
        self.tokens: list[str] = [*WORD.findall(self.text), END]
        self.index = 0
        self.part_start = 0  # Index of the first token of the part being parsed, for error spans.
        self.name_start = 0
        self.symbols = symbols
        self._name_matches: dict[int, NameMatch | None] = {}
        self._boundaries: dict[int, bool] = {}
        self._name_ends: dict[int, int] = {}
        self.bare_names: dict[tuple[int, bool], ListedName | None] = {}  # The memo of list lookahead.
        self.has_floating_quantifier = "both" in self.tokens or "all" in self.tokens
        self.has_addition_word = not _ADDITION_WORDS.isdisjoint(self.tokens)
        self.implied_commas: set[int] = set()  # Indices between two full card names.

    def accept_tokens(self, *tokens: str) -> bool:
        """Consume `tokens` if they are next, and return whether they were."""
        is_match = tuple(self.tokens[self.index : self.index + len(tokens)]) == tokens
        self.index += is_match * len(tokens)
        return is_match

    def read_phrase(self, table: PhraseTable[Value]) -> Value | None:
        """Read the longest phrase of `table`, and return its value."""
        if not (match := table.match_phrase(self.tokens, self.index)):
            return None
        value, self.index = match
        return value

    def match_annotation(self, index: int) -> re.Match[str] | None:
        """Match the copies that a reading line shows after a name, such as `(3)`."""
        if self.tokens[index] != "(":
            return None
        return _COPY_ANNOTATION.match(" ".join(self.tokens[index : index + _MAX_ANNOTATION_TOKENS]))

    @cached_property
    def source(self) -> SourceText:
        return to_source_text(self._input)

    @cached_property
    def _offsets(self) -> list[tuple[int, int]]:
        """The start and end offsets in `text` of each token but END."""
        return [match.span() for match in WORD.finditer(self.text)]

    @cached_property
    def _attribute_tokens(self) -> list[str]:
        return [*split_attribute_tokens(self.text), END] if "+" in self.text else self.tokens

    def get_text(self, start: int, end: int | None = None) -> str:
        """Return the normalized text of `tokens[start:end]`."""
        offsets = self._offsets[start:end]
        return self.text[offsets[0][0] : offsets[-1][1]] if offsets else ""

    def get_span(self, start: int, end: int | None = None) -> Span:
        """Return the span of `tokens[start:end]` in the user's input. That of END is empty."""
        if not (offsets := self._offsets[start:end]):
            return self.source.span._replace(start=self.source.span.end)
        return self.source.locate_normalized(offsets[0][0], offsets[-1][1])

    def get_name_span(self) -> Span:
        """Return the span of the name that was just read."""
        return self.get_span(self.name_start, self.index)

    def get_name_offsets(self) -> tuple[int, int]:
        """Return the start and end offsets in `text` of the name that was just read."""
        return self._offsets[self.name_start][0], self._offsets[self.index - 1][1]

    def is_name_end(self, index: int) -> bool:
        """Return whether a terminator is at `index`, after any punctuation."""
        while (token := self.tokens[index]) in PUNCTUATION:
            index += 1
        return (
            token in _NAME_TERMINATORS
            or is_core_scope(self.tokens, index)
            or bool(token == "(" and self.match_annotation(index))
        )

    def is_part_end(self, index: int) -> bool:
        return self.tokens[index] in PUNCTUATION or self.is_name_end(index)

    def is_boundary(self, index: int) -> bool:
        """Return whether a terminator or another phrase that can follow a name is at `index`."""
        if index not in self._boundaries:
            self._boundaries[index] = self._starts_phrase(index)
        return self._boundaries[index]

    def _starts_phrase(self, index: int) -> bool:
        tokens = self.tokens
        return bool(
            tokens[index] in _NAME_TERMINATORS
            or tokens[index] in _BOUNDARY_TOKENS
            or _MULTIPLIER.fullmatch(tokens[index])
            or (tokens[index] == "x" and tokens[index + 1].isdecimal())
            or match_scope(tokens, index)
            or any(table.match_phrase(tokens, index) for table in _BOUNDARY_TABLES)
        )

    def accept_plus(self) -> bool:
        """Consume the `+` that joins two parts."""
        start = self.index
        if self.tokens[start] != "+":
            return False
        name = self.read_full_name() if "+" in self.symbols.max_token_counts else None
        if name and self.get_text(start, self.index).startswith(normalize_name(name.label)):
            raise QuerySyntaxError(f"Put “and”, “or” or “+” before “{name.label}”.")
        self.index = start + 1
        return True

    def read_full_name(self) -> Symbol | None:
        """Read the longest name that matches exactly, even if it contains keywords or numbers."""
        tokens, start = self.tokens, self.index
        self.name_start = start
        token, symbols = tokens[start], self.symbols
        if token == "[" and (bound := self._read_bound_name()):
            return bound
        if token in symbols.max_token_counts:
            for end in range(min(start + symbols.max_token_counts[token], len(tokens) - 1), start + 1, -1):
                if self.is_name_end(end) and (name := symbols.find_exact(" ".join(tokens[start:end]))):
                    self.index = end
                    return symbols.require_countable(name)
        name = symbols.names.get(token) or symbols.find_exact(token)
        if name and token != END and (tokens[start + 1] in _NAME_TERMINATORS or self.is_name_end(start + 1)):
            self.index = start + 1
            return symbols.require_countable(name)
        return None

    def read_partial_name(self) -> Symbol | None:
        """Read one word of a name before a terminator, if no phrase of the grammar begins with that word."""
        token, symbols = self.tokens[self.index], self.symbols
        if len(token) < _MIN_PLAIN_WORD_LENGTH or not token.isalpha() or token.endswith("s"):
            return None
        following = self.tokens[self.index + 1]
        if following not in _NAME_TERMINATORS or token in KEYWORDS or token in phrases.PREFIXES.max_lengths:
            return None
        if token in phrases.CARDINALS or (following in (*AND, "or") and symbols.has_operator_in_name):
            return None
        if symbols.implied or len(symbols.find_matches(token)) != 1:
            return None
        name = symbols.find_symbol(token)
        self.index += 1
        return name

    def has_full_name(self) -> bool:
        """Return whether `read_full_name` would match, without moving the cursor."""
        start = self.index
        is_match = self.read_full_name() is not None
        self.index = start
        return is_match

    def _read_bound_name(self) -> Symbol | None:
        """Read `[[card name]]` or `[[#tag]]`, which match only that exact card or tag."""
        tokens, start = self.tokens, self.index
        if tokens[start : start + 2] != ["[", "["]:
            return None
        for end in range(start + 3, len(tokens) - 2):
            if tokens[end] == tokens[end + 1] == "]" != tokens[end + 2]:
                self.index = end + 2
                return self.symbols.find_bound(self.get_text(start + 2, end))
        raise QuerySyntaxError("A “[[” is never closed.", Example(want="[[Pot of Greed]]"))

    def match_name(self) -> NameMatch | None:
        """Return the longest full name, attribute phrase or partial name that ends at a boundary."""
        if self.index not in self._name_matches:
            self._name_matches[self.index] = self._find_longest_name()
        return self._name_matches[self.index]

    def _find_longest_name(self) -> NameMatch | None:
        tokens, start, symbols = self.tokens, self.index, self.symbols
        if tokens[start] == END:
            return None
        last_end = min(start + symbols.max_token_counts.get(tokens[start], 1), len(tokens) - 1)
        full_names = (
            NameMatch(end, symbol)
            for end in range(last_end, start, -1)
            if (symbol := symbols.find_exact(" ".join(tokens[start:end]))) and self.is_boundary(end)
        )
        attributes = (
            NameMatch(end, symbol)
            for symbol, end in symbols.match_attribute(self._attribute_tokens, start)
            if self.is_boundary(end)
        )
        matches = (next(full_names, None), next(attributes, None), self._match_partial_name())
        match = max(filter(None, matches), key=lambda match: match.end, default=None)
        if match is None and (match := self._match_card_name(start)):
            # Only full names form a list without commas: two partial names can spell a card of another deck.
            if not self._match_card_name(match.end):
                return None
            self.implied_commas.add(match.end)
        return match

    def _match_card_name(self, start: int) -> NameMatch | None:
        """Return the longest full card name at `start`, whatever follows it, or a Pokémon's species."""
        tokens, symbols = self.tokens, self.symbols
        last_end = min(start + symbols.max_token_counts.get(tokens[start], 1), len(tokens) - 1)
        for end in range(last_end, start, -1):
            key = " ".join(tokens[start:end])
            names = [name] if (name := symbols.find_exact(key)) else symbols.by_species.get(key, [])
            if len(names) == 1 and names[0].kind is SymbolKind.CARD and symbols.deck:
                return NameMatch(end, names[0])
        return None

    def read_name(self) -> Symbol | None:
        """Read a name of any kind. Raise a UserError if the tokens up to the next boundary are not one."""
        start = self.name_start = self.index
        if name := self.read_full_name():
            return name
        terminator_index = self.find_name_end(start)
        match = None if self.tokens[start] == '"' else self.match_name()
        if match and self._is_misspelled_name(match.end, terminator_index):
            self.index, match = start, NameMatch(terminator_index)
        if match and match.symbol:
            self.index = match.end
            return self.symbols.require_countable(match.symbol)
        if terminator_index == start:
            return None
        ends = [match.end] if match else self._list_boundaries(start, terminator_index)
        if self.tokens[start] == '"':
            ends = [terminator_index]
        errors = []
        # A nickname ends at the first boundary. A misspelled name can contain one.
        for self.index in dict.fromkeys((ends[0], ends[-1])):
            try:
                return self._resolve_text(self.get_text(start, self.index))
            except UserError as error:
                errors.append(self.symbols.attach_span(error, self.get_name_span()))
        raise errors[-1 if self.tokens[ends[0]].isdecimal() else 0]

    def _is_misspelled_name(self, match_end: int, terminator_index: int) -> bool:
        """Return whether the tokens up to `terminator_index` misspell a name longer than the match."""
        if terminator_index - self.index > _MAX_PARTIAL_NAME_TOKENS:
            return False
        if match_end >= terminator_index or self.tokens[match_end] not in (",", "<", ">", ":", "/"):
            return False
        prefix = " ".join(self.tokens[self.index : match_end + 1])
        text = self.get_text(self.index, terminator_index)
        return any(
            key.startswith(prefix) and is_misspelling(text, name.label)
            for key, name in self.symbols.by_name.items()
        )

    def _resolve_text(self, text: str) -> Symbol:
        try:
            name = self.symbols.find_symbol(text)
        except UnknownNameError as error:
            if len(matches := self._find_operator_matches(text)) != 1:
                raise add_syntax_hint(error, text, self.symbols) from None
            name = self.symbols.require_countable(matches[0])
        reject_symbols(text, name.label)
        return name

    def _list_boundaries(self, start: int, terminator_index: int) -> list[int]:
        indices = range(start + 1, min(terminator_index, start + _MAX_PARTIAL_NAME_TOKENS))
        boundaries = list(filter(self.is_boundary, indices))
        is_too_long = boundaries and terminator_index - start > _MAX_NAME_TOKENS
        return boundaries if is_too_long else [*boundaries, terminator_index]

    def _match_partial_name(self) -> NameMatch | None:
        start = self.index
        terminator_index = self.find_name_end(start)
        if terminator_index == start:
            return None
        if self.tokens[terminator_index] in (*AND, "or") and self.symbols.has_operator_in_name:
            after = terminator_index + 1
            for end in reversed(self._list_boundaries(after, self.find_name_end(after))):
                rest = self.get_text(after, end)
                if (
                    split_words(rest)
                    and not self.symbols.find_exact(build_key(rest))
                    and len(self._find_operator_matches(self.get_text(start, end))) == 1
                ):
                    return NameMatch(end)
        for end in reversed(self._list_boundaries(start, terminator_index)):
            # In `sage w/ ash`, the `w` is not the start of "with Eyes of Blue".
            ends_in_phrase = start + 1 < end < terminator_index and self._is_phrase_token(end - 1)
            if not ends_in_phrase and self.symbols.find_matches(self.get_text(start, end)):
                while end - 1 > start and self.tokens[end - 1] in PUNCTUATION:
                    end -= 1
                return NameMatch(end)
        return None

    def _is_phrase_token(self, index: int) -> bool:
        token = self.tokens[index]
        return not token.isalnum() or (not token.isdecimal() and self.is_boundary(index))

    def _find_operator_matches(self, text: str) -> list[Symbol]:
        """Return the names with an operator that `text` is a part of, such as `droll and lock`."""
        parts = re.split(r" ?(&|\band\b|\bor\b|\bbut\b) ?", text, maxsplit=1)
        if len(parts) == 1:
            return []
        before, operator, after = parts
        return [
            name
            for token in (("and", "&") if operator in ("and", "&") else (operator,))
            for name in self.symbols.find_matches(f"{before} {token} {after}")
            if f" {token} " in normalize_name(name.label)
        ]

    def find_name_end(self, start: int) -> int:
        """Return the index after the closing quote of a quoted name, else that of the next terminator."""
        tokens, end = self.tokens, start
        if tokens[end] == '"':
            closing = (index + 1 for index in range(end + 1, len(tokens) - 1) if tokens[index] == '"')
            end = next(filter(self.is_boundary, closing), end)
            if end > start:
                return end
        while end not in self._name_ends and not self.is_name_end(end) and tokens[end] != "(":
            end += 1
        name_end = self._name_ends.get(end, end)
        self._name_ends.update(dict.fromkeys(range(start, end), name_end))
        return name_end
