"""The attribute words of Yu-Gi-Oh!."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache

from bot.cards.details import YugiohDetails
from bot.cards.spelling import build_name_key
from bot.decks.deck import Card
from bot.query.attributes.model import (
    Attribute,
    CardContext,
    Interval,
    Predicate,
    Quantity,
    Vocabulary,
    build_predicate,
    build_tag_predicate,
    has_member,
    index_attributes,
)
from bot.query.words import split_words

HAND_TRAP_KEYS = frozenset(
    map(
        build_name_key,
        (
            "Artifact Lancea",
            "Ash Blossom & Joyous Spring",
            "Bystial Baldrake",
            "Bystial Druiswurm",
            "Bystial Magnamhut",
            "Bystial Saronir",
            "Chaos Hunter",
            'Contact "C"',
            "D.D. Crow",
            "Dimension Shifter",
            "Dominus Impulse",
            "Dominus Purge",
            "Dominus Spark",
            "Droll & Lock Bird",
            "Effect Veiler",
            "Fantastical Dragon Phantazmay",
            'Flying "C"',
            "Ghost Belle & Haunted Mansion",
            "Ghost Mourner & Moonlit Chill",
            "Ghost Ogre & Snow Rabbit",
            "Ghost Reaper & Winter Cherries",
            "Ghost Sister & Spooky Dogwood",
            "Gnomaterial",
            "Herald of Orange Light",
            "Infinite Impermanence",
            'Maxx "C"',
            "Mulcharmy Fuwalos",
            "Mulcharmy Meowls",
            "Mulcharmy Purulia",
            "Nibiru, the Primal Being",
            "PSY-Framegear Delta",
            "PSY-Framegear Gamma",
            'Retaliating "C"',
            "Skull Meister",
            "Songs of the Dominators",
            "Token Collector",
        ),
    )
)

_ATTRIBUTES = ("dark", "light", "earth", "water", "fire", "wind", "divine")
_RACES = (
    "aqua", "beast", "beast-warrior", "cyberse", "dinosaur|dino", "divine-beast", "dragon", "fairy", "fiend",
    "fish", "illusion", "insect", "machine", "plant", "psychic", "pyro", "reptile", "rock", "sea serpent",
    "spellcaster|caster", "thunder", "warrior", "winged beast", "wyrm", "zombie",
)  # fmt: skip
# Each flag's spellings, and the built-in tag of the cards that can have it.
_FLAGS = {
    "tuner": "monster",
    "pendulum|pend|scale": "monster",
    "flip": "monster",
    "gemini": "monster",
    "spirit": "monster",
    "toon": "monster",
    "union": "monster",
    "ritual": "",
    "continuous": "",
    "quick-play|quick spell|qp": "spell",
    "field": "spell",
    "equip": "spell",
    "counter": "trap",
}
_HAND_EFFECT = re.compile(
    r"([^.]*)\(Quick Effect\): You can (?:discard this card|(?:send|banish) this card from your hand)([^.]*)"
)
_DISRUPTION = re.compile(r"negate|opponent (?:activates|Special Summons|Normal)|opponent's (?:GY|Main Phase)")
_BATTLE = re.compile(r"attack|battle|damage|you control", re.IGNORECASE)


def has_hand_trap_text(name: str, text: str) -> bool:
    """Return whether `text` disrupts the opponent from the hand, needing no other card and no battle."""
    if '"' in text.replace(f'"{name}"', ""):
        return False
    if "activate this card from your hand" in text:
        return "negate" in text and "Battle Phase" not in text
    effects = (match[0] for match in _HAND_EFFECT.finditer(text))
    return any(_DISRUPTION.search(effect) and not _BATTLE.search(effect) for effect in effects)


def _is_hand_trap(card: Card, context: CardContext) -> bool | None:
    if build_name_key(card.name) in HAND_TRAP_KEYS:
        return True
    if isinstance(card.details, YugiohDetails):
        return has_hand_trap_text(card.name, card.details.text or "")
    return False if context.has_tag(card, "spell") else None


def _build_flag_predicate(flag: str, tag: str) -> Predicate:
    return build_predicate(YugiohDetails, lambda details: has_member(details.flags, flag), tag)


def _build_field_predicate(field: str, value: str) -> Predicate:
    def test_details(details: YugiohDetails) -> bool | None:
        actual: str | None = getattr(details, field)
        return None if actual is None else actual == value

    return build_predicate(YugiohDetails, test_details, "monster")


def _is_non_tuner(details: YugiohDetails) -> bool | None:
    return None if details.flags is None else "tuner" not in details.flags


def _bind_quantity(label: str, field: str) -> Callable[[Interval], Attribute]:
    def build_attribute(interval: Interval) -> Attribute:
        def test_details(details: YugiohDetails) -> bool | None:
            if (value := getattr(details, field)) is not None:
                return interval.includes(value)
            # A source with rules text has every number, so the card has `?` or no such number.
            return None if details.text is None else False

        return Attribute(f"{label} {interval}", build_predicate(YugiohDetails, test_details, "monster"))

    return build_attribute


def _build_archetype_predicate(archetype: str) -> Predicate:
    """Return membership by the game's rule, the name. The sources also list cards that only support it."""
    words = f" {' '.join(split_words(archetype))}"

    def evaluate_card(card: Card, _context: CardContext) -> bool:
        text = card.details.text if isinstance(card.details, YugiohDetails) else None
        clauses = re.findall(r"always treated as[^)]*", text or "")
        names = (card.name, *(name for clause in clauses for name in re.findall(r'"(.+?)"', clause)))
        return any(words in f" {' '.join(split_words(name))}" for name in names)

    return evaluate_card


@lru_cache(maxsize=1024)
def _index_archetypes(archetypes: frozenset[str]) -> Mapping[str, Attribute]:
    # A label must not contain an operator, so `-Eyes Dragon` and `Light and Darkness` are left out.
    names = (name for name in archetypes if re.fullmatch(r"\w[\w .'-]*", name) and " and " not in name)
    return index_attributes((name, _build_archetype_predicate(name)) for name in sorted(names))


def _find_archetypes(card: Card) -> Mapping[str, Attribute]:
    details = card.details
    return _index_archetypes(details.archetypes or frozenset()) if isinstance(details, YugiohDetails) else {}


VOCABULARY = Vocabulary(
    index_attributes(
        (
            *(
                (f"{name.upper()}|{name} attribute", _build_field_predicate("attribute", name))
                for name in _ATTRIBUTES
            ),
            *((race, _build_field_predicate("race", race.partition("|")[0])) for race in _RACES),
            *((flag, _build_flag_predicate(flag.partition("|")[0], tag)) for flag, tag in _FLAGS.items()),
            ("normal monster|normal|vanilla", _build_flag_predicate("normal", "monster")),
            ("effect monster", _build_flag_predicate("effect", "monster")),
            ("normal spell", _build_flag_predicate("normal", "spell")),
            ("normal trap", _build_flag_predicate("normal", "trap")),
            ("non-tuner", build_predicate(YugiohDetails, _is_non_tuner, "monster")),
            ("backrow", build_tag_predicate("spell", "trap")),
            ("handtrap|ht|htrap", _is_hand_trap),
        )
    ),
    (
        Quantity(r"levels?|lvl?s?(?: \.)?", r"stars?", _bind_quantity("level", "level")),
        Quantity("atk|attack", "atk|attack", _bind_quantity("ATK", "attack")),
        Quantity("def|defen[cs]e", "def|defen[cs]e", _bind_quantity("DEF", "defense")),
    ),
    _find_archetypes,
    examples=[f"level {level}" for level in range(1, 13)],
)
