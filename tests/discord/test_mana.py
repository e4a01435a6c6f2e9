import pytest

from bot.cards import magic
from bot.cards.index import Family, write_index
from bot.services import Requester
from bot.ui import help_pages
from tests.discord.chat import get_headline, get_labels, get_text
from tests.discord.limits import iter_objects
from tests.discord.replay import load_records
from tests.games.mana.lands import make_land, make_spell


@pytest.fixture
def mana_catalog(settings):
    cards = [make_land("Plains", 1), make_land("Island", 1), make_spell("Sprite", 1, "{U}{U}")]
    entries = [
        magic.build_entry(card.name, "normal", card.details.faces[0].type_line, details=card.details)
        for card in cards
    ]
    write_index(Family.MAGIC.get_index_path(settings.cards_dir), entries)


@pytest.mark.usefixtures("mana_catalog")
async def test_buttons_lead_from_a_deck_to_a_swap_across_restarts(chat):
    await chat.save("Blue", "16 Plains\n8 Island\n36 Sprite")
    assert "Mana" in get_labels((await chat.run_command("opening", deck="Blue")).response)
    page = (await chat.run_command("deck show", deck="Blue")).response
    deck_id = (await chat.bot.deck_service.get(Requester(chat.alice.id), "Blue")).id
    control = load_records("mana-controls.jsonl")["deck-mana"]["data"]["custom_id"].split(":")[0]
    assert f"{control}:{deck_id}" in [part.get("custom_id") for part in iter_objects(page.components)]
    await chat.restart_bot()
    message = (await chat.alice.click(page, label="Mana")).response
    assert get_headline(message).startswith("Blue is")
    await chat.restart_bot()
    await chat.alice.click(message, label="Swap 1")
    assert get_headline(message).startswith("Better: +")
    assert "−1 Plains, +1 Island" in get_text(message)
    await chat.alice.click(message, label="Details")
    assert "Sprite" in get_text(message)
    for label in ("CSV", "PDF"):
        export = (await chat.alice.click(message, label=label)).response
        assert export.attachments[0].filename == f"mana.{label.lower()}"


@pytest.mark.parametrize(("topic", "expected"), [("magic", True), ("commander", True), ("pokemon", False)])
def test_help_points_to_mana_in_magic_games(topic, expected):
    embed, _ = help_pages._build_page(topic)
    assert any("`/mana`" in field.value for field in embed.fields) == expected


@pytest.mark.usefixtures("mana_catalog")
@pytest.mark.parametrize(
    ("command", "options", "expected_prefix"),
    [
        ("mana", {}, "Blue is"),
        ("opening", {"hand": "7 plains"}, "Mulligan"),
        ("opening", {"hand": "7 sprite"}, "Mulligan"),
        ("opening", {"hand": "3 island, 4 sprite"}, "Keep"),
    ],
)
async def test_advice_works_after_a_restart_in_a_direct_message_and_in_a_second_server(
    chat, command, options, expected_prefix
):
    await chat.save("Blue", "16 Plains\n8 Island\n36 Sprite", share=True)
    options = {"deck": "Blue", **options}
    message = (await chat.run_command(command, **options)).response
    headline = get_headline(message)
    assert headline.startswith(expected_prefix)
    await chat.restart_bot()
    guild = chat.env.create_guild()
    channel = guild.create_text_channel("other")
    alice, bob = guild.add_member(chat.alice.user), guild.add_member(chat.bob.user)
    for result in (
        await chat.bob.click(message, label="Details"),
        await chat.alice.user.slash(command, **options),
        await alice.slash(channel, command, **options),
    ):
        assert get_headline(result.response) == headline
    refusal = (await bob.slash(channel, command, **options)).response
    assert refusal.ephemeral
    assert not refusal.attachments
