from pathlib import Path

import pytest

from bot.cli.demo_server import read_sample


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("odds --deck Elves --want '3 lnads by trun 3'", "odds --deck Elves --want '3 lands by turn 3'"),
        ("odds --deck Elves --want=drok --turn 2", "odds --deck Elves --want=dork --turn 2"),
        ("opening --deck Elevs", "opening --deck Elves"),
        ("deck show Elvs", "deck show Elves"),
        ("deck undo Elvs", "deck undo Elves"),
    ],
)
def test_the_corrected_command_is_printed_and_runs(drawodds, typed, expected):
    Path("list.txt").write_text(read_sample("Elves"))
    drawodds("deck save Elves --file list.txt")
    assert f"Did you mean:\n  drawodds {expected}\n" in drawodds.run_failing(typed)
    drawodds(expected)


@pytest.mark.parametrize(
    ("usual_game", "command", "expected_game"),
    [
        (None, "opening --basics 9", "pokemon"),
        (None, "opening --lands 24", "magic"),
        (None, "table --rows 'basics 6-9' --want '2 basics'", "pokemon"),
        ("yugioh", "odds --copies 2 --basics 9", "pokemon"),
        ("yugioh", "opening --lands 24", "magic"),
        ("commander", "opening --lands 37", "commander"),
        ("pocket", "opening --basics 5", "pocket"),
    ],
)
def test_an_option_implies_its_game(drawodds, usual_game, command, expected_game):
    if usual_game:
        drawodds(f"settings --game {usual_game}")
    assert drawodds(command) == drawodds(f"{command} --game {expected_game}")
