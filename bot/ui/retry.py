"""Buttons that run a failed slash command again with one option corrected."""

import discord
from discord import app_commands

from bot.errors import AmbiguousNameError, UserError
from bot.models.request import COMMANDS
from bot.text_format import truncate_text
from bot.ui.button_state import load_own_payload, save_button_state
from bot.ui.components import EXPIRED_MESSAGE, Control, Item
from bot.ui.corrections import format_button_label
from bot.ui.payloads import CommandState, JsonObject
from bot.ui.reply import Reply

_INVOCATION_KEY = "invocation"
_MAX_BUTTONS = 5  # Each has a row.
_MAX_LABEL_LENGTH = 60


def is_command_invocation(interaction: discord.Interaction) -> bool:
    """Return whether `interaction` is a slash command, or a retry of one."""
    is_command = interaction.type is discord.InteractionType.application_command
    return is_command or _INVOCATION_KEY in interaction.extras


def build_retry_buttons(interaction: discord.Interaction, error: UserError) -> list[Item]:
    """Return a button for each correction or candidate of `error` that applies to the failed command."""
    candidates = error.candidates if isinstance(error, AmbiguousNameError) and not error.corrections else ()
    if not (error.corrections or candidates) or not is_command_invocation(interaction):
        return []
    command: str = interaction.command.qualified_name if interaction.command else ""
    command, options = interaction.extras.get(_INVOCATION_KEY) or (command, dict(iter(interaction.namespace)))
    if not all(isinstance(value, str | int | float) for value in options.values()):
        return []
    choices: dict[str, JsonObject] = {}
    for index, correction in enumerate(error.corrections):
        if corrected := correction.apply_to_options(options):
            # A /deck command can change the deck, so its button names the action.
            prefix = "" if command in COMMANDS or correction.option else f"/{command} "
            choices[format_button_label(prefix + correction.value, index)] = corrected
    for label, replacement, span in candidates[:_MAX_BUTTONS]:
        if span and span.option == "want" and options.get("want") == span.source:
            choices[truncate_text(label, _MAX_LABEL_LENGTH)] = options | {
                "want": span.replace_text(replacement)
            }
    if not choices:
        return []
    key = save_button_state(interaction, CommandState(command, list(choices.values())))
    return [Control.RETRY_COMMAND.build_button(label, key, index) for index, label in enumerate(choices)]


async def retry_command(reply: Reply, key: str, index: str) -> None:
    interaction = reply.interaction
    state = CommandState.from_json(await load_own_payload(interaction, key))
    options = state.choices[int(index)]
    tree: app_commands.CommandTree[discord.Client] = interaction.client.tree  # type: ignore[attr-defined]
    command = next((each for each in tree.walk_commands() if each.qualified_name == state.command), None)
    if not isinstance(command, app_commands.Command) or not all(map(command.get_parameter, options)):
        raise UserError(EXPIRED_MESSAGE)
    interaction.extras[_INVOCATION_KEY] = state.command, options
    # The callback creates its own Reply, with its own deferral.
    await reply.cancel_deferral()
    await command.callback(interaction, **options)  # type: ignore[call-arg]
