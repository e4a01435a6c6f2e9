"""The state space of the turn in which draw spells are played: legal plays and bounds on cards gained."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from bot.engine.bits import find_lowest_bit, list_set_bits
from bot.engine.compiler import GoalCompiler
from bot.engine.cpu_limit import WORK_LIMIT_MESSAGE
from bot.engine.draw_dp import MAX_DRAW_DEPTH, DrawSolver
from bot.engine.goal import Goal, collect_scopes, list_counts
from bot.engine.layout import Layout
from bot.engine.multiset import Grouping
from bot.engine.residual import FAILED, MET, ResidualGoal
from bot.engine.residual_table import ResidualTable
from bot.errors import WorkLimitError
from bot.games.effects.spells import SPELLS, DrawSpell, find_draw_spell
from bot.games.setup import GameSetup

HeldSpells: TypeAlias = tuple[tuple[int, int], ...]
"""The spells in hand, as (class index, segment in which it was dealt) pairs."""


class Hand(NamedTuple):
    residual: ResidualGoal
    """The residual formula. The playable spells in `spells` have not been applied to it."""
    spells: HeldSpells
    allowed: int
    """The spells that may still be played this turn, as a bit mask over SPELLS."""


class Turn:
    def __init__(self, setup: GameSetup, goal: Goal, maximum: Sequence[int]) -> None:
        scopes = collect_scopes(goal)
        horizon = setup.get_last_moment(scopes)
        spells = [find_draw_spell(card) for card in setup.cards]
        self._cards = [
            sum(1 << i for i, card_spell in enumerate(spells) if card_spell is spell) for spell in SPELLS
        ]
        self._copies = [sum(maximum[card] for card in list_set_bits(cards)) for cards in self._cards]
        self.spells = [spell for spell, copies in zip(SPELLS, self._copies, strict=True) if copies]
        self.spell_cards = sum(self._cards)
        layout = Layout(
            len(maximum), scopes, setup.hand, prizes=0, spells=self.spell_cards, spells_at=horizon
        )
        self._table = table = ResidualTable(layout)
        residual = GoalCompiler(table, maximum).compile_goal(goal)
        classes = sorted(
            table.partition_cards(residual, self._cards), key=lambda cards: not cards & self.spell_cards
        )
        self.depth = horizon + sum(
            (max(spell.cards) + spell.banishes) * (copies if spell.allows_spell(spell) else min(copies, 1))
            for spell, copies in zip(SPELLS, self._copies, strict=True)
        )
        """The maximum number of cards removed from the deck."""
        if self.depth > MAX_DRAW_DEPTH:
            raise WorkLimitError(WORK_LIMIT_MESSAGE)
        self.solver = DrawSolver(table, classes, sum(maximum), self.depth)
        self._spell_by_class = {
            class_index: SPELLS.index(spell)
            for class_index, cards in enumerate(classes)
            if (spell := spells[find_lowest_bit(cards)])
        }
        self._allows = [
            sum(spell.allows_spell(later) << i for i, later in enumerate(SPELLS)) for spell in SPELLS
        ]
        self._goal_counts_spells = any(count.cards & self.spell_cards for count in list_counts(goal))
        self._gain_bounds: dict[tuple[HeldSpells, int, bool], int] = {}
        self.get_grouping = cache(self._build_grouping)
        self.get_pick = cache(self._build_pick)
        self._distinguished: dict[tuple[HeldSpells, int], tuple[int, ...]] = {}
        self.is_monotone = table.is_monotone(residual)
        self.is_gain_only = self.is_monotone and not self._goal_counts_spells
        """Whether the goal is monotone and ignores spells, so that only gaining cards can satisfy it."""
        self.draws = tuple(segment for segment, size in layout.segments for _ in range(size))
        """The segment of each normal draw, including the opening hand."""
        self.start = Hand(residual, (), sum(bool(copies) << i for i, copies in enumerate(self._copies)))

    def is_spell(self, class_index: int) -> bool:
        return class_index in self._spell_by_class

    def add_card(self, hand: Hand, class_index: int, segment: int) -> Hand:
        residual, held, allowed = hand
        spell = self._spell_by_class.get(class_index)
        if spell is None or not allowed >> spell & 1:
            return Hand(self.solver.apply_draw(residual, class_index, segment), held, allowed)
        if self._is_redundant(spell, held):
            return hand
        return Hand(
            residual,
            tuple(sorted((*held, (class_index, segment if self._goal_counts_spells else 0)))),
            allowed,
        )

    def _is_redundant(self, spell: int, held: HeldSpells) -> bool:
        """Return whether another copy of `spell` could neither be played nor count towards the goal."""
        if self._goal_counts_spells or self._allows[spell] >> spell & 1:
            return False
        return any(self._spell_by_class[class_index] == spell for class_index, _ in held)

    def add_found_card(self, hand: Hand, class_index: int) -> Hand:
        """Return `hand` after a spell adds a card of class `class_index`."""
        return self.add_card(hand, class_index, self.solver.layout.found)

    def _build_pick(self, hand: Hand, class_index: int) -> Hand:
        """Return the pruned `hand` after a look adds a card of class `class_index`."""
        return self.prune_hand(self.add_found_card(hand, class_index), 0)

    def iter_plays(self, hand: Hand) -> Iterator[tuple[DrawSpell, Hand]]:
        """Yield each playable spell of `hand`, with the hand after playing it."""
        for index, (class_index, segment) in enumerate(hand.spells):
            if (class_index, segment) not in hand.spells[:index]:
                spell = self._spell_by_class[class_index]
                residual = self.solver.apply_draw(
                    hand.residual, class_index, self.solver.layout.get_spent_segment(segment)
                )
                successor = Hand(residual, (), hand.allowed & self._allows[spell])
                for other in hand.spells[:index] + hand.spells[index + 1 :]:
                    successor = self.add_card(successor, *other)
                yield SPELLS[spell], successor

    def close_segment(self, hand: Hand, segment: int) -> Hand:
        """Return `hand` with `segment` closed to all cards except spells, which are applied later."""
        segments = (segment, self.solver.layout.get_spent_segment(segment))
        return hand._replace(residual=self.solver.close_segments(hand.residual, segments, ~self.spell_cards))

    def finalize_residual(self, hand: Hand) -> ResidualGoal:
        """Return the residual if play stops now. Only the deck and banished segments remain open."""
        layout = self.solver.layout
        residual = hand.residual
        for class_index, segment in hand.spells:
            residual = self.solver.apply_draw(residual, class_index, segment)
        drawn = range(layout.found)
        return self.solver.close_segments(
            residual, (*drawn, layout.found, *map(layout.get_spent_segment, drawn))
        )

    def _build_grouping(self, hand: Hand) -> Grouping:
        _, held, allowed = hand
        if (distinguished := self._distinguished.get((held, allowed))) is None:
            playable = [spell for spell in list_set_bits(allowed) if not self._is_redundant(spell, held)]
            distinguished = self._distinguished[held, allowed] = tuple(
                self._cards[spell] for spell in playable
            )
        return self.solver.get_grouping(hand.residual, distinguished)

    def prune_hand(self, hand: Hand, draws: int, *, may_draw_spells: bool = True) -> Hand:
        """Return `hand` without the conjunctions that `draws` more cards and all spells cannot satisfy."""
        residual, held, allowed = hand
        cards = draws + self._compute_max_gain(held, allowed, bool(draws) and may_draw_spells)
        if self._goal_counts_spells:
            # Held spells are not applied to the residual yet, nor are those that will be drawn and played.
            cards += len(held) + draws
        return Hand(self._table.prune_infeasible(residual, cards), held, allowed)

    def list_outs(self, hand: Hand, draws: int) -> list[int]:
        """Return the classes that satisfy the goal if exactly one more card can be gained, else []."""
        _, held, allowed = hand
        if not self.is_gain_only or draws + self._compute_max_gain(held, allowed, bool(draws)) != 1:
            return []
        representatives = self.get_grouping(hand).representatives
        satisfying = {
            class_index
            for class_index in set(representatives)
            if self.add_found_card(hand, class_index).residual == MET
        }
        return [
            class_index
            for class_index, representative in enumerate(representatives)
            if representative in satisfying
        ]

    def build_outs_grouping(self, hand: Hand, outs: list[int], representative: int) -> Grouping:
        """Return the grouping that maps `outs` to `representative` and otherwise separates only spells."""
        spells = self.get_grouping(hand._replace(residual=MET)).representatives
        return Grouping(
            [representative if class_index in outs else other for class_index, other in enumerate(spells)]
        )

    def count_required_cards(self, hand: Hand) -> int:
        """Return the deck size required to resolve any one spell of `hand` in full."""
        spells = [SPELLS[self._spell_by_class[class_index]] for class_index, _ in hand.spells]
        return max([max(spell.cards) + spell.banishes for spell in spells], default=0)

    def _compute_max_gain(self, held: HeldSpells, allowed: int, may_draw_spells: bool) -> int:
        """Return an upper bound on the cards that spells can add to the hand, including chained spells."""
        if (cards := self._gain_bounds.get((held, allowed, may_draw_spells))) is None:
            cards = 0
            if may_draw_spells:
                # A drawn spell uses up one draw, so only its net gain counts.
                for spell in list_set_bits(allowed):
                    play_count = self._copies[spell] if self._allows[spell] >> spell & 1 else 1
                    cards += (SPELLS[spell].max_cards_gained - 1) * play_count
            plays = self.iter_plays(Hand(FAILED, held, allowed))
            cards += max(
                (
                    spell.max_cards_gained + self._compute_max_gain(*successor[1:], True)
                    for spell, successor in plays
                ),
                default=0,
            )
            self._gain_bounds[held, allowed, may_draw_spells] = cards
        return cards
