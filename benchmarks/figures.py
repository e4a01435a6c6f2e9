"""Timing, and figures as rows of a Markdown table."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from statistics import median
from time import process_time
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

_SAMPLE_SECONDS, _MAX_RUNS = 0.25, 201
_SLOW_SECONDS = 0.75


class IncorrectResultError(Exception):
    """The timed function returned a wrong result, so its timing is invalid."""


@dataclass(frozen=True)
class Figure:
    description: str
    figure: str
    target: str = ""
    met: bool | None = None

    def format_row(self) -> str:
        verdict = {True: "met", False: "**missed**", None: ""}[self.met]
        return f"| {self.description} | {self.figure} | {self.target} | {verdict} |"


HEADING = "| What | Figure | Target | Result |\n|---|---|---|---|"


class Timed(NamedTuple, Generic[T]):
    seconds: float
    result: T


def time_function(function: Callable[[], T]) -> Timed[T]:
    """Return the median CPU time of `function` over a quarter of a second, leaving out the first run.

    A function slower than _SLOW_SECONDS runs once.
    """
    durations: list[float] = []
    while (
        sum(durations[1:]) < _SAMPLE_SECONDS
        and sum(durations) < _SLOW_SECONDS
        and len(durations) <= _MAX_RUNS
    ):
        start = process_time()
        result = function()
        durations.append(process_time() - start)
    return Timed(median(durations[1:] or durations), result)


def format_duration(seconds: float) -> str:
    if seconds >= 0.9995:
        return f"{seconds:.3g} s"
    return f"{seconds * 1000:.3g} ms"


def report_duration(description: str, seconds: float, max_seconds: float | None = None) -> Figure:
    if max_seconds is None:
        return Figure(description, format_duration(seconds))
    return Figure(
        description, format_duration(seconds), f"under {format_duration(max_seconds)}", seconds < max_seconds
    )


def report_slowest(description: str, durations: Iterable[float], max_seconds: float) -> Figure:
    ordered = sorted(durations)
    figure = f"median {format_duration(median(ordered))}, slowest {format_duration(ordered[-1])}"
    return Figure(description, figure, f"under {format_duration(max_seconds)}", ordered[-1] < max_seconds)


def compare_with_peer(
    description: str, own_seconds: float, peer: str, peer_seconds: float, min_ratio: float | None = None
) -> Figure:
    """Compare two durations. `min_ratio` is the target speed-up over `peer`, if any."""
    ratio = peer_seconds / own_seconds
    speed_up = f"{ratio:,.{1 if ratio >= 1 else 2}f}×"
    figure = f"{format_duration(own_seconds)}; {peer} {format_duration(peer_seconds)} ({speed_up})"
    if min_ratio is None:
        return Figure(description, figure)
    return Figure(description, figure, f"{min_ratio}× {peer}", ratio >= min_ratio)
