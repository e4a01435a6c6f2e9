"""A swap such as `-2 ash, +2 droll`, applied to a saved deck or to typed groups."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bot import limits
from bot.calculations.scenario.list_names import is_other_name
from bot.calculations.scenario.pool import CardPool
from bot.cards.metadata import POKEMON, TRAINER_TYPES, get_built_in_tags
from bot.decks.deck import Card, Deck
from bot.decks.typed_cards import NO_FACTS, TypedFacts, apply_metadata
from bot.engine.bits import list_set_bits
from bot.errors import Example, UserError
from bot.query.binding import bind_questions
from bot.query.card_lists import SWAP_EXAMPLE, parse_changes
from bot.query.groups import COPY, LAND, OTHER, format_groups, parse_groups, parse_swap_card
from bot.query.symbols import Symbol, SymbolKind, SymbolTable, UnknownNameError
from bot.query.words import build_key
from bot.text_format import format_list, truncate_text

_IMPLIED_TYPES = {"basic": "pokemon"} | dict.fromkeys(TRAINER_TYPES, "trainer")


class Swap(NamedTuple):
    """`before` and `after` list the same cards, some with no copies, so one query applies to both."""

    before: tuple[Card, ...]
    after: tuple[Card, ...]
    new_cards: tuple[Card, ...]
    """The cards that the list did not contain."""
    other_change: int = 0
    """The copies that `other` gains in a saved deck. Which cards those are depends on the query."""

    @property
    def changes(self) -> dict[Card, int]:
        """The copies that each card gains, losses first."""
        pairs = (
            (updated, updated.copies - old.copies)
            for old, updated in zip(self.before, self.after, strict=True)
        )
        return {card: change for card, change in sorted(pairs, key=lambda pair: pair[1] > 0) if change}

    @property
    def label(self) -> str:
        changes = [(card.name, change) for card, change in self.changes.items()]
        changes += [(OTHER, self.other_change)] * bool(self.other_change)
        return ", ".join(
            f"{change:+} {name}".replace("-", "−", change < 0)
            for name, change in sorted(changes, key=lambda pair: pair[1] > 0)
        )


def parse_deck_swap(deck: Deck, text: str, facts: TypedFacts) -> Swap:
    return _apply_changes(_DeckResolver(deck, facts), deck.main, text)


def has_unnamed_card(deck: Deck, swap: str) -> bool:
    """Return whether the valid `swap` moves `other`, which `apply_swap` rejects."""
    return any(_is_unnamed_card(deck.main, name_text) for _, name_text in parse_changes(swap))


def _is_unnamed_card(listed: Sequence[Card], name_text: str) -> bool:
    return (
        is_other_name(name_text.removesuffix("*"))
        and not name_text.startswith('"')
        and not any(build_key(card.name) == OTHER for card in listed)
    )


def apply_swap(deck: Deck, swap: str, facts: TypedFacts = NO_FACTS) -> Deck:
    """Return `deck` after `swap`. If cards come from the side deck, the removed cards are moved to it."""
    result = parse_deck_swap(deck, swap, facts)
    if result.other_change:
        raise UserError("“other” is no particular card, so nothing was saved. Name that card in swap.")
    side = {build_key(card.name): card for card in deck.side}
    changes = result.changes
    uses_side_deck = any(change > 0 and build_key(card.name) in side for card, change in changes.items())
    for card, change in changes.items() if uses_side_deck else ():
        present = side.get(key := build_key(card.name), replace(card, copies=0))
        side[key] = replace(present, copies=max(present.copies - change, 0))
    tags = (
        frozenset().union(*(card.tags for card in result.new_cards)).difference(get_built_in_tags(deck.game))
    )
    return replace(
        deck,
        main=tuple(card for card in result.after if card.copies),
        side=tuple(card for card in side.values() if card.copies) if uses_side_deck else deck.side,
        own_tags=deck.own_tags | tags,
        questions=bind_questions(deck),
    )


def parse_swap(pool: CardPool, text: str) -> Swap:
    """Return the swap in `text` applied to `pool`. Among typed groups, `other` keeps the deck's size."""
    if pool.deck:
        return parse_deck_swap(pool.deck, text, pool.facts)
    *groups, other = pool.cards
    other_group = replace(other, copies=max(pool.size - sum(card.copies for card in groups), 0))
    result = _apply_changes(_GroupResolver(pool), (*groups, other_group), text)
    net_change = sum(result.changes.values())
    if net_change and any(card.name == OTHER for card in result.changes):
        raise UserError(
            f"Typed groups stay a deck of {pool.size:,}, so a swap with “other” must put in as many cards "
            "as it takes out. Leave “other” out and it makes up the difference.",
            SWAP_EXAMPLE,
        )
    result = _adjust_land_total(result, text)
    before, after = (
        cards[: len(groups)] + cards[len(groups) + 1 :] for cards in (result.before, result.after)
    )
    return (
        Swap(_normalize_groups(before), _normalize_groups(after), result.new_cards)
        if result.new_cards
        else Swap(before, after, ())
    )


def _adjust_land_total(swap: Swap, text: str) -> Swap:
    """Return `swap` with other typed lands compensating, if it unevenly changes some of the lands."""
    changes = swap.changes
    gain = sum(changes.values())
    land_gain = sum(change for card, change in changes.items() if LAND in card.tags)
    unchanged = [card for card in swap.after if LAND in card.tags and card not in changes]
    if not gain or gain != land_gain or not unchanged or any(card.name == LAND for card in changes):
        return swap
    candidates = [card for card in unchanged if card.name == LAND] or unchanged
    if len(candidates) > 1 or candidates[0].copies < gain:
        names = format_list((f"{card.name} ({card.copies})" for card in unchanged), "or")
        raise UserError(
            f"Which lands {'go out' if gain > 0 else 'come in'} to hold the total of lands: {names}? "
            "Add them to swap, or name “other” there to change the total.",
            Example(
                swap=(
                    f"{text}, {-gain:+} "
                    f"{next((card.name for card in unchanged if card.copies >= gain), OTHER)}"
                )
            ),
        )
    after = (
        replace(card, copies=card.copies - gain) if card is candidates[0] else card for card in swap.after
    )
    return swap._replace(after=tuple(after))


def _normalize_groups(groups: Sequence[Card]) -> tuple[Card, ...]:
    """Return `groups` with normalized tags, since a group belongs to a new tag that has its name."""
    parsed = parse_groups(format_groups(replace(group, copies=0) for group in groups))
    return tuple(replace(old, name=new.name, tags=new.tags) for new, old in zip(parsed, groups, strict=True))


def _apply_changes(resolver: "_DeckResolver | _GroupResolver", listed: Sequence[Card], text: str) -> Swap:
    cards, new_cards, other_change = list(listed), [], 0
    copies = [card.copies for card in cards]
    for change, name_text in parse_changes(text):
        # `/tune` marks a card that has equivalents with a trailing asterisk.
        name_text = name_text.get_slice(0, len(name_text.removesuffix("*")))
        if _is_unnamed_card(listed, name_text):
            other_change += change
            continue
        card, is_new = resolver.find_card(cards, name_text, is_added=change > 0)
        if card not in cards:
            cards.append(card)
            copies.append(0)
            new_cards += [card] * is_new
        index = cards.index(card)
        if copies[index] + change < 0:
            raise UserError(
                f"That takes out {-change:,} {card.name}, and the deck has only {copies[index]:,}."
            )
        copies[index] += change
    if sum(copies) + other_change > limits.DECK_CARDS:
        raise UserError(f"That swap makes a deck of more than {limits.DECK_CARDS:,} cards.", SWAP_EXAMPLE)
    after = tuple(replace(card, copies=count) for card, count in zip(cards, copies, strict=True))
    if after == tuple(cards) and not other_change:
        raise UserError("That swap leaves the deck as it is.", SWAP_EXAMPLE)
    return Swap(tuple(cards), after, tuple(new_cards), other_change)


def _resolve_name(
    symbols: SymbolTable, name_text: str, facts: TypedFacts, *, is_added: bool
) -> tuple[Symbol | None, Card]:
    """Return the symbol that `name_text` denotes (None for a new card), and the card with its typed tags."""
    if not name_text:
        raise UserError("Each count in swap needs the name of a card.", SWAP_EXAMPLE)
    # A swap moves cards, so a card takes precedence over a tag or saved question of the same name.
    if exact := symbols.by_name.get(build_key(name_text)) or symbols.find_exact(build_key(name_text)):
        return symbols.require_countable(exact), Card(exact.label, 0)
    lookup_text, card = parse_swap_card(name_text)
    known = {tag: symbols.find_exact(build_key(tag), symbols.by_tag) for tag in card.tags}
    card = replace(card, tags=frozenset(name.label if name else tag for tag, name in known.items()))
    if name_text.startswith('"') and is_added:
        return symbols.find_exact(build_key(card.name), symbols.by_name), card
    if is_added and (metadata := facts.find_metadata(card.name)):
        # `Charizard` is a real card, but also short for the deck's Charizard ex.
        is_short_name = facts.game in POKEMON and symbols.find_matches(lookup_text)
        if not is_short_name:
            return symbols.by_name.get(build_key(metadata.name)) or symbols.by_name.get(
                build_key(card.name)
            ), card
    attribute = symbols.find_attribute(lookup_text) if is_added else None
    if attribute and (attribute.unknown or not attribute.cards):  # Such as `Mountain` in a deck with none.
        return None, card
    try:
        return symbols.find_cards(lookup_text), card
    except UnknownNameError as unknown:
        if not is_added:
            raise
        # A misspelled name, or two names with one sign, must not be taken for a new card.
        if (unknown.candidates and not card.tags) or "," in card.name:
            raise replace(
                unknown,
                message=f"{unknown} To add a card that is new to the deck, put its name in double quotes.",
                example=Example(swap=f'+1 "{truncate_text(card.name)}"'),
            ) from None
        return None, card


def _require_single_card(cards: Sequence[Card], name: Symbol, typed_card: Card) -> Card:
    if name.kind is SymbolKind.QUESTION:
        raise UserError(f"“{name.label}” is a saved question. A swap names cards.", SWAP_EXAMPLE)
    matches = [cards[index] for index in list_set_bits(name.cards)]
    if len(matches) != 1:
        choice = f": {format_list((card.name for card in matches), 'or')}" if matches else ""
        raise UserError(
            f"A swap moves particular cards. Which “{name.label}” do you mean{choice}? "
            "To try more or fewer of a whole tag, use tune with vary."
        )
    if missing := typed_card.tags - matches[0].tags:
        raise UserError(
            f"{matches[0].name} is in the list already, without the tag "
            f"{format_list(sorted(missing))}, and a swap "
            "cannot retag it. If you mean another card, put its name in double quotes."
        )
    return matches[0]


class _DeckResolver:
    """Resolves names in the main deck. An added card may also be in the side deck, or new."""

    def __init__(self, deck: Deck, facts: TypedFacts) -> None:
        self._deck, self._facts = deck, facts

    def find_card(self, cards: Sequence[Card], name_text: str, *, is_added: bool) -> tuple[Card, bool]:
        deck, present = self._deck, {build_key(card.name) for card in cards}
        side = [
            replace(card, copies=0) for card in deck.side if is_added and build_key(card.name) not in present
        ]
        choices = [*cards, *side]
        name, card = _resolve_name(SymbolTable(choices, deck), name_text, self._facts, is_added=is_added)
        if name:
            return _require_single_card(choices, name, card), False
        unshuffled = SymbolTable((*deck.extra, *deck.commanders))
        if matches := [] if name_text.startswith('"') else unshuffled.find_matches(card.name):
            raise UserError(
                f"{matches[0].label} is outside the shuffled deck of {deck.name}, so it is never drawn."
            )
        return self._with_types(card), True

    def _with_types(self, card: Card) -> Card:
        """Return the new `card` with its card facts, else with the types that its typed tags imply."""
        if metadata := self._facts.find_metadata(card.name):
            if metadata.extra_deck:
                raise UserError(f"{metadata.name} is an Extra Deck card, so it is never drawn.")
            return apply_metadata(replace(card, name=metadata.name), metadata)
        built_in = get_built_in_tags(self._deck.game)
        types = card.tags.intersection(built_in)
        implied = {_IMPLIED_TYPES[kind] for kind in types if kind in _IMPLIED_TYPES}
        return replace(card, tags=card.tags | implied, type_known=bool(types) or not built_in)


class _GroupResolver:
    """A typed group's name means that group, even where other groups carry it as a tag."""

    def __init__(self, pool: CardPool) -> None:
        self._is_anonymous, self._facts = pool.is_anonymous, pool.facts
        self._has_basic_total = pool.basics is not None

    def find_card(self, cards: Sequence[Card], name_text: str, *, is_added: bool) -> tuple[Card, bool]:
        symbols = SymbolTable(cards)
        name_text = name_text or COPY * self._is_anonymous
        name, card = _resolve_name(symbols, name_text, self._facts, is_added=is_added)
        if name is None:
            if self._is_anonymous:
                raise UserError(
                    "With copies, a swap changes how many there are.", Example(copies=2, swap="+1 copy")
                )
            return self._facts.apply_to_groups([card], has_basic_total=self._has_basic_total)[0], True
        group = symbols.by_name.get(build_key(name.label))
        if group is None and is_added:
            return Card(name.label, 0, card.tags | {name.label}), True
        return _require_single_card(cards, group or name, card), False
