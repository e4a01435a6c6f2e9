"""The probability of a goal with the deck's cards played: exact if that fits the budget, else estimated."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from random import Random
from time import thread_time

from bot import limits
from bot.decks.deck import Card
from bot.engine.cpu_limit import check_cpu_limit, limit_cpu_time
from bot.errors import InvalidDealError, WorkLimitError
from bot.games.effects.spells import find_draw_spell
from bot.games.play.card_effects import partition_card_names
from bot.games.play.model import Model
from bot.games.play.question import Budget, Method, PlayQuestion, PlayResult
from bot.games.play.relevance import build_model
from bot.games.play.sample import BATCH_SIZE, Sample
from bot.games.play.simulation import Simulator, align_decks
from bot.games.play.solver import NotExactError, Solver
from bot.games.play.validation import to_counting_goal, validate_deck, validate_question
from bot.games.solver import compute_probabilities

DEFAULT_BUDGET = Budget()
SEED = 0
_COUNTING_SECONDS = 0.7 * limits.WORK_SECONDS
_MAXIMUM_COUNTED_DECKS = 2
_DIFFERENCE_MARGIN_SHARE = 0.4
"""The target margin of a difference between decks, as a share of `Budget.margin`."""
_WORK_PER_STEP = 2
"""The cost of a step of the solver, in the units of `Simulator.work_count`."""
_UNCONDITIONAL_WORK_SHARE = 0.7
"""The rest of `simulation_work` is spent only if it is projected to reach the target margin."""
_FIRST_BATCH_TIME_FACTOR = 1.5
"""The time by which the first batch must end, as a multiple of `Budget.seconds`."""
_MINIMUM_GAME_COUNT = 10
"""The games of each deck that are played even after `Budget.seconds`."""


def compute_play_probability(question: PlayQuestion, budget: Budget = DEFAULT_BUDGET) -> PlayResult:
    """Return the result for `question.deal`. Raise InvalidDealError if that deck cannot be dealt."""
    validate_deck(question, question.deal.copies)
    (result,) = compare_decks(question, [question.deal.copies], budget)
    assert result is not None
    return result


def compare_decks(
    question: PlayQuestion, decks: Sequence[Sequence[int]], budget: Budget = DEFAULT_BUDGET
) -> list[PlayResult | None]:
    """Return the result for each deck, given as copies of `deal.cards`, or None where it cannot be dealt.

    All decks use one method and, if estimated, the same shuffles. Differences are from the first valid deck.
    """
    start_time = thread_time()
    validate_question(question)
    valid = list(dict.fromkeys(tuple(deck) for deck in decks if _can_deal(question, deck)))
    if not valid:
        return [None] * len(decks)
    model = build_model(question)
    # Decks that differ only in interchangeable cards are computed once.
    decks_by_library: dict[int, tuple[int, ...]] = {}
    for deck in valid:
        decks_by_library.setdefault(model.build_library(deck), deck)
    distinct = list(decks_by_library.values())
    solver = Solver(model, max(map(sum, distinct)), budget.solver_steps)
    results = None
    with suppress(NotExactError, WorkLimitError), limit_cpu_time(budget.seconds):
        results = _solve_decks(question, model, solver, distinct)
    if results is None:
        work = max(budget.simulation_work // 2, budget.simulation_work - _WORK_PER_STEP * solver.step_count)
        del solver  # Frees its memo before the simulation fills its own caches.
        results = _estimate_decks(model, distinct, replace(budget, simulation_work=work), start_time)
    results_by_library = dict(zip(decks_by_library, results, strict=True))
    results_by_deck = {}
    for deck in valid:
        cards = [card for card, count in zip(question.deal.cards, deck, strict=True) if count]
        played, not_played = partition_card_names(cards, question.deal.game.key, question.overrides)
        result = results_by_library[model.build_library(deck)]
        results_by_deck[deck] = replace(result, cards_played=played, cards_not_played=not_played)
    return [results_by_deck.get(tuple(deck)) for deck in decks]


def compute_card_contributions(
    question: PlayQuestion, budget: Budget = DEFAULT_BUDGET
) -> dict[str, PlayResult]:
    """Return, for each played card that can affect the goal, the result with blanks in place of its copies.

    The probability lost is `-difference`. A card without which the deck cannot be dealt is left out.
    """
    deal = question.deal
    validate_question(question)
    played, _ = partition_card_names(deal.cards, deal.game.key, question.overrides)
    model = build_model(question, merge=False)
    relevant = {model.classes[play.offset].card.name for play in model.plays}
    names = [name for name in played if name in relevant]
    decks = [(*deal.copies, 0)]
    for name in names:
        copies = [0 if card.name == name else card.copies for card in deal.cards]
        decks.append((*copies, deal.size - sum(copies)))
    with_blank = replace(question, deal=replace(deal, cards=(*deal.cards, Card("", 0))))
    results = compare_decks(with_blank, decks, budget)[1:]
    return {name: result for name, result in zip(names, results, strict=True) if result}


def _can_deal(question: PlayQuestion, copies: Sequence[int]) -> bool:
    try:
        validate_deck(question, copies)
    except InvalidDealError:
        return False
    return True


def _count_decks(
    question: PlayQuestion, model: Model, decks: Sequence[Sequence[int]]
) -> list[Fraction] | None:
    """Return the probabilities by counting, if no card is played or only draw spells on a single turn."""
    goal = to_counting_goal(question.goal)
    if goal is None:
        return None
    played_cards = [model.classes[play.offset].card for play in model.plays]
    if played_cards:
        spells = set(map(find_draw_spell, played_cards))
        is_one_turn = [
            phase.turn for phase in model.phases[model.setup_phase + 1 : model.last_phase + 1]
        ] == [1]
        if None in spells or question.overrides or not is_one_turn:
            return None
        if len(spells) > 1 and len(decks) > _MAXIMUM_COUNTED_DECKS:
            return None
    deal = replace(question.deal, effects=bool(played_cards), seen=0)
    try:
        with limit_cpu_time(_COUNTING_SECONDS):
            probabilities = compute_probabilities(deal, goal, decks)
    except WorkLimitError:
        raise NotExactError(f"counting took more than {_COUNTING_SECONDS=}") from None
    return None if None in probabilities else [probability or Fraction(0) for probability in probabilities]


def _solve_decks(
    question: PlayQuestion, model: Model, solver: Solver, decks: Sequence[Sequence[int]]
) -> list[PlayResult]:
    if not solver.step_budget:
        raise NotExactError("step_budget is 0")
    probabilities = _count_decks(question, model, decks)
    if probabilities is None:
        probabilities = [solver.compute_probability(model.build_library(deck)) for deck in decks]
    return [PlayResult(p, Method.EXACT, 0.0, difference=p - probabilities[0]) for p in probabilities]


def _iter_results(
    simulator: Simulator, deck_count: int, first_index: int, orders: list[list[int]]
) -> Iterator[tuple[int, list[bool]]]:
    """Yield each index of `orders` with every deck's result, in random order so that a prefix is unbiased."""
    for index in Random(SEED).sample(range(len(orders)), len(orders)):
        results = []
        for deck_index in range(deck_count):
            check_cpu_limit()
            results.append(simulator.play_game(first_index + index, None, orders[index], deck_index))
        yield index, results


def _should_continue(samples: Sequence[Sample], work_count: int, budget: Budget) -> bool:
    has_work_left = work_count < _UNCONDITIONAL_WORK_SHARE * budget.simulation_work
    if all(sample.is_precise(budget.margin) for sample in samples):
        target = _DIFFERENCE_MARGIN_SHARE * budget.margin
        return has_work_left and any(s.compute_difference_margin(samples[0]) > target for s in samples[1:])
    if has_work_left:
        return True
    excess = max(1.0, max(sample.compute_margin() for sample in samples) / budget.margin)
    # Later games are cheaper and better stratified than the mean so far, so the projection is not squared.
    return work_count * excess < budget.simulation_work


def _estimate_decks(
    model: Model, decks: Sequence[Sequence[int]], budget: Budget, start_time: float
) -> list[PlayResult]:
    """Simulate `decks`. `budget.seconds` counts from `start_time`, in `thread_time` seconds."""
    # Imported lazily, because it loads NumPy.
    from bot.games.play.stratification import StratifiedShuffler

    aligned = [[model.card_offsets[index] for index in cards] for cards in align_decks(decks)]
    simulator = Simulator(model, aligned, SEED)
    shuffler = StratifiedShuffler(model, aligned, simulator.list_card_groups(), SEED)
    simulator.choose_keep_thresholds(budget.simulation_work // 5)
    samples = [Sample() for _ in decks]
    seconds = _FIRST_BATCH_TIME_FACTOR * budget.seconds
    while not samples[0].game_count or _should_continue(samples, simulator.work_count, budget):
        games = _iter_results(simulator, len(decks), samples[0].game_count, shuffler.deal_batch())
        results = {} if samples[0].game_count else dict(islice(games, _MINIMUM_GAME_COUNT))
        # On a machine too slow for the budget, a wider margin is better than a refusal.
        with suppress(WorkLimitError), limit_cpu_time(start_time + seconds - thread_time()):
            for index, deck_results in games:
                results[index] = deck_results
        batches = list(zip(*(results[index] for index in sorted(results)), strict=True))
        if len(results) == BATCH_SIZE or not samples[0].game_count:
            for sample, batch in zip(samples, batches, strict=True):
                sample.add_batch(batch)
        if len(results) < BATCH_SIZE:
            break
        shuffler.record_results(batches[0])
        seconds = budget.seconds
    first = samples[0]
    return [
        PlayResult(
            sample.probability,
            Method.ESTIMATE,
            sample.compute_margin(),
            game_count=sample.game_count,
            difference=sample.probability - first.probability,
            difference_margin=0.0 if sample is first else sample.compute_difference_margin(first),
        )
        for sample in samples
    ]
