"""Commands that write files, and a data directory that cannot be written."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image

from tests.bot_process import get_executable
from tests.catalog import build_small_catalog

ODDS = "odds --deck Burn --want bolt"
WRITING_COMMANDS = [
    "db backup out.db",
    "deck export Burn --file out.txt",
    f"{ODDS} --chart out.png",
    f"{ODDS} --export out.csv",
    f"{ODDS} --export out.pdf",
]


@pytest.fixture(autouse=True)
def save_deck(drawodds):
    drawodds("deck save Burn --list '4 Lightning Bolt, 56 Mountain' --game magic")


def write_unrelated_file(path):
    """Write a valid file of the type that the suffix of `path` names."""
    if path.suffix == ".db":
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("CREATE TABLE alembic_version (version_num)")
    elif path.suffix in (".png", ".pdf"):
        Image.new("P", (8, 8)).save(path)
    else:
        path.write_text("4,Shock\n56,Mountain\n", encoding="utf-8-sig")


@pytest.mark.parametrize("command", WRITING_COMMANDS)
def test_an_unrelated_file_is_replaced_only_with_force(drawodds, command):
    path = Path(command.split()[-1])
    write_unrelated_file(path)
    original = path.read_bytes()
    assert "--force" in drawodds.run_failing(command)
    assert path.read_bytes() == original
    drawodds(f"{command} --force")
    assert path.read_bytes() != original


@pytest.mark.parametrize("command", WRITING_COMMANDS)
def test_an_empty_file_and_an_earlier_output_are_replaced(drawodds, command):
    path = Path(command.split()[-1])
    path.touch()
    drawodds(command)
    earlier = path.read_bytes()
    drawodds("deck save Burn --list '3 Lightning Bolt, 57 Mountain' --game magic")
    drawodds(command)
    assert path.read_bytes() != earlier


def test_a_backup_does_not_replace_another_live_database(drawodds):
    shutil.copy("data/drawodds.db", "other.db")
    assert "--force" in drawodds.run_failing("db backup other.db")


@pytest.mark.parametrize("command", WRITING_COMMANDS)
def test_force_never_replaces_the_database(drawodds, command):
    Path(command.split()[-1]).symlink_to("data/drawodds.db")
    assert "itself" in drawodds.run_failing(f"{command} --force")
    assert "39.95%" in drawodds(ODDS)


def run_with_file_permissions(command):
    """Run `drawodds` as a process to which file permissions apply, even if the tests run as root."""
    drop_override = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    prefix = drop_override if os.geteuid() == 0 else []
    return subprocess.run([*prefix, get_executable(), *command.split()], capture_output=True, text=True)


@pytest.mark.skipif(sys.platform != "linux", reason="uses Linux permissions and capabilities")
@pytest.mark.parametrize("has_wal", [False, True])
def test_a_read_only_data_directory_can_be_read(drawodds, has_wal):
    build_small_catalog(Path("data/cards"))
    drawodds("deck save Other --list '60 Mountain' --game magic")
    with closing(sqlite3.connect("data/drawodds.db", isolation_level=None)) as writer:
        writer.execute("UPDATE decks SET name = 'BURN' WHERE name = 'Burn'")
        if not has_wal:
            writer.close()
        for path in [Path("data"), *Path("data").rglob("*")]:
            path.chmod(0o500 if path.is_dir() else 0o400)
        try:
            assert "BURN" in run_with_file_permissions("deck list").stdout
            assert "39.95%" in run_with_file_permissions(ODDS).stdout
            assert run_with_file_permissions("db backup copy.db").returncode == 0
            process = run_with_file_permissions("deck delete Burn")
            assert (process.returncode, "cannot be written" in process.stderr) == (2, True)
        finally:
            for path in [Path("data"), *Path("data").rglob("*")]:
                path.chmod(0o700)
