"""The entry point: parse the arguments, run the handler and map exceptions to exit statuses."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import Any

from bot.cli import calculations
from bot.cli.error_format import format_error
from bot.cli.output import sanitize_text
from bot.cli.parser import Parser
from bot.cli.resources import Resources
from bot.errors import UserError
from bot.models.request import COMMANDS

_GC_THRESHOLD = 200_000
_EPILOG = "For example: drawodds odds --copies 3 --game yugioh. `drawodds help yugioh` shows more."


class _VersionAction(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any) -> None:
        from importlib.metadata import version

        print(f"drawodds {version('drawodds')}")
        parser.exit()


def build_parser(command: str = "") -> Parser:
    """Return the root parser. If `command` is a calculation, omit all others, to reduce start-up time."""
    parser = Parser(
        "COMMAND", prog="drawodds", description="Your odds of drawing what you need.", epilog=_EPILOG
    )
    parser.add_argument("--version", action=_VersionAction, nargs=0, help="Print the version")

    def print_help(*_: object) -> int:
        parser.print_help()
        return 0

    parser.set_defaults(handler=print_help)
    for name in [command] if command in COMMANDS else COMMANDS:
        calculations.add_command(parser, name)
    if command not in COMMANDS:
        from bot.cli import cards, database, decks, demo, personal, run

        for module in (decks, personal, run, demo, cards, database):
            module.add_commands(parser)
    return parser


def _reduce_garbage_collection() -> None:
    """Raise the GC threshold: a short command otherwise spends a quarter of its time scanning imports."""
    gc.set_threshold(_GC_THRESHOLD)
    atexit.register(gc.freeze)


def main(arguments: Sequence[str] | None = None) -> int:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As in the workers: NumPy's idle threads use processor time.
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A redirected Windows console would otherwise fail on the first ☆ in a card's name.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        arguments = sys.argv[1:] if arguments is None else arguments
        args = build_parser(*arguments[:1]).parse_args(arguments)
        if "is_server" not in args:
            _reduce_garbage_collection()
        with Resources() as resources:
            status: int = args.handler(args, resources)
        sys.stdout.flush()
    except UserError as error:
        print(sanitize_text(format_error(error, arguments or ())), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The pipe was closed, as by `head`. Redirect stdout so that the flush at exit does not fail too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status
