"""Kith's own jobs as rows of the task table. Each may run twice, so one that is cut off is simply run again."""

from dataclasses import replace
from datetime import datetime, tzinfo

from app.base import journal
from app.base.database import Transaction
from app.schedule import runs, store
from app.schedule.plan import planned
from app.schedule.task import Task, Upkeep
from app.when.schedule import Once, Recurring


def arm(tx: Transaction, job: Upkeep, description: str, *, at: datetime, now: datetime) -> None:
    """Runs the job once at that time, in place of any time set before. The task is deleted when it has run."""
    task = Task(task_id(job), description, Once(at), now, now, job, next_fire=at, built_in=True)
    (store.save if store.find(tx, task.id) else store.add)(tx, [task])
    runs.release(tx, task.id, since=at)


def repeat(tx: Transaction, job: Upkeep, description: str, schedule: Recurring, *, now: datetime, zone: tzinfo) -> None:
    """Changes nothing if the job repeats like that already, whenever it started."""
    stored = store.find(tx, task_id(job))
    if stored and isinstance(stored.schedule, Recurring) and replace(stored.schedule, start=schedule.start) == schedule:
        return
    task = planned(
        Task(task_id(job), description, schedule, now, now, job, built_in=True), after=now, now=now, zone=zone
    )
    (store.save if stored else store.add)(tx, [task])


def disarm(tx: Transaction, job: Upkeep) -> None:
    """For one that repeats, too."""
    store.remove(tx, [task_id(job)])
    journal.forget(tx, [task_id(job)])


def next_run(tx: Transaction, job: Upkeep) -> datetime | None:
    task = store.find(tx, task_id(job))
    return task.next_fire if task else None


def task_id(job: Upkeep) -> str:
    return f"{job.job}:{job.subject}" if job.subject else job.job
