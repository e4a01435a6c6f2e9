"""Calculations that start from a deck page. They are here so that `bot.ui.decks` imports no calculation."""

from dataclasses import replace

from bot.models.request import Request
from bot.services.deck_lookup import format_reference
from bot.ui.calculation import send_calculation
from bot.ui.components import build_view, get_selected_values
from bot.ui.decks.open_questions import get_open_question_page
from bot.ui.decks.pages import PageContext, send_or_edit, show_page
from bot.ui.embeds import build_plain_embed
from bot.ui.markdown import escape_markdown
from bot.ui.payloads import Page
from bot.ui.reply import Reply


async def render_next_page(context: PageContext) -> None:
    """Resume the pending request, else show the deck's first required question, else its tags."""
    state, reply, deck = context.state, context.reply, context.deck
    if state.pending_request is None:
        page = get_open_question_page(deck, required_only=True) or Page.TAGS
        await show_page(reply, replace(state, page=page))
        return
    await send_or_edit(
        reply, build_plain_embed(f"Saved with **{escape_markdown(deck.name)}**."), build_view()
    )
    reply.private = state.private
    await send_calculation(reply, state.pending_request)


async def run_opening(reply: Reply, deck_id: str) -> None:
    await send_calculation(reply, Request("opening", deck=format_reference(deck_id)))


async def run_mana(reply: Reply, deck_id: str) -> None:
    await send_calculation(reply, Request("mana", deck=format_reference(deck_id)))


async def run_saved_question(reply: Reply, deck_id: str, _offset: str = "") -> None:
    """Ask the selected question. `_offset` only makes the `custom_id` of a second menu unique."""
    question_name = get_selected_values(reply.interaction)[0]
    await send_calculation(reply, Request("odds", deck=format_reference(deck_id), want=question_name))
