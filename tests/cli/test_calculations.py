import io
import os
import subprocess
import sys
from fractions import Fraction
from math import comb
from pathlib import Path
from unittest.mock import Mock

import pytest

from bot import config
from bot.cli.entry import build_parser
from bot.cli.error_format import format_command_line, translate_commands
from bot.errors import Example
from bot.models.request import COMMANDS

BURN = "20 Mountain\n4 Lightning Bolt\n36 Shock\n"
THREE_COPIES_COMMAND = "odds --copies 3 --game yugioh"


def compute_hit_probability(copies, size, drawn):
    return str(1 - Fraction(comb(size - copies, drawn), comb(size, drawn)))


def test_odds_as_text_and_as_json(drawodds):
    assert drawodds(THREE_COPIES_COMMAND).startswith("33.76%")
    assert drawodds.run_json(THREE_COPIES_COMMAND)["probability"] == "667/1976"
    assert "658,008" in drawodds(f"{THREE_COPIES_COMMAND} --details")
    assert not Path("data").exists()


@pytest.mark.parametrize(
    ("line", "keys"),
    [
        ("table --rows 'copies 1-3' --game magic --target 30%", {"rows", "columns", "cells"}),
        ("opening --game pokemon --basics 9", {"figures"}),
        ("compare --game yugioh --cards '3 ash, 1 droll' --swap '-2 ash, +2 droll' --want ash", {"before"}),
        ("tune --game yugioh --cards '9 a, 6 b' --want 'a and b' --vary 'a 8-9, b 5-6'", {"best"}),
        ("draw --game yugioh --cards '9 a' --seed -1", set()),
    ],
)
def test_every_calculation_has_text_and_json(drawodds, line, keys):
    assert drawodds(line).strip()
    assert keys <= drawodds.run_json(line).keys()


@pytest.mark.parametrize("command", [*COMMANDS, "deck", "deck save", "deck tag", "db copy", "settings"])
def test_every_command_has_help(drawodds, command):
    assert drawodds(f"{command} --help").startswith(f"usage: drawodds {command}")


@pytest.mark.parametrize(
    "swap", ["--swap '-2 ash, +2 droll'", "--swap -ash,-ash,+droll,+droll", "'--swap=-2 ash, +2 droll'"]
)
def test_a_value_may_start_with_a_dash(drawodds, swap):
    data = drawodds.run_json(f"compare --game yugioh --cards '3 ash, 1 droll' {swap} --want ash")
    assert (data["before"], data["after"]) == ("667/1976", "1/8")


def test_effects_takes_an_optional_value(drawodds):
    line = "odds --game yugioh --cards '9 starter, 3 prosperity' {} --want starter"
    bare, true, false = (
        drawodds.run_json(line.format(f"--effects {value}"))["probability"] for value in ("", "True", "false")
    )
    assert bare == true != false == compute_hit_probability(9, 40, 5)


@pytest.mark.parametrize(
    ("line", "expected_text"),
    [
        ("odds --copies 3", "drawodds settings --game"),
        ("odds --copies 50 --game yugioh", "40"),
        ("odds --copies three", "“three” is not a whole number"),
        (f"odds --copies {'9' * 30}", "too large"),
        ("odds --copies 3 --copies 4", "--copies is given twice"),
        ("odds --copies --game yugioh", "--copies: expected one"),
        ("odds copies:3", "--copies 3"),
        ("odds --want 2 lands", "Put quotes"),
        ("odds --want ''", "empty"),
        ("odds --want '\udcff'", "UTF-8"),
        ("odds --want=--", "needs a value"),
        ("odds --copys 3", "did you mean --copies"),
        ("odds --rows 'turn 1-3'", "it is for table"),
        ("odds --game chess", "yugioh"),
        ("odds --private", "only in Discord"),
        ("table --target nan", "not a number"),
        ("odds --cards starter --game yugioh", "For example: --cards '12 starter, 3 ash #handtrap'"),
        ("odds --deck missing.ydk --want ash", "no decklist file missing.ydk"),
        ("odds --deck ./ --want ash", "no decklist file ./"),
        (f"odds --deck {'x' * 5000} --want ash", "no deck called"),
        ("odds --deck Burn --want ash", "drawodds deck save"),
        (f"{THREE_COPIES_COMMAND} --chart odds.jpg", ".png"),
        (f"{THREE_COPIES_COMMAND} --export odds.xlsx", ".csv or .pdf"),
        (f"{THREE_COPIES_COMMAND} --export nowhere/odds.csv", "Cannot write nowhere/odds.csv"),
        ("oddz", "invalid choice"),
        ("deck", "ACTION"),
    ],
    ids=lambda text: ascii(text[:40]),
)
def test_a_user_error_exits_2_with_one_short_message(drawodds, line, expected_text):
    message = drawodds.run_failing(line)
    assert expected_text in message
    assert len(message.splitlines()) <= 3


def test_files_are_written_atomically(drawodds):
    Path("odds.png").write_text("old")
    Path("directory.csv").mkdir()
    drawodds.run_failing(f"{THREE_COPIES_COMMAND} --chart odds.png --export directory.csv --force")
    drawodds.run_failing("odds --copies 99 --game yugioh --chart odds.png --force")
    assert Path("odds.png").read_text() == "old"
    drawodds(f"{THREE_COPIES_COMMAND} --chart odds.png --export odds.PDF --force")
    drawodds(f"{THREE_COPIES_COMMAND} --export odds.csv")
    assert Path("odds.png").read_bytes().startswith(b"\x89PNG")
    assert Path("odds.PDF").read_bytes().startswith(b"%PDF")
    assert b"667/1976" in Path("odds.csv").read_bytes()
    assert {file.name for file in Path().iterdir()} == {"odds.png", "odds.PDF", "odds.csv", "directory.csv"}


def test_no_output_overwrites_the_input(drawodds):
    Path("burn.csv").write_text(BURN)
    os.link("burn.csv", "hard_link.csv")
    for output in ("./burn.csv", "hard_link.csv"):
        assert "already uses" in drawodds.run_failing(f"odds --deck burn.csv --want bolt --export {output}")
    assert "already uses" in drawodds.run_failing("deck export burn.csv --file burn.csv")
    assert Path("burn.csv").read_text() == BURN


def test_a_deck_is_a_file_a_pipe_a_saved_name_or_the_last_one(drawodds, monkeypatch):
    Path("burn.txt").write_text(BURN)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(BURN.encode())))
    drawodds("deck save Burn --file burn.txt --game magic")
    drawodds("deck save Less --list '58 Mountain, 2 Lightning Bolt' --game magic")
    four_copies, two_copies = compute_hit_probability(4, 60, 7), compute_hit_probability(2, 60, 7)
    assert drawodds.run_json("odds --want bolt")["probability"] == two_copies
    for deck in ("--deck burn.txt", "--deck -", "--deck BURN", ""):
        assert drawodds.run_json(f"odds {deck} --want bolt --game magic")["probability"] == four_copies
    assert "last deck" in drawodds("odds --want bolt")
    for decks in ("--deck burn.txt --other less", "--deck burn --other less"):
        data = drawodds.run_json(f"compare {decks} --want bolt --game magic")
        assert (data["before"], data["after"]) == (four_copies, two_copies)
    assert (
        drawodds.run_json("compare --deck less --other burn.txt --want bolt --game magic")["after"]
        == four_copies
    )


def test_a_name_that_is_both_a_file_and_a_saved_deck_is_rejected(drawodds):
    Path("burn").write_text(BURN)
    drawodds("deck save burn --list '58 Mountain, 2 Lightning Bolt' --game magic")
    message = drawodds.run_failing("odds --deck burn --want bolt")
    saved = message.split("'")[1]
    assert drawodds.run_json(f"odds --deck '{saved}' --want bolt")["probability"] == compute_hit_probability(
        2, 60, 7
    )
    assert drawodds.run_json("deck show ./burn")["main"]["Lightning Bolt"] == 4


def test_the_default_game_is_stored(drawodds):
    drawodds("settings --game yugioh")
    assert drawodds.run_json("settings") == {"game": "yugioh", "ban_list": "tcg"}
    assert drawodds.run_json("odds --copies 3")["probability"] == "667/1976"
    drawodds("settings --game none")
    drawodds.run_failing("odds --copies 3")


def test_types_are_unknown_if_only_the_default_game_identifies_the_game(drawodds):
    Path("mystery.txt").write_text("4 Aaa\n9 Bbb\n")
    drawodds("settings --game magic")
    drawodds("deck save Mystery --file mystery.txt")
    for deck in ("mystery.txt", "Mystery"):
        assert "drawodds deck answer" in drawodds.run_failing(f"odds --deck {deck} --want land")


@pytest.mark.parametrize(
    ("options", "has_database"),
    [
        ("--copies 3 --game magic", True),
        ("--deck ./burn.txt --want bolt --game magic", True),
        ("--deck ./burn.txt --want bolt", True),
        ("--copies 3 --size 40 --drawn 5", False),
        ("--deck burn.txt --want bolt", False),
    ],
)
def test_odds_without_stored_data_loads_no_heavy_library(drawodds, options, has_database):
    Path("burn.txt").write_text(f"// Game: magic\n{BURN}")
    if has_database:
        drawodds("deck save Burn --file burn.txt")
    script = "import sys; from bot.cli import main; assert main() == 0; print(*sys.modules)"
    process = subprocess.run(
        [sys.executable, "-c", script, "odds", *options.split()], capture_output=True, check=True
    )
    assert not {b"sqlalchemy", b"alembic", b"matplotlib", b"numpy", b"discord"} & set(process.stdout.split())


def test_settings_are_loaded_once(drawodds, monkeypatch):
    Path("burn.txt").write_text(BURN)
    drawodds("deck save Burn --file burn.txt --game magic")
    load_settings = Mock(wraps=config.load_settings)
    monkeypatch.setattr(config, "load_settings", load_settings)
    drawodds("compare --deck burn.txt --other Burn --want bolt")
    load_settings.assert_called_once()


@pytest.mark.parametrize("url", ["", "sqlite:///custom.db"])
def test_a_calculation_on_a_file_creates_no_database(drawodds, monkeypatch, url):
    monkeypatch.setenv("DRAWODDS_DATABASE_URL", url)
    Path("burn.txt").write_text(BURN)
    drawodds("odds --deck burn.txt --want bolt")
    assert list(Path().iterdir()) == [Path("burn.txt")]


@pytest.mark.parametrize(
    ("command", "names"),
    [
        ("odds", "json details force effects"),
        ("deck tag Burn", "remove only"),
        ("deck question Burn good", "remove"),
        ("deck undo", "list"),
        ("privacy", "yes"),
        ("db backup", "force"),
    ],
)
def test_every_boolean_option_has_a_negative_form(command, names):
    parser = build_parser()
    for name in names.split():
        assert getattr(parser.parse_args([*command.split(), f"--{name}"]), name) is True
        assert getattr(parser.parse_args([*command.split(), f"--{name}", f"--no-{name}"]), name) is False


def test_libraries_write_nothing_to_stderr():
    Path("noise.txt").write_bytes(bytes(range(1, 256)) * 9)
    script = "import sys; from bot.cli import main; sys.exit(main())"
    process = subprocess.run([sys.executable, "-c", script, "deck", "show", "noise.txt"], capture_output=True)
    assert (process.returncode, len(process.stderr.splitlines())) == (2, 1)


def test_examples_are_formatted_as_command_lines():
    assert format_command_line(Example("odds", want='Maxx "C" and Number 39: Utopia', game="yugioh")) == (
        """drawodds odds --want 'Maxx "C" and Number 39: Utopia' --game yugioh"""
    )
    assert (
        translate_commands("Use /deck tag, not /deck/a or b/odds.")
        == "Use drawodds deck tag, not /deck/a or b/odds."
    )


def test_the_examples_in_help_run(drawodds):
    examples = drawodds.run_json("help yugioh")["examples"].values()
    assert len(examples) > 2
    for line in examples:
        assert drawodds(line.removeprefix("drawodds "))
    assert "Scryfall" in drawodds("help")
    assert "--copies" in drawodds("help odds")
    assert drawodds("--version").startswith("drawodds 0.")
