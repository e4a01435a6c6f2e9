"""The probability that each card is prized. It is lower for a Basic, since the kept hand contains one."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

from bot.calculations.scenario.model import Scenario
from bot.calculations.scenario.pool import CardPool
from bot.calculations.scenario.whole_deck import count_group_copies
from bot.decks.deck import Card
from bot.engine.goal import OPENING, PRIZES, AnyOf, AtLeast, CountScope, Not, Zone
from bot.models.report import Report, Row, Section
from bot.query.groups import BASIC, OTHER

Copies = tuple[int, int]
"""The copies of one name that can start, and those that cannot."""

_COLUMNS = ("1+", "All")
_PLAYSET = range(1, 5)


def add_prize_sections(report: Report, scenario: Scenario) -> Report:
    starters = scenario.deal.starters
    named = {
        name.label: (
            count_group_copies(scenario, name.cards & starters),
            count_group_copies(scenario, name.cards & ~starters),
        )
        for name in scenario.symbols.by_name.values()
        if count_group_copies(scenario, name.cards) and (scenario.deck or name.label not in (BASIC, OTHER))
    }
    playsets = {f"{count}-of": (0, count) for count in _PLAYSET}
    playsets |= {f"{count}-of Basic": (count, 0) for count in _PLAYSET}
    if scenario.deck:
        playsets = {label: copies for label, copies in playsets.items() if copies in named.values()}
    prized = _compute_prize_probabilities(scenario, {*named.values(), *playsets.values()})
    rows = tuple(Row(label, prized[copies]) for label, copies in playsets.items() if copies in prized)
    # A phone screen has room for one table, and the Starts table comes first.
    summary_rows = () if report.data.get("starts") else range(2)
    summary = Section("Prized", rows, ("Copies", *_COLUMNS), summary_rows=summary_rows)
    rows = tuple(Row(f"{sum(copies)} {name}", prized[copies]) for name, copies in named.items())
    per_card = Section("Prized, card by card", rows, ("Card", *_COLUMNS), summary_rows=summary_rows)
    data = {name: dict(zip(("once", "all"), prized[copies], strict=True)) for name, copies in named.items()}
    return replace(
        report,
        sections=(*report.sections, summary if summary.rows else per_card),
        details=(*report.details, *(section for section in (summary, per_card) if section.rows)),
        data={**report.data, "prized": data},
    )


def _compute_prize_probabilities(
    scenario: Scenario, copy_counts: Iterable[Copies]
) -> dict[Copies, tuple[Fraction, Fraction]]:
    """Return the probabilities that any copy and that all are prized, for each valid copy count."""
    deal, copy_counts = scenario.deal, sorted(copy_counts)
    basics = count_group_copies(scenario, deal.starters)
    basic = frozenset({BASIC})
    # Only the Basic tag affects the deal, so four card classes represent the deck. The first two are counted.
    classes = (Card("", 0, basic), Card("", 0), Card(BASIC, basics, basic), Card(OTHER, deal.size - basics))
    variant = (
        scenario.with_no_query().with_opening_hand().with_pool(CardPool(classes, deal.size, basics=basics))
    )
    decks = [(own, others, basics - own, deal.size - basics - others) for own, others in copy_counts]
    not_prized = AnyOf((AtLeast(1, 0b11, OPENING), AtLeast(1, 0b11, CountScope(Zone.DECK, deal.hand))))
    any_prized = variant.compute_goal_probabilities(AtLeast(1, 0b11, PRIZES), decks)
    all_prized = variant.compute_goal_probabilities(Not(not_prized), decks)
    return {
        copies: (any_probability, all_probability)
        for copies, any_probability, all_probability in zip(copy_counts, any_prized, all_prized, strict=True)
        if any_probability is not None and all_probability is not None
    }
