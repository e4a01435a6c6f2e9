"""Magic: the sideboard, a Limited pool, the command zone and supplementary decks."""

from collections.abc import Sequence

from bot.cards.details import MagicDetails
from bot.decks.decklist import SHUFFLED, Part
from bot.decks.splits.layout import Layout
from bot.games.rules import (
    GAMES,
    LIMITED_DECK_SIZE,
    MAX_COMMANDERS,
    MAX_SIDE_DECK_SIZE,
    YORION_DECK_SIZE,
    Game,
)
from bot.text_format import format_quoted

_CONSTRUCTED_SIZE = GAMES["magic"].size
_CONSTRUCTED_SIZES = (_CONSTRUCTED_SIZE, YORION_DECK_SIZE)
# A deck of the minimum size, or of one card more, with a full sideboard.
_TOTALS_WITH_SIDEBOARD = (_CONSTRUCTED_SIZE + MAX_SIDE_DECK_SIZE, _CONSTRUCTED_SIZE + MAX_SIDE_DECK_SIZE + 1)
_MIN_LIMITED_LANDS = 10
_MIN_LIMITED_SINGLES = 12
_MIN_SINGLETON_LINES = 30
_COMMAND_ZONE_TAGS = frozenset({"commander", "oathbreaker", "signature spell"})


def remove_supplementary_cards(layout: Layout) -> None:
    """Move planes, schemes, Attractions and stickers out of the library, regardless of heading."""
    for line in layout.get_lines(*SHUFFLED):
        details = layout.get_metadata(line).details
        if isinstance(details, MagicDetails) and details.is_supplementary:
            layout.move_lines([line], Part.OUT)


def split_sideboard(layout: Layout) -> None:
    """Detect an unmarked sideboard.

    A blank line starts it in MTGO lists, but separates categories elsewhere.
    """
    _add_format_doubt(layout)
    main = layout.get_lines(*SHUFFLED)
    size = layout.count_cards(main)
    if (
        layout.doubts
        or size == LIMITED_DECK_SIZE
        or (size == YORION_DECK_SIZE and layout.get_lines(Part.COMPANION))
    ):
        return
    if not layout.get_lines(Part.SIDE):
        _split_unmarked_sideboard(layout, main)
    if layout.count_part(*SHUFFLED) not in (LIMITED_DECK_SIZE, _CONSTRUCTED_SIZE):
        tail = layout.find_trailing_section(*_CONSTRUCTED_SIZES)
        if tail and not _are_lands(layout, tail):
            layout.add_tail_doubt(tail)
        _add_companion_doubt(layout)


def _add_companion_doubt(layout: Layout) -> None:
    """Add a doubt if a blank line separates a single first card from a complete deck."""
    main = layout.get_lines(Part.UNMARKED)
    if len(main) > 1 and layout.entries[main[1]].after_gap and layout.entries[main[0]].copies == 1:
        metadata = layout.get_metadata(main[0])
        if layout.count_cards(main[1:]) in _CONSTRUCTED_SIZES and (
            metadata.can_command or not metadata.types
        ):
            choice = layout.build_move_choice(main[:1], Part.COMPANION, "Companion")
            layout.add_doubt(f"Is {format_quoted(metadata.name)} the companion?", [choice])


def _split_unmarked_sideboard(layout: Layout, main: list[int]) -> None:
    size, gaps = layout.count_cards(main), layout.split_at_gaps(main)
    short_tails = [(head, tail) for head, tail in gaps if layout.count_cards(tail) <= MAX_SIDE_DECK_SIZE]
    after_deck = [tail for head, tail in short_tails if layout.count_cards(head) in _CONSTRUCTED_SIZES]
    after_deck += [tail for head, tail in short_tails if layout.count_cards(head) > _CONSTRUCTED_SIZE]
    has_heading = bool(layout.get_lines(Part.MAIN))
    pool = _find_limited_pool(layout, main)
    if after_deck and not (size == YORION_DECK_SIZE and _are_lands(layout, after_deck[0])):
        layout.move_lines(after_deck[0], Part.SIDE)
    elif pool:
        is_separated = layout.entries[pool[0]].after_gap and (len(gaps) == 1 or size < _CONSTRUCTED_SIZE)
        if is_separated and size not in (*_CONSTRUCTED_SIZES, _CONSTRUCTED_SIZE + 1):
            layout.move_lines(pool, Part.SIDE)
        else:
            layout.add_tail_doubt(pool)
    elif size == _CONSTRUCTED_SIZE or has_heading:
        return
    elif len(gaps) == 1 and not _are_lands(layout, gaps[0][1]):
        head, tail = gaps[0]
        head_size, tail_size = layout.count_cards(head), layout.count_cards(tail)
        if (
            tail_size <= MAX_SIDE_DECK_SIZE
            and tail_size < head_size <= LIMITED_DECK_SIZE
            and size not in range(LIMITED_DECK_SIZE + 1, _CONSTRUCTED_SIZE)
        ):
            layout.move_lines(tail, Part.SIDE)
        elif head_size >= LIMITED_DECK_SIZE or tail_size <= MAX_SIDE_DECK_SIZE < head_size:
            layout.add_tail_doubt(tail)
    if (
        layout.count_part(*SHUFFLED) in range(_CONSTRUCTED_SIZE + 1, GAMES["commander"].deck_totals[0])
        and not has_heading
    ):
        _add_sideboard_doubt(layout, main)


def _find_limited_pool(layout: Layout, main: list[int]) -> list[int]:
    """Return the lines below a complete Limited deck. Forty spells above their lands are not one."""
    split = layout.split_at_size(main, LIMITED_DECK_SIZE)
    if not split:
        return []
    head, tail = split
    first, head_size = layout.entries[tail[0]], layout.count_cards(head)
    land_count = layout.count_cards(line for line in head if _are_lands(layout, [line]))
    is_singleton = sum(layout.entries[line].copies == 1 for line in head) >= _MIN_LIMITED_SINGLES
    if head_size != LIMITED_DECK_SIZE or first.kind:
        return []
    if not any(sections[1] == tail for sections in layout.split_at_sections(main)):
        ends_with_lands = _are_lands(layout, head[-1:]) and not _are_lands(layout, tail[:1])
        is_candidate = is_singleton and ends_with_lands and first.part is Part.UNMARKED
        return tail if is_candidate and land_count >= _MIN_LIMITED_LANDS + 5 else []
    if layout.count_cards(main) < _CONSTRUCTED_SIZE:
        return tail
    last_block = layout.get_blocks(head, layout.split_at_gaps(head))[-1]
    has_mana_base = land_count >= _MIN_LIMITED_LANDS and any(_are_lands(layout, [n]) for n in last_block)
    has_unknown_types = not all(layout.get_metadata(line).types for line in head)
    may_be_limited = is_singleton and has_unknown_types and not _are_lands(layout, tail)
    return tail if has_mana_base or may_be_limited else []


def _add_sideboard_doubt(layout: Layout, main: list[int]) -> None:
    """Add a doubt if the total matches a deck plus a sideboard, but no blank line separates them."""
    for deck_size in _CONSTRUCTED_SIZES:
        if split := layout.split_at_size(main, deck_size):
            head, tail = split
            is_exact = (
                layout.count_cards(head) == deck_size and 2 <= layout.count_cards(tail) <= MAX_SIDE_DECK_SIZE
            )
            if (is_exact or layout.count_cards(main) in _TOTALS_WITH_SIDEBOARD) and not layout.entries[
                tail[0]
            ].kind:
                layout.add_tail_doubt(tail)


def _are_lands(layout: Layout, lines: Sequence[int]) -> bool:
    return all(
        "land" in layout.get_metadata(line).types or layout.entries[line].kind == "land" for line in lines
    )


def _add_format_doubt(layout: Layout) -> None:
    """Add a doubt if a singleton list with a legend may be Brawl or Oathbreaker without a heading."""
    lines = layout.get_lines(*SHUFFLED, Part.SIDE)
    if layout.count_cards(lines) != min(GAMES["brawl"].deck_totals):
        return
    copy_limited_lines = [line for line in lines if not layout.get_metadata(line).any_number]
    is_singleton = len(copy_limited_lines) == layout.count_cards(copy_limited_lines) >= _MIN_SINGLETON_LINES
    has_legend = is_singleton and any(layout.get_metadata(line).can_command for line in lines)
    has_zone_tag = any(layout.entries[line].tags & _COMMAND_ZONE_TAGS for line in lines)
    if has_zone_tag or (has_legend and layout.count_part(Part.SIDE) <= MAX_COMMANDERS):
        choices = [layout.build_game_choice("brawl"), layout.build_game_choice("oathbreaker")]
        layout.add_doubt("Is this Brawl or Oathbreaker, with cards that start in the command zone?", choices)


def split_command_zone(layout: Layout, game: Game) -> None:
    """Detect commanders in the sideboard, by tag or in a separate block, if the total is then legal."""
    _remove_repeated_commanders(layout, game)
    size = layout.count_part(*SHUFFLED, Part.COMMANDER)
    deck_total = max(
        (legal for legal in game.deck_totals if legal <= size + MAX_COMMANDERS), default=min(game.deck_totals)
    )
    library_size = deck_total - layout.count_part(Part.COMMANDER)
    for head, tail in layout.split_at_gaps(layout.get_lines(*SHUFFLED)):
        if layout.count_cards(head) == library_size and not layout.get_lines(Part.SIDE):
            layout.move_lines(tail, Part.SIDE)
    if layout.get_lines(Part.COMMANDER):
        return
    main, side = layout.get_lines(*SHUFFLED), layout.get_lines(Part.SIDE)
    companions = {layout.get_metadata(line).name for line in layout.get_lines(Part.COMPANION)}
    side = [line for line in side if layout.get_metadata(line).name not in companions]
    size = layout.count_cards(main)
    tagged = [line for line in main if layout.entries[line].tags & _COMMAND_ZONE_TAGS]
    if size == deck_total and game.command_zone_size <= layout.count_cards(tagged) <= MAX_COMMANDERS:
        candidates = [tagged]
    elif size == deck_total:
        blocks = [block for split in layout.split_at_gaps(main) for block in split]
        candidates = [block for block in blocks if _can_be_commanders(layout, block, game)]
    else:
        blocks = [side, *(tail for _, tail in layout.split_at_gaps(side))]
        candidates = [
            block for block in blocks if 0 < layout.count_cards(block) == deck_total - size <= MAX_COMMANDERS
        ]
    if len(candidates) == 1:
        layout.move_lines(candidates[0], Part.COMMANDER)
    elif not side and size > deck_total:
        tail = layout.find_trailing_section(*range(deck_total - MAX_COMMANDERS, deck_total + 1))
        if tail:
            layout.add_tail_doubt(tail)


def _remove_repeated_commanders(layout: Layout, game: Game) -> None:
    """Exclude commanders that are listed both under their heading and in the library."""
    names = {layout.get_metadata(line).name for line in layout.get_lines(Part.COMMANDER)}
    repeats = [line for line in layout.get_lines(*SHUFFLED) if layout.get_metadata(line).name in names]
    if layout.count_part(*SHUFFLED, Part.COMMANDER) - layout.count_cards(repeats) in game.deck_totals:
        layout.move_lines(repeats, Part.OUT)


def _can_be_commanders(layout: Layout, lines: Sequence[int], game: Game) -> bool:
    """Return whether `lines` can be the command zone. Unknown cards qualify only if the list has one gap."""
    if not game.command_zone_size <= len(lines) == layout.count_cards(lines) <= MAX_COMMANDERS:
        return False
    has_one_gap = sum(entry.after_gap for entry in layout.entries) == 1
    cards = [layout.get_metadata(line) for line in lines]
    commander_count = sum(metadata.can_command or (has_one_gap and not metadata.types) for metadata in cards)
    # Only the first card of the usual command zone is a legend: the second is a signature spell.
    return commander_count > len(lines) - game.command_zone_size
