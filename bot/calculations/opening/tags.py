"""The report for Yu-Gi-Oh! and the further games: each question and tag, and each tag's distribution."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from bot.calculations.opening.subjects import (
    MAX_PHONE_ROWS,
    Pair,
    SeatComparison,
    Subject,
    build_tag_subjects,
    group_by_seat,
    list_user_subjects,
    set_headline,
    truncate_section,
)
from bot.calculations.scenario import description
from bot.calculations.scenario.model import Scenario
from bot.calculations.scenario.play_report import iter_card_notes
from bot.calculations.scenario.whole_deck import list_built_in_tags
from bot.engine.goal import AtLeast, CountScope, Zone
from bot.games.effects.spells import find_draw_spell
from bot.models.number_format import format_percent
from bot.models.report import LongNote, Ranking, Report, Row, Section, Series
from bot.query.symbols import Symbol, SymbolKind
from bot.text_format import truncate_text


def build_report(scenario: Scenario) -> Report:
    user_subjects, notes = list_user_subjects(scenario)
    hand_traps = _list_hand_trap_subjects(scenario)
    subjects = user_subjects + hand_traps
    if not user_subjects:
        subjects += _list_playset_subjects(scenario)
        hint = "Add your own lines with /deck tag and /deck question."
        notes += (LongNote(hint) if scenario.effects else hint,)
    subjects += build_tag_subjects(scenario, list_built_in_tags(scenario))
    comparison = SeatComparison(scenario)
    draws_only_pairs = comparison.compute_probabilities(subjects)
    tables, results = (
        [comparison.build_section(subjects, draws_only_pairs)],
        {"plain": group_by_seat(subjects, draws_only_pairs)},
    )
    # Optimal play is expensive, so it is computed only for the user's subjects.
    spells = scenario.deal.select_cards(find_draw_spell) if scenario.game.draw_spells else 0
    play_subjects = [
        subject for subject in user_subjects if subject.question or subject.cards & ~spells
    ] or _list_playset_subjects(scenario, is_played=True)
    timed_out = {subject for subject, pair in zip(subjects, draws_only_pairs, strict=True) if pair[0] is None}
    if optimal_play := _compute_optimal_play(scenario, comparison, play_subjects):
        key, suffix, pairs = optimal_play
        if scenario.effects or scenario.deal.mulligans:
            timed_out |= {
                subject for subject, pair in zip(play_subjects, pairs, strict=True) if pair[0] is None
            }
        tables.append(comparison.build_section(play_subjects, pairs, suffix))
        results[key] = group_by_seat(play_subjects, pairs)
    summary_tables = list(tables)
    if "effects" in results:
        # A phone screen has room for one table. The chart repeats the first.
        index = 0 if scenario.effects else 1
        summary_tables[index] = replace(tables[index], summary_rows=())
    distributions = _compute_distributions(scenario, subjects)
    narrow, wide = (
        [_build_distribution_section(scenario, distributions, last)] if distributions else []
        for last in (2, 4)
    )
    report = Report(
        headline="",
        reading="",
        notes=(
            *notes,
            *comparison.notes,
            *dict.fromkeys(
                (
                    *description.build_notes(scenario),
                    *_build_yugioh_notes(scenario, comparison, user_subjects + hand_traps),
                )
            ),
        ),
        sections=tuple(map(truncate_section, summary_tables + narrow)),
        details=tuple(tables + wide),
        chart=_build_chart(comparison, subjects, draws_only_pairs, has_played_table=scenario.effects),
        data={
            "figures": results
            | {"spread": {subject.name: probabilities for subject, probabilities in distributions.items()}}
        },
    )
    playsets = _list_playset_subjects(scenario, is_played=scenario.effects)
    replacements = dict(zip(_list_playset_subjects(scenario), playsets, strict=True))
    candidates = (replacements.get(subject, subject) for subject in subjects)
    headline_subjects = [subject for subject in candidates if subject not in timed_out]
    return _add_headline(report, scenario, headline_subjects + playsets)


def _list_hand_trap_subjects(scenario: Scenario) -> list[Subject]:
    """Return the attribute `handtrap` of a saved deck, unless a tag replaces it or details are missing."""
    symbols = scenario.symbols
    is_untagged = scenario.deck and not any(map(symbols.is_hand_trap, symbols.by_tag.values()))
    symbol = (
        symbols.find_attribute("handtrap") if is_untagged and "handtrap" not in symbols.by_question else None
    )
    return build_tag_subjects(scenario, [symbol] if symbol and symbol.cards and not symbol.unknown else [])


def _list_playset_subjects(scenario: Scenario, *, is_played: bool = False) -> list[Subject]:
    """Return one card that is not a draw spell for each distinct copy count in the deck.

    With `is_played`, a card that can be searched for does not represent its copy count, so in a deck that
    plays more than draw spells each subject has its card's name.
    """
    cards = scenario.deal.cards[:-1]
    candidates = [index for index, card in enumerate(cards) if not find_draw_spell(card)] or range(len(cards))
    by_copies = {cards[index].copies: index for index in candidates}
    legal_counts = [
        copies for copies in by_copies if copies <= (scenario.game.copy_limit or copies)
    ] or by_copies
    indexes = [by_copies[copies] for copies in sorted(legal_counts, reverse=True)]
    if is_played and any(card.name in scenario.played_names and not find_draw_spell(card) for card in cards):
        symbols = (Symbol(cards[index].name, SymbolKind.CARD, 1 << index) for index in indexes)
        return build_tag_subjects(scenario, symbols)
    return [
        Subject(f"{cards[index].copies}-of", f"a given {cards[index].copies}-of", cards=1 << index)
        for index in indexes
    ]


def _compute_optimal_play(
    scenario: Scenario, comparison: SeatComparison, subjects: Sequence[Subject]
) -> tuple[str, str, list[Pair]] | None:
    if (scenario.game.draw_spells and scenario.played_names) or scenario.effects:
        pairs = comparison.compute_probabilities(subjects, mulligans=scenario.mulligans, effects=True)
        return "effects", f", with {scenario.played_noun} played", pairs
    mulligans = scenario.request.mulligans
    if mulligans is None:
        mulligans = min(1, scenario.game.default_mulligans)
    if mulligans:
        return (
            "mulligans",
            comparison.describe_mulligans(mulligans),
            comparison.compute_probabilities(subjects, mulligans=mulligans),
        )
    return None


def _build_yugioh_notes(
    scenario: Scenario, comparison: SeatComparison, subjects: Sequence[Subject]
) -> list[str]:
    notes: list[str] = []
    if scenario.game.draw_spells:
        notes += iter_card_notes(scenario, has_summary=scenario.effects)
    has_hand_traps = scenario.symbols.hand_traps or any(subject.is_hand_trap for subject in subjects)
    second = comparison.seats[1].with_draws_only()
    if second.resolver.hand_traps_in_opening and has_hand_traps:
        notes.append(description.describe_hand_trap_rule(scenario.game))
        for subject in subjects:
            if subject.is_hand_trap:
                probability = second.compute_goal_probability(
                    AtLeast(1, subject.cards, CountScope(Zone.SEEN, second.deal.seen))
                )
                label = f"{subject.label} in the first {second.deal.seen} cards"
                notes.append(LongNote(f"{label}: {format_percent(probability)}."))
    return notes


def _compute_distributions(scenario: Scenario, subjects: Sequence[Subject]) -> dict[Subject, list[Fraction]]:
    draws_only = scenario.with_draws_only()
    return {
        subject: draws_only.compute_distribution(subject.cards, subject.get_scope(scenario))
        for subject in subjects
        if subject.cards
    }


def _build_distribution_section(
    scenario: Scenario, distributions: dict[Subject, list[Fraction]], last: int
) -> Section:
    """Return a column for each count up to `last`, which accumulates the upper tail."""
    rows = []
    for subject, probabilities in distributions.items():
        padded = [*probabilities, *[Fraction(0)] * last]
        label = truncate_text(
            subject.name, 30
        ) + f" (first {scenario.deal.hand})" * subject.is_counted_in_opening(scenario)
        rows.append(Row(label, (*padded[:last], sum(padded[last:], Fraction(0)))))
    columns = ("", *map(str, range(last)), f"{last}+")
    title = f"How many in the first {scenario.deal.seen} cards"
    return Section(title, tuple(rows), columns, summary_rows=())


def _build_chart(
    comparison: SeatComparison, subjects: Sequence[Subject], pairs: Sequence[Pair], *, has_played_table: bool
) -> Ranking:
    first, second = zip(*pairs[:MAX_PHONE_ROWS], strict=True)
    series = [Series("", first)] if first == second else [Series("First", first), Series("Second", second)]
    labels = tuple(subject.label for subject in subjects[:MAX_PHONE_ROWS])
    prefix = "Draws alone," if has_played_table else "Chance"
    title = f"{prefix} by {comparison.describe_deadline(subjects[:MAX_PHONE_ROWS])}"
    return Ranking(title, labels, tuple(series))


def _add_headline(report: Report, scenario: Scenario, subjects: Sequence[Subject]) -> Report:
    """Return `report` headed by the first of `subjects` that has a probability in `scenario`."""
    if scenario.want:
        return set_headline(report, scenario, scenario.want)
    subject, headline = next(
        (subject, probability)
        for subject in subjects
        if (probability := subject.compute_probability(scenario)) is not None
    )
    question = subject.question and scenario.with_draws_only().bind_query(subject.question.tree)
    reading = (
        description.format_reading_line(scenario, question)
        if question
        else description.format_rules_line(scenario)
    )
    if subject.is_counted_in_opening(scenario):
        reading += f" · {subject.label} in opening"
    return replace(
        report,
        headline=headline,
        caption=subject.label if question else f"to see {subject.label}",
        reading=reading,
        assumptions=description.list_assumptions(scenario, question),
        data={**report.data, "probability": headline, "reading": reading},
    )
