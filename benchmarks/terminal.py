"""Each command as a whole process, in wall-clock time: medians."""

import compileall
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from time import perf_counter

from benchmarks.commands import ODDS, Step, build_single_group_step, format_step_label, iter_session_steps
from benchmarks.figures import Figure, IncorrectResultError, report_duration
from benchmarks.inputs import BenchmarkInputs
from tests.bot_process import get_executable

# With a directory part, the name is not looked up among the saved decks.
_DECK_PATH = f".{os.sep}deck.txt"


def run_section(inputs: BenchmarkInputs) -> Iterator[Figure]:
    # An install does this. A checkout under PYTHONDONTWRITEBYTECODE would compile itself at every start.
    compileall.compile_dir(Path(__file__).parents[1] / "bot", quiet=1)
    yield report_duration(
        "Python doing nothing", median(_time_process(inputs, [sys.executable, "-c", ""]) for _ in range(5))
    )
    times: dict[tuple[str, float | None], list[float]] = defaultdict(list)
    for number in range(1 if inputs.quick else 3):
        for step in (*iter_session_steps(inputs, number), *_iter_extra_steps(inputs, number)):
            options = (f"--{name}={value}" for name, value in step.options.items())
            seconds = _time_process(inputs, [get_executable(), *step.command.split(), *options])
            without_chart = step.command == "odds" and step.options.keys().isdisjoint(("chart", "export"))
            # Reading a saved deck imports SQLAlchemy.
            target_seconds = 0.3 if "deck" not in step.options or step.options["deck"] == _DECK_PATH else 0.45
            times[format_step_label(step, "drawodds "), target_seconds if without_chart else None].append(
                seconds
            )
    for (description, max_seconds), seconds_each in times.items():
        yield report_duration(description, median(seconds_each), max_seconds)


def _iter_extra_steps(inputs: BenchmarkInputs, number: int) -> Iterator[Step]:
    odds = build_single_group_step(number).options
    for option, file in (("export", "odds.csv"), ("chart", "odds.png"), ("export", "odds.pdf")):
        yield Step("odds", odds | {option: file}, f"{ODDS}, `--{option} {file}`")
    (inputs.directory / "deck.txt").write_text(inputs.read_list("commander"), "utf-8")
    yield Step("odds", {"deck": _DECK_PATH, "want": f"{2 + number} lands"}, "a 100-card file")
    yield Step("db backup", {})


def _time_process(inputs: BenchmarkInputs, arguments: list[str]) -> float:
    # The developer's settings are removed, so that the process cannot write to a real database.
    settings = {name: value for name, value in os.environ.items() if not name.startswith("DRAWODDS_")}
    settings["DRAWODDS_DATA_DIR"] = str(inputs.data_dir)
    start = perf_counter()
    process = subprocess.run(arguments, env=settings, cwd=inputs.directory, capture_output=True, text=True)
    if process.returncode:
        raise IncorrectResultError(f"{' '.join(arguments[1:3])} failed: {process.stderr}")
    return perf_counter() - start
