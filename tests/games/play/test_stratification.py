"""Stratified shuffles and the dealer are fair, and the margin covers the exact probability."""

from collections import Counter
from itertools import permutations
from statistics import fmean, stdev

import pytest

from bot.games.play import probability
from bot.games.play.goals import InPlay
from bot.games.play.probability import compute_play_probability
from bot.games.play.question import Budget
from bot.games.play.relevance import build_model
from bot.games.play.stratification import StratifiedShuffler
from tests.games.play.cards import make_pokemon_deck, make_question


@pytest.mark.parametrize("game_key", ["pokemon", "pocket"])
def test_every_legal_order_is_equally_frequent_whatever_the_score(game_key):
    cards = make_pokemon_deck({"egg": 1, "other": 1, "blank": 2})
    question = make_question(
        game_key, cards, lambda select, seen: InPlay(1, select("egg"), seen(1)), hand=1, prizes=0
    )
    model = build_model(question)
    deck = [model.card_offsets[index] for index in (0, 1, 2, 2)]
    shuffler, counts = StratifiedShuffler(model, [deck], [model.goal.mask], 0), Counter()
    for _ in range(120):
        orders = shuffler.deal_batch()
        shuffler.record_results([0 in order[-2:] for order in orders])
        counts.update(map(tuple, orders))

    expected = {order for order in permutations(range(4)) if game_key == "pocket" or order[-1] < 2}
    assert set(counts) == expected
    mean = counts.total() / len(expected)
    assert all(abs(count - mean) < 4 * mean**0.5 for count in counts.values())


def test_estimates_are_unbiased_and_their_margins_are_calibrated(monkeypatch):
    cards = make_pokemon_deck({"egg": 4, "other": 4, "bench search": 3, "shuffle draw": 3, "blank": 16})
    question = make_question(
        "pokemon",
        cards,
        lambda select, seen: InPlay(2, select("egg"), seen(1)),
        second=True,
        hand=4,
        prizes=2,
    )
    exact = compute_play_probability(question)
    z_scores = []
    for seed in range(16):
        monkeypatch.setattr(probability, "SEED", seed)
        result = compute_play_probability(question, Budget(solver_steps=0, margin=0.03))
        z_scores.append(1.96 * (result.probability - exact.probability) / result.margin)
        variance = exact.probability * (1 - exact.probability)
        assert result.margin < 0.9 * 1.96 * (variance / result.game_count) ** 0.5

    assert exact.margin == 0
    assert abs(fmean(z_scores)) < 0.75
    assert 0.5 < stdev(z_scores) < 1.5
