"""Claim, then act: the transactions in which a task fires."""

import logging
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, tzinfo
from typing import Any, NamedTuple

from sqlalchemy import Row, bindparam

from app.base import journal
from app.base.database import Transaction, new_id
from app.base.journal import Entry
from app.base.settings import Settings
from app.base.text import quoted
from app.delivery import inbox
from app.delivery.message import MISSED_AFTER, Message
from app.delivery.quiet import quiet_at
from app.schedule import cues, runs, store, telling, waiting
from app.schedule.cues import Cue
from app.schedule.plan import latest_due, planned
from app.schedule.runs import Run
from app.schedule.task import Compose, Prompt, Script, Task
from app.when.schedule import AfterTask, Anchor, OnEvent, Window
from app.when.summary import length_in_words

log = logging.getLogger(__name__)

LIE_IN = timedelta(hours=4)
"""A machine that comes on this long after the time of waking has missed nothing: the user slept."""
GATES_TRIED_EVERY = timedelta(minutes=5)
"""While a window is open."""
_RANK = {"high": 0, "medium": 1, "low": 2}
_DUE = store.SELECT_TASKS.where(store.tasks.c.next_fire <= bindparam("now", None)).order_by(store.tasks.c.next_fire)

Reserved = Mapping[tuple[str, datetime], str]
"""The ids that coming messages are to have, by their task and time."""


class Moment(NamedTuple):
    now: datetime
    zone: tzinfo
    settings: Settings | None = None
    has_phone: bool = False


@dataclass(frozen=True, slots=True)
class Started:
    """A run that is claimed, and whose action must now be performed."""

    task: Task
    run: Run
    missed: bool


@dataclass(frozen=True, slots=True)
class _Occurrence:
    task: Task
    """Already moved on to its next fire."""
    due_at: datetime
    missed: bool = False
    skipped_because: str = ""
    held: bool = False
    """Whether it is a gate that skips it."""
    cue: Cue | None = None
    by_hand: bool = False


def claim_due(tx: Transaction, moment: Moment, reserved: Reserved, *, only: str = "") -> list[Started]:
    now = moment.now
    rows = tx.execute(_DUE.filter_by(id=only) if only else _DUE, {"now": now}).all()
    if not rows:
        return []
    paused, busy = quiet_at(tx, now).paused, {run.task_id for run in runs.running(tx)}
    taken = runs.taken(tx, store.tasks.c.next_fire <= now, since=store.tasks.c.next_fire)
    due = []
    for row in rows:
        try:
            task = store.task_of(row)
            occurrence = _occurrence(task, now, moment.zone, taken[task.id])
            if admitted := _admitted(tx, occurrence, moment, paused=paused, busy=task.id in busy):
                due.append(admitted)
        except Exception:
            set_aside(tx, row, now)
    return _fire(tx, sorted(due, key=lambda each: _RANK[each.task.priority]), moment, reserved)


def claim_cued(tx: Transaction, moment: Moment) -> list[Started]:
    """Each is an extra run, which leaves the schedule as it is."""
    now, due = moment.now, []
    for cue in cues.take_due(tx, now):
        task = store.get(tx, cue.task_id)
        if task.status in ("paused", "cancelled"):
            journal.record(tx, Entry(now, "skipped", task.id, f"{cue.cause}, while this one was {task.status}"))
            continue
        if isinstance(task.schedule, AfterTask) and _is_last(tx, task.schedule):
            task = replace(task, status="completed", changed_at=now)
        occurrence = _Occurrence(task, _free(tx, task, cue.due_at), now - cue.due_at > MISSED_AFTER, cue=cue)
        if admitted := _admitted(tx, occurrence, moment, paused=quiet_at(tx, now).paused, busy=False):
            due.append(admitted)
    return _fire(tx, due, moment, {}) if due else []


def claim_waiting(tx: Transaction, now: datetime) -> list[Started]:
    return [Started(task, run, now - run.due_at > MISSED_AFTER) for task, run in waiting.resume(tx, now)]


def claim_now(tx: Transaction, task: Task, moment: Moment) -> list[Started]:
    """An extra run, which passes no gate and leaves the schedule as it is."""
    now = _free(tx, task, moment.now)
    return _fire(tx, [_Occurrence(task, now, by_hand=True)], moment._replace(now=now), {})


def set_aside(tx: Transaction, row: Row[*tuple[Any, ...]], now: datetime) -> None:
    """One task whose time cannot be worked out must not stop the others. Call this while handling the error."""
    task_id, description = row.id, row.description
    log.exception("The schedule of task %s cannot be worked out", task_id)
    store.halt(tx, task_id, now)
    journal.record(tx, Entry(now, "paused", task_id, "its next time could not be worked out"))
    text = f"{quoted(description)} is paused, because its next time cannot be worked out. Edit it to give it a new one."
    inbox.post(tx, [Message(new_id(), text, now, now, task_id=task_id, priority="high", private=row.private)])


def hold_scripts_due(tx: Transaction, now: datetime) -> None:
    """For data that comes back from a backup: its overdue scripts and prompts may well have run since."""
    for run in runs.waiting(tx):
        waiting.drop(tx, run, "it may have run since the backup was made", now)
    cued = store.having(tx, "id", cues.due_by(tx, now))
    for task in {task.id: task for task in (*store.fetch(tx, _DUE.params(now=now)), *cued)}.values():
        if isinstance(task.action, Script | Prompt):
            store.halt(tx, task.id, now)
            cues.drop(tx, task.id)
            journal.record(tx, Entry(now, "paused", task.id, "it may have run since the backup was made"))
            text = f"{quoted(task.description)} is paused, because it may have run since the backup was made."
            inbox.post(tx, [replace(telling.notice(task, text, now, now), priority="medium")])


def expire_earlier(tx: Transaction, firing: Sequence[Task], now: datetime) -> None:
    """An unanswered reminder gives way to its own next one, unless it must be done or is about another event."""
    repeating = {task.id: task for task in firing if task.fire_count and not isinstance(task.schedule, OnEvent)}
    stale = [each for each in inbox.live_reminders(tx, list(repeating)) if each.state == "open" and not each.must_do]
    inbox.close(tx, stale, "expired", now)
    journal.record(tx, *(Entry(now, "missed", each.task_id or "", "not done by its next time") for each in stale))
    cues.pass_on_all(tx, [(repeating[each.task_id or ""], each.due_at) for each in stale], "expired", now)


def _free(tx: Transaction, task: Task, at: datetime) -> datetime:
    """For an extra run, which must not take the place of another."""
    while at == task.next_fire or runs.exists(tx, task.id, at):
        at += timedelta(milliseconds=1)
    return at


def _is_last(tx: Transaction, schedule: AfterTask) -> bool:
    other = store.referred_to(tx, schedule.task)
    return not other or (other.ended and not inbox.live_reminders(tx, [other.id]))


def _occurrence(task: Task, now: datetime, zone: tzinfo, taken: Container[datetime]) -> _Occurrence:
    """However many fires have passed, there is one occurrence: the latest."""
    first = task.next_fire or now
    moved_on = planned(task, after=first, now=now, zone=zone, taken=taken)
    due_at = first
    if moved_on.next_fire and moved_on.next_fire <= now:
        due_at = latest_due(task.schedule, first=first, now=now, zone=zone, taken=taken)
        moved_on = planned(task, after=now, now=now, zone=zone, taken=taken)
    slept = isinstance(task.schedule, Anchor) and task.schedule.anchor == "wake" and now - due_at <= LIE_IN
    return _Occurrence(moved_on, due_at, now - first > MISSED_AFTER and not slept)


def _admitted(tx: Transaction, due: _Occurrence, moment: Moment, *, paused: bool, busy: bool) -> _Occurrence | None:
    """The occurrence with the reason to skip it, if there is one. None if it is put off within its window."""
    task, now, span = due.task, moment.now, None
    if isinstance(task.schedule, Window) and not due.cue:
        from app.schedule.days import span_around

        if (span := span_around(task.schedule, due.due_at, moment.zone)) and now < span[1]:
            due = replace(due, missed=False)
    late, limit = now - due.due_at, task.max_lateness_seconds
    if paused and task.respects_pause:
        return replace(due, skipped_because="Kith was paused")
    if busy and not (task.built_in and task.ended):
        return replace(due, skipped_because="its last run was still going")
    if limit is not None and late.total_seconds() > max(limit, 1) and not task.must_do:
        return replace(due, skipped_because=f"it was {length_in_words(late)} late, past its limit")
    if span and now >= span[1] and not task.must_do:
        return replace(due, skipped_because="its window had closed")
    if not (task.follow and task.follow.gates):
        return due
    from app.schedule.gates import Situation, holding

    if not (reason := holding(task.follow.gates, Situation(tx, task, now, moment.zone, moment.settings))):
        return due
    if not (span and now + GATES_TRIED_EVERY < span[1]):
        return replace(due, skipped_because=reason, held=True)
    store.save(tx, [replace(task, next_fire=now + GATES_TRIED_EVERY)])
    if not any(each.at >= span[0] and each.reason == reason for each in journal.about(tx, task.id, limit=1)):
        journal.record(tx, Entry(now, "held", task.id, reason, span[1]))
    return None


def _fire(tx: Transaction, due: Sequence[_Occurrence], moment: Moment, reserved: Reserved) -> list[Started]:
    now = moment.now
    wanted = [_run(each, now) for each in due]
    claimed = runs.claim(tx, wanted)
    tasks, entries, ringing, started = [], [], [], []
    for each, run in zip(due, wanted, strict=True):
        task = each.task
        if task.id in claimed and each.skipped_because:
            entries.append(Entry(now, "held" if each.held else "skipped", task.id, each.skipped_because))
        elif task.id in claimed:
            task = replace(task, fire_count=task.fire_count + 1, last_fired=now)
            lateness = "late, as Kith was off or asleep" if each.missed else ""
            entries.append(Entry(now, "fired", task.id, each.cue.cause if each.cue else lateness))
            if run.status == "succeeded":
                ringing.append((each, _message(task, run, each.missed, moment, reserved)))
            else:
                if isinstance(task.action, Prompt | Compose):
                    waiting.drop_all(tx, task.id, "its next run came before a model answered", now)
                started.append(Started(task, run, each.missed))
        tasks.append(task)
    store.save(tx, tasks)
    journal.record(tx, *entries)
    expire_earlier(tx, [each.task for each, _ in ringing], now)
    inbox.post(tx, [message for each, message in ringing if telling.destination(each.task) != "log"])
    told = [(each.task, each.due_at) for each, message in ringing if message.kind != "reminder"]
    cues.pass_on_all(tx, told, "completed", now)
    return started


def _run(due: _Occurrence, now: datetime) -> Run:
    status: runs.RunStatus = "succeeded" if telling.is_instant(due.task) else "running"
    run = Run(due.task.id, due.due_at, "skipped" if due.skipped_because else status, now, by_hand=due.by_hand)
    return replace(run, payload=due.cue.payload, outside=due.cue.outside) if due.cue else run


def _message(task: Task, run: Run, missed: bool, moment: Moment, reserved: Reserved) -> Message:
    message_id = reserved.get((task.id, run.due_at)) or new_id()
    message = telling.reminder(
        task, message_id, due_at=run.due_at, now=moment.now, missed=missed, has_phone=moment.has_phone
    )
    if run.payload:
        words = telling.own_words(task, run)
        message = replace(message, text=words.text, outside=words.outside)
    return telling.for_run(message, run)
