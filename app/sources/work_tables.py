"""The tables of what the user tells Kith: their current work, and their ratings."""

from sqlalchemy import Column, Integer, Table, Text

from app.base.database import Instant, metadata

current_work = Table(
    "current_work",
    metadata,
    Column("title", Text, primary_key=True),
    Column("phase", Text, nullable=False),
    Column("started_at", Instant, nullable=False),
    Column("touched_at", Instant, nullable=False),
)

ratings = Table(
    "ratings",
    metadata,
    Column("seq", Integer, primary_key=True),
    Column("at", Instant, nullable=False),
    Column("rating", Integer, nullable=False),
)
