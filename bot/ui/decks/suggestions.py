"""Autocomplete for the options of /deck."""

from collections.abc import Iterable

import discord

from bot.decks.deck import Deck
from bot.decks.edit import get_type_choices
from bot.decks.references import format_bound_text
from bot.normalization import normalize_name
from bot.query.complete import complete_question
from bot.services.deck_lookup import format_reference
from bot.services.undo_text import describe_step
from bot.ui.app import get_app, get_requester
from bot.ui.decks.tagging import list_offered_tags
from bot.ui.errors import wrap_autocomplete
from bot.ui.markdown import truncate_utf16


async def _get_selected_deck(interaction: discord.Interaction) -> Deck:
    """Return the deck in the `deck` option, or an empty deck."""
    deck_service = get_app(interaction).deck_service
    deck = await deck_service.get_completion_deck(get_requester(interaction), interaction.namespace.deck)
    return deck or Deck("", None, ())


def _filter_names(partial_text: str, names: Iterable[str]) -> list[str]:
    return [name for name in names if normalize_name(partial_text) in normalize_name(name)]


@wrap_autocomplete
async def suggest_own_decks(interaction: discord.Interaction, partial_text: str) -> list[str]:
    return await get_app(interaction).deck_service.complete_deck_name(
        get_requester(interaction), partial_text, own_only=True
    )


@wrap_autocomplete
async def suggest_tags(interaction: discord.Interaction, partial_text: str) -> list[str]:
    """Return `partial_text` first, since Enter selects the first suggestion and the tag may be new."""
    deck = await _get_selected_deck(interaction)
    tags = sorted(list_offered_tags(deck), key=lambda tag: tag not in deck.own_tags)
    return [partial_text.strip(), *_filter_names(partial_text, tags)]


@wrap_autocomplete
async def suggest_question_names(interaction: discord.Interaction, partial_text: str) -> list[str]:
    return [
        partial_text.strip(),
        *_filter_names(partial_text, (await _get_selected_deck(interaction)).questions),
    ]


@wrap_autocomplete
async def suggest_plan_names(interaction: discord.Interaction, partial_text: str) -> list[str]:
    return [partial_text.strip(), *_filter_names(partial_text, (await _get_selected_deck(interaction)).plans)]


@wrap_autocomplete
async def suggest_effect_cards(interaction: discord.Interaction, partial_text: str) -> list[str]:
    """Return the cards that have an effect first, since such a card may have left the deck."""
    deck = await _get_selected_deck(interaction)
    names = (*map(format_bound_text, deck.effects), *(card.name for card in deck.main + deck.side))
    return _filter_names(partial_text, dict.fromkeys(names))


@wrap_autocomplete
async def suggest_cards(interaction: discord.Interaction, partial_text: str) -> list[str]:
    """Complete the last card name in `partial_text`."""
    deck = await _get_selected_deck(interaction)
    return complete_question(partial_text, Deck("", None, deck.main + deck.side + deck.commanders))


@wrap_autocomplete
async def suggest_types(interaction: discord.Interaction, partial_text: str) -> list[str]:
    return _filter_names(partial_text, get_type_choices((await _get_selected_deck(interaction)).game))


@wrap_autocomplete
async def suggest_undo_steps(interaction: discord.Interaction, partial_text: str) -> list[str]:
    deck_service, requester = get_app(interaction).deck_service, get_requester(interaction)
    steps = (
        step
        for step in await deck_service.list_steps(requester)
        if normalize_name(partial_text) in normalize_name(step.deck_name)
    )
    return [format_reference(step.id, truncate_utf16(describe_step(step), 80)) for step in steps]
