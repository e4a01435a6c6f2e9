"""The CPU time limit of one request."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from math import inf
from time import monotonic, thread_time

from bot import limits
from bot.errors import WorkLimitError

WORK_LIMIT_MESSAGE = (
    "That question is too much work to answer exactly. Use fewer alternatives, tag cards that do the same "
    "job and ask about the tag, or take fewer mulligans, draw spells, deadlines or table rows."
)

# The remainder of the limit is reserved for finishing the current step and freeing its memory.
_USABLE_FRACTION = 0.9


@dataclass(slots=True)
class _Limit:
    cpu_deadline: float
    """The deadline, in `thread_time` seconds."""
    next_check_time: float = -inf
    """The earliest `monotonic` time at which the deadline can pass. That clock is much cheaper to read."""


_limit: ContextVar[_Limit | None] = ContextVar("limit", default=None)


@contextmanager
def limit_cpu_time(seconds: float = limits.WORK_SECONDS) -> Iterator[None]:
    """Limit the block to `seconds` of CPU time. An enclosing limit with an earlier deadline still applies."""
    outer = _limit.get()
    cpu_deadline = min(outer.cpu_deadline if outer else inf, thread_time() + seconds * _USABLE_FRACTION)
    token = _limit.set(_Limit(cpu_deadline))
    try:
        yield
    finally:
        _limit.reset(token)


def check_cpu_limit() -> None:
    """Raise WorkLimitError if the CPU deadline has passed. Every long-running loop must call this."""
    if (limit := _limit.get()) and (now := monotonic()) > limit.next_check_time:
        limit.next_check_time = now + limit.cpu_deadline - thread_time()
        if limit.next_check_time <= now:
            raise WorkLimitError(WORK_LIMIT_MESSAGE)


def expire_cpu_limit() -> None:
    """Expire the innermost limit immediately. Safe to call from a signal handler."""
    if limit := _limit.get():
        limit.cpu_deadline = limit.next_check_time = -inf
