"""Yu-Gi-Oh!: the Extra Deck and the Side Deck."""

from collections.abc import Sequence

from bot.decks.decklist import SHUFFLED, Part
from bot.decks.splits.layout import Layout
from bot.games.rules import Game

EXTRA_DECK = "extra"
"""A value of `Entry.types`: the card belongs in the Extra Deck."""

_MIN_LIKELY_SIDE_DECK = 10


def split_extra_and_side(layout: Layout, game: Game) -> None:
    """Move Extra Deck monsters to their part, and a block of cards after them to the Side Deck."""
    listed = layout.get_lines(*SHUFFLED)
    extra = [
        line
        for line in listed
        if layout.get_metadata(line).extra_deck or EXTRA_DECK in layout.entries[line].types
    ]
    is_side_undetermined = not layout.get_lines(Part.SIDE, Part.CONFIRMED)
    for head, tail in layout.split_at_gaps(listed) if is_side_undetermined else ():
        main = [line for line in head if line not in extra]
        if layout.count_cards(main) >= game.size and head[-1] in extra and tail[0] not in extra:
            layout.move_lines(tail, Part.SIDE)
            extra = [line for line in extra if line in head]
            is_side_undetermined = False
            break
    layout.move_lines(extra, Part.EXTRA)
    if is_side_undetermined:
        _add_side_deck_doubt(layout, extra, game)


def _add_side_deck_doubt(layout: Layout, extra: Sequence[int], game: Game) -> None:
    """Add a doubt if a blank line or the Extra Deck separates cards from a complete main deck."""
    unmarked = layout.get_lines(Part.UNMARKED)
    gap_count = len(layout.split_at_gaps(unmarked))
    head_size, size = 0, layout.count_cards(unmarked)
    for boundary, line in enumerate(unmarked[1:], 1):
        head_size += layout.entries[unmarked[boundary - 1]].copies
        is_likely = gap_count == 1 or size - head_size >= _MIN_LIKELY_SIDE_DECK
        is_below_extra = extra and unmarked[boundary - 1] < extra[0] and extra[-1] < line
        if head_size >= game.size and (is_below_extra or (layout.entries[line].after_gap and is_likely)):
            layout.mark_gap(line)  # An export moves the Extra Deck, which may be the only separator.
            if extra or layout.get_metadata(line).types:
                layout.add_tail_doubt(unmarked[boundary:], "Side Deck")
            else:
                layout.add_tail_doubt(unmarked[boundary:], "Extra Deck", Part.EXTRA)
            return
    tail = layout.find_trailing_section(*range(game.size, game.size + 3))
    if layout.count_cards(tail) >= _MIN_LIKELY_SIDE_DECK and not layout.split_at_sections(tail):
        layout.add_tail_doubt(tail, "Side Deck")
