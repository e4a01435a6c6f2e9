from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from bot.calculations.dispatch import build_report, needs_last_deck
from bot.calculations.scenario.model import build_scenario
from bot.decks.deck import Deck
from bot.errors import GameRequiredError, IncompleteDeckError, UserError
from bot.games.rules import GAMES
from bot.models.request import COMMANDS, Context, Request
from bot.query.groups import format_groups, parse_groups
from tests.calculations.helpers import get_probability, run_odds
from tests.query.decks import BRANDED, ODD, build_question, make_card


def build_typed_scenario(**options):
    return build_scenario(Request("odds", **options), Context())


def get_copies(scenario):
    return {card.name: card.copies for card in scenario.deal.cards}


def test_the_game_comes_from_the_option_then_the_deck_then_the_setting():
    def get_game_key(request, deck=None):
        return build_scenario(request, Context(deck, usual_game="magic")).game.key

    assert get_game_key(Request("odds", copies=3, game="lorcana")) == "lorcana"
    assert get_game_key(Request("odds", deck="Branded"), BRANDED) == "yugioh"
    assert get_game_key(Request("odds", deck="Branded", game="speed-duel"), BRANDED) == "speed-duel"
    assert get_game_key(Request("odds", copies=3), BRANDED) == "magic"
    assert get_game_key(Request("odds", copies=1, size=5, drawn=2)) == ""


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"size": 40},
        {"size": 40, "drawn": 5, "want": "1 by turn 2"},
        {"size": 40, "drawn": 5, "mulligans": 1},
    ],
)
def test_missing_game_raises_game_required(options):
    with pytest.raises(GameRequiredError):
        run_odds(copies=3, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "do not know your cards"),
        ({"want": "ash"}, "do not know your cards"),
        ({"cards": "3 a, 3 b"}, "Say what you want"),
        ({"copies": 41}, "41 cards to count"),
        ({"copies": -1}, "copies must be"),
        ({"copies": 3, "size": 1001}, "size must be"),
        ({"copies": 3, "drawn": 41}, "too small"),
        ({"copies": 3, "turn": 0}, "turn must be"),
        ({"copies": 3, "attempts": 0}, "attempts must be"),
        ({"copies": 3, "drawn": 5, "turn": 1}, "not both"),
        ({"copies": 3, "cards": "3 a"}, "not both"),
        ({"copies": 3, "want": "ash"}, "bare count"),
        ({"copies": 3, "going": "third"}, "first or second"),
        ({"copies": 3, "game": "chess"}, "The games are"),
        ({"copies": 3, "basics": 9}, "Basic Pokémon"),
        ({"copies": 3, "mulligans": 1}, "cannot choose to mulligan"),
        ({"copies": 3, "effects": True}, "needs a draw spell"),
        ({"copies": 3, "want": "prized"}, "Prize cards"),
        ({"copies": 3, "gone": "4 copies"}, "only 3"),
        ({"copies": 3, "rows": "turn 1-2"}, "does not take rows"),
        ({"copies": 3, "game": "magic", "effects": True}, "from their rules text"),
        ({"copies": 3, "game": "lorcana", "effects": True}, "Pokémon, Magic and Yu-Gi-Oh!"),
        ({"copies": 3, "game": "magic", "keep": "1"}, "needs mulligans"),
        ({"copies": 3, "game": "magic", "mulligans": 1, "keep": "1 by turn 2"}, "opening hand"),
        ({"copies": 3, "game": "magic", "mulligans": 1, "want": "2 given 1"}, "given"),
        ({"copies": 3, "game": "lorcana", "mulligans": 2}, "at most 1 mulligan"),
        ({"cards": "3 a", "gone": "5"}, "with a name"),
        ({"cards": "3 a", "want": "a given 4 a"}, "cannot happen"),
        ({"cards": "9 handtrap", "want": "2 different handtraps"}, "List each name"),
        ({"cards": "12 starter, ash"}, "does not start with a number"),
        ({"cards": "12 starter 3 ash"}, "two groups"),
        ({"cards": "3 a, 2 A"}, "twice"),
        ({"cards": "3 #a"}, "no name"),
        ({"cards": "3 a, 20 other"}, "add up to 23"),
        ({"cards": "4 a #basic", "game": "pokemon"}, "How many Basic"),
        ({"cards": "4 a #basic", "game": "pokemon", "basics": 3}, "more than the total"),
        ({"cards": "9 basic", "game": "pokemon", "basics": 8}, "Give it once"),
        ({"copies": 4, "game": "pokemon", "basics": 0}, "no Basic"),
    ],
)
def test_invalid_option_names_the_cause(options, message):
    with pytest.raises(UserError, match=message):
        run_odds(**{"game": "yugioh"} | options)


def test_groups_round_trip():
    groups = parse_groups(
        '3x Nibiru, the Primal Being #HandTrap; 1 Jinzo #7\n4 "Ragavan, Nimble" #a#b, 24 Lands,'
    )
    assert groups == [
        make_card("Nibiru, the Primal Being", 3, "handtrap"),
        make_card("Jinzo #7", 1),
        make_card("Ragavan, Nimble", 4, "a", "b"),
        make_card("land", 24, "land"),
    ]
    assert parse_groups(format_groups(groups)) == groups


def test_a_group_joins_the_tag_of_its_name():
    assert "(15)" in run_odds(game="yugioh", cards="12 starters, 3 ash #starter", want="starters").reading


def test_a_group_called_basic_is_the_total():
    scenario = build_typed_scenario(game="pokemon", cards="9 basics, 4 ralts #basic")
    assert get_copies(scenario) == {"ralts": 4, "basic": 5, "other": 51}


def test_copies_without_basics_ignores_the_basic_rule():
    report = run_odds(game="pokemon", copies=4)
    assert report.headline == get_probability(size=60, drawn=7, copies=4)
    assert "any 7 cards" in report.reading


def test_gone_and_size_preserve_the_queried_cards():
    assert get_probability(BRANDED, want="starter", gone="1 starter, ash, 4 others") == get_probability(
        size=34, drawn=5, copies=8
    )
    assert get_probability(BRANDED, want="starter", size=30) == get_probability(size=30, drawn=5, copies=9)
    assert get_probability(BRANDED, want="starter", size=45) == get_probability(size=45, drawn=5, copies=9)
    with pytest.raises(UserError, match="Which starter"):
        run_odds(BRANDED, want="fusion", gone="1 starter")


def test_amounts_keep_the_commas_and_numbers_of_names():
    scenario = build_question("n", ODD)
    hand = scenario.count_listed_cards(
        scenario.parse_amounts("hand", "Nibiru, the Primal Being, 7 Colored Fish, 2 Hey, Trunade!, n")
    )
    named = {card.name: count for card, count in zip(scenario.deal.cards, hand, strict=True) if count}
    assert named == {"Nibiru, the Primal Being": 1, "7 Colored Fish": 1, "Hey, Trunade!": 2, "N": 1}


def test_incomplete_deck_raises():
    unled = Deck("Unled", "commander", (make_card("Forest", 100),), needs_commander=True)
    untyped = Deck("Untyped", "pokemon", (make_card("Ralts", 60, type_known=False),))
    for deck, want in ((unled, "forest"), (untyped, "ralts")):
        with pytest.raises(IncompleteDeckError) as raised:
            run_odds(deck, want=want)
        assert raised.value.deck == deck.name
    with pytest.raises(UserError, match="is a Yu-Gi-Oh! deck"):
        run_odds(BRANDED, want="ash", game="magic")


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        (Request("odds", want="ash"), True),
        (Request("odds", want="exactly 2"), False),
        (Request("odds", want="ash", cards="3 ash"), False),
        (Request("odds", want="2 basics", basics=9), False),
        (Request("table"), False),
        (Request("table", rows="starter 9-15"), True),
        (Request("table", rows="copies 1-9", columns="turn 1-3"), False),
        (Request("table", rows="basics 1-30", want="2 basic"), False),
        (Request("opening"), True),
        (Request("opening", lands=24), False),
    ],
)
def test_needs_last_deck(request_, expected):
    assert needs_last_deck(request_) is expected


def test_reading_names_the_last_deck():
    report = build_report(Request("odds", want="ash"), Context(BRANDED, last_deck=True))
    assert report.reading.startswith("Branded (last deck used), Yu-Gi-Oh!")
    assert {button.request.deck for button in report.next_questions} == {"Branded"}


def test_random_options_give_a_report_or_a_user_error():
    random = Random(2)
    axes = [
        "copies 0-3",
        "want 0-2",
        "turn 1,30",
        "drawn 1,6",
        "size 5,40",
        "basics 0,9",
        "mulligans 0-2",
        "going",
    ]
    axes += ["starter 0,4,50", "extra 0-1", "land 20,21", "other 1-2", "ash", "basic 3,4"]
    choices = {
        "want": [
            "2",
            "ash",
            "starter and ash",
            "ash or 2 basic",
            "not ash in deck",
            "starter given ash",
            "prized",
        ],
        "copies": [0, 3, 60],
        "cards": ["3 ash #starter, 9 starter", "2 ash #basic, 4 starter, 2 desires", "3 ash, 9 basic", ","],
        "size": [1, 8, 40],
        "drawn": [1, 7],
        "turn": [1, 50],
        "going": ["first", "second"],
        "extra": [0, 2],
        "gone": ["3", "1 ash, 2 other", "2 starter", ""],
        "basics": [0, 9],
        "mulligans": [0, 1],
        "keep": ["ash", "1"],
        "effects": [True, False],
        "attempts": [1, 20],
        "target": [50.0, float("nan")],
        "rows": axes,
        "columns": axes,
    }
    frequencies, reports = {"want": 0.7, "cards": 0.5, "rows": 0.8, "columns": 0.4}, []
    for _ in range(1500):
        command = random.choice(("odds", "table"))
        names = [name for name in choices if name in COMMANDS[command].options]
        options = {
            name: random.choice(choices[name])
            for name in names
            if random.random() < frequencies.get(name, 0.12)
        }
        game = random.choice([*GAMES, None])
        deck = replace(BRANDED, game=game) if random.random() < 0.25 else None
        with suppress(UserError):
            reports.append(
                build_report(Request(command, game=game, **options), Context(deck, last_deck=bool(deck)))
            )
    assert len(reports) > 100
    assert all(report.chart and report.reading for report in reports)
