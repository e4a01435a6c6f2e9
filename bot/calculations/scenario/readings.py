"""The readings of an ambiguous `want` whose probabilities differ, and their presentation."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from bot.calculations.scenario.attributes import build_attribute_sections
from bot.calculations.scenario.description import format_rules_line
from bot.calculations.scenario.inline_options import extract_inline_options
from bot.calculations.scenario.model import Scenario, build_scenario
from bot.calculations.scenario.next_questions import build_explicit_request
from bot.calculations.scenario.play_report import iter_card_notes
from bot.engine.cpu_limit import limit_cpu_time
from bot.errors import AmbiguousNameError, NameCandidate, Span, UserError
from bot.models.number_format import format_headline_percent
from bot.models.report import NextQuestion, Ranking, Report, Row, Section, Series
from bot.models.request import COMMANDS, Context, Request
from bot.query.readings import can_be_ambiguous, format_source, list_readings
from bot.text_format import truncate_text

_MAX_LABEL_LENGTH = 60


class Reading(NamedTuple):
    words: str
    """The question as the reading line states it."""
    text: str
    """A value of `want` that has only this reading."""
    probability: Fraction


def compute_readings(scenario: Scenario, probability: Fraction | None = None) -> list[Reading]:
    """Return the readings with distinct probabilities, the documented binding first, or [] if there is one.

    `probability` is that of the documented binding, if it is known.
    """
    if scenario.query_tree is None or len(trees := list_readings(scenario.query_tree, scenario.symbols)) < 2:
        return []
    readings: dict[Fraction, Reading] = {}
    for index, tree in enumerate(trees):
        try:
            question = scenario.bind_query(tree)
            scenario.check_query(question)
            if index or probability is None:
                probability = scenario.compute_probability(question)
        except UserError:
            if not index:
                raise
            continue
        resolver = replace(question.clock, hand_traps_in_opening=False)
        text = format_source(tree, scenario.symbols, resolver.get_deadline)
        readings.setdefault(
            probability, Reading(question.format_reading(scenario.deal.cards), text, probability)
        )
    return list(readings.values()) if len(readings) > 1 else []


def show_readings(report: Report, scenario: Scenario) -> Report:
    """Return the `/odds` report with every reading shown as an equal, if there are several."""
    is_candidate = can_be_ambiguous(scenario.request.want or "", None) or any(
        name.second_reading for count in scenario.get_query().counts for name in count.names
    )
    readings = compute_readings(scenario, report.data["probability"]) if is_candidate else []
    if not readings:
        return report
    request, probabilities = build_explicit_request(scenario), tuple(each.probability for each in readings)
    numbered = list(enumerate(readings, 1))
    sections = tuple(
        Section(f"Reading {number}", (Row(each.words, (each.probability,)),)) for number, each in numbered
    )
    labels = tuple(_format_label(number, each) for number, each in numbered)
    items = [{"reading": each.words, "probability": each.probability, "want": each.text} for each in readings]
    # These notes describe the secondary figure with cards played, which the readings replace.
    stale_notes = set[str]()
    if "with_effects" in report.data and not scenario.effects:
        stale_notes.update(iter_card_notes(scenario))
    return replace(
        report,
        notes=tuple(note for note in report.notes if note not in stale_notes),
        headline=" or ".join(map(format_headline_percent, probabilities)),
        reading=format_rules_line(scenario, scenario.want),
        caption="depending on which you mean",
        sections=sections,
        chart=Ranking("Readings of the question", labels, (Series("Chance", probabilities),)),
        details=(
            Section("To ask for one reading", tuple(Row(each.text) for each in readings)),
            *build_attribute_sections(scenario, scenario.get_query()),
        ),
        next_questions=tuple(
            NextQuestion(label, replace(request, want=each.text))
            for label, each in zip(labels, readings, strict=True)
        ),
        data={**report.data, "readings": items},
    )


def find_readings(request: Request, context: Context) -> list[Reading]:
    """Return `compute_readings` by draws alone for a request of any command. An invalid one has none."""
    if not can_be_ambiguous(request.want or "", context.deck):
        return []
    options = {name: getattr(request, name) for name in COMMANDS["odds"].options}
    try:
        with limit_cpu_time():
            odds_request = extract_inline_options(Request("odds", **options), context)
            scenario = build_scenario(replace(odds_request, mulligans=None, keep=None), context)
            readings = compute_readings(scenario.with_draws_only())
    except UserError:
        return []
    seat = f" going {odds_request.going}" if odds_request.going != request.going else ""
    return [reading._replace(text=reading.text + seat) for reading in readings]


def describe_other_readings(readings: Sequence[Reading]) -> tuple[str, ...]:
    return tuple(
        f"This can also be read another way. For that, give want: {each.text}" for each in readings[1:]
    )


def require_one_reading(request: Request, context: Context) -> None:
    """Raise an AmbiguousNameError with a candidate for each reading of `request.want`, if it has several."""
    if request.want and (readings := find_readings(request, context)):
        span, numbered = Span("want", 0, len(request.want), request.want), list(enumerate(readings, 1))
        lines = "".join(f"\n{number}. {each.text}" for number, each in numbered)
        raise AmbiguousNameError(
            f"That question has {len(readings)} readings, and their odds differ. Which do you mean?{lines}",
            candidates=tuple(
                NameCandidate(_format_label(number, each), each.text, span) for number, each in numbered
            ),
        )


def _format_label(number: int, reading: Reading) -> str:
    return truncate_text(f"{number}. {reading.text}", _MAX_LABEL_LENGTH)
