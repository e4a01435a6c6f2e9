"""The noun phrases of Pokémon rules text, such as "up to 2 Basic Pokémon with 70 HP or less"."""

import re
from dataclasses import replace

from bot.games.effects.definition import EVERY_CARD, Area, Branch, Move, Step
from bot.games.effects.filters import Bound, CardFilter, Criteria
from bot.games.play.grammar import UnreadableTextError, parse_number

_TYPES = {
    "G": "grass", "R": "fire", "W": "water", "L": "lightning", "P": "psychic", "F": "fighting",
    "D": "darkness", "M": "metal", "Y": "fairy", "N": "dragon", "C": "colorless",
}  # fmt: skip
# Longer phrases come first. Case matters only between `ex` and `EX`.
_TRAITS_BY_PHRASE = {
    "Pokémon Tool": ("tool",),
    "Mega Evolution": ("mega",),
    "Pokémon-EX": ("pokemon", "EX"),
    "Pokémon-GX": ("pokemon", "GX"),
    "Pokémon ex": ("pokemon", "ex"),
    "Pokémon VMAX": ("vmax",),
    "Pokémon V": ("pokemon", "V"),
    "Pokémon": ("pokemon",),
    "Special Energy": ("special energy",),
    "that doesn't have a Rule Box": ("no rule box",),
    "that don't have a Rule Box": ("no rule box",),
    "basic": ("basic",),
    "cards": (),
    "card": (),
    **{
        word: (word.lower(),)
        for word in ("Basic", "Stage 1", "Stage 2", "Evolution", "Energy", "Item", "Supporter", "Stadium",
                     "Trainer", "Tera", "Future")
    },
    **{phrase: (name,) for letter, name in _TYPES.items() for phrase in (f"{{{letter}}}", name.title())},
}  # fmt: skip
_QUANTITY = r"(?:an?|all|\d+|up to \d+|any number of)"
# Labels that the card data lacks, which would otherwise be read as names.
_UNKNOWN_LABELS = re.compile(r"Ancient|Strike|Team|Ultra Beast|TAG|Baby|Technical|Prism|Restored|LEGEND")


def parse_moves(text: str, source: Area, destination: Area) -> tuple[Step, ...]:
    """Return the steps that move the cards described by `text`, a list of quantities and selectors."""
    if match := re.fullmatch(rf"({_QUANTITY}) in any combination of (.+)", text):
        selector = re.sub(r",? and |, ", " or ", match[2])
        return (_build_move(match[1], selector, source, destination),)
    if len(parts := re.split(rf"(?:,? and|,) (?={_QUANTITY} )", text)) > 1:
        return tuple(step for part in parts for step in parse_moves(part, source, destination))
    moves = []
    for part in re.split(rf",? or (?={_QUANTITY} )", text):
        if not (match := re.fullmatch(rf"({_QUANTITY}) (.+)", part)):
            raise UnreadableTextError(part)
        moves.append(_build_move(match[1], match[2], source, destination))
    if len(moves) == 1 or all(move.count == 1 for move in moves):
        return (replace(moves[0], card_filter=tuple(c for move in moves for c in move.card_filter)),)
    return (Branch(tuple((move,) for move in moves)),)


def parse_selector(text: str) -> CardFilter:
    return tuple(map(_parse_criteria, re.split(r",? or (?!less|more)|, (?:and )?", text)))


def _build_move(quantity: str, selector: str, source: Area, destination: Area) -> Move:
    selector, distinct_count = re.subn(r"(?<=Energy cards) of different types$", "", selector)
    count = EVERY_CARD if quantity in ("all", "any number of") else parse_number(quantity.split()[-1])
    return Move(
        source, destination, count, parse_selector(selector), quantity != "all", distinct=bool(distinct_count)
    )


def _parse_criteria(text: str) -> Criteria:
    criteria, rest = Criteria(), text
    if match := re.search(r" with (\d+) HP or less", rest):
        criteria = replace(criteria, bounds=(Bound("hp", maximum=int(match[1])),))
        rest = rest.replace(match[0], "")
    if match := re.search(r' that ha(?:s|ve) ["“]([^"”]+)["”] in (?:its|your) name', rest):
        criteria, rest = replace(criteria, name_part=match[1]), rest.replace(match[0], "")
    elif match := re.search(r"((?:Team )?[A-Z]\w*'s) (?=Pokémon)", rest):
        criteria, rest = replace(criteria, name_part=f"{match[1]} "), rest.replace(match[0], "")
    if match := re.search(r" except for Pokémon-(EX|GX)$", rest):
        criteria, rest = replace(criteria, excluded_traits=frozenset({match[1]})), rest.replace(match[0], "")
    traits: set[str] = set()
    while rest:
        phrase = next((phrase for phrase in _TRAITS_BY_PHRASE if f"{rest} ".startswith(f"{phrase} ")), None)
        if phrase is None:
            is_name = re.fullmatch(r"[A-Z][\w:'-]*(?: [A-Z][\w'-]*| ex)*", text) and "Pokémon" not in text
            if is_name and rest == text and not _UNKNOWN_LABELS.search(text):
                return Criteria(name=text)
            raise UnreadableTextError(text)
        traits.update(_TRAITS_BY_PHRASE[phrase])
        rest = rest[len(phrase) + 1 :]
    if {"basic", "energy"} <= traits:
        traits = traits - {"basic"} | {"basic energy"}
    nouns = {"pokemon", "energy", "special energy", "item", "tool", "supporter", "stadium", "trainer", "vmax"}
    if traits and not traits & nouns and "card" not in text:
        # An adjective alone, as in "{G} or {R} Pokémon", shares its noun with another alternative.
        raise UnreadableTextError(text)
    return replace(criteria, traits=frozenset(traits))
