"""Errors that the user can correct. Any other exception is a bug.

Messages are plain text, which the caller escapes for display. Callers branch on an error's type and fields,
never on its message. Every error is picklable, since most are raised in a worker process.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bot.text_format import truncate_text

_EXCERPT_LENGTH = 30


class Span(NamedTuple):
    """The range `source[start:end]`, where `source` is the value of `option` exactly as the user typed it."""

    option: str
    start: int
    end: int
    source: str

    @property
    def text(self) -> str:
        return self.source[self.start : self.end]

    @property
    def is_partial(self) -> bool:
        """Whether this is a non-empty part of a named option's value, and not all of it."""
        return bool(self.option) and self.text not in ("", self.source.strip())

    def format_excerpt(self) -> str:
        """Return one line with this range between `»` and `«`, and a bounded context on each side."""
        before, text, after = self.source[: self.start], self.text, self.source[self.end :]
        before = before if len(before) <= _EXCERPT_LENGTH else "…" + before[-_EXCERPT_LENGTH:]
        text, after = (truncate_text(part, _EXCERPT_LENGTH) for part in (text, after))
        return " ".join(f"{before}»{text}«{after}".split())

    def replace_text(self, replacement: str) -> str:
        """Return `source` with this range replaced by `replacement`."""
        return self.source[: self.start] + replacement + self.source[self.end :]


class NameCandidate(NamedTuple):
    """A possible meaning of an unresolved name: `replacement` in place of `span` resolves to `label`."""

    label: str
    replacement: str
    span: Span | None = None


class Correction(NamedTuple):
    """A valid `value` for the `option` that was typed as `source`. An empty `option` is any deck option."""

    option: str
    source: str
    value: str

    def apply_to_options(self, options: Mapping[str, Any]) -> dict[str, Any] | None:
        """Return `options` with this correction, or None if no such option equals `source`."""
        names = (self.option,) if self.option else ("deck", "other")
        changes = {name: self.value for name in names if options.get(name) == self.source}
        return {**options, **changes} if changes else None


@dataclass(init=False)
class Example:
    """Option values that would work. `command` is empty when they apply to the command that failed."""

    command: str
    options: dict[str, object]

    def __init__(self, command: str = "", /, **options: object) -> None:
        self.command, self.options = command, options

    def format_slash_command(self) -> str:
        """Return the example in Discord's syntax: `/odds copies:3`, or `copies:3` with no `command`."""
        options = [f"{name}:{value}" for name, value in self.options.items()]
        return " ".join([f"/{self.command}", *options] if self.command else options)


@dataclass(eq=False)
class UserError(Exception):
    """A request that cannot be answered. The subclass identifies the cause, and `span` the invalid input."""

    message: str
    example: Example | None = None
    span: Span | None = field(default=None, kw_only=True)
    corrections: tuple[Correction, ...] = field(default=(), kw_only=True)

    def __str__(self) -> str:
        return self.message

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), tuple(getattr(self, name) for name in self.__match_args__), vars(self)


class QuerySyntaxError(UserError):
    """The text of an option does not follow its grammar."""


class SavedQuestionError(UserError):
    """A saved question does not parse. `span` locates its name in the text that refers to it."""


class InvalidDealError(UserError):
    """The deck or the deal cannot exist. A table leaves such a cell blank."""


class WorkLimitError(UserError):
    """The question exceeds the CPU or size limit."""


class OverloadedError(UserError):
    """The request is valid but there is no capacity for it. It can be retried."""


class GameRequiredError(UserError):
    """No option, deck or setting specifies the game. Discord prompts with a menu and stores the choice."""


@dataclass(eq=False)
class AmbiguousNameError(UserError):
    """A name does not resolve to exactly one symbol. Discord offers a button for each of `candidates`."""

    candidates: tuple[NameCandidate, ...] = ()


@dataclass(eq=False)
class IncompleteDeckError(UserError):
    """The deck named `deck` lacks its commander, or the types of some cards."""

    deck: str = ""


@dataclass(eq=False)
class AmbiguousSplitError(IncompleteDeckError):
    """It is ambiguous which cards of `deck` are shuffled. `choices` are the numbered alternatives."""

    choices: tuple[str, ...] = ()
