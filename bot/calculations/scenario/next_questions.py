"""The follow-up requests that a report offers as buttons."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.calculations.scenario.model import Scenario
from bot.calculations.scenario.pool import build_typed_pool
from bot.calculations.table.defaults import build_copies_axis
from bot.decks.deck import Card
from bot.engine.bits import list_set_bits
from bot.errors import UserError
from bot.models.report import NextQuestion
from bot.models.request import Request
from bot.query.groups import BASIC, OTHER, format_groups
from bot.query.question import Question
from bot.query.tree import IN_OPENING
from bot.query.words import build_key, is_same_word
from bot.text_format import truncate_text


class _PoolChange(NamedTuple):
    """A button that changes the typed cards, with the parsed `groups` of its request."""

    button: NextQuestion
    groups: Sequence[Card]


def build_next_questions(scenario: Scenario, question: Question) -> tuple[NextQuestion, ...]:
    """Return the adjacent `/odds` requests that can be dealt, and for a saved deck a table of copies."""
    request = build_explicit_request(scenario)
    buttons = [
        button
        for button in iter_adjacent_moments(scenario, question)
        if scenario.with_moment(turn=button.request.turn, going=button.request.going).can_deal()
    ]
    changes = _iter_pool_changes(scenario, question, request)
    buttons += [change.button for change in changes if _can_deal_change(scenario, change)]
    buttons += iter_effects_buttons(scenario, question)
    # No option of /odds changes the copies in a saved deck, but a table axis does.
    name = question.counts[0].names[0]
    if scenario.deck and name.cards:
        table = replace(request, command="table", rows=build_copies_axis(scenario, name, 1))
        buttons.append(NextQuestion(f"±1 {truncate_text(name.label, 20)}", table))
    return tuple(buttons)


def iter_effects_buttons(scenario: Scenario, question: Question) -> Iterator[NextQuestion]:
    """Yield the request with cards played if they are not, and else by draws alone."""
    if scenario.moment.is_mid_game and not scenario.game.draw_spells:
        return
    request = build_explicit_request(scenario)
    if scenario.looks_at_turn(question) and scenario.with_effects(True).plays_cards(question):
        labels = ("Play the cards", "By draws alone")
        if scenario.played_noun != "cards":
            labels = ("With draw spells", "Without draw spells")
        yield NextQuestion(labels[scenario.effects], replace(request, effects=not scenario.effects))


def build_explicit_request(scenario: Scenario) -> Request:
    """Return the scenario's request with `deck` and `game` set, so that it does not depend on defaults."""
    deck = scenario.deck.name if scenario.deck and scenario.last_deck else scenario.request.deck
    return replace(scenario.request, deck=deck, game=scenario.game.key or None)


def iter_adjacent_moments(scenario: Scenario, question: Question) -> Iterator[NextQuestion]:
    """Yield the opposite seat if it sees a different number of cards, else the next turn."""
    game, moment = scenario.game, scenario.moment
    # An explicit moment stops a deadline from applying to later parts, which would change the question.
    question = question.with_hand_traps(in_opening=False)
    inherited = {question.clock.get_deadline(count) for count in question.counts if count.deadline is None}
    if question.has_actions:  # `turn` would replace the deadlines that are on curve.
        if game.has_asymmetric_draws or scenario.effects:
            request = replace(build_explicit_request(scenario), going=moment.opposite_seat)
            yield NextQuestion(f"Going {moment.opposite_seat}", request)
        return
    if moment.drawn is not None or len(inherited) > 1 or IN_OPENING in inherited:
        return
    moment = replace(moment, turn=next(iter(inherited), None) or moment.turn)
    request = replace(build_explicit_request(scenario), turn=moment.turn, going=moment.going)
    counts_draws = question.uses_moment or any(count.deadline for count in question.counts)
    if game.bonus_going_second or (counts_draws and game.has_asymmetric_draws):
        yield NextQuestion(f"Going {moment.opposite_seat}", replace(request, going=moment.opposite_seat))
    elif question.uses_moment:
        turn = (moment.effective_turn or 0) + 1
        yield NextQuestion(f"By turn {turn}", replace(request, turn=turn))


def _iter_pool_changes(scenario: Scenario, question: Question, request: Request) -> Iterator[_PoolChange]:
    for word, delta in (("fewer", -1), ("more", 1)):
        if request.copies is not None:
            if (copies := request.copies + delta) > 0:
                button = NextQuestion(f"One copy {word}", replace(request, copies=copies))
                yield _PoolChange(button, [replace(scenario.pool.typed_groups[0], copies=copies)])
        elif scenario.deck is None and (
            change := _build_group_change(scenario, question, request, word, delta)
        ):
            yield change


def _build_group_change(
    scenario: Scenario, question: Question, request: Request, word: str, delta: int
) -> _PoolChange | None:
    """Return the change that adds `delta` copies to the first group in `question`, if it is possible."""
    count, groups, adjuster = question.counts[0], scenario.pool.typed_groups, scenario.adjuster
    if not count.cards:
        return None
    cards = [scenario.deal.cards[card] for card in list_set_bits(count.cards)]
    name = next((card.name for card in cards if card.name == count.names[0].label), cards[0].name)
    label = f"One {word} {truncate_text(name, 16)}"
    if name == BASIC and request.basics is not None:
        return _PoolChange(NextQuestion(label, replace(request, basics=request.basics + delta)), groups)
    if name == OTHER or not any(group.name == name and group.copies + delta > 0 for group in groups):
        return None
    deltas = {name: delta}
    card_set = scenario.symbols.by_name[build_key(name)].cards
    if not is_same_word(name, "land") and adjuster.needs_land_compensation([card_set]):
        lands = (
            scenario.pool.cards[card] for tier in adjuster.rank_replacement_lands([card_set]) for card in tier
        )
        if (land := next((card for card in lands if card.copies >= delta), None)) is None:
            return None
        deltas[land.name] = -delta
    changed = [
        replace(group, copies=group.copies + deltas.get(group.name, 0))
        for group in groups
        if group.name != OTHER
    ]
    return _PoolChange(NextQuestion(label, replace(request, cards=format_groups(changed))), changed)


def _can_deal_change(scenario: Scenario, change: _PoolChange) -> bool:
    try:
        pool = build_typed_pool(
            scenario.request, scenario.game, change.groups, change.button.request.basics, scenario.pool.facts
        )
        return scenario.with_pool(pool).can_deal()
    except UserError:
        return False
