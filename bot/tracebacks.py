"""Traceback formatting for logs, without any user input."""

import traceback

# Exception attributes that hold a fixed error code or phrase from the OS, Discord or a database.
_ERROR_CODE_ATTRIBUTES = ("strerror", "status", "code", "sqlite_errorname", "sqlstate")
_MAX_CHAIN_LENGTH = 6


class WorkerError(Exception):
    """An unexpected exception in a worker process. `description` is its `format_traceback` output."""

    def __init__(self, message: str, description: str) -> None:
        super().__init__(message, description)
        self.description = description


def format_traceback(error: BaseException) -> str:
    """Return the traceback of `error` and its causes, with types and error codes but no messages.

    Messages are left out because any of them may quote a decklist, a query's parameters or a URL
    that holds a token.
    """
    parts: list[str] = []
    current_error: BaseException | None = error
    while current_error and len(parts) < _MAX_CHAIN_LENGTH:
        parts.append(
            "".join(traceback.format_tb(current_error.__traceback__)) + _format_type_and_codes(current_error)
        )
        if isinstance(current_error, WorkerError):
            parts.append(current_error.description)
        current_error = current_error.__cause__ or (
            None if current_error.__suppress_context__ else current_error.__context__
        )
    return "\nCaused by:\n".join(parts)


def _format_type_and_codes(error: BaseException) -> str:
    codes = (f"{name}={code}" for name in _ERROR_CODE_ATTRIBUTES if (code := getattr(error, name, None)))
    return " ".join([f"{type(error).__module__}.{type(error).__qualname__}", *codes])
