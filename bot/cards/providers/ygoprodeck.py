"""Yu-Gi-Oh! cards from YGOPRODeck, in a single response."""

from collections.abc import Iterator
from typing import Any

import ijson

from bot.cards import yugioh
from bot.cards.details import YugiohDetails
from bot.cards.index import IndexEntry
from bot.cards.metadata import BUILT_IN_TAGS
from bot.cards.providers.client import ProviderClient

ADDRESS = "https://db.ygoprodeck.com/api/v7"

_EXTRA_DECK = frozenset({"fusion", "synchro", "xyz", "link"})
_MONSTER_FLAGS = _EXTRA_DECK | {
    "normal", "effect", "ritual", "pendulum", "tuner", "flip", "gemini", "spirit", "toon", "union",
}  # fmt: skip
# Older responses use Banned, and newer ones Forbidden.
_COPY_LIMITS = {"Banned": 0, "Forbidden": 0, "Limited": 1, "Semi-Limited": 2}


def download_cards(provider: ProviderClient) -> Iterator[IndexEntry]:
    with provider.open("cardinfo.php?misc=yes") as response:
        for card in ijson.items(response, "data.item"):
            words = card["type"].lower().split()
            # Tokens and Skill Cards match no kind, and are never in a deck.
            for kind in set(words).intersection(BUILT_IN_TAGS["yugioh"]):
                passcodes = {card["id"], *(image["id"] for image in card.get("card_images") or ())}
                # The number a simulator gave the card before it was printed.
                passcodes |= {info["beta_id"] for info in card.get("misc_info") or () if info.get("beta_id")}
                yield yugioh.build_entry(
                    card["name"],
                    kind,
                    passcodes,
                    extra_deck=bool(_EXTRA_DECK & set(words)),
                    details=_read_details(card, kind),
                )


def _read_details(card: dict[str, Any], kind: str) -> YugiohDetails:
    is_monster = kind == "monster"
    # For a Spell or Trap, `race` is its property, such as Quick-Play.
    race = (card.get("race") or "").lower().replace("creator-god", "creator god")
    flags = _read_monster_flags(card) if is_monster else frozenset({race}) if race else None
    level, rank = yugioh.split_level(card.get("linkval") or card.get("level"), flags or frozenset())
    text = card.get("monster_desc") or (card.get("desc") or "").rpartition("[ Monster Effect ]")[2]
    ban_list = card.get("banlist_info") or {}
    return YugiohDetails(
        kind=kind,
        flags=flags,
        level=level,
        rank=rank,
        attribute=(card.get("attribute") or "").lower() or None,
        race=race if is_monster and race else None,
        attack=_read_stat(card.get("atk")),
        defense=_read_stat(card.get("def")),
        archetypes=frozenset(filter(None, [card.get("archetype")])),
        text=text.replace("\r\n", "\n").strip() or None,
        limit_tcg=_COPY_LIMITS.get(ban_list.get("ban_tcg", ""), yugioh.MAX_COPIES),
        limit_ocg=_COPY_LIMITS.get(ban_list.get("ban_ocg", ""), yugioh.MAX_COPIES),
    )


def _read_monster_flags(card: dict[str, Any]) -> frozenset[str]:
    """Return the flags in `type` and `typeline`. `type` alone omits some, as in `Tuner Monster`."""
    words = {*card["type"].lower().split(), *(word.lower() for word in card.get("typeline") or ())}
    if any(info.get("has_effect") for info in card.get("misc_info") or ()) and "normal" not in words:
        words.add("effect")
    return frozenset(words & _MONSTER_FLAGS)


def _read_stat(value: object) -> int | None:
    """Return an ATK or DEF, or None if `value` is absent or negative, which stands for `?`."""
    return value if isinstance(value, int) and value >= 0 else None
