"""Converting the exceptions of any interaction handler into ephemeral replies."""

import asyncio
import functools
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable
from contextlib import asynccontextmanager
from typing import Any

import aiohttp
import discord
from discord import app_commands

from bot.errors import UserError
from bot.ui.components import build_view
from bot.ui.markdown import escape_markdown, format_inline_code, measure_length
from bot.ui.reply import Reply
from bot.ui.retry import build_retry_buttons

log = logging.getLogger(__name__)

INTERNAL_ERROR_MESSAGE = "Something went wrong on our side. Please try again in a moment."
_ERROR_COLOUR = 0xD55E00
# Unknown message, webhook and interaction; already acknowledged; invalid webhook token.
_EXPIRED_INTERACTION_CODES = {10008, 10015, 10062, 40060, 50027}
_AUTOCOMPLETE_TIMEOUT_SECONDS = 2.0


@asynccontextmanager
async def handle_interaction(
    interaction: discord.Interaction, *, private: bool = True
) -> AsyncIterator[Reply]:
    """Yield a Reply that defers `interaction` if the body is slow, and send any exception as an error."""
    reply = Reply(interaction, private=private)
    reply.defer_if_slow()
    try:
        yield reply
    except Exception as error:
        await _send_error(reply, error)
    finally:
        await reply.cancel_deferral()


async def _send_error(reply: Reply, error: Exception) -> None:
    if isinstance(error, discord.HTTPException) and error.code in _EXPIRED_INTERACTION_CODES:
        log.warning("An interaction ended before its reply: %s", error)
        return
    status = error.status if isinstance(error, discord.HTTPException) else 0
    if status == 429 or status >= 500 or isinstance(error, aiohttp.ClientError):
        # Log only the status or type: aiohttp's messages can contain the URL, which has the token.
        log.warning("Discord did not take a reply: %s", status or type(error).__name__)
    elif not isinstance(error, UserError):
        log.error("A reply failed", exc_info=error)
    user_error = error if isinstance(error, UserError) else UserError(INTERNAL_ERROR_MESSAGE)
    buttons = build_retry_buttons(reply.interaction, user_error)
    view = build_view(*([button] for button in buttons)) if buttons else None
    try:
        await reply.send(embed=build_error_embed(user_error, reply.command), view=view, private=True)
    except (discord.HTTPException, aiohttp.ClientError, OSError) as send_error:
        log.warning("Discord did not take an error reply: %s", type(send_error).__name__)


def build_error_embed(error: UserError, command: str) -> discord.Embed:
    embed = discord.Embed(description=escape_markdown(error.message, 2000), colour=_ERROR_COLOUR)
    questions = [correction.value for correction in error.corrections if correction.option]
    if error.example and not questions:
        # Most examples hold only the options to add or change, so they are not shown as a whole command.
        command_suffix = f", in /{command}" if command and not error.example.command else ""
        embed.add_field(
            name=f"For example{command_suffix}",
            value=format_inline_code(error.example.format_slash_command(), 1024),
        )
    if error.span and error.span.is_partial:
        embed.add_field(
            name=f"In {error.span.option}",
            value=format_inline_code(error.span.format_excerpt(), 1024),
            inline=False,
        )
    # A phone truncates a long button label, so each question is also displayed here.
    for number, question in enumerate(questions, 1):
        name = "Did you mean" if len(questions) == 1 else f"Did you mean ({number})"
        embed.add_field(name=name, value=escape_markdown(question, 1024), inline=False)
    return embed


def wrap_autocomplete(
    suggest: Callable[[discord.Interaction, str], Awaitable[Iterable[str]]],
) -> Callable[[discord.Interaction, str], Coroutine[Any, Any, list[app_commands.Choice[str]]]]:
    """Return an autocomplete callback that applies a timeout and Discord's size limits to `suggest`."""

    @functools.wraps(suggest)
    async def get_choices(
        interaction: discord.Interaction, partial_text: str
    ) -> list[app_commands.Choice[str]]:
        try:
            async with asyncio.timeout(_AUTOCOMPLETE_TIMEOUT_SECONDS):
                suggestions = await suggest(interaction, partial_text)
        except (UserError, TimeoutError):
            return []
        except Exception:
            log.exception("Autocomplete failed")
            return []
        # Some clients send the label in place of the value, so they must be equal and untruncated.
        valid_suggestions = [text for text in dict.fromkeys(suggestions) if 0 < measure_length(text) <= 100]
        return [app_commands.Choice(name=text, value=text) for text in valid_suggestions[:25]]

    return get_choices


class CommandTree(app_commands.CommandTree[Any]):
    """Replies to the errors that are raised before a command's callback runs."""

    async def on_error(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError, /
    ) -> None:
        if interaction.type is discord.InteractionType.autocomplete:
            return
        cause: Exception = getattr(error, "original", error)
        if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
            cause = UserError("That command has just changed. Reload Discord and try again.")
        await _send_error(Reply(interaction, private=True), cause)
