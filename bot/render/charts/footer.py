"""The deck and the question, below a chart."""

from bot.render.canvas import Canvas
from bot.render.charts.parts import CONTENT_WIDTH, MARGIN, WIDTH, Drawing
from bot.render.glyphs import wrap_lines

_FONT_SIZE = 20
_LINE_HEIGHT = 26
_MAX_LINES = 4


def add_footer(drawing: Drawing, reading: str) -> Drawing:
    """Return `drawing` above `reading`. If too long, its rules and question are truncated separately."""
    if not reading:
        return drawing
    lines = wrap_lines(reading, CONTENT_WIDTH, _FONT_SIZE, _MAX_LINES + 1)
    rules, separator, question = reading.rpartition(" · ")
    if len(lines) > _MAX_LINES and separator:
        lines = wrap_lines(rules, CONTENT_WIDTH, _FONT_SIZE, _MAX_LINES // 2)
        lines += wrap_lines(question, CONTENT_WIDTH, _FONT_SIZE, _MAX_LINES - len(lines))

    def draw_with_footer(canvas: Canvas) -> None:
        drawing.draw(canvas)
        canvas.draw_box(MARGIN, drawing.height, WIDTH - MARGIN, drawing.height + 1, canvas.theme.grid)
        for index, line in enumerate(lines):
            y = drawing.height + 22 + index * _LINE_HEIGHT
            canvas.draw_text(MARGIN, y, line, _FONT_SIZE, canvas.theme.secondary_text)

    return Drawing(drawing.height + len(lines) * _LINE_HEIGHT + 20, draw_with_footer)
