"""`drawodds run`: the live bot."""

import argparse

from bot.cli.parser import Parser
from bot.cli.resources import Resources
from bot.errors import UserError


def add_commands(root: Parser) -> None:
    summary = "Start the bot with the token in DISCORD_TOKEN"
    root.add_command("run", summary, _start_bot, has_json=False).set_defaults(is_server=True)


def _start_bot(_: argparse.Namespace, resources: Resources) -> int:
    settings = resources.settings
    if not settings.token:
        raise UserError(
            "DISCORD_TOKEN is not set: put your bot's token in the environment or in .env, "
            "or try `drawodds demo`, which needs none."
        )
    from bot.runtime.serve import run_bot

    return run_bot(settings)
