"""The messages between the bot and a worker: length-prefixed pickles."""

import pickle
from collections.abc import Callable
from struct import Struct
from typing import Any, NamedTuple

LENGTH = Struct("!I")


class Job(NamedTuple):
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    seconds: float
    """The CPU time limit."""


class Outcome(NamedTuple):
    value: Any = None
    error: Exception | None = None
    timed_out: bool = False
    """Whether the CPU limit expired, in which case `value` may be incomplete."""
    exceeds_memory_limit: bool = False
    """Whether the worker's resident memory is so high that it must be replaced."""


def encode_message(message: Job | Outcome) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(data)) + data
