"""Keeping fire times right when the machine's zone changes or its clock is set back."""

from dataclasses import replace
from datetime import datetime, timedelta, tzinfo

from sqlalchemy import bindparam, exists, or_, select

from app.base.database import Transaction
from app.schedule import runs, store
from app.schedule.claim import set_aside
from app.schedule.plan import planned, repeats, rezoned
from app.schedule.store import tasks
from app.schedule.task import Task

CORRECTION = timedelta(hours=3)
"""As in cron, a clock that goes back by more than this was wrong before. After a smaller step, tasks just wait."""

# This is asked at every turn. An index cannot answer "differs", and SQLite uses none for ranges joined by OR.
_SIGNS = (
    tasks.c.planned_in < bindparam("zone"),
    tasks.c.planned_in > bindparam("zone"),
    tasks.c.changed_at > bindparam("horizon"),
)
_STALE = or_(*_SIGNS)
_ANY_STALE = select(or_(*(exists().where(sign) for sign in _SIGNS)))


def is_stale(tx: Transaction, now: datetime, zone: tzinfo) -> bool:
    return bool(tx.execute(_ANY_STALE, {"zone": str(zone), "horizon": now + CORRECTION}).scalar())


def replan(tx: Transaction, now: datetime, zone: tzinfo) -> None:
    if not is_stale(tx, now, zone):
        return
    changed, taken = [], runs.taken(tx, tasks.c.changed_at > now + CORRECTION, since=now)
    for row in tx.execute(store.SELECT_TASKS.where(_STALE), {"zone": str(zone), "horizon": now + CORRECTION}).all():
        try:
            changed.append(_replanned(store.task_of(row), now, zone, taken[row.id]))
        except Exception:
            set_aside(tx, row, now)
    store.save(tx, changed)


def _replanned(task: Task, now: datetime, zone: tzinfo, taken: set[datetime]) -> Task:
    if task.changed_at > now + CORRECTION:
        task = replace(task, changed_at=now)
        if task.next_fire and repeats(task.schedule):
            afresh = planned(task, after=now, now=now, zone=zone, taken=taken)
            task = afresh if afresh.next_fire and afresh.next_fire < task.next_fire else task
    return task if task.planned_in == str(zone) else rezoned(task, now=now, zone=zone)
