"""The probability of a goal under a game's rules."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise

from bot.engine.bits import list_set_bits
from bot.engine.evaluator import Evaluator, compile_evaluator
from bot.engine.goal import (
    OPENING,
    AllOf,
    AtLeast,
    CountScope,
    Goal,
    Not,
    Zone,
    build_range_goal,
    collect_scopes,
)
from bot.engine.layout import Layout
from bot.errors import InvalidDealError, UserError
from bot.games.effects.single_spell import compile_spell_evaluator
from bot.games.effects.spells import find_draw_spell
from bot.games.effects.turn import Turn
from bot.games.rules import BasicRule
from bot.games.setup import GameSetup


def compute_probability(setup: GameSetup, goal: Goal, given: Goal | None = None) -> Fraction:
    """Return the exact probability of `goal` conditional on `given`, under optimal play."""
    copies = setup.copies
    return _compile_query(setup, goal, given, copies)(copies)


def compute_probabilities(
    setup: GameSetup, goal: Goal, decks: Iterable[Sequence[int]], given: Goal | None = None
) -> list[Fraction | None]:
    """Return the probability for each of `decks` (copy counts of `setup.cards`), or None if it is invalid."""
    decks = [tuple(deck) for deck in decks]
    if not decks:
        return []
    probabilities: dict[tuple[int, ...], Fraction | None] = dict.fromkeys(decks)
    columns = list(zip(*decks, strict=True))
    maximum = [max(0, *column) for column in columns]
    varied = sum(1 << card for card, column in enumerate(columns) if min(column) != maximum[card])
    try:
        evaluator = _compile_query(setup, goal, given, maximum, varied)
    except InvalidDealError:
        return [None] * len(decks)
    for deck in probabilities:
        try:
            probabilities[deck] = evaluator(deck)
        except InvalidDealError:
            continue
    return [probabilities[deck] for deck in decks]


def compute_distribution(
    setup: GameSetup, cards: int, scope: CountScope, names: tuple[int, ...] = (), given: Goal | None = None
) -> list[Fraction]:
    """Return the probability mass function of the count of `cards` in `scope`, without trailing zeros."""
    at_least = [compute_probability(setup, AtLeast(0, cards, scope, names), given)]
    while at_least[-1]:
        at_least.append(compute_probability(setup, AtLeast(len(at_least), cards, scope, names), given))
    return [current - following for current, following in pairwise(at_least)]


def _compile_query(
    setup: GameSetup, goal: Goal, given: Goal | None, maximum: Sequence[int], varied: int = 0
) -> Evaluator:
    """Return an evaluator for decks with up to `maximum` copies of each card.

    `varied` is the mask of the cards whose copy counts differ between those decks.
    """
    scopes = collect_scopes(goal if given is None else AllOf((goal, given)))
    setup.check_rules(scopes)
    horizon = setup.get_last_moment(scopes)
    setup.check_deck(maximum, horizon)
    if setup.mulligans or (setup.effects and setup.select_cards(find_draw_spell)):
        if given is not None:
            raise UserError("“given” cannot be used with mulligans or effects, as best play would change it.")
        evaluator = (
            _compile_with_mulligans(setup, goal, maximum)
            if setup.mulligans
            else _compile_with_spells(setup, goal, maximum, horizon)
        )
    elif given is None:
        evaluator = _compile_without_choices(setup, goal, scopes, maximum, varied)
    else:
        evaluator = _compile_conditional(
            _compile_without_choices(setup, AllOf((goal, given)), scopes, maximum, varied),
            _compile_without_choices(setup, given, scopes, maximum, varied),
        )

    def evaluate_checked(copies: Sequence[int]) -> Fraction:
        setup.check_deck(copies, horizon)
        return evaluator(copies)

    return evaluate_checked


def _compile_with_mulligans(setup: GameSetup, goal: Goal, maximum: Sequence[int]) -> Evaluator:
    # Imported lazily, because it loads NumPy.
    from bot.games.mulligan.solver import MulliganSolver

    return MulliganSolver(setup, goal, maximum).compute_probability


def _compile_with_spells(setup: GameSetup, goal: Goal, maximum: Sequence[int], horizon: int) -> Evaluator:
    turn = Turn(setup, goal, maximum)
    single_spell = compile_spell_evaluator(turn.spells[0], turn, maximum) if len(turn.spells) == 1 else None

    @cache
    def build_search_evaluator() -> Evaluator:
        # Imported lazily, because it loads NumPy.
        from bot.games.effects.solver import EffectSolver

        # Hands without a spell offer no choice, so the faster class DP counts them.
        goal_without_spell = AllOf((goal, Not(AtLeast(1, turn.spell_cards, CountScope(Zone.SEEN, horizon)))))
        scopes = collect_scopes(goal_without_spell)
        without_spell = _compile_without_choices(setup, goal_without_spell, scopes, maximum)
        effect_solver = EffectSolver(turn)
        return lambda copies: without_spell(copies) + effect_solver.compute_probability_with_spell(copies)

    return lambda copies: (
        single_spell if single_spell and sum(copies) >= turn.depth else build_search_evaluator()
    )(copies)


def _compile_conditional(joint: Evaluator, condition: Evaluator) -> Evaluator:
    def evaluate_deck(copies: Sequence[int]) -> Fraction:
        if not (condition_probability := condition(copies)):
            raise InvalidDealError("What comes after “given” cannot happen with this deck.")
        return joint(copies) / condition_probability

    return evaluate_deck


def _compile_without_choices(
    setup: GameSetup, goal: Goal, scopes: set[CountScope], maximum: Sequence[int], varied: int = 0
) -> Evaluator:
    """Return an evaluator of `goal` under the game's Basic rule, with no mulligans or effects."""

    def compile_shuffle(goal: Goal, scopes: set[CountScope]) -> Evaluator:
        return compile_evaluator(
            goal, Layout(len(maximum), scopes, setup.hand, setup.game.prizes or 0), maximum, varied
        )

    if setup.basic_rule is BasicRule.NONE:
        return compile_shuffle(goal, scopes)

    starters = setup.starters
    basics = list_set_bits(starters)

    def compile_with_opening(opening: Goal) -> tuple[Evaluator, Evaluator]:
        joint = compile_shuffle(AllOf((opening, goal)), {OPENING, *scopes})
        return joint, compile_shuffle(opening, {OPENING})

    goal_and_basic, with_basic = compile_with_opening(AtLeast(1, starters, OPENING))
    # Swapping a random Basic into a hand with none gives a uniform hand with exactly one.
    swapped = (
        compile_with_opening(build_range_goal(1, 1, starters, OPENING))
        if setup.basic_rule is BasicRule.SWAP
        else None
    )

    def evaluate_deck(copies: Sequence[int]) -> Fraction:
        if not any(copies[card] for card in basics):
            raise InvalidDealError("A deck with no Basic Pokémon can never start a game.")
        joint_probability, basic_probability = goal_and_basic(copies), with_basic(copies)
        if swapped is None or basic_probability == 1:
            return joint_probability / basic_probability
        return joint_probability + (1 - basic_probability) * _compile_conditional(*swapped)(copies)

    return evaluate_deck
