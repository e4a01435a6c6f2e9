"""What a land does, as data."""

from collections.abc import Collection, Sequence
from enum import Enum, auto
from typing import NamedTuple

from bot.games.mana.cost import ANY_COLOR, COLOR_BITS, RESTRICTED, SNOW, Demand
from bot.games.mana.payment import Production, Source

BASIC_TYPES = {"plains": "W", "island": "U", "swamp": "B", "mountain": "R", "forest": "G"}
COMMANDER = "commander"
"""The trait of a spell that is cast from the command zone."""
MAKES_MANA = "makes mana"
PAYS_ABILITIES = "pays abilities"
"""The trait of a land that needs no other land to make unrestricted mana."""


class Condition(NamedTuple):
    """A bound on the number of lands that have one of `traits`."""

    traits: frozenset[str] = frozenset({"land"})
    minimum: int = 1
    maximum: int | None = None
    in_hand: bool = False
    """Count the land cards in hand, not the lands in play."""

    def is_met(self, faces: Collection["Face"]) -> bool:
        count = sum(not self.traits.isdisjoint(face.traits) for face in faces)
        return count >= self.minimum and (self.maximum is None or count <= self.maximum)


class Entry(Enum):
    """When a land enters untapped, apart from a Condition on the other lands."""

    ALWAYS = auto()
    NEVER = auto()
    MULTIPLAYER = auto()
    FIRST_THREE_TURNS = auto()
    GOING_SECOND = auto()


class Ability(NamedTuple):
    outputs: tuple[int, ...]
    inputs: Demand = ()
    conditions: tuple[Condition, ...] = ()
    """On the lands in play, including this one."""
    restriction: tuple[frozenset[str], ...] = ()
    """If not empty, the mana pays only for a spell with all the traits of one of these sets."""
    uses_commander_colors: bool = False
    entry_turn_only: bool = False


class Search(NamedTuple):
    """What a fetch land finds."""

    traits: frozenset[str]
    basic_only: bool
    entry: Entry | Condition
    """ALWAYS leaves it to the land that is found."""

    def can_find(self, face: "Face") -> bool:
        traits = face.printed_traits
        return not self.traits.isdisjoint(traits) and (not self.basic_only or "basic" in traits)


class Face(NamedTuple):
    """One way to play a land card."""

    traits: frozenset[str]
    """The lower-case words of its type line, and `makes W` and so on for the mana that it could produce."""
    abilities: tuple[Ability, ...] = ()
    entry: Entry | Condition = Entry.ALWAYS
    search: Search | None = None
    returns_land: bool = False
    """It returns another land to the hand as it enters, and so takes two land drops."""
    needs_payment: bool = False
    """It is sacrificed unless another land pays {1} as it enters."""
    granted_type: str = ""
    """The basic land type that it gives to every land."""

    @property
    def printed_traits(self) -> frozenset[str]:
        """The traits that it has in the library and the hand."""
        return self.traits - {self.granted_type} if self.granted_type else self.traits


class Land(NamedTuple):
    name: str
    faces: tuple[Face, ...]
    is_front_land: bool = True
    """False for a spell with a land on its back, which cannot be searched for or revealed as a land."""
    unread: tuple[str, ...] = ()
    """Lines of text that are not understood. `faces` then holds the least that the land certainly does."""
    unused: tuple[str, ...] = ()
    """Lines that are understood but need more than lands: a creature, an opponent or an earlier payment."""
    is_utility: bool = False
    """It has an ability besides making mana and fetching a land."""


class ManaContext(NamedTuple):
    """The facts, other than the lands, on which a land's text can depend."""

    spell_traits: frozenset[str] = frozenset()
    """`Spell.traits` of the spell being cast. Restricted mana does not pay a bare cost."""
    commander_colors: int = 0
    multiplayer: bool = False
    second: bool = False


def resolve_entry(entry: Entry | Condition, context: ManaContext, turn: int) -> bool | Condition:
    """Return whether a land played on `turn` enters untapped, or the condition on the other lands."""
    if isinstance(entry, Condition):
        # The spell that is about to be cast can be revealed, unless it is in the command zone.
        is_revealed = (
            entry.in_hand and entry.traits & context.spell_traits and COMMANDER not in context.spell_traits
        )
        return bool(is_revealed) or entry
    return (
        entry is Entry.ALWAYS
        or (entry is Entry.MULTIPLAYER and context.multiplayer)
        or (entry is Entry.FIRST_THREE_TURNS and turn <= 3)
        or (entry is Entry.GOING_SECOND and context.second)
    )


def resolve_ability(ability: Ability, face: Face, context: ManaContext) -> Production | None:
    """Return what `ability` of `face` produces if its conditions hold, or None if `context` forbids it."""
    if ability.restriction and not any(traits <= context.spell_traits for traits in ability.restriction):
        return None
    outputs = ability.outputs
    if ability.uses_commander_colors:
        if not context.commander_colors & ANY_COLOR:
            return None
        outputs = tuple(unit & context.commander_colors for unit in outputs)
    flags = SNOW * ("snow" in face.traits) | RESTRICTED * bool(ability.restriction)
    return Production(tuple(unit | flags for unit in outputs), ability.inputs)


def resolve_traits(face: Face, context: ManaContext) -> Face:
    """Return `face` with the `makes` traits of the commander's colours, if it produces those."""
    if not any(ability.uses_commander_colors for ability in face.abilities):
        return face
    made = {f"makes {letter}" for letter, bit in COLOR_BITS.items() if bit & context.commander_colors}
    return face._replace(traits=face.traits | made)


def build_granted_ability(land_type: str) -> Ability:
    """Return the ability that every land has while a land in play grants `land_type`."""
    color = 1 << list(BASIC_TYPES).index(land_type)
    return Ability((color,), conditions=(Condition(frozenset({f"grants {land_type}"})),))


def build_source(
    face: Face, battlefield: Sequence[Face], context: ManaContext, *, entered_this_turn: bool = False
) -> Source:
    """Return the untapped land `face` as a source for `can_pay`. `battlefield` includes `face`."""
    battlefield = [resolve_traits(other, context) for other in battlefield]
    granted = [build_granted_ability(other.granted_type) for other in battlefield if other.granted_type]
    productions = dict.fromkeys(
        production
        for ability in (*face.abilities, *granted)
        if (entered_this_turn or not ability.entry_turn_only)
        and all(condition.is_met(battlefield) for condition in ability.conditions)
        and (production := resolve_ability(ability, face, context))
    )
    if len(productions) == 1:
        (outputs, inputs), *_ = productions
        if len(outputs) == 1 and not inputs:
            return outputs[0]
    return tuple(productions)
