"""Validation of tag and question names, and normalization of the spellings of built-in tags."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cache

from bot import limits
from bot.cards.metadata import BUILT_IN_TAGS, get_built_in_tags
from bot.decks.deck import Deck
from bot.decks.decklist import Decklist
from bot.errors import UserError
from bot.normalization import normalize_name

# These characters are delimiters in an exported list.
_RESERVED = re.compile(r"[#!^*|,;`=\[\]{}]")
_SYNONYMS = {"basic": "basic pokemon", "tool": "pokemon tool"}


def normalize_label(text: str) -> str:
    """Return `text` as a name for a tag or question, or "" if it cannot be one."""
    label = " ".join(_RESERVED.sub(" ", text).lower().split())
    label = label[: limits.LABEL_CHARACTERS].strip(": ")
    return label if any(map(str.isalpha, label)) else ""


def validate_label(text: str, kind: str) -> str:
    """Return `text` in lower case, or raise UserError. `kind` is "tag" or "question", for the message."""
    normalized = " ".join(unicodedata.normalize("NFC", text).lower().split()).lstrip("# ")
    label = normalize_label(normalized)
    if not label or label != normalized or not label.isprintable():
        raise UserError(
            f"The name of a {kind} needs a letter, at most {limits.LABEL_CHARACTERS} characters, "
            "and none of # ! ^ * | , ; ` = [ ] { }."
        )
    return label


def validate_tag(text: str, questions: Collection[str]) -> str:
    """Return `text` as a tag. Raise UserError if it is invalid or is a name in `questions`."""
    tag = validate_label(text, "tag")
    if normalize_name(tag) in map(normalize_name, questions):
        raise UserError(f"“{tag}” is already the name of a saved question. Choose another name for the tag.")
    return tag


def _build_spelling_key(tag: str) -> str:
    return re.sub(r"[\s_'.-]", "", normalize_name(tag))


@cache
def _index_spellings(game: str | None) -> dict[str, str]:
    """Map the spelling keys of the built-in tags of `game` to those tags."""
    return {
        _build_spelling_key(spelling): tag
        for tag in get_built_in_tags(game)
        for name in (tag, _SYNONYMS.get(tag, tag))
        for spelling in (name, f"{name}s", re.sub("y$", "ies", name), f"{name} card", f"{name} cards")
    }


def normalize_tag(tag: str, game: str | None, exclusive_tags: Collection[str]) -> str:
    """Return the built-in tag that `tag` spells, as `lands` spells `land`, else `tag`.

    A member of `exclusive_tags` is a distinct tag, and is returned unchanged.
    """
    return tag if tag in exclusive_tags else _index_spellings(game).get(_build_spelling_key(tag), tag)


def parse_tag(text: str, deck: Deck) -> str:
    """Return the tag of `deck` that the user input `text` names, whether or not it exists yet."""
    return normalize_tag(validate_label(text, "tag"), deck.game, deck.exclusive_tags)


def normalize_tags(decklist: Decklist, game: str | None) -> Decklist:
    """Return `decklist` with `normalize_tag` applied to all its tags."""
    names = {tag: normalize_tag(tag, game, decklist.exclusive_tags) for tag in decklist.mentioned_tags}
    if all(tag == name for tag, name in names.items()):
        return decklist

    def rename_tags(tags: Iterable[str]) -> frozenset[str]:
        return frozenset(names[tag] for tag in tags)

    entries = tuple(
        replace(entry, tags=rename_tags(entry.tags), removed_tags=rename_tags(entry.removed_tags))
        for entry in decklist.entries
    )
    return replace(decklist, entries=entries, empty_tags=rename_tags(decklist.empty_tags))


def is_derived_tag(tag: str, decklist: Decklist, game: str | None) -> bool:
    """Return whether `tag` names a heading of `decklist` or a built-in tag of `game` (any game if None)."""
    games = [game] if game else BUILT_IN_TAGS
    return any(_build_spelling_key(tag) in _index_spellings(key) for key in games) or any(
        entry.kind == tag for entry in decklist.entries
    )
