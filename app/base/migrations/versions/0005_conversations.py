"""Conversations, approvals, prompt tasks that wait for a model, and the mark on outside text."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    _conversations()
    _turns()
    _approvals()
    for table in ("tasks", "messages"):
        op.add_column(table, sa.Column("outside", sa.Boolean, nullable=False, server_default="0"))
    op.create_index("ix_tasks_outside", "tasks", ["outside"], sqlite_where=sa.text("outside"))
    op.add_column("questions", sa.Column("proposed", sa.Text, nullable=False, server_default=""))
    op.add_column("messages", sa.Column("confidential", sa.Boolean, nullable=False, server_default="0"))
    op.add_column("messages", sa.Column("subject", sa.Text))
    op.add_column("messages", sa.Column("link", sa.Text))
    op.create_index("ix_messages_subject", "messages", ["subject"], sqlite_where=sa.text("subject IS NOT NULL"))
    op.create_index("ix_messages_sent_at", "messages", ["sent_at"])
    op.add_column("runs", sa.Column("attempts", sa.Integer, nullable=False, server_default="0"))
    op.add_column("runs", sa.Column("retry_at", sa.Integer))
    op.add_column("runs", sa.Column("had_effect", sa.Boolean, nullable=False, server_default="0"))
    op.create_index("ix_runs_retry_at", "runs", ["retry_at"], sqlite_where=sa.text("retry_at IS NOT NULL"))


def _conversations() -> None:
    op.create_table(
        "conversations",
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("started_at", sa.Integer, nullable=False),
        sa.Column("last_at", sa.Integer, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("ended_at", sa.Integer),
        sa.Column("assistant_id", sa.Text),
        sa.Column("off_record", sa.Boolean, nullable=False),
        sa.Column("exchanges", sa.Integer, nullable=False),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("digest_through", sa.Integer, nullable=False),
        sa.Column("summary", sa.Text, nullable=False),
        sa.Column("topics", sa.Text, nullable=False),
        sa.Column("summarised_through", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("seq", name="pk_conversations"),
        sa.UniqueConstraint("id", name="uq_conversations_id"),
    )
    op.create_index("ix_conversations_last_at", "conversations", ["last_at"])
    lasting = sa.text("kind = 'main' AND state = 'open'")
    op.create_index("ix_conversations_kind", "conversations", ["kind"], unique=True, sqlite_where=lasting)


def _turns() -> None:
    op.create_table(
        "turns",
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("conversation_id", sa.Text, nullable=False),
        sa.Column("exchange", sa.Integer, nullable=False),
        sa.Column("at", sa.Integer, nullable=False),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("speaker", sa.Text),
        sa.Column("ref", sa.Text),
        sa.Column("by_model", sa.Boolean, nullable=False),
        sa.Column("reasoning", sa.Text, nullable=False),
        sa.Column("call", sa.Text),
        sa.Column("outside_through", sa.Integer),
        sa.Column("note", sa.Text, nullable=False),
        sa.Column("cost", sa.Float, nullable=False),
        sa.Column("rating", sa.Integer),
        sa.Column("task_id", sa.Text),
        sa.Column("memory_ids", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("seq", name="pk_turns"),
        sa.UniqueConstraint("id", name="uq_turns_id"),
        sa.ForeignKeyConstraint(
            ["conversation_id"], ["conversations.id"], name="fk_turns_conversation_id", ondelete="CASCADE"
        ),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_turns_at", "turns", ["at"])
    op.create_index("ix_turns_conversation_id_exchange", "turns", ["conversation_id", "exchange"])
    op.create_index("ix_turns_state", "turns", ["state"], sqlite_where=sa.text("state = 'running'"))


def _approvals() -> None:
    op.create_table(
        "approvals",
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("detail", sa.Text, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("sensitive", sa.Boolean, nullable=False),
        sa.Column("asked_at", sa.Integer, nullable=False),
        sa.Column("expires_at", sa.Integer, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("asker", sa.Text, nullable=False),
        sa.Column("payload", sa.Text, nullable=False),
        sa.Column("conversation_id", sa.Text),
        sa.PrimaryKeyConstraint("seq", name="pk_approvals"),
        sa.UniqueConstraint("id", name="uq_approvals_id"),
    )
    op.create_index("ix_approvals_state", "approvals", ["state"])
