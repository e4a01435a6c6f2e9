"""Application of the owner's choice for a Doubt. Each function returns a new Decklist."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from bot.cards.catalog import CardCatalog
from bot.cards.metadata import BUILT_IN_TAGS
from bot.decks.arrange import assign_parts
from bot.decks.decklist import SHUFFLED, Decklist, Entry, Part, sum_copies
from bot.decks.resolve import identify_entries, resolve_deck
from bot.decks.splits.layout import Layout
from bot.errors import UserError
from bot.games.rules import GAMES
from bot.text_format import format_quoted


def apply_choice(decklist: Decklist, catalog: CardCatalog, choice: int | str) -> Decklist:
    """Resolve the doubt of `decklist` with `choice`: a 1-based number or a label."""
    deck = resolve_deck(decklist, "", catalog)
    if not deck.doubts:
        raise UserError("This deck has no open question about which cards are shuffled.")
    doubt = deck.doubts[0]
    matches = (
        candidate for number, candidate in enumerate(doubt.choices, 1) if choice in (number, candidate.label)
    )
    selected = next(matches, None)
    if selected is None:
        choice_list = "\n".join(doubt.format_choices())
        raise UserError(f"{format_quoted(str(choice))} is not one of this deck's choices:\n{choice_list}")
    if selected.game:
        return replace(decklist, game=selected.game)
    layout = _build_layout(decklist, deck.game, catalog)
    if not selected.moves:
        layout.move_lines(layout.get_lines(*SHUFFLED), Part.CONFIRMED)
    return _move_copies(decklist, layout, dict(selected.moves), selected.part)


def leave_out_cards(decklist: Decklist, catalog: CardCatalog, names: Collection[str]) -> Decklist:
    """Exclude `names` from the main deck: one copy each if that gives the standard size, else all copies."""
    deck = resolve_deck(decklist, "", catalog)
    layout = _build_layout(decklist, deck.game, catalog)
    # The second condition covers a Chosen Champion in a deck above the minimum size.
    is_one_copy = deck.game is not None and (
        deck.size - len(names) == GAMES[deck.game].size or (deck.game == "riftbound" and len(names) == 1)
    )
    moves: dict[int, int] = {}
    for name in names:
        lines = [line for line in layout.get_lines(*SHUFFLED) if layout.get_metadata(line).name == name]
        if not lines:
            raise UserError(f"{format_quoted(name)} is not in the main deck.")
        card_count = layout.count_cards(lines)
        is_rune_deck = deck.game == "riftbound" and card_count > (GAMES["riftbound"].copy_limit or 0)
        moves.update(layout.take_copies(lines, 1 if is_one_copy and not is_rune_deck else card_count))
    return _move_copies(decklist, layout, moves, Part.OUT if deck.game in BUILT_IN_TAGS else Part.START)


def _build_layout(decklist: Decklist, game: str | None, catalog: CardCatalog) -> Layout:
    return assign_parts(decklist, game, identify_entries(decklist.entries, game, catalog))


def _move_copies(decklist: Decklist, layout: Layout, moves: Mapping[int, int], part: Part) -> Decklist:
    """Return `decklist` as arranged in `layout`, with `moves[line]` copies of each line in `part`."""
    entries: list[Entry] = []
    for line, (stored, arranged) in enumerate(zip(decklist.entries, layout.entries, strict=True)):
        # A stored Extra Deck would count as a heading, and hide Extra Deck monsters of unknown type.
        entry = stored if arranged.part is Part.EXTRA else arranged
        moved_count = moves.get(line, 0)
        entries.append(replace(entry, copies=moved_count, part=part))
        entries.append(replace(entry, copies=entry.copies - moved_count))
    if not sum_copies(entry for entry in entries if entry.part in SHUFFLED):
        raise UserError("That would leave no cards in the deck.")
    return replace(decklist, entries=tuple(entry for entry in entries if entry.copies))
