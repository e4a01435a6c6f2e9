"""The /opening reply of a deck whose cards are played."""

from tests.discord.chat import get_text


async def test_a_searchable_card_is_named_instead_of_its_copy_count(chat):
    await chat.save("Keys", "// Game: yugioh\n3 Locksmith\n2 Silver Bell\n1 Golden Key\n34 Filler")
    await chat.run_command("deck effect", deck="Keys", card="locksmith", effect="search golden key")
    message = (await chat.run_command("opening", deck="Keys", effects=True)).response
    [table] = [field.value for field in message.embeds[0].fields]
    assert "a given" not in get_text(message)
    # 1 - C(36, 5) / C(40, 5) and 1 - C(36, 6) / C(40, 6)
    assert "Golden Key (1) 42.71% 49.25%" in " ".join(table.split())
