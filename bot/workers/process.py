"""The handle of one worker process, which is restarted whenever it exits."""

import asyncio
import logging
import os
import pickle
import signal
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress

from bot.engine.cpu_limit import WORK_LIMIT_MESSAGE
from bot.errors import OverloadedError, WorkLimitError
from bot.workers.protocol import LENGTH, Job, Outcome, encode_message

log = logging.getLogger(__name__)

INTERRUPTED_MESSAGE = (
    "The calculation was interrupted on our side. Nothing is wrong with your request: try it again."
)

# The wall-clock timeout for a blocked worker. A computing worker is stopped by its CPU timer.
REPLY_TIMEOUT_SECONDS = 30.0
_RETRY_SECONDS = 2.0


async def start_python(module: str, *arguments: str) -> Process:
    """Run `module` with `arguments` in a new process, with pipes to its standard input and output."""
    environment = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join(sys.path),
        "OPENBLAS_NUM_THREADS": "1",  # NumPy would start a thread for each core and use none.
        "PYTHONWARNINGS": "ignore",  # They would bypass the log, and may quote a user's text.
    }
    command = sys.executable, "-P", "-m", module, *arguments
    # A separate process group does not receive the terminal's SIGINT.
    return await asyncio.create_subprocess_exec(
        *command, stdin=PIPE, stdout=PIPE, env=environment, process_group=0
    )


async def stop_process(process: Process) -> None:
    """Kill `process` if it is running, and wait for it to exit."""
    with suppress(ProcessLookupError):
        process.kill()
    await process.communicate()


class Worker:
    """A preloaded process that runs one job at a time."""

    _process: Process
    _supervisor: asyncio.Task[None]

    def __init__(self) -> None:
        self.ready = asyncio.Event()
        self.replacements = 0

    async def start(self) -> None:
        """Start the process and wait until it is initialized."""
        await self._launch_process()
        self._supervisor = asyncio.create_task(self._restart_on_exit())

    async def close(self) -> None:
        if hasattr(self, "_supervisor"):
            self._supervisor.cancel()
            await asyncio.wait([self._supervisor])
            self._kill_process(self._process)
            await self._process.wait()

    async def run_job(self, job: Job) -> Outcome:
        """Run `job`.

        Raise WorkLimitError if its CPU timer killed it, and OverloadedError on other failures.
        """
        message = encode_message(job)
        process = None
        try:
            async with asyncio.timeout(REPLY_TIMEOUT_SECONDS):
                await self.ready.wait()
                process = self._process
                assert process.stdin
                process.stdin.write(message)
                outcome = await _read_outcome(process)
        except (TimeoutError, asyncio.IncompleteReadError):
            if process and await self._has_exceeded_cpu_limit(process):
                raise WorkLimitError(WORK_LIMIT_MESSAGE) from None
            raise OverloadedError(INTERRUPTED_MESSAGE) from None
        if outcome.exceeds_memory_limit:
            self._kill_process(process)
        return outcome

    async def _has_exceeded_cpu_limit(self, process: Process) -> bool:
        """Kill `process`, which did not reply, and return whether its CPU timer had terminated it."""
        self._kill_process(process)
        exit_code = await process.wait()
        return sys.platform != "win32" and exit_code == -signal.SIGPROF

    def _kill_process(self, process: Process) -> None:
        if process is self._process:
            self.ready.clear()
        # Killing a process that has just ended would reap it and lose its exit code.
        if process.returncode is None and process.stdout and not process.stdout.at_eof():
            with suppress(ProcessLookupError):
                process.kill()

    async def _launch_process(self) -> None:
        process = await start_python("bot.workers")
        try:
            await _read_outcome(process)
        except BaseException:
            await stop_process(process)
            raise
        self._process = process
        self.ready.set()

    async def _restart_on_exit(self) -> None:
        while True:
            exit_code = await self._process.wait()
            self.ready.clear()
            self.replacements += 1
            log.warning("worker ended; replacing it", extra={"exit_code": exit_code})
            while not self.ready.is_set():
                try:
                    await self._launch_process()
                except (OSError, asyncio.IncompleteReadError):
                    log.exception("worker failed to start")
                    await asyncio.sleep(_RETRY_SECONDS)


async def _read_outcome(process: Process) -> Outcome:
    assert process.stdout
    (length,) = LENGTH.unpack(await process.stdout.readexactly(LENGTH.size))
    outcome: Outcome = pickle.loads(await process.stdout.readexactly(length))
    return outcome
