import json

import pytest

from bot.config import load_settings
from tests.siding import DECKLIST, build_limited_catalog


@pytest.fixture(params=["saved", "file"])
def tune_command(request, drawodds, tmp_path):
    build_limited_catalog(load_settings().cards_dir)
    path = tmp_path / "list.txt"
    path.write_text(DECKLIST)
    drawodds(f"deck save Branded --file {path}")
    return f"tune --deck {path if request.param == 'file' else 'Branded'}"


@pytest.mark.parametrize(
    ("ban_list", "card", "maximum"),
    [(None, "key", 1), ("ocg", "key", 2), ("none", "key", 3), ("tcg", "bell", 1), ("ocg", "bell", 3)],
)
def test_tune_stays_within_the_list_and_names_it(drawodds, tune_command, ban_list, card, maximum):
    if ban_list:
        assert drawodds.run_json(f"settings --ban-list {ban_list}")["ban_list"] == ban_list
    swaps, ratios = f"{tune_command} --want {card}", f"{tune_command} --want {card} --vary '{card} 0-3'"
    assert (drawodds.run_json(swaps)["cards"][0]["more"] is None) == (maximum == 1)
    assert list(drawodds.run_json(ratios)["best"].values()) == [maximum]
    label = f"The {(ban_list or 'tcg').upper()} ban list"
    assert (label in drawodds(swaps)) == (maximum == 1)
    assert (label in drawodds(ratios)) == (maximum < 3)


def test_a_range_above_the_limit_names_the_list(drawodds, tune_command):
    assert "TCG ban list allows 1" in drawodds.run_failing(f"{tune_command} --want key --vary 'key 2-3'")


def test_the_setting_is_exported_and_erased(drawodds):
    drawodds("settings --game magic")
    assert drawodds.run_json("settings --ban-list ocg") == {"game": "magic", "ban_list": "ocg"}
    assert json.loads(drawodds("privacy export"))["settings"][0]["ban_list"] == "ocg"
    drawodds("privacy erase --yes")
    assert drawodds.run_json("settings")["ban_list"] == "tcg"
