"""The tie-break among cards that are equal for a query: which the deck can best spare."""

from collections.abc import Sequence

from bot.cards.details import MagicDetails
from bot.cards.metadata import BUILT_IN_TAGS
from bot.decks.deck import Card
from bot.games.mana.permanents import read_mana_permanent

_TYPE_TAGS = frozenset().union(*BUILT_IN_TAGS.values())
_RESOURCE_TAGS = frozenset({"land", "basic", "energy"})


def rank_spare_card(card: Card) -> tuple[bool, int, int, int]:
    """Return a sort key that is lowest for the card to cut or bottom first.

    Lands, mana sources, Basics and Energy come last, and before them the cards with more of the user's tags.
    Within those groups the highest mana value comes first, then the card with the most copies.
    """
    is_resource = not _RESOURCE_TAGS.isdisjoint(card.tags) or read_mana_permanent(card) is not None
    mana_value = card.details.mana_value if isinstance(card.details, MagicDetails) else None
    return is_resource, len(card.tags - _TYPE_TAGS), -(mana_value or 0), -card.copies


def rank_discards(
    cards: Sequence[Card], hand: Sequence[int], discards: Sequence[int]
) -> tuple[int, list[tuple[bool, int, int, int]]]:
    """Return a sort key that is lowest for the best `discards` from `hand`. Both are indexes into `cards`.

    The kept hand is as near half lands as possible. Then `rank_spare_card` decides.
    """
    kept_lands = sum("land" in cards[card].tags for card in hand) - sum(
        "land" in cards[card].tags for card in discards
    )
    imbalance = abs(2 * kept_lands - (len(hand) - len(discards)))
    return imbalance, sorted((rank_spare_card(cards[card]) for card in discards), reverse=True)
