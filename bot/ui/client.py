"""The Discord client: its intents, command registration, guild tracking and shutdown."""

import asyncio
import hashlib
import json
import logging
from collections import deque
from collections.abc import Iterable, Mapping
from time import monotonic
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.cards.catalog import CardCatalog
from bot.config import Settings
from bot.services import DeckService
from bot.storage.store import Store
from bot.ui.errors import CommandTree
from bot.ui.routes import PAGE_RENDERERS, dispatch_component
from bot.workers.pool import WorkerPool

log = logging.getLogger(__name__)

_MAX_RECENT_SHARES = 1000

EXTENSIONS = ("cogs.calculations", "cogs.decks", "cogs.settings", "cogs.help", "cogs.privacy")

# Name prefixes of the tasks in which discord.py runs commands, components, modals and listeners.
_HANDLER_TASK_PREFIXES = (
    "CommandTree-invoker",
    "discord-ui-dynamic-item",
    "discord-ui-view-dispatch",
    "discord-ui-modal-dispatch",
    "discord.py: on_",
)
_ERROR_REPLY_TIMEOUT_SECONDS = 3.0

# The fields of a command, option or choice that Discord returns as they were registered.
_COMPARED_FIELDS = (
    *("name", "type", "description", "nsfw", "default_member_permissions", "contexts", "integration_types"),
    *("required", "autocomplete", "min_value", "max_value", "min_length", "max_length", "value"),
)


def _normalize_definition(definition: Mapping[str, Any]) -> dict[str, Any]:
    """Return `definition` without the ids that Discord adds and the default values that it omits."""
    fields = {name: definition.get(name) for name in _COMPARED_FIELDS}
    for name in ("contexts", "integration_types"):
        fields[name] = sorted(fields[name] or ())
    for name in ("options", "choices"):
        fields[name] = [_normalize_definition(child) for child in definition.get(name) or ()]
    fields["default_member_permissions"] = str(fields["default_member_permissions"])
    return {name: value for name, value in fields.items() if value is not False and value not in (None, "")}


def _index_commands(definitions: Iterable[Mapping[str, Any]]) -> dict[tuple[int, str], dict[str, Any]]:
    return {(command["type"], command["name"]): _normalize_definition(command) for command in definitions}


def measure_interaction_age(interaction: discord.Interaction) -> float:
    """Return the seconds since `interaction` reached this process, by the local monotonic clock."""
    now = monotonic()
    return now - float(interaction.extras.setdefault("arrived_at", now))


async def _wait_for_handlers(timeout_seconds: float) -> int:
    """Wait up to `timeout_seconds` for the handler tasks, and return the number still pending."""
    handlers = [task for task in asyncio.all_tasks() if task.get_name().startswith(_HANDLER_TASK_PREFIXES)]
    return len((await asyncio.wait(handlers, timeout=timeout_seconds))[1]) if handlers else 0


class DrawOdds(commands.AutoShardedBot):
    """The Discord client. The caller opens and closes `store` and `workers`."""

    def __init__(self, settings: Settings, store: Store, catalog: CardCatalog, workers: WorkerPool) -> None:
        # Voice is unused, so suppress discord.py's warnings about its optional libraries.
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        # discord.py uses Discord's recommended count only if `shard_count` is omitted, not if it is None.
        sharding: dict[str, Any] = {"shard_count": settings.shard_count} if settings.shard_count else {}
        if settings.shards:
            sharding["shard_ids"] = list(settings.shards)
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            tree_cls=CommandTree,
            intents=discord.Intents(guilds=True),  # Required for guild removal events.
            max_messages=None,
            member_cache_flags=discord.MemberCacheFlags.none(),
            chunk_guilds_at_startup=False,
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
            allowed_contexts=app_commands.AppCommandContext(
                guild=True, dm_channel=True, private_channel=True
            ),
            **sharding,
        )
        self.settings = settings
        self.store = store
        self.catalog = catalog
        self.deck_service = DeckService(store, catalog)
        self.workers = workers
        self.page_renderers = PAGE_RENDERERS
        self.recent_shares: deque[tuple[int, str]] = deque(maxlen=_MAX_RECENT_SHARES)
        self.add_listener(dispatch_component, "on_interaction")
        self._connected_shard_ids: set[int] = set()
        self._connection.parsers["READY"] = self._parse_ready

    def _parse_ready(self, data: Any) -> None:
        """Evict the shard's cached guilds that READY omits, which a sharded discord.py client would keep."""
        guild_ids = {int(guild["id"]) for guild in data["guilds"]}  # Includes unavailable guilds.
        for guild in list(self.guilds):
            if guild.shard_id == data["shard"][0] and guild.id not in guild_ids:
                self._connection._remove_guild(guild)
        self._connection.parse_ready(data)

    @property
    def connected(self) -> bool:
        """Whether every shard of this process has a session with the gateway."""
        return len(self._connected_shard_ids) == len(self.shard_ids or range(self.shard_count or 1))

    async def setup_hook(self) -> None:
        for extension in EXTENSIONS:
            await self.load_extension(extension)
        await self._register_changed_commands()

    async def _register_changed_commands(self) -> None:
        assert self.application_id
        definitions = [command.to_dict(self.tree) for command in self.tree.get_commands()]
        digest = hashlib.sha256(json.dumps(definitions).encode()).hexdigest()
        # The hash covers every local field. Discord's list reveals changes made by another deployment.
        registered = await self.http.get_global_commands(self.application_id)
        is_registered = _index_commands(registered) == _index_commands(definitions)
        if not is_registered or digest != await self.store.get_commands_hash(self.application_id):
            await self.tree.sync()
            await self.store.set_commands_hash(self.application_id, digest)
            log.info("commands registered")

    async def finish_replies(self, timeout_seconds: float) -> None:
        """Stop receiving interactions, and wait up to `timeout_seconds` for running handlers."""
        await asyncio.gather(*(shard.disconnect() for shard in self.shards.values()))
        if await _wait_for_handlers(timeout_seconds):
            await self.workers.close()  # Pending tasks fail, and their users are told to retry.
            if pending_count := await _wait_for_handlers(_ERROR_REPLY_TIMEOUT_SECONDS):
                log.warning("replies abandoned", extra={"count": pending_count})

    async def on_shard_connect(self, shard_id: int) -> None:
        await self.on_shard_resumed(shard_id)
        await self._sync_guilds(shard_id)

    async def on_shard_ready(self, shard_id: int) -> None:
        # discord.py dispatches no guild_join for a guild that is joined while READY's guilds are loading.
        await self._sync_guilds(shard_id)

    async def on_shard_resumed(self, shard_id: int) -> None:
        self._connected_shard_ids.add(shard_id)
        log.info("shard connected", extra={"shard": shard_id})

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._connected_shard_ids.discard(shard_id)
        log.info("shard disconnected", extra={"shard": shard_id})

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        measure_interaction_age(interaction)  # The first call records the arrival time.

    async def on_app_command_completion(
        self, interaction: discord.Interaction, command: app_commands.Command[Any, ..., Any]
    ) -> None:
        milliseconds = round(measure_interaction_age(interaction) * 1000)
        log.info("command handled", extra={"command": command.qualified_name, "ms": milliseconds})

    async def on_guild_join(self, guild: discord.Guild) -> None:
        assert self.application_id
        await self.store.join_servers(self.application_id, [guild.id])

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._remove_guild_data({guild.id})

    async def _sync_guilds(self, shard_id: int) -> None:
        """Record the guilds that added or removed the bot while `shard_id` had no session."""
        assert self.application_id and self.shard_count
        stored_ids = await self.store.get_joined_servers(self.application_id)
        previous_ids = {
            guild_id for guild_id in stored_ids if (guild_id >> 22) % self.shard_count == shard_id
        }
        current_ids = {
            guild.id for guild in self.guilds if guild.shard_id == shard_id
        }  # Includes unavailable guilds.
        await self.store.join_servers(self.application_id, current_ids - previous_ids)
        await self._remove_guild_data(previous_ids - current_ids)

    async def _remove_guild_data(self, guild_ids: set[int]) -> None:
        if guild_ids:
            await self.store.remove_servers(guild_ids)
            log.info("servers forgotten", extra={"count": len(guild_ids)})
