"""Formatting of errors and examples in command-line syntax."""

import re
import shlex
from collections.abc import Sequence

from bot.errors import (
    AmbiguousSplitError,
    Correction,
    Example,
    GameRequiredError,
    IncompleteDeckError,
    UserError,
)
from bot.models.request import COMMANDS

_SLASH_COMMAND_PATTERN = re.compile(
    rf"(?<![^\s(“`])/({'|'.join(COMMANDS)}|deck|settings|help|privacy)(?![\w/-]|\.\w)"
)


def translate_commands(text: str) -> str:
    """Replace each slash command in `text`, such as `/odds`, with `drawodds odds`."""
    return _SLASH_COMMAND_PATTERN.sub(r"drawodds \1", text)


def format_command_line(example: Example) -> str:
    """Return `example` as shell arguments, such as `--want '2 lands' --game magic`."""
    arguments = ["drawodds", *example.command.split()] if example.command else []
    for name, value in example.options.items():
        arguments += [f"--{name}"] if value is True else [f"--{name}", str(value)]
    return shlex.join(arguments)


def _correct_arguments(arguments: Sequence[str], correction: Correction) -> list[str] | None:
    """Return `arguments` with `correction` applied, or None if none of them is its source."""
    option, source, value = correction
    flags = [f"--{option}"] if option else ["--deck", "--other"]
    # `deck` is followed by a subcommand, and takes its deck and its question as positional arguments.
    indexes = range(2 if arguments[0] == "deck" else 1, len(arguments))
    for index in sorted(indexes, key=lambda index: arguments[index - 1] not in flags):
        flag, _, attached_value = arguments[index].partition("=")
        if arguments[index] == source or (flag in flags and attached_value == source):
            argument = value if arguments[index] == source else f"{flag}={value}"
            return [*arguments[:index], argument, *arguments[index + 1 :]]
    return None


def format_error(error: UserError, arguments: Sequence[str] = ()) -> str:
    """Return the message of `error`, its span and example, and the equivalent of Discord's controls.

    `arguments` are those of the failed command, which is printed once with each correction.
    """
    lines = [translate_commands(error.message)]
    if error.span and error.span.is_partial and not isinstance(error, IncompleteDeckError):
        lines.append(f"In --{error.span.option}: {error.span.format_excerpt()}")
    commands = [
        shlex.join(["drawodds", *corrected])
        for correction in error.corrections
        if arguments and (corrected := _correct_arguments(arguments, correction))
    ]
    if commands:
        lines += ["Did you mean:", *(f"  {command}" for command in commands)]
    elif error.example:
        lines.append(f"For example: {format_command_line(error.example)}")
    if isinstance(error, GameRequiredError):
        lines.append("Or set your usual game once: drawodds settings --game NAME")
    elif isinstance(error, AmbiguousSplitError):
        lines += [f"  {choice}" for choice in error.choices]
        lines.append(
            "For a file, add --choice NUMBER, or --outside CARDS for other cards that are not shuffled. "
            f"For a saved deck, give either to: drawodds deck answer {shlex.quote(error.deck)}"
        )
    elif isinstance(error, IncompleteDeckError):
        lines.append(
            f"For a saved deck: drawodds deck answer {shlex.quote(error.deck)} with --commander CARD, "
            "or with --cards CARDS --type TYPE. Most types come with: drawodds cards update"
        )
    return "\n".join(lines)
