"""`/compare` without `other` or `swap`: each siding plan against the list as saved, in the plan's seat."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from bot.calculations.compare.pairing import compute_variant_probabilities
from bot.calculations.odds.attempts import compute_at_least_once
from bot.calculations.plans.option import build_sided_deck, select_plan, with_going
from bot.calculations.scenario import description
from bot.calculations.scenario.model import Scenario, build_scenario
from bot.decks.deck import Deck
from bot.decks.plans import format_plan_title
from bot.decks.references import format_bound_text
from bot.errors import IncompleteDeckError, UserError, WorkLimitError
from bot.models.estimate import is_significant
from bot.models.number_format import format_percent, format_points
from bot.models.report import Points, Ranking, Report, Row, Section, Series
from bot.models.request import Context, Request
from bot.query.binding import bind_questions
from bot.text_format import format_count


class _Result(NamedTuple):
    plan_name: str
    listed: Scenario
    """The list as saved, in the plan's seat."""
    sided: Scenario
    before: Fraction
    after: Fraction

    @property
    def change(self) -> Fraction:
        return self.after - self.before

    def with_attempts(self, attempts: int) -> "_Result":
        before, after = (compute_at_least_once(value, attempts) for value in (self.before, self.after))
        return self._replace(before=before, after=after)


def build_plans_report(request: Request, context: Context) -> Report:
    """Compare `request.plan`, else every plan of `context.deck`, on `want` or on each saved question."""
    deck = context.deck if request.plan is None else select_plan(request, context)[0]
    assert deck
    listed, sided, notes = _build_decks(request, context, deck)
    wants = listed.questions if request.want is None and listed.questions else {"": request.want}
    results: dict[str, list[_Result]] = {}
    errors: dict[str, UserError] = {}
    for label, want in wants.items():
        try:
            results[label] = _compute_results(replace(request, want=want), context, listed, sided, len(wants))
        except (WorkLimitError, IncompleteDeckError):
            raise
        except UserError as error:
            errors[label] = error
    if not results:
        raise next(iter(errors.values()))
    notes += [f"“{label}” is left out. {error}" for label, error in errors.items()]
    return _build_report(request, deck, results, notes)


def _build_decks(request: Request, context: Context, deck: Deck) -> tuple[Deck, dict[str, Deck], list[str]]:
    """Return `deck`, its variant for each applicable plan, and a note for each other plan.

    All list the same names, some with 0 copies, so that a question denotes the same cards in each.
    """
    sided, notes = {}, []
    for name in deck.plans if request.plan is None else [select_plan(request, context)[1]]:
        if request.going and deck.plans[name].going not in (None, request.going):
            notes.append(f"The plan “{name}” is for going {deck.plans[name].going}, so it is left out.")
            continue
        try:
            sided[name] = build_sided_deck(deck, name, context.typed_facts)[0]
        except UserError as error:
            notes.append(error.message)
    if not sided:
        raise UserError(notes[0])
    absent = {card.name: replace(card, copies=0) for variant in sided.values() for card in variant.main}
    tags = deck.own_tags.union(*(variant.own_tags for variant in sided.values()))
    questions = bind_questions(deck)

    def add_absent_cards(variant: Deck) -> Deck:
        names = {card.name for card in variant.main}
        main = (*variant.main, *(card for name, card in absent.items() if name not in names))
        return replace(variant, main=main, own_tags=tags, questions=questions)

    return add_absent_cards(deck), {name: add_absent_cards(variant) for name, variant in sided.items()}, notes


def _compute_results(
    request: Request, context: Context, listed: Deck, sided: Mapping[str, Deck], question_count: int
) -> list[_Result]:
    """Return a result for each plan in `sided`. `question_count` such calls share the work limit."""

    def build_side(deck: Deck, going: str | None) -> Scenario:
        return build_scenario(with_going(request, going), replace(context, deck=deck)).with_implied_query()

    seats, results = dict.fromkeys(listed.plans[name].going for name in sided), {}
    # Half of the budget is spare, since a simulation that reaches the CPU limit leaves the next one nothing.
    call_count = 2 * question_count * len(seats)
    for going in seats:
        baseline = build_side(listed, going)
        variants = {
            name: build_side(deck, going) for name, deck in sided.items() if deck.plans[name].going == going
        }
        pairs = compute_variant_probabilities(baseline, list(variants.values()), call_count)
        for (name, variant), pair in zip(variants.items(), pairs, strict=True):
            results[name] = _Result(name, baseline, variant, *pair)
    return [results[name] for name in sided]


def _build_report(
    request: Request, deck: Deck, results: Mapping[str, Sequence[_Result]], notes: Sequence[str]
) -> Report:
    label, first = next(iter(results.items()))
    best = max(first, key=lambda result: result.change)
    scenario, question = best.listed, best.listed.get_query()
    moments = {result.listed.moment for result in first}
    omit = ["moment", "going"] if len(moments) > 1 else []
    if len({moment.effective_turn for moment in moments}) > 1 or not (label or question.uses_moment):
        omit.append("when")
    subject = f"Plan “{best.plan_name}”" if len(first) == 1 else format_count(len(first), "siding plan")
    query = (
        format_count(len(results), "saved question")
        if label
        else question.format_reading(scenario.deal.cards)
    )
    reading = (
        f"{subject} · {description.format_rules_line(scenario, None if label else question, omit)} · {query}"
    )
    sections = [_build_table(title, rows) for title, rows in results.items()]
    if attempts := request.attempts:
        title = f"at least once in {format_count(attempts, 'game')}"
        sections += [
            _build_table(
                f"{name}, {title}" if name else title.capitalize(),
                [row.with_attempts(attempts) for row in rows],
            )
            for name, rows in results.items()
        ]
    baselines = {result.listed.moment.going: result.before for result in first}
    seats = [format_percent(value) + f" going {going}" * bool(going) for going, value in baselines.items()]
    plans = {result.plan_name: deck.plans[result.plan_name] for result in first}
    swaps = tuple(
        f"{format_plan_title(name, plan)}: {format_bound_text(plan.swap)}" for name, plan in plans.items()
    )
    scenario_notes = (
        note for result in first for note in description.build_notes(result.sided, result.sided.get_query())
    )
    data = {
        title: {row.plan_name: _build_data(row, attempts) for row in rows} for title, rows in results.items()
    }
    return Report(
        headline=f"{format_points(best.change)} points: {best.plan_name}"
        if is_significant(best.change) and (best.change > 0 or len(first) == 1)
        else "No plan improves it",
        caption=f"{f'For “{label}”. ' * bool(label)}Without siding: {', '.join(seats)}",
        reading=reading,
        notes=(*notes, *dict.fromkeys(scenario_notes)),
        sections=tuple(sections),
        chart=Ranking(
            f"{deck.name}: {label or question.format_label()}",
            tuple(format_plan_title(name, plan) for name, plan in plans.items()),
            (
                Series("Without siding", tuple(result.before for result in first)),
                Series("With the plan", tuple(result.after for result in first)),
            ),
        ),
        details=(Section("The plans", notes=swaps),),
        assumptions=description.list_assumptions(scenario, None if label else question, omit),
        data={"reading": reading} | ({"questions": data} if label else {"plans": data[""]}),
    )


def _build_table(title: str, results: Sequence[_Result]) -> Section:
    """Return a row for each plan. Its label ends in the plan's seat if the seats differ."""
    has_one_seat = len({result.sided.moment.going for result in results}) == 1
    suffixes = {} if has_one_seat else {"first": " (1st)", "second": " (2nd)"}
    rows = tuple(
        Row(
            result.plan_name + suffixes.get(result.sided.moment.going or "", ""),
            (result.after, Points(result.change)),
        )
        for result in results
    )
    return Section(title, rows, ("Plan", "Chance", "Points"))


def _build_data(result: _Result, attempts: int | None) -> dict[str, Any]:
    data = {
        "going": result.sided.moment.going,
        "before": result.before,
        "after": result.after,
        "change": result.change,
    }
    return data | ({"at_least_once": _build_data(result.with_attempts(attempts), None)} if attempts else {})
