"""The drawing primitives of a chart, in pixels from the top left, and their raster implementation.

matplotlib's figures, axes and text artists cost many times what rasterising does, so `AggCanvas` calls the
renderer directly.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from bot.render import glyphs
from bot.render.theme import Theme

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
DASH_PATTERN = [10.0, 8.0]

Point = tuple[float, float]

_UNIT_SQUARE = Path.unit_rectangle()
_to_rgba = cache(to_rgba)


@cache
def get_marker_path(shape: str) -> Path:
    """Return the outline of the matplotlib marker `shape`, one unit wide and centred on the origin."""
    style = MarkerStyle(shape)
    return style.get_path().transformed(style.get_transform())


class Canvas(ABC):
    def __init__(self, theme: Theme) -> None:
        self.theme = theme

    @abstractmethod
    def draw_box(self, left: float, top: float, right: float, bottom: float, colour: str) -> None: ...

    @abstractmethod
    def draw_line(self, points: Sequence[Point], colour: str, width: float, dashed: bool = False) -> None: ...

    @abstractmethod
    def draw_marker(self, x: float, y: float, shape: str, size: float, colour: str) -> None: ...

    @abstractmethod
    def _draw_glyphs(self, x: float, y: float, text: str, size: float, colour: str, bold: bool) -> None:
        """Draw `text` with its baseline starting at `x`, `y`."""

    def draw_text(
        self, x: float, y: float, text: str, size: float, colour: str, align: float = LEFT, bold: bool = False
    ) -> None:
        """Draw `text` on one line, with the middle of its capitals at `y`."""
        if (text := glyphs.replace_missing_glyphs(text)).strip():
            left = x - align * glyphs.measure_width(text, size, bold) if align else x
            self._draw_glyphs(left, round(y + size * glyphs.CAPITAL_HEIGHT / 2), text, size, colour, bold)


class AggCanvas(Canvas):
    def __init__(self, renderer: RendererAgg, theme: Theme, scale: float = 1) -> None:
        """`scale` is the number of `renderer` pixels per canvas pixel."""
        super().__init__(theme)
        self._scale = scale
        self._renderer = renderer
        self._fill_context = renderer.new_gc()
        self._fill_context.set_linewidth(0)
        self._fill_context.set_snap(False)

    def _build_transform(self, x: float, y: float, x_scale: float, y_scale: float) -> Affine2D:
        scale, height = self._scale, self._renderer.height
        rows = (x_scale * scale, 0, x * scale), (0, y_scale * scale, height - y * scale), (0, 0, 1)
        return Affine2D(np.array(rows, float))

    def _fill_path(self, path: Path, transform: Affine2D, colour: str) -> None:
        self._renderer.draw_path(self._fill_context, path, transform, _to_rgba(colour))

    def draw_box(self, left: float, top: float, right: float, bottom: float, colour: str) -> None:
        """Fill a rectangle of at least one pixel, snapped to the pixel grid so that its edges are sharp."""
        x0, y0, x1, y1 = (round(edge * self._scale) / self._scale for edge in (left, top, right, bottom))
        pixel = 1 / self._scale
        transform = self._build_transform(x0, y0, max(x1 - x0, pixel), -max(y1 - y0, pixel))
        self._fill_path(_UNIT_SQUARE, transform, colour)

    def draw_line(self, points: Sequence[Point], colour: str, width: float, dashed: bool = False) -> None:
        context = self._renderer.new_gc()
        context.set_foreground(_to_rgba(colour))
        context.set_linewidth(width * self._scale)
        if dashed:
            context.set_dashes(0, DASH_PATTERN)
        self._renderer.draw_path(context, Path(points), self._build_transform(0, 0, 1, -1))

    def draw_marker(self, x: float, y: float, shape: str, size: float, colour: str) -> None:
        self._fill_path(get_marker_path(shape), self._build_transform(x, y, size, size), colour)

    def _draw_glyphs(self, x: float, y: float, text: str, size: float, colour: str, bold: bool) -> None:
        self._fill_path(glyphs.build_outline(text, bold), self._build_transform(x, y, size, size), colour)
