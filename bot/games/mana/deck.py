"""A deck's lands and spells, read from card details."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.cards.details import MagicDetails, MagicFace
from bot.decks.deck import Card
from bot.errors import UserError
from bot.games.mana.cost import COLOR_BITS, ManaCost, parse_cost, to_mask
from bot.games.mana.land import BASIC_TYPES, COMMANDER, Entry, Face, Land, ManaContext, resolve_ability
from bot.games.mana.land_text import parse_land
from bot.games.rules import Game

_MULTIPLAYER_GAMES = ("commander", "oathbreaker")
_LAYOUTS_WITH_TWO_SPELLS = ("split", "adventure", "modal_dfc", "omen")


class Spell(NamedTuple):
    """A face that can be cast from the hand."""

    name: str
    cost: ManaCost
    traits: frozenset[str]
    """Its lower-case types and subtypes, and `colorless`, `monocolored` or `multicolored`."""


def build_basic_land(land_type: str) -> Land:
    land = parse_land(land_type.title(), "normal", f"Basic Land — {land_type}", "")
    assert land is not None
    return land


def read_land(card: Card) -> Land | None:
    """Return `card` as a land, or None if it is not one. A land without details makes no mana."""
    details = card.details
    if isinstance(details, MagicDetails):
        names, type_lines, texts = zip(
            *((f.name, f.type_line, f.text or "") for f in details.faces), strict=True
        )
        text = " // ".join(texts) if any(texts) else ""
        land = parse_land(" // ".join(names), details.layout, " // ".join(type_lines), text)
        return land and land._replace(name=card.name)
    if card.name.lower() in BASIC_TYPES:
        return build_basic_land(card.name.lower())
    if "land" not in card.tags:
        return None
    return Land(
        card.name, (Face(frozenset({"land"}), entry=Entry.NEVER),), unread=("Its rules text is not known.",)
    )


def list_spells(card: Card, *, is_commander: bool = False) -> list[Spell] | None:
    """Return the faces of `card` that can be cast from the hand for mana, or None if a cost is unknown."""
    details = card.details
    if not isinstance(details, MagicDetails):
        return [] if read_land(card) and not card.land_on_back else None
    spells = []
    for face in details.faces if details.layout in _LAYOUTS_WITH_TWO_SPELLS else details.faces[:1]:
        if "land" in face.types or face.mana_cost == "" or re.match(r"Aftermath\b", face.text or ""):
            continue
        try:
            cost = parse_cost(face.mana_cost or "")
        except UserError:
            return None
        spells.append(Spell(face.name, cost, _list_traits(face).union([COMMANDER] * is_commander)))
    return spells


def _list_traits(face: MagicFace) -> frozenset[str]:
    is_devoid = re.search(r"^Devoid\b", face.text or "", re.MULTILINE)
    color_count = 0 if is_devoid else sum(letter in (face.mana_cost or "") for letter in "WUBRG")
    return face.types | face.subtypes | {("colorless", "monocolored", "multicolored")[min(color_count, 2)]}


def build_context(
    game: Game, cards: Iterable[Card], commanders: Sequence[Card], *, second: bool, spell: Spell | None = None
) -> ManaContext:
    """Return the context for casting `spell`. An unmarked commander has at least the colours of `cards`."""
    identity = {
        letter
        for card in commanders or (cards if game.command_zone_size else ())
        if isinstance(card.details, MagicDetails)
        for letter in card.details.color_identity or ()
    }
    traits = spell.traits if spell else frozenset()
    return ManaContext(traits, to_mask("".join(identity)), game.key in _MULTIPLAYER_GAMES, second)


def count_sources(lands: Sequence[Land], copies: Sequence[int], context: ManaContext) -> dict[str, int]:
    """Return, by key of COLOR_BITS, the lands that can make that mana or fetch a land that can."""
    masks = [
        get_source_mask(land, [other for other, n in zip(lands, copies, strict=True) if n], context)
        for land in lands
    ]
    return {
        letter: sum(count for mask, count in zip(masks, copies, strict=True) if mask & bit)
        for letter, bit in COLOR_BITS.items()
    }


def get_source_mask(land: Land, lands: Sequence[Land], context: ManaContext) -> int:
    """Return the mana types that `land` can make at no net cost, itself or by fetching one of `lands`."""
    faces = list(land.faces)
    if search := land.faces[0].search:
        faces += [
            other.faces[0] for other in lands if other.is_front_land and search.can_find(other.faces[0])
        ]
    traits = frozenset().union(*(face.traits for other in lands for face in other.faces))
    mask = 0
    for face in faces:
        for ability in face.abilities:
            production = resolve_ability(ability, face, context)
            if (
                production
                and len(ability.outputs) > len(ability.inputs)
                and all(each.traits & traits for each in ability.conditions)
            ):
                for unit in production.outputs:
                    mask |= unit
    return mask
