"""Magic cards as effects: land drops, casts, and the search, draw and mana text that is understood."""

import re
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from bot.cards.details import MagicDetails, MagicFace
from bot.decks.deck import Card
from bot.errors import UserError
from bot.games.effects.definition import GAME_FLAG_PREFIX, AddMana, Area, Draw, Effect, Move, build_search
from bot.games.effects.filters import MAGIC_COLORS, Criteria, build_filter, cache_by_card, get_traits
from bot.games.mana.cost import COLOR_BITS, parse_cost, to_mask
from bot.games.mana.deck import list_spells, read_land
from bot.games.mana.land import Ability, Condition, Entry, Face, Land
from bot.games.mana.land_text import parse_land
from bot.games.play.grammar import UnreadableTextError
from bot.games.play.magic_clauses import CLAUSES, build_battlefield_filter, parse_selector

LAND_DROP_FLAG = "land drop"
_MAXIMUM_COUNTED_PERMANENTS = 5
_SEARCH_OR_MANA = re.compile(
    r"(?i)search your library|\bdraw (?:a|two|three|four|x) |\badd (?:\{|\w+ mana)|\bscry|\bsurveil"
)
_CHOSEN_COLOR_LINES = {"As ~ enters, choose a color.", "{T}: Add one mana of the chosen color."}
_MANA = r"(?:\{[^{}TQE]+\})+"
# A static or triggered line that matches can take away mana or cards, so it must be understood.
_DRAWBACK = re.compile(
    r"(?i)(?<!opponent )(?<!player )\bsacrifice (?:~|it|a|an|two|three|all)\b|n't untap|would enter|"
    r"additional cost|"
    r"(?:you|players?) can't|more to cast|upkeep [{—]|^echo|return .* you control to|\byou discard|, "
    r"discard|\bskip\b|"
    r"cast (?:this spell|~) only|^level |^fading|^vanishing|^enchant |^phasing|^champion|^station|^imprint|"
    r"enters? tapped|exile ~|gains? control|transform|daybound|isn't a creature|lands (?:you control )?are|"
    r"lose all abilities|draws? \w+ additional|spend only|^devour|^(?:I|II|III)\b|if .* tapped for mana|"
    r"each player (?:sacrifices|discards)|top card of your library"
)
# Alternative costs, later uses and abilities with no bearing on the first cast.
_SPELL_KEYWORD = re.compile(
    r"(?i)(?:flashback|kicker|buyback|retrace|jump-start|rebound|convoke|delve|devoid|storm|split second|"
    r"entwine|madness|"
    r"foretell|plot|harmonize|escape|transmute|splice onto \w+|suspend|miracle|changeling|cipher|dredge|"
    r"improvise)\b[^.]*\.?"
    r"|(?:this spell|~) can't be countered\.|(?:this spell|~) costs [^.]* less to cast[^.]*\."
)


class ManaSource(NamedTuple):
    """What a permanent contributes to paying costs."""

    face: Face
    granted_to: frozenset[str] = frozenset()
    """The traits of the permanents to which it gives `granted`."""
    granted: tuple[Ability, ...] = ()


class MagicCard(NamedTuple):
    effects: tuple[Effect, ...] = ()
    sources: tuple[tuple[str, ManaSource], ...] = ()
    """Each with the game flag that is set if the card was played as that face, or "" for the default."""
    is_played: bool = False
    """Whether search, draw or mana text is used, other than a land's own mana."""


def has_magic_search_text(card: Card) -> bool:
    if not isinstance(card.details, MagicDetails):
        return False
    faces = [face for face in card.details.faces if "land" not in face.types]
    return any(_SEARCH_OR_MANA.search(line) for face in faces for line in _list_lines(face))


@cache_by_card
def read_magic_card(card: Card) -> MagicCard:
    details = card.details
    if not isinstance(details, MagicDetails):
        land = read_land(card)
        return _read_land(card, land) if land else MagicCard()
    faces = tuple(
        replace(face, text="\n".join(filter(_is_repeatable, (face.text or "").split("\n"))))
        for face in details.faces
    )
    land = read_land(replace(card, details=replace(details, faces=faces)))
    parts = [_read_land(card, land)] if land else []
    spell_names = {spell.name for spell in list_spells(card) or ()}
    parts += [
        _read_spell(card, face, is_front=index == 0, has_land_face=land is not None)
        for index, face in enumerate(details.faces)
        if face.name in spell_names and face.mana_cost
    ]
    cycling = tuple(filter(None, map(_parse_cycling, _list_lines(details.faces[0]))))
    return MagicCard(
        tuple(effect for part in parts for effect in part.effects) + cycling,
        tuple(source for part in parts for source in part.sources),
        bool(cycling) or any(part.is_played for part in parts),
    )


def _is_valid_cost(cost: str) -> bool:
    try:
        parse_cost(cost)
    except UserError:
        return False
    return True


def _is_repeatable(line: str) -> bool:
    """Return False for a land's mana ability that cannot be used turn after turn."""
    is_limited = re.search(r"(Sacrifice|Exert|Remove a)[^:]*: Add|: Add .*(n't untap|sacrifice it)", line)
    # Three mining counters last for the turns that are usually asked about.
    return not is_limited or "mining counter" in line


def _list_lines(face: MagicFace) -> list[str]:
    """Return the lines of the text without reminders, and with `~` for the card."""
    text = re.sub(r" ?\([^()]*\)", "", face.text or "")
    for name in (face.name, face.name.partition(",")[0]):
        text = text.replace(name, "~")
    text = re.sub(
        r"\b[Tt]his (?:artifact|creature|enchantment|permanent|Vehicle|Equipment|card)\b", "~", text
    )
    text = re.sub(r"\b(enters?) the battlefield", r"\1", text)
    return [line.strip() for line in text.split("\n") if line.strip()]


def _parse_cycling(line: str) -> Effect | None:
    if not (match := re.fullmatch(rf"(Basic land|[A-Z][a-z]+?)?[Cc]ycling ({_MANA})", line)):
        return None
    if not match[1]:
        return Effect((Draw(1),), mana_cost=match[2].replace("{X}", "") or None)
    return Effect((build_search(build_filter(*match[1].lower().split())),), mana_cost=match[2])


def _get_face_flag(card: Card, index: int | str) -> str:
    return f"{GAME_FLAG_PREFIX}{card.name} as face {index}"


def _read_land(card: Card, land: Land) -> MagicCard:
    """Return a land drop for each face. All copies of a card take the face chosen for the first."""
    has_choice = len(land.faces) > 1 or not land.is_front_land
    flags = [_get_face_flag(card, index) if has_choice else "" for index in range(len(land.faces))]
    all_flags = {*flags, _get_face_flag(card, "spell")} if has_choice else set()
    effects = []
    for flag, face in zip(flags, land.faces, strict=True):
        other_land = (Criteria(frozenset({"land"}), excluded_names=(card.name,)),)
        drop = Effect(
            destination=Area.FIELD,
            costs=(Move(Area.FIELD, Area.HAND, 1, other_land),) if face.returns_land else (),
            mana_cost="{1}" if face.needs_payment else None,
            sets_flags=frozenset({LAND_DROP_FLAG, flag} - {""}),
            blocked_by=frozenset({LAND_DROP_FLAG} | all_flags - {flag}),
        )
        if face.abilities or not face.search or face.entry is not Entry.ALWAYS:
            effects.append(drop)
        if face.search:
            effects += _list_fetch_effects(face, drop)
    sources = [(flag, ManaSource(face)) for flag, face in zip(flags, land.faces, strict=True)]
    if has_choice and land.is_front_land:
        sources.append(("", ManaSource(land.faces[0])))
    return MagicCard(tuple(effects), tuple(sources), any(face.search for face in land.faces))


def _list_fetch_effects(face: Face, drop: Effect) -> list[Effect]:
    assert face.search
    basic = {"basic"} if face.search.basic_only else set()
    targets = build_battlefield_filter(
        tuple(Criteria(frozenset({t, *basic})) for t in sorted(face.search.traits))
    )
    if face.entry is Entry.ALWAYS:
        effect = replace(drop, destination=Area.DISCARD)
    elif face.abilities:
        return []
    else:
        effect = Effect(source=Area.FIELD, needs_ready=True)
    untapped = replace(effect, steps=(build_search(targets, 1, Area.FIELD),))
    tapped = replace(effect, steps=(build_search(targets, 1, Area.FIELD_TAPPED),))
    entry = face.search.entry
    if isinstance(entry, Condition):
        return [
            replace(untapped, needs_in_play=build_filter("land"), needs_in_play_count=entry.minimum),
            tapped,
        ]
    return [untapped if entry is Entry.ALWAYS else tapped]


def _read_spell(card: Card, face: MagicFace, *, is_front: bool, has_land_face: bool) -> MagicCard:
    is_permanent = is_front and not face.types & {"instant", "sorcery"}
    cast = Effect(
        destination=Area.FIELD if is_permanent else Area.DISCARD, mana_cost=face.mana_cost, is_cast=True
    )
    if is_permanent and has_land_face:
        spell_flag, land_flag = _get_face_flag(card, "spell"), _get_face_flag(card, 0)
        cast = replace(cast, sets_flags=frozenset({spell_flag}), blocked_by=frozenset({land_flag}))
    lines = [line for line in _list_lines(face) if not _parse_cycling(line)]
    try:
        if is_permanent:
            return _read_permanent(card, face, lines, cast)
        if face.types & {"instant", "sorcery"}:
            effect = CLAUSES.parse(" ".join(line for line in lines if not _SPELL_KEYWORD.fullmatch(line)))
            played = replace(cast, costs=effect.costs, steps=effect.steps)
            return MagicCard((played,), is_played=bool(effect.steps))
    except UnreadableTextError:
        pass
    return MagicCard((cast,))


def _read_permanent(card: Card, face: MagicFace, lines: list[str], cast: Effect) -> MagicCard:
    """Read each line. An optional ability that is not understood is not used, and does no harm."""
    is_creature = "creature" in face.types
    has_haste = any(re.fullmatch(r"(?i)(\w+( \w+)?, )*haste(, .*)?", line) for line in lines)
    enters_tapped = "~ enters tapped." in lines
    is_delayed = enters_tapped or (is_creature and not has_haste)
    stays_tapped = "~ doesn't untap during your untap step." in lines
    source = ManaSource(Face(get_traits(card), entry=Entry.NEVER if is_delayed else Entry.ALWAYS))
    abilities: list[Ability] = []
    effects: list[Effect] = []
    tapping_effects: list[Effect] = []
    has_mana_text = False
    for line in lines:
        cost, _, body = line.partition(": ")
        if line in ("~ enters tapped.", "~ doesn't untap during your untap step."):
            continue
        if match := re.fullmatch(
            r'(?:Lands you control have|Each land and (\w+) you control has) "(.+)"', line
        ):
            granted_to = frozenset({"land", (match[1] or "land").lower()})
            source = source._replace(granted_to=granted_to, granted=_parse_mana_abilities(match[2]))
        elif line.startswith("If ~ would enter, you may discard a land card instead."):
            cast = replace(cast, costs=(Move(Area.HAND, Area.DISCARD, 1, build_filter("land")),))
        elif (match := re.fullmatch(r"When ~ enters, (?:you may )?(.+)", line)) and (
            entry := _try_parse(match[1])
        ):
            cast = replace(cast, steps=cast.steps + entry.costs + entry.steps)
        elif not body or '"' in cost or cost.startswith(("When", "At ")):
            if _DRAWBACK.search(line):
                raise UnreadableTextError(line)
        elif body.startswith(("Add ", "For each color")) and not stays_tapped and "Sacrifice ~" not in cost:
            abilities += _parse_mana_abilities(line)
            has_mana_text = True
        elif effect := _parse_activation(cost, body, is_single_use=stays_tapped):
            taps = "{T}" in cost
            (tapping_effects if taps else effects).append(replace(effect, needs_ready=is_delayed and taps))
    if has_mana_text and not abilities:
        raise UnreadableTextError(face.text)
    # One tap cannot pay for both mana and another ability, so a source of mana is used only as that.
    effects += [] if abilities else tapping_effects
    source = source._replace(face=source.face._replace(abilities=tuple(abilities)))
    if any(line.endswith("mana of the chosen color.") for line in lines):
        if _CHOSEN_COLOR_LINES - set(lines) or len(abilities) > 1:
            raise UnreadableTextError(face.text)
        return _build_color_choices(card, cast, source)
    sources = (("", source),) if abilities or source.granted else ()
    return MagicCard((cast, *effects), sources, bool(sources or effects or cast.steps))


def _build_color_choices(card: Card, cast: Effect, source: ManaSource) -> MagicCard:
    """Return a cast and a source for each colour. All copies take the colour chosen for the first."""
    flags = {letter: _get_face_flag(card, letter) for letter in MAGIC_COLORS}
    casts = tuple(
        replace(
            cast,
            sets_flags=cast.sets_flags | {flag},
            blocked_by=cast.blocked_by | set(flags.values()) - {flag},
        )
        for flag in flags.values()
    )
    sources = tuple(
        (flag, source._replace(face=source.face._replace(abilities=(Ability((to_mask(letter),)),))))
        for letter, flag in flags.items()
    )
    return MagicCard(casts, sources, is_played=True)


def _try_parse(text: str) -> Effect | None:
    try:
        effect = CLAUSES.parse(text)
    except UnreadableTextError:
        return None
    return effect if effect.steps else None


def _parse_activation(cost: str, body: str, *, is_single_use: bool) -> Effect | None:
    """Return the effect of an activated ability that taps or sacrifices its card, if it is understood."""
    effect = _try_parse(body.removesuffix(" Activate only as a sorcery."))
    if effect is None or not re.search(r"\{T\}|Sacrifice ~", cost):
        return None
    effect = replace(effect, source=Area.FIELD, destination=Area.DISCARD if is_single_use else Area.FIELD)
    effect = replace(effect, costs=(), steps=effect.costs + effect.steps)
    for part in cost.split(", "):
        if re.fullmatch(_MANA, part) and "X" not in part and _is_valid_cost(part):
            effect = replace(effect, mana_cost=part)
        elif part == "Sacrifice ~":
            effect = replace(effect, destination=Area.DISCARD)
        elif match := re.fullmatch(r"(Discard) an? ((?:\w+ )?card)|Sacrifice a (land)", part):
            source = Area.HAND if match[1] else Area.FIELD
            move = Move(source, Area.DISCARD, 1, parse_selector(match[2] or "land card"))
            effect = replace(effect, costs=(*effect.costs, move))
        elif not re.fullmatch(r"\{T\}|Pay \d life", part):
            return None
    is_filter = effect.mana_cost and any(isinstance(step, AddMana) for step in effect.steps) and is_single_use
    return None if is_filter else effect


def _parse_mana_abilities(line: str) -> tuple[Ability, ...]:
    """Parse a repeatable mana ability. Amounts that count permanents count only those that are played."""
    counts = range(1, _MAXIMUM_COUNTED_PERMANENTS + 1)
    if match := re.fullmatch(
        r"\{T\}: Add \{([WUBRG])\} for each (\w+) (?:you control|on the battlefield)\.", line
    ):
        traits = frozenset({match[2].lower()})
        return tuple(Ability((to_mask(match[1]),) * n, conditions=(Condition(traits, n),)) for n in counts)
    if match := re.fullmatch(
        r"\{T\}: Add X mana of any one color, where X is the number of (\w+)s you control\.", line
    ):
        traits = frozenset({re.sub("ie$", "y", match[1].lower())})
        colors = [COLOR_BITS[letter] for letter in MAGIC_COLORS]
        return tuple(Ability((c,) * n, conditions=(Condition(traits, n),)) for n in counts for c in colors)
    if line == "{T}: For each color among permanents you control, add one mana of that color.":
        return tuple(
            Ability(
                tuple(map(to_mask, letters)),
                conditions=tuple(Condition(frozenset({MAGIC_COLORS[c]})) for c in letters),
            )
            for count in counts
            for letters in combinations(MAGIC_COLORS, count)
        )
    if match := re.fullmatch(r"\{T\}: Add an amount of \{(\w)\} equal to your devotion to (\w+)\.", line):
        traits = frozenset({match[2]})
        return tuple(Ability((to_mask(match[1]),) * n, conditions=(Condition(traits, n),)) for n in counts)
    land = (
        parse_land("~", "normal", "Land", line)
        if _is_repeatable(line) and "counter" not in line.partition(":")[0]
        else None
    )
    return land.faces[0].abilities if land else ()
