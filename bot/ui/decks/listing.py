"""The list of a user's decks and of those shared with their server."""

from itertools import groupby

from bot.calculations.deck_report import format_game_and_size
from bot.services.deck_lookup import DeckSummary
from bot.ui.app import get_app, get_requester
from bot.ui.components import Control, build_option, build_view
from bot.ui.decks.pages import build_pagination_buttons, clamp_offset, send_or_edit
from bot.ui.embeds import build_plain_embed
from bot.ui.markdown import escape_markdown
from bot.ui.reply import Reply

_DECKS_PER_PAGE = 15


async def list_decks(reply: Reply, offset: int = 0) -> None:
    decks = await get_app(reply.interaction).deck_service.list_decks(get_requester(reply.interaction))
    if not decks:
        await send_or_edit(
            reply, build_plain_embed("You have no decks yet. Save one with **/deck save**."), build_view()
        )
        return
    offset = clamp_offset(offset, len(decks), _DECKS_PER_PAGE)
    page_decks = decks[offset : offset + _DECKS_PER_PAGE]
    lines = []
    for is_own, group in groupby(page_decks, lambda deck: deck.is_owner):
        deck_count = sum(deck.is_owner == is_own for deck in decks)
        lines += [
            f"### {'Your decks' if is_own else 'Shared with this server'} ({deck_count:,})",
            *map(_format_deck_line, group),
        ]
    menu = Control.OPEN_DECK.build_menu(
        "Open a deck", [build_option(deck.label, deck.id, _describe_deck(deck)) for deck in page_decks]
    )
    pagination_buttons = build_pagination_buttons(
        "Decks", Control.SCROLL_DECK_LIST, offset=offset, item_count=len(decks), page_size=_DECKS_PER_PAGE
    )
    await send_or_edit(reply, build_plain_embed("\n".join(lines)), build_view([menu], pagination_buttons))


def _describe_deck(deck: DeckSummary) -> str:
    return format_game_and_size(deck.game, deck.size)


def _format_deck_line(deck: DeckSummary) -> str:
    ownership = (" · shared here" if deck.shared else "") if deck.is_owner else f" · <@{deck.owner_id}>"
    return f"**{escape_markdown(deck.label, 170)}** · {_describe_deck(deck)}{ownership}"


async def show_list_page(reply: Reply, offset: str) -> None:
    await list_decks(reply, int(offset))
