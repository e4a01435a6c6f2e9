"""A process that updates the stale card indexes and prints the outcomes as one JSON object.

As a separate process it cannot delay replies, and its memory is released when it exits.
"""

import json
import os
import sys
from pathlib import Path
from threading import Thread

from bot.cards.update import get_providers, update_cards
from bot.tracebacks import format_traceback


def main(directory: str, mirror: str) -> None:
    Thread(target=_wait_for_parent_exit, daemon=True).start()
    if sys.platform != "win32":
        os.nice(10)
    outcomes: dict[str, object] = {}
    try:
        outcomes.update(update_cards(Path(directory), get_providers(mirror)).items())
    except Exception as error:
        outcomes["all"] = format_traceback(error)
    print(json.dumps(outcomes, default=str))


def _wait_for_parent_exit() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
