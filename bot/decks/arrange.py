"""Assignment of entries to deck parts by game convention, where the list has no headings for them."""

from collections.abc import Mapping, Sequence

from bot.cards.metadata import BUILT_IN_TAGS, MAGIC, YUGIOH, CardMetadata
from bot.decks.decklist import SHUFFLED, Decklist, Part
from bot.decks.splits import magic
from bot.decks.splits.layout import Layout
from bot.decks.splits.sizes import add_size_doubt
from bot.decks.splits.starting_cards import STARTING_CARD_RULES, add_unknown_game_doubt, split_starting_cards
from bot.decks.splits.yugioh import split_extra_and_side
from bot.games.rules import GAMES, Game


def assign_parts(
    decklist: Decklist, game: str | None, metadata_by_card: Mapping[str, CardMetadata]
) -> Layout:
    """Return the layout of `decklist` for `game`, with the first doubt about which cards are shuffled."""
    layout = Layout(list(decklist.entries), metadata_by_card, has_unread_lines=bool(decklist.problems))
    if game in BUILT_IN_TAGS:  # In these games, `Legends` or `Champions` is a category.
        layout.move_lines(layout.get_lines(Part.START), Part.MAIN)
    if game in MAGIC:
        magic.remove_supplementary_cards(layout)
    if game in YUGIOH:
        split_extra_and_side(layout, GAMES[game])
    elif not layout.get_lines(Part.CONFIRMED):
        _apply_conventions(layout, GAMES.get(game or ""))
    return layout


def _apply_conventions(layout: Layout, game: Game | None) -> None:
    if game is None:
        add_unknown_game_doubt(layout)
    elif game.command_zone_size:
        magic.split_command_zone(layout, game)
    elif game.key in MAGIC:
        magic.split_sideboard(layout)
    elif game.key in STARTING_CARD_RULES:
        split_starting_cards(layout, game)
    elif game.max_size is None and (tail := layout.find_trailing_section(game.size)):
        layout.add_tail_doubt(tail)


def needs_commander_choice(layout: Layout, game: str | None) -> bool:
    """Return whether the shuffled cards of `layout` still include a command zone card."""
    rules = GAMES.get(game or "")
    if rules is None or layout.count_part(Part.COMMANDER) >= rules.command_zone_size:
        return False
    size = layout.count_part(*SHUFFLED, Part.COMMANDER)
    return size in rules.deck_totals or size > max(rules.deck_totals)


def check_size(layout: Layout, game: str | None, parse_problems: Sequence[str]) -> None:
    """Add a doubt to `layout` if `game` does not allow its size, unless the owner confirmed that size."""
    if game and not layout.get_lines(Part.CONFIRMED):
        add_size_doubt(layout, GAMES[game], parse_problems)
