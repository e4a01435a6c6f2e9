"""The report on a deck's contents, shown after saving it and by `deck show`."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from bot.calculations.effects import bind_effects
from bot.calculations.plans.binding import describe_broken_plans
from bot.cards.metadata import YUGIOH, get_built_in_tags
from bot.decks.deck import Card, Deck
from bot.decks.plans import format_plan_title
from bot.decks.references import format_bound_text
from bot.decks.splits.sizes import describe_legal_sizes
from bot.games.rules import GAMES, MAX_SIDE_DECK_SIZE, Game
from bot.models.report import Report, Row, Section
from bot.query.binding import find_broken_questions, find_shadowing_names
from bot.query.symbols import SymbolKind
from bot.query.words import build_key
from bot.text_format import format_count, format_names


def build_deck_report(deck: Deck, *, cards: bool = True) -> Report:
    """Return the counts, problems, tags and questions of `deck` and, with `cards`, its lists of cards."""
    notes = describe_broken_questions(deck) + _build_notes(deck)
    tags = _count_tags(deck)
    shown = {tag: count for tag, count in tags.items() if count or tag in deck.own_tags}
    sections = (
        Section("To check", notes=deck.problem_messages),
        Section("Tags", rows=tuple(Row(tag, (count,)) for tag, count in shown.items())),
        Section("Saved questions", notes=tuple(f"{name}: {text}" for name, text in deck.questions.items())),
        Section(
            "Siding plans",
            notes=tuple(
                f"{format_plan_title(name, plan)}: {format_bound_text(plan.swap)}"
                for name, plan in deck.plans.items()
            ),
        ),
        Section(
            "Your effects", notes=tuple(f"{each.card_name}: {each.reading}" for each in bind_effects(deck))
        ),
        *(_build_card_section(title, part) for title, part in _group_by_part(deck).items() if cards),
    )
    return Report(
        headline=deck.name,
        reading=_format_summary(deck),
        notes=tuple(notes),
        sections=tuple(section for section in sections if section.rows or section.notes),
        data=_build_data(deck, tags, notes),
    )


def _group_by_part(deck: Deck) -> dict[str, tuple[Card, ...]]:
    return {
        "Commander": deck.commanders,
        "Main deck": deck.main,
        "Extra Deck": deck.extra,
        "Side Deck" if deck.game in YUGIOH else "Sideboard": deck.side,
        "Left out of the deck": deck.left_out,
    }


def _count_by_name(cards: Iterable[Card]) -> Counter[str]:
    copies: Counter[str] = Counter()
    for card in cards:
        copies[card.name] += card.copies
    return copies


def format_game_and_size(game: str | None, size: int) -> str:
    return f"{GAMES[game].title if game else 'Game not known'}, {format_count(size, 'card')}"


def _format_summary(deck: Deck) -> str:
    pieces = [format_game_and_size(deck.game, deck.size)]
    if deck.commanders:
        pieces.append(f"led by {' and '.join(card.name for card in deck.commanders)}")
    for label, cards in (("extra", deck.extra), ("side", deck.side), ("left out", deck.left_out)):
        if cards:
            pieces.append(f"{_count_by_name(cards).total()} {label}")
    return " · ".join(pieces)


def _build_card_section(title: str, cards: tuple[Card, ...]) -> Section:
    copies = _count_by_name(cards)
    return Section(
        f"{title} ({copies.total()})", notes=tuple(f"{count} {name}" for name, count in copies.items())
    )


def _count_tags(deck: Deck) -> dict[str, int]:
    """Count the owner's tags, then each built-in tag that every card of unknown type has."""
    built_in = get_built_in_tags(deck.game)
    tags = sorted(deck.own_tags.difference(built_in))
    unknown_cards = [card for card in deck.main if not card.type_known]
    tags += [
        tag for tag in built_in if tag in deck.own_tags or all(tag in card.tags for card in unknown_cards)
    ]
    return {tag: deck.count_tagged_copies(tag) for tag in tags}


def describe_broken_questions(deck: Deck) -> list[str]:
    """Return a note for each saved question, plan or effect that does not parse, or that is shadowed."""
    errors = find_broken_questions(deck)
    notes = [f"The saved question “{name}” does not work with this list: {errors[name]}" for name in errors]
    for name, shadowing in find_shadowing_names(deck.questions, deck).items():
        if build_key(shadowing.label) == build_key(name):
            is_tag = shadowing.kind in (SymbolKind.TAG, SymbolKind.BUILT_IN)
            remedy = f'Write "{name}" in quotes to ask it.' if is_tag else "Save it under another name."
            notes.append(f"A {'tag' if is_tag else 'card'} hides the saved question “{name}”. {remedy}")
    notes += describe_broken_plans(deck)
    return notes + [effect.format_error() for effect in bind_effects(deck) if effect.error]


def _build_notes(deck: Deck) -> list[str]:
    notes = []
    if deck.game and not deck.needs_extra_split:
        notes += _build_size_notes(deck, GAMES[deck.game]) + _build_copy_limit_notes(deck, GAMES[deck.game])
    if back_face_count := sum(card.copies for card in deck.main if card.land_on_back):
        notes.append(
            f"The land count includes {format_count(back_face_count, 'spell')} with a land on the back."
        )
    built_in = get_built_in_tags(deck.game)
    if replaced := [tag for tag in built_in if tag in deck.exclusive_tags]:
        notes.append(f"Your own tag is counted in place of the built-in one: {format_names(replaced)}.")
    for tag in built_in:
        if removed := [
            card.name for card in deck.main if any(tag in entry.removed_tags for entry in card.entries)
        ]:
            notes.append(f"You removed the tag “{tag}” from {format_names(removed)}.")
    return notes


def _build_size_notes(deck: Deck, game: Game) -> list[str]:
    notes = []
    commander_count = _count_by_name(deck.commanders).total()
    is_legal = game.is_legal_size(deck.size, commander_count)
    if game.command_zone_size and is_legal and not commander_count:
        return [f"No commander is marked, so these {deck.size} cards are taken as the library."]
    # Limited is legal from 40 cards, but a short Constructed list is as likely.
    is_short = not game.command_zone_size and deck.size < game.size
    if (is_short or not is_legal) and not any(doubt.is_size_only for doubt in deck.doubts):
        size = deck.size + (commander_count if game.command_zone_size else 0)
        notes.append(f"{game.title} decks have {describe_legal_sizes(game)} cards, and this has {size}.")
    if game.has_side_deck_limit:
        for title, cards in (("Extra Deck", deck.extra), ("side deck", deck.side)):
            if (card_count := _count_by_name(cards).total()) > MAX_SIDE_DECK_SIZE:
                notes.append(f"The {title} may hold {MAX_SIDE_DECK_SIZE} cards, and this holds {card_count}.")
    return notes


def _build_copy_limit_notes(deck: Deck, game: Game) -> list[str]:
    # Formats with a command zone have no sideboard, so cards kept there do not count.
    cards = deck.main + deck.commanders + deck.extra + (() if game.command_zone_size else deck.side)
    copies = _count_by_name(card for card in cards if not card.any_number)
    over_limit = [
        f"{name} ({count})" for name, count in copies.items() if game.copy_limit and count > game.copy_limit
    ]
    return (
        [f"More copies than the {game.copy_limit} that {game.title} allows: {format_names(over_limit)}."]
        if over_limit
        else []
    )


def _build_data(deck: Deck, tags: dict[str, int], notes: list[str]) -> dict[str, Any]:
    return {
        "name": deck.name,
        "game": deck.game,
        "main": dict(_count_by_name(deck.main)),
        "side": dict(_count_by_name(deck.side)),
        "extra": dict(_count_by_name(deck.extra)),
        "commanders": [card.name for card in deck.commanders],
        "left_out": dict(_count_by_name(deck.left_out)),
        "tags": tags,
        "questions": dict(deck.questions),
        "plans": {name: plan._asdict() for name, plan in deck.plans.items()},
        "effects": {format_bound_text(key): text for key, text in deck.effects.items()},
        "problems": list(deck.problem_messages),
        "choices": [choice.label for doubt in deck.doubts for choice in doubt.choices],
        "notes": notes,
    }
