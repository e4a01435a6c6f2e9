"""The deck summary and the buttons that the deck pages share."""

import io
from collections.abc import Sequence
from dataclasses import replace

import discord

from bot.calculations.deck_report import build_deck_report
from bot.decks.problem import ProblemKind
from bot.models.report import Report, Section
from bot.render.text import NO_BREAK, to_text
from bot.services.undo_text import describe_step
from bot.storage.history import State, find_step
from bot.ui.app import get_app, get_requester
from bot.ui.components import Control, Item, build_view
from bot.ui.decks.pages import PageContext, send_or_edit, show_page
from bot.ui.embeds import build_plain_embed, build_report_embed
from bot.ui.markdown import escape_markdown
from bot.ui.payloads import Page, PageState
from bot.ui.reply import Reply


def build_summary(context: PageContext, *extra_sections: Section, cards: bool = False) -> Report:
    """Return the deck's report followed by `extra_sections`. `cards` includes the decklist."""
    report = build_deck_report(context.deck, cards=cards)
    return replace(
        report, caption=context.state.notice, sections=(*map(_join_counts, report.sections), *extra_sections)
    )


def _join_counts(section: Section) -> Section:
    """Join the rows of `section` into one line, since a line for each tag would fill a phone's screen."""
    counts = ", ".join(f"{row.values[0]}{NO_BREAK}{row.label}" for row in section.rows)
    return replace(section, rows=(), notes=(counts,)) if counts else section


def build_embed_and_file(report: Report) -> tuple[discord.Embed, discord.File | None]:
    """Return the embed of `report` and, if that is truncated, the full report as a text file."""
    embed = build_report_embed(report, overflow_hint="The file has all of it.")
    file = discord.File(io.BytesIO(to_text(report).encode()), "deck.txt") if embed.footer.text else None
    return embed, file


async def render_question(
    context: PageContext, question: str, hint: str, *rows: Sequence[Item], problem_kind: ProblemKind
) -> None:
    """Render a prompt, omitting the deck's problem of `problem_kind`, which the prompt replaces."""
    # The deck's other problems are relevant after a save, but not to a pending request.
    problems = () if context.state.pending_request else context.deck.problems
    other_problems = Section(
        "To check", notes=tuple(problem.message for problem in problems if problem.kind is not problem_kind)
    )
    embed, file = build_embed_and_file(
        replace(build_summary(context), sections=(other_problems, Section(question, notes=(hint,))))
    )
    await context.render_page(embed, *rows, file=file)


def build_later_button(context: PageContext, key: str) -> list[Item]:
    """Return the buttons that skip a prompt, or none if a pending request requires the answer."""
    return (
        []
        if context.state.pending_request
        else [
            Control.OPEN_PAGE.build_button("Later", key, Page.TAGS),
            *build_undo_button(context.state.undo_id),
        ]
    )


def build_undo_button(undo_id: str | None, label: str = "Undo overwrite") -> list[Item]:
    return [Control.UNDO_CHANGE.build_button(label, undo_id)] if undo_id else []


def build_redo_button(redo_id: str | None) -> list[Item]:
    return [Control.UNDO_CHANGE.build_button("Redo", redo_id)] if redo_id else []


async def undo_change(reply: Reply, step_reference: str | None) -> None:
    """Apply an undo step, and name it and the next one. The reply has no Undo button for a second click."""
    deck_service, requester = get_app(reply.interaction).deck_service, get_requester(reply.interaction)
    result = await deck_service.undo_change(requester, step_reference)
    step = result.applied_step
    assert step
    notice = f"{describe_step(step, applied=True)}."
    if next_step := find_step(await deck_service.list_steps(requester), None):
        notice += f" Next /deck undo: {describe_step(next_step)}."
    redo_id = None if step.state == State.REDO else result.undo_id
    if step.deletes_deck:
        await send_or_edit(
            reply, build_plain_embed(escape_markdown(notice)), build_view(build_redo_button(redo_id))
        )
    else:
        await show_page(reply, PageState(result.reference, Page.SUMMARY, notice, redo_id=redo_id))
