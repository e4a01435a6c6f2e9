"""The rules of each game, as data. docs/method.md describes them."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Self

KEEPABLE_LANDS = range(2, 6)
"""The land counts of a seven-card hand that the default Magic mulligan policy keeps."""
MAX_SIDE_DECK_SIZE = 15
"""The maximum of a Magic sideboard, and of a Yu-Gi-Oh! Side Deck or Extra Deck."""
MAX_COMMANDERS = 2
LIMITED_DECK_SIZE = 40
"""The minimum in Magic's Draft and Sealed formats."""
YORION_DECK_SIZE = 80
"""The minimum of a Magic deck with Yorion as its companion."""
MAX_DIGI_EGGS = 5
RIFTBOUND_BATTLEFIELD_COUNT = 3
RIFTBOUND_RUNE_COUNT = 12


class Mulligan(Enum):
    NONE = auto()
    LONDON = auto()
    """Redraw the whole hand, then put one card on the bottom for each mulligan that was not free."""
    REDRAW = auto()
    """Once, shuffle the whole hand back and draw as many."""
    REPLACE = auto()
    """Once, set any cards aside, draw their replacements, then shuffle them back."""
    BOTTOM = auto()
    """Once, put some cards on the bottom and draw their replacements."""


class BasicRule(Enum):
    """How a game guarantees a Basic Pokémon in the opening hand."""

    NONE = auto()
    REDRAW = auto()
    SWAP = auto()


@dataclass(frozen=True, slots=True)
class Game:
    key: str
    title: str
    size: int
    """The default number of shuffled cards, which is also the minimum in constructed formats."""
    hand: int
    copy_limit: int | None = None
    max_size: int | None = None
    first_turn_draws: tuple[int, int] = (0, 1)
    """Cards drawn on turn one, going first and going second."""
    draws_a_turn: int = 1
    bonus_going_second: int = 0
    """Extra cards in the second player's opening hand."""
    mulligan: Mulligan = Mulligan.NONE
    free_mulligans: int = 0
    max_replaced: int | None = None
    basic_rule: BasicRule = BasicRule.NONE
    prizes: int | None = 0
    """Cards set face down after the opening hand; None where the number varies from deck to deck."""
    prize_name: str = "Prizes"
    draw_spells: bool = False
    command_zone_size: int = 0
    """The default number of cards that start in the command zone. Partners add to it."""
    deck_totals: tuple[int, ...] = ()
    """The legal totals of library and command zone, in formats that have a command zone."""

    def is_legal_size(self, size: int, commander_count: int = 0) -> bool:
        """Return whether `size` shuffled cards are legal. A `commander_count` of 0 means not listed."""
        if self.deck_totals:
            zone_sizes = (
                [commander_count] if commander_count else range(self.command_zone_size, MAX_COMMANDERS + 1)
            )
            return any(size + zone_size in self.deck_totals for zone_size in zone_sizes)
        minimum = LIMITED_DECK_SIZE if self.key == "magic" else self.size
        return minimum <= size <= (self.max_size or size)

    def get_hand_size(self, *, second: bool) -> int:
        return self.hand + self.bonus_going_second * second

    def count_seen_cards(self, turn: int, *, second: bool) -> int:
        """Return the number of cards seen after the draw of the player's own turn number `turn`."""
        return (
            self.get_hand_size(second=second) + self.first_turn_draws[second] + (turn - 1) * self.draws_a_turn
        )

    @property
    def has_asymmetric_draws(self) -> bool:
        """Whether the seat changes the draw of turn 1."""
        return len(set(self.first_turn_draws)) > 1

    @property
    def has_asymmetric_seats(self) -> bool:
        """Whether the seat changes the number of cards seen by turn 1."""
        return self.count_seen_cards(1, second=True) != self.count_seen_cards(1, second=False)

    @property
    def has_basic_rule(self) -> bool:
        return self.basic_rule is not BasicRule.NONE

    @property
    def has_energy_cards(self) -> bool:
        """Whether Energy is shuffled into the deck. Pocket generates it instead."""
        return self.basic_rule is BasicRule.REDRAW

    def allows_supporter(self, turn: int, *, second: bool) -> bool:
        """Return whether a Supporter may be played on the player's `turn`. Pocket has no restriction."""
        return self.basic_rule is not BasicRule.REDRAW or second or turn > 1

    @property
    def default_mulligans(self) -> int:
        """The mulligan limit of an opening report: down to five cards under London, else any one allowed."""
        return min(2 + self.free_mulligans, self.max_mulligans)

    @property
    def has_side_deck_limit(self) -> bool:
        """Whether MAX_SIDE_DECK_SIZE applies."""
        return self.key in ("yugioh", "magic")

    @property
    def max_mulligans(self) -> int:
        if self.mulligan is Mulligan.LONDON:
            return self.hand + self.free_mulligans
        return int(self.mulligan is not Mulligan.NONE)

    @property
    def replaces_cards(self) -> bool:
        """Whether a mulligan replaces selected cards instead of the whole hand."""
        return self.mulligan in (Mulligan.REPLACE, Mulligan.BOTTOM)

    def count_bottomed_cards(self, mulligans: int) -> int:
        """Return the number of cards bottomed without replacement after `mulligans` mulligans."""
        return max(0, mulligans - self.free_mulligans) if self.mulligan is Mulligan.LONDON else 0

    def with_extra_draws(self, draw_count: int) -> Self:
        """Return the game with `draw_count` more cards drawn on turn 1."""
        first, second = self.first_turn_draws
        return replace(self, first_turn_draws=(first + draw_count, second + draw_count))

    def with_plain_draw(self, draw_count: int) -> Self:
        """Return the game as a draw of `draw_count` cards with no set-up rules, for a mid-game question.

        Face-down Prizes stay among the unseen cards: by symmetry, setting unknown cards aside does not change
        the distribution of the next draws.
        """
        return replace(
            self,
            hand=draw_count,
            bonus_going_second=0,
            mulligan=Mulligan.NONE,
            free_mulligans=0,
            basic_rule=BasicRule.NONE,
            prizes=0,
        )


# fmt: off
GAMES = {game.key: game for game in (
    Game("yugioh", "Yu-Gi-Oh!", size=40, max_size=60, hand=5, copy_limit=3, draw_spells=True),
    Game("magic", "Magic", size=60, hand=7, copy_limit=4, mulligan=Mulligan.LONDON),
    Game("commander", "Commander", size=99, max_size=99, hand=7, copy_limit=1, first_turn_draws=(1, 1),
         mulligan=Mulligan.LONDON, free_mulligans=1, command_zone_size=1, deck_totals=(100,)),
    Game("brawl", "Brawl", size=59, max_size=99, hand=7, copy_limit=1, mulligan=Mulligan.LONDON,
         free_mulligans=1, command_zone_size=1, deck_totals=(60, 100)),
    Game("oathbreaker", "Oathbreaker", size=58, max_size=58, hand=7, copy_limit=1, first_turn_draws=(1, 1),
         mulligan=Mulligan.LONDON, free_mulligans=1, command_zone_size=2, deck_totals=(60,)),
    Game("pokemon", "Pokémon", size=60, max_size=60, hand=7, copy_limit=4, first_turn_draws=(1, 1),
         basic_rule=BasicRule.REDRAW, prizes=6),
    Game("pocket", "Pokémon Pocket", size=20, max_size=20, hand=5, copy_limit=2, first_turn_draws=(1, 1),
         basic_rule=BasicRule.SWAP),
    Game("speed-duel", "Speed Duel", size=20, max_size=30, hand=4, copy_limit=3, draw_spells=True),
    Game("lorcana", "Lorcana", size=60, hand=7, copy_limit=4, mulligan=Mulligan.REPLACE),
    Game("one-piece", "One Piece", size=50, max_size=50, hand=5, copy_limit=4, mulligan=Mulligan.REDRAW,
         prizes=None, prize_name="Life cards"),
    Game("digimon", "Digimon", size=50, max_size=50, hand=5, copy_limit=4, mulligan=Mulligan.REDRAW,
         prizes=5, prize_name="Security cards"),
    Game("star-wars", "Star Wars Unlimited", size=50, hand=6, copy_limit=3, first_turn_draws=(0, 0),
         draws_a_turn=2, mulligan=Mulligan.REDRAW),
    Game("riftbound", "Riftbound", size=39, hand=4, copy_limit=3, first_turn_draws=(1, 1),
         mulligan=Mulligan.BOTTOM, max_replaced=2),
    Game("hearthstone", "Hearthstone", size=30, max_size=30, hand=3, copy_limit=2, first_turn_draws=(1, 1),
         bonus_going_second=1, mulligan=Mulligan.REPLACE),
)}
# fmt: on


def build_generic_game(size: int, drawn: int) -> Game:
    """Return a game whose only rule is to draw `drawn` cards from a deck of `size`."""
    return Game("", "Any game", size=size, hand=drawn)
