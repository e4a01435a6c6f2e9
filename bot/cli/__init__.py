"""The `drawodds` command."""

from bot.cli.entry import main

__all__ = ["main"]
