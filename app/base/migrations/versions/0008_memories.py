"""Memories, promises, strategies and the standing instructions."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    _memories()
    _self_memory()
    op.create_table(
        "instructions",
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("seq", name="pk_instructions"),
    )


def _memories() -> None:
    op.create_table(
        "memories",
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("category", sa.Text, nullable=False),
        sa.Column("at", sa.Integer, nullable=False),
        sa.Column("importance", sa.Float, nullable=False),
        sa.Column("pinned", sa.Boolean, nullable=False),
        sa.Column("superseded_by", sa.Text),
        sa.Column("conversation_id", sa.Text),
        sa.Column("assistant_id", sa.Text),
        sa.Column("turn_id", sa.Text),
        sa.Column("rationale", sa.Text, nullable=False, server_default=""),
        sa.Column("origin", sa.Text, nullable=False, server_default="added"),
        sa.Column("mentions", sa.Integer, nullable=False, server_default="1"),
        sa.Column("gist", sa.Text, nullable=False, server_default=""),
        sa.Column("slot", sa.Text, nullable=False, server_default=""),
        sa.Column("searched", sa.Text, nullable=False, server_default=""),
        sa.PrimaryKeyConstraint("seq", name="pk_memories"),
        sa.UniqueConstraint("id", name="uq_memories_id"),
        sqlite_autoincrement=True,
    )
    for column in ("superseded_by", "conversation_id", "gist", "slot"):
        op.create_index(f"ix_memories_{column}", "memories", [column])
    op.create_table(
        "tellings",
        sa.Column("memory_id", sa.Text, nullable=False),
        sa.Column("conversation_id", sa.Text, nullable=False),
        sa.Column("exchange", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("memory_id", "conversation_id", "exchange", name="pk_tellings"),
        sa.ForeignKeyConstraint(["memory_id"], ["memories.id"], name="fk_tellings_memory_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["conversation_id"], ["conversations.id"], name="fk_tellings_conversation_id", ondelete="CASCADE"
        ),
    )
    op.create_index("ix_tellings_conversation_id", "tellings", ["conversation_id"])


def _self_memory() -> None:
    op.create_table(
        "promises",
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("at", sa.Integer, nullable=False),
        sa.Column("deadline", sa.Integer),
        sa.Column("task_id", sa.Text),
        sa.Column("closed_as", sa.Text),
        sa.Column("conversation_id", sa.Text),
        sa.Column("exchange", sa.Integer),
        sa.Column("assistant_id", sa.Text),
        sa.PrimaryKeyConstraint("seq", name="pk_promises"),
        sa.UniqueConstraint("id", name="uq_promises_id"),
    )
    op.create_table(
        "strategies",
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("situation", sa.Text, nullable=False),
        sa.Column("approach", sa.Text, nullable=False),
        sa.Column("outcome", sa.Text, nullable=False),
        sa.Column("at", sa.Integer, nullable=False),
        sa.Column("rating", sa.Integer),
        sa.Column("conversation_id", sa.Text),
        sa.Column("exchange", sa.Integer),
        sa.Column("assistant_id", sa.Text),
        sa.PrimaryKeyConstraint("seq", name="pk_strategies"),
        sa.UniqueConstraint("id", name="uq_strategies_id"),
    )
