"""The timeline of a game: the set-up, each turn, and any other moment that the goal looks at."""

from collections.abc import Iterable
from itertools import count, takewhile
from typing import NamedTuple

from bot.errors import InvalidDealError
from bot.games.effects.definition import (
    FIRST_PLAYER_FIRST_TURN,
    FIRST_TURN,
    GOING_FIRST,
    LATER_TURN,
    Area,
    get_turn_flag,
)
from bot.games.play.program import Instruction, Opcode, Program
from bot.games.rules import BasicRule
from bot.games.setup import GameSetup

_USUAL_LIFE_COUNT = 5
"""The cards set face down where their number varies by deck. It affects only what a search can find."""


class Phase(NamedTuple):
    seen: int
    turn: int
    """The player's turn, from 1, or 0 if no card can be played."""
    program: Program
    flag_names: frozenset[str] = frozenset()
    is_setup: bool = False


def list_phases(deal: GameSetup, deadlines: Iterable[int], starter_mask: int) -> list[Phase]:
    """Return the phases up to the last of `deadlines`, each of which is a number of cards seen."""
    moments = set(deadlines)
    last_moment = max([deal.hand, *moments])
    early_moments = sorted(moment for moment in moments if moment < deal.hand)
    if early_moments and (deal.mulligans or deal.basic_rule is not BasicRule.NONE):
        raise InvalidDealError(f"Playing cards needs the whole opening hand of {deal.hand} cards to be seen.")
    game = deal.game
    turn_moments = (game.count_seen_cards(turn, second=deal.second) for turn in count(1))
    schedule = [
        (seen, turn)
        for turn, seen in enumerate(takewhile(lambda seen: seen <= last_moment, turn_moments), start=1)
        if moments and seen <= max(moments)
    ]
    if game.draw_spells and not schedule and last_moment in moments:
        # Going second, the five-card hand is a moment at which draw spells have always been played.
        schedule.append((last_moment, 1))
    scheduled = {seen for seen, _ in schedule}
    schedule += [(moment, 0) for moment in moments - scheduled if moment > deal.hand]

    phases: list[Phase] = []
    previous = 0
    for moment in early_moments:
        phases.append(Phase(moment, 0, (Instruction(Opcode.DRAW, moment - previous),)))
        previous = moment
    setup = [Instruction(Opcode.DRAW if early_moments else Opcode.DEAL, deal.hand - previous)]
    if deal.mulligans:
        setup.append(Instruction(Opcode.MULLIGAN, then=(setup[0],)))
    if game.basic_rule is not BasicRule.NONE:
        setup.append(Instruction(Opcode.MOVE, 1, starter_mask, Area.HAND, Area.FIELD))
    if hidden_count := _USUAL_LIFE_COUNT if game.prizes is None else game.prizes:
        setup.append(Instruction(Opcode.HIDE, hidden_count))
    phases.append(Phase(deal.hand, 0, tuple(setup), is_setup=True))
    for seen, turn in sorted(schedule):
        flags = {FIRST_TURN if turn == 1 else LATER_TURN, get_turn_flag(turn)}
        if not deal.second:
            flags |= {GOING_FIRST, FIRST_PLAYER_FIRST_TURN} if turn == 1 else {GOING_FIRST}
        phases.append(
            Phase(seen, turn, (Instruction(Opcode.DRAW, seen - phases[-1].seen),), frozenset(flags))
        )
    return phases
