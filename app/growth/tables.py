"""The tables of the diary, opinions and the growth log."""

from sqlalchemy import Boolean, Column, Date, Float, ForeignKey, Index, Integer, Table, Text, text

from app.base.database import Instant, metadata

UNCOUNTED = "counted IS NOT interaction_count"


def _owner(*, primary_key: bool = False) -> Column[str]:
    owner = ForeignKey("assistants.id", ondelete="CASCADE")
    return Column("assistant_id", owner, nullable=False, primary_key=primary_key)


diary = Table(
    "diary",
    metadata,
    _owner(primary_key=True),
    Column("date", Date, primary_key=True),
    Column("interaction_count", Integer, nullable=False),
    # How many of them the identity's count includes. Null until growth has read the entry.
    Column("counted", Integer),
    # Whether the day's run has written it, after which no model is asked about that day again.
    Column("closed", Boolean, nullable=False),
    Column("tally", Text, nullable=False),
    Column("plain", Text, nullable=False),
    Column("prose", Text),
    Column("searched", Text, nullable=False),
    Index(None, "assistant_id", sqlite_where=text(UNCOUNTED)),
)

# Only the current work is kept elsewhere. A row stays until the diary is past its day.
work_notes = Table(
    "diary_work",
    metadata,
    Column("seq", Integer, primary_key=True),
    Column("at", Instant, nullable=False),
    Column("title", Text, nullable=False),
    Column("phase", Text, nullable=False),
)

opinions = Table(
    "opinions",
    metadata,
    Column("seq", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    _owner(),
    Column("key", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("topic", Text, nullable=False),
    Column("belief", Text, nullable=False),
    Column("confidence", Float, nullable=False),
    Column("source", Text, nullable=False),
    Column("evidence_count", Integer, nullable=False),
    Column("first_observed", Date, nullable=False),
    Column("last_confirmed", Date, nullable=False),
    Column("evidence", Text, nullable=False),
    Column("months_decayed", Integer, nullable=False),
    Column("judged_on", Date, nullable=False),
    Column("task_id", Text),
    Index(None, "assistant_id", "state"),
)

events = Table(
    "growth_events",
    metadata,
    Column("seq", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    _owner(),
    Column("at", Instant, nullable=False),
    Column("type", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("details", Text, nullable=False),
    Column("before", Text, nullable=False),
    Column("after", Text, nullable=False),
    Column("evidence", Text, nullable=False),
    Column("author", Text, nullable=False),
    Column("revision", Integer),
    Column("undone_at", Instant),
    # The opinion's id, the task's, or the field of the identity.
    Column("target", Text, nullable=False),
    # What else it takes to undo it.
    Column("restore", Text, nullable=False),
    # The first day of the diary that it was drawn from.
    Column("drawn_since", Date),
    Index(None, "assistant_id", "type"),
)

states = Table(
    "growth_states",
    metadata,
    _owner(primary_key=True),
    Column("diary_through", Instant, nullable=False),
    Column("switched_off", Boolean, nullable=False),
    Column("frozen", Boolean, nullable=False),
    Column("pins", Text, nullable=False),
    Column("interactions", Integer, nullable=False),
    Column("reminders_done", Integer, nullable=False),
    # Rises with each forgetting, so that what was read before one is not written after it.
    Column("erasures", Integer, nullable=False),
)

# What is not to be proposed again, until then or ever.
holds = Table(
    "growth_holds",
    metadata,
    _owner(primary_key=True),
    Column("key", Text, primary_key=True),
    Column("until", Instant),
)

# What needs the user's word: a new time for a task, or a change to a protected field of the identity.
offers = Table(
    "growth_offers",
    metadata,
    Column("id", Text, primary_key=True),
    _owner(),
    Column("at", Instant, nullable=False),
    Column("state", Text, nullable=False),
    Column("task_id", Text),
    Column("field", Text),
    Column("before", Text, nullable=False),
    Column("after", Text, nullable=False),
    Column("evidence", Text, nullable=False),
)
