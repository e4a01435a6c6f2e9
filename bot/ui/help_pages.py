"""The help pages: the commands, the query syntax, and runnable examples for each game."""

import discord

from bot.calculations.examples import EXAMPLES
from bot.cards.credits import CREDITS
from bot.cards.metadata import MAGIC
from bot.errors import UserError
from bot.games.rules import GAMES
from bot.models.request import COMMANDS
from bot.ui.calculation import send_calculation
from bot.ui.components import (
    EXPIRED_MESSAGE,
    Control,
    Item,
    build_game_options,
    build_option,
    build_view,
    get_selected_values,
)
from bot.ui.embeds import build_plain_embed
from bot.ui.reply import Reply

_COMMANDS_TEXT = "\n".join(
    [
        "## Draw Odds",
        "The odds for your deck, under your game's real rules. **Pick your game below** for its "
        "common questions, each with a button that runs it.",
        "- **/deck save** Keep a decklist, then ask about its cards by name",
        "- **/deck tag**, **question**, **share** Group its cards, name your combos, show your team",
        "- **/deck plan**, **effect** Save a siding plan, describe a card that I do not play",
        *(f"- **/{name}** {command.description}" for name, command in COMMANDS.items()),
        "- **/settings** Your usual game",
        "- **/privacy** See, export or erase what is stored about you",
    ]
)

_SYNTAX_EXAMPLES = {
    "ash": "at least one card of a name or tag; part of a name will do",
    "2 lands": "at least two",
    "exactly 1 ash": "also `at most 1`, `no brick` and `2-4 lands`",
    "2 (ash or droll)": "a count over several",
    "2 different handtraps": "distinct names",
    "a and b": "also `or`, `not` and parentheses; one card may satisfy both sides",
    "dark + tuner": "separate cards for each part",
    "3 lands by turn 3": "a deadline, as is `in opening`",
    "iono prized": "Prize cards; `in deck` counts what is left",
    "a given b": "the chance of a when b holds",
}
_SYNTAX_TEXT = "\n".join(
    [
        "## Writing a question",
        "These go in **want**. Put a name in double quotes if it is misread.",
        *(f"- `{syntax}` {meaning}" for syntax, meaning in _SYNTAX_EXAMPLES.items()),
    ]
)


async def send_help(reply: Reply) -> None:
    embed, view = _build_page("start")
    await reply.send(embed=embed, view=view)


async def show_topic(reply: Reply) -> None:
    embed, view = _build_page(get_selected_values(reply.interaction)[0])
    await reply.edit_message(embed=embed, view=view)


async def run_example(reply: Reply, game: str, label: str) -> None:
    example = next((example for example in EXAMPLES[game] if example.label == label), None)
    if example is None:
        raise UserError(EXPIRED_MESSAGE)
    await send_calculation(reply, example.request)


def _build_page(topic: str) -> tuple[discord.Embed, discord.ui.View]:
    buttons: list[Item] = []
    if topic in EXAMPLES:
        embed = build_plain_embed(
            f"## {GAMES[topic].title}\nPress a button to run one, or type it with your numbers."
        )
        for number, example in enumerate(EXAMPLES[topic], 1):
            command = example.invocation.format_slash_command()
            embed.add_field(name=f"{number} · {example.question}", value=f"`{command}`", inline=False)
            buttons.append(
                Control.RUN_EXAMPLE.build_button(f"{number} · {example.label}", topic, example.label)
            )
        if topic in MAGIC:
            embed.add_field(
                name="Do my lands cast my spells on curve?",
                value="Save your list with `/deck save` and press **Mana**, or type `/mana`",
                inline=False,
            )
    elif topic == "questions":
        embed = build_plain_embed(_SYNTAX_TEXT)
    else:
        embed = build_plain_embed(_COMMANDS_TEXT).set_footer(text=CREDITS)
    topics = [
        *build_game_options(),
        build_option("Writing a question", "questions"),
        build_option("Commands", "start"),
    ]
    return embed, build_view(
        buttons, [Control.SHOW_HELP_TOPIC.build_menu("Pick your game, or a topic", topics)]
    )
