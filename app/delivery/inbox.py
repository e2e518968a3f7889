"""Every message that Kith has sent, and the changes of its state."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy import Select, bindparam, case, delete, func, insert, literal_column, or_, select, update

from app.base.database import Transaction
from app.base.errors import NotFound
from app.delivery import outbox
from app.delivery.message import DESKTOP, MISSED_AFTER, NAG_EVERY, Delivery, Message, Parcel, Queued, Speech, State
from app.delivery.tables import deliveries, message_of, messages, row_of

_LIVE = messages.c.state.in_([literal_column("'open'"), literal_column("'snoozed'")])
_OPEN = messages.c.state == "open"
_REMINDER = messages.c.kind == "reminder"
_RINGS = messages.c.ring_again_at.is_not(None)
_NEXT_RING = select(func.min(messages.c.ring_again_at)).where(_RINGS)
_NAGS = (messages.c.state != "snoozed") & messages.c.ladder.is_(None)
_STATE = ("state", "ring_again_at", "closed_at", "must_do", "rung")
_LAST_NAG = select(messages.c.ring_again_at).where(_RINGS, _NAGS)
_LAST_NAG = _LAST_NAG.order_by(messages.c.ring_again_at.desc()).limit(1)
_SET_STATE = update(messages).where(messages.c.id == bindparam("which"))
# SQLite limits the number of values in one statement.
_CHUNK = 5000

waiting = (
    select(
        messages.c.task_id,
        func.max(case((_OPEN, messages.c.due_at))).label("open_since"),
        func.count(case((_OPEN, 1))).label("unanswered"),
        func.max(case((_OPEN, messages.c.missed), else_=False)).label("missed"),
        func.min(case((messages.c.state == "snoozed", messages.c.ring_again_at))).label("snoozed_until"),
    )
    .where(_LIVE, _REMINDER)
    .group_by(messages.c.task_id)
    .subquery("waiting")
)
"""A view that other packages may join: one row for each task with a reminder that is open or snoozed."""


def post(tx: Transaction, new: Sequence[Message]) -> None:
    """Stores the messages and queues them on their channels."""
    if not new:
        return
    new = [
        replace(each, ring_again_at=each.next_step(each.sent_at)) if each.must_do or each.ladder else each
        for each in new
    ]
    tx.execute_many(insert(messages), [row_of(message) for message in new])
    outbox.queue(tx, [Parcel(each, channel, each.missed) for each in new for channel in each.channels], new[0].sent_at)


def keep_back(tx: Transaction, anchors: Container[str | None]) -> list[Parcel]:
    """What this transaction has queued for those anchors stays owed, and leaves with `release` or at the next start."""
    leaving = tx.gathering(Queued).parcels
    return [leaving.pop(key) for key, parcel in list(leaving.items()) if parcel.message.anchor in anchors]


def release(tx: Transaction, kept: Sequence[Parcel], now: datetime) -> None:
    still_open = select(messages.c.id).where(messages.c.id.in_({parcel.message.id for parcel in kept}), _OPEN)
    wanted = set(tx.execute(still_open).scalars())
    outbox.queue(tx, [parcel for parcel in kept if parcel.message.id in wanted], now)


def get(tx: Transaction, message_id: str) -> Message:
    if not (found := _with_deliveries(tx, select(messages).filter_by(id=message_id))):
        raise NotFound(f"There is no message {message_id[:40]!r}.", "`kith inbox` lists them.")
    return found[0]


def count(tx: Transaction) -> int:
    return int(tx.execute(select(func.count()).select_from(messages)).scalar_one())


def newest(tx: Transaction, *, offset: int = 0, limit: int | None = None, task_id: str | None = None) -> list[Message]:
    query = select(messages).order_by(messages.c.seq.desc()).offset(offset).limit(limit)
    return _with_deliveries(tx, query if task_id is None else query.filter_by(task_id=task_id))


def live_reminders(tx: Transaction, task_ids: Sequence[str]) -> list[Message]:
    """The open and snoozed reminders of these tasks, each task's oldest first."""
    query = select(messages).where(_LIVE, _REMINDER).order_by(messages.c.seq)
    return [
        message_of(row)
        for start in range(0, len(task_ids), _CHUNK)
        for row in tx.execute(query.where(messages.c.task_id.in_(task_ids[start : start + _CHUNK])))
    ]


def followed(tx: Transaction, *, due_by: datetime | None = None) -> list[Message]:
    """The live ones of tasks that are no plain reminders, or those of them with a step due. Oldest first."""
    which = (_LIVE, _REMINDER) if due_by is None else (_RINGS, messages.c.ring_again_at <= due_by)
    rows = tx.execute(select(messages).where(*which, messages.c.role.is_not(None)))
    return [message_of(row) for row in sorted(rows, key=lambda row: row.seq)]


def fates(tx: Transaction, task_id: str) -> list[tuple[datetime, State]]:
    """When each of the task's reminders was due, and what has become of it."""
    query = select(messages.c.due_at, messages.c.state).where(messages.c.task_id == task_id, _REMINDER)
    return [(at, state) for at, state in tx.execute(query)]


def snoozed(tx: Transaction) -> list[Message]:
    return [message_of(row) for row in tx.execute(select(messages).where(messages.c.state == "snoozed"))]


def ringing_again(tx: Transaction, *, by: datetime, limit: int) -> list[Message]:
    query = select(messages).where(_RINGS, messages.c.ring_again_at <= by).order_by(messages.c.ring_again_at)
    return [message_of(row) for row in tx.execute(query.limit(limit))]


def open_notices(tx: Transaction) -> list[Message]:
    informs = messages.c.kind.in_(["notice", "result", "nudge"])
    return [message_of(row) for row in tx.execute(select(messages).where(_OPEN, informs))]


def about(tx: Transaction, subject: str) -> list[Message]:
    return [message_of(row) for row in tx.execute(select(messages).filter_by(subject=subject).order_by("seq"))]


def sent_between(tx: Transaction, since: datetime, until: datetime, *, limit: int) -> list[Message]:
    """The latest so many, oldest first."""
    query = select(messages).where(messages.c.sent_at.between(since, until))
    query = query.order_by(messages.c.sent_at.desc(), messages.c.seq.desc()).limit(limit)
    return [message_of(row) for row in tx.execute(query)][::-1]


def close(tx: Transaction, closing: Sequence[Message], state: State, now: datetime) -> None:
    put_back(tx, [replace(message, state=state, ring_again_at=None, closed_at=now) for message in closing])
    outbox.withdraw(tx, closing)


def snooze(tx: Transaction, message: Message, until: datetime) -> None:
    put_back(tx, [replace(message, state="snoozed", ring_again_at=until, closed_at=None, rung=0)])
    outbox.withdraw(tx, [message])


def insist(tx: Transaction, live: Sequence[Message], now: datetime, *, must_do: bool) -> None:
    """Makes reminders that have rung start to nag, or stop."""
    changed = [replace(each, must_do=must_do) for each in live]
    put_back(
        tx, [replace(each, ring_again_at=each.next_step(now)) if each.state == "open" else each for each in changed]
    )


def follow_task(
    tx: Transaction, task_id: str, now: datetime, *, text: str, private: bool, speech: Speech | None
) -> None:
    """A message that rings again does so as its task now says, and one that is on screen is shown anew."""
    outdated = [each for each in live_reminders(tx, [task_id]) if (each.text, each.private) != (text, private)]
    live = update(messages).where(messages.c.task_id == task_id, _LIVE)
    tx.execute(live.values(private=private, speech=speech, text=case((_REMINDER, text), else_=messages.c.text)))
    showing = [replace(each, text=text, private=private) for each in outdated if each.state == "open"]
    outbox.queue(tx, [Parcel(each, DESKTOP, again=True) for each in showing], now)


def last_completed(tx: Transaction, task_id: str) -> datetime | None:
    query = select(func.max(messages.c.closed_at)).filter_by(task_id=task_id, state="completed")
    latest: datetime | None = tx.execute(query).scalar()
    return latest


def put_back(tx: Transaction, as_they_were: Sequence[Message]) -> None:
    """Gives each stored message the state of its copy."""
    rows = [{"which": each.id} | {name: getattr(each, name) for name in _STATE} for each in as_they_were]
    tx.execute_many(_SET_STATE, rows)


def next_wake(tx: Transaction, now: datetime) -> datetime | None:
    """When `wake` next has something to do."""
    if (last_nag := tx.execute(_LAST_NAG).scalar()) and last_nag > now + NAG_EVERY:
        return now
    return min(filter(None, (tx.execute(_NEXT_RING).scalar(), outbox.next_retry(tx))), default=None)


def wake(tx: Transaction, now: datetime) -> list[Message]:
    """Delivers again what was snoozed until now, what has a step of its ladder due, and what failed.

    Gives those with a ladder of their own that took a step, which is the end for some.
    """
    # A nag further off than its interval means that the clock was set back.
    stranded = (messages.c.ring_again_at > now + NAG_EVERY) & _NAGS
    rows = tx.execute(select(messages).where(_RINGS, or_(messages.c.ring_again_at <= now, stranded))).all()
    again, parcels, stepped = [], [], []
    for row in sorted(rows, key=lambda row: row.seq):
        message = message_of(row)
        rungs, _, ending = message.climbs
        coming, climbing = rungs[message.rung :], message.state == "open"
        if climbing and ending and not coming:
            state: State = "skipped" if ending == "skipped" else "expired"
            close(tx, [message], state, now)
            stepped.append(replace(message, state=state))
            continue
        channels = dict.fromkeys(message.channels + (coming[0].channels if climbing and coming else ()))
        message = replace(message, state="open", rung=message.rung + climbing)
        again.append(message := replace(message, ring_again_at=message.next_step(now)))
        late = now - row.ring_again_at > MISSED_AFTER
        parcels += [Parcel(message, channel, late, again=True) for channel in channels]
        stepped += [message] if climbing and coming else []
    put_back(tx, again)
    outbox.queue(tx, parcels, now)
    outbox.retry_due(tx, now)
    return stepped


def recover(tx: Transaction, now: datetime) -> None:
    """For a start: what is owed goes out again, and what must be done returns to the screen at once."""
    outbox.retry_all(tx, now)
    tx.execute(update(messages).where(_RINGS, _OPEN, messages.c.must_do).values(ring_again_at=now))


def forget(tx: Transaction, task_ids: Sequence[str]) -> None:
    """Deletes these tasks' messages, except reminders that still wait to be done."""
    statement = delete(messages).where(messages.c.task_id == bindparam("task"), ~(_LIVE & _REMINDER))
    tx.execute_many(statement, [{"task": task_id} for task_id in task_ids])


def _with_deliveries(tx: Transaction, query: Select[*tuple[Any, ...]]) -> list[Message]:
    routes = select(deliveries).where(deliveries.c.message_id.in_(query.with_only_columns(messages.c.id)))
    delivered = defaultdict(list)
    for row in tx.execute(routes.order_by(deliveries.c.message_id, deliveries.c.channel)):
        delivered[row.message_id].append(Delivery(row.channel, row.status, row.detail))
    return [message_of(row, tuple(delivered[row.id])) for row in tx.execute(query)]
