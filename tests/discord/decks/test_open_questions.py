from bot.decks.edit import get_type_choices
from tests.discord.chat import get_headline, get_labels, get_menus, get_text
from tests.discord.decks.helpers import (
    KRENKO,
    LONG,
    SINGLES,
    dump_stored_data,
    get_deck,
    get_suggestions,
    get_tagged_cards,
    list_options,
    save_deck,
    select_options,
)

UNKNOWN_POKEMON = (
    "Pokémon: 5\n" + "\n".join(f"4 {name}" for name in SINGLES[:5]) + "\nEnergy: 1\n40 Fire Energy"
)


async def test_the_game_is_prompted_for_and_then_come_the_tags(chat):
    page = await save_deck(chat, "Ink", "4 Some Mouse\n56 Some Duck")
    await chat.restart_bot()
    await select_options(chat.alice, page, "Pick the game", "Lorcana")
    assert (await get_deck(chat, "Ink")).game == "lorcana"
    assert list_options(page, "Pick cards") == ["Some Mouse", "Some Duck"]


async def test_a_prompt_can_be_skipped(chat):
    page = await save_deck(chat, "Krenko", KRENKO)
    await chat.alice.click(page, label="Later")
    await chat.alice.click(page, label="Set commander")
    assert list_options(page, "Pick the commander") == ["Krenko, Mob Boss", "Marrow-Gnawer"]


async def test_partners_leave_the_shuffled_deck(chat):
    page = await save_deck(chat, "Krenko", KRENKO)
    await select_options(chat.alice, page, "Pick the commander", "Krenko, Mob Boss", "Marrow-Gnawer")
    assert (await get_deck(chat, "Krenko")).size == 98


async def test_a_hundred_cards_need_not_be_commander(chat):
    await chat.alice.click(await save_deck(chat, "Highlander", KRENKO), label="Not a Commander deck")
    deck = await get_deck(chat, "Highlander")
    assert (deck.game, deck.size) == ("magic", 100)


async def test_commanders_are_paged_when_no_card_is_known(chat):
    page = await save_deck(chat, "Long", LONG + "\n40 Mountain", game="commander")
    await chat.alice.click(page, label="Cards 26–50 ▸")
    await select_options(chat.alice, page, "Pick the commander", SINGLES[30])
    assert [card.name for card in (await get_deck(chat, "Long")).commanders] == [SINGLES[30]]


async def test_a_calculation_asks_privately_then_answers_in_public(chat):
    await chat.save("Krenko", KRENKO)
    prompt = (await chat.run_command("odds", deck="Krenko", want="sol ring")).response
    assert prompt.ephemeral
    await chat.restart_bot()
    (message,) = (
        await select_options(chat.alice, prompt, "Pick the commander", "Krenko, Mob Boss")
    ).followups
    assert not message.ephemeral
    assert get_headline(message) == "7.07%"
    assert not prompt.components


async def test_a_private_calculation_stays_private(chat):
    await chat.save("Krenko", KRENKO)
    prompt = (await chat.run_command("odds", deck="Krenko", want="sol ring", private=True)).response
    (message,) = (
        await select_options(chat.alice, prompt, "Pick the commander", "Krenko, Mob Boss")
    ).followups
    assert message.ephemeral


async def test_a_guild_member_is_told_that_the_owner_must_answer(chat):
    await chat.save("Krenko", KRENKO, share=True)
    error_message = (await chat.run_command("odds", by=chat.bob, deck="Krenko", want="sol ring")).response
    assert "owner" in get_text(error_message)
    assert not error_message.components


async def test_a_few_unknown_cards_get_a_menu_each(chat):
    page = await save_deck(chat, "Burn", "1 Brand New Peak\n1 Brand New Bolt\n58 Mountain")
    assert "Unknown type" not in get_text(page)
    await select_options(chat.alice, page, "Brand New Bolt", "Instant")
    await select_options(chat.alice, page, "Brand New Peak", "Land")
    assert await get_tagged_cards(chat, "Burn", "land") == {"Mountain", "Brand New Peak"}
    assert not (await get_deck(chat, "Burn")).problems
    assert "Opening hand" in get_labels(page)


async def test_only_the_basics_are_prompted_for(chat):
    await chat.save("New", UNKNOWN_POKEMON)
    prompt = (await chat.run_command("odds", deck="New", want="basic")).response
    assert "Which of these are Basic Pokémon?" in get_text(prompt)
    (message,) = (await select_options(chat.alice, prompt, "Pick all", *SINGLES[:2])).followups
    assert await get_tagged_cards(chat, "New", "basic") == set(SINGLES[:2])
    assert get_headline(message) == "100%"


async def test_lands_are_stored_only_once_every_page_is_answered(chat):
    page = await save_deck(chat, "Long", f"Deck\n{LONG}\n10 Mountain", game="magic")
    assert get_text(page).count(SINGLES[0]) == 1
    before = await dump_stored_data(chat)
    await select_options(chat.alice, page, "Pick all", SINGLES[3])
    await chat.alice.click(page, label="None of these")
    assert await dump_stored_data(chat) == before
    await chat.alice.click(page, label="All of these")
    assert await get_tagged_cards(chat, "Long", "land") == {SINGLES[3], *SINGLES[50:], "Mountain"}


async def test_lands_are_prompted_for_again_if_the_deck_changes_meanwhile(chat):
    page = await save_deck(chat, "Long", LONG, game="magic")
    await chat.alice.click(page, label="All of these")
    await chat.save("Long", "1 Card Zz\n" + LONG)
    await chat.alice.click(page, label="None of these")
    assert "1–25 of 61" in get_text(page)


async def test_many_unknown_cards_are_sorted_a_type_at_a_time(chat):
    page = await save_deck(chat, "Long", f"Main Deck\n{LONG}", game="yugioh")
    await chat.alice.click(page, label="Card types")
    await select_options(chat.alice, page, "Pick all", *SINGLES[:20])
    assert list_options(page, "Pick all") == SINGLES[25:50]
    await chat.alice.click(page, label="All of these")
    await chat.alice.click(page, label="None of these")
    assert "Spell" in get_text(page)
    await chat.alice.click(page, label="All of these")
    assert await get_tagged_cards(chat, "Long", "spell") == {*SINGLES[20:25], *SINGLES[50:]}
    assert len(await get_tagged_cards(chat, "Long", "monster")) == 45
    assert "Card types" not in get_labels(page)


async def test_answers_can_be_typed_and_corrected(chat):
    await chat.save("Krenko", KRENKO.replace("96 Mountain", "95 Mountain\n1 Brand New Peak"))
    assert get_menus((await chat.run_command("deck answer", deck="Krenko")).response)
    await chat.run_command("deck answer", deck="Krenko", game="commander")
    await chat.run_command("deck answer", deck="Krenko", commander="marrow")
    await chat.run_command("deck answer", deck="Krenko", commander="krenko")
    await chat.run_command("deck answer", deck="Krenko", cards="peak", type="land")
    deck = await get_deck(chat, "Krenko")
    assert [card.name for card in deck.commanders] == ["Krenko, Mob Boss"]
    assert "Brand New Peak" in await get_tagged_cards(chat, "Krenko", "land")
    assert "Nothing is open" in get_text((await chat.run_command("deck answer", deck="Krenko")).response)
    assert await get_suggestions(chat, "deck answer", "type", "", deck="Krenko") == list(
        get_type_choices("magic")
    )
    assert "Krenko, Mob Boss" in await get_suggestions(chat, "deck answer", "commander", "kre", deck="Krenko")
