"""The ephemeral message that displays and edits one deck, one page at a time.

A renderer displays a page from the current deck. An action updates the deck and returns the next PageState.
The state is stored in the database, so the message's controls survive a restart.
"""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import discord

from bot.decks.deck import Deck
from bot.services import DeckService, Requester
from bot.services.decks import SavedDeck
from bot.ui.app import get_app, get_requester
from bot.ui.button_state import load_own_payload, save_button_state
from bot.ui.components import Control, Item, build_view, get_selected_values
from bot.ui.payloads import Page, PageState
from bot.ui.reply import Reply

MAX_MENU_OPTIONS = 25


@dataclass(frozen=True)
class PageContext:
    """One interaction with a page, by a user who has read access to its deck."""

    reply: Reply
    state: PageState
    saved: SavedDeck

    @property
    def deck(self) -> Deck:
        return self.saved.deck

    @property
    def deck_service(self) -> DeckService:
        return get_app(self.reply.interaction).deck_service

    @property
    def target(self) -> tuple[Requester, str]:
        """The requester and the deck reference: the first two arguments of DeckService's methods."""
        return get_requester(self.reply.interaction), self.saved.reference

    def save_state(self, **changes: Any) -> str:
        """Store the state with `changes` applied. Return its key, which is an action's first argument."""
        return save_button_state(self.reply.interaction, replace(self.state, notice="", **changes))

    def get_selected_cards(self) -> list[str]:
        return [self.state.menu_cards[int(value)] for value in get_selected_values(self.reply.interaction)]

    async def render_page(
        self, embed: discord.Embed, *rows: Sequence[Item], file: discord.File | None = None
    ) -> None:
        await send_or_edit(self.reply, embed, build_view(*rows), [file] if file else [])


async def send_or_edit(
    reply: Reply, embed: discord.Embed, view: discord.ui.View, files: Sequence[discord.File] = ()
) -> None:
    """Edit the interaction's message if it is ephemeral, else send an ephemeral one: decks are private."""
    message = reply.interaction.message
    if message and message.flags.ephemeral:
        await reply.edit_message(embed=embed, view=view, files=files)
    else:
        await reply.send(embed=embed, view=view, files=files, private=True)


async def show_page(reply: Reply, state: PageState) -> None:
    """Render `state`. Raises UserError if the user has no read access to its deck."""
    app = get_app(reply.interaction)
    saved = await app.deck_service.get(get_requester(reply.interaction), state.deck_reference)
    await app.page_renderers[state.page](
        PageContext(reply, replace(state, deck_reference=saved.reference), saved)
    )


def wrap_page_action(action: Callable[..., Awaitable[PageState | None]]) -> Callable[..., Awaitable[None]]:
    """Return a control handler that runs `action` for the deck's owner only, and shows the state it returns.

    `action` returns None if it has already replied.
    """

    async def handle_action(reply: Reply, key: str, *arguments: str) -> None:
        interaction = reply.interaction
        state = PageState.from_json(await load_own_payload(interaction, key))
        saved = await get_app(interaction).deck_service.get_own(
            get_requester(interaction), state.deck_reference
        )
        if next_state := await action(PageContext(reply, state, saved), *arguments):
            await show_page(reply, next_state)

    return handle_action


async def open_page(context: PageContext, name: str) -> PageState:
    return context.state.with_page(Page(name))


async def set_offset(context: PageContext, offset: str) -> PageState:
    return replace(context.state, offset=int(offset))


def clamp_offset(offset: int, item_count: int, page_size: int = MAX_MENU_OPTIONS) -> int:
    """Return `offset`, or the offset of the last page if `item_count` has decreased."""
    return min(offset, max(item_count - 1, 0) // page_size * page_size)


def format_page_range(offset: int, item_count: int) -> str:
    """Return a suffix such as ` (26–50 of 61)`, or an empty string if `item_count` fits in one menu."""
    if item_count <= MAX_MENU_OPTIONS:
        return ""
    return f" ({offset + 1}–{min(offset + MAX_MENU_OPTIONS, item_count)} of {item_count})"


def build_pagination_buttons(
    noun: str,
    control: Control,
    *arguments: str,
    offset: int,
    item_count: int,
    page_size: int = MAX_MENU_OPTIONS,
) -> list[Item]:
    """Return previous and next buttons, which pass `arguments` and the new offset to `control`."""
    buttons = []
    if offset:
        label = f"◂ {noun} {offset - page_size + 1}–{offset}"
        buttons.append(control.build_button(label, *arguments, offset - page_size))
    if (next_offset := offset + page_size) < item_count:
        label = f"{noun} {next_offset + 1}–{min(next_offset + page_size, item_count)} ▸"
        buttons.append(control.build_button(label, *arguments, next_offset))
    return buttons
