"""Effects that a user describes in a few words, such as `look 5 take 1 starter, once a turn`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from bot import limits
from bot.errors import QuerySyntaxError, Span
from bot.games.effects.definition import (
    EVERY_CARD,
    ONCE_PER_TURN_FLAG,
    SUPPORTER_FLAG,
    Area,
    Draw,
    Effect,
    Look,
    Move,
    Step,
    build_search,
    get_turn_flag,
)
from bot.games.effects.filters import ANY_CARD, CardFilter, Criteria
from bot.games.play.grammar import NUMBER_WORDS, merge_effects, parse_number
from bot.query.words import BOUND_NAME

MAX_TEXT_LENGTH = 200
MAX_COUNT = 20
MAX_CLAUSE_COUNT = 8
SYNTAX_HELP = (
    "Join these with commas: “search 1 NAME”, “look 5 take 1 NAME”, “draw 2”, “discard 1”, “discard hand”, "
    "“shuffle hand”, “once a turn”, “from turn 3”, “supporter”, “stays in play”."
)

_OPTION = "effect"
_NUMBER = rf"(\d+|{'|'.join(NUMBER_WORDS)})"
_CARDS = r"(?: cards?)?"
_SEPARATOR = re.compile(
    r'(?i)\[\[.+?\]\](?!\])|"[^"]*"|“[^”]*”|([,;\n]|\.\s*$|\b(?:and|then)\s+(?=then|search|look|draw|discard|shuffle))'
)
_REST_AREAS = {"bottom": Area.BOTTOM, "top": Area.TOP, "shuffle": Area.LIBRARY, "discard": Area.DISCARD}
_ANY_CARD_WORDS = re.compile(r"(?i)(?:any|anything|(?:any )?cards?|of them)")


def parse_user_effect(text: str, resolve_cards: Callable[[str], int]) -> tuple[Effect, ...]:
    """Return the value of `PlayQuestion.overrides` for a card that `text` describes.

    `resolve_cards` maps a name or tag, without its quotes, to a mask over `deal.cards`; its errors propagate.
    Raise QuerySyntaxError, with the span of the invalid clause, if `text` does not parse.
    """
    whole = Span(_OPTION, 0, len(text), text)
    # Binding lengthens names, and must not invalidate an effect.
    if len(text) > limits.QUESTION_CHARACTERS or len(BOUND_NAME.sub("", text)) > MAX_TEXT_LENGTH:
        raise QuerySyntaxError(f"An effect has at most {MAX_TEXT_LENGTH} characters, not {len(text):,}.")
    spans = list(_iter_clauses(text))
    if len(spans) > MAX_CLAUSE_COUNT:
        raise QuerySyntaxError(f"An effect has at most {MAX_CLAUSE_COUNT} parts, not {len(spans)}.")
    parser = _EffectParser(resolve_cards)
    for span in spans:
        parser.add_clause(span)
    effect = parser.effect
    if not any(
        isinstance(s, Draw) or (isinstance(s, Move) and s.destination is Area.HAND) for s in effect.steps
    ):
        raise QuerySyntaxError(f"An effect must search, take or draw a card. {SYNTAX_HELP}", span=whole)
    return (effect,)


def _iter_clauses(text: str) -> Iterator[Span]:
    """Yield the non-empty ranges between the separators that are outside quotes and bound names."""
    separators = [match.span() for match in _SEPARATOR.finditer(text) if match[1]]
    start = 0
    for end, next_start in [*separators, (len(text), len(text))]:
        if clause := text[start:end].strip():
            start = text.index(clause, start)
            yield Span(_OPTION, start, start + len(clause), text)
        start = next_start


class _EffectParser:
    def __init__(self, resolve_cards: Callable[[str], int]) -> None:
        self.effect = Effect()
        self._resolve_cards = resolve_cards
        self._span = Span(_OPTION, 0, 0, "")
        take = rf"(?:take|add|keep)(?: up to)?(?: {_NUMBER})?(?: (.+))?"
        look = rf"look(?: at)?(?: the)?(?: top)? {_NUMBER}{_CARDS}"
        rest = r"(?:put )?(?:the )?rest (?:(?:on|to|at) )?(?:the )?(bottom|top|shuffle|discard)(?:d|ed)?"
        self._rules: list[tuple[str, Callable[..., None]]] = [
            (rf"{look}(?:(?: and)? {take})?", self._add_look),
            (take, self._add_take),
            (rest, self._set_rest_area),
            (r"(shuffle|discard) (?:the )?rest", self._set_rest_area),
            (rf"search(?: (?:your |the )?deck)?(?: for)?(?: up to)?(?: {_NUMBER})? (.+)", self._add_search),
            (rf"draw (until|up to|to)? ?(?:you have )?{_NUMBER}{_CARDS}", self._add_draw),
            (
                r"(discard|shuffle) (?:your |the )?hand(?: in(?:to (?:your |the )?deck)?)?",
                self._add_hand_move,
            ),
            (rf"discard {_NUMBER}(?: (.+))?", self._add_discard),
            (r"once (?:a|per|each) turn", lambda: self._add_limit(ONCE_PER_TURN_FLAG)),
            (r"supporter", lambda: self._add_limit(SUPPORTER_FLAG)),
            (rf"from turn {_NUMBER}", self._set_first_turn),
            (r"stays in play", self._keep_in_play),
        ]

    def add_clause(self, span: Span) -> None:
        self._span = span
        for pattern, apply_rule in self._rules:
            if match := re.fullmatch(pattern, " ".join(span.text.split()), re.IGNORECASE):
                apply_rule(*match.groups())
                return
        raise self._build_error(f"is not an effect. {SYNTAX_HELP} Put a name that has a comma in quotes.")

    def _build_error(self, predicate: str) -> QuerySyntaxError:
        return QuerySyntaxError(f"“{self._span.text}” {predicate}", span=self._span)

    def _parse_count(self, word: str | None) -> int:
        count = parse_number(word or "1")
        if not 1 <= count <= MAX_COUNT:
            raise self._build_error(f"needs a number from 1 to {MAX_COUNT}, not {count}.")
        return count

    def _parse_filter(self, name: str | None) -> CardFilter:
        if name is None or _ANY_CARD_WORDS.fullmatch(name):
            return ANY_CARD
        if name.isdecimal():
            raise self._build_error("needs a card name or a tag after the number.")
        quoted = re.fullmatch(r'["“]([^"“”]+)["”]', name)
        return (Criteria(card_mask=self._resolve_cards(quoted[1] if quoted else name)),)

    def _add_steps(self, *steps: Step) -> None:
        self.effect = merge_effects(self.effect, Effect(steps))

    def _add_search(self, count: str | None, name: str) -> None:
        self._add_steps(build_search(self._parse_filter(name), self._parse_count(count)))

    def _add_draw(self, until: str | None, count: str) -> None:
        self._add_steps(Draw(self._parse_count(count), until=until is not None))

    def _add_look(self, count: str, take_count: str | None, name: str | None) -> None:
        self._add_steps(Look(self._parse_count(count)), Move(Area.REVEALED, Area.BOTTOM, EVERY_CARD))
        if re.search(r"(?i)\b(?:take|add|keep)\b", self._span.text):
            self._add_take(take_count, name)

    def _split_look(self) -> tuple[list[Step], Move]:
        """Return the steps before the move that ends the latest look, and that move."""
        *steps, rest = self.effect.steps or [None]
        if not (isinstance(rest, Move) and rest.source is Area.REVEALED):
            raise self._build_error("must follow a look, as in “look 5 take 1 starter, rest shuffled”.")
        return list(self.effect.steps[: len(steps)]), rest

    def _add_take(self, count: str | None, name: str | None) -> None:
        steps, rest = self._split_look()
        look_count = [step.count for step in steps if isinstance(step, Look)][-1]
        if (take_count := self._parse_count(count)) > look_count:
            raise self._build_error(f"takes {take_count} cards, but looks at only {look_count}.")
        card_filter = self._parse_filter(name)
        take = Move(Area.REVEALED, Area.HAND, take_count, card_filter, optional=card_filter != ANY_CARD)
        self.effect = replace(self.effect, steps=(*steps, take, rest))

    def _set_rest_area(self, word: str) -> None:
        steps, rest = self._split_look()
        self.effect = replace(
            self.effect, steps=(*steps, replace(rest, destination=_REST_AREAS[word.lower()]))
        )

    def _add_discard(self, count: str, name: str | None) -> None:
        discard = Move(Area.HAND, Area.DISCARD, self._parse_count(count), self._parse_filter(name))
        self.effect = merge_effects(self.effect, Effect(costs=(discard,)))

    def _add_hand_move(self, verb: str) -> None:
        self._add_steps(Move(Area.HAND, _REST_AREAS[verb.lower()], EVERY_CARD))

    def _add_limit(self, flag: str) -> None:
        flags = frozenset({flag})
        self.effect = merge_effects(self.effect, Effect(sets_flags=flags, blocked_by=flags))

    def _set_first_turn(self, turn: str) -> None:
        earlier_turns = frozenset(map(get_turn_flag, range(1, self._parse_count(turn))))
        self.effect = merge_effects(self.effect, Effect(blocked_by=earlier_turns))

    def _keep_in_play(self) -> None:
        self.effect = replace(self.effect, destination=Area.FIELD)
