"""The bridge from a scenario to the play engine. It is imported lazily, since the engine is slow to load."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, cast

from bot.calculations.scenario import actions
from bot.cards.metadata import MAGIC
from bot.engine.bits import merge_masks
from bot.engine.goal import AllOf, Goal, Not
from bot.games.mana.deck import read_land
from bot.games.play.card_effects import EffectOverrides, partition_card_names
from bot.games.play.goals import CanPay, Cast, InPlay, PlayGoal
from bot.games.play.piles import BLANK
from bot.games.play.probability import (
    DEFAULT_BUDGET,
    compare_decks,
    compute_card_contributions,
    compute_play_probability,
)
from bot.games.play.question import Budget, Method, PlayQuestion, PlayResult
from bot.games.play.relevance import build_model
from bot.games.rules import Game
from bot.models.estimate import Estimate, PairedEstimate
from bot.query.question import Question
from bot.query.tree import Action, Count

if TYPE_CHECKING:
    from bot.calculations.scenario.model import Scenario

_MIN_SECONDS, _MAX_SECONDS = 0.25, 4.4
_SECONDS_PER_SHARE = 2.1


def partition_played_names(scenario: "Scenario") -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the names of the pool's search, draw and mana cards that are played, and of the others."""
    return partition_card_names(scenario.pool.cards, scenario.game.key, _build_overrides(scenario))


def _build_overrides(scenario: "Scenario") -> EffectOverrides:
    return {name: each.effects for name, each in scenario.user_effects.items()}


def build_play_question(scenario: "Scenario", question: Question, *, is_listed: bool = False) -> PlayQuestion:
    """Return `question` for the engine, over `listed_deal` if `is_listed` and else over `deal`."""
    deal = scenario.listed_deal if is_listed else scenario.deal
    deal = replace(deal, game=_add_first_turn_draws(scenario, question, deal.game))
    goal, _ = question.build_goals(lambda count: _build_action_goal(scenario, question, count))
    goal = goal.part if isinstance(goal, Not) and question.has_negated_payment else goal
    if scenario.plays_cards(question):
        return PlayQuestion(deal, goal, scenario.commanders, _build_overrides(scenario))
    if deal.game.key not in MAGIC:
        return PlayQuestion(deal, goal, overrides={card.name: () for card in deal.cards})
    named = merge_masks(count.cards for count in question.counts if count.action)
    cards = (
        card if named >> index & 1 or read_land(card) else replace(card, details=None)
        for index, card in enumerate(deal.cards)
    )
    return PlayQuestion(replace(deal, cards=tuple(cards)), goal, scenario.commanders)


def _build_action_goal(scenario: "Scenario", question: Question, count: Count) -> Goal:
    """Return the engine's leaf for `count`. It is typed as a Goal, since the same gates combine both."""
    seen = question.clock.get_scope(count).seen
    leaf: PlayGoal
    if count.action is Action.PAY:
        leaf = CanPay(count.cost, seen)
    elif count.action is Action.CAST:
        leaf = Cast(count.cards, seen, actions.list_cards(scenario, count)[0] if count.is_commander else None)
    else:
        leaf = InPlay(count.minimum, count.cards, seen, count.different or ())
        if count.maximum is not None:
            return AllOf((cast(Goal, leaf), Not(cast(Goal, replace(leaf, count=count.maximum + 1)))))
    return cast(Goal, leaf)


def _complement_result(question: Question, result: PlayResult) -> PlayResult:
    """Return `result` for `question`. `not cast x` is played as `cast x`, since not casting is trivial."""
    if not question.has_negated_payment:
        return result
    return replace(result, probability=1 - result.probability, difference=-result.difference)


def _add_first_turn_draws(scenario: "Scenario", question: Question, game: Game) -> Game:
    """Return `game` with the draws that belong to no turn in turn 1, lest they count as further turns."""
    moment = scenario.moment
    if (
        game.draw_spells
        and not moment.effective_turn
        and not any((each.deadline or 0) > 0 for each in question.counts)
    ):
        draw_count = max(0, scenario.resolver.seen - game.get_hand_size(second=moment.is_second))
        return replace(game, first_turn_draws=(draw_count, draw_count))
    return game.with_extra_draws(0 if moment.is_mid_game else moment.extra or 0)


def compute_probability(scenario: "Scenario", question: Question) -> Fraction:
    play_question = build_play_question(scenario, question)
    result = compute_play_probability(play_question, _scale_budget(scenario.budget_share))
    return _to_probability(_complement_result(question, result))


def compute_probabilities(
    scenario: "Scenario", question: Question, decks: Sequence[Sequence[int]]
) -> list[Fraction | None]:
    return [
        _to_probability(result) if result else None for result in _compare_decks(scenario, question, decks)
    ]


def compute_paired_probabilities(
    scenario: "Scenario", question: Question, baseline: Fraction, decks: Sequence[Sequence[int]]
) -> list[Fraction | None]:
    """Return for each of `decks` the `baseline` of `scenario.deal` plus the difference on equal shuffles."""
    _, *results = _compare_decks(scenario, question, [scenario.deal.copies, *decks])
    return [_add_difference(baseline, result) if result else None for result in results]


def compute_pair(
    scenario: "Scenario", question: Question, deck: Sequence[int]
) -> tuple[Fraction, Fraction] | None:
    """Return the probabilities of `scenario.deal` and `deck` on equal shuffles, or None if one is invalid."""
    first, second = _compare_decks(scenario, question, [scenario.deal.copies, deck])
    if first is None or second is None:
        return None
    baseline = _to_probability(first)
    return baseline, _add_difference(baseline, second)


def compute_card_losses(scenario: "Scenario", question: Question) -> dict[str, Fraction]:
    """Return, for each played card that matters, the change in probability with blanks for its copies."""
    budget = _scale_budget(scenario.budget_share)
    results = compute_card_contributions(build_play_question(scenario, question), budget)
    return {name: _to_difference(_complement_result(question, result)) for name, result in results.items()}


def list_class_sets(scenario: "Scenario", question: Question) -> list[int]:
    """Return the sets of cards that are interchangeable in play, except the cards that act as blanks."""
    offsets = build_model(build_play_question(scenario, question, is_listed=True)).card_offsets
    sets: dict[int, int] = defaultdict(int)
    for index, offset in enumerate(offsets[: len(scenario.pool.cards)]):
        sets[offset] |= 1 << index
    return [cards for offset, cards in sets.items() if offset not in (BLANK, offsets[scenario.pool.other])]


def _compare_decks(
    scenario: "Scenario", question: Question, decks: Sequence[Sequence[int]]
) -> list[PlayResult | None]:
    play_question = build_play_question(scenario, question, is_listed=True)
    results = compare_decks(play_question, decks, _scale_budget(scenario.budget_share))
    return [result and _complement_result(question, result) for result in results]


def _scale_budget(share: float) -> Budget:
    """Return `share` of the default budget and of the time limit, so that later calls get theirs."""
    return replace(
        DEFAULT_BUDGET,
        solver_steps=max(1, round(DEFAULT_BUDGET.solver_steps * share)),
        simulation_work=round(DEFAULT_BUDGET.simulation_work * share),
        seconds=_MAX_SECONDS if share >= 1 else max(_MIN_SECONDS, _SECONDS_PER_SHARE * share),
    )


def _to_probability(result: PlayResult) -> Fraction:
    is_exact = result.method is Method.EXACT
    return result.probability if is_exact else Estimate(result.probability, result.margin)


def _to_difference(result: PlayResult) -> Fraction:
    is_exact = result.method is Method.EXACT
    return result.difference if is_exact else Estimate(result.difference, result.difference_margin)


def _add_difference(baseline: Fraction, result: PlayResult) -> Fraction:
    if result.method is Method.EXACT and not isinstance(baseline, Estimate):
        return result.probability
    if not result.difference and not result.difference_margin:
        return baseline
    return PairedEstimate(baseline, Estimate(result.difference, result.difference_margin))
