"""The report for Pokémon and Pocket: Basics, the first turn and Prizes."""

from fractions import Fraction

from bot.calculations.opening import prizes, starts
from bot.calculations.opening.subjects import add_user_subjects
from bot.calculations.scenario import description
from bot.calculations.scenario.model import Scenario
from bot.calculations.scenario.whole_deck import count_group_copies, list_built_in_tags
from bot.cards.metadata import Starts
from bot.engine.bits import list_set_bits
from bot.engine.goal import OPENING, AllOf, AtLeast, CountScope, Zone
from bot.errors import Example, UserError
from bot.games.rules import BasicRule
from bot.games.setup import GameSetup
from bot.models.report import Average, Bars, LongNote, Report, Row, Section, Series
from bot.query.groups import BASIC
from bot.query.symbols import SymbolKind
from bot.text_format import format_list

STARTER, SUPPORTER, ENERGY = "starter", "supporter", "energy"

Results = dict[str, Fraction | None]

_START_NOTES = {
    Starts.ALWAYS: "can start, so it counts as a Basic here",
    Starts.GOING_SECOND: "counts as a Basic here only going second",
    Starts.NEVER: "cannot start, so it does not count as a Basic here",
}


def build_report(scenario: Scenario) -> Report:
    deal = scenario.deal
    if not deal.needs_basic:
        raise UserError(
            "How many Basic Pokémon does the deck hold? Every figure depends on it.", Example(basics=9)
        )
    basics = scenario.compute_distribution(deal.starters, OPENING)
    no_mulligan, results = _compute_no_mulligan(scenario), _compute_basic_results(scenario, basics)
    results |= _compute_first_turn_results(scenario)
    all_sections = (
        _build_setup_section(scenario, no_mulligan, results),
        _build_first_turn_section(scenario, results),
    )
    sections = tuple(section for section in all_sections if section.rows)
    redraws = deal.basic_rule is BasicRule.REDRAW
    omit = ("moment", "when")
    going = f", going {scenario.moment.going}" if scenario.moment.going else ""
    reading = description.format_rules_line(scenario, omit=omit) + going
    report = Report(
        headline=no_mulligan if redraws else sum(basics[2:], Fraction(0)),
        caption="no mulligan" if redraws else "2 or more Basics",
        reading=reading,
        notes=(*description.build_notes(scenario), *_build_notes(scenario)),
        sections=sections,
        details=sections,
        chart=_build_chart(basics),
        assumptions=description.list_assumptions(scenario, omit=omit),
        data={
            "figures": {"no_mulligan": no_mulligan, "expected_mulligans": 1 / no_mulligan - 1, **results},
            "reading": reading,
        },
    )
    report = starts.add_start_sections(report, scenario)
    if scenario.game.prizes:
        report = prizes.add_prize_sections(report, scenario)
    reported_tags = [
        BASIC,
        SUPPORTER,
        ENERGY,
        *([STARTER, STARTER + "s"] if _find_ideal_starters(scenario, deal) else []),
    ]
    return add_user_subjects(report, scenario, without=reported_tags)


def _compute_no_mulligan(scenario: Scenario) -> Fraction:
    deal = scenario.deal
    if deal.basic_rule is BasicRule.SWAP:
        return Fraction(1)
    return scenario.with_any_hand().compute_goal_probability(AtLeast(1, deal.starters, OPENING))


def _find_tagged_cards(scenario: Scenario, tag: str) -> int | None:
    """Return the cards of a tag or typed group, or None if they are undetermined."""
    symbols = scenario.symbols
    name = symbols.find_exact(tag, symbols.by_tag)
    if name is None and scenario.deck is None:
        name = symbols.find_exact(tag, symbols.by_name)
    if name is None or (name.kind is SymbolKind.BUILT_IN and not list_built_in_tags(scenario)):
        return None
    return name.cards


def _find_ideal_starters(scenario: Scenario, deal: GameSetup) -> int | None:
    tagged = _find_tagged_cards(scenario, STARTER)
    return (tagged & deal.starters or None) if tagged else None


def _compute_basic_results(scenario: Scenario, basics: list[Fraction]) -> Results:
    ideal, knockout = _find_ideal_starters(scenario, scenario.deal), scenario.request.knockout
    return {
        "two_basics": sum(basics[2:], Fraction(0)),
        "three_basics": sum(basics[3:], Fraction(0)),
        "starter": scenario.compute_goal_probability(AtLeast(1, ideal, OPENING)) if ideal else None,
        "lone_basic": basics[1],
        # Converted through str, so that 33.3 is 333/10 and not the nearest float.
        "donk": basics[1] * (1 if knockout is None else Fraction(str(knockout)) / 100),
    }


def _needs_second_seat(scenario: Scenario) -> bool:
    """Return whether only the second player may play a Supporter on the scenario's turn."""
    return not scenario.game.allows_supporter(scenario.moment.turn or 1, second=False)


def _compute_first_turn_results(scenario: Scenario) -> Results:
    going = "second" if _needs_second_seat(scenario) else scenario.moment.going
    variant = scenario.with_moment(going=going, turn=scenario.moment.turn or 1)
    deal = variant.deal
    turn = CountScope(Zone.SEEN, deal.seen)
    supporters, energy, ideal = (
        _find_tagged_cards(scenario, SUPPORTER),
        _find_tagged_cards(scenario, ENERGY),
        _find_ideal_starters(scenario, deal),
    )
    results: Results = dict.fromkeys(("supporter", "supporter_and_energy", "full_start"))
    if supporters is None:
        return results
    goals = [AtLeast(1, supporters, turn)]
    results["supporter"] = variant.compute_goal_probability(goals[0])
    if scenario.game.has_energy_cards:
        if energy is None:
            return results
        goals.append(AtLeast(1, energy, turn))
        results["supporter_and_energy"] = variant.compute_goal_probability(AllOf(tuple(goals)))
    if ideal:
        results["full_start"] = variant.compute_goal_probability(AllOf((AtLeast(1, ideal, OPENING), *goals)))
    return results


def _build_rows(results: Results, labels: dict[str, str]) -> list[Row]:
    return [Row(label, (results[key],)) for key, label in labels.items() if results[key] is not None]


def _build_setup_section(scenario: Scenario, no_mulligan: Fraction, results: Results) -> Section:
    deal, knockout, rows = scenario.deal, scenario.request.knockout, []
    if deal.basic_rule is BasicRule.REDRAW:
        if scenario.want:
            rows.append(Row("no mulligan", (no_mulligan,)))
        going = scenario.moment.opposite_seat
        opposite_variant = scenario.with_moment(going=going)
        if opposite_variant.deal.starters != deal.starters:
            rows.append(Row(f"no mulligan going {going}", (_compute_no_mulligan(opposite_variant),)))
        rows.append(Row("mulligans a game, on average", (Average(1 / no_mulligan - 1),)))
    labels = {
        "two_basics": "2 or more Basics",
        "three_basics": "3 or more Basics",
        "starter": "an ideal starter "
        f"({count_group_copies(scenario, _find_ideal_starters(scenario, deal) or 0)})",
        "lone_basic": "a lone Basic" + ", open to a donk" * (knockout is None),
    }
    if knockout is not None:
        labels["donk"] = f"donk, if it is knocked out {knockout:g}% of the time"
    rows += _build_rows(results, labels)
    charted = (labels["two_basics"], labels["three_basics"])
    summary_rows = [index for index, row in enumerate(rows) if row.label not in charted]
    return Section("The hand you keep", tuple(rows), summary_rows=summary_rows)


def _build_first_turn_section(scenario: Scenario, results: Results) -> Section:
    supporters, energy = (
        count_group_copies(scenario, _find_tagged_cards(scenario, tag) or 0) for tag in (SUPPORTER, ENERGY)
    )
    has_energy = scenario.game.has_energy_cards
    labels = {
        "supporter": f"a Supporter ({supporters})",
        "supporter_and_energy": f"a Supporter and an Energy ({energy})",
        "full_start": f"a starter in the opening hand, a Supporter{' and an Energy' * has_energy}",
    }
    turn = scenario.moment.turn or 1
    title = "Turn 1, going second" if _needs_second_seat(scenario) else f"By turn {turn}"
    extra = f", with {scenario.moment.extra} extra" if scenario.moment.extra else ""
    return Section(title + extra, tuple(_build_rows(results, labels)))


def _build_notes(scenario: Scenario) -> list[str]:
    deal, moment = scenario.deal, scenario.moment
    notes = [
        f"{card.name} {_START_NOTES[card.starts]}." for card in deal.cards if card.starts in _START_NOTES
    ]
    tagged = _find_tagged_cards(scenario, STARTER)
    if tagged is None and scenario.deck:
        notes.append(
            LongNote("Tag your ideal starters “starter” with /deck tag to see how often you open one.")
        )
    elif non_basics := list_set_bits((tagged or 0) & ~deal.starters):
        names = format_list(deal.cards[card].name for card in non_basics)
        notes.append(f"Only a Basic can be an ideal starter, which leaves out {names}.")
    if scenario.deck and _find_tagged_cards(scenario, SUPPORTER) is None:
        notes.append("Supporters and Energy are left out until every card's type is known: see /deck show.")
    if moment.going == "first" and _needs_second_seat(scenario):
        notes.append("Going first, you may not play a Supporter on turn 1.")
    if (moment.turn or moment.extra) and _find_tagged_cards(scenario, SUPPORTER) is None:
        notes.append("The figures for the hand you keep are the same whatever you draw later.")
    return notes


def _build_chart(basics: list[Fraction]) -> Bars:
    labels = tuple(str(count) for count in range(1, len(basics)))
    return Bars("Basics in the hand you keep", "Basics", labels, (Series("", tuple(basics[1:])),))
