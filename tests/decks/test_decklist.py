from dataclasses import replace

import pytest

from bot.decks.decklist import Decklist, Entry, Part
from bot.errors import UserError

# Stored in existing databases. A schema change needs a new version, and this text must still load.
VERSION_1 = (
    '{"version":1,"game":"pokemon","entries":['
    '{"copies":4,"card":"Flabébé SVI 91","part":"main","tags":["lead","starter"],"kind":"pokemon",'
    '"types":["basic","pokemon"],"after_gap":true},{"copies":1,"card":"Iono","part":"unmarked"}],'
    '"questions":{"good":"starter and iono"},"empty_tags":["brick"],"problems":["Not read."]}'
)
DECKLIST = Decklist(
    entries=(
        Entry(
            copies=4,
            card="Flabébé SVI 91",
            part=Part.MAIN,
            tags=frozenset({"starter", "lead"}),
            kind="pokemon",
            types=frozenset({"pokemon", "basic"}),
            after_gap=True,
        ),
        Entry(1, "Iono"),
    ),
    game="pokemon",
    questions={"good": "starter and iono"},
    empty_tags=frozenset({"brick"}),
    problems=("Not read.",),
)


def test_version_1_loads_with_exclusive_tags():
    assert Decklist.from_json(VERSION_1) == replace(DECKLIST, exclusive_tags={"starter", "lead", "brick"})


def test_version_2_is_written_and_read():
    stored = (
        '{"version":2,"game":"magic","entries":[{"copies":4,"card":"Forest","part":"main",'
        '"removed_tags":["land"]}],"questions":{},"empty_tags":[],"problems":[],"exclusive_tags":["instant"]}'
    )
    entry = Entry(4, "Forest", Part.MAIN, removed_tags=frozenset({"land"}))
    decklist = Decklist((entry,), "magic", exclusive_tags=frozenset({"instant"}))
    assert decklist.to_json() == stored
    assert Decklist.from_json(stored) == decklist
    assert Decklist.from_json(DECKLIST.to_json()) == DECKLIST
    assert " ".join(Part) == "unmarked main confirmed mixed extra side commander companion start out"


def test_a_newer_version_is_refused():
    with pytest.raises(UserError, match="newer version"):
        Decklist.from_json('{"version":3}')
