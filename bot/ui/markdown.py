"""Escaping user input so that it cannot format, link, mention or close a code block."""

import re

_MARKUP = re.compile(
    r"""[\\*_~|`\[\]<]                # formatting, masked links, mentions and timestamps
      | :(?=//|[\w+-]+:)              # links and :emoji:
      | ^[ \t]*(?:[#>]|[+-](?!\d))    # headings, quotes and lists
    """,
    re.VERBOSE | re.MULTILINE,
)
_NUMBERED_LIST_ITEM = re.compile(r"^([ \t]*\d+)([.)] )", re.MULTILINE)
# A backslash does not escape these, so a zero-width space is inserted.
_UNESCAPABLE = re.compile(r"@(?=everyone|here)|\bwww(?=\.)|\bdiscord(?:app)?(?=\.\w)", re.IGNORECASE)
ZERO_WIDTH_SPACE = "\N{ZERO WIDTH SPACE}"


def measure_length(text: str) -> int:
    """Return the length of `text` in UTF-16 code units, the strictest of Discord's measures."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def truncate_utf16(text: str, limit: int) -> str:
    """Truncate `text` to `limit` UTF-16 code units, including the ellipsis that marks a truncation."""
    if measure_length(text) <= limit:
        return text
    return text.encode("utf-16-le", "surrogatepass")[: 2 * (limit - 1)].decode("utf-16-le", "ignore") + "…"


def escape_markdown(text: str, limit: int | None = None) -> str:
    """Return Markdown that shows `text` as written, truncated to `limit` characters once escaped."""
    escaped = _MARKUP.sub(lambda match: f"{match[0][:-1]}\\{match[0][-1]}", text)
    escaped = _UNESCAPABLE.sub(rf"\g<0>{ZERO_WIDTH_SPACE}", _NUMBERED_LIST_ITEM.sub(r"\1\\\2", escaped))
    if limit is None or measure_length(escaped) <= limit:
        return escaped
    prefix = truncate_utf16(escaped, limit)[:-1]
    dangling_backslash_count = (len(prefix) - len(prefix.rstrip("\\"))) % 2
    return prefix[: len(prefix) - dangling_backslash_count] + "…"


def format_inline_code(text: str, limit: int) -> str:
    """Return `text` in a code span that it cannot close, of at most `limit` characters. A span wraps."""
    content = " ".join(text.splitlines()).replace("`", f"{ZERO_WIDTH_SPACE}`{ZERO_WIDTH_SPACE}")
    return f"``{truncate_utf16(content, limit - 4)}``"


def format_code_block(text: str, limit: int | None = None) -> str:
    """Return `text` in a code block that it cannot close, of at most `limit` characters in all."""
    content = text.replace("`", f"`{ZERO_WIDTH_SPACE}")
    return f"```\n{content if limit is None else truncate_utf16(content, limit - 8)}\n```"
