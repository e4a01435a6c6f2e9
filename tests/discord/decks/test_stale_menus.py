from tests.discord.chat import get_text
from tests.discord.decks.helpers import (
    BRANDED,
    BURN,
    get_tagged_cards,
    list_selected,
    save_deck,
    select_options,
)


async def test_a_stale_menu_applies_only_its_own_changes(chat):
    page = await save_deck(chat, "Branded", BRANDED.replace("Fusion", "Fusion #starter") + " #starter")
    await chat.run_command("deck tag", deck="Branded", tag="starter", cards="albaz")
    await chat.run_command("deck tag", deck="Branded", tag="starter", cards="raigeki", remove=True)
    await select_options(chat.alice, page, "“starter”", "Raigeki", "Effect Veiler")
    assert await get_tagged_cards(chat, "Branded", "starter") == {"Fallen of Albaz", "Effect Veiler"}


async def test_a_plural_opens_the_menu_of_the_built_in_tag(chat):
    await chat.save("Burn", BURN)
    page = (await chat.run_command("deck tag", deck="Burn", tag="lands", cards="duress")).response
    assert "“land” is on 56 cards" in get_text(page)
    assert list_selected(page, "“land”") == ["Duress", "Mountain"]
    await select_options(chat.alice, page, "“land”", "Mountain", "Lightning Bolt")
    assert await get_tagged_cards(chat, "Burn", "land") == {"Mountain", "Lightning Bolt"}


async def test_an_answer_without_effect_is_not_reported_as_a_change(chat):
    await chat.save("Burn", BURN)
    same_game = await chat.run_command("deck answer", deck="Burn", game="magic")
    assert "Nothing changed" in get_text(same_game.response)
    known_card = await chat.run_command("deck answer", deck="Burn", cards="duress", type="land")
    assert "already give the type of Duress" in get_text(known_card.response)


async def test_an_overwrite_reports_replaced_tags_and_broken_questions(chat):
    await chat.save("Burn", BURN + "\n// Question: good = bolt")
    text = get_text(await save_deck(chat, "Burn", "4 Duress #discard\n56 Mountain"))
    assert "tags replace the old ones" in text
    assert "“good” does not work with this list" in text


async def test_saving_a_swap_reports_broken_questions(chat):
    await chat.save("Burn", BURN + "\n// Question: good = bolt")
    comparison = await chat.run_command("compare", deck="Burn", swap="-4 bolt, +4 mountain")
    modal = await chat.alice.click(comparison.response, label="Save swapped list")
    saved = await chat.alice.submit_modal(modal, {"name": "Swapped"})
    assert "“good” does not work with this list" in get_text(saved.response)
