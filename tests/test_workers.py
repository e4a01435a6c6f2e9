import asyncio
import os
import sys
import time

import psutil
import pytest
import pytest_asyncio

from bot import limits
from bot.errors import Example, OverloadedError, UserError, WorkLimitError
from bot.tracebacks import WorkerError, format_traceback
from bot.workers import pool, process
from bot.workers.pool import RateLimiter, WorkerPool
from tests import jobs
from tests.loopback_exchange import wait_until

pytestmark = [
    pytest.mark.asyncio(loop_scope="module"),
    pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and /proc"),
]


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def workers():
    workers = WorkerPool()
    await workers.start()
    yield workers
    await workers.close()


def submit_job(workers, user, function, *arguments):
    return asyncio.create_task(workers.run(user, function, *arguments))


async def test_a_job_runs_in_another_process(workers):
    assert await workers.run(1, divmod, 7, 2) == (3, 1)
    assert await workers.run(1, os.getpid) != os.getpid()
    assert await workers.run(1, bytes, 5_000_000) == bytes(5_000_000)


async def test_printing_does_not_corrupt_the_reply(workers):
    assert await workers.run(1, jobs.print_and_return) == "answer"


async def test_a_user_error_keeps_its_message_and_example(workers):
    with pytest.raises(UserError) as caught:
        await workers.run(1, jobs.raise_user_error)
    assert (caught.value.message, caught.value.example) == ("No such card.", Example(want="ash"))


async def test_an_exception_is_described_by_location_and_type_without_its_message(workers):
    card = "Secret Tech"
    with pytest.raises(WorkerError) as caught:
        await workers.run(1, jobs.raise_key_error, card)
    description = format_traceback(caught.value)
    assert "in raise_key_error" in description and "KeyError" in description
    assert card not in description


async def test_a_cancelled_jobs_reply_is_not_delivered_to_the_next_job(workers, tmp_path):
    abandoned = submit_job(workers, 1, jobs.count_until, tmp_path / "gate")
    await wait_until(lambda: list(tmp_path.glob("started-*")))
    abandoned.cancel()
    (tmp_path / "gate").touch()
    assert await workers.run(1, abs, -4) == 4


async def test_slow_jobs_leave_a_worker_for_fast_jobs(workers, tmp_path):
    slow_jobs = [submit_job(workers, user, jobs.count_until, tmp_path / "gate") for user in (1, 1, 2, 2, 3)]
    await wait_until(lambda: len(list(tmp_path.glob("started-*"))) >= 2)
    assert [await workers.run(user, abs, -user) for user in range(10, 30)] == list(range(10, 30))
    assert not any(job.done() for job in slow_jobs)
    (tmp_path / "gate").touch()
    assert await asyncio.gather(*slow_jobs) == ["counted"] * 5


async def test_a_fast_job_does_not_wait_for_the_trials_of_queued_slow_jobs(workers, tmp_path):
    slow_jobs = [submit_job(workers, user, jobs.count_until, tmp_path / "gate") for user in range(100, 130)]
    await wait_until(lambda: len(list(tmp_path.glob("started-*"))) >= 2)
    fast_jobs = [submit_job(workers, user, abs, -user) for user in (1, 2, 3)]
    assert await asyncio.gather(*fast_jobs) == [1, 2, 3]
    started_count = len(list(tmp_path.glob("started-*")))
    (tmp_path / "gate").touch()
    assert await asyncio.gather(*slow_jobs) == ["counted"] * 30
    assert started_count < 10


async def test_fast_jobs_start_in_submission_order(workers, tmp_path):
    blocker = submit_job(workers, 1, jobs.wait_for_file, tmp_path / "gate")
    start_times = await asyncio.gather(*(submit_job(workers, user, time.monotonic) for user in range(2, 12)))
    (tmp_path / "gate").touch()
    await blocker
    assert start_times == sorted(start_times)


async def test_a_result_does_not_depend_on_load(workers, tmp_path):
    blocker = submit_job(workers, 1, jobs.wait_for_file, tmp_path / "gate")
    slow = submit_job(workers, 2, jobs.compute_with_fallback, pool.TRIAL_SECONDS * 1.2)
    assert await submit_job(workers, 3, abs, -1) == 1  # So the slow job has had its trial.
    (tmp_path / "gate").touch()
    await blocker
    assert await slow == "whole"


async def test_work_past_the_limit_is_stopped(workers, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WORK_SECONDS", 0.05)
    with pytest.raises(WorkLimitError):
        await workers.run(1, jobs.count_until, tmp_path / "gate")


async def test_work_that_fills_memory_is_stopped_and_the_next_job_is_not(workers):
    with pytest.raises(WorkLimitError):
        await workers.run(1, jobs.allocate_memory)
    assert await workers.run(1, jobs.compute_with_fallback, 0.05) == "whole"


@pytest.mark.parametrize(
    ("limit", "value", "users", "message"),
    [
        ("MAX_PENDING_JOBS", 3, (1, 2, 3, 4), pool.BUSY_MESSAGE),
        ("MAX_PENDING_JOBS_PER_USER", 2, (1, 1, 1), pool.RATE_LIMIT_MESSAGE),
        ("QUEUE_TIMEOUT_SECONDS", 0.05, (1, 2, 3), pool.BUSY_MESSAGE),
    ],
)
async def test_jobs_over_capacity_are_rejected(workers, tmp_path, monkeypatch, limit, value, users, message):
    monkeypatch.setattr(pool, limit, value)
    *admitted, rejected = [submit_job(workers, user, jobs.wait_for_file, tmp_path / "gate") for user in users]
    with pytest.raises(OverloadedError, match=message):
        await rejected
    (tmp_path / "gate").touch()
    await asyncio.gather(*admitted)
    assert workers.pending == 0


async def test_a_job_that_never_checks_its_work_is_stopped(workers):
    with pytest.raises(WorkLimitError):
        await workers.run(1, jobs.run_unchecked_loop)
    assert await workers.run(1, abs, -1) == 1


async def test_a_killed_worker_is_reported_and_replaced(workers):
    with pytest.raises(OverloadedError, match="interrupted"):
        await workers.run(1, jobs.kill_own_process)
    assert await workers.run(1, abs, -1) == 1
    await wait_until(lambda: workers.ready == 2)


async def test_a_stuck_worker_is_reported_and_replaced(workers, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(OverloadedError, match="interrupted"):
        patch.setattr(process, "REPLY_TIMEOUT_SECONDS", 0.1)
        await workers.run(1, time.sleep, 600)
    assert await workers.run(1, abs, -1) == 1


async def test_a_worker_over_the_memory_limit_replies_and_is_replaced(workers):
    pid = await workers.run(1, jobs.allocate_retained_memory)
    assert await workers.run(1, os.getpid) != pid


async def test_closing_terminates_the_processes_and_fails_pending_jobs(tmp_path):
    workers = WorkerPool(1)
    await workers.start()
    pid = await workers.run(1, os.getpid)
    waiting = [submit_job(workers, user, jobs.count_until, tmp_path / "gate") for user in (1, 2)]
    await wait_until(lambda: list(tmp_path.glob("started-*")))
    await workers.close()
    assert (
        list(map(str, await asyncio.gather(*waiting, return_exceptions=True)))
        == [pool.RESTARTING_MESSAGE] * 2
    )
    assert not psutil.pid_exists(pid)


async def test_the_rate_limiter_allows_a_steady_rate_and_caps_bursts():
    limiter = RateLimiter()
    assert all(limiter.try_acquire(1, request_index / 3) for request_index in range(3_000))
    assert sum(limiter.try_acquire(2, 1_000) for _ in range(1_000)) == limits.USER_BURST
    assert limiter.try_acquire(3, 1_000)
    assert limiter.try_acquire(2, 1_001)
