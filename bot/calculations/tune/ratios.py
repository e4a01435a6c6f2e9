"""`vary`: exhaustive search over combinations of copy counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from heapq import nlargest
from itertools import product
from math import prod

from bot import limits
from bot.calculations.scenario.model import Scenario
from bot.calculations.table.axes import Axis, parse_axis
from bot.calculations.table.unused_axes import (
    build_synonym_error,
    build_unused_axis_error,
    find_intended_option,
    has_distinguishable_decks,
)
from bot.calculations.tune.ban_list import count_listed_additions, describe_limits
from bot.calculations.tune.neighbours import count_allowed_additions
from bot.decks.deck import Card
from bot.engine.bits import list_set_bits, merge_masks
from bot.engine.cpu_limit import check_cpu_limit
from bot.errors import Example, UserError, WorkLimitError
from bot.query.ranges import split_ranges
from bot.query.source import SourceText
from bot.query.symbols import Symbol, SymbolKind
from bot.query.words import build_key
from bot.text_format import format_quoted

MAX_PLAYED_RATIOS = 64
_BUDGET_SHARE = 1.5
_EXAMPLE = Example(vary="starter 9-15, handtrap 6-12")


@dataclass(frozen=True, slots=True)
class Range:
    name: Symbol
    counts: tuple[int, ...]
    current: int
    capped: bool
    """Some requested counts exceed the copy limit and are excluded."""
    blocked_card: Card | None = None
    """The card, if the ban list excludes a count that the game allows."""


@dataclass(frozen=True, slots=True)
class Ratio:
    counts: tuple[int, ...]
    probability: Fraction


def parse_ranges(scenario: Scenario, text: str) -> list[Range]:
    """Return the ranges of `starter 9-15, handtrap 6-12`, within the limit of combinations."""
    ranges = [_parse_range(scenario, item) for item in split_ranges(text)]
    if not ranges:
        raise UserError("vary needs a card or tag, and the counts to try.", _EXAMPLE)
    seen: dict[int, str] = {}
    for count_range in ranges:
        if count_range.name.cards in seen:
            raise UserError(
                f"vary has “{seen[count_range.name.cards]}” and “{count_range.name.label}”, which "
                "are the same cards."
            )
        seen[count_range.name.cards] = count_range.name.label
    if prod(len(count_range.counts) for count_range in ranges) > limits.VARY_COMBINATIONS:
        raise WorkLimitError(
            f"vary can try {limits.VARY_COMBINATIONS:,} combinations, and that is more. Use shorter ranges.",
            _EXAMPLE,
        )
    groups = [count_range.name.cards for count_range in ranges]
    combinations = product(*(count_range.counts for count_range in ranges))
    decks = (scenario.adjust_copies(dict(zip(groups, counts, strict=True))) for counts in combinations)
    if not has_distinguishable_decks(scenario, decks):
        axis = Axis(ranges[0].name.label, ranges[0].counts, is_group=True, cards=groups[0])
        raise build_unused_axis_error("vary", axis, scenario)
    return ranges


def is_too_large_to_play(scenario: Scenario, ranges: Sequence[Range]) -> bool:
    """Return whether cards would be played by default only, in more than MAX_PLAYED_RATIOS decks."""
    is_large = prod(len(count_range.counts) for count_range in ranges) > MAX_PLAYED_RATIOS
    is_counted = scenario.played_noun != "cards" and len(scenario.played_names) == 1
    if not (is_large and scenario.effects_option is None and scenario.effects) or is_counted:
        return False
    # By draws alone, the copies of a card that the question does not name would not matter.
    named = merge_masks(scenario.get_query().sets) | scenario.deal.starters | scenario.adjuster.lands
    return all(count_range.name.cards & named for count_range in ranges)


def _parse_range(scenario: Scenario, item: SourceText) -> Range:
    try:
        axis = parse_axis(item)
    except UserError:
        axis = None
    if axis is None or not axis.numbers:
        raise UserError(
            f"I cannot read {format_quoted(item)} in vary. Give a card or tag, then its counts from "
            "low to high, "
            f"up to {limits.DECK_CARDS:,}.",
            _EXAMPLE,
            span=item.span,
        )
    if axis.option not in ("", "copies", "basics") and not scenario.symbols.find_exact(axis.name):
        raise UserError(f"vary changes how many of a card or tag there are. To vary {axis.name}, use table.")
    if (option := find_intended_option(axis.name)) and not scenario.symbols.find_exact(build_key(axis.name)):
        raise build_synonym_error("vary", axis, option)
    name = scenario.symbols.find_cards(axis.name)
    cards = list_set_bits(name.cards)
    if not cards:
        raise UserError(f"No card is tagged {name.label}, so there is nothing to vary.")
    current = sum(scenario.listed_deal.cards[card].copies for card in cards)
    if cards == [scenario.pool.other]:
        raise UserError("“other” is whatever room the rest leave, so it varies by itself.", _EXAMPLE)
    maximum = (
        current + count_allowed_additions(scenario)[cards[0]]
        if name.kind is SymbolKind.CARD
        else limits.DECK_CARDS
    )
    counts = tuple(count for count in axis.numbers if count <= maximum)
    if not counts:
        raise UserError(f"{scenario.game.title} allows no more than {maximum} {name.label}.")
    card = scenario.pool.cards[cards[0]]
    is_one_card = name.kind is SymbolKind.CARD or (scenario.deck is None and len(cards) == 1)
    listed_maximum = max(current + count_listed_additions(scenario, card), 0) if is_one_card else maximum
    if not (legal_counts := tuple(count for count in counts if count <= listed_maximum)):
        raise UserError(
            f"{describe_limits(scenario, [card])} Vary it over fewer copies, or change /settings."
        )
    if legal_counts != counts:
        return Range(name, legal_counts, current, capped=False, blocked_card=card)
    return Range(name, counts, current, capped=len(counts) < len(axis.numbers))


def find_best_ratios(
    scenario: Scenario, ranges: Sequence[Range], current: Fraction, limit: int
) -> tuple[list[Ratio], int]:
    """Return the best `limit` ratios and the number of valid ones. Ties go to the smallest change."""
    question, groups = scenario.get_query(), [count_range.name.cards for count_range in ranges]
    combinations: list[tuple[int, ...]] = []

    def iter_decks() -> Iterator[tuple[int, ...]]:
        for counts in product(*(count_range.counts for count_range in ranges)):
            check_cpu_limit()
            if (deck := scenario.adjust_copies(dict(zip(groups, counts, strict=True)))) is not None:
                combinations.append(counts)
                yield deck

    probabilities = scenario.with_budget_share(_BUDGET_SHARE).compute_probabilities(
        question, iter_decks(), current
    )
    ratios = [
        Ratio(counts, probability)
        for counts, probability in zip(combinations, probabilities, strict=True)
        if probability is not None
    ]
    if not ratios:
        raise UserError(
            f"No combination in vary fits a deck of {scenario.pool.size:,}. Extra copies can only "
            "replace cards "
            "that the question does not mention, or others that vary."
            + " The total of lands is held unless land varies too."
            * scenario.adjuster.needs_land_compensation(groups)
        )

    def compute_sort_key(ratio: Ratio) -> tuple[float, Fraction, int]:
        distance = sum(
            abs(count - count_range.current) for count, count_range in zip(ratio.counts, ranges, strict=True)
        )
        # Rounding keeps the order, so the slow exact comparison is needed only between equal floats.
        return float(ratio.probability), ratio.probability, -distance

    return nlargest(limit, ratios, key=compute_sort_key), len(ratios)
