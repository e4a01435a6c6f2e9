"""`/tune`: each card's marginal value and the best swaps or, with `vary`, the best ratios."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from heapq import nlargest
from itertools import islice

from bot.calculations.odds.attempts import compute_at_least_once
from bot.calculations.scenario import description
from bot.calculations.scenario.lands import describe_land_trades
from bot.calculations.scenario.model import Scenario, build_scenario
from bot.calculations.scenario.next_questions import (
    build_explicit_request,
    iter_adjacent_moments,
    iter_effects_buttons,
)
from bot.calculations.scenario.play_report import build_play_data
from bot.calculations.tune.ban_list import build_ban_list_note
from bot.calculations.tune.neighbours import (
    MarginalValue,
    SingleSwap,
    build_basics_note,
    compute_marginal_values,
    evaluate_swaps,
    list_blocked_cards,
)
from bot.calculations.tune.ratios import (
    MAX_PLAYED_RATIOS,
    Range,
    find_best_ratios,
    is_too_large_to_play,
    parse_ranges,
)
from bot.engine.bits import merge_masks
from bot.games.spare_cards import rank_spare_card
from bot.models.estimate import is_significant
from bot.models.number_format import format_headline_points, format_margin, format_percent, format_transition
from bot.models.report import (
    LongNote,
    NextQuestion,
    Points,
    Ranking,
    Report,
    Row,
    Section,
    Series,
    Value,
    build_notes_sections,
)
from bot.models.request import Context, Request
from bot.query.groups import OTHER
from bot.query.symbols import SymbolKind
from bot.text_format import format_count, format_list, truncate_text

_CURRENT_BUDGET_SHARE = 0.4
_MAX_BEST_RESULTS = 5
_MAX_DETAIL_RATIOS = 50
_MAX_SUMMARY_SWAPS = 3
_MAX_SHORT_LABEL_LENGTH = 28
_MAX_CHART_CARDS = 4
_MAX_PLAYED_CHART_CARDS = 3


def build_tune_report(request: Request, context: Context) -> Report:
    scenario = build_scenario(request, context).with_implied_query()
    question = scenario.get_query()
    scenario.require_played_cards()
    ranges = None if request.vary is None else parse_ranges(scenario, request.vary)
    notes: tuple[str, ...] = ()
    if ranges and is_too_large_to_play(scenario, ranges):
        scenario = scenario.with_effects(False)
        notes = (f"By draws alone: cards are played in up to {MAX_PLAYED_RATIOS} ratios, or with effects.",)
    draws_only = current = scenario.with_effects(False).compute_probability(question)
    if scenario.effects:
        current = scenario.with_budget_share(_CURRENT_BUDGET_SHARE).compute_probability(question)
    report, best = (
        _build_swaps_report(scenario, current)
        if ranges is None
        else _build_ratios_report(scenario, ranges, current)
    )
    blocked_cards = (
        list_blocked_cards(scenario)
        if ranges is None
        else [count_range.blocked_card for count_range in ranges if count_range.blocked_card]
    )
    report = replace(report, notes=(*build_ban_list_note(scenario, blocked_cards), *report.notes))
    data = {**report.data, "reading": report.reading}
    if scenario.effects:
        percent = format_percent(draws_only)
        notes = (
            LongNote(f"By draws alone, the deck as it is has {percent}.", f"Now {percent} by draws alone."),
        )
        data |= {"with_effects": current, "without_effects": draws_only} | build_play_data(
            scenario, (current, best)
        )
    sections = report.sections
    if request.attempts:
        over_attempts = [
            compute_at_least_once(probability, request.attempts) for probability in (current, best)
        ]
        rows = Row("as it is", (over_attempts[0],)), Row("with the best change", (over_attempts[1],))
        sections += (Section(f"At least once in {format_count(request.attempts, 'game')}", rows),)
        data["at_least_once"] = over_attempts[ranges is not None]
    return replace(
        report,
        notes=(
            *report.notes,
            *notes,
            *description.build_notes(scenario, question),
            *build_basics_note(scenario),
        ),
        sections=sections,
        assumptions=description.list_assumptions(scenario, question),
        next_questions=(
            *report.next_questions,
            *iter_adjacent_moments(scenario, question),
            *iter_effects_buttons(scenario, question),
        ),
        data=data,
    )


def _is_gain(change: Fraction) -> bool:
    return change > 0 and is_significant(change)


def _build_swaps_report(scenario: Scenario, current: Fraction) -> tuple[Report, Fraction]:
    """Return the report on the deck's neighbours, and the maximum probability including the deck's own."""
    swaps = evaluate_swaps(scenario, current)
    best = nlargest(_MAX_BEST_RESULTS, swaps, key=lambda swap: swap.probability)
    cards = sorted(
        compute_marginal_values(scenario, swaps), key=lambda value: -_compute_max_change(value, current)
    )
    gains = [swap for swap in best if _is_gain(swap.probability - current)]
    grouped = _group_equal_values(scenario, cards)
    runners_up = tuple(
        Row(_format_swap(scenario, swap), (Points(swap.probability - current),))
        for swap in gains[1:_MAX_SUMMARY_SWAPS]
    )
    notes = tuple(_iter_swap_notes(scenario, gains[:_MAX_SUMMARY_SWAPS], cards))
    detail_notes = (*_iter_swap_notes(scenario, best, cards), *_iter_value_notes(scenario, cards))
    headline, caption = "No swap improves it", f"{format_percent(current)} as it is"
    if margin := max((format_margin(swap.probability - current) for swap in best), default=""):
        headline = "No swap clearly improves it"
        note = f"Changes are simulated, within{margin} points, and only the likeliest swaps are tried."
        notes += (LongNote(note) if gains else note,)  # The headline of a gain states its margin.
    if gains:
        points = format_headline_points(gains[0].probability - current)
        headline = f"{points}: {_format_swap(scenario, gains[0])}"
        caption = format_transition(current, gains[0].probability)
    has_long_labels = any(len(row.label) > _MAX_SHORT_LABEL_LENGTH for row in runners_up)
    next_best = Section(
        "Next best, in points", runners_up, is_excerpt=True, summary_rows=(0,) if has_long_labels else None
    )
    chart_card_count = _MAX_PLAYED_CHART_CARDS if scenario.effects else _MAX_CHART_CARDS
    report = Report(
        headline=headline,
        caption=caption,
        reading=description.format_reading_line(scenario, scenario.get_query()),
        notes=(*notes, *_iter_land_total_notes(scenario, gains, cards)),
        sections=(next_best,) if runners_up else (),
        chart=_build_value_chart(_select_chart_values(grouped, chart_card_count), current),
        details=(
            *_iter_swap_sections(scenario, best, gains, current),
            _build_value_section({_get_card_name(scenario, value.card): value for value in cards}, current),
            _build_alternatives_section(scenario, best),
            *build_notes_sections(note for note in detail_notes if note not in notes),
        ),
        next_questions=_build_swap_buttons(scenario, gains[0]) if gains else (),
        data={
            "probability": current,
            "cards": [
                {"name": _get_card_name(scenario, value.card), "more": value.more, "fewer": value.fewer}
                for value in cards
            ],
            "swaps": [
                {
                    "out": _list_card_names(scenario, swap.removed),
                    "in": _list_card_names(scenario, swap.added),
                    "probability": swap.probability,
                }
                for swap in best
            ],
        },
    )
    return report, gains[0].probability if gains else current


def _iter_swap_sections(
    scenario: Scenario, best: Sequence[SingleSwap], gains: Sequence[SingleSwap], current: Fraction
) -> Iterator[Section]:
    others = [swap for swap in best if swap not in gains]
    for title, swaps in ("Best swaps", gains), ("Swaps that gain nothing", others):
        rows = tuple(
            Row(_format_swap(scenario, swap), (swap.probability, Points(swap.probability - current)))
            for swap in swaps
        )
        if rows:
            yield Section(title, rows, ("Swap", "Chance", "Points"))


def _compute_max_change(value: MarginalValue, current: Fraction) -> Fraction:
    return max(
        (abs(probability - current) for probability in (value.more, value.fewer) if probability is not None),
        default=Fraction(0),
    )


def _get_card_name(scenario: Scenario, card: int) -> str:
    return scenario.pool.cards[card].name


def _list_card_names(scenario: Scenario, cards: Sequence[int]) -> list[str]:
    return [_get_card_name(scenario, card) for card in cards]


def _format_swap(scenario: Scenario, swap: SingleSwap) -> str:
    """Return `swap` as a value of the option `swap`."""
    irrelevant_class, other = scenario.card_classes[-1], scenario.pool.other
    # Among typed groups, `other` is only the unlisted rest of the deck, which can be empty.
    removed, added = (
        OTHER
        if cards[0] in irrelevant_class and (scenario.deck or other in cards)
        else _get_card_name(scenario, cards[0]) + "*" * (len(cards) > 1 and cards[0] not in irrelevant_class)
        for cards in (swap.removed, swap.added)
    )
    return f"−1 {removed}, +1 {added}"


def _iter_swap_notes(
    scenario: Scenario, swaps: Sequence[SingleSwap], values: Sequence[MarginalValue]
) -> Iterator[str]:
    """Yield the notes that are needed to read the labels of `swaps`."""
    irrelevant_class = scenario.card_classes[-1]
    sides = [cards for swap in swaps for cards in (swap.removed, swap.added)]
    named = [
        card for card in irrelevant_class if scenario.deal.cards[card].copies and card != scenario.pool.other
    ]
    named.sort(key=lambda card: rank_spare_card(scenario.deal.cards[card]))
    if named and any(cards[0] in irrelevant_class for cards in sides):
        names = format_list(_list_card_names(scenario, named), "or", 3)
        summary = f"“other”: any spare card, such as {_get_card_name(scenario, named[0])}."
        yield LongNote(f"“other” is a card that makes no difference to this question: {names}.", summary)
    if values and all(card.at_limit for card in values):
        yield "Each of these cards is at the copy limit. To try more cards like them, give their tag to vary."
    if any(len(cards) > 1 and cards[0] not in irrelevant_class for cards in sides):
        yield LongNote("* Or a card that does the same job: the details name them.", "* Or a card like it.")


def _iter_land_total_notes(
    scenario: Scenario, gains: Sequence[SingleSwap], values: Sequence[MarginalValue]
) -> Iterator[str]:
    if gains and any(card.replacement_land is not None for card in values):
        lands = scenario.adjuster.lands
        if change := (lands >> gains[0].added[0] & 1) - (lands >> gains[0].removed[0] & 1):
            yield f"The best swap {'adds a land to' if change > 0 else 'removes a land from'} the total."


def _iter_value_notes(scenario: Scenario, values: Sequence[MarginalValue]) -> Iterator[str]:
    """Yield what each of `values` is exchanged for, where that is not an irrelevant card."""
    if not any(scenario.deal.cards[card].copies for card in scenario.card_classes[-1]):
        yield "Every card matters here, so a copy can only be added by one of the swaps."
    for land in dict.fromkeys(card.replacement_land for card in values):
        if land is not None:
            cards = [card.card for card in values if card.replacement_land == land]
            yield (
                f"One copy of {format_list(_list_card_names(scenario, cards), 'or', 3)} trades against "
                f"{_get_card_name(scenario, land)}, so the total of lands holds."
            )


def _build_alternatives_section(scenario: Scenario, best: Sequence[SingleSwap]) -> Section:
    def format_cards(cards: Sequence[int]) -> str:
        return format_list(_list_card_names(scenario, cards), "or", maximum=len(cards))

    rows = (
        Row(f"Swap {rank}", (f"{format_cards(swap.removed)} → {format_cards(swap.added)}",))
        for rank, swap in enumerate(best, 1)
    )
    return Section("The cards in each swap", tuple(rows))


def _group_equal_values(scenario: Scenario, cards: Sequence[MarginalValue]) -> dict[str, MarginalValue]:
    """Merge the cards that have equal marginal values under one label."""
    groups: dict[MarginalValue, list[int]] = {}
    for value in cards:
        groups.setdefault(replace(value, card=0), []).append(value.card)
    return {
        _get_card_name(scenario, first) + f" or {len(rest)} like it" * bool(rest): value
        for value, (first, *rest) in groups.items()
    }


def _select_chart_values(values: Mapping[str, MarginalValue], count: int) -> dict[str, MarginalValue]:
    """Return the first `count` of `values`, with the best one to add in place of the last if it is later."""
    labels = list(islice(values, count))
    additions = {label: value.more for label, value in values.items() if value.more is not None}
    if additions and (best := max(additions, key=additions.__getitem__)) not in labels:
        labels[-1] = best
    return {label: values[label] for label in labels}


def _build_value_section(cards: Mapping[str, MarginalValue], current: Fraction) -> Section:
    def compute_change(probability: Fraction | None) -> Value:
        return None if probability is None else Points(probability - current)

    rows = tuple(
        Row(label, ("limit" if value.at_limit else compute_change(value.more), compute_change(value.fewer)))
        for label, value in cards.items()
    )
    return Section("One copy, in points, at the same deck size", rows, ("Card", "More", "Fewer"))


def _build_value_chart(cards: Mapping[str, MarginalValue], current: Fraction) -> Ranking:
    columns = {
        "One more": [value.more for value in cards.values()],
        "One fewer": [value.fewer for value in cards.values()],
    }
    series = tuple(
        Series(name, tuple(None if probability is None else probability - current for probability in column))
        for name, column in columns.items()
    )
    return Ranking("What one copy is worth, in points", tuple(cards), series, points=True)


def _build_swap_buttons(scenario: Scenario, swap: SingleSwap) -> tuple[NextQuestion, ...]:
    """Return the comparison that shows a swap, unless it needs a card that a saved deck does not name."""
    if scenario.deck and scenario.pool.other in (swap.removed[0], swap.added[0]):
        return ()
    text = f'-1 "{_get_card_name(scenario, swap.removed[0])}", +1 "{_get_card_name(scenario, swap.added[0])}"'
    return (
        NextQuestion(
            "Try the best swap", replace(build_explicit_request(scenario), command="compare", swap=text)
        ),
    )


def _build_ratios_report(
    scenario: Scenario, ranges: Sequence[Range], current: Fraction
) -> tuple[Report, Fraction]:
    """Return the report on the best ratios, and the maximum probability."""
    ratios, ratio_count = find_best_ratios(scenario, ranges, current, _MAX_DETAIL_RATIOS)
    names, best = [count_range.name.label for count_range in ranges], ratios[0]
    labels = [" / ".join(map(str, ratio.counts)) for ratio in ratios]
    rows = tuple(
        Row(label, (ratio.probability, Points(ratio.probability - current)), marked=ratio is best)
        for label, ratio in zip(labels, ratios, strict=True)
    )
    heading = " / ".join(truncate_text(name, 24) for name in names)
    table = Section(f"Best of {format_count(ratio_count, 'ratio')}", rows, (heading, "Chance", "Points"))
    gains = tuple(ratio.probability - current for ratio in ratios[:_MAX_BEST_RESULTS])
    varied = merge_masks(count_range.name.cards for count_range in ranges)
    question = scenario.get_query()
    query_text = question.format_reading(scenario.deal.cards, varied)
    best_label = ", ".join(f"{count} {name}" for count, name in zip(best.counts, names, strict=True))
    current_counts = tuple(count_range.current for count_range in ranges)
    change = best.probability - current
    if _is_gain(change):
        headline, caption = (
            f"{format_headline_points(change)}: {best_label}",
            format_transition(current, best.probability),
        )
        caption += f", from {' / '.join(map(str, current_counts))}"
    else:
        headline = "Keep " + ", ".join(
            f"{count} {name}" for count, name in zip(current_counts, names, strict=True)
        )
        caption = f"{format_percent(current)} as it is"
        if best.counts != current_counts:
            caption += f"; the best in range is {format_percent(best.probability)}, with {best_label}"
    report = Report(
        headline=headline,
        caption=caption,
        reading=f"{description.format_rules_line(scenario, question)} · {query_text}",
        notes=tuple(_iter_range_notes(scenario, ranges)),
        sections=(replace(table, rows=rows[:_MAX_SUMMARY_SWAPS], is_excerpt=True),),
        chart=Ranking(f"Points by {heading}", tuple(labels[: len(gains)]), (Series("", gains),), points=True),
        details=(table,),
        data={
            "best": dict(zip(names, best.counts, strict=True)),
            "probability": best.probability,
            "current": current,
            "tried": ratio_count,
            "runners_up": [
                {"copies": dict(zip(names, ratio.counts, strict=True)), "probability": ratio.probability}
                for ratio in ratios[1 : _MAX_BEST_RESULTS + 1]
            ],
        },
    )
    return report, best.probability


def _iter_range_notes(scenario: Scenario, ranges: Sequence[Range]) -> Iterator[str]:
    groups = [count_range.name.cards for count_range in ranges]
    yield from describe_land_trades(
        scenario, [(count_range.name.label, count_range.name.cards) for count_range in ranges]
    )
    for count_range in ranges:
        if count_range.capped:
            yield (
                f"{count_range.name.label} stops at {count_range.counts[-1]}, to keep within the copy limit."
            )
        elif scenario.deck and count_range.name.kind is not SymbolKind.CARD:
            adjusted_names = _list_card_names(
                scenario, scenario.adjuster.list_adjusted_cards(count_range.name.cards, groups)
            )
            yield (
                f"{count_range.name.label} changes by cards like "
                f"{format_list(adjusted_names, 'or', 3)}, with no copy limit."
            )
