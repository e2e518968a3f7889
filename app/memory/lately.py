"""What is going on in conversations, without any of their words."""

from datetime import datetime, timedelta

from sqlalchemy import bindparam, literal_column, select

from app.base import journal
from app.base.database import Transaction
from app.memory.turn_store import conversations, turns

LONGEST_REPLY = timedelta(hours=1)
"""One that has run for longer was cut off by a crash."""
_RUNNING = select(turns.c.seq).where(turns.c.state == literal_column("'running'"), turns.c.at > bindparam("since"))
_ENTRIES = journal.view.c
_RATED = (
    select(_ENTRIES.at, conversations.c.assistant_id, _ENTRIES.reason)
    .join_from(journal.view, conversations, conversations.c.id == _ENTRIES.subject)
    .where(_ENTRIES.at >= bindparam("since"), _ENTRIES.at < bindparam("before"), _ENTRIES.kind == "rated")
    .where(_ENTRIES.reason != "", ~conversations.c.off_record)
)


def replying(tx: Transaction, now: datetime) -> bool:
    return bool(tx.execute(_RUNNING, {"since": now - LONGEST_REPLY}).all())


def rated(tx: Transaction, since: datetime, before: datetime) -> list[tuple[datetime, str | None, int]]:
    """When a reply was rated, whose it was (None for the primary's), and the rating."""
    return [(at, whose, int(rating)) for at, whose, rating in tx.execute(_RATED, {"since": since, "before": before})]
