"""The optional HTTP endpoint: /health for a supervisor and /metrics for Prometheus."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from math import isfinite
from typing import Any

import discord
from aiohttp import web
from discord import app_commands
from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.aiohttp import make_aiohttp_handler
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from bot.errors import UserError
from bot.storage.errors import StorageUnavailableError
from bot.storage.store import Store
from bot.ui.client import DrawOdds, measure_interaction_age

_PING_TIMEOUT_SECONDS = 3
_LATENCY_BUCKETS_SECONDS = (0.025, 0.05, 0.1, 0.25, 0.5, 1, 3, 5, 10, 30)


@asynccontextmanager
async def serve_health_endpoint(bot: DrawOdds, host: str, port: int) -> AsyncIterator[None]:
    """Serve /health and /metrics on `host` and `port` for the duration of the context."""

    async def handle_health_request(_: web.Request) -> web.Response:
        checks = {
            "gateway": bot.connected,
            "workers": bot.workers.ready > 0,
            "database": await _is_database_reachable(bot.store),
        }
        return web.json_response(checks, status=200 if all(checks.values()) else 503)

    app = web.Application()
    app.router.add_get("/health", handle_health_request)
    app.router.add_get("/metrics", make_aiohttp_handler(Metrics(bot).registry))
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await _start_listener(runner, host, port)
        yield
    finally:
        await runner.cleanup()


async def _is_database_reachable(store: Store) -> bool:
    try:
        await asyncio.wait_for(store.check_connection(), _PING_TIMEOUT_SECONDS)
    except (StorageUnavailableError, TimeoutError):
        return False
    return True


async def _start_listener(runner: web.AppRunner, host: str, port: int) -> None:
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        raise UserError(
            f"The health endpoint cannot listen on {host}:{port} ({error.strerror}). "
            "Check DRAWODDS_HEALTH_HOST and DRAWODDS_HEALTH_PORT."
        ) from None


class Metrics(Collector):
    """The Prometheus metrics. No label identifies a user or a server."""

    def __init__(self, bot: DrawOdds) -> None:
        self._bot = bot
        self.registry = CollectorRegistry()
        self.registry.register(self)
        ProcessCollector(registry=self.registry)
        self._interaction_counter = Counter(
            "drawodds_interactions", "Interactions received", ["kind"], registry=self.registry
        )
        self._command_latency = Histogram(
            "drawodds_command_seconds",
            "From receiving a command to the end of its reply",
            ["command"],
            buckets=_LATENCY_BUCKETS_SECONDS,
            registry=self.registry,
        )
        bot.add_listener(self.on_interaction)
        bot.add_listener(self.on_app_command_completion)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        self._interaction_counter.labels(interaction.type.name).inc()

    async def on_app_command_completion(
        self, interaction: discord.Interaction, command: app_commands.Command[Any, ..., Any]
    ) -> None:
        self._command_latency.labels(command.qualified_name).observe(measure_interaction_age(interaction))

    def collect(self) -> Iterator[Metric]:
        bot, workers = self._bot, self._bot.workers
        yield GaugeMetricFamily("drawodds_servers", "Servers that this process serves", len(bot.guilds))
        yield GaugeMetricFamily("drawodds_workers_ready", "Workers that are warm", workers.ready)
        yield GaugeMetricFamily("drawodds_jobs_pending", "Jobs running or waiting", workers.pending)
        yield CounterMetricFamily("drawodds_busy", "Requests rejected by overload limits", workers.refusals)
        yield CounterMetricFamily("drawodds_worker_replacements", "Workers replaced", workers.replacements)
        latency = GaugeMetricFamily("drawodds_gateway_seconds", "Heartbeat round trip", labels=["shard"])
        for shard, seconds in bot.latencies:
            if isfinite(seconds):
                latency.add_metric([str(shard)], seconds)
        yield latency
