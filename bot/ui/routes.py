"""The handler of every control and the renderer of every deck page."""

from collections.abc import Awaitable, Callable, Mapping
from types import MappingProxyType

import discord

from bot.errors import UserError
from bot.ui import calculation, deck_calculations, help_pages, privacy, retry, settings, swap_saving
from bot.ui.components import EXPIRED_MESSAGE, Control, parse_custom_id
from bot.ui.decks import card_types, listing, open_questions, overview, pages, saving, summary, tagging
from bot.ui.decks.pages import PageContext, wrap_page_action
from bot.ui.errors import handle_interaction
from bot.ui.payloads import Page

CONTROL_HANDLERS: Mapping[str, Callable[..., Awaitable[None]]] = MappingProxyType(
    {
        Control.CHOOSE_NAME: calculation.choose_name,
        Control.RETRY_COMMAND: retry.retry_command,
        Control.CHOOSE_GAME: calculation.choose_game,
        Control.SHOW_REPORT: calculation.show_report,
        Control.SHOW_ORIGIN: calculation.show_origin,
        Control.SHARE_REPORT: calculation.share_report,
        Control.EXPORT_REPORT: calculation.export_report,
        Control.PROMPT_SWAP_NAME: swap_saving.prompt_for_name,
        Control.SAVE_SWAP: swap_saving.save_swapped_list,
        Control.CHANGE_SETTING: settings.update_setting,
        Control.SHOW_HELP_TOPIC: help_pages.show_topic,
        Control.RUN_EXAMPLE: help_pages.run_example,
        Control.EXPORT_RECORDS: privacy.export_records,
        Control.CONFIRM_ERASURE: privacy.confirm_erasure,
        Control.CANCEL_ERASURE: privacy.cancel_erasure,
        Control.ERASE_RECORDS: privacy.erase_records,
        Control.SAVE_PASTED_LIST: saving.save_pasted_list,
        Control.SAVE_ATTACHED_LIST: saving.save_attached_list,
        Control.SCROLL_DECK_LIST: listing.show_list_page,
        Control.OPEN_DECK: overview.open_deck,
        Control.UNDO_CHANGE: summary.undo_change,
        Control.RUN_OPENING: deck_calculations.run_opening,
        Control.RUN_MANA: deck_calculations.run_mana,
        Control.RUN_SAVED_QUESTION: deck_calculations.run_saved_question,
        Control.OPEN_PAGE: wrap_page_action(pages.open_page),
        Control.SET_OFFSET: wrap_page_action(pages.set_offset),
        Control.SET_DECK_GAME: wrap_page_action(open_questions.set_game),
        Control.SET_COMMANDERS: wrap_page_action(open_questions.set_commanders),
        Control.APPLY_CHOICE: wrap_page_action(open_questions.apply_choice),
        Control.EXCLUDE_CARDS: wrap_page_action(open_questions.exclude_cards),
        Control.SET_KEY_TAG: wrap_page_action(card_types.set_key_tag),
        Control.SET_BATCH_TYPE: wrap_page_action(card_types.set_batch_type),
        Control.SET_CARD_TYPE: wrap_page_action(card_types.set_card_type),
        Control.CHOOSE_TAG: wrap_page_action(tagging.choose_tag),
        Control.SET_TAGGED_CARDS: wrap_page_action(tagging.set_tagged_cards),
        Control.ACCEPT_SUGGESTIONS: wrap_page_action(tagging.accept_suggestions),
        Control.PROMPT_TAG_NAME: wrap_page_action(tagging.prompt_for_tag_name),
        Control.SUBMIT_TAG_NAME: wrap_page_action(tagging.submit_tag_name),
    }
)

PAGE_RENDERERS: Mapping[Page, Callable[[PageContext], Awaitable[None]]] = MappingProxyType(
    {
        Page.NEXT: deck_calculations.render_next_page,
        Page.GAME: open_questions.render_game_page,
        Page.COMMANDER: open_questions.render_commander_page,
        Page.SHUFFLED: open_questions.render_shuffled_page,
        Page.KEY_TAG: card_types.render_key_tag_page,
        Page.TYPES: card_types.render_types_page,
        Page.SUMMARY: overview.render_overview_page,
        Page.CARDS: overview.render_overview_page,
        Page.TAGS: tagging.render_tags_page,
    }
)


async def dispatch_component(interaction: discord.Interaction) -> None:
    """Run the handler of a component or modal `interaction`, and ignore other interaction types."""
    if interaction.type not in (discord.InteractionType.component, discord.InteractionType.modal_submit):
        return
    name, arguments = parse_custom_id(interaction)
    async with handle_interaction(interaction) as reply:
        if name not in CONTROL_HANDLERS:
            raise UserError(EXPIRED_MESSAGE)
        await CONTROL_HANDLERS[name](reply, *arguments)
