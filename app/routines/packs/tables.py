"""What the user has chosen of the packs, and what each item has said already."""

from sqlalchemy import Boolean, Column, Table, Text

from app.base.database import Instant, metadata

choices = Table(
    "pack_choices",
    metadata,
    Column("item", Text, primary_key=True),
    Column("enabled", Boolean, nullable=False),
    # Null for the pack's own.
    Column("schedule", Text),
    # When it was last switched.
    Column("since", Instant, nullable=False),
)

mentions = Table(
    "pack_mentions",
    metadata,
    Column("item", Text, primary_key=True),
    # Ids and digests, and never a title or a name.
    Column("key", Text, primary_key=True),
    Column("at", Instant, nullable=False),
)
