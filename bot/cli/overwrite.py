"""Which existing files a command may replace: only an earlier output of the same type, unless forced."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from bot.cli.parser import STANDARD_INPUT, Parser
from bot.cli.resources import Resources
from bot.errors import UserError
from bot.files import is_same_file

BACKUP, DECK_EXPORT = "backup", "deck export"

# Each pattern matches the start of an output of that type, in this release and in earlier ones.
_SIGNATURES = {
    # Byte 18 is 1 in a backup and 2 in a live database, which is in WAL mode.
    BACKUP: rb"SQLite format 3\0..\x01(?=.*alembic_version)(?=.*pk_memberships)",
    DECK_EXPORT: rb"// Game: \S+\n",
    # 800 pixels wide, with a palette, at zlib's fastest level.
    ".png": rb"\x89PNG.{8}IHDR\0\0\x03\x20.{5}\x03.{,800}IDAT\x78\x01",
    ".csv": rb"\xef\xbb\xbf(Chance|Answer),.*\r\nReading,",
    ".pdf": rb"%PDF.*/Creator \(Draw Odds\)",
}
_MAX_INSPECTED_BYTES = 16 * 2**20


def add_force_option(parser: Parser) -> None:
    parser.add_flag("force", "Replace a file that Draw Odds did not write")


def check_outputs(
    resources: Resources, outputs: Mapping[Path, str], inputs: Iterable[str | None] = (), *, force: bool
) -> None:
    """Raise UserError unless every path in `outputs`, which maps to its output type, may be written.

    Even with `force`, a path may not be one of `inputs`, another output or the database.
    """
    used_paths = [Path("/dev/stdin" if name == STANDARD_INPUT else name) for name in inputs if name]
    for path, output_type in outputs.items():
        if any(is_same_file(path, other) for other in used_paths):
            raise UserError(
                f"This command already uses {path}, so it cannot write there. Choose another file."
            )
        used_paths.append(path)
        is_unrelated = _is_unrelated_file(path, output_type)
        # A deck export may have any name, including that of a database file that does not exist yet.
        if (is_unrelated or output_type == DECK_EXPORT) and resources.open_database().is_database_file(path):
            raise UserError(f"{path} is part of the database itself. Choose another file.")
        if is_unrelated and not force:
            raise UserError(
                f"{path} exists and is not an earlier output of this command. "
                "Choose another file, or add --force to replace it."
            )


def _is_unrelated_file(path: Path, output_type: str) -> bool:
    if not os.path.isfile(path):  # noqa: PTH113  Path.is_file raises for a name that is too long.
        return False
    try:
        with path.open("rb") as file:
            content = file.read(_MAX_INSPECTED_BYTES)
    except OSError:
        return True
    return bool(content) and not re.match(_SIGNATURES[output_type], content, re.DOTALL)
