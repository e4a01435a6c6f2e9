import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.cards import magic, pokemon
from bot.cards.catalog import CardCatalog
from bot.cards.index import Family, write_index
from bot.cards.metadata import Starts
from tests.catalog import build_small_catalog


def test_an_index_written_later_is_loaded(tmp_path):
    catalog = CardCatalog(tmp_path / "cards")
    version = catalog.version
    assert not catalog.has_game("magic") and catalog.find_by_name("magic", "Forest") is None
    build_small_catalog(tmp_path / "cards")
    assert catalog.has_game("commander") and catalog.find_by_name("magic", "Forest").any_number
    assert catalog.version != version
    assert not catalog.has_game("lorcana") and catalog.find_by_name("lorcana", "Forest") is None


def test_artworks(catalog):
    assert {catalog.find_by_passcode(code).name for code in (14558127, 14558128, 14558129)} == {
        "Ash Blossom & Joyous Spring"
    }
    assert (
        catalog.find_by_passcode(14558126)
        is catalog.find_by_passcode(14558130)
        is catalog.find_by_passcode(10**30)
        is None
    )


@pytest.mark.parametrize(
    ("game", "spelling", "name"),
    [
        ("yugioh", "maxx “c”", 'Maxx "C"'),
        ("speed-duel", "Blue Eyes White Dragon", "Blue-Eyes White Dragon"),
        ("yugioh", "Droll and Lock Bird", "Droll & Lock Bird"),
        *(
            ("magic", spelling, "Fire // Ice")
            for spelling in ("Fire // Ice", "fire / ice", "Fire/Ice", "Fire")
        ),
        ("magic", "Bonecrusher Giant", "Bonecrusher Giant // Stomp"),
        ("magic", "Sol Ring // Sol Ring", "Sol Ring"),
        ("pokemon", "pokegear 3.0", "Pokégear 3.0"),
        ("pokemon", "Boss’s Orders (Ghetsis)", "Boss's Orders"),
        *(
            ("pokemon", spelling, "Water Energy")
            for spelling in ("Basic {W} Energy", "basic water energy", "{w} energy")
        ),
        ("pokemon", "Telepathic {P} Energy", "Telepathic Psychic Energy"),
    ],
)
def test_spellings(catalog, game, spelling, name):
    assert catalog.find_by_name(game, spelling).name == name


def test_only_a_modal_back_is_a_land(catalog):
    modal = catalog.find_by_name("magic", "Bala Ged Recovery")
    assert modal.types == {"sorcery", "land"} and modal.land_on_back
    assert catalog.find_by_name("magic", "Search for Azcanta").types == {"enchantment"}
    assert catalog.find_by_name("magic", "Bonecrusher Giant").types == {"creature"}
    assert not magic.build_entry("East // West", "modal_dfc", "Land // Land").metadata.land_on_back


def test_a_full_name_ranks_above_a_face_name(tmp_path):
    cards = [
        magic.build_entry("Scholar // Recall", "prepare", "Creature // Instant"),
        magic.build_entry("Recall", "normal", "Sorcery"),
    ]
    write_index(Family.MAGIC.get_index_path(tmp_path), cards)
    assert CardCatalog(tmp_path).find_by_name("magic", "Recall").types == {"sorcery"}


@pytest.mark.parametrize(
    ("line", "name"),
    [
        (("Pidgey", "MEW", "169"), "Pidgey"),
        (("Reptincel", "MEW", "169"), "Charmeleon"),
        (("", "mew", "004"), "Charmander"),
        (("Gardevoir", "SVI", "86"), "Gardevoir ex"),
        (("Gardevoir EX", "SVI", "86"), "Gardevoir ex"),
        (("GARDEVOIR EX", "SVI", "999"), "Gardevoir ex"),
        (("Gardevoir ex", "", ""), "Gardevoir ex"),
        (("Gardevoir-EX", "", ""), "Gardevoir EX"),
        (("Gardevoir EX", "", ""), None),
        (("gardevoir ex", "", ""), None),
        (("Iono", "NEW", "1"), "Iono"),
        (("", "SMP", "SM130"), "Manectric"),
        (("", "B2", "1"), "Alakazam"),
        (("Ledyba", "", ""), None),
        (("", "", ""), None),
    ],
)
def test_a_pokemon_name_is_checked_against_its_print(catalog, line, name):
    metadata = catalog.find_pokemon("pokemon", *line)
    assert (metadata and metadata.name) == name


def test_pocket_has_its_own_sets(catalog):
    assert catalog.find_pokemon("pocket", "", "B2", "1").name == "Ledyba"
    assert catalog.find_pokemon("pocket", "", "PROMO-A", "007").name == "Professor's Research"


def test_set_up_exceptions_belong_to_prints(catalog):
    assert catalog.find_pokemon("pokemon", "Cinderace", "MEG", "28").starts is Starts.ALWAYS
    assert catalog.find_pokemon("pokemon", "Cinderace", "SSH", "34").starts is Starts.IF_BASIC
    assert catalog.find_by_name("pokemon", "Cinderace") is None
    assert catalog.find_by_name("pokemon", "Snorlax Doll").starts is Starts.ALWAYS
    assert catalog.find_by_name("pokemon", "Manectric").starts is Starts.GOING_SECOND
    assert catalog.find_by_name("pokemon", "Shedinja").starts is Starts.NEVER


def test_symbols_distinguish_pokemon(tmp_path):
    names = ["Nidoran ♀", "Nidoran♂", "Ditto", "Ditto ◇", "Unown", "Unown ?"]
    write_index(
        Family.POKEMON.get_index_path(tmp_path),
        [pokemon.build_entry("pokemon", name, ["pokemon"], "", []) for name in names],
    )
    spelling = ["Nidoran♀", "nidoran ♂", "ditto", "Ditto {*}", "unown", "Unown ?"]
    assert [CardCatalog(tmp_path).find_by_name("pokemon", name).name for name in spelling] == [
        "Nidoran♀",
        *names[1:],
    ]


@given(st.lists(st.text(st.sampled_from("zq 09/-{}*[(:'\n\0\ud800%♀"), max_size=8), min_size=3, max_size=3))
def test_arbitrary_text_matches_no_card(catalog, words):
    assert catalog.find_pokemon("pokemon", *words) is None
    assert catalog.find_by_name("magic", words[0]) is catalog.find_by_name("yugioh", words[0]) is None
