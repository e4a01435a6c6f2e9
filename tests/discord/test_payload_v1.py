"""Controls with a version 1 payload keep their effect.

Each line of releases/payload-v1-*.jsonl is one recorded control: its interaction type and data, its
payload, and the deck that the payload refers to. Never edit a fixture: add another.
"""

import json

import pytest

from bot.services import Requester
from bot.ui.components import Control
from bot.ui.payloads import PAYLOAD_VERSION, AttachmentState, CalculationState, CommandState, PageState
from tests.discord.chat import get_text
from tests.discord.decks.helpers import BURN, dump_stored_data
from tests.discord.replay import describe_response, dispatch_interaction, load_records, store_attachment

RECORDS = load_records("payload-v1-controls.jsonl") | load_records("payload-v1-retry.jsonl")
EPHEMERAL_FLAG = 64

# Substrings of the response.
EXPECTED_RESPONSES = {
    "show-swap": ["33.76% → 23.72%", "[Back]"],
    "retry": ["33.76%"],
    "return": ["Branded", "[Sample hand]"],
    "deck-accept": ["Added handtrap."],
    "deck-page-after-undo": ["3 Branded Fusion"],
    "deck-choice": ["# 39.95%"],
    "deck-leave-out": ["60 cards"],
    "deck-attached": ["Saved.", "60 cards"],
}

pytestmark = pytest.mark.usefixtures("small_catalog")


async def prepare_record(chat, name, **payload_overrides):
    """Store the deck and the payload of record `name`, and return its interaction type and data."""
    record = RECORDS[name]
    payload_json = json.dumps(record["payload"] | payload_overrides)
    if deck := record["deck"]:
        await chat.save(deck["name"], deck["list"])
        saved = await chat.bot.deck_service.get(Requester(chat.alice.id), deck["name"])
        payload_json = payload_json.replace(deck["id"], saved.id)
    for url in record["payload"].get("urls", ()):
        store_attachment(chat, url, BURN)
    key = chat.bot.store.buttons.put(chat.alice.id, json.loads(payload_json))
    control, _, *arguments = record["data"]["custom_id"].split(":")
    return record["type"], record["data"] | {"custom_id": ":".join([control, key, *arguments])}


def test_every_control_has_a_record():
    records = [*RECORDS.values(), *load_records("0.1.0-controls.jsonl").values()]
    records += load_records("mana-controls.jsonl").values()
    assert {record["data"]["custom_id"].split(":")[0] for record in records} == set(Control)


@pytest.mark.parametrize("name", RECORDS)
def test_a_payload_round_trips_unchanged(name):
    payload = RECORDS[name]["payload"]
    state_types = {
        "requests": CalculationState,
        "page": PageState,
        "urls": AttachmentState,
        "choices": CommandState,
    }
    [state_type] = [state_type for key, state_type in state_types.items() if key in payload]
    assert state_type.from_json(payload).to_json() == payload


@pytest.mark.parametrize("name", RECORDS)
async def test_a_control_gives_its_response(chat, name):
    interaction_type, data = await prepare_record(chat, name)
    message_flags = EPHEMERAL_FLAG if "component_type" in data else None
    description = describe_response(
        chat, await dispatch_interaction(chat, interaction_type, data, message_flags)
    )
    for expected in EXPECTED_RESPONSES[name]:
        assert expected in description


@pytest.mark.parametrize(
    ("name", "payload_overrides"),
    [
        *((name, {"version": PAYLOAD_VERSION + 1}) for name in ("return", "deck-accept", "deck-attached")),
        ("return", {"origin": {"command": "odds", "future_option": 1}}),
        ("return", {"requests": [{"command": "future-command"}]}),
        ("deck-accept", {"page": "future-page"}),
    ],
)
async def test_a_payload_from_a_newer_release_is_rejected(chat, name, payload_overrides):
    interaction_type, data = await prepare_record(chat, name, **payload_overrides)
    expected = await dump_stored_data(chat)
    response = (await dispatch_interaction(chat, interaction_type, data, None)).response
    assert (response.ephemeral, "newer version" in get_text(response)) == (True, True)
    assert await dump_stored_data(chat) == expected
