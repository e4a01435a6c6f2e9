"""The distribution of the count of one card set, and its derivation."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import comb

from bot.calculations.scenario.model import Scenario
from bot.engine.cpu_limit import check_cpu_limit
from bot.engine.goal import CountScope, Zone
from bot.games.rules import BasicRule
from bot.games.setup import GameSetup
from bot.models.report import Average, Bars, Row, Section, Series
from bot.query.question import Question
from bot.query.symbols import count_copies
from bot.query.tree import Count
from bot.text_format import format_list, truncate_text

_MAX_ROWS = 5
_MAX_BARS = 13


@dataclass(frozen=True, slots=True)
class Distribution:
    count: Count
    exactly: list[Fraction]
    derivation: Section
    deadline_label: str

    def matches_count(self, number: int) -> bool:
        return self.count.minimum <= number and (self.count.maximum is None or number <= self.count.maximum)

    def build_sections(self) -> tuple[Section, Section]:
        """Return a table of the values nearest `count`, and a summary with the range and the mean."""
        minimum, maximum = self.count.minimum, self.count.maximum
        at_most = list(accumulate(self.exactly))
        first = max(0, min((minimum or maximum or 0) - 1, len(self.exactly) - _MAX_ROWS))
        rows = tuple(
            Row(str(number), (exactly, 1 - at_most[number] + exactly, at_most[number]))
            for number, exactly in list(enumerate(self.exactly))[first : first + _MAX_ROWS]
        )
        mean = sum((number * exactly for number, exactly in enumerate(self.exactly)), Fraction())
        summary = [Row("on average", (Average(mean),))]
        if maximum is not None and 0 < minimum < maximum:
            summary.insert(
                0,
                Row(f"from {minimum} to {maximum}", (sum(self.exactly[minimum : maximum + 1], Fraction()),)),
            )
        return Section("How many", rows, ("", "Exactly", "At least", "At most")), Section("", tuple(summary))

    def build_chart(self) -> Bars:
        numbers = range(len(self.exactly))
        while len(numbers) > _MAX_BARS and min(self.exactly[numbers[0]], self.exactly[numbers[-1]]) < 0.001:
            numbers = numbers[1:] if self.exactly[numbers[0]] < self.exactly[numbers[-1]] else numbers[:-1]
        name = truncate_text(format_list((name.label for name in self.count.names), "or", 3), 34)
        different = "Different names" if self.count.different is not None else "Cards"
        return Bars(
            "Number of copies" if name == "copy" else f"Count of {name}",
            f"{different} {self.deadline_label}",
            tuple(map(str, numbers)),
            (Series("Exactly", tuple(self.exactly[number] for number in numbers)),),
            frozenset(index for index, number in enumerate(numbers) if self.matches_count(number)),
        )


def build_distribution(scenario: Scenario, question: Question, count: Count) -> Distribution:
    """Return the distribution of `count`, the only term of `question`."""
    deal = scenario.deal
    scope, deadline_label = question.clock.get_scope(count), question.clock.format_deadline(count)
    if deal.basic_rule is BasicRule.NONE and question.given is None and count.different is None:
        copies = count_copies(deal.cards, count.cards)
        return Distribution(
            count,
            *_compute_hypergeometric(deal.size, copies, _count_cards_in_scope(deal, scope)),
            deadline_label,
        )
    exactly = scenario.compute_distribution(count.cards, scope, count.different or (), question.given)
    rows = tuple(
        Row(str(number), (str(probability), probability)) for number, probability in enumerate(exactly)
    )
    reason = "different names are counted" if count.different is not None else "not every shuffle counts"
    note = f"No single formula applies, as {reason}. Each fraction comes from counting every deal."
    return Distribution(
        count, exactly, Section("Working", rows, ("x", "Fraction", "Chance"), (note,)), deadline_label
    )


def _count_cards_in_scope(deal: GameSetup, scope: CountScope) -> int:
    prizes = deal.game.prizes or 0
    if scope.zone is Zone.DECK:
        return deal.size - scope.seen - prizes
    return {Zone.OPENING: deal.hand, Zone.PRIZES: prizes}.get(scope.zone, scope.seen)


def _compute_hypergeometric(size: int, copies: int, drawn: int) -> tuple[list[Fraction], Section]:
    hand_count, exactly, rows = comb(size, drawn), [], []
    for number in range(min(copies, drawn) + 1):
        check_cpu_limit()
        hits, misses = comb(copies, number), comb(size - copies, drawn - number)
        probability = Fraction(hits * misses, hand_count)
        exactly.append(probability)
        rows.append(
            Row(str(number), (hits, misses, hits * misses, hand_count, str(probability), probability))
        )
    columns = ("x", "C(K,x)", "C(N-K,n-x)", "Product", "C(N,n)", "Fraction", "Chance")
    notes = (
        "The chance of exactly x is C(K,x) × C(N-K,n-x) ÷ C(N,n).",
        f"Here N = {size} cards in the deck, K = {copies} that count, and n = {drawn} looked at.",
    )
    return exactly, Section("Working", tuple(rows), columns, notes)
