"""Reading rules text as a sequence of clauses, each of which contributes to one Effect."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from bot.games.effects.definition import Effect

NUMBER_WORDS = {"a": 1, "an": 1, "another": 1} | {
    word: number
    for number, word in enumerate(("one", "two", "three", "four", "five", "six", "seven", "eight"), start=1)
}
_LONG_NUMBER = re.compile(r"\d{6}")


class UnreadableTextError(ValueError):
    """The argument, a part of a card's rules text, matches no pattern."""


def parse_number(word: str) -> int:
    if word.isdecimal():
        return int(word)
    if word.lower() not in NUMBER_WORDS:
        raise UnreadableTextError(word)
    return NUMBER_WORDS[word.lower()]


class Grammar:
    """Clause patterns in order of priority, each with a function from its groups to a partial Effect."""

    def __init__(self, rules: Sequence[tuple[str, Callable[..., Effect]]]) -> None:
        self._rules = rules

    @cached_property
    def _compiled_rules(self) -> list[tuple[re.Pattern[str], Callable[..., Effect]]]:
        return [
            (re.compile(rf"(?:{pattern})(?!\w)[.,;]? ?", re.IGNORECASE), build_effect)
            for pattern, build_effect in self._rules
        ]

    def parse(self, text: str) -> Effect:
        """Return the effect of `text`. Raise UnreadableTextError unless clauses cover all of it."""
        if _LONG_NUMBER.search(text):
            raise UnreadableTextError(text)
        effect = Effect()
        while text:
            for pattern, build_effect in self._compiled_rules:
                if match := pattern.match(text):
                    effect = merge_effects(effect, build_effect(*match.groups()))
                    text = text[match.end() :]
                    break
            else:
                raise UnreadableTextError(text)
        return effect


def merge_effects(first: Effect, second: Effect) -> Effect:
    # A discard that follows other steps is no cost: it must not happen before them.
    return replace(
        first,
        costs=first.costs + (() if first.steps else second.costs),
        steps=first.steps + (second.costs if first.steps else ()) + second.steps,
        sets_flags=first.sets_flags | second.sets_flags,
        blocked_by=first.blocked_by | second.blocked_by,
        minimum_library_size=first.minimum_library_size + second.minimum_library_size,
        maximum_hand_size=min(first.maximum_hand_size, second.maximum_hand_size),
    )
