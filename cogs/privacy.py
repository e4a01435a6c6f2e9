"""The /privacy command."""

import discord
from discord import app_commands

from bot.ui.client import DrawOdds
from bot.ui.errors import handle_interaction
from bot.ui.privacy import send_privacy


@app_commands.command(description="See, export or erase everything stored about you")
async def privacy(interaction: discord.Interaction) -> None:
    async with handle_interaction(interaction) as reply:
        await send_privacy(reply)


async def setup(bot: DrawOdds) -> None:
    bot.tree.add_command(privacy)
