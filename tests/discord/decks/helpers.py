"""Small decklists, and helpers that operate menus by their labels."""

from bot.services import Requester
from tests.discord.chat import get_menus

BRANDED = """3 Ash Blossom & Joyous Spring
2 Effect Veiler
3 Branded Fusion
2 Fallen of Albaz
30 Raigeki"""
BURN = "4 Lightning Bolt\n4 Duress\n52 Mountain"
KRENKO = "1 Sol Ring\n1 Krenko, Mob Boss\n1 Marrow-Gnawer\n1 Lightning Bolt\n96 Mountain"
SINGLES = [f"Card {first}{second}" for first in "ABCDEF" for second in "abcdefghij"]
LONG = "\n".join(f"1 {name}" for name in SINGLES)


def find_menu(message, placeholder):
    (menu,) = [menu for menu in get_menus(message) if placeholder in menu["placeholder"]]
    return menu


def list_options(message, placeholder):
    return [option["label"] for option in find_menu(message, placeholder)["options"]]


def list_selected(message, placeholder):
    return [option["label"] for option in find_menu(message, placeholder)["options"] if option.get("default")]


async def select_options(user, message, placeholder, *labels):
    menu = find_menu(message, placeholder)
    values = {option["label"]: option["value"] for option in menu["options"]}
    return await user.select(message, [values[label] for label in labels], custom_id=menu["custom_id"])


async def save_deck(chat, name, text, **options):
    """Run /deck save and return its message, which reflects later edits."""
    return (await chat.run_command("deck save", name=name, list=text, **options)).response


async def get_deck(chat, name):
    return (await chat.bot.deck_service.get(Requester(chat.alice.id), name)).deck


async def get_tagged_cards(chat, name, tag):
    return {card.name for card in (await get_deck(chat, name)).cards if tag in card.tags}


async def dump_stored_data(chat):
    """Return alice's decks, shares and undo history."""
    records = await chat.bot.store.privacy.export_records(chat.alice.id)
    return {part: records[part] for part in ("decks", "shares", "undo_steps")}


async def get_suggestions(chat, command, option, partial_text, by=None, **options):
    choices = await (by or chat.alice).autocomplete(chat.channel, command, option, partial_text, **options)
    return [choice["value"] for choice in choices]
