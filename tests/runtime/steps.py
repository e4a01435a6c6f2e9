"""Helpers for the tests of the real bot process."""

from contextlib import contextmanager, suppress

import psutil

from tests.loopback_exchange import wait_until

BURN = "4 Lightning Bolt\n4 Secret Tech\n52 Mountain\n"
PNG_SIGNATURE = b"\x89PNG"


def has_chart(exchange):
    return any(data.startswith(PNG_SIGNATURE) for data in exchange.files.values())


async def run_simple_command(discord, **options):
    """Send an /odds command whose result is 33.76%."""
    return await discord.send("odds", copies=3, game="yugioh", **options)


async def assert_still_serving(discord):
    exchange = await (await run_simple_command(discord, user=999)).wait_for_answer()
    assert "33.76%" in exchange.text
    assert has_chart(exchange)


async def save_deck(discord, name, text=BURN, **options):
    return await discord.send("deck save", name=name, list=text, game="magic", **options)


async def is_save_confirmed(exchange):
    """Wait for the reply in `exchange`, and return whether it confirms the save."""
    return "Saved" in (await exchange.wait_for_answer()).text


async def run_bolt_odds(discord, name, **options):
    """Run /odds on the saved deck `name`. For BURN the result is 39.95%."""
    return await discord.run_command("odds", deck=name, want="lightning bolt", **options)


async def wait_until_deferred(exchange):
    await wait_until(lambda: exchange.acknowledged_after is not None)
    assert not exchange.messages


@contextmanager
def suspend_workers(bot):
    """Suspend the workers of `bot`, so that a job remains pending for the duration of the context."""
    workers = bot.list_children()
    for worker in workers:
        worker.suspend()
    try:
        yield workers
    finally:
        for worker in workers:
            with suppress(psutil.NoSuchProcess):
                worker.resume()
