"""The response to one interaction, deferred automatically when its handler is slow."""

import asyncio
import contextlib
from collections.abc import Sequence
from typing import Any

import discord

DEFER_DELAY_SECONDS = 1.5
"""The delay before an interaction is deferred. Discord requires a response within three seconds."""

_NO_MENTIONS = discord.AllowedMentions.none()


class Reply:
    """Sends and edits without the caller knowing whether the interaction has been deferred.

    `private` is whether new messages are ephemeral. A deferral fixes that for a command's first
    message, so set it before any slow work.
    """

    def __init__(self, interaction: discord.Interaction, *, private: bool) -> None:
        self.interaction = interaction
        self.private = private
        self.command = interaction.command.qualified_name if interaction.command else ""
        """The command name displayed with a UserError's example."""
        self._placeholder_is_private: bool | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._deferral: asyncio.Task[None] | None = None

    def defer_if_slow(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(DEFER_DELAY_SECONDS, self._start_deferral)

    def _start_deferral(self) -> None:
        self._deferral = asyncio.create_task(self._defer_response())

    async def _defer_response(self) -> None:
        # A persistent failure also fails the later send, which reports it.
        with contextlib.suppress(discord.HTTPException, discord.InteractionResponded, OSError):
            if self.interaction.message:
                # A component is deferred without a placeholder, so both editing and sending still work.
                await self.interaction.response.defer()
            else:
                private = self.private
                await self.interaction.response.defer(ephemeral=private, thinking=True)
                self._placeholder_is_private = private

    async def cancel_deferral(self) -> None:
        """Cancel the deferral timer, or await the deferral if it has started."""
        if self._timer:
            self._timer.cancel()
        if self._deferral:
            await self._deferral

    async def send(
        self,
        content: str | None = None,
        *,
        embed: discord.Embed | None = None,
        files: Sequence[discord.File] = (),
        view: discord.ui.View | None = None,
        private: bool | None = None,
    ) -> None:
        """Send a new message. `content` is Markdown, so user input in it must be escaped."""
        private = self.private if private is None else private
        await self.cancel_deferral()
        if self._placeholder_is_private == private:
            await self.edit_message(content, embed=embed, files=files, view=view)
            return
        if self._placeholder_is_private is not None:
            await self.edit_message("Replied privately." if private else "Replied in the channel.")
        arguments = {"content": content, "embed": embed, "files": list(files), "view": view}
        message_fields: dict[str, Any] = {name: value for name, value in arguments.items() if value}
        if self.interaction.response.is_done():
            await self.interaction.followup.send(
                **message_fields, ephemeral=private, allowed_mentions=_NO_MENTIONS
            )
        else:
            await self.interaction.response.send_message(
                **message_fields, ephemeral=private, allowed_mentions=_NO_MENTIONS
            )

    async def edit_message(
        self,
        content: str | None = None,
        *,
        embed: discord.Embed | None = None,
        files: Sequence[discord.File] = (),
        view: discord.ui.View | None = None,
    ) -> None:
        """Replace every field of the message whose component raised the interaction."""
        await self.cancel_deferral()
        interaction = self.interaction
        is_acknowledged = interaction.response.is_done()
        edit = interaction.edit_original_response if is_acknowledged else interaction.response.edit_message
        await edit(content=content, embed=embed, attachments=files, view=view, allowed_mentions=_NO_MENTIONS)
        self._placeholder_is_private = None

    async def disable_clicked_button(self, label: str) -> None:
        """Disable the button that raised the interaction and set its `label`. The rest is unchanged."""
        await self.cancel_deferral()
        interaction = self.interaction
        assert interaction.message and interaction.data
        view = discord.ui.View.from_message(interaction.message, timeout=None)
        for item in view.children:
            if isinstance(item, discord.ui.Button) and item.custom_id == interaction.data.get("custom_id"):
                item.label, item.disabled = label, True
        view.stop()
        if interaction.response.is_done():
            await interaction.edit_original_response(view=view)
        else:
            await interaction.response.edit_message(view=view)

    async def open_modal(self, modal: discord.ui.Modal) -> None:
        """Open `modal`. Discord allows one only as the initial response, so it fails after a deferral."""
        await self.cancel_deferral()
        if self.interaction.response.is_done():
            await self.send("That took too long to open. Please try again.", private=True)
        else:
            await self.interaction.response.send_modal(modal)
