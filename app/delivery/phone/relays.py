"""Ringing a phone once for each time that a message rings, and far less often for one that nags."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import bindparam, delete, select
from sqlalchemy.dialects.sqlite import insert

from app.base.database import Transaction
from app.delivery.message import Delivery, Message, Parcel
from app.delivery.phone.tables import handed, relays
from app.delivery.tables import deliveries

NAG_GAPS = tuple(timedelta(minutes=minutes) for minutes in (15, 30, 60, 120, 240, 1440))
"""The last repeats."""
SLACK = timedelta(seconds=90)
"""What comes this close is one ring that took two routes, and a nag this early is on time."""
HANDED = "It was handed over ahead of time."
_UNDER_WAY = deliveries.c.retry_at.is_not(None) | (deliveries.c.status == "pending")


def is_wanted(tx: Transaction, parcel: Parcel, now: datetime) -> bool:
    """Not if the same is on its way, or the phone has had it lately."""
    which = {"message_id": parcel.message.id, "channel": parcel.channel}
    if tx.execute(select(deliveries.c.channel).filter_by(**which).where(_UNDER_WAY)).first():
        return False
    if not (last := tx.execute(select(relays.c.at, relays.c.times).filter_by(**which)).first()):
        return True
    gap: timedelta = NAG_GAPS[min(last.times, len(NAG_GAPS)) - 1] - SLACK if parcel.message.must_do else SLACK
    # The clock may have been set back.
    return parcel.again and bool(abs(now - last.at) >= gap)


def note(tx: Transaction, message_ids: Sequence[str], channel: str, at: datetime) -> None:
    statement = insert(relays).on_conflict_do_update(set_={"at": at, "times": relays.c.times + 1})
    tx.execute_many(statement, [{"message_id": each, "channel": channel, "at": at, "times": 1} for each in message_ids])


def forget(tx: Transaction, message_ids: Sequence[str]) -> None:
    statement = delete(relays).where(relays.c.message_id == bindparam("message"))
    tx.execute_many(statement, [{"message": each} for each in message_ids])


def rung_by_server(tx: Transaction, ringing: Sequence[Message], now: datetime) -> list[tuple[Message, Delivery]]:
    """Counts what ntfy was holding for these messages as sent, so that it is not sent again."""
    rung = []
    for row in tx.execute(select(handed).where(handed.c.due_at <= now, handed.c.fingerprint != "")).all():
        theirs = (each for each in ringing if each.task_id == row.task_id and each.due_at <= row.due_at)
        if message := max(theirs, key=lambda each: each.due_at, default=None):
            tx.execute(delete(handed).filter_by(channel=row.channel, task_id=row.task_id, due_at=row.due_at))
            note(tx, [message.id], row.channel, row.due_at)
            rung.append((message, Delivery(row.channel, "delivered", HANDED)))
    return rung
