"""Playing search, draw and mana cards: the engine alone, in CPU time, on the reference questions."""

import json
import subprocess
import sys
from collections.abc import Iterator
from fractions import Fraction
from importlib import import_module
from pathlib import Path
from time import process_time

from benchmarks.figures import (
    Figure,
    IncorrectResultError,
    Timed,
    compare_with_peer,
    format_duration,
    report_duration,
)
from benchmarks.inputs import BenchmarkInputs
from benchmarks.wide import FIVE_SPELL_OPTIONS
from bot.calculations.dispatch import build_report
from bot.games.play.probability import DEFAULT_BUDGET, compute_play_probability
from bot.games.play.question import Method, PlayQuestion, PlayResult
from bot.models.request import Context, Request
from tests.games.play.reference import load_effect_case, load_floor_case

_ESTIMATE_SECONDS, _EXACT_SECONDS = 1.5, 1
_PLAIN_GAME_RATES = {"pokemon": 15_000, "commander": 1_800}
"""The most games a second of a plain Python simulator that is written for one list."""
_GAME_RATE_FACTOR = 2
_BASELINE_COMMIT, _BASELINE_FACTOR = "499a0db", 4
_BASELINE_SCRIPT = """
import json, sys, time, numpy
from bot.answers.answer import answer
from bot.answers.request import Context, Request
start = time.process_time()
report = answer(Request("odds", **json.loads(sys.argv[1])), Context(brief=True))
print(time.process_time() - start, report.headline)
"""


def run_section(inputs: BenchmarkInputs) -> Iterator[Figure]:
    import_module("numpy")  # A worker loads it before its first question.
    yield _compare_with_baseline(inputs.directory / "baseline")
    if inputs.shared is None:
        return
    for index in range(_count_cases(inputs.shared / "reference" / "effects.json")):
        case, question = load_effect_case(inputs.shared, inputs.catalog, index)
        seconds, result = _time_question(question)
        if abs(100 * result.probability - case["percent"]) > 0.3 + 100 * result.margin:
            raise IncorrectResultError(f"{case['title']}: {float(result.probability)}")
        yield Figure(
            f"Reference case: {case['title']}",
            f"{result.method} in {format_duration(seconds)}",
            f"exact under {format_duration(_EXACT_SECONDS)}",
            result.method is Method.EXACT and seconds < _EXACT_SECONDS,
        )
    for index in range(_count_cases(inputs.shared / "reference" / "floors.json")):
        case, question = load_floor_case(inputs.shared, inputs.catalog, index)
        description = f"{Path(case['file']).stem}, `{case['want']}`, going {case.get('going', 'first')}"
        seconds, result = _time_question(question)
        if result.margin > DEFAULT_BUDGET.margin:
            raise IncorrectResultError(f"{description}: margin={result.margin}")
        yield report_duration(f"{description}: to ±1 point", seconds, _ESTIMATE_SECONDS)
        if result.method is Method.ESTIMATE:
            yield _report_game_rate(description, question.deal.game.key, seconds, result)


def _count_cases(path: Path) -> int:
    return len(json.loads(path.read_text("utf-8")))


def _time_question(question: PlayQuestion) -> Timed[PlayResult]:
    start = process_time()
    result = compute_play_probability(question)
    return Timed(process_time() - start, result)


def _report_game_rate(description: str, game_key: str, seconds: float, result: PlayResult) -> Figure:
    """Report the games played a second, and the independent games that would give the same margin."""
    probability = float(result.probability)
    independent_count = 1.96**2 * probability * (1 - probability) / result.margin**2
    rate, target = result.game_count / seconds, _GAME_RATE_FACTOR * _PLAIN_GAME_RATES[game_key]
    return Figure(
        f"{description}: games a second",
        f"{rate:,.0f}, as precise as {independent_count / seconds:,.0f} independent games",
        f"{target:,}",
        rate >= target,
    )


def _compare_with_baseline(directory: Path) -> Figure:
    """Time the five draw spells here and in _BASELINE_COMMIT, which is extracted into `directory`."""
    description = "Ten combos, all five draw spells"
    start = process_time()
    report = build_report(Request("odds", **FIVE_SPELL_OPTIONS), Context(brief=True))
    seconds = process_time() - start
    command = ["git", "archive", _BASELINE_COMMIT, "bot"]
    archive = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, check=False)
    if archive.returncode:
        return report_duration(f"{description} (no commit {_BASELINE_COMMIT} to compare with)", seconds)
    directory.mkdir()
    subprocess.run(["tar", "x"], cwd=directory, input=archive.stdout, check=True)
    command = [sys.executable, "-c", _BASELINE_SCRIPT, json.dumps(FIVE_SPELL_OPTIONS)]
    baseline_seconds, probability = subprocess.check_output(command, cwd=directory, text=True).split()
    if Fraction(probability) != report.headline:
        raise IncorrectResultError(f"{report.headline} differs from {probability} of {_BASELINE_COMMIT}")
    return compare_with_peer(
        description, seconds, _BASELINE_COMMIT, float(baseline_seconds), _BASELINE_FACTOR
    )
