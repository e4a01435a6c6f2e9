"""Every control that release 0.1.0 sends keeps its effect.

Each line of releases/0.1.0-controls.jsonl is one interaction recorded from that release: its type, its data,
the flags of its message, and the schema 0001 rows that it refers to. Never edit a fixture: add another.
"""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from discord import Permissions

from bot.services import Requester
from tests.discord.chat import create_bot, get_labels, get_text
from tests.discord.decks.helpers import BURN, SINGLES, get_deck, get_tagged_cards
from tests.discord.replay import (
    FIXTURE_DIRECTORY,
    describe_response,
    dispatch_interaction,
    get_last_message,
    load_records,
    store_attachment,
)

SCHEMA_DUMP = Path(__file__).parents[1] / "storage/releases/0001.sql"
RECORDS = load_records("0.1.0-controls.jsonl")
EXAMPLE_IDS = json.loads((FIXTURE_DIRECTORY / "0.1.0-examples.json").read_text("utf-8"))
COMPONENT_INTERACTION, BUTTON = 3, 2
YEAR_2100_TIMESTAMP = 4_102_444_800
ASH = "Ash Blossom & Joyous Spring"

# Substrings of the response's text, file names, button labels, menu placeholders or modal title.
EXPECTED_RESPONSES = {
    "show-answer": ["going second", ASH, "39.43%"],
    "show-without-deck": ["going second", "# 39.43%"],
    "show-details": ["# 9.80%", "[Back]"],
    "return": ["# 9.80%", "good"],
    "share": ["# 33.76%", ASH],
    "name": ["# 23.72%", "Pot of Desires"],
    "game": ["# 33.76%"],
    "export-csv": ["[odds.csv]", "667/1976"],
    "export-pdf": ["[odds.pdf]", "%PDF"],
    "swap-name": ["Save the swapped list", "Branded swapped"],
    "help": ["Writing a question", "double quotes"],
    "example": ["# 33.76%"],
    "privacy-export": ["[drawodds.json]", "Branded Fusion"],
    "privacy-confirm": ["Erase everything?"],
    "privacy-cancel": ["**Decks:** 1"],
    "deck-page-cards": ["Main deck", "Branded Fusion"],
    "deck-page-from-summary": ["Main deck", "Branded Fusion"],
    "deck-page-tags": ["[Pick a tag]"],
    "deck-page-game": ["[Pick the game]"],
    "deck-page-commander": ["[Pick the commander]"],
    "deck-page-types": ["[Type of Brand New Peak]"],
    "deck-page-key-tag": ["Which of these are Basic Pokémon?"],
    "deck-scroll": ["(26–28 of 28)"],
    "deck-key-tag-none": ["Which are of type Basic Pokémon?"],
    "deck-types-none": ["Which are of type Spell?"],
    "deck-opening": ["# 9.80%", "good"],
    "deck-ask": ["# 9.80%"],
    "deck-tag": ["Pick cards for “brick”"],
    "deck-new-tag": ["New tag"],
    "deck-name-tag": ["Pick cards for “engine”"],
    "deck-commander-with-request": ["# 7.07%"],
    "deck-list": ["Your decks (16)", "Deck 00"],
    "deck-open-menu": ["Main deck", "Branded Fusion"],
    "deck-open-button": ["Main deck", "Branded Fusion"],
}
PUBLIC_RESPONSES = {"show-answer", "show-without-deck", "show-details", "return", "share", "name", "game"}
PUBLIC_RESPONSES.add("deck-commander-with-request")

# A tag, and the cards of the deck "Mine" that have it afterwards.
EXPECTED_TAGS = {
    "deck-key-tag-menu": ("basic", SINGLES[:2]),
    "deck-key-tag-all": ("basic", SINGLES[:5]),
    "deck-types-menu": ("monster", SINGLES[:2]),
    "deck-types-all": ("monster", SINGLES[:6]),
    "deck-type": ("land", ["Brand New Peak", "Mountain"]),
    "deck-tick": ("starter", ["Branded Fusion"]),
    "deck-accept": ("handtrap", [ASH, "Effect Veiler"]),
}

# A deck's name, game and commanders afterwards, and the copies of one of its cards.
EXPECTED_DECKS = {
    "swap-save": ("Sided", "yugioh", [], (ASH, 2)),
    "deck-game-menu": ("Mine", "lorcana", [], ("Some Mouse", 4)),
    "deck-game-button": ("Mine", "magic", [], ("Krenko, Mob Boss", 1)),
    "deck-commander": ("Mine", "commander", ["Marrow-Gnawer"], ("Marrow-Gnawer", 0)),
    "deck-paste": ("Mine", "magic", [], ("Lightning Bolt", 4)),
    "deck-attached": ("Mine", "magic", [], ("Lightning Bolt", 4)),
    "deck-undo-overwrite": ("Mine", "yugioh", [], ("Raigeki", 34)),
    "deck-undo-delete": ("Mine", "yugioh", [], ("Raigeki", 34)),
}

# The user's game and the server's game afterwards.
EXPECTED_PREFERENCES = {
    "game": ("yugioh", None),
    "settings-game": ("lorcana", None),
    "settings-server_game": (None, "lorcana"),
}


pytestmark = pytest.mark.usefixtures("small_catalog")


def write_release_database(path, rows_by_table, overrides):
    """Create a schema 0001 database that holds `rows_by_table`, with the column values in `overrides`."""
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.executescript(SCHEMA_DUMP.read_text("utf-8"))
        for table in ("buttons", "decks", "memberships", "notes", "servers", "shares", "undos", "users"):
            connection.execute(f"DELETE FROM {table}")
            for row in rows_by_table.get(table, ()):
                values = [overrides.get(column, value) for column, value in row.items()]
                placeholders = ", ".join("?" * len(row))
                connection.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({placeholders})", values)


async def replay_record(chat, name):
    """Restart the bot on the database of record `name`, which it migrates, and dispatch the interaction."""
    record, previous_bot = RECORDS[name], chat.bot
    role = chat.guild.create_role("manager", permissions=Permissions(manage_guild=True))
    chat.alice = chat.guild.add_member(chat.env.create_user("manager"), roles=[role])
    path = previous_bot.settings.data_dir / "release.db"
    overrides = {"user_id": chat.alice.id, "guild_id": chat.guild.id, "expires_at": YEAR_2100_TIMESTAMP}
    write_release_database(path, record["rows"], overrides)
    await chat.env.restart_bot(
        await create_bot(replace(previous_bot.settings, database_url=f"sqlite:///{path}"))
    )
    await previous_bot.store.close()
    if name == "deck-attached":
        url = json.loads(record["rows"]["buttons"][0]["payload"])["urls"][1]
        store_attachment(chat, url, BURN)
    return await dispatch_interaction(chat, record["type"], record["data"], record["message_flags"])


def test_every_record_has_an_expectation():
    expected = {*EXPECTED_RESPONSES, *EXPECTED_TAGS, *EXPECTED_DECKS, *EXPECTED_PREFERENCES, "privacy-erase"}
    assert expected == set(RECORDS)


@pytest.mark.parametrize("name", EXPECTED_RESPONSES)
async def test_a_control_gives_its_response(chat, name):
    result = await replay_record(chat, name)
    description = describe_response(chat, result)
    for expected in EXPECTED_RESPONSES[name]:
        assert expected in description
    if not result.modal:
        assert get_last_message(result).ephemeral == (name not in PUBLIC_RESPONSES)


@pytest.mark.parametrize("name", EXPECTED_TAGS)
async def test_a_control_tags_its_cards(chat, name):
    await replay_record(chat, name)
    tag, expected_cards = EXPECTED_TAGS[name]
    assert await get_tagged_cards(chat, "Mine", tag) == set(expected_cards)


@pytest.mark.parametrize("name", EXPECTED_DECKS)
async def test_a_control_stores_its_deck(chat, name):
    await replay_record(chat, name)
    deck_name, game, commanders, (card_name, copies) = EXPECTED_DECKS[name]
    deck = await get_deck(chat, deck_name)
    assert (deck.game, [card.name for card in deck.commanders]) == (game, commanders)
    assert sum(card.copies for card in deck.main if card.name == card_name) == copies


@pytest.mark.parametrize("name", EXPECTED_PREFERENCES)
async def test_a_control_stores_its_preference(chat, name):
    await replay_record(chat, name)
    preferences = await chat.bot.store.preferences.get(chat.alice.id, chat.guild.id)
    assert (preferences.user_game, preferences.server_game) == EXPECTED_PREFERENCES[name]


async def test_the_erase_button_erases_the_decks(chat):
    assert "Erased" in describe_response(chat, await replay_record(chat, "privacy-erase"))
    assert not await chat.bot.deck_service.list_decks(Requester(chat.alice.id))


async def test_every_help_example_button_gives_an_answer(chat):
    for custom_id in EXAMPLE_IDS:
        data = {"custom_id": custom_id, "component_type": BUTTON}
        result = await dispatch_interaction(chat, COMPONENT_INTERACTION, data, None)
        assert "CSV" in get_labels(result.response), (custom_id, get_text(result.response))
