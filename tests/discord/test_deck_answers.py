"""Reports on saved decks: which deck a click resolves to, saving a swap, and autocomplete."""

import pytest

from bot.cli.demo_server import SAMPLES, read_sample
from bot.services import Requester
from tests.discord.chat import get_headline, get_labels, get_menus, get_text
from tests.discord.decks.helpers import get_suggestions

PRIVATE_DECK = "// Game: yugioh\n3 Secret Tech #tech\n37 Filler\nSideboard\n2 Spare Part #tech"
SAME_NAME_DECK = "// Game: yugioh\n1 Secret Tech #tech\n39 Filler"


@pytest.mark.parametrize("name", SAMPLES)
async def test_each_sample_deck_is_complete_and_answers_without_card_facts(chat, name):
    await chat.save(name, read_sample(name))
    deck = (await chat.bot.deck_service.get(Requester(chat.alice.id), name)).deck
    assert (deck.size in (40, 60), deck.problems) == (True, ())
    message = (await chat.run_command("opening", deck=name)).response
    assert not message.ephemeral
    assert all(question in get_text(message) for question in deck.questions)


@pytest.mark.parametrize("options", [{"deck": "Mine"}, {}], ids=["named", "last deck"])
async def test_no_button_opens_a_deck_that_is_not_shared(chat, options):
    await chat.save("Mine", PRIVATE_DECK)
    await chat.save("Mine", SAME_NAME_DECK, by=chat.bob)
    for command, command_options in {"odds": {}, "compare": {"swap": "-1 filler, +1 spare"}}.items():
        message = (await chat.run_command(command, want="tech", **command_options, **options)).response
        assert "33.76%" in get_text(message)
        for label in get_labels(message):
            error_message = (await chat.bob.click(message, label=label)).response
            assert (error_message.ephemeral, error_message.attachments) == (True, [])
            assert "not shared" in get_text(error_message)


@pytest.mark.parametrize("options", [{"deck": "Mine"}, {}], ids=["named", "last deck"])
async def test_a_click_resolves_the_authors_shared_deck_despite_a_name_collision(chat, options):
    await chat.save("Mine", PRIVATE_DECK, share=True)
    await chat.save("Mine", SAME_NAME_DECK, by=chat.bob)
    message = (await chat.run_command("odds", want="tech", **options)).response
    copy = (await chat.bob.click(message, label="Going second")).response
    assert get_headline(copy) == "39.43%"
    assert "(#" not in get_text(copy)
    await chat.bot.deck_service.unshare_deck(Requester(chat.alice.id, chat.guild.id), "Mine")
    assert "not shared" in get_text((await chat.bob.click(copy, label="Going first")).response)


async def test_buttons_follow_a_renamed_deck_and_not_its_old_name(chat):
    await chat.save("Mine", PRIVATE_DECK)
    message = (await chat.run_command("odds", deck="Mine", want="tech")).response
    await chat.bot.deck_service.rename_deck(Requester(chat.alice.id), "Mine", "Renamed")
    await chat.save("Mine", SAME_NAME_DECK)
    await chat.alice.click(message, label="Going second")
    assert get_headline(message) == "39.43%"
    assert "Renamed" in get_text(message)


async def test_a_swap_is_saved_as_the_clicking_users_deck(chat):
    await chat.save("Mine", PRIVATE_DECK, share=True)
    message = (
        await chat.run_command("compare", deck="Mine", want="tech", swap="-2 filler, +2 spare")
    ).response
    modal = await chat.bob.click(message, label="Save swapped list")
    await chat.restart_bot()
    saved = (await chat.bob.submit_modal(modal, {"name": "Sided"})).response
    assert saved.ephemeral
    sided = (await chat.run_command("odds", by=chat.bob, deck="Sided", want="tech")).response
    assert f"33.76% → {get_headline(sided)}" in get_text(message)
    assert [deck.label for deck in await chat.bot.deck_service.list_decks(Requester(chat.alice.id))] == [
        "Mine"
    ]


async def test_a_swap_saved_over_a_deck_can_be_undone(chat):
    await chat.save("Mine", PRIVATE_DECK)
    message = (
        await chat.run_command("compare", deck="Mine", want="tech", swap="-2 filler, +2 spare")
    ).response
    blank_name_result = await chat.alice.submit_modal(
        await chat.alice.click(message, label="Save swapped list"), {"name": " "}
    )
    assert (blank_name_result.response.ephemeral, "needs a name" in get_text(blank_name_result.response)) == (
        True,
        True,
    )
    modal = await chat.alice.click(message, label="Save swapped list")
    saved = (await chat.alice.submit_modal(modal, {"name": "mine"})).response
    await chat.alice.click(saved, label="Undo overwrite")
    assert get_headline((await chat.run_command("odds", deck="Mine", want="tech")).response) == "33.76%"


async def test_an_open_question_about_the_deck_is_prompted_before_the_report(chat):
    await chat.save("Wolves", "// Game: commander\n1 Pack Leader\n1 Sol Ring\n98 Forest")
    prompt = (await chat.run_command("odds", deck="Wolves", want="sol ring")).response
    assert prompt.ephemeral
    [leader] = [item["value"] for item in get_menus(prompt)[0]["options"] if item["label"] == "Pack Leader"]
    [message] = (await chat.alice.select(prompt, [leader])).followups
    assert (get_headline(message), message.ephemeral) == ("7.07%", False)


async def test_only_decks_that_the_user_may_see_are_suggested(chat):
    await chat.save("Hidden", PRIVATE_DECK)
    await chat.save("Team", PRIVATE_DECK, share=True)
    assert sorted(await get_suggestions(chat, "odds", "deck", "")) == ["Hidden", "Team"]
    assert await get_suggestions(chat, "compare", "other", "hid") == ["Hidden"]
    assert await get_suggestions(chat, "odds", "deck", "", by=chat.bob) == ["Team"]
    assert await get_suggestions(chat, "odds", "want", "sec", by=chat.bob, deck="Hidden") == []
    assert "Secret Tech" in await get_suggestions(chat, "odds", "want", "sec", by=chat.bob, deck="Team")


async def test_names_are_suggested_inside_a_question(chat):
    await chat.save("Mine", PRIVATE_DECK)
    assert "filler and 2 tech" in await get_suggestions(chat, "odds", "want", "filler and 2 te")
    assert "no Filler" in await get_suggestions(chat, "odds", "keep", "no fi")
    assert "ash or handtrap" in await get_suggestions(
        chat, "odds", "want", "ash or ha", cards="3 ash #handtrap"
    )
    assert await get_suggestions(chat, "odds", "want", "te", cards="half written") == []
    assert await get_suggestions(chat, "odds", "want", "", copies=3) == []


async def test_suggestions_stay_within_discords_limits(chat):
    await chat.save(
        "Wide", "// Game: magic\n" + "\n".join(f"1 Card {a}{b}" for a in "abcdef" for b in "abcdefghij")
    )
    assert len(await get_suggestions(chat, "odds", "want", "card")) == 25
    assert await get_suggestions(chat, "odds", "want", "card aa or " * 20) == []


async def test_an_answer_replaced_by_another_commands_can_be_restored(chat):
    await chat.save("Mine", PRIVATE_DECK)
    message = (await chat.run_command("opening", deck="Mine")).response
    report, buttons = get_text(message), get_labels(message)
    await chat.alice.click(message, label="Sample hand")
    await chat.alice.click(message, label="Deal again")
    assert "not shared" in get_text((await chat.bob.click(message, label="Back to /opening")).response)
    await chat.restart_bot()
    await chat.alice.click(message, label="Back to /opening")
    assert (get_text(message), get_labels(message)) == (report, buttons)


async def test_the_figure_with_or_without_draw_spells_is_reported_once(chat):
    for options in ({}, {"effects": True}):
        command = chat.run_command(
            "odds", game="yugioh", cards="12 starter, 3 prosperity", want="starter", **options
        )
        description = (await command).response.embeds[0].description
        assert (description.count("85.06%"), description.count("91.50%")) == (1, 1)


async def test_a_dated_question_is_not_listed_as_turn_one(chat):
    await chat.save("Mine", PRIVATE_DECK)
    await chat.run_command("deck question", deck="Mine", name="late", want="tech by turn 3")
    titles = [
        field.name for field in (await chat.run_command("opening", deck="Mine")).response.embeds[0].fields
    ]
    assert titles[0] == "By turn 1 or its own deadline"


async def test_cards_of_equal_worth_share_a_row_until_details(chat):
    await chat.save("Mine", "// Game: yugioh\n2 Alpha #tech\n2 Beta #tech\n2 Gamma #tech\n34 Filler")
    message = (await chat.run_command("tune", want="tech")).response
    assert "Alpha or 2 like it" in message.attachments[0].description
    assert "Gamma" not in get_text(message)
    await chat.alice.click(message, label="Details")
    assert "Gamma" in message.embeds[0].fields[2].value
