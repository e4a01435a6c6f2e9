"""The decks that differ from a deck by one swap, and their probabilities."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from heapq import nlargest
from itertools import permutations

from bot import limits
from bot.calculations.scenario.model import Scenario
from bot.calculations.tune.ban_list import count_listed_additions
from bot.decks.deck import Card
from bot.engine.cpu_limit import check_cpu_limit, limit_cpu_time
from bot.errors import WorkLimitError
from bot.games.spare_cards import rank_spare_card
from bot.models.estimate import Estimate

_MARGINAL_BUDGET_SHARE = 0.65
_SWAP_BUDGET_SHARE = 0.6
_MAX_ESTIMATED_SWAPS = 3
_MAX_COMBINED_SWAPS = 2
_SHORTLIST_TIMEOUT_SECONDS = 0.8
_MAX_MARGINAL_SWAPS = 30
_SHORTLIST_SIZE = 10

_Pair = tuple[tuple[int, ...], tuple[int, ...]]
"""The interchangeable cards that a swap can remove, and those that it can add."""


@dataclass(frozen=True, slots=True)
class MarginalValue:
    """The probability with one copy more or fewer of `card`, in exchange for an irrelevant card."""

    card: int
    more: Fraction | None
    fewer: Fraction | None
    at_limit: bool
    replacement_land: int | None = None
    """The land that the copy trades against instead, if the card is counted as only some of the lands."""


@dataclass(frozen=True, slots=True)
class SingleSwap:
    """Exchanging any card of `removed` for any of `added` gives `probability`."""

    removed: tuple[int, ...]
    added: tuple[int, ...]
    probability: Fraction


def count_allowed_additions(scenario: Scenario) -> list[int]:
    """Return how many more copies of each card the game allows. Typed groups have no limit."""
    limit, copy_counts = scenario.game.copy_limit, Counter[str]()
    for card in (*scenario.deck.main, *scenario.deck.commanders) if scenario.deck else ():
        copy_counts[card.name] += card.copies
    allowed = [
        limit - copy_counts[card.name]
        if limit and scenario.deck and not card.any_number
        else limits.DECK_CARDS
        for card in scenario.pool.cards[:-1]
    ]
    return [*allowed, limits.DECK_CARDS]


def count_legal_additions(scenario: Scenario) -> list[int]:
    """Return `count_allowed_additions`, reduced to what the ban list allows."""
    pairs = zip(scenario.pool.cards, count_allowed_additions(scenario), strict=True)
    return [min(allowed, count_listed_additions(scenario, card)) for card, allowed in pairs]


def list_blocked_cards(scenario: Scenario) -> list[Card]:
    """Return the relevant cards of which the game allows another copy and the ban list does not."""
    allowed, legal = count_allowed_additions(scenario), count_legal_additions(scenario)
    relevant = sorted(card for card_class in scenario.card_classes[:-1] for card in card_class)
    return [scenario.pool.cards[card] for card in relevant if legal[card] <= 0 < allowed[card]]


def build_basics_note(scenario: Scenario) -> tuple[str, ...]:
    if not scenario.assumes_non_basic:
        return ()
    return ("The copies are taken not to be Basics. For a Basic, type it in cards with #basic.",)


def evaluate_swaps(scenario: Scenario, current: Fraction) -> list[SingleSwap]:
    """Return the swaps within the copy limits that can be dealt, once per ordered pair of card classes.

    `current` is the deck's own probability. If the figures are estimates, a swap of two relevant cards is
    evaluated only if their marginal values rank it among the best. Of more than _MAX_MARGINAL_SWAPS swaps
    that give marginal values, only a shortlist is played.
    """
    classes, copies, allowed = scenario.card_classes, scenario.deal.copies, count_legal_additions(scenario)
    # Among equal cards and equal swaps, the cut that the deck can best spare comes first.
    ranks = [
        (index != scenario.pool.other, rank_spare_card(card))
        for index, card in enumerate(scenario.deal.cards)
    ]
    removable = [
        tuple(sorted((card for card in each if copies[card]), key=ranks.__getitem__)) for each in classes
    ]
    addable = [tuple(card for card in card_class if allowed[card] > 0) for card_class in classes]
    pairs = [
        (removable[source], addable[target])
        for source, target in permutations(range(len(classes)), 2)
        if removable[source] and addable[target]
    ]
    pairs.sort(key=lambda pair: ranks[pair[0][0]])
    if not scenario.effects:
        return _evaluate_pairs(scenario, current, pairs)
    replacements = {
        card: _find_replacement_lands(scenario, card_class) or classes[-1]
        for card_class in classes
        for card in card_class
    }
    marginal_pairs = [
        (removed, added)
        for removed, added in pairs
        if removed[0] in replacements[added[0]] or added[0] in replacements[removed[0]]
    ]
    other_pairs = sorted(set(pairs).difference(marginal_pairs), key=lambda pair: (ranks[pair[0][0]], pair))
    if len(marginal_pairs) > _MAX_MARGINAL_SWAPS:
        marginal_pairs, other_pairs = _shortlist_pairs(scenario, marginal_pairs), []
    swaps = _evaluate_pairs(scenario.with_budget_share(_MARGINAL_BUDGET_SHARE), current, marginal_pairs)
    if any(isinstance(swap.probability, Estimate) for swap in swaps):
        # The best of many noisy estimates is too high, so the leaders are played again, with more games.
        leaders = nlargest(_MAX_ESTIMATED_SWAPS, swaps, key=lambda swap: swap.probability)
        other_pairs = _select_best_pairs(scenario, current, swaps, other_pairs)
        other_pairs += [(swap.removed, swap.added) for swap in leaders]
    # If the marginal values took all the time, they are still an answer.
    with suppress(WorkLimitError):
        swaps += _evaluate_pairs(scenario.with_budget_share(_SWAP_BUDGET_SHARE), current, other_pairs)
    return list({(swap.removed, swap.added): swap for swap in swaps}.values())


def _shortlist_pairs(scenario: Scenario, pairs: Sequence[_Pair]) -> list[_Pair]:
    """Return the `pairs` that gain most by draws alone, then those that add or cut a card that is played."""
    draws_only, lands = scenario.with_effects(False), scenario.adjuster.lands
    best = [pair for pair in pairs if lands >> pair[1][0] & 1][:_MAX_ESTIMATED_SWAPS]
    with suppress(WorkLimitError), limit_cpu_time(_SHORTLIST_TIMEOUT_SECONDS):
        swaps = _evaluate_pairs(draws_only, draws_only.compute_probability(scenario.get_query()), pairs)
        swaps = nlargest(_MAX_ESTIMATED_SWAPS, swaps, key=lambda swap: swap.probability)
        best = [(swap.removed, swap.added) for swap in swaps]
    played = scenario.deal.select_cards(lambda card: card.name in scenario.played_names)
    additions, cuts = ([pair for pair in pairs if played >> pair[side][0] & 1] for side in (1, 0))
    candidates = dict.fromkeys((*best, *additions, *cuts))
    return list(candidates)[:_SHORTLIST_SIZE]


def _select_best_pairs(
    scenario: Scenario, current: Fraction, swaps: Sequence[SingleSwap], pairs: Sequence[_Pair]
) -> list[_Pair]:
    """Return the `pairs` with the greatest sums of the marginal values in `swaps`."""
    losses, gains = {}, {}
    for value in compute_marginal_values(scenario, swaps):
        losses[value.card] = 0.0 if value.fewer is None else float(current - value.fewer)
        gains[value.card] = losses[value.card] if value.more is None else float(value.more - current)
    return nlargest(
        _MAX_COMBINED_SWAPS, pairs, key=lambda pair: gains.get(pair[1][0], 0) - losses.get(pair[0][0], 0)
    )


def _evaluate_pairs(scenario: Scenario, current: Fraction, pairs: Sequence[_Pair]) -> list[SingleSwap]:
    copies = scenario.deal.copies

    def iter_decks() -> Iterator[list[int]]:
        for removed, added in pairs:
            check_cpu_limit()
            deck = list(copies)
            deck[removed[0]] -= 1
            deck[added[0]] += 1
            yield deck

    probabilities = (
        scenario.compute_probabilities(scenario.get_query(), iter_decks(), current) if pairs else ()
    )
    return [
        SingleSwap(removed, added, probability)
        for (removed, added), probability in zip(pairs, probabilities, strict=True)
        if probability is not None
    ]


def compute_marginal_values(scenario: Scenario, swaps: Sequence[SingleSwap]) -> list[MarginalValue]:
    """Return the marginal value of each relevant card, derived from its `swaps` with irrelevant cards."""
    *classes, irrelevant_class = scenario.card_classes
    allowed, results = count_legal_additions(scenario), []
    for card_class in classes:
        land_class = _find_replacement_lands(scenario, card_class)
        replacement = land_class or irrelevant_class
        more = {
            card: swap.probability for swap in swaps if swap.removed[0] in replacement for card in swap.added
        }
        fewer = {
            card: swap.probability for swap in swaps if swap.added[0] in replacement for card in swap.removed
        }
        land = land_class[0] if land_class else None
        results += [
            MarginalValue(card, more.get(card), fewer.get(card), allowed[card] <= 0, land)
            for card in card_class
        ]
    return sorted(results, key=lambda value: value.card)


def _find_replacement_lands(scenario: Scenario, card_class: Sequence[int]) -> list[int]:
    """Return the class of lands that compensates for `card_class` in the land total, or [] for `other`."""
    lands, cards = scenario.adjuster.lands, sum(1 << card for card in card_class)
    sets = [*scenario.get_query().sets, *(scenario.keep.sets if scenario.keep else ())]
    if cards & ~lands or not any(card_set & cards and lands & ~card_set for card_set in sets):
        return []
    replacements = (card for tier in scenario.adjuster.rank_replacement_lands([cards]) for card in tier)
    land = next((card for card in replacements if scenario.deal.cards[card].copies), None)
    return next((other for other in scenario.card_classes[:-1] if land in other), [])
