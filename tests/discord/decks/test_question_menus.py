from tests.discord.chat import get_headline, get_menus


async def test_all_fifty_saved_questions_can_be_selected(chat):
    questions = "".join(f"\n// Question: q{index} = ash" for index in range(50))
    await chat.save("Deck", f"// Game: yugioh\n3 Ash [type: monster]\n37 Filler [type: spell]{questions}")
    page = (await chat.run_command("deck show", deck="Deck")).response
    menus = get_menus(page)
    assert len({option["value"] for menu in menus for option in menu["options"]}) == 50
    answer = await chat.alice.select(
        page, [menus[1]["options"][-1]["value"]], custom_id=menus[1]["custom_id"]
    )
    assert get_headline(answer.response) == "33.76%"
