import gzip

import pytest

from bot.cards.catalog import CardCatalog
from bot.cards.index import Family
from bot.cards.metadata import Starts
from bot.cards.tables import import_tables
from bot.errors import UserError
from tests.catalog import build_small_catalog

YUGIOH = 'passcode\tname\tkind\tdeck\n10\t"A" Cell\tSpell\tmain\n20\tBig Knight\tMonster\textra\n'
MAGIC = "name\tlayout\ttype_line\nBog\tnormal\tLand\n"


def test_tables_as_a_spreadsheet_saves_them(tmp_path):
    (tmp_path / "ygo.tsv").write_text(YUGIOH, encoding="utf-8-sig", newline="\r\n")
    (tmp_path / "mtg.tsv.gz").write_bytes(gzip.compress(MAGIC.encode()))
    assert import_tables(tmp_path, tmp_path / "cards") == {Family.YUGIOH: 2, Family.MAGIC: 1}
    catalog = CardCatalog(tmp_path / "cards")
    assert catalog.find_by_passcode(10).name == '"A" Cell' and catalog.find_by_passcode(20).extra_deck
    assert catalog.find_by_name("magic", "bog").types == {"land"}


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (gzip.compress(MAGIC.encode())[:-12], "cannot be read"),
        (b"a photo", "cannot be read"),
        (gzip.compress(b"name\tlayout\ttype_line\n"), "no cards"),
        (gzip.compress(b"name\tlayout\nBog\tnormal\n"), "no column 'type_line'"),
        (gzip.compress(b"name\tlayout\ttype_line\nBog\tnormal\n"), "line 2"),
    ],
    ids=["cut short", "not a table", "no cards", "missing column", "short row"],
)
def test_one_invalid_table_aborts_the_import(tmp_path, contents, cause):
    catalog = build_small_catalog(tmp_path / "cards")
    version = catalog.version
    (tmp_path / "ygo.tsv").write_text(YUGIOH)
    (tmp_path / "mtg.tsv.gz").write_bytes(contents)
    with pytest.raises(UserError, match=cause):
        import_tables(tmp_path, tmp_path / "cards")
    assert catalog.version == version


def test_a_directory_without_tables_is_rejected(tmp_path):
    with pytest.raises(UserError, match="holds none of"):
        import_tables(tmp_path / "nowhere", tmp_path / "cards")


def test_the_real_tables(shared, tmp_path):
    import_tables(shared / "cards", tmp_path)
    catalog = CardCatalog(tmp_path)
    starts = {
        Starts.ALWAYS: ["MEG 28", "CRZ 44", "STS 96", "PAR 175"],
        Starts.GOING_SECOND: ["CES 52", "SMP 130"],
        Starts.NEVER: ["VIV 66"],
        Starts.IF_BASIC: ["CRZ 43", "CRZ GG25", "SHF SV017", "SVP 1"],
    }
    for expected, prints in starts.items():
        assert {catalog.find_pokemon("pokemon", "", *print_id.split()).starts for print_id in prints} == {
            expected
        }
    assert catalog.find_by_name("pokemon", "Potion").types == {"trainer", "item"}
    assert catalog.find_by_name("pokemon", "Metal Energy").any_number
    assert catalog.find_by_name("magic", "Agadeem's Awakening").land_on_back


@pytest.mark.parametrize(
    "table",
    [
        'Passcode\t Name \tKind\tDeck\n \n1234\t"Bug ""Z"""\tmonster\tmain\n\t\t\t\n',
        '"passcode"\t"name"\t"kind"\t"deck"\r\n"1234"\t"Bug ""Z"""\t"monster"\t"main"\r\n',
    ],
)
def test_a_table_saved_again_by_a_spreadsheet(tmp_path, table):
    (tmp_path / "ygo.tsv").write_bytes(table.encode())
    assert list(import_tables(tmp_path, tmp_path / "cards").values()) == [1]
    assert CardCatalog(tmp_path / "cards").find_by_passcode(1234).name == 'Bug "Z"'


def test_an_unwritable_directory_is_reported(tmp_path):
    (tmp_path / "mtg.tsv").write_text(MAGIC)
    (tmp_path / "taken").touch()
    with pytest.raises(UserError, match=r"Cannot write .*taken"):
        import_tables(tmp_path, tmp_path / "taken" / "cards")
