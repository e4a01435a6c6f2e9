"""The clauses of Magic rules text that search, draw, look or add mana."""

import re
from collections.abc import Callable
from dataclasses import replace

from bot.games.effects.definition import (
    EVERY_CARD,
    AddMana,
    Area,
    Branch,
    Draw,
    Effect,
    Look,
    Move,
    Shuffle,
    Step,
    build_search,
)
from bot.games.effects.filters import ANY_CARD, UNBOUNDED, Bound, CardFilter, Criteria
from bot.games.play.grammar import Grammar, UnreadableTextError, parse_number

_HAND, _REVEALED = Area.HAND, Area.REVEALED
_TYPE_WORDS = (
    "basic|snow|legendary|land|creature|artifact|enchantment|instant|sorcery|planeswalker|battle|permanent|"
    "white|blue|black|red|green|colorless"
)
_NUMBER = r"(an?|one|two|three|four|five|six|seven|eight|\d)"
_CARD = r"(?:it|them|that card|the card|those cards)"
_REVEAL = rf"(?:,? (?:and )?reveal {_CARD})?"
_SEARCH = (
    rf"(?:You may )?search your library(?: and/or graveyard)? for (?:up to )?{_NUMBER} ([^.]+?){_REVEAL}"
)
_SHUFFLE = (
    r"(?:,? then shuffle|\. Then shuffle|\. If you search your library this way, shuffle)(?: your library)?"
)
_THEN = r"(?:then |and )?"


def parse_selector(text: str) -> CardFilter:
    """Parse `basic Plains, Island, or Swamp card` or `creature card with mana value 2 or less`."""
    bounds: tuple[Bound, ...] = ()
    if match := re.search(r" with (mana value|power) (\d+|X)(?: or (less|greater))?$", text):
        # X is 1, as it is in the cost.
        value = 1 if match[2] == "X" else int(match[2])
        bounds = (
            Bound(
                match[1], 0 if match[3] == "less" else value, UNBOUNDED if match[3] == "greater" else value
            ),
        )
        text = text[: match.start()]
    if not re.search(r"\bcards?$", text):
        raise UnreadableTextError(text)
    alternatives = []
    for phrase in re.split(r"(?<=card) (?:and/)?or (?:an? )?|(?<=cards) (?:and/)?or ", text):
        parts = [
            part.split()
            for part in re.split(r",? (?:and/)?or |, (?!non)", re.sub(r" ?\bcards?$", "", phrase))
        ]
        # In "basic Plains or Island" the supertype applies to each type.
        shared = [word for word in parts[0][:-1] if word in ("basic", "snow", "legendary")]
        if len(parts) > 1 and (len(parts[0]) > len(shared) + 1 or any(len(part) != 1 for part in parts[1:])):
            raise UnreadableTextError(text)
        alternatives += [replace(_parse_criteria(shared + part), bounds=bounds) for part in parts]
    return tuple(alternatives)


def build_battlefield_filter(card_filter: CardFilter) -> CardFilter:
    """Exclude the lands whose cost on entering is paid only by the land drop's effect."""
    return tuple(replace(c, excluded_traits=c.excluded_traits | {"entry cost"}) for c in card_filter)


def _parse_criteria(words: list[str]) -> Criteria:
    words = [word.removesuffix(",") for word in words]
    if not all(re.fullmatch(rf"(?:non)?(?:{_TYPE_WORDS})|[A-Z][a-z]+", word) for word in words):
        raise UnreadableTextError(" ".join(words))
    return Criteria(
        frozenset(word.lower() for word in words if not word.startswith("non")),
        excluded_traits=frozenset(word.removeprefix("non") for word in words if word.startswith("non")),
    )


def _build_steps(*steps: Step) -> Effect:
    return Effect(steps)


def _build_search(count: str, selector: str, destination: str) -> Effect:
    card_filter = parse_selector(selector)
    area = _HAND if "hand" in destination else Area.FIELD_TAPPED if "tapped" in destination else Area.FIELD
    if area is not _HAND:
        card_filter = build_battlefield_filter(card_filter)
    return _build_steps(build_search(card_filter, parse_number(count), area))


def _build_split_search(_count: str, selector: str) -> Effect:
    card_filter = parse_selector(selector)
    first = build_search(build_battlefield_filter(card_filter), 1, Area.FIELD_TAPPED)
    return _build_steps(replace(first, then=(build_search(card_filter),)))


def _build_land_placement(tapped: str | None) -> Effect:
    lands = build_battlefield_filter(parse_selector("land card"))
    return _build_steps(Move(_HAND, Area.FIELD_TAPPED if tapped else Area.FIELD, 1, lands, optional=True))


def _build_scry(keyword: str, count: str) -> Effect:
    destination = Area.BOTTOM if keyword.lower() == "scry" else Area.DISCARD
    return _build_steps(
        Look(int(count)),
        Move(_REVEALED, destination, EVERY_CARD, optional=True),
        Move(_REVEALED, Area.TOP, EVERY_CARD),
    )


def _build_look(count: str, take_count: str, selector: str | None, rest: str) -> Effect:
    card_filter = parse_selector(selector) if selector else ANY_CARD
    take = Move(_REVEALED, _HAND, parse_number(take_count), card_filter, optional=bool(selector))
    destination = Area.BOTTOM if "bottom" in rest else Area.DISCARD
    return _build_steps(Look(parse_number(count)), take, Move(_REVEALED, destination, EVERY_CARD))


def _build_reorder(count: str, may_shuffle: str | None) -> Effect:
    reorder: tuple[Step, ...] = (Move(_REVEALED, Area.TOP, EVERY_CARD),)
    if may_shuffle:
        reorder = (Branch((reorder, (Move(_REVEALED, Area.LIBRARY, EVERY_CARD), Shuffle()))),)
    return _build_steps(Look(parse_number(count)), *reorder)


def _build_cost(verb: str, count: str, noun: str) -> Effect:
    source = _HAND if verb.lower() == "discard" else Area.FIELD
    selector = noun if "card" in noun else f"{noun.removesuffix('s')} card"
    return Effect(costs=(Move(source, Area.DISCARD, parse_number(count), parse_selector(selector)),))


def _build_one_color_mana(count: str) -> Effect:
    return _build_steps(Branch(tuple((AddMana((color,) * parse_number(count)),) for color in "WUBRG")))


_REST = r"(?:on the bottom of your library(?: in (?:any|a random) order)?|into your graveyard)"
_LOOK = rf"(?:Look at|Reveal) the top {_NUMBER} cards of your library"
_RULES: list[tuple[str, Callable[..., Effect]]] = [
    (rf"As an additional cost to cast (?:this spell|~), (discard|sacrifice) {_NUMBER} (cards?|lands?|"
     rf"land card)(?=\.)",
     _build_cost),
    (r"(Sacrifice) (a) (land)(?=\. Search)", _build_cost),
    (rf"{_SEARCH},? (?:and )?put one onto the battlefield tapped and the other into your hand{_SHUFFLE}",
     _build_split_search),
    (rf"{_SEARCH},? (?:and )?put {_CARD} (into your hand|onto the battlefield(?: tapped)?){_SHUFFLE}",
     _build_search),
    (rf"{_SEARCH}, then shuffle and put {_CARD} on top(?: in any order)?(?=\.)",
     lambda count, selector: _build_steps(
         build_search(parse_selector(selector), parse_number(count), Area.TOP))),
    (r"You may put a land card from your hand onto the battlefield( tapped)?(?=\.)", _build_land_placement),
    (r"You may play an additional land this turn\. Draw a card(?=\.)",
     lambda: _build_steps(Draw(1), *_build_land_placement(None).steps)),
    (rf"{_THEN}(scry|surveil) (\d)", _build_scry),
    (rf"{_THEN}(?:you |target player )?draws? {_NUMBER} cards?(?=[.,]| and)",
     lambda count: _build_steps(Draw(parse_number(count)))),
    (rf"{_THEN}discards? {_NUMBER} cards?(?=[.,])",
     lambda count: _build_steps(Move(_HAND, Area.DISCARD, parse_number(count)))),
    (rf"then put {_NUMBER} cards? from your hand on (top|the bottom) of your library(?: in any order)?(?=\.)",
     lambda count, end: _build_steps(
         Move(_HAND, Area.TOP if end == "top" else Area.BOTTOM, parse_number(count)))),
    (rf"{_LOOK}\. Put {_NUMBER} of (?:them|those cards)() into your hand and the (?:rest|other) ({_REST})",
     _build_look),
    (rf"{_LOOK}\. You may (?:reveal|put) (?:up to )?{_NUMBER} ([^.]+?) from among them(?: and put "
     rf"{_CARD})? into your "
     rf"hand\. (?:Then )?put the rest ({_REST})", _build_look),
    (rf"{_LOOK}, then put them back in any order(\. You may shuffle)?", _build_reorder),
    (rf"{_THEN}(?:you )?mill {_NUMBER} cards?(?=[.,])",
     lambda count: _build_steps(Look(parse_number(count)), Move(_REVEALED, Area.DISCARD, EVERY_CARD))),
    (r"Add ((?:\{[WUBRGC]\})+)(?=\.)", lambda mana: _build_steps(AddMana(tuple(re.findall(r"\w", mana))))),
    (rf"Add {_NUMBER} mana (?:of any color|in any combination of colors)(?=\.)",
     lambda count: _build_steps(AddMana(("WUBRG",) * parse_number(count)))),
    (rf"Add {_NUMBER} mana of any one color(?=\.)", _build_one_color_mana),
    # These change nothing that a question counts.
    (rf"{_THEN}(?:you )?(?:lose|gain)s? \d life(?=[.,]| and)|Look at target player's hand(?=\.)", Effect),
    (r"If X is 10 or more, [^.]*|Shuffle ~ into its owner's library|Exile ~(?=\.)|Learn|Investigate(?=\.)",
     Effect),
]  # fmt: skip
CLAUSES = Grammar(_RULES)
