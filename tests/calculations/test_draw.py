from collections import Counter
from fractions import Fraction
from itertools import permutations

import pytest
from scipy.stats import chisquare, hypergeom

from bot.calculations.dispatch import build_report
from bot.calculations.scenario.model import build_scenario
from bot.cards.metadata import MAGIC
from bot.decks.deck import Card, Deck
from bot.errors import UserError
from bot.games.rules import GAMES
from bot.games.sampling.deal import sample_deal
from bot.games.sampling.known_cards import compute_keep_probabilities
from bot.models.request import Context, Request
from tests.calculations.helpers import run_command


def run_draw(saved=None, **options):
    return run_command("draw", saved, **options)


def press_button(report, label):
    (request,) = (item.request for item in report.next_questions if item.label == label)
    return build_report(request, Context())


def list_button_labels(report):
    return [item.label for item in report.next_questions]


@pytest.mark.parametrize("going", [None, "second"])
@pytest.mark.parametrize("game", GAMES)
def test_buttons_continue_the_same_game(game, going):
    basics = 4 if game in ("pokemon", "pocket") else None
    cards = ", ".join(f"1 card{letter}" for letter in "abcdefghijkl")
    report = run_draw(game=game, cards=cards, basics=basics, going=going, want="carda or cardb", seed=5)
    hand = GAMES[game].get_hand_size(second=going == "second")
    first_hand_size = len(report.data["hand"])
    for mulligan_count in range(GAMES[game].max_mulligans + 1):
        held, drawn = report.data["hand"], press_button(report, "Draw a card").data["hand"]
        assert drawn[:-1] == held
        if mulligan_count < GAMES[game].max_mulligans:
            report = press_button(report, "Mulligan")
            bottomed = max(0, mulligan_count + 1 - GAMES[game].free_mulligans) * (game in MAGIC)
            assert len(report.data["hand"]) == hand - bottomed
    assert "Mulligan" not in list_button_labels(report)
    again = press_button(report, "Deal again")
    assert len(again.data["hand"]) == first_hand_size and again.data["seed"] != 5


def test_a_seed_repeats_the_hand():
    request = Request("draw", game="magic", cards="24 land, 12 bear, 12 bolt")
    first = build_report(request, Context()).data
    assert run_draw(game="magic", cards=request.cards, seed=first["seed"]).data == first


def test_exhausted_deck_has_no_draw_button():
    report = run_draw(game="pokemon", basics=9, cards="4 candy", drawn=54, seed=1)
    assert Counter(report.data["hand"] + report.data["prizes"]) == {"basic": 9, "candy": 4, "other": 47}
    assert list_button_labels(report) == ["Deal again"]


@pytest.mark.parametrize(("game", "size", "hand", "basics"), [("pokemon", 60, 7, 9), ("pocket", 20, 5, 5)])
def test_basics_are_dealt_by_the_rule(game, size, hand, basics):
    deal = build_scenario(Request("draw", game=game, basics=basics), Context()).deal
    dealt = Counter(min(sample_deal(deal, seed, 0, None).kept.count(0), 3) for seed in range(3000))
    none, one, two = hypergeom(size, basics, hand).pmf([0, 1, 2])
    more = 1 - none - one - two
    probabilities = (
        [one + none, two, more] if game == "pocket" else [p / (1 - none) for p in (one, two, more)]
    )
    assert not dealt[0]
    assert (
        chisquare(
            [dealt[1], dealt[2], dealt[3]], [3000 * probability for probability in probabilities]
        ).pvalue
        > 0.001
    )


def test_saved_questions_are_evaluated_on_the_sample():
    tags = {"Ash": "trap fire", "Droll": "trap", "Snake": "fire"}
    cards = (
        *(Card(name, 4, frozenset(item.split())) for name, item in tags.items()),
        Card("Mon", 8, frozenset({"basic"})),
    )
    questions = {
        "apart": "trap + fire",
        "kinds": "2 different trap",
        "early": "ash in opening and no droll",
        "lost": "2 snake prized",
        "left": "ash in deck",
    }
    deck = Deck("Mine", "pokemon", cards, own_tags=frozenset({"trap", "fire"}), questions=questions)
    outcomes = set()
    for seed in range(40):
        data = run_draw(deck, drawn=8, seed=seed).data
        hand, prizes = data["hand"], data["prizes"]
        assert data["meets"] == {
            "apart": any(
                "trap" in tags.get(a, "") and "fire" in tags.get(b, "") for a, b in permutations(hand, 2)
            ),
            "kinds": {"Ash", "Droll"} <= set(hand),
            "early": "Ash" in hand[:7] and "Droll" not in hand,
            "lost": prizes.count("Snake") >= 2,
            "left": (hand + prizes).count("Ash") < 4,
        }
        outcomes |= data["meets"].items()
    assert len(outcomes) >= 9


def test_later_deadline_ignores_undrawn_cards():
    report = run_draw(game="magic", cards="60 land", want="8 lands by turn 3", seed=1)
    assert report.sections[-1].rows[0].values == ("not yet",)
    assert press_button(report, "Draw a card").sections[-1].rows[0].values == ("yes",)


def test_london_keeps_what_the_question_needs():
    for seed in range(20):
        data = run_draw(
            game="magic", cards="24 land, 12 bolt", want="2 lands and bolt", mulligans=4, seed=seed
        ).data
        seven = Counter(data["hand"] + data["put_back"])
        assert len(data["hand"]) == 3 and seven.total() == 7
        assert data["meets"]["2 lands and bolt"] == (seven["land"] >= 2 and seven["bolt"] >= 1)


def test_keep_probability_of_each_bottomed_card():
    scenario = build_scenario(
        Request("odds", game="magic", cards="24 land", want="3 lands by turn 2"), Context()
    )
    probabilities = compute_keep_probabilities(
        scenario.deal, scenario.want.goal, [0, 0, 1, 1, 1, 1, 1], [[0], [1]]
    )
    assert probabilities == [0, Fraction(22, 53)]


def test_london_without_a_question_balances_lands():
    for seed in range(20):
        data = run_draw(game="magic", cards="24 land", mulligans=1, seed=seed).data
        assert data["put_back"] == [
            "land" if (data["hand"] + data["put_back"]).count("land") > 3 else "other"
        ]


def test_a_partial_mulligan_keeps_the_useful_cards():
    options = {"game": "lorcana", "cards": "12 early", "want": "4 early"}
    for seed in range(10):
        before = run_draw(seed=seed, **options).data["hand"]
        after = run_draw(seed=seed, mulligans=1, **options).data
        assert after["hand"].count("early") >= before.count("early")
        assert before.count("early") > 3 or after["put_back"] == ["other"] * before.count("other")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"game": "magic"}, "Say what is in the deck"),
        ({"game": "pokemon", "basics": 0}, "no Basic"),
        ({"game": "yugioh", "cards": "3 ash", "mulligans": 1}, "cannot choose"),
        ({"game": "lorcana", "cards": "4 bell", "mulligans": 2}, "at most 1"),
        ({"game": "magic", "cards": "24 land", "drawn": 3}, "opening hand too"),
        ({"game": "magic", "cards": "24 land", "drawn": 61}, "too small"),
        ({"game": "magic", "cards": "24 land", "want": "land prized"}, "Prize"),
    ],
)
def test_invalid_options_name_the_cause(options, cause):
    with pytest.raises(UserError, match=cause):
        run_draw(**options)
