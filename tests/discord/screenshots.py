"""Screenshots of replies at a phone's width. Requires Playwright, and `chromium` on the PATH."""

import functools
import shutil
from contextlib import asynccontextmanager
from unittest import mock

PHONE_SIZE = (430, 1800)
_OFFLINE_ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


@asynccontextmanager
async def open_browser(env, channel, viewer, size=PHONE_SIZE):
    """Yield `take_screenshot(target, path)`, where `target` is a message or an interaction's result."""
    from playwright.async_api import BrowserType

    launch = functools.partialmethod(
        BrowserType.launch, executable_path=shutil.which("chromium"), args=_OFFLINE_ARGUMENTS
    )
    with mock.patch.object(BrowserType, "launch", launch):
        async with env.preview(channel, viewers=[viewer], width=size[0], height=size[1]) as preview:

            async def take_screenshot(target, path):
                await preview.screenshot(path, target=target, allow_incomplete=True)

            yield take_screenshot
