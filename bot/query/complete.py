"""Autocompletion of the name being typed at the end of a question."""

import re
from collections.abc import Iterator

from bot.cards.metadata import get_built_in_tags
from bot.normalization import normalize_name
from bot.query.attributes.completion import get_completer
from bot.query.symbols import DeckLike

MAX_SUGGESTIONS = 25
MAX_SUGGESTION_LENGTH = 100

# A name can begin at the start, or after a keyword, a symbol that joins parts, or a count.
_NAME_PREFIX = re.compile(r"(?:\b(?:and|or|not|no|given|different|[0-9]+x?)\s|[+(,])\s*", flags=re.IGNORECASE)
_WORD_START = re.compile(r"(?<![^\W_])")


def complete_question(text: str, deck: DeckLike | None) -> list[str]:
    """Return `text` with its last name completed to each matching name or attribute of `deck`.

    The text as typed comes first, as Discord picks the first suggestion when the player presses Enter.
    """
    text = text.lstrip()
    if deck is None or len(text) > MAX_SUGGESTION_LENGTH:
        return []
    names = [(normalize_name(name), name) for name in _iter_names(deck)]
    completer = get_completer(deck) if deck.game and any(card.details for card in deck.main) else None
    starts = [0, *(match.end() for match in _NAME_PREFIX.finditer(text))]
    suggestions = [text.rstrip()] if text else []
    # Every start is tried, as a name may contain keywords: `light and dar`.
    for start in starts:
        prefix = normalize_name(text[start:]).lstrip('"#')
        labels = completer.find_labels(prefix) if completer else []
        suggestions += [text[:start] + name for name in (*_find_completions(prefix, names), *labels)]
    within_limit = (suggestion for suggestion in suggestions if len(suggestion) <= MAX_SUGGESTION_LENGTH)
    return list(dict.fromkeys(within_limit))[:MAX_SUGGESTIONS]


def _iter_names(deck: DeckLike) -> Iterator[str]:
    yield from deck.questions
    yield from sorted(deck.own_tags)
    tags = {tag for card in deck.main for tag in card.tags}
    yield from (tag for tag in get_built_in_tags(deck.game) if tag in tags)
    yield from (card.name for card in sorted(deck.main, key=lambda card: -card.copies))


def _find_completions(prefix: str, names: list[tuple[str, str]]) -> list[str]:
    """Return the names that begin with `prefix`, then those with a later word that does."""
    name_matches, word_matches = [], []
    for normalized, name in names:
        if normalized.startswith(prefix):
            name_matches.append(name)
        elif prefix in normalized and not prefix.isdecimal() and _is_word_prefix(prefix, normalized):
            word_matches.append(name)
    return name_matches + word_matches


def _is_word_prefix(prefix: str, normalized: str) -> bool:
    return any(normalized.startswith(prefix, start.start()) for start in _WORD_START.finditer(normalized))
