"""Make docs/odds.png from the demo's first reply: `python -m tests.discord.readme_screenshot`."""

import asyncio
from pathlib import Path

from PIL import Image

from bot.cli.demo_server import FIRST_QUESTION, start_demo
from tests.discord.screenshots import open_browser

SCREENSHOT_PATH = Path(__file__).parents[2] / "docs" / "odds.png"


async def save_screenshot():
    async with (
        start_demo() as (env, channel, you, _),
        open_browser(env, channel, you, size=(520, 900)) as take_screenshot,
    ):
        await take_screenshot(await you.slash(channel, "odds", **FIRST_QUESTION), SCREENSHOT_PATH)


if __name__ == "__main__":
    asyncio.run(save_screenshot())
    Image.open(SCREENSHOT_PATH).convert("RGB").quantize(256, dither=Image.Dither.NONE).save(
        SCREENSHOT_PATH, optimize=True
    )
