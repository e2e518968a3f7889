"""What other parts ask of the task table."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import bindparam, func, select

from app.base.database import Transaction
from app.delivery import inbox
from app.schedule import upkeep
from app.schedule.store import SELECT_TASKS, USERS_OWN, fetch, tasks
from app.schedule.task import Task, Upkeep

_DONE = (tasks.c.changed_at >= bindparam("since"), tasks.c.last_done >= bindparam("since"))
_DONE_DIGEST = select(func.count(), func.total(tasks.c.last_done)).where(*_DONE)


def next_ring(tx: Transaction, *, since: datetime, now: datetime, besides: Collection[Upkeep] = ()) -> datetime | None:
    """For work that holds the database. What was due before `since` waits for an engine to start, and not for that."""
    others = tasks.c.id.not_in([upkeep.task_id(job) for job in besides])
    fire = tx.execute(select(func.min(tasks.c.next_fire)).where(tasks.c.next_fire >= since, others)).scalar()
    return min((each for each in (fire, inbox.next_wake(tx, now)) if each and each >= since), default=None)


def done(tx: Transaction, *, since: datetime) -> list[Task]:
    return fetch(tx, SELECT_TASKS.where(*_DONE).params(since=since))


def done_digest(tx: Transaction, *, since: datetime) -> object:
    """Changes whenever `done` does, and is far quicker to read."""
    return tx.execute(_DONE_DIGEST, {"since": since}).one()


def undone_with_deadline(tx: Transaction, since: datetime, until: datetime, *, limit: int) -> list[Task]:
    """The user's own, soonest first."""
    undone = (tasks.c.last_done.is_(None), tasks.c.status.in_(["active", "completed"]))
    query = SELECT_TASKS.where(USERS_OWN, *undone, tasks.c.deadline.between(since, until))
    found = fetch(tx, query.order_by(tasks.c.deadline).limit(limit))
    waiting = {each.task_id for each in inbox.live_reminders(tx, [task.id for task in found])}
    return [task for task in found if not task.ended or task.id in waiting]


def firing(tx: Transaction, since: datetime, until: datetime, *, fired_since: datetime, limit: int) -> list[Task]:
    """The user's own that fire in between, or have fired already."""
    near = tasks.c.next_fire.between(since, until) | tasks.c.last_fired.between(fired_since, until)
    return fetch(tx, SELECT_TASKS.where(USERS_OWN, near).limit(limit))


def private_descriptions(tx: Transaction) -> list[str]:
    return list(tx.execute(select(tasks.c.description).where(tasks.c.private)).scalars())
