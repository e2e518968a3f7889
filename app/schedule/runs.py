"""The record of each occurrence. There can be only one for a task and a time, which is why none fires twice."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    delete,
    func,
    literal_column,
    select,
    text,
    union_all,
    update,
)
from sqlalchemy.dialects.sqlite import insert

from app.base.database import Instant, Transaction, metadata
from app.schedule.store import tasks

RunStatus = Literal["running", "waiting", "succeeded", "failed", "interrupted", "skipped", "done early"]

_runs = Table(
    "runs",
    metadata,
    Column("task_id", ForeignKey("tasks.id", ondelete="CASCADE"), primary_key=True),
    Column("due_at", Instant, primary_key=True),
    Column("status", Text, nullable=False),
    Column("started_at", Instant, nullable=False),
    Column("ended_at", Instant),
    Column("attempts", Integer, nullable=False, server_default="0"),
    # Null unless the run is waiting.
    Column("retry_at", Instant),
    Column("had_effect", Boolean, nullable=False, server_default="0"),
    Column("by_hand", Boolean, nullable=False, server_default="0"),
    # Kept only until the run ends.
    Column("payload", Text, nullable=False, server_default=""),
    Column("outside", Boolean, nullable=False, server_default="0"),
    Index(None, "retry_at", sqlite_where=text("retry_at IS NOT NULL")),
    Index(None, "status", sqlite_where=text("status = 'running'")),
    sqlite_with_rowid=False,
)
_CLAIM = insert(_runs).on_conflict_do_nothing().returning(_runs.c.task_id)
_RUNNING = _runs.c.status == literal_column("'running'")
_WAITING = _runs.c.retry_at.is_not(None)
_NEXT_RETRY = select(func.min(_runs.c.retry_at)).where(_WAITING)
_SELECT = select(*(column for column in _runs.c if column.name not in ("ended_at", "retry_at")))
UNDER_WAY = union_all(*(select(_runs.c.task_id).where(which) for which in (_RUNNING, _WAITING)))

postponed = (
    select(_runs.c.task_id, func.min(_runs.c.due_at).label("due_at"))
    .where(_WAITING)
    .group_by(_runs.c.task_id)
    .subquery("postponed")
)
"""One row for each task with a run that waits for a model."""


@dataclass(frozen=True, slots=True)
class Run:
    task_id: str
    due_at: datetime
    status: RunStatus
    started_at: datetime
    attempts: int = 0
    """How often it has had to wait for a model."""
    had_effect: bool = False
    """Whether a prompt has started a tool with an effect."""
    by_hand: bool = False
    payload: str = ""
    """What came with the event that started it."""
    outside: bool = False
    """Whether that is outside text."""


def claim(tx: Transaction, runs: Sequence[Run]) -> set[str]:
    """The ids of the tasks whose occurrence had no run yet, and now has this one."""
    rows = [
        {
            "task_id": run.task_id,
            "due_at": run.due_at,
            "status": run.status,
            "started_at": run.started_at,
            "ended_at": None if run.status == "running" else run.started_at,
            "by_hand": run.by_hand,
            "payload": run.payload if run.status == "running" else "",
            "outside": run.outside,
        }
        for run in runs
    ]
    return set(tx.execute(_CLAIM, rows).scalars()) if rows else set()


def exists(tx: Transaction, task_id: str, due_at: datetime) -> bool:
    return tx.execute(select(_runs.c.status).filter_by(task_id=task_id, due_at=due_at)).first() is not None


def done_early(tx: Transaction, task_id: str) -> list[datetime]:
    return list(tx.execute(select(_runs.c.due_at).filter_by(task_id=task_id, status="done early")).scalars())


def finish(tx: Transaction, run: Run, status: RunStatus, now: datetime) -> None:
    tx.execute(
        update(_runs)
        .filter_by(task_id=run.task_id, due_at=run.due_at)
        .values(status=status, ended_at=now, retry_at=None, payload="")
    )


def change(tx: Transaction, run: Run, **values: object) -> None:
    tx.execute(update(_runs).filter_by(task_id=run.task_id, due_at=run.due_at).values(values))


def waiting(tx: Transaction, *, by: datetime | None = None) -> list[Run]:
    """Those that wait for a model, or only those that are to try again by then."""
    query = _SELECT.where(_WAITING) if by is None else _SELECT.where(_WAITING, _runs.c.retry_at <= by)
    return [Run(*row) for row in tx.execute(query)]


def next_retry(tx: Transaction) -> datetime | None:
    soonest: datetime | None = tx.execute(_NEXT_RETRY).scalar()
    return soonest


def running(tx: Transaction) -> list[Run]:
    return [Run(*row) for row in tx.execute(_SELECT.where(_RUNNING))]


def taken(
    tx: Transaction, which: ColumnElement[bool], *, since: datetime | ColumnElement[datetime]
) -> defaultdict[str, set[datetime]]:
    """For each of those tasks, the occurrences from that time on which have their run, and so will not fire."""
    query = select(_runs.c.task_id, _runs.c.due_at).join_from(tasks, _runs).where(which, _runs.c.due_at >= since)
    found = defaultdict(set)
    for task_id, due_at in tx.execute(query):
        found[task_id].add(due_at)
    return found


def taken_ahead(tx: Transaction, task_id: str, now: datetime) -> set[datetime]:
    return taken(tx, tasks.c.id == task_id, since=now)[task_id]


def release_one(tx: Transaction, task_id: str, due_at: datetime) -> None:
    """Frees an occurrence that was dealt with ahead of its time, to fire after all."""
    tx.execute(delete(_runs).filter_by(task_id=task_id, due_at=due_at).where(~_RUNNING))


def prune(tx: Transaction, task_id: str, *, before: datetime) -> None:
    tx.execute(delete(_runs).where(_runs.c.task_id == task_id, _runs.c.due_at < before, ~_RUNNING))


def release(tx: Transaction, task_id: str, *, since: datetime) -> None:
    """Frees the occurrences from that time on, which were done or skipped ahead, to fire after all."""
    tx.execute(delete(_runs).where(_runs.c.task_id == task_id, _runs.c.due_at >= since, ~_RUNNING))
