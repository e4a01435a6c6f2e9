import discord
import pytest

from tests.discord.chat import get_menus, get_text


@pytest.fixture
def manager(chat):
    role = chat.guild.create_role("managers", permissions=discord.Permissions(manage_guild=True))
    return chat.guild.add_member(chat.env.create_user("carol"), roles=[role])


async def get_default_game(chat, user):
    return (await chat.bot.store.preferences.get(user.id, chat.guild.id)).game


async def test_a_user_sets_and_clears_their_own_game(chat):
    page = (await chat.run_command("settings", game="magic")).response
    assert page.ephemeral
    assert "Your game:** Magic" in get_text(page)
    assert len(get_menus(page)) == 1
    assert (await get_default_game(chat, chat.alice), await get_default_game(chat, chat.bob)) == (
        "magic",
        None,
    )
    await chat.restart_bot()
    await chat.alice.select(page, ["none"])
    assert "Your game:** not set" in get_text(page)
    assert await get_default_game(chat, chat.alice) is None


async def test_the_servers_game_is_for_those_without_their_own(chat, manager):
    await chat.run_command("settings", game="magic")
    page = (await chat.run_command("settings", by=manager)).response
    await manager.select(page, ["pokemon"], custom_id=get_menus(page)[1]["custom_id"])
    assert "server's game:** Pokémon" in get_text(page)
    assert (await get_default_game(chat, chat.alice), await get_default_game(chat, chat.bob)) == (
        "magic",
        "pokemon",
    )


async def test_only_a_manager_sets_the_servers_game(chat, manager):
    error_message = (await chat.run_command("settings", game="magic", server_game="magic")).response
    assert error_message.ephemeral
    assert "Manage Server" in get_text(error_message)
    assert await get_default_game(chat, chat.alice) is None
    await chat.run_command("settings", by=manager, server_game="yugioh")
    assert await get_default_game(chat, chat.alice) == "yugioh"


async def test_a_direct_message_has_no_server_settings(chat):
    page = (await chat.alice.user.slash("settings")).response
    assert "server's game:" not in get_text(page)
    assert "Manage Server" in get_text(
        (await chat.alice.user.slash("settings", server_game="magic")).response
    )
