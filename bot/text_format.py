"""Formatting of counts, lists and quotations in user-facing messages."""

from collections.abc import Iterable, Sequence


def format_count(number: int, singular: str, plural: str = "") -> str:
    """Return `1 card` or `2 cards`."""
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def truncate_text(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def format_list(names: Iterable[str], conjunction: str = "and", maximum: int = 6) -> str:
    """Return `a, b and c`, or `a, b and 4 more` for a long list."""
    items = [truncate_text(name) for name in names]
    if len(items) > maximum:
        items[maximum - 1 :] = [f"{len(items) - maximum + 1} more"]
    if len(items) > 2 and any(", " in name for name in items):
        return f"{'; '.join(items[:-1])}; {conjunction} {items[-1]}"
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def format_names(names: Sequence[str], maximum: int = 6) -> str:
    """Join `names` with semicolons, since they may contain commas, and count those beyond `maximum`."""
    joined = "; ".join(names[:maximum])
    return f"{joined} and {len(names) - maximum} more" if len(names) > maximum else joined


def format_quoted(text: str) -> str:
    return f"“{truncate_text(text)}”"
