"""Card effects that a user describes, stored with a deck as a map from a card's name to the effect's text."""

from collections.abc import Mapping

from bot import limits
from bot.errors import Example, UserError

EFFECT_EXAMPLE = Example("deck effect", deck="Luffy", card="nami", effect="look 5 take 1 straw hat")
EFFECT_HINT = "Describe a card with /deck effect."


def check_effect_count(effects: Mapping[str, str]) -> None:
    if len(effects) > limits.EFFECTS_PER_DECK:
        raise UserError(f"A deck holds at most {limits.EFFECTS_PER_DECK} effects. Remove one first.")
