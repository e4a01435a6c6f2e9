import pytest

from bot.ui.payloads import CalculationState

# Every request key that release 0.1.0 stores, with a value of its type.
STORED_OPTIONS = {
    **dict.fromkeys(["want", "cards", "deck", "gone", "keep", "rows", "columns", "hand", "other"], "ash"),
    **dict.fromkeys(["copies", "size", "drawn", "turn", "extra", "basics", "mulligans", "attempts"], 3),
    **dict.fromkeys(["starters", "supporters", "energy", "lands", "seed"], 0),
    **dict.fromkeys(["target", "knockout"], 12.5),
    "game": "magic",
    "going": "second",
    "effects": False,
    "swap": "-1 ash",
    "vary": "ash 1-3",
}


@pytest.mark.parametrize("command", ["odds", "table", "opening", "compare", "tune", "draw"])
def test_every_stored_request_key_round_trips(command):
    requests = [{"command": command, **STORED_OPTIONS}]
    state = CalculationState.from_json({"requests": requests, "usual_game": None, "origin": None})
    assert state.to_json()["requests"] == requests
