"""Hearing a promise in a reply, and giving one that has a deadline its task."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, select

from app.autonomy.action import Action
from app.autonomy.gate import reason_to_ask
from app.base import journal
from app.base.database import Transaction, new_id
from app.base.journal import Entry
from app.base.text import one_line
from app.base.zones import wall
from app.identity.schema import Autonomy
from app.identity.store import everyone
from app.memory import self_memory, turn_store
from app.memory.memory import Promise
from app.memory.memory_store import promises
from app.memory.turn import Turn
from app.memory.turn_store import turns
from app.memory.words import gist, sentences, telling
from app.schedule import finding, store
from app.schedule.task import Task
from app.when.read import read
from app.when.reading import Context, Reading
from app.when.schedule import Once

LONGEST_PROMISE = 300
MOST_IN_A_REPLY = 3
STILL_WORTH_RINGING = timedelta(days=1)
SAME_TIME = timedelta(minutes=10)
EXCHANGES_LOOKED_BACK = 5
MOST_COMPARED = 500
_FIRM = (
    r"remind you|ping you|nudge you|notify you|wake you|ask you|check in|check back|check on|follow up|get back to you"
    r"|let you know|report back|update you|send you"
)
_PROMISE = re.compile(
    rf"(?:^|[,:\u2014\u2013-] ?|\b(?:and|so|then|but) )I(?:(?:'ll| will| shall|'m going to)"
    rf" (?:be sure to |make sure to )?(?P<firm>(?:{_FIRM})\b.*)"
    r"| promise (?:you )?(?:to|(?:that )?I'll|(?:that )?I will) (?P<sworn>.+))",
    re.IGNORECASE,
)
_HEDGED = re.compile(r"\b(?:if|unless|once you|when you|whenever)\b|\?|^\W*[>\"\u201c]", re.IGNORECASE)
_OF_ANY_PROMISE = telling(f"{_FIRM} reminder promise again")


def promises_in(reply: str) -> list[str]:
    """Only what can be nothing else. A summary finds the rest."""
    plain = re.sub(r"```.*?```|[*_`]", "", reply.replace("\u2019", "'"), flags=re.DOTALL)
    found = (_PROMISE.search(each.strip()) for each in sentences(plain) if not _HEDGED.search(each))
    return [tidied(each["firm"] or each["sworn"]) for each in found if each][:MOST_IN_A_REPLY]


def tidied(text: str) -> str:
    """So that it follows "I promised to"."""
    bare = re.sub(r"^(?:I(?:['\u2019]ll| will| promised? to)|to|will) ", "", one_line(text), flags=re.IGNORECASE)
    bare = bare[:1].lower() + bare[1:] if bare[1:2].islower() else bare
    return one_line(bare, width=LONGEST_PROMISE).rstrip(" .!")


def keep(tx: Transaction, text: str, when: str, exchange: Sequence[Turn], context: Context) -> None:
    """One that is known already is left as it is."""
    said = exchange[-1]
    whose = turn_store.thread(tx, said.conversation_id).assistant_id
    reading = _read(text, replace(context, now=said.at))
    timed = _read(f"remind you {when}", replace(context, now=said.at)) if when else reading
    deadline = next((each.next[0] for each in (timed, reading) if each.kind == "once" and each.next), None)
    promise = Promise(new_id(), text, said.at, "open", deadline, None, said.conversation_id, said.exchange, whose)
    subject = telling(reading.description or text) - _OF_ANY_PROMISE
    if any(_is_same(known, promise, subject) for known in self_memory.promised(tx, context.now, _near(promise))):
        return
    task_id = next((turn.task_id for turn in exchange if turn.task_id), None)
    if deadline and not task_id:
        task_id = _task_there_is(tx, promise, deadline, subject, context)
        if not task_id and _may_ring(tx, exchange, whose) and context.now - deadline <= STILL_WORTH_RINGING:
            reminds = text.startswith("remind") and subject
            task_id = _add_task(tx, promise, reading.description if reminds else f"I promised to {text}", deadline)
    self_memory.add_promise(tx, replace(promise, task_id=task_id))


def _may_ring(tx: Transaction, exchange: Sequence[Turn], whose: str | None) -> bool:
    """Not past the gate, nor once the user has been told that no reminder was made."""
    speakers = (each for each in everyone(tx) if (each.id == whose if whose else each.role == "primary"))
    autonomy = next((each.identity.autonomy for each in speakers), Autonomy())
    if reason_to_ask(Action("create_task", "", "", ("create_reminder",)), autonomy, outside=False):
        return False
    return not any(
        turn.state in ("refused", "waiting") or (turn.note and turn.role == "assistant") for turn in exchange
    )


def _read(text: str, context: Context) -> Reading:
    as_asked = re.sub(r"^remind (?:you|the user)\b", "remind me", text)
    return read(as_asked if as_asked != text else f"remind me to {text}", context)


def _near(promise: Promise) -> ColumnElement[bool]:
    return promises.c.at.between(promise.at - timedelta(days=30), promise.at + timedelta(days=30))


def _is_same(known: Promise, new: Promise, subject: frozenset[str]) -> bool:
    same_time = bool(known.deadline and new.deadline and abs(known.deadline - new.deadline) <= SAME_TIME)
    same_subject = not subject or 2 * len(subject & telling(known.text)) >= len(subject)
    if (known.conversation_id, known.exchange) == (new.conversation_id, new.exchange):
        return same_subject or (same_time and not subject.isdisjoint(telling(known.text)))
    undated = known.state == "open" and not new.deadline
    return (same_time and same_subject) or (undated and gist(known.text) == gist(new.text))


def _task_there_is(
    tx: Transaction, promise: Promise, deadline: datetime, subject: frozenset[str], context: Context
) -> str | None:
    """A reply often repeats what is set already: "You're welcome. I'll remind you at five"."""
    lately = select(turns.c.task_id).where(
        turns.c.conversation_id == promise.conversation_id,
        turns.c.exchange >= (promise.exchange or 0) - EXCHANGES_LOOKED_BACK,
    )
    spoken_of = set(tx.execute(lately.where(turns.c.task_id.is_not(None))).scalars())
    day = (deadline - timedelta(days=1), deadline + timedelta(days=1))
    for task in finding.firing(tx, *day, fired_since=promise.at, limit=MOST_COMPARED):
        for at in filter(None, (task.next_fire, task.last_fired)):
            same_day = wall(at, context.zone).date() == wall(deadline, context.zone).date()
            if subject and 2 * len(subject & telling(task.description)) >= len(subject) and same_day:
                return task.id
            same_time = abs(at - deadline) <= SAME_TIME
            if (same_time and task.id in spoken_of) or (
                not subject and (same_time or (same_day and task.id in spoken_of))
            ):
                return task.id
    return None


def _add_task(tx: Transaction, promise: Promise, description: str, deadline: datetime) -> str:
    """One whose time has just passed rings at once, marked missed."""
    task = Task(new_id(), description, Once(deadline), promise.at, promise.at, next_fire=deadline, tags=("promise",))
    store.add(tx, [replace(task, idempotency_key=self_memory.task_key(promise.id))])
    journal.record(tx, Entry(promise.at, "added", task.id, "for a promise"))
    return task.id
