"""Which cards an effect may select, as data."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, wraps
from typing import NamedTuple, TypeAlias, TypeVar

from bot.cards.details import Details, MagicDetails, PokemonDetails, Stage, YugiohDetails
from bot.decks.deck import Card
from bot.normalization import normalize_name

UNBOUNDED = 1_000_000
_Result = TypeVar("_Result")


class Bound(NamedTuple):
    attribute: str
    """`hp`, `level`, `atk`, `def`, `mana value` or `power`."""
    minimum: int = 0
    maximum: int = UNBOUNDED


@dataclass(frozen=True, slots=True)
class Criteria:
    """Conditions that must all hold. A condition on an unknown attribute does not hold."""

    traits: frozenset[str] = frozenset()
    """Tags, or words of `get_traits`."""
    name: str = ""
    name_part: str = ""
    mentions: str = ""
    """A name that the card's rules text quotes."""
    excluded_names: tuple[str, ...] = ()
    excluded_traits: frozenset[str] = frozenset()
    bounds: tuple[Bound, ...] = ()
    card_mask: int = -1
    """A mask over `deal.cards`, as in a goal."""


CardFilter: TypeAlias = tuple[Criteria, ...]
"""Alternatives, of which one must hold."""

ANY_CARD: CardFilter = (Criteria(),)

MAGIC_COLORS = {"W": "white", "U": "blue", "B": "black", "R": "red", "G": "green"}
_PERMANENT_TYPES = frozenset({"land", "creature", "artifact", "enchantment", "planeswalker", "battle"})
_LAND_ENTRY_COST = re.compile(r"enters(?: the battlefield)?, (?:return|sacrifice)")
# Card data lacks the Future label. Every Iron Paradox Pokémon has it, except this name's first prints.
_UNLABELLED_PARADOX_NAME = "Iron Treads ex"


def cache_by_card(function: Callable[[Card], _Result]) -> Callable[[Card], _Result]:
    """Cache `function` by all that describes a card but its copies. Card equality ignores `details`."""

    @lru_cache(maxsize=4096)
    def call_cached(name: str, tags: frozenset[str], details: Details | None) -> _Result:
        return function(Card(name, 0, tags, details=details))

    return wraps(function)(lambda card: call_cached(card.name, card.tags, card.details))


def build_filter(*traits: str) -> CardFilter:
    """Return the filter for cards that have all of `traits`."""
    return (Criteria(frozenset(traits)),)


def matches_filter(card: Card, card_filter: CardFilter, card_index: int = 0) -> bool:
    """Return whether `card`, which is `deal.cards[card_index]`, meets an alternative of `card_filter`."""
    traits = get_traits(card)
    return any(
        criteria.card_mask >> card_index & 1 and criteria.traits <= traits and _matches_rest(card, criteria)
        for criteria in card_filter
    )


@cache_by_card
def get_traits(card: Card) -> frozenset[str]:
    """Return the card's tags and the words that rules text selects it by, as they apply in the library."""
    details = card.details
    if isinstance(details, MagicDetails):
        faces = details.faces if details.layout == "split" else details.faces[:1]
        words = {word for face in faces for word in face.types | face.subtypes}
        words |= {MAGIC_COLORS[color] for color in details.colors or ()}
        words |= {"permanent"} if words & _PERMANENT_TYPES else set()
        words |= {"colorless"} if details.colors == frozenset() else set()
        if "land" in words and _LAND_ENTRY_COST.search(faces[0].text or ""):
            words.add("entry cost")
        return (card.tags - {"land"}) | words
    if isinstance(details, YugiohDetails):
        attributes = {word for word in (details.kind, details.attribute, details.race) if word}
        return card.tags | attributes | (details.flags or frozenset())
    if isinstance(details, PokemonDetails):
        conditions = {
            "evolution": bool(details.evolves_from) and details.stage is not Stage.BASIC,
            "tera": details.tera,
            "no rule box": details.rule_box is False,
            "no abilities": details.abilities == (),
            "future": card.name.startswith("Iron ") and card.name != _UNLABELLED_PARADOX_NAME,
            str(details.stage): details.stage is not None,
        }
        derived = {word for word, holds in conditions.items() if holds}
        return card.tags | derived | (details.subtypes or frozenset()) | (details.types or frozenset())
    return card.tags


def _matches_rest(card: Card, criteria: Criteria) -> bool:
    if criteria.name and normalize_name(criteria.name) != normalize_name(card.name):
        return False
    if criteria.name_part and criteria.name_part not in card.name.replace("’", "'"):
        return False
    if criteria.mentions and f'"{criteria.mentions}"' not in (getattr(card.details, "text", None) or ""):
        return False
    if any(normalize_name(name) == normalize_name(card.name) for name in criteria.excluded_names):
        return False
    if criteria.excluded_traits & get_traits(card):
        return False
    for bound in criteria.bounds:
        minimum, maximum = _get_range(card, bound.attribute)
        if minimum is None or maximum is None or minimum < bound.minimum or maximum > bound.maximum:
            return False
    return True


def _get_range(card: Card, attribute: str) -> tuple[int | None, int | None]:
    details = card.details
    value = None
    if isinstance(details, PokemonDetails) and attribute == "hp":
        return details.hp_range or (details.hp, details.hp)
    if isinstance(details, YugiohDetails):
        value = {"level": details.level, "atk": details.attack, "def": details.defense}.get(attribute)
    elif isinstance(details, MagicDetails):
        power = int(details.power) if details.power and details.power.isdecimal() else None
        value = {"mana value": details.mana_value, "power": power}.get(attribute)
    return value, value
