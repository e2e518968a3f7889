"""The tables of calendars and mailboxes."""

from sqlalchemy import Boolean, Column, ForeignKey, Index, Integer, LargeBinary, Table, Text

from app.base.database import Instant, metadata


def _of_source() -> Column[str]:
    return Column("source_id", ForeignKey("sources.id", ondelete="CASCADE"), primary_key=True)


sources = Table(
    "sources",
    metadata,
    Column("id", Text, primary_key=True),
    Column("title", Text, nullable=False),
    Column("cursor", Text, nullable=False),
    Column("count", Integer),
    Column("warnings", Text, nullable=False),
    Column("tried_at", Instant),
    Column("succeeded_at", Instant),
    Column("failure", Text, nullable=False),
    Column("remedy", Text, nullable=False),
    Column("failures", Integer, nullable=False),
    Column("refused", Boolean, nullable=False),
    Column("told", Boolean, nullable=False),
)

# A calendar's entries with their rules, from which the instances of any other stretch of time can be worked out.
calendar_copies = Table("calendar_copies", metadata, _of_source(), Column("copy", LargeBinary, nullable=False))

# The instances of the coming months. Times are in seconds since 1970.
calendar_events = Table(
    "calendar_events",
    metadata,
    _of_source(),
    Column("key", Text, primary_key=True),
    Column("starts", Integer, nullable=False),
    Column("ends", Integer, nullable=False),
    Column("day", Text),
    Column("title", Text, nullable=False),
    Column("location", Text, nullable=False),
    Column("link", Text),
    Column("free", Boolean, nullable=False),
    Column("guests", Text, nullable=False, server_default=""),
    Column("part", Text, nullable=False, server_default="joined"),
    Index(None, "starts", "ends"),
)

# One row, and only while a task waits for the end of a meeting.
meeting_ends = Table("meeting_ends", metadata, Column("told_through", Instant, nullable=False))

mail_headers = Table(
    "mail_headers",
    metadata,
    _of_source(),
    Column("ref", Text, primary_key=True),
    Column("id", Text, nullable=False),
    Column("sender", Text, nullable=False),
    Column("address", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("at", Instant, nullable=False),
    Column("bulk", Boolean, nullable=False),
    Column("seen_at", Instant, nullable=False),
    Column("unread", Boolean, nullable=False),
    Column("backlog", Boolean, nullable=False),
    Index(None, "id"),
    Index(None, "unread", "backlog", "seen_at"),
)
