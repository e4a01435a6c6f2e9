"""What a land does, parsed from its type line and Oracle text."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from bot.games.mana.ability_text import NeedsNonland, parse_ability, parse_condition, parse_land_types
from bot.games.mana.cost import COLOR_BITS, GENERIC, to_mask
from bot.games.mana.land import (
    BASIC_TYPES,
    MAKES_MANA,
    PAYS_ABILITIES,
    Ability,
    Condition,
    Entry,
    Face,
    Land,
    Search,
)

_ENTRIES: dict[str, Entry | Condition] = {
    r"~ enters tapped( with \w+ \w+ counters on it| if it was played from your hand)?\."
    r"( As it enters, choose a color.*)?": Entry.NEVER,
    r"As ~ enters, you may pay \d life\. If you don't, (it|~) enters tapped\.": Entry.ALWAYS,
    r"~ enters tapped unless you have two or more opponents\.": Entry.MULTIPLAYER,
    r"~ enters tapped unless it's your first, second, or third turn of the game\.": Entry.FIRST_THREE_TURNS,
    r"If you were the starting player, ~ enters tapped\.": Entry.GOING_SECOND,
    r"If you control two or more other lands, ~ enters tapped\.": Condition(minimum=0, maximum=1),
}
_NONLAND_ENTRY = re.compile(
    r"~ enters tapped unless (a player has \d+ or less life|your opponents control \w+ or more lands"
    r"|you control an? (.*(creature|planeswalker|permanent)|Equipment|Mount or Vehicle))\."
    r"|As ~ enters, you may (reveal an? \w+ card from your hand|behold an? \w+)\. .*enters tapped.*"
)
_SEARCH = re.compile(
    r"(?:\{T\}, (?:Pay 1 life, )?Sacrifice ~: S|When ~ enters, sacrifice it\. When you do, s)earch your"
    r" library "
    r"for an? (basic )?(.+?) card(?: with a basic land type)?, put it onto the battlefield( tapped)?,"
    r" then shuffle"
    r"(?: and you gain 1 life)?\.( Then if you control four or more lands, untap that land\.)?( You may"
    r" behold .*)?"
)
_PAID_SEARCH = re.compile(
    r"\{\d\}.*: .*([Ss]earch your library|[Ee]ach player searches) .*(land|Plains|Island|Swamp|Mountain"
    r"|Forest)"
    r"|\{\d\}.*: .*land card.*onto the battlefield|.*(land|[Pp]lains|[Ii]sland|[Ss]wamp|[Mm]ountain"
    r"|[Ff]orest)cycling "
)
_MANA_ABILITY = re.compile(r'[^":]*: [^"]*\b[Aa]dd\b')
_MINOR_TRIGGER = re.compile(
    r"When ~ enters, you gain \d life\.|Whenever ~ becomes tapped, it deals 1 damage to you\."
    r"|As ~ enters, choose .*"
)
_ABILITY_WORD = re.compile(r"^(?!I+ )[A-Z][\w' ]+ — (?=\S)")
# Text that can take a land's mana away: without understanding it, no mana is certain.
_DRAWBACK = re.compile(
    r"would enter|enters, sacrifice|sacrifice (~|it) unless|Cumulative upkeep|^Phasing|can't be played"
    r"|can't play"
    r"|return .* you control to|as a copy"
)
# Any other line that may bear on mana. The rest, such as cycling or gaining life, cannot.
_RELEVANT = re.compile(
    r"\b[Aa]dd\b(?! a lore)|enters? (un)?tapped(?!,)|~ doesn't untap|untap (~|target land)"
    r"|[Ll]ands? (you control )?(is|are|have) "
    r"|land type|costs? \{\w\} (less|more) to cast|[Ss]earch your library for .*land|additional land"
    r"|sacrifice ~\.$|put an? (basic )?land card from your hand"
)
_HARMLESS = re.compile(
    r"~ doesn't untap during your untap step( if it has a depletion counter on it)?\."
    r"|You may choose not to untap ~ .*|You may have ~ enter tapped\. .*"
    r"|At the beginning of your upkeep, .*untap ~\."
    r"|Channel.*|.*Destroy target (nonbasic )?land.*|.*that creature enters tapped.*"
    r"|.*costs? \{\w\} less to activate.*|.*[Cc]reate .*\"[^\"]*\".*"
)


@dataclass
class _FaceParser:
    face: Face
    text: str
    chooses_type: bool = False
    has_drawback: bool = False
    entry_turn_only: bool = False
    is_utility: bool = False
    unread: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)

    def parse_line(self, line: str) -> None:
        if self._parse_entry(line) or self._parse_special(line):
            return
        self.is_utility |= not _MANA_ABILITY.match(line) and not _MINOR_TRIGGER.fullmatch(line)
        if _MANA_ABILITY.match(line):
            self._parse_mana(line)
        elif _PAID_SEARCH.match(line):
            self.unused.append(line)
        elif ":" not in line.partition('"')[0] and _DRAWBACK.search(line):
            self.has_drawback = True
            self.unread.append(line)
        elif _RELEVANT.search(line) and not _HARMLESS.fullmatch(line):
            self.unread.append(line)
            if re.search(r"~ enters? tapped|it enters tapped", line):
                self.face = self.face._replace(entry=Entry.NEVER)

    def _parse_entry(self, line: str) -> bool:
        entry = next((entry for pattern, entry in _ENTRIES.items() if re.fullmatch(pattern, line)), None)
        if match := re.fullmatch(r"~ enters tapped unless you control (.+)\.", line):
            entry = parse_condition(match[1])
        match = re.fullmatch(r"As ~ enters, you may reveal (.+) card from your hand\. If you don't, .*", line)
        if match and (traits := parse_land_types(match[1])):
            entry = Condition(traits, in_hand=True)
        if entry is None and _NONLAND_ENTRY.fullmatch(line):
            entry = Entry.NEVER
            if match := re.match(r"As ~ enters, you may (?:reveal|behold) an? (\w+)", line):
                entry = Condition(frozenset({match[1].lower()}), in_hand=True)
            self.unused.append(line)
        if entry is not None and self.face.entry is not Entry.NEVER:
            self.face = self.face._replace(entry=entry)
        return entry is not None

    def _parse_special(self, line: str) -> bool:
        if (match := _SEARCH.fullmatch(line)) and (traits := parse_land_types(match[2])):
            entry = Condition(minimum=3) if match[4] else Entry.NEVER if match[3] else Entry.ALWAYS
            traits = frozenset(BASIC_TYPES) if "with a basic land type" in line else traits
            self.face = self.face._replace(search=Search(traits, bool(match[1]), entry))
            self.unused += [line] * bool(match[5])
        elif re.fullmatch(
            r"When ~ enters, (return a land|sacrifice it unless you return a non-Lair land) you control"
            r" to its "
            r"owner's hand\.( If another Desert .*)?",
            line,
        ):
            self.face = self.face._replace(returns_land=True)
            if self.face.entry is Entry.ALWAYS:
                # The land to be returned is tapped for mana first.
                self.face = self.face._replace(entry=Condition(frozenset({"non-lair"})))
        elif line == "When ~ enters, sacrifice it unless you pay {1}.":
            self.face = self.face._replace(needs_payment=True, entry=Entry.NEVER)
        elif match := re.fullmatch(
            r"Each land is an? (Plains|Island|Swamp|Mountain|Forest) in addition to its other land types\.",
            line,
        ):
            land_type = match[1].lower()
            traits = self.face.traits | {land_type, f"grants {land_type}"}
            self.face = self.face._replace(granted_type=land_type, traits=traits)
        elif re.fullmatch(r"As ~ enters, choose a basic land type\.( Then you may pay 2 life\. .*)?", line):
            self.chooses_type = True
        elif match := re.fullmatch(r'I — (?:~|This Saga) gains "(\{T\}: Add \{\w\}\.)"', line):
            self._parse_mana(match[1])
        elif line == "When you play another land, sacrifice ~.":
            self.entry_turn_only = True
            self.unread.append(line)
        else:
            return False
        return True

    def _parse_mana(self, line: str) -> None:
        try:
            abilities = parse_ability(line, self.text)
        except NeedsNonland:
            self.unused.append(line)
            return
        if abilities is None:
            self.unread.append(line)
            abilities = _get_certain_abilities(line)
        self.face = self.face._replace(abilities=self.face.abilities + tuple(abilities))

    def build_faces(self) -> list[Face]:
        faces = [self.face]
        if self.chooses_type:
            faces = [self.face._replace(traits=self.face.traits | {name}) for name in BASIC_TYPES]
        return [self._complete_face(face) for face in faces]

    def _complete_face(self, face: Face) -> Face:
        if self.has_drawback:
            return Face(frozenset(), entry=Entry.NEVER)
        colors = to_mask("".join(color for name, color in BASIC_TYPES.items() if name in face.traits))
        abilities = dict.fromkeys((*[Ability((colors,))] * bool(colors), *face.abilities))
        traits = set(face.traits) if "lair" in face.traits else {*face.traits, "non-lair"}
        for ability in abilities:
            is_limited = (
                ability.inputs or ability.conditions or ability.restriction or ability.entry_turn_only
            )
            if not (is_limited or face.needs_payment):
                traits.add(PAYS_ABILITIES)
            if not any(trait.startswith("makes") for each in ability.conditions for trait in each.traits):
                traits.add(MAKES_MANA)
                made = (name for name, bit in COLOR_BITS.items() for unit in ability.outputs if unit & bit)
                traits.update(() if ability.uses_commander_colors else (f"makes {name}" for name in made))
        return face._replace(
            traits=frozenset(traits),
            abilities=tuple(
                ability._replace(entry_turn_only=True) if self.entry_turn_only else ability
                for ability in abilities
            ),
            # A creature cannot be tapped on the turn that it arrives.
            entry=Entry.NEVER if "creature" in face.traits else face.entry,
        )


def _get_certain_abilities(line: str) -> list[Ability]:
    """Return the least that the mana ability `line`, which is not understood, does."""
    if match := re.fullmatch(r"\{T\}: Add \{(\w)\}\. If .*instead.*", line):
        is_replaced = re.search(r"add \{[WUBRG]\} instead", line)
        return [Ability((GENERIC if is_replaced else to_mask(match[1]),))]
    if line == "{T}: Add {C} for each Locus on the battlefield.":
        return [Ability((COLOR_BITS["C"],))]
    if re.fullmatch(
        r"\{T\}: Add one mana of (any color that a land an opponent|\w+ (chosen|of the circled))[^.]*\.", line
    ):
        return [Ability((GENERIC,))]
    return []


def _normalize_text(text: str, name: str) -> list[str]:
    """Return the lines of `text` without reminder text, and with `~` for the card called `name`."""
    name = name.removeprefix("A-")
    for own_name in (name, name.partition(",")[0]):
        # A type such as Desert or Urza's Mine may be spelled like the name.
        text = re.sub(rf"(?<!\ba )(?<!\ban )(?<!named )(?<!-)\b{re.escape(own_name)}(?!\w)", "~", text)
    text = re.sub(r"\b[Tt]his land\b", "~", re.sub(r" ?\([^()]*\)", "", text))
    lines = re.sub(r"\b(enters?) the battlefield", r"\1", text).split("\n")
    # `Max speed` and `Channel` change what their line means, unlike ability words.
    return [
        line if line.startswith(("Max speed", "Channel")) else _ABILITY_WORD.sub("", line)
        for line in map(str.strip, lines)
        if line
    ]


@lru_cache(4096)
def parse_land(name: str, layout: str, type_line: str, text: str) -> Land | None:
    """Return the land that a card can be played as, or None. ` // ` separates the faces in each argument."""
    names, type_lines, texts = (value.split(" // ") for value in (name, type_line, text))
    faces: list[Face] = []
    unread: list[str] = []
    unused: list[str] = []
    is_utility = False
    for index, types in enumerate(type_lines if layout == "modal_dfc" else type_lines[:1]):
        traits = frozenset(types.lower().split()) - {"—"}
        if "land" not in traits:
            continue
        lines = _normalize_text(texts[index] if index < len(texts) else "", names[min(index, len(names) - 1)])
        parser = _FaceParser(Face(traits), "\n".join(lines))
        is_stationed = False
        for line in lines:
            is_stationed |= bool(re.match(r"(?i)station \d+\+|\d+\+ \|", line))
            if not is_stationed:
                parser.parse_line(line)
            elif _MANA_ABILITY.match(line):
                parser.unused.append(line)
        if not text and "basic" not in traits:
            parser.unread.append("Its rules text is not known.")
            parser.face = parser.face._replace(entry=Entry.NEVER)
        faces += parser.build_faces()
        unread += parser.unread
        unused += parser.unused
        is_utility |= parser.is_utility
    if not faces:
        return None
    return Land(
        name, tuple(faces), "land" in type_lines[0].lower().split(), tuple(unread), tuple(unused), is_utility
    )
