"""Best-first search for the parsable questions nearest to one that does not parse."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from heapq import heappop, heappush

from bot.errors import AmbiguousNameError, Correction, QuerySyntaxError, UserError
from bot.query import phrases
from bot.query.source import SourceText
from bot.query.symbols import SymbolKind, SymbolTable, UnknownNameError
from bot.query.tree import Node
from bot.query.words import KEYWORDS, build_key, iter_singulars, split_words

Parse = Callable[[SourceText], Node]
Edit = tuple[int, str]
"""The cost of an edit, and the edited text."""

_MAX_CORRECTIONS = 3
_MAX_PARSES = 60
_MAX_PARSED_CHARACTERS = 4_000
_MAX_EDITED_TOKENS = 12
_MAX_EXTRA_COST = 1
# A respelling costs twice its edit distance, and a long keyword one more than a name.
_NAME_COST, _PARENTHESIS_COST, _INSERTION_COST, _DELETION_COST = 3, 2, 4, 6
_TOKEN = re.compile(r'\[\[.+?\]\]|"[^"]+"|[^\W\d_][\w\'’]*|\d+|\S')
_OPERATORS = frozenset({"and", "or", "given", "but", "with"})
_NEGATIONS = frozenset(
    {"not", "never", "without", "neither", "nor", "except", "dont", "cant", "wont", "miss"}
)
_QUESTION_WORDS = (
    KEYWORDS
    | _NEGATIONS
    | {
        *("different", "without", "with", "neither", "nor", "either", "both", "all", "only", "lone", "non"),
        *("open", "opener", "start", "hand", "draw", "play", "going", "first", "second", "prize", "mulligan"),
        *("drop", "mana", "cast", "source", "level", "stage", "tuner", "spell", "handtrap", "lander"),
    }
)
_TABLES = (phrases.PREFIXES, phrases.SUFFIXES, phrases.CONNECTIVES, phrases.BOUNDS, phrases.DISTINCT)


def parse_with_corrections(text: SourceText, symbols: SymbolTable, parse: Parse) -> Node:
    """Return `parse(text)`. A syntax or name error is raised with the nearest texts that `parse` accepts."""
    try:
        return parse(text)
    except (QuerySyntaxError, UnknownNameError) as error:
        values = _search_corrections(text, symbols, parse)
        corrections = tuple(Correction(text.span.option, str(text), value) for value in values)
        raise replace(error, corrections=corrections) from None


def _search_corrections(text: SourceText, symbols: SymbolTable, parse: Parse) -> list[str]:
    """Return the cheapest edits of `text` that parse, one for each distinct tree."""
    max_parses = min(_MAX_PARSES, _MAX_PARSED_CHARACTERS // max(len(text), 1))
    if max_parses < 2:  # The first parse is that of `text` itself.
        return []
    labels = [symbol.label for symbol in symbols.names.values()]
    labels += symbols.attributes.iter_labels() if symbols.attributes else ()
    vocabulary = _QUESTION_WORDS.union(*map(split_words, labels), *(table.max_lengths for table in _TABLES))
    queue, visited = [(0, 0, str(text))], {str(text)}
    results: list[tuple[int, Node, str]] = []
    for _ in range(max_parses):
        if not queue or len(results) == _MAX_CORRECTIONS:
            break
        cost, _, candidate = heappop(queue)
        if results and cost > results[0][0] + _MAX_EXTRA_COST:
            break
        try:
            tree = parse(SourceText.from_option(text.span.option, candidate))
        except UserError as error:
            edits = _iter_edits(candidate, error, symbols, vocabulary, is_original=not cost)
            for edit_cost, edited in sorted(edits, key=lambda edit: edit[0]):
                if edited not in visited:
                    visited.add(edited)
                    heappush(queue, (cost + edit_cost, len(visited), edited))
        else:
            if all(tree != other for _, other, _ in results):
                results.append((cost, tree, candidate))
    return [candidate for _, _, candidate in results]


def _iter_edits(
    text: str, error: UserError, symbols: SymbolTable, vocabulary: frozenset[str], *, is_original: bool
) -> Iterator[Edit]:
    """Yield the single edits of `text` at the span of `error`."""
    if isinstance(error, AmbiguousNameError):
        yield from _iter_name_edits(text, error, symbols)
    if (open_count := text.count("(") - text.count(")")) > 0:
        yield _PARENTHESIS_COST, text + ")" * open_count
    span = error.span if error.span and error.span.source == text and error.span.text else None
    start, end = (span.start, span.end) if span else (0, len(text))
    tokens = list(_TOKEN.finditer(text))
    indexes = [index for index, token in enumerate(tokens) if token.end() > start and token.start() < end]
    del indexes[_MAX_EDITED_TOKENS:]
    # The parser can fail one token after a misspelled keyword, as at `3` in `by trun 3`.
    for index in range(max(indexes[0] - 1, 0), min(indexes[-1] + 2, len(tokens))) if indexes else ():
        token = tokens[index]
        before, word, after = text[: token.start()], "".join(split_words(token[0])), text[token.end() :]
        is_unknown = token[0][0].isalpha() and vocabulary.isdisjoint((word, *iter_singulars(word)))
        if is_unknown:
            for distance, spelling in _list_respellings(word, vocabulary):
                yield (
                    2 * distance + (spelling in _QUESTION_WORDS and len(word) > 4),
                    before + spelling + after,
                )
        # A number or a negation is never deleted. An operator is deleted only if the user left it dangling.
        is_dangling = is_original and (word in _OPERATORS or token[0] in "()+,/&|?.;:")
        if index in indexes and ((is_unknown and not _is_protected(word)) or is_dangling):
            yield _DELETION_COST, f"{before.rstrip()} {after.lstrip()}".strip()
        if index in indexes and before.endswith(" ") and not is_unknown:
            previous = "".join(split_words(tokens[index - 1][0])) if index else ""
            if previous and not previous.isdecimal() and word and not _OPERATORS & {previous, word}:
                yield _INSERTION_COST, f"{before}and {token[0]}{after}"


def _iter_name_edits(text: str, error: AmbiguousNameError, symbols: SymbolTable) -> Iterator[Edit]:
    """Yield `text` with each candidate of `error`. Each word that the candidate discards costs a deletion."""
    from rapidfuzz.distance import OSA

    for label, replacement, span in error.candidates:
        if not span or span.source != text:
            continue
        words, label_words = split_words(span.text), split_words(label)
        discarded = [
            word
            for word in words
            if all(OSA.normalized_similarity(word, other[: len(word) + 1]) <= 0.6 for other in label_words)
        ]
        symbol = symbols.find_exact(build_key(label))
        is_other_question = symbol and symbol.kind is SymbolKind.QUESTION and len(words) != len(label_words)
        if is_other_question or 2 * len(discarded) >= len(words) or any(map(_is_protected, discarded)):
            continue
        is_plain = symbol is not None and symbol.format_bound_name() == replacement
        cost = _NAME_COST + _DELETION_COST * max(len(discarded), len(words) - len(label_words))
        yield cost, span.replace_text(label if is_plain else replacement)


def _is_protected(word: str) -> bool:
    """Return whether deleting `word` would change the logic: it is a number, a keyword or near a negation."""
    is_negation = word in _NEGATIONS or (len(word) > 2 and bool(_list_respellings(word, _NEGATIONS)))
    return is_negation or word.isdecimal() or word in KEYWORDS - {"of", "a", "an"}


@lru_cache(maxsize=256)
def _list_respellings(word: str, vocabulary: frozenset[str]) -> list[tuple[int, str]]:
    """Return the words of `vocabulary` nearest to `word` with their edit distance: 1, or 2 if it is long."""
    from rapidfuzz.distance import OSA

    maximum = 0 if len(word) < 2 else 1 if len(word) < 6 else 2
    suffixes = ("", "s") if word.endswith("s") else ("",)
    spellings = (other + suffix for other in vocabulary for suffix in suffixes if len(other) > 1)
    distances = ((OSA.distance(word, spelling, score_cutoff=maximum), spelling) for spelling in spellings)
    matches = sorted(pair for pair in distances if pair[0] <= maximum)
    return [pair for pair in matches if pair[0] == matches[0][0]]
