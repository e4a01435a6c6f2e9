import pickle
from dataclasses import replace
from fractions import Fraction
from math import comb

import pytest

from bot.calculations.dispatch import build_report
from bot.calculations.odds.attempts import build_successes_section
from bot.errors import WorkLimitError
from bot.models.report import Average, Bars, Points
from bot.models.request import Context, Request
from tests.calculations.helpers import get_probability, run_odds
from tests.query.decks import BRANDED

TUNERS = {"game": "yugioh", "cards": "3 both #dark #tuner, 4 d #dark, 2 t #tuner"}


def index_rows(sections):
    return {row.label: row.values for section in sections for row in section.rows}


def test_single_count_reports_distribution_mean_and_derivation():
    report = run_odds(game="yugioh", copies=3, want="1-2")
    shown = index_rows(report.sections)
    expected = (
        get_probability(game="yugioh", copies=3, want=f"{kind} 2")
        for kind in ("exactly", "at least", "at most")
    )
    assert shown["2"] == tuple(expected)
    assert shown["from 1 to 2"] == (report.headline,)
    assert shown["on average"] == (Average(Fraction(3 * 5, 40)),)
    assert index_rows(report.details)["1"] == (3, 66045, 198135, 658008, "595/1976", Fraction(595, 1976))
    assert isinstance(report.chart, Bars)
    assert report.chart.marked == {1, 2}
    assert pickle.loads(pickle.dumps(report)) == report


def test_the_reading_line():
    reading = run_odds(BRANDED, want="ash").data["reading"]
    assert reading == "Branded, Yu-Gi-Oh!, 40 cards, first 5 · at least 1 Ash Blossom & Joyous Spring (3)"


@pytest.mark.parametrize(
    "options",
    [
        {"game": "digimon", "want": "2 in deck", "turn": 4},
        {"game": "digimon", "want": "2 prized"},
        {"game": "hearthstone", "want": "2 in opening", "going": "second"},
        {"game": "pokemon", "want": "2", "basics": 9},
        {"game": "magic", "want": "2 by turn 3 given 1 in opening"},
    ],
)
def test_the_distribution_agrees_with_the_headline(options):
    report = run_odds(copies=4, **options)
    assert sum(report.data["exactly"]) == 1
    assert sum(report.data["exactly"][2:]) == report.headline


def test_marginal_gains_sum_to_the_headline():
    report = run_odds(BRANDED, want="fusion or (aluber + albaz) or 2 starter")
    rows = report.sections[0].rows
    assert [row.values[0] for row in rows] == [
        get_probability(BRANDED, want=want) for want in ("fusion", "aluber + albaz", "2 starter")
    ]
    assert rows[1].values[1] == Points(get_probability(BRANDED, want="line") - rows[0].values[0])
    assert sum(row.values[1].change for row in rows) == report.headline


def test_parts_are_dated_if_any_is():
    rows = run_odds(BRANDED, want="starter by turn 2 and 2 handtraps").sections[0].rows
    assert [row.label for row in rows] == ["starter by turn 2", "2+ handtrap by turn 2"]


def test_truncated_alternatives_sum_to_the_headline():
    cards = ", ".join(f"2 c{number}" for number in range(12))
    report = run_odds(game="yugioh", cards=cards, want=" or ".join(f"c{number}" for number in range(12)))
    rows = report.sections[0].rows
    assert (len(rows), rows[-1].label) == (6, "the other 7")
    assert sum(row.values[1].change for row in rows) == report.headline


def test_and_over_shared_cards_also_gives_separate_cards():
    assert run_odds(**TUNERS, want="dark and tuner").data["separate_cards"] == Fraction(42889, 164502)
    assert run_odds(**TUNERS, want="dark and no t and tuner").data["separate_cards"] == get_probability(
        **TUNERS, want="dark + tuner and no t"
    )
    assert "separate_cards" not in run_odds(**TUNERS, want="d and t").data


def test_going_second_hand_traps_are_also_counted_in_the_first_five():
    early = get_probability(BRANDED, want="handtrap in opening and starter", going="second")
    assert (
        run_odds(BRANDED, want="handtrap and starter", going="second").data["handtraps_in_opening"] == early
    )
    assert "handtraps_in_opening" not in run_odds(BRANDED, want="handtrap by turn 1", going="second").data
    assert "handtraps_in_opening" not in run_odds(BRANDED, want="handtrap").data


def test_copies_with_basics_gives_both_probabilities():
    data = run_odds(game="pokemon", copies=1, basics=9, want="prized").data
    assert data["probability"] == Fraction(40210841, 398135735)
    assert data["if_basic"] == Fraction(37562391, 398135735)


def test_report_has_probabilities_with_and_without_effects():
    deck = {"game": "yugioh", "cards": "12 starter, 3 prosperity"}
    plain, played = run_odds(**deck, want="starter").data, run_odds(**deck, want="starter", effects=True).data
    assert plain["with_effects"] == played["probability"] == Fraction(423054553, 462360288)
    assert played["without_effects"] == plain["probability"] == get_probability(game="yugioh", copies=12)
    assert "with_effects" not in run_odds(**deck, want="starter given prosperity").data


def test_mulligans_are_shown_at_each_depth():
    report = run_odds(game="magic", copies=4, mulligans=2)
    miss = Fraction(comb(56, 7), comb(60, 7))
    assert [row.values for row in report.sections[0].rows] == [
        (1 - miss, 7, 1 - miss),
        (1 - miss**2, 6, miss * (1 - miss)),
        (1 - miss**3, 5, miss**2),
    ]
    assert any("keep" in note for note in report.notes)


def test_keep_advice_leaves_out_a_card_that_makes_no_difference():
    cards = "3 ace, 2 ink, 2 song, 2 solo, 3 spare"
    want = "spare + ace or ace or solo + song + ink and at most 1 solo"
    advice = run_odds(game="lorcana", size=36, turn=1, mulligans=1, cards=cards, want=want).notes[0]
    assert advice == "First hand: keep 1+ ace; or exactly 1 solo and 1+ song and 1+ ink."


@pytest.mark.parametrize(
    ("want", "reason"),
    [
        ("starter and 4 ash", "holds 3 copies of Ash"),
        ("breaker", "holds 0 copies of breaker"),
        ("4 different handtraps", "3 different names"),
        ("3 starter + 3 handtrap", "needs 6 cards, and you see only 5"),
        ("ash and no handtrap", "whole question at once"),
    ],
)
def test_zero_probability_has_a_reason(want, reason):
    report = run_odds(BRANDED, want=want)
    assert report.headline == 0
    assert reason in report.notes[0]


@pytest.mark.parametrize("attempts", [1, 3, 8, 9, 200])
@pytest.mark.parametrize(
    "probability", [Fraction(0), Fraction(1, 50), Fraction(2, 5), Fraction(99, 100), Fraction(1)]
)
def test_success_distribution_is_binomial(probability, attempts):
    covered = []
    for row in build_successes_section(probability, attempts).rows:
        ends = [int(end) for end in row.label.split("-")]
        bin_range = range(ends[0], ends[-1] + 1)
        assert row.values[0] == sum(
            comb(attempts, k) * probability**k * (1 - probability) ** (attempts - k) for k in bin_range
        )
        covered += bin_range
    assert covered == list(range(attempts + 1))


def test_attempts():
    assert (
        run_odds(game="yugioh", copies=3, attempts=3).data["at_least_once"] == 1 - Fraction(1309, 1976) ** 3
    )
    with pytest.raises(WorkLimitError, match="or fewer"):
        run_odds(size=1000, drawn=100, copies=100, attempts=10_000)


def test_optional_result_is_dropped_at_the_work_limit(monkeypatch):
    def exceed_limit(scenario, question):
        raise WorkLimitError("")

    expected = get_probability(game="yugioh", copies=6)
    monkeypatch.setattr("bot.calculations.scenario.playing.compute_probability", exceed_limit)
    report = run_odds(game="yugioh", cards="3 a, 3 b, 3 desires", want="a or b")
    assert report.headline == expected
    assert "could not be added" in report.notes[0]
    assert report.chart is not None


@pytest.mark.parametrize("operator", [" or ", " and "])
@pytest.mark.parametrize("parts", [2, 6, 7, 12])
def test_brief_report_differs_only_in_details(operator, parts):
    cards = ", ".join(f"3 c{number}" for number in range(13))
    want = operator.join(f"(c{number} or c{number + 1}) + c0" for number in range(parts))
    request = Request("odds", game="yugioh", cards=cards, want=want)

    full, brief = build_report(request, Context()), build_report(request, Context(brief=True))

    assert replace(brief, details=full.details) == full
    assert len(full.details[0].rows) == parts


def test_button_requests_match_their_labels():
    def run_buttons(report):
        return {
            button.label: build_report(button.request, Context()).headline for button in report.next_questions
        }

    second, fewer, more = (
        get_probability(game="yugioh", **options)
        for options in ({"copies": 3, "going": "second"}, {"copies": 2}, {"copies": 4})
    )
    assert run_buttons(run_odds(game="yugioh", copies=3)) == {
        "Going second": second,
        "One copy fewer": fewer,
        "One copy more": more,
    }
    assert run_buttons(run_odds(game="yugioh", cards="9 x, 3 ash #t", want="ash"))["One more ash"] == more
    assert list(run_buttons(run_odds(size=5, drawn=2, copies=5))) == ["One copy fewer"]
    request = run_odds(BRANDED, want="ash").next_questions[-1].request
    assert build_report(request, Context(BRANDED)).data["cells"][::2] == [[fewer], [more]]


def test_going_second_button_preserves_an_inherited_deadline():
    options = {"game": "magic", "cards": "24 land, 8 elf"}
    button = run_odds(**options, want="3 lands by turn 3 and elf").next_questions[0]
    both_dated = get_probability(**options, want="3 lands and elf by turn 3", going="second")
    assert (button.label, build_report(button.request, Context()).headline) == ("Going second", both_dated)
