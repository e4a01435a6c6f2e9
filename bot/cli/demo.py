"""`drawodds demo`: the real bot in a local page, with no token."""

import argparse
from importlib.util import find_spec

from bot.cli.parser import Parser
from bot.cli.resources import Resources
from bot.errors import UserError

_REQUIRED_MODULES = ("simcord", "linkify_it", "markdown_it", "regex")


def add_commands(root: Parser) -> None:
    summary = "Try the bot in a local browser page, with no token"
    parser = root.add_command("demo", summary, _run_demo, has_json=False)
    parser.add_argument("--port", type=int, help="The port on 127.0.0.1; by default, any that is free")
    parser.set_defaults(is_server=True)


def _run_demo(args: argparse.Namespace, resources: Resources) -> int:
    if not all(map(find_spec, _REQUIRED_MODULES)):
        raise UserError(
            "The demo is an optional extra. In the project's directory, run: pip install '.[demo]'"
        )
    if args.port is not None and not 0 < args.port < 2**16:
        raise UserError("--port must be from 1 to 65535.")
    import asyncio

    from bot.cli.demo_server import serve_demo

    asyncio.run(serve_demo(args.port, resources.settings))
    return 0
