"""How the user answers a reminder: done, skip or snooze. Fired is not done."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta, tzinfo
from functools import partial
from typing import Literal

from app.base import journal
from app.base.clock import Clock
from app.base.database import Database, Transaction
from app.base.errors import BadInput
from app.base.live_settings import LiveSettings
from app.delivery import inbox
from app.delivery.dispatcher import Dispatcher, Offer
from app.delivery.message import Message
from app.schedule import cues, runs, store
from app.schedule.change import Change, commit
from app.schedule.closing import Target, Verb, answered, close, restarts
from app.schedule.here import Here
from app.schedule.plan import MOMENT, passed_over, period, repeats
from app.schedule.runs import Run
from app.schedule.task import Active, Task
from app.when.schedule import AfterTask, Once, OnEvent

ONCE_A_DAY = timedelta(hours=23)
"""A day that a clock change has shortened."""


class Answers:
    def __init__(self, database: Database, clock: Clock, here: Here, settings: LiveSettings) -> None:
        self._database = database
        self._clock = clock
        self._here = here
        self._settings = settings

    @property
    def _snooze(self) -> timedelta:
        return timedelta(minutes=self._settings.now.notify.snooze_minutes)

    def offer_buttons(self, dispatcher: Dispatcher) -> None:
        def is_reminder(message: Message) -> bool:
            return message.kind == "reminder"

        def asks_leave(message: Message) -> bool:
            return is_reminder(message) and message.role == "approval"

        def is_chore(message: Message) -> bool:
            return is_reminder(message) and not asks_leave(message)

        def returns(message: Message) -> bool:
            return is_chore(message) and bool(message.must_do or message.role)

        for label, fits, verb in (
            ("Done", is_chore, "done"),
            ("Approve", asks_leave, "done"),
            ("Snooze", is_reminder, "snoozed"),
            ("Skip", returns, "skipped"),
            ("Deny", asks_leave, "skipped"),
        ):
            dispatcher.offer(Offer(label, fits, partial(self.answer_message, verb=verb)))  # type: ignore[arg-type]

    async def done(self, task_id: str) -> Change:
        return await self._answer(task_id, lambda tx, target: close(tx, target, "done"))

    async def skip(self, task_id: str) -> Change:
        return await self._answer(task_id, lambda tx, target: close(tx, target, "skipped"))

    async def acknowledge(self, task_id: str) -> Change:
        """Seen is not done: it stops ringing again, starts no pipeline, and can still be marked done."""
        return await self._answer(task_id, _acknowledge)

    async def did(self, task_id: str) -> Change:
        """The user says that they have just done it, which is about whichever occurrence is nearest."""
        return await self._answer(task_id, _did)

    async def snooze(self, task_id: str, text: str = "") -> Change:
        reading = self._here.read_moment(text) if text.strip() else None
        wait = (reading.length or reading.next[0]) if reading else self._snooze
        return await self._answer(task_id, lambda tx, target: _snooze(tx, target, wait))

    async def move_once(self, task_id: str, to: datetime) -> Change:
        """Moves one occurrence of a repeating task. Unlike a snooze, it never leaves out another."""

        def move(tx: Transaction, target: Target) -> Change:
            if (change := _snooze(tx, target, to)).silent_from:
                raise BadInput("It rings again before that, so nothing was moved.", "Skip this one and add a reminder.")
            return change

        return await self._answer(task_id, move)

    async def snooze_until(self, task_id: str, until: datetime) -> Change:
        return await self._answer(task_id, lambda tx, target: _snooze(tx, target, until))

    async def reopen(self, message_id: str) -> Change:
        """Takes back a Done or a Skip that was given by mistake."""

        def reopen(tx: Transaction) -> Change:
            message, now = inbox.get(tx, message_id), self._clock.now()
            task = store.find(tx, message.task_id)
            if not (task and message.kind == "reminder" and message.state in ("completed", "skipped")):
                raise BadInput("That is not a reminder that was answered, or its task is gone.")
            reopened = replace(message, state="open", closed_at=None, rung=0)
            inbox.put_back(tx, [replace(reopened, ring_again_at=reopened.next_step(now))])
            cues.take_back(tx, task, message.due_at)
            done = inbox.last_completed(tx, task.id) if task.last_done == message.closed_at else task.last_done
            return commit(tx, Change("reopened", replace(task, last_done=done), task, messages=(message,)), now)

        return await self._database.write(reopen)

    async def answer_message(self, message_id: str, verb: Verb | Literal["snoozed", "acknowledged"]) -> Change | None:
        """Answers that very message. Nothing happens to one that has been answered already."""

        def answer(tx: Transaction) -> Change | None:
            message, now = inbox.get(tx, message_id), self._clock.now()
            tx.emit(Active())
            if not (message.live or _takes_late(message, verb)):
                return None
            if task := store.find(tx, message.task_id):
                target = Target(task, message, now, self._clock.zone())
                if verb == "acknowledged":
                    return answered(tx, _acknowledge(tx, target), now)
                change = _snooze(tx, target, self._snooze) if verb == "snoozed" else close(tx, target, verb)
                return answered(tx, change, now)
            if verb == "snoozed":
                inbox.snooze(tx, message, now + self._snooze)
            else:
                inbox.close(tx, [message], "completed" if verb == "done" else verb, now)
            return None

        return await self._database.write(answer)

    async def _answer(self, task_id: str, answer: Callable[[Transaction, Target], Change]) -> Change:
        def apply(tx: Transaction) -> Change:
            task, now = store.get_own(tx, task_id), self._clock.now()
            waiting = inbox.live_reminders(tx, [task.id])
            latest = max(reversed(waiting), key=lambda message: message.state == "open", default=None)
            latest = latest or _seen_but_open(tx, task)
            if not latest and task.kind == "approval":
                raise BadInput("That approval is not waiting for an answer.", f"Ask again: kith schedule run {task.id}")
            if not latest and task.status != "active":
                raise BadInput(f"That task is {task.status}, and no reminder of it is open.")
            change = answer(tx, Target(task, latest, now, self._clock.zone()))
            tx.emit(Active())
            return answered(tx, change, now, reason="ahead of its time" if change.occurrence else "")

        return await self._database.write(apply)


def _takes_late(message: Message, verb: str) -> bool:
    """What was missed can still be done. An approval that has expired was refused."""
    if message.state == "acknowledged":
        return message.kind == "reminder"
    return message.state == "expired" and verb == "done" and message.role != "approval"


def _seen_but_open(tx: Transaction, task: Task) -> Message | None:
    """The latest reminder, if the user acknowledged it. Giving a task a new time also leaves one acknowledged."""
    for message in inbox.newest(tx, task_id=task.id, limit=1):
        if message.kind == "reminder" and message.state == "acknowledged":
            entries = journal.about(tx, task.id)
            return (
                message
                if any((each.kind, each.at) == ("acknowledged", message.closed_at) for each in entries)
                else None
            )
    return None


def _acknowledge(tx: Transaction, target: Target) -> Change:
    task, message = target.task, target.message
    if not (message and message.live):
        raise BadInput("That task has no open reminder to acknowledge.")
    if task.kind == "approval":
        raise BadInput("An approval needs a yes or a no.", "Mark it done to approve it, or skip it.")
    if task.follow and task.follow.completion and task.follow.completion.kind == "user_acknowledged":
        return close(tx, target, "done")
    if message.must_do:
        raise BadInput("That reminder must be done, so it rings until it is.", "Mark it done, snooze it or skip it.")
    inbox.close(tx, [message], "acknowledged", target.now)
    return Change("acknowledged", task, task, messages=(message,))


def _did(tx: Transaction, target: Target) -> Change:
    task, message = target.task, target.message
    if not (task.next_fire and repeats(task.schedule)) or restarts(task):
        return close(tx, target, "done")
    # What nags is what the user is answering, however long it has waited.
    if message and (message.must_do or target.now - message.due_at <= task.next_fire - target.now):
        return close(tx, target, "done")
    if not _is_about_next_fire(task, task.next_fire, target.now, target.zone):
        return close(tx, target, "done") if message else Change("noted", replace(task, last_done=target.now), task)
    unanswered = (message,) if message else ()
    inbox.close(tx, unanswered, "expired", target.now)
    return replace(close(tx, replace(target, message=None), "done"), messages=unanswered)


def _is_about_next_fire(task: Task, fire: datetime, now: datetime, zone: tzinfo) -> bool:
    """Saying it twice, or hours after the last ring, must never cancel the next dose."""
    if task.last_done and now - task.last_done < fire - now:
        return False
    gap = period(task.schedule, after=fire - MOMENT, zone=zone)
    if gap is None or fire - now <= gap / 2:
        return True
    return gap >= ONCE_A_DAY and fire.astimezone(zone).date() == now.astimezone(zone).date()


def _snooze(tx: Transaction, target: Target, wait: datetime | timedelta) -> Change:
    """A length counts from now for a reminder that has rung, and from its time for one that has not."""
    task = target.task
    if target.message:
        until = wait if isinstance(wait, datetime) else target.now + wait
        inbox.snooze(tx, target.message, until)
        return Change("snoozed", task, task, until, (target.message,))
    until = wait if isinstance(wait, datetime) else max(task.next_fire or target.now, target.now) + wait
    if isinstance(task.schedule, OnEvent | AfterTask):
        raise BadInput("That task has no time to put off, and no reminder of it is open.", "Pause it instead.")
    again = repeats(task.schedule)
    # It must not ring at its old time too, as it would if it came forward or the clock went back.
    replaced = task.next_fire if again and task.next_fire != until else None
    runs.release_one(tx, task.id, until)
    runs.claim(tx, [Run(task.id, replaced, "skipped", target.now)] if replaced else [])
    moved = replace(task, schedule=task.schedule if again else Once(until), next_fire=until, planned_in=None)
    return Change("snoozed", moved, task, until, occurrence=replaced, silent_from=passed_over(task, until, target.zone))
