"""The parser of the `cards` option: ad hoc groups such as `12 starter, 3 ash #handtrap`."""

import re
from collections.abc import Iterable
from dataclasses import replace

from bot import limits
from bot.decks.deck import Card
from bot.errors import Example, QuerySyntaxError, UserError
from bot.normalization import normalize_name
from bot.query.card_lists import ATTACHED_NAME, normalize_commas, split_count, split_list
from bot.query.source import SourceText, to_source_text
from bot.query.words import BOUND_NAME, build_key, iter_singulars, split_words
from bot.text_format import format_quoted, truncate_text

OTHER, BASIC, COPY, LAND = "other", "basic", "copy", "land"

# The Basic rule and the land figures look for these two by name.
_RESERVED_TAGS = {
    spelling + plural: tag
    for spelling, tag in ((BASIC, BASIC), ("basicpokemon", BASIC), (LAND, LAND))
    for plural in ("", "s")
}
_EXAMPLE = Example(cards="12 starter, 3 ash #handtrap")
# Digits alone after # belong to a name, such as Jinzo #7.
_TAG = re.compile(r"#\s*(?![0-9]+(?:\s|$))([^\s#\"][^#\"]*)")
_ONE_WORD_TAG = re.compile(r"#([^\s#\"]+)")
_FIRST_TAG = re.compile(r"\s#[^\W\d]")
_COMMA_BEFORE_TAG = re.compile(r",[\s,]*(?=#[^\"]*$)")
_WORD_SEPARATOR = re.compile(r"(?<=[a-z])[ _-](?=[a-z])")
_SECOND_COUNT = re.compile(rf"\s[0-9]+(?:x?\s+\w|{ATTACHED_NAME})")


def parse_groups(text: str) -> list[Card]:
    """Return the groups of `12 starter, 3 ash #handtrap`."""
    items = split_list(to_source_text(text, "cards"), _is_group_continuation)
    if not 0 < len(items) <= limits.DECK_CARDS:
        raise UserError(
            f"cards needs from 1 to {limits.DECK_CARDS:,} groups, each a count and a name.", _EXAMPLE
        )
    groups = [_parse_group(item) for item in items]
    tags = _index_tag_spellings(tag for group in groups if group.tags for tag in sorted(group.tags))
    groups_by_key: dict[str, Card] = {}
    for item, group in zip(items, groups, strict=True):
        key = build_key(group.name)
        if group.tags:
            group = replace(group, tags=frozenset(tags[_build_tag_key(tag)] for tag in group.tags))
        # A group that shares a tag's name belongs to it: `12 starters, 3 ash #starter` has 15 starters.
        if tag := tags.get(_build_tag_key(group.name)):
            group, key = replace(group, name=tag, tags=group.tags | {tag}), build_key(tag)
        elif key in (OTHER, "others"):
            group, key = replace(group, name=OTHER), OTHER
        if key in groups_by_key:
            raise UserError(
                f"{format_quoted(group.name)} is in cards twice. Give each name once, with all its tags.",
                span=item.span,
            )
        groups_by_key[key] = group
    return list(groups_by_key.values())


def _is_group_continuation(_previous: str, item: str) -> bool:
    """Return whether `item` is a tag or the rest of a name, as in `Nibiru, the Primal Being`."""
    return item.lower().startswith(("the ", "#"))


def _index_tag_spellings(spellings: Iterable[str]) -> dict[str, str]:
    """Map the singular and plural key of each of `spellings` to the first spelling of that tag."""
    tags = dict(_RESERVED_TAGS)
    for tag in dict.fromkeys(spellings):
        key = _build_tag_key(tag)
        forms = (key, key + "s", *iter_singulars(key))
        canonical = next((tags[form] for form in forms if form in tags), tag)
        for form in forms:
            tags.setdefault(form, canonical)
    for tag in tags.values():
        first, _, rest = tag.partition(" ")
        if rest and first in tags:
            raise UserError(
                f"“#{truncate_text(tag)}” in cards looks like two tags. Start each with #.", _EXAMPLE
            )
    return tags


def _build_tag_key(name: str) -> str:
    return _WORD_SEPARATOR.sub("", normalize_name(name))


def format_groups(groups: Iterable[Card]) -> str:
    """Return text that `parse_groups` reads as `groups`."""
    items = []
    for group in groups:
        name = f'"{group.name}"' if "," in group.name or _SECOND_COUNT.search(group.name) else group.name
        items.append(" ".join((str(group.copies), name, *(f"#{tag}" for tag in sorted(group.tags - {name})))))
    return ", ".join(items)


def _split_tags(text: str) -> tuple[str, frozenset[str]]:
    """Return a name and its tags. A tag before the name is one word, and a name in quotes may contain a #."""
    pattern, start = (_ONE_WORD_TAG, 0) if text.startswith("#") else (_TAG, text.rfind('"') + 1)
    tags = frozenset(" ".join(tag.lower().split()).rstrip(".!?") for tag in pattern.findall(text, start))
    return " ".join((text[:start] + pattern.sub(" ", text[start:])).split()), tags


def _parse_group(item: SourceText) -> Card:
    copies, rest = split_count(item)
    name = normalize_commas(_COMMA_BEFORE_TAG.sub(" ", rest))
    if copies is None:
        raise QuerySyntaxError(
            f"{format_quoted(item)} in cards does not start with a number of copies. "
            "Put a name that holds a comma in double quotes.",
            _EXAMPLE,
            span=item.span,
        )
    if name.isalnum():
        return Card(name, copies)
    name, tags = _split_tags(name)
    if name.endswith("#") or not all(tags):
        raise QuerySyntaxError(
            f"{format_quoted(item)} in cards has a # with no tag after it.", _EXAMPLE, span=item.span
        )
    if len(name) > 2 and name[0] == name[-1] == '"':
        name = name[1:-1]
    elif _SECOND_COUNT.search(name) or any(_SECOND_COUNT.search(tag) for tag in tags):
        raise QuerySyntaxError(
            f"{format_quoted(item)} looks like two groups. Put a comma between them, or quote the name.",
            _EXAMPLE,
            span=item.span,
        )
    if not split_words(name):
        raise QuerySyntaxError(f"{format_quoted(item)} in cards has no name.", _EXAMPLE, span=item.span)
    return Card(name.rstrip("."), copies, tags)


def parse_swap_card(text: str) -> tuple[SourceText, Card]:
    """Parse `name #tag` in a swap. Return the name to look up, and the card with no copies."""
    text = to_source_text(text, "swap")
    if bound := BOUND_NAME.match(text):
        rest, tags = _split_tags(text[bound.end() :].lstrip(" ,"))
        if not rest:
            return text.get_slice(0, bound.end()), Card(bound[1], 0, tags)
    is_quoted = text.startswith('"')
    if not is_quoted and not _FIRST_TAG.search(text):
        return text, Card(normalize_commas(text), 0)
    try:
        [card] = parse_groups(f"0 {text}")
    except UserError as error:
        raise replace(error, span=text.span) from None
    first_tag = _FIRST_TAG.search(text, text.rfind('"') + 1)
    span = text.get_slice(0, first_tag.start() if first_tag else None).span
    return SourceText(f'"{card.name}"' if is_quoted else card.name, span), card
