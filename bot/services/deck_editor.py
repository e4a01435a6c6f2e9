"""Validated edits of a decklist. Cards are given as typed text or as full names from a menu."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TypeAlias

from bot.cards.catalog import CardCatalog
from bot.cards.metadata import MAGIC
from bot.decks import edit, shuffle_answers
from bot.decks.deck import Card
from bot.decks.decklist import Decklist
from bot.decks.resolve import identify_entries, resolve_deck
from bot.decks.tags import normalize_tags, parse_tag, validate_label
from bot.engine.bits import list_set_bits
from bot.errors import Example, UserError
from bot.games.rules import GAMES
from bot.normalization import normalize_name
from bot.query.binding import QuestionBinder, find_broken_questions, find_shadowing_names
from bot.query.card_lists import parse_amounts
from bot.query.question import check_question
from bot.query.symbols import SymbolKind, SymbolTable
from bot.query.words import build_key
from bot.services.questions import bind_saved_questions
from bot.text_format import format_list

Cards: TypeAlias = str | Collection[str]
"""Typed text such as `ash, imperm`, matched as in a question; or full names, as a menu gives them."""


class DeckEditor:
    """Each method returns the changed Decklist, or raises a UserError."""

    def __init__(self, decklist: Decklist, name: str, catalog: CardCatalog) -> None:
        self.decklist, self.catalog = decklist, catalog
        self.deck = resolve_deck(decklist, name, catalog)

    def set_tag(self, tag: str, add: Cards, remove: Cards, *, only: bool) -> Decklist:
        tag, cards = parse_tag(tag, self.deck), self.deck.main + self.deck.side
        added, removed = self._resolve_names(add, cards), self._resolve_names(remove, cards)
        untagged = removed - self.deck.get_tagged_names(tag)
        if isinstance(remove, str) and untagged:
            raise UserError(f"The tag “{tag}” is not on {format_list(sorted(untagged), 'or')}.")
        if only:
            changed = edit.set_tag(self.decklist, self.catalog, tag, added)
        else:
            changed = edit.update_tag(self.decklist, self.catalog, tag, added, removed - untagged)
        if tag not in changed.tags and self._find_questions_broken_by(changed):
            return replace(changed, empty_tags=changed.empty_tags | {tag})
        return changed

    def remove_tag(self, tag: str) -> Decklist:
        tag, own_tags = (
            parse_tag(tag, self.deck),
            normalize_tags(self.decklist, self.deck.game).mentioned_tags,
        )
        if tag not in own_tags:
            tags = f" Your tags are {format_list(sorted(own_tags))}." if own_tags else ""
            raise UserError(f"You have put no tag “{tag}” on {self.deck.name}.{tags}")
        return self._require_unreferenced(tag, edit.set_tag(self.decklist, self.catalog, tag, ()))

    def set_question(self, name: str, text: str) -> Decklist:
        binder = QuestionBinder(self.deck, is_stored=False)
        bound_text = binder.bind_ambiguous_names(binder.replace_typed_negations(text))
        changed, name = edit.set_question(self.decklist, name, bound_text), validate_label(name, "question")
        if name not in self.deck.questions:
            self._check_question_name(name)
        check_question(name, text, self.deck)
        return changed

    def _check_question_name(self, name: str) -> None:
        """Raise a UserError if a question saved as `name` would shadow another name, or be shadowed."""
        if shadowing := find_shadowing_names([name], self.deck).get(name):
            kind = "card" if shadowing.kind is SymbolKind.CARD else "tag"
            raise UserError(f"“{shadowing.label}” is already a {kind}. Choose another name for the question.")
        for other in self.deck.questions:
            if build_key(other) == build_key(name):
                raise UserError(f"“{other}” is already a saved question. Use that spelling to replace it.")

    def remove_question(self, name: str) -> Decklist:
        return self._require_unreferenced(name, edit.remove_question(self.decklist, name))

    def set_game(self, game: str) -> Decklist:
        if game not in GAMES:
            raise UserError(f"The games are {format_list(GAMES, maximum=len(GAMES))}.")
        return edit.set_game(self.decklist, game)

    def set_commanders(self, cards: Cards) -> Decklist:
        if self.deck.game not in (None, *MAGIC):
            raise UserError(
                f"{self.deck.name} is a {GAMES[self.deck.game].title} deck, which has no commander."
            )
        names = self._resolve_names(cards, self.deck.main + self.deck.commanders)
        return edit.set_commanders(self.decklist, self.catalog, sorted(names))

    def apply_choice(self, choice: int | str) -> Decklist:
        return shuffle_answers.apply_choice(self.decklist, self.catalog, choice)

    def leave_out_cards(self, cards: Cards) -> Decklist:
        return shuffle_answers.leave_out_cards(
            self.decklist, self.catalog, self._resolve_names(cards, self.deck.main)
        )

    def set_card_type(self, cards: Cards, choice: str) -> Decklist:
        choices = edit.get_type_choices(self.deck.game)
        if not choices:
            raise UserError(
                "Card types apply to Yu-Gi-Oh!, Magic and Pokémon decks. Set the game, or use a tag."
            )
        # A leading word also matches: `basic` selects `Basic Pokémon`.
        matches = [label for label in choices if normalize_name(label) == normalize_name(choice)] or [
            label for label in choices if normalize_name(label).startswith(f"{normalize_name(choice)} ")
        ]
        if len(matches) != 1:
            raise UserError(f"The type must be {format_list(choices, 'or', len(choices))}.")
        names = self._resolve_names(cards, self.deck.cards)
        if isinstance(cards, str):
            self._require_unknown_types(names)
        return edit.set_type(self.decklist, self.catalog, names, choices[matches[0]])

    def _require_unknown_types(self, names: Collection[str]) -> None:
        """Raise a UserError if the catalog, which takes precedence over an answer, has a type for `names`."""
        identified = identify_entries(self.decklist.entries, self.deck.game, self.catalog).values()
        unknown = {metadata.name for metadata in identified if not metadata.types}
        if known := sorted(set(names) - unknown):
            raise UserError(
                f"The card facts already give the type of {format_list(known)}, so nothing was changed. "
                "To count a card as another type, add or remove that tag with /deck tag."
            )

    def _resolve_names(self, cards: Cards, candidates: Sequence[Card]) -> set[str]:
        if not isinstance(cards, str):
            return set(cards)
        symbols = SymbolTable(candidates, self.deck)
        typed_names = [name for _, name in parse_amounts(cards, symbols)]
        if not typed_names or not all(typed_names):
            raise UserError("Name the cards, with commas between them.", Example(cards="ash, imperm"))
        return {
            candidates[index].name
            for name in typed_names
            for index in list_set_bits(symbols.find_cards(name).cards)
        }

    def _require_unreferenced(self, name: str, changed: Decklist) -> Decklist:
        """Return `changed`, which lacks `name`, or raise a UserError if a saved question depends on it."""
        if broken := self._find_questions_broken_by(changed):
            raise UserError(
                f"“{name}” is used by the saved question {format_list(broken)}. Change or remove that first."
            )
        return changed

    def _find_questions_broken_by(self, changed: Decklist) -> list[str]:
        """Return the saved questions that parse now but would not parse with `changed`."""
        deck = resolve_deck(
            bind_saved_questions(self.decklist, changed, self.catalog), self.deck.name, self.catalog
        )
        return sorted(find_broken_questions(deck).keys() - find_broken_questions(self.deck).keys())
