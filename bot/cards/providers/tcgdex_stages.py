"""A Pokémon's stage, checked against its species, since TCGdex omits some stages and has others wrong."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from bot.cards import pokemon
from bot.cards.details import Stage
from bot.cards.pokemon_prints import parse_stage

Card = Mapping[str, Any]

# Card mechanics that fix the stage, whatever the species.
_STAGE_BY_NAME = {
    Stage.MEGA: re.compile(r"^(M|Primal) .* EX$"),
    Stage.LEGEND: re.compile(r" LEGEND$"),
    Stage.V_UNION: re.compile(r" V-UNION$"),
    Stage.LEVEL_UP: re.compile(r" LV\.X$"),
    Stage.BREAK: re.compile(r" BREAK$"),
    Stage.VMAX: re.compile(r" VMAX$"),
    Stage.VSTAR: re.compile(r" VSTAR$"),
    Stage.BASIC: re.compile(r" (EX|V)$| & .* GX$|^(Radiant|Shining) |[☆★◇]| Star$"),
}
_SPECIES_STAGES = (Stage.BASIC, Stage.STAGE_1, Stage.STAGE_2, Stage.RESTORED)
_NOT_SPECIES = re.compile(r"^.*['’]s |^Mega |( [XYZ])? (GX|ex)\b.*| δ$")
_FORM_PREFIX = re.compile(r"^(Alolan|Galarian|Hisuian|Paldean|Dark|Light) ")


class StageResolver:
    """Decides the stage of each of `cards` from its own record and the other prints of its species."""

    def __init__(self, cards: Iterable[Card]) -> None:
        self._stages: dict[str, set[tuple[str, Stage]]] = defaultdict(set)
        for card in cards:
            name, stage = pokemon.normalize_print_name(card["name"]), parse_stage(card.get("stage") or "")
            if card["category"] == "Pokemon" and stage and stage in _SPECIES_STAGES:
                self._stages[name].add((card["set"]["id"], stage))

    def resolve_stage(self, card: Card) -> tuple[bool | None, Stage | None]:
        """Return whether `card` is a Basic, and its stage. Each is None if unknown or in conflict."""
        name, stated = pokemon.normalize_print_name(card["name"]), parse_stage(card.get("stage") or "")
        evolves = bool(card.get("evolveFrom"))
        by_name = next((stage for stage, pattern in _STAGE_BY_NAME.items() if pattern.search(name)), None)
        if by_name and (by_name is not Stage.BASIC or (stated in (None, by_name) and not evolves)):
            return by_name is Stage.BASIC, by_name
        if stated is Stage.LEVEL_UP:
            return False, stated
        species = self._find_species_stage(name, card["set"]["id"], use_last_word=stated is None)
        abilities = [ability.get("name") for ability in card.get("abilities") or () if ability]
        if stated is Stage.BASIC and pokemon.is_non_starting_basic(name, abilities):
            return True, stated
        if stated is None or (stated is Stage.BASIC and evolves):
            # Some old Basics name a Baby Pokémon in `evolveFrom`, so the species takes precedence.
            if species is None:
                return (False if evolves else None), None
            if species is Stage.BASIC and evolves and stated is None:
                return None, None
            return species is Stage.BASIC, species
        if species is not None and (species is Stage.BASIC) != (stated is Stage.BASIC):
            return None, None
        # A Mega Evolution Pokémon ex has its species' stage, though some records say MEGA.
        return stated is Stage.BASIC, species if stated is Stage.MEGA and name.endswith(" ex") else stated

    def _find_species_stage(self, name: str, set_id: str, *, use_last_word: bool) -> Stage | None:
        """Return the stage that most sets give the species. A name's prints in `set_id` are not evidence."""
        species = _NOT_SPECIES.sub("", name)
        candidates = [species, _FORM_PREFIX.sub("", species), *species.split()[-1:] * use_last_word]
        for candidate in candidates:
            prints = sorted(self._stages.get(candidate, ()))
            counts = Counter(stage for source, stage in prints if (candidate, source) != (name, set_id))
            basic_count = counts.pop(Stage.BASIC, 0)
            if basic_count != counts.total():
                return Stage.BASIC if basic_count > counts.total() else counts.most_common(1)[0][0]
        return None
