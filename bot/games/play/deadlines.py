"""Evaluating a goal's deadlines against a state. The parts of one deadline are evaluated at one moment."""

from bot.games.play.model import Model
from bot.games.play.residual import Leaf, Residual, Scope, reduce_node
from bot.games.play.state import State


def commit_deadline(model: Model, state: State, phase: int) -> Residual:
    """Return the goal that remains if the leaves of `phase` are evaluated now."""
    goal = state.goal
    key = (phase, _get_goal_view(model, state))
    if (reduced := goal.cache.get(key)) is None:
        reduced = goal.cache[key] = goal.reduce_with(
            lambda leaf: _read_leaf(model, state, leaf) if leaf.phase == phase else leaf
        )
    return reduced


def update_goal(model: Model, state: State) -> None:
    """Commit each deadline that no later moment could meet better."""
    goal = state.goal
    key = (_get_goal_view(model, state), state.phase)
    if (updated := goal.cache.get(key)) is None:
        for phase in goal.phases:
            is_early = phase in state.goal.early_phases and phase != model.setup_phase
            if is_early or phase == state.phase:
                reduced = commit_deadline(model, state, phase)
                if reduced.is_met or (is_early and reduced is state.goal.reduce_phase(phase, True)):
                    state.goal = reduced
        updated = goal.cache[key] = state.goal
    state.goal = updated


def list_commits(model: Model, state: State) -> list[int]:
    """Return the deadlines that are partly met now, and that a further play could meet less well."""
    goal = state.goal
    if len(goal.phases) == 1 and not model.hidden_mask:
        return []
    phases = []
    for phase in goal.phases:
        is_early = phase in goal.early_phases
        if is_early or phase == state.phase:
            reduced = commit_deadline(model, state, phase)
            if not reduced.is_decided and not (is_early and reduced is goal.reduce_phase(phase, False)):
                phases.append(phase)
    return phases


def matches_keep_rule(model: Model, state: State) -> bool:
    return reduce_node(model.keep_rule or False, lambda leaf: leaf._replace(pile=state.hand)) is True


def _get_goal_view(model: Model, state: State) -> object:
    """Return all that the goal's leaves can depend on."""
    mask = state.goal.mask
    held = (state.hand + state.beneath) & mask
    if model.hidden_mask:
        library = _get_library(state) & mask
        return (
            held,
            state.field & mask,
            state.cast,
            state.pool,
            library,
            state.known_hidden,
            state.hidden_count,
        )
    return held, state.field & mask, state.cast, state.pool if state.goal.has_mana_leaf else None


def _get_library(state: State) -> int:
    return state.unseen + state.certain + state.bottom + sum(1 << offset for offset in state.top)


def _read_leaf(model: Model, state: State, leaf: Leaf) -> bool | Leaf:
    match leaf.scope:
        case Scope.HELD:
            pile = state.hand + state.field + state.beneath
        case Scope.IN_PLAY:
            pile = state.field
        case Scope.CAST:
            pile = state.cast
        case Scope.MANA:
            return model.mana is not None and bool(model.mana.list_payments(state.pool, leaf.cost, None))
        case Scope.HIDDEN:
            pile = state.known_hidden
        case Scope.LIBRARY_AND_HIDDEN:
            return leaf._replace(
                scope=Scope.LIBRARY, pile=(leaf.pile or 0) - (state.known_hidden & leaf.mask)
            )
        case Scope.LIBRARY:
            pile = _get_library(state)
            if state.hidden_count:
                pile = (pile + state.known_hidden) & leaf.mask
                return leaf._replace(scope=Scope.LIBRARY_AND_HIDDEN, phase=model.last_phase + 1, pile=pile)
    return leaf._replace(pile=pile & leaf.mask)
