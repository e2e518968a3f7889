"""A prompt with no model, or a composer that cannot work yet, waits and tries again, as attempts of the same run."""

from datetime import datetime, timedelta

from app.base import journal
from app.base.database import Transaction, new_id
from app.base.journal import Entry
from app.base.text import quoted
from app.delivery import inbox
from app.delivery.message import Message
from app.schedule import runs, store
from app.schedule.runs import Run
from app.schedule.task import Compose, Postponed, Prompt, Task

RETRY_AFTER = tuple(timedelta(seconds=seconds) for seconds in (10, 20, 30, 60, 120, 300, 600, 900))
# Changing the settings makes it try at once, but a new key in the keyring changes none.
RETRY_WITHOUT_USER = timedelta(minutes=15)
TOLD_AFTER = timedelta(minutes=15)


def postpone(tx: Transaction, run: Run, why: Postponed, now: datetime) -> None:
    """The user is told once, however many of the task's runs come to wait."""
    if not (task := store.find(tx, run.task_id)):
        return
    usual = RETRY_WITHOUT_USER if why.needs_user else RETRY_AFTER[min(run.attempts, len(RETRY_AFTER) - 1)]
    runs.change(tx, run, status="waiting", attempts=run.attempts + 1, retry_at=why.until or now + usual)
    if not run.attempts:
        journal.record(tx, Entry(now, "waiting", task.id, why.cause if why.quiet else "no model could answer"))
    worth_telling = why.needs_user or why.until or now - run.started_at >= TOLD_AFTER or _is_last_try(task, now + usual)
    if worth_telling and not why.quiet and not _was_told(tx, task):
        text = f"{quoted(task.description)} is waiting, and will run when a model answers.\n{why.cause} {why.remedy}"
        journal.record(tx, Entry(now, "told", task.id, "that it waits for a model"))
        notice = Message(new_id(), text.strip(), now, now, private=task.private, source="upkeep", subject=task.id)
        inbox.post(tx, [notice])


def resume(tx: Transaction, now: datetime) -> list[tuple[Task, Run]]:
    """Claims the runs whose time to try again has come."""
    resumed = []
    for run in runs.waiting(tx, by=now):
        task = store.get(tx, run.task_id)
        if reason := _reason_to_drop(task, run, now):
            drop(tx, run, reason, now)
        else:
            runs.change(tx, run, status="running", retry_at=None)
            resumed.append((task, run))
    return resumed


def hurry(tx: Transaction, now: datetime) -> None:
    for run in runs.waiting(tx):
        runs.change(tx, run, retry_at=now)


def drop(tx: Transaction, run: Run, reason: str, now: datetime) -> None:
    runs.finish(tx, run, "skipped", now)
    journal.record(tx, Entry(now, "skipped", run.task_id, reason))


def drop_all(tx: Transaction, task_id: str, reason: str, now: datetime) -> bool:
    """Whether there were any."""
    dropped = [run for run in runs.waiting(tx) if run.task_id == task_id]
    for run in dropped:
        drop(tx, run, reason, now)
    return bool(dropped)


def _is_last_try(task: Task, retry_at: datetime) -> bool:
    """A frequent task's runs give way to each other before any has waited long."""
    return task.next_fire is not None and task.next_fire <= retry_at


def _was_told(tx: Transaction, task: Task) -> bool:
    kinds = (entry.kind for entry in journal.about(tx, task.id))
    return next((kind == "told" for kind in kinds if kind in ("told", "succeeded", "silent")), False)


def _reason_to_drop(task: Task, run: Run, now: datetime) -> str:
    if (task.status in ("cancelled", "paused") and not run.by_hand) or not isinstance(task.action, Prompt | Compose):
        return "it was changed while it waited for a model"
    limit = task.max_lateness_seconds
    return "no model answered within its limit" if limit and (now - run.due_at).total_seconds() > limit else ""
