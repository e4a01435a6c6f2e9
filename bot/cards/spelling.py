"""Name keys and disambiguation for card lookup."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.cards.details import merge_details
from bot.cards.metadata import CardMetadata
from bot.normalization import COMBINING_MARKS, normalize_name

_PUNCTUATION = re.compile(rf"[^\w{COMBINING_MARKS}♀♂◇]+")


def build_name_key(name: str) -> str:
    """Return a key that `Maxx "C"` and `maxx c`, or `Fire // Ice` and `Fire/Ice`, share."""
    return "=" + _PUNCTUATION.sub("", normalize_name(name).replace("&", "and").replace("æ", "ae"))


def filter_by_punctuation(name: str, candidates: Sequence[CardMetadata]) -> Sequence[CardMetadata]:
    """Return the `candidates` whose punctuation matches `name`, or all of them if none does."""
    if len(candidates) < 2:
        return candidates
    normalized = normalize_name(name)
    return [metadata for metadata in candidates if normalize_name(metadata.name) == normalized] or candidates


def get_unique_match(candidates: Sequence[CardMetadata]) -> CardMetadata | None:
    """Return the metadata that all `candidates` share, with merged details, or None if they differ."""
    distinct = set(candidates)
    if len(distinct) > 1:  # Prints of one card may differ in their quotes or capitals.
        distinct = {replace(metadata, name=normalize_name(metadata.name)) for metadata in distinct}
    if len(distinct) != 1:
        return None
    return (
        replace(candidates[0], details=merge_details(card.details for card in candidates))
        if candidates[1:]
        else candidates[0]
    )
