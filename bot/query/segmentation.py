"""Splitting of a list item that has several cards and no commas: `2 lands 5 spells`, `forest forest elf`."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from bot.errors import QuerySyntaxError
from bot.query.card_lists import CountedName, split_count
from bot.query.symbols import SymbolTable
from bot.query.words import is_misspelling
from bot.text_format import format_quoted

_TOKEN = re.compile(r'\[\[.+?\]\]|"[^"]+"|\S+')
_CONNECTORS = frozenset({"and", "&", "+", "plus"})
_MAX_TOKENS = 120
_MAX_SEGMENT_TOKENS = 10


class _Segmentation(NamedTuple):
    unknown_word_count: int
    amounts: tuple[CountedName, ...]
    is_ambiguous: bool = False

    @property
    def cost(self) -> tuple[int, int]:
        return self.unknown_word_count, len(self.amounts)


def split_amount(
    amount: CountedName, symbols: SymbolTable, is_name: Callable[[str], bool]
) -> tuple[CountedName, ...]:
    """Return the fewest amounts that spell `amount`, or raise if two such splits exist.

    `is_name` tests a candidate name. A part that is no name is kept, so that its error has its own span.
    """
    text, is_name = amount.name, cache(is_name)
    tokens = list(_TOKEN.finditer(text))
    if not 1 < len(tokens) <= _MAX_TOKENS or is_name(text):
        return (amount,)
    if any(is_misspelling(text, symbol.label) for symbol in symbols.names.values()):
        return (amount,)
    # `best[index]` is the cheapest segmentation of `tokens[index:]`.
    best = {len(tokens): _Segmentation(0, ())}
    for start in reversed(range(len(tokens))):
        options = [best[start + 1]] if start and tokens[start][0].lower() in _CONNECTORS else []
        for end in range(start + 1, min(start + _MAX_SEGMENT_TOKENS, len(tokens)) + 1):
            segment = text.get_slice(tokens[start].start(), tokens[end - 1].end())
            count, name = split_count(segment) if start else (amount.copies, segment)
            if count is None or not name or (start and not is_name(name) and is_name(segment)):
                count, name = 1, segment
            rest = best[end]
            unknown_word_count = 0 if is_name(name) else len(name.split())
            options.append(
                rest._replace(
                    unknown_word_count=rest.unknown_word_count + unknown_word_count,
                    amounts=(CountedName(count, name), *rest.amounts),
                )
            )
        first, *others = sorted(options, key=lambda option: option.cost)
        has_tie = any(other.cost == first.cost and other.amounts != first.amounts for other in others)
        best[start] = first._replace(is_ambiguous=first.is_ambiguous or has_tie)
    result = best[0]
    if result.unknown_word_count:
        is_list = len(result.amounts) > 2 or any(token[0].isdecimal() for token in tokens[1:])
        return result.amounts if is_list else (amount,)
    if result.is_ambiguous:
        raise QuerySyntaxError(
            f"{format_quoted(text)} can be split into cards in more than one way. Put commas between them.",
            span=text.span,
        )
    return result.amounts
