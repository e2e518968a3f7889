"""The assistants, and the revisions of their identities."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "assistants",
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("enabled", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.Integer, nullable=False),
        sa.Column("channels", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("seq", name="pk_assistants"),
        sa.UniqueConstraint("id", name="uq_assistants_id"),
    )
    op.create_index("ix_assistants_role", "assistants", ["role"], unique=True, sqlite_where=sa.text("role = 'primary'"))
    op.create_table(
        "revisions",
        sa.Column("assistant_id", sa.Text, nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("at", sa.Integer, nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("preset", sa.Text, nullable=False),
        sa.Column("identity", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(
            ["assistant_id"], ["assistants.id"], name="fk_revisions_assistant_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("assistant_id", "number", name="pk_revisions"),
    )
