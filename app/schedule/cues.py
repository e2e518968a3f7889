"""Fires that no clock planned: an event has happened, or another task has ended.

A cue is stored in the transaction of its cause, so a crash loses none, and it waits while its task is still running.
"""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Boolean, Column, ForeignKey, Integer, Table, Text, delete, exists, func, insert, or_, select

from app.base import journal
from app.base.database import Instant, Transaction, metadata
from app.schedule import runs, store
from app.schedule.task import Task
from app.when.schedule import AfterTask, Ending

MAX_WAITING = 1000
"""For each task."""
KEYS_REMEMBERED = timedelta(days=90)
ACTIVE, SAID = "user:active", "user:said"
_EVENT_NAME = re.compile(r"\w[\w.:-]{0,63}")

_cues = Table(
    "cues",
    metadata,
    Column("seq", Integer, primary_key=True),
    Column("task_id", ForeignKey("tasks.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("due_at", Instant, nullable=False),
    Column("cause", Text, nullable=False),
    Column("payload", Text, nullable=False),
    Column("outside", Boolean, nullable=False),
    Column("key", Text, nullable=False),
)
_happenings = Table(
    "happenings",
    metadata,
    Column("name", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("at", Instant, nullable=False),
)
_FREE = _cues.c.task_id.not_in(runs.UNDER_WAY)
NEXT_DUE = select(func.min(_cues.c.due_at)).where(_FREE)
_NOT_PLAIN = [exists().where(store.tasks.c[name].is_not(None)) for name in ("follow", "listens")]
_IN_USE = select(or_(*_NOT_PLAIN))
_ACTIVE = select(or_(*(each.where(store.tasks.c.status == "active") for each in _NOT_PLAIN)))


class Cue(NamedTuple):
    task_id: str
    due_at: datetime
    cause: str
    """For the log."""
    payload: str = ""
    outside: bool = False
    key: str = ""


class Cued:
    """Some task has a new cue, or a pipeline has made one-offs."""

    def __init__(self) -> None:
        self.made: list[str] = []


def event_name(given: str) -> str:
    """Raises `ValueError`, as a validator must."""
    if not _EVENT_NAME.fullmatch(name := given.strip().lower()):
        raise ValueError("the name of an event is one word of up to 64 letters, digits and the marks _ . : -")
    return name


def in_use(tx: Transaction) -> bool:
    """Whether there is any task but plain ones."""
    return bool(tx.execute(_IN_USE).scalar())


def any_active(tx: Transaction) -> bool:
    """As `in_use`, without the paused and the ended."""
    return bool(tx.execute(_ACTIVE).scalar())


def give(tx: Transaction, cue: Cue, now: datetime) -> bool:
    if tx.execute(select(func.count()).where(_cues.c.task_id == cue.task_id)).scalar_one() >= MAX_WAITING:
        journal.record(tx, journal.Entry(now, "skipped", cue.task_id, f"{MAX_WAITING:,} runs were waiting already"))
        return False
    tx.execute(insert(_cues), cue._asdict())
    tx.gathering(Cued)
    return True


def take_due(tx: Transaction, now: datetime) -> list[Cue]:
    """The oldest of each task that has no run under way."""
    oldest = select(func.min(_cues.c.seq)).where(_cues.c.due_at <= now, _FREE).group_by(_cues.c.task_id)
    taking = delete(_cues).where(_cues.c.seq.in_(oldest)).returning(*_cues.c)
    return [Cue(*row[1:]) for row in sorted(tx.execute(taking), key=lambda row: row.seq)]


def drop(tx: Transaction, task_id: str) -> None:
    tx.execute(delete(_cues).filter_by(task_id=task_id))


def due_by(tx: Transaction, now: datetime) -> list[str]:
    return list(tx.execute(select(_cues.c.task_id).where(_cues.c.due_at <= now).distinct()).scalars())


def note(tx: Transaction, name: str, now: datetime) -> None:
    """Keeps only the last time."""
    tx.execute(insert(_happenings).prefix_with("OR REPLACE"), {"name": name, "key": "", "at": now})


def last_time(tx: Transaction, name: str) -> datetime | None:
    at: datetime | None = tx.execute(select(_happenings.c.at).filter_by(name=name, key="")).scalar()
    return at


def is_new(tx: Transaction, name: str, key: str, now: datetime) -> bool:
    """True once for each key."""
    tx.execute(delete(_happenings).where(_happenings.c.name == name, _happenings.c.at < now - KEYS_REMEMBERED))
    return bool(
        tx.execute(insert(_happenings).prefix_with("OR IGNORE"), {"name": name, "key": key, "at": now}).rowcount
    )


def pass_on(tx: Transaction, task: Task, ending: Ending, occasion: datetime, now: datetime) -> None:
    """Starts what follows on that ending of one occurrence, and does so once, however often it is reopened."""
    steps = task.follow.pipeline.after(ending) if task.follow and task.follow.pipeline else ()
    waits = {
        each.id: each.schedule.delay_minutes
        for each in store.listening(tx, *(store.AFTER + name for name in (task.id, task.idempotency_key) if name))
        if isinstance(each.schedule, AfterTask) and each.schedule.outcome == ending
    }
    if steps or waits:
        from app.schedule.chains import start

        start(tx, task, steps, waits, ending, _key(task, occasion), now)


def pass_on_all(tx: Transaction, ended: Sequence[tuple[Task, datetime]], ending: Ending, now: datetime) -> None:
    if ended and in_use(tx):
        for task, occasion in ended:
            pass_on(tx, task, ending, occasion, now)


def take_back(tx: Transaction, task: Task, occasion: datetime) -> None:
    """For an undo: what was to follow, and has not fired yet, does not."""
    key = _key(task, occasion)
    for task_id in tx.execute(delete(_cues).filter_by(key=key).returning(_cues.c.task_id)).scalars().all():
        tx.execute(delete(_happenings).where(_happenings.c.name == task_id, _happenings.c.key.startswith(key)))


def _key(task: Task, occasion: datetime) -> str:
    return f"{task.id} {round(occasion.timestamp() * 1000)}"
