"""The loopback server's record of one interaction."""

import asyncio
import json
from dataclasses import dataclass, field
from time import perf_counter
from typing import NamedTuple

# Long, because it expires only when a test fails.
WAIT_TIMEOUT_SECONDS = 120

_DEFERRALS = (5, 6)
_EPHEMERAL = 64


class Upload(NamedTuple):
    """The value of an attachment option."""

    filename: str
    data: bytes


async def wait_until(predicate):
    """Poll `predicate` and return its first truthy result. Raises TimeoutError after WAIT_TIMEOUT_SECONDS."""
    async with asyncio.timeout(WAIT_TIMEOUT_SECONDS):
        while not (value := predicate()):  # noqa: ASYNC110  Most conditions are about another process.
            await asyncio.sleep(0.02)
    return value


@dataclass
class Exchange:
    """An interaction and everything that the bot sent in reply. Times are seconds since it was sent."""

    token: str
    expired: bool = False
    attempts: int = 0
    """Requests made with the token, failed ones included."""
    acknowledged_after: float | None = None
    answered_after: float | None = None
    private: bool = False
    messages: list = field(default_factory=list)
    files: dict = field(default_factory=dict)
    _sent_at: float = field(default_factory=perf_counter)
    _answer: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def text(self):
        """Every message so far, as JSON to search."""
        return json.dumps(self.messages, ensure_ascii=False)

    @property
    def buttons(self):
        """The `custom_id` of each button of the last message, by label."""
        rows = self.messages[-1].get("components") or []
        return {item.get("label"): item.get("custom_id") for row in rows for item in row["components"]}

    async def wait_for_answer(self):
        async with asyncio.timeout(WAIT_TIMEOUT_SECONDS):
            await self._answer.wait()
        return self

    async def wait_for_text(self, expected_text):
        """Wait for a message, initial or follow-up, that contains `expected_text`."""
        try:
            await wait_until(lambda: expected_text in self.text)
        except TimeoutError:
            raise AssertionError(f"Expected {expected_text!r} in {self.text}") from None
        return self

    def record_acknowledgement(self, kind, message, files):
        self.acknowledged_after = perf_counter() - self._sent_at
        self.private = bool(message.get("flags", 0) & _EPHEMERAL)
        if kind not in _DEFERRALS:
            self.add(message, files)

    def add(self, message, files):
        self.messages.append(message)
        self.files |= files
        if self.answered_after is None:
            self.answered_after = perf_counter() - self._sent_at
            self._answer.set()
