"""/odds: one probability, with its breakdown."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from bot.calculations.odds.attempts import (
    build_attempts_section,
    build_successes_section,
    compute_at_least_once,
)
from bot.calculations.odds.distribution import build_distribution
from bot.calculations.odds.parts import build_part_breakdown, limit_optional_work
from bot.calculations.odds.zero_probability import describe_zero_probability
from bot.calculations.scenario import attributes, description
from bot.calculations.scenario.model import Scenario, build_scenario
from bot.calculations.scenario.next_questions import build_next_questions
from bot.calculations.scenario.play_report import build_play_data, iter_card_notes
from bot.calculations.scenario.readings import show_readings
from bot.cards.metadata import MAGIC
from bot.games.effects.spells import find_draw_spell
from bot.models.estimate import Estimate, build_method_data
from bot.models.report import Bars, Chart, Ranking, Report, Row, Section, Series
from bot.models.request import Context, Request
from bot.query.groups import BASIC
from bot.query.question import Question
from bot.query.readings import can_be_ambiguous, list_readings
from bot.text_format import format_list

_EFFECTS_TIMEOUT_SECONDS = 2.5
_ALTERNATIVE_BUDGET_SHARE = 0.4
_READINGS_BUDGET_SHARE = 1.6


@dataclass
class _ReportDraft:
    """A report under construction. Only the first of `charts` is shown."""

    headline: Fraction
    caption: str = ""
    notes: list[str] = field(default_factory=list)
    secondary_rows: list[Row] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    details: list[Section] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    data: dict[str, Any] = field(default_factory=dict)

    def add_result(self, key: str, label: str, probability: Fraction) -> None:
        self.secondary_rows.append(Row(label, (probability,)))
        self.data[key] = probability


def build_odds_report(request: Request, context: Context) -> Report:
    scenario = _share_budget(build_scenario(request, context).with_implied_query())
    question = scenario.get_query()
    scenario.require_played_cards()
    draws_only = scenario.with_effects(False)
    draft = (
        _build_mulligan_draft(draws_only, question)
        if scenario.mulligans and not question.has_actions
        else _ReportDraft(draws_only.compute_probability(question))
    )
    _add_played_result(draft, scenario, question)
    if not draft.headline and not isinstance(draft.headline, Estimate):
        draft.notes.append(
            describe_zero_probability(replace(scenario.deal, effects=scenario.effects), question)
        )
    _add_alternative_readings(draft, scenario, question)
    _add_breakdown(draft, scenario, question, brief=context.brief)
    if not isinstance(draft.headline, Estimate):
        draft.details.append(Section("Exact chance", (Row("As a fraction", (str(draft.headline),)),)))
    if request.attempts:
        _add_attempts(draft, request.attempts)
    reading = description.format_reading_line(scenario, question)
    outcomes = Series("Chance", (draft.headline, 1 - draft.headline))
    report = Report(
        draft.headline,
        reading,
        draft.caption,
        notes=(
            *draft.notes,
            *attributes.list_attribute_notes(scenario, question),
            *description.build_notes(scenario, question),
        ),
        sections=(
            *([Section("", tuple(draft.secondary_rows))] if draft.secondary_rows else ()),
            *draft.sections,
        ),
        chart=next(
            iter(draft.charts), Ranking(question.format_label(40), ("Happens", "Does not"), (outcomes,))
        ),
        details=(
            *attributes.build_attribute_sections(scenario, question),
            *draft.details,
        ),
        assumptions=description.list_assumptions(scenario, question),
        next_questions=(
            *attributes.build_alternative_buttons(scenario, question),
            *build_next_questions(scenario, question),
        ),
        data={"probability": draft.headline, "reading": reading, **draft.data},
    )
    report = show_readings(report, scenario)
    if scenario.effects and not context.brief and "readings" not in report.data:
        from bot.calculations.odds.played import build_play_details  # Deferred, like the play engine.

        # These are computed last, since they can use all the remaining CPU time.
        details = build_play_details(scenario, question)
        return replace(report, details=(*report.details, *details))
    return report


def _share_budget(scenario: Scenario) -> Scenario:
    """Return `scenario` with a budget that leaves CPU time for every reading of its query."""
    if (
        scenario.query_tree is None
        or not scenario.effects
        or not can_be_ambiguous(scenario.request.want or "", scenario.deck)
    ):
        return scenario
    reading_count = len(list_readings(scenario.query_tree, scenario.symbols))
    return (
        scenario.with_budget_share(_READINGS_BUDGET_SHARE / reading_count) if reading_count > 1 else scenario
    )


def _build_mulligan_draft(scenario: Scenario, question: Question) -> _ReportDraft:
    plan = scenario.compute_mulligan_plan(question.goal)
    depths = list(zip(plan.by_depth, plan.ends_on, plan.kept_sizes, strict=True))
    rows = tuple(
        Row(str(depth), (probability, kept, ends)) for depth, (probability, ends, kept) in enumerate(depths)
    )
    key = "Kept: how often you keep a hand of that many cards."
    labels, series = tuple(row.label for row in rows), Series("Chance", tuple(plan.by_depth))
    return _ReportDraft(
        plan.by_depth[-1],
        notes=list(plan.advice),
        sections=[Section("With up to this many mulligans", rows, ("", "Chance", "Cards", "Kept"), (key,))],
        charts=[
            Bars("Chance with mulligans", "Most mulligans", labels, (series,), frozenset({len(rows) - 1}))
        ],
        data={"by_mulligans": list(plan.by_depth), "ends_on": list(plan.ends_on)},
    )


def _add_played_result(draft: _ReportDraft, scenario: Scenario, question: Question) -> None:
    """Add the probability with cards played to `draft`, whose headline is by draws alone until then."""
    draws_only = played = draft.headline
    if scenario.effects:
        played = draft.headline = scenario.compute_probability(question)
        _add_draws_only_result(draft, scenario, draws_only)
    elif scenario.game.draw_spells and scenario.played_names and not question.given:
        draft.caption = _format_draws_only_label(scenario)
        with limit_optional_work(_EFFECTS_TIMEOUT_SECONDS):
            played = scenario.with_effects(True).compute_probability(question)
            draft.secondary_rows.append(Row(_format_played_label(scenario), (played,)))
        if not draft.secondary_rows:
            draft.notes.append(
                "The figure with draw spells could not be added here. Ask for it with effects."
            )
            return
        draft.notes += iter_card_notes(scenario) if scenario.played_noun == "cards" else ()
    elif (
        question.has_actions
        and scenario.effects_option is not False
        and not (scenario.played_names or question.given)
    ):
        draft.caption = "with no search, draw or mana card to play"
    elif not scenario.effects_option:
        if question.has_actions or (scenario.looks_at_turn(question) and scenario.played_names):
            draft.caption = _format_draws_only_label(scenario)
            draft.data |= {"without_effects": draws_only, **build_method_data([draws_only])}
        return
    draft.data |= {"without_effects": draws_only, "with_effects": played}
    draft.data |= build_play_data(scenario, [draft.headline])


def _add_draws_only_result(draft: _ReportDraft, scenario: Scenario, draws_only: Fraction) -> None:
    question = scenario.get_query()
    is_better = draws_only < draft.headline if question.has_negated_payment else draws_only > draft.headline
    if is_better and question.has_actions and scenario.game.key in MAGIC:
        draft.notes.append("By draws alone, lands are ordered knowing the draws, which a player cannot do.")
    draft.caption = _format_played_label(scenario)
    draft.secondary_rows.append(Row(_format_draws_only_label(scenario), (draws_only,)))
    series = Series("Chance", (draws_only, draft.headline))
    title = f"What playing the {scenario.played_noun} adds"
    draft.charts.insert(0, Ranking(title, ("Draws alone", "Played"), (series,)))
    draft.sections = [replace(each, title=f"{each.title}, by draws alone") for each in draft.sections]


def _format_played_label(scenario: Scenario) -> str:
    if scenario.played_noun == "cards":
        return "with the cards played"
    spells = (find_draw_spell(card) for card in scenario.pool.cards)
    return f"playing {format_list(spell.name for spell in spells if spell)}"


def _format_draws_only_label(scenario: Scenario) -> str:
    return "by draws alone" if scenario.played_noun == "cards" else "without draw spells"


def _add_alternative_readings(draft: _ReportDraft, scenario: Scenario, question: Question) -> None:
    for key, label, variant, alternative in _iter_alternative_readings(scenario, question):
        with limit_optional_work(1):
            draft.add_result(
                key,
                label,
                variant.with_budget_share(_ALTERNATIVE_BUDGET_SHARE).compute_probability(alternative),
            )
    if scenario.resolver.hand_traps_in_opening and question.has_undated_hand_traps:
        draft.data["handtraps_in_opening"] = draft.headline
    if scenario.assumes_non_basic:
        draft.caption = "if the card is not a Basic"


def _iter_alternative_readings(
    scenario: Scenario, question: Question
) -> Iterator[tuple[str, str, Scenario, Question]]:
    """Yield each alternative interpretation as its JSON key, label, scenario and question."""
    if separate := question.with_separate_cards():
        yield "separate_cards", "if each part needs its own card (write + for and)", scenario, separate
    deal = scenario.deal
    draws_after_opponent = deal.game.draw_spells and deal.second and deal.seen > deal.hand
    if draws_after_opponent and question.has_undated_hand_traps:
        if scenario.resolver.hand_traps_in_opening:
            label = f"with hand traps in your first {deal.seen} cards, counting your own turn's draw"
            yield "handtraps_by_turn", label, scenario, question.with_hand_traps(in_opening=False)
        else:
            label = f"with hand traps in your first {deal.hand} cards, in time for the opponent's turn"
            yield "handtraps_in_opening", label, scenario, question.with_hand_traps(in_opening=True)
    copies, basics = scenario.request.copies, scenario.pool.basics
    if scenario.assumes_non_basic and copies is not None and basics is not None and copies <= basics:
        cards = scenario.pool.cards
        as_basic = scenario.with_cards(
            (replace(cards[0], tags=frozenset({BASIC})), replace(cards[1], copies=basics - copies))
        )
        yield "if_basic", f"if it is among the {basics} Basics", as_basic, as_basic.get_query()


def _add_breakdown(draft: _ReportDraft, scenario: Scenario, question: Question, *, brief: bool) -> None:
    if question.single and not (scenario.has_choices or question.has_actions):
        with limit_optional_work(1):
            distribution = build_distribution(scenario, question, question.single)
            draft.sections += distribution.build_sections()
            draft.details.append(distribution.derivation)
            draft.charts.append(distribution.build_chart())
            draft.data["exactly"] = distribution.exactly
    elif not question.single and (
        parts := build_part_breakdown(scenario, question, draft.headline, brief=brief)
    ):
        draft.sections.append(parts.build_section())
        draft.details.append(parts.build_details())
        if not scenario.has_choices:
            draft.charts.append(parts.build_chart(draft.headline))


def _add_attempts(draft: _ReportDraft, attempts: int) -> None:
    draft.data["at_least_once"] = compute_at_least_once(draft.headline, attempts)
    draft.sections.append(build_attempts_section(draft.headline, attempts))
    sections = len(draft.sections)
    with limit_optional_work(1):
        draft.sections.append(build_successes_section(draft.headline, attempts))
    if len(draft.sections) == sections:
        draft.notes.append("The spread over so many games is too much work to add.")
