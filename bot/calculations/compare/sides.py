"""The two sides of a comparison, built so that a query denotes the same cards on both."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from bot.calculations.compare.swap import parse_swap
from bot.calculations.scenario.model import Scenario, build_scenario
from bot.calculations.scenario.options import choose_game
from bot.calculations.scenario.pool import split_deck_prints
from bot.cards.metadata import get_built_in_tags
from bot.decks.deck import Card, Deck
from bot.errors import Example, IncompleteDeckError, UserError
from bot.games.rules import GAMES
from bot.models.request import Context, Request
from bot.query.binding import bind_questions
from bot.query.card_lists import SWAP_EXAMPLE
from bot.query.groups import BASIC
from bot.query.hand_traps import is_hand_trap_name
from bot.query.symbols import SymbolTable
from bot.query.words import build_key
from bot.text_format import format_list, truncate_text

Pair = tuple[Scenario, Scenario]

_TWO_DECKS_EXAMPLE = Example(deck="Branded", other="Despia", want="starter")


@dataclass(frozen=True, slots=True)
class Comparison:
    request: Request
    base_scenarios: Pair
    """Each side before any query is parsed."""
    names: tuple[str, str]
    subject: str
    """What is compared, for the reading line."""
    questions: Mapping[str, tuple[str, str]]
    """Each saved question's text on either side."""
    new_cards: tuple[Card, ...] = ()
    """The cards that a swap adds and the list does not contain."""
    untagged: tuple[frozenset[str], frozenset[str]] = (frozenset(), frozenset())
    """For each side, the tags that only the other has been given."""
    swap_label: str = ""
    """The swap in words, or "" for two decks."""

    def parse_queries(self, wants: tuple[str | None, str | None]) -> Pair:
        """Return both sides with `wants` and the keep rule parsed. The sides of a swap share one parse."""
        keep = self.request.keep
        with _translate_unknown_types(self.new_cards):
            first = self.base_scenarios[0].with_parsed_queries(wants[0], keep).with_implied_query()
            if self.request.swap is not None:
                second = first.with_pool(self.base_scenarios[1].pool)
            else:
                second = self.base_scenarios[1].with_parsed_queries(wants[1], keep).with_implied_query()
        for side, name, untagged in zip((first, second), self.names, self.untagged, strict=True):
            counts = (*side.get_query().counts, *(side.keep.counts if side.keep else ()))
            # A missing tag usually means an untagged deck, so 0% would mislead.
            if missing := untagged.intersection(tag.label for count in counts for tag in count.names):
                raise UserError(
                    f"{name} has no tag {format_list(sorted(missing), 'or')}. Tag its cards first."
                )
        return first, second


def build_comparison(request: Request, context: Context) -> Comparison:
    if request.other is not None and request.swap is not None:
        raise UserError("Give other or swap, not both: each says what to compare with.", SWAP_EXAMPLE)
    # The other side adds names, which must not capture a short name in a saved question.
    deck, other = (
        side and replace(split_deck_prints(side, request), questions=bind_questions(side))
        for side in (context.deck, context.other)
    )
    context = replace(context, deck=deck, other=other)
    if request.swap is not None:
        return _build_swap_comparison(request, context, request.swap)
    if request.other is None:
        raise UserError("Compare with what? Give another saved deck as other, or a swap.", SWAP_EXAMPLE)
    return _build_deck_comparison(request, context)


def _build_base_scenario(request: Request, context: Context) -> Scenario:
    """Return a side without queries, since they may name a card that only the other side has."""
    scenario = build_scenario(replace(request, want=None, keep=None), replace(context, last_deck=False))
    choose_game(request, context, scenario.deck)  # Validates `keep` against the game and `mulligans`.
    return scenario


def _format_last_deck_suffix(context: Context) -> str:
    return " (last deck used)" * context.last_deck


def _build_swap_comparison(request: Request, context: Context, text: str) -> Comparison:
    base = _build_base_scenario(request, context)
    deck, pool = base.deck, base.pool
    if deck is None and len(pool.cards) == 1:
        raise UserError(
            "A swap needs a saved deck or cards to change.", Example(cards="3 ash", **SWAP_EXAMPLE.options)
        )
    swap = parse_swap(pool, text)
    has_basics = base.game.has_basic_rule
    if has_basics and not deck and pool.basics is None and any(BASIC in card.tags for card in swap.new_cards):
        raise UserError(
            "That swap brings in a Basic, so say how many the deck holds before it.", Example(basics=9)
        )
    with _translate_unknown_types(swap.new_cards):
        pair = base.with_cards(swap.before), base.with_cards(swap.after)
    if swap.other_change and request.size is None:
        # A deal adds or removes cards that its query ignores, to reach the size.
        pair = pair[0], pair[1].with_pool(replace(pair[1].pool, size=pair[1].pool.size + swap.other_change))
    subject = f"{deck.name}{_format_last_deck_suffix(context)} with {swap.label}" if deck else swap.label
    questions = {name: (want, want) for name, want in deck.questions.items()} if deck else {}
    return Comparison(
        request,
        pair,
        ("Before", "After"),
        truncate_text(subject, 300),
        questions,
        new_cards=swap.new_cards,
        swap_label=swap.label,
    )


@contextmanager
def _translate_unknown_types(new_cards: Sequence[Card]) -> Iterator[None]:
    """Convert an IncompleteDeckError about one of `new_cards` to a request for its type in `swap`."""
    try:
        yield
    except IncompleteDeckError:
        unknown = [card.name for card in new_cards if not card.type_known]
        if not unknown:
            raise
        raise UserError(
            f"I need the type of {format_list(unknown)}, which the saved deck does not have. Write "
            "it as a tag "
            "after the name, such as #monster, #land, #basic or #item.",
            Example(swap=f'+1 "{truncate_text(unknown[0])}" #type'),
        ) from None


def _build_deck_comparison(request: Request, context: Context) -> Comparison:
    if request.cards is not None or request.copies is not None or context.deck is None:
        raise UserError(
            "other compares two saved decks. To change typed cards, use swap.", _TWO_DECKS_EXAMPLE
        )
    if context.other is None:
        raise UserError("The other deck is no longer saved.")
    first_deck, second_deck = context.deck, context.other
    if not request.game and first_deck.game and second_deck.game and first_deck.game != second_deck.game:
        raise UserError(
            f"{first_deck.name} is a {GAMES[first_deck.game].title} deck and {second_deck.name} is a "
            f"{GAMES[second_deck.game].title} deck. Compare decks of one game."
        )
    game = first_deck.game or second_deck.game
    first, second = (
        _build_base_scenario(request, replace(context, deck=_add_foreign_names(deck, other_deck, game)))
        for deck, other_deck in ((first_deck, second_deck), (second_deck, first_deck))
    )
    texts = {**second_deck.questions, **first_deck.questions}
    questions = {
        name: (texts[name], second_deck.questions.get(name, texts[name]))
        for name in (*first_deck.questions, *second_deck.questions)
    }
    return Comparison(
        request,
        (first, second),
        (first_deck.name, second_deck.name) if first_deck.name != second_deck.name else ("Deck", "Other"),
        f"{first_deck.name}{_format_last_deck_suffix(context)} → {second_deck.name}",
        questions,
        untagged=(_find_missing_tags(first_deck, second_deck), _find_missing_tags(second_deck, first_deck)),
    )


def _find_missing_tags(deck: Deck, other_deck: Deck) -> frozenset[str]:
    """Return the user tags of `other_deck` that are undefined in `deck`."""
    symbols = SymbolTable(deck.main, deck)
    return frozenset(tag for tag in other_deck.own_tags if not symbols.find_exact(build_key(tag)))


def _add_foreign_names(deck: Deck, other_deck: Deck, game: str | None) -> Deck:
    """Return `deck` with the names of `other_deck` at 0 copies, so that a partial name is unambiguous."""
    own_keys = {build_key(name) for name in (*(card.name for card in deck.main), *deck.own_tags)}
    # An absent hand trap stays one, so that a count over several names has one deadline on both sides.
    hand_trap_tags = frozenset(filter(is_hand_trap_name, deck.own_tags))
    built_in = frozenset(get_built_in_tags(deck.game or game))
    absent = (
        replace(
            card,
            copies=0,
            entries=(),
            tags=card.tags & built_in
            | (hand_trap_tags if any(map(is_hand_trap_name, card.tags)) else frozenset()),
        )
        for card in other_deck.main
        if build_key(card.name) not in own_keys
    )
    return replace(
        deck,
        game=deck.game or game,
        main=(*deck.main, *absent),
        own_tags=deck.own_tags | _find_missing_tags(deck, other_deck),
        questions={**other_deck.questions, **deck.questions},
    )
