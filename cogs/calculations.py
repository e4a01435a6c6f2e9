"""The calculation commands, built from the options shared with the terminal."""

from inspect import Parameter, Signature
from typing import Any

import discord
from discord import app_commands

from bot.models.options import NameKind, Option
from bot.models.request import COMMANDS, Request
from bot.ui.calculation import send_calculation
from bot.ui.client import DrawOdds
from bot.ui.errors import handle_interaction
from bot.ui.suggestions import suggest_amounts, suggest_decks, suggest_plans, suggest_question, suggest_swap

_PRIVATE_OPTION = Option(bool, "Only you see the answer")
_AUTOCOMPLETE_CALLBACKS = {
    NameKind.DECK: suggest_decks,
    NameKind.QUESTION: suggest_question,
    NameKind.CARDS: suggest_amounts,
    NameKind.PLAN: suggest_plans,
    NameKind.SWAP: suggest_swap,
}


def build_command(name: str) -> app_commands.Command[Any, ..., None]:
    async def callback(interaction: discord.Interaction, private: bool | None = None, **values: Any) -> None:
        async with handle_interaction(interaction, private=bool(private)) as reply:
            await send_calculation(reply, Request(name, **values))

    options = {**COMMANDS[name].options, "private": _PRIVATE_OPTION}
    # discord.py learns a command's options from its callback's signature.
    callback.__signature__ = _build_signature(options)  # type: ignore[attr-defined]
    command: app_commands.Command[Any, ..., None]
    command = app_commands.Command(name=name, description=COMMANDS[name].description, callback=callback)
    app_commands.describe(**{key: option.description for key, option in options.items()})(command)
    for option_name, option in options.items():
        if option.choices:
            choices = [app_commands.Choice(name=choice, value=choice) for choice in option.choices]
            app_commands.choices(**{option_name: choices})(command)
        if option.names in _AUTOCOMPLETE_CALLBACKS:
            command.autocomplete(option_name)(_AUTOCOMPLETE_CALLBACKS[option.names])
    return command


def _build_signature(options: dict[str, Option]) -> Signature:
    parameters = (
        Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=option.kind)
        for name, option in options.items()
    )
    return Signature([Parameter("interaction", Parameter.POSITIONAL_ONLY), *parameters])


async def setup(bot: DrawOdds) -> None:
    for name in COMMANDS:
        bot.tree.add_command(build_command(name))
