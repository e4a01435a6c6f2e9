"""Detection of leaders, bases, Digi-Eggs, legends, champions and runes that have no heading."""

import re
from collections.abc import Callable

from bot.decks.decklist import SHUFFLED, Part
from bot.decks.doubt import Choice
from bot.decks.splits.layout import Layout
from bot.decks.splits.sizes import iter_surplus_choices
from bot.games.rules import MAX_DIGI_EGGS, RIFTBOUND_BATTLEFIELD_COUNT, RIFTBOUND_RUNE_COUNT, Game
from bot.normalization import normalize_name
from bot.text_format import truncate_text

RUNE = re.compile(r"(?i)(fury|calm|mind|body|chaos|order) rune\b")
# Booster sets and starter decks number their Digi-Eggs first. Other sets may have none or several.
_EGG = re.compile(r"(?i)\b(?:bt\d\d?-00[1-4]|bt(?:1?\d|2[0-2])-00[56]|bt1-00[78]|st\d\d?-01)(?!\d)")
_POSSIBLE_EGG = re.compile(r"(?i)\b(?:[a-z]{2}\d\d?-00\d|(?:p|lm)-\d{3})(?!\d)")
_FIRST_OF_SET = re.compile(r"\d-001(?!\d)")
_NUMBER_ONLY = re.compile(r"\w{1,5}-\d{3}\S*")
# Battlefields and runes, which Riftbound exports put last.
_RIFTBOUND_TAIL = RIFTBOUND_BATTLEFIELD_COUNT + RIFTBOUND_RUNE_COUNT
# A legend and a champion, with or without the battlefields and the runes.
_RIFTBOUND_COUNTS_WITH_CHAMPION = tuple(
    2 + count for count in (0, RIFTBOUND_BATTLEFIELD_COUNT, RIFTBOUND_RUNE_COUNT, _RIFTBOUND_TAIL)
)
# Typical totals, for a game that has no rules here.
_COMMON_DECK_SIZES = (30, 40, 50, 60)
_MAX_FRAGMENT_SIZE = 20
_OUTSIDE_HEADING = re.compile(r".+ (deck|zone)|hero|identity|avatar|general|commander|stronghold|inventory")


def split_starting_cards(layout: Layout, game: Game) -> None:
    """Move the cards that start outside the deck if the list determines them, else add a doubt."""
    main = layout.get_lines(*SHUFFLED)
    has_starting_cards = bool(layout.get_lines(Part.START))
    # Leaders and eggs are listed together, but a Riftbound list may have a heading for its runes only.
    if layout.count_cards(main) > game.size and (not has_starting_cards or game.key == "riftbound"):
        blocks = layout.get_blocks(main, layout.split_at_gaps(main))
        if deck := next((block for block in blocks if layout.count_cards(block) == game.size), None):
            layout.move_lines(set(main).difference(deck), Part.START)
    STARTING_CARD_RULES[game.key](layout, game)


def _add_surplus_doubt(layout: Layout, game: Game, choices: list[Choice]) -> None:
    size = layout.count_part(*SHUFFLED)
    question = f"Which of the {size} cards start outside the deck?"
    layout.add_doubt(question, [*choices, *iter_surplus_choices(layout, size - game.size, Part.START)])


def _split_leader(layout: Layout, game: Game) -> None:
    """Detect a One Piece leader: exports list it first or last, and card 001 of a set is a leader."""
    main = layout.get_lines(*SHUFFLED)
    if layout.count_cards(main) <= game.size or layout.get_lines(Part.START):
        return
    singles = [line for line in main if layout.entries[line].copies == 1]
    boundary_lines = [line for line in singles if line in (main[0], main[-1])]
    numbered_first = [line for line in singles if _FIRST_OF_SET.search(layout.entries[line].card)]
    # The simulator's export has card numbers only, and always starts with the leader.
    is_simulator_export = all(_NUMBER_ONLY.fullmatch(layout.entries[line].card) for line in main)
    leaders = numbered_first or (boundary_lines[:1] if is_simulator_export else boundary_lines) or singles
    if len(leaders) == 1 and layout.count_cards(main) == game.size + 1:
        layout.move_lines(leaders, Part.START)
    else:
        choices = [layout.build_move_choice([line], role="Leader") for line in (*leaders, *singles)]
        _add_surplus_doubt(layout, game, choices)


def _split_eggs(layout: Layout, game: Game) -> None:
    main = layout.get_lines(*SHUFFLED)
    surplus = layout.count_cards(main) - game.size
    eggs = [line for line in main if _EGG.search(layout.entries[line].card)]
    if eggs and layout.count_cards(eggs) == surplus:
        layout.move_lines(eggs, Part.START)
    elif surplus > 0 and not layout.get_lines(Part.START):
        possible_eggs = [line for line in main if _POSSIBLE_EGG.search(layout.entries[line].card)]
        candidates = [sorted({*eggs, line}) for line in possible_eggs] + [sorted({*eggs, *possible_eggs})]
        matching_candidates = [
            lines for lines in candidates if layout.count_cards(lines) == surplus <= MAX_DIGI_EGGS
        ]
        _add_surplus_doubt(
            layout, game, [layout.build_move_choice(lines, role="Digi-Eggs") for lines in matching_candidates]
        )
    elif eggs and surplus == 0 and not layout.get_lines(Part.START, Part.MAIN):
        question = "Do the Digi-Eggs among these cards start outside the deck?"
        layout.add_doubt(question, [layout.build_move_choice(eggs, role="Digi-Eggs")])


def _split_leader_and_base(layout: Layout, game: Game) -> None:
    main = layout.get_lines(*SHUFFLED)
    if layout.count_cards(main) <= game.size:
        return
    if not layout.get_lines(Part.START, Part.MAIN):
        first_two = Choice("Leader and base: the first 2 cards", tuple(layout.take_copies(main, 2)))
        _add_surplus_doubt(layout, game, [first_two] if len(first_two.moves) == 2 else [])
    elif tail := layout.find_trailing_section(game.size):
        layout.add_tail_doubt(tail)


def _split_champion(layout: Layout, game: Game) -> None:
    """Detect Riftbound's runes and Chosen Champion, of which one copy starts outside the deck."""
    main = layout.get_lines(*SHUFFLED)
    runes = [line for line in main if RUNE.match(layout.entries[line].card)]
    if len(runes) < len(main):
        layout.move_lines(runes, Part.START)
    main, starting = layout.get_lines(*SHUFFLED), layout.get_lines(Part.START)
    surplus, starting_count = layout.count_cards(main) - game.size, layout.count_cards(starting)
    if surplus <= 0:
        return
    if starting_count in _RIFTBOUND_COUNTS_WITH_CHAMPION:
        if tail := layout.find_trailing_section(game.size):
            layout.add_tail_doubt(tail)
        return

    def get_character(line: int) -> str:
        return normalize_name(re.split(r",| [-–] ", layout.get_metadata(line).name)[0])

    legends = {get_character(line) for line in starting}
    champions = [line for line in main if get_character(line) in legends]
    choices = [
        Choice(f"Champion: {truncate_text(layout.get_metadata(line).name)}", ((line, 1),))
        for line in champions or (main[:1] if surplus == 1 else [])
    ]
    if (tail_count := _RIFTBOUND_TAIL - starting_count) == surplus - 2 > 0:
        moves = (*layout.take_copies(main, 2), *layout.take_copies(reversed(main), tail_count))
        if len(dict(moves)) == len(moves):
            choices.insert(0, Choice(f"Leave out: the first 2 and the last {tail_count}", moves))
    if surplus == 1 or (champions and not runes):
        layout.add_doubt("Which card is the Chosen Champion, which starts outside the deck?", choices)
    else:
        _add_surplus_doubt(layout, game, choices)


STARTING_CARD_RULES: dict[str, Callable[[Layout, Game], None]] = {
    "one-piece": _split_leader,
    "digimon": _split_eggs,
    "star-wars": _split_leader_and_base,
    "riftbound": _split_champion,
}


def add_unknown_game_doubt(layout: Layout) -> None:
    """Add a doubt if a section of a list of unknown game may start outside the deck."""
    main = layout.get_lines(*SHUFFLED)
    size = layout.count_cards(main)
    blocks = layout.get_blocks(main, layout.split_at_sections(main))
    if len(blocks) < 2 or size <= _MAX_FRAGMENT_SIZE:
        return
    largest = max(blocks, key=layout.count_cards)
    outside_blocks = [
        block
        for block in blocks
        if block is not largest and any(map(_OUTSIDE_HEADING.fullmatch, layout.entries[block[0]].tags))
    ]
    if outside_blocks or not (size in _COMMON_DECK_SIZES or layout.get_lines(Part.START)):
        other_lines = [line for line in main if line not in largest]
        label = f"Shuffle only the largest section, {layout.count_cards(largest)} cards"
        choices = [Choice(label, layout.build_move_choice(other_lines).moves)]
        choices += [layout.build_move_choice(block) for block in (*outside_blocks, blocks[0], blocks[-1])]
        layout.add_doubt(f"Do any of the {size} cards start outside the deck?", choices)
