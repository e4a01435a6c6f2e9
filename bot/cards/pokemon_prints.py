"""Index entries for Pokémon prints from any source, with the details that depend on other prints."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from bot.cards import pokemon
from bot.cards.details import PokemonDetails, Stage
from bot.cards.index import IndexEntry
from bot.cards.spelling import build_name_key

_SUBTYPE_PATTERNS = {
    "ex": re.compile(r" ex\b"),
    "EX": re.compile(r" EX\b"),
    "GX": re.compile(r" GX\b"),
    "V": re.compile(r" V(MAX|STAR|-UNION)?$"),
    "mega": re.compile(r"^Mega .* ex$"),
    "radiant": re.compile(r"^Radiant "),
    "tag team": re.compile(r" & .* GX$"),
    "prism star": re.compile(r"◇$"),
}
# For sources without rarities. Computer Search and Master Ball are ACE SPEC cards in their newest prints.
_ACE_SPEC_NAMES = (
    "Amulet of Hope, Awakening Drum, Brilliant Blender, Computer Search, Crystal Edge, Crystal Wall, "
    "Dangerous Laser, Deluxe Bomb, Dowsing Machine, Energy Search Pro, Enriching Energy, G Booster, G Scope, "
    "Gold Potion, Grand Tree, Hero's Cape, Hyper Aroma, Legacy Energy, Life Dew, Master Ball, Max Rod, "
    "Maximum Belt, Megaton Blower, Miracle Headset, Neo Upper Energy, Neutralization Zone, Poké Vital A, "
    "Precious Trolley, Prime Catcher, Reboot Pod, Rock Guard, Scoop Up Cyclone, Scramble Switch, Secret Box, "
    "Sparkling Crystal, Survival Brace, Treasure Tracker, Unfair Stamp, Victory Piece"
)
_ACE_SPEC_KEYS = frozenset(map(build_name_key, _ACE_SPEC_NAMES.split(", ")))
# TCGdex does not mark Tera Pokémon. These are all those of each set, from PokemonTCG/pokemon-tcg-data.
_TERA_NUMBERS = {
    "SVI": "32 45 224 225",
    "PAL": "5 86 93 230 238 239",
    "OBF": "42 66 96 125 159 179 210 211 212 215 222 223 228",
    "MEW": "",
    "PAR": "3 38 46 58 98 100 137 217 219 220 226 227 245 260",
    "PAF": "2 6 54 212 214 234",
    "TEF": "60 108 190 194",
    "TWM": "25 29 40 64 106 112 130 190 191 192 194 198 199 200 211 212 213 214 215 221",
    "SFA": "15 81",
}


@dataclass(frozen=True, slots=True)
class Print:
    game: str
    name: str
    types: frozenset[str]
    """The built-in tags. Empty when it is unknown whether the Pokémon is a Basic."""
    set_code: str
    numbers: tuple[str, ...]
    details: PokemonDetails
    """The fields that the source states."""
    release_order: tuple[str | int, ...] = ()
    """A sort key that is greater for a newer print."""
    basic_energy: bool = False


def parse_stage(value: str) -> Stage | None:
    """Return the stage that a source writes as `Stage1`, `Stage 1` or `LEVEL-UP`, or None for other text."""
    value = re.sub(r"stage ?", "stage ", value.lower()).replace("baby", "basic")
    return Stage(value) if value in tuple(Stage) else None


def build_entries(prints: Sequence[Print]) -> Iterator[IndexEntry]:
    """Yield an entry for each print, with its subtypes, its Stage 2's Basic and its newest text."""
    previous_stages = _find_previous_stages(prints)
    newest_texts = {
        _get_text_key(card): card.details.text
        for card in sorted(prints, key=lambda card: card.release_order)
        if card.details.text
    }
    for card in prints:
        details = _derive_details(card, previous_stages)
        if card.types & {"trainer", "energy"}:
            details = replace(details, text=newest_texts.get(_get_text_key(card), details.text))
        yield pokemon.build_entry(
            card.game,
            card.name,
            card.types,
            card.set_code,
            card.numbers,
            basic_energy=card.basic_energy,
            abilities=[ability.name for ability in details.abilities or ()],
            details=details if card.types else None,
        )


def _get_text_key(card: Print) -> tuple[str, str, bool]:
    return card.game, build_name_key(pokemon.normalize_print_name(card.name)), card.basic_energy


def _find_previous_stages(prints: Sequence[Print]) -> dict[str, str]:
    """Return the name that most prints of each Stage 1 or Stage 2 evolve from, by name key."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    # Newest first, so that a tie goes to the newest print.
    for card in sorted(prints, key=lambda card: card.release_order, reverse=True):
        if card.details.evolves_from and card.details.stage in (Stage.STAGE_1, Stage.STAGE_2):
            votes[build_name_key(pokemon.normalize_print_name(card.name))][
                pokemon.normalize_print_name(card.details.evolves_from)
            ] += 1
    return {key: counts.most_common(1)[0][0] for key, counts in votes.items()}


def _is_tera(card: Print, name: str) -> bool | None:
    """Return whether a Pokémon ex is a Tera Pokémon, or None if neither its set nor its name decides."""
    if card.set_code in _TERA_NUMBERS:
        return card.numbers[0].lstrip("0") in _TERA_NUMBERS[card.set_code].split()
    if name == "Terapagos ex" or name.endswith(" Mask Ogerpon ex"):
        return True
    return False if name.startswith("Mega ") else None


def _derive_details(card: Print, previous_stages: Mapping[str, str]) -> PokemonDetails:
    name, stated = pokemon.normalize_print_name(card.name), card.details
    subtypes = set(stated.subtypes or ())
    if "pokemon" not in card.types:
        if card.game == "pokemon" and build_name_key(name) in _ACE_SPEC_KEYS:
            subtypes.add("ace spec")
        if "energy" in card.types:
            subtypes.add("basic energy" if card.basic_energy else "special energy")
        if name.endswith("◇"):
            subtypes.add("prism star")
        return PokemonDetails(
            subtypes=frozenset(subtypes),
            types=frozenset({name.split()[0].lower()}) if card.basic_energy else None,
            text="" if card.basic_energy else stated.text,
        )
    subtypes.update(subtype for subtype, pattern in _SUBTYPE_PATTERNS.items() if pattern.search(name))
    evolves_from = None
    if stated.stage is not Stage.BASIC:
        evolves_from = pokemon.normalize_print_name(stated.evolves_from or "") or None
    if stated.stage in (Stage.STAGE_1, Stage.STAGE_2) and not evolves_from:
        species = re.sub(r" (GX|ex)$", "", name)
        evolves_from = previous_stages.get(build_name_key(name)) or previous_stages.get(
            build_name_key(species)
        )
    return replace(
        stated,
        subtypes=frozenset(subtypes),
        tera=_is_tera(card, name) if "ex" in subtypes and card.game == "pokemon" else False,
        rule_box=bool(subtypes) or stated.stage is Stage.BREAK,
        hp_range=(stated.hp, stated.hp) if stated.hp else None,
        evolves_from=evolves_from,
        basic_name=previous_stages.get(build_name_key(evolves_from or ""))
        if stated.stage is Stage.STAGE_2
        else None,
        text=None,
    )
