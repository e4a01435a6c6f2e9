"""Recompute `decks.name_key` with the marks that distinguish letters, and record every change in `undos`."""

import re
import unicodedata

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_ASCII_PUNCTUATION = str.maketrans("‘’‚´`“”„‐‑‒–—−", "'''''\"\"\"------")
_OPTIONAL_MARKS = re.compile(
    "(?<![\u0400-\u052f])[\u0300-\u036f]|(?<![\u0413\u041a\u0433\u043a])\u0301|[\u0300\u0345\u034f]"
    "|[\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20dc\ufe20-\ufe2f]"
    "|[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u064b-\u0652\u0670]"
    "|[\ufe00-\ufe0f\U000e0100-\U000e01ef]"
)


def _compute_name_key(name: str) -> str:
    """A frozen copy of `bot.names.fold`. It drops only marks that 0001 dropped, so keys stay unique."""
    decomposed = unicodedata.normalize("NFKD", name.translate(_ASCII_PUNCTUATION))
    visible = "".join(character for character in decomposed if unicodedata.category(character) != "Cf")
    return " ".join(unicodedata.normalize("NFC", _OPTIONAL_MARKS.sub("", visible).casefold()).split())


def upgrade() -> None:
    connection = op.get_bind()
    changed_keys = [
        {"id": row.id, "name_key": name_key}
        for row in connection.execute(sa.text("SELECT id, name, name_key FROM decks"))
        if (name_key := _compute_name_key(row.name)) != row.name_key
    ]
    if changed_keys:
        connection.execute(sa.text("UPDATE decks SET name_key = :name_key WHERE id = :id"), changed_keys)

    op.add_column("undos", sa.Column("state", sa.Text, nullable=False, server_default="undo"))
    op.add_column("undos", sa.Column("description", sa.Text, nullable=False, server_default=""))
    op.add_column("undos", sa.Column("guild_ids", sa.Text, nullable=False, server_default=""))
    op.execute("UPDATE undos SET state = 'redo', action = 'overwrite' WHERE action = 'undo'")
