"""Closing an occurrence as done or skipped, and starting whatever follows on that."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta, tzinfo
from typing import Literal

from app.base.database import Transaction
from app.delivery import inbox
from app.delivery.message import Message
from app.schedule import cues, runs
from app.schedule.change import Change, commit
from app.schedule.plan import planned
from app.schedule.runs import Run
from app.schedule.task import Task
from app.when.fires import restarted
from app.when.schedule import AfterTask, OnEvent, Recurring

Verb = Literal["done", "skipped"]


@dataclass(frozen=True, slots=True)
class Target:
    """The occurrence that is answered: a message that waits, or else the task's next fire."""

    task: Task
    message: Message | None
    now: datetime
    zone: tzinfo


def close(tx: Transaction, target: Target, verb: Verb) -> Change:
    before, now = target.task, target.now
    task = replace(before, last_done=now) if verb == "done" else before
    occurrence = None
    if target.message:
        inbox.close(tx, [target.message], "completed" if verb == "done" else "skipped", now)
    elif occurrence := task.next_fire:
        runs.claim(tx, [Run(task.id, occurrence, "done early" if verb == "done" else "skipped", now)])
        taken = runs.taken_ahead(tx, task.id, now)
        task = planned(task, after=max(occurrence, now), now=now, zone=target.zone, taken=taken)
    elif isinstance(task.schedule, OnEvent | AfterTask):
        cues.drop(tx, task.id)
    else:
        task = replace(task, status="completed")
    if verb == "done" and restarts(before) and isinstance(task.schedule, Recurring):
        task = replace(task, schedule=restarted(task.schedule, done_at=now, zone=target.zone))
        task = planned(task, after=now, now=now, zone=target.zone)
        # The new series may hold the very time that was just claimed.
        runs.release(tx, task.id, since=now + timedelta(milliseconds=1))
    messages = (target.message,) if target.message else ()
    return Change(verb, task, before, messages=messages, occurrence=occurrence)


def restarts(task: Task) -> bool:
    return task.status == "active" and isinstance(task.schedule, Recurring) and task.schedule.from_completion


def answered(tx: Transaction, change: Change, now: datetime, *, reason: str = "") -> Change:
    change = commit(tx, change, now, reason=reason)
    if change.verb in ("done", "skipped") and cues.in_use(tx):
        occasion = change.occurrence or (change.messages[0].due_at if change.messages else now)
        cues.pass_on(tx, change.task, "completed" if change.verb == "done" else "skipped", occasion, now)
        recheck(tx, now)
    return change


def recheck(tx: Transaction, now: datetime, *, due_only: bool = False) -> None:
    """Marks done whatever passes its completion check by now."""
    if waiting := inbox.followed(tx, due_by=now if due_only else None):
        from app.schedule.checks import complete_met

        complete_met(tx, waiting, now)
