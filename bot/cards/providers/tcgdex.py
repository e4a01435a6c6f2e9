"""Pokémon cards from TCGdex."""

import sys
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple
from urllib.parse import quote

from bot.cards import pokemon
from bot.cards.details import Ability, PokemonDetails
from bot.cards.index import IndexEntry
from bot.cards.metadata import TRAINER_TYPES
from bot.cards.pokemon_prints import Print, build_entries
from bot.cards.providers.client import ProviderClient
from bot.cards.providers.tcgdex_stages import StageResolver

ADDRESS = "https://api.tcgdex.net/v2"

Card = dict[str, Any]

# Without `filters`, the resolver reads `pagination` as a filter and fails.
_QUERY = """query ($page: Int!) {
  cards(filters: {}, pagination: {page: $page, itemsPerPage: 1000}) {
    localId name category stage evolveFrom trainerType energyType rarity hp types effect
    abilities { name effect } set { id }
  }
}"""
# Sets that decklists know by another code than TCGdex does, if it has one. Promo sets go by their id.
_SET_CODES = {"ex7": "TRR", "sma": "HIF", "swsh4.5sv": "SHF"}
_PROMOS = frozenset({"svp", "swshp", "smp", "xyp", "bwp", "dpp", "np"})


class _SetInfo(NamedTuple):
    game: str
    code: str
    release_date: str


def download_cards(provider: ProviderClient) -> Iterator[IndexEntry]:
    cards = _fetch_all_cards(provider)
    stages = StageResolver(cards)
    set_ids = dict.fromkeys(card["set"]["id"] for card in cards)
    sets = {set_id: _fetch_set_info(provider, set_id) for set_id in set_ids}
    prints = [_build_print(card, sets[card["set"]["id"]], stages) for card in cards]
    del cards
    yield from build_entries(prints)


def _fetch_all_cards(provider: ProviderClient) -> list[Card]:
    cards: dict[tuple[str, str], Card] = {}
    # A page may have fewer than `itemsPerPage` cards, so only an empty page marks the end.
    for page in count(1):
        response = provider.fetch_json("graphql", post={"query": _QUERY, "variables": {"page": page}})
        if (page_cards := (response.get("data") or {}).get("cards")) is None:
            raise ValueError(f"page {page} is an error: {response['errors'][0]['message']}")
        if not page_cards:
            break
        previous_count = len(cards)
        # GraphQL gives null for a card whose record is incomplete.
        cards.update(
            ((card["set"]["id"], card["localId"]), _compress_record(card)) for card in page_cards if card
        )
        if len(cards) == previous_count:
            raise ValueError(f"page {page} holds no new cards")
    return list(cards.values())


def _compress_record(card: Card) -> Card:
    """Return `card` without its null fields and with interned strings, since all records are held at once."""
    return {
        key: sys.intern(value) if isinstance(value, str) else value for key, value in card.items() if value
    }


def _fetch_set_info(provider: ProviderClient, set_id: str) -> _SetInfo:
    """Return a set's game, decklist code and release date. Only the REST interface has the code."""
    if set_id in _SET_CODES or set_id in _PROMOS:
        return _SetInfo("pokemon", _SET_CODES.get(set_id, set_id), "")
    set_record = provider.fetch_json(f"en/sets/{quote(set_id, safe='')}")
    release_date = set_record.get("releaseDate") or ""
    if set_record["serie"]["id"] == "tcgp":
        return _SetInfo("pocket", set_id, release_date)
    code = set_record.get("tcgOnline") or (set_record.get("abbreviation") or {}).get("official") or ""
    return _SetInfo("pokemon", code, release_date)


def _normalize_text(text: str | None) -> str:
    return "\n".join(filter(None, map(str.strip, (text or "").splitlines())))


def _build_print(card: Card, set_info: _SetInfo, stages: StageResolver) -> Print:
    kind, stage = card["category"].lower(), None
    types = {kind} | set(TRAINER_TYPES) & {(card.get("trainerType") or "").lower()}
    if kind == "pokemon":
        is_basic, stage = stages.resolve_stage(card)
        types = set() if is_basic is None else {kind, "basic"} if is_basic else {kind}
    details = PokemonDetails(
        stage=stage,
        subtypes=frozenset({"ace spec"} if card.get("rarity") == "ACE SPEC Rare" else ()),
        hp=card.get("hp") or None,
        types=frozenset(name.lower() for name in card.get("types") or () if name) or None,
        evolves_from=card.get("evolveFrom"),
        text=_normalize_text(card.get("effect")) or None,
        abilities=tuple(
            Ability(ability["name"], _normalize_text(ability.get("effect")))
            for ability in card.get("abilities") or ()
            if ability and ability.get("name")
        ),
    )
    return Print(
        set_info.game,
        card["name"],
        frozenset(types),
        set_info.code,
        (card["localId"],),
        details,
        release_order=(set_info.release_date,),
        # Many Special Energy cards are filed as Normal, so the name has to agree.
        basic_energy=pokemon.is_basic_energy(card["name"]) and card.get("energyType") != "Special",
    )
