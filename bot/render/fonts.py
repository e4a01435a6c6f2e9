"""Font selection. A fallback font is located and opened only when a character needs it."""

from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path

import matplotlib
from matplotlib.font_manager import findSystemFonts
from matplotlib.ft2font import FT2Font

UNITS_PER_EM = 256
FALLBACK_FILE_NAMES = ("Loma.ttf", "wqy-microhei.ttc")
"""Thai, then Chinese, Japanese and Korean. Both have TrueType outlines, which ReportLab requires."""


@cache
def get_default_font_path(bold: bool) -> Path:
    """Return the font that matplotlib ships, so that charts look the same on every machine."""
    return Path(matplotlib.get_data_path(), "fonts", "ttf", f"DejaVuSans{'-Bold' * bold}.ttf")


@cache
def list_fallback_paths() -> tuple[Path, ...]:
    """Return the installed fonts among FALLBACK_FILE_NAMES, in that order."""
    installed = {path.name: path for path in map(Path, findSystemFonts())}
    return tuple(installed[name] for name in FALLBACK_FILE_NAMES if name in installed)


@cache
def load_font(path: Path) -> FT2Font:
    font = FT2Font(str(path))
    font.set_size(UNITS_PER_EM, 72)
    return font


@lru_cache(maxsize=4096)
def find_font_path(character: str, bold: bool) -> Path | None:
    """Return the first font that has `character`, or None. Whether there is one is independent of `bold`."""
    code_point = ord(character)
    if all(load_font(get_default_font_path(weight)).get_char_index(code_point) for weight in (False, True)):
        return get_default_font_path(bold)
    return next((path for path in list_fallback_paths() if load_font(path).get_char_index(code_point)), None)


def get_font_path(character: str, bold: bool) -> Path:
    return find_font_path(character, bold) or get_default_font_path(bold)


def split_font_runs(text: str, bold: bool) -> list[tuple[Path, str]]:
    """Return the maximal substrings of `text` that use one font, each with that font."""
    if text.isascii():
        return [(get_default_font_path(bold), text)]
    runs = groupby(text, key=lambda character: get_font_path(character, bold))
    return [(path, "".join(characters)) for path, characters in runs]
