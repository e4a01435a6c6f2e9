"""Indexing and lookup of Magic cards."""

import re
from collections.abc import Sequence

from bot.cards.details import MagicDetails, MagicFace
from bot.cards.index import CardIndex, IndexEntry
from bot.cards.metadata import BUILT_IN_TAGS, CardMetadata
from bot.cards.spelling import build_name_key, filter_by_punctuation, get_unique_match

_TYPES = frozenset(BUILT_IN_TAGS["magic"])
# Types that can be a commander when legendary. Any planeswalker qualifies in Brawl.
_COMMANDER_TYPES = frozenset({"creature", "planeswalker", "background", "vehicle", "spacecraft"})
_OWN_COPY_LIMIT = re.compile(r"A deck can have (any number of|up to \w+) cards named")
# For sources without rules text.
_KNOWN_OWN_COPY_LIMIT = frozenset(
    {
        "Cid, Timeless Artificer",
        "Dragon's Approach",
        "Hare Apparent",
        "Nazgûl",
        "Persistent Petitioners",
        "Rat Colony",
        "Relentless Rats",
        "Seven Dwarves",
        "Shadowborn Apostle",
        "Slime Against Humanity",
        "Tempest Hawk",
        "Templar Knight",
    }
)


def build_entry(
    name: str,
    layout: str,
    type_line: str,
    *,
    text: str = "",
    novelty: bool = False,
    details: MagicDetails | None = None,
) -> IndexEntry:
    """Return the index entry for `name` and each face. Faces in `name` and `type_line` are joined by ` // `.

    A `novelty`, such as a playtest card, ranks below a tournament card of the same name.
    """
    faces = [set(face.lower().replace("tribal", "kindred").split()) for face in type_line.split(" // ")]
    # In the library a split card is both of its halves, and any other card only its front.
    words = set().union(*faces) if layout == "split" else faces[0]
    land_on_back = layout == "modal_dfc" and "land" in faces[-1] - words
    metadata = CardMetadata(
        name,
        _TYPES & (words | {"land"} if land_on_back else words),
        land_on_back=land_on_back,
        can_command="legendary" in words and not words.isdisjoint(_COMMANDER_TYPES),
        any_number="basic" in words or name in _KNOWN_OWN_COPY_LIMIT or bool(_OWN_COPY_LIMIT.search(text)),
        details=details,
    )
    # Rank the full name, then the front, then the back: some backs share a name with another card.
    spellings = dict.fromkeys([name, *name.split(" // ")])
    return IndexEntry(
        metadata, [(build_name_key(spelling), rank + 10 * novelty) for rank, spelling in enumerate(spellings)]
    )


def derive_colors(
    layout: str, faces: Sequence[MagicFace], color_identity: frozenset[str] | None
) -> frozenset[str] | None:
    """Return a card's colours for a source that does not state them, or None without mana costs."""
    front = faces[0]
    if front.mana_cost is None:
        return None
    if re.search(r"^Devoid\b| is colorless\.", front.text or "", re.MULTILINE):
        return frozenset()
    if re.search(r"^(This \w+|" + re.escape(front.name) + r") is all colors", front.text or "", re.MULTILINE):
        return frozenset("WUBRG")
    costs = "".join(face.mana_cost or "" for face in (faces if layout == "split" else faces[:1]))
    # Without a cost, or with {0}, a colour indicator gives the colour. It is part of the colour identity.
    if (
        costs in ("", "{0}")
        and ("creature" in front.types or "land" not in front.types)
        and "artifact" not in front.types
    ):
        return color_identity
    return frozenset(costs) & frozenset("WUBRG")


def find_by_name(index: CardIndex, name: str) -> CardMetadata | None:
    matches = index.find_cards(build_name_key(name))
    front, slash, _ = name.partition("/")
    if not matches and slash and front.strip():
        # Reversible prints repeat the name, and some sites name a back that our source leaves out.
        matches = index.find_cards(build_name_key(front))
    return get_unique_match(filter_by_punctuation(name, matches))
