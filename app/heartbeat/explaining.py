"""Why Kith said something, or said nothing."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from typing import Literal

from app.autonomy import queue
from app.base import journal
from app.base.database import Transaction
from app.base.errors import NotFound
from app.base.journal import Entry
from app.base.validation import Limit
from app.delivery import inbox
from app.delivery.message import Delivery, Message
from app.heartbeat import nudge as nudges
from app.heartbeat import rhythm, store
from app.heartbeat.beat import Beat, Bundle
from app.heartbeat.parts import Parts
from app.heartbeat.tables import beats
from app.memory import activity
from app.schedule import store as tasks
from app.schedule.task import Compose, Notify, Prompt, Script, Task
from app.when.summary import moment_in_words, summary

MOST_ENTRIES = 8
_ENTRIES_SEARCHED = 2000
_NOTICES = {
    "user": "You, or a script of yours, asked for it.",
    "script": "It reports on something that you asked for.",
    "upkeep": "It is a notice of Kith's own, about something that may need you.",
    "assistant": "The assistant chose to say it. The record of why is no longer kept.",
}


@dataclass(frozen=True, slots=True)
class Why:
    id: str | None
    """Of the message, or of the beat."""
    at: datetime | None
    message: str | None
    """None for a silence."""
    decided_by: Literal["rule", "model", "user", "gate", "kith"]
    reason: str
    facts: tuple[str, ...] = ()
    cost: float = 0.0
    history: tuple[Entry, ...] = ()
    """Of its task or its approval, oldest first."""
    deliveries: tuple[Delivery, ...] = ()
    context: Bundle | None = None


class Explaining:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    async def log(self, *, limit: Limit = None) -> list[Beat]:
        """Newest first."""
        return await self._parts.database.read(lambda tx: store.newest_beats(tx, limit=limit))

    async def why(self, about: str | None = None) -> Why:
        """Takes the id of a message, a beat, a task or an approval. With none, it is about the latest silence."""
        return await self._parts.database.read(lambda tx: self._of(tx, about.strip()) if about else self._silence(tx))

    def _silence(self, tx: Transaction) -> Why:
        settings, latest = self._parts.settings.now, store.newest_beats(tx, beats.c.action == "NO_ACTION", limit=1)
        if not settings.da.enabled:
            return Why(None, None, None, "user", "The heartbeat is switched off.")
        if latest:
            return _of_beat(latest[0])
        if rhythm.beats_regularly(tx, settings):
            return Why(None, None, None, "kith", "No beat has been silent yet.")
        idle = "The heartbeat has nothing to look at: no calendar, mailbox or current work is set up."
        return Why(None, None, None, "kith", idle)

    def _of(self, tx: Transaction, about: str) -> Why:
        if beat := store.newest_beats(tx, beats.c.id == about, limit=1):
            return _of_beat(beat[0])
        if message := next(iter(inbox.newest(tx, task_id=about, limit=1) or inbox.about(tx, about)), None):
            about = message.id
        elif task := tasks.find(tx, about):
            facts, history = _of_task(task, *self._time()), _history(tx, task.id)
            return Why(task.id, None, None, "user", "That task has said nothing so far.", facts, history=history)
        try:
            message = inbox.get(tx, about)
        except NotFound:
            remedy = "`kith inbox --json` and `kith heartbeat log` show the ids."
            raise NotFound(f"There is no message, beat or task {about[:40]!r}.", remedy) from None
        return self._of_message(tx, message)

    def _of_message(self, tx: Transaction, message: Message) -> Why:
        decider: Literal["user", "kith"] = "user" if message.source in ("user", "script") else "kith"
        why = Why(message.id, message.sent_at, message.text, decider, _NOTICES[message.source])
        why = replace(why, deliveries=message.deliveries)
        if nudge := nudges.find(tx, message.id):
            limited = "" if message.channels else " The daily limit was reached, so it went only to the inbox."
            facts = tuple(each.line for each in nudge.facts)
            return replace(
                why, decided_by=nudge.decided_by, reason=nudge.reason + limited, facts=facts, cost=nudge.cost
            )
        if message.kind == "approval" and message.subject:
            with suppress(NotFound):
                return _of_approval(tx, why, message.subject)
        if task := tasks.find(tx, message.task_id):
            return self._of_run(tx, why, message, task)
        return replace(why, reason="Its task came due, and has since been deleted.") if message.task_id else why

    def _of_run(self, tx: Transaction, why: Why, message: Message, task: Task) -> Why:
        now, zone = self._time()
        due = moment_in_words(message.due_at, now=now, zone=zone)
        match task.action:
            case Notify() if message.kind == "reminder":
                reason = f"The reminder was due {due}."
            case Notify() | Compose() if message.kind != "notice":
                reason = f"Its task was due {due}."
            case Prompt():
                reason = f"It reports on a job for the model, which was due {due}."
            case Script():
                reason = f"It reports on a script, which was due {due}."
            case _:
                reason = "Something about this task needs you."
        reason += " Kith was off or asleep then, so it came late." * message.missed
        reason += " It must be done, so it rings until you answer." * message.must_do
        cost = activity.cost_of_job(tx, task.id, since=message.due_at, until=message.sent_at)
        following = (each.sent_at for each in inbox.newest(tx, task_id=task.id, limit=_ENTRIES_SEARCHED))
        until = min((at for at in following if at > message.sent_at), default=None)
        return replace(
            why, reason=reason, facts=_of_task(task, now, zone), cost=cost, history=_history(tx, task.id, until)
        )

    def _time(self) -> tuple[datetime, tzinfo]:
        context = self._parts.here.context()
        return context.now, context.zone


def _of_beat(beat: Beat) -> Why:
    return Why(
        beat.id, beat.at, beat.message, beat.decided_by, beat.reason, beat.facts, beat.cost, context=beat.context
    )


def _of_approval(tx: Transaction, why: Why, approval_id: str) -> Why:
    approval = queue.get(tx, approval_id)
    why = replace(why, decided_by="gate", reason=f"The model asked for it, and needs your leave. {approval.reason}")
    why = replace(why, history=_history(tx, approval.id))
    if nudge := nudges.find(tx, approval.id):
        facts = (*(each.line for each in nudge.facts), f"The model's reason: {nudge.reason}")
        return replace(why, facts=facts, cost=nudge.cost)
    return why


def _of_task(task: Task, now: datetime, zone: tzinfo) -> tuple[str, ...]:
    made = moment_in_words(task.created_at, now=now, zone=zone)
    facts = [f"Task {task.id}: {task.description}", f"Schedule: {summary(task.schedule, now=now, zone=zone)}"]
    facts.append(f"Saved {made}, by {task.created_by}")
    facts += ["A model wrote it with outside text in view"] * task.outside
    return tuple(facts)


def _history(tx: Transaction, subject: str, until: datetime | None = None) -> tuple[Entry, ...]:
    """`until` is when the task next spoke."""
    entries = journal.about(tx, subject, limit=_ENTRIES_SEARCHED)
    return tuple([each for each in entries if not until or each.at < until][:MOST_ENTRIES][::-1])
