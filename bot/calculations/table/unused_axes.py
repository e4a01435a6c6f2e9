"""Detection of table axes that cannot affect the question, and the errors that name the intended axis."""

import re
from collections.abc import Iterable, Sequence

from bot.calculations.scenario.model import Scenario
from bot.calculations.table.axes import Axis
from bot.engine.cpu_limit import check_cpu_limit
from bot.engine.goal import OPENING, Zone
from bot.errors import Example, UserError
from bot.games.rules import BasicRule
from bot.text_format import format_quoted

_OPTION_SYNONYMS = {
    "drawn": r"(?:opening |starting )?hands?(?: ?size)?|(?:cards? )?(?:seen|in hand)|cards? drawn|"
    r"drawn cards|draws|sample(?: size)?",
    "size": r"(?:main )?(?:deck|library|population)(?: ?size)?|sizes|cards in (?:the )?deck|total cards",
    "turn": r"(?:by|on) turn|turn number|rounds?",
    "mulligans": r"mulls?",
    "extra": r"(?:extra|bonus) (?:cards|draws?)",
    "copies": r"copy count|number of copies|copies in (?:the )?deck",
    "want": r"wanted|needed|at least",
}
# These are also plausible group names, so they are consulted only for an axis that is already refused.
_AMBIGUOUS_SYNONYMS = {"draw": "drawn", "cards": "drawn", "hits": "copies", "outs": "copies"}
_DEADLINE = re.compile(r"\s+(?:(?:by|on) turn \w+|in opening(?: hand)?)", re.IGNORECASE)


def find_intended_option(name: str) -> str | None:
    """Return the option for which `name` is a synonym, such as `drawn` for "hand size"."""
    words = re.sub(r"[\s_-]+", " ", name)
    return next(
        (option for option, pattern in _OPTION_SYNONYMS.items() if re.fullmatch(pattern, words)), None
    )


def build_synonym_error(parameter: str, axis: Axis, option: str) -> UserError:
    return UserError(
        f"{format_quoted(axis.name)} in {parameter} is not an axis, and the question counts no card "
        "or tag of that "
        f"name. The table axis for it is {option}.",
        Example(**{"rows" if parameter == "vary" else parameter: f"{option} {_format_values(axis)}"}),
    )


def check_unknown_axis(parameter: str, axis: Axis, scenario: Scenario) -> None:
    """Raise a UserError that names the intended axis, if `axis` cannot be the name of any card or tag."""
    if not axis.is_group or scenario.symbols.find_matches(axis.name):
        return
    if option := _AMBIGUOUS_SYNONYMS.get(axis.name):
        raise build_synonym_error(parameter, axis, option)
    if scenario.pool.is_anonymous:
        raise UserError(
            f"{format_quoted(axis.name)} in {parameter} is not an axis, and copies has no card "
            "names. The axes are "
            "copies, want, turn, drawn, extra, going, size, basics and mulligans.",
            Example(**{parameter: "drawn 5-7"}),
        )


def has_distinguishable_decks(scenario: Scenario, decks: Iterable[Sequence[int] | None]) -> bool:
    """Return False if two or more of `decks` can be dealt and the question cannot distinguish them."""
    first, deck_count = None, 0
    for deck in decks:
        check_cpu_limit()
        if deck is None:
            continue
        totals = [sum(deck[card] for card in cards) for cards in scenario.card_classes]
        first, deck_count = first or totals, deck_count + 1
        if totals != first:
            return True
    return deck_count < 2


def has_distinguishable_moments(scenario: Scenario, axis: Axis) -> bool:
    """Return whether the option of `axis` changes which cards the question counts, or the deal's rules."""
    values = axis.values if len(axis.values) > 1 else (axis.numbers[0], axis.numbers[0] + 1)
    signatures = set()
    for value in (values[0], values[-1]):
        variant = scenario.with_moment(**{axis.option: value})
        question, deal = variant.get_query(), variant.listed_deal
        scopes = question.scopes
        hand_size = deal.hand if deal.mulligans or OPENING in scopes else None
        starters = deal.starters if deal.basic_rule is not BasicRule.NONE else None
        # In Pokémon, the seat decides what may be played on turn 1.
        is_played = variant.effects and scopes != {OPENING}
        seat = deal.second and deal.game.has_basic_rule
        play_moment = (deal.get_last_moment(scopes), seat) if is_played else None
        signatures.add(
            (tuple(map(question.clock.get_scope, question.counts)), hand_size, starters, play_moment)
        )
    return len(signatures) > 1


def build_unused_axis_error(parameter: str, axis: Axis, scenario: Scenario) -> UserError:
    """Return the error for an `axis` that has no effect. `parameter` is `rows`, `columns` or `vary`."""
    if axis.cards:
        return _build_group_error(parameter, axis, scenario)
    question, want = scenario.get_query(), scenario.request.want or ""
    size_example = Example(**{parameter: f"size {scenario.pool.size}-{scenario.pool.size + 3}"})
    if axis.option == "going":
        if scenario.moment.drawn is not None:
            return UserError(
                "drawn sets how many cards you see, so going would change nothing. Give turn instead.",
                Example(turn=1, **{parameter: "going"}),
            )
        return UserError(
            f"In {scenario.game.title} this question counts the same cards going first and second, so going "
            f"would change nothing. Vary {'turn' if question.uses_moment else 'size'} instead.",
            Example(**{parameter: "turn 1-4"}) if question.uses_moment else size_example,
        )
    reason = f"Every part has its own deadline or is prized, so {axis.option} would change nothing."
    if axis.option == "extra":
        reason = "No part counts cards drawn after the opening hand, so extra would change nothing."
    if (undated := _DEADLINE.sub("", want)) != want:
        return UserError(
            f"{reason} Remove the deadline from the parts that should follow the axis.",
            Example(want=undated, **{parameter: f"{axis.option} {_format_values(axis)}"}),
        )
    if all(count.zone is Zone.PRIZES for count in question.counts) or question.has_deadlines:
        return UserError(f"{reason} Vary size, or ask a question with no deadline.", size_example)
    return UserError(
        f"{reason} Going second, hand traps are counted in the opening hand unless you give turn.",
        Example(turn=1, **{parameter: f"{axis.option} {_format_values(axis)}"}),
    )


def _build_group_error(parameter: str, axis: Axis, scenario: Scenario) -> UserError:
    if option := find_intended_option(axis.name.lower()) or _AMBIGUOUS_SYNONYMS.get(axis.name):
        return build_synonym_error(parameter, axis, option)
    counted_name = scenario.get_query().counts[0].names[0].label
    name = f'"{axis.name}"' if "," in axis.name else axis.name
    return UserError(
        f"The question does not count {format_quoted(axis.name)} separately, so varying it would "
        "change nothing. "
        f"Add it to want, or vary {format_quoted(counted_name)}. For the number of cards seen, the "
        "axis is drawn.",
        Example(
            want=f"{scenario.request.want or counted_name} and {name}",
            **{parameter: f"{name} {_format_values(axis)}"},
        ),
    )


def _format_values(axis: Axis) -> str:
    numbers = axis.numbers
    if len(numbers) > 1 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"{numbers[0]}-{numbers[-1]}"
    return ",".join(axis.labels)
