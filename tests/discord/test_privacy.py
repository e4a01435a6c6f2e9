import json
import zipfile

import pytest

from bot.errors import UserError
from bot.ui.privacy import build_export_file
from tests.discord.chat import get_text


@pytest.fixture
async def page(chat):
    await chat.save("Mine", "// Game: yugioh\n3 Secret Tech\n37 Filler", share=True)
    await chat.save("Theirs", "// Game: yugioh\n40 Other Card", by=chat.bob, share=True)
    await chat.run_command("settings", game="magic")
    return (await chat.run_command("privacy")).response


async def test_it_shows_and_exports_the_users_own_data_only(chat, page):
    assert (page.ephemeral, "Decks:** 1" in get_text(page)) == (True, True)
    export = (await chat.alice.click(page, label="Export")).response
    data = chat.read_attachment(export.attachments[0])
    assert export.ephemeral
    assert [deck["name"] for deck in json.loads(data)["decks"]] == ["Mine"]
    assert (b"Secret Tech" in data, b"Other Card" in data) == (True, False)


async def test_erasing_needs_confirming_and_then_leaves_nothing(chat, page):
    count_records = chat.bot.store.privacy.count_records
    message = (await chat.run_command("odds", copies=3)).response
    await chat.alice.click(page, label="Erase…")
    await chat.alice.click(page, label="Cancel")
    assert (await count_records(chat.alice.id)).decks == 1
    await chat.alice.click(page, label="Erase…")
    await chat.alice.click(page, label="Erase everything")
    assert ("Erased" in get_text(page), page.components) == (True, [])
    assert "expired" in get_text((await chat.alice.click(message, label="Details")).response)
    assert not any(await count_records(chat.alice.id))
    assert (await count_records(chat.bob.id)).decks == 1


def test_an_export_past_discords_size_limit_is_zipped():
    records = {"decks": ["3 Secret Tech"] * 1000}
    with zipfile.ZipFile(build_export_file(records, 1000).fp) as archive:
        assert json.loads(archive.read("drawodds.json")) == records
    with pytest.raises(UserError, match="too large"):
        build_export_file(records, 10)
