"""What Kith has made of each pulse's file."""

from sqlalchemy import Boolean, Column, Table, Text

from app.base.database import Instant, metadata

pulses = Table(
    "pulses",
    metadata,
    Column("name", Text, primary_key=True),
    Column("title", Text, nullable=False),
    Column("said", Text, nullable=False),
    Column("schedule", Text, nullable=False),
    Column("enabled", Boolean, nullable=False),
    Column("awaited_since", Instant),
)
