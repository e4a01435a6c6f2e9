"""Run the real `drawodds run` against a loopback Discord.

DRAWODDS_TEST_COMMAND is the executable's absolute path; the default is the one installed beside this Python.
"""

import asyncio
import json
import os
import shutil
import socket
import sysconfig
from contextlib import asynccontextmanager, suppress

import aiohttp
import psutil

from tests.loopback import TOKEN
from tests.loopback_exchange import WAIT_TIMEOUT_SECONDS, wait_until


def get_executable():
    return os.environ.get("DRAWODDS_TEST_COMMAND") or shutil.which(
        "drawodds", path=sysconfig.get_path("scripts")
    )


def find_free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def has_ended(process):
    """Return whether the psutil `process` has exited or is a zombie."""
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class BotProcess:
    """A started bot. `output` and `log` are the lines so far of standard output and standard error."""

    def __init__(self, process, settings):
        self.process = process
        self.settings = settings
        self.output = []
        self.log = []
        self._readers = asyncio.gather(
            _collect_lines(process.stdout, self.output), _collect_lines(process.stderr, self.log)
        )

    def list_children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def measure_resident_bytes(self):
        """Return the resident memory of the bot, then of each child. Shared pages count in each."""
        return [
            process.memory_info().rss for process in [psutil.Process(self.process.pid), *self.list_children()]
        ]

    def list_events(self, name):
        """Return the log entries of the event `name`."""
        entries = (json.loads(line) for line in self.log if line.startswith("{"))
        return [entry for entry in entries if entry["event"] == name]

    async def wait_for_event(self, name, times=1):
        await wait_until(lambda: len(self.list_events(name)) >= times)
        return self.list_events(name)[times - 1]

    async def get(self, path):
        """Request `path` from the health endpoint, and return the status and body."""
        url = f"http://127.0.0.1:{self.settings['DRAWODDS_HEALTH_PORT']}{path}"
        async with aiohttp.request("GET", url) as response:
            return response.status, await response.text()

    async def wait_until_connected(self):
        await wait_until(lambda: self.list_events("shard connected") or self._readers.done())
        assert not self._readers.done(), "\n".join(self.log)

    async def wait_for_exit(self):
        """Wait until the bot has ended and its output has been read."""
        async with asyncio.timeout(WAIT_TIMEOUT_SECONDS):
            await asyncio.shield(self._readers)
            return await self.process.wait()


@asynccontextmanager
async def run_bot_process(discord, directory, *, wait=True, **settings):
    """Start the bot with its data in `directory`, wait until it connects, and kill it on exit.

    `settings` are environment variables. No DRAWODDS_ variable is inherited, and every URL points to
    `discord`.
    """
    directory.mkdir(parents=True, exist_ok=True)
    settings = {
        "DISCORD_TOKEN": TOKEN,
        "DRAWODDS_DATA_DIR": str(directory),
        "DRAWODDS_API_URL": discord.api_url,
        "DRAWODDS_GATEWAY_URL": discord.gateway_url,
        "DRAWODDS_CARDS_AUTO_UPDATE": "false",
        "DRAWODDS_CARDS_MIRROR": discord.url,
    } | {name: str(value) for name, value in settings.items()}
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("DRAWODDS_")}
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        get_executable(),
        "run",
        cwd=directory,
        env=inherited | settings,
        stdout=pipe,
        stderr=pipe,
        limit=1 << 20,
    )
    bot = BotProcess(process, settings)
    try:
        if wait:
            await bot.wait_until_connected()
        yield bot
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await bot.wait_for_exit()


async def _collect_lines(stream, lines):
    async for line in stream:
        lines.append(line.decode().rstrip())
