"""The question that Kith has asked."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "questions",
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("asked_at", sa.Integer, nullable=False),
        sa.Column("sentence", sa.Text, nullable=False),
        sa.Column("task_ids", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("seq", name="pk_questions"),
    )
