"""Lookup of the card names that a request types, before it goes to a worker."""

import re
from contextlib import suppress
from dataclasses import replace

from bot.calculations.scenario.implied_game import select_default_game
from bot.cards.catalog import CardCatalog
from bot.cards.spelling import build_name_key
from bot.decks.typed_cards import TypedFacts
from bot.errors import UserError
from bot.models.request import Context, Request
from bot.query.card_lists import parse_amounts, parse_changes
from bot.query.groups import BASIC, LAND, OTHER, parse_groups, parse_swap_card
from bot.query.symbols import SymbolTable

_DETECTABLE_GAMES = ("magic", "yugioh", "pokemon")
_MAX_NAME_WORDS = 5
_MAX_LIST_WORDS = 40


def has_typed_names(request: Request) -> bool:
    return request.command == "compare" or any(
        (request.plan, request.cards, request.swap, request.hand, request.gone)
    )


def add_typed_facts(request: Request, context: Context, catalog: CardCatalog) -> Context:
    """Return `context` with the facts of the real cards that `request` names.

    If no game is known, the only game that has every name becomes the default game.
    """
    names = _list_typed_names(request)
    deck = context.deck if request.cards is None and request.copies is None else None
    for plan in deck.plans.values() if deck else ():
        names |= _list_typed_names(Request(request.command, swap=plan.swap))
    if game := request.game or (deck and deck.game) or select_default_game(request, context.usual_game):
        return replace(context, typed_facts=_find_facts(_list_word_runs(request) | names, game, catalog))
    candidates = (_find_facts(names, game, catalog) for game in _DETECTABLE_GAMES if names and not deck)
    matches = [facts for facts in candidates if len(facts.metadata_by_key) == len(names)]
    if len(matches) != 1:
        return context
    # `size` with `drawn` needs no game, and a default game would add its rules.
    is_generic = request.size is not None and request.drawn is not None
    return replace(context, typed_facts=matches[0], usual_game=None if is_generic else matches[0].game)


def _find_facts(names: dict[str, str], game: str, catalog: CardCatalog) -> TypedFacts:
    found = ((key, catalog.find_by_name(game, name)) for key, name in names.items())
    return TypedFacts(game, {key: metadata for key, metadata in found if metadata and metadata.types})


def _list_word_runs(request: Request) -> dict[str, str]:
    """Map the key of each run of words in `hand` and `gone` to the run, since a list needs no commas."""
    runs = (
        " ".join(words[start : start + length])
        for text in filter(None, (request.hand, request.gone))
        for part in re.split(r"[,;]|\b\d+x?\b", " ".join(text.split()[:_MAX_LIST_WORDS]))
        for words in [part.split()]
        for start in range(len(words))
        for length in range(1, _MAX_NAME_WORDS + 1)
    )
    return {build_name_key(run): run for run in runs if run not in (BASIC, LAND, OTHER)}


def _list_typed_names(request: Request) -> dict[str, str]:
    """Map the key of each typed name to the name. The calculation reports an option that does not parse."""
    names: list[str] = []
    with suppress(UserError):
        names += [group.name for group in (parse_groups(request.cards) if request.cards else ())]
        changes = parse_changes(request.swap) if request.swap else ()
        names += [parse_swap_card(name)[1].name for change, name in changes if change > 0]
        for text in filter(None, (request.hand, request.gone)):
            names += [name for _, name in parse_amounts(text, SymbolTable(()))]
    return {build_name_key(name): str(name) for name in names if name not in ("", BASIC, LAND, OTHER)}
