"""The reference figures for playing cards, through the terminal."""

import json
import shlex
from fractions import Fraction
from pathlib import Path

import pytest


@pytest.fixture
def run_odds(drawodds, real_facts_directory, tmp_path):
    (tmp_path / "data").mkdir(exist_ok=True)
    (tmp_path / "data" / "cards").symlink_to(real_facts_directory)

    def run_with_options(deck, options):
        flags = " ".join(f"--{name} {shlex.quote(value)}" for name, value in options.items())
        return drawodds.run_json(f"odds --deck {shlex.quote(str(deck))} {flags}")

    return run_with_options


def load_case(shared, name, index):
    return json.loads((shared / "reference" / f"{name}.json").read_text("utf-8"))[index]


def to_percent(fraction):
    return float(100 * Fraction(fraction))


@pytest.mark.parametrize("index", range(11))
def test_both_figures_match_the_reference(shared, run_odds, index):
    case = load_case(shared, "effects", index)
    Path("deck.txt").write_text(case["list"], "utf-8")
    data = run_odds("deck.txt", {**case["options"], "effects": "true"})
    assert data["probability"] == data["with_effects"]
    assert to_percent(data["with_effects"]) == pytest.approx(case["percent"], abs=max(0.3, data["margin"]))
    assert to_percent(data["without_effects"]) == pytest.approx(case["draws_only_percent"], abs=1e-4)


@pytest.mark.parametrize("index", [0, 7])
def test_a_real_list_reaches_its_floor_by_default(shared, run_odds, index):
    case = load_case(shared, "floors", index)
    options = {name: case[name] for name in ("want", "going") if name in case}
    data = run_odds(shared / "decklists" / case["file"], options)
    assert to_percent(data["probability"]) + data["margin"] >= case["floor_percent"] - case["margin_percent"]
    assert set(case["cards_played"]) <= set(data["cards_played"])
