"""The tables of the heartbeat."""

from sqlalchemy import Boolean, Column, Float, Integer, Table, Text

import app.sources.work_tables  # noqa: F401 (declares them)
from app.base.database import Instant, metadata

beats = Table(
    "beats",
    metadata,
    Column("seq", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("at", Instant, nullable=False),
    Column("cause", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("message", Text),
    Column("decided_by", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("cost", Float, nullable=False),
    Column("facts", Text, nullable=False),
    Column("context", Text, nullable=False),
)

# What has been dealt with, by its identity alone.
facts = Table(
    "beat_facts",
    metadata,
    Column("key", Text, primary_key=True),
    Column("state", Text, nullable=False),
    Column("at", Instant, nullable=False),
    Column("bad_answers", Integer, nullable=False),
)

nudges = Table(
    "nudges",
    metadata,
    Column("seq", Integer, primary_key=True),
    Column("message_id", Text, nullable=False, unique=True),
    Column("at", Instant, nullable=False),
    Column("state", Text, nullable=False),
    Column("counts", Boolean, nullable=False),
    Column("record", Text, nullable=False),
)

watches = Table(
    "watches",
    metadata,
    Column("id", Text, primary_key=True),
    Column("text", Text, nullable=False),
    Column("since", Instant, nullable=False),
)

quieted = Table(
    "quieted",
    metadata,
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("about", Text, nullable=False),
    Column("since", Instant, nullable=False),
)
