"""`/compare`: two decks, or a deck and a swap, on one question or on all the saved ones."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from heapq import nlargest
from typing import Any

from bot.calculations.compare.pairing import compute_side_probabilities
from bot.calculations.compare.sides import Comparison, Pair, build_comparison
from bot.calculations.odds.attempts import compute_at_least_once
from bot.calculations.scenario import description
from bot.calculations.scenario.next_questions import iter_adjacent_moments
from bot.calculations.scenario.play_report import build_play_data
from bot.calculations.tune.neighbours import build_basics_note, count_allowed_additions
from bot.errors import IncompleteDeckError, UserError, WorkLimitError
from bot.models.estimate import get_margin, is_significant
from bot.models.number_format import format_headline_points, format_margin, format_percent, format_transition
from bot.models.report import NextQuestion, Points, Ranking, Report, Row, Section, Series
from bot.models.request import Context, Request
from bot.query.symbols import count_copies
from bot.text_format import format_count, format_list

_MAX_HEADLINE_SWAP_LENGTH = 60
_MAX_COLUMN_NAME_LENGTH = 7
_MAX_SUMMARY_QUESTIONS = 4
_NUMBER = re.compile(r"([0-9][0-9,]*(?<!,))")


@dataclass(frozen=True, slots=True)
class _Result:
    """One question's probability on each side."""

    label: str
    pair: Pair
    before: Fraction
    after: Fraction
    draws_only: "_Result | None" = None
    """None unless `before` and `after` are with cards played."""

    @property
    def change(self) -> Fraction:
        return self.after - self.before

    @property
    def reading(self) -> str:
        return _merge_texts([side.get_query().format_reading(side.deal.cards) for side in self.pair])

    @property
    def data(self) -> dict[str, Any]:
        data = {"before": self.before, "after": self.after, "change": self.change}
        if self.draws_only is None:
            return data
        return {
            **data,
            **build_play_data(self.pair[0], (self.before, self.after)),
            "change_margin": round(100 * get_margin(self.change), 2),
            "with_effects": data,
            "without_effects": self.draws_only.data,
        }

    def with_attempts(self, attempts: int) -> "_Result":
        before, after = (
            compute_at_least_once(probability, attempts) for probability in (self.before, self.after)
        )
        return replace(self, before=before, after=after, draws_only=None)


def build_compare_report(request: Request, context: Context) -> Report:
    comparison = build_comparison(request, context)
    comparison.base_scenarios[0].require_played_cards()  # Each side lists the other's cards too.
    if request.want is None and comparison.questions:
        return _build_saved_questions_report(comparison)
    pair = comparison.parse_queries((request.want, request.want))
    result = _compute_result(pair[0].get_query().format_label(), pair)
    report = _build_base_report(comparison, [result], result.reading)
    data = result.data | {"reading": report.reading}
    if request.attempts:
        data["at_least_once"] = result.with_attempts(request.attempts).data
    # The first table would only repeat the headline, and the table by draws alone fits one row.
    detail_count, excerpts = 1, []
    if draws_only := result.draws_only:
        row = Row(_format_caption(comparison, draws_only))
        detail_count, excerpts = 2, [Section("By draws alone", (row,), is_excerpt=True)]
    return replace(
        report,
        headline=_format_change(comparison, result.change),
        caption=_format_caption(comparison, result),
        sections=(*excerpts, *report.sections[detail_count:]),
        details=report.sections[:detail_count],
        chart=Ranking(result.label, comparison.names, (Series("", (result.before, result.after)),)),
        data=data,
    )


def _format_change(comparison: Comparison, change: Fraction) -> str:
    """Return `+3.14 points: −1 Summit, +1 Vishuda` for a swap, or the lead of the better of two decks."""
    if not is_significant(change):
        return (
            f"No difference within{format_margin(change)} points" if get_margin(change) else "No difference"
        )
    if not comparison.swap_label:
        return f"{format_headline_points(change if change > 0 else -change)}: {comparison.names[change > 0]}"
    is_short = len(comparison.swap_label) <= _MAX_HEADLINE_SWAP_LENGTH
    return format_headline_points(change) + (f": {comparison.swap_label}" if is_short else " after the swap")


def _format_caption(comparison: Comparison, result: _Result) -> str:
    if comparison.swap_label:
        return format_transition(result.before, result.after)
    sides = zip(comparison.names, (result.before, result.after), strict=True)
    return " · ".join(f"{name} {format_percent(probability)}" for name, probability in sides)


def _compute_result(label: str, pair: Pair, question_count: int = 1) -> _Result:
    before, after = (side.with_effects(False).compute_probability(side.get_query()) for side in pair)
    draws_only = _Result(label, pair, before, after)
    if not any(side.effects for side in pair):
        return draws_only
    return _Result(label, pair, *compute_side_probabilities(*pair, question_count), draws_only)


def _build_saved_questions_report(comparison: Comparison) -> Report:
    """Compare each saved question that is valid on both sides, with a note for each skipped one."""
    results, skipped = [], {}
    for name, wants in comparison.questions.items():
        try:
            results.append(_compute_result(name, comparison.parse_queries(wants), len(comparison.questions)))
        except (WorkLimitError, IncompleteDeckError):
            raise
        except UserError as error:
            skipped[name] = error
    if not results:
        raise next(iter(skipped.values()))
    report = _build_base_report(comparison, results, format_count(len(results), "saved question"))
    data = {result.label: result.data for result in results}
    if attempts := comparison.request.attempts:
        for result in results:
            data[result.label]["at_least_once"] = result.with_attempts(attempts).data
    readings = Section(
        "How each question was read", tuple(Row(item.label, (item.reading,)) for item in results)
    )
    return replace(
        report,
        notes=(*report.notes, *(f"“{name}” is left out. {error}" for name, error in skipped.items())),
        sections=tuple(_build_excerpt(section) for section in report.sections),
        details=(*report.sections, readings),
        data={"questions": data, "reading": report.reading, "left_out": list(skipped)},
    )


def _find_largest_changes(changes: Sequence[Fraction]) -> list[int]:
    """Return the indexes of the `changes` that the summary shows, in ascending order."""
    return sorted(
        nlargest(_MAX_SUMMARY_QUESTIONS, range(len(changes)), key=lambda index: abs(changes[index]))
    )


def _build_excerpt(table: Section) -> Section:
    """Return the rows of `table` with the largest changes, in their original order."""
    changes = [value.change for row in table.rows for value in row.values if isinstance(value, Points)]
    indexes = _find_largest_changes(changes)
    hidden_count = len(changes) - len(indexes)
    notes = (*table.notes, *[f"{hidden_count} more under Details."] * bool(hidden_count))
    return replace(table, rows=tuple(table.rows[index] for index in indexes), notes=notes, is_excerpt=True)


def _build_base_report(comparison: Comparison, results: Sequence[_Result], question: str) -> Report:
    """Return the report fields shared by comparisons of one and of several questions."""
    pair = results[0].pair
    # One question dates its own parts. Several share the command's moment.
    queries = [side.get_query() if comparison.request.want else None for side in pair]
    rules = [
        description.format_rules_line(side, want, omit=("deck",))
        for side, want in zip(pair, queries, strict=True)
    ]
    assumptions = [description.list_assumptions(side, want) for side, want in zip(pair, queries, strict=True)]
    notes = [
        note for side, want in zip(pair, queries, strict=True) for note in description.build_notes(side, want)
    ]
    sections = [_build_table("", comparison, results)]
    if draws_only := [result.draws_only for result in results if result.draws_only]:
        sections.append(_build_table("By draws alone", comparison, draws_only))
    if attempts := comparison.request.attempts:
        over_attempts = [result.with_attempts(attempts) for result in results]
        sections.append(
            _build_table(f"At least once in {format_count(attempts, 'game')}", comparison, over_attempts)
        )
    charted = [results[index] for index in _find_largest_changes([result.change for result in results])]
    return Report(
        headline=_format_verdict(comparison, results),
        reading=f"{comparison.subject} · {_merge_texts(rules)} · {question}",
        notes=(*dict.fromkeys(notes), *_iter_notes(comparison, pair)),
        sections=tuple(sections),
        chart=Ranking(
            f"Points: {comparison.names[1]} against {comparison.names[0]}"
            if not comparison.swap_label
            else "Points after the swap",
            tuple(result.label for result in charted),
            (Series("", tuple(result.change for result in charted)),),
            points=True,
        ),
        assumptions=_merge_assumptions(assumptions),
        next_questions=_build_next_questions(comparison, results[0]),
    )


def _merge_texts(texts: Sequence[str]) -> str:
    """Merge two `texts`: `ash (3→1)` where only their numbers differ, else one after the other."""
    first, second = (_NUMBER.split(text) for text in texts)
    if first[::2] != second[::2]:
        return " → ".join(texts)
    return "".join("→".join(dict.fromkeys(pieces)) for pieces in zip(first, second, strict=True))


def _merge_assumptions(assumptions: Sequence[Sequence[tuple[str, str]]]) -> tuple[tuple[str, str], ...]:
    first, second = map(dict, assumptions)
    return tuple(
        (name, " → ".join(dict.fromkeys((item, second.get(name, item))))) for name, item in first.items()
    )


def _build_table(title: str, comparison: Comparison, results: Sequence[_Result]) -> Section:
    rows = tuple(
        Row(result.label, (result.before, result.after, Points(result.change))) for result in results
    )
    if max(map(len, comparison.names)) <= _MAX_COLUMN_NAME_LENGTH:
        return Section(title, rows, ("Question", *comparison.names, "Points"))
    legend = "A: {} · B: {}".format(*comparison.names)
    return Section(title, rows, ("Question", "A", "B", "Points"), (legend,))


def _format_verdict(comparison: Comparison, results: Sequence[_Result]) -> str:
    changes = [result.change for result in results if is_significant(result.change)]
    counts = {
        "higher": sum(change > 0 for change in changes),
        "lower": sum(change < 0 for change in changes),
        "the same": len(results) - len(changes),
    }
    side_name = "After the swap" if comparison.request.swap else comparison.names[1]
    return f"{side_name}: {', '.join(f'{count} {word}' for word, count in counts.items() if count)}"


def _iter_notes(comparison: Comparison, pair: Pair) -> Iterator[str]:
    before, after = pair
    for card in comparison.new_cards if before.deck else ():
        tags = (
            f"tagged {format_list(sorted(card.tags))}"
            if card.tags
            else "with no tags: add any as #tag after it"
        )
        yield f"{card.name} is new to the list, {tags}."
    if comparison.request.swap and after.deck:
        cards = zip(before.pool.cards, after.pool.cards, count_allowed_additions(after), strict=True)
        if over_limit := [
            new.name
            for old, new, allowed_additions in cards
            if allowed_additions < 0 and new.copies > old.copies
        ]:
            yield f"That is more copies of {format_list(over_limit)} than {after.game.title} allows."
        if before.pool.size != after.pool.size:
            is_too_small = after.pool.size < min(after.game.size, before.pool.size)
            limit = f", and {after.game.title} needs {after.game.size}" * is_too_small
            yield f"The deck goes from {before.pool.size:,} to {after.pool.size:,} cards{limit}."
    elif comparison.request.swap and (other_change := before.deal.copies[-1] - after.deal.copies[-1]):
        yield (
            f"The deck keeps its size, with {abs(other_change)} "
            f"{'fewer' if other_change > 0 else 'more'} of the rest."
        )
    before_count, after_count = (count_copies(side.pool.cards, side.adjuster.lands) for side in pair)
    if comparison.request.swap and before_count != after_count:
        yield f"The total of lands goes from {before_count} to {after_count}."
    yield from build_basics_note(before)


def _build_next_questions(comparison: Comparison, result: _Result) -> tuple[NextQuestion, ...]:
    """Return the same comparison at another moment, with `deck` set explicitly."""
    scenario = result.pair[0]
    deck = (
        scenario.deck.name if scenario.deck and comparison.request.deck is None else comparison.request.deck
    )
    return tuple(
        replace(button, request=replace(button.request, want=comparison.request.want, deck=deck))
        for button in iter_adjacent_moments(scenario, scenario.get_query())
    )
