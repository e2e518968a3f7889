"""What has reached a phone, and what ntfy holds for later."""

from sqlalchemy import Column, ForeignKey, Integer, Table, Text

from app.base.database import Instant, metadata

# A row lasts while its message is open, so that a snoozed reminder rings on the phone afresh.
relays = Table(
    "relays",
    metadata,
    Column("message_id", ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True),
    Column("channel", Text, primary_key=True),
    Column("at", Instant, nullable=False),
    Column("times", Integer, nullable=False),
)

# No key to the task: a row must outlive it, until the server has let go.
handed = Table(
    "handed",
    metadata,
    Column("channel", Text, primary_key=True),
    Column("task_id", Text, primary_key=True),
    Column("due_at", Instant, primary_key=True),
    # A hash of the words. Empty while it is not known whether the server has them.
    Column("fingerprint", Text, nullable=False),
)
