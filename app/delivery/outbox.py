"""Which channel owes which message, kept on disk so that a crash forgets no delivery."""

import json
from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Integer, bindparam, case, delete, func, literal_column, select, update
from sqlalchemy.dialects.sqlite import insert

from app.base.database import Transaction
from app.delivery.channel import PHONE
from app.delivery.message import DESKTOP, MISSED_AFTER, VOICE, Delivery, Message, Parcel, Queued, Settled
from app.delivery.phone import relays
from app.delivery.quiet import quiet_at
from app.delivery.tables import deliveries, message_of, messages

STALE_SPEECH = timedelta(minutes=10)
MOST_RETRIED = 200
"""A machine with no screen would otherwise try its whole past again at each start. Older ones stay in the inbox."""
_UPSERT = insert(deliveries).prefix_with("OR REPLACE")
_OF_MESSAGE = deliveries.c.message_id == bindparam("message")
_GIVEN_UP = {
    "status": case((deliveries.c.status == "pending", "withdrawn"), else_=deliveries.c.status),
    "owed_since": None,
    "retry_at": None,
}
_FAILED = deliveries.c.owed_since.is_not(None) & (deliveries.c.status != "pending")
_ROW = literal_column("rowid", Integer)
_BEYOND_RETRY = select(_ROW).select_from(deliveries).where(_FAILED).correlate(None)
_BEYOND_RETRY = _BEYOND_RETRY.order_by(deliveries.c.owed_since.desc(), _ROW.desc()).offset(MOST_RETRIED)
_NEXT_RETRY = select(func.min(deliveries.c.retry_at)).where(deliveries.c.retry_at.is_not(None))


def queue(tx: Transaction, parcels: Sequence[Parcel], now: datetime) -> None:
    """The parcels leave once the transaction is committed."""
    if not parcels:
        return
    speechless = quiet_at(tx, now).speechless
    leaving = tx.gathering(Queued).parcels
    must_do = [parcel.message for parcel in parcels if parcel.message.must_do]
    rung = relays.rung_by_server(tx, must_do, now) if must_do else []
    rows = [_row(Parcel(message, result.channel), result, None) for message, result in rung]
    spared = {(message.id, result.channel) for message, result in rung}
    for parcel in parcels:
        repeats_on_phone = parcel.again and parcel.channel not in (DESKTOP, VOICE)
        if (parcel.message.id, parcel.channel) in spared or (
            repeats_on_phone and not relays.is_wanted(tx, parcel, now)
        ):
            continue
        muted = speechless and parcel.channel == VOICE
        rows.append(_row(parcel, Delivery(parcel.channel, "muted" if muted else "pending"), None if muted else now))
        if not muted:
            leaving[parcel.message.id, parcel.channel] = parcel
    tx.execute_many(_UPSERT, rows)


def pass_on(tx: Transaction, parcels: Sequence[Parcel], *, instead_of: str, now: datetime) -> None:
    """Queues them for the phone, unless their message has been answered since it set out on the other channel."""
    owed = still_owed(tx, parcels, instead_of)
    queue(tx, [each for each in parcels if each.message.id in owed and relays.is_wanted(tx, each, now)], now)


def expand(tx: Transaction, parcels: Sequence[Parcel], word: str, names: Sequence[str], now: datetime) -> None:
    """For parcels whose channel is only a word for those names."""
    if not names:
        detail = "No channel to a phone is set up." if word == PHONE else "That channel is not set up."
        record(tx, parcels, Delivery(word, "unavailable", detail), owed=False, retry_at=None)
        return
    copies = [Parcel(each.message, name, each.late, again=each.again) for each in parcels for name in names]
    pass_on(tx, copies, instead_of=word, now=now)
    statement = delete(deliveries).where(_OF_MESSAGE, deliveries.c.channel == word)
    tx.execute_many(statement, [{"message": each.message.id} for each in parcels])


def still_owed(tx: Transaction, parcels: Sequence[Parcel], channel: str) -> set[str]:
    """The ids of their messages."""
    ids = func.json_each(json.dumps([parcel.message.id for parcel in parcels])).table_valued("value")
    query = select(deliveries.c.message_id).filter_by(channel=channel).where(deliveries.c.owed_since.is_not(None))
    return set(tx.execute(query.where(deliveries.c.message_id.in_(select(ids.c.value)))).scalars())


def record(
    tx: Transaction, parcels: Sequence[Parcel], result: Delivery, *, owed: bool, retry_at: datetime | None
) -> None:
    """Notes how an attempt went. A delivery that was withdrawn meanwhile is not owed again."""
    not_withdrawn = deliveries.c.owed_since.is_not(None)
    statement = (
        update(deliveries)
        .where(_OF_MESSAGE, deliveries.c.channel == result.channel)
        .values(
            status=result.status,
            detail=result.detail,
            attempts=deliveries.c.attempts + 1,
            owed_since=deliveries.c.owed_since if owed else None,
            retry_at=case((not_withdrawn, bindparam("retry", retry_at, deliveries.c.retry_at.type))),
        )
    )
    tx.execute_many(statement, [{"message": parcel.message.id} for parcel in parcels])
    if owed:
        tx.execute(update(deliveries).where(_ROW.in_(_BEYOND_RETRY)).values(_GIVEN_UP))


def hand_over(tx: Transaction, parcels: Sequence[Parcel], result: Delivery) -> None:
    """Notes how it went on the channel that stands in for the parcels' own."""
    # A message may have been deleted meanwhile.
    ids = func.json_each(json.dumps([parcel.message.id for parcel in parcels])).table_valued("value")
    kept = set(tx.execute(select(messages.c.id).where(messages.c.id.in_(select(ids.c.value)))).scalars())
    tx.execute_many(_UPSERT, [_row(parcel, result, None) for parcel in parcels if parcel.message.id in kept])


def withdraw(tx: Transaction, settled: Sequence[Message]) -> None:
    if not settled:
        return
    statement = update(deliveries).where(_OF_MESSAGE).values(_GIVEN_UP)
    tx.execute_many(statement, [{"message": message.id} for message in settled])
    relays.forget(tx, [message.id for message in settled])
    leaving = tx.gathering(Queued).parcels
    for message in settled:
        for channel in message.channels:
            leaving.pop((message.id, channel), None)
    tx.emit(Settled(tuple(message.id for message in settled)))


def next_retry(tx: Transaction) -> datetime | None:
    soonest: datetime | None = tx.execute(_NEXT_RETRY).scalar()
    return soonest


def retry_due(tx: Transaction, now: datetime) -> None:
    _requeue(tx, deliveries.c.retry_at <= now, now)


def retry_failed(tx: Transaction, channel: str, now: datetime) -> None:
    """Without waiting out the back-off, for a channel that is known to work again."""
    _requeue(tx, _FAILED & (deliveries.c.channel == channel), now)


def retry_held(tx: Transaction, now: datetime) -> None:
    """For when the quiet hours are no longer what they were."""
    _requeue(tx, deliveries.c.retry_at.is_not(None) & (deliveries.c.status == "pending"), now)


def retry_all(tx: Transaction, now: datetime) -> None:
    """For a start. Speech that was cut off long ago would now come out of nowhere, and is dropped."""
    stale = (deliveries.c.owed_since < now - STALE_SPEECH) & (deliveries.c.channel == VOICE)
    tx.execute(update(deliveries).where(stale).values(_GIVEN_UP))
    _requeue(tx, deliveries.c.owed_since.is_not(None), now)


def _requeue(tx: Transaction, which: ColumnElement[bool], now: datetime) -> None:
    rows = tx.execute(select(messages, deliveries).join_from(deliveries, messages).where(which)).all()
    parcels = [
        Parcel(message_of(row), row.channel, row.missed or now - row.due_at > MISSED_AFTER, row.attempts)
        for row in sorted(rows, key=lambda row: row.seq)
    ]
    queue(tx, parcels, now)


def _row(parcel: Parcel, result: Delivery, owed_since: datetime | None) -> dict[str, object]:
    return {
        "message_id": parcel.message.id,
        "channel": result.channel,
        "status": result.status,
        "detail": result.detail,
        "attempts": parcel.attempts,
        "owed_since": owed_since,
        "retry_at": None,
    }
