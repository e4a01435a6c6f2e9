"""Resolution of each count's deadline to the number of cards seen."""

from collections.abc import Callable
from dataclasses import dataclass, field

from bot.engine.goal import OPENING, PRIZES, CountScope, Zone
from bot.query.tree import IN_OPENING, Action, Count


def format_deadline(deadline: int) -> str:
    if deadline == IN_OPENING:
        return "in opening"
    return f"by turn {deadline}" if deadline > 0 else f"in first {-deadline}"


@dataclass(frozen=True, slots=True)
class DeadlineResolver:
    seen: int
    """The number of cards seen at the default deadline, which the command's options set."""
    is_set: bool
    """`turn` or `drawn` was given, so a deadline does not propagate to later counts."""
    words: str
    """The label of the default deadline, such as `by turn 2`."""
    seen_by: Callable[[int], int]
    """Maps a deadline to the number of cards seen."""
    hand_traps_in_opening: bool = False
    """Undated counts of hand traps use the opening hand, and not the default deadline."""
    turn: int | None = None
    """The option `turn`, which replaces the on-curve deadline of an action."""
    _scope_cache: dict[object, CountScope] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def get_deadline(self, count: Count) -> int | None:
        """Return the deadline that applies to `count`; None is the default deadline."""
        if self.hand_traps_in_opening and count.is_undated_hand_trap:
            return IN_OPENING
        if count.action and count.is_on_curve:
            return count.curve_turn
        if count.action and count.deadline is None and self.turn is None:
            # A Pokémon has no cost, so it takes a preceding deadline as a plain count does.
            return (count.action is Action.IN_PLAY and count.follows) or count.curve_turn
        return count.deadline if count.deadline is not None or self.is_set else count.follows

    def get_turn(self, count: Count) -> int:
        """Return the turn by which the action of `count` must be done."""
        return self.get_deadline(count) or self.turn or 1

    def get_scope(self, count: Count) -> CountScope:
        key = (count.zone, self.get_deadline(count))
        return self._scope_cache.get(key) or self._scope_cache.setdefault(key, self._build_scope(count))

    def _build_scope(self, count: Count) -> CountScope:
        if count.zone is Zone.PRIZES:
            return PRIZES
        deadline = self.get_deadline(count)
        seen = self.seen if deadline is None else -deadline if deadline < 0 else self.seen_by(deadline)
        return OPENING if deadline == IN_OPENING and count.zone is Zone.SEEN else CountScope(count.zone, seen)

    def format_deadline(self, count: Count) -> str:
        if count.zone is Zone.PRIZES:
            return "prized"
        deadline = self.get_deadline(count)
        deadline_text = self.words if deadline is None else format_deadline(deadline)
        if count.zone is Zone.DECK:
            return "left in deck " + (
                f"after the {deadline_text[3:]}" if deadline_text.startswith("in ") else deadline_text
            )
        return deadline_text
