"""Decks, shares, undo history, settings and button state."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "decks",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("user_id", sa.BigInteger, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("name_key", sa.Text, nullable=False),
        sa.Column("saved_at", sa.Double, nullable=False),
        sa.Column("game", sa.Text),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("decklist", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_decks"),
        sa.UniqueConstraint("user_id", "name_key", name="uq_decks_user_id_name_key"),
    )
    op.create_table(
        "shares",
        sa.Column("guild_id", sa.BigInteger, nullable=False),
        sa.Column("deck_id", sa.Text, nullable=False),
        sa.Column("user_id", sa.BigInteger, nullable=False, index=True),
        sa.PrimaryKeyConstraint("guild_id", "deck_id", name="pk_shares"),
    )
    op.create_table(
        "undos",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("user_id", sa.BigInteger, nullable=False, index=True),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("expires_at", sa.Double, nullable=False, index=True),
        sa.Column("deck_id", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("game", sa.Text),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("decklist", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_undos"),
    )
    op.create_table(
        "users",
        sa.Column("user_id", sa.BigInteger, nullable=False, autoincrement=False),
        sa.Column("game", sa.Text),
        sa.Column("last_deck_id", sa.Text),
        sa.PrimaryKeyConstraint("user_id", name="pk_users"),
    )
    op.create_table(
        "servers",
        sa.Column("guild_id", sa.BigInteger, nullable=False, autoincrement=False),
        sa.Column("game", sa.Text),
        sa.PrimaryKeyConstraint("guild_id", name="pk_servers"),
    )
    op.create_table(
        "memberships",
        sa.Column("guild_id", sa.BigInteger, nullable=False, autoincrement=False),
        sa.Column("application_id", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("guild_id", name="pk_memberships"),
    )
    op.create_table(
        "buttons",
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("user_id", sa.BigInteger, nullable=False, index=True),
        sa.Column("expires_at", sa.Double, nullable=False, index=True),
        sa.Column("payload", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_buttons"),
    )
    op.create_table(
        "notes",
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("value", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_notes"),
    )
