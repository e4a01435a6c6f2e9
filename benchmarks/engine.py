"""From text to fraction, uncached, beside the peers, in CPU time. Their answers must equal ours.

"icepool" is the quickest evaluator that we could write; "plain icepool" is the obvious one.
The target for fresh questions applies where icepool takes over a second.
"""

import signal
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import isclose
from random import Random
from statistics import median
from time import process_time
from typing import TypeVar

from benchmarks import icepool_peer, peers
from benchmarks.combos import WORKLOADS, ComboQuestion, generate_fresh_question
from benchmarks.figures import (
    Figure,
    IncorrectResultError,
    Timed,
    compare_with_peer,
    format_duration,
    report_duration,
    time_function,
)
from benchmarks.inputs import BenchmarkInputs
from bot.calculations.dispatch import build_report
from bot.calculations.scenario.model import compute_headline_probability
from bot.models.request import Context, Request

T = TypeVar("T")
Peer = Callable[[ComboQuestion], Fraction | float]

_TIMES_ICEPOOL = 2
_FRESH_TIMES_ICEPOOL = 100
_FRESH_QUESTIONS = 120
_FRESH_COMBOS = (25, 100)
_FRESH_LENGTHS = ((2, 3), (2, 3, 3, 4))
_PEER_SECONDS, _FRESH_PEER_SECONDS = 2, 8
_OTHER_PEERS: dict[str, Peer] = {
    "plain icepool": icepool_peer.compute_naive,
    "SciPy": peers.compute_with_scipy,
    "urn-calculator": peers.compute_with_urn,
}
_TABLE_PEERS: dict[str, Callable[[], Sequence[Fraction | float]]] = {
    "icepool": peers.compute_icepool_table,
    "SciPy": peers.compute_scipy_table,
}


def run_section(inputs: BenchmarkInputs) -> Iterator[Figure]:
    for name, (question, exact) in WORKLOADS.items():
        yield from _measure_workload(name, question, exact)
        if name == "W1":
            yield from _measure_table()
    yield from _measure_fresh_questions(Random(inputs.seed), _FRESH_QUESTIONS // (10 if inputs.quick else 1))


def _time_own_engine(question: ComboQuestion) -> Timed[Fraction]:
    return time_function(partial(compute_headline_probability, question.build_request(), Context()))


def _measure_workload(name: str, question: ComboQuestion, exact: Fraction) -> Iterator[Figure]:
    own_timing, description = _time_own_engine(question), f"{name}: {_describe_question(question)}"
    _check_result("Draw Odds", own_timing.result, exact)
    peer_timing = time_function(partial(icepool_peer.compute_optimized, question))
    _check_result("icepool", peer_timing.result, exact)
    yield compare_with_peer(description, own_timing.seconds, "icepool", peer_timing.seconds, _TIMES_ICEPOOL)
    if question.prosperity:
        yield report_duration(name, own_timing.seconds, max_seconds=0.05)
        return
    for peer, compute in _OTHER_PEERS.items():
        yield _measure_other_peer(name, question, own_timing, peer, compute)


def _measure_other_peer(
    description: str, question: ComboQuestion, own_timing: Timed[Fraction], peer: str, compute: Peer
) -> Figure:
    if peer_timing := _time_with_limit(_PEER_SECONDS, partial(compute, question)):
        _check_result(peer, peer_timing.result, own_timing.result)
        return compare_with_peer(description, own_timing.seconds, peer, peer_timing.seconds)
    return Figure(
        description, f"{format_duration(own_timing.seconds)}; {peer} stopped after {_PEER_SECONDS} s"
    )


def _measure_table() -> Iterator[Figure]:
    request = Request("table", game="pokemon", want="2 basic", rows="basics 1-30")
    own_timing = time_function(partial(build_report, request, Context()))
    for peer, table in _TABLE_PEERS.items():
        peer_timing = time_function(table)
        for (exact,), cell in zip(own_timing.result.data["cells"], peer_timing.result, strict=True):
            _check_result(peer, cell, exact)
        yield compare_with_peer(
            "W2: a table of 1 to 30 Basics", own_timing.seconds, peer, peer_timing.seconds
        )


def _measure_fresh_questions(rng: Random, count: int) -> Iterator[Figure]:
    """Yield each question that takes icepool over a second, then a summary of the speed ratios."""
    slow: list[float] = []
    quick: list[float] = []
    for number in range(1, count + 1):
        question = generate_fresh_question(rng, rng.randint(*_FRESH_COMBOS), rng.choice(_FRESH_LENGTHS))
        own_timing, description = (
            _time_own_engine(question),
            f"Fresh {number}: {_describe_question(question)}",
        )
        peer_timing = _time_with_limit(_FRESH_PEER_SECONDS, partial(icepool_peer.compute_optimized, question))
        if peer_timing:
            _check_result("icepool", peer_timing.result, own_timing.result)
        # A peer that was stopped counts as having just finished, which can only understate the ratio.
        seconds = peer_timing.seconds if peer_timing else _FRESH_PEER_SECONDS
        (slow if seconds > 1 else quick).append(seconds / own_timing.seconds)
        if seconds > 1:
            peer = "icepool" if peer_timing else "icepool stopped after"
            figure = compare_with_peer(description, own_timing.seconds, peer, seconds, _FRESH_TIMES_ICEPOOL)
            yield replace(figure, target=f"{_FRESH_TIMES_ICEPOOL}× icepool")
    for ratios, time, target in ((slow, "over", _FRESH_TIMES_ICEPOOL), (quick, "under", 2)):
        if ratios:
            description = f"The {len(ratios)} fresh questions that take icepool {time} a second"
            figure = f"median {median(ratios):.0f}×, from {min(ratios):.1f}× to {max(ratios):.0f}×"
            yield Figure(description, figure, f"median {target}× icepool", median(ratios) >= target)


def _describe_question(question: ComboQuestion) -> str:
    combos = question.parse_combos()
    summary = f"{len(combos)} combos of up to {max(map(len, combos))} over {len(question.copies)} cards"
    summary = summary if len(combos) > 1 else "one card"
    return f"{summary}, {question.drawn} of {question.size}" + ", with Prosperity" * question.prosperity


def _check_result(source: str, result: Fraction | float, exact: Fraction) -> None:
    if not (result == exact if isinstance(result, Fraction) else isclose(result, exact, abs_tol=1e-9)):
        raise IncorrectResultError(f"{source} gives {result}, not {exact}.")


def _time_with_limit(seconds: float, function: Callable[[], T]) -> Timed[T] | None:
    """Time `function`, or give None once it has used `seconds` of CPU time."""
    deadline = process_time() + seconds

    def raise_after_deadline(*_: object) -> None:
        if process_time() > deadline:
            raise _PeerTimeout

    # A timer of CPU time would make the clock that `time_function` reads coarse.
    signal.signal(signal.SIGALRM, raise_after_deadline)
    signal.setitimer(signal.ITIMER_REAL, seconds, 0.1)
    try:
        return time_function(function)
    except _PeerTimeout:
        return None
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


class _PeerTimeout(BaseException):
    """Not an Exception, so that no peer catches it."""
