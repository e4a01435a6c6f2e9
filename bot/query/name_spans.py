"""Extends the span of an unresolved name over the rest of that name.

The parsers split names at keywords, commas and leading numbers, so only `joyus spring` is unresolved in
`ash blossom & joyus spring`. A correction that replaced just that fragment would name the card twice.
"""

import re
from collections.abc import Callable, Sequence

from bot.errors import Span
from bot.normalization import normalize_name
from bot.query.words import KEYWORDS, MIN_SIMILARITY, WORD, compute_similarity

_DELIMITERS = KEYWORDS | frozenset(",;+-()") | {"different", "left", "still"}
_NUMBER = re.compile(r"[0-9]+x?")
_MIN_TOKEN_SIMILARITY = 0.7


def extend_span(span: Span, label: str, is_other_name: Callable[[str], bool]) -> Span:
    """Return `span` with the adjacent tokens of its source that spell more of `label`.

    Tokens that only abbreviate the rest of `label` are excluded if `is_other_name` is true for them.
    """
    label_tokens = [_normalize_token(token) for token in WORD.findall(label)]
    before = list(WORD.finditer(span.source, 0, span.start))[::-1]
    after = list(WORD.finditer(span.source, span.end))
    start, end = span.start, span.end
    for index in range(1, len(label_tokens)):
        prefix, suffix = label_tokens[:index], label_tokens[index:]
        if _is_delimiter(prefix[-1]) and compute_similarity(span.text, " ".join(suffix)) >= MIN_SIMILARITY:
            start = min(
                [start, *(token.start() for token in _match_tokens(before, prefix[::-1], is_other_name))]
            )
        # A number after a name begins a range or the next item.
        if suffix[0] in _DELIMITERS and compute_similarity(span.text, " ".join(prefix)) >= MIN_SIMILARITY:
            end = max([end, *(token.end() for token in _match_tokens(after, suffix, is_other_name))])
    return span._replace(start=start, end=end)


def _match_tokens(
    matches: Sequence[re.Match[str]], label_tokens: Sequence[str], is_other_name: Callable[[str], bool]
) -> Sequence[re.Match[str]]:
    """Return the longest prefix of `matches` that is a subsequence of `label_tokens` and ends at a delimiter.

    Both sequences run outwards from the unresolved fragment, and their first tokens must be equal.
    """
    tokens = [_normalize_token(match[0]) for match in matches[: len(label_tokens) + 1]]
    if tokens[:1] != [label_tokens[0]]:
        return ()
    aligned_count, label_index = 0, -1
    for count, token in enumerate(tokens, 1):
        # Words of the label may be omitted before a word, but not before a delimiter.
        stop = label_index + 2 if _is_delimiter(token) else None
        indices = range(len(label_tokens))[label_index + 1 : stop]
        label_index = next((index for index in indices if _is_similar(token, label_tokens[index])), -1)
        if label_index < 0:
            break
        if count < len(tokens) and not _is_delimiter(tokens[count]) and tokens[count].isalnum():
            continue
        fragment = " ".join(match[0] for match in sorted(matches[1:count], key=re.Match.start))
        if count == len(label_tokens) or not (_is_delimiter(token) or is_other_name(fragment)):
            aligned_count = count
    return matches[:aligned_count]


def _normalize_token(token: str) -> str:
    return "and" if token == "&" else normalize_name(token)


def _is_delimiter(token: str) -> bool:
    return token in _DELIMITERS or _NUMBER.fullmatch(token) is not None


def _is_similar(token: str, label_token: str) -> bool:
    if _is_delimiter(token) or not token.isalnum():
        return token == label_token
    return label_token.startswith(token) or compute_similarity(token, label_token) >= _MIN_TOKEN_SIMILARITY
