"""Sending the report of a calculation request, and handling the controls under it."""

import io
import random
from dataclasses import replace

import discord

from bot.errors import GameRequiredError, IncompleteDeckError, UserError
from bot.games.rules import GAMES
from bot.models.report import Report
from bot.models.request import SEEDS, Request
from bot.services.decks import PreparedRequest
from bot.ui.app import get_app, get_requester
from bot.ui.button_state import (
    StoredCalculation,
    bind_next_requests,
    load_calculation,
    prepare_stored_request,
    save_button_state,
)
from bot.ui.components import Control, Item, build_game_options, build_view, get_selected_values
from bot.ui.corrections import build_corrections
from bot.ui.decks.open_questions import prompt_for_deck_answer
from bot.ui.embeds import build_plain_embed, build_report_embed, has_details
from bot.ui.errors import build_error_embed
from bot.ui.markdown import escape_markdown
from bot.ui.payloads import CalculationState
from bot.ui.reply import Reply
from bot.ui.retry import is_command_invocation
from bot.ui.swap_saving import build_save_button
from bot.workers import tasks

_CHART_FILENAME = "chart.png"
_MAX_NEXT_REQUESTS = 8


async def send_calculation(reply: Reply, request: Request) -> None:
    """Send the report of `request` as a new message, or a prompt for the input that it lacks."""
    interaction = reply.interaction
    prepared = await get_app(interaction).deck_service.prepare_request(
        get_requester(interaction), request, update_last_deck=is_command_invocation(interaction)
    )
    request = prepared.request
    try:
        await _send_report(reply, prepared)
    except GameRequiredError:
        menu = Control.CHOOSE_GAME.build_menu(
            "Choose a game",
            build_game_options(),
            save_button_state(interaction, CalculationState([request])),
            int(reply.private),
        )
        prompt = "**Which game is this for?**\nI will remember it, and /settings changes it."
        await reply.send(embed=build_plain_embed(prompt), view=build_view([menu]), private=True)
    except IncompleteDeckError as error:
        await prompt_for_deck_answer(reply, error, request)
    except UserError as error:
        if not (choices := build_corrections(request, error)):
            raise
        key = save_button_state(interaction, CalculationState(list(choices.values())))
        buttons = [
            Control.CHOOSE_NAME.build_button(name, key, index, int(reply.private))
            for index, name in enumerate(choices)
        ]
        embed = build_error_embed(error, request.command)
        rows = [[button] for button in buttons] if error.corrections else [buttons[:5], buttons[5:]]
        await reply.send(embed=embed, view=build_view(*rows), private=True)


async def choose_name(reply: Reply, key: str, index: str, private: str) -> None:
    request = (await load_calculation(reply.interaction, key)).state.requests[int(index)]
    await reply.edit_message(embed=build_plain_embed("Asked again with that choice."))
    reply.private = private == "1"
    await send_calculation(reply, request)


async def choose_game(reply: Reply, key: str, private: str) -> None:
    interaction = reply.interaction
    request = (await load_calculation(interaction, key)).state.requests[0]
    game = GAMES[get_selected_values(interaction)[0]]
    await get_app(interaction).store.preferences.set_user_game(interaction.user.id, game.key)
    await reply.edit_message(
        embed=build_plain_embed(f"Your game is now **{escape_markdown(game.title)}**. /settings changes it.")
    )
    reply.private = private == "1"
    await send_calculation(reply, replace(request, game=game.key))


async def _send_report(
    reply: Reply,
    prepared: PreparedRequest,
    *,
    details: bool = False,
    in_place: bool = False,
    origin: Request | None = None,
) -> None:
    request, context = prepared.request, prepared.context
    interaction, reply.command = reply.interaction, request.command
    if request.command == "draw" and request.seed is None:
        # The seed is stored with the request, so that Share and the exports reproduce this hand.
        request = replace(request, seed=random.randrange(SEEDS))
    report, png, alt_text = await get_app(interaction).workers.run(
        interaction.user.id, tasks.render_report, request, replace(context, brief=not details)
    )
    embed = build_report_embed(report, details=details, overflow_hint="The CSV and PDF have all of it.")
    files = []
    if png:
        embed.set_image(url=f"attachment://{_CHART_FILENAME}")
        files.append(discord.File(io.BytesIO(png), _CHART_FILENAME, description=alt_text))
    next_requests = (question.request for question in report.next_questions[:_MAX_NEXT_REQUESTS])
    requests = bind_next_requests(request, context, next_requests)
    key = save_button_state(
        interaction,
        CalculationState(requests, context.usual_game, origin, prepared.deck_hash, context.ban_list),
    )
    next_buttons = [*_build_next_buttons(report, key), *build_save_button(request, context, key)]
    if origin:
        next_buttons.append(Control.SHOW_ORIGIN.build_button(f"Back to /{origin.command}", key))
    view = build_view(
        next_buttons[:5],
        next_buttons[5:],
        _build_toolbar(report, key, details=details, private=reply.private),
    )
    await (reply.edit_message if in_place else reply.send)(embed=embed, files=files, view=view)


def _build_next_buttons(report: Report, key: str) -> list[Item]:
    return [
        Control.SHOW_REPORT.build_button(
            question.label, key, index, "answer", style=discord.ButtonStyle.primary
        )
        for index, question in enumerate(report.next_questions[:_MAX_NEXT_REQUESTS], 1)
    ]


def _build_toolbar(report: Report, key: str, *, details: bool, private: bool) -> list[Item]:
    buttons = [
        Control.EXPORT_REPORT.build_button("CSV", key, "csv"),
        Control.EXPORT_REPORT.build_button("PDF", key, "pdf"),
    ]
    if details:
        buttons.insert(0, Control.SHOW_REPORT.build_button("Back", key, 0, "answer"))
    elif has_details(report):
        buttons.insert(0, Control.SHOW_REPORT.build_button("Details", key, 0, "details"))
    if private:
        buttons.append(Control.SHARE_REPORT.build_button("Share", key, style=discord.ButtonStyle.success))
    return buttons


async def show_report(reply: Reply, key: str, index: str, part: str) -> None:
    stored = await load_calculation(reply.interaction, key)
    displayed_request, request = stored.state.requests[0], stored.state.requests[int(index)]
    origin = stored.state.origin or (
        displayed_request if request.command != displayed_request.command else None
    )
    await _open_report(reply, stored, request, origin, details=part == "details")


async def show_origin(reply: Reply, key: str) -> None:
    stored = await load_calculation(reply.interaction, key)
    await _open_report(reply, stored, stored.state.origin or stored.state.requests[0], None)


async def _open_report(
    reply: Reply,
    stored: StoredCalculation,
    request: Request,
    origin: Request | None,
    *,
    details: bool = False,
) -> None:
    """Edit the message if the user is the author of `stored`, else send them an ephemeral report."""
    interaction = reply.interaction
    in_place = stored.author_id == interaction.user.id
    if in_place and interaction.message:
        reply.private = interaction.message.flags.ephemeral
    prepared = await prepare_stored_request(interaction, stored, request)
    await _send_report(reply, prepared, details=details, in_place=in_place, origin=origin)


async def share_report(reply: Reply, key: str) -> None:
    stored = await load_calculation(reply.interaction, key)
    prepared = await prepare_stored_request(reply.interaction, stored)
    # A second click can be sent before the client receives the disabled button.
    assert reply.interaction.message
    recent_shares, share = get_app(reply.interaction).recent_shares, (reply.interaction.message.id, key)
    if share in recent_shares:
        await reply.disable_clicked_button("Shared")
        return
    recent_shares.append(share)
    try:
        await reply.disable_clicked_button("Shared")
    except Exception:
        recent_shares.remove(share)  # The button is still enabled, so a retry must post.
        raise
    reply.private = False
    await _send_report(reply, prepared)


async def export_report(reply: Reply, key: str, file_format: str) -> None:
    interaction = reply.interaction
    stored = await load_calculation(interaction, key)
    request, context = stored.state.requests[0], (await prepare_stored_request(interaction, stored)).context
    data = await get_app(interaction).workers.run(
        interaction.user.id, tasks.export_report, request, context, file_format
    )
    await reply.send(files=[discord.File(io.BytesIO(data), f"{request.command}.{file_format}")])
