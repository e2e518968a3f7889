"""Tasks and their runs, messages and their deliveries, and the journal."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "journal",
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("at", sa.Integer, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("seq", name="pk_journal"),
    )
    op.create_index("ix_journal_subject", "journal", ["subject"])
    op.create_table(
        "messages",
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("due_at", sa.Integer, nullable=False),
        sa.Column("sent_at", sa.Integer, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("task_id", sa.Text),
        sa.Column("missed", sa.Boolean, nullable=False),
        sa.Column("priority", sa.Text, nullable=False),
        sa.Column("must_do", sa.Boolean, nullable=False),
        sa.Column("channels", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("ring_again_at", sa.Integer),
        sa.Column("closed_at", sa.Integer),
        sa.PrimaryKeyConstraint("seq", name="pk_messages"),
        sa.UniqueConstraint("id", name="uq_messages_id"),
    )
    op.create_index(
        "ix_messages_ring_again_at", "messages", ["ring_again_at"], sqlite_where=sa.text("ring_again_at IS NOT NULL")
    )
    op.create_index("ix_messages_state_kind_task_id", "messages", ["state", "kind", "task_id"])
    op.create_index("ix_messages_task_id_state", "messages", ["task_id", "state"])
    op.create_table(
        "quiet",
        sa.Column("switch", sa.Text, nullable=False),
        sa.Column("until", sa.Integer),
        sa.PrimaryKeyConstraint("switch", name="pk_quiet"),
    )
    op.create_table(
        "tasks",
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("description", sa.Text, nullable=False),
        sa.Column("schedule", sa.Text, nullable=False),
        sa.Column("created_at", sa.Integer, nullable=False),
        sa.Column("changed_at", sa.Integer, nullable=False),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("next_fire", sa.Integer),
        sa.Column("planned_in", sa.Text),
        sa.Column("created_by", sa.Text, nullable=False),
        sa.Column("tags", sa.Text, nullable=False),
        sa.Column("priority", sa.Text, nullable=False),
        sa.Column("respects_pause", sa.Boolean, nullable=False),
        sa.Column("must_do", sa.Boolean, nullable=False),
        sa.Column("deadline", sa.Integer),
        sa.Column("max_lateness_seconds", sa.Integer),
        sa.Column("idempotency_key", sa.Text),
        sa.Column("built_in", sa.Boolean, nullable=False),
        sa.Column("fire_count", sa.Integer, nullable=False),
        sa.Column("last_fired", sa.Integer),
        sa.Column("last_done", sa.Integer),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("searched", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("seq", name="pk_tasks"),
        sa.UniqueConstraint("id", name="uq_tasks_id"),
        sa.UniqueConstraint("idempotency_key", name="uq_tasks_idempotency_key"),
    )
    op.create_index("ix_tasks_changed_at", "tasks", ["changed_at"])
    op.create_index("ix_tasks_deadline", "tasks", ["deadline"], sqlite_where=sa.text("deadline IS NOT NULL"))
    op.create_index("ix_tasks_next_fire", "tasks", ["next_fire"])
    op.create_index("ix_tasks_planned_in", "tasks", ["planned_in"])
    op.create_table(
        "deliveries",
        sa.Column("message_id", sa.Text, nullable=False),
        sa.Column("channel", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("detail", sa.Text, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("owed_since", sa.Integer),
        sa.Column("retry_at", sa.Integer),
        sa.ForeignKeyConstraint(["message_id"], ["messages.id"], name="fk_deliveries_message_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("message_id", "channel", name="pk_deliveries"),
    )
    op.create_index(
        "ix_deliveries_owed_since", "deliveries", ["owed_since"], sqlite_where=sa.text("owed_since IS NOT NULL")
    )
    op.create_index("ix_deliveries_retry_at", "deliveries", ["retry_at"], sqlite_where=sa.text("retry_at IS NOT NULL"))
    op.create_table(
        "runs",
        sa.Column("task_id", sa.Text, nullable=False),
        sa.Column("due_at", sa.Integer, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("started_at", sa.Integer, nullable=False),
        sa.Column("ended_at", sa.Integer),
        sa.ForeignKeyConstraint(["task_id"], ["tasks.id"], name="fk_runs_task_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("task_id", "due_at", name="pk_runs"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_runs_status", "runs", ["status"], sqlite_where=sa.text("status = 'running'"))
