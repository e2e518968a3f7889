"""Claim, then act: the transactions in which a task fires, and in which a run ends."""

import logging
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, tzinfo
from typing import Any

from sqlalchemy import Row, bindparam

from app.base import journal
from app.base.database import Transaction, new_id
from app.base.journal import Entry
from app.base.text import quoted
from app.delivery import inbox
from app.delivery.message import DESKTOP, MISSED_AFTER, VOICE, Message
from app.delivery.quiet import quiet_at
from app.schedule import runs, store, upkeep, waiting
from app.schedule.plan import latest_due, planned
from app.schedule.runs import Run
from app.schedule.task import Notify, Outcome, Prompt, Script, Task, Upkeep
from app.when.summary import length_in_words

log = logging.getLogger(__name__)

PAUSED_AFTER_FAILURES = 5
TRIED_AGAIN_SOON = timedelta(hours=1)
UPKEEP_REMEMBERED = timedelta(days=7)
_RANK = {"high": 0, "medium": 1, "low": 2}
_DUE = store.SELECT_TASKS.where(store.tasks.c.next_fire <= bindparam("now", None)).order_by(store.tasks.c.next_fire)

Reserved = Mapping[tuple[str, datetime], str]
"""The ids that coming messages are to have, by their task and time."""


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


def claim_due(tx: Transaction, now: datetime, zone: tzinfo, reserved: Reserved, *, only: str = "") -> list[Started]:
    rows = tx.execute(_DUE.filter_by(id=only) if only else _DUE, {"now": now}).all()
    if not rows:
        return []
    paused, busy = quiet_at(tx, now).paused, {run.task_id for run in runs.running(tx)}
    taken = runs.taken(tx, store.tasks.c.next_fire <= now, since=store.tasks.c.next_fire)
    due = []
    for row in rows:
        try:
            task = store.task_of(row)
            due.append(_occurrence(task, now, zone, taken[task.id], paused=paused, busy=task.id in busy))
        except Exception:
            set_aside(tx, row, now)
    return _fire(tx, sorted(due, key=lambda each: _RANK[each.task.priority]), now, reserved)


def claim_waiting(tx: Transaction, now: datetime) -> list[Started]:
    return [Started(task, run, now - run.due_at > MISSED_AFTER) for task, run in waiting.resume(tx, now)]


def claim_now(tx: Transaction, task: Task, now: datetime) -> list[Started]:
    """An extra run, which leaves the schedule as it is."""
    while runs.exists(tx, task.id, now):
        now += timedelta(milliseconds=1)
    return _fire(tx, [_Occurrence(task, now)], now, {})


def set_aside(tx: Transaction, row: Row[*tuple[Any, ...]], now: datetime) -> None:
    """One task whose time cannot be worked out must not stop the others. Call this while handling the error."""
    task_id, description = row.id, row.description
    log.exception("The schedule of task %s cannot be worked out", task_id)
    store.halt(tx, task_id, now)
    journal.record(tx, Entry(now, "paused", task_id, "its next time could not be worked out"))
    text = f"{quoted(description)} is paused, because its next time cannot be worked out. Edit it to give it a new one."
    inbox.post(tx, [Message(new_id(), text, now, now, task_id=task_id, priority="high", private=row.private)])


def finish(tx: Transaction, started: Started, outcome: Outcome, now: datetime) -> None:
    runs.finish(tx, started.run, "failed" if outcome.failure else "succeeded", now)
    if not (task := store.find(tx, started.task.id)):
        return
    task = replace(task, failures=task.failures + 1 if outcome.failure else 0)
    journal.record(tx, Entry(now, "failed" if outcome.failure else "succeeded", task.id, outcome.failure))
    gives_up = task.failures >= PAUSED_AFTER_FAILURES and task.status == "active" and not task.built_in
    if gives_up:
        task = replace(task, status="paused", next_fire=None, planned_in=None, changed_at=now)
        journal.record(tx, Entry(now, "paused", task.id, f"it failed {task.failures} times in a row"))
    store.save(tx, [task])
    if isinstance(task.action, Upkeep):
        _tidy_up(tx, task, task.action, started.run, now)
        if task.failures != 1:
            return
    # The user hears of the pause, and of a first failure only if the pause is far off. The inbox has them all.
    retried_soon = not task.built_in and task.next_fire is not None and task.next_fire - now <= TRIED_AGAIN_SOON
    heard = gives_up or (task.failures == 1 and not retried_soon) or bool(outcome.text and not outcome.failure)
    text = _report(task, outcome, gives_up=gives_up)
    message = replace(_notice(task, text, started.run.due_at, now), missed=started.missed, outside=outcome.outside)
    if isinstance(task.action, Prompt) and not outcome.failure:
        message = replace(message, kind="result")
    if heard and not outcome.quiet:
        inbox.post(tx, [replace(message, channels=_channels(task))])
    else:
        inbox.post(tx, [replace(message, channels=(), state="acknowledged")])


def _tidy_up(tx: Transaction, task: Task, job: Upkeep, run: Run, now: datetime) -> None:
    """Some upkeep runs every few minutes, and its record must not outgrow the user's own."""
    if task.ended:
        upkeep.disarm(tx, job)
    else:
        runs.prune(tx, task.id, before=min(run.due_at, now - UPKEEP_REMEMBERED))
        journal.prune(tx, task.id, before=now - UPKEEP_REMEMBERED)


def interrupt(tx: Transaction, cut_off: Sequence[Run], now: datetime) -> None:
    """Nobody knows how far these runs came, so the user is told, and only a prompt with no effect runs again."""
    for run in cut_off:
        task = store.find(tx, run.task_id)
        if task and isinstance(task.action, Prompt) and not run.had_effect:
            runs.change(tx, run, status="waiting", retry_at=now)
            continue
        runs.finish(tx, run, "interrupted", now)
        journal.record(tx, Entry(now, "interrupted", run.task_id, "Kith stopped while it ran"))
        if task and isinstance(task.action, Upkeep) and task.ended:
            upkeep.arm(tx, task.action, task.description, at=now, now=now)
        elif task and not task.built_in:
            text = (
                f"{quoted(task.description)} was interrupted, because Kith stopped while it ran. It was not run again."
            )
            inbox.post(tx, [_notice(task, text, run.due_at, now)])


def hold_scripts_due(tx: Transaction, now: datetime) -> None:
    """For data that comes back from a backup: its overdue scripts and prompts may well have run since."""
    for run in runs.waiting(tx):
        waiting.drop(tx, run, "it may have run since the backup was made", now)
    for task in store.fetch(tx, _DUE.params(now=now)):
        if isinstance(task.action, Script | Prompt):
            store.halt(tx, task.id, now)
            journal.record(tx, Entry(now, "paused", task.id, "it may have run since the backup was made"))
            text = f"{quoted(task.description)} is paused, because it may have run since the backup was made."
            inbox.post(tx, [replace(_notice(task, text, now, now), priority="medium")])


def _occurrence(
    task: Task, now: datetime, zone: tzinfo, taken: Container[datetime], *, paused: bool, busy: bool
) -> _Occurrence:
    """However many fires have passed, there is one occurrence: the latest."""
    first = task.next_fire or now
    moved_on = planned(task, after=first, now=now, zone=zone, taken=taken)
    due_at = first
    if moved_on.next_fire and moved_on.next_fire <= now:
        due_at = latest_due(task.schedule, first=first, now=now, zone=zone, taken=taken)
        moved_on = planned(task, after=now, now=now, zone=zone, taken=taken)
    late, limit = now - due_at, task.max_lateness_seconds
    skipped_because = ""
    if paused and task.respects_pause:
        skipped_because = "Kith was paused"
    elif busy and not (task.built_in and moved_on.ended):
        skipped_because = "its last run was still going"
    elif limit is not None and late.total_seconds() > max(limit, 1) and not task.must_do:
        skipped_because = f"it was {length_in_words(late)} late, past its limit"
    return _Occurrence(moved_on, due_at, now - first > MISSED_AFTER, skipped_because)


def _fire(tx: Transaction, due: Sequence[_Occurrence], now: datetime, reserved: Reserved) -> list[Started]:
    wanted = [Run(each.task.id, each.due_at, _run_status(each), now) for each in due]
    claimed = runs.claim(tx, wanted)
    tasks, entries, reminders, started = [], [], [], []
    for each, run in zip(due, wanted, strict=True):
        task = each.task
        if task.id in claimed and each.skipped_because:
            entries.append(Entry(now, "skipped", task.id, each.skipped_because))
        elif task.id in claimed:
            task = replace(task, fire_count=task.fire_count + 1, last_fired=now)
            entries.append(Entry(now, "fired", task.id, "late, as Kith was off or asleep" if each.missed else ""))
            if isinstance(task.action, Notify):
                message_id = reserved.get((task.id, each.due_at)) or new_id()
                reminders.append(reminder(task, message_id, due_at=each.due_at, now=now, missed=each.missed))
            else:
                if isinstance(task.action, Prompt):
                    waiting.drop_all(tx, task.id, "its next run came before a model answered", now)
                started.append(Started(task, run, each.missed))
        tasks.append(task)
    store.save(tx, tasks)
    journal.record(tx, *entries)
    _expire_earlier(tx, [each.task for each in due if each.task.id in claimed and not each.skipped_because], now)
    inbox.post(tx, reminders)
    return started


def _run_status(occurrence: _Occurrence) -> runs.RunStatus:
    if occurrence.skipped_because:
        return "skipped"
    return "succeeded" if isinstance(occurrence.task.action, Notify) else "running"


def _expire_earlier(tx: Transaction, firing: Sequence[Task], now: datetime) -> None:
    """A reminder that was never answered gives way to its own next occurrence, unless it must be done."""
    repeating = [task.id for task in firing if task.fire_count]
    stale = [each for each in inbox.live_reminders(tx, repeating) if each.state == "open" and not each.must_do]
    inbox.close(tx, stale, "expired", now)
    journal.record(tx, *(Entry(now, "missed", each.task_id or "", "not done by its next time") for each in stale))


def reminder(task: Task, message_id: str, *, due_at: datetime, now: datetime, missed: bool = False) -> Message:
    return Message(
        id=message_id,
        text=task.said,
        due_at=due_at,
        sent_at=now,
        kind="reminder",
        task_id=task.id,
        missed=missed,
        priority=task.priority,
        must_do=task.must_do,
        channels=_channels(task),
        private=task.private,
        speech=task.speech,
        outside=task.outside,
    )


def _notice(task: Task, text: str, due_at: datetime, now: datetime) -> Message:
    return Message(
        id=new_id(),
        text=text,
        due_at=due_at,
        sent_at=now,
        task_id=task.id,
        priority=task.priority,
        private=task.private,
        speech=task.speech,
        source="upkeep" if task.built_in else "script",
    )


def _channels(task: Task) -> tuple[str, ...]:
    asked = task.action.channel if isinstance(task.action, Notify) else None
    spoken = asked == "voice" or (asked is None and (task.priority != "low" or task.speech is not None))
    return (DESKTOP, VOICE) if spoken else (DESKTOP,)


def _report(task: Task, outcome: Outcome, *, gives_up: bool) -> str:
    name = quoted(task.description)
    if not outcome.failure:
        return outcome.text or f"{name} ran, and printed nothing."
    ending = f" That is {task.failures} times in a row, so it is paused." if gives_up else ""
    return f"{name} failed: {outcome.failure}.{ending}\n{outcome.text}".strip()
