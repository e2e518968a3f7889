"""The tables of mood and the relationship."""

from sqlalchemy import Column, Date, Float, ForeignKey, Integer, Table, Text

from app.base.database import Instant, metadata

moods = Table(
    "moods",
    metadata,
    Column("assistant_id", ForeignKey("assistants.id", ondelete="CASCADE"), primary_key=True),
    # Everything before this moment has been taken in.
    Column("through", Instant, nullable=False),
    Column("at", Instant, nullable=False),
    Column("pulls", Text, nullable=False),
    Column("lift", Float, nullable=False),
    Column("familiarity", Float, nullable=False),
    Column("trust", Float, nullable=False),
    Column("hushed_on", Date),
)

# A row for each day on which a topic or a joke came up. It goes with the conversation that it came from.
mentions = Table(
    "mentions",
    metadata,
    Column("assistant_id", ForeignKey("assistants.id", ondelete="CASCADE"), primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("day", Date, primary_key=True),
    Column("words", Text, nullable=False),
    Column("conversation_id", ForeignKey("conversations.id", ondelete="CASCADE"), nullable=False),
    Column("exchange", Integer, nullable=False),
)
