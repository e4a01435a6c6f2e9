from bot import limits
from tests.discord.chat import get_headline, get_labels, get_text
from tests.discord.decks.helpers import (
    BRANDED,
    BURN,
    dump_stored_data,
    get_deck,
    get_suggestions,
    list_options,
    save_deck,
    select_options,
)


async def test_an_empty_list_says_how_to_start(chat):
    assert "/deck save" in get_text((await chat.run_command("deck list")).response)


async def test_the_list_pages_through_a_full_deck_quota_and_the_shared_decks(chat):
    names = [f"{number:03}{'*' * 77}" for number in range(limits.DECKS_PER_USER)]
    for name in names:
        await chat.save(name, "60 Island")
    await chat.save("Team", BRANDED, by=chat.bob, share=True)
    page = (await chat.run_command("deck list")).response
    deck_labels = list_options(page, "Open a deck")
    while next_labels := [label for label in get_labels(page) if "▸" in label]:
        await chat.alice.click(page, label=next_labels[0])
        deck_labels += list_options(page, "Open a deck")
    assert sorted(deck_labels) == [*names, "Team"]
    await chat.restart_bot()
    await select_options(chat.alice, page, "Open a deck", "Team")
    assert "3 Branded Fusion" in get_text(page)


async def test_show_leads_to_the_tags_and_back(chat):
    await chat.save("Burn", BURN)
    page = (await chat.run_command("deck show", deck="BURN")).response
    assert page.ephemeral
    await chat.alice.click(page, label="Tags")
    assert "52 Mountain" not in get_text(page)
    await chat.alice.click(page, label="Decklist")
    assert "52 Mountain" in get_text(page)


async def test_the_opening_button_follows_a_rename_and_a_restart(chat):
    page = await save_deck(chat, "Burn", BURN)
    assert "Sligh" in get_text((await chat.run_command("deck rename", deck="Burn", name="Sligh")).response)
    await chat.save("Burn", BRANDED)
    await chat.restart_bot()
    response = (await chat.alice.click(page, label="Opening hand")).response
    assert response.ephemeral
    assert get_text(response) == get_text((await chat.run_command("opening", deck="Sligh")).response)


async def test_a_question_is_saved_run_suggested_and_removed(chat):
    await chat.save("Branded", BRANDED)
    page = (await chat.run_command("deck question", deck="Branded", name="Stop or not", want="ash")).response
    assert get_headline((await select_options(chat.alice, page, "Ask", "stop or not")).response) == "33.76%"
    assert await get_suggestions(chat, "deck question", "name", "", deck="Branded") == ["stop or not"]
    assert "no Raigeki" in await get_suggestions(chat, "deck question", "want", "no rai", deck="Branded")
    await chat.run_command("deck question", deck="Branded", name="stop or not", remove=True)
    assert not (await get_deck(chat, "Branded")).questions


async def test_a_deletion_is_undone_by_its_button_or_the_command(chat):
    await chat.save("Burn", BURN)
    deleted = (await chat.run_command("deck delete", deck="Burn")).response
    assert not (await dump_stored_data(chat))["decks"]
    await chat.restart_bot()
    await chat.alice.click(deleted, label="Undo")
    assert (await get_deck(chat, "Burn")).size == 60
    await chat.run_command("deck delete", deck="Burn")
    await chat.run_command("deck undo", deck="burn")
    assert (await get_deck(chat, "Burn")).size == 60


async def test_an_export_reads_back_with_its_tags_and_questions(chat):
    await chat.save("../Branded", BRANDED + " #wipe")
    await chat.run_command("deck question", deck="../Branded", name="good", want="wipe and ash")
    exported = (await chat.run_command("deck export", deck="../Branded")).response
    (file,) = exported.attachments
    assert exported.ephemeral
    assert file.filename == "Branded.txt"
    await chat.run_command("deck save", name="Copy", file=(file.filename, chat.read_attachment(file)))
    original, copy = await get_deck(chat, "../Branded"), await get_deck(chat, "Copy")
    assert (copy.main, copy.questions) == (original.main, original.questions)


async def test_deck_names_are_escaped(chat):
    name = "@everyone **<@1>** [a](https://b.c)"
    await chat.save(name, BURN)
    for command in ("show", "tag", "export", "share", "unshare", "delete"):
        message = (await chat.run_command(f"deck {command}", deck=name)).response
        markdown = message.content or message.embeds[0].description
        assert r"\*\*\<@1>" in markdown
        assert "@everyone" not in markdown
