"""Parsing of the non-card lines of a text list: headings, totals and exporter boilerplate."""

import re
from dataclasses import dataclass

from bot.decks.decklist import Part
from bot.normalization import normalize_name

_PART_PATTERNS = {
    Part.MAIN: "main([ -]?(deck|board))?|deck( ?list)?|list|md|library|non-?lands?"
    "|mazo|mazzo|baralho|deck principal|колода|デッキ|メインデッキ|套牌|덱",
    Part.CONFIRMED: "shuffled",
    Part.MIXED: "main and extra deck",
    Part.EXTRA: "extra([ -]?deck)?( monsters?)?|ed|(fusion|synchro|xyz|link)( monster)?s?|fusion deck"
    "|(ex|エクストラ)デッキ",
    Part.SIDE: "side([ -]?(deck|board(ed)?))?|sb|reserve|reserva|banquillo"
    "|резерв|сайдборд|サイド(ボード|デッキ)|备牌|備牌|사이드보드",
    Part.COMMANDER: "commanders?|commander\\(s\\)|command zone|cmdr|partners?|commandant|kommandeur"
    "|comandante|командир|統率者|指挥官|指揮官|커맨더|사령관|oathbreakers?|signature spells?",
    Part.COMPANION: "companions?|compagnon?|gefahrte|companero|companheiro"
    "|спутник|компаньон|напарник|相棒|行侣|行侶|단짝",
    Part.START: "leaders?|bases?|(digi-? ?)?eggs?( deck)?|digitama|runes?( deck| pool)?|legends?"
    "|battlefields?|(chosen )?champions?|don(!!)?( deck)?|starts outside the deck|arena cards",
    Part.OUT: "maybe( ?board)?|considering|wish ?(list|board)|acquire(board)?|tokens?( & extras)?"
    "|not in the deck|outside( the game)?|skills?|attractions|sticker( sheet)?s|contraptions|schemes|planes"
    "|(attraction|sticker|contraption|scheme|planar|plane|planechase|archenemy) deck|phenomena"
    "|planes (and|&) phenomena|conspiracies|dungeons|emblems|(display|oversized?)( commanders?| cards?)",
}
_KIND_PATTERNS = {
    "monster": "((normal|effect|ritual|pendulum) )?monsters?",
    "spell": "(other |non-?creature )?spells?|instants? (and|&|/) sorc(\\.|eries)?",
    "trap": "traps?",
    "land": "(basic |non-?basic )?lands?",
    "creature": "creatures?",
    "instant": "instants?",
    "sorcery": "sorcery|sorceries",
    "artifact": "artifacts?",
    "enchantment": "enchantments?",
    "planeswalker": "planeswalkers?",
    "battle": "battles?",
    "pokemon": "pokemons?",
    "trainer": "trainers?|dresseurs?|treinador(es)?|entrenador(es)?|allenator[ei]",
    "supporter": "supporters?",
    "item": "items?",
    "tool": "(pokemon )?tools?",
    "stadium": "stadiums?",
    "energy": "energy|energies?|energien|energias?",
    "character": "characters?",
    "event": "events?",
    "unit": "((ground|space) )?units?",
}
_PART = re.compile(
    "|".join(f"(?P<{part.name}>{normalize_name(names)})" for part, names in _PART_PATTERNS.items())
)
_KIND = re.compile("|".join(f"(?P<{kind}>{names})" for kind, names in _KIND_PATTERNS.items()))
_GAME_HINTS = {
    "rune": "riftbound",
    "battlefield": "riftbound",
    "base": "star-wars",
    "egg": "digimon",
    "digitama": "digimon",
}

_MAX_HEADING_LENGTH = 100
_EMOJI = "\u2600-\u27bf\u2b00-\u2bff\ufe0f\U0001f300-\U0001faff"
_HEADING = re.compile(
    rf"""
    (?P<mark> (?: (?: // | [\#!\[*_=~-]++ ) (?: \s?[=~-]{{2,}}+ )? )? ) [\s*_{_EMOJI}]*+
    (?P<title> [^\W_].{{0,60}}? )
    (?P<count> [\s*_:–—-]* (?: [(\[] \s? \d+ (?:/\d+)? (?:\s\w+)? \s? [)\]]
        | (?<=[\s:]) x?\d+ (?:\scards)? ) )?
    (?P<end> [\s\]*_=~:/{_EMOJI}-]* )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_TOTAL = re.compile(
    r"\W*(?:(?:total(?: (?:de|di|of))?(?: (?:cards|cartes|cartas|carte))?|karten insgesamt"
    r"|(?:cartas|carte) total\w*)\W+(\d{1,4})(?: cards)?|(\d{1,4}) cards?(?: total)?)\W*"
)
# Patterns of exporter boilerplate, each with the game that it indicates.
_BOILERPLATE = [
    (re.compile(pattern), game_hint)
    for pattern, game_hint in (
        (r"\W*$", None),
        (r"# ?(created|generated) by\b", None),
        (r"\*+ .*pokemon (trading card game|tcg online)", "pokemon"),
        (r"energy ?: ?(\W*(grass|fire|water|lightning|psychic|fighting|darkness|metal))+$", "pocket"),
        (r"(\[metadata\]$|layout (main|sideboard):|// ?deck file for magic)", "magic"),
        (r"# (class: |year of the |to use this deck, copy)|aae[a-z0-9+/]{20,}=*$", "hearthstone"),
        (r"\W*format ?[:=] ?(standard |historic )?brawl$", "brawl"),
        (r"\W*format ?[:=] ?oathbreaker$", "oathbreaker"),
        (r"\W*(deck ?)?(name|title|author|creator|format|source|date|description) ?[:=](?!.* x\d+$)", None),
        (r"// ?digimon deck ?list$", "digimon"),
        (r"\W*skill( card)? ?: ?[^\W\d]", "speed-duel"),
        (r"about$|(deck type|tags)=", None),
    )
]


@dataclass(frozen=True, slots=True)
class Heading:
    title: str
    part: Part | None
    kind: str
    marked: bool
    """Whether punctuation marks the line as a heading, regardless of its title."""

    @property
    def is_known(self) -> bool:
        return bool(self.part or self.kind)

    @property
    def game_hint(self) -> str | None:
        if self.title == "skill":
            return "speed-duel"
        if self.title.startswith(("oathbreaker", "signature spell")):
            return "oathbreaker"
        return next(
            (game for word, game in _GAME_HINTS.items() if self.part is Part.START and word in self.title),
            None,
        )


def find_part(title: str) -> Part | None:
    match = _PART.fullmatch(normalize_name(title))
    return Part[match.lastgroup] if match and match.lastgroup else None


def find_kind(title: str) -> str:
    match = _KIND.fullmatch(normalize_name(title))
    return (match and match.lastgroup) or ""


def parse_heading(line: str) -> Heading | None:
    """Parse `line` as a heading such as `Sideboard`, `// Lands`, `[Main]` or `Trainer Cards - 33`."""
    match = _HEADING.fullmatch(line) if len(line) <= _MAX_HEADING_LENGTH else None
    if not match:
        return None
    title = match["title"].lower()
    subject = re.sub(r" cards?$", "", title)
    marked = (
        match["mark"] not in ("", "*", "-")
        or ":" in match["end"]
        or bool(match["count"] and line[-1] in ")]")
    )
    return Heading(title, find_part(subject) or find_part(title), find_kind(subject), marked)


def parse_stated_total(line: str) -> int | None:
    match = _TOTAL.fullmatch(normalize_name(line))
    return int(match[1] or match[2]) if match else None


def match_boilerplate(line: str) -> tuple[bool, str | None]:
    """Return whether `line` is exporter boilerplate, and the game that it indicates."""
    normalized = normalize_name(line)
    return next(
        ((True, game_hint) for pattern, game_hint in _BOILERPLATE if pattern.match(normalized)), (False, None)
    )
