"""`drawodds odds`, `table`, `opening`, `compare`, `tune` and `draw`."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from bot.cli.output import print_report, write_files
from bot.cli.overwrite import add_force_option, check_outputs
from bot.cli.parser import Parser, parse_text
from bot.cli.resources import Resources
from bot.errors import UserError
from bot.models.report import Report
from bot.models.request import COMMANDS, Request

_DESCRIPTION_OVERRIDES = {
    "deck": "A decklist file, or the name of a saved deck",
    "other": "The decklist file or saved deck to compare with",
}


def add_command(root: Parser, name: str) -> None:
    command = COMMANDS[name]
    parser = root.add_command(name, command.description, _run_calculation)
    parser.set_defaults(command=name)
    parser.add_flag("details", "Also print the working and long tables")
    parser.add_argument(
        "--chart", type=_build_path_converter(".png"), metavar="FILE.png", help="Write the chart"
    )
    parser.add_argument(
        "--export",
        type=_build_path_converter(".csv", ".pdf"),
        metavar="FILE.csv|FILE.pdf",
        help="Write the whole answer",
    )
    add_force_option(parser)
    parser.add_argument(
        "--choice",
        type=int,
        nargs="+",
        default=[],
        metavar="NUMBER",
        help="For a decklist file: the answer when asked which cards are shuffled; one per question",
    )
    parser.add_argument(
        "--outside",
        type=parse_text,
        metavar="CARDS",
        help="For a decklist file: cards that are not shuffled",
    )
    for option, declaration in command.options.items():
        parser.add_request_option(option, _DESCRIPTION_OVERRIDES.get(option, declaration.description))


def _build_path_converter(*suffixes: str) -> Callable[[str], Path]:
    """Return a converter to Path that accepts only file names with one of `suffixes`."""

    def parse_path(value: str) -> Path:
        if Path(value).suffix.lower() not in suffixes:
            raise argparse.ArgumentTypeError(f"the file's name must end in {' or '.join(suffixes)}")
        return Path(value)

    return parse_path


def _run_calculation(args: argparse.Namespace, resources: Resources) -> int:
    from bot.calculations.dispatch import build_report
    from bot.cli.context import build_context

    request = Request(args.command, **{name: getattr(args, name) for name in COMMANDS[args.command].options})
    outputs = {path: path.suffix.lower() for path in (args.chart, args.export) if path}
    check_outputs(resources, outputs, [request.deck, request.other], force=args.force)
    context = build_context(resources, request, args.choice, args.outside)
    report = build_report(request, replace(context, brief=not (args.details or args.export)))
    write_files({path: _render_report(report, suffix) for path, suffix in outputs.items()})
    return print_report(args, report, details=args.details)


def _render_report(report: Report, suffix: str) -> bytes:
    if suffix == ".csv":
        from bot.render.sheet import to_csv

        return to_csv(report)
    if suffix == ".pdf":
        from bot.render.pdf import to_pdf

        return to_pdf(report)
    if report.chart is None:
        raise UserError("This answer has no chart. Leave out --chart.")
    from bot.render.chart import render_png

    return render_png(report.chart, report.reading)
