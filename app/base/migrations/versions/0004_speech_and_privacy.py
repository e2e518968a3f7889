"""Private tasks, how each task sounds, and where a message comes from."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for table in ("tasks", "messages"):
        op.add_column(table, sa.Column("private", sa.Boolean, nullable=False, server_default="0"))
        op.add_column(table, sa.Column("speech", sa.Text))
    op.add_column("messages", sa.Column("source", sa.Text, nullable=False, server_default="user"))
    op.add_column("messages", sa.Column("assistant_id", sa.Text))
