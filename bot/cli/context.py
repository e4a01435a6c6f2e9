"""Resolution of `--deck` and `--other`, each a decklist file or a saved deck, into a `Context`."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

from bot import limits
from bot.calculations.dispatch import needs_last_deck
from bot.calculations.typed_facts import add_typed_facts, has_typed_names
from bot.cards.ban_list import BAN_LIST_GAME
from bot.cli.parser import STANDARD_INPUT
from bot.cli.resources import Resources
from bot.decks.deck import Deck
from bot.errors import UserError
from bot.models.request import Context, Request


def build_context(
    resources: Resources, request: Request, choices: Sequence[int] = (), outside: str | None = None
) -> Context:
    """Load the decks and the default game of `request`.

    For decklist files, `choices` answers the open questions in order and `outside` names unshuffled cards.
    """
    file_names = {
        option: name
        for option in ("deck", "other")
        if (name := getattr(request, option)) and is_deck_file(resources, name)
    }
    if (choices or outside) and not file_names:
        raise UserError(
            "--choice and --outside are for a file. Give them to drawodds deck answer for a saved deck."
        )
    stored_request = replace(request, other=None) if "other" in file_names else request
    if "deck" in file_names:
        # Setting `copies` prevents the fallback to the last deck.
        stored_request = replace(stored_request, deck=None, copies=1)
    load_context = cache(lambda: _load_stored_context(resources, stored_request))
    pending_choices = list(choices)
    decks = {
        option: load_deck_file(
            resources, name, request.game, lambda: load_context().usual_game, pending_choices, outside
        )
        for option, name in file_names.items()
    }
    if pending_choices:
        raise UserError(f"No question is open for --choice {pending_choices[0]}. Leave it out.")
    # The game of a deck takes precedence over the default game, so such a file needs no stored data.
    is_self_contained = "deck" in decks and decks["deck"].game and stored_request.other is None
    context = (
        Context() if is_self_contained and not _uses_ban_list(request, decks["deck"].game) else load_context()
    )
    context = replace(context, deck=decks.get("deck", context.deck), other=decks.get("other", context.other))
    return add_typed_facts(request, context, resources.catalog) if has_typed_names(request) else context


def _uses_ban_list(request: Request, deck_game: str | None) -> bool:
    return request.command == "tune" and (request.game or deck_game) == BAN_LIST_GAME


def _load_stored_context(resources: Resources, request: Request) -> Context:
    """Return the `Context` from the database, which is opened only if it can affect `request`."""
    if request.deck is None and request.other is None:
        is_self_contained = request.game and not (
            needs_last_deck(request) or _uses_ban_list(request, request.game)
        )
        if is_self_contained or not resources.has_database():
            return Context()
    with translate_missing_deck_error():
        return resources.run(resources.deck_service.build_context(resources.requester, request))


def is_deck_file(resources: Resources, name: str) -> bool:
    """Return whether `name` is a file. Raise UserError if it is also the name of a saved deck."""
    if name == STANDARD_INPUT:
        return True
    # Unlike the methods of Path, these return False for a name that exceeds the path length limit.
    if not os.path.exists(name) or os.path.isdir(name):  # noqa: PTH110, PTH112
        return False
    if os.sep not in name and (deck_id := _find_saved_deck_id(resources, name)):
        raise UserError(
            f"“{name}” is both a file and a saved deck. "
            f"Write .{os.sep}{name} for the file, or '{name} (#{deck_id[:6]})' for the saved deck."
        )
    return True


def _find_saved_deck_id(resources: Resources, name: str) -> str | None:
    try:
        if not resources.has_database():
            return None
        return resources.run(resources.deck_service.get(resources.requester, name)).id
    except UserError:
        # This includes an unavailable database, which must not prevent reading a file.
        return None


def read_file(name: str) -> bytes:
    """Return at most `limits.FILE_BYTES + 1` bytes of the file `name`, so that an excess is detectable."""
    if name == STANDARD_INPUT:
        if sys.stdin.isatty():
            raise UserError("Nothing is piped in. Pipe a decklist into this command, or name its file.")
        return sys.stdin.buffer.read(limits.FILE_BYTES + 1)
    try:
        with Path(name).open("rb") as file:
            return file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise UserError(f"Cannot read {name}: {error.strerror}.") from error


def load_deck_file(
    resources: Resources,
    name: str,
    game: str | None,
    get_default_game: Callable[[], str | None] = lambda: None,
    pending_choices: list[int] | None = None,
    outside: str | None = None,
) -> Deck:
    """Read the file `name`. Each open question about shuffled cards pops the first of `pending_choices`."""
    from bot.decks.read import read_decklist
    from bot.decks.resolve import resolve_deck, resolve_for_game

    catalog = resources.catalog
    title = "the piped list" if name == STANDARD_INPUT else Path(name).stem
    decklist = read_decklist(read_file(name), catalog, game)
    deck = resolve_deck(decklist, title, catalog)
    if deck.game is None:
        deck = resolve_for_game(decklist, title, catalog, get_default_game())
    if pending_choices or outside:
        from bot.services.deck_editor import DeckEditor

        editor = DeckEditor(replace(decklist, game=deck.game), title, catalog)
        if outside:
            editor = DeckEditor(editor.leave_out_cards(outside), title, catalog)
        while pending_choices and editor.deck.doubts:
            editor = DeckEditor(editor.apply_choice(pending_choices.pop(0)), title, catalog)
        return editor.deck
    return deck


@contextmanager
def translate_missing_deck_error() -> Iterator[None]:
    """Report a DeckNotFoundError as a missing file if its reference has a directory or an extension."""
    from bot.storage.decks import DeckNotFoundError

    try:
        yield
    except DeckNotFoundError as error:
        name = error.reference
        if os.sep in name or Path(name).suffix[1:].isalpha():
            raise UserError(f"There is no decklist file {name}, and no saved deck of that name.") from None
        raise
