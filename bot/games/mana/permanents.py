"""Mana rocks and mana creatures, read by the land parser."""

import re

from bot.cards.details import MagicDetails
from bot.decks.deck import Card
from bot.games.mana.land import Face
from bot.games.mana.land_text import parse_land

_SOURCE_LINE = re.compile(r"(\{\d\}, )?\{T\}(, Pay 1 life)?: Add .*|.* enters (the battlefield )?tapped\.")
_DRAWBACK = re.compile(r"doesn't untap|would enter|^Enchant |^Station|^Suspend", re.MULTILINE)


def read_mana_permanent(card: Card) -> Face | None:
    """Return the repeatable mana abilities of the nonland `card` as a Face, or None if it has none.

    `Face.entry` is NEVER for a creature and for a permanent that enters tapped.
    """
    if not isinstance(card.details, MagicDetails):
        return None
    front = card.details.faces[0]
    text = re.sub(r"\b[Tt]his (artifact|creature)\b", "~", front.text or "")
    if "land" in front.types or front.types.isdisjoint({"artifact", "creature"}) or _DRAWBACK.search(text):
        return None
    lines = "\n".join(filter(_SOURCE_LINE.fullmatch, text.split("\n")))
    land = parse_land(front.name, "normal", "Land" + " Creature" * ("creature" in front.types), lines)
    return land.faces[0] if land and land.faces[0].abilities else None
