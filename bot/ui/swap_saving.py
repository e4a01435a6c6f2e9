"""The button under a comparison that saves the swapped list among the clicking user's decks."""

import discord

from bot import limits
from bot.calculations.compare.swap import has_unnamed_card
from bot.calculations.deck_report import describe_broken_questions
from bot.decks.decklist import Decklist
from bot.errors import UserError
from bot.models.request import Context, Request
from bot.ui.app import get_app, get_requester
from bot.ui.button_state import load_calculation, prepare_stored_request
from bot.ui.components import EXPIRED_MESSAGE, Control, Item, build_view, get_modal_values
from bot.ui.decks.saving import build_name_input
from bot.ui.decks.summary import build_undo_button
from bot.ui.embeds import build_plain_embed
from bot.ui.markdown import escape_markdown, truncate_utf16
from bot.ui.reply import Reply
from bot.workers import tasks


def build_save_button(request: Request, context: Context, key: str) -> list[Item]:
    deck, swap = context.deck, request.swap
    if request.command != "compare" or request.plan or not (deck and swap) or has_unnamed_card(deck, swap):
        return []
    return [Control.PROMPT_SWAP_NAME.build_button("Save swapped list", key)]


async def prompt_for_name(reply: Reply, key: str) -> None:
    stored = await load_calculation(reply.interaction, key)
    context = (await prepare_stored_request(reply.interaction, stored)).context
    default_name = (
        f"{truncate_utf16(context.deck.name, limits.DECK_NAME_CHARACTERS - 8)} swapped"
        if context.deck
        else ""
    )
    await reply.open_modal(
        Control.SAVE_SWAP.build_modal("Save the swapped list", [build_name_input(default_name)], key)
    )


async def save_swapped_list(reply: Reply, key: str) -> None:
    interaction = reply.interaction
    name, decklist = get_modal_values(interaction)["name"], await _build_swapped_list(interaction, key)
    saved = await get_app(interaction).deck_service.save(
        get_requester(interaction), name, decklist, inherit=False
    )
    deck_name = escape_markdown(saved.deck.name)
    heading = f"Saved **{deck_name}**: {saved.deck.size:,} cards, with its tags and questions."
    notice = "\n".join([heading, *map(escape_markdown, describe_broken_questions(saved.deck))])
    undo_id = saved.undo_id if saved.overwritten else None
    await reply.send(embed=build_plain_embed(notice), view=build_view(build_undo_button(undo_id)))


async def _build_swapped_list(interaction: discord.Interaction, key: str) -> Decklist:
    """Return the list behind the message's “After” figures, or raise a UserError if it cannot be rebuilt."""
    stored = await load_calculation(interaction, key)
    prepared = await prepare_stored_request(interaction, stored)
    deck, request = prepared.context.deck, prepared.request
    if deck is None or request.swap is None:
        raise UserError(EXPIRED_MESSAGE)
    # A payload without a hash has only its timestamp to identify the version.
    deck_hash = stored.state.deck_hash
    has_changed = prepared.deck_hash != deck_hash if deck_hash else prepared.deck_saved_at > stored.created_at
    if has_changed:
        raise UserError(
            f"{deck.name} has changed since this comparison, so nothing was saved. Run /compare again."
        )
    return await get_app(interaction).workers.run(
        interaction.user.id,
        tasks.build_swapped_list,
        deck,
        request.swap,
        request.size,
        prepared.context.typed_facts,
    )
