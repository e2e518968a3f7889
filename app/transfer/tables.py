"""The record of what has been imported."""

from sqlalchemy import Column, ForeignKey, Table, Text

from app.base.database import metadata

# A row outlasts what it stands for, so that what the user has finished, changed or forgotten does not come again.
imported = Table(
    "imported",
    metadata,
    # A digest, which holds none of the words.
    Column("key", Text, primary_key=True),
    # For an assistant: the one that it became.
    Column("assistant_id", ForeignKey("assistants.id", ondelete="SET NULL")),
)
