"""The tables of people.

A merge moves nothing: it only points `whole_id` of one person at another. So it can be undone in any order, and what
is observed meanwhile stays with the one whose address it came by.
"""

from sqlalchemy import Boolean, Column, ForeignKey, Integer, Table, Text

from app.base.database import Instant, metadata


def _of_person(name: str = "person_id") -> Column[str]:
    return Column(name, ForeignKey("people.id", ondelete="CASCADE"), nullable=False, index=True)


people = Table(
    "people",
    metadata,
    Column("id", Text, primary_key=True),
    Column("whole_id", Text, nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("origin", Text, nullable=False),
    Column("outside", Boolean, nullable=False),
    Column("vip", Boolean, nullable=False),
    Column("notes", Text, nullable=False),
    Column("created_at", Instant, nullable=False),
)

handles = Table(
    "people_handles",
    metadata,
    Column("handle", Text, primary_key=True),
    Column("platform", Text, nullable=False),
    _of_person(),
    Column("standing", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("seen_at", Instant, nullable=False),
)

relationships = Table(
    "relationships",
    metadata,
    Column("id", Text, primary_key=True),
    _of_person("from_id"),
    _of_person("to_id"),
    Column("kind", Text, nullable=False),
    Column("months", Integer, nullable=False),
    Column("days", Integer, nullable=False),
    Column("since", Instant, nullable=False),
    Column("task_id", Text),
    Column("raised_at", Instant),
    Column("passed_at", Instant),
)

contacts = Table(
    "people_contacts",
    metadata,
    Column("id", Text, primary_key=True),
    _of_person(),
    Column("at", Instant, nullable=False, index=True),
    Column("how", Text, nullable=False),
    Column("ref", Text, nullable=False),
    Column("via", Text, nullable=False),
    # Kept, or the calendar would bring it back.
    Column("struck", Boolean, nullable=False),
)

merges = Table(
    "people_merges",
    metadata,
    Column("id", Text, primary_key=True),
    _of_person("kept_id"),
    _of_person("other_id"),
    Column("at", Instant, nullable=False),
    Column("why", Text, nullable=False),
    Column("undone_at", Instant),
)

removed = Table(
    "people_removed",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("until", Instant, nullable=False),
)
