"""The copy limits of the Yu-Gi-Oh! ban lists."""

from collections.abc import Iterable, Sequence

from bot import limits
from bot.calculations.scenario.model import Scenario
from bot.cards.ban_list import BAN_LIST_GAME, BanList
from bot.cards.details import YugiohDetails
from bot.decks.deck import Card
from bot.text_format import format_list


def get_listed_limit(scenario: Scenario, card: Card) -> int | None:
    """Return the copies of `card` that the scenario's ban list allows, or None if it is not on the list."""
    if scenario.game.key != BAN_LIST_GAME or not isinstance(details := card.details, YugiohDetails):
        return None
    limit = {BanList.TCG: details.limit_tcg, BanList.OCG: details.limit_ocg}.get(scenario.ban_list)
    return None if limit == scenario.game.copy_limit else limit


def count_listed_additions(scenario: Scenario, card: Card) -> int:
    """Return how many more copies of `card` the ban list allows, counting the Side Deck. May be negative."""
    if (limit := get_listed_limit(scenario, card)) is None:
        return limits.DECK_CARDS
    return limit - _count_copies(scenario.pool.cards, card) - _count_side_copies(scenario, card)


def describe_limits(scenario: Scenario, cards: Iterable[Card]) -> str:
    """Return a sentence that names the ban list and its limit for each of `cards`."""

    def format_limit(card: Card) -> str:
        side_count = _count_side_copies(scenario, card)
        side_note = f" ({side_count} in the Side Deck)" if side_count else ""
        return f"{get_listed_limit(scenario, card) or 'no'} {card.name}{side_note}"

    return f"The {scenario.ban_list.label} ban list allows {format_list(map(format_limit, cards))}."


def build_ban_list_note(scenario: Scenario, cards: Sequence[Card]) -> tuple[str, ...]:
    """Return the note for `cards`, whose additional copies only the ban list excluded."""
    return (f"{describe_limits(scenario, cards)} /settings changes the list.",) if cards else ()


def _count_side_copies(scenario: Scenario, card: Card) -> int:
    return _count_copies(scenario.deck.side if scenario.deck else (), card)


def _count_copies(cards: Iterable[Card], card: Card) -> int:
    return sum(other.copies for other in cards if other.name == card.name)
