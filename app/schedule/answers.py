"""How the user answers a reminder: done, skip or snooze. Fired is not done."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, tzinfo
from typing import Literal

from app.base.clock import Clock
from app.base.database import Database, Transaction
from app.base.errors import BadInput
from app.base.live_settings import LiveSettings
from app.delivery import inbox
from app.delivery.dispatcher import Dispatcher, Offer
from app.delivery.message import NAG_EVERY, Message
from app.schedule import runs, store
from app.schedule.change import Change, commit
from app.schedule.here import Here
from app.schedule.plan import MOMENT, passed_over, period, planned
from app.schedule.runs import Run
from app.schedule.task import Task
from app.when.fires import restarted
from app.when.schedule import Once, Recurring

Verb = Literal["done", "skipped"]
ONCE_A_DAY = timedelta(hours=23)
"""A day that a clock change has shortened."""


@dataclass(frozen=True, slots=True)
class _Target:
    """The occurrence that is answered: a message that waits, or else the task's next fire."""

    task: Task
    message: Message | None
    now: datetime
    zone: tzinfo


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

        dispatcher.offer(Offer("Done", is_reminder, lambda message: self.answer_message(message, "done")))
        dispatcher.offer(Offer("Snooze", is_reminder, lambda message: self.answer_message(message, "snoozed")))
        dispatcher.offer(Offer("Skip", lambda each: each.must_do, lambda each: self.answer_message(each, "skipped")))

    async def done(self, task_id: str) -> Change:
        return await self._answer(task_id, lambda tx, target: _close(tx, target, "done"))

    async def skip(self, task_id: str) -> Change:
        return await self._answer(task_id, lambda tx, target: _close(tx, target, "skipped"))

    async def did(self, task_id: str) -> Change:
        """The user says that they have just done it, which is about whichever occurrence is nearest."""
        return await self._answer(task_id, _did)

    async def snooze(self, task_id: str, text: str = "") -> Change:
        reading = self._here.read_moment(text) if text.strip() else None
        wait = (reading.length or reading.next[0]) if reading else self._snooze
        return await self._answer(task_id, lambda tx, target: _snooze(tx, target, wait))

    async def move_once(self, task_id: str, to: datetime) -> Change:
        """Moves one occurrence of a repeating task. Unlike a snooze, it never leaves out another."""

        def move(tx: Transaction, target: _Target) -> Change:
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
            nag = now + NAG_EVERY if message.must_do else None
            inbox.put_back(tx, [replace(message, state="open", closed_at=None, ring_again_at=nag)])
            done = inbox.last_completed(tx, task.id) if task.last_done == message.closed_at else task.last_done
            return commit(tx, Change("reopened", replace(task, last_done=done), task, messages=(message,)), now)

        return await self._database.write(reopen)

    async def answer_message(self, message_id: str, verb: Verb | Literal["snoozed"]) -> Change | None:
        """Answers that very message. Nothing happens to one that has been answered already."""

        def answer(tx: Transaction) -> Change | None:
            message, now = inbox.get(tx, message_id), self._clock.now()
            if not (message.live or (message.state == "expired" and verb == "done")):
                return None
            if task := store.find(tx, message.task_id):
                target = _Target(task, message, now, self._clock.zone())
                change = _snooze(tx, target, self._snooze) if verb == "snoozed" else _close(tx, target, verb)
                return commit(tx, change, now)
            if verb == "snoozed":
                inbox.snooze(tx, message, now + self._snooze)
            else:
                inbox.close(tx, [message], "completed" if verb == "done" else "skipped", now)
            return None

        return await self._database.write(answer)

    async def _answer(self, task_id: str, answer: Callable[[Transaction, _Target], Change]) -> Change:
        def apply(tx: Transaction) -> Change:
            task, now = store.get_own(tx, task_id), self._clock.now()
            waiting = inbox.live_reminders(tx, [task.id])
            latest = max(reversed(waiting), key=lambda message: message.state == "open", default=None)
            if not latest and task.status != "active":
                raise BadInput(f"That task is {task.status}, and no reminder of it is open.")
            change = answer(tx, _Target(task, latest, now, self._clock.zone()))
            return commit(tx, change, now, reason="ahead of its time" if change.occurrence else "")

        return await self._database.write(apply)


def _close(tx: Transaction, target: _Target, verb: Verb) -> Change:
    before, now = target.task, target.now
    task = replace(before, last_done=now) if verb == "done" else before
    occurrence = None
    if target.message:
        inbox.close(tx, [target.message], "completed" if verb == "done" else "skipped", now)
    elif occurrence := task.next_fire:
        runs.claim(tx, [Run(task.id, occurrence, "done early" if verb == "done" else "skipped", now)])
        taken = runs.taken_ahead(tx, task.id, now)
        task = planned(task, after=max(occurrence, now), now=now, zone=target.zone, taken=taken)
    else:
        task = replace(task, status="completed")
    if verb == "done" and _restarts(before) and isinstance(task.schedule, Recurring):
        task = replace(task, schedule=restarted(task.schedule, done_at=now, zone=target.zone))
        task = planned(task, after=now, now=now, zone=target.zone)
        # The new series may hold the very time that was just claimed.
        runs.release(tx, task.id, since=now + timedelta(milliseconds=1))
    messages = (target.message,) if target.message else ()
    return Change(verb, task, before, messages=messages, occurrence=occurrence)


def _restarts(task: Task) -> bool:
    return task.status == "active" and isinstance(task.schedule, Recurring) and task.schedule.from_completion


def _did(tx: Transaction, target: _Target) -> Change:
    task, message = target.task, target.message
    if not (task.next_fire and isinstance(task.schedule, Recurring)) or _restarts(task):
        return _close(tx, target, "done")
    # What nags is what the user is answering, however long it has waited.
    if message and (message.must_do or target.now - message.due_at <= task.next_fire - target.now):
        return _close(tx, target, "done")
    if not _is_about_next_fire(task, task.next_fire, target.now, target.zone):
        return _close(tx, target, "done") if message else Change("noted", replace(task, last_done=target.now), task)
    unanswered = (message,) if message else ()
    inbox.close(tx, unanswered, "expired", target.now)
    return replace(_close(tx, replace(target, message=None), "done"), messages=unanswered)


def _is_about_next_fire(task: Task, fire: datetime, now: datetime, zone: tzinfo) -> bool:
    """Saying it twice, or hours after the last ring, must never cancel the next dose."""
    if task.last_done and now - task.last_done < fire - now:
        return False
    gap = period(task.schedule, after=fire - MOMENT, zone=zone)
    if gap is None or fire - now <= gap / 2:
        return True
    return gap >= ONCE_A_DAY and fire.astimezone(zone).date() == now.astimezone(zone).date()


def _snooze(tx: Transaction, target: _Target, wait: datetime | timedelta) -> Change:
    """A length counts from now for a reminder that has rung, and from its time for one that has not."""
    task = target.task
    if target.message:
        until = wait if isinstance(wait, datetime) else target.now + wait
        inbox.snooze(tx, target.message, until)
        return Change("snoozed", task, task, until, (target.message,))
    until = wait if isinstance(wait, datetime) else max(task.next_fire or target.now, target.now) + wait
    repeats = isinstance(task.schedule, Recurring)
    # It must not ring at its old time too, as it would if it came forward or the clock went back.
    replaced = task.next_fire if repeats and task.next_fire != until else None
    runs.release_one(tx, task.id, until)
    runs.claim(tx, [Run(task.id, replaced, "skipped", target.now)] if replaced else [])
    moved = replace(task, schedule=task.schedule if repeats else Once(until), next_fire=until, planned_in=None)
    return Change("snoozed", moved, task, until, occurrence=replaced, silent_from=passed_over(task, until, target.zone))
