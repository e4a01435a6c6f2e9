"""An `ArgumentParser` that raises UserError, and the converters of option values."""

import argparse
import math
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import takewhile
from typing import Any, NoReturn, TypeAlias

from bot.cli.resources import Resources
from bot.errors import UserError
from bot.models.request import COMMANDS, OPTIONS

Handler: TypeAlias = Callable[[argparse.Namespace, Resources], int]
"""Executes a command and returns its exit status."""

STANDARD_INPUT = "-"


class Parser(argparse.ArgumentParser):
    def __init__(self, command_metavar: str = "ACTION", **options: Any) -> None:
        self.commands: dict[str, Parser] = {}
        self._command_metavar = command_metavar
        self._actions_by_option: dict[str, argparse.Action] = {}
        self._is_required_by_operand: dict[str, bool] = {}
        super().__init__(allow_abbrev=False, **options)

    @cached_property
    def _command_group(self) -> Any:
        return self.add_subparsers(metavar=self._command_metavar, required=not self.get_default("handler"))

    def add_command(
        self, name: str, summary: str, handler: Handler | None = None, *, has_json: bool = True
    ) -> "Parser":
        """Add a subcommand that calls `handler` or, without one, a group of subcommands."""
        parser: Parser = self._command_group.add_parser(name, help=summary, description=summary)
        self.commands[name] = parser
        if handler:
            parser.set_defaults(handler=handler)
            if has_json:
                parser.add_flag("json", "Print the result as JSON")
        return parser

    def add_argument(self, *names: str, group: Any = None, **options: Any) -> argparse.Action:
        """Add an argument, to the mutually exclusive `group` if one is given."""
        add = group.add_argument if group else super().add_argument
        action: argparse.Action = add(*names, **options)
        self._actions_by_option.update(dict.fromkeys(action.option_strings, action))
        return action

    def add_flag(self, name: str, summary: str) -> None:
        """Add `--name` and `--no-name`. The default is False."""
        self.add_argument(f"--{name}", action=argparse.BooleanOptionalAction, default=False, help=summary)

    def add_operand(self, name: str, summary: str, *, required: bool = True) -> None:
        """Add a value that is given by position or, as in Discord, by name: `--name VALUE`."""
        self._is_required_by_operand[name] = required
        self.add_argument(f"--{name}", type=parse_text, help=summary)
        metavars = (
            operand.upper() if is_required else f"[{operand.upper()}]"
            for operand, is_required in self._is_required_by_operand.items()
        )
        self.usage = f"%(prog)s {' '.join(metavars)} [options]"

    def add_request_option(self, name: str, description: str = "") -> None:
        """Add the option `name` as `bot.models` declares it, optionally with another `description`."""
        option, flag = OPTIONS[name], f"--{name}"
        summary = (description or option.description).replace("%", "%%")
        if option.kind is bool:
            self.add_argument(
                flag, type=_parse_boolean, nargs="?", const=True, metavar="true|false", help=summary
            )
            self.add_argument(
                f"--no-{name}", dest=name, action="store_const", const=False, help=f"Same as {flag} false"
            )
        elif option.choices:
            summary += f": {', '.join(option.choices)}"
            self.add_argument(flag, type=str.lower, choices=option.choices, metavar="NAME", help=summary)
        else:
            converter, metavar = _CONVERTERS[option.kind]
            self.add_argument(flag, type=converter, metavar=metavar, help=summary)

    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message[0].upper()}{message[1:].rstrip('.')}. See {self.prog} --help.")

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        parsed, unknown = super().parse_known_args(self._join_option_values(args), namespace)
        if self._is_required_by_operand:
            unknown = self._assign_operands(parsed, unknown)
        if unknown:
            self.error(self._describe_unknown_argument(unknown[0]))
        for name, is_required in self._is_required_by_operand.items():
            if is_required and getattr(parsed, name) is None:
                self.error(f"{name.upper()} is missing")
        return parsed, unknown

    def _assign_operands(self, parsed: argparse.Namespace, arguments: list[str]) -> list[str]:
        """Assign `arguments` in order to the operands that are unset in `parsed`. Return the remainder."""
        for argument in takewhile(lambda argument: argument != "--", arguments):
            if argument.startswith("--") or self._is_discord_option(argument):
                return [argument]
        arguments = [argument for argument in arguments if argument != "--"]
        for name in self._is_required_by_operand:
            if arguments and getattr(parsed, name) is None:
                try:
                    setattr(parsed, name, parse_text(arguments.pop(0)))
                except argparse.ArgumentTypeError as error:
                    self.error(f"{name.upper()}: {error}")
        return arguments

    def _is_discord_option(self, argument: str) -> bool:
        name, _, value = argument.partition(":")
        return bool(value[:1].strip()) and f"--{name}" in self._actions_by_option

    def _join_option_values(self, arguments: Sequence[str]) -> list[str]:
        """Rewrite `--option value` as `--option=value`, so that a value may start with a dash.

        Raises UserError if an option that takes a value is repeated.
        """
        actions = self._actions_by_option
        joined: list[str] = []
        for argument in arguments:
            if argument.partition("=")[2] == "--" and argument.startswith("--"):
                self.error(f"{argument[:-3]} needs a value other than --")
            needs_value = joined and joined[-1] in actions and actions[joined[-1]].nargs is None
            if needs_value and not argument.startswith("--") and argument not in actions:
                joined[-1] += f"={argument}"
            else:
                joined.append(argument)
        used_actions = [
            actions[name] for argument in joined if (name := argument.partition("=")[0]) in actions
        ]
        for action in used_actions:
            if action.nargs != 0 and used_actions.count(action) > 1:
                self.error(f"{action.option_strings[0]} is given twice")
        return joined

    def _describe_unknown_argument(self, argument: str) -> str:
        from difflib import get_close_matches

        if self._is_discord_option(argument):
            return f"in the terminal, {argument} is written --{argument.replace(':', ' ', 1)}"
        if not argument.startswith("-"):
            return f"“{argument}” belongs to no option. Put quotes around a value that has spaces"
        option = argument.partition("=")[0]
        if option == "--private":
            return "--private applies only in Discord"
        command_names = [name for name, command in COMMANDS.items() if option[2:] in command.options]
        if command_names and self.get_default("command"):
            return f"{option} does not apply to this command; it is for {', '.join(command_names)}"
        matches = get_close_matches(option, self._actions_by_option, 1)
        return f"there is no option {option}" + "".join(f" (did you mean {match}?)" for match in matches)


def parse_text(value: str) -> str:
    """Return `value`. Reject a blank one, such as an unset shell variable, and undecodable bytes."""
    if not value.strip():
        raise argparse.ArgumentTypeError("the value is empty")
    if any("\ud800" <= character <= "\udfff" for character in value):
        raise argparse.ArgumentTypeError("the value is not valid UTF-8")
    return value


def _parse_integer(value: str) -> int:
    try:
        number = int(value)
    except ValueError:
        raise argparse.ArgumentTypeError(f"“{value[:40]}” is not a whole number") from None
    # The range of Discord's integer options, so that both front ends accept the same requests.
    if abs(number) >= 2**53:
        raise argparse.ArgumentTypeError("that number is too large")
    return number


def _parse_percentage(value: str) -> float:
    try:
        number = float(value.removesuffix("%"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise argparse.ArgumentTypeError(f"“{value[:40]}” is not a number such as 90 or 87.5")
    return number


def _parse_boolean(value: str) -> bool:
    if value.lower() not in ("true", "false"):
        raise argparse.ArgumentTypeError(f"write true or false, not “{value[:40]}”")
    return value.lower() == "true"


_CONVERTERS: dict[type, tuple[Callable[[str], object], str]] = {
    int: (_parse_integer, "N"),
    float: (_parse_percentage, "PERCENT"),
    str: (parse_text, "TEXT"),
}
