"""Substrings of an option's value that keep their position in it, so that errors can carry a span."""

from bisect import bisect_left, bisect_right
from typing import Self

from bot.errors import Span
from bot.normalization import normalize_name


class SourceText(str):
    """A string and the `span` of the user's input that it was parsed from.

    String methods return a plain `str`. Use `get_slice` to keep the span.
    """

    span: Span

    def __new__(cls, text: str, span: Span | None = None) -> Self:
        instance = super().__new__(cls, text)
        instance.span = span or Span("", 0, len(text), str(text))
        return instance

    @classmethod
    def from_option(cls, option: str, value: str) -> Self:
        """Return the whole `value` of `option`."""
        return cls(value, Span(option, 0, len(value), str(value)))

    def get_slice(self, start: int, end: int | None = None) -> "SourceText":
        """Return `self[start:end]` without surrounding whitespace. `self` must be as long as its span."""
        text = self[start:end]
        offset = self.span.start + start + len(text) - len(text.lstrip())
        text = text.strip()
        return SourceText(text, Span(self.span.option, offset, offset + len(text), self.span.source))

    def locate_normalized(self, start: int, end: int) -> Span:
        """Return the span of the input that normalizes to `normalize_name(self)[start:end]`."""

        def measure_prefix(length: int) -> int:
            return len(normalize_name(self[:length]))

        lengths = range(len(self) + 1)
        source_start = bisect_right(lengths, start, key=measure_prefix) - 1
        # The first bound includes trailing combining marks; the second, a character that expands past `end`.
        source_end = max(
            bisect_right(lengths, end, key=measure_prefix) - 1, bisect_left(lengths, end, key=measure_prefix)
        )
        return self.get_slice(source_start, source_end).span


def get_span(text: str) -> Span | None:
    """Return the span of `text` if it is a SourceText."""
    return text.span if isinstance(text, SourceText) else None


def to_source_text(text: str, option: str = "") -> SourceText:
    """Return `text` if it has a span, and otherwise `text` as the whole value of `option`."""
    return text if isinstance(text, SourceText) else SourceText.from_option(option, text)
