"""The privacy page: counting, exporting and erasing a user's records. The policy is docs/privacy.md."""

import io
import json
import zipfile
from asyncio import to_thread
from typing import Any

import discord

from bot import limits
from bot.errors import UserError
from bot.ui.app import get_app
from bot.ui.components import Control, build_view
from bot.ui.embeds import build_plain_embed
from bot.ui.reply import Reply

_POLICY = (
    "All of it is kept under your Discord user ID, and used only to answer you. The bot reads no message "
    "unless you choose “Save as deck” on it. Nothing is sold, and a deck is seen by others only in "
    "answers you post and in servers you share it with."
)


async def send_privacy(reply: Reply) -> None:
    await reply.send(embed=await _build_summary_embed(reply.interaction), view=_build_summary_view())


async def _build_summary_embed(interaction: discord.Interaction) -> discord.Embed:
    counts = await get_app(interaction).store.privacy.count_records(interaction.user.id)
    lines = [
        "## Stored about you",
        f"- **Decks:** {counts.decks:,}",
        f"- **Shares with servers:** {counts.shares:,}",
        f"- **Earlier lists, for undo:** {counts.undo_steps:,} (kept {limits.UNDO_DAYS} days)",
        f"- **Data behind buttons:** {counts.buttons:,} (kept {limits.BUTTON_DAYS} days)",
        f"- **Your game, ban list and last deck:** {'stored' if counts.settings else 'none'}",
        f"\n{_POLICY}",
    ]
    return build_plain_embed("\n".join(lines))


def _build_summary_view() -> discord.ui.View:
    return build_view(
        [
            Control.EXPORT_RECORDS.build_button("Export"),
            Control.CONFIRM_ERASURE.build_button("Erase…", style=discord.ButtonStyle.danger),
        ]
    )


async def export_records(reply: Reply) -> None:
    records = await get_app(reply.interaction).store.privacy.export_records(reply.interaction.user.id)
    file = await to_thread(build_export_file, records, reply.interaction.filesize_limit)
    await reply.send("Everything stored about you:", files=[file])


def build_export_file(records: dict[str, Any], max_bytes: int) -> discord.File:
    """Return `records` as a JSON file, zipped if it exceeds `max_bytes`."""
    data = json.dumps(records, ensure_ascii=False, indent=1).encode()
    if len(data) <= max_bytes:
        return discord.File(io.BytesIO(data), "drawodds.json")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("drawodds.json", data)
    if buffer.tell() > max_bytes:
        raise UserError("Your export is too large for Discord. Ask whoever runs this bot to send it to you.")
    buffer.seek(0)
    return discord.File(buffer, "drawodds.zip")


async def confirm_erasure(reply: Reply) -> None:
    warning = (
        "## Erase everything?\nYour decks, their shares, your undo history and your settings go for good, "
        "and the buttons on your answers stop working. **This cannot be undone.**"
    )
    buttons = [
        Control.ERASE_RECORDS.build_button("Erase everything", style=discord.ButtonStyle.danger),
        Control.CANCEL_ERASURE.build_button("Cancel"),
    ]
    await reply.edit_message(embed=build_plain_embed(warning), view=build_view(buttons))


async def cancel_erasure(reply: Reply) -> None:
    await reply.edit_message(embed=await _build_summary_embed(reply.interaction), view=_build_summary_view())


async def erase_records(reply: Reply) -> None:
    await get_app(reply.interaction).store.privacy.erase_records(reply.interaction.user.id)
    notice = (
        "## Erased\nThe bot now holds nothing about you. Messages already sent stay in Discord, and a copy "
        "can remain in the operator's backups until they are removed."
    )
    await reply.edit_message(embed=build_plain_embed(notice))
