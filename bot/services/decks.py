"""The operations on saved decks.

A `deck` parameter is a reference: a name as the player typed it, a label from `list_decks` or
`complete_deck_name`, or the result of `format_reference`. Every call checks the requester's access: reading
needs ownership or a share, and changing needs ownership.
"""

import asyncio
import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from bot.calculations.dispatch import needs_last_deck
from bot.calculations.typed_facts import add_typed_facts, has_typed_names
from bot.cards.catalog import CardCatalog
from bot.decks.deck import Deck
from bot.decks.decklist import Decklist
from bot.decks.edit import merge_overwrite
from bot.decks.export import export_text
from bot.decks.plans import SidingPlan
from bot.decks.resolve import resolve_deck, resolve_for_game
from bot.errors import UserError
from bot.models.request import Context, Request
from bot.services import deck_lookup
from bot.services.deck_editor import Cards, DeckEditor
from bot.services.deck_lookup import DeckSummary, Requester, format_reference
from bot.services.effects import bind_imported_effects, set_effect
from bot.services.plans import bind_imported_plans, set_plan
from bot.services.questions import bind_saved_questions
from bot.services.tag_suggestions import suggest_tags
from bot.storage.decks import Change, Content, DeckRow
from bot.storage.history import State, Step, find_step
from bot.storage.store import Store
from bot.text_format import format_quoted

_DECK_CACHE_SIZE = 128
_MAX_TAG_SOURCE_DECKS = 25


@dataclass(frozen=True, slots=True)
class SavedDeck:
    id: str
    deck: Deck
    owner_id: int
    is_owner: bool
    shared: bool
    """Whether it is shared with the requester's server."""
    undo_id: str | None = field(default=None, compare=False)
    """After a change or an undo: the id that `DeckService.undo_change` takes to reverse it."""
    overwritten: bool = False
    """Whether a save replaced an existing list."""
    applied_step: Step | None = None
    """After an undo: the step that was applied."""

    @property
    def reference(self) -> str:
        return format_reference(self.id, self.deck.name)


class PreparedRequest(NamedTuple):
    request: Request
    """The request with its decks, the last deck included, referenced by id. Button payloads store it."""
    context: Context
    deck_hash: str | None = None
    """Identifies the version of the stored list behind `context.deck`."""
    deck_saved_at: float = 0


def _hash_decklist(stored: str) -> str:
    return hashlib.blake2b(stored.encode(), digest_size=8).hexdigest()


class DeckService:
    def __init__(self, store: Store, catalog: CardCatalog) -> None:
        self._store, self._decks, self._catalog = store, store.decks, catalog
        self._resolve_cached = lru_cache(_DECK_CACHE_SIZE)(self._resolve_decklist)

    async def list_decks(self, requester: Requester) -> list[DeckSummary]:
        """Return the requester's decks, then those shared with their server, newest first."""
        return await deck_lookup.list_decks(self._decks, requester)

    async def complete_deck_name(
        self, requester: Requester, search_text: str, *, own_only: bool = False
    ) -> list[str]:
        """Return up to 25 labels of at most 100 characters, each of which identifies one deck."""
        return await deck_lookup.suggest_deck_labels(
            self._decks, Requester(requester.user_id) if own_only else requester, search_text
        )

    async def get(self, requester: Requester, deck: str) -> SavedDeck:
        return await self._build_saved_deck(
            requester, await deck_lookup.find_deck(self._decks, requester, deck)
        )

    async def get_own(self, requester: Requester, deck: str) -> SavedDeck:
        """Like `get`, for a deck that the requester is about to change."""
        return await self._build_saved_deck(requester, await self._find_owned_row(requester, deck))

    async def export_deck(self, requester: Requester, deck: str) -> str:
        return export_text((await self.get(requester, deck)).deck)

    async def get_completion_deck(self, requester: Requester, deck: str | None) -> Deck | None:
        """Return the named deck, else the last one, or None if there is none. Nothing is stored."""
        try:
            if deck:
                return (await self.get(requester, deck)).deck
            last_deck_id = (await self._store.preferences.get(*requester)).last_deck_id
            return (await self.get(requester, format_reference(last_deck_id))).deck if last_deck_id else None
        except UserError:
            return None

    async def build_context(self, requester: Requester, request: Request) -> Context:
        return (await self.prepare_request(requester, request)).context

    async def prepare_request(
        self,
        requester: Requester,
        request: Request,
        *,
        update_last_deck: bool = True,
        deck_hash: str | None = None,
        author_id: int | None = None,
    ) -> PreparedRequest:
        """Load the decks and defaults of `request`. `update_last_deck` records its deck as the last deck.

        `deck_hash` selects the earlier version of the deck that `author_id` queried, if the undo history
        has it. Only that user and the owner get it: it may predate the sharing of the deck.
        """
        defaults = await self._store.preferences.get(*requester)
        game, row = request.game or defaults.game, None
        if request.deck is not None:
            row = await deck_lookup.find_deck(self._decks, requester, request.deck)
        elif defaults.last_deck_id and needs_last_deck(request):
            row = await self._decks.get(*requester, defaults.last_deck_id)
        if row and deck_hash and requester.user_id in (author_id, row.user_id):
            row = await self._find_version(row, deck_hash)
        other = (
            None
            if request.other is None
            else await deck_lookup.find_deck(self._decks, requester, request.other)
        )
        context = Context(
            deck=await self._load_deck(row, game) if row else None,
            other=await self._load_deck(other, game) if other else None,
            last_deck=row is not None and request.deck is None,
            usual_game=defaults.game,
            ban_list=defaults.ban_list,
        )
        if has_typed_names(request):
            context = await asyncio.to_thread(add_typed_facts, request, context, self._catalog)
        if update_last_deck and row and row.id != defaults.last_deck_id:
            self._store.preferences.set_last_deck(requester.user_id, row.id)
        references = [format_reference(deck.id, deck.name) if deck else None for deck in (row, other)]
        request = replace(request, deck=references[0], other=references[1])
        if row is None:
            return PreparedRequest(request, context)
        return PreparedRequest(request, context, _hash_decklist(row.decklist), row.saved_at)

    async def _find_version(self, row: DeckRow, deck_hash: str) -> DeckRow:
        """Return `row` with the list whose hash is `deck_hash`, or unchanged if that list is not stored."""
        if _hash_decklist(row.decklist) != deck_hash:
            for snapshot in await self._decks.list_snapshots(row.user_id, row.id):
                if _hash_decklist(snapshot) == deck_hash:
                    return row._replace(decklist=snapshot)
        return row

    async def save(
        self, requester: Requester, name: str, decklist: Decklist, *, inherit: bool = True
    ) -> SavedDeck:
        """Save a list from `read_decklist`. With `inherit`, an overwrite applies `merge_overwrite`."""

        def build_content(old: DeckRow | None) -> Content:
            stored = Decklist.from_json(old.decklist) if old and inherit else None
            merged = merge_overwrite(stored, decklist, self._catalog) if stored else decklist
            merged = bind_imported_effects(bind_imported_plans(stored, merged, self._catalog), self._catalog)
            return self._build_content(bind_saved_questions(stored, merged, self._catalog))

        change = await self._decks.save(
            requester.user_id, deck_lookup.validate_deck_name(name), build_content
        )
        self._store.preferences.set_last_deck(requester.user_id, change.deck.id)
        return await self._build_change_result(requester, change)

    async def rename_deck(self, requester: Requester, deck: str, name: str) -> SavedDeck:
        row = await self._find_owned_row(requester, deck)
        return await self._build_change_result(
            requester,
            await self._decks.rename_deck(requester.user_id, row.id, deck_lookup.validate_deck_name(name)),
        )

    async def delete(self, requester: Requester, deck: str) -> SavedDeck:
        row = await self._find_owned_row(requester, deck)
        return await self._build_change_result(requester, await self._decks.delete(requester.user_id, row.id))

    async def undo_change(self, requester: Requester, selector: str | None = None) -> SavedDeck:
        """Revert one change. `selector` is a step id, a deck name, or None for the latest change."""
        try:
            deck, inverse_id, step = await self._decks.undo_change(requester.user_id, selector)
        except UserError as error:
            steps = await self.list_steps(requester)
            if selector is None or find_step(steps, selector):
                raise
            names = (step.deck_name for step in steps if step.state == State.UNDO)
            raise replace(error, corrections=deck_lookup.find_deck_corrections(selector, names)) from None
        return replace(
            await self._build_change_result(requester, Change(deck, inverse_id)), applied_step=step
        )

    async def list_steps(self, requester: Requester) -> list[Step]:
        """Return the steps that `undo_change` can apply by id, newest first."""
        return await self._decks.list_steps(requester.user_id)

    async def share_deck(self, requester: Requester, deck: str) -> SavedDeck:
        if requester.guild_id is None:
            raise UserError(
                "Decks are shared with a server. Run this in the server that should see the deck."
            )
        row = await self._find_owned_row(requester, deck)
        await self._decks.share_deck(requester.user_id, row.id, requester.guild_id)
        return await self._build_saved_deck(requester, row._replace(shared=True))

    async def unshare_deck(self, requester: Requester, deck: str) -> SavedDeck:
        """Stop sharing with the requester's server or, outside a server, with every one."""
        row = await self._find_owned_row(requester, deck)
        if not await self._decks.unshare_deck(requester.user_id, row.id, requester.guild_id):
            raise UserError(
                f"{row.name} is not shared with {'this' if requester.guild_id else 'any'} server."
            )
        return await self._build_saved_deck(requester, row._replace(shared=False))

    async def tag_cards(
        self,
        requester: Requester,
        deck: str,
        tag: str,
        add: Cards = (),
        remove: Cards = (),
        *,
        only: bool = False,
    ) -> SavedDeck:
        """Add `tag` to `add` and remove it from `remove` or, with `only`, from every card not in `add`."""
        return await self._edit_deck(
            requester,
            deck,
            lambda editor: editor.set_tag(tag, add, remove, only=only),
            f"change to the tag {format_quoted(tag)}",
        )

    async def remove_tag(self, requester: Requester, deck: str, tag: str) -> SavedDeck:
        return await self._edit_deck(
            requester, deck, lambda editor: editor.remove_tag(tag), f"removal of the tag {format_quoted(tag)}"
        )

    async def suggest_tags(self, requester: Requester, deck: str) -> dict[str, tuple[str, ...]]:
        """Return `tag_suggestions.suggest_tags` for `deck` and the requester's newest other decks."""
        saved = await self.get_own(requester, deck)
        rows = await self._decks.list_latest(requester.user_id, _MAX_TAG_SOURCE_DECKS)
        decklists = (Decklist.from_json(row.decklist) for row in rows if row.id != saved.id)
        other_decks = (resolve_deck(decklist, "", self._catalog) for decklist in decklists if decklist.tags)
        return await asyncio.to_thread(suggest_tags, saved.deck, other_decks)

    async def set_question(self, requester: Requester, deck: str, name: str, want: str) -> SavedDeck:
        return await self._edit_deck(
            requester,
            deck,
            lambda editor: editor.set_question(name, want),
            f"change to the question {format_quoted(name)}",
        )

    async def remove_question(self, requester: Requester, deck: str, name: str) -> SavedDeck:
        return await self._edit_deck(
            requester,
            deck,
            lambda editor: editor.remove_question(name),
            f"removal of the question {format_quoted(name)}",
        )

    async def set_plan(
        self, requester: Requester, deck: str, name: str, plan: SidingPlan | None
    ) -> SavedDeck:
        """Save `plan` as `name` or, if it is None, remove that plan."""
        description = f"{'change to' if plan else 'removal of'} the plan {format_quoted(name)}"
        return await self._edit_deck(
            requester, deck, lambda editor: set_plan(editor, name, plan), description
        )

    async def set_effect(self, requester: Requester, deck: str, card: str, text: str | None) -> SavedDeck:
        """Save `text` as the effect of `card` or, if it is None, remove that effect."""
        description = f"{'change to' if text else 'removal of'} the effect of {format_quoted(card)}"
        return await self._edit_deck(
            requester, deck, lambda editor: set_effect(editor, card, text), description
        )

    async def set_game(self, requester: Requester, deck: str, game: str) -> SavedDeck:
        return await self._edit_deck(
            requester, deck, lambda editor: editor.set_game(game), "change to the game"
        )

    async def set_commanders(self, requester: Requester, deck: str, cards: Cards) -> SavedDeck:
        return await self._edit_deck(
            requester, deck, lambda editor: editor.set_commanders(cards), "change to the commander"
        )

    async def apply_choice(self, requester: Requester, deck: str, choice: int | str) -> SavedDeck:
        """Answer the open question about shuffled cards. `choice` is a number or a label."""
        return await self._edit_deck(
            requester, deck, lambda editor: editor.apply_choice(choice), "change to the shuffled cards"
        )

    async def leave_out_cards(self, requester: Requester, deck: str, cards: Cards) -> SavedDeck:
        return await self._edit_deck(
            requester, deck, lambda editor: editor.leave_out_cards(cards), "change to the shuffled cards"
        )

    async def set_type(self, requester: Requester, deck: str, cards: Cards, choice: str) -> SavedDeck:
        """Give cards of unknown type one of the labels of `bot.decks.edit.get_type_choices`."""
        return await self._edit_deck(
            requester, deck, lambda editor: editor.set_card_type(cards, choice), "change to the card types"
        )

    async def _edit_deck(
        self, requester: Requester, deck: str, change: Callable[[DeckEditor], Decklist], description: str = ""
    ) -> SavedDeck:
        """Apply `change` to `deck`. `description` is a noun phrase for the undo history."""

        def apply_change(row: DeckRow) -> Content:
            stored = Decklist.from_json(row.decklist)
            changed = change(DeckEditor(stored, row.name, self._catalog))
            return self._build_content(bind_saved_questions(stored, changed, self._catalog))

        row = await self._find_owned_row(requester, deck)
        edited = await self._decks.edit_deck(
            requester.user_id, row.id, apply_change, deck_lookup.normalize_whitespace(description)
        )
        return replace(
            await self._build_saved_deck(requester, edited.deck._replace(shared=row.shared)),
            undo_id=edited.undo_id,
        )

    async def _find_owned_row(self, requester: Requester, deck: str) -> DeckRow:
        row = await deck_lookup.find_deck(self._decks, requester, deck)
        if row.user_id != requester.user_id:
            raise UserError(
                f"{row.name} is shared with this server to read; only its owner can change it. "
                "Use /deck export and /deck save for a copy of your own."
            )
        return row

    def _build_content(self, decklist: Decklist) -> Content:
        deck = resolve_deck(decklist, "", self._catalog)
        return Content(deck.game, deck.size, decklist.to_json())

    async def _build_change_result(self, requester: Requester, change: Change) -> SavedDeck:
        stored = await self._decks.get(*requester, change.deck.id) if requester.guild_id else None
        row = change.deck._replace(shared=stored is not None and stored.shared)
        return replace(
            await self._build_saved_deck(requester, row),
            undo_id=change.undo_id,
            overwritten=change.overwritten,
        )

    async def _build_saved_deck(self, requester: Requester, row: DeckRow) -> SavedDeck:
        return SavedDeck(
            row.id, await self._load_deck(row), row.user_id, row.user_id == requester.user_id, row.shared
        )

    async def _load_deck(self, row: DeckRow, game: str | None = None) -> Deck:
        return await asyncio.to_thread(
            self._resolve_cached, row.decklist, row.name, game, self._catalog.version
        )

    def _resolve_decklist(self, stored: str, name: str, game: str | None, _catalog_version: object) -> Deck:
        return resolve_for_game(Decklist.from_json(stored), name, self._catalog, game)
