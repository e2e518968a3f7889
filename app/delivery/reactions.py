"""What the user has done with nudges, without any of their words."""

from datetime import datetime, timedelta

from sqlalchemy import bindparam, select

from app.base.database import Transaction
from app.delivery.tables import messages

ANSWERED_WITHIN = timedelta(days=3)
"""Bounds the search. What is closed later than this was not the answer to a nudge, but tidying up."""
_CLOSED = select(messages.c.closed_at, messages.c.state == "skipped").where(
    messages.c.sent_at.between(bindparam("sent"), bindparam("before")),
    messages.c.closed_at >= bindparam("since"),
    messages.c.closed_at < bindparam("before"),
    messages.c.kind == "nudge",
    messages.c.state != "expired",
)


def to_nudges(tx: Transaction, since: datetime, before: datetime) -> list[tuple[datetime, bool]]:
    """When each was closed, and whether it was dismissed rather than read or acted on."""
    rows = tx.execute(_CLOSED, {"sent": since - ANSWERED_WITHIN, "since": since, "before": before})
    return [(at, dismissed) for at, dismissed in rows]
