"""The summary and decklist pages, which are also shown to users that a deck is shared with."""

import discord

from bot.cards.metadata import MAGIC
from bot.services.deck_lookup import format_reference
from bot.ui.components import Control, Item, build_option, get_selected_values
from bot.ui.decks.open_questions import get_open_question_page
from bot.ui.decks.pages import MAX_MENU_OPTIONS, PageContext, show_page
from bot.ui.decks.summary import build_embed_and_file, build_redo_button, build_summary, build_undo_button
from bot.ui.payloads import Page, PageState
from bot.ui.reply import Reply

_ANSWER_LABELS = {Page.GAME: "Set game", Page.COMMANDER: "Set commander", Page.SHUFFLED: "Shuffled cards"}


async def render_overview_page(context: PageContext) -> None:
    deck, deck_id, state = context.deck, context.saved.id, context.state
    embed, file = build_embed_and_file(build_summary(context, cards=state.page == Page.CARDS))
    questions = [build_option(name, name, text) for name, text in deck.questions.items()]
    buttons = [build_opening_button(deck_id), *build_mana_button(context)]
    if context.saved.is_owner:
        key = context.save_state()
        buttons += [
            Control.OPEN_PAGE.build_button("Tags", key, Page.TAGS),
            *build_answer_button(context, key),
        ]
        buttons += (
            [Control.OPEN_PAGE.build_button("Decklist", key, Page.CARDS)]
            if state.page == Page.SUMMARY
            else []
        )
    menus = [
        [
            Control.RUN_SAVED_QUESTION.build_menu(
                "More saved questions" if offset else "Ask a saved question",
                questions[offset : offset + MAX_MENU_OPTIONS],
                *((deck_id, offset) if offset else (deck_id,)),
            )
        ]
        for offset in range(0, len(questions), MAX_MENU_OPTIONS)
    ]
    await context.render_page(
        embed,
        *menus,
        buttons,
        [*build_undo_button(state.undo_id), *build_redo_button(state.redo_id)],
        file=file,
    )


def build_opening_button(deck_id: str) -> Item:
    return Control.RUN_OPENING.build_button("Opening hand", deck_id, style=discord.ButtonStyle.primary)


def build_mana_button(context: PageContext) -> list[Item]:
    button = Control.RUN_MANA.build_button("Mana", context.saved.id, style=discord.ButtonStyle.primary)
    return [button] if context.deck.game in MAGIC else []


def build_answer_button(context: PageContext, key: str) -> list[Item]:
    page = get_open_question_page(context.deck)
    return [Control.OPEN_PAGE.build_button(_ANSWER_LABELS.get(page, "Card types"), key, page)] if page else []


async def open_deck(reply: Reply, deck_id: str = "") -> None:
    await show_page(
        reply, PageState(format_reference(deck_id or get_selected_values(reply.interaction)[0]), Page.CARDS)
    )
