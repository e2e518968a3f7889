"""What happened and why, in order. It names things by id and holds none of the user's words."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Column, Integer, Table, Text, bindparam, delete, insert, select

from app.base.database import Instant, Transaction, metadata

_journal = Table(
    "journal",
    metadata,
    Column("seq", Integer, primary_key=True),
    Column("at", Instant, nullable=False, index=True),
    Column("kind", Text, nullable=False),
    Column("subject", Text, nullable=False, index=True),
    Column("reason", Text, nullable=False),
    Column("until", Instant),
)

view = select(_journal).subquery("entries")
"""For a package that joins the journal with tables of its own."""


@dataclass(frozen=True, slots=True)
class Entry:
    at: datetime
    kind: str
    subject: str
    reason: str = ""
    until: datetime | None = None
    """To when it was put off."""


def record(tx: Transaction, *entries: Entry) -> None:
    rows = [
        {"at": each.at, "kind": each.kind, "subject": each.subject, "reason": each.reason, "until": each.until}
        for each in entries
    ]
    tx.execute_many(insert(_journal), rows)


def about(tx: Transaction, subject: str, *, limit: int | None = None) -> list[Entry]:
    """Newest first."""
    columns = _journal.c
    query = select(columns.at, columns.kind, columns.subject, columns.reason, columns.until).filter_by(subject=subject)
    return [Entry(*row) for row in tx.execute(query.order_by(columns.seq.desc()).limit(limit))]


def prune(tx: Transaction, subject: str, *, before: datetime) -> None:
    tx.execute(delete(_journal).where(_journal.c.subject == subject, _journal.c.at < before))


def forget(tx: Transaction, subjects: Sequence[str]) -> None:
    rows = [{"gone": subject} for subject in subjects]
    tx.execute_many(delete(_journal).where(_journal.c.subject == bindparam("gone")), rows)
