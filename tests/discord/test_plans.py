import pytest

from tests.discord.chat import get_labels, get_text
from tests.siding import DECKLIST, build_limited_catalog

PLAN = {"deck": "Branded", "name": "vs combo", "swap": "-2 ash, +2 droll", "going": "second"}
ODDS = {"deck": "Branded", "plan": "vs combo", "want": "droll", "turn": 1}
EXPECTED_PERCENT = "28.08%"  # 1 - C(38, 6) / C(40, 6)


@pytest.fixture
def limited_catalog(settings):
    build_limited_catalog(settings.cards_dir)


pytestmark = pytest.mark.usefixtures("limited_catalog")


async def save_plan(chat):
    await chat.save("Branded", DECKLIST, share=True)
    return (await chat.run_command("deck plan", **PLAN)).response


async def test_a_plan_works_after_a_restart_in_a_direct_message_and_in_a_second_server(chat):
    assert "vs combo, going second: -2 Ash Blossom" in get_text(await save_plan(chat))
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
        assert "Plan “vs combo”" in get_text(result.response)
        assert "Going first" not in get_labels(result.response)
    assert "vs combo" not in get_text((await bob.slash(channel, "odds", **ODDS)).response)


async def test_only_the_owner_changes_a_plan_and_erasure_removes_it(chat):
    await save_plan(chat)
    removal = {"deck": "Branded", "name": "vs combo", "remove": True}
    assert "only its owner" in get_text(
        (await chat.run_command("deck plan", by=chat.bob, **removal)).response
    )
    assert "Removed the plan" in get_text((await chat.run_command("deck plan", **removal)).response)
    await chat.run_command("deck undo")
    comparison = (await chat.run_command("compare", deck="Branded", want="droll", turn=1)).response
    assert EXPECTED_PERCENT in get_text(comparison)
    privacy = chat.bot.store.privacy
    assert "vs combo" in str(await privacy.export_records(chat.alice.id))
    await privacy.erase_records(chat.alice.id)
    assert "vs combo" not in str(await privacy.export_records(chat.alice.id))


async def test_a_plan_is_completed_and_corrected(chat):
    await save_plan(chat)
    choices = await chat.alice.autocomplete(chat.channel, "odds", "plan", "com", deck="Branded")
    assert [choice["value"] for choice in choices] == ["vs combo"]
    prompt = (await chat.run_command("odds", **ODDS | {"plan": "vs cmobo"})).response
    await chat.restart_bot()
    result = await chat.alice.click(prompt, label="vs combo")
    assert EXPECTED_PERCENT in get_text(result.followups[-1])


async def test_a_teammates_button_uses_the_authors_ban_list(chat):
    await chat.save("Branded", DECKLIST, share=True)
    assert "ban list:** OCG" in get_text((await chat.alice.user.slash("settings", ban_list="ocg")).response)
    options = {"deck": "Branded", "want": "key", "vary": "key 0-3"}
    answer = (await chat.run_command("tune", **options)).response
    await chat.restart_bot()
    assert "TCG ban list allows 1" in get_text(
        (await chat.run_command("tune", by=chat.bob, **options)).response
    )
    teammate_answer = (await chat.bob.click(answer, label="Going second")).response
    assert "OCG ban list allows 2" in get_text(teammate_answer)


async def test_the_ban_list_applies_after_a_restart_in_a_direct_message_and_in_a_second_server(chat):
    await chat.save("Branded", DECKLIST)
    await chat.run_command("settings", ban_list="ocg")
    await chat.restart_bot()
    guild = chat.env.create_guild()
    channel, alice = guild.create_text_channel("other"), guild.add_member(chat.alice.user)
    options = {"deck": "Branded", "want": "key", "vary": "key 0-3"}
    for result in (
        await chat.alice.user.slash("tune", **options),
        await alice.slash(channel, "tune", **options),
    ):
        assert "OCG ban list allows 2" in get_text(result.response)
