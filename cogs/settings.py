"""The /settings command."""

import discord
from discord import app_commands

from bot.cards.ban_list import BanList
from bot.games.rules import GAMES
from bot.ui.client import DrawOdds
from bot.ui.errors import handle_interaction
from bot.ui.settings import NO_GAME, send_settings

_GAME_CHOICES = [app_commands.Choice(name=key, value=key) for key in (*GAMES, NO_GAME)]


@app_commands.command(description="Choose the game to assume when a question does not say, and your ban list")
@app_commands.describe(
    game="Your usual game",
    server_game="This server's usual game; needs Manage Server",
    ban_list="The Yu-Gi-Oh! ban list that /tune follows",
)
@app_commands.choices(
    game=_GAME_CHOICES,
    server_game=_GAME_CHOICES,
    ban_list=[app_commands.Choice(name=key.value, value=key.value) for key in BanList],
)
async def settings(
    interaction: discord.Interaction,
    game: str | None = None,
    server_game: str | None = None,
    ban_list: str | None = None,
) -> None:
    async with handle_interaction(interaction) as reply:
        await send_settings(reply, game, server_game, ban_list)


async def setup(bot: DrawOdds) -> None:
    bot.tree.add_command(settings)
