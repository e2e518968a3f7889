"""Mood and the relationship."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def _belongs(table: str, column: str, to: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [to], name=f"fk_{table}_{column}", ondelete="CASCADE")


def upgrade() -> None:
    op.create_table(
        "moods",
        sa.Column("assistant_id", sa.Text, nullable=False),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("through", "at")),
        sa.Column("pulls", sa.Text, nullable=False),
        *(sa.Column(name, sa.Float, nullable=False) for name in ("lift", "familiarity", "trust")),
        sa.Column("hushed_on", sa.Date),
        sa.PrimaryKeyConstraint("assistant_id", name="pk_moods"),
        _belongs("moods", "assistant_id", "assistants.id"),
    )
    op.create_table(
        "mentions",
        *(sa.Column(name, sa.Text, nullable=False) for name in ("assistant_id", "kind", "key")),
        sa.Column("day", sa.Date, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("words", "conversation_id")),
        sa.Column("exchange", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("assistant_id", "kind", "key", "day", name="pk_mentions"),
        _belongs("mentions", "assistant_id", "assistants.id"),
        _belongs("mentions", "conversation_id", "conversations.id"),
    )
