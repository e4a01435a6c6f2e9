"""The /deck commands that change or export a deck."""

import io
import re

import discord

from bot import limits
from bot.calculations.scenario.readings import require_one_reading
from bot.decks.plans import SidingPlan
from bot.decks.tags import validate_tag
from bot.errors import Example, UserError
from bot.models.request import Request
from bot.normalization import COMBINING_MARKS
from bot.services import DeckService, Requester
from bot.services.deck_lookup import validate_deck_name
from bot.services.effects import describe_effect_change
from bot.ui.app import get_app, get_requester
from bot.ui.components import Control, build_view
from bot.ui.decks import saving, summary
from bot.ui.decks.open_questions import get_open_question_page
from bot.ui.decks.overview import build_opening_button
from bot.ui.decks.pages import show_page
from bot.ui.decks.tagging import describe_tag
from bot.ui.embeds import build_plain_embed
from bot.ui.markdown import escape_markdown
from bot.ui.payloads import Page, PageState
from bot.ui.reply import Reply


def _get_service_and_requester(reply: Reply) -> tuple[DeckService, Requester]:
    return get_app(reply.interaction).deck_service, get_requester(reply.interaction)


async def save_from_options(
    reply: Reply, name: str, text: str | None, file: discord.Attachment | None, game: str | None
) -> None:
    name = validate_deck_name(name)
    if text and file:
        raise UserError("Give the deck as a list or as a file, not both.")
    if file:
        saving.check_attachment(file)
        await saving.save_deck(
            reply, name, await saving.download_attachment(reply.interaction, file.url), game
        )
    elif text:
        await saving.save_deck(reply, name, text, game)
    else:
        await reply.open_modal(saving.build_paste_modal(name, game))


async def edit_tag(reply: Reply, deck: str, tag: str, cards: str, remove: bool) -> None:
    deck_service, requester = _get_service_and_requester(reply)
    if not tag and (cards or remove):
        raise UserError("Say which tag.", Example(deck="Branded", tag="handtrap", cards="ash, imperm"))
    saved, notice = await deck_service.get_own(requester, deck), ""
    tag = tag and validate_tag(tag, saved.deck.questions)
    if cards:
        added, removed = ((), cards) if remove else (cards, ())
        notice = describe_tag(
            (await deck_service.tag_cards(requester, saved.reference, tag, added, removed)).deck, tag
        )
    elif remove:
        await deck_service.remove_tag(requester, saved.reference, tag)
        tag, notice = "", f"Removed the tag “{tag}”."
    await show_page(reply, PageState(saved.reference, Page.TAGS, notice, subject=tag))


async def edit_question(reply: Reply, deck: str, name: str, want: str, remove: bool) -> None:
    deck_service, requester = _get_service_and_requester(reply)
    if remove == bool(want):
        raise UserError(
            "Give either want or remove.", Example(deck="Branded", name="good", want="starter and ash")
        )
    if remove:
        changed = await deck_service.remove_question(requester, deck, name)
    else:
        request = Request("odds", want=want, deck=deck)
        context = (await deck_service.prepare_request(requester, request, update_last_deck=False)).context
        await get_app(reply.interaction).workers.run(requester.user_id, require_one_reading, request, context)
        changed = await deck_service.set_question(requester, deck, name, want)
    notice = f"{'Removed' if remove else 'Saved'} the question “{name}”."
    await show_page(reply, PageState(changed.reference, Page.SUMMARY, notice))


async def edit_plan(reply: Reply, deck: str, name: str, plan: SidingPlan | None) -> None:
    deck_service, requester = _get_service_and_requester(reply)
    changed = await deck_service.set_plan(requester, deck, name, plan)
    notice = f"Saved the plan “{name}”. /compare shows every plan." if plan else f"Removed the plan “{name}”."
    await show_page(reply, PageState(changed.reference, Page.SUMMARY, notice))


async def edit_effect(reply: Reply, deck: str, card: str, text: str | None) -> None:
    deck_service, requester = _get_service_and_requester(reply)
    changed = await deck_service.set_effect(requester, deck, card, text)
    notice = describe_effect_change(changed.deck, card, text)
    await show_page(reply, PageState(changed.reference, Page.SUMMARY, notice))


async def resolve_open_question(
    reply: Reply, deck: str, game: str, commander: str, cards: str, card_type: str, outside: str
) -> None:
    deck_service, requester = _get_service_and_requester(reply)
    if bool(cards) != bool(card_type) or sum(map(bool, (game, commander, cards, outside))) > 1:
        example = Example(deck="Elves", cards="Forest, Island", type="Land")
        raise UserError("Give one at a time: game, commander, outside, or cards with their type.", example)
    saved = await deck_service.get_own(requester, deck)
    if game:
        changed = await deck_service.set_game(requester, deck, game)
    elif commander:
        changed = await deck_service.set_commanders(requester, deck, commander)
    elif outside:
        changed = await deck_service.leave_out_cards(requester, deck, outside)
    elif cards:
        changed = await deck_service.set_type(requester, deck, cards, card_type)
    else:
        page = get_open_question_page(saved.deck)
        await show_page(
            reply, PageState(saved.reference, page or Page.SUMMARY, "" if page else "Nothing is open.")
        )
        return
    notice = (
        "Changed." if changed.deck != saved.deck else "Nothing changed: the deck already has that answer."
    )
    await show_page(reply, PageState(changed.reference, Page.SUMMARY, notice))


async def rename_deck(reply: Reply, deck: str, name: str) -> None:
    deck_service, requester = _get_service_and_requester(reply)
    renamed = await deck_service.rename_deck(requester, deck, name)
    notice = f"Renamed to **{escape_markdown(renamed.deck.name)}**."
    await reply.send(
        embed=build_plain_embed(notice),
        view=build_view(summary.build_undo_button(renamed.undo_id, "Undo rename")),
    )


async def delete_deck(reply: Reply, deck: str) -> None:
    deck_service, requester = _get_service_and_requester(reply)
    deleted = await deck_service.delete(requester, deck)
    notice = (
        f"Deleted **{escape_markdown(deleted.deck.name)}**. /deck undo works for {limits.UNDO_DAYS} days."
    )
    await reply.send(
        embed=build_plain_embed(notice), view=build_view(summary.build_undo_button(deleted.undo_id, "Undo"))
    )


async def export_deck(reply: Reply, deck: str) -> None:
    deck_service, requester = _get_service_and_requester(reply)
    saved = await deck_service.get(requester, deck)
    text = await deck_service.export_deck(requester, saved.reference)
    stem = "_".join(re.findall(rf"(?:[^\W_]|[{COMBINING_MARKS}])+", saved.deck.name)) or "deck"
    await reply.send(
        f"**{escape_markdown(saved.deck.name)}**, with its tags and questions. /deck save reads it back.",
        files=[discord.File(io.BytesIO(text.encode()), f"{stem}.txt")],
    )


async def share_deck(reply: Reply, deck: str) -> None:
    deck_service, requester = _get_service_and_requester(reply)
    # A server's shares are removed whenever the bot finds that it is not a member.
    if (
        requester.guild_id
        and reply.interaction.is_user_integration()
        and not reply.interaction.is_guild_integration()
    ):
        raise UserError("This server has not added the bot. Pass the deck on with /deck export instead.")
    shared = await deck_service.share_deck(requester, deck)
    notice = (
        f"**{escape_markdown(shared.deck.name)}** is shared with this server. "
        "Everyone here can see it and use it in their questions; only its owner can change it."
    )
    buttons = [build_opening_button(shared.id), Control.OPEN_DECK.build_button("Decklist", shared.id)]
    await reply.send(embed=build_plain_embed(notice), view=build_view(buttons))


async def unshare_deck(reply: Reply, deck: str) -> None:
    deck_service, requester = _get_service_and_requester(reply)
    name = escape_markdown((await deck_service.unshare_deck(requester, deck)).deck.name)
    scope = "this" if requester.guild_id else "any"
    await reply.send(embed=build_plain_embed(f"**{name}** is no longer shared with {scope} server."))
