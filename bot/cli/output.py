"""Printing of results, and writing of output files."""

import argparse
import json
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from bot.cli.error_format import translate_commands
from bot.files import write_atomically
from bot.models.report import Report
from bot.render.data import to_json
from bot.render.text import strip_control_codes, to_text


def sanitize_text(text: str) -> str:
    return "\n".join(map(strip_control_codes, text.split("\n")))


def print_result(args: argparse.Namespace, text: str, data: Mapping[str, Any]) -> int:
    """Print `text` or, under --json, `data`. Return the exit status."""
    print(json.dumps(data, indent=2) if args.json else sanitize_text(text))
    return 0


def print_report(args: argparse.Namespace, report: Report, *, details: bool = False) -> int:
    print(to_json(report) if args.json else translate_commands(to_text(report, details)))
    return 0


def write_files(files: Mapping[Path, bytes]) -> None:
    """Write `files` atomically. No path is replaced until every temporary file has been written."""
    with ExitStack() as stack:
        for path, data in files.items():
            stack.enter_context(write_atomically(path)).write_bytes(data)
