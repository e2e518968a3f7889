"""The phone."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.create_table(
        "relays",
        *(sa.Column(name, sa.Text, nullable=False) for name in ("message_id", "channel")),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("at", "times")),
        sa.PrimaryKeyConstraint("message_id", "channel", name="pk_relays"),
        sa.ForeignKeyConstraint(["message_id"], ["messages.id"], name="fk_relays_message_id", ondelete="CASCADE"),
    )
    op.create_table(
        "handed",
        *(sa.Column(name, sa.Text, nullable=False) for name in ("channel", "task_id")),
        sa.Column("due_at", sa.Integer, nullable=False),
        sa.Column("fingerprint", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("channel", "task_id", "due_at", name="pk_handed"),
    )
