"""Tokenization, lookup keys and fuzzy matching of names."""

import re
from collections.abc import Iterator

from bot.normalization import COMBINING_MARKS, normalize_name
from bot.text_format import truncate_text

WORD = re.compile(rf"[\w{COMBINING_MARKS}]+|\S")
BOUND_NAME = re.compile(r"\[\[(.+?)\]\](?!\])")
MIN_SIMILARITY = 0.6
BOUND_PLUS = "⁺"
"""In attribute phrases, the token for a `+` that touches a number. Normalized text never contains it."""
PUNCTUATION = frozenset(".,;:!?")
KEYWORDS = frozenset(
    re.findall(
        r"\w+",
        "and or not given no none exactly at least most more fewer less than up to of copy copies "
        "by on turn in opening deck prized but atleast a an one two three four five six seven eight nine ten",
    )
)

_ATTACHED_PLUS = re.compile(r"(?<=[0-9])\+(?!\w)")
_APOSTROPHE = re.compile(r"['.]")
# The gender signs are the only difference between some Pokémon names.
_LETTERS = re.compile(rf"[\w{COMBINING_MARKS}]+|[♀♂]")
_PLURALS = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"))
_ENDS_BEFORE_ES = ("s", "x", "z", "ch", "sh", "o")


def build_key(name: str) -> str:
    """Return the normalized words and symbols of `name`, one space apart."""
    if name.isascii() and name.isalnum():
        return name.lower()
    return " ".join(WORD.findall(normalize_name(name)))


def split_attribute_tokens(normalized_text: str) -> list[str]:
    """Return the tokens of `normalized_text`, with BOUND_PLUS for the `+` of `level 5+ dragon`."""
    return WORD.findall(_ATTACHED_PLUS.sub(BOUND_PLUS, normalized_text))


def split_words(name: str) -> list[str]:
    """Return the normalized words of `name`, without its punctuation."""
    # Russian ё is usually typed without its diaeresis. An exact match on `build_key` takes precedence.
    return _LETTERS.findall(
        _APOSTROPHE.sub("", normalize_name(name)).replace("_", " ").replace("ё", "\u0435")
    )


def iter_singulars(word: str) -> Iterator[str]:
    """Yield the possible singular forms of `word`."""
    if word.endswith("s") and not word.endswith("ss"):
        for plural, singular in _PLURALS:
            stem = word.removesuffix(plural)
            if stem and stem != word and (plural != "es" or stem.endswith(_ENDS_BEFORE_ES)):
                yield stem + singular


def is_same_word(word: str, singular: str) -> bool:
    """Return whether `word`, once normalized, is `singular` or its plural."""
    word = "".join(split_words(word))
    return word == singular or singular in iter_singulars(word)


def compute_similarity(text: str, label: str) -> float:
    """Return the similarity, from 0 to 1, of `text` to `label`, to one of its words or to a substring."""
    from rapidfuzz import fuzz
    from rapidfuzz.distance import OSA

    query, label_words = " ".join(split_words(truncate_text(text))), split_words(label)
    full_label = " ".join(label_words)
    is_shorter = len(full_label) > len(query) > 2
    substring_score = fuzz.partial_ratio(query, full_label) / 100 - 0.15 if is_shorter else 0
    return max(
        substring_score, *(OSA.normalized_similarity(query, part) for part in (full_label, *label_words))
    )


def is_misspelling(text: str, label: str) -> bool:
    """Return whether `text` has as many words as `label` and is within two edits of it."""
    from rapidfuzz.distance import OSA

    key, label_key = build_key(text), build_key(label)
    return key.count(" ") == label_key.count(" ") and OSA.distance(key, label_key) <= 2


def find_close_labels(text: str, labels: list[str]) -> list[str]:
    """Return up to three of `labels` that are most similar to `text`, best first."""
    scores = sorted(((compute_similarity(text, label), label) for label in labels), key=lambda pair: -pair[0])
    return [label for score, label in scores[:3] if score >= max(MIN_SIMILARITY, scores[0][0] - 0.1)]
