"""Text export. Parsing the output restores the deck with its tags, questions, plans, effects and types."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from bot.cards.metadata import POKEMON
from bot.decks.deck import Deck
from bot.decks.decklist import Entry, Part
from bot.decks.edit import to_decklist
from bot.decks.plans import format_plan_title

_HEADINGS = {
    Part.UNMARKED: "",
    Part.COMMANDER: "Commander",
    Part.COMPANION: "Companion",
    Part.START: "Starts outside the deck",
    Part.MAIN: "Deck",
    Part.CONFIRMED: "Shuffled",
    Part.MIXED: "Main and Extra Deck",
    Part.EXTRA: "Extra Deck",
    Part.SIDE: "Sideboard",
    Part.OUT: "Not in the deck",
}


def export_text(deck: Deck) -> str:
    decklist = to_decklist(deck)
    # A Pokémon name can match cards of different types, so its set code and number are kept.
    names = {
        entry.card: card.name for card in deck.cards for entry in card.entries if deck.game not in POKEMON
    }
    entries = [replace(entry, card=names.get(entry.card, entry.card)) for entry in decklist.entries]
    blocks = [[f"// Game: {deck.game}"] if deck.game else []]
    for part, heading in _HEADINGS.items():
        if lines := list(_format_entries([entry for entry in entries if entry.part is part])):
            blocks.append([heading, *lines] if heading else lines)
    blocks.append(
        [f"// Tag: {tag}" for tag in sorted(decklist.empty_tags)]
        + [f"// Exclusive tag: {tag}" for tag in sorted(decklist.exclusive_tags)]
        + [f"// Question: {name} = {question}" for name, question in deck.questions.items()]
        + [f"// Plan: {format_plan_title(name, plan)} = {plan.swap}" for name, plan in deck.plans.items()]
        + [f"// Effect: {card} = {text}" for card, text in deck.effects.items()]
        + [f"// Problem: {problem}" for problem in decklist.problems]
    )
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _format_entries(entries: list[Entry]) -> Iterator[str]:
    starts = [index for index, entry in enumerate(entries) if index and entry.after_gap]
    for start, end in pairwise([0, *starts, len(entries)]):
        if start:
            yield ""
        yield from _format_block(entries[start:end])


def _format_block(entries: list[Entry]) -> Iterator[str]:
    copies: dict[Entry, int] = {}
    for entry in entries:
        line = replace(entry, copies=0, after_gap=False)
        copies[line] = copies.get(line, 0) + entry.copies
    for entry, count in copies.items():
        labels = [entry.kind.title()] if entry.kind else []
        if entry.types:
            labels.append(f"type: {' '.join(sorted(entry.types))}")
        labels += [f"not: {tag}" for tag in sorted(entry.removed_tags)]
        words = [str(count), entry.card, f"[{', '.join(labels)}]" if labels else ""]
        yield " ".join(filter(None, [*words, *map(_format_hashtag, sorted(entry.tags))]))


def _format_hashtag(tag: str) -> str:
    """Return `#tag`, or Moxfield's `#!tag` if it starts with a digit and could parse as in `Jinzo #7`."""
    return f"#!{tag}" if tag[0].isdigit() else f"#{tag}"
