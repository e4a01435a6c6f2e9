"""Nicknames of cards and tags: well-known ones, initials, abbreviated words, and the end of a word."""

import re
from collections.abc import Collection, Sequence

from bot.query.words import KEYWORDS, iter_singulars, split_words

_MIN_SUFFIX_LENGTH = 4
_MIN_PREFIX_LENGTH = 3
_DELIMITER = re.compile(r",| (?:and|&|or|but) ", re.IGNORECASE)
_MINOR_WORDS = frozenset(("a", "an", "and", "by", "for", "in", "of", "the", "to", "with"))
# Only those that are neither initials nor the start or end of a word of the name.
_NICKNAMES = {
    "bob": "Dark Confidant",
    "gary": "Gray Merchant of Asphodel",
    "primetime": "Primeval Titan",
    "sadrobot": "Solemn Simulacrum",
    "snappy": "Snapcaster Mage",
    "steve": "Sakura-Tribe Elder",
    "sfm": "Stoneforge Mystic",
    "t3feri": "Teferi, Time Raveler",
    "ewit": "Eternal Witness",
    "thoracle": "Thassa's Oracle",
    "bbe": "Bloodbraid Elf",
    "coco": "Collected Company",
    "cycrift": "Cyclonic Rift",
    "monkey": "Ragavan, Nimble Pilferer",
    "etele": "Emergency Teleport",
    "superpoly": "Super Polymerization",
    "infimp": "Infinite Impermanence",
    "infimperm": "Infinite Impermanence",
    "roach": 'Maxx "C"',
    "maxc": 'Maxx "C"',
    "oak": "Professor's Research",
    "profresearch": "Professor's Research",
    "profsresearch": "Professor's Research",
    "bossorders": "Boss's Orders",
    "gardy": "Gardevoir ex",
}


def find_nicknamed_labels(text: str, labels: Collection[str]) -> list[str]:
    """Return the `labels` that `text` fits as a known nickname, initials, an abbreviation or a word's end."""
    query = "".join(split_words(text))
    if query in KEYWORDS:  # `less` is not the end of Godless Shrine.
        return []
    spellings = (query, *iter_singulars(query))
    known_names = [split_words(_NICKNAMES[spelling]) for spelling in spellings if spelling in _NICKNAMES]
    if found := [label for label in labels if split_words(label) in known_names]:
        return found
    for spelling in spellings:
        if len(spelling) > 1 and (found := [label for label in labels if spelling in _list_initials(label)]):
            return found
    words = split_words(text)
    is_abbreviation = len(words) > 1 and all(map(str.isalpha, words)) and KEYWORDS.isdisjoint(words)
    if (
        is_abbreviation
        and max(map(len, words)) >= _MIN_PREFIX_LENGTH
        and (found := [label for label in labels if _is_abbreviation(words, _split_head(label))])
    ):
        return found
    if is_abbreviation and (found := [label for label in labels if set(words) <= set(_split_head(label))]):
        return found  # Whole words in another order, as in `monolith grim`.
    suffixes = tuple(spelling for spelling in spellings if len(spelling) >= _MIN_SUFFIX_LENGTH)
    return [label for label in labels if any(word.endswith(suffixes) for word in split_words(label))]


def _split_head(label: str) -> list[str]:
    """Return the words of `label` before any operator or comma, at which the parser splits a name."""
    return split_words(_DELIMITER.split(label, maxsplit=1)[0])


def _is_abbreviation(words: Sequence[str], label_words: Sequence[str]) -> bool:
    """Return whether each of `words`, in order, begins a word of `label_words` or is the initials of some."""
    if not words:
        return True
    spellings, initials = (words[0], *iter_singulars(words[0])), "".join(word[0] for word in label_words)
    return any(
        (word.startswith(spellings) and _is_abbreviation(words[1:], label_words[index + 1 :]))
        or (
            initials.startswith(words[0], index)
            and _is_abbreviation(words[1:], label_words[index + len(words[0]) :])
        )
        for index, word in enumerate(label_words)
    )


def _list_initials(label: str) -> set[str]:
    """Return the initials of `label`, and of its part before a comma, with and without minor words."""
    initials = set()
    for name in (label, *re.split(r" // | - ", label), label.partition(",")[0]):
        words = split_words(name)
        initials.add("".join(word[0] for word in words))
        initials.add("".join(word[0] for word in words if word not in _MINOR_WORDS))
    return initials
