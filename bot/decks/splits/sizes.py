"""Deck sizes that a game does not allow."""

from collections.abc import Iterator, Sequence

from bot.cards.metadata import is_same_family
from bot.decks.decklist import SHUFFLED, Part
from bot.decks.doubt import Choice, Doubt
from bot.decks.splits.layout import Layout
from bot.games.rules import GAMES, LIMITED_DECK_SIZE, Game
from bot.text_format import format_list

_MAX_UNREAD_SHOWN = 5
# A list with fewer lines describes card groups, not a deck of a smaller format.
_MIN_DECK_LINES = 7


def describe_legal_sizes(game: Game) -> str:
    """Return `60`, `40 to 60`, `60 or 100` or `at least 60`. Totals include the command zone."""
    if game.deck_totals:
        return format_list(map(str, game.deck_totals), "or")
    if game.max_size is None:
        return f"at least {game.size}"
    return str(game.size) if game.max_size == game.size else f"{game.size} to {game.max_size}"


def add_size_doubt(layout: Layout, game: Game, parse_problems: Sequence[str]) -> None:
    """Add a doubt if `game` does not allow the deck's size. Up to half a deck is an intended fragment."""
    main = layout.get_lines(*SHUFFLED)
    size, commander_count = layout.count_cards(main), layout.count_part(Part.COMMANDER)
    is_legal = game.is_legal_size(size, commander_count)
    is_short = size < game.size - max(0, commander_count - game.command_zone_size)
    if parse_problems and is_short and size > game.size / 2 and not (is_legal and size == LIMITED_DECK_SIZE):
        lines = "\n".join(parse_problems[:_MAX_UNREAD_SHOWN])
        question = (
            f"Are cards missing? The deck has only {size} of the usual {game.size}, and its list was not "
            f"fully understood. If so, correct these lines and save it again.\n{lines}"
        )
        layout.doubts = layout.doubts or [Doubt(question, (Choice(f"Shuffle all {size}"),))]
        return
    formats = [
        other.key
        for other in GAMES.values()
        if is_same_family(game.key, other.key)
        and other.is_legal_size(size, commander_count)
        and bool(other.command_zone_size) == bool(commander_count)
    ]
    is_fragment = size <= game.size / 2 and not (formats and len(main) >= _MIN_DECK_LINES)
    if is_legal or is_fragment:
        return
    legal_sizes = [total - (commander_count or game.command_zone_size) for total in game.deck_totals]
    smaller_sizes = [legal for legal in legal_sizes or (game.size, game.max_size) if legal and legal < size]
    choices = [
        choice for legal in smaller_sizes for choice in iter_surplus_choices(layout, size - legal, Part.OUT)
    ]
    question = (
        f"Is the list right? {game.title} decks have {describe_legal_sizes(game)} cards, "
        f"and this has {size + commander_count}."
    )
    layout.add_doubt(question, [*map(layout.build_game_choice, formats), *choices], is_size_only=True)


def iter_surplus_choices(layout: Layout, surplus: int, part: Part) -> Iterator[Choice]:
    """Yield a choice for each section, and each end of the list, that holds exactly `surplus` cards."""
    main = layout.get_lines(*SHUFFLED)
    candidates = layout.get_blocks(main, layout.split_at_sections(main))
    if split := layout.split_at_size(main, surplus):
        candidates.append(split[0])
    if split := layout.split_at_size(main, layout.count_cards(main) - surplus):
        candidates.append(split[1])
    return (
        layout.build_move_choice(lines, part) for lines in candidates if layout.count_cards(lines) == surplus
    )
