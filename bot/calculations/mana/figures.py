"""The values, notes and JSON that the mana report and its comparison share."""

from fractions import Fraction
from typing import Any

from bot.games.mana.report import ManaReport, SpellOdds
from bot.models.estimate import add_margin
from bot.models.report import Section
from bot.text_format import format_list

COLOR_NAMES = {"W": "White", "U": "Blue", "B": "Black", "R": "Red", "G": "Green", "C": "Colourless"}
MAX_CHART_ROWS = 5
_MAX_SUMMARY_NAMES = 4


def get_on_curve(spell: SpellOdds) -> Fraction:
    return add_margin(spell.odds.probability, spell.odds.margin)


def get_given_lands(spell: SpellOdds) -> Fraction | None:
    """Return the conditional probability, with the margin divided by the probability of its condition."""
    odds = spell.odds
    if odds.given_lands is None:
        return None
    scale = float(odds.given_lands / odds.probability) if odds.probability else 1
    return add_margin(odds.given_lands, odds.margin * scale)


def build_notes(figures: ManaReport) -> tuple[str, ...]:
    """Return the short notes that name the cards with no figure and the lands that are undercounted."""
    groups = (
        ("No figure, as the cost is unknown or never reached", figures.unknown_costs),
        ("Not understood, so counted for the least they do", [land.name for land in figures.unread_lands]),
        ("Counted in part", [land.name for land in figures.limited_lands]),
    )
    return tuple(
        f"{label}: {format_list(names, maximum=_MAX_SUMMARY_NAMES)}." for label, names in groups if names
    )


def build_note_sections(figures: ManaReport) -> tuple[Section, ...]:
    """Return every card that `build_notes` counts, with the text in question, and the largest margin."""
    margin = max((spell.odds.margin for spell in figures.spells), default=0)
    margin_note = (
        f"Figures with ≈ are not exact. Each is within about {max(100 * margin, 0.01):.2f} points on curve."
    )
    groups = {
        "Cards with no figure": figures.unknown_costs,
        "Text not understood": [f"{land.name}: {' '.join(land.unread)}" for land in figures.unread_lands],
        "Text that needs more than lands": [
            f"{land.name}: {' '.join(land.unused)}" for land in figures.limited_lands
        ],
        "Accuracy": [margin_note] if margin else [],
    }
    return tuple(Section(title, notes=tuple(notes)) for title, notes in groups.items() if notes)


def build_data(figures: ManaReport) -> dict[str, Any]:
    return {
        "spells": [
            {
                "name": spell.name,
                "cost": spell.cost,
                "turn": spell.turn,
                "on_curve": spell.odds.probability,
                "given_lands": spell.odds.given_lands,
                "sources_needed": spell.sources_needed,
                **({"margin": 100 * spell.odds.margin} if spell.odds.margin else {}),
            }
            for spell in figures.spells
        ],
        "lands": figures.land_count,
        "colors": {
            color.color: {"sources": color.sources, "needed": color.needed, "spell": color.hardest_spell}
            for color in figures.colors
        },
        "swaps": [swap._asdict() for swap in figures.swaps],
        "unknown_costs": figures.unknown_costs,
        "unread_lands": [land.name for land in figures.unread_lands],
        "limited_lands": [land.name for land in figures.limited_lands],
    }
