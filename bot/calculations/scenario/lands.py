"""Notes on how varying some of the lands affects the total of lands."""

from collections.abc import Iterator, Sequence

from bot.calculations.scenario.model import Scenario
from bot.query.symbols import count_copies
from bot.query.words import is_same_word
from bot.text_format import format_list


def describe_land_trades(scenario: Scenario, groups: Sequence[tuple[str, int]]) -> Iterator[str]:
    """Yield notes on the cards that compensate for the varied lands. `groups` has labels and card sets."""
    card_sets = [cards for _, cards in groups]
    if scenario.adjuster.needs_land_compensation(card_sets):
        total = count_copies(scenario.pool.cards, scenario.adjuster.lands)
        tiers = [
            format_list((scenario.pool.cards[card].name for card in tier), "or", 3)
            for tier in scenario.adjuster.rank_replacement_lands(card_sets)
        ]
        replacements = ", then ".join(tiers[:3]) or "each other"
        yield (
            f"The total of lands stays at {total}: the copies trade against {replacements}. "
            "To change the total, vary land too."
        )
    for label, cards in groups:
        if cards == scenario.adjuster.lands and not is_same_word(label, "land"):
            yield f"Every land is {label}, so the total of lands changes with it."
