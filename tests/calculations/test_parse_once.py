"""Each command parses `want` once, and evaluates variants of one Scenario."""

import ast
from dataclasses import FrozenInstanceError
from pathlib import Path

import pytest

from bot import calculations
from bot.calculations.dispatch import BUILDER_LOADERS, build_report
from bot.calculations.scenario.model import build_scenario
from bot.errors import UserError
from bot.models.request import COMMANDS, OPTIONS, Context, Request
from bot.query import parser
from tests.calculations.helpers import get_probability, run_command
from tests.calculations.tuning import DUEL, ELVES, RALTS

MAGIC = {"game": "magic", "cards": "24 land, 4 bolt", "want": "2 land and bolt"}


@pytest.fixture
def parsed_texts(monkeypatch):
    """The text of each parse by any caller, in order."""
    texts, scanner_class = [], parser.Scanner

    def create_scanner(text, *arguments, **keywords):
        texts.append(str(text))
        return scanner_class(text, *arguments, **keywords)

    monkeypatch.setattr(parser, "Scanner", create_scanner)
    return texts


@pytest.mark.parametrize(
    ("command", "deck", "options"),
    [
        ("odds", None, MAGIC),
        ("odds", None, {"game": "pokemon", "copies": 2, "basics": 9, "want": "exactly 1"}),
        ("odds", DUEL, {"want": "starter and handtrap", "going": "second"}),
        ("table", None, MAGIC),
        ("table", DUEL, {"want": "2 handtrap"}),
        ("table", None, MAGIC | {"rows": "mulligans 0-1", "columns": "extra 0-1"}),
        ("opening", None, MAGIC),
        ("opening", None, MAGIC | {"hand": "1 land, 6 other"}),
        ("opening", DUEL, {"want": "2 starter"}),
        ("opening", RALTS, {"want": "rare candy"}),
        ("compare", None, MAGIC | {"swap": "-1 land, +1 bolt"}),
        ("compare", DUEL, {"want": "2 handtrap", "swap": "-1 raigeki, +1 droll"}),
        ("tune", None, MAGIC),
        ("tune", None, MAGIC | {"vary": "land 22-24"}),
        ("draw", ELVES, {"want": "2 land and elf", "mulligans": 1, "seed": 1}),
    ],
)
def test_want_is_parsed_once(parsed_texts, command, deck, options):
    run_command(command, deck, **options)
    assert parsed_texts.count(options["want"]) == 1


def test_two_decks_parse_want_once_each(parsed_texts):
    run_command("compare", DUEL, DUEL, want="2 starter")
    assert parsed_texts.count("2 starter") == 2


@pytest.mark.parametrize("command", ["opening", "draw"])
def test_saved_questions_are_parsed_once(parsed_texts, command):
    run_command(command, DUEL)
    assert sorted(parsed_texts) == sorted(DUEL.questions.values())


def test_variant_equals_the_scenario_of_the_changed_request():
    scenario = build_scenario(Request("odds", **MAGIC), Context())
    variant = scenario.with_moment(turn=2, going="second").with_mulligans(1)
    expected = get_probability(**MAGIC, turn=2, going="second", mulligans=1)
    assert variant.compute_probability(variant.get_query()) == expected
    assert scenario.compute_probability(scenario.get_query()) == get_probability(**MAGIC)
    with pytest.raises(FrozenInstanceError):
        scenario.mulligans = 1


def test_only_the_scenario_imports_the_solvers():
    root = Path(calculations.__file__).parent
    importers = {
        path.relative_to(root).as_posix()
        for path in root.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom)
        and {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
        & {"bot.games.solver", "bot.games.mulligan.advice"}
    }
    assert importers == {"scenario/model.py", "scenario/draws_alone.py"}


def test_every_command_has_a_builder():
    assert BUILDER_LOADERS.keys() == COMMANDS.keys()


@pytest.mark.parametrize("name", [name for name, option in OPTIONS.items() if option.bounds])
def test_declared_bounds_are_enforced(name):
    option = OPTIONS[name]
    option.check_bounds(name, option.example)
    for value in (option.bounds[0] - 1, option.bounds[1] + 1):
        for command in option.commands:
            options = {"game": "pokemon", name: value} | ({"swap": "+1 a"} if command == "compare" else {})
            with pytest.raises(UserError, match=f"^{name} ") as raised:
                build_report(Request(command, **options), Context())
            assert raised.value.example.options == {name: option.example}
