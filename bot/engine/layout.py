"""The partition of a deal into segments, and the bit layout of cells.

A segment is a range of the shuffled deck within which order does not affect the goal: the opening hand, the
draws between two deadlines, the Prizes. A cell is a (card, segment) pair. A set of cells is a bit mask with
one row of bits per segment.
"""

from collections.abc import Iterable
from typing import TypeAlias

from bot.engine.goal import CountScope, Zone

Segments: TypeAlias = tuple[tuple[int, int], ...]
"""The segments that remain to be dealt, as (segment index, card count) pairs."""


class Layout:
    """The segments that `scopes` require, for a deck of `kinds` distinct cards.

    `spells_at` is the number of cards seen when the cards in `spells` may be played. It adds the segment
    `found` for the cards that they add to the hand, and pairs each segment with a spent segment for its cards
    that have left the hand. `rest` is the segment of the undealt cards.
    """

    def __init__(
        self,
        kinds: int,
        scopes: Iterable[CountScope],
        hand: int,
        prizes: int,
        spells: int = 0,
        spells_at: int | None = None,
    ) -> None:
        scopes = set(scopes)
        boundaries = {
            hand if zone is Zone.OPENING else seen for zone, seen in scopes if zone is not Zone.PRIZES
        }
        self._ends = sorted({*boundaries, spells_at or 0} - {0})
        self._hand_size = hand
        self._spells_at = spells_at
        self.kinds = kinds
        self.all_cards = (1 << kinds) - 1
        self.found = len(self._ends)
        self.prizes = self.found + 1
        self.rest = self.found + 2
        zones = {zone for zone, _ in scopes}
        self.counts_deck = Zone.DECK in zones
        sizes = [end - start for start, end in zip([0, *self._ends], self._ends, strict=False)]
        self.segments: Segments = tuple(enumerate(sizes))
        if prizes and (self.counts_deck or Zone.PRIZES in zones):
            self.segments += ((self.prizes, prizes),)
        self._rows_by_scope = {
            scope: self._build_row_mask(self._list_scope_segments(scope)) for scope in scopes
        }
        self._unreachable_cells = (self.all_cards & ~spells) * self._build_row_mask(
            map(self.get_spent_segment, range(self.found))
        )
        self.every_row = self._build_row_mask(range(self.get_spent_segment(self.rest)))

    def get_spent_segment(self, segment: int) -> int:
        """Return the segment that holds the played or banished cards of `segment`."""
        return self.rest + 1 + segment

    def get_cells(self, cards: int, segment: int) -> int:
        return cards << segment * self.kinds

    def get_scope_cells(self, cards: int, scope: CountScope) -> int:
        return cards * self._rows_by_scope[scope] & ~self._unreachable_cells

    def split_card_sets(self, cells: int) -> set[int]:
        """Return the distinct card masks in the rows of `cells`."""
        card_sets = set()
        while cells:
            card_sets.add(cells & self.all_cards)
            cells >>= self.kinds
        return card_sets

    def _build_row_mask(self, segments: Iterable[int]) -> int:
        return sum([self.get_cells(1, segment) for segment in segments])

    def _list_scope_segments(self, scope: CountScope) -> list[int]:
        if scope.zone is Zone.PRIZES:
            return [self.prizes]
        seen_count = self._hand_size if scope.zone is Zone.OPENING else scope.seen
        drawn = [segment for segment, end in enumerate(self._ends) if end <= seen_count]
        later = list(range(len(drawn), self.found))
        if self._spells_at is not None:
            if scope.zone is not Zone.OPENING and seen_count >= self._spells_at:
                drawn.append(self.found)
            else:
                # This scope precedes the spells, so it counts spent and found cards where they were before.
                later.append(self.found)
                drawn += [self.get_spent_segment(segment) for segment in drawn]
                later += [self.get_spent_segment(segment) for segment in later]
        return [*later, self.rest] if scope.zone is Zone.DECK else drawn
