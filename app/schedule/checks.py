"""Completion checks: what besides Done shows that something was done."""

import logging
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta, tzinfo

from app.base.database import Transaction
from app.delivery import inbox
from app.delivery.message import Message
from app.schedule import cues, store
from app.schedule.closing import Target, answered, close
from app.schedule.follow import Completion
from app.schedule.kinds import CHECKS, MINUTES, TEXT, Kind, Params, Situation, or_else
from app.schedule.task import Task
from app.when.summary import length_in_words

log = logging.getLogger(__name__)
KINDS = CHECKS


def complete_met(tx: Transaction, waiting: Sequence[Message], now: datetime, zone: tzinfo = UTC) -> None:
    """Marks those done whose check is passed."""
    for message in waiting:
        task = store.find(tx, message.task_id)
        completion = task and task.follow and task.follow.completion
        # Completing one may have completed another already.
        if task and completion and _is_met(tx, task, completion, message, now, zone) and inbox.get(tx, message.id).live:
            target = Target(task, message, now, store.zone_of(task, zone))
            answered(tx, close(tx, target, "done"), now, reason=f"check {completion.kind}: {condition(completion)}")


def awaited_events(tx: Transaction) -> set[str]:
    tasks = store.having(tx, "id", [message.task_id or "" for message in inbox.followed(tx)])
    completions = (task.follow.completion for task in tasks if task.follow)
    return {str(each.params["name"]) for each in completions if each and each.kind == "event"}


def condition(completion: Completion, name: Callable[[str], str] = lambda task: f"task {task}") -> str:
    kind, params = KINDS.get(completion.kind), completion.params
    params = params | ({"task": name(str(params["task"]))} if "task" in params else {})
    return kind.words(params) if kind else "you mark it done"


def _is_met(tx: Transaction, task: Task, completion: Completion, message: Message, now: datetime, zone: tzinfo) -> bool:
    try:
        situation = Situation(tx, task, now, store.zone_of(task, zone), since=message.sent_at)
        return KINDS[completion.kind].test(situation, completion.params)
    except Exception:
        log.exception("The check %s of task %s cannot be told", completion.kind, task.id)
        return False


def _since_sent(situation: Situation, at: datetime | None, minutes: int | None = None) -> bool:
    if not (at and situation.since and at >= situation.since):
        return False
    return not minutes or at - situation.since <= timedelta(minutes=minutes)


def _replied(situation: Situation, params: Params) -> bool:
    return _since_sent(situation, cues.last_time(situation.tx, cues.SAID), params.get("within_minutes"))


def _reply_in_words(params: Params) -> str:
    minutes = params.get("within_minutes")
    return "you write to Kith" + (f" within {length_in_words(timedelta(minutes=minutes))}" if minutes else "")


def _other_is_done(situation: Situation, params: Params) -> bool:
    other = store.referred_to(situation.tx, params["task"])
    return other is not None and _since_sent(situation, other.last_done)


KINDS |= {
    # The answer itself does the work of these two.
    "user_done": Kind(lambda *_: False, lambda _: "you mark it done"),
    "user_acknowledged": Kind(lambda *_: False, lambda _: "you acknowledge it"),
    "user_replied": Kind(_replied, _reply_in_words, {"within_minutes": or_else(MINUTES, None)}),
    "event": Kind(
        lambda situation, params: _since_sent(situation, cues.last_time(situation.tx, store.EVENT + params["name"])),
        lambda params: f"the event “{params['name']}” happens",
        {"name": lambda given: cues.event_name(TEXT(given))},
    ),
    "task_done": Kind(_other_is_done, lambda params: f"{params['task']} is done", {"task": TEXT}),
}
