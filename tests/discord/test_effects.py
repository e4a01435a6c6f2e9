from bot.models.number_format import format_percent
from tests.discord.chat import get_text
from tests.pirates import CAPTAIN, DECKLIST, compute_hit_probability

EFFECT = {"deck": "Pirates", "card": "scout", "effect": "search captain, once a turn"}
ODDS = {"deck": "Pirates", "want": "captain", "turn": 1, "effects": True}
READING = f"Scout: search for 1 {CAPTAIN}, once a turn"
EXPECTED_PERCENT = format_percent(compute_hit_probability(8))


async def save_effect(chat):
    await chat.save("Pirates", DECKLIST, share=True)
    return (await chat.run_command("deck effect", **EFFECT)).response


async def test_an_effect_works_after_a_restart_in_a_direct_message_and_in_a_second_server(chat):
    assert READING in get_text(await save_effect(chat))
    await chat.restart_bot()
    guild = chat.env.create_guild()
    channel = guild.create_text_channel("other")
    alice, bob = guild.add_member(chat.alice.user), guild.add_member(chat.bob.user)
    for result in (
        await chat.run_command("odds", by=chat.bob, **ODDS),
        await chat.alice.user.slash("odds", **ODDS),
        await alice.slash(channel, "odds", **ODDS),
    ):
        assert EXPECTED_PERCENT in get_text(result.response)
    assert READING in get_text((await chat.run_command("deck show", by=chat.bob, deck="Pirates")).response)
    assert "Scout" not in get_text((await bob.slash(channel, "odds", **ODDS)).response)
    edit = await chat.alice.user.slash("deck effect", **EFFECT | {"effect": "draw 2"})
    assert "Scout: draw 2" in get_text(edit.response)


async def test_a_button_plays_the_effect_after_a_restart(chat):
    await save_effect(chat)
    answer = (await chat.run_command("odds", deck="Pirates", want="captain", turn=1)).response
    assert EXPECTED_PERCENT not in get_text(answer)
    await chat.restart_bot()
    assert EXPECTED_PERCENT in get_text((await chat.alice.click(answer, label="Play the cards")).response)


async def test_a_teammates_saved_swap_keeps_the_effect(chat):
    await save_effect(chat)
    answer = (await chat.run_command("compare", swap="-1 scout, +1 deckhand", **ODDS)).response
    modal = await chat.bob.click(answer, label="Save swapped list")
    await chat.bob.submit_modal(modal, {"name": "Swapped"})
    swapped = (await chat.run_command("odds", by=chat.bob, **ODDS | {"deck": "Swapped"})).response
    assert format_percent(compute_hit_probability(7)) in get_text(swapped)


async def test_only_the_owner_changes_an_effect_and_erasure_removes_it(chat):
    await save_effect(chat)
    removal = {"deck": "Pirates", "card": "scout", "remove": True}
    assert "only its owner" in get_text(
        (await chat.run_command("deck effect", by=chat.bob, **removal)).response
    )
    assert "Removed the effect" in get_text((await chat.run_command("deck effect", **removal)).response)
    assert READING in get_text((await chat.run_command("deck undo")).response)
    privacy = chat.bot.store.privacy
    assert "once a turn" in str(await privacy.export_records(chat.alice.id))
    await privacy.erase_records(chat.alice.id)
    assert "once a turn" not in str(await privacy.export_records(chat.alice.id))


async def test_the_card_is_completed_and_invalid_text_gets_an_example(chat):
    await save_effect(chat)
    choices = await chat.alice.autocomplete(chat.channel, "deck effect", "card", "bold", deck="Pirates")
    assert [choice["value"] for choice in choices] == [CAPTAIN]
    error = (await chat.run_command("deck effect", **EFFECT | {"card": CAPTAIN, "effect": "win"})).response
    assert "is not an effect" in get_text(error) and "look 5 take 1 straw hat" in get_text(error)


async def test_the_maximum_number_of_long_effects_fits_a_message(chat):
    names = [f"Card {letter} " + "long " * 12 + "name" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXY"]
    text = f"search [[{names[0]}]] or [[{names[1]}]], look 5 take 1 [[{names[2]}]], once a turn"
    lines = [*(f"2 {name}" for name in names), *(f"// Effect: {name} = {text}" for name in names)]
    await chat.save("Long", "\n".join(["// Game: one-piece", "", *lines]))
    assert "Your effects" in get_text((await chat.run_command("deck show", deck="Long")).response)
