"""The real bot under load, with default settings. The load is made on the same machine."""

from collections.abc import Iterator
from typing import Any

from benchmarks.figures import Figure, report_duration
from benchmarks.inputs import BenchmarkInputs
from benchmarks.load import PER_SECOND, USERS, measure_load

_MAX_MB = 400
_MAX_GROWTH = 0.02


def run_section(inputs: BenchmarkInputs) -> Iterator[Figure]:
    load = measure_load(inputs.card_tables, quick=inputs.quick)
    burst, steady, others, memory = (
        load[key] for key in ("at_once", "steady", "beside_heavy_users", "memory")
    )

    description = f"{USERS} commands at once"
    yield report_duration(
        f"{description}: slowest acknowledgement", burst["slowest_acknowledgement_ms"] / 1000, max_seconds=3
    )
    yield report_duration(f"{description}: last answer", burst["slowest_ms"] / 1000)
    yield _report_errors(description, burst)
    for description, scenario in (
        (f"{PER_SECOND} mixed commands a second for {steady['commands'] // PER_SECOND} s", steady),
        ("Other users, while two ask past the work limit", others),
        ("Other users, just after many ask past the work limit", load["behind_heavy_burst"]),
    ):
        yield report_duration(f"{description}: median", scenario["median_ms"] / 1000)
        yield report_duration(f"{description}: p99", scenario["p99_ms"] / 1000, max_seconds=1)
        yield _report_errors(description, scenario)

    description, megabytes = f"{memory['commands']:,} varied commands", memory["total_mb"]
    figure = f"{megabytes[-1]} MB ({' + '.join(map(str, memory['last_mb_by_process']))})"
    yield Figure(
        f"{description}: the bot and its workers", figure, f"under {_MAX_MB} MB", megabytes[-1] < _MAX_MB
    )
    level = megabytes[-1] <= megabytes[-3] * (1 + _MAX_GROWTH)
    figure, target = f"{', '.join(map(str, megabytes))} MB", f"the last two add at most {_MAX_GROWTH:.0%}"
    yield Figure(f"{description}: memory after each fifth", figure, target, level)
    yield _report_errors(description, memory)
    yield Figure("Workers replaced", str(load["workers_replaced"]))


def _report_errors(description: str, scenario: dict[str, Any]) -> Figure:
    errors = scenario["errors"]
    summary = "; ".join(f"{count} × {' '.join(message.split())}" for message, count in errors.items())
    return Figure(f"{description}: error replies", summary or "none", "none", not errors)
