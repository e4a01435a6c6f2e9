"""Card details, from tables and from the providers."""

import json

import pytest

from bot.cards.catalog import CardCatalog
from bot.cards.details import Ability, MagicDetails, MagicFace, PokemonDetails, Stage, YugiohDetails
from bot.cards.index import Family
from bot.cards.tables import import_tables
from bot.cards.update import update_cards
from bot.decks.read import read_decklist
from bot.decks.resolve import resolve_deck
from bot.errors import UserError
from tests.cards.mock_providers import MockProviders, make_magic_card, make_pokemon_card, make_yugioh_card

SUPPLEMENTARY_TYPE_LINES = ["Plane — Moor", "Phenomenon", "Ongoing Scheme", "Artifact — Attraction",
                            "Stickers", "Vanguard", "Conspiracy"]  # fmt: skip
TABLES = {
    "mtg": [
        "name;layout;type_line;mana_cost;mana_value;color_identity;power;oracle_text",
        r"Elf // Glade;modal_dfc;Creature — Elf // Land;{1}{G};2;UG;1+*;Reach\nHaste // {T}: Add {U}.",
        "Hot // Cold;split;Instant // Sorcery;{R} // {U};2;UR;;Burn. // Chill.",
        "Husk;normal;Creature;{B};1;B;1;Devoid",
        "Omen;normal;Sorcery;;0;U;;Suspend 2",
        *(f"{line};normal;{line};;0;;;" for line in SUPPLEMENTARY_TYPE_LINES),
    ],
    "ygo": [
        "passcode;name;kind;deck;flags;level;attribute;race;atk;def;series;text;limit_tcg;limit_ocg",
        r"10;Imp;Monster;main;Tuner|Effect;3;DARK;Winged Beast;?;0;Impish|Dark counterpart;Hop.\nSkip.;0;",
        "20;Rush;Spell;main;Quick-Play;;;;;;;Run.;1;2",
        "30;Tower;Monster;extra;Xyz|Effect;4;EARTH;Rock;100;200;;Stand.;;",
    ],
    "ptcg": [
        "game;set_code;number;name;supertype;subtypes;basic_pokemon;tcgdex_id;hp;types;evolves_from;effect;abilities",
        "tcg;SVI;1;Chick;Pokémon;Basic;1;sv01-1;50;Fire;;;",
        "tcg;SVI;2;Chick;Pokémon;Basic;1;sv01-2;70;Fire;;;Peep: Draw a card.",
        "tcg;SVI;3;Hen;Pokémon;Stage 1;0;sv01-3;90;Fire;Chick;;",
        r"tcg;SVI;32;Roc ex;Pokémon;Stage 2|ex;0;sv01-32;300;Fire;Hen;;Soar: Fly.\nThen land.",
        "tcg;SVI;5;Net;Trainer;Item;0;sv01-5;;;;New wording.;",
        "tcg;BLW;6;Net;Trainer;Item;0;bw1-6;;;;Old wording.;",
    ],
}


def write_table(directory, name, rows):
    (directory / f"{name}.tsv").write_text("\n".join(rows).replace(";", "\t"), encoding="utf-8")


def download_sample_cards(directory):
    elf = {"name": "Elf", "mana_cost": "{1}{G}", "type_line": "Creature — Elf", "colors": ["G"],
           "power": "1+*", "oracle_text": "Reach\nHaste"}  # fmt: skip
    glade = {"name": "Glade", "mana_cost": "", "type_line": "Land", "oracle_text": "{T}: Add {U}."}
    imp = {"typeline": ["Winged Beast", "Tuner", "Effect"], "level": 3, "attribute": "DARK", "atk": -1,
           "def": 0, "race": "Winged Beast", "archetype": "Impish",
           "banlist_info": {"ban_tcg": "Forbidden"}}  # fmt: skip
    limits = {"ban_tcg": "Limited", "ban_ocg": "Semi-Limited"}
    with MockProviders() as server:
        server.magic = [
            make_magic_card("Elf // Glade", "Creature — Elf // Land", "modal_dfc", cmc=2.0,
                       color_identity=["G", "U"], card_faces=[elf, glade]),
            make_magic_card("Hot // Cold", "Instant // Sorcery", "split", colors=["R", "U"]),
            make_magic_card("Husk", "Creature", colors=[]),
            make_magic_card("Omen", "Sorcery", colors=["U"]),
            *(make_magic_card(line, line) for line in SUPPLEMENTARY_TYPE_LINES),
        ]  # fmt: skip
        server.yugioh = [
            make_yugioh_card("Imp", "Tuner Monster", 10, desc="Hop.\r\nSkip.", **imp),
            make_yugioh_card("Rush", "Spell Card", 20, race="Quick-Play", desc="Run.", banlist_info=limits),
            make_yugioh_card("Tower", "XYZ Monster", 30, level=4),
        ]
        server.sets["sv01"]["releaseDate"] = "2023-03-31"
        server.sets["bw1"] = {"serie": {"id": "bw"}, "tcgOnline": "BLW", "releaseDate": "2011-04-25"}
        server.pokemon = [
            make_pokemon_card("Chick", "sv01-001", stage="Basic", hp=50, types=["Fire"]),
            make_pokemon_card("Chick", "sv01-002", stage="Basic", hp=70, types=["Fire"],
                         abilities=[{"name": "Peep", "effect": "Draw a card."}, {"type": "Ability"}]),
            make_pokemon_card("Hen", "sv01-003", stage="Stage1", evolveFrom="Chick"),
            make_pokemon_card("Roc ex", "sv01-032", stage="Stage2", evolveFrom="Hen", hp=300, types=["Fire"],
                         abilities=[{"name": "Soar", "effect": "Fly.\n\nThen land."}]),
            make_pokemon_card("Net", "sv01-005", "Trainer", trainerType="Item", effect="New wording."),
            make_pokemon_card("Net", "bw1-6", "Trainer", trainerType="Item", effect="Old wording."),
        ]  # fmt: skip
        update_cards(directory, server.build_clients())


@pytest.fixture(scope="module", params=["tables", "services"])
def catalog(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp("cards")
    if request.param == "tables":
        for name, rows in TABLES.items():
            write_table(directory, name, rows)
        import_tables(directory, directory)
    else:
        download_sample_cards(directory)
    return CardCatalog(directory)


def test_magic_details(catalog):
    faces = (
        MagicFace("Elf", "{1}{G}", "Creature — Elf", "Reach\nHaste"),
        MagicFace("Glade", "", "Land", "{T}: Add {U}."),
    )
    expected = MagicDetails("modal_dfc", faces, 2, frozenset("G"), frozenset("UG"), "1+*")
    assert catalog.find_by_name("magic", "Elf").details == expected and not expected.is_supplementary
    colors = [catalog.find_by_name("magic", name).details.colors for name in ("Hot", "Husk", "Omen")]
    assert colors == [{"R", "U"}, set(), {"U"}]


@pytest.mark.parametrize("type_line", SUPPLEMENTARY_TYPE_LINES)
def test_supplementary_cards_are_recognized(catalog, type_line):
    assert catalog.find_by_name("magic", type_line).details.is_supplementary


def test_yugioh_details(catalog):
    assert catalog.find_by_passcode(10).details == YugiohDetails(
        "monster", {"tuner", "effect"}, 3, None, "dark", "winged beast", None, 0, {"Impish"},
        "Hop.\nSkip.", 0, 3
    )  # fmt: skip
    assert catalog.find_by_passcode(20).details == YugiohDetails(
        "spell", {"quick-play"}, archetypes=set(), text="Run.", limit_tcg=1, limit_ocg=2
    )
    assert (catalog.find_by_passcode(30).details.level, catalog.find_by_passcode(30).details.rank) == (
        None,
        4,
    )


def test_pokemon_details(catalog):
    assert catalog.find_by_name("pokemon", "Roc ex").details == PokemonDetails(
        Stage.STAGE_2, {"ex"}, True, True, 300, (300, 300), {"fire"}, "Hen", "Chick", None,
        (Ability("Soar", "Fly.\nThen land."),),
    )  # fmt: skip
    assert catalog.find_pokemon("pokemon", "Net", "BLW", "6").details.text == "New wording."


def test_a_name_has_only_the_details_that_its_prints_share(catalog):
    expected = PokemonDetails(Stage.BASIC, frozenset(), False, False, hp_range=(50, 70), types={"fire"})
    assert catalog.find_by_name("pokemon", "Chick").details == expected
    deck = resolve_deck(read_decklist(b"3 Chick SVI 1\n1 Chick SVI 2", catalog, "pokemon"), "Deck", catalog)
    [card] = deck.main
    assert card.details == expected
    assert [details.hp for details in card.entry_details] == [50, 70]


def test_a_table_without_the_optional_columns_has_unknown_details(tmp_path):
    write_table(tmp_path, "mtg", ["name;layout;type_line", "Bog;normal;Land"])
    write_table(tmp_path, "ygo", ["passcode;name;kind;deck", "10;Imp;Monster;main"])
    import_tables(tmp_path, tmp_path)
    assert CardCatalog(tmp_path).find_by_name("magic", "Bog").details == MagicDetails(
        "normal", (MagicFace("Bog", None, "Land"),)
    )
    assert CardCatalog(tmp_path).find_by_passcode(10).details == YugiohDetails("monster")


def test_a_non_numeric_cell_is_rejected(tmp_path):
    write_table(tmp_path, "ygo", ["passcode;name;kind;deck;level", "10;Imp;Monster;main;four"])
    with pytest.raises(UserError, match="line 2, level must be a number"):
        import_tables(tmp_path, tmp_path)


def test_recorded_provider_responses(shared, tmp_path):
    upstream = shared / "cards" / "upstream"
    with MockProviders() as server:
        server.magic = list(map(json.loads, (upstream / "scryfall_cards.jsonl").read_bytes().splitlines()))
        server.yugioh = json.loads((upstream / "ygoprodeck_v7_cardinfo_2020.json").read_bytes())["data"]
        assert update_cards(tmp_path, server.build_clients())[Family.MAGIC] == 13
    catalog = CardCatalog(tmp_path)
    assert [face.mana_cost for face in catalog.find_by_name("magic", "Driven").details.faces] == [
        "{1}{G}",
        "{1}{B}",
    ]
    assert catalog.find_by_name("magic", "Turntimber Symbiosis").details.colors == {"G"}
    reversible = catalog.find_by_name("magic", "Zndrsplt, Eye of Wisdom").details
    assert (len(reversible.faces), reversible.mana_value) == (1, 5)
    link = catalog.find_by_passcode(63288574).details
    assert (link.level, link.rank, link.limit_tcg, link.limit_ocg) == (None, 1, 3, 1)
