"""`cast`, `mana` and `in play` with no other card played: the land model, and evolution by the rules."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from typing import TYPE_CHECKING

from bot.calculations.scenario import actions
from bot.cards.metadata import MAGIC
from bot.engine.bits import list_set_bits, merge_masks
from bot.engine.cpu_limit import limit_cpu_time
from bot.engine.goal import AllOf, AnyOf, AtLeast, CountScope, Goal, Zone
from bot.errors import InvalidDealError, UserError, WorkLimitError
from bot.games import solver
from bot.games.mana.base import ManaBase
from bot.games.mana.cost import ManaCost, parse_cost
from bot.games.mana.deck import Spell, read_land
from bot.games.mana.goal import build_mana_goal, compute_varied_probabilities
from bot.games.setup import GameSetup
from bot.models.estimate import add_margin
from bot.normalization import normalize_name
from bot.query.question import Question
from bot.query.symbols import count_copies
from bot.query.tree import Action, Count, unwrap_saved

if TYPE_CHECKING:
    from bot.calculations.scenario.model import Scenario

_COUNTING_TIMEOUT_SECONDS = 1.5
_BENCH_SIZES = {"pokemon": 5, "pocket": 3}
_PERMANENT_TYPES = frozenset({"creature", "artifact", "enchantment", "planeswalker", "battle"})


class NeedsPlayError(UserError):
    """Whether the part `in play` holds depends on choices, so no counting goal expresses it."""


def compute_probability(scenario: "Scenario", question: Question) -> Fraction:
    deal = scenario.deal
    deal.check_deck(deal.copies, deal.get_last_moment(question.scopes))
    (probability,) = compute_probabilities(scenario, question, [deal.copies])
    if probability is None:
        return solver.compute_probability(deal, *build_goals(scenario, question, deal))  # Raises the reason.
    return probability


def compute_probabilities(
    scenario: "Scenario", question: Question, decks: Sequence[Sequence[int]]
) -> list[Fraction | None]:
    """Return the probabilities by counting or, where that cannot be done in time, by the play engine."""
    try:
        with limit_cpu_time(_COUNTING_TIMEOUT_SECONDS * min(max(scenario.budget_share, 0.2), 1)):
            return _count_decks(scenario, question, decks)
    except (NeedsPlayError, WorkLimitError):
        if question.given or question.has_inner_negated_payment:
            raise
    from bot.calculations.scenario import playing  # Deferred, since the play engine is slow to load.

    return playing.compute_probabilities(
        scenario.with_effects(False).with_budget_share(scenario.budget_share / 2), question, decks
    )


def build_goals(scenario: "Scenario", question: Question, deal: GameSetup) -> tuple[Goal, Goal | None]:
    """Return the target and the condition of `question` as counting goals for the copies in `deal`."""
    _check_independent(scenario, question)

    def build_action_goal(count: Count) -> Goal:
        turn = question.clock.get_turn(count)
        if count.action is not Action.IN_PLAY or (scenario.game.key in MAGIC and _is_spell(scenario, count)):
            return _build_payment_goal(scenario, _add_extra_draws(scenario, deal), count, turn)
        if scenario.game.key in MAGIC:
            drops = range(1, count.minimum + 1)
            needs = [(number, count.cards, turn - count.minimum + number) for number in drops]
        else:
            line = _list_evolution_line(scenario, count)
            needs = [(count.minimum, cards, turn - depth) for depth, cards in enumerate(line)]
        if any(deadline < 1 for _, _, deadline in needs):
            return AnyOf(())
        return AllOf(
            tuple(
                AtLeast(number, cards, CountScope(Zone.SEEN, question.clock.seen_by(deadline)))
                for number, cards, deadline in needs
            )
        )

    return question.build_goals(build_action_goal)


def list_rule_sets(scenario: "Scenario", question: Question) -> list[int]:
    """Return the sets of equal lands if `question` pays a cost, and the earlier stages of its Pokémon."""
    if scenario.game.key not in MAGIC:
        counts = (count for count in question.counts if count.action)
        return [
            cards
            for count in counts
            for card in list_set_bits(count.cards)
            for cards in _list_stages(scenario, card)
        ]
    sets: dict[object, int] = defaultdict(int)
    for index, card in enumerate(scenario.pool.cards):
        if land := read_land(card):
            sets[land.faces] |= 1 << index
        elif any(count.action and count.cards >> index & 1 for count in question.counts):
            sets[index] = 1 << index
    return list(sets.values())


def _add_extra_draws(scenario: "Scenario", deal: GameSetup) -> GameSetup:
    return replace(deal, game=deal.game.with_extra_draws(scenario.moment.extra or 0))


def _count_decks(
    scenario: "Scenario", question: Question, decks: Sequence[Sequence[int]]
) -> list[Fraction | None]:
    count, deal = unwrap_saved(question.tree), scenario.listed_deal
    if isinstance(count, Count) and count.action is not Action.IN_PLAY and not scenario.mulligans:
        results: list[Fraction | None] = []
        for deck in decks:
            try:
                deal.check_deck(deck, deal.get_last_moment(question.scopes))
            except InvalidDealError:
                results.append(None)
                continue
            probability = _compute_sole_payment(
                scenario, deal.with_copies(deck), count, question.clock.get_turn(count)
            )
            if probability is None:
                break
            results.append(probability)
        else:
            return results
    results = compute_varied_probabilities(deal, lambda each: build_goals(scenario, question, each), decks)
    margin = compute_error_bound(scenario, question) if any(results) else 0
    conditions: Sequence[Fraction | None] = [Fraction(1)] * len(decks)
    if margin and question.given:
        conditions = compute_varied_probabilities(
            deal, lambda each: (build_goals(scenario, question, each)[1] or AllOf(()), None), decks
        )
    return [
        result and add_margin(result, min(1, margin / float(condition or 1)))
        for result, condition in zip(results, conditions, strict=True)
    ]


def compute_error_bound(scenario: "Scenario", question: Question) -> float:
    """Return the land model's error bound for bounce lands and the like, which is 0 for most decks."""
    if scenario.game.key not in MAGIC:
        return 0.0
    deal, total = scenario.deal, 0.0
    base = _build_mana_base(scenario, deal)
    for count in question.counts:
        if count.action and (count.action is not Action.IN_PLAY or _is_spell(scenario, count)):
            turn, seen = question.clock.get_turn(count), question.clock.get_scope(count).seen
            gaps = [
                base.estimate_order_gap(cost, turn, traits) for cost, traits in _group_spells(scenario, count)
            ]
            margin = sum(gap.loss + gap.margin for gap in gaps)
            # The order of the lands matters only in the games that draw the spell.
            expected_copies = (
                count_copies(deal.cards, count.cards) * (seen + deal.mulligans * deal.hand) / deal.size
            )
            total += margin * (min(1, expected_copies) if count.cards else 1)
    return total


def _build_mana_base(scenario: "Scenario", deal: GameSetup) -> ManaBase:
    game = _add_extra_draws(scenario, deal).game
    return ManaBase(game, deal.cards, scenario.commanders, second=deal.second, mulligans=deal.mulligans)


def _compute_sole_payment(scenario: "Scenario", deal: GameSetup, count: Count, turn: int) -> Fraction | None:
    """Return the probability by the dedicated solver, or None if that does not apply."""
    groups = _group_spells(scenario, count)
    if len(groups) != 1 or count.cards & deal.select_cards(read_land):
        return None
    (((cost, traits), cards),) = groups.items()
    base = _build_mana_base(scenario, deal)
    odds = (
        base.compute_cast_odds(Spell("", cost, traits), count_copies(deal.cards, cards), turn)
        if cards
        else base.compute_odds(cost, turn, traits=traits)
    )
    return odds and add_margin(odds.probability, odds.margin)


def _group_spells(scenario: "Scenario", count: Count) -> dict[tuple[ManaCost, frozenset[str]], int]:
    """Return the library's cards by each cost and traits that `count` can be met with."""
    if count.action is Action.PAY:
        return {(parse_cost(count.cost), frozenset()): 0}
    groups: dict[tuple[ManaCost, frozenset[str]], int] = defaultdict(int)
    masks = [0] if count.is_commander else [1 << index for index in list_set_bits(count.cards)]
    for card, mask in zip(actions.list_cards(scenario, count), masks, strict=True):
        for spell in actions.require_spells(card, is_commander=count.is_commander):
            if count.action is Action.CAST or spell.traits & _PERMANENT_TYPES:
                groups[spell.cost, spell.traits] |= mask
    return groups


def _build_payment_goal(scenario: "Scenario", deal: GameSetup, count: Count, turn: int) -> Goal:
    return AnyOf(
        tuple(
            build_mana_goal(
                deal, cost, turn, traits=traits, commanders=scenario.commanders, spell_cards=cards or None
            )
            for (cost, traits), cards in _group_spells(scenario, count).items()
        )
    )


def _is_spell(scenario: "Scenario", count: Count) -> bool:
    return (
        count.minimum == 1
        and not any(map(read_land, actions.list_cards(scenario, count)))
        and bool(_group_spells(scenario, count))
    )


def _list_stages(scenario: "Scenario", card: int) -> list[int]:
    """Return the set of cards of each stage before the card at index `card`, the nearest first."""
    pokemon = scenario.pool.cards[card]
    previous = actions.get_previous_stage(pokemon)
    names = filter(None, (previous, previous and getattr(pokemon.details, "basic_name", None)))
    keys = [normalize_name(each.name) for each in scenario.pool.cards]
    return [
        sum(1 << index for index, key in enumerate(keys) if key == normalize_name(name)) for name in names
    ]


def _list_evolution_line(scenario: "Scenario", count: Count) -> list[int]:
    """Return the cards of `count` and then each earlier stage, or raise NeedsPlayError if that varies."""
    lines = {tuple(_list_stages(scenario, card)) for card in list_set_bits(count.cards)}
    line = [count.cards, *next(iter(lines), ())]
    basics = scenario.listed_deal.select_cards(
        lambda card: "basic" in card.tags and "energy" not in card.tags
    )
    if len(lines) > 1 or line[-1] & ~basics:
        raise _build_needs_play_error()
    return line


def _check_independent(scenario: "Scenario", question: Question) -> None:
    """Raise NeedsPlayError unless each part `in play` holds exactly when its cards are drawn in time."""
    counts = [count for count in question.counts if count.action is Action.IN_PLAY]
    if not counts:
        return
    if (
        any(count.different or count.maximum is not None for count in counts)
        or Action.IN_PLAY in question.negated_actions
    ):
        raise _build_needs_play_error()
    if scenario.game.key in MAGIC:
        lands = scenario.listed_deal.select_cards(read_land)
        is_only_lands = sum(bool(each.action) for each in question.counts) == 1 and counts[0].cards == lands
        if not (is_only_lands or all(_is_spell(scenario, count) for count in counts)):
            raise _build_needs_play_error()
        return
    lines = [merge_masks(_list_evolution_line(scenario, count)) for count in counts]
    # The Active Spot may go to another Basic, so only the Bench is certain to be free.
    is_crowded = sum(count.minimum for count in counts) > _BENCH_SIZES[scenario.game.key]
    if is_crowded or any(first & second for first, second in combinations(lines, 2)):
        raise _build_needs_play_error()


def _build_needs_play_error() -> NeedsPlayError:
    return NeedsPlayError(
        "That use of “in play” depends on how the cards are played, which only odds, table, compare and "
        "tune work out, and without “given”."
    )
