"""The table of approvals."""

from sqlalchemy import Boolean, Column, Index, Integer, Table, Text

from app.base.database import Instant, metadata

approvals = Table(
    "approvals",
    metadata,
    Column("seq", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("action", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("detail", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("sensitive", Boolean, nullable=False),
    Column("asked_at", Instant, nullable=False),
    Column("expires_at", Instant, nullable=False),
    Column("state", Text, nullable=False),
    Column("asker", Text, nullable=False),
    Column("payload", Text, nullable=False),
    Column("conversation_id", Text),
    Index(None, "state"),
)
