"""Mana abilities, parsed from Oracle text in which `~` stands for the card."""

import re
from itertools import combinations

from bot.games.mana.cost import ANY_COLOR, COLOR_BITS, GENERIC, parse_cost, to_mask
from bot.games.mana.land import Ability, Condition

NUMBERS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7}
_COLORS = [COLOR_BITS[letter] for letter in "WUBRG"]
_LAND_TYPE = r"(?:Plains|Island|Swamp|Mountain|Forest|Gate|Desert|Cave|Town|basic|snow)"
_SYMBOLS = r"(?:\{[WUBRGC]\})+"

# Costs that the land can pay by itself on the one turn that is asked about.
_FREE_COST = re.compile(r"\{T\}|Pay \d+ life|Sacrifice ~|Exert ~")
_COUNTER_COST = re.compile(r"Remove a (\w+) counter from ~")
_NONLAND_COST = re.compile(
    r"Sacrifice (a creature|X \w+)|Tap an untapped creature you control|Pay \{E\}"
    r"|Exile .* from your graveyard"
    r"|Remove (X|any number of) storage counters from ~"
)
_NONLAND_EFFECT = re.compile(
    r"(for each|among|number of) .*(creature|artifact|enchantment|permanent|storage counter)"
    r"|devotion|a permanent you control|exiled cards?'|only if you control (an artifact"
    r"|three or more artifacts)"
)
# Sentences after the mana is added that change nothing in the payment of one cost.
_SIDE_EFFECT = re.compile(
    r"~ deals \d+ damage to you.*|(If|When) (that|you spend this|any of that) mana .*|When you next cast .*"
    r"|If there are no \w+ counters on ~, sacrifice it|Put a \w+ counter on ~|Scry 1|You get a poison counter"
    r"|~ doesn't untap during your next untap step|Each opponent gains 1 life|.*, you lose 1 life"
    r"|An opponent gains control of ~ at the .* end step|During your next untap step, .*"
)


class NeedsNonland(Exception):
    """The text is understood, but depends on something that lands alone do not provide."""


def parse_land_types(text: str) -> frozenset[str] | None:
    """Parse `a Plains or an Island`, `Swamps` or `basic lands` into traits."""
    words = [word for word in re.findall(r"\w+", text) if word not in ("a", "an", "or", "land", "lands")]
    singulars = [word if word == "Plains" else word.removesuffix("s") for word in words]
    if not all(re.fullmatch(_LAND_TYPE, word) for word in singulars):
        return None
    return frozenset(map(str.lower, singulars)) or frozenset({"land"})


def parse_condition(text: str) -> Condition | None:
    """Parse what follows `you control`, if it is about lands."""
    match = re.fullmatch(r"(?:(\w+) or (more|fewer) )?(?:other )?(.+)", text)
    if not match or (match[1] and match[1] not in NUMBERS) or not (traits := parse_land_types(match[3])):
        return None
    count = NUMBERS[match[1] or "a"]
    return Condition(traits, 0, count) if match[2] == "fewer" else Condition(traits, count)


def parse_ability(line: str, text: str) -> list[Ability] | None:
    """Parse the activated mana ability `line` of the land whose whole text is `text`.

    Returns its alternatives, or None if it is not understood. Raises NeedsNonland.
    """
    cost, _, effect = line.partition(": ")
    if "When ~ enters, you get {E}" in text:
        cost = cost.replace(", Pay {E}", "")
    if _NONLAND_COST.search(cost) or _NONLAND_EFFECT.search(
        effect.partition("Spend this")[0].split(". If")[0]
    ):
        raise NeedsNonland
    inputs = _parse_inputs(cost, text)
    first, *riders = effect.removesuffix(".").split(". ")
    abilities = _parse_outputs(first.removeprefix("Add "), text)
    if inputs is None or abilities is None or "{T}" not in cost:
        return None
    abilities = [ability._replace(inputs=inputs) for ability in abilities]
    for rider in riders:
        if (abilities := _apply_rider(abilities, rider)) is None:
            return None
    return abilities


def _parse_inputs(cost: str, text: str) -> tuple[int, ...] | None:
    inputs: tuple[int, ...] = ()
    for part in cost.split(", "):
        counter = _COUNTER_COST.fullmatch(part)
        if re.fullmatch(r"(\{(\d|[WUBRGC](/[WUBRG])?)\})+", part):
            inputs = parse_cost(part).demands[0]
        elif not (
            _FREE_COST.fullmatch(part) or (counter and re.search(f"with \\w+ {counter[1]} counter", text))
        ):
            return None
    return inputs


def _parse_outputs(mana: str, text: str) -> list[Ability] | None:
    if re.fullmatch(f"{_SYMBOLS}((, |,? or ){_SYMBOLS})*", mana):
        choices = [tuple(map(to_mask, re.findall(r"\w", choice))) for choice in re.findall(_SYMBOLS, mana)]
        if all(len(choice) == 1 for choice in choices):
            return [Ability((sum({choice[0] for choice in choices}),))]
        return [Ability(choice) for choice in choices]
    # The colour is chosen for the cost in question.
    is_chosen = re.search(r"enters, choose a color( other than \w+)?\.", text)
    if mana == "one mana of any color" or (
        is_chosen and re.fullmatch(r"(\{\w\} or )?one mana of the chosen color", mana)
    ):
        return [Ability((ANY_COLOR,))]
    if mana == "one mana of any color in your commander's color identity":
        return [Ability((ANY_COLOR,), uses_commander_colors=True)]
    if mana == "one mana of any type that a land you control could produce":
        masks = {**COLOR_BITS, "mana": GENERIC}
        return [
            Ability((mask,), conditions=(Condition(frozenset({f"makes {name}"})),))
            for name, mask in masks.items()
        ]
    amount, _, rest = mana.partition(" ")
    if count := NUMBERS.get(amount):
        if re.fullmatch(r"\{[WUBRGC]\}", rest):
            return [Ability((to_mask(rest),) * count)]
        if rest == "mana of any one color":
            return [Ability((color,) * count) for color in _COLORS]
        if rest == "mana in any combination of colors":
            return [Ability((ANY_COLOR,) * count)]
        if rest == "mana of different colors":
            return [Ability(colors) for colors in combinations(_COLORS, count)]
    return None


def _apply_rider(abilities: list[Ability], rider: str) -> list[Ability] | None:
    """Return `abilities` as changed by the sentence `rider`, or None if it is not understood."""
    if _SIDE_EFFECT.fullmatch(rider):
        return abilities
    if match := re.fullmatch(r"Spend this mana only to (.+)", rider):
        restriction = _parse_restriction(match[1])
        return (restriction and [ability._replace(restriction=restriction) for ability in abilities]) or None
    if match := re.fullmatch(r"Activate only if ~ entered this turn(?: or if (.+))?", rider):
        others = _apply_rider(abilities, f"Activate only if {match[1]}") if match[1] else []
        on_entry = [ability._replace(entry_turn_only=True) for ability in abilities]
        return None if others is None else on_entry + others
    if match := re.fullmatch(r"Activate only if your? control (.+)", rider):
        if (condition := parse_condition(match[1])) is None or condition.maximum is not None:
            return None
        return [ability._replace(conditions=(condition,)) for ability in abilities]
    if match := re.fullmatch(
        f"If you control an Urza's \\S+ and an Urza's \\S+, add ({_SYMBOLS}) instead", rider
    ):
        # With its own type included, the three lands share one set of conditions.
        conditions = tuple(Condition(frozenset({name})) for name in ("mine", "power-plant", "tower"))
        return [*abilities, Ability(parse_cost(match[1]).demands[0], conditions=conditions)]
    return None


def _parse_restriction(text: str) -> tuple[frozenset[str], ...] | None:
    """Parse `cast a Dragon spell or an Omen spell` into the trait sets of the spells allowed."""
    text = re.split(r",? or (?:to )?activate |, and that spell ", text)[0]
    # The creature type is chosen for the spell in question.
    text = re.sub(r"(?:creature )?spells? of the chosen type", "creature spell", text)
    match = re.fullmatch(r"cast ([\w ,]+) spells?", text)
    if not match or re.search(r"\b(with|that|from|kicked)\b", match[1]):
        return None
    return tuple(
        frozenset(choice.lower().split()) - {"a", "an", "spell"}
        for choice in re.split(r",? or |, ", match[1])
    )
