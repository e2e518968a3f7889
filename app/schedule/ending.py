"""The transactions in which a run ends, or is found to have been cut off."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from app.base import journal
from app.base.database import Transaction
from app.base.journal import Entry
from app.base.text import quoted
from app.delivery import inbox
from app.schedule import cues, runs, store, telling, upkeep
from app.schedule.claim import Started, expire_earlier
from app.schedule.runs import Run
from app.schedule.task import Compose, Notify, Outcome, Prompt, Task, Upkeep

PAUSED_AFTER_FAILURES = 5
TRIED_AGAIN_SOON = timedelta(hours=1)
UPKEEP_REMEMBERED = timedelta(days=7)


def finish(tx: Transaction, started: Started, outcome: Outcome, now: datetime, *, has_phone: bool = False) -> None:
    run = started.run
    runs.finish(tx, run, "failed" if outcome.failure else "succeeded", now)
    if not (task := store.find(tx, started.task.id)):
        return
    task = replace(task, failures=task.failures + 1 if outcome.failure else 0)
    if not (outcome.failure or outcome.text.strip()) and (isinstance(task.action, Compose) or task.kind == "watcher"):
        journal.record(tx, Entry(now, "silent", task.id, outcome.reason or "it had nothing to say"))
        store.save(tx, [task])
        return
    journal.record(tx, Entry(now, "failed" if outcome.failure else "succeeded", task.id, outcome.failure))
    gives_up = task.failures >= PAUSED_AFTER_FAILURES and task.status == "active" and not (task.built_in or task.owner)
    if gives_up:
        task = replace(task, status="paused", next_fire=None, planned_in=None, changed_at=now)
        journal.record(tx, Entry(now, "paused", task.id, f"it failed {task.failures} times in a row"))
    store.save(tx, [task])
    if isinstance(task.action, Upkeep):
        _tidy_up(tx, task, task.action, run, now)
        if task.failures != 1:
            return
    elif outcome.failure or not (task.awaits_answer or outcome.quiet):
        cues.pass_on(tx, task, "failed" if outcome.failure else "completed", run.due_at, now)
    if outcome.failure or outcome.quiet or not outcome.text:
        _report(tx, task, started, outcome, now, gives_up=gives_up)
    elif telling.destination(task) != "log":
        message = telling.result(task, run, outcome, now=now, missed=started.missed, has_phone=has_phone)
        expire_earlier(tx, [task] if task.awaits_answer else [], now)
        inbox.post(tx, [message])


def interrupt(tx: Transaction, cut_off: Sequence[Run], now: datetime) -> None:
    """Nobody knows how far these runs came, so the user is told, and only one that has had no effect runs again."""
    for run in cut_off:
        task = store.find(tx, run.task_id)
        if task and isinstance(task.action, Prompt | Compose) and not run.had_effect:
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
            inbox.post(tx, [telling.notice(task, text, run.due_at, now)])


def _report(tx: Transaction, task: Task, started: Started, outcome: Outcome, now: datetime, *, gives_up: bool) -> None:
    # The user hears of the pause, and of a first failure only if the pause is far off. The inbox has them all.
    can_pause = not (task.built_in or task.owner)
    retried_soon = can_pause and task.next_fire is not None and task.next_fire - now <= TRIED_AGAIN_SOON
    heard = (gives_up or (task.failures == 1 and not retried_soon)) and not outcome.quiet
    if not heard and (telling.destination(task) == "log" or (task.owner and outcome.failure)):
        return
    message = telling.notice(task, telling.report(task, outcome, gives_up=gives_up), started.run.due_at, now)
    message = replace(message, missed=started.missed, outside=outcome.outside, confidential=outcome.confidential)
    if isinstance(task.action, Prompt | Compose | Notify) and not outcome.failure:
        message = replace(message, kind="result")
    # Wherever its results go, a failure is for the user.
    channels = telling.channels(replace(task, follow=None))
    inbox.post(
        tx, [replace(message, channels=channels) if heard else replace(message, channels=(), state="acknowledged")]
    )


def _tidy_up(tx: Transaction, task: Task, job: Upkeep, run: Run, now: datetime) -> None:
    """Some upkeep runs every few minutes, and its record must not outgrow the user's own."""
    if task.ended:
        upkeep.disarm(tx, job)
    else:
        runs.prune(tx, task.id, before=min(run.due_at, now - UPKEEP_REMEMBERED))
        journal.prune(tx, task.id, before=now - UPKEEP_REMEMBERED)
