"""Binding and validation of the names in a siding plan, so that an overwrite cannot change its meaning."""

from collections import Counter

from bot.calculations.compare.swap import Swap, parse_deck_swap
from bot.decks.deck import Card, Deck
from bot.decks.typed_cards import NO_FACTS, TypedFacts
from bot.errors import UserError
from bot.query.card_lists import parse_changes
from bot.query.words import BOUND_NAME, build_key


def bind_swap(deck: Deck, text: str, facts: TypedFacts) -> str:
    """Return the swap `text` with full names: `[[bound]]`, or quoted if added from outside the side deck."""
    swap, side_keys = parse_plan_swap(deck, text, facts), {build_key(card.name) for card in deck.side}
    new_names = {card.name for card in swap.new_cards}

    def format_card(card: Card, change: int) -> str:
        if change < 0 or build_key(card.name) in side_keys:
            return f"[[{card.name}]]"
        metadata = facts.find_metadata(card.name)
        tags = card.tags.difference(metadata.types if metadata else ()) if card.name in new_names else ()
        return " ".join([f'"{card.name}"', *(f"#{tag}" for tag in sorted(tags))])

    bound = ", ".join(f"{change:+} {format_card(card, change)}" for card, change in swap.changes.items())
    parse_plan_swap(deck, bound, facts)
    return bound


def parse_plan_swap(deck: Deck, text: str, facts: TypedFacts = NO_FACTS) -> Swap:
    """Return the swap `text` applied to `deck`. Raise UserError if a bound card has too few copies."""
    for change, name in parse_changes(text):
        if bound := BOUND_NAME.fullmatch(name):
            copies = Counter[str]()
            for card in deck.side if change > 0 else deck.main:
                copies[build_key(card.name)] += card.copies
            if (available := copies[build_key(bound[1])]) < abs(change):
                verb, part = ("brings in", "side") if change > 0 else ("takes out", "main")
                raise UserError(
                    f"It {verb} {abs(change):,} {bound[1]}, and the {part} deck has {available or 'none'}."
                )
    return parse_deck_swap(deck, text, facts)


def format_broken_plan(name: str, error: UserError) -> str:
    return f"The plan “{name}” does not work with this list. {error}"


def describe_broken_plans(deck: Deck) -> list[str]:
    """Return a note for each plan of `deck` that cannot be applied."""
    notes = []
    for name, plan in deck.plans.items():
        try:
            parse_plan_swap(deck, plan.swap)
        except UserError as error:
            notes.append(format_broken_plan(name, error))
    return notes
