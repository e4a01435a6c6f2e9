"""The rows of an opening report: questions and tags, evaluated for both seats."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from bot.calculations.scenario import description
from bot.calculations.scenario.model import Scenario
from bot.calculations.scenario.play_report import build_play_data, iter_card_notes
from bot.calculations.scenario.whole_deck import (
    count_group_copies,
    list_user_groups,
    parse_saved_questions,
)
from bot.engine.cpu_limit import limit_cpu_time
from bot.engine.goal import OPENING, CountScope, Zone
from bot.errors import WorkLimitError
from bot.models.number_format import format_percent
from bot.models.report import Report, Row, Section
from bot.query.question import Question
from bot.query.symbols import Symbol, SymbolKind
from bot.query.tree import IN_OPENING, Count
from bot.text_format import format_count, format_list, truncate_text

MAX_SUMMARY_ROWS = 8
MAX_PHONE_ROWS = 4

# The sum of these limits leaves CPU time for the rest of a report.
_DRAWS_TIMEOUT_SECONDS = 1.0
_PLAY_TIMEOUT_SECONDS = 2.2
_CELL_TIMEOUT_SECONDS = 1.2
_PLAY_BUDGET_SHARE = 0.8

Pair = tuple[Fraction | None, Fraction | None]
"""A probability for each seat. None means a timeout, or a condition under optimal play."""


@dataclass(frozen=True, slots=True)
class Subject:
    """A row of a report: the parsed `question`, or else at least one of `cards`."""

    name: str
    label: str
    question: Question | None = None
    cards: int = 0
    is_hand_trap: bool = False

    def is_counted_in_opening(self, scenario: Scenario) -> bool:
        return self.is_hand_trap and scenario.resolver.hand_traps_in_opening

    def get_scope(self, scenario: Scenario) -> CountScope:
        """Return the scope in which `cards` are counted in `scenario`."""
        return (
            OPENING if self.is_counted_in_opening(scenario) else CountScope(Zone.SEEN, scenario.resolver.seen)
        )

    def compute_probability(self, scenario: Scenario, *, inherits_deadlines: bool = False) -> Fraction | None:
        """With `inherits_deadlines`, a `by turn` applies to the parts after it as if no moment were set."""
        if self.question is None:
            deadline = IN_OPENING if self.is_counted_in_opening(scenario) else None
            names = (Symbol(self.name, SymbolKind.TAG, self.cards),)
            return scenario.compute_probability(
                scenario.bind_query(Count(1, None, names, self.cards, deadline=deadline))
            )
        question = scenario.bind_query(self.question.tree)
        if inherits_deadlines:
            question = question.with_turns_reaching_forward()
        if question.given and scenario.has_choices:
            return None
        return scenario.compute_probability(question)


def build_tag_subjects(scenario: Scenario, names: Iterable[Symbol]) -> list[Subject]:
    return [
        Subject(
            name.label,
            f"{truncate_text(name.label, 30)} ({count_group_copies(scenario, name.cards)})",
            cards=name.cards,
            is_hand_trap=scenario.symbols.is_hand_trap(name),
        )
        for name in names
    ]


def list_user_subjects(
    scenario: Scenario, without: Collection[str] = ()
) -> tuple[list[Subject], tuple[str, ...]]:
    """Return `want`, the saved questions and the user's tags, and notes on the invalid questions."""
    subjects = []
    if scenario.want and scenario.request.want:
        subjects.append(Subject("want", truncate_text(scenario.request.want, 30), scenario.want))
    questions, notes = parse_saved_questions(scenario.with_draws_only())
    subjects += [Subject(name, truncate_text(name, 30), question) for name, question in questions.items()]
    tags = (name for name in list_user_groups(scenario) if name.label.lower() not in without)
    return [*subjects, *build_tag_subjects(scenario, tags)], notes


class SeatComparison:
    """Evaluates subjects for both seats at the scenario's turn, by default turn 1."""

    def __init__(self, scenario: Scenario) -> None:
        self.turn = scenario.moment.turn or 1
        self.seats = [scenario.with_no_query().with_moment(going=going) for going in ("first", "second")]
        self._has_keep_rule = scenario.keep is not None
        # Setting `going` makes the moment explicit, which must not change a question's meaning from /odds.
        self._inherits_deadlines = not scenario.resolver.is_set
        self.notes: list[str] = []
        """The subjects that exceeded the time limit."""

    def compute_probabilities(
        self, subjects: Sequence[Subject], *, mulligans: int = 0, effects: bool = False
    ) -> list[Pair]:
        variants = [seat.with_mulligans(mulligans).with_effects(effects) for seat in self.seats]
        if (
            len(
                {
                    (
                        variant.deal.seen,
                        variant.deal.hand,
                        variant.deal.starters,
                        effects and variant.deal.second,
                    )
                    for variant in variants
                }
            )
            == 1
        ):
            del variants[1:]
        share = _PLAY_BUDGET_SHARE / max(1, len(subjects) * len(variants))
        variants = [variant.with_budget_share(share) for variant in variants]
        pairs: dict[Subject, Pair] = {}
        with limit_cpu_time(_PLAY_TIMEOUT_SECONDS if mulligans or effects else _DRAWS_TIMEOUT_SECONDS):
            # Shortest query first, so that an expensive one cannot exhaust the shared time limit.
            for subject in sorted(
                subjects, key=lambda subject: len(subject.question.counts) if subject.question else 0
            ):
                with suppress(WorkLimitError):
                    probabilities = [self._compute_cell(subject, variant) for variant in variants]
                    pairs[subject] = probabilities[0], probabilities[-1]
        if timed_out := [f"“{subject.label}”" for subject in subjects if subject not in pairs]:
            suffix = (
                f" with {self.seats[0].played_noun} played"
                if effects
                else " with mulligans"
                if mulligans
                else ""
            )
            self.notes.append(
                f"Left out{suffix}, as too much work here: {format_list(timed_out)}. Ask /odds for each."
            )
        return [pairs.get(subject, (None, None)) for subject in subjects]

    def _compute_cell(self, subject: Subject, variant: Scenario) -> Fraction | None:
        with limit_cpu_time(_CELL_TIMEOUT_SECONDS):
            return subject.compute_probability(variant, inherits_deadlines=self._inherits_deadlines)

    def describe_mulligans(self, mulligans: int) -> str:
        """Return the title suffix that states the mulligan policy."""
        suffix = "by your keep rule" if self._has_keep_rule else "for it"
        return f", with up to {format_count(mulligans, 'mulligan')} {suffix}" if mulligans else ""

    def build_section(self, subjects: Sequence[Subject], pairs: Sequence[Pair], suffix: str = "") -> Section:
        is_symmetric = all(first == second for first, second in pairs)
        rows = (
            Row(subject.label, pair[: 2 - is_symmetric])
            for subject, pair in zip(subjects, pairs, strict=False)
        )
        columns = ("", "Chance") if is_symmetric else ("Going", "First", "Second")
        return Section(f"By {self.describe_deadline(subjects)}{suffix}", tuple(rows), columns)

    def describe_deadline(self, subjects: Sequence[Subject]) -> str:
        """Return the deadline of `subjects`, as the text after "by"."""
        has_deadlines = [
            subject.question is not None and (subject.question.has_deadlines or subject.question.has_actions)
            for subject in subjects
        ]
        if not any(has_deadlines):
            return f"turn {self.turn}"
        if all(has_deadlines) and self._inherits_deadlines:
            return "each question's deadline"
        return f"turn {self.turn} or its own deadline"


def group_by_seat(
    subjects: Sequence[Subject], pairs: Sequence[Pair]
) -> dict[str, dict[str, Fraction | None]]:
    return {
        subject.name: {"first": first, "second": second}
        for subject, (first, second) in zip(subjects, pairs, strict=False)
    }


def truncate_section(section: Section) -> Section:
    if section.summary_rows is None:
        section = replace(section, summary_rows=range(MAX_PHONE_ROWS))
    if (hidden_count := len(section.rows) - MAX_SUMMARY_ROWS) <= 0:
        return section
    return replace(
        section,
        rows=section.rows[:MAX_SUMMARY_ROWS],
        notes=(*section.notes, f"{hidden_count} more under Details."),
    )


def _hide_last_list(sections: Sequence[Section], scenario: Scenario) -> list[Section]:
    """Move the last list in the summary to Details, unless an option of `scenario` affects the lists."""
    request = scenario.request
    if request.turn or request.going or request.extra or request.knockout is not None or scenario.mulligans:
        return list(sections)
    lists = [section for section in sections if not section.columns and section.summary_rows != ()]
    return [replace(section, summary_rows=()) if section in lists[-1:] else section for section in sections]


def add_user_subjects(report: Report, scenario: Scenario, without: Collection[str]) -> Report:
    """Add the user's questions and tags to `report`. A `want` replaces its headline."""
    subjects, notes = list_user_subjects(scenario, without)
    report = replace(report, notes=(*report.notes, *notes))
    if subjects:
        comparison, mulligans = SeatComparison(scenario), scenario.deal.mulligans
        pairs = comparison.compute_probabilities(subjects, mulligans=mulligans)
        section = comparison.build_section(subjects, pairs, comparison.describe_mulligans(mulligans))
        report = replace(
            report,
            notes=(*report.notes, *comparison.notes),
            sections=(*_hide_last_list(report.sections, scenario), truncate_section(section)),
            details=(*report.details, section),
            data={**report.data, "by_turn": group_by_seat(subjects, pairs)},
        )
        report = _add_played_subjects(report, scenario, subjects)
    return set_headline(report, scenario, scenario.want) if scenario.want else report


def _add_played_subjects(report: Report, scenario: Scenario, subjects: Sequence[Subject]) -> Report:
    """Add a table of the `subjects` whose cards are played: all with `effects`, else as /odds defaults."""
    comparison = SeatComparison(scenario)
    seat = comparison.seats[0]
    subjects = [
        subject
        for subject in subjects
        if (
            seat.plays_cards(seat.bind_query(subject.question.tree))
            if subject.question
            else scenario.effects_option and scenario.played_names
        )
    ]
    if not subjects:
        return report
    pairs = comparison.compute_probabilities(subjects, mulligans=scenario.mulligans, effects=True)
    section = comparison.build_section(subjects, pairs, ", with the cards played")
    return replace(
        report,
        notes=(*report.notes, *iter_card_notes(scenario), *comparison.notes),
        sections=(*report.sections, truncate_section(section)),
        details=(*report.details, section),
        data={
            **report.data,
            "by_turn_with_effects": group_by_seat(subjects, pairs),
            **build_play_data(scenario, (probability for pair in pairs for probability in pair)),
        },
    )


def set_headline(report: Report, scenario: Scenario, question: Question) -> Report:
    """Return the report under the headline that /odds gives for `question`."""
    probability, reading = (
        scenario.compute_probability(question),
        description.format_reading_line(scenario, question),
    )
    caption, data = "", {"probability": probability, "reading": reading}
    if scenario.plays_cards(question):
        draws_only = scenario.with_effects(False).compute_probability(question)
        caption = f"with the {scenario.played_noun} played; {format_percent(draws_only)} by draws alone"
        data |= {"with_effects": probability, "without_effects": draws_only}
        data |= build_play_data(scenario, [probability])
    return replace(
        report,
        headline=probability,
        caption=caption,
        reading=reading,
        notes=tuple(dict.fromkeys((*report.notes, *description.build_notes(scenario, question)))),
        assumptions=description.list_assumptions(scenario, question),
        data={**report.data, **data},
    )
