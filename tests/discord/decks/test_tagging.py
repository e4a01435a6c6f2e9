from tests.discord.chat import get_headline, get_labels, get_text
from tests.discord.decks.helpers import (
    BRANDED,
    LONG,
    SINGLES,
    dump_stored_data,
    get_suggestions,
    get_tagged_cards,
    list_options,
    list_selected,
    save_deck,
    select_options,
)

ASH = "Ash Blossom & Joyous Spring"


async def test_cards_are_tagged_straight_after_saving_and_a_restart(chat):
    page = await save_deck(chat, "Branded", BRANDED)
    await chat.restart_bot()
    await select_options(chat.alice, page, "“starter”", "Branded Fusion")
    assert list_selected(page, "“starter”") == ["Branded Fusion"]
    assert get_headline((await chat.run_command("odds", want="starter")).response) == "33.76%"
    await select_options(chat.alice, page, "“starter”")
    assert not await get_tagged_cards(chat, "Branded", "starter")


async def test_each_tag_has_its_own_selections(chat):
    page = await save_deck(chat, "Branded", BRANDED)
    await select_options(chat.alice, page, "“starter”", "Branded Fusion")
    await select_options(chat.alice, page, "Pick a tag", "Tag: brick")
    assert not list_selected(page, "“brick”")
    await select_options(chat.alice, page, "“brick”", "Fallen of Albaz", "Branded Fusion")
    assert await get_tagged_cards(chat, "Branded", "brick") == {"Fallen of Albaz", "Branded Fusion"}
    assert await get_tagged_cards(chat, "Branded", "starter") == {"Branded Fusion"}


async def test_pages_offer_every_card_and_keep_each_others_selections(chat):
    page = await save_deck(chat, "Long", LONG, game="lorcana")
    card_labels = []
    for next_label in ("Cards 26–50 ▸", "Cards 51–60 ▸", "◂ Cards 26–50"):
        card_labels += list_options(page, "Pick cards")
        await select_options(chat.alice, page, "Pick cards", card_labels[-1])
        await chat.alice.click(page, label=next_label)
    assert card_labels == SINGLES
    assert list_selected(page, "Pick cards") == [SINGLES[49]]
    assert await get_tagged_cards(chat, "Long", "early") == {SINGLES[24], SINGLES[49], SINGLES[59]}


async def test_a_menu_rendered_before_an_overwrite_tags_the_card_that_it_showed(chat):
    page = await save_deck(chat, "Branded", BRANDED)
    await chat.save("Branded", "\n".join(reversed(BRANDED.splitlines())))
    await select_options(chat.alice, page, "“starter”", ASH)
    assert await get_tagged_cards(chat, "Branded", "starter") == {ASH}


async def test_a_new_tag(chat):
    page = await save_deck(chat, "Branded", BRANDED)
    modal = await chat.alice.click(page, label="New tag")
    await chat.restart_bot()
    await chat.alice.submit_modal(modal, {"tag": "Plan B: Fusion"})
    await select_options(chat.alice, page, "“plan b: fusion”", "Fallen of Albaz")
    assert await get_tagged_cards(chat, "Branded", "plan b: fusion") == {"Fallen of Albaz"}


async def test_a_new_tag_cannot_take_a_questions_name(chat):
    page = await save_deck(chat, "Branded", BRANDED)
    await chat.run_command("deck question", deck="Branded", name="good", want="ash")
    before = await dump_stored_data(chat)
    error_message = await chat.alice.submit_modal(
        await chat.alice.click(page, label="New tag"), {"tag": "Good"}
    )
    assert "saved question" in get_text(error_message.response)
    assert await dump_stored_data(chat) == before


async def test_hand_traps_and_earlier_tags_are_accepted_in_one_click(chat):
    await chat.save("Old", "3 Branded Fusion #starter\n37 Raigeki")
    page = await save_deck(chat, "Branded", BRANDED)
    assert f"handtrap: {ASH}; Effect Veiler" in get_text(page)
    assert not await get_tagged_cards(chat, "Branded", "handtrap")
    await chat.alice.click(page, label="Add suggested tags")
    assert await get_tagged_cards(chat, "Branded", "handtrap") == {ASH, "Effect Veiler"}
    assert await get_tagged_cards(chat, "Branded", "starter") == {"Branded Fusion"}
    assert "Add suggested tags" not in get_labels(page)


async def test_typed_tags_are_added_and_removed(chat):
    await chat.save("Branded", BRANDED)
    await chat.run_command("deck tag", deck="Branded", tag="HT", cards="ash, veiler")
    page = (await chat.run_command("deck tag", deck="Branded", tag="ht", cards="ash", remove=True)).response
    assert list_selected(page, "“ht”") == ["Effect Veiler"]
    await chat.run_command("deck tag", deck="Branded", tag="ht", remove=True)
    assert not await get_tagged_cards(chat, "Branded", "ht")


async def test_a_deck_with_more_tags_than_a_menu_holds(chat):
    await chat.save("Branded", BRANDED + "".join(f" #role{number}" for number in range(40)))
    page = (await chat.run_command("deck tag", deck="Branded", tag="role9")).response
    assert list_selected(page, "Pick a tag") == ["Tag: role9"]
    assert list_selected(page, "“role9”") == ["Raigeki"]


async def test_tags_and_cards_are_suggested(chat):
    await chat.save("Branded", BRANDED + " #wipe")
    assert (await get_suggestions(chat, "deck tag", "tag", "", deck="Branded"))[:2] == ["wipe", "starter"]
    assert await get_suggestions(chat, "deck tag", "tag", "hand", deck="Branded") == ["hand", "handtrap"]
    assert "ash, Effect Veiler" in await get_suggestions(
        chat, "deck tag", "cards", "ash, vei", deck="Branded"
    )
