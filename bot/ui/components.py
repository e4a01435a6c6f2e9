"""Buttons, select menus and modals that survive a restart.

A `custom_id` is a `Control` value followed by its arguments, so no state is held in memory. `bot.ui.routes`
maps each control to a handler, which receives an ephemeral `Reply` and the arguments.
"""

from collections.abc import Sequence
from enum import StrEnum, unique
from typing import Any, cast

import discord

from bot.games.rules import GAMES
from bot.ui.markdown import truncate_utf16

Item = discord.ui.Item[Any]

EXPIRED_MESSAGE = "These buttons have expired. Run the command again for fresh ones."


@unique
class Control(StrEnum):
    """Builds the components of one handler. Arguments are passed as strings and must contain no colon.

    Sent messages store the values, so changing one expires their components.
    """

    CHOOSE_NAME = "name"
    RETRY_COMMAND = "retry"
    CHOOSE_GAME = "game"
    SHOW_REPORT = "show"
    SHOW_ORIGIN = "return"
    SHARE_REPORT = "share"
    EXPORT_REPORT = "export"
    PROMPT_SWAP_NAME = "swap-name"
    SAVE_SWAP = "swap-save"
    CHANGE_SETTING = "settings"
    SHOW_HELP_TOPIC = "help"
    RUN_EXAMPLE = "example"
    EXPORT_RECORDS = "privacy-export"
    CONFIRM_ERASURE = "privacy-confirm"
    CANCEL_ERASURE = "privacy-cancel"
    ERASE_RECORDS = "privacy-erase"
    SAVE_PASTED_LIST = "deck-paste"
    SAVE_ATTACHED_LIST = "deck-attached"
    SCROLL_DECK_LIST = "deck-list"
    OPEN_DECK = "deck-open"
    RUN_OPENING = "deck-opening"
    RUN_MANA = "deck-mana"
    RUN_SAVED_QUESTION = "deck-ask"
    UNDO_CHANGE = "deck-undo"
    OPEN_PAGE = "deck-page"
    SET_OFFSET = "deck-scroll"
    SET_DECK_GAME = "deck-game"
    SET_COMMANDERS = "deck-commander"
    APPLY_CHOICE = "deck-choice"
    EXCLUDE_CARDS = "deck-leave-out"
    SET_KEY_TAG = "deck-key-tag"
    SET_BATCH_TYPE = "deck-types"
    SET_CARD_TYPE = "deck-type"
    CHOOSE_TAG = "deck-tag"
    SET_TAGGED_CARDS = "deck-tick"
    ACCEPT_SUGGESTIONS = "deck-accept"
    PROMPT_TAG_NAME = "deck-new-tag"
    SUBMIT_TAG_NAME = "deck-name-tag"

    def _format_custom_id(self, arguments: Sequence[object]) -> str:
        return ":".join([self.value, *map(str, arguments)])

    def build_button(
        self,
        label: str,
        *arguments: object,
        style: discord.ButtonStyle = discord.ButtonStyle.secondary,
        disabled: bool = False,
    ) -> Item:
        custom_id = self._format_custom_id(arguments)
        return discord.ui.Button(
            label=truncate_utf16(label, 80), custom_id=custom_id, style=style, disabled=disabled
        )

    def build_menu(
        self,
        placeholder: str,
        options: Sequence[discord.SelectOption],
        *arguments: object,
        minimum: int = 1,
        maximum: int = 1,
    ) -> Item:
        """Return a select menu of up to 25 `options`. Its handler calls `get_selected_values`."""
        return discord.ui.Select(
            custom_id=self._format_custom_id(arguments),
            placeholder=truncate_utf16(placeholder, 150),
            options=list(options),
            min_values=minimum,
            max_values=min(maximum, len(options)),
        )

    def build_modal(self, title: str, inputs: Sequence[Item], *arguments: object) -> discord.ui.Modal:
        """Return a modal for `Reply.open_modal`. Each of `inputs` needs a `custom_id`."""
        modal = discord.ui.Modal(title=truncate_utf16(title, 45), custom_id=self._format_custom_id(arguments))
        for item in inputs:
            modal.add_item(item)
        modal.stop()
        return modal


def build_option(
    label: str, value: object, description: str = "", *, default: bool = False
) -> discord.SelectOption:
    return discord.SelectOption(
        label=truncate_utf16(label, 100),
        value=str(value),
        description=truncate_utf16(description, 100) or None,
        default=default,
    )


def build_game_options() -> list[discord.SelectOption]:
    return [build_option(game.title, key) for key, game in GAMES.items()]


def build_view(*rows: Sequence[Item]) -> discord.ui.View:
    """Return a view of up to five `rows`, each one menu or up to five buttons. Empty rows are omitted."""
    view = discord.ui.View(timeout=None)
    for row_index, row in enumerate(filter(None, rows)):
        for item in row:
            item.row = row_index
            view.add_item(item)
    # discord.py retains a reference to every view that is not stopped.
    view.stop()
    return view


def _get_data(interaction: discord.Interaction) -> dict[str, Any]:
    return cast(dict[str, Any], interaction.data)


def get_selected_values(interaction: discord.Interaction) -> list[str]:
    """Return the values selected in the menu that raised `interaction`."""
    return list(_get_data(interaction)["values"])


def get_modal_values(interaction: discord.Interaction) -> dict[str, Any]:
    """Return a modal's values by `custom_id`: a string for a text input, a list for a menu."""
    inputs = [label["component"] for label in _get_data(interaction)["components"] if "component" in label]
    return {field["custom_id"]: field.get("values", field.get("value")) for field in inputs}


def parse_custom_id(interaction: discord.Interaction) -> tuple[str, list[str]]:
    """Return the control name and the arguments of a component or modal `interaction`."""
    name, *arguments = _get_data(interaction)["custom_id"].split(":")
    return name, arguments
