"""The message that a task's run leads to: its kind, its channels, and what is done while it goes unanswered."""

from dataclasses import replace
from datetime import datetime

from app.base.database import new_id
from app.base.text import quoted
from app.delivery.channel import PHONE
from app.delivery.message import DESKTOP, VOICE, Message
from app.schedule.runs import Run
from app.schedule.task import Compose, Notify, Outcome, Prompt, Task
from app.when.schedule import Anchor


def destination(task: Task) -> str:
    return task.follow.destination if task.follow else "notification"


def is_instant(task: Task) -> bool:
    """Whether all of its run fits in the transaction that claims it."""
    return isinstance(task.action, Notify) and destination(task) not in ("file", "memory")


def channels(task: Task, *, has_phone: bool = False) -> tuple[str, ...]:
    """The priority picks them, unless the task names its own."""
    if (output := task.follow and task.follow.output) and output.destination != "notification":
        return ((output.target or "").lower(),) if output.destination == "channel" else ()
    asked = task.action.channel if isinstance(task.action, Notify) else None
    spoken = asked == VOICE or (asked != DESKTOP and (task.priority != "low" or task.speech is not None))
    here = (DESKTOP, VOICE) if spoken else (DESKTOP,)
    if asked or task.channels:
        return tuple(dict.fromkeys((*here, asked or DESKTOP, *task.channels)))
    return (*here, PHONE) if has_phone and task.priority == "high" else here


def reminder(
    task: Task, message_id: str, *, due_at: datetime, now: datetime, missed: bool = False, has_phone: bool = False
) -> Message:
    """In the task's own words."""
    asks, ladder, ways = task.awaits_answer, None, channels(task, has_phone=has_phone)
    if task.follow and asks:
        from app.schedule.ladders import from_the_start, ladder_of

        ways = tuple(dict.fromkeys(ways + from_the_start(task.follow)))
        ladder = ladder_of(task.follow, next_in=task.next_fire - now if task.next_fire else None)
    return Message(
        id=message_id,
        text=task.said,
        due_at=due_at,
        sent_at=now,
        kind="reminder" if asks else "result",
        task_id=task.id,
        missed=missed,
        priority=task.priority,
        must_do=task.must_do,
        channels=ways,
        private=task.private,
        speech=task.speech,
        source="assistant" if task.owner or isinstance(task.action, Compose) else "user",
        outside=task.outside,
        role=task.follow.kind if task.follow else None,
        anchor=task.schedule.anchor if isinstance(task.schedule, Anchor) else None,
        ladder=ladder,
    )


def for_run(message: Message, run: Run) -> Message:
    """What the user has just asked for does not wait for the morning, or for others."""
    if not run.by_hand:
        return message
    return replace(message, source="script" if message.source == "assistant" else message.source, anchor=None)


def own_words(task: Task, run: Run) -> Outcome:
    return Outcome(f"{task.said}\n{run.payload}".strip(), outside=task.outside or run.outside)


def result(task: Task, run: Run, outcome: Outcome, *, now: datetime, missed: bool, has_phone: bool) -> Message:
    """For a run that succeeded and has something to say."""
    message = reminder(task, new_id(), due_at=run.due_at, now=now, missed=missed, has_phone=has_phone)
    message = replace(message, text=outcome.text, outside=outcome.outside, confidential=outcome.confidential)
    if not isinstance(task.action, Notify | Compose):
        message = replace(message, source=message.source if task.owner else "script")
        if not task.awaits_answer:
            message = replace(message, kind="result" if isinstance(task.action, Prompt) else "notice", must_do=False)
    return for_run(replace(message, source="user") if outcome.meant else message, run)


def notice(task: Task, text: str, due_at: datetime, now: datetime) -> Message:
    return Message(
        id=new_id(),
        text=text,
        due_at=due_at,
        sent_at=now,
        task_id=task.id,
        priority=task.priority,
        private=task.private,
        speech=task.speech,
        source="upkeep" if task.built_in or task.owner or isinstance(task.action, Compose) else "script",
    )


def report(task: Task, outcome: Outcome, *, gives_up: bool) -> str:
    name = quoted(task.description)
    if not outcome.failure:
        return outcome.text or f"{name} ran, and printed nothing."
    ending = f" That is {task.failures} times in a row, so it is paused." if gives_up else ""
    return f"{name} failed: {outcome.failure}.{ending}\n{outcome.text}".strip()
