"""The attribute words of Pokémon and Pocket."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from bot.cards.details import PokemonDetails, Stage, merge_details
from bot.decks.deck import Card
from bot.decks.decklist import sum_copies
from bot.query.attributes.model import (
    Attribute,
    Interval,
    Predicate,
    Quantity,
    Vocabulary,
    build_predicate,
    build_tag_predicate,
    has_member,
    index_attributes,
)

_TYPES = ("grass", "fire", "water", "lightning|electric", "psychic", "fighting", "darkness|dark",
          "metal|steel", "fairy", "dragon", "colorless|colourless")  # fmt: skip
_STAGES = {
    "stage 1|s1|stage one": (Stage.STAGE_1,),
    "stage 2|s2|stage two": (Stage.STAGE_2,),
    "VMAX": (Stage.VMAX,),
    "VSTAR": (Stage.VSTAR,),
    "evolution|evo|evolved": (Stage.STAGE_1, Stage.STAGE_2, Stage.VMAX, Stage.VSTAR, Stage.MEGA, Stage.BREAK),
}
# Each attribute's spellings, the built-in tag of the cards that can have it, and its subtypes.
_SUBTYPES = (
    ("ex", "pokemon", "ex", "EX"),
    ("GX", "pokemon", "GX"),
    ("V", "pokemon", "V"),
    ("mega", "pokemon", "mega"),
    ("radiant", "pokemon", "radiant"),
    ("tag team", "pokemon", "tag team"),
    ("prism star", "", "prism star"),
    ("ace spec", "", "ace spec"),
    ("basic energy", "energy", "basic energy"),
    ("special energy", "energy", "special energy"),
)
# The fields in which prints of one name can differ, and the words of the attributes that read each.
_PRINT_FIELDS = {
    "hp_range": r"\d ?hp\b|\bhp",
    "types": rf"\b(?:non)?(?:{'|'.join(_TYPES)})",
    "tera": r"\b(?:non)?tera",
    "abilities": r"abilit",
}


def _build_stage_predicate(stages: tuple[Stage, ...]) -> Predicate:
    return build_predicate(
        PokemonDetails, lambda details: None if details.stage is None else details.stage in stages, "pokemon"
    )


def _build_subtype_predicate(tag: str, *subtypes: str) -> Predicate:
    return build_predicate(PokemonDetails, lambda details: has_member(details.subtypes, *subtypes), tag)


def _build_type_predicate(type_name: str, tag: str) -> Predicate:
    def test_details(details: PokemonDetails) -> bool | None:
        return not has_member(details.subtypes, "special energy") and has_member(details.types, type_name)

    return build_predicate(PokemonDetails, test_details, tag)


def _build_hp_attribute(interval: Interval) -> Attribute:
    def test_details(details: PokemonDetails) -> bool | None:
        if (bounds := (details.hp, details.hp) if details.hp else details.hp_range) is None:
            return None
        if all(map(interval.includes, bounds)):
            return True
        is_disjoint = bounds[1] < interval.minimum or (
            interval.maximum is not None and bounds[0] > interval.maximum
        )
        return False if is_disjoint else None

    return Attribute(f"HP {interval}", build_predicate(PokemonDetails, test_details, "pokemon"))


def _is_single_prize(details: PokemonDetails) -> bool | None:
    return None if details.subtypes is None else details.subtypes.isdisjoint(("ex", "EX", "GX", "V"))


def _has_no_rule_box(details: PokemonDetails) -> bool | None:
    return None if details.rule_box is None else not details.rule_box


def _has_ability(details: PokemonDetails) -> bool | None:
    return None if details.abilities is None else bool(details.abilities)


_ATTRIBUTES = index_attributes(
    (
        *((spellings, _build_stage_predicate(stages)) for spellings, stages in _STAGES.items()),
        *((spellings, _build_subtype_predicate(*arguments)) for spellings, *arguments in _SUBTYPES),
        *(
            (
                "|".join(f"{name}{suffix}" for name in names.split("|") for suffix in suffixes),
                _build_type_predicate(names.partition("|")[0], tag),
            )
            for names in _TYPES
            for tag, suffixes in (("pokemon", (" pokemon", "")), ("energy", (" energy", " type energy")))
        ),
        ("tera", build_predicate(PokemonDetails, lambda details: details.tera, "pokemon")),
        ("rule box", build_predicate(PokemonDetails, lambda details: details.rule_box, "pokemon")),
        ("non-rule box", build_predicate(PokemonDetails, _has_no_rule_box, "pokemon")),
        ("single-prizer|single prize", build_predicate(PokemonDetails, _is_single_prize, "pokemon")),
        ("ability", build_predicate(PokemonDetails, _has_ability, "pokemon")),
        ("pokemon|mon|pkmn", build_tag_predicate("pokemon")),
        ("tool|pokemon tool", build_tag_predicate("tool")),
    )
)


def _resolve_basic(attributes: list[Attribute]) -> list[Attribute]:
    """Return `attributes` with `basic` as basic Energy if another is an Energy, as in `basic fire energy`."""
    if not any(attribute.label.endswith("energy") for attribute in attributes):
        return attributes
    return [_ATTRIBUTES["basicenergy"] if each.label == "basic" else each for each in attributes]


def split_prints(cards: Sequence[Card], text: str) -> tuple[Card, ...]:
    """Return `cards` with one Card for each group of prints that an attribute in `text` can distinguish."""
    fields = [field for field, pattern in _PRINT_FIELDS.items() if re.search(pattern, text, re.IGNORECASE)]
    result: list[Card] = []
    for card in cards:
        groups = defaultdict(list)
        # After a swap the entries no longer say which prints the copies are.
        if fields and card.copies == sum_copies(card.entries):
            for entry, details in zip(card.entries, card.entry_details, strict=False):
                groups[tuple(getattr(details, field, None) for field in fields)].append((entry, details))
        if len(groups) < 2:
            result.append(card)
            continue
        for group in groups.values():
            entries, entry_details = zip(*group, strict=True)
            result.append(
                replace(
                    card,
                    copies=sum_copies(entries),
                    entries=entries,
                    details=merge_details(entry_details),
                    entry_details=entry_details,
                )
            )
    return tuple(result)


VOCABULARY = Vocabulary(
    _ATTRIBUTES,
    (Quantity("hp", "hp", _build_hp_attribute),),
    resolve_attributes=_resolve_basic,
    examples=("HP 70 or less",),
)
