"""A card's printed attributes and rules text. In every class, None means unknown or not applicable."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from enum import StrEnum

# Card types and subtypes that go in a supplementary deck or the command zone, never in the library.
_SUPPLEMENTARY_TYPES = frozenset(
    {"plane", "phenomenon", "scheme", "vanguard", "conspiracy", "stickers", "dungeon"}
    | {"attraction", "contraption"}
)


@dataclass(frozen=True, slots=True)
class MagicFace:
    name: str
    mana_cost: str | None = None
    """As printed, such as `{1}{W/U}`. Empty for a face without a cost."""
    type_line: str = ""
    text: str | None = None
    """Oracle text, one ability a line. It may refer to the card by name or as `this land`."""

    @property
    def types(self) -> frozenset[str]:
        """The supertypes and card types, in lower case."""
        return frozenset(self.type_line.partition("—")[0].lower().replace("tribal", "kindred").split())

    @property
    def subtypes(self) -> frozenset[str]:
        """The words after the dash, in lower case."""
        return frozenset(self.type_line.partition("—")[2].lower().split())


@dataclass(frozen=True, slots=True)
class MagicDetails:
    layout: str
    """Scryfall's value: `normal`, `split`, `adventure`, `modal_dfc`, `transform` and others."""
    faces: tuple[MagicFace, ...]
    """At least one, the front first."""
    mana_value: int | None = None
    colors: frozenset[str] | None = None
    """Letters of WUBRG, for the card in the library: both halves of a split card, otherwise the front."""
    color_identity: frozenset[str] | None = None
    power: str | None = None
    """The front face's, as printed: `2`, `*`, `1+*`."""

    @property
    def is_supplementary(self) -> bool:
        """Whether the card is never in a library: a plane, scheme, Attraction, sticker sheet or similar."""
        return not _SUPPLEMENTARY_TYPES.isdisjoint(self.faces[0].types | self.faces[0].subtypes)


@dataclass(frozen=True, slots=True)
class YugiohDetails:
    kind: str
    """`monster`, `spell` or `trap`."""
    flags: frozenset[str] | None = None
    """Lower case: `normal`, `effect`, `tuner`, `xyz`, `quick-play`, `field`, `counter` and others."""
    level: int | None = None
    """The Level. Xyz and Link Monsters have none."""
    rank: int | None = None
    """An Xyz Monster's Rank or a Link Monster's Link Rating."""
    attribute: str | None = None
    """Lower case: `dark`."""
    race: str | None = None
    """The monster's Type, in lower case: `winged beast`."""
    attack: int | None = None
    """None for `?` too, as is `defense`."""
    defense: int | None = None
    archetypes: frozenset[str] | None = None
    """As the source spells them. YGOPRODeck gives at most one, and includes support cards."""
    text: str | None = None
    """For a Pendulum Monster, the monster text only."""
    limit_tcg: int | None = None
    """Copies allowed, from 0 to 3."""
    limit_ocg: int | None = None


class Stage(StrEnum):
    BASIC = "basic"
    STAGE_1 = "stage 1"
    STAGE_2 = "stage 2"
    VMAX = "vmax"
    VSTAR = "vstar"
    V_UNION = "v-union"
    MEGA = "mega"
    """An `M` Pokémon-EX. A Mega Evolution Pokémon ex has an ordinary stage and the subtype `mega`."""
    BREAK = "break"
    LEVEL_UP = "level-up"
    LEGEND = "legend"
    RESTORED = "restored"


@dataclass(frozen=True, slots=True)
class Ability:
    name: str
    text: str


@dataclass(frozen=True, slots=True)
class PokemonDetails:
    """One print's details or, for a name that fits several prints, the fields on which all agree."""

    stage: Stage | None = None
    subtypes: frozenset[str] | None = None
    """Any of `ex`, `EX`, `GX`, `V` (VMAX, VSTAR and V-UNION too), `mega`, `radiant`, `prism star`,
    `tag team`, `ace spec`, `basic energy` and `special energy`. Case separates `ex` from `EX`."""
    tera: bool | None = None
    rule_box: bool | None = None
    hp: int | None = None
    hp_range: tuple[int, int] | None = None
    """The minimum and maximum HP of the prints, which can decide `70 HP or less` when `hp` is None."""
    types: frozenset[str] | None = None
    """Lower case: `fire`. A basic Energy has the type that it provides."""
    evolves_from: str | None = None
    """The previous stage's name, spelt as `CardMetadata.name` is."""
    basic_name: str | None = None
    """For a Stage 2, the Basic that Rare Candy evolves into it."""
    text: str | None = None
    """The effect of a Trainer or Special Energy: that of the newest print, since errata apply."""
    abilities: tuple[Ability, ...] | None = None


Details = MagicDetails | YugiohDetails | PokemonDetails


def merge_details(candidates: Iterable[Details | None]) -> Details | None:
    """Return the details that hold for all `candidates`. A field on which they differ becomes None."""
    distinct = list(dict.fromkeys(candidates))
    first = distinct[0] if distinct else None
    if len(distinct) < 2:
        return first
    if not isinstance(first, PokemonDetails | YugiohDetails) or len(set(map(type, distinct))) > 1:
        return None
    agreed = {
        field.name: getattr(first, field.name)
        for field in fields(first)
        if len({getattr(details, field.name) for details in distinct}) == 1
    }
    if isinstance(first, YugiohDetails):
        return YugiohDetails(**agreed) if "kind" in agreed else None
    ranges = [details.hp_range for details in distinct if isinstance(details, PokemonDetails)]
    bounds = [bound for details in ranges for bound in details or ()]
    return replace(PokemonDetails(**agreed), hp_range=(min(bounds), max(bounds)) if all(ranges) else None)
