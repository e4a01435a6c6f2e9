"""Colours. Series follow Okabe and Ito's palette and the bands follow viridis, for colour-blind readers."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Theme:
    background: str
    text_colour: str
    secondary_text: str
    grid: str
    highlight: str
    """The background of a marked row."""
    unmarked: str
    series: tuple[str, ...]


# Charts have an opaque background, so they look the same on Discord's light and dark themes.
SCREEN = Theme(
    background="#1b1f2a",
    text_colour="#ffffff",
    secondary_text="#bcc4d6",
    grid="#394052",
    highlight="#273248",
    unmarked="#69728a",
    series=("#56b4e9", "#f0a622", "#e8ecf4", "#12b886", "#d98cb8", "#f0e442"),
)
PRINT = Theme(
    background="#ffffff",
    text_colour="#161a24",
    secondary_text="#505869",
    grid="#d8dce5",
    highlight="#e4f0fa",
    unmarked="#a3abbc",
    series=("#0072b2", "#e69f00", "#30343f", "#009e73", "#cc79a7", "#d55e00"),
)

BANDS = (
    "#482878",
    "#424086",
    "#38598c",
    "#2e6f8e",
    "#25808e",
    "#22a088",
    "#35b779",
    "#6ccd5a",
    "#b0dd2f",
    "#fde725",
)
"""One colour for each band of a heat map, in order of increasing luminance."""
BAND_TEXT_COLOURS = (SCREEN.text_colour,) * 5 + (PRINT.text_colour,) * 5
