"""Validated edits of the card effects of a decklist."""

from dataclasses import replace

from bot.calculations.effects import bind_effects, bind_new_effect, find_effect_key
from bot.cards.catalog import CardCatalog
from bot.decks.deck import Deck
from bot.decks.decklist import Decklist
from bot.decks.effects import EFFECT_EXAMPLE, check_effect_count
from bot.decks.resolve import resolve_deck
from bot.errors import UserError
from bot.services.deck_editor import DeckEditor


def parse_effect_options(effect: str | None, *, remove: bool) -> str | None:
    """Return the text of the option `effect`, or None for `remove`."""
    if remove == bool(effect):
        raise UserError("Give either effect or remove.", EFFECT_EXAMPLE)
    return effect or None


def set_effect(editor: DeckEditor, card: str, text: str | None) -> Decklist:
    """Return the list of `editor` with `text` as the effect of `card`. A `text` of None removes it."""
    effects = dict(editor.deck.effects)
    if text is None:
        del effects[find_effect_key(editor.deck, card)]
    else:
        effect = bind_new_effect(editor.deck, card, text)
        effects[effect.key] = effect.text
        check_effect_count(effects)
    return replace(editor.decklist, effects=effects)


def describe_effect_change(deck: Deck, card: str, text: str | None) -> str:
    """Return the confirmation of `set_effect`, whose result is `deck`."""
    if text is None:
        return f"Removed the effect of “{card}”."
    effect = bind_new_effect(deck, card, text)
    return f"Saved the effect of {effect.card_name}: {effect.reading}."


def bind_imported_effects(decklist: Decklist, catalog: CardCatalog) -> Decklist:
    """Return `decklist` with its effects bound. Of two effects of one card, the later is kept."""
    if not decklist.effects:
        return decklist
    effects = {effect.key: effect.text for effect in bind_effects(resolve_deck(decklist, "", catalog))}
    check_effect_count(effects)
    return replace(decklist, effects=effects)
