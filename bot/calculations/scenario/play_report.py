"""The notes and JSON keys that every command adds when cards are played."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from bot.calculations.scenario.model import Scenario
from bot.calculations.scenario.options import PLAYABLE_GAMES
from bot.cards.metadata import MAGIC
from bot.decks.effects import EFFECT_HINT
from bot.engine.goal import Zone
from bot.models.estimate import Estimate, build_method_data, get_margin
from bot.models.number_format import format_margin
from bot.models.report import LongNote
from bot.query.question import Question
from bot.query.tree import Join, Negation, Node, unwrap_saved
from bot.text_format import format_list, truncate_text

_MAX_SUMMARY_LIST_LENGTH = 45


def build_play_data(scenario: Scenario, probabilities: Iterable[Fraction | None]) -> dict[str, Any]:
    """Return the JSON keys of a report whose `probabilities` are with cards played."""
    names = {"cards_played": list(scenario.played_names), "cards_not_played": list(scenario.unplayed_names)}
    return names | build_method_data(probabilities)


def iter_margin_notes(values: Iterable[Fraction | None]) -> Iterator[str]:
    """Yield the widest margin among `values`, if any is an estimate."""
    if estimates := [each for each in values if isinstance(each, Estimate)]:
        yield f"Figures with ≈ are estimates, within{format_margin(max(estimates, key=get_margin))} points."


def iter_play_notes(scenario: Scenario, question: Question | None) -> Iterator[str]:
    """Yield the cards that are played and those that are not, or why none is in a comparison."""
    question = question or scenario.want
    if question is None:
        return
    if question.has_actions and scenario.game.key in MAGIC:
        yield from _iter_land_notes(scenario, question)
    if scenario.plays_cards(question):
        yield from iter_card_notes(scenario)
        if any(count.maximum is not None for count in question.counts) or (
            _has_negation(question.tree) and not question.has_negated_payment
        ):
            yield "Cards are played to make the question true: what it excludes is held or discarded."
    elif (
        scenario.effects_option is None
        and scenario.is_comparison
        and not (scenario.moment.is_mid_game or question.given or scenario.looks_at_turn(question))
        and any(count.zone is Zone.SEEN for count in question.counts)
        and scenario.played_names
    ):
        yield "No card is played before turn 1. Give turn to count what search and draw cards add."


def _has_negation(node: Node) -> bool:
    node = unwrap_saved(node)
    return isinstance(node, Negation) or (isinstance(node, Join) and any(map(_has_negation, node.parts)))


def _iter_land_notes(scenario: Scenario, question: Question) -> Iterator[str]:
    # Deferred, since only these questions read lands.
    from bot.games.mana.deck import read_land

    if names := [card.name for card in scenario.pool.cards if (land := read_land(card)) and land.unread]:
        listing = format_list(names, maximum=len(names))
        yield f"Not understood in full, so counted for the least that they do: {listing}."
    if question.has_competing_costs:
        yield "By draws alone, each cost is judged on its own, as if the others used no mana."


def _format_short_list(names: Sequence[str]) -> str:
    """Return `names` if they fit two lines of a phone, else the first name and the number omitted."""
    listing = format_list(names, maximum=len(names))
    if len(listing) <= _MAX_SUMMARY_LIST_LENGTH or len(names) == 1:
        return listing
    return f"{truncate_text(names[0])} and {len(names) - 1} more"


def iter_card_notes(scenario: Scenario, *, has_summary: bool = True) -> Iterator[str]:
    """Yield the cards that are played and those that are not. Without `has_summary`, only for Details."""
    if names := scenario.played_names:
        summary = f"Played: {_format_short_list(names)}." * (has_summary and not scenario.is_comparison)
        yield LongNote(f"Played: {format_list(names, maximum=len(names))}.", summary)
    if names := scenario.unplayed_names:
        summary = f"Not played: {_format_short_list(names)}." * has_summary
        yield LongNote(f"Not played: {format_list(names, maximum=len(names))}. {EFFECT_HINT}", summary)
    if scenario.game.key not in PLAYABLE_GAMES:
        yield "No card's cost is paid. “from turn 3” in an effect delays it."
    yield from (each.source.format_error() for each in scenario.user_effects.values() if each.source.error)
