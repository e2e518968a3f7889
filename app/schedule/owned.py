"""Tasks that a higher part keeps in step with files of its own."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, tzinfo

from app.base import journal
from app.base.database import Transaction
from app.base.errors import BadInput
from app.base.journal import Entry
from app.base.sections.day import Day
from app.delivery import inbox
from app.schedule import adding, cues, runs, store, waiting
from app.schedule.change import erase
from app.schedule.days import realigned
from app.schedule.plan import planned
from app.schedule.records import schedule_record
from app.schedule.task import Task
from app.when.schedule import Daily, Recurring, Schedule

_LIVED = ("created_at", "changed_at", "fire_count", "last_fired", "last_done", "failures")
_PLANNED = ("schedule", "status", "next_fire", "planned_in")


def of(tx: Transaction, owner: str) -> list[Task]:
    return store.fetch(tx, store.SELECT_TASKS.filter_by(owner=owner).order_by(store.tasks.c.seq))


def in_step(tx: Transaction, owner: str, drafts: Sequence[Task], *, now: datetime, zone: tzinfo, day: Day) -> bool:
    """Whether `keep` would change nothing."""
    stored = {task.id: task for task in of(tx, owner)}
    return stored == {draft.id: _kept(tx, owner, draft, stored.get(draft.id), now, zone, day) for draft in drafts}


def keep(tx: Transaction, owner: str, drafts: Sequence[Task], *, now: datetime, zone: tzinfo, day: Day) -> list[Task]:
    """Makes these the owner's tasks. One that is paused keeps its log and its streak, and one that is left out goes."""
    stored = {task.id: task for task in of(tx, owner)}
    wanted = [_kept(tx, owner, draft, stored.get(draft.id), now, zone, day) for draft in drafts]
    changed = [replace(task, changed_at=now) for task in wanted if stored.get(task.id, task) != task]
    gone = list(stored.keys() - {task.id for task in wanted})
    stopped = [task.id for task in changed if task.status == "paused"]
    inbox.close(tx, inbox.live_reminders(tx, [*gone, *stopped]), "expired", now)
    erase(tx, gone)
    for task_id in stopped:
        waiting.drop_all(tx, task_id, "it was switched off", now)
        cues.drop(tx, task_id)
    store.save(tx, changed)
    journal.record(tx, *(Entry(now, _verb(stored[task.id], task), task.id) for task in changed))
    adding.insert(tx, [task for task in wanted if task.id not in stored], now)
    adding.check_links(tx, changed)
    by_id = {task.id: task for task in changed}
    return [by_id.get(task.id, task) for task in wanted]


def _kept(tx: Transaction, owner: str, draft: Task, stored: Task | None, now: datetime, zone: tzinfo, day: Day) -> Task:
    if draft.status not in ("active", "paused"):
        raise BadInput(f"The task {draft.id} can only be kept active or paused.")
    task = replace(draft, owner=owner, hidden=True, next_fire=None, planned_in=None)
    if stored:
        task = replace(task, **{name: getattr(stored, name) for name in _LIVED})
        switched = (stored.status == "paused") != (draft.status == "paused")
        if not switched and _is_same(stored.schedule, draft.schedule, now, zone, day):
            task = replace(task, **{name: getattr(stored, name) for name in _PLANNED})
            return realigned(task, day, now=now, zone=zone, taken=runs.taken_ahead(tx, task.id, now))
    task = replace(task, schedule=adding.fit(draft.schedule, now=now, zone=zone, day=day))
    before, after = stored and stored.schedule, task.schedule
    if isinstance(before, Daily) and isinstance(after, Daily) and schedule_record(before) == schedule_record(after):
        # Switched off and on again after an early start, it has had that day's fire.
        task = replace(task, schedule=replace(after, moved=before.moved))
    if task.status == "paused":
        return task
    return planned(task, after=now, now=now, zone=zone, taken=runs.taken_ahead(tx, task.id, now))


def _is_same(stored: Schedule, drafted: Schedule, now: datetime, zone: tzinfo, day: Day) -> bool:
    """But for the start that it was given when it was first kept."""
    fitted = adding.fit(drafted, now=now, zone=zone, day=day)
    if isinstance(stored, Recurring) and isinstance(drafted, Recurring) and isinstance(fitted, Recurring):
        if stored.from_completion and fitted.from_completion:
            # Each completion rewrites its start, and the days of its rules.
            return (stored.every_seconds, _steps(stored)) == (fitted.every_seconds, _steps(fitted))
        fitted = fitted if drafted.start else replace(fitted, start=stored.start)
    return schedule_record(stored) == schedule_record(fitted)


def _steps(schedule: Recurring) -> set[str]:
    return {
        part for rule in schedule.rrule for part in rule.upper().split(";") if part.startswith(("FREQ", "INTERVAL"))
    }


def _verb(before: Task, after: Task) -> str:
    if before.status != after.status and "paused" in (before.status, after.status):
        return "paused" if after.status == "paused" else "resumed"
    return "edited" if before.schedule == after.schedule else "moved"
