import json
from fractions import Fraction

import pytest

from bot.config import load_settings

TWO_COLORS = "20 Plains\n5 Island\n4 Absorb\n4 Counterspell\n27 Relentless Rats\n"


@pytest.fixture
def card_facts(real_facts_directory):
    cards_dir = load_settings().cards_dir
    cards_dir.parent.mkdir(parents=True, exist_ok=True)
    cards_dir.symlink_to(real_facts_directory)


@pytest.fixture
def write_deck(tmp_path):
    def write_text(text):
        (path := tmp_path / "deck.txt").write_text(text, "utf-8")
        return path

    return write_text


def test_reference_figures(drawodds, shared, card_facts, write_deck):
    for case in json.loads((shared / "reference/mana.json").read_text("utf-8")):
        options = " ".join(f"--{name} {value}" for name, value in case["options"].items())
        data = drawodds.run_json(f"mana --deck {write_deck(case['list'])} {options}")
        spells = {spell["name"]: spell for spell in data["spells"]}
        for name, expected in case["spells"].items():
            actual = {key: 100 * Fraction(spells[name][key]) for key in ("on_curve", "given_lands")}
            assert actual | {"turn": spells[name]["turn"]} == pytest.approx(expected, abs=0.00005)
            assert "margin" not in spells[name]


def test_every_real_list_is_answered(drawodds, shared, card_facts, monkeypatch):
    monkeypatch.setattr(
        "bot.calculations.mana.commander._TIMEOUT_SECONDS", 0
    )  # Skips the optional simulation.
    paths = [*shared.glob("decklists/mtg/*"), *shared.glob("decklists/more/mtg_*")]
    results = {path.name: drawodds.run(f"mana --deck {path} --json") for path in paths}
    errors = {name: result.stderr for name, result in results.items() if result.status}
    # The other lists are fragments, or need an answer about their commander first.
    assert all("too small" in text or "shuffled" in text for text in errors.values()), errors
    reports = [json.loads(each.stdout) for each in results.values() if not each.status]
    assert sum(bool(report["spells"] and report["colors"]) for report in reports) >= 20
    assert all(0 <= Fraction(spell["on_curve"]) <= 1 for report in reports for spell in report["spells"])


def test_plan_equals_the_report_of_the_sided_list_in_its_seat(drawodds, card_facts, write_deck):
    drawodds(f"deck save Blue --file {write_deck(TWO_COLORS)}")
    drawodds("deck plan Blue control --swap '-4 Plains, +2 Island, +2 Cancel' --going second")
    sided = drawodds.run_json("mana --deck Blue --plan control")
    path = write_deck(TWO_COLORS.replace("20 Plains\n5", "2 Cancel\n16 Plains\n7"))
    assert sided["spells"] == drawodds.run_json(f"mana --deck {path} --going second")["spells"]
    assert "Plan “control”" in drawodds("mana --deck Blue --plan control")


def test_a_spell_that_is_sided_out_has_no_figure(drawodds, card_facts, write_deck):
    drawodds(f"deck save Blue --file {write_deck(TWO_COLORS)}")
    drawodds("deck plan Blue lands --swap '-4 Absorb, +4 Island'")
    spells = drawodds.run_json("mana --deck Blue --plan lands")["spells"]
    assert {spell["name"] for spell in spells} == {"Counterspell", "Relentless Rats"}


def test_swap_equals_the_report_of_the_swapped_list(drawodds, card_facts, write_deck):
    swapped = drawodds.run_json(f"mana --deck {write_deck(TWO_COLORS)} --swap '-1 Plains, +1 Island'")
    path = write_deck(TWO_COLORS.replace("20 Plains\n5", "19 Plains\n6"))
    assert swapped["spells"] == drawodds.run_json(f"mana --deck {path}")["spells"]
    assert swapped["spells"] != swapped["before"]["spells"]


def test_inexact_figures_have_a_sign_and_a_margin(drawodds, card_facts, write_deck):
    path = write_deck("20 Plains\n4 Azorius Chancery\n4 Wrath of God\n32 Relentless Rats\n")
    spell = next(each for each in drawodds.run_json(f"mana --deck {path}")["spells"] if each["turn"] == 4)
    assert spell["margin"] > 0
    assert "≈" in next(line for line in drawodds(f"mana --deck {path}").splitlines() if "  Wrath" in line)


def test_without_card_facts_no_spell_has_a_figure(drawodds, write_deck):
    command = f"mana --deck {write_deck(TWO_COLORS)} --game magic"
    assert "No spell's cost is known" in drawodds(command)
    assert drawodds.run_json(command)["spells"] == []


def test_a_deck_of_another_game_is_an_error(drawodds, write_deck):
    path = write_deck("40 Raigeki\n")
    assert "mana is for Magic decks" in drawodds.run_failing(f"mana --deck {path} --game yugioh")
