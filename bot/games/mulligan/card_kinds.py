"""A Magic deck as the simulation sees it: each card as a land, as spells, and as a mana source."""

from dataclasses import dataclass
from itertools import cycle
from typing import NamedTuple

from bot.decks.deck import Card
from bot.games.mana.base import ManaBase
from bot.games.mana.cost import ANY_COLOR, COLOR_BITS, parse_cost
from bot.games.mana.deck import Spell, get_source_mask, list_spells, read_land
from bot.games.mana.land import BASIC_TYPES, Ability, Face, Land, ManaContext
from bot.games.mana.permanents import read_mana_permanent
from bot.games.mulligan.curve_model import CLASS_UNITS, LAND_CLASS, TURN_COUNT, UNUSED_CLASS
from bot.games.setup import GameSetup

ASSUMED_CURVE = {1: 8, 2: 11, 3: 9, 4: 5, 5: 3}
"""The relative frequency of each generic cost that is assumed for the spells of unknown cost."""

_ASSUMED_LAND = Land("", (Face(frozenset({"land"}), (Ability((ANY_COLOR | COLOR_BITS["C"],)),)),))


@dataclass(frozen=True, slots=True, eq=False)
class Permanent:
    """A land face, mana rock or mana creature. It is compared by identity, which makes it a cheap key."""

    face: Face
    colors: int
    """The mana types that it can make."""
    mana: int
    """An upper bound on its net mana."""
    is_conditional: bool
    """Its abilities depend on the lands in play."""


@dataclass(frozen=True, slots=True, eq=False)
class CardKind:
    """Cards that play identically."""

    card_class: int
    unit: int
    """`CLASS_UNITS[card_class]`."""
    spells: tuple[tuple[int, Spell], ...]
    """Each castable face, with the least mana that pays for it."""
    land_faces: tuple[Permanent, ...]
    is_front_land: bool
    land_colors: int
    """The mana types that it can make or fetch as a land."""
    source: Permanent | None
    """The mana source that it is once cast."""
    colors: int
    """The mana types that its cheapest spell requires."""
    double_colors: int
    """The mana types that it requires at least twice."""


class DeckKinds(NamedTuple):
    by_card: tuple[tuple[CardKind, ...], ...]
    """The kind of each copy of each of `GameSetup.cards`."""
    commanders: tuple[CardKind, ...]
    context: ManaContext
    assumed_lands: int
    """The mask of the lands without rules text, which are taken as untapped sources of any colour."""
    assumed_spells: int
    """The mask of the cards of unknown cost, which together follow ASSUMED_CURVE."""


def has_unknown_land_text(card: Card) -> bool:
    return "land" in card.tags and card.details is None and card.name.lower() not in BASIC_TYPES


def read_deck_kinds(setup: GameSetup, commanders: tuple[Card, ...]) -> DeckKinds:
    base = ManaBase(setup.game, setup.cards, commanders, second=setup.second)
    lands = [land for land, copies in zip(base.lands, base.copies, strict=True) if copies]
    grants_type = any(face.granted_type for land in lands for face in land.faces)
    kinds: dict[object, CardKind] = {}

    def build_permanent(face: Face) -> Permanent:
        colors = get_source_mask(Land("", (face,)), lands, base.context)
        gains = (len(each.outputs) - len(each.inputs) for each in face.abilities)
        is_conditional = grants_type or any(each.conditions for each in face.abilities)
        return Permanent(face, colors, max([int(grants_type), *gains]), is_conditional)

    def get_kind(land: Land | None, spells: list[Spell], source: Face | None = None) -> CardKind:
        costed = sorted(
            ((min(map(len, spell.cost.demands)), base.normalize_spell(spell)) for spell in spells),
            key=lambda pair: pair[0],
        )
        key = (land and (land.faces, land.is_front_land), tuple(costed), source)
        if key not in kinds:
            mana = max((mana for mana, _ in costed if 0 < mana <= TURN_COUNT), default=UNUSED_CLASS)
            card_class = LAND_CLASS if land else mana
            pips = {bit: costed[0][1].cost.count_pips(color) for color, bit in COLOR_BITS.items() if costed}
            kinds[key] = CardKind(
                card_class,
                CLASS_UNITS[card_class],
                tuple(costed),
                tuple(map(build_permanent, land.faces)) if land else (),
                bool(land and land.is_front_land),
                get_source_mask(land, lands, base.context) if land else 0,
                source and build_permanent(source),
                sum(bit for bit, count in pips.items() if count),
                sum(bit for bit, count in pips.items() if count > 1),
            )
        return kinds[key]

    assumed_lands = setup.select_cards(lambda card: card.copies and has_unknown_land_text(card))
    assumed_spells = setup.select_cards(
        lambda card: card.copies and list_spells(card) is None and not read_land(card)
    )
    # Evenly spaced quantiles keep every prefix of the sequence close to ASSUMED_CURVE.
    quantiles = ((((n + 0.5) / count), mana) for mana, count in ASSUMED_CURVE.items() for n in range(count))
    assumed = cycle(
        [get_kind(None, [Spell("", parse_cost(str(m)), frozenset())]) for _, m in sorted(quantiles)]
    )
    by_card = []
    for index, card in enumerate(setup.cards):
        if assumed_spells >> index & 1:
            by_card.append(tuple(next(assumed) for _ in range(card.copies)))
        else:
            land = _ASSUMED_LAND if assumed_lands >> index & 1 else read_land(card)
            by_card.append(
                (get_kind(land, list_spells(card) or [], read_mana_permanent(card)),) * card.copies
            )
    commander_kinds = tuple(
        get_kind(None, list_spells(card, is_commander=True) or [], read_mana_permanent(card))
        for card in commanders
        if card.tags.isdisjoint({"instant", "sorcery"})  # A signature spell needs its oathbreaker in play.
    )
    return DeckKinds(tuple(by_card), commander_kinds, base.context, assumed_lands, assumed_spells)
