"""Atomic file replacement."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.errors import UserError


def is_same_file(first: Path, second: Path) -> bool:
    """Return whether two paths, which need not exist, refer to the same file."""
    try:
        return first.samefile(second)
    except OSError:
        return os.path.realpath(first) == os.path.realpath(second)


@contextmanager
def write_atomically(path: Path, *, private: bool = False, make_directory: bool = False) -> Iterator[Path]:
    """Yield an empty temporary file that replaces `path` if the block raises no exception.

    `private` sets the mode to 0600; otherwise an existing file's mode is kept.
    """
    try:
        target = Path(os.path.realpath(path))
        if make_directory:
            target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists() and not target.is_file():
            raise UserError(f"Cannot write {path}: it is a directory or a device, not a file.")
        temporary_path = target.with_name(f".{os.urandom(8).hex()}.draft")
        mode = target.stat().st_mode & 0o777 if target.exists() else 0o666
        temporary_path.touch(mode=0o600 if private else mode, exist_ok=False)
        try:
            yield temporary_path
            with temporary_path.open("rb+") as file:
                os.fsync(file.fileno())
            temporary_path.replace(target)
        finally:
            temporary_path.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error
