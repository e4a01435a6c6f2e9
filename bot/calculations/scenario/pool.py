"""The cards that a request describes: a saved deck, typed groups or the option `copies`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from bot.calculations.scenario.mid_game import is_mid_game
from bot.cards.metadata import POKEMON, get_built_in_tags
from bot.decks.completeness import require_complete_deck
from bot.decks.deck import Card, Deck
from bot.decks.typed_cards import NO_FACTS, TypedFacts
from bot.errors import Example, UserError
from bot.games.rules import Game
from bot.models.request import Context, Request
from bot.query.binding import StoredQuestions
from bot.query.groups import BASIC, COPY, OTHER, parse_groups
from bot.query.symbols import SymbolTable


@dataclass(frozen=True, slots=True)
class CardPool:
    cards: tuple[Card, ...]
    """The cards as listed, then `other` with no copies: a deal fills it up to `size`."""
    size: int
    deck: Deck | None = None
    is_anonymous: bool = False
    """The first card is the unnamed card of the option `copies`."""
    basics: int | None = None
    """The total of typed Basic Pokémon, which the card called `basic` completes."""
    typed_groups: tuple[Card, ...] = ()
    """The parsed value of the option `cards` or `copies`."""
    game: str | None = None
    """The game whose attributes apply to typed groups."""
    facts: TypedFacts = NO_FACTS

    @property
    def other(self) -> int:
        return len(self.cards) - 1

    def with_cards(self, cards: Sequence[Card], size: int | None) -> Self:
        """Return the pool with `cards` as its listed cards. `size` overrides a saved deck's new total."""
        pool = replace(self, cards=(*cards, self.cards[-1]))
        if self.deck:
            deck = replace(self.deck, main=tuple(cards))
            return replace(pool, deck=deck, size=size or deck.size)
        if self.basics is not None:
            return replace(pool, basics=sum(card.copies for card in cards if BASIC in card.tags))
        return pool

    def build_symbol_table(self) -> SymbolTable:
        if self.deck:
            return SymbolTable(self.cards[:-1], self.deck, questions=StoredQuestions(self.deck))
        basics = (index for index, card in enumerate(self.cards) if card.name == BASIC and card.copies)
        unnamed = sum(1 << index for index in (*basics, self.other))
        typed_tags = {tag for card in self.cards if not card.details for tag in card.tags}
        derived_tags = {tag for card in self.cards for tag in card.tags if tag not in typed_tags}
        return SymbolTable(
            self.cards,
            implied=int(self.is_anonymous),
            unnamed=unnamed,
            game=self.game,
            derived_tags=derived_tags.intersection(get_built_in_tags(self.game)),
        )


def select_deck(request: Request, context: Context) -> Deck | None:
    return context.deck if request.cards is None and request.copies is None else None


def build_card_pool(
    request: Request, game: Game, deck: Deck | None, facts: TypedFacts = NO_FACTS
) -> CardPool:
    if deck is None:
        if request.copies is not None:
            return build_typed_pool(request, game, [Card(COPY, request.copies)], request.basics)
        groups = [] if request.cards is None else parse_groups(request.cards)
        return build_typed_pool(request, game, groups, request.basics, facts)
    require_complete_deck(deck, game, request.size)
    deck = deck if deck.game else replace(deck, game=game.key)
    deck = split_deck_prints(deck, request)
    return CardPool((*deck.main, Card(OTHER, 0)), request.size or deck.size, deck, facts=facts)


def split_deck_prints(deck: Deck, request: Request) -> Deck:
    """Return `deck` with a card for each Pokémon print that an attribute in `request` distinguishes."""
    if deck.game not in POKEMON or all(len(card.entries) < 2 for card in deck.main):
        return deck
    from bot.query.attributes.pokemon import split_prints

    values = (str(value) for name, value in request.to_dict().items() if name not in ("deck", "other"))
    texts = (*values, *deck.questions.values(), *deck.effects.values())
    return replace(deck, main=split_prints(deck.main, " ".join(texts)))


def build_typed_pool(
    request: Request,
    game: Game,
    typed_groups: Sequence[Card],
    basics: int | None,
    facts: TypedFacts = NO_FACTS,
) -> CardPool:
    """Return the pool of `typed_groups`, in which `basics` is the total of Basic Pokémon."""
    has_basic_total = basics is not None or any(group.name == BASIC for group in typed_groups)
    size = request.size or game.size
    groups = facts.apply_to_groups(typed_groups, has_basic_total=has_basic_total)
    if game.has_basic_rule:
        groups, basics = _add_unnamed_basics(groups, basics, requires_total=not is_mid_game(request))
    if other_groups := [group for group in groups if group.name == OTHER]:
        groups.remove(other_groups[0])
        total = other_groups[0].copies + sum(group.copies for group in groups)
        if total != size or other_groups[0].tags:
            raise UserError(
                f"“other” is the untagged rest of the deck. Those groups add up to {total:,} and the deck "
                f"has {size:,}: leave it out, or give it another name.",
                Example(size=total),
            )
    return CardPool(
        (*groups, Card(OTHER, 0)),
        size,
        is_anonymous=request.copies is not None,
        basics=basics,
        typed_groups=tuple(typed_groups),
        game=game.key or facts.game,
        facts=facts,
    )


def _add_unnamed_basics(
    groups: list[Card], total: int | None, *, requires_total: bool
) -> tuple[list[Card], int | None]:
    """Return the groups followed by the Basics that have no name, and the total of Basics."""
    unnamed = next((group for group in groups if group.name == BASIC), None)
    if unnamed and total not in (None, unnamed.copies):
        raise UserError(
            f"The group “basic” and the basics option both give the total of Basics, as {unnamed.copies} and "
            f"{total}. Give it once.",
            Example(cards="4 starter #basic", basics=total),
        )
    total = unnamed.copies if unnamed else total
    named = [group for group in groups if group is not unnamed]
    tagged_counts = [group.copies for group in named if BASIC in group.tags]
    if total is None and tagged_counts and requires_total:
        raise UserError(
            "How many Basic Pokémon does the deck hold in all? The hand you keep has one, so it changes the "
            "odds. Add basics, counting the groups tagged #basic too.",
            Example(basics=max(9, sum(tagged_counts))),
        )
    if total is None:
        return groups, None
    return [
        *named,
        Card(BASIC, total - sum(tagged_counts), unnamed.tags if unnamed else frozenset({BASIC})),
    ], total
