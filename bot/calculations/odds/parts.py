"""The breakdown of a compound query: each part's probability, and each alternative's marginal gain."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from bot.calculations.scenario.model import Scenario
from bot.engine.cpu_limit import check_cpu_limit, limit_cpu_time
from bot.errors import UserError
from bot.models.report import Points, Ranking, Row, Section, Series
from bot.query.question import Question
from bot.query.tree import Join

_MAX_SHOWN_PARTS = 6


@contextmanager
def limit_optional_work(seconds: float = 0.3) -> Iterator[None]:
    """Abandon the block after `seconds` of CPU time or on a UserError, without failing the report."""
    with suppress(UserError), limit_cpu_time(seconds):
        yield


@dataclass(frozen=True, slots=True)
class PartBreakdown:
    title: str
    is_disjunction: bool
    rows: tuple[Row, ...]
    """The parts computed within the time limit, in order."""
    part_count: int
    combined: Fraction | None
    """The probability of the union of the alternatives, under the same rules as the rows."""

    def build_section(self, maximum: int = _MAX_SHOWN_PARTS) -> Section:
        rows = self.rows[: maximum - (self.part_count > maximum)]
        hidden_count = self.part_count - len(rows)
        if not self.is_disjunction:
            return Section(self.title, rows, notes=(f"… and {hidden_count} more.",) if hidden_count else ())
        if hidden_count and self.combined is not None:
            added = sum(value.change for row in rows for value in row.values if isinstance(value, Points))
            rows += (Row(f"the other {hidden_count}", (None, Points(self.combined - added))),)
        return Section(self.title, rows, notes=("Each alone, then the points it adds to those above it.",))

    def build_details(self) -> Section:
        columns = ("Alternative", "Alone", "Adds") if self.is_disjunction else ("Part", "Chance")
        return replace(self.build_section(self.part_count), columns=columns)

    def build_chart(self, combined: Fraction) -> Ranking:
        rows = self.rows[:_MAX_SHOWN_PARTS]
        probabilities = (value for row in rows for value in row.values if isinstance(value, Fraction))
        labels = ("Any of them" if self.is_disjunction else "All together", *(row.label for row in rows))
        return Ranking(self.title, labels, (Series("Chance", (combined, *probabilities)),))


def build_part_breakdown(
    scenario: Scenario, question: Question, combined: Fraction, *, brief: bool
) -> PartBreakdown | None:
    """Return the parts of `question` by draws alone; if `brief`, the first few. `combined` is its result."""
    operator, parts = question.split_parts()
    draws_only = scenario.with_draws_only()
    # Optimal play differs from part to part, so probabilities under it would not be additive.
    title_suffix = (
        ", by draws alone" if scenario.effects else ", without mulligans" if scenario.mulligans else ""
    )
    rows: list[Row] = []
    union, before = None, Fraction()
    with limit_optional_work():
        union = draws_only.compute_probability(question) if title_suffix and operator == "or" else combined
        for number, part in enumerate(parts[:_MAX_SHOWN_PARTS] if brief else parts, 1):
            check_cpu_limit()
            probability = draws_only.compute_probability(part)
            if operator != "or":
                rows.append(Row(part.format_label(), (probability,)))
                continue
            prefix = question.with_target(Join("or", tuple(earlier.target for earlier in parts[:number])))
            known = {1: probability, len(parts): union}
            after = known[number] if number in known else draws_only.compute_probability(prefix)
            rows.append(Row(part.format_label(), (probability, Points(after - before))))
            before = after
    title = ("Each alternative" if operator == "or" else "Each part alone") + title_suffix
    return PartBreakdown(title, operator == "or", tuple(rows), len(parts), union) if rows else None
