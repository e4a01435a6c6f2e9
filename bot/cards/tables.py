"""Import of card metadata from tab-separated tables, for hosts that cannot reach the providers."""

import csv
import gzip
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import TypeVar

from bot.cards import magic, yugioh
from bot.cards.index import CardDataError, Family, IndexEntry, write_index
from bot.cards.metadata import BUILT_IN_TAGS, TRAINER_TYPES
from bot.cards.pokemon_prints import Print, build_entries
from bot.cards.table_details import (
    Row,
    read_magic_details,
    read_pokemon_details,
    read_release_order,
    read_yugioh_details,
)
from bot.errors import UserError
from bot.normalization import normalize_name

Record = TypeVar("Record")


def _parse_yugioh_row(row: Row) -> IndexEntry:
    # The `alias` column is not used: it also links cards that merely share a name in play.
    kind = _read_enum_cell(row, "kind", BUILT_IN_TAGS["yugioh"])
    extra_deck = _read_enum_cell(row, "deck", ("main", "extra")) == "extra"
    return yugioh.build_entry(
        row["name"],
        kind,
        [int(row["passcode"])],
        extra_deck=extra_deck,
        details=read_yugioh_details(row, kind),
    )


def _parse_magic_row(row: Row) -> IndexEntry:
    return magic.build_entry(
        row["name"],
        row["layout"],
        row["type_line"],
        text=row.get("oracle_text", ""),
        details=read_magic_details(row),
    )


def _parse_pokemon_row(row: Row) -> Print | None:
    kind = _read_enum_cell(row, "supertype", ("pokemon", "trainer", "energy"))
    subtypes = set(normalize_name(row["subtypes"]).replace("|", " ").split())
    types = {kind}
    if kind == "trainer":
        types |= subtypes.intersection(TRAINER_TYPES)
    elif kind == "pokemon":
        basic = _read_enum_cell(row, "basic_pokemon", ("0", "1", ""))
        if not basic:
            return None
        types |= {"basic"} if basic == "1" else set()
    printed_number = row.get("tcgdex_id", "").rpartition("-")[2]
    return Print(
        "pocket" if _read_enum_cell(row, "game", ("tcg", "pocket")) == "pocket" else "pokemon",
        row["name"],
        frozenset(types),
        row["set_code"],
        # Shiny Vault cards have one number in Pokémon TCG Live and another, such as SV17, on the card.
        (row["number"], printed_number) if printed_number.startswith("SV") else (row["number"],),
        read_pokemon_details(row, is_basic="basic" in types),
        read_release_order(row),
        basic_energy=kind == "energy" and "basic" in subtypes,
    )


def _read_enum_cell(row: Row, column: str, allowed: tuple[str, ...]) -> str:
    if (value := normalize_name(row[column])) not in allowed:
        raise ValueError(f"{column} cannot be “{row[column]}”")
    return value


_TABLES: dict[Family, tuple[str, Callable[[Path], list[IndexEntry]]]] = {
    Family.YUGIOH: ("ygo.tsv", lambda path: _read_table(path, _parse_yugioh_row)),
    Family.MAGIC: ("mtg.tsv", lambda path: _read_table(path, _parse_magic_row)),
    Family.POKEMON: ("ptcg.tsv", lambda path: list(build_entries(_read_table(path, _parse_pokemon_row)))),
}


def import_tables(source_dir: Path, directory: Path) -> dict[Family, int]:
    """Import the tables in `source_dir` and return their card counts. If one is invalid, none is imported."""
    entries_by_family = {}
    for family, (name, read_entries) in _TABLES.items():
        for path in (source_dir / f"{name}.gz", source_dir / name):
            if family not in entries_by_family and path.is_file():
                entries_by_family[family] = read_entries(path)
    if not entries_by_family:
        raise UserError(f"{source_dir} holds none of ygo.tsv.gz, mtg.tsv.gz and ptcg.tsv.gz.")
    return {
        family: write_index(family.get_index_path(directory), entries)
        for family, entries in entries_by_family.items()
    }


def _read_table(path: Path, read_row: Callable[[Row], Record | None]) -> list[Record]:
    try:
        entries = list(_iter_records(path, read_row))
    except KeyError as error:
        raise CardDataError(f"{path} has no column {error}. Nothing was imported.") from error
    except (OSError, EOFError, ValueError, zlib.error, csv.Error) as error:
        raise CardDataError(f"{path} cannot be read: {error}. Nothing was imported.") from error
    if not entries:
        raise CardDataError(f"{path} holds no cards. Nothing was imported.")
    return entries


def _iter_records(path: Path, read_row: Callable[[Row], Record | None]) -> Iterator[Record]:
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8-sig", newline="") as file:
        header = file.readline()
        # The tables quote nothing, since names hold quotation marks. A spreadsheet may quote every cell.
        quote = '"' if header.startswith('"') else None
        rows = csv.reader(chain([header], file), delimiter="\t", quotechar=quote)
        columns = [normalize_name(title) for title in next(rows, [])]
        for cells in rows:
            if not "".join(cells).strip(" -"):
                continue
            try:
                if len(cells) < len(columns):
                    raise ValueError("a column is missing")
                entry = read_row(dict(zip(columns, map(_unquote_cell, cells), strict=False)))
            except ValueError as error:
                raise ValueError(f"on line {rows.line_num}, {error}") from error
            if entry:
                yield entry


def _unquote_cell(text: str) -> str:
    """Return `text` without the quoting that a spreadsheet adds to a name with quotation marks."""
    text = unicodedata.normalize("NFC", text.strip())
    return text[1:-1].replace('""', '"') if '""' in text and text[0] == text[-1] == '"' else text
