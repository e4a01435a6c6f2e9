"""Functions for the tests to run in worker processes, which must be able to import them."""

import os
import signal
import time

from bot.engine.cpu_limit import check_cpu_limit
from bot.errors import Example, UserError, WorkLimitError

_retained_buffers = []


def raise_user_error():
    raise UserError("No such card.", Example(want="ash"))


def raise_key_error(text):
    raise KeyError(text)


def print_and_return():
    print("noise", flush=True)
    return "answer"


def count_until(gate):
    """Poll the CPU limit until the file `gate` exists. Each call creates a `started-*` file beside it."""
    gate.with_name(f"started-{os.getpid()}-{time.monotonic_ns()}").touch()
    while not gate.exists():
        check_cpu_limit()
    return "counted"


def compute_with_fallback(seconds):
    """Use `seconds` of CPU time and return "whole", or return "part" if the CPU limit expires first."""
    deadline = time.thread_time() + seconds
    try:
        while time.thread_time() < deadline:
            check_cpu_limit()
    except WorkLimitError:
        return "part"
    return "whole"


def wait_for_file(gate):
    while not gate.exists():
        time.sleep(0.01)


def run_unchecked_loop():
    """Loop without checking the CPU limit, after shortening the kill timer if it is set."""
    if signal.getitimer(signal.ITIMER_PROF)[0]:
        signal.setitimer(signal.ITIMER_PROF, 0.05)
    while True:
        pass


def kill_own_process():
    os.kill(os.getpid(), signal.SIGKILL)


def allocate_memory():
    """Allocate 400 MB in steps, checking the CPU limit after each."""
    buffers = []
    while len(buffers) < 400:
        buffers.append(b"x" * 1_000_000)
        sum(range(20_000))
        check_cpu_limit()


def allocate_retained_memory():
    _retained_buffers.append(b"x" * 150_000_000)
    return os.getpid()
