"""Tune against exhaustive searches in which every deck is a separate `/odds`."""

from dataclasses import replace
from itertools import permutations, product

import pytest

from bot.calculations.dispatch import build_report
from bot.errors import InvalidDealError, UserError, WorkLimitError
from bot.games.rules import GAMES
from bot.models.request import Context
from tests.calculations.helpers import run_command
from tests.calculations.tuning import DUEL, ELVES, RALTS, adjust_copies, get_played_probability, make_card

CASES = [
    (DUEL, {"want": "starter and handtrap and no brick"}),
    (DUEL, {"want": "aluber + 2 different handtraps or 2 spells", "going": "second"}),
    (DUEL, {"want": "starter + ash", "effects": True}),
    (DUEL, {"want": "handtrap given starter", "gone": "1 aluber"}),
    (ELVES, {"want": "elf by turn 1 and 3 lands by turn 3", "mulligans": 1}),
    (ELVES, {"want": "3 lands", "turn": 2, "mulligans": 1, "keep": "mystic"}),
    (RALTS, {"want": "candy and no iono prized", "turn": 2}),
]


def enumerate_swaps(deck, options):
    """Return the probability after each legal swap, where `other` is a new untagged card."""
    deck = replace(deck, main=(*deck.main, make_card("other", 0, any_number=True)))
    return {
        (removed.name, added.name): get_played_probability(
            adjust_copies(deck, (removed.name, -1), (added.name, 1)), **options
        )
        for removed, added in permutations(deck.main, 2)
        if removed.copies and (added.any_number or added.copies < GAMES[deck.game].copy_limit)
    }


@pytest.mark.parametrize(("deck", "options"), CASES)
def test_best_swaps_and_marginal_values_match_an_exhaustive_search(deck, options):
    data, expected = run_command("tune", deck, **options).data, enumerate_swaps(deck, options)
    current = get_played_probability(deck, **options)
    assert data["probability"] == current

    actual = [swap["probability"] for swap in data["swaps"]]
    assert len(actual) == 5
    assert actual == sorted(actual, reverse=True)
    shown = {pair: swap["probability"] for swap in data["swaps"] for pair in product(swap["out"], swap["in"])}
    assert shown.items() <= expected.items()
    assert all(
        probability <= actual[-1] or probability == current
        for pair, probability in expected.items()
        if pair not in shown
    )

    relevant = {item["name"] for item in data["cards"]}
    irrelevant = [item.name for item in deck.main if item.name not in relevant]
    assert all(expected[name, "other"] == current for name in irrelevant)
    for item in data["cards"]:
        assert item["fewer"] == expected[item["name"], "other"]
        assert item["more"] == expected.get((irrelevant[0], item["name"]))


def test_typed_groups_have_no_copy_limit():
    [starter] = run_command("tune", cards="12 starter", game="yugioh").data["cards"]
    assert (starter["fewer"], starter["more"]) == tuple(
        get_played_probability(copies=n, game="yugioh") for n in (11, 13)
    )


def test_card_at_the_copy_limit_has_no_improving_swap():
    report = run_command("tune", DUEL, want="ash", effects=False)
    assert (report.headline, report.caption) == ("No swap improves it", "64.95% as it is")
    assert not report.sections
    assert report.details[0].title == "Swaps that gain nothing"
    assert report.details[1].rows[0].values[0] == "limit"


def test_deck_without_irrelevant_cards_has_only_swaps():
    report = run_command("tune", cards="24 land, 36 spell", want="3 lands and 2 spells", game="magic")
    assert [item["more"] for item in report.data["cards"]] == [None, None]
    assert report.data["swaps"][0]["probability"] == get_played_probability(
        cards="25 land, 35 spell", want="3 lands and 2 spells", game="magic"
    )


@pytest.mark.parametrize(
    ("deck", "options"),
    [
        *CASES,
        (DUEL, {"want": "maxx or nibiru"}),
        (None, {"copies": 3, "game": "yugioh"}),
        (None, {"cards": "9 starter, 3 ash #starter", "want": "2 starters", "game": "yugioh"}),
        (None, {"cards": "4 ralts #basic", "basics": 9, "want": "ralts", "game": "pokemon"}),
    ],
)
def test_the_button_compares_the_best_swap(deck, options):
    report = run_command("tune", deck, **options)
    [button] = [button for button in report.next_questions if button.request.command == "compare"]
    assert build_report(button.request, Context(deck)).data["after"] == report.data["swaps"][0]["probability"]


@pytest.mark.parametrize(
    ("rest", "options"),
    [
        ("", {"want": "a and b and at most 2 a", "game": "yugioh", "size": 20, "going": "second"}),
        (", 2 prosperity", {"want": "a + 2 b", "game": "yugioh", "size": 20, "effects": True}),
        (", 3 c", {"want": "2-3 a and b and c", "game": "magic", "size": 18, "mulligans": 1, "turn": 2}),
        ("", {"want": "a and 2 b in deck", "game": "pokemon", "size": 20, "basics": 5}),
    ],
)
def test_vary_matches_an_exhaustive_search(rest, options):
    expected = {}
    for a, b in product(range(3, 11), range(2, 10)):
        try:
            expected[a, b] = get_played_probability(cards=f"{a} a, {b} b{rest}", **options)
        except InvalidDealError:
            continue
    data = run_command("tune", cards=f"5 a, 5 b{rest}", vary="a 3-10, b 2-9", **options).data
    actual = [(data["best"], data["probability"]), *(tuple(item.values()) for item in data["runners_up"])]
    assert [probability for _, probability in actual] == sorted(expected.values(), reverse=True)[:6]
    assert all(expected[copies["a"], copies["b"]] == probability for copies, probability in actual)
    assert (data["tried"], data["current"]) == (len(expected), expected[5, 5])


def test_vary_keeps_named_cards_within_the_limit_but_not_tags():
    report = run_command(
        "tune", DUEL, want="starter and nibiru", vary="Nibiru, the Primal Being 0-5, starter 5,7"
    )
    assert report.data["best"] == {"Nibiru, the Primal Being": 3, "starter": 7}
    best = adjust_copies(
        DUEL, ("Nibiru, the Primal Being", 2), ("Branded Opening", 2), ("Mirror Force", -2), ("Raigeki", -2)
    )
    assert report.data["probability"] == get_played_probability(best, want="starter and nibiru")
    assert "stops at 3" in report.notes[0]
    assert run_command("tune", ELVES, want="forest", vary="forest 1-9").data["best"] == {"Forest": 9}


def test_ratio_ties_prefer_the_smallest_change():
    data = run_command("tune", cards="5 a, 7 b", want="a", vary="a 4-6 b 1-9", game="yugioh", attempts=3).data
    assert data["best"] == {"a": 6, "b": 7}
    assert data["at_least_once"] == 1 - (1 - get_played_probability(copies=6, game="yugioh")) ** 3


@pytest.mark.parametrize(
    ("vary", "cause"),
    [
        (" ", "needs a card or tag"),
        ("starter", "cannot read"),
        ("starter 9-3", "low to high"),
        ("going", "cannot read"),
        ("size 40-43", "use table"),
        ("veiler 1-3", "no card or tag"),
        ("starter 1-3, starters 2-4", "same cards"),
        ("ash 4-6", "no more than 3"),
        ("starter 30-40", "No combination"),
        ("playable 1-3", "saved question"),
    ],
)
def test_invalid_range_names_the_cause(vary, cause):
    with pytest.raises(UserError, match=cause):
        run_command("tune", DUEL, want="starter", vary=vary)


def test_too_many_combinations_are_refused():
    with pytest.raises(WorkLimitError, match="shorter ranges"):
        run_command("tune", DUEL, want="starter", vary="starter 0-99, handtrap 0-99, brick 0-99")
