"""The reference figures and the real lists of ../shared."""

import re

import pytest

from bot.games.play.card_effects import partition_card_names
from bot.games.play.probability import compute_play_probability
from bot.games.play.question import Budget, Method
from tests.games.play.reference import iter_real_decks, load_effect_case, load_floor_case

ESTIMATED_TITLES = {"look at seven", "cantrips"}


@pytest.mark.parametrize("index", range(11))
def test_best_play(shared, real_facts, index):
    case, question = load_effect_case(shared, real_facts, index)
    result = compute_play_probability(question)

    assert (result.method is Method.ESTIMATE) == (case["title"] in ESTIMATED_TITLES)
    assert abs(100 * result.probability - case["percent"]) <= max(100 * result.margin, 0.0001)


@pytest.mark.parametrize("index", range(11))
def test_the_policy_is_near_best_play_and_does_not_peek(shared, real_facts, index):
    case, question = load_effect_case(shared, real_facts, index)
    result = compute_play_probability(question, Budget(solver_steps=0))

    assert -1.5 <= 100 * result.probability - case["percent"] <= 0.3 + 100 * result.margin


@pytest.mark.parametrize("index", range(10))
def test_real_lists_reach_their_floors(shared, real_facts, index):
    case, question = load_floor_case(shared, real_facts, index)
    result = compute_play_probability(question)

    assert result.margin <= 0.01
    assert 100 * (result.probability + result.margin) >= case["floor_percent"] - case["margin_percent"]
    assert set(case["cards_played"]) <= set(result.cards_played)


def count_played_copies(decks, is_counted):
    played_count, missing = 0, []
    for deck in decks:
        played, not_played = partition_card_names(deck.main, deck.game, {})
        for card in (card for card in deck.main if card.name in played + not_played and is_counted(card)):
            played_count += card.copies * (card.name in played)
            missing += [card.name] * card.copies * (card.name not in played)
    return played_count, missing


def test_trainers_that_search_or_draw_are_played(shared, real_facts):
    def is_counted(card):
        text = card.details.text or ""
        needs_opponent = re.search("Knocked Out|for each of your opponent|cards of your opponent", text)
        return (
            "trainer" in card.tags
            and re.search("(?i)search|draw|the top|random", text)
            and not needs_opponent
        )

    played_count, missing = count_played_copies(iter_real_decks(shared, real_facts, "ptcg"), is_counted)
    assert played_count >= 0.9 * (played_count + len(missing)), missing


def test_rocks_mana_creatures_and_land_searches_are_played(shared, real_facts):
    def is_counted(card):
        face = card.details.faces[0]
        text = re.sub(r"\([^()]*\)", "", face.text or "")
        makes_mana = face.types & {"artifact", "creature"} and re.search(r"(?m)^[^\"\n]*: .*\b[Aa]dd ", text)
        finds_land = re.search(
            r"(?i)search your library for [^.]*(land|forest|plains|swamp) cards?\b|landcycling", text
        )
        return "land" not in face.types and (makes_mana or finds_land) and "opponent" not in text

    decks = [deck for deck in iter_real_decks(shared, real_facts, "mtg") if deck.game == "commander"]
    played_count, missing = count_played_copies(decks, is_counted)
    assert played_count >= 0.8 * (played_count + len(missing)), missing
