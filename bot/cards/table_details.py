"""Card details from the optional columns of a table row. A missing column leaves its field None."""

import re
from collections.abc import Mapping

from bot.cards import magic, yugioh
from bot.cards.details import Ability, MagicDetails, MagicFace, PokemonDetails, Stage, YugiohDetails
from bot.cards.pokemon_prints import parse_stage

Row = Mapping[str, str]

# The prefixes of TCGdex's set ids, oldest series first.
_SERIES = ("base", "gym", "neo", "ecard", "ex", "pop", "dp", "pl", "hgss", "col", "bw", "xy", "g", "sm",
           "swsh", "sv", "me")  # fmt: skip


def read_magic_details(row: Row) -> MagicDetails:
    names = row["name"].split(" // ")
    type_lines = row["type_line"].split(" // ")
    costs = _split_faces(row.get("mana_cost"), len(type_lines))
    texts = _split_faces(_read_text(row, "oracle_text"), len(type_lines))
    names += names[-1:] * len(type_lines)
    faces = tuple(map(MagicFace, names, costs, type_lines, texts))
    identity = row.get("color_identity")
    color_identity = None if identity is None else frozenset(identity.upper()) & frozenset("WUBRG")
    return MagicDetails(
        layout=row["layout"],
        faces=faces,
        mana_value=_read_integer(row, "mana_value"),
        colors=magic.derive_colors(row["layout"], faces, color_identity),
        color_identity=color_identity,
        power=row.get("power") or None,
    )


def read_yugioh_details(row: Row, kind: str) -> YugiohDetails:
    flags = _read_set(row, "flags", lower_case=True)
    level, rank = yugioh.split_level(_read_integer(row, "level"), flags or frozenset())
    archetypes = _read_set(row, "series")
    return YugiohDetails(
        kind=kind,
        flags=flags,
        level=level,
        rank=rank,
        attribute=row.get("attribute", "").lower() or None,
        race=row.get("race", "").lower() or None,
        attack=_read_integer(row, "atk"),
        defense=_read_integer(row, "def"),
        # `Recolored counterpart` and similar series describe the artwork.
        archetypes=archetypes and frozenset(name for name in archetypes if not name.endswith(" counterpart")),
        text=_read_text(row, "text") or None,
        limit_tcg=_read_limit(row, "limit_tcg"),
        limit_ocg=_read_limit(row, "limit_ocg"),
    )


def read_pokemon_details(row: Row, *, is_basic: bool) -> PokemonDetails:
    stage = parse_stage(row["subtypes"].partition("|")[0])
    abilities = _read_text(row, "abilities")
    return PokemonDetails(
        stage=Stage.BASIC if is_basic else None if stage is Stage.BASIC else stage,
        hp=_read_integer(row, "hp") or None,
        types=_read_set(row, "types", lower_case=True) or None,
        evolves_from=row.get("evolves_from") or None,
        text=_read_text(row, "effect") or None,
        abilities=None if abilities is None else _parse_abilities(abilities),
    )


def read_release_order(row: Row) -> tuple[str | int, ...]:
    """Return a sort key for the print's age, from its `tcgdex_id` and then its `regulation_mark`."""
    set_id = row.get("tcgdex_id", "").rpartition("-")[0]
    prefix, digits = re.split(r"(?=\d)|$", set_id, maxsplit=1)
    series = prefix if prefix in _SERIES else prefix.removesuffix("p")
    number = re.match(r"(\d\d?)?", digits)
    mark = row.get("regulation_mark", "").upper()
    return (
        _SERIES.index(series) if series in _SERIES else -1,
        int(number[0]) if number and number[0] else 0,
        mark if len(mark) == 1 else "",
    )


def _parse_abilities(text: str) -> tuple[Ability, ...]:
    abilities: list[Ability] = []
    for line in text.splitlines():
        name, separator, effect = line.partition(": ")
        if separator and "." not in name.rstrip("."):
            abilities.append(Ability(name, effect))
        else:
            last = abilities.pop() if abilities else Ability("", "")
            abilities.append(Ability(last.name, f"{last.text}\n{line}".strip()))
    return tuple(abilities)


def _split_faces(value: str | None, face_count: int) -> list[str | None]:
    if value is None:
        return [None] * face_count
    parts = [part.strip() for part in value.split("//", face_count - 1)]
    return [*parts, *[""] * (face_count - len(parts))]


def _read_text(row: Row, column: str) -> str | None:
    return row[column].replace("\\n", "\n") if column in row else None


def _read_set(row: Row, column: str, *, lower_case: bool = False) -> frozenset[str] | None:
    if column not in row:
        return None
    return frozenset(filter(None, (row[column].lower() if lower_case else row[column]).split("|")))


def _read_integer(row: Row, column: str) -> int | None:
    value = row.get(column, "")
    if value in ("", "?"):
        return None
    if not re.fullmatch(r"\d{1,9}(\.\d*)?", value):
        raise ValueError(f"{column} must be a number, not “{value}”")
    return int(float(value))


def _read_limit(row: Row, column: str) -> int | None:
    return yugioh.MAX_COPIES if row.get(column) == "" else _read_integer(row, column)
