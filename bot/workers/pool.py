"""A pool of preloaded worker processes for calculation and rendering, with per-user fairness.

A job's cost is unknown until it runs. All workers but one may run a job for the full CPU limit. While they
do, the last worker runs each job for TRIAL_SECONDS, and a job that times out restarts in the long-job queue,
so slow jobs delay only each other. While that queue is not empty, the newest job gets the next trial. Each
user has one running job at a time.
"""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from time import monotonic
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

from bot import limits
from bot.errors import OverloadedError
from bot.workers.process import Worker
from bot.workers.protocol import Job, Outcome
from bot.workers.queue import WorkerQueue

T = TypeVar("T")

TRIAL_SECONDS = 0.25
MAX_PENDING_JOBS = 600
MAX_PENDING_JOBS_PER_USER = 10
QUEUE_TIMEOUT_SECONDS = 45.0

BUSY_MESSAGE = "The bot is busy just now. Try again in a minute."
RESTARTING_MESSAGE = "The bot is restarting. Try again in a minute."
RATE_LIMIT_MESSAGE = "You are asking faster than the bot can answer. Wait a few seconds and try again."


class RateLimiter:
    """A per-user rate limiter that allows a burst and then a steady rate (generic cell rate algorithm)."""

    def __init__(self) -> None:
        # The time at which each user's burst allowance is fully refilled, least recent user first.
        self._refill_times: dict[int, float] = {}

    def try_acquire(self, user_id: int, now: float) -> bool:
        """Record a request by `user_id` at time `now` and return True, or return False if over the limit."""
        while self._refill_times and self._refill_times[oldest := next(iter(self._refill_times))] <= now:
            del self._refill_times[oldest]
        refill_time = max(now, self._refill_times.get(user_id, now)) + 1 / limits.USER_REQUESTS_PER_SECOND
        if refill_time - now > limits.USER_BURST / limits.USER_REQUESTS_PER_SECOND:
            return False
        self._refill_times.pop(user_id, None)
        self._refill_times[user_id] = refill_time
        return True


class WorkerPool:
    """A pool of `count` processes. `refusals` counts the requests rejected with OverloadedError."""

    def __init__(self, count: int = 2) -> None:
        self._workers = [Worker() for _ in range(count)]
        self.refusals = 0
        self._idle_workers = list(self._workers)
        self._restarted_job_count = 0
        self._queue = WorkerQueue(count, lambda: self._restarted_job_count > 0)
        self._long_job_semaphore = asyncio.Semaphore(max(1, count - 1))
        self._rate_limiter = RateLimiter()
        self._user_locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._jobs: set[asyncio.Task[Outcome]] = set()
        self._job_counts: Counter[int] = Counter()

    @property
    def pending(self) -> int:
        """The number of running and queued jobs."""
        return len(self._jobs)

    @property
    def ready(self) -> int:
        """The number of initialized workers, idle or busy."""
        return sum(worker.ready.is_set() for worker in self._workers)

    @property
    def replacements(self) -> int:
        return sum(worker.replacements for worker in self._workers)

    async def start(self) -> None:
        """Start all workers and wait until they are initialized."""
        async with asyncio.TaskGroup() as group:
            for worker in self._workers:
                group.create_task(worker.start())

    async def close(self) -> None:
        """Terminate the processes. Pending jobs raise OverloadedError."""
        for job in self._jobs:
            job.cancel()
        await asyncio.gather(*self._jobs, return_exceptions=True)
        await asyncio.gather(*(worker.close() for worker in self._workers))

    async def run(self, user_id: int, function: Callable[..., T], *arguments: Any) -> T:
        """Return `function(*arguments)`, computed in a worker under the CPU limit.

        The call must be picklable and free of side effects, since it may run twice. Raises the function's
        UserError, WorkLimitError, OverloadedError, or WorkerError for any other exception.
        """
        try:
            # A worker's reply must be read even if the caller stops waiting for it.
            outcome = await asyncio.shield(
                self._submit_job(user_id, Job(function, arguments, limits.WORK_SECONDS))
            )
        except OverloadedError:
            self.refusals += 1
            raise
        if outcome.error:
            raise outcome.error
        return cast(T, outcome.value)

    def _submit_job(self, user_id: int, job: Job) -> asyncio.Task[Outcome]:
        if self._job_counts[user_id] >= MAX_PENDING_JOBS_PER_USER or not self._rate_limiter.try_acquire(
            user_id, monotonic()
        ):
            raise OverloadedError(RATE_LIMIT_MESSAGE)
        if self.pending >= MAX_PENDING_JOBS:
            raise OverloadedError(BUSY_MESSAGE)
        task = asyncio.create_task(self._run_until_closed(user_id, job))
        self._jobs.add(task)
        self._job_counts[user_id] += 1
        task.add_done_callback(lambda _: self._remove_job(user_id, task))
        return task

    def _remove_job(self, user_id: int, task: asyncio.Task[Outcome]) -> None:
        self._jobs.remove(task)
        self._job_counts[user_id] -= 1
        if not self._job_counts[user_id]:
            del self._job_counts[user_id]

    async def _run_until_closed(self, user_id: int, job: Job) -> Outcome:
        try:
            return await self._schedule_job(user_id, job)
        except asyncio.CancelledError:
            raise OverloadedError(RESTARTING_MESSAGE) from None

    async def _schedule_job(self, user_id: int, job: Job) -> Outcome:
        deadline = asyncio.get_running_loop().time() + QUEUE_TIMEOUT_SECONDS
        async with _acquire_lock(self._user_locks.setdefault(user_id, asyncio.Lock()), deadline):
            with ExitStack() as stack:
                async with self._acquire_worker(deadline) as worker:
                    if not self._long_job_semaphore.locked():
                        async with self._long_job_semaphore:
                            return await worker.run_job(job)
                    outcome = await worker.run_job(job._replace(seconds=TRIAL_SECONDS))
                    if not outcome.timed_out:
                        return outcome
                    # Counted before the worker is released, since the count selects its next job.
                    stack.enter_context(self._count_restarted_job())
                async with (
                    _acquire_lock(self._long_job_semaphore, deadline),
                    self._acquire_worker(deadline, is_long=True) as worker,
                ):
                    return await worker.run_job(job)

    @contextmanager
    def _count_restarted_job(self) -> Iterator[None]:
        self._restarted_job_count += 1
        try:
            yield
        finally:
            self._restarted_job_count -= 1

    @asynccontextmanager
    async def _acquire_worker(self, deadline: float, *, is_long: bool = False) -> AsyncIterator[Worker]:
        await _wait_before_deadline(
            self._queue.acquire(deadline - QUEUE_TIMEOUT_SECONDS, is_long=is_long), deadline
        )
        # Prefer the most recently used ready worker, which has the warmest caches.
        worker = max(reversed(self._idle_workers), key=lambda worker: worker.ready.is_set())
        self._idle_workers.remove(worker)
        try:
            yield worker
        finally:
            self._idle_workers.append(worker)
            self._queue.release()


async def _wait_before_deadline(acquisition: Awaitable[object], deadline: float) -> None:
    """Await `acquisition`. Raise OverloadedError if it does not complete by `deadline`."""
    try:
        async with asyncio.timeout_at(deadline):
            await acquisition
    except TimeoutError:
        raise OverloadedError(BUSY_MESSAGE) from None


@asynccontextmanager
async def _acquire_lock(lock: asyncio.Lock | asyncio.Semaphore, deadline: float) -> AsyncIterator[None]:
    await _wait_before_deadline(lock.acquire(), deadline)
    try:
        yield
    finally:
        lock.release()
