"""The settings page: the default game of a user and of a guild, and the user's ban list."""

import discord

from bot.cards.ban_list import BanList
from bot.errors import Example, UserError
from bot.games.rules import GAMES
from bot.ui.app import get_app, get_requester
from bot.ui.components import Control, build_game_options, build_option, build_view, get_selected_values
from bot.ui.embeds import build_plain_embed
from bot.ui.reply import Reply

NO_GAME = "none"
# Stored in `custom_id`s.
_USER_SETTING, _SERVER_SETTING = "game", "server_game"


async def send_settings(
    reply: Reply, game: str | None, server_game: str | None, ban_list: str | None
) -> None:
    """Store `game`, `server_game` and `ban_list` unless they are None, and send the settings page."""
    await _store_games(reply.interaction, game, server_game)
    if ban_list:
        preferences = get_app(reply.interaction).store.preferences
        await preferences.set_ban_list(reply.interaction.user.id, BanList(ban_list))
    embed, view = await _build_page(reply.interaction)
    await reply.send(embed=embed, view=view)


async def update_setting(reply: Reply, setting: str) -> None:
    value = get_selected_values(reply.interaction)[0]
    game, server_game = (None, value) if setting == _SERVER_SETTING else (value, None)
    await _store_games(reply.interaction, game, server_game)
    embed, view = await _build_page(reply.interaction)
    await reply.edit_message(embed=embed, view=view)


def _get_managed_guild_id(interaction: discord.Interaction) -> int | None:
    """Return the server's id, if the bot is installed in it and the user may manage it."""
    guild = interaction.client.get_guild(interaction.guild_id or 0)
    return guild.id if guild and interaction.permissions.manage_guild else None


async def _store_games(interaction: discord.Interaction, game: str | None, server_game: str | None) -> None:
    preferences = get_app(interaction).store.preferences
    if server_game:
        if not (guild_id := _get_managed_guild_id(interaction)):
            raise UserError(
                "A server's game is set in a server that has added the bot, by someone with the "
                "Manage Server permission. You can set your own game anywhere.",
                Example("settings", game=server_game),
            )
        await preferences.set_server_game(guild_id, server_game if server_game in GAMES else None)
    if game:
        await preferences.set_user_game(interaction.user.id, game if game in GAMES else None)


async def _build_page(interaction: discord.Interaction) -> tuple[discord.Embed, discord.ui.View]:
    requester = get_requester(interaction)
    defaults = await get_app(interaction).store.preferences.get(requester.user_id, requester.guild_id)
    lines = ["## Settings", f"**Your game:** {_format_game_title(defaults.user_game)}"]
    if requester.guild_id:
        lines.append(f"**This server's game:** {_format_game_title(defaults.server_game)}")
    lines.append("\nA question's own game or deck comes first, then your game, then the server's.")
    lines.append(f"\n**Your Yu-Gi-Oh! ban list:** {defaults.ban_list.label}")
    lines.append("/tune follows it. Change it with the option ban\\_list.")
    options = [*build_game_options(), build_option("No usual game", NO_GAME)]
    menus = [[Control.CHANGE_SETTING.build_menu("Change your game", options, _USER_SETTING)]]
    if _get_managed_guild_id(interaction):
        menus.append(
            [Control.CHANGE_SETTING.build_menu("Change this server's game", options, _SERVER_SETTING)]
        )
    return build_plain_embed("\n".join(lines)), build_view(*menus)


def _format_game_title(game: str | None) -> str:
    return GAMES[game].title if game else "not set"
