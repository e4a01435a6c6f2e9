"""Which cards and effects can affect a goal, and the model in which all other cards are one class."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.engine.bits import merge_masks
from bot.games.effects.definition import EVOLUTION_AREAS, PLAY_AREAS, Area
from bot.games.play.card_effects import list_effects
from bot.games.play.goals import Cast, list_leaves
from bot.games.play.model import CardClass, Model
from bot.games.play.piles import ALL_CLASSES, BLANK, FIELD, FIELD_BITS, build_mask, list_classes
from bot.games.play.program import Play
from bot.games.play.question import PlayQuestion
from bot.games.play.residual import Residual, Scope, iter_leaves


class Relevance(NamedTuple):
    plays: set[Play]
    useful_mask: int
    """Cards that count for the goal or lead to such cards."""
    field_mask: int
    """Useful cards that are worth putting into play."""
    live_mask: int
    """Cards that `plays` or the goal distinguish from a blank."""


def build_model(question: PlayQuestion, *, merge: bool = True) -> Model:
    """Return the model with only the relevant effects. Unless `merge`, each card keeps its own class."""
    deal, goal, overrides = question.deal, question.goal, question.overrides
    casts = [leaf.commander for leaf in list_leaves(goal) if isinstance(leaf, Cast) and leaf.commander]
    commanders = list(dict.fromkeys(replace(card, copies=1) for card in casts))
    classes = [
        CardClass(card, index, list_effects(card, deal.game.key, overrides))
        for index, card in enumerate(deal.cards)
    ]
    for card in commanders:
        effects = list_effects(card, deal.game.key, overrides)
        classes.append(
            CardClass(
                card, len(classes), tuple(replace(e, source=Area.COMMAND) for e in effects if e.is_cast)
            )
        )
    offsets = [(index + 1) * FIELD_BITS for index in range(len(classes))]
    complete = Model(question, commanders, classes, offsets)
    relevance = find_relevance(complete, complete.goal, complete.setup_phase, 0)
    classes = [
        CardClass(
            each.card,
            each.card_index,
            tuple(
                play.effect for play in complete.plays if play.offset == offset and play in relevance.plays
            ),
            bool(relevance.useful_mask >> offset & 1),
        )
        for offset, each in complete.classes.items()
    ]
    model = Model(question, commanders, classes, offsets)
    return _merge_classes(model, question, relevance) if merge else model


def find_relevance(model: Model, goal: Residual, phase: int, flags: int) -> Relevance:
    """Return what can still matter to `goal` from `phase` on, where `flags` are set in that phase."""
    last_phase = min(model.last_phase, goal.phases[-1] if goal.phases else 0)
    turns = [
        (index, flags if index == phase else model.phase_flags[index])
        for index in range(phase, last_phase + 1)
        if model.phases[index].turn
    ]
    can_evolve = any(model.phases[index].turn > 1 for index, _ in turns)
    candidates = [
        play
        for play in model.plays
        if any(not play.blocked_by & turn_flags for _, turn_flags in turns)
        and (can_evolve or not play.evolves)
    ]
    usable_areas = EVOLUTION_AREAS if can_evolve else {Area.EVOLUTION_SAME_TURN}
    can_evolve |= any(move.destination in usable_areas for play in candidates for move in play.moves)
    if not can_evolve:
        candidates = [
            p for p in candidates if p.source is not Area.FIELD or p.offset not in model.previous_stages
        ]
    useful_mask, field_mask = goal.mask, goal.get_mask(Scope.IN_PLAY)
    plays: set[Play] = set()
    while True:
        before = (len(plays), useful_mask, field_mask)
        needs_mana = Scope.MANA in goal.scopes or any(play.mana_cost for play in plays)
        if model.mana and needs_mana:
            field_mask |= model.mana.source_mask
        if any(play.empties_hand or play.costs for play in plays) and not model.mana:
            field_mask |= goal.get_mask(Scope.HELD)
        for offset in list_classes(field_mask & model.units):
            field_mask |= model.previous_stages.get(offset, 0) | model.basic_stages.get(offset, 0)
        useful_mask |= field_mask
        has_discards = any(play.discards for play in plays) or phase > model.setup_phase
        for play in candidates:
            own_mask = FIELD << play.offset
            if play not in plays and (
                play.draw_mask & useful_mask
                or (play.adds_mana and needs_mana)
                or (
                    play.destination in PLAY_AREAS and play.source is not Area.FIELD and own_mask & field_mask
                )
                or (play.effect.is_cast and own_mask & model.cast_mask)
                or (
                    not goal.is_monotone
                    and play.program
                    and (play.costs or play.searches or own_mask & goal.mask)
                )
                or any(move.mask & field_mask for move in play.moves if move.destination in usable_areas)
                or any(
                    search.mask & useful_mask and (has_discards or search.source is Area.LIBRARY)
                    for search in play.searches
                    if search.destination not in EVOLUTION_AREAS
                )
            ):
                plays.add(play)
                useful_mask |= own_mask | _get_cost_mask(play)
                field_mask |= (own_mask if play.source is Area.FIELD or play.evolves else 0) | (
                    play.required_mask or 0
                )
        if before == (len(plays), useful_mask, field_mask):
            break
    has_draws = last_phase > phase or any(play.draw_mask for play in plays)
    prefers_small_hand = any(play.prefers_small_hand for play in plays)
    for play in candidates:
        thins = play.can_thin and any(s.source is Area.LIBRARY and s.mask for s in play.searches)
        shrinks_hand = not play.program and play.destination in (Area.FIELD, Area.ATTACHED) and not model.mana
        if (thins and has_draws and play.source is Area.HAND and not play.evolves) or (
            shrinks_hand and prefers_small_hand
        ):
            plays.add(play)
    live_mask = useful_mask | build_mask(play.offset for play in plays)
    for play in plays:
        live_mask |= merge_masks(requirement.mask for requirement in play.requirements)
        for move in play.moves:
            if move.mask != ALL_CLASSES and (not move.optional or (play.can_thin and has_draws)):
                live_mask |= move.mask
    return Relevance(plays, useful_mask, field_mask, live_mask)


def _get_cost_mask(play: Play) -> int:
    mask = 0
    for cost in play.costs:
        mask |= cost.mask if cost.mask != ALL_CLASSES and cost.destination not in EVOLUTION_AREAS else 0
    return mask


def _merge_classes(model: Model, question: PlayQuestion, relevance: Relevance) -> Model:
    """Return `model` with one class for the cards that no mask, effect or mana ability distinguishes."""
    leaves = [*model.goal.leaves, *(leaf for leaf, _ in iter_leaves(model.keep_rule or True))]
    masks = [
        model.starter_mask,
        model.useful_mask,
        *(mask for leaf in leaves for mask in (leaf.mask, *leaf.names)),
    ]
    named_mask = model.stadium_mask & relevance.field_mask
    for play in model.plays:
        masks += [play.required_mask or 0, *(move.mask for move in play.moves if move.mask != ALL_CLASSES)]
        masks += [requirement.mask for requirement in play.requirements]
        for move in play.moves:
            named_mask |= move.mask if move.distinct else 0
            masks += [move.mask & model.slot_mask] if move.destination in PLAY_AREAS else []
    for stages in (model.previous_stages, model.basic_stages):
        for offset, ancestor_mask in stages.items():
            named_mask |= ancestor_mask | FIELD << offset if relevance.field_mask >> offset & 1 else 0
    masks += [mask & relevance.field_mask for mask in (model.tool_mask, model.slot_mask)]
    masks = list(dict.fromkeys(masks))

    offsets_by_signature: dict[object, int] = {}
    classes: list[CardClass] = []
    card_offsets = []
    for offset, each in model.classes.items():
        signature: Sequence[object] = (
            sum((mask >> offset & 1) << index for index, mask in enumerate(masks)),
            each.effects,
            each.card.name if named_mask >> offset & 1 else "",
            model.mana.get_signature(offset) if model.mana and relevance.useful_mask >> offset & 1 else None,
        )
        if any(signature) and signature not in offsets_by_signature:
            classes.append(each)
            offsets_by_signature[signature] = len(classes) * FIELD_BITS
        card_offsets.append(offsets_by_signature.get(signature, BLANK))
    return Model(question, model.commanders, classes, card_offsets)
