"""The /help command."""

import discord
from discord import app_commands

from bot.ui.client import DrawOdds
from bot.ui.errors import handle_interaction
from bot.ui.help_pages import send_help


@app_commands.command(name="help", description="What the bot can do, with examples to run")
async def help_command(interaction: discord.Interaction) -> None:
    async with handle_interaction(interaction) as reply:
        await send_help(reply)


async def setup(bot: DrawOdds) -> None:
    bot.tree.add_command(help_command)
