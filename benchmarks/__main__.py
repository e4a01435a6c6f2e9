"""Measure Draw Odds beside its peers, and print Markdown tables of each figure against its target."""

import argparse
import gc
import os
import platform
import re
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from random import randrange
from tempfile import TemporaryDirectory

import psutil

from benchmarks.figures import HEADING
from benchmarks.inputs import BenchmarkInputs

SECTIONS = ("engine", "play", "effects", "mana", "decks", "replies", "terminal", "wide", "capacity")

_SHARED = Path(__file__).resolve().parents[2] / "shared"
_PEERS = ("icepool", "scipy", "urn-calculator", "matplotlib")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of: {', '.join(SECTIONS)}")
    parser.add_argument("--seed", type=int, default=randrange(10**6), help="repeat a run's random questions")
    parser.add_argument("--quick", action="store_true", help="a tenth of the load, and fewer repeats")
    parser.add_argument(
        "--lists", type=Path, default=_SHARED, metavar="DIR", help="holds cards/ and decklists/"
    )
    args = parser.parse_args()
    if unknown := set(args.sections).difference(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    shared = args.lists if (args.lists / "decklists").is_dir() else None
    print(_describe_hardware(), f"Seed {args.seed}.")
    print("Real lists and all card facts." if shared else "Sample decks and no card facts.")
    with TemporaryDirectory() as directory:
        inputs = BenchmarkInputs(shared, Path(directory), args.seed, args.quick)
        for name in args.sections or SECTIONS:
            section = import_module(f"benchmarks.{name}")
            gc.freeze()  # Otherwise each timed collection would traverse every loaded library.
            print(f"\n## {name.capitalize()}\n\n{(section.__doc__ or '').strip()}\n\n{HEADING}")
            for figure in section.run_section(inputs):
                print(figure.format_row(), flush=True)


def _describe_hardware() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, {platform.system()}, "
        f"load average {psutil.getloadavg()[0]:.1f} at the start.\n"
        f"Python {platform.python_version()}, {', '.join(f'{name} {version(name)}' for name in _PEERS)}."
    )


if __name__ == "__main__":
    main()
