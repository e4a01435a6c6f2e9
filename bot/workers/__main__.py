"""A worker's main loop: warm up, then run jobs from standard input until it closes."""

import gc
import mmap
import os
import pickle
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from queue import SimpleQueue
from threading import Thread

from bot import limits
from bot.engine.cpu_limit import check_cpu_limit, expire_cpu_limit, limit_cpu_time
from bot.errors import UserError, WorkLimitError
from bot.models.request import Context, Request
from bot.tracebacks import WorkerError, format_traceback
from bot.workers.protocol import LENGTH, Job, Outcome, encode_message

# The CPU limit plus time to render the result.
_KILL_TIMEOUT_SECONDS = limits.WORK_SECONDS + 2
# The maximum resident memory between jobs.
_MAX_RESIDENT_BYTES = 145_000_000
_MEMORY_CHECK_SECONDS = 0.02


def main() -> None:
    # A service manager signals all processes at once, but the bot needs its workers to finish pending
    # replies.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A print must not corrupt the reply stream.
    jobs: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_receive_jobs, args=(jobs,), daemon=True).start()
    _warm_up()
    reply = encode_message(Outcome())
    while True:
        replies.write(reply)
        replies.flush()
        reply = _handle_message(jobs.get())


def _receive_jobs(jobs: SimpleQueue[bytes]) -> None:
    """Read messages from standard input into `jobs`. Exit on EOF, even mid-job: the bot has terminated."""
    with os.fdopen(os.dup(sys.stdin.fileno()), "rb") as pipe:
        while length := pipe.read(LENGTH.size):
            jobs.put(pipe.read(*LENGTH.unpack(length)))
    os._exit(0)


def _warm_up() -> None:
    # These slow imports run after `_receive_jobs` has started, so that EOF is detected meanwhile.
    from bot.calculations.dispatch import BUILDER_LOADERS, build_report
    from bot.render.chart import warm_up

    for load_builder in BUILDER_LOADERS.values():
        load_builder()
    build_report(Request("odds", cards="3 warm, 3 up", want="warm + up", game="yugioh"), Context())
    warm_up()
    gc.collect()
    gc.freeze()  # Exclude the loaded modules from later collections.


def _handle_message(data: bytes) -> bytes:
    _set_kill_timer(_KILL_TIMEOUT_SECONDS)
    try:
        return encode_message(
            _run_job(pickle.loads(data))._replace(
                exceeds_memory_limit=_measure_resident_bytes() > _MAX_RESIDENT_BYTES
            )
        )
    except Exception as error:
        return encode_message(Outcome(error=WorkerError(repr(error), format_traceback(error))))
    finally:
        _set_kill_timer(0)


def _run_job(job: Job) -> Outcome:
    with limit_cpu_time(job.seconds), _limit_memory():
        try:
            outcome = Outcome(job.function(*job.arguments))
        except UserError as error:
            # Its traceback would keep all the job's working memory alive.
            outcome = Outcome(error=error.with_traceback(None))
        try:
            check_cpu_limit()
        except WorkLimitError:
            return outcome._replace(timed_out=True)
    return outcome


@contextmanager
def _limit_memory() -> Iterator[None]:
    """Expire the CPU limit if resident memory grows by more than `limits.WORK_BYTES` in the context."""
    if sys.platform != "linux":
        yield
        return
    max_bytes = _measure_resident_bytes() + limits.WORK_BYTES
    signal.signal(
        signal.SIGVTALRM, lambda *_: expire_cpu_limit() if _measure_resident_bytes() > max_bytes else None
    )
    signal.setitimer(signal.ITIMER_VIRTUAL, _MEMORY_CHECK_SECONDS, _MEMORY_CHECK_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, signal.SIG_IGN)


def _set_kill_timer(cpu_seconds: float) -> None:
    """Set a timer that kills this process after `cpu_seconds`, even in an unchecked loop. 0 cancels it."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)


def _measure_resident_bytes() -> int:
    if sys.platform != "linux":
        return 0
    return int(Path("/proc/self/statm").read_bytes().split()[1]) * mmap.PAGESIZE


if __name__ == "__main__":
    main()
