"""The /deck commands, and “Save as deck” in a message's context menu."""

import discord
from discord import Interaction, app_commands
from discord.app_commands import autocomplete, choices, describe

from bot.games.rules import GAMES
from bot.models.request import OPTIONS
from bot.services.effects import parse_effect_options
from bot.services.plans import parse_plan_options
from bot.ui.client import DrawOdds
from bot.ui.decks import commands, saving, summary
from bot.ui.decks.listing import list_decks
from bot.ui.decks.pages import show_page
from bot.ui.decks.suggestions import (
    suggest_cards,
    suggest_effect_cards,
    suggest_own_decks,
    suggest_plan_names,
    suggest_question_names,
    suggest_tags,
    suggest_types,
    suggest_undo_steps,
)
from bot.ui.errors import handle_interaction
from bot.ui.payloads import Page, PageState
from bot.ui.suggestions import suggest_decks, suggest_question, suggest_swap

decks = app_commands.Group(name="deck", description="Save, tag and share your decks")

_GAME_CHOICES = [app_commands.Choice(name=key, value=key) for key in GAMES]
_OWN_DECK_DESCRIPTION = "One of your decks"
_ANY_DECK_DESCRIPTION = "A deck of yours, or one shared with this server"


@decks.command(description="Save a decklist; with no list or file, a box opens to paste it in")
@describe(
    name="What to call it; a deck of this name is replaced, and keeps its tags if the list has none",
    list="The list as text",
    file="The list as a file from your deck builder",
    game="Detected when left out",
)
@choices(game=_GAME_CHOICES)
async def save(
    interaction: Interaction,
    name: str,
    list: str | None = None,
    file: discord.Attachment | None = None,
    game: str | None = None,
) -> None:
    async with handle_interaction(interaction) as reply:
        await commands.save_from_options(reply, name, list, file, game)


@app_commands.context_menu(name="Save as deck")
async def save_message(interaction: Interaction, message: discord.Message) -> None:
    async with handle_interaction(interaction) as reply:
        await reply.open_modal(saving.build_message_modal(interaction, message))


@decks.command(name="list", description="Your decks, and those shared with this server")
async def listing(interaction: Interaction) -> None:
    async with handle_interaction(interaction) as reply:
        await list_decks(reply)


@decks.command(name="show", description="A deck's cards, tags and saved questions")
@describe(deck=_ANY_DECK_DESCRIPTION)
@autocomplete(deck=suggest_decks)
async def show_deck(interaction: Interaction, deck: str) -> None:
    async with handle_interaction(interaction) as reply:
        await show_page(reply, PageState(deck, Page.CARDS))


@decks.command(description="Tag cards, to ask about them as a group; with no cards, pick them from a menu")
@describe(
    deck=_OWN_DECK_DESCRIPTION,
    tag="The tag, such as: starter",
    cards="Names or parts of names, such as: ash, imperm",
    remove="Take the tag off these cards or, with none, off all",
)
@autocomplete(deck=suggest_own_decks, tag=suggest_tags, cards=suggest_cards)
async def tag(
    interaction: Interaction, deck: str, tag: str = "", cards: str = "", remove: bool = False
) -> None:
    async with handle_interaction(interaction) as reply:
        await commands.edit_tag(reply, deck, tag, cards, remove)


@decks.command(description="Save a question with a deck, to use by name")
@describe(
    deck=_OWN_DECK_DESCRIPTION,
    name="What to call the question, such as: good hand",
    want="The question, such as: starter and 2 different handtraps",
    remove="Remove the question",
)
@autocomplete(deck=suggest_own_decks, name=suggest_question_names, want=suggest_question)
async def question(
    interaction: Interaction, deck: str, name: str, want: str = "", remove: bool = False
) -> None:
    async with handle_interaction(interaction) as reply:
        await commands.edit_question(reply, deck, name, want, remove)


@decks.command(name="plan", description="Save a siding plan with a deck, to use as plan in any question")
@describe(
    deck=_OWN_DECK_DESCRIPTION,
    name="What to call the plan, such as: vs combo",
    swap="Cards to take out and put in, such as: -2 ash, +2 droll",
    going="The seat that the plan is for",
    remove="Remove the plan",
)
@choices(going=[app_commands.Choice(name=seat, value=seat) for seat in OPTIONS["going"].choices])
@autocomplete(deck=suggest_own_decks, name=suggest_plan_names, swap=suggest_swap)
async def edit_plan(
    interaction: Interaction, deck: str, name: str, swap: str = "", going: str = "", remove: bool = False
) -> None:
    async with handle_interaction(interaction) as reply:
        await commands.edit_plan(reply, deck, name, parse_plan_options(swap, going, remove=remove))


@decks.command(name="effect", description="Describe what a card does, so that calculations play it")
@describe(
    deck=_OWN_DECK_DESCRIPTION,
    card="The card that has the effect",
    effect="Such as: search starter, once a turn · look 5 take 1 straw hat · discard 1, draw 2",
    remove="Remove the effect",
)
@autocomplete(deck=suggest_own_decks, card=suggest_effect_cards)
async def edit_effect(
    interaction: Interaction, deck: str, card: str, effect: str = "", remove: bool = False
) -> None:
    async with handle_interaction(interaction) as reply:
        await commands.edit_effect(reply, deck, card, parse_effect_options(effect, remove=remove))


@decks.command(
    description="Set or correct a deck's game, commander, unshuffled cards, or the type of an unknown card"
)
@describe(
    deck=_OWN_DECK_DESCRIPTION,
    game="Its game",
    commander="Its commander, or two partners",
    cards="Cards that the bot does not know, with commas between them",
    type="The type of those cards",
    outside="Cards that are not shuffled, with commas between them",
)
@choices(game=_GAME_CHOICES)
@autocomplete(
    deck=suggest_own_decks,
    commander=suggest_cards,
    cards=suggest_cards,
    type=suggest_types,
    outside=suggest_cards,
)
async def answer(
    interaction: Interaction,
    deck: str,
    game: str = "",
    commander: str = "",
    cards: str = "",
    type: str = "",
    outside: str = "",
) -> None:
    async with handle_interaction(interaction) as reply:
        await commands.resolve_open_question(reply, deck, game, commander, cards, type, outside)


@decks.command(description="Rename a deck")
@describe(deck=_OWN_DECK_DESCRIPTION, name="The new name")
@autocomplete(deck=suggest_own_decks)
async def rename(interaction: Interaction, deck: str, name: str) -> None:
    async with handle_interaction(interaction) as reply:
        await commands.rename_deck(reply, deck, name)


@decks.command(description="Delete a deck; this can be undone")
@describe(deck=_OWN_DECK_DESCRIPTION)
@autocomplete(deck=suggest_own_decks)
async def delete(interaction: Interaction, deck: str) -> None:
    async with handle_interaction(interaction) as reply:
        await commands.delete_deck(reply, deck)


@decks.command(description="Revert your latest change to a deck, or pick an earlier one")
@describe(deck="A deck's name for its latest change, or a change from the list")
@autocomplete(deck=suggest_undo_steps)
async def undo(interaction: Interaction, deck: str | None = None) -> None:
    async with handle_interaction(interaction) as reply:
        await summary.undo_change(reply, deck)


@decks.command(description="Get a deck as a text file that keeps its tags and questions")
@describe(deck=_ANY_DECK_DESCRIPTION)
@autocomplete(deck=suggest_decks)
async def export(interaction: Interaction, deck: str) -> None:
    async with handle_interaction(interaction) as reply:
        await commands.export_deck(reply, deck)


@decks.command(description="Let this server's members see a deck and ask about it")
@describe(deck=_OWN_DECK_DESCRIPTION)
@autocomplete(deck=suggest_own_decks)
async def share(interaction: Interaction, deck: str) -> None:
    async with handle_interaction(interaction, private=False) as reply:
        await commands.share_deck(reply, deck)


@decks.command(description="Stop sharing a deck with this server or, in a DM, with all")
@describe(deck=_OWN_DECK_DESCRIPTION)
@autocomplete(deck=suggest_own_decks)
async def unshare(interaction: Interaction, deck: str) -> None:
    async with handle_interaction(interaction) as reply:
        await commands.unshare_deck(reply, deck)


async def setup(bot: DrawOdds) -> None:
    bot.tree.add_command(decks)
    bot.tree.add_command(save_message)
