"""Invented lands, each as rules text for the product and as plain data for the brute force."""

# One land a line reads better than wrapped lines.
# ruff: noqa: E501

from collections.abc import Callable
from dataclasses import dataclass

from bot.cards.details import MagicDetails, MagicFace
from bot.decks.deck import Card

COLORS = {"Plains": "W", "Island": "U", "Swamp": "B"}


@dataclass(frozen=True, eq=False)
class Side:
    types: frozenset = frozenset()
    mana: Callable = lambda battlefield, is_new: []
    """Returns the alternatives, each (symbols paid, mana made). Lower-case mana pays only for the spell."""
    is_untapped: Callable = lambda others, hand, turn: True
    finds: Callable | None = None
    untaps_found: Callable = lambda others: True
    rule: str = ""


def count_typed(sides, *types):
    is_swamp = "Swamp" in types and any(side.rule == "swamps" for side in sides)
    return sum(is_swamp or not side.types.isdisjoint(types) for side in sides)


def make_side(outputs="", types="", **fields):
    fields.setdefault("mana", lambda battlefield, is_new: [((), output) for output in outputs.split()])
    return Side(frozenset(types.split()), **fields)


def is_never(*_):
    return False


def list_pool_mana(battlefield, is_new):
    others = [side for side in battlefield if side.rule != "pool"]
    # What a land could produce does not depend on whether its ability may be activated.
    any_field = [LANDS["Plains"][0][2]] * 3
    return [((), unit.upper()) for side in others for _, made in side.mana(any_field, True) for unit in made]


_FETCH = "{T}, Sacrifice this land: Search your library for a %s card, put it onto the battlefield%s, then shuffle."
_WU = "{T}: Add {W} or {U}."
_UNLESS = "This land enters tapped unless you control %s.\n" + _WU
_TAPPED = "This land enters tapped.\n"

# The name, then the type line, the text and the Side of each face.
LANDS = {
    "Plains": [("Basic Land — Plains", "", make_side("W", "basic Plains"))],
    "Island": [("Basic Land — Island", "", make_side("U", "basic Island"))],
    "Swamp": [("Basic Land — Swamp", "", make_side("B", "basic Swamp"))],
    "Frozen": [("Basic Snow Land — Island", "({T}: Add {U}.)", make_side("U", "basic Island snow"))],
    "Blank": [("Land", "{T}: You gain 1 life.", make_side())],
    "Pain": [("Land", "{T}: Add {C}.\n{T}: Add {W} or {B}. Pain deals 1 damage to you.", make_side("C W B"))],
    "Shock": [("Land — Plains Island", "As Shock enters, you may pay 2 life. If you don't, it enters tapped.", make_side("W U", "Plains Island"))],
    "Surveil": [("Land — Island Swamp", _TAPPED + "When this land enters, surveil 1.", make_side("U B", "Island Swamp", is_untapped=is_never))],
    "Triome": [("Land — Plains Island Swamp", "Triome enters tapped.\nCycling {3}", make_side("W U B", "Plains Island Swamp", is_untapped=is_never))],
    "Fast": [("Land", _UNLESS % "two or fewer other lands", make_side("W U", is_untapped=lambda others, *_: len(others) <= 2))],
    "Den": [("Land", "If you control two or more other lands, Den enters tapped.\n{T}: Add {B}.", make_side("B", is_untapped=lambda others, *_: len(others) < 2))],
    "Slow": [("Land", _UNLESS % "two or more other lands", make_side("W U", is_untapped=lambda others, *_: len(others) >= 2))],
    "Check": [("Land", _UNLESS % "a Plains or an Island", make_side("W U", is_untapped=lambda others, *_: count_typed(others, "Plains", "Island")))],
    "Castle": [("Land", _UNLESS % "a Swamp", make_side("W U", is_untapped=lambda others, *_: count_typed(others, "Swamp")))],
    "Battle": [("Land — Plains Island", _UNLESS % "two or more basic lands", make_side("W U", "Plains Island", is_untapped=lambda others, *_: count_typed(others, "basic") >= 2))],
    "Town": [("Land", "Town enters tapped unless it's your first, second, or third turn of the game.\n" + _WU, make_side("W U", is_untapped=lambda others, hand, turn: turn <= 3))],
    "Snarl": [("Land", "As Snarl enters, you may reveal a Plains or Island card from your hand. If you don't, Snarl enters tapped.\n" + _WU, make_side("W U", is_untapped=lambda others, hand, turn: count_typed(hand, "Plains", "Island")))],
    "Verge": [("Land", "{T}: Add {W}.\n{T}: Add {U}. Activate only if you control a Plains or an Island.", make_side(mana=lambda field, _: [((), "W")] + [((), "U")] * bool(count_typed(field, "Plains", "Island"))))],
    "Meeting": [("Land", "{T}: Add {C}.\n{T}: Add {W} or {B}. Activate only if Meeting entered this turn or if you control a basic land.", make_side(mana=lambda field, is_new: [((), "C")] + [((), "W"), ((), "B")] * bool(is_new or count_typed(field, "basic"))))],
    "Temple": [("Land", "{T}: Add {C}{C}. Activate only if you control three or more lands.", make_side(mana=lambda field, _: [((), "CC")] * (len(field) >= 3)))],
    "Tomb": [("Land", "{T}: Add {C}{C}. This land deals 2 damage to you.", make_side("CC"))],
    "Filter": [("Land", "{T}: Add {C}.\n{W/U}, {T}: Add {W}{W}, {W}{U}, or {U}{U}.", make_side(mana=lambda *_: [((), "C"), *((("WU",), made) for made in ("WW", "WU", "UU"))]))],
    "Signet": [("Land", "{1}, {T}: Add {U}{B}.", make_side(mana=lambda *_: [(("1",), "UB")]))],
    "Prism": [("Land", "{T}: Add {C}.\n{1}, {T}: Add one mana of any color.", make_side(mana=lambda *_: [((), "C"), *((("1",), made) for made in "WUB")]))],
    "Cavern": [("Land", "As Cavern enters, choose a creature type.\n{T}: Add {C}.\n{T}: Add one mana of any color. Spend this mana only to cast a creature spell of the chosen type.", make_side("C w u b"))],
    "Tower": [("Land", "{T}: Add one mana of any color in your commander's color identity.", make_side("W B"))],
    "Bog": [("Land", "Each land is a Swamp in addition to its other land types.", make_side("B", "Swamp", rule="swamps"))],
    "Pool": [("Land", "{T}: Add one mana of any type that a land you control could produce.", make_side(mana=list_pool_mana, rule="pool"))],
    "Left // Right": [("Land", "{T}: Add {W}.", make_side("W")), ("Land", "{T}: Add {B}.", make_side("B"))],
    "Rite // Mire": [("Instant", "Draw a card.", None), ("Land", _TAPPED + "{T}: Add {B}.", make_side("B", is_untapped=is_never))],
    "Strand": [("Land", _FETCH % ("Plains or Island", ""), make_side(finds=lambda side: side.types & {"Plains", "Island"}))],
    "Flats": [("Land", _FETCH % ("Plains or Swamp", ""), make_side(finds=lambda side: side.types & {"Plains", "Swamp"} and not side.rule))],
    "Wilds": [("Land", _FETCH % ("basic land", " tapped"), make_side(finds=lambda side: "basic" in side.types, untaps_found=is_never))],
    "Passage": [("Land", _FETCH % ("basic land", " tapped") + " Then if you control four or more lands, untap that land.", make_side(finds=lambda side: "basic" in side.types, untaps_found=lambda others: len(others) >= 3))],
    "Bounce": [("Land", _TAPPED + "When this land enters, return a land you control to its owner's hand.\n{T}: Add {W}{U}.", make_side("WU", is_untapped=is_never, rule="bounce"))],
    "Lair": [("Land — Lair", "When this land enters, sacrifice it unless you return a non-Lair land you control to its owner's hand.\n{T}: Add {W}, {U}, or {B}.", make_side("W U B", rule="lair"))],
    "Spire": [("Land", _TAPPED + "When Spire enters, sacrifice it unless you pay {1}.\n{T}: Add one mana of any color.", make_side("W U B", is_untapped=is_never, rule="spire"))],
}  # fmt: skip
ORDER_DEPENDENT = ("Bounce", "Lair", "Spire")


def make_land(name, copies):
    faces = [
        MagicFace(face_name, "" if side else "{B}", type_line, text)
        for face_name, (type_line, text, side) in zip(name.split(" // "), LANDS[name], strict=True)
    ]
    details = MagicDetails("modal_dfc" if len(faces) > 1 else "normal", tuple(faces))
    return Card(name, copies, frozenset({"land"}), details=details)


def make_spell(name, copies, cost="{1}", type_line="Creature — Elf", identity=""):
    face = MagicFace(name, cost, type_line, "")
    return Card(name, copies, details=MagicDetails("normal", (face,), color_identity=frozenset(identity)))


COMMANDER = make_spell("General", 1, "{W}{B}", identity="WB")
