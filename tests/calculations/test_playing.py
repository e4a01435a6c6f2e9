"""Playing cards through every command, with cards of this project's own wording."""

import json
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import comb

import pytest

from bot.calculations.dispatch import build_report
from bot.calculations.odds.attempts import build_successes_section
from bot.calculations.scenario import playing
from bot.calculations.scenario.model import build_scenario
from bot.decks.deck import Card, Deck
from bot.engine.cpu_limit import expire_cpu_limit
from bot.errors import UserError
from bot.games.play.sample import Sample
from bot.models.estimate import Estimate, PairedEstimate, get_margin
from bot.models.request import Context, Request
from bot.render.data import to_json
from bot.render.text import to_text
from tests.calculations.helpers import get_probability, run_command, run_odds, run_table
from tests.games.play.cards import make_magic_card, make_magic_deck, make_pokemon_deck

HENS = Deck(
    "Hens",
    "pocket",
    tuple(make_pokemon_deck({"egg": 2, "chick": 2, "hen": 1, "other": 2, "bench search": 1, "blank": 12})),
)
LANDS = Deck("Lands", "magic", tuple(make_magic_deck({"Forest": 16, "beast": 4})))
LANDS = replace(LANDS, main=(*LANDS.main, make_magic_card("Wall", 20, "Creature — Wall", "{7}", "Defender")))
ELVES = replace(LANDS, name="Elves", main=(*LANDS.main, *make_magic_deck({"elf": 4})))
LEADER = make_magic_card("Oak, the Elder", 1, "Legendary Creature — Treefolk", "{2}{G}", "Reach")
GROVE = replace(
    ELVES, name="Grove", game="brawl", commanders=(LEADER,), main=(*ELVES.main, Card("Blank", 15))
)


def compute_at_least(count, copies, size, drawn):
    ways = sum(comb(copies, hits) * comb(size - copies, drawn - hits) for hits in range(count, drawn + 1))
    return Fraction(ways, comb(size, drawn))


@pytest.fixture
def force_estimates(monkeypatch):
    budget = replace(playing.DEFAULT_BUDGET, solver_steps=0, simulation_work=40_000)
    monkeypatch.setattr(playing, "_scale_budget", lambda share: budget)


def test_pokemon_plays_cards_when_the_question_looks_at_a_turn():
    data = run_odds(HENS, want="egg by turn 1").data
    draws_only = get_probability(HENS, want="egg by turn 1", effects=False)
    assert data["probability"] == data["with_effects"] > data["without_effects"] == draws_only
    assert (data["cards_played"], data["method"], data["margin"]) == (["bench search"], "exact", 0)
    assert "with_effects" not in run_odds(HENS, want="egg").data


def test_magic_counts_by_draws_alone_except_in_a_comparison():
    deck = replace(LANDS, main=(*LANDS.main, *make_magic_deck({"cantrip": 4})))
    options = {"want": "beast", "turn": 1}
    assert get_probability(deck, **options) == compute_at_least(1, 4, 44, 7)
    data = run_command("compare", deck, swap="-4 cantrip, +4 wall", **options).data
    assert data["before"] == get_probability(deck, effects=True, **options) > data["after"]
    assert data["without_effects"]["change"] == 0


@pytest.mark.parametrize(
    "options",
    [{"want": "egg by turn 2 given no egg in opening"}, {"want": "egg", "gone": "1 other", "drawn": 2}],
)
def test_unplayable_requests_use_draws_alone_unless_effects_is_set(options):
    assert get_probability(HENS, **options) == get_probability(HENS, effects=False, **options)
    with pytest.raises(UserError, match="effects"):
        run_odds(HENS, effects=True, **options)


def test_extra_draws_are_not_extra_turns():
    assert get_probability(HENS, want="chick in play", turn=1, extra=2) == 0
    assert get_probability(ELVES, want="2 mana", turn=1, extra=3) == 0
    assert get_probability(LANDS, want="1 mana", turn=1, extra=3) == compute_at_least(1, 16, 40, 10)


def test_an_elf_ramps_to_three_mana_on_turn_two():
    # The first seven need an elf and a Forest, and the first eight a second Forest.
    expected = sum(
        Fraction(comb(16, forests) * comb(4, elves) * comb(24, 7 - forests - elves), comb(44, 7))
        * (1 if forests > 1 else Fraction(15, 37))
        for forests, elves in product(range(1, 8), range(1, 5))
        if forests + elves <= 7
    )
    data = run_odds(ELVES, want="2G by turn 2").data
    assert (data["with_effects"], data["without_effects"]) == (expected, 0)
    assert get_probability(ELVES, want="can't pay 2G by turn 2") == 1 - expected


@pytest.mark.parametrize("mulligans", [0, 1])
@pytest.mark.parametrize(
    ("want", "counted"),
    [
        ("mana {G} by turn 2", "forest by turn 2"),
        ("GG", "forest by turn 1 and 2 forest by turn 2"),
        ("cast beast", "forest by turn 1 and 2 forest by turn 2 and 3 forest and beast by turn 3"),
        ("2 lands in play", "forest by turn 1 and 2 forest by turn 2"),
        ("not 1 mana", "no forest by turn 1"),
        ("1 mana or beast by turn 1", "forest or beast by turn 1"),
    ],
)
def test_payments_with_only_basics_equal_land_counts(want, counted, mulligans):
    options = {"going": "second", "mulligans": mulligans}
    assert get_probability(LANDS, want=want, **options) == get_probability(LANDS, want=counted, **options)


@pytest.mark.parametrize(
    "want",
    [
        "egg in play",
        "2 egg in play by turn 2",
        "chick in play",
        "hen in play",
        "hen in play by turn 2",
        "chick and other in play by turn 3",
    ],
)
def test_evolution_by_counting_equals_the_play_engine(want):
    scenario = build_scenario(Request("odds", want=want, deck="Hens", effects=False), Context(HENS))
    question = scenario.get_query()
    assert scenario.compute_probability(question) == playing.compute_probability(scenario, question)


def test_one_basic_cannot_be_in_play_and_evolved():
    both = get_probability(HENS, want="egg in play and chick in play by turn 2", effects=False)
    assert both == get_probability(HENS, want="egg by turn 1 and 2 egg and chick by turn 2", effects=False)


def test_two_spells_compete_for_mana_when_played():
    data = run_odds(LANDS, want="cast beast and 3 mana by turn 3").data
    assert data["probability"] == 0 < data["without_effects"]


@pytest.mark.parametrize(
    ("deck", "want", "expected"),
    [
        (HENS, "chick on board t2", "at least 1 chick (2) in play by turn 2"),
        (HENS, "2 eggs benched on turn 1", "at least 2 egg (2) in play by turn 1"),
        (HENS, "evolve into hen", "at least 1 hen (1) in play by turn 3"),
        (HENS, "play egg on t2", "at least 1 egg (2) in play by turn 2"),
        (HENS, "no egg in play by turn 1", "no egg (2) in play by turn 1"),
        (GROVE, "1gg by turn 4", "mana {1}{G}{G} by turn 4"),
        (GROVE, "mana {G/W}", "mana {G/W} by turn 1"),
        (GROVE, "what are the odds I have 2 mana on t3?", "mana {2} by turn 3"),
        (GROVE, "play beast on t4", "cast beast (4) by turn 4"),
        (
            GROVE,
            "beast on curve and elf by turn 1",
            "cast beast (4) by turn 3 and at least 1 elf (4) by turn 1",
        ),
        (GROVE, "cast my commander", "cast Oak, the Elder by turn 3"),
        (GROVE, "cast elf t1 and cast oak t2", "cast elf (4) by turn 1 and cast Oak, the Elder by turn 2"),
        (GROVE, "cast elf or beast", "cast elf (4) by turn 1 or cast beast (4) by turn 3"),
        (GROVE, "can't cast commander", "not (cast Oak, the Elder by turn 3)"),
    ],
)
def test_the_reading_line_states_the_meaning_and_parses_back(deck, want, expected):
    data = run_odds(deck, want=want, effects=False).data
    assert data["reading"].partition(" · ")[2] == expected
    assert get_probability(deck, want=expected, effects=False) == data["probability"]


@pytest.mark.parametrize(
    ("deck", "options", "message"),
    [
        (None, {"cards": "24 land, 4 bolt", "game": "magic", "want": "2 mana"}, "what mana these cards make"),
        (None, {"cards": "24 forest, 4 bolt", "game": "magic", "want": "cast bolt"}, "what bolt costs"),
        (None, {"cards": "3 ash", "game": "yugioh", "want": "ash in play"}, "Pokémon and Magic"),
        (HENS, {"want": "cast egg"}, "is for Magic"),
        (HENS, {"want": "blank in play"}, "how blank comes into play"),
        (HENS, {"want": "egg in play in opening"}, "needs a turn"),
        (HENS, {"want": "egg in play", "drawn": 8}, "in place of drawn"),
        (ELVES, {"want": "cast commander"}, "marked as the commander"),
        (ELVES, {"want": "cast forest"}, "no mana cost"),
        (ELVES, {"want": "cast 2 elf"}, "one spell"),
        (ELVES, {"want": "cast creature"}, "different turns"),
        (ELVES, {"want": "mana {Q}"}, "not a mana symbol"),
        (ELVES, {"want": "elf", "mulligans": 1, "keep": "cast elf"}, "opening hand"),
        (ELVES, {"want": "cast elf and not cast beast", "effects": True}, "by draws alone"),
    ],
)
def test_an_unanswerable_question_names_the_cause(deck, options, message):
    with pytest.raises(UserError, match=message):
        run_odds(deck, **options)


def test_a_land_that_is_not_understood_is_named():
    land = make_magic_card("Odd Cave", 2, "Land", "", "{T}: Add one mana of the rarest color in the world.")
    assert "Odd Cave" in to_text(run_odds(replace(LANDS, main=(*LANDS.main, land)), want="GG"))


def test_each_table_cell_equals_odds():
    data = run_table(ELVES, want="2G", rows="turn 2-3", columns="elf 3-4").data
    assert data["cells"][0][1] == get_probability(ELVES, want="2G by turn 2")
    assert data["without_effects"][1][1] == get_probability(ELVES, want="2G", effects=False)


def test_a_large_table_is_by_draws_alone_and_says_so():
    report = run_table(HENS, want="egg", rows="turn 1-7", columns="egg 1-2")
    assert report.headline.endswith("by draws alone")
    assert report.data["cells"][0][1] == get_probability(HENS, want="egg", turn=1, effects=False)


def test_tune_values_a_card_that_is_only_played():
    data = run_command("tune", HENS, want="egg by turn 1").data
    [search] = [card for card in data["cards"] if card["name"] == "bench search"]
    assert search["fewer"] == data["without_effects"] < data["probability"] < search["more"]


def test_tune_answers_three_kinds_of_draw_spell(force_estimates):
    cards = "9 starter, 3 prosperity, 3 desires, 3 upstart"
    data = run_command("tune", cards=cards, want="starter", game="yugioh").data
    assert {card["name"] for card in data["cards"]} == {"starter", "prosperity", "desires", "upstart"}


def test_an_estimate_has_its_margin_and_details(force_estimates):
    report = run_odds(HENS, want="chick in play")
    assert (report.data["method"], report.data["margin"]) == (
        "estimate",
        round(100 * report.headline.margin, 2),
    )
    assert to_text(report).startswith("≈ ")
    assert {"Points lost without each card", "One game played out"} <= {each.title for each in report.details}


@pytest.mark.parametrize("uses_swap", [True, False])
def test_a_comparison_uses_the_same_shuffles(force_estimates, uses_swap):
    main = tuple(
        replace(card, copies=card.copies + {"hen": 1, "blank": -1}.get(card.name, 0)) for card in HENS.main
    )
    other = None if uses_swap else replace(HENS, name="Other", main=main[::-1])
    swap = "-1 blank, +1 hen" if uses_swap else None
    report = run_command("compare", HENS, other, swap=swap, want="chick in play")
    assert isinstance(report.data["before"], Estimate)
    assert report.data["change"] == 0
    assert "No difference" in to_text(report)


def test_a_paired_estimate_keeps_the_margin_of_its_difference():
    baseline = Estimate(Fraction(1, 2), 0.04)
    paired = PairedEstimate(baseline, Estimate(Fraction(1, 100), 0.03))
    assert (paired, paired.margin, get_margin(paired - baseline)) == (Fraction(51, 100), 0.05, 0.03)


def test_opening_leads_to_the_evolution_lines():
    [button] = [each for each in run_command("opening", HENS).next_questions if each.request.evolutions]
    lines = build_report(button.request, Context(HENS)).data["evolutions"]
    assert lines["hen"]["2"] == 0
    assert abs(lines["hen"]["3"] - get_probability(HENS, want="hen in play")) <= 2 * get_margin(
        lines["hen"]["3"]
    )


def test_saved_questions_are_played_in_opening_and_judged_in_draw():
    deck = replace(ELVES, questions={"ramp": "2G by turn 2", "start": "cast elf"})
    data = run_command("opening", deck).data
    assert data["by_turn"]["ramp"]["first"] == 0 < data["by_turn_with_effects"]["ramp"]["first"]
    for seed in range(12):
        data = run_command("draw", deck, seed=seed).data
        assert data["meets"]["start"] == ({"Forest", "elf"} <= set(data["hand"]))


def test_mana_gives_the_commander_by_turn_with_ramp():
    report = run_command("mana", GROVE, mulligans=0)
    by_turn = report.data["commander"]["by_turn"]
    assert list(by_turn) == ["2", "3", "4"]
    expected = get_probability(GROVE, want="cast commander by turn 2")
    assert by_turn["2"] == pytest.approx(expected, abs=2 * get_margin(by_turn["2"]))
    assert by_turn["2"] > 0
    [button] = [each for each in report.next_questions if each.request.command == "table"]
    assert build_report(button.request, Context(GROVE)).data["rows"] == [2, 3, 4]


def test_a_calculation_that_runs_out_of_time_is_estimated(monkeypatch):
    expected = get_probability(HENS, want="chick in play")
    monkeypatch.setattr(playing, "_MAX_SECONDS", 0)
    estimate = get_probability(HENS, want="chick in play")
    assert abs(estimate - expected) < 2 * estimate.margin


def test_a_bounce_land_gives_the_land_model_a_margin():
    text = (
        "This land enters tapped.\nWhen this land enters, return a land you control to its owner's hand.\n"
        "{T}: Add {G}{G}."
    )
    deck = replace(LANDS, main=(*LANDS.main, make_magic_card("Tidal Grove", 4, "Land", "", text)))
    for want in ("5 mana by turn 5", "5 mana by turn 5 and beast"):
        assert run_odds(deck, want=want, effects=False).data["margin"] > 0
        swap = "-1 Tidal Grove, +1 beast"
        report = run_command("compare", deck, want=want, swap=swap, effects=False)
        assert "≈" in report.caption + report.headline
        assert json.loads(to_json(report))["method"] == "estimate"


def test_a_table_that_runs_out_of_time_is_by_draws_alone(monkeypatch):
    monkeypatch.setattr("bot.calculations.table.grid._PLAY_TIMEOUT_SECONDS", 0)
    assert run_table(HENS, want="egg", rows="turn 1-2").headline.endswith("by draws alone")


@pytest.mark.parametrize(
    ("deck", "want", "other"),
    [
        (HENS, "chick and other in play by turn 2", "chick in play and other in play by turn 2"),
        (ELVES, "cast elf and beast by turn 3", "cast elf and cast beast by turn 3"),
    ],
)
def test_a_verb_beside_two_names_has_two_readings(deck, want, other):
    readings = run_odds(deck, want=want, effects=False).data["readings"]
    assert readings[1]["probability"] == get_probability(deck, want=other, effects=False)
    for reading in readings:
        data = run_odds(deck, want=reading["want"], effects=False).data
        assert (data["probability"], "readings" in data) == (reading["probability"], False)


@pytest.mark.parametrize("tag", ["commander", "wincon"])
@pytest.mark.parametrize("template", ["cast {}", "cast {} by turn 3", "{} in play by turn 3"])
def test_a_tag_that_only_the_commander_has_selects_it(tag, template):
    commander = replace(LEADER, tags=LEADER.tags | {tag})
    deck = replace(GROVE, commanders=(commander,), own_tags=frozenset({tag}))
    expected = get_probability(GROVE, want="cast commander", effects=False)
    assert get_probability(deck, want=template.format(tag), effects=False) == expected > 0


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("odds", {}),
        ("table", {"rows": "egg 1-2"}),
        ("compare", {"swap": "-1 blank, +1 hen"}),
    ],
)
def test_a_simulation_that_runs_to_the_request_cpu_limit_is_reported(monkeypatch, command, options):
    monkeypatch.setattr(playing, "_MAX_SECONDS", 0)
    monkeypatch.setattr(
        Sample, "add_batch", lambda *args, add=Sample.add_batch: (add(*args), expire_cpu_limit())
    )
    assert run_command(command, HENS, want="chick in play", turn=2, **options).data["method"] == "estimate"


def test_every_reading_is_computed_within_a_share_of_the_budget(monkeypatch):
    shares, scale_budget = [], playing._scale_budget
    monkeypatch.setattr(
        playing, "_scale_budget", lambda share: (shares.append(share), scale_budget(share))[1]
    )
    data = run_odds(HENS, want="egg and hen or chick", turn=1).data
    assert len(data["readings"]) == len(shares) == 2
    assert max(shares) < 1


@pytest.mark.parametrize("want", ["not egg in play by turn 2", "not (egg and chick)"])
def test_a_negation_says_that_play_serves_the_question(want):
    assert any("to make the question true" in note for note in run_odds(HENS, want=want, turn=2).notes)


def test_not_cast_does_not_attribute_the_gain_from_ramp_to_land_order():
    report = run_odds(ELVES, want="not cast beast by turn 2")
    assert report.data["with_effects"] < report.data["without_effects"]
    assert not any("knowing the draws" in note for note in report.notes)


def test_successes_over_attempts_of_an_estimate_are_estimates():
    values = [row.values[0] for row in build_successes_section(Estimate(1, 0.01), 2).rows]
    assert values == [0, 0, 1]
    assert [value.margin for value in values] == pytest.approx([0.0001, 0.0198, 0.0199])
