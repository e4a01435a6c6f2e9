"""Storing and loading the payloads of controls."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import discord

from bot import limits
from bot.calculations.scenario.implied_game import select_default_game
from bot.errors import UserError
from bot.models.request import Context, Request
from bot.services.decks import PreparedRequest
from bot.ui.app import get_app, get_requester
from bot.ui.components import EXPIRED_MESSAGE
from bot.ui.payloads import AttachmentState, CalculationState, CommandState, JsonObject, PageState


class StoredCalculation(NamedTuple):
    state: CalculationState
    author_id: int
    created_at: float


def save_button_state(
    interaction: discord.Interaction,
    state: CalculationState | PageState | AttachmentState | CommandState,
    lifetime_days: float = limits.BUTTON_DAYS,
) -> str:
    """Queue `state` for storage under the interaction's user, and return its key without waiting."""
    return get_app(interaction).store.buttons.put(interaction.user.id, state.to_json(), lifetime_days)


async def load_calculation(interaction: discord.Interaction, key: str) -> StoredCalculation:
    """Return the calculation stored under `key` by any user. Raises UserError if it has expired."""
    record = await get_app(interaction).store.buttons.get(key)
    if record is None:
        raise UserError(EXPIRED_MESSAGE)
    created_at = record.expires_at - limits.BUTTON_DAYS * 86_400
    return StoredCalculation(CalculationState.from_json(record.payload), record.user_id, created_at)


async def load_own_payload(interaction: discord.Interaction, key: str) -> JsonObject:
    """Return the payload under `key`. Raises UserError if it has expired or belongs to another user."""
    record = await get_app(interaction).store.buttons.get(key)
    if record is None or record.user_id != interaction.user.id:
        raise UserError(EXPIRED_MESSAGE)
    return record.payload


def bind_next_requests(request: Request, context: Context, next_requests: Iterable[Request]) -> list[Request]:
    """Return `request`, then `next_requests` with their deck names replaced by the references in `request`.

    A bare name would resolve to the deck of whichever user clicks the button.
    """
    decks = ((context.other, request.other), (context.deck, request.deck))
    references: dict[str | None, str | None] = {deck.name: reference for deck, reference in decks if deck}
    bound_requests = (
        replace(
            next_request,
            deck=references.get(next_request.deck, next_request.deck),
            other=references.get(next_request.other, next_request.other),
        )
        for next_request in next_requests
    )
    return [request, *bound_requests]


async def prepare_stored_request(
    interaction: discord.Interaction, stored: StoredCalculation, request: Request | None = None
) -> PreparedRequest:
    """Prepare `request`, by default the displayed one, in its author's context.

    The interaction's user needs read access to its decks. Their default game and last deck are neither read
    nor updated, so every user gets the same figures. A swap applies to the deck version that was compared,
    since the deck may have been overwritten with the swap's result.
    """
    state = stored.state
    request = request or state.requests[0]
    prepared = await get_app(interaction).deck_service.prepare_request(
        get_requester(interaction),
        replace(request, game=request.game or select_default_game(request, state.default_game)),
        update_last_deck=False,
        deck_hash=state.deck_hash if request.swap else None,
        author_id=stored.author_id,
    )
    deck = None if prepared.context.last_deck else prepared.context.deck
    context = Context(
        deck,
        prepared.context.other,
        usual_game=state.default_game,
        ban_list=state.ban_list,
        typed_facts=prepared.context.typed_facts,
    )
    return prepared._replace(request=request, context=context, deck_hash=prepared.deck_hash if deck else None)
