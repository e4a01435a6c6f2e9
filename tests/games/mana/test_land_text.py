import pytest

from bot.decks.deck import Card
from bot.games.mana.cost import ANY_COLOR, COLOR_BITS, GENERIC
from bot.games.mana.deck import read_land
from bot.games.mana.land import COMMANDER, Ability, Entry, ManaContext, resolve_ability, resolve_entry
from bot.games.mana.land_text import parse_land
from tests.games.mana.lands import LANDS, make_land


def parse_text(text):
    return parse_land("Misty Hollow, the Deep", "normal", "Land", text)


@pytest.mark.parametrize("name", LANDS)
def test_every_kind_is_understood_whole(name):
    land = read_land(make_land(name, 1))
    assert (land.unread, land.unused) == ((), ())


def test_each_spelling_of_the_card_is_equivalent():
    spellings = ("This land enters", "Misty Hollow, the Deep enters", "Misty Hollow enters the battlefield")
    (face,) = {parse_text(f"{spelling} tapped.\n{{T}}: Add {{G}}.").faces[0] for spelling in spellings}
    assert (face.entry, face.abilities) == (Entry.NEVER, (Ability((COLOR_BITS["G"],)),))


@pytest.mark.parametrize(
    ("text", "entry", "outputs"),
    [
        ("This land enters tapped unless it is raining.\n{T}: Add {G}.", Entry.NEVER, [(16,)]),
        ("{T}: Add {C}.\n{T}: Add {G}. Activate only at night.", Entry.ALWAYS, [(32,)]),
        ("{T}: Add {G}. If it is night, add {B} instead.", Entry.ALWAYS, [(GENERIC,)]),
        ("{T}, Discard a card: Add {G}{G}.", Entry.ALWAYS, []),
        ("When this land enters, sacrifice three lands.\n{T}: Add {G}{G}{G}{G}.", Entry.NEVER, []),
        ("", Entry.NEVER, []),
    ],
)
def test_unread_text_counts_for_the_least_and_is_reported(text, entry, outputs):
    land = parse_text(text)
    assert len(land.unread) == 1
    assert (land.faces[0].entry, [ability.outputs for ability in land.faces[0].abilities]) == (entry, outputs)


def test_text_that_needs_a_nonland_is_reported_as_unused():
    land = parse_text(
        "This land enters tapped unless you control a red creature.\n"
        "{T}: Add {R} for each creature you control."
    )
    assert (land.unread, len(land.unused), land.faces[0].entry, land.faces[0].abilities) == (
        (),
        2,
        Entry.NEVER,
        (),
    )


def test_a_land_spends_the_energy_that_it_gives():
    ability = "{T}, Pay {E}: Add one mana of any color."
    assert parse_text(f"When this land enters, you get {{E}}{{E}}.\n{ability}").faces[0].abilities == (
        Ability((ANY_COLOR,)),
    )
    assert parse_text(ability).faces[0].abilities == ()


@pytest.mark.parametrize(
    ("traits", "expected"), [({"otter"}, True), ({"elf"}, False), ({"otter", COMMANDER}, False)]
)
def test_a_typal_land_reveals_the_spell_being_cast(traits, expected):
    land = parse_text(
        "As this land enters, you may reveal an Otter card from your hand. If you don't, it enters tapped."
    )
    assert (resolve_entry(land.faces[0].entry, ManaContext(frozenset(traits)), 1) is True) is expected


@pytest.mark.parametrize(
    ("traits", "expected"), [("otter", True), ("snow creature", True), ("creature", False), ("", False)]
)
def test_restricted_mana_pays_only_for_its_spells(traits, expected):
    (face,) = parse_text(
        "{T}: Add {G}. Spend this mana only to cast an Otter spell or a snow creature spell."
    ).faces
    assert bool(resolve_ability(face.abilities[0], face, ManaContext(frozenset(traits.split())))) is expected


def test_only_a_modal_back_face_is_a_land():
    arguments = ("Idol // Shrine", "Artifact // Land", "Draw a card. // {T}: Add {G}.")
    assert parse_land(arguments[0], "transform", *arguments[1:]) is None
    assert not parse_land(arguments[0], "modal_dfc", *arguments[1:]).is_front_land


def test_a_land_without_details_is_reported():
    assert read_land(Card("Mystery", 1, frozenset({"land"}))).unread
    assert not read_land(Card("Forest", 1)).unread
    assert read_land(Card("Mystery", 1)) is None
