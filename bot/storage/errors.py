"""Translation of database driver exceptions into errors that a player or an operator can act on."""

import errno
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy import exc

from bot.errors import UserError

log = logging.getLogger(__name__)


class StorageUnavailableError(UserError):
    """The database is locked, full, corrupt or unreachable."""


@dataclass(eq=False)
class DatabaseLockedError(StorageUnavailableError):
    """Another transaction held a lock for longer than the timeout."""

    message: str = "The database is busy, so nothing was changed. Try again in a moment."


class CorruptDatabaseError(StorageUnavailableError):
    """The file is not a valid SQLite database."""


_DISK_FULL = (
    "The database's disk is full or failing, so nothing was changed. Whoever runs the bot must make room."
)
_READ_ONLY = "The database cannot be written to, so nothing was changed. Check its path and permissions."
_CORRUPT = "The database file is damaged, or is not a database. Whoever runs the bot must restore a backup."
_UNREACHABLE = (
    "The database cannot be reached. Try again in a moment, and check whether your change was saved."
)
_LOGIN_REFUSED = "PostgreSQL refused the user, password or client address of DRAWODDS_DATABASE_URL."
_UNKNOWN_DATABASE = "The database name in DRAWODDS_DATABASE_URL does not exist on the server."

# Prefixes of the result of `_get_error_code`.
_LOCKED_CODES = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_PROTOCOL", "55P03", "40", "57014")
_CORRUPT_CODES = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_INVALID_OPTION_CODES = ("42704", "22023", "55P02", "ClientConfigurationError")
# The first match applies.
_MESSAGES_BY_CODES = (
    (("SQLITE_FULL", "SQLITE_IOERR", "53100", "58", "ENOSPC", "EDQUOT", "EFBIG"), _DISK_FULL),
    (("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM", "25006", "42501"), _READ_ONLY),
    (("EACCES", "EPERM", "EROFS", "ENOTDIR", "EEXIST", "EISDIR"), _READ_ONLY),
    (("28",), _LOGIN_REFUSED),
    (("3D",), _UNKNOWN_DATABASE),
    (("08", "53", "57"), _UNREACHABLE),
)


@contextmanager
def translate_database_errors() -> Iterator[None]:
    """Raise operational database failures as StorageUnavailableError. Other exceptions propagate."""
    try:
        yield
    except Exception as error:
        cause = getattr(error, "orig", error)
        code = _get_error_code(cause)
        translated = _translate_error(error, cause, code)
        if translated is None:
            raise
        log.warning("Database unavailable: %s %s", type(cause).__name__, code)
        raise translated from error


def _translate_error(error: Exception, cause: object, code: str) -> StorageUnavailableError | None:
    """Return the translation of `error`, whose driver exception is `cause`, or None if it is a bug."""
    if code.startswith(_LOCKED_CODES):
        return DatabaseLockedError()
    if code.startswith(_CORRUPT_CODES):
        return CorruptDatabaseError(_CORRUPT)
    if code.startswith(_INVALID_OPTION_CODES):
        # The driver's text names the option. An error from a statement could quote user data instead.
        if getattr(error, "statement", None):
            return None
        return StorageUnavailableError(f"An option in DRAWODDS_DATABASE_URL was refused: {cause}.")
    for prefixes, message in _MESSAGES_BY_CODES:
        if code.startswith(prefixes):
            return StorageUnavailableError(message)
    if isinstance(error, OSError | exc.TimeoutError) or getattr(error, "connection_invalidated", False):
        return StorageUnavailableError(_UNREACHABLE)
    return None


def _get_error_code(error: object) -> str:
    """Return the errno name, SQLite error name, PostgreSQL SQLSTATE or class name of `error`."""
    if isinstance(error, OSError):
        return errno.errorcode.get(error.errno or 0, "")
    code = getattr(error, "sqlite_errorname", None) or getattr(error, "sqlstate", None)
    return code or type(getattr(error, "orig", error)).__name__
