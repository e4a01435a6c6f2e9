import json

from bot.storage.decks import Content

ADA, BEN, TEAM, RIVALS = 2**62 + 1, 2**62 + 2, 2**62 + 10, 2**62 + 11


def make_content(value):
    return Content("magic", 60, json.dumps(value))


async def save_deck(store, name, value="list", user=ADA):
    return await store.decks.save(user, name, lambda _: make_content(value))


async def load_lists(store, user=ADA):
    return {row.name: json.loads(row.decklist) for row in await store.decks.list_latest(user, 1000)}


async def populate_store(store, user, marker):
    """Store a row containing `marker` in each personal table of `user`. Return the button key."""
    await save_deck(store, f"{marker} deck", f"old {marker}", user)
    saved = await save_deck(store, f"{marker} deck", f"new {marker}", user)
    await store.decks.share_deck(user, saved.deck.id, TEAM)
    await store.preferences.set_user_game(user, "magic")
    store.preferences.set_last_deck(user, saved.deck.id)
    return store.buttons.put(user, {"want": marker})
