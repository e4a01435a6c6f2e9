"""Magic cards from Scryfall's bulk file of Oracle cards."""

import gzip
import json
from collections.abc import Iterator
from typing import Any

from bot.cards import magic
from bot.cards.details import MagicDetails, MagicFace
from bot.cards.index import IndexEntry
from bot.cards.providers.client import ProviderClient

ADDRESS = "https://api.scryfall.com"

_NOT_CARDS = frozenset({"token", "double_faced_token", "art_series", "emblem", "front_card"})


def download_cards(provider: ProviderClient) -> Iterator[IndexEntry]:
    files = {file["type"]: file for file in provider.fetch_json("bulk-data")["data"]}
    with provider.open(files["oracle_cards"]["jsonl_download_uri"]) as response, gzip.open(response) as lines:
        for line in filter(bytes.strip, lines):
            card = json.loads(line)
            if card["layout"] not in _NOT_CARDS:
                yield _build_entry(card)


def _build_entry(card: dict[str, Any]) -> IndexEntry:
    if card["layout"] == "reversible_card":  # One card with two pictures, described only by its faces.
        card = {**card, **card["card_faces"][0], "layout": "normal", "card_faces": None}
    return magic.build_entry(
        card["name"],
        card["layout"],
        card["type_line"],
        text=card.get("oracle_text", ""),
        novelty=card.get("set_type") in ("funny", "memorabilia"),
        details=_read_details(card),
    )


def _read_details(card: dict[str, Any]) -> MagicDetails:
    faces = card.get("card_faces") or [card]
    colors = card.get("colors", faces[0].get("colors"))
    return MagicDetails(
        layout=card["layout"],
        faces=tuple(
            MagicFace(face["name"], face.get("mana_cost"), face.get("type_line", ""), face.get("oracle_text"))
            for face in faces
        ),
        mana_value=None if card.get("cmc") is None else int(card["cmc"]),
        colors=None if colors is None else frozenset(colors),
        color_identity=None if card.get("color_identity") is None else frozenset(card["color_identity"]),
        power=faces[0].get("power"),
    )
