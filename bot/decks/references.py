"""Bound names in a deck's stored texts: their display, and their update when a card's name changes."""

import re
from collections.abc import Collection, Mapping

from bot.cards.catalog import CardCatalog
from bot.decks.identify import identify_card

_BOUND_CARD = re.compile(r"\[\[(?!#)(.+?)\]\](?!\])")


def format_bound_text(text: str) -> str:
    """Return `text` for display, without the brackets of its bound names."""
    return re.sub(r"\[\[(.+?)\]\](?!\])", r"\1", text)


def update_card_references(
    questions: Mapping[str, str], card_names: Collection[str], game: str | None, catalog: CardCatalog
) -> dict[str, str]:
    """Return `questions` with each `[[passcode]]` or `[[front face]]` replaced by its name in `catalog`."""

    def rename_card(match: re.Match[str]) -> str:
        name = match[1] if match[1] in card_names else identify_card(match[1], game, catalog).name
        return f"[[{name}]]" if name in card_names else match[0]

    return {name: _BOUND_CARD.sub(rename_card, text) for name, text in questions.items()}
