"""/opening, checked against sums of binomial coefficients that are independent of the engine."""

from fractions import Fraction
from itertools import product
from math import comb, prod

import pytest

from bot.calculations.dispatch import build_report
from bot.calculations.scenario.playing import compute_probability
from bot.cards.metadata import Starts
from bot.decks.deck import Deck
from bot.errors import GameRequiredError, IncompleteDeckError, UserError, WorkLimitError
from bot.games.rules import GAMES
from bot.models.number_format import format_percent
from bot.models.request import Context, Request
from bot.render.text import to_text
from tests.calculations.helpers import run_command
from tests.calculations.tuning import make_card


def run_opening(saved=None, **options):
    return run_command("opening", saved, **options)


def iter_hands(counts, size):
    """Yield every hand, as a count for each group, with its probability."""
    for hand in product(*(range(min(count, size) + 1) for count in counts[:-1])):
        if 0 <= (rest := size - sum(hand)) <= counts[-1]:
            yield (*hand, rest), Fraction(prod(map(comb, counts, (*hand, rest))), comb(sum(counts), size))


def compute_at_least(minimum, copies, size, drawn):
    return sum(
        probability for hand, probability in iter_hands((copies, size - copies), drawn) if hand[0] >= minimum
    )


def test_the_pokemon_report_from_numbers():
    report = run_opening(game="pokemon", basics=9, starters=5, supporters=15, energy=16, knockout=12.5)
    results = report.data["figures"]
    keys = "no_mulligan", "two_basics", "starter", "supporter", "full_start"
    assert [format_percent(results[key]) for key in keys] == [
        "70.02%",
        "40.06%",
        "67.77%",
        "90.18%",
        "54.95%",
    ]
    kept = compute_at_least(1, 9, 60, 7)
    assert results["three_basics"] == compute_at_least(3, 9, 60, 7) / kept
    assert results["donk"] == (1 - compute_at_least(2, 9, 60, 7) / kept) / 8
    assert results["expected_mulligans"] == (1 - kept) / kept
    joint = 0
    for (starter, _, supporter, energy, _), probability in iter_hands((5, 4, 15, 16, 20), 7):
        outs = 53 if supporter and energy else 15 if energy else 16 if supporter else 0
        joint += probability * bool(starter) * Fraction(outs, 53)
    assert results["full_start"] == joint / kept
    assert "going second" in to_text(report)


def make_pokemon_deck(*special):
    cards = (
        make_card("Ralts", 4, "basic starter"),
        make_card("Mew", 2, "basic"),
        make_card("Iono", 4, "supporter"),
        *special,
    )
    energy = make_card("Psychic Energy", 60 - sum(item.copies for item in cards), "energy")
    return Deck("Mine", "pokemon", (*cards, energy), own_tags=frozenset({"starter"}))


@pytest.mark.parametrize(("name", "own", "basics"), [("Mew", 2, 4), ("Ralts", 4, 2), ("Iono", 4, 6)])
def test_prizes(name, own, basics):
    any_prized = all_prized = kept = 0
    for (held, other_basics, _), probability in iter_hands((own, basics, 60 - own - basics), 7):
        if other_basics or (held and name != "Iono"):
            kept += probability
            any_prized += probability * compute_at_least(1, own - held, 53, 6)
            all_prized += probability * compute_at_least(own, own - held, 53, 6)
    assert run_opening(make_pokemon_deck()).data["prized"][name] == {
        "once": any_prized / kept,
        "all": all_prized / kept,
    }


@pytest.mark.parametrize(
    ("special", "first", "second"),
    [
        (make_card("Cinderace", 3, starts=Starts.ALWAYS), 9, 9),
        (make_card("Manectric", 3, starts=Starts.GOING_SECOND), 6, 9),
        (make_card("Shedinja", 3, "basic", starts=Starts.NEVER), 6, 6),
    ],
)
def test_set_up_exceptions_change_the_mulligan_rate(special, first, second):
    for going, starters in ((None, first), ("second", second)):
        report = run_opening(make_pokemon_deck(special), going=going)
        assert report.headline == compute_at_least(1, starters, 60, 7)
        assert special.name in " ".join(report.notes)


def test_a_starter_must_be_able_to_start():
    report = run_opening(make_pokemon_deck(make_card("Nest Ball", 4, "starter")))
    assert report.data["figures"]["starter"] == compute_at_least(1, 4, 60, 7) / compute_at_least(1, 6, 60, 7)
    assert "Nest Ball" in " ".join(report.notes)


def test_basics_tagged_by_the_player_need_no_card_facts():
    cards = make_card("Ralts", 9, "basic", type_known=False), make_card("Iono", 51, type_known=False)
    results = run_opening(Deck("New", "pokemon", cards, own_tags=frozenset({"basic"}))).data["figures"]
    assert results["no_mulligan"] == compute_at_least(1, 9, 60, 7) and results["supporter"] is None


def test_pocket_swaps_a_basic_in():
    results = run_opening(game="pocket", basics=5).data["figures"]
    assert results["no_mulligan"] == 1 and results["supporter"] is None
    assert results["two_basics"] == compute_at_least(2, 5, 20, 5)


@pytest.mark.parametrize(
    ("game", "size", "on_the_play", "depth"), [("magic", 60, 6, 2), ("commander", 99, 7, 3)]
)
def test_the_land_report(game, size, on_the_play, depth):
    results = run_opening(game=game, lands=26).data["figures"]
    keep = compute_at_least(2, 26, size, 7) - compute_at_least(6, 26, size, 7)
    assert results["keepable"] == keep and results["mean_lands"] == Fraction(7 * 26, size)
    assert results["ends_on"] == [(1 - keep) ** taken * keep for taken in range(depth)] + [
        (1 - keep) ** depth
    ]
    assert results["land_drops"] == {
        str(turn): {
            "first": compute_at_least(turn, 26, size, on_the_play + turn),
            "second": compute_at_least(turn, 26, size, 7 + turn),
        }
        for turn in range(1, 6)
    }


def test_land_drops_follow_the_keep_rule():
    results = run_opening(game="magic", lands=24, keep="3-4 lands", mulligans=1, turn=7, extra=1).data[
        "figures"
    ]
    first = [(hand[0], probability) for hand, probability in iter_hands((24, 36), 7)]
    keep = sum(probability for lands, probability in first if lands in (3, 4))

    def compute_land_drop(lands, kept):
        return compute_at_least(4 - kept, 24 - lands, 53, 4)

    expected = sum(
        probability * compute_land_drop(lands, lands) for lands, probability in first if lands in (3, 4)
    )
    expected += (1 - keep) * sum(
        probability * compute_land_drop(lands, min(lands, 6)) for lands, probability in first
    )
    assert results["keepable"] == keep and results["land_drops"]["4"]["first"] == expected
    assert "7" in results["land_drops"]


def test_modal_lands_are_counted_and_named():
    cards = (
        make_card("Forest", 20, "land"),
        make_card("Growth", 4, "land sorcery", land_on_back=True),
        make_card("Bear", 36),
    )
    assert "24 lands (20, and 4 on the back" in run_opening(Deck("Green", "magic", cards)).reading


YUGIOH = Deck(
    "Branded",
    "yugioh",
    (
        make_card("Aluber", 9, "monster starter"),
        make_card("Ash", 6, "monster handtrap"),
        make_card("Upstart Goblin", 1, "spell"),
        make_card("Wall", 24, "trap"),
    ),
    own_tags=frozenset({"starter", "handtrap"}),
    questions={"both": "starter and handtrap", "follow-up": "2 starter given starter", "stale": "droll"},
)


def test_the_yugioh_report():
    report = run_opening(YUGIOH)
    results = report.data["figures"]
    for side, seen in (("first", 5), ("second", 6)):
        assert results["plain"]["starter"][side] == compute_at_least(1, 9, 40, seen)
        # The hand trap must be among the first five. A sixth card can still supply the starter.
        assert results["plain"]["both"][side] == sum(
            p * (1 if hand[0] else Fraction(9, 35) * (seen - 5))
            for hand, p in iter_hands((9, 6, 25), 5)
            if hand[1]
        )
        # One Upstart Goblin makes the deck a card smaller.
        assert results["effects"]["starter"][side] == compute_at_least(1, 9, 39, seen)
        assert results["effects"]["follow-up"][side] is None
    assert results["spread"]["handtrap"] == [probability for _, probability in iter_hands((6, 34), 5)]
    assert report.headline == results["plain"]["both"]["first"]
    assert run_opening(YUGIOH, effects=True, going="second").headline == results["effects"]["both"]["second"]
    assert "“stale” is left out" in " ".join(report.notes)


def test_an_untagged_deck_of_unknown_cards_still_gets_a_report():
    cards = tuple(make_card(f"Card {number}", 2, type_known=False) for number in range(20))
    report = run_opening(Deck("New", "yugioh", cards))
    assert report.headline == compute_at_least(1, 2, 40, 5) and "monster" not in to_text(report)
    with pytest.raises(IncompleteDeckError):
        run_opening(Deck("New", "magic", cards))


def test_redraw_is_an_independent_trial():
    any_prized = compute_at_least(1, 4, 50, 5)
    results = run_opening(game="one-piece", cards="4 searcher").data["figures"]
    assert results["mulligans"]["searcher"]["first"] == 1 - (1 - any_prized) ** 2


@pytest.mark.parametrize("game", GAMES)
def test_every_game_agrees_with_odds_and_its_buttons_work(game):
    options = {"game": game, "cards": "6 early, 4 late, 5 land", "want": "early and late by turn 2"}
    options |= {"basics": 4} if game in ("pokemon", "pocket") else {}
    report = run_opening(**options)
    assert report.headline == build_report(Request("odds", **options), Context()).headline
    assert all(build_report(item.request, Context()).chart for item in report.next_questions)


def test_keep_or_mulligan():
    options = {"game": "magic", "lands": 24, "want": "3 lands by turn 3", "going": "second"}
    report = run_opening(hand="1 land, 6 other", **options)
    again = sum(p * compute_at_least(3 - hand[0], 24 - hand[0], 53, 3) for hand, p in iter_hands((24, 36), 7))
    assert (report.data["keep"], report.data["mulligan"]) == (compute_at_least(2, 23, 53, 3), again)
    assert report.headline.startswith("Mulligan") and report.data["put_back"] == {"other": 1}
    assert run_opening(hand="3 lands, 4 other", **options).headline == "Keep for this question: 100%"


def test_what_to_put_back_is_named_as_it_was_typed():
    cards = make_card("Flynn", 4), make_card("Mickey", 4), make_card("Song", 52)
    report = run_opening(Deck("Ink", "lorcana", cards), hand="flynn, 6 others", want="flynn and mickey")
    assert report.data["put_back"] == {"other": 6}
    assert report.data["mulligan"] == compute_at_least(1, 4, 53, 6) and report.data["keep"] == 0


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"game": "yugioh"}, "Say what is in the deck"),
        ({"game": "yugioh", "lands": 20}, "lands is for Magic"),
        ({"game": "pocket", "basics": 5, "energy": 2}, "energy is for"),
        ({"game": "magic", "lands": 24, "knockout": 5}, "knockout is about"),
        ({"game": "magic", "lands": 61}, "holds only 60"),
        ({"game": "magic", "lands": -1}, "from 0"),
        ({"game": "magic", "lands": 24, "effects": True}, "effects"),
        ({"game": "magic", "lands": 24, "turn": 90}, "too small"),
        ({"game": "pokemon", "supporters": 9}, "How many Basic"),
        ({"game": "pokemon", "basics": 0}, "no Basic"),
        ({"game": "pokemon", "basics": 4, "starters": 5}, "among the Basics"),
        ({"game": "pokemon", "basics": 9, "knockout": float("nan")}, "percentage"),
        ({"game": "pokemon", "basics": 9, "keep": "2 basics"}, "cannot choose"),
        ({"game": "yugioh", "cards": "3 ash", "hand": "5 other", "want": "ash"}, "cannot choose"),
        ({"game": "yugioh", "cards": "3 ash", "effects": True}, "needs a draw spell"),
        ({"game": "lorcana", "cards": "24 land", "hand": "7 other"}, "with want"),
        ({"game": "magic", "lands": 24, "hand": "2 land", "want": "land"}, "lists 2 cards"),
        ({"game": "magic", "lands": 3, "hand": "4 land, 3 other", "want": "land"}, "only 3"),
        ({"saved": make_pokemon_deck(), "supporters": 3}, "not both"),
        ({"saved": YUGIOH, "size": 38}, "would cut"),
    ],
)
def test_invalid_options_name_the_cause(options, cause):
    with pytest.raises(UserError, match=cause):
        run_opening(**options)


def test_game_is_required():
    with pytest.raises(GameRequiredError):
        run_opening(starters=9)


def test_starters_is_a_group_in_any_game():
    assert run_opening(game="yugioh", starters=12).headline == compute_at_least(1, 12, 40, 5)


def test_table_and_headline_inherit_the_same_deadline():
    options = {"game": "magic", "cards": "24 land, 8 elf", "want": "3 lands by turn 3 and elf"}
    for moment in ({}, {"turn": 2}):
        report = run_opening(**options, **moment)
        assert report.data["by_turn"]["want"]["first"] == report.headline


@pytest.mark.parametrize("effects", [None, True])
def test_work_limit_omits_only_the_expensive_question(monkeypatch, effects):
    def compute_unless_expensive(scenario, question):
        if len(question.counts) > 1:
            raise WorkLimitError("")
        return compute_probability(scenario, question)

    monkeypatch.setattr("bot.calculations.scenario.playing.compute_probability", compute_unless_expensive)
    cards = make_card("Upstart Goblin", 3), make_card("Poly", 3), make_card("Golem", 34)
    deck = Deck("Fusion", "yugioh", cards, questions={"heavy": "poly + golem", "light": "poly"})
    report = run_opening(deck, effects=effects)
    results = report.data["figures"]
    assert results["effects"]["heavy"] == {"first": None, "second": None}
    assert results["plain"]["heavy"]["first"] < results["effects"]["light"]["first"]
    assert report.caption == ("light" if effects else "heavy")
    assert "Left out with draw spells played, as too much work here: “heavy”." in to_text(report)
