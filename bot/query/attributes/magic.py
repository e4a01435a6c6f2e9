"""The attribute words of Magic."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache

from bot.cards.details import MagicDetails, MagicFace
from bot.decks.deck import Card
from bot.games.mana.cost import ANY_COLOR, COLOR_BITS
from bot.games.mana.deck import build_context, get_source_mask, read_land
from bot.games.mana.land import BASIC_TYPES, Entry, Land
from bot.games.rules import GAMES
from bot.query.attributes.model import (
    Attribute,
    CardContext,
    Interval,
    Predicate,
    Quantity,
    Vocabulary,
    build_negation,
    build_predicate,
    build_tag_predicate,
    has_member,
    index_attributes,
)
from bot.query.words import BOUND_PLUS

_COLORS = {"white": "W", "blue": "U", "black": "B", "red": "R", "green": "G", "colorless": "C"}
# Subtypes that are recognized even if no card of the deck has them. The deck's own are added to these.
_COMMON_SUBTYPES = (
    "ally", "angel", "aura", "beast", "cat", "cleric", "demon", "dinosaur", "dragon", "druid", "eldrazi",
    "elemental", "elf", "equipment", "faerie", "goblin", "human", "knight", "lesson", "merfolk", "ninja",
    "pirate", "rogue", "saga", "sliver", "soldier", "spirit", "vampire", "vehicle", "warrior", "wizard",
    "zombie",
)  # fmt: skip
# A changeling has every subtype but these.
_NONCREATURE_SUBTYPES = (
    *BASIC_TYPES, "adventure", "arcane", "aura", "background", "book", "cartouche", "case", "cave", "class",
    "clue", "curse", "desert", "equipment", "food", "fortification", "gate", "lair", "lesson", "locus",
    "mine", "omen", "planet", "room", "rune", "saga", "shrine", "siege", "spacecraft", "sphere", "tower",
    "town", "trap", "treasure", "vehicle",
)  # fmt: skip
_SUBTYPE_SPELLINGS = {"faerie": "fairy", "dinosaur": "dino", "mouse": "mice", "fungus": "fungi", "ox": "oxen"}
_LAND_TEXTS = {
    "shockland": r"you may pay 2 life\. If you don't",
    "fastland": r"unless you control two or fewer other lands",
    "slowland": r"unless you control two or more other lands",
    "checkland": r"unless you control an? (?:Plains|Island|Swamp|Mountain|Forest) or",
    "painland": r"Add \{\w\} or \{\w\}\. .* deals 1 damage to you",
    "surveil land": r"enters(?: the battlefield)?, surveil",
    "bounce land|karoo": r"return a land you control to its owner's hand",
    "manland|creature land": r"becomes? an? [^.]*creature",
}
_REMINDER_OR_GRANTED = re.compile(r'\([^)]*\)|"[^"]*"')
_MANA_ABILITY = re.compile(
    r"^(?![^:\n]*Sacrifice)[^:\n]*\{T\}[^:\n]*: (?:[^\n]*\b[Aa]dd\b|Untap target (?:land|Forest))",
    re.MULTILINE,
)
# `2 mana` needs a noun after it, since alone it is an amount to pay. `2 mana rocks` is a count of rocks.
_NOT_A_NOUN = r"(?:by|on|in|at|and|or|given|to|for|turn|t[0-9]+|otp|otd|going|value|sources?|available|with)"
_MANA_SUFFIX = (
    r"drops?|cmc|mv|mana value|(?:mana )?cost"
    rf"|(?:(?<=more )|(?<=less )|(?<=plus )|(?<=[+{BOUND_PLUS}] ))mana(?= $| (?:\)|and|or|in) )"
    rf"|(?<=- )mana(?= \w)|mana(?= or (?:less|fewer|more) [a-z]| (?!{_NOT_A_NOUN} |(?:rock|dork)s )[a-z])"
    r"(?!(?<=\b1 mana) (?:rock|dork))(?!(?<=\bone mana) (?:rock|dork))"
)


def _get_library_faces(details: MagicDetails) -> tuple[MagicFace, ...]:
    """Return the faces whose types the card has in the library and the hand."""
    return details.faces if details.layout == "split" else details.faces[:1]


def _build_type_predicate(test: Callable[[MagicFace], bool], tag: str = "") -> Predicate:
    return build_predicate(MagicDetails, lambda details: any(map(test, _get_library_faces(details))), tag)


def _build_subtype_predicate(subtype: str) -> Predicate:
    is_creature_type = subtype not in _NONCREATURE_SUBTYPES

    def test_face(face: MagicFace) -> bool:
        return subtype in face.subtypes or (is_creature_type and (face.text or "").startswith("Changeling"))

    return _build_type_predicate(test_face, "land" if subtype in BASIC_TYPES else "")


def _build_text_predicate(tag: str, test: Callable[[MagicFace, str], bool]) -> Predicate:
    """Return a predicate that applies `test` to a card's face of type `tag` and that face's own text."""

    def test_details(details: MagicDetails) -> bool | None:
        faces = details.faces if tag == "land" and details.layout == "modal_dfc" else details.faces[:1]
        face = next((face for face in faces if tag in face.types), None)
        if face is None:
            return False
        return None if face.text is None else test(face, _REMINDER_OR_GRANTED.sub("", face.text))

    return build_predicate(MagicDetails, test_details, tag)


def _build_land_text_predicate(pattern: str) -> Predicate:
    return _build_text_predicate("land", lambda _face, text: re.search(pattern, text) is not None)


def _is_mana_rock(face: MagicFace, text: str) -> bool:
    return face.types.isdisjoint(("land", "creature")) and _MANA_ABILITY.search(text) is not None


def _is_mana_dork(face: MagicFace, text: str) -> bool:
    return "land" not in face.types and _MANA_ABILITY.search(text) is not None


def _build_land_predicate(test: Callable[[Land, CardContext], bool]) -> Predicate:
    def evaluate_card(card: Card, context: CardContext) -> bool | None:
        if (is_land := context.has_tag(card, "land")) is False:
            return False
        details = card.details
        has_text = isinstance(details, MagicDetails) and details.faces[0].text is not None
        if not is_land or not (has_text or card.name.lower() in BASIC_TYPES):
            return None
        land = read_land(card)
        return land is not None and test(land, context)

    return evaluate_card


def _compute_source_mask(land: Land, context: CardContext) -> int:
    cards = (card for card in context.cards if card.copies and "land" in card.tags)
    lands = [other for card in cards if (other := read_land(card))]
    mana_context = build_context(
        GAMES[context.game or "magic"], context.cards, context.commanders, second=False
    )
    return get_source_mask(land, lands, mana_context)


def _build_source_predicate(letter: str) -> Predicate:
    return _build_land_predicate(
        lambda land, context: bool(_compute_source_mask(land, context) & COLOR_BITS[letter])
    )


def _build_color_predicate(letter: str) -> Predicate:
    def test_details(details: MagicDetails) -> bool | None:
        if letter != "C" or details.colors is None:
            return has_member(details.colors, letter)
        return not details.colors and "land" not in details.faces[0].types

    return build_predicate(MagicDetails, test_details)


def _is_fetch(land: Land, _context: CardContext) -> bool:
    return land.faces[0].search is not None


def _is_dual(land: Land, context: CardContext) -> bool:
    return not _is_fetch(land, context) and (_compute_source_mask(land, context) & ANY_COLOR).bit_count() > 1


def _is_tapland(land: Land, _context: CardContext) -> bool:
    return all(Entry.NEVER in (face.entry, face.search and face.search.entry) for face in land.faces)


def _build_mana_value_attribute(interval: Interval) -> Attribute:
    def test_details(details: MagicDetails) -> bool | None:
        if "land" in details.faces[0].types:
            return False
        return None if details.mana_value is None else interval.includes(details.mana_value)

    test_card = build_predicate(MagicDetails, test_details)

    def evaluate_card(card: Card, context: CardContext) -> bool | None:
        return False if card.details is None and "land" in card.tags else test_card(card, context)

    is_exact = interval.minimum == interval.maximum
    return Attribute(f"{interval}-drop" if is_exact else f"mana value {interval}", evaluate_card)


def _build_power_attribute(interval: Interval) -> Attribute:
    def test_details(details: MagicDetails) -> bool | None:
        power = details.power
        return None if power is None else power.isdecimal() and interval.includes(int(power))

    return Attribute(f"power {interval}", build_predicate(MagicDetails, test_details, "creature"))


def _build_color_count_predicate(interval: Interval) -> Predicate:
    return build_predicate(
        MagicDetails,
        lambda details: None if details.colors is None else interval.includes(len(details.colors)),
    )


def _index_subtypes(subtypes: frozenset[str]) -> dict[str, Attribute]:
    return index_attributes(
        (f"{subtype}|{_SUBTYPE_SPELLINGS.get(subtype, subtype)}", _build_subtype_predicate(subtype))
        for subtype in subtypes
    )


@lru_cache(maxsize=2048)
def _index_type_line(type_line: str) -> Mapping[str, Attribute]:
    face = MagicFace("", type_line=type_line)
    # A planeswalker's subtype is its name, which players use for the card.
    return {} if "planeswalker" in face.types else _index_subtypes(face.subtypes - {"urza's", "time", "lord"})


def _find_subtypes(card: Card) -> Mapping[str, Attribute]:
    return _index_type_line(card.details.faces[0].type_line) if isinstance(card.details, MagicDetails) else {}


_LAND_ATTRIBUTES = index_attributes(
    (
        ("basic", _build_type_predicate(lambda face: "basic" in face.types, "land")),
        ("nonbasic", _build_type_predicate(lambda face: "basic" not in face.types, "land")),
        ("fetch|fetchland", _build_land_predicate(_is_fetch)),
        ("dual|dual land", _build_land_predicate(_is_dual)),
        ("tapland|tapped", _build_land_predicate(_is_tapland)),
        ("untapped", _build_land_predicate(lambda land, context: not _is_tapland(land, context))),
        ("triome", _build_type_predicate(lambda face: len(face.subtypes & BASIC_TYPES.keys()) == 3, "land")),
        *((spellings, _build_land_text_predicate(pattern)) for spellings, pattern in _LAND_TEXTS.items()),
        *(
            (f"{color} source|{color} mana source|{letter} source", _build_source_predicate(letter))
            for color, letter in _COLORS.items()
        ),
    )
)
_ATTRIBUTES = {
    **_index_subtypes(frozenset((*_COMMON_SUBTYPES, *BASIC_TYPES))),
    **_LAND_ATTRIBUTES,
    **index_attributes(
        (
            *((color, _build_color_predicate(letter)) for color, letter in _COLORS.items()),
            *((f"{color} card", _build_color_predicate(letter)) for color, letter in _COLORS.items()),
            (
                "multicolored|multicoloured|multicolor|gold card",
                _build_color_count_predicate(Interval(2, None)),
            ),
            ("monocolored|monocoloured|monocolor", _build_color_count_predicate(Interval(1, 1))),
            ("spell", build_negation(build_tag_predicate("land"))),
            (
                "permanent",
                build_tag_predicate("land", "creature", "artifact", "enchantment", "planeswalker", "battle"),
            ),
            ("planeswalker|walker|pw", build_tag_predicate("planeswalker")),
            ("legendary|legend", _build_type_predicate(lambda face: "legendary" in face.types)),
            ("snow", _build_type_predicate(lambda face: "snow" in face.types)),
            ("mdfc", build_predicate(MagicDetails, lambda details: details.layout == "modal_dfc")),
            ("mana rock|rock", _build_text_predicate("artifact", _is_mana_rock)),
            ("mana dork|dork", _build_text_predicate("creature", _is_mana_dork)),
        )
    ),
}
_ATTRIBUTES["colourless"] = _ATTRIBUTES["colorless"]
_LAND_LABELS = {"land", *BASIC_TYPES, *(attribute.label for attribute in _LAND_ATTRIBUTES.values())}


def _resolve_colors(attributes: list[Attribute]) -> list[Attribute]:
    """Return `attributes` with each color as its sources, if the colors are alone or describe a land."""
    labels = {attribute.label for attribute in attributes}.difference(_COLORS)
    if labels and labels.isdisjoint(_LAND_LABELS):
        return attributes
    return [_ATTRIBUTES[f"{each.label}source"] if each.label in _COLORS else each for each in attributes]


VOCABULARY = Vocabulary(
    _ATTRIBUTES,
    (
        Quantity(r"mv|cmc|mana value|(?:mana )?costs?|costing", _MANA_SUFFIX, _build_mana_value_attribute),
        Quantity("power", "power", _build_power_attribute),
    ),
    _find_subtypes,
    _resolve_colors,
    {color: f"{color} card" for color in _COLORS},
    [f"{value}-drop" for value in range(1, 7)],
)
