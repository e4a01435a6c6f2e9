import asyncio

import discord
import pytest

from bot import limits
from tests.discord.chat import get_headline, get_labels, get_text
from tests.discord.decks.helpers import BRANDED, BURN, dump_stored_data, get_deck, save_deck
from tests.discord.limits import iter_objects

PNG = b"\x89PNG\r\n\x1a\n" + bytes(50)


def get_default_values(modal):
    return {
        text_input["custom_id"]: text_input.get("value")
        for text_input in iter_objects(modal.modal)
        if text_input.get("type") == 4
    }


async def test_a_saved_list_is_answered_after_a_restart(chat):
    saved = await save_deck(chat, "Branded", BRANDED)
    assert saved.ephemeral
    assert "Yu-Gi-Oh!, 40 cards" in get_text(saved)
    assert chat.bot.workers.call_count == 1
    await chat.restart_bot()
    assert get_headline((await chat.run_command("odds", deck="branded", want="ash")).response) == "33.76%"


async def test_a_file_is_read_whatever_its_encoding(chat):
    await chat.run_command("deck save", name="Burn", file=("burn.dek", BURN.encode("utf-16")))
    assert (await get_deck(chat, "Burn")).size == 60


async def test_the_paste_input_keeps_the_name_and_game_over_a_restart(chat):
    modal = await chat.run_command("deck save", name="Burn: v2", game="commander")
    assert get_default_values(modal)["name"] == "Burn: v2"
    await chat.restart_bot()
    result = await chat.alice.submit_modal(modal, {"name": "Burn: v2", "list": BURN})
    assert result.response.ephemeral
    assert (await get_deck(chat, "Burn: v2")).game == "commander"


async def test_a_paste_that_fills_the_input_is_not_saved_in_part(chat):
    modal = await chat.run_command("deck save", name="Long")
    truncated_list = "\n".join(f"1 Card with the long name {number}" for number in range(200))[:4000]
    result = await chat.alice.submit_modal(modal, {"name": "Long", "list": truncated_list})
    assert "cut off" in get_text(result.response)
    assert not (await dump_stored_data(chat))["decks"]


async def test_a_large_file_is_rejected_before_it_is_downloaded(chat, monkeypatch):
    monkeypatch.delattr("bot.ui.decks.saving.download_attachment")
    file = ("big.txt", b"1 Island\n" * (limits.FILE_BYTES // 9 + 1))
    assert "256 KB" in get_text((await chat.run_command("deck save", name="Big", file=file)).response)


async def test_a_slow_read_is_deferred_and_stays_private(chat, monkeypatch):
    monkeypatch.setattr("bot.ui.reply.DEFER_DELAY_SECONDS", 0)
    run = chat.bot.workers.run

    async def call_with_delay(*arguments):
        await asyncio.sleep(0.05)
        return await run(*arguments)

    monkeypatch.setattr(chat.bot.workers, "run", call_with_delay)
    result = await chat.run_command("deck save", name="Burn", list=BURN)
    (first,) = [request.json for request in chat.env.http_requests if request.path.endswith("/callback")]
    assert first["type"] == discord.InteractionResponseType.deferred_channel_message.value
    assert result.response.ephemeral
    assert "60 cards" in get_text(result.response)


@pytest.mark.parametrize(
    ("command", "options", "cause"),
    [
        ("save", {"name": "Branded", "file": ("deck.png", PNG)}, "picture"),
        ("save", {"name": "Branded", "list": BURN, "file": ("a.txt", b"1 Island")}, "not both"),
        ("save", {"name": "Branded", "list": "2000 Island"}, "1,000"),
        ("save", {"name": "Branded", "list": "https://moxfield.com/decks/abc"}, "xport"),
        ("save", {"name": "x" * 81}, "80 characters"),
        ("tag", {"deck": "Branded", "tag": "a", "cards": "ash, nothing at all"}, "nothing at all"),
        ("tag", {"deck": "Branded", "cards": "ash"}, "which tag"),
        ("tag", {"deck": "Branded", "tag": "[x]"}, "name of a tag"),
        ("tag", {"deck": "Branded", "tag": "brick", "remove": True}, "no tag"),
        ("question", {"deck": "Branded", "name": "good", "want": "ash and"}, "and"),
        ("question", {"deck": "Branded", "name": "good"}, "want or remove"),
        ("question", {"deck": "Branded", "name": "good", "remove": True}, "no saved question"),
        ("answer", {"deck": "Branded", "commander": "ash"}, "no commander"),
        ("answer", {"deck": "Branded", "game": "magic", "commander": "ash"}, "one at a time"),
        ("answer", {"deck": "Branded", "cards": "ash", "type": "land"}, "Monster"),
        ("rename", {"deck": "Branded", "name": "BURN"}, "already have"),
        ("delete", {"deck": "Brnded"}, "Did you mean “Branded”"),
        ("unshare", {"deck": "Branded"}, "not shared"),
        ("undo", {"deck": "Missing"}, "nothing to undo"),
    ],
)
async def test_bad_input_names_its_cause_and_changes_nothing(chat, command, options, cause):
    await chat.save("Branded", BRANDED)
    await chat.save("Burn", BURN)
    before = await dump_stored_data(chat)
    error_message = (await chat.run_command(f"deck {command}", **options)).response
    assert error_message.ephemeral
    assert cause in get_text(error_message)
    has_correction = options.get("want") == "ash and" or options.get("deck") == "Brnded"
    assert bool(error_message.components) == has_correction
    assert await dump_stored_data(chat) == before


async def test_lines_not_understood_are_all_reported(chat):
    links = [f"https://example.com/{number}/{'x' * 30}" for number in range(99)]
    file = ("burn.txt", "\n".join([BURN, *links]).encode())
    saved = (await chat.run_command("deck save", name="Burn", file=file)).response
    file_text = chat.read_attachment(saved.attachments[0]).decode()
    assert all(link in file_text for link in links)


async def test_an_overwrite_keeps_tags_and_can_be_undone_and_redone(chat):
    await chat.save("Burn", BURN)
    await chat.run_command("deck tag", deck="Burn", tag="removal", cards="bolt")
    saved = await save_deck(chat, "burn", "3 Lightning Bolt\n58 Mountain")
    assert "3 removal" in " ".join(get_text(saved).split())
    await chat.restart_bot()
    await chat.alice.click(saved, label="Undo overwrite")
    assert (await get_deck(chat, "Burn")).size == 60
    assert not [label for label in get_labels(saved) if "Undo" in label]
    await chat.alice.click(saved, label="Redo")
    assert (await get_deck(chat, "Burn")).size == 61
    await chat.run_command("deck undo")
    assert (await get_deck(chat, "Burn")).size == 60


async def test_a_first_save_has_nothing_to_undo(chat):
    assert not [label for label in get_labels(await save_deck(chat, "Burn", BURN)) if "Undo" in label]


async def test_saving_the_text_of_a_message(chat):
    message = await chat.bob.send(chat.channel, f"```\n{BURN}\n```")
    modal = await chat.alice.context_menu(chat.channel, "Save as deck", message)
    await chat.alice.submit_modal(modal, get_default_values(modal) | {"name": "Bob's"})
    assert (await get_deck(chat, "Bob's")).size == 60


async def test_saving_the_file_of_a_message_over_a_restart(chat):
    files = [("photo.png", PNG), ("Mono_Red.txt", BURN.encode())]
    message = await chat.bob.send(chat.channel, "my 5-0 list", attachments=files)
    modal = await chat.alice.context_menu(chat.channel, "Save as deck", message)
    await chat.restart_bot()
    result = await chat.alice.submit_modal(modal, get_default_values(modal))
    assert result.response.ephemeral
    assert (await get_deck(chat, "Mono Red")).size == 60


async def test_choosing_among_the_files_of_a_message(chat):
    files = [("burn.txt", BURN.encode()), ("branded.txt", BRANDED.encode())]
    message = await chat.bob.send(chat.channel, "", attachments=files)
    modal = await chat.alice.context_menu(chat.channel, "Save as deck", message)
    await chat.alice.submit_modal(modal, {"name": "Second", "file": ["1"]})
    assert (await get_deck(chat, "Second")).size == 40


@pytest.mark.parametrize(
    ("file", "cause"), [(("deck.png", PNG), "picture"), (("all.txt", bytes(limits.FILE_BYTES + 1)), "256 KB")]
)
async def test_a_message_with_no_list_opens_no_modal(chat, file, cause):
    message = await chat.bob.send(chat.channel, "", attachments=[file])
    result = await chat.alice.context_menu(chat.channel, "Save as deck", message)
    assert result.modal is None
    assert cause in get_text(result.response)
