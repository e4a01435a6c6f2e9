"""The buttons and the menu that ask which cards are shuffled."""

from tests.discord.chat import get_headline, get_labels, get_text
from tests.discord.decks.helpers import get_deck, save_deck, select_options

NO_SIDEBOARD_HEADING = "4 Lightning Bolt\n56 Mountain\n4 Duress\n11 Swamp"


async def test_one_click_answers_the_pending_calculation_and_is_stored(chat):
    await chat.save("Burn", NO_SIDEBOARD_HEADING)
    prompt = (await chat.run_command("odds", deck="Burn", want="bolt")).response
    assert prompt.ephemeral
    await chat.restart_bot()
    (message,) = (await chat.alice.click(prompt, label="Sideboard: 15 cards from Duress")).followups
    assert (get_headline(message), message.ephemeral) == ("39.95%", False)
    assert (await get_deck(chat, "Burn")).size == 60


async def test_saving_an_impossible_size_asks_once(chat):
    page = await save_deck(chat, "Short", "3 Raigeki\n34 Dark Magician")
    assert get_labels(page) == ["Shuffle all 37", "Later"]
    await chat.alice.click(page, label="Shuffle all 37")
    assert not (await get_deck(chat, "Short")).doubts


async def test_menu_and_command_leave_out_any_card(chat):
    text = "2 Ralts SVI 84\n1 Iono PAL 185\n58 Fire Energy"
    await select_options(chat.alice, await save_deck(chat, "Menu", text), "leave out", "Iono")
    await chat.save("Typed", text)
    await chat.run_command("deck answer", deck="Typed", outside="iono")
    for name in ("Menu", "Typed"):
        deck = await get_deck(chat, name)
        assert (deck.size, [card.name for card in deck.left_out]) == (60, ["Iono"])


async def test_button_for_an_overwritten_list_changes_nothing(chat):
    page = await save_deck(chat, "Burn", NO_SIDEBOARD_HEADING)
    await chat.save("Burn", "4 Duress\n56 Swamp\n4 Naturalize\n11 Forest")
    await chat.alice.click(page, label="Sideboard: 15 cards from Duress")
    assert (await get_deck(chat, "Burn")).size == 75


async def test_unknown_game_gets_a_prompt_about_its_sections(chat):
    await chat.save("Tides", "1 Harbour Master\n\n4 Gull\n41 Wave")
    prompt = (await chat.run_command("odds", deck="Tides", want="gull", drawn=1)).response
    assert "start outside the deck" in get_text(prompt)
    result = await chat.alice.click(prompt, label="Shuffle only the largest section, 45 cards")
    assert get_headline(result.followups[0]) == "8.89%"


async def test_oathbreaker_menu_offers_the_signature_spell(chat):
    page = await save_deck(chat, "Oath", "1 Spark Walker\n1 Lightning Bolt\n58 Mountain", game="oathbreaker")
    assert "Not an Oathbreaker deck" in get_labels(page)
    await select_options(chat.alice, page, "Pick the commander", "Spark Walker", "Lightning Bolt")
    assert (await get_deck(chat, "Oath")).size == 58
