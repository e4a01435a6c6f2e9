"""The parts of a report that let a player check how attributes were read."""

from dataclasses import replace

from bot.calculations.scenario.model import Scenario
from bot.calculations.scenario.next_questions import build_explicit_request
from bot.cards.metadata import get_built_in_tags
from bot.engine.bits import list_set_bits
from bot.models.report import NextQuestion, Section
from bot.query.binding import replace_symbol
from bot.query.question import Question
from bot.query.symbols import Symbol, SymbolKind, count_copies
from bot.text_format import format_list, truncate_text

_MAX_ALTERNATIVES = 2


def _list_symbols(scenario: Scenario, question: Question) -> list[Symbol]:
    counts = (*question.counts, *(scenario.keep.counts if scenario.keep else ()))
    return list(dict.fromkeys(name for count in counts for name in count.names))


def build_attribute_sections(scenario: Scenario, question: Question) -> list[Section]:
    """Return a section with the cards of each attribute in `question` and the keep rule."""
    cards, sections = scenario.deal.cards, []
    attributes = (name for name in _list_symbols(scenario, question) if name.kind is SymbolKind.ATTRIBUTE)
    for label, mask in {name.label: name.cards for name in attributes}.items():
        members = (cards[index] for index in list_set_bits(mask))
        listing = "; ".join(f"{card.copies} {card.name}" for card in members if card.copies)
        sections.append(Section(f"{label} ({count_copies(cards, mask)})", notes=(listing or "No card.",)))
    return sections


def list_attribute_notes(scenario: Scenario, question: Question) -> list[str]:
    """Return notes on words read as a name for lack of such cards, and on typed groups of unknown type."""
    symbols = _list_symbols(scenario, question)
    notes = [
        f"No card is a “{other.label}”, so that word is read as {name.label}."
        for name in symbols
        if (other := name.alternative) and not (other.cards or other.unknown)
    ]
    uses_facts = any(name.kind in (SymbolKind.BUILT_IN, SymbolKind.ATTRIBUTE) for name in symbols)
    if scenario.deck is None and uses_facts and any(card.details for card in scenario.pool.cards):
        built_in = get_built_in_tags(scenario.pool.game)
        untyped = [card.name for card in scenario.pool.cards[:-1] if card.tags.isdisjoint(built_in)]
        if untyped:
            notes.append(f"Not in the card facts, so counted as having no type: {format_list(untyped)}.")
    return notes


def build_alternative_buttons(scenario: Scenario, question: Question) -> list[NextQuestion]:
    """Return the request with each ambiguous word of `want` in its other reading."""
    request, resolver, buttons = build_explicit_request(scenario), scenario.symbols.attributes, []
    if request.want is None or resolver is None:
        return []
    for name in dict.fromkeys(name for count in question.counts for name in count.names):
        other = resolver.find_alternative(name)
        if other and other.cards and not other.unknown:
            want = replace_symbol(request.want, scenario.symbols, name, other)
            if want != request.want:
                label = f"I meant {truncate_text(other.label, 28)}"
                buttons.append(NextQuestion(label, replace(request, want=want)))
    return buttons[:_MAX_ALTERNATIVES]
