"""Limits on gateway reconnects, which protect the bot's daily IDENTIFY quota.

Over TLS, discord.py can report a fatal close code as 1006 and then reconnect indefinitely. Only connections
that reach IDENTIFY count towards the limit, so an outage that spends no quota never stops the bot.
"""

import asyncio
import logging
import random
from collections import Counter
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING

import aiohttp
import discord
from discord.ext import commands
from discord.gateway import DiscordWebSocket

if TYPE_CHECKING:
    from discord.types.gateway import SessionStartLimit

log = logging.getLogger(__name__)

MAX_IDENTIFY_ATTEMPTS = 5
"""Consecutive IDENTIFYs that one shard may send without receiving READY."""
RETRY_SECONDS = 5.0

_IMMEDIATE_RESUME_ATTEMPTS = 2
_TOKEN_CHECK_TIMEOUT_SECONDS = 5.0


class IdentifyLimitError(Exception):
    """Shard `shard_id` sent MAX_IDENTIFY_ATTEMPTS IDENTIFYs and received no READY."""

    def __init__(self, shard_id: int | None) -> None:
        super().__init__(shard_id)
        self.shard_id = shard_id


def compute_start_delay(limit: "SessionStartLimit", shard_count: int) -> float:
    """Return the seconds to wait before connecting, so that no restart loop can exhaust `limit`.

    The first half of the quota is spent without delay. The rest is spread over the time until it resets,
    assuming that every start fails after MAX_IDENTIFY_ATTEMPTS on each of `shard_count` shards.
    """
    if limit["remaining"] >= limit["total"] / 2:
        return 0.0
    affordable_starts = limit["remaining"] // (shard_count * MAX_IDENTIFY_ATTEMPTS)
    return limit["reset_after"] / 1000 / max(affordable_starts, 1)


class ReconnectLimiter:
    """Intercepts the IDENTIFY and RESUME of each connection. Its errors propagate from `bot.connect`."""

    def __init__(self, bot: commands.AutoShardedBot) -> None:
        self._bot = bot
        self._identify_counts: Counter[int | None] = Counter()
        self._resume_counts: Counter[int | None] = Counter()
        # discord.py has no public hook for RESUME. It calls this method with each websocket before HELLO.
        self._update_references = bot._connection._update_references
        bot._connection._update_references = self._wrap_handshake  # type: ignore[method-assign]
        bot.add_listener(self._reset_counts, "on_shard_connect")
        bot.add_listener(self._reset_counts, "on_shard_resumed")

    async def _reset_counts(self, shard_id: int) -> None:
        del self._identify_counts[shard_id], self._resume_counts[shard_id]

    def _wrap_handshake(self, ws: DiscordWebSocket) -> None:
        self._update_references(ws)
        identify = partial(self._send_identify, ws, ws.identify)
        # After a close before READY, discord.py would RESUME with a null session id, without any delay.
        resume = partial(self._send_resume, ws, ws.resume) if ws.session_id else identify
        ws.identify, ws.resume = identify, resume  # type: ignore[method-assign]

    async def _send_identify(self, ws: DiscordWebSocket, send: Callable[[], Awaitable[None]]) -> None:
        if attempt_count := self._identify_counts[ws.shard_id]:
            await self._verify_token(ws)
            if attempt_count >= MAX_IDENTIFY_ATTEMPTS:
                await ws.close(code=1000)
                raise IdentifyLimitError(ws.shard_id)
            # Jitter, on top of discord.py's 5 seconds, separates processes that identify simultaneously.
            await asyncio.sleep(random.uniform(0, RETRY_SECONDS))
        await send()
        self._identify_counts[ws.shard_id] += 1

    async def _send_resume(self, ws: DiscordWebSocket, send: Callable[[], Awaitable[None]]) -> None:
        if self._resume_counts[ws.shard_id] >= _IMMEDIATE_RESUME_ATTEMPTS:
            await self._verify_token(ws)
            await asyncio.sleep(RETRY_SECONDS)
        self._resume_counts[ws.shard_id] += 1
        await send()

    async def _verify_token(self, ws: DiscordWebSocket) -> None:
        """Raise LoginFailure if the REST API rejects the token: close code 4004 may have been lost."""
        try:
            await asyncio.wait_for(self._bot.application_info(), _TOKEN_CHECK_TIMEOUT_SECONDS)
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            if isinstance(error, discord.HTTPException) and error.status == 401:
                await ws.close(code=1000)
                raise discord.LoginFailure from error


async def connect_within_quota(bot: commands.AutoShardedBot, *, use_default_gateway: bool) -> None:
    """Run `bot.connect` under the reconnect limits, after any delay that the IDENTIFY quota requires."""
    recommended_shard_count, _, limit = await bot.http.get_bot_gateway()
    if use_default_gateway and not bot.shard_count:
        # If discord.py requested the count itself, it would also use the gateway URL in the response.
        bot.shard_count = recommended_shard_count
    if delay := compute_start_delay(limit, bot.shard_count or recommended_shard_count):
        log.warning("identify quota low", extra={"remaining": limit["remaining"], "seconds": round(delay)})
        await asyncio.sleep(delay)
    ReconnectLimiter(bot)
    await bot.connect()
