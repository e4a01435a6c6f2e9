"""The queue of jobs that wait for an idle worker."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple


class _Waiter(NamedTuple):
    is_long: bool
    submitted_at: float
    granted: asyncio.Future[None]


class WorkerQueue:
    """A semaphore of `count` permits that admits a long job first, then the oldest job.

    While `has_long_backlog()` is true it admits the newest instead of the oldest. The older jobs are then
    likely to time out, and each of their trials would delay a fast job behind them.
    """

    def __init__(self, count: int, has_long_backlog: Callable[[], bool]) -> None:
        self._permit_count = count
        self._has_long_backlog = has_long_backlog
        self._waiters: list[_Waiter] = []

    async def acquire(self, submitted_at: float, *, is_long: bool) -> None:
        """Wait for a permit. `is_long` marks a job whose trial timed out."""
        if self._permit_count:
            self._permit_count -= 1
            return
        waiter = _Waiter(is_long, submitted_at, asyncio.get_running_loop().create_future())
        self._waiters.append(waiter)
        try:
            await waiter.granted
        except asyncio.CancelledError:
            if not waiter.granted.cancelled():
                self.release()
            raise

    def release(self) -> None:
        self._waiters = [waiter for waiter in self._waiters if not waiter.granted.done()]
        if not self._waiters:
            self._permit_count += 1
            return
        sign = 1 if self._has_long_backlog() else -1
        waiter = max(self._waiters, key=lambda waiter: (waiter.is_long, sign * waiter.submitted_at))
        waiter.granted.set_result(None)
