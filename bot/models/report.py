"""The result of a calculation, independent of its output format: embed, terminal, CSV or PDF.

Every string is plain text and may contain user input, so each renderer escapes it. Probabilities remain
exact fractions until they are rendered.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeAlias

from bot.models.request import Request


@dataclass(frozen=True, slots=True)
class Points:
    """The difference between two probabilities, shown with its sign in percentage points."""

    change: Fraction


@dataclass(frozen=True, slots=True)
class Average:
    """A number of cards or mulligans, shown with decimals."""

    value: Fraction


Value: TypeAlias = Fraction | Points | Average | int | str | None
"""A bare Fraction is a probability. It, or the change of Points, may be an Estimate. None is a blank cell."""


class LongNote(str):
    """A report note that Discord shows under Details, with `summary`, if any, in the summary instead."""

    summary: str

    def __new__(cls, text: str, summary: str = "") -> "LongNote":
        note = super().__new__(cls, text)
        note.summary = summary
        return note


@dataclass(frozen=True, slots=True)
class Row:
    label: str
    values: tuple[Value, ...] = ()
    marked: bool = False
    marked_cells: frozenset[int] = frozenset()
    """The indexes into `values` that a text table marks, in place of the whole row."""


@dataclass(frozen=True, slots=True)
class Section:
    """A list of labelled values or, with `columns`, a table. `columns` starts with the labels' heading."""

    title: str
    rows: tuple[Row, ...] = ()
    columns: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    is_excerpt: bool = False
    """The report's details have the same figures, so an output of both omits this section."""
    summary_rows: Sequence[int] | None = field(default=None, compare=False)
    """The indexes of the rows in Discord's summary: None for all, () to show it only in Details."""


@dataclass(frozen=True, slots=True)
class Series:
    name: str
    probabilities: tuple[Fraction | None, ...]


@dataclass(frozen=True, slots=True)
class Bars:
    """A distribution: vertical bars over short labels. The indices in `marked` are highlighted."""

    title: str
    axis: str
    labels: tuple[str, ...]
    series: tuple[Series, ...]
    marked: frozenset[int] = frozenset()


@dataclass(frozen=True, slots=True)
class Ranking:
    """Labelled values as horizontal bars, top to bottom. With `points` they are signed differences."""

    title: str
    labels: tuple[str, ...]
    series: tuple[Series, ...]
    points: bool = False


@dataclass(frozen=True, slots=True)
class Lines:
    title: str
    axis: str
    labels: tuple[str, ...]
    series: tuple[Series, ...]
    target: Fraction | None = None


@dataclass(frozen=True, slots=True)
class HeatMap:
    title: str
    row_axis: str
    column_axis: str
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    cells: tuple[tuple[Fraction | None, ...], ...]
    marked: frozenset[tuple[int, int]] = frozenset()


Chart: TypeAlias = Bars | Ranking | Lines | HeatMap


@dataclass(frozen=True, slots=True)
class NextQuestion:
    """A follow-up request, shown as a button."""

    label: str
    request: Request


@dataclass(frozen=True, slots=True)
class Report:
    headline: Fraction | str
    """Shown first and large: the probability, or a short verdict."""
    reading: str
    """One line on how the question was read and which rules were used."""
    caption: str = ""
    """The event that `headline` refers to, if `reading` does not state it."""
    notes: tuple[str, ...] = ()
    sections: tuple[Section, ...] = ()
    """The summary, sized for a phone screen."""
    chart: Chart | None = None
    details: tuple[Section, ...] = ()
    """The derivation and any long tables, shown by the Details button and in exports."""
    assumptions: tuple[tuple[str, str], ...] = ()
    """Every input and rule that the results depend on, as name and value, for exports."""
    next_questions: tuple[NextQuestion, ...] = ()
    data: Mapping[str, Any] = field(default_factory=dict)
    """What `--json` prints. Fractions are written as strings."""

    @property
    def all_sections(self) -> tuple[Section, ...]:
        """The summary and the details, without the summary sections that the details repeat or extend."""
        titles = {section.title for section in self.details if section.title}
        summary = (
            section
            for section in self.sections
            if not (section.is_excerpt or section.title in titles or section in self.details)
        )
        return (*summary, *self.details)


def build_notes_sections(notes: Iterable[str]) -> tuple[Section, ...]:
    """Return a section of `notes` for a report's details, or none if there are no notes."""
    section = Section("Notes", notes=tuple(notes))
    return (section,) if section.notes else ()
