"""Indexing and lookup of Pokémon cards. One name may match cards of different types."""

import re
from collections.abc import Iterable, Sequence

from bot.cards.details import PokemonDetails
from bot.cards.index import CardIndex, IndexEntry
from bot.cards.metadata import CardMetadata, Starts
from bot.cards.spelling import build_name_key, filter_by_punctuation, get_unique_match
from bot.normalization import normalize_name

_SYMBOLS = {
    "G": "Grass",
    "R": "Fire",
    "W": "Water",
    "L": "Lightning",
    "P": "Psychic",
    "F": "Fighting",
    "D": "Darkness",
    "M": "Metal",
    "Y": "Fairy",
    "*": "◇",
}
_BASIC_ENERGY = {
    normalize_name(f"{kind} Energy"): f"{kind} Energy" for kind in _SYMBOLS.values() if kind.isalpha()
}
_BASIC_ENERGY["dark energy"] = "Darkness Energy"

# Limitless's and TCGdex's codes for the promo sets, and Pokémon TCG Live's.
_SET_CODES = {
    "SVP": "PR-SV",
    "SP": "PR-SW",
    "SWSHP": "PR-SW",
    "SMP": "PR-SM",
    "XYP": "PR-XY",
    "BWP": "PR-BLW",
    "HSP": "PR-HS",
    "DPP": "PR-DPP",
    "NP": "PR-NP",
    "PR-ME": "MEP",
    "PA": "P-A",
    "PROMO-A": "P-A",
    "PB": "P-B",
    "PROMO-B": "P-B",
}

# Exceptions to the rule that exactly the Basics can start: name, Ability and known prints. Other cards with
# these names are ordinary. Reprints are detected if the source has Abilities.
_START_EXCEPTIONS = {
    "Cinderace": (Starts.ALWAYS, "Explosiveness", ["MEG 28"]),
    "Luxray": (Starts.ALWAYS, "Explosiveness", ["CRZ 44"]),
    "Talonflame": (Starts.ALWAYS, "Gale Wings", ["STS 96"]),
    "Manectric": (Starts.GOING_SECOND, "Electric Start", ["CES 52", "PR-SM 130"]),
    "Shedinja": (Starts.NEVER, "Shell Survival", ["VIV 66"]),
}
# Trainers of one name share their text, so every print of this one starts.
_STARTING_TRAINER = "Snorlax Doll"
# A name, then any set code and a number. A card suffix is not a set code.
_UNRECOGNIZED_PRINT = re.compile(
    r"(.+?) \(?(?!(?i:ex|gx|vmax|vstar|v-union|break|legend|lv\.x|star|prime)\b)([A-Za-z\d][\w.+-]{1,9})\)?"
    r" #?([A-Za-z]{0,4}\d{1,4}[a-z]?)(?:/\S{1,6})?(?: PH)?"
)


def build_entry(
    game: str,
    name: str,
    types: Iterable[str],
    set_code: str,
    numbers: Iterable[str],
    *,
    basic_energy: bool = False,
    abilities: Iterable[str] = (),
    details: PokemonDetails | None = None,
) -> IndexEntry:
    """Return the index entry for one print of `game`, keyed by `name` and by its `numbers` in `set_code`."""
    name = normalize_print_name(name)
    prints = {_build_print_key(set_code, number) for number in numbers} if set_code else set()
    starts = _get_start_rule(name, prints, abilities) if game == "pokemon" else Starts.IF_BASIC
    keys = [
        build_name_key(name),
        *prints,
        *(print_key.split()[0] + build_name_key(name) for print_key in prints),
    ]
    metadata = CardMetadata(name, frozenset(types), any_number=basic_energy, starts=starts, details=details)
    # Vintage cards rank below modern ones of the same name: Potion is an Item, although its first print was a
    # plain Trainer, and Metal Energy is basic, although its first print was Special.
    is_vintage = metadata.types == {"trainer"} or (is_basic_energy(name) and not basic_energy)
    return IndexEntry(metadata, [(f"{game} {key}", int(is_vintage)) for key in keys])


def _get_start_rule(name: str, prints: set[str], abilities: Iterable[str]) -> Starts:
    if name == _STARTING_TRAINER:
        return Starts.ALWAYS
    if name in _START_EXCEPTIONS:
        starts, ability, known_prints = _START_EXCEPTIONS[name]
        if ability in abilities or not prints.isdisjoint(known_prints):
            return starts
    return Starts.IF_BASIC


def is_non_starting_basic(name: str, abilities: Iterable[str]) -> bool:
    """Return whether this is the Basic that belongs to an evolved species and cannot start."""
    return _get_start_rule(name, set(), abilities) is Starts.NEVER


def is_basic_energy(name: str) -> bool:
    return normalize_name(normalize_print_name(name)) in _BASIC_ENERGY


def normalize_print_name(name: str) -> str:
    """Return the canonical spelling of `name`, which varies between prints and exports."""
    name = re.sub(
        r"[{\[](.)[}\]](?= energy)|\{(\*)\}", _expand_symbol, " ".join(name.split()), flags=re.IGNORECASE
    )
    name = re.sub(r"(?i) prism star$", " ◇", name)
    name = re.sub(r"(?i)^(boss.s orders|professor.s research) [(\[].*", r"\1", name)
    name = re.sub(r"-([EG]X)$", r" \1", name)
    name = re.sub(r" (?=[♀♂])", "", name)
    return _BASIC_ENERGY.get(normalize_name(name).removeprefix("basic "), name)


def _expand_symbol(match: re.Match[str]) -> str:
    return _SYMBOLS.get((match[1] or match[2]).upper(), match[0])


def _build_print_key(set_code: str, number: str) -> str:
    """Return a key that is equal for `CRZ-GG 25` and `CRZ GG25`, and for `SMP SM030` and `PR-SM 30`."""
    code = set_code.upper().replace(":", "-")
    code = _SET_CODES.get(code, code)
    letters, digits = re.split(r"(?=\d)|$", number.upper().partition("/")[0], maxsplit=1)
    if code.startswith("PR-"):
        letters = ""
    elif gallery := re.fullmatch(r"(.{3})-(TG|GG|RC|CC|SV)", code):
        code, letters = gallery.groups()
    return f"{code} {letters}{digits.lstrip('0')}"


def find_print(index: CardIndex, game: str, name: str, set_code: str, number: str) -> CardMetadata | None:
    """Return the matching card. A known `name` takes precedence over `set_code` and `number`."""
    metadata = _find_candidate(index, game, name, set_code, number)
    if metadata is None and not set_code and (match := _UNRECOGNIZED_PRINT.fullmatch(name)):
        metadata = _find_candidate(index, game, *match.groups())
    # A print without types is indexed so that it is not mistaken for another card of its name.
    return metadata if metadata and metadata.types else None


def _find_candidate(
    index: CardIndex, game: str, name: str, set_code: str, number: str
) -> CardMetadata | None:
    normalized_name = normalize_print_name(name)
    print_key = _build_print_key(set_code, number) if set_code.strip() else ""
    number_matches = index.find_cards(f"{game} {print_key}") if print_key and number else []
    # Two sets can share a code, so a number can belong to two cards.
    if exact_match := get_unique_match(
        [
            metadata
            for metadata in number_matches
            if not normalized_name or _is_abbreviation(normalized_name, metadata.name)
        ]
    ):
        return exact_match
    if not normalized_name:
        return None
    set_matches = (
        index.find_cards(f"{game} {print_key.split()[0]}{build_name_key(normalized_name)}")
        if print_key
        else []
    )
    name_matches = set_matches or index.find_cards(f"{game} {build_name_key(normalized_name)}")
    if not name_matches:
        return get_unique_match(number_matches)  # The name is misspelt or in another language.
    candidates = _filter_by_suffix(name, filter_by_punctuation(normalized_name, name_matches))
    if (
        print_key
        and not set_matches
        and name.endswith(" ex")
        and all(card.name.endswith(" EX") for card in candidates)
    ):
        return None  # A Pokémon ex from a set newer than the index need not be a Basic, as every EX is.
    typed_names = {metadata.name for metadata in candidates if metadata.types}
    return get_unique_match(
        [metadata for metadata in candidates if metadata.types or metadata.name not in typed_names]
    )


def _is_abbreviation(name: str, full_name: str) -> bool:
    """Return whether `name` is `full_name` or a subset of its words, as `Charizard` is of `Charizard ex`."""
    return build_name_key(name) == build_name_key(full_name) or set(normalize_name(name).split()) <= set(
        normalize_name(full_name).split()
    )


def _filter_by_suffix(name: str, cards: Sequence[CardMetadata]) -> Sequence[CardMetadata]:
    """Keep the `cards` with the suffix of `name`, if its case is significant: `ex` is not `-EX`."""
    if name.endswith("-EX") and not name.isupper():
        suffix = " EX"
    elif name.endswith(" ex") and not name.islower():
        suffix = " ex"
    else:
        return cards
    return [metadata for metadata in cards if metadata.name.endswith(suffix)] or cards
