"""What an operation on a task did, with all that is needed to undo it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from app.base import journal
from app.base.database import Transaction
from app.base.errors import BadInput
from app.base.journal import Entry
from app.delivery import inbox
from app.delivery.message import Message
from app.schedule import cues, runs, store
from app.schedule.task import Notify, Task


@dataclass(frozen=True, slots=True)
class Change:
    verb: str
    task: Task
    before: Task | None
    """None if the task is new."""
    until: datetime | None = None
    """When it rings after a snooze."""
    messages: tuple[Message, ...] = ()
    """Those that it touched, as they were."""
    occurrence: datetime | None = None
    """The fire that it dealt with ahead of time."""
    silent_from: datetime | None = None
    """The first of the other fires that a long snooze leaves out."""
    assumed: tuple[str, ...] = ()
    """What was guessed in reading the user's words."""


def commit(tx: Transaction, change: Change, now: datetime, *, reason: str = "") -> Change:
    change = replace(change, task=replace(change.task, changed_at=now))
    store.save(tx, [change.task])
    journal.record(tx, Entry(now, change.verb, change.task.id, reason, change.until))
    return change


def retell(tx: Transaction, task: Task, now: datetime) -> None:
    """A reminder that still waits says what its task now says, or a corrected dose would ring on as the old one."""
    if isinstance(task.action, Notify) or not task.awaits_answer:
        inbox.follow_task(tx, task.id, now, text=task.said, private=task.private, speech=task.speech)


def undo(tx: Transaction, change: Change, now: datetime) -> None:
    if store.find(tx, change.task.id) != change.task:
        raise BadInput("That can no longer be undone, as the task has fired or changed since.")
    if change.before is None:
        erase(tx, [change.task.id])
        return
    store.save(tx, [change.before])
    inbox.put_back(tx, change.messages)
    retell(tx, change.before, now)
    for occasion in filter(None, (change.occurrence, *(message.due_at for message in change.messages))):
        cues.take_back(tx, change.task, occasion)
    if change.occurrence:
        runs.release_one(tx, change.task.id, change.occurrence)
    journal.record(tx, Entry(now, "undone", change.task.id, change.verb))


def erase(tx: Transaction, task_ids: Sequence[str]) -> None:
    store.remove(tx, task_ids)
    inbox.forget(tx, task_ids)
    journal.forget(tx, task_ids)
