"""Lookup of the card that an entry's text refers to in a given game."""

import re
from collections.abc import Iterable

from bot.cards.catalog import CardCatalog
from bot.cards.metadata import MAGIC, POKEMON, YUGIOH, CardMetadata
from bot.cards.pokemon import is_basic_energy, normalize_print_name
from bot.normalization import normalize_name
from bot.text_format import format_count

PASSCODE = re.compile(r"[0-9]{3,10}")

_MAGIC_PRINT = re.compile(
    r"""
    ^\[[^\]]{0,20}\]\s*                          # [M14] Mutavault, [C18:102] Sigiled Starfish
    | \+?\|[\w-]{2,8}(?:\|.*)?$                  # Ash Barrens|C16|1
    | (?:\s<[^>]*>)? (?: \s?(?:\(\w{1,7}\)|\[\w{2,7}(?:[:\#]\S{1,8})?\]) (?:\s\#?[\w-]*\d\S*)? )+$
                                                 # Forest (XLN) 277, Opt <promo> [DOM] (F)
    """,
    re.VERBOSE,
)
_POKEMON_PRINT = re.compile(
    r"""
    (?:^|\s)\(?
    (?P<set> (?!(?-i:ex|GX)\s)[a-z][a-z0-9]{1,2}(?:-[a-z]{1,3})? | (?:p|promo)-[a-z]
        | [a-z]{2,4}(?:alt|bsp|\d[a-z0-9.]{0,2}) | \d\d[a-z] | swshp | hgss | (?<=energy\s)energy )
    \)?[\s-]\#?(?P<number>[a-z]{0,4}\d{1,3}[a-z]?)(?:/\w{1,5})?\)?(?:\sPH)?$
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Suffixes from tournament sites: a regulation mark or a card kind.
_POKEMON_SUFFIX = re.compile(r"(?i) (?:: [a-z]|- (?:basic|special|ace ?spec))$")
# `OP01-016_p1` and `BT8-097-Errata` are other prints of the same card number.
_PRINT_SUFFIX = re.compile(r"(?i)(-\d{2,3})(?:[_-]p\d+|[ _-]errata| \(errata\))+")
_BASIC_LAND = re.compile(r"(snow-covered )?(plains|island|swamp|mountain|forest|wastes)")


def split_print(card: str) -> tuple[str, str, str]:
    """Return the name, set and number in `Pidgey MEW 16`. Any of them may be missing."""
    card = _POKEMON_SUFFIX.sub("", card)
    if match := _POKEMON_PRINT.search(card):
        return card[: match.start()].rstrip(" -,"), match["set"], match["number"]
    return re.sub(r"(?i)(?<=energy) \d+(?: PH)?$", "", card), "", ""


def strip_print(card: str) -> str:
    """Return a Magic card's name without the set and number around it."""
    return _MAGIC_PRINT.sub("", card) or card


def is_basic_land(name: str) -> bool:
    return _BASIC_LAND.fullmatch(normalize_name(name)) is not None


def identify_card(card: str, game: str | None, catalog: CardCatalog) -> CardMetadata:
    """Return the metadata of `card`. An unknown card has its source text as its name, and no types."""
    if game in YUGIOH:
        metadata = _identify_yugioh_card(card, catalog)
    elif game in MAGIC:
        metadata = _identify_magic_card(card, catalog)
    elif game in POKEMON:
        metadata = _identify_pokemon_card(card, game, catalog)
    else:
        return _build_unknown_card(_PRINT_SUFFIX.sub(r"\1", card))
    # The X is a multiplication sign in `3 X Raigeki`, but part of the name in `2 X Speed`.
    if (
        not metadata.types
        and card.startswith("X ")
        and (without_prefix := identify_card(card[2:], game, catalog)).types
    ):
        return without_prefix
    return metadata


def is_known(card: str, catalog: CardCatalog) -> bool:
    """Return whether `catalog` has `card` in any game."""
    return any(identify_card(card, game, catalog).types for game in ("magic", "yugioh", *POKEMON))


def describe_unnamed_cards(names: Iterable[str], game: str | None) -> str:
    """Return a clause that counts the `names` that are still passcodes, or "" if there are none."""
    count = sum(PASSCODE.fullmatch(name) is not None for name in names) if game in YUGIOH else 0
    subject = "The name of 1 card is" if count == 1 else f"The names of {format_count(count, 'card')} are"
    return f"{subject} not known yet" if count else ""


def _build_unknown_card(name: str) -> CardMetadata:
    return CardMetadata(name, frozenset())


def _identify_yugioh_card(card: str, catalog: CardCatalog) -> CardMetadata:
    if PASSCODE.fullmatch(card):
        return catalog.find_by_passcode(int(card)) or _build_unknown_card(card)
    without_set = re.sub(r"[\s(\[-]+\w{2,5}-[A-Za-z]{0,3}\d{2,3}[)\]]?$", "", card)
    return (
        catalog.find_by_name("yugioh", card)
        or catalog.find_by_name("yugioh", without_set)
        or _build_unknown_card(card)
    )


def _identify_magic_card(card: str, catalog: CardCatalog) -> CardMetadata:
    name = strip_print(card)
    if metadata := catalog.find_by_name("magic", name) or (
        name != card and catalog.find_by_name("magic", card)
    ):
        return metadata
    if is_basic_land(name):
        return CardMetadata(name.title(), frozenset({"land"}), any_number=True)
    return _build_unknown_card(re.sub(r"\s*/+\s*", " // ", name).strip())


def _identify_pokemon_card(card: str, game: str, catalog: CardCatalog) -> CardMetadata:
    name, set_code, number = split_print(card)
    if metadata := catalog.find_pokemon(game, name, set_code, number) or (
        name != card and catalog.find_by_name(game, card)
    ):
        return metadata
    if energy := next(filter(is_basic_energy, (name, f"{name} Energy")), None):
        return catalog.find_by_name(game, energy) or CardMetadata(
            normalize_print_name(energy), frozenset({"energy"}), any_number=True
        )
    return _build_unknown_card(normalize_print_name(name) or card)
