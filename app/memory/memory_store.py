"""The table of memories."""

from sqlalchemy import Boolean, Column, Float, Integer, Table, Text

from app.base.database import Instant, metadata

memories = Table(
    "memories",
    metadata,
    Column("seq", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("text", Text, nullable=False),
    Column("category", Text, nullable=False),
    Column("at", Instant, nullable=False),
    # From 0 to 1.
    Column("importance", Float, nullable=False),
    Column("pinned", Boolean, nullable=False),
    Column("superseded_by", Text),
    Column("conversation_id", Text),
    # Whose own it is. Null for what is about the user, which every assistant may recall.
    Column("assistant_id", Text),
    sqlite_autoincrement=True,
)
