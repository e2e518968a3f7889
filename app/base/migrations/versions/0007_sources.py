"""What is known of calendars and mailboxes."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.schema import SchemaItem

revision = "0007"
down_revision = "0006"


def _create_for_sources(name: str, keys: list[str], *columns: SchemaItem) -> None:
    op.create_table(
        name,
        sa.Column("source_id", sa.Text, nullable=False),
        *columns,
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name=f"fk_{name}_source_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("source_id", *keys, name=f"pk_{name}"),
    )


def upgrade() -> None:
    op.create_table(
        "sources",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("cursor", sa.Text, nullable=False),
        sa.Column("count", sa.Integer),
        sa.Column("warnings", sa.Text, nullable=False),
        sa.Column("tried_at", sa.Integer),
        sa.Column("succeeded_at", sa.Integer),
        sa.Column("failure", sa.Text, nullable=False),
        sa.Column("remedy", sa.Text, nullable=False),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("refused", sa.Boolean, nullable=False),
        sa.Column("told", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_sources"),
    )
    _create_for_sources("calendar_copies", [], sa.Column("copy", sa.LargeBinary, nullable=False))
    _create_for_sources(
        "calendar_events",
        ["key"],
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("starts", sa.Integer, nullable=False),
        sa.Column("ends", sa.Integer, nullable=False),
        sa.Column("day", sa.Text),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("location", sa.Text, nullable=False),
        sa.Column("link", sa.Text),
        sa.Column("free", sa.Boolean, nullable=False),
    )
    op.create_index("ix_calendar_events_starts_ends", "calendar_events", ["starts", "ends"])
    _create_for_sources(
        "mail_headers",
        ["ref"],
        sa.Column("ref", sa.Text, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("sender", sa.Text, nullable=False),
        sa.Column("address", sa.Text, nullable=False),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("at", sa.Integer, nullable=False),
        sa.Column("bulk", sa.Boolean, nullable=False),
        sa.Column("seen_at", sa.Integer, nullable=False),
        sa.Column("unread", sa.Boolean, nullable=False),
        sa.Column("backlog", sa.Boolean, nullable=False),
    )
    op.create_index("ix_mail_headers_id", "mail_headers", ["id"])
    op.create_index("ix_mail_headers_unread_backlog_seen_at", "mail_headers", ["unread", "backlog", "seen_at"])
