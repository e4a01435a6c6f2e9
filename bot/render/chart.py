"""A chart as a PNG for Discord."""

import io
from fractions import Fraction
from string import printable

from matplotlib.backends.backend_agg import RendererAgg
from PIL import Image

from bot.models.report import Bars, Chart, HeatMap, Lines, Ranking, Series
from bot.render import glyphs
from bot.render.canvas import AggCanvas
from bot.render.charts import bars, heat_map, lines, ranking
from bot.render.charts.footer import add_footer
from bot.render.charts.parts import WIDTH, Drawing
from bot.render.theme import SCREEN

_IMAGE_WIDTH = 800


def build_drawing(chart: Chart) -> Drawing:
    match chart:
        case Bars():
            return bars.build_drawing(chart)
        case Ranking():
            return ranking.build_drawing(chart)
        case Lines():
            return lines.build_drawing(chart)
        case HeatMap():
            return heat_map.build_drawing(chart)


def render_png(chart: Chart, reading: str = "") -> bytes:
    """Render `chart` above `reading`, its report's deck and question, since images get forwarded alone."""
    height, draw = add_footer(build_drawing(chart), reading)
    size = _IMAGE_WIDTH, round(height * _IMAGE_WIDTH / WIDTH)
    renderer = RendererAgg(*size, 72)
    canvas = AggCanvas(renderer, SCREEN, _IMAGE_WIDTH / WIDTH)
    canvas.draw_box(0, 0, WIDTH, height + 1, SCREEN.background)
    draw(canvas)
    image = Image.frombuffer("RGBA", size, renderer.buffer_rgba(), "raw", "RGBA", 0, 1)
    png = io.BytesIO()
    image.convert("RGB").quantize(method=Image.Quantize.FASTOCTREE).save(png, "PNG", compress_level=1)
    return png.getvalue()


def warm_up() -> None:
    """Load the fonts and the encoder, so that the first request does not pay for them."""
    for bold in False, True:
        glyphs.measure_width(printable, 1, bold)
    render_png(Lines("Warm", "up", ("1", "2"), (Series("", (Fraction(1, 3), Fraction(1, 2))),)))
