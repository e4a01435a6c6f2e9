"""Autocomplete for decks, and for the cards and tags inside a question."""

from dataclasses import replace

import discord

from bot.decks.deck import Deck
from bot.normalization import normalize_name
from bot.query.complete import complete_question
from bot.query.groups import parse_groups
from bot.ui.app import get_app, get_requester
from bot.ui.errors import wrap_autocomplete


@wrap_autocomplete
async def suggest_decks(interaction: discord.Interaction, partial_text: str) -> list[str]:
    """Return the user's matching decks, then those shared with the guild."""
    return await get_app(interaction).deck_service.complete_deck_name(
        get_requester(interaction), partial_text
    )


@wrap_autocomplete
async def suggest_question(interaction: discord.Interaction, partial_text: str) -> list[str]:
    return complete_question(partial_text, await _get_completion_deck(interaction))


@wrap_autocomplete
async def suggest_amounts(interaction: discord.Interaction, partial_text: str) -> list[str]:
    """Complete card and tag names, but not saved questions."""
    deck = await _get_completion_deck(interaction)
    return complete_question(partial_text, deck and replace(deck, questions={}))


@wrap_autocomplete
async def suggest_swap(interaction: discord.Interaction, partial_text: str) -> list[str]:
    """Complete card names only, including those of the side deck."""
    deck = await _get_completion_deck(interaction)
    return complete_question(partial_text, deck and Deck("", None, deck.main + deck.side))


@wrap_autocomplete
async def suggest_plans(interaction: discord.Interaction, partial_text: str) -> list[str]:
    deck = await _get_completion_deck(interaction)
    return [
        name for name in (deck.plans if deck else ()) if normalize_name(partial_text) in normalize_name(name)
    ]


async def _get_completion_deck(interaction: discord.Interaction) -> Deck | None:
    """Return the groups in the `cards` option, else the deck in `deck`, else the user's last deck."""
    options = interaction.namespace
    if options.copies is not None:
        return None
    if options.cards:
        groups = tuple(parse_groups(options.cards))
        return Deck("", None, groups, own_tags=frozenset(tag for group in groups for tag in group.tags))
    return await get_app(interaction).deck_service.get_completion_deck(
        get_requester(interaction), options.deck
    )
