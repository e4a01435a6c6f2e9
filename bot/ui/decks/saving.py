"""Saving a decklist from a command option, an attachment, a modal or a message."""

from pathlib import PurePath

import discord

from bot import limits
from bot.errors import UserError
from bot.services.deck_lookup import validate_deck_name
from bot.ui.app import get_app, get_requester
from bot.ui.button_state import load_own_payload, save_button_state
from bot.ui.components import Control, Item, build_option, get_modal_values
from bot.ui.decks.pages import show_page
from bot.ui.markdown import measure_length, truncate_utf16
from bot.ui.payloads import AttachmentState, Page, PageState
from bot.ui.reply import Reply
from bot.workers.tasks import read_list

_MAX_INPUT_LENGTH = 4_000
# Discord silently truncates longer input, and may then strip whitespace from its ends.
_TRUNCATION_THRESHOLD = _MAX_INPUT_LENGTH - 10
_MODAL_LIFETIME_DAYS = 1 / 24
_MEDIA_TYPE_PREFIXES = ("image/", "video/", "audio/")


async def save_deck(reply: Reply, name: str, data: bytes | str, game: str | None) -> None:
    interaction = reply.interaction
    app, name = get_app(interaction), validate_deck_name(name)
    decklist = await app.workers.run(interaction.user.id, read_list, data, app.settings.cards_dir, game)
    saved = await app.deck_service.save(get_requester(interaction), name, decklist)
    tag_notice = (
        "The new list's tags replace the old ones." if decklist.mentioned_tags else "Its tags are kept."
    )
    notice = f"Saved over the old list. {tag_notice}" if saved.overwritten else "Saved."
    await show_page(
        reply,
        PageState(saved.reference, Page.NEXT, notice, undo_id=saved.undo_id if saved.overwritten else None),
    )


def check_attachment(file: discord.Attachment) -> None:
    """Raise UserError if the content type or size of `file` rules out a decklist."""
    if (file.content_type or "").startswith(_MEDIA_TYPE_PREFIXES):
        raise UserError(
            f"{file.filename} is a picture, video or sound, and I read only text. "
            "Export the list from your deck builder, as text or as a file."
        )
    if file.size > limits.FILE_BYTES:
        raise UserError(
            f"{file.filename} is over {limits.FILE_BYTES // 1024} KB, too large for a decklist. "
            "Send just the list."
        )


async def download_attachment(interaction: discord.Interaction, url: str) -> bytes:
    try:
        return await interaction.client.http.get_from_cdn(url)
    except (discord.NotFound, discord.Forbidden):
        raise UserError("Discord no longer has that file. Attach it again.") from None


def build_name_input(name: str) -> Item:
    length_limit = limits.DECK_NAME_CHARACTERS
    text_input: Item = discord.ui.TextInput(
        custom_id="name", default=truncate_utf16(name, length_limit) or None, max_length=length_limit
    )
    return discord.ui.Label(
        text="Name", description="A deck of yours with this name is replaced", component=text_input
    )


def build_paste_modal(name: str, game: str | None, text: str = "") -> discord.ui.Modal:
    text_input: Item = discord.ui.TextInput(
        custom_id="list",
        style=discord.TextStyle.paragraph,
        placeholder="Paste what your deck builder exports",
        default=text or None,
        max_length=_MAX_INPUT_LENGTH,
    )
    hint = f"Up to {_MAX_INPUT_LENGTH:,} characters. Attach a longer list to /deck save as a file."
    label: Item = discord.ui.Label(text="Decklist", description=hint, component=text_input)
    return Control.SAVE_PASTED_LIST.build_modal("Save a deck", [build_name_input(name), label], game or "")


async def save_pasted_list(reply: Reply, game: str) -> None:
    values = get_modal_values(reply.interaction)
    if measure_length(values["list"]) >= _TRUNCATION_THRESHOLD:
        raise UserError(
            f"That list fills the box, which holds {_MAX_INPUT_LENGTH:,} characters, so its end was probably "
            "cut off. Nothing was saved. Attach the list as a file to /deck save."
        )
    await save_deck(reply, values["name"], values["list"], game or None)


def build_message_modal(interaction: discord.Interaction, message: discord.Message) -> discord.ui.Modal:
    """Return a modal that saves an attachment of `message` or, if all are media files, its text."""
    source = next(iter(message.message_snapshots), message)
    files = [
        file for file in source.attachments if not (file.content_type or "").startswith(_MEDIA_TYPE_PREFIXES)
    ]
    if not files and source.content.strip():
        return build_paste_modal("", None, source.content)
    if not source.attachments:
        raise UserError("That message has no text or file to read a deck from.")
    files = [file for file in files if file.size <= limits.FILE_BYTES] or (files or source.attachments)[:1]
    check_attachment(files[0])
    # A modal must be the initial response, so the download is postponed until it is submitted.
    key = save_button_state(interaction, AttachmentState([file.url for file in files]), _MODAL_LIFETIME_DAYS)
    if len(files) == 1:
        # Discord turns a long paste into `message.txt`, which is not a useful deck name.
        stem = PurePath(files[0].filename).stem.replace("_", " ")
        return Control.SAVE_ATTACHED_LIST.build_modal(
            "Save a deck", [build_name_input("" if stem == "message" else stem)], key
        )
    options = [build_option(file.filename, index) for index, file in enumerate(files)]
    menu: Item = discord.ui.Label(text="File", component=discord.ui.Select(custom_id="file", options=options))
    return Control.SAVE_ATTACHED_LIST.build_modal("Save a deck", [build_name_input(""), menu], key)


async def save_attached_list(reply: Reply, key: str) -> None:
    values = get_modal_values(reply.interaction)
    urls = AttachmentState.from_json(await load_own_payload(reply.interaction, key)).urls
    index = int(values["file"][0]) if "file" in values else 0
    await save_deck(reply, values["name"], await download_attachment(reply.interaction, urls[index]), None)
