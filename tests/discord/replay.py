"""Loading recorded interactions and dispatching them to the bot."""

import json
from pathlib import Path

from simcord.backend.serializers import message_payload

from tests.discord.chat import get_labels, get_menus, get_text

FIXTURE_DIRECTORY = Path(__file__).with_name("releases")


def load_records(filename):
    """Return the records of a JSON Lines fixture by name."""
    lines = (FIXTURE_DIRECTORY / filename).read_text("utf-8").splitlines()
    return {record["name"]: record for record in map(json.loads, lines)}


def store_attachment(chat, url, text):
    """Serve `text` at `url` from the simulator's CDN."""
    channel_id, attachment_id, filename = url.split("/")[-3:]
    chat.env.backend.cdn.store_attachment(attachment_id, channel_id, filename, text.encode(), None)


async def dispatch_interaction(chat, interaction_type, data, message_flags):
    """Send an interaction from alice, on a message with `message_flags` unless that is None."""
    source = {}
    if message_flags is not None:
        response = (
            await chat.run_command("odds", copies=1, game="magic", private=bool(message_flags))
        ).response
        message = chat.env.backend.get_message(chat.channel.id, response.id)
        payload = dict(message_payload(chat.env.backend, message))
        source = {"extra": {"message": payload}, "source_message_id": response.id}
    # simcord's public methods accept only components that the running bot has sent.
    return await chat.alice._dispatch_interaction(interaction_type, chat.channel, data, **source)


def get_last_message(result):
    return [result.response, *result.followups][-1]


def describe_response(chat, result):
    if result.modal:
        return json.dumps(result.modal)
    message = get_last_message(result)
    names = [*get_labels(message), *(menu["placeholder"] for menu in get_menus(message))]
    names += [file.filename for file in message.attachments]
    contents = [chat.read_attachment(file).decode(errors="replace") for file in message.attachments]
    return "\n".join([get_text(message), *(f"[{name}]" for name in names), *contents])
