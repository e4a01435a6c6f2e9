"""`drawodds cards`: download card facts, or import them from tables."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from bot.cli.parser import Parser
from bot.cli.resources import Resources


def add_commands(root: Parser) -> None:
    group = root.add_command("cards", "Download or import card facts")
    group.add_command(
        "update", "Download them from Scryfall, YGOPRODeck and TCGdex", _update_cards, has_json=False
    )
    parser = group.add_command(
        "import",
        "Load ygo.tsv.gz, mtg.tsv.gz and ptcg.tsv.gz from a directory",
        _import_cards,
        has_json=False,
    )
    parser.add_argument("directory", metavar="DIR", type=Path)


def _update_cards(_: argparse.Namespace, resources: Resources) -> int:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    from bot.cards.credits import CREDITS
    from bot.cards.index import CardIndex, Family, IndexEntry
    from bot.cards.update import get_providers, update_cards

    settings = resources.settings
    directory = settings.cards_dir
    columns = "{task.description}", BarColumn(), "{task.completed:,.0f} cards", TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:

        def track_progress(family: Family, entries: Iterator[IndexEntry]) -> Iterator[IndexEntry]:
            # Providers do not report a total in advance, so use the size of the existing index.
            task = progress.add_task(
                family, total=CardIndex(family.get_index_path(directory)).count_cards() or None
            )
            for entry in entries:
                progress.advance(task)
                yield entry

        results = update_cards(
            directory, get_providers(settings.cards_mirror), only_due=False, watch=track_progress
        )
    for family, result in results.items():
        if isinstance(result, int):
            print(f"{family}: {result:,} cards")
        else:
            print(result, file=sys.stderr)
    print(CREDITS)
    return 0 if all(isinstance(result, int) for result in results.values()) else 1


def _import_cards(args: argparse.Namespace, resources: Resources) -> int:
    from bot.cards.tables import import_tables

    for family, count in import_tables(args.directory, resources.settings.cards_dir).items():
        print(f"{family}: {count:,} cards")
    return 0
