"""Paying a cost by a turn as a Goal of the counting engine, so that it can join other parts of a question."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from bot.decks.deck import Card
from bot.engine.bits import list_set_bits
from bot.engine.cpu_limit import check_cpu_limit
from bot.engine.goal import AllOf, AnyOf, AtLeast, CountScope, Goal, Separate, Zone
from bot.games.mana.cost import ManaCost
from bot.games.mana.deck import build_context, read_land
from bot.games.mana.payment import can_match
from bot.games.mana.plans import PlanSpace
from bot.games.mana.roles import LandRoles, build_roles
from bot.games.setup import GameSetup
from bot.games.solver import compute_probabilities


class _Slot(NamedTuple):
    """One land of a plan: any of `cards`, seen before this turn unless `is_late`."""

    cards: int
    is_late: bool


class _Line(NamedTuple):
    slots: tuple[_Slot, ...]
    needs_anchor: bool


def build_mana_goal(
    setup: GameSetup,
    cost: ManaCost,
    turn: int | None = None,
    *,
    traits: frozenset[str] = frozenset(),
    commanders: Sequence[Card] = (),
    spell_cards: int | None = None,
) -> Goal:
    """Return the goal of paying `cost` by `turn`, or on curve, for a spell with `traits`.

    With `spell_cards`, a set of `setup.cards`, one of them must be drawn too and not be played as a land.
    The goal holds for any copies of the cards outside `get_sensitive_cards`.
    """
    turn = turn or cost.curve_turn
    lands = {index: land for index, card in enumerate(setup.cards) if (land := read_land(card))}
    context = build_context(setup.game, setup.cards, commanders, second=setup.second)._replace(
        spell_traits=traits
    )
    sensitive = get_sensitive_cards(setup.cards)
    # Other lands count as plentiful, so that no plan is left out for want of copies.
    copies = [setup.cards[index].copies if sensitive >> index & 1 else turn for index in lands]
    space, roles = build_roles(cost, turn, context, list(lands.values()), copies)
    by_card = dict(zip(lands, roles, strict=True))
    late = CountScope(Zone.SEEN, setup.game.count_seen_cards(turn, second=setup.second))
    early = CountScope(Zone.SEEN, max(setup.hand, late.seen - 1))
    anchors = sum(1 << index for index, each in by_card.items() if each.is_anchor)
    spell = () if spell_cards is None else (AtLeast(1, spell_cards, late),)
    is_land = bool((spell_cards or 0) & sum(1 << index for index in lands))
    alternatives: list[Goal] = []
    for slots, needs_anchor in _remove_implied(set(_iter_lines(space, by_card))):
        counts = [
            AtLeast(count, slot.cards, late if slot.is_late else early)
            for slot, count in Counter(slots).items()
        ]
        line: Goal = Separate((*counts, *spell * is_land))
        alternatives.append(AllOf((line, AtLeast(1, anchors, early))) if needs_anchor else line)
    return (
        AllOf((AnyOf(tuple(alternatives)), *spell)) if spell and not is_land else AnyOf(tuple(alternatives))
    )


def compute_varied_probabilities(
    setup: GameSetup,
    build_goals: Callable[[GameSetup], tuple[Goal, Goal | None]],
    decks: Iterable[Sequence[int]],
) -> list[Fraction | None]:
    """Return `compute_probabilities` for a question with mana parts.

    `build_goals` returns the goal and its `given`. It is called once for each set of copies of fetched lands.
    """
    sensitive = list_set_bits(get_sensitive_cards(setup.cards))
    rows = [tuple(deck) for deck in decks]
    groups = defaultdict(list)
    for deck in rows:
        groups[tuple(deck[index] for index in sensitive)].append(deck)
    results: dict[tuple[int, ...], Fraction | None] = {}
    for group in groups.values():
        goal, given = build_goals(setup.with_copies([max(0, count) for count in group[0]]))
        results.update(zip(group, compute_probabilities(setup, goal, group, given), strict=True))
    return [results[deck] for deck in rows]


def get_sensitive_cards(cards: Sequence[Card]) -> int:
    """Return the set of `cards` whose copies a mana goal depends on: the lands that a fetch land can find.

    A goal must be built again for a deck with other copies of these.
    """
    lands = {index: land for index, card in enumerate(cards) if (land := read_land(card))}
    searches = {search for land in lands.values() if (search := land.faces[0].search)}
    return sum(
        1 << index
        for index, land in lands.items()
        if land.is_front_land and any(search.can_find(land.faces[0]) for search in searches)
    )


def _iter_lines(space: PlanSpace, by_card: dict[int, LandRoles]) -> Iterator[_Line]:
    """Yield the lands of each way to complete an initial plan."""
    cards_by_step: dict[tuple[int, int, bool], int] = defaultdict(int)
    for index, land in by_card.items():
        for delta, locks, witness, is_late in land.roles:
            subset = witness
            while True:
                cards_by_step[delta + subset, locks, is_late] |= 1 << index
                if not subset:
                    break
                subset = subset - 1 & witness
    anchor_mask = space.get_mask(space.anchor)
    required = space.required & ~anchor_mask
    steps = [
        (space.get_mask(space.get_nonzero_units(step[0])), *step, cards)
        for step, cards in cards_by_step.items()
    ]

    @cache
    def complete_plan(plan: int) -> frozenset[_Line]:
        check_cpu_limit()
        if not (needs := plan & required):
            return frozenset({_Line((), bool(plan & anchor_mask))})
        # Some land must lower the highest counter, so taking it first loses no plan.
        highest = 1 << needs.bit_length() - 1
        return frozenset(
            _Line(tuple(sorted((*slots, _Slot(cards, is_late)))), needs_anchor)
            for lowered, delta, locks, is_late, cards in steps
            if lowered & highest
            and not plan & locks
            and (plan - delta) & space.guard_bits == space.guard_bits
            for slots, needs_anchor in complete_plan(plan - delta)
        )

    for plan in space.initial_plans:
        yield from complete_plan(plan)


def _remove_implied(lines: set[_Line]) -> list[_Line]:
    """Return `lines` without those that can only hold when another does."""
    kept: list[_Line] = []

    def rank_line(line: _Line) -> tuple[int, int, _Line]:
        return len(line.slots), -sum(slot.cards.bit_count() + slot.is_late for slot in line.slots), line

    for line in sorted(lines, key=rank_line):
        check_cpu_limit()
        if not any(
            other.needs_anchor <= line.needs_anchor and can_match(other.slots, line.slots, _contains_slot)
            for other in kept
        ):
            kept.append(line)
    return kept


def _contains_slot(slot: _Slot, other: _Slot) -> bool:
    return not other.cards & ~slot.cards and other.is_late <= slot.is_late
