"""The calculation commands and their options, declared once for Discord, the terminal and validation."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, Self

from bot import limits
from bot.cards.ban_list import BanList
from bot.decks.deck import Deck
from bot.decks.typed_cards import NO_FACTS, TypedFacts
from bot.games.rules import GAMES
from bot.models.options import NameKind, Option

SEEDS = 1_000_000
"""The exclusive upper bound of a generated seed, which keeps it short enough to type."""

_QUERY_COMMANDS = ("odds", "table", "compare", "tune")
_ALL_COMMANDS = (*_QUERY_COMMANDS, "opening", "draw")
_COUNT = (0, limits.DECK_CARDS)
_POSITIVE_COUNT = (1, limits.DECK_CARDS)
_MAX_ATTEMPTS = 10_000


def _declare_option(
    kind: type, description: str, example: object, commands: tuple[str, ...], **schema: Any
) -> Any:
    """Return a field that defaults to None and carries its Option. `schema` holds the other Option fields."""
    return field(default=None, metadata={"option": Option(kind, description, example, commands, **schema)})


# fmt: off
@dataclass(frozen=True, slots=True)
class Request:
    """A calculation command with its unparsed options; None is an omitted option.

    The field names are public: they are the slash options, the terminal flags and the button payload keys.
    """

    command: str
    want: str | None = _declare_option(
        str, "What you need, such as: starter and 2 different handtraps. With copies, a count: 2-4",
        "starter and ash", _ALL_COMMANDS, names=NameKind.QUESTION,
        descriptions={
            "opening": "A question to lead with or, with hand, what the hand has to do: 3 lands by turn 3",
            "draw": "A question to check the hand against, such as: starter and handtrap",
        })
    copies: int | None = _declare_option(
        int, "How many cards in the deck count as a hit",
        3, _QUERY_COMMANDS, bounds=_COUNT, describes_cards=True)
    cards: str | None = _declare_option(
        str, "Groups typed on the spot, such as: 12 starter, 3 ash #handtrap",
        "12 starter, 3 ash #handtrap", _ALL_COMMANDS, describes_cards=True)
    deck: str | None = _declare_option(
        str, "A saved deck",
        "Branded", (*_ALL_COMMANDS, "mana"), names=NameKind.DECK, describes_cards=True)
    plan: str | None = _declare_option(
        str, "A siding plan of the deck, saved with /deck plan",
        "vs combo", (*_ALL_COMMANDS, "mana"), names=NameKind.PLAN)
    game: str | None = _declare_option(
        str, "Whose rules to use",
        "yugioh", (*_ALL_COMMANDS, "mana"), choices=tuple(GAMES))
    size: int | None = _declare_option(
        int, "Cards in the shuffled deck",
        40, _ALL_COMMANDS, bounds=_POSITIVE_COUNT)
    drawn: int | None = _declare_option(
        int, "Cards seen in all, in place of turn. With gone, the next cards drawn",
        5, (*_QUERY_COMMANDS, "draw"), bounds=_POSITIVE_COUNT)
    turn: int | None = _declare_option(
        int, "Your own nth turn, after its draw",
        3, _ALL_COMMANDS, bounds=_POSITIVE_COUNT)
    going: str | None = _declare_option(
        str, "Whether you go first or second",
        "second", (*_ALL_COMMANDS, "mana"), choices=("first", "second"))
    extra: int | None = _declare_option(
        int, "Extra cards seen, from cantrips or bonus draws",
        2, (*_QUERY_COMMANDS, "opening"), bounds=_COUNT)
    gone: str | None = _declare_option(
        str, "Cards that have left the deck, such as: 2 land, 5 other. Add drawn for your next draws",
        "2 land, 5 other", _QUERY_COMMANDS, names=NameKind.CARDS)
    basics: int | None = _declare_option(
        int, "Pokémon: the total of Basic Pokémon in the deck",
        9, _ALL_COMMANDS, bounds=_COUNT, describes_cards=True)
    mulligans: int | None = _declare_option(
        int, "The most mulligans you will take; a free one counts",
        1, (*_ALL_COMMANDS, "mana"), bounds=_COUNT,
        descriptions={
            "mana": "The most mulligans under the usual policy; 0 keeps every hand",
            "opening": "The most mulligans you will take; with hand, those still allowed",
            "draw": "How many mulligans have been taken already",
        })
    keep: str | None = _declare_option(
        str, "A fixed rule for keeping a hand, such as: 2-5 lands",
        "2-5 lands", (*_QUERY_COMMANDS, "opening"), names=NameKind.QUESTION)
    effects: bool | None = _declare_option(
        bool, "Play the deck's search, draw and mana cards, or count by draws alone",
        True, (*_QUERY_COMMANDS, "opening"))
    attempts: int | None = _declare_option(
        int, "Also show the chance of at least one success in this many games",
        3, _QUERY_COMMANDS, bounds=(1, _MAX_ATTEMPTS))
    rows: str | None = _declare_option(
        str, "What to vary down the table, such as: copies 1-12, turn 1-6 or starter 9-15",
        "copies 1-12", ("table",), names=NameKind.AXIS)
    columns: str | None = _declare_option(
        str, "What to vary across the table, such as: size 40-43",
        "size 40-43", ("table",), names=NameKind.AXIS)
    target: float | None = _declare_option(
        float, "Mark the first row that reaches this percentage",
        90, ("table", "mana"), bounds=(0, 100), excludes_minimum=True,
        descriptions={"mana": "The percentage that sources must reach; by default 89 plus the mana value"})
    starters: int | None = _declare_option(
        int, "Starters in the deck; in Pokémon, how many of the Basics are ideal starters",
        5, ("opening",), bounds=_COUNT, describes_cards=True)
    supporters: int | None = _declare_option(
        int, "Pokémon: Supporters in the deck",
        15, ("opening",), bounds=_COUNT, describes_cards=True)
    energy: int | None = _declare_option(
        int, "Pokémon: Energy cards in the deck",
        16, ("opening",), bounds=_COUNT, describes_cards=True)
    lands: int | None = _declare_option(
        int, "Magic: lands in the deck",
        24, ("opening",), bounds=_COUNT, describes_cards=True)
    knockout: float | None = _declare_option(
        float, "Pokémon: the opponent's chance, in percent, of knocking out a lone Basic",
        25, ("opening",), bounds=(0, 100))
    hand: str | None = _declare_option(
        str, "A hand to keep or mulligan, such as: 1 land, 6 other",
        "1 land, 6 other", ("opening",), names=NameKind.CARDS)
    evolutions: bool | None = _declare_option(
        bool, "Pokémon: each evolution line's chance of being in play by turns 2 and 3",
        True, ("opening",))
    other: str | None = _declare_option(
        str, "The saved deck to compare with",
        "Despia", ("compare",), names=NameKind.DECK)
    swap: str | None = _declare_option(
        str, "Cards to take out and put in, such as: -2 ash, +2 droll",
        "-2 ash, +2 droll", ("compare", "mana"), names=NameKind.SWAP,
        descriptions={"mana": "Lands to take out and put in, such as: -1 Plains, +1 Island"})
    vary: str | None = _declare_option(
        str, "Counts to search for the best ratio, such as: starter 9-15, handtrap 6-12",
        "starter 9-15, handtrap 6-12", ("tune",), names=NameKind.CARDS)
    seed: int | None = _declare_option(
        int, "A number that fixes the shuffle, to deal the same hand again",
        7, ("draw",))

    def to_dict(self) -> dict[str, Any]:
        """Return the command and the options that are set, as JSON values."""
        return {name: value for name in ("command", *OPTIONS) if (value := getattr(self, name)) is not None}

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        return cls(**values)
# fmt: on


OPTIONS: Mapping[str, Option] = {
    declaration.name: declaration.metadata["option"]
    for declaration in fields(Request)
    if declaration.metadata
}


@dataclass(frozen=True, slots=True)
class Context:
    """The stored data of the requester that a request depends on."""

    deck: Deck | None = None
    other: Deck | None = None
    last_deck: bool = False
    """`deck` is the requester's most recently used deck, since the request names none."""
    usual_game: str | None = None
    """The requester's default game, else the server's."""
    brief: bool = False
    """The report's details will not be shown, so their computation may be skipped."""
    typed_facts: TypedFacts = NO_FACTS
    ban_list: BanList = BanList.TCG


class Command(NamedTuple):
    description: str
    options: Mapping[str, Option]


def _declare_command(name: str, description: str, leading_options: str = "") -> tuple[str, Command]:
    """Return the command with its options: `leading_options` first, then the rest in declaration order."""
    options = {
        key: replace(option, description=option.descriptions.get(name, option.description))
        for key, option in OPTIONS.items()
        if name in option.commands
    }
    return name, Command(description, {key: options[key] for key in (*leading_options.split(), *options)})


COMMANDS = dict(
    (
        _declare_command("odds", "Your chance of drawing what you need"),
        _declare_command(
            "table", "How the odds change with copies, turn or deck size", "rows columns target"
        ),
        _declare_command(
            "opening",
            "The opening-hand report of a deck, or whether to keep a hand",
            "deck game cards size basics starters supporters energy lands knockout hand",
        ),
        _declare_command(
            "compare", "Two decks, a deck and a swap, or its siding plans, side by side", "deck other swap"
        ),
        _declare_command("tune", "What each card is worth, and the best swaps or ratios", "deck want vary"),
        _declare_command("mana", "Magic: whether your lands cast your spells on curve", "deck going"),
        _declare_command("draw", "Deal a sample hand", "deck cards game size basics want turn going"),
    )
)
