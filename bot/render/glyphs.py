"""Text metrics and outlines. Glyphs are cached individually, so new labels are cheap too.

No text is parsed as mathtext, so dollar signs and backslashes are literal.
"""

import unicodedata
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from matplotlib.ft2font import FT2Font, Kerning, LoadFlags
from matplotlib.path import Path

from bot.render.fonts import UNITS_PER_EM, find_font_path, get_font_path, load_font
from bot.render.text import strip_control_codes

CAPITAL_HEIGHT = 0.73
"""In font sizes, as are all lengths before a size is applied."""
_MAX_LINE_LENGTH = 200
_MISSING_GLYPH = "□"


class _Glyph(NamedTuple):
    font: FT2Font
    glyph_index: int
    advance: float
    outline: Path


@lru_cache(maxsize=1024)
def _load_glyph(character: str, bold: bool) -> _Glyph:
    font = load_font(get_font_path(character, bold))
    advance = font.load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 65536
    vertices, codes = font.get_path()
    outline = Path(vertices / UNITS_PER_EM, codes)
    return _Glyph(font, font.get_char_index(ord(character)), advance / UNITS_PER_EM, outline)


@lru_cache(maxsize=4096)
def _get_advance(pair: str, bold: bool) -> float:
    """Return the advance of the first character of `pair`, kerned against a second one of the same font."""
    first, second = _load_glyph(pair[0], bold), _load_glyph(pair[-1], bold)
    if len(pair) == 1 or first.font is not second.font:
        return first.advance
    kerning = first.font.get_kerning(first.glyph_index, second.glyph_index, Kerning.UNSCALED)  # type: ignore[arg-type]
    return first.advance + kerning / first.font.units_per_EM


def _list_advances(text: str, bold: bool) -> list[float]:
    return [_get_advance(text[index : index + 2], bold) for index in range(len(text))]


def replace_missing_glyphs(text: str) -> str:
    """Return `text` on one line, with a box for each character that no font has."""
    text = strip_control_codes(text)
    if text.isascii():
        return text
    return "".join(
        character if find_font_path(character, False) else _MISSING_GLYPH
        for character in unicodedata.normalize("NFC", text)
    )


def measure_width(text: str, size: float, bold: bool = False) -> float:
    return size * sum(_list_advances(replace_missing_glyphs(text), bold))


def count_fitting_characters(text: str, max_width: float, size: float, bold: bool = False) -> int:
    """Return the length of the longest prefix of `text` that fits in `max_width`."""
    width = 0.0
    for index in range(len(text)):
        width += size * _get_advance(text[index : index + 2], bold)
        if width > max_width + 0.01:
            return index
    return len(text)


def fit_text(text: str, max_width: float, size: float, bold: bool = False) -> str:
    """Return `text`, truncated with an ellipsis if it is wider than `max_width`."""
    text = replace_missing_glyphs(text)
    if count_fitting_characters(text, max_width, size, bold) == len(text):
        return text
    return text[: count_fitting_characters(text, max_width - size, size, bold)].rstrip(" ,") + "…"


def wrap_text(text: str, max_width: float, size: float, bold: bool = False) -> list[str]:
    """Return `text` as lines no wider than `max_width`, broken at spaces where it has them."""
    text, lines = replace_missing_glyphs(text), []
    while (count := max(count_fitting_characters(text, max_width, size, bold), 1)) < len(text):
        space = text.rfind(" ", 1, count + 1)
        end = space if space > 0 else count
        lines.append(text[:end])
        text = text[end:].lstrip()
    return [*lines, text]


def wrap_lines(text: str, max_width: float, size: float, max_lines: int, bold: bool = False) -> list[str]:
    """Return `text` wrapped to at most `max_lines` lines, the last truncated with an ellipsis."""
    lines = wrap_text(text[: max_lines * _MAX_LINE_LENGTH], max_width, size, bold)
    if len(lines) > max_lines:
        lines[max_lines - 1 :] = [fit_text(" ".join(lines[max_lines - 1 :]), max_width, size, bold)]
    return lines


def build_outline(text: str, bold: bool) -> Path:
    """Return the outline of `text`, which must be non-empty and in the fonts, as one path at the origin."""
    shapes = [_load_glyph(character, bold).outline for character in text]
    vertices = np.concatenate([shape.vertices for shape in shapes])
    starts = [0.0, *accumulate(_list_advances(text, bold)[:-1])]
    vertices[:, 0] += np.repeat(starts, [len(shape) for shape in shapes])
    return Path(vertices, np.concatenate([np.asarray(shape.codes) for shape in shapes]))
