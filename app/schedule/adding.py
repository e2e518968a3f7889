"""Making a task ready to keep, and storing it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta, tzinfo

from app.base import journal
from app.base.database import Transaction
from app.base.errors import BadInput
from app.base.journal import Entry
from app.base.sections.day import Day
from app.delivery.message import MISSED_AFTER
from app.schedule import store
from app.schedule.plan import planned
from app.schedule.task import Task
from app.when.fires import checked
from app.when.schedule import AfterTask, Daily, Once, Schedule
from app.when.summary import moment_in_words


def fit(schedule: Schedule, *, now: datetime, zone: tzinfo, day: Day) -> Schedule:
    if isinstance(schedule, Daily):
        from app.schedule.days import timed

        schedule = timed(schedule, day)
    return checked(schedule, now=now, zone=zone)


def ready(task: Task, *, now: datetime, zone: tzinfo, day: Day, shown_in: tzinfo | None = None) -> Task:
    """Checked, and with its first fire."""
    if (fitted := fit(task.schedule, now=now, zone=zone, day=day)) is not task.schedule:
        task = replace(task, schedule=fitted)
    if task.status != "active":
        return task
    task = _first_planned(task, now=now, zone=zone)
    if task.status == "completed":
        raise BadInput(_never(task.schedule, now, shown_in or zone), "Give a time that is still to come.")
    return task


def _first_planned(task: Task, *, now: datetime, zone: tzinfo) -> Task:
    if isinstance(task.schedule, Daily):
        from app.schedule.days import first_fire

        return first_fire(task, now=now, zone=zone)
    # A moment that slipped by while it was being saved is still meant.
    grace = MISSED_AFTER if isinstance(task.schedule, Once) else timedelta()
    return planned(task, after=now - grace, now=now, zone=zone)


def by_key(tx: Transaction, keys: Sequence[str]) -> dict[str, Task]:
    return {task.idempotency_key or "": task for task in store.having(tx, "idempotency_key", keys)}


def insert(tx: Transaction, wanted: Sequence[Task], now: datetime) -> list[Task]:
    """A task whose idempotency key is known is not added; the known one takes its place in the result."""
    known = by_key(tx, [task.idempotency_key for task in wanted if task.idempotency_key])
    result, new = [], []
    for task in wanted:
        if task.idempotency_key not in known:
            new.append(task)
        result.append(known.setdefault(task.idempotency_key, task) if task.idempotency_key else task)
    ids = [task.id for task in new]
    seen = {task.id for task in store.having(tx, "id", ids)}
    for task_id in ids:
        if task_id in seen:
            raise BadInput(f"There is already a task with the id {task_id}.", 'Leave "id" out to get a new one.')
        seen.add(task_id)
    store.add(tx, new)
    check_links(tx, new)
    journal.record(tx, *(Entry(now, "added", task_id) for task_id in ids))
    return result


def check_links(tx: Transaction, stored: Sequence[Task]) -> None:
    if linking := [task for task in stored if task.follow or isinstance(task.schedule, AfterTask)]:
        from app.schedule import chains

        chains.check(tx, linking)


def _never(schedule: Schedule, now: datetime, zone: tzinfo) -> str:
    if not isinstance(schedule, Once):
        return "That schedule has no fire left: its end is in the past, or its exceptions cover it."
    at = schedule.at if schedule.at.tzinfo else schedule.at.replace(tzinfo=zone)
    return f"That time is in the past ({moment_in_words(at, now=now, zone=zone)})."
