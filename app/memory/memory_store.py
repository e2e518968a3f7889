"""The tables of memories, of the assistant's promises and strategies, and of the standing instructions."""

from sqlalchemy import Boolean, Column, Float, ForeignKey, Index, Integer, Table, Text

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
    Column("superseded_by", Text, index=True),
    Column("conversation_id", Text, index=True),
    # Whose own it is. Null for what is about the user, which every assistant may recall.
    Column("assistant_id", Text),
    Column("turn_id", Text),
    Column("rationale", Text, nullable=False, server_default=""),
    Column("origin", Text, nullable=False, server_default="added"),
    Column("mentions", Integer, nullable=False, server_default="1"),
    # The same for two that say the same.
    Column("gist", Text, nullable=False, server_default=""),
    # The same for two that cannot both be true. Empty where that is not clear.
    Column("slot", Text, nullable=False, server_default=""),
    Column("searched", Text, nullable=False, server_default=""),
    Index(None, "gist"),
    Index(None, "slot"),
    sqlite_autoincrement=True,
)

# Every exchange in which a memory was told.
tellings = Table(
    "tellings",
    metadata,
    Column("memory_id", ForeignKey("memories.id", ondelete="CASCADE"), primary_key=True),
    Column("conversation_id", ForeignKey("conversations.id", ondelete="CASCADE"), primary_key=True, index=True),
    Column("exchange", Integer, primary_key=True),
)

promises = Table(
    "promises",
    metadata,
    Column("seq", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("text", Text, nullable=False),
    Column("at", Instant, nullable=False),
    Column("deadline", Instant),
    Column("task_id", Text),
    # Null while it is open, and while its task decides.
    Column("closed_as", Text),
    Column("conversation_id", Text),
    Column("exchange", Integer),
    Column("assistant_id", Text),
)

strategies = Table(
    "strategies",
    metadata,
    Column("seq", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("situation", Text, nullable=False),
    Column("approach", Text, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("at", Instant, nullable=False),
    Column("rating", Integer),
    Column("conversation_id", Text),
    Column("exchange", Integer),
    Column("assistant_id", Text),
)

instructions = Table(
    "instructions",
    metadata,
    Column("seq", Integer, primary_key=True),
    Column("text", Text, nullable=False),
)
