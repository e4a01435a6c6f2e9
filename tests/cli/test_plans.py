from fractions import Fraction
from math import comb

import pytest

from bot import limits
from bot.config import load_settings
from bot.models.request import COMMANDS
from tests.siding import ASH, DECKLIST, DROLL, build_limited_catalog


def compute_hit_probability(copies, drawn):
    return 1 - Fraction(comb(40 - copies, drawn), comb(40, drawn))


@pytest.fixture(autouse=True)
def deck_file(drawodds, tmp_path):
    build_limited_catalog(load_settings().cards_dir)
    path = tmp_path / "list.txt"
    path.write_text(DECKLIST)
    drawodds(f"deck save Branded --file {path}")
    drawodds("deck plan Branded 'VS Combo' --swap '-3 ash, +2 droll, +1 raigeki' --going second")
    return path


def get_plans(drawodds, deck="Branded"):
    return drawodds.run_json(f"deck show {deck}")["plans"]


@pytest.mark.parametrize(("want", "copies"), [("droll", 2), ("ash", 0), ("fusion", 3)])
def test_odds_use_the_sided_deck_and_the_plans_seat(drawodds, want, copies):
    result = drawodds.run_json(f"odds --plan 'vs combo' --want {want} --turn 1")
    assert Fraction(result["probability"]) == compute_hit_probability(copies, 6)


@pytest.mark.parametrize("command", [name for name in COMMANDS if name != "mana"])
def test_every_calculation_names_the_plan(drawodds, command):
    assert "Plan “vs combo”" in drawodds(f"{command} --deck Branded --plan 'vs combo' --want droll")


def test_every_calculation_takes_plan():
    assert all("plan" in command.options for command in COMMANDS.values())


@pytest.mark.parametrize(
    ("command_line", "message"),
    [
        ("odds --plan 'vs combo' --want droll --going first", "is for going second"),
        ("table --plan 'vs combo' --want droll --rows going", "is for going second"),
        ("odds --plan combo --want droll", "It has vs combo"),
        ("odds --plan 'vs combo' --copies 3", "needs deck"),
        ("deck plan Branded x --swap '-3 ash, +3 droll'", "the side deck has 2"),
        ("deck plan Branded x --swap '-4 ash'", "only 3"),
        ("deck plan Branded 'a=b' --swap '-1 ash'", "The name of a plan"),
        ("deck plan Branded x --remove", "no plan"),
        ("deck plan Branded x", "Give either swap"),
    ],
)
def test_invalid_input_is_explained(drawodds, command_line, message):
    assert message in " ".join(drawodds.run_failing(command_line).split())


def test_compare_shows_each_plan_against_the_list_in_its_seat(drawodds):
    drawodds("""deck plan Branded light --swap '-1 fusion, +1 droll' --going first""")
    plans = drawodds.run_json("compare --want 'ash or droll' --turn 1")["plans"]
    assert {name: (Fraction(plan["before"]), Fraction(plan["after"])) for name, plan in plans.items()} == {
        "vs combo": (compute_hit_probability(3, 6), compute_hit_probability(2, 6)),
        "light": (compute_hit_probability(3, 5), compute_hit_probability(4, 5)),
    }
    assert list(drawodds.run_json("compare --want ash --going first")["plans"]) == ["light"]
    drawodds("deck question Branded safe ash")
    assert drawodds.run_json("compare")["questions"]["safe"]["vs combo"]["after"] == "0"


def test_a_card_from_outside_the_list_keeps_its_facts_and_tags(drawodds):
    drawodds("""deck plan Branded new --swap '-2 fusion, +1 Maxx "C", +1 Mirror Force #wall'""")
    for want in ("trap", "wall", "maxx"):
        result = drawodds.run_json(f"odds --plan new --want {want}")
        assert Fraction(result["probability"]) == compute_hit_probability(1, 5)


def test_an_export_reads_back(drawodds, tmp_path):
    path = tmp_path / "export.txt"
    drawodds(f"deck export Branded --file {path}")
    drawodds(f"deck save Copy --file {path}")
    expected = {"vs combo": {"swap": f"-3 [[{ASH}]], +2 [[{DROLL}]], +1 [[Raigeki]]", "going": "second"}}
    assert get_plans(drawodds, "Copy") == get_plans(drawodds) == expected
    assert "Plan “vs combo”" in drawodds(f"odds --deck {path} --plan 'vs combo' --want droll")


@pytest.mark.parametrize("replaced", [ASH, DROLL])
def test_an_overwrite_reports_a_broken_plan_and_never_rebinds_it(drawodds, deck_file, replaced):
    deck_file.write_text(f"{DECKLIST}// Plan: typed = -1 ash, +1 droll\n")
    drawodds(f"deck save Branded --file {deck_file}")
    deck_file.write_text(DECKLIST.replace(replaced, f"{replaced} Junior"))
    notes = " ".join(drawodds.run_json(f"deck save Branded --file {deck_file}")["notes"])
    assert "“vs combo” does not work" in notes and "“typed” does not work" in notes
    assert "does not work" in drawodds.run_failing("odds --plan typed --want fusion")
    drawodds("deck undo")
    drawodds("odds --plan typed --want fusion")


def test_a_removal_is_undone(drawodds):
    assert drawodds.run_json("deck plan Branded 'vs combo' --remove")["plans"] == {}
    assert list(drawodds.run_json("deck undo")["plans"]) == ["vs combo"]


def test_the_number_of_plans_is_limited(drawodds, deck_file, monkeypatch):
    monkeypatch.setattr(limits, "PLANS_PER_DECK", 1)
    drawodds("deck plan Branded 'vs combo' --swap '-1 ash, +1 droll'")
    assert "at most 1" in drawodds.run_failing("deck plan Branded second --swap '-1 ash, +1 droll'")
    deck_file.write_text(f"{DECKLIST}// Plan: typed = -1 ash, +1 droll\n")
    assert "at most 1" in drawodds.run_failing(f"deck save Branded --file {deck_file}")
