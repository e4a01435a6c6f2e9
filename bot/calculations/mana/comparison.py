"""The mana report before and after a swap."""

from fractions import Fraction

from bot.calculations.mana.figures import (
    COLOR_NAMES,
    MAX_CHART_ROWS,
    build_data,
    build_note_sections,
    build_notes,
    get_on_curve,
)
from bot.decks.deck import Deck
from bot.errors import UserError
from bot.games.mana.report import ManaReport
from bot.models.estimate import add_margin, get_margin
from bot.models.number_format import format_percent, format_points
from bot.models.report import Points, Ranking, Report, Row, Section, Series


def build_comparison(deck: Deck, swapped: Deck, before: ManaReport, after: ManaReport) -> Report:
    if not after.spells:
        raise UserError("swap leaves no spell with a known cost, so there is nothing to compare.")
    old, new = ({spell.name: get_on_curve(spell) for spell in each.spells} for each in (before, after))
    changes = {name: _compute_change(old[name], new[name]) for name in old if name in new}
    spell_rows = tuple(
        Row(name, (old.get(name), new.get(name), Points(changes[name]) if name in changes else None))
        for name in old | new
    )
    old_sources = {color.color: color.sources for color in before.colors}
    color_rows = tuple(
        Row(COLOR_NAMES[color.color], (old_sources.get(color.color), color.sources, color.needed))
        for color in after.colors
    )
    old_mean, new_mean = _compute_mean(before), _compute_mean(after)
    change = _compute_change(old_mean, new_mean)
    charted = sorted(changes, key=lambda name: -abs(changes[name]))[:MAX_CHART_ROWS]
    sections = (
        Section("Sources", color_rows, ("", "Was", "Now", "Need")),
        Section("Spells on curve", spell_rows, ("", "Before", "After", "Change"), summary_rows=()),
    )
    series = Series("", tuple(changes[name] for name in charted))
    return Report(
        headline=_build_headline(change),
        caption=f"{_describe_swap(deck, swapped)}: the average spell is on curve "
        f"{format_percent(old_mean)} → {format_percent(new_mean)}",
        reading="",
        notes=build_notes(after),
        sections=tuple(section for section in sections if section.rows),
        chart=Ranking("Largest changes, in points", tuple(charted), (series,), points=True)
        if charted
        else None,
        details=(sections[-1], *build_note_sections(after)),
        data={**build_data(after), "before": build_data(before), "change": change},
    )


def _build_headline(change: Fraction) -> str:
    if not change:
        return "No change"
    if abs(change) <= get_margin(change):
        return f"Too close to call: {format_points(change)}"
    return f"{'Better' if change > 0 else 'Worse'}: {format_points(change)} points"


def _compute_change(before: Fraction, after: Fraction) -> Fraction:
    # The margins are bounds and not sampling errors, so they add.
    return add_margin(Fraction(after) - Fraction(before), get_margin(before) + get_margin(after))


def _compute_mean(figures: ManaReport) -> Fraction:
    """Return the mean probability of paying on curve, weighted by each spell's copies."""
    copy_count = sum(spell.card.copies for spell in figures.spells)
    total = sum((spell.card.copies * spell.odds.probability for spell in figures.spells), Fraction(0))
    margin = sum(spell.card.copies * spell.odds.margin for spell in figures.spells)
    return add_margin(total / copy_count, margin / copy_count)


def _describe_swap(deck: Deck, swapped: Deck) -> str:
    changes: dict[str, int] = {}
    for sign, cards in ((-1, deck.main), (1, swapped.main)):
        for card in cards:
            changes[card.name] = changes.get(card.name, 0) + sign * card.copies
    ordered = sorted(changes.items(), key=lambda item: item[1] > 0)
    return ", ".join(
        f"{'+' if change > 0 else '−'}{abs(change)} {name}" for name, change in ordered if change
    )
