"""Assertions for the Discord limits that simcord does not enforce."""

import json
import re

MAX_FILE_BYTES = 10 * 2**20


def count_utf16_units(text):
    return len((text or "").encode("utf-16-le", "surrogatepass")) // 2


def iter_objects(value):
    """Yield every object inside a JSON value."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for part in value:
            yield from iter_objects(part)


def check_choices(choices):
    assert len(choices) <= 25
    for choice in choices:
        assert 1 <= count_utf16_units(choice["name"]) <= 100
        assert count_utf16_units(str(choice["value"])) <= 100


def check_command(command):
    size = 0
    for part in iter_objects(command):
        size += sum(count_utf16_units(str(part.get(key, ""))) for key in ("name", "description", "value"))
        options = part.get("options") or []
        assert len(options) <= 25
        required = [bool(option.get("required")) for option in options]
        assert required == sorted(required, reverse=True)
        check_choices(part.get("choices") or [])
        assert not (part.get("choices") and part.get("autocomplete"))
        if command.get("type", 1) == 1 and "description" in part:
            assert re.fullmatch(r"[a-z0-9_-]{1,32}", part["name"])
            assert 1 <= count_utf16_units(part["description"]) <= 100
            assert not part["description"].endswith("…"), f"{part['name']} has a truncated description"
    assert size <= 8000


def check_embed(embed):
    fields = embed.get("fields", [])
    texts = [
        (embed.get("title"), 256),
        (embed.get("description"), 4096),
        (embed.get("footer", {}).get("text"), 2048),
        *((field["name"], 256) for field in fields),
        *((field["value"], 1024) for field in fields),
    ]
    assert len(fields) <= 25
    assert all(field["name"].strip() and field["value"].strip() for field in fields)
    assert all(count_utf16_units(text) <= limit for text, limit in texts)
    assert sum(count_utf16_units(text) for text, _ in texts) <= 6000


def check_payload(payload):
    """Check the body of one request about an interaction."""
    body = payload.get("data", payload) or {}
    check_choices(body.get("choices", []))
    assert all(choice["name"] == choice["value"] for choice in body.get("choices", []))
    if body.get("content") or body.get("embeds"):
        assert body["allowed_mentions"]["parse"] == []
    for embed in body.get("embeds") or []:
        check_embed(embed)
    files = {file.get("filename"): file for file in body.get("attachments") or []}
    assert all(count_utf16_units(file.get("description")) <= 1024 for file in files.values())
    for name in re.findall(r'"url": "attachment://([^"]+)"', json.dumps(body)):
        assert files[name].get("description"), f"{name} has no alt text"
    for part in iter_objects(body.get("components", [])):
        if part.get("type") == 4:
            assert count_utf16_units(part.get("value")) <= 4000
            assert count_utf16_units(part.get("placeholder")) <= 100


def check_sent_requests(env):
    for request in env.http_requests:
        if request.path.endswith("/commands") and request.method == "PUT":
            for command in request.json:
                check_command(command)
        elif request.json and request.path.startswith(("/interactions/", "/webhooks/")):
            check_payload(request.json)
    assert all(len(file) <= MAX_FILE_BYTES for file in env.backend.cdn._blobs.values())
