"""Name binding of a deck's user-described effects, and their conversion for the play engine."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from bot.decks.deck import Card, Deck
from bot.decks.effects import EFFECT_EXAMPLE
from bot.decks.references import format_bound_text
from bot.engine.bits import list_set_bits, merge_masks
from bot.errors import UserError
from bot.query.symbols import Symbol, SymbolKind, SymbolTable
from bot.query.words import BOUND_NAME
from bot.text_format import format_count, format_list, format_quoted

if TYPE_CHECKING:
    from bot.games.effects.definition import Effect

_ALTERNATIVE = re.compile(rf"(?i)(?:{BOUND_NAME.pattern}|(?! or ).)+(?: or |$)")


class BoundEffect(NamedTuple):
    """An item of `Deck.effects`. With an `error`, the names that could not be bound are as stored."""

    key: str
    text: str
    reading: str
    error: str = ""

    @property
    def card_name(self) -> str:
        return format_bound_text(self.key)

    def format_error(self) -> str:
        return f"The effect of {self.card_name} does not work in full with this list. {self.error}"


class PlayableEffect(NamedTuple):
    source: BoundEffect
    effects: tuple["Effect", ...]
    """Empty if the text does not parse."""
    card_sets: tuple[int, ...]
    """The mask of each name in the text."""


def bind_new_effect(deck: Deck, card: str, text: str) -> BoundEffect:
    """Return `text` as the effect of `card`, or raise a UserError that has an example."""
    binder = _EffectBinder(deck)
    try:
        return binder.bind_text(binder.bind_card(card), text)
    except UserError as error:
        raise replace(error, example=error.example or EFFECT_EXAMPLE) from None


def bind_effects(deck: Deck) -> list[BoundEffect]:
    if not deck.effects:
        return []
    binder, effects = _EffectBinder(deck), []
    for key, text in deck.effects.items():
        try:
            key = binder.bind_card(key)
            effects.append(binder.bind_text(key, text))
        except UserError as error:
            effects.append(BoundEffect(key, text, format_bound_text(text), error.message))
    return effects


def find_effect_key(deck: Deck, card: str) -> str:
    """Return the key of `deck.effects` that `card` names, even if that card has left the deck."""
    keys, names = list(deck.effects), [format_bound_text(key) for key in deck.effects]
    try:
        symbol = SymbolTable([Card(name, 1) for name in names]).find_cards(card)
    except UserError:
        listing = f"It has effects for {format_list(names, maximum=10)}." if names else "It has no effects."
        raise UserError(f"{format_quoted(card)} does not name one effect of {deck.name}. {listing}") from None
    return keys[list_set_bits(symbol.cards)[0]]


def build_playable_effects(deck: Deck, symbols: SymbolTable) -> dict[str, PlayableEffect]:
    """Return the effects of `symbols.cards` by card name. A name that `symbols` lacks selects no card."""
    names = {card.name for card in symbols.cards}
    effects = (each for each in bind_effects(deck) if each.card_name in names)
    return {each.card_name: _build_playable_effect(each, symbols) for each in effects}


def _build_playable_effect(effect: BoundEffect, symbols: SymbolTable) -> PlayableEffect:
    card_sets: list[int] = []

    def resolve_cards(text: str) -> int:
        card_sets.append(0)
        for name in _split_alternatives(text):
            with suppress(UserError):  # Reported by `effect.error`, unless the card is in the side deck.
                card_sets[-1] |= _find_symbol(symbols, name).cards
        return card_sets[-1]

    try:
        return PlayableEffect(effect, _parse_effect(effect.text, resolve_cards), tuple(card_sets))
    except UserError:
        return PlayableEffect(effect, (), ())


def _parse_effect(text: str, resolve_cards: Callable[[str], int]) -> tuple["Effect", ...]:
    from bot.games.play.user_effects import parse_user_effect  # Deferred, like the play engine.

    return parse_user_effect(text, resolve_cards)


def _split_alternatives(text: str) -> list[str]:
    """Split `text` at each `or` outside a bound name."""
    return [re.sub(r"(?i) or $", "", match[0]) for match in _ALTERNATIVE.finditer(text)]


def _find_symbol(symbols: SymbolTable, name: str) -> Symbol:
    bound = BOUND_NAME.fullmatch(name)
    return symbols.find_bound(bound[1]) if bound else symbols.find_cards(name)


class _EffectBinder:
    """Resolves names among the main deck, and else among the side deck, whose cards a plan can bring in."""

    def __init__(self, deck: Deck) -> None:
        self._main = SymbolTable(deck.main, deck)
        self._main_and_side = SymbolTable(deck.main + deck.side, deck) if deck.side else self._main

    def bind_card(self, name: str) -> str:
        symbol = self._find_symbol(name)
        if symbol.kind is not SymbolKind.CARD:
            raise UserError(f"An effect belongs to one card, and “{symbol.label}” is a group of cards.")
        return symbol.format_bound_name()

    def bind_text(self, key: str, text: str) -> BoundEffect:
        from bot.games.play.user_effect_format import format_user_effect  # Deferred, like the play engine.

        selections: list[list[Symbol]] = []

        def add_selection(names: str) -> int:
            """Return an index of `selections` in place of a mask, so that the names can be recovered."""
            selections.append(self._find_alternatives(names))
            return len(selections) - 1

        (effect,) = _parse_effect(text, add_selection)
        bound_text = format_user_effect(
            effect, lambda index: " or ".join(symbol.format_bound_name() for symbol in selections[index])
        )
        _parse_effect(bound_text, lambda _: 0)  # The canonical text can exceed a limit that `text` meets.
        reading = format_user_effect(effect, lambda index: self._format_selection(selections[index]))
        return BoundEffect(key, bound_text, reading)

    def _find_symbol(self, name: str) -> Symbol:
        with suppress(UserError):
            return _find_symbol(self._main, name)
        return _find_symbol(self._main_and_side, name)

    def _find_alternatives(self, text: str) -> list[Symbol]:
        names = _split_alternatives(text)
        if len(names) > 1 and not BOUND_NAME.search(text):
            with suppress(UserError):  # A card's name or an attribute can contain `or`.
                return [self._find_symbol(text)]
        return [self._find_symbol(name) for name in names]

    def _format_selection(self, symbols: Sequence[Symbol]) -> str:
        labels = " or ".join(symbol.label for symbol in symbols)
        if all(symbol.kind is SymbolKind.CARD for symbol in symbols):
            return labels
        cards, indexes = self._main.cards, list_set_bits(merge_masks(symbol.cards for symbol in symbols))
        copy_count = sum(cards[index].copies for index in indexes if index < len(cards))
        return f"{labels} ({format_count(copy_count, 'card')})"
