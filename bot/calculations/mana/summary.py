"""The mana report of one deck."""

from bot.calculations.mana.figures import (
    COLOR_NAMES,
    MAX_CHART_ROWS,
    build_data,
    build_note_sections,
    build_notes,
    get_given_lands,
    get_on_curve,
)
from bot.games.mana.report import ColorSources, ManaReport
from bot.models.estimate import Estimate
from bot.models.number_format import format_percent, format_points
from bot.models.report import Ranking, Report, Row, Section, Series
from bot.text_format import format_count


def build_summary(figures: ManaReport) -> Report:
    spells, weakest = figures.spells, figures.spells[0]
    spell_rows = tuple(Row(s.name, (s.turn, get_on_curve(s), get_given_lands(s))) for s in spells)
    color_rows = tuple(
        Row(COLOR_NAMES[color.color], (color.sources, _get_need(color)), marked=_count_missing(color) > 0)
        for color in figures.colors
    )
    hardest_rows = tuple(Row(COLOR_NAMES[color.color], (color.hardest_spell,)) for color in figures.colors)
    sections = (
        Section("", color_rows, ("Sources", "Have", "Need")),
        _build_swap_section(figures),
        Section(
            "Spells, weakest first", spell_rows, ("", "Turn", "On curve", "Given lands"), summary_rows=()
        ),
    )
    charted = spells[:MAX_CHART_ROWS]
    return Report(
        headline=_build_headline(figures),
        caption=f"Weakest: {weakest.name}, {format_percent(get_on_curve(weakest))} on turn {weakest.turn}",
        reading="",
        notes=build_notes(figures),
        sections=tuple(section for section in sections if section.rows or section.notes),
        chart=Ranking(
            "Weakest spells, on curve",
            tuple(spell.name for spell in charted),
            (Series("", tuple(map(get_on_curve, charted))),),
        ),
        details=(
            sections[-1],
            *build_note_sections(figures),
            *([Section("The spell that sets each need", hardest_rows)] if hardest_rows else []),
        ),
        data=build_data(figures),
    )


def build_unknown_costs_report(figures: ManaReport) -> Report:
    """Return the report of a deck in which no spell has a figure."""
    hint = "The card facts give no mana cost for them. Whoever runs the bot can run: drawodds cards update."
    return Report(
        headline="No spell's cost is known" if figures.unknown_costs else "No spells to cast",
        reading="",
        notes=(*build_notes(figures)[:1], hint) if figures.unknown_costs else (),
        data=build_data(figures),
    )


def _get_need(color: ColorSources) -> int | str:
    return "more lands" if color.needed is None else color.needed


def _count_missing(color: ColorSources) -> int:
    return 1 if color.needed is None else color.needed - color.sources


def _build_headline(figures: ManaReport) -> str:
    shortest = max(figures.colors, key=_count_missing, default=None)
    if shortest is None or _count_missing(shortest) <= 0:
        return "No colour is short"
    name = COLOR_NAMES[shortest.color]
    if shortest.needed is None:
        return f"{name} cannot reach the target"
    return f"{name} is {format_count(_count_missing(shortest), 'source')} short"


def _build_swap_section(figures: ManaReport) -> Section:
    margin = max(spell.odds.margin for spell in figures.spells)
    rows = tuple(
        Row(f"{number}) {swap.removed} → {swap.added} {format_points(Estimate(swap.gain, margin))}")
        for number, swap in enumerate(figures.swaps, 1)
    )
    if not figures.are_swaps_complete:
        notes: tuple[str, ...] = ("The search reached its time limit. Try others with swap.",)
    else:
        notes = () if rows else ("None found that raises the average.",)
    return Section("Land swaps, in points per spell", rows, notes=notes)
