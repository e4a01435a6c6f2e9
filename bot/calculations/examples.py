"""The example requests of /help, by game. None needs a saved deck or card facts."""

from typing import Any, NamedTuple

from bot.errors import Example
from bot.games.rules import GAMES, Game
from bot.models.request import COMMANDS, Request


class HelpExample(NamedTuple):
    label: str
    question: str
    request: Request

    @property
    def invocation(self) -> Example:
        """The command and its options, in the order in which the command declares them."""
        command, values = self.request.command, self.request.to_dict()
        return Example(
            command, **{name: values[name] for name in COMMANDS[command].options if name in values}
        )


_Entry = tuple[str, str, str, dict[str, Any]]

# fmt: off
_GAME_EXAMPLES: dict[str, list[_Entry]] = {
    "yugioh": [
        ("A three-of", "How often do I open a three-of?", "odds", {"copies": 3}),
        ("Starter + hand trap", "A starter and a hand trap together?", "odds",
         {"cards": "12 starter, 9 handtrap", "want": "starter and handtrap"}),
        ("How many starters", "How many starters for 90%, at 40 cards or a few more?", "table",
         {"rows": "copies 9-16", "columns": "size 40-43", "target": 90}),
        ("Prosperity", "What does Pot of Prosperity add?", "odds",
         {"cards": "9 starter, 3 prosperity", "want": "starter", "effects": True}),
        ("Best ratio", "What is the best split of starters and hand traps?", "tune",
         {"cards": "12 starter, 9 handtrap, 19 engine", "want": "starter and handtrap and 2 engine",
          "vary": "starter 8-16, handtrap 6-14, engine 12-24"}),
    ],
    "magic": [
        ("Opening lands", "How do my opening hands look on 24 lands?", "opening", {"lands": 24}),
        ("Land drops", "How many lands for four by turn 4?", "table",
         {"cards": "24 land", "want": "4 lands", "turn": 4, "rows": "land 20-28"}),
        ("Mulligan for it", "How often do I find a four-of if I mulligan twice for it?", "odds",
         {"copies": 4, "mulligans": 2}),
        ("Keep one land?", "Do I keep a one-lander on the draw?", "opening",
         {"cards": "24 land", "hand": "1 land, 6 other", "want": "3 lands by turn 3", "going": "second"}),
        ("Cut two lands", "What does cutting two lands cost?", "compare",
         {"cards": "24 land, 36 spell", "swap": "-2 land, +2 spell", "want": "3 lands by turn 3"}),
    ],
    "commander": [
        ("Sol Ring", "How often do I have Sol Ring on turn 1?", "odds", {"copies": 1, "turn": 1}),
        ("Lands and ramp", "Three lands and ramp by turn 3, with the free mulligan?", "odds",
         {"cards": "37 land, 10 ramp", "want": "3 lands and ramp by turn 3", "mulligans": 1}),
        ("How much ramp", "How much ramp to see a piece by turn 2?", "table",
         {"rows": "copies 8-16", "turn": 2, "target": 75}),
        ("Opening lands", "How do my opening hands look on 37 lands?", "opening", {"lands": 37}),
    ],
    "brawl": [
        ("Opening lands", "How do my opening hands look on 24 lands?", "opening", {"lands": 24}),
        ("100 cards", "And on 40 lands in a 100-card deck?", "opening", {"lands": 40, "size": 99}),
        ("Land drops", "Three lands by turn 3, with the free mulligan?", "odds",
         {"cards": "24 land", "want": "3 lands by turn 3", "mulligans": 1}),
    ],
    "oathbreaker": [
        ("Opening lands", "How do my opening hands look on 22 lands?", "opening", {"lands": 22}),
        ("One card", "How often do I see one card by turn 4?", "odds", {"copies": 1, "turn": 4}),
        ("Lands and ramp", "Two lands and ramp by turn 2, with the free mulligan?", "odds",
         {"cards": "22 land, 6 ramp", "want": "2 lands and ramp by turn 2", "mulligans": 1}),
    ],
    "pokemon": [
        ("Opening hand", "How does my deck start?", "opening",
         {"basics": 9, "starters": 5, "supporters": 15, "energy": 16}),
        ("Prized", "How often is my one-of prized?", "odds",
         {"cards": "1 tech", "basics": 10, "want": "tech prized"}),
        ("Both prized", "And both copies of a two-of?", "odds",
         {"cards": "2 tech", "basics": 10, "want": "2 tech prized"}),
        ("Candy on turn 2", "Rare Candy and my Stage 2 by turn 2?", "odds",
         {"cards": "4 candy, 3 evolution", "basics": 10, "want": "candy and evolution by turn 2"}),
    ],
    "pocket": [
        ("Opening hand", "How does a deck with five Basics start?", "opening", {"basics": 5}),
        ("A two-of", "How often do I see a two-of by turn 2?", "odds", {"copies": 2, "basics": 5, "turn": 2}),
        ("Sample hand", "What does a hand look like?", "draw", {"cards": "5 basic, 2 research, 2 ball"}),
    ],
}
# fmt: on


def _build_default_examples(game: Game) -> list[_Entry]:
    playset = game.copy_limit
    entries: list[_Entry] = [
        ("A full set", f"How often do I open a card I run {playset} of?", "odds", {"copies": playset}),
        ("Turn by turn", "When do I see it?", "table", {"copies": playset, "rows": "turn 1-6"}),
        ("A curve", "A one-drop and a two-drop on time?", "odds",
         {"cards": "6 early, 6 middle", "want": "early by turn 1 and middle by turn 2"}),
    ]  # fmt: skip
    if game.max_mulligans:
        entries.append(
            ("Mulligan for it", "And if I mulligan for a card?", "odds", {"copies": playset, "mulligans": 1})
        )
    return entries


EXAMPLES = {
    key: tuple(
        HelpExample(label, question, Request(command, game=key, **options))
        for label, question, command, options in _GAME_EXAMPLES.get(key) or _build_default_examples(game)
    )
    for key, game in GAMES.items()
}
