"""Add `users.ban_list`. NULL is the default list."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("users", sa.Column("ban_list", sa.Text))
