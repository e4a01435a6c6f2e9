"""A chart as vector graphics and searchable text in a PDF."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas as ReportLabCanvas
from reportlab.pdfgen.pathobject import PDFPathObject
from reportlab.platypus import Flowable

from bot.models.report import Chart
from bot.render.canvas import DASH_PATTERN, Canvas, Point, get_marker_path
from bot.render.chart import build_drawing
from bot.render.charts.parts import WIDTH
from bot.render.fonts import split_font_runs
from bot.render.theme import PRINT

_POINTS_PER_PIXEL = 0.5


@cache
def register_font(path: Path) -> str:
    """Register the font at `path` with ReportLab, and return its name."""
    registerFont(TTFont(path.stem, str(path)))
    return path.stem


class _PdfCanvas(Canvas):
    """Draws below the origin of `pdf`, whose y-axis points up."""

    def __init__(self, pdf: ReportLabCanvas) -> None:
        super().__init__(PRINT)
        self._pdf = pdf

    def _build_path(self, points: Sequence[Point]) -> PDFPathObject:
        path: PDFPathObject = self._pdf.beginPath()
        for index, (x, y) in enumerate(points):
            (path.lineTo if index else path.moveTo)(x, -y)
        return path

    def draw_box(self, left: float, top: float, right: float, bottom: float, colour: str) -> None:
        self._pdf.setFillColor(colour)
        self._pdf.rect(left, -bottom, right - left, bottom - top, stroke=0, fill=1)

    def draw_line(self, points: Sequence[Point], colour: str, width: float, dashed: bool = False) -> None:
        self._pdf.setStrokeColor(colour)
        self._pdf.setLineWidth(width)
        self._pdf.setDash(DASH_PATTERN if dashed else [])
        self._pdf.drawPath(self._build_path(points))

    def draw_marker(self, x: float, y: float, shape: str, size: float, colour: str) -> None:
        outline = np.asarray(get_marker_path(shape).to_polygons()[0])
        self._pdf.setFillColor(colour)
        path = self._build_path([(x + dx * size, y - dy * size) for dx, dy in outline])
        self._pdf.drawPath(path, stroke=0, fill=1)

    def _draw_glyphs(self, x: float, y: float, text: str, size: float, colour: str, bold: bool) -> None:
        self._pdf.setFillColor(colour)
        line = self._pdf.beginText(x, -y)
        for path, run in split_font_runs(text, bold):
            line.setFont(register_font(path), size)
            line.textOut(run)
        self._pdf.drawText(line)


class ChartFlowable(Flowable):
    def __init__(self, chart: Chart) -> None:
        super().__init__()
        self._drawing = build_drawing(chart)
        self.width, self.height = WIDTH * _POINTS_PER_PIXEL, self._drawing.height * _POINTS_PER_PIXEL
        self.hAlign = "CENTER"

    def draw(self) -> None:
        self.canv.translate(0, self.height)
        self.canv.scale(_POINTS_PER_PIXEL, _POINTS_PER_PIXEL)
        self._drawing.draw(_PdfCanvas(self.canv))
