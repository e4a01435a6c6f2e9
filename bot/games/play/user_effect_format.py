"""The canonical text of an effect that a user described. `parse_user_effect` parses it to an equal effect."""

from collections.abc import Callable
from itertools import count

from bot.games.effects.definition import (
    EVERY_CARD,
    ONCE_PER_TURN_FLAG,
    SUPPORTER_FLAG,
    Area,
    Draw,
    Effect,
    Look,
    Move,
    Step,
    get_turn_flag,
)
from bot.games.effects.filters import ANY_CARD

_REST_PHRASES = {
    Area.BOTTOM: "on the bottom",
    Area.TOP: "on top",
    Area.LIBRARY: "shuffled",
    Area.DISCARD: "discarded",
}
_MOVE_VERBS = {Area.LIBRARY: "search for", Area.REVEALED: "take", Area.HAND: "discard"}


def format_user_effect(effect: Effect, format_cards: Callable[[int], str]) -> str:
    """Return the text of `effect`. `format_cards` is the inverse of the parser's `resolve_cards`."""
    first_turn = next(turn for turn in count(1) if get_turn_flag(turn) not in effect.blocked_by)
    limits = {
        "once a turn": ONCE_PER_TURN_FLAG in effect.sets_flags,
        "supporter": SUPPORTER_FLAG in effect.sets_flags,
        f"from turn {first_turn}": first_turn > 1,
        "stays in play": effect.destination is Area.FIELD,
    }
    steps = (_format_step(step, format_cards) for step in (*effect.costs, *effect.steps))
    return ", ".join((*steps, *(phrase for phrase, applies in limits.items() if applies)))


def _format_step(step: Step, format_cards: Callable[[int], str]) -> str:
    match step:
        case Draw():
            return f"draw {'until you have ' * step.until}{step.count}"
        case Look():
            return f"look at {step.count}"
        case Move(source=Area.REVEALED) if step.count == EVERY_CARD:
            return f"rest {_REST_PHRASES[step.destination]}"
        case Move() if step.count == EVERY_CARD:
            return "discard your hand" if step.destination is Area.DISCARD else "shuffle your hand in"
        case Move():
            is_any = step.card_filter == ANY_CARD
            cards = "card" + "s" * (step.count > 1) if is_any else format_cards(step.card_filter[0].card_mask)
            return f"{_MOVE_VERBS[step.source]} {step.count} {cards}"
    raise ValueError(f"parse_user_effect does not produce {step=}")
