"""One user's session, which uses every command that Discord and the terminal share."""

from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from benchmarks.inputs import GAMES, BenchmarkInputs, generate_ten_combos

ODDS, HEAT_MAP = "one group", "20×6 heat map"


class Step(NamedTuple):
    command: str
    options: dict[str, Any]
    case: str = ""


def build_single_group_step(number: int) -> Step:
    return Step("odds", {"copies": 5 + number % 13, "size": 40 + number % 21, "game": "yugioh"}, ODDS)


def iter_session_steps(inputs: BenchmarkInputs, number: int) -> Iterator[Step]:
    """Yield the commands in dependency order. Each `number` under 40 gives different options."""
    rng, size = Random(inputs.seed + number), 40 + number
    names = {game: f"{game} {number}" for game in GAMES}
    deck, listed = names["yugioh"], inputs.load_deck("yugioh")
    first, second = (card.name for card in rng.sample([c for c in listed.main if '"' not in c.name], 2))
    combos = {"deck": deck, "want": generate_ten_combos(listed, rng)}

    yield build_single_group_step(number)
    copies = {"game": "yugioh", "rows": f"copies {1 + number % 9}-{20 + number % 9}"}
    yield Step("table", copies | {"columns": f"size {size}-{size + 5}"}, HEAT_MAP)
    yield Step("table", copies | {"size": size}, "one axis")
    for game, name in names.items():
        yield Step("deck save", {"name": name, "list": inputs.read_list(game)}, game)
        yield Step("opening", {"deck": name}, game)
    lands = {"game": "magic", "lands": 20 + number % 8, "size": 20 + size, "want": "3 lands by turn 3"}
    yield Step("opening", lands | {"hand": "2 land, 5 other"}, "keep or mulligan")
    yield Step("odds", combos, "ten combos")
    yield Step("compare", combos | {"swap": f'-1 "{first}", +1 "{second}"'}, "ten combos")
    yield Step("tune", combos, "ten combos")
    yield Step("deck tag", {"deck": deck, "tag": "key", "cards": f'"{first}", "{second}"'})
    yield Step("deck question", combos | {"name": "good"})
    yield Step("draw", {"deck": deck})
    yield Step("deck show", {"deck": deck})
    yield Step("deck export", {"deck": deck})
    yield Step("deck list", {})
    yield Step("deck answer", {"deck": deck, "game": "yugioh"})
    yield Step("deck rename", {"deck": deck, "name": f"old {number}"})
    yield Step("deck delete", {"deck": f"old {number}"})
    yield Step("deck undo", {})
    yield Step("settings", {"game": rng.choice(GAMES)})
    yield Step("privacy", {})
    yield Step("help", {})


def format_step_label(step: Step, prefix: str) -> str:
    return f"`{prefix}{step.command}`" + f", {step.case}" * bool(step.case)
