"""For each Basic Pokémon, the probability that it can be the first Active Pokémon, and that it must."""

from dataclasses import replace

from bot.calculations.scenario.model import Scenario
from bot.calculations.scenario.whole_deck import count_group_copies
from bot.engine.goal import OPENING, AtLeast, Not
from bot.models.report import Report, Row, Section
from bot.query.groups import BASIC

_COLUMNS = ("Basic", "Can", "Must")
_MAX_SUMMARY_ROWS = 3
_LEGEND = "Can: it is in the hand you keep. Must: that hand has no other Basic."


def add_start_sections(report: Report, scenario: Scenario) -> Report:
    """Return `report` led by the named Basics, most copies first. Prints with one name are one row."""
    starters = scenario.deal.starters
    named = [
        (copies, name.label, name.cards & starters)
        for name in scenario.symbols.by_name.values()
        if (copies := count_group_copies(scenario, name.cards & starters))
        and (scenario.deck or name.label != BASIC)
    ]
    named.sort(key=lambda item: -item[0])
    # Basics with equal copies have equal probabilities.
    by_copies = {
        copies: (
            scenario.compute_goal_probability(AtLeast(1, cards, OPENING)),
            scenario.compute_goal_probability(Not(AtLeast(1, starters & ~cards, OPENING))),
        )
        for copies, cards in {copies: cards for copies, _, cards in named}.items()
    }
    data = {label: dict(zip(("can", "must"), by_copies[n], strict=True)) for n, label, _ in named}
    report = replace(report, data={**report.data, "starts": data})
    if not named:
        return report
    rows = tuple(Row(f"{copies} {label}", by_copies[copies]) for copies, label, _ in named)
    summary = Section("Starts", rows, _COLUMNS, summary_rows=range(_MAX_SUMMARY_ROWS))
    full = Section("Starts", rows, _COLUMNS, (_LEGEND,))
    return replace(
        report,
        sections=(replace(summary, is_excerpt=True), *report.sections),
        details=(full, *report.details),
    )
