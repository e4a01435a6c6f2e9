"""The calculation commands and the buttons under their reports."""

import csv
import gc
import io
from fractions import Fraction
from math import comb

import discord
import pytest

from bot.models.number_format import format_percent
from bot.models.request import COMMANDS
from tests.discord.chat import get_headline, get_labels, get_menus, get_text


def format_hit_probability(copies, draw_count=5, size=40):
    return format_percent(1 - Fraction(comb(size - copies, draw_count), comb(size, draw_count)))


async def test_the_commands_have_the_terminals_options_and_work_everywhere(chat):
    [registered] = [request.json for request in chat.env.http_requests if request.method == "PUT"]
    commands = {command["name"]: command for command in registered}
    for name, command in COMMANDS.items():
        assert [option["name"] for option in commands[name]["options"]] == [*command.options, "private"]
        assert not any(option["required"] for option in commands[name]["options"])
    assert all(command["contexts"] == [0, 1, 2] for command in registered)
    assert all(command["integration_types"] == [0, 1] for command in registered)


async def test_a_quick_answer_is_the_first_response_and_takes_one_task(chat):
    result = await chat.run_command("odds", copies=3, game="yugioh")
    message = result.response
    assert (chat.deferred, message.ephemeral, result.followups) == (False, False, [])
    assert message.embeds[0].description.startswith("# 33.76%\n**about 1 in 3**")
    assert chat.read_attachment(message.attachments[0]).startswith(b"\x89PNG")
    assert chat.bot.workers.call_count == 1


@pytest.mark.parametrize(
    ("command", "options", "expected_text"),
    [
        (
            "table",
            {"game": "yugioh", "rows": "copies 1-4", "columns": "size 40-42"},
            format_hit_probability(4, size=42),
        ),
        ("opening", {"game": "pokemon", "basics": 9, "starters": 5}, "70.02%"),
        (
            "compare",
            {"game": "yugioh", "cards": "3 ash", "want": "ash", "swap": "-1 ash"},
            format_hit_probability(2),
        ),
        ("tune", {"game": "yugioh", "cards": "3 ash, 2 droll", "want": "ash"}, format_hit_probability(3)),
        ("draw", {"game": "yugioh", "cards": "40 ash"}, "ash"),
    ],
)
async def test_each_command_answers_and_each_of_its_buttons_works(chat, command, options, expected_text):
    first = (await chat.run_command(command, **options)).response
    assert expected_text in get_text(first)
    for label in get_labels(first):
        response = (await chat.bob.click(first, label=label)).response
        assert response.attachments or "Share" in get_labels(response), get_text(response)


async def test_it_answers_in_a_direct_message(chat):
    assert get_headline((await chat.alice.user.slash("odds", copies=3, game="yugioh")).response) == "33.76%"


async def test_the_authors_click_edits_even_after_a_restart(chat):
    message = (await chat.run_command("odds", copies=3, game="yugioh")).response
    await chat.restart_bot()
    await chat.alice.click(message, label="Going second")
    await chat.alice.click(message, label="One copy fewer")
    assert get_headline(message) == format_hit_probability(2, draw_count=6)
    assert len(message.attachments) == 1
    assert "Share" not in get_labels(message)
    assert len(chat.channel.history()) == 1


async def test_anyone_else_gets_a_private_copy_of_their_own(chat):
    await chat.run_command("settings", game="yugioh")
    await chat.run_command("settings", by=chat.bob, game="magic")
    message = (await chat.run_command("odds", copies=3)).response
    assert get_headline((await chat.bob.click(message, label="Details")).response) == format_hit_probability(
        3
    )
    copy = (await chat.bob.click(message, label="One copy more")).response
    assert (copy.ephemeral, get_headline(copy), get_headline(message)) == (
        True,
        format_hit_probability(4),
        format_hit_probability(3),
    )
    await chat.bob.click(copy, label="One copy more")
    assert get_headline(copy) == format_hit_probability(5)


async def test_details_show_the_derivation_and_go_back(chat):
    message = (await chat.run_command("odds", copies=3, game="yugioh")).response
    before = get_text(message)
    await chat.alice.click(message, label="Details")
    assert f"{comb(40, 5):,}" in get_text(message)
    await chat.alice.click(message, label="Back")
    assert get_text(message) == before


async def test_exports_are_private_files(chat):
    message = (await chat.run_command("odds", copies=3, game="yugioh")).response
    csv_message, pdf_message = [
        (await chat.alice.click(message, label=label)).response for label in ("CSV", "PDF")
    ]
    assert [(export.ephemeral, export.attachments[0].filename) for export in (csv_message, pdf_message)] == [
        (True, "odds.csv"),
        (True, "odds.pdf"),
    ]
    rows = csv.reader(io.StringIO(chat.read_attachment(csv_message.attachments[0]).decode("utf-8-sig")))
    assert any("33.7" in cell for row in rows for cell in row)
    assert chat.read_attachment(pdf_message.attachments[0]).startswith(b"%PDF")


async def test_a_private_answer_stays_private_until_it_is_shared(chat):
    message = (await chat.run_command("odds", copies=3, game="yugioh", private=True)).response
    await chat.alice.click(message, label="Going second")
    shared = (await chat.alice.click(message, label="Share")).followups[0]
    assert (message.ephemeral, shared.ephemeral) == (True, False)
    assert get_text(shared) == get_text(message)
    assert "Share" not in get_labels(shared)
    assert (get_labels(message)[-1], len(message.attachments)) == ("Shared", 1)


async def test_sharing_a_sample_hand_shares_that_hand(chat):
    cards = ", ".join(f"2 card{letter}" for letter in "abcdefghijklmnopqrst")
    hand = (await chat.run_command("draw", game="yugioh", cards=cards, private=True)).response
    assert get_text((await chat.alice.click(hand, label="Share")).followups[0]) == get_text(hand)
    await chat.alice.click(hand, label="Deal again")
    assert get_text((await chat.alice.click(hand, label="Share")).followups[0]) == get_text(hand)


async def test_old_buttons_say_that_they_have_expired(chat, monkeypatch):
    put = chat.bot.store.buttons.put
    monkeypatch.setattr(chat.bot.store.buttons, "put", lambda user_id, payload, _: put(user_id, payload, -1))
    message = (await chat.run_command("odds", copies=3, game="yugioh")).response
    notice = (await chat.alice.click(message, label="Details")).response
    assert notice.ephemeral
    assert "expired" in get_text(notice)
    assert get_headline(message) == "33.76%"


@pytest.mark.parametrize("private", [False, True])
async def test_the_game_is_prompted_once_and_stored(chat, private):
    prompt = (await chat.run_command("odds", copies=3, private=private)).response
    assert prompt.ephemeral
    await chat.restart_bot()
    [message] = (await chat.alice.select(prompt, ["yugioh"])).followups
    assert (get_headline(message), message.ephemeral, get_menus(prompt)) == ("33.76%", private, [])
    assert get_headline((await chat.run_command("odds", copies=2)).response) == format_hit_probability(2)


async def test_a_users_input_is_escaped(chat):
    name = "@everyone **b** [x](https://a.example) ```"
    message = (await chat.run_command("odds", game="yugioh", cards=f'3 "{name}"', want="everyone")).response
    description = message.embeds[0].description
    assert name in get_text(message).replace("\u200b", "")
    assert not any(markup in description for markup in ("@everyone", "**b", "[x]", "https://", "```"))


async def test_a_huge_answer_is_truncated_and_refers_to_the_exports(chat):
    message = (
        await chat.run_command("table", game="magic", rows="copies 1-50", columns="drawn 1-40")
    ).response
    await chat.alice.click(message, label="Details")
    assert "CSV" in message.embeds[0].footer.text


async def test_a_long_question_still_fits(chat):
    names = [f"card_*{'long' * 20}*_{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
    cards, want = ", ".join(f"1 {name}" for name in names), " or ".join(names)
    message = (await chat.run_command("odds", game="yugioh", cards=cards, want=want)).response
    assert get_headline(message) == format_hit_probability(26)


async def test_no_view_stays_in_memory(chat):
    await chat.run_command("odds", copies=3, game="yugioh", private=True)
    gc.collect()
    assert not [instance for instance in gc.get_objects() if type(instance) is discord.ui.View]


async def test_a_second_share_click_posts_nothing(chat, monkeypatch):
    async def acknowledge_click(reply, label):
        """Leave the button enabled, as it is in a client that has not received the edit."""
        await reply.interaction.response.defer()

    monkeypatch.setattr("bot.ui.reply.Reply.disable_clicked_button", acknowledge_click)
    message = (await chat.run_command("odds", copies=3, game="yugioh", private=True)).response
    results = [await chat.alice.click(message, label="Share") for _ in range(2)]
    assert [len(result.followups) for result in results] == [1, 0]


@pytest.mark.parametrize(
    ("count", "expected_text"), [(1, "1 land (24)"), (3, "3 lands (24)"), (11, "11 lands (24)")]
)
async def test_a_counted_card_type_agrees_with_its_number(chat, count, expected_text):
    result = await chat.run_command("odds", game="magic", cards="24 land", want=f"{count} lands", turn=9)
    assert expected_text in get_text(result.response)
