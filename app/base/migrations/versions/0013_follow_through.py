"""Follow-through."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default="0")


def upgrade() -> None:
    op.add_column("tasks", sa.Column("channels", sa.Text, nullable=False, server_default=""))
    op.add_column("tasks", _flag("hidden"))
    for name in ("owner", "follow", "listens"):
        op.add_column("tasks", sa.Column(name, sa.Text))
        op.create_index(f"ix_tasks_{name}", "tasks", [name], sqlite_where=sa.text(f"{name} IS NOT NULL"))
    op.add_column("runs", _flag("by_hand"))
    op.add_column("runs", sa.Column("payload", sa.Text, nullable=False, server_default=""))
    op.add_column("runs", _flag("outside"))
    for name in ("role", "anchor", "ladder"):
        op.add_column("messages", sa.Column(name, sa.Text))
    op.add_column("messages", sa.Column("rung", sa.Integer, nullable=False, server_default="0"))
    op.create_table(
        "cues",
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("task_id", sa.Text, nullable=False),
        sa.Column("due_at", sa.Integer, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("cause", "payload")),
        sa.Column("outside", sa.Boolean, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("seq", name="pk_cues"),
        sa.ForeignKeyConstraint(["task_id"], ["tasks.id"], name="fk_cues_task_id", ondelete="CASCADE"),
    )
    op.create_index("ix_cues_task_id", "cues", ["task_id"])
    op.create_table(
        "happenings",
        *(sa.Column(name, sa.Text, nullable=False) for name in ("name", "key")),
        sa.Column("at", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("name", "key", name="pk_happenings"),
    )
