"""`drawodds db`: back the database up, restore it, or copy it into another."""

import argparse
from pathlib import Path

from bot.cli.output import print_result
from bot.cli.overwrite import BACKUP, add_force_option, check_outputs
from bot.cli.parser import Parser, parse_text
from bot.cli.resources import Resources


def add_commands(root: Parser) -> None:
    group = root.add_command("db", "Back up, restore or copy the database")
    backup = group.add_command("backup", "Write a backup, even while the bot runs", _create_backup)
    backup.add_argument(
        "file", metavar="FILE", nargs="?", type=Path, help="Default: a dated file in the backups directory"
    )
    add_force_option(backup)
    restore = group.add_command("restore", "Replace everything stored with a backup", _restore_backup)
    restore.add_argument("file", metavar="FILE", type=Path)
    copy = group.add_command(
        "copy", "Copy an SQLite database into an empty one, such as PostgreSQL", _copy_database
    )
    copy.add_argument(
        "--from", dest="source", metavar="FILE", type=Path, help="Default: the data directory's database"
    )
    copy.add_argument("--to", metavar="URL", type=parse_text, help="Default: DRAWODDS_DATABASE_URL")


def _create_backup(args: argparse.Namespace, resources: Resources) -> int:
    from bot.storage.backup import write_backup, write_dated_backup

    if args.file:
        check_outputs(resources, {args.file: BACKUP}, force=args.force)
    database = resources.open_database()
    path = resources.run(
        write_backup(database, args.file) if args.file else write_dated_backup(database, "manual")
    )
    return print_result(args, f"Backed up to {path}", {"backup": str(path)})


def _restore_backup(args: argparse.Namespace, resources: Resources) -> int:
    from bot.storage.backup import restore_backup

    replaced_path = resources.run(restore_backup(resources.open_database(), args.file))
    return print_result(
        args,
        f"Restored {args.file}. What it replaced is in {replaced_path}",
        {"restored": str(args.file), "replaced": str(replaced_path)},
    )


def _copy_database(args: argparse.Namespace, resources: Resources) -> int:
    from bot.storage.backup import copy_into

    source = args.source or resources.settings.default_database_file
    deck_count = resources.run(copy_into(resources.open_database(args.to), source))
    return print_result(args, f"Copied everything in {source}. Decks: {deck_count:,}.", {"decks": deck_count})
