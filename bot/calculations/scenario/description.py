"""The text that describes a scenario: the reading line, its notes, and the assumptions of an export."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from bot.calculations.scenario.mid_game import describe_face_down_cards
from bot.calculations.scenario.model import Scenario
from bot.calculations.scenario.play_report import iter_play_notes
from bot.games.effects.spells import SPELLS, find_draw_spell
from bot.games.rules import BasicRule, Game, Mulligan
from bot.games.setup import GameSetup
from bot.models.report import LongNote
from bot.models.request import Request
from bot.query.question import Question
from bot.query.symbols import count_copies
from bot.query.words import split_words
from bot.text_format import format_count, format_quoted, truncate_text

_SPELL_PREFIX_LENGTH = 5
_COUNTING_METHOD = "exact count over every shuffle, rounded only for display"
_PLAY_METHOD = "exact under best play, except that a figure with ≈ is simulated and has a 95% margin"
_DECK_ID = re.compile(r" ?\(#[0-9a-f]+\)$")
_POCKET_DEAL_NOTE = (
    "Pocket's deal is unpublished. This deals five and, with no Basic, swaps one for a random Basic."
)


def format_reading_line(scenario: Scenario, question: Question) -> str:
    """Return the rules and the question: `Yu-Gi-Oh!, 40 cards, first 5 · at least 1 ash (3)`."""
    return f"{format_rules_line(scenario, question)} · {question.format_reading(scenario.deal.cards)}"


def format_rules_line(
    scenario: Scenario,
    question: Question | None = None,
    omit: Collection[str] = (),
    deal: GameSetup | None = None,
) -> str:
    """Return the deck, game, moment and rules.

    `omit` names the parts to exclude: `deck`, `size`, `basics`, `mulligans`, or `moment` with the options
    that change it. `deal` replaces `scenario.deal`.
    """
    deal = deal or scenario.deal
    parts = {
        "deck": _format_deck(scenario),
        "game": scenario.game.title if scenario.game.key else "",
        "phase": "mid-game" if scenario.moment.is_mid_game else "",
        "size": format_count(deal.size, "card") + " left" * scenario.moment.is_mid_game,
        "gone": _format_gone(scenario),
        "moment": _format_moment(scenario, question),
        "extra": f"counting {scenario.moment.extra} extra" if scenario.moment.extra else "",
        "rule": _format_basic_rule(scenario, deal),
        "basics": format_count(_count_basics(deal), "Basic") if deal.basic_rule is not BasicRule.NONE else "",
        "mulligans": _format_mulligans(deal),
        "keep": f"keeping {_format_keep_rule(scenario, deal)}" if scenario.keep else "",
        "effects": f"{scenario.played_noun} played" if _plays_cards(scenario, question) else "",
    }
    if "moment" in omit:
        parts["when"] = _format_fixed_timing(scenario, omit)
    return ", ".join(words for name, words in parts.items() if words and name not in omit)


def build_notes(
    scenario: Scenario, question: Question | None = None, omit: Collection[str] = ()
) -> tuple[str, ...]:
    """Return the caveats that the reading line does not state."""
    moment, notes = scenario.moment, []
    if scenario.listed_deal.basic_rule is BasicRule.SWAP:
        notes.append(_POCKET_DEAL_NOTE)
    if scenario.deck and scenario.deck.unread:
        notes.append(f"Part of this deck's list is not counted. {scenario.deck.unread[0]}")
    if scenario.deck and scenario.request.size not in (None, scenario.deck.size) and "size" not in omit:
        change = "adding" if scenario.pool.size > scenario.deck.size else "cutting"
        notes.append(
            f"The deck has {scenario.deck.size} cards: size is met by {change} cards you did not ask about."
        )
    if question and not question.uses_moment and (moment.turn or moment.drawn):
        option = "turn" if moment.turn else "drawn"
        notes.append(f"Every part has its own deadline or is prized, so {option} changes nothing.")
    if question and moment.extra and not question.uses_moment and not _has_turn_deadline(question):
        notes.append("No part counts cards drawn after the opening hand, so extra changes nothing.")
    if (
        question
        and moment.going
        and moment.drawn
        and not _has_turn_deadline(question)
        and not _is_seat_dependent(scenario)
    ):
        notes.append("drawn sets how many cards you see, so going changes nothing.")
    if scenario.moment.is_mid_game:
        notes.append(describe_face_down_cards(scenario.game))
    elif scenario.gone_amounts:
        notes.append("This deals a new game without the cards in gone. For your next draws, give drawn.")
    if scenario.resolver.hand_traps_in_opening and (
        question.has_undated_hand_traps if question else scenario.symbols.hand_traps
    ):
        notes.append(describe_hand_trap_rule(scenario.game))
    return (*iter_play_notes(scenario, question), *filter(None, notes), *_iter_spell_name_notes(scenario))


def _plays_cards(scenario: Scenario, question: Question | None) -> bool:
    return scenario.plays_cards(question) if question else scenario.effects


def describe_hand_trap_rule(game: Game) -> str:
    rule = f"Going second, hand traps are counted in your first {game.hand} cards"
    reason = "since you draw after the opponent's turn. To count that draw too, give turn:1"
    return LongNote(f"{rule}, {reason}.", f"{rule}.")


def _is_seat_dependent(scenario: Scenario) -> bool:
    """Whether going second changes the opening hand, or the set of cards that can start."""
    deal = scenario.listed_deal
    other = replace(deal, second=not deal.second)
    return (deal.hand, deal.starters) != (other.hand, other.starters)


def _iter_spell_name_notes(scenario: Scenario) -> Iterator[str]:
    """Yield a note for each typed group, such as `extrav`, that shares a prefix with a draw spell's name."""
    for card in scenario.pool.cards if scenario.game.draw_spells and not scenario.deck else ():
        words = [
            word[:_SPELL_PREFIX_LENGTH]
            for word in split_words(card.name)
            if len(word) >= _SPELL_PREFIX_LENGTH
        ]
        for spell in () if find_draw_spell(card) else SPELLS:
            if spell.short[:_SPELL_PREFIX_LENGTH] in words:
                yield f"{format_quoted(card.name)} is a draw spell only if you call it {spell.short}."


def list_assumptions(
    scenario: Scenario,
    question: Question | None = None,
    omit: Collection[str] = (),
    deal: GameSetup | None = None,
) -> tuple[tuple[str, str], ...]:
    """Return the inputs and rules of a result, for exports. See `format_rules_line` for `omit` and `deal`."""
    deal = deal or scenario.deal
    game, is_played = deal.game, _plays_cards(scenario, question)
    set_aside = f"{game.prizes} {game.prize_name}, set after the opening hand" if game.prizes else ""
    entries = (
        ("game", "Game", game.title),
        ("deck", "Deck", _format_deck(scenario)),
        ("size", "Cards shuffled", str(deal.size)),
        ("gone", "Taken out first", _format_gone(scenario)),
        (
            "hand",
            "Opening hand",
            format_count(deal.hand, "card") if game.key and not scenario.moment.is_mid_game else "",
        ),
        ("moment", "Moment", _format_moment(scenario, question)),
        ("prizes", "Set aside", set_aside),
        (
            "rule",
            "Basic rule",
            _POCKET_DEAL_NOTE if deal.basic_rule is BasicRule.SWAP else _format_basic_rule(scenario, deal),
        ),
        ("basics", "Basics", str(_count_basics(deal)) if deal.basic_rule is not BasicRule.NONE else ""),
        ("mulligans", "Mulligans", (_format_mulligans(deal) or "none") if game.max_mulligans else ""),
        ("keep", "Hands kept", _format_keep_rule(scenario, deal) if deal.mulligans else ""),
        ("effects", "Draw spells", ("played" if is_played else "not played") if game.draw_spells else ""),
        ("effects", "Cards played", "; ".join(scenario.played_names) if is_played else ""),
        (
            "question",
            "Question",
            question.build_formatter(deal.cards).format_node(question.tree) if question else "",
        ),
        ("method", "Method", _PLAY_METHOD if is_played else _COUNTING_METHOD),
    )
    options = () if "options" in omit else list_given_options(scenario.request)
    return (*((label, value) for name, label, value in entries if value and name not in omit), *options)


def list_given_options(request: Request) -> tuple[tuple[str, str], ...]:
    return tuple(
        (f"Option {name}", _DECK_ID.sub("", str(value)) if name in ("deck", "other") else str(value))
        for name, value in request.to_dict().items()
        if name != "command"
    )


def _format_deck(scenario: Scenario) -> str:
    return f"{scenario.deck.name}{' (last deck used)' * scenario.last_deck}" if scenario.deck else ""


def _format_gone(scenario: Scenario) -> str:
    gone = " and ".join(f"{count} {name.label.removesuffix(' cards')}" for count, name in scenario.gone)
    return f"{truncate_text(gone, 100)} gone" if gone else ""


def _format_seat(scenario: Scenario) -> str:
    return f"going {scenario.moment.going or 'first'}"


def _format_fixed_timing(scenario: Scenario, omit: Collection[str]) -> str:
    """Return the constant part of the moment when `turn`, `drawn`, `going` or `extra` varies."""
    moment, turn = scenario.moment, scenario.moment.effective_turn
    words = {
        "turn": f"turn {turn}" if turn else "",
        "drawn": f"{'next' if scenario.moment.is_mid_game else 'first'} {moment.drawn}"
        if moment.drawn
        else "",
        "going": _format_seat(scenario) if turn or moment.going else "",
    }
    return " ".join(text for name, text in words.items() if text and name not in omit) or (
        "" if turn or moment.drawn else "opening hand"
    )


def _has_turn_deadline(question: Question | None) -> bool:
    return question is not None and any(count.deadline or count.action for count in question.counts)


def _format_moment(scenario: Scenario, question: Question | None) -> str:
    going = _format_seat(scenario) if scenario.moment.going or _has_turn_deadline(question) else ""
    if question and not question.uses_moment:
        return going
    if turn := scenario.moment.effective_turn:
        return f"turn {turn} {_format_seat(scenario)}, first {scenario.resolver.seen}"
    return ", ".join(filter(None, (going, scenario.resolver.words.removeprefix("in "))))


def _count_basics(deal: GameSetup) -> int:
    return count_copies(deal.cards, deal.starters)


def _format_basic_rule(scenario: Scenario, deal: GameSetup) -> str:
    if deal.game.basic_rule is BasicRule.NONE:
        return ""
    if not deal.needs_basic:
        return f"any {deal.hand} cards as the hand, Basic or not"
    return "a Basic swapped in if none" if deal.basic_rule is BasicRule.SWAP else "hand has a Basic"


def _format_mulligans(deal: GameSetup) -> str:
    if not deal.mulligans:
        return ""
    kind = "London mulligan" if deal.game.mulligan is Mulligan.LONDON else "mulligan"
    free = f" ({deal.game.free_mulligans} free)" if deal.game.free_mulligans else ""
    return f"up to {format_count(deal.mulligans, kind)}{free}"


def _format_keep_rule(scenario: Scenario, deal: GameSetup) -> str:
    return (
        scenario.keep.format_reading(deal.cards, length=150)
        if scenario.keep
        else "those that give the best chance"
    )
