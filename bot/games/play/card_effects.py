"""The effects of each card in a deck, for any game."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from bot.cards.metadata import MAGIC, POKEMON, YUGIOH
from bot.decks.deck import Card
from bot.games.effects.definition import ONCE_PER_TURN_FLAG, SUPPORTER_FLAG, Area, Effect
from bot.games.effects.filters import cache_by_card
from bot.games.effects.spells import add_turn_flags
from bot.games.play.grammar import merge_effects
from bot.games.play.magic_text import LAND_DROP_FLAG, has_magic_search_text, read_magic_card
from bot.games.play.pokemon_text import (
    add_supporter_limits,
    has_pokemon_search_text,
    list_pokemon_placements,
    read_pokemon_effects,
)
from bot.games.play.yugioh_text import has_yugioh_search_text, read_yugioh_effects

EffectOverrides: TypeAlias = Mapping[str, tuple[Effect, ...]]
"""Effects by `Card.name`, in place of those read from the text. An empty tuple leaves the card unplayed."""


def list_effects(card: Card, game_key: str, overrides: EffectOverrides) -> tuple[Effect, ...]:
    """Return every way to use `card`: its own effects, and those that the game's rules give it."""
    placements = list_pokemon_placements(card) if game_key in POKEMON else ()
    if not overrides.get(card.name):
        own_effects = read_effects(card, game_key)
        if card.name in overrides:
            own_effects = tuple(effect for effect in own_effects if not effect.steps)
        return (*own_effects, *placements)
    adapted = (each for effect in overrides[card.name] for each in _apply_game_rules(effect, card, game_key))
    return (*adapted, *placements)


def _apply_game_rules(effect: Effect, card: Card, game_key: str) -> tuple[Effect, ...]:
    """Return the override `effect` with the costs and limits that the game gives a card of this type."""
    if ONCE_PER_TURN_FLAG in effect.sets_flags:
        flags = {ONCE_PER_TURN_FLAG, f"{ONCE_PER_TURN_FLAG}: {card.name}"}
        effect = replace(effect, sets_flags=effect.sets_flags ^ flags, blocked_by=effect.blocked_by ^ flags)
    if game_key in YUGIOH:
        return (add_turn_flags(effect),)
    if game_key in MAGIC:
        # The steps follow the cast or the land drop. A card with no known cost is free.
        own_effects = read_magic_card(card).effects
        entries = [e for e in own_effects if e.is_cast or LAND_DROP_FLAG in e.sets_flags]
        merged = [merge_effects(replace(e, costs=(), steps=()) if e.is_cast else e, effect) for e in entries]
        plain = [replace(e, steps=()) for e in entries if e.destination is Area.FIELD]
        return (*merged, *plain) or (effect,)
    if game_key in POKEMON:
        if "supporter" in card.tags or SUPPORTER_FLAG in effect.sets_flags:
            return (add_supporter_limits(effect, allows_first_turn=game_key == "pocket"),)
        if list_pokemon_placements(card):
            return (replace(effect, source=Area.FIELD, destination=Area.FIELD),)
    return (effect,)


def partition_card_names(
    cards: Sequence[Card], game_key: str, overrides: EffectOverrides
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the names of the search, draw and mana cards that are played, and of those that are not."""
    played, not_played = set(), set()
    for card in cards:
        if card.name in overrides:
            is_played = bool(overrides[card.name])
        elif game_key in MAGIC:
            is_played = read_magic_card(card).is_played
        else:
            is_played = bool(read_effects(card, game_key))
        if is_played:
            played.add(card.name)
        elif has_pokemon_search_text(card) or has_yugioh_search_text(card) or has_magic_search_text(card):
            not_played.add(card.name)
    return tuple(sorted(played)), tuple(sorted(not_played - played))


def read_effects(card: Card, game_key: str) -> tuple[Effect, ...]:
    if game_key in POKEMON:
        return _read_pocket(card) if game_key == "pocket" else _read_pokemon(card)
    if game_key in YUGIOH:
        return _read_yugioh(card)
    return read_magic_card(card).effects if game_key in MAGIC else ()


_read_pokemon = cache_by_card(lambda card: read_pokemon_effects(card, is_pocket=False))
_read_pocket = cache_by_card(lambda card: read_pokemon_effects(card, is_pocket=True))
_read_yugioh = cache_by_card(read_yugioh_effects)
