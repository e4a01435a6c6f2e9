"""The verdicts and buttons of a sample hand."""

from dataclasses import replace
from fractions import Fraction
from itertools import permutations

import pytest

from bot.calculations.dispatch import build_report
from bot.calculations.scenario.model import build_scenario
from bot.games.sampling.deal import SampledDeal
from bot.games.sampling.known_cards import is_goal_met
from bot.games.sampling.outlook import compute_remaining_probability
from bot.models.request import Context, Request
from tests.calculations.helpers import run_command


def get_next_report(report, label):
    return build_report(
        next(each.request for each in report.next_questions if each.label == label), Context()
    )


@pytest.mark.parametrize(
    "want",
    [
        "2 ramp by turn 3",
        "ramp by turn 1 and 4 lands by turn 4",
        "no bomb by turn 4",
        "ramp and bomb by turn 3",
        "ramp + bomb by turn 4",
        "2 ramp in deck by turn 4",
        "2 ramp in deck by turn 1 and bomb by turn 4",
    ],
)
@pytest.mark.parametrize("seen", [7, 8])
def test_the_remaining_probability_equals_an_enumeration_of_library_orders(want, seen):
    request = Request("odds", game="magic", size=12, cards="5 land, 2 ramp, 1 bomb", want=want)
    goal = build_scenario(request, Context()).get_query().goal
    sample = SampledDeal(7, [0, 0, 0, 3, 3, 3, 3], [], [1, 0, 0, 1, 2], [])
    drawn, rest = sample.library[: seen - 7], sample.library[seen - 7 :]
    outcomes = [
        is_goal_met(goal, replace(sample, library=[*drawn, *order]), 12) for order in set(permutations(rest))
    ]
    assert compute_remaining_probability(goal, sample, seen) == Fraction(sum(outcomes), len(outcomes))


@pytest.mark.parametrize(
    ("want", "expected_by_land_count"),
    [
        ("4 lands by turn 2", {2: "no", 3: "not yet", 4: "yes"}),
        ("at most 3 lands by turn 2", {2: "yes", 3: "so far", 4: "no"}),
    ],
)
def test_a_verdict_is_final_only_if_no_draw_can_change_it(want, expected_by_land_count):
    reports = (run_command("draw", game="magic", cards="24 land", want=want, seed=seed) for seed in range(25))
    verdicts = {
        report.data["hand"].count("land"): report.sections[-1].rows[0].values[0] for report in reports
    }
    assert {count: verdicts[count] for count in expected_by_land_count} == expected_by_land_count


@pytest.mark.parametrize(("options", "expected"), [({"going": "second"}, 6), ({"turn": 3}, 7), ({}, 5)])
def test_deal_again_deals_as_many_cards(options, expected):
    first = run_command("draw", game="yugioh", cards="12 starter", seed=1, **options)
    assert len(first.data["hand"]) == len(get_next_report(first, "Deal again").data["hand"]) == expected


def test_sample_hand_keeps_the_typed_question():
    opening = run_command("opening", lands=24, want="3 lands by turn 3")
    assert list(get_next_report(opening, "Sample hand").data["meets"]) == ["3 lands by turn 3"]
