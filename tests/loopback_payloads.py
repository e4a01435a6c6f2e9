"""Minimal Discord payloads that discord.py accepts."""

APPLICATION_ID = "900"
_CHANNEL_ID = "800"
_TIME = "2026-01-01T00:00:00+00:00"
_MESSAGE_RESPONSES = (4, 7)


def build_user(number):
    return {"id": str(number), "username": f"player{number}", "discriminator": "0", "avatar": None}


BOT = build_user(APPLICATION_ID) | {"bot": True}
APPLICATION = {
    "id": APPLICATION_ID,
    "name": "Draw Odds",
    "description": "",
    "icon": None,
    "bot_public": True,
    "bot_require_code_grant": False,
    "owner": build_user(901),
    "verify_key": "",
    "flags": 0,
}


def build_command(command_id, definition):
    """Return a registered command as Discord does: with ids, and without default values in its options."""
    ids = {"id": str(command_id), "application_id": APPLICATION_ID, "version": "1"}
    defaults = {"description": "", "nsfw": False, "default_member_permissions": None}
    return ids | defaults | _remove_defaults(definition)


def _remove_defaults(definition):
    fields = {name: value for name, value in definition.items() if value is not False and value != []}
    if "options" in fields:
        fields["options"] = [_remove_defaults(option) for option in fields["options"]]
    return fields


def build_ready(shard, resume_url, guilds):
    return {
        "v": 10,
        "user": BOT,
        "guilds": [{"id": str(number), "unavailable": True} for number in guilds],
        "session_id": str(shard[0]),
        "resume_gateway_url": resume_url,
        "shard": shard,
        "application": {"id": APPLICATION_ID, "flags": 0},
    }


def build_guild(number):
    return {"id": str(number), "name": f"Server {number}", "unavailable": False, "member_count": 2}


def build_interaction(number, kind, token, user_id, guild_id):
    all_permissions = str((1 << 50) - 1)
    member = {
        "user": build_user(user_id),
        "roles": [],
        "joined_at": _TIME,
        "flags": 0,
        "permissions": all_permissions,
    }
    return {
        "id": str(number),
        "application_id": APPLICATION_ID,
        "type": kind,
        "token": token,
        "version": 1,
        "guild_id": str(guild_id),
        "channel_id": _CHANNEL_ID,
        "channel": {"id": _CHANNEL_ID, "type": 0, "name": "odds", "position": 0},
        "member": member,
        "app_permissions": all_permissions,
        "authorizing_integration_owners": {"0": str(guild_id)},
        "context": 0,
        "attachment_size_limit": 20 << 20,
    }


def build_attachment(number, upload, url):
    return {"id": number, "filename": upload.filename, "size": len(upload.data), "url": url, "proxy_url": url}


def build_message(number, body):
    return {
        "id": str(number),
        "channel_id": _CHANNEL_ID,
        "type": 20,
        "author": BOT,
        "timestamp": _TIME,
        "edited_timestamp": None,
        "tts": False,
        "pinned": False,
        "mention_everyone": False,
        "attachments": [],
        "content": body.get("content") or "",
        "flags": body.get("flags") or 0,
        "embeds": body.get("embeds") or [],
        "components": body.get("components") or [],
    }


def build_callback(interaction_id, message_id, body):
    result = {"interaction": {"id": interaction_id, "type": 2}, "resource": {"type": body["type"]}}
    if body["type"] in _MESSAGE_RESPONSES:
        result["interaction"]["response_message_id"] = str(message_id)
        result["resource"]["message"] = build_message(message_id, body["data"])
    return result
