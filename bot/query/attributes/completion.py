"""Completion of attribute labels, limited to those that some card of the deck has."""

from bisect import bisect_left
from collections import OrderedDict

from bot.query.attributes.resolver import AttributeResolver
from bot.query.symbols import DeckLike, SymbolTable

_MIN_PREFIX_LENGTH = 2
_MAX_CACHED_DECKS = 64


class AttributeCompleter:
    """Completes labels for `deck`. Each label is evaluated once, when a prefix first matches it."""

    def __init__(self, deck: DeckLike) -> None:
        self.deck = deck
        self._resolver = AttributeResolver(SymbolTable(deck.main, deck))
        self._labels = sorted({(label.lower(), label) for label in self._resolver.iter_labels()})
        self._is_countable: dict[str, bool] = {}

    def find_labels(self, prefix: str) -> list[str]:
        """Return the labels that begin with the normalized `prefix`."""
        if len(prefix) < _MIN_PREFIX_LENGTH:
            return []
        start, end = (bisect_left(self._labels, (bound,)) for bound in (prefix, f"{prefix}\uffff"))
        return [label for _, label in self._labels[start:end] if self._check_label(label)]

    def _check_label(self, label: str) -> bool:
        if label not in self._is_countable:
            symbol = self._resolver.find_bound(label)
            self._is_countable[label] = bool(symbol and symbol.cards and not symbol.unknown)
        return self._is_countable[label]


# A deck is not hashable. Each completer keeps its deck's cards alive, so that their `id` is not reused.
_completers: OrderedDict[int, AttributeCompleter] = OrderedDict()


def get_completer(deck: DeckLike) -> AttributeCompleter:
    """Return the completer of `deck`, which is cached for the following keystrokes."""
    if (key := id(deck.main)) not in _completers or _completers[key].deck.game != deck.game:
        _completers[key] = AttributeCompleter(deck)
        if len(_completers) > _MAX_CACHED_DECKS:
            _completers.popitem(last=False)
    return _completers[key]
