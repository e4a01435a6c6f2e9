"""`drawodds settings`, `privacy` and `help`."""

import argparse
import json
import shlex

from bot.cards.ban_list import BanList
from bot.cli.output import print_result
from bot.cli.parser import Parser
from bot.cli.resources import TERMINAL_USER_ID, Resources
from bot.errors import UserError
from bot.games.rules import GAMES

_NO_GAME = "none"


def add_commands(root: Parser) -> None:
    settings = root.add_command("settings", "Show or set your usual game and ban list", _run_settings)
    settings.add_argument(
        "--game",
        type=str.lower,
        choices=[*GAMES, _NO_GAME],
        metavar="NAME",
        help=f"{', '.join(GAMES)}; or {_NO_GAME} to clear it",
    )
    settings.add_argument(
        "--ban-list",
        type=str.lower,
        choices=[ban_list.value for ban_list in BanList],
        help="The Yu-Gi-Oh! ban list that tune follows",
    )
    privacy = root.add_command("privacy", "See, export or erase what is stored about a user", _run_privacy)
    privacy.add_argument("action", nargs="?", choices=("show", "export", "erase"), default="show")
    privacy.add_argument(
        "--user",
        type=_parse_user_id,
        default=TERMINAL_USER_ID,
        metavar="ID",
        help="A Discord user, in place of you",
    )
    privacy.add_flag("yes", "Confirm erasing, which cannot be undone")
    help_parser = root.add_command(
        "help", "List the commands, or the questions asked most in a game", _show_help
    )
    help_parser.add_argument("topic", nargs="?", type=str.lower, metavar="GAME|COMMAND")
    help_parser.set_defaults(root=root)


def _parse_user_id(value: str) -> int:
    if not value.isdecimal() or len(value) > 19 or int(value) >= 2**63:
        raise argparse.ArgumentTypeError(f"“{value[:40]}” is not a Discord user's id")
    return int(value)


def _run_settings(args: argparse.Namespace, resources: Resources) -> int:
    if args.game:
        game = None if args.game == _NO_GAME else args.game
        resources.run(resources.store.preferences.set_user_game(TERMINAL_USER_ID, game))
    if args.ban_list:
        resources.run(resources.store.preferences.set_ban_list(TERMINAL_USER_ID, BanList(args.ban_list)))
    defaults = resources.run(resources.store.preferences.get(TERMINAL_USER_ID))
    game = defaults.game
    text = f"Usual game: {GAMES[game].title}" if game else "No usual game. Set one with --game NAME."
    text += f"\nYu-Gi-Oh! ban list: {defaults.ban_list.label}"
    return print_result(args, text, {"game": game, "ban_list": defaults.ban_list.value})


def _run_privacy(args: argparse.Namespace, resources: Resources) -> int:
    if args.action == "export":
        print(json.dumps(resources.run(resources.store.privacy.export_records(args.user)), indent=2))
        return 0
    if args.action == "erase" and not args.yes:
        raise UserError("Erasing removes every deck, with its undo history, for good. Add --yes to go ahead.")
    record_counts = resources.run(resources.store.privacy.count_records(args.user))._asdict()
    if args.action == "erase":
        resources.run(resources.store.privacy.erase_records(args.user))
    lines = [f"  {kind.replace('_', ' ')}: {count:,}" for kind, count in record_counts.items()]
    return print_result(
        args, "\n".join(["Erased:" if args.action == "erase" else "Stored:", *lines]), record_counts
    )


def _show_help(args: argparse.Namespace, _: Resources) -> int:
    from bot.calculations.examples import EXAMPLES
    from bot.cards.credits import CREDITS
    from bot.cards.metadata import MAGIC
    from bot.cli.error_format import format_command_line

    if args.topic in EXAMPLES:
        examples = {
            example.question: format_command_line(example.invocation) for example in EXAMPLES[args.topic]
        }
        text = "\n\n".join(f"{question}\n  {line}" for question, line in examples.items())
        if args.topic in MAGIC:
            text += "\n\nTo check a list's lands against its spells, run drawodds mana --deck with its file."
        return print_result(args, text, {"examples": examples})
    if args.topic in args.root.commands:
        text = args.root.commands[args.topic].format_help().rstrip()
    elif args.topic is None:
        text = f"{args.root.format_help()}\n{CREDITS}"
    else:
        raise UserError(
            f"Help is by command or by game ({', '.join(GAMES)}), and {shlex.quote(args.topic)} is neither."
        )
    return print_result(args, text, {"help": text})
